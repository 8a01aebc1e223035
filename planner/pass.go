package planner

import (
	"cmp"

	"github.com/kbd/kbd/internal/container"
)

const (
	// maxFastExpansions is how many subgoals a fast search expands within one horizon.
	fastPatience = 2000
	// mostRefusals is how many plans Verify may refuse in one pass.
	mostRefusals = 64
)

// pass is one A* search among the fetched actions.
type pass struct {
	open        container.Heap[*node]
	done        []*closed // By place.
	begun       int       // The expansions before it.
	nodesBefore int
	bytes       int64 // About what its subgoals take.
	refusals    int

	scratch  []bound
	plan     []*action
	nodeSlab container.Slab[node]
	subgoals container.Slab[bound]
	trie     trie
}

// node is a subgoal from which the rest of a plan is known.
type node struct {
	goal      []bound
	place     int32 // Where the rest of the plan starts.
	cost      int64 // Of the rest of the plan, from that place on.
	guess     int64 // A lower bound on what comes before.
	rank, tie int64
	order     int
	action    *action
	rest      *node
}

// Before orders the open list.
func (n *node) Before(other *node) bool {
	if n.rank != other.rank {
		return n.rank < other.rank
	}
	return n.tie < other.tie || n.tie == other.tie && n.order < other.order
}

func (p *pass) reset() {
	p.open, p.done, p.plan, p.refusals, p.bytes = container.Emptied(p.open), container.Emptied(p.done), container.Emptied(p.plan), 0, 0
	p.nodeSlab.Reset()
	p.subgoals.Reset()
	p.trie.reset()
}

func (s *search) startPass() {
	p := &s.pass
	p.reset()
	s.stage, p.begun, p.nodesBefore = passing, s.expansions, s.nodes
	if !s.estimate.built && !s.estimate.build(&s.fetched, s.going) {
		return
	}
	for range s.places {
		p.done = append(p.done, nil)
	}
	for _, goal := range s.roots {
		s.push(node{goal: goal})
	}
}

// advance expands the most promising subgoal. Once the pass is over, it gives the cost below which it has seen
// every plan.
func (s *search) advance() (reached int64, over bool) {
	p := &s.pass
	if len(p.open) == 0 {
		return Never, true
	}
	n := p.open.Pop()
	if reached = n.cost + n.guess; reached > s.next && !s.options.Fast || reached >= s.best.Cost {
		return reached, true
	}
	if s.options.Fast && s.next < Never && s.expansions-p.begun > fastPatience {
		return Never, true
	}
	if by := p.subsumer(n); by != nil {
		if by.spared++; by.spared > s.spare {
			return 0, false
		}
	}
	if holdsAtStart(n.goal) && s.estimate.leg(1, n.place).direct {
		p.plan = container.Emptied(p.plan)
		for at := n; at.action != nil; at = at.rest {
			p.plan = append(p.plan, at.action)
		}
		if s.floor < 0 {
			s.floor = reached
		}
		s.offer(p.plan, reached)
		if p.refusals++; s.settled() || p.refusals > mostRefusals {
			return reached, true
		}
	} else {
		p.done[n.place] = p.trie.add(p.done[n.place], n.goal, n.cost)
	}
	s.expand(n)
	return 0, false
}

func (p *pass) subsumer(n *node) *closed {
	if by := p.done[n.place].subsumer(n.goal, n.cost); by != nil || n.place == 0 {
		return by
	}
	return p.done[0].subsumer(n.goal, n.cost)
}

// evaluate gives a node its heuristic value and its rank in the queue.
func (s *search) judge(n *node) {
	var worth int64
	if n.guess = s.estimate.goal(n.goal, n.place); s.prices != nil && n.guess < Never {
		worth = s.worth(n.goal)
		n.guess = max(n.guess, worth+s.estimate.leg(1, n.place).cost)
	}
	if n.rank, n.tie = n.cost+n.guess, n.guess; s.options.Fast && n.guess < Never {
		// Greedy: the least left to do, and only then the cheapest.
		n.rank, n.tie = s.estimate.work(n.goal)+worth, n.rank
	}
}

// rerank evaluates the queued nodes again.
func (s *search) rerank() {
	open := s.pass.open
	s.pass.open = open[:0]
	for _, n := range open {
		s.judge(n)
		s.pass.open.Push(n)
	}
}

// push queues a subgoal, of which it keeps a copy.
func (s *search) push(n node) {
	if s.judge(&n); n.guess >= Never || n.cost >= Never/2 {
		return
	}
	n.order = s.nodes
	s.memory.Add(128 + 32*len(n.goal))
	s.spend(1)
	if s.pass.bytes += int64(128 + 32*len(n.goal)); s.pass.bytes > mostBytes {
		s.spent = true
	}
	n.goal = s.pass.subgoals.Clone(n.goal)
	s.pass.open.Push(s.pass.nodeSlab.New(n))
}

func (s *search) expand(n *node) {
	p := &s.pass
	s.expansions++
	for _, b := range n.goal {
		for _, a := range b.v.writers {
			if !a.possible || a.seenBy == s.expansions {
				continue
			}
			a.seenBy = s.expansions
			leg := s.estimate.leg(a.place, n.place)
			if !leg.direct {
				continue
			}
			var ok bool
			if p.scratch, ok = regress(p.scratch[:0], n.goal, a); !ok {
				continue
			}
			child := node{goal: p.scratch, place: cmp.Or(a.place, n.place), cost: n.cost + a.Cost + leg.cost, action: a, rest: n}
			if s.spare > 0 || p.subsumer(&child) == nil {
				s.push(child)
			}
		}
	}
}
