package planner

import (
	"cmp"

	"github.com/kbd/kbd/internal/base/container"
)

const (
	// maxFastExpansions is how many subgoals a fast search expands within one horizon.
	maxFastExpansions = 2000
	// maxRefusals is how many plans Verify may refuse in one pass.
	maxRefusals = 64
)

// pass is one A* search among the fetched actions.
type pass struct {
	open             container.Heap[*node]
	closed           []*closedSet // By place.
	expansionsBefore int          // The expansions before it.
	nodesBefore      int
	bytes            int64 // About what its subgoals take.
	refusals         int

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
	h         int64 // A lower bound on what comes before.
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
	p.open, p.closed, p.plan, p.refusals, p.bytes = container.Emptied(p.open), container.Emptied(p.closed), container.Emptied(p.plan), 0, 0
	p.nodeSlab.Reset()
	p.subgoals.Reset()
	p.trie.reset()
}

func (s *search) startPass() {
	p := &s.pass
	p.reset()
	s.stage, p.expansionsBefore, p.nodesBefore = searching, s.expansions, s.nodes
	if !s.heuristic.built && !s.heuristic.build(&s.fetcher, s.canContinue) {
		return
	}
	for range s.places {
		p.closed = append(p.closed, nil)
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
	if reached = n.cost + n.h; reached > s.nextBound && !s.options.Fast || reached >= s.best.Cost {
		return reached, true
	}
	if s.options.Fast && s.nextBound < Never && s.expansions-p.expansionsBefore > maxFastExpansions {
		return Never, true
	}
	if by := p.subsumer(n); by != nil {
		if by.duplicates++; by.duplicates > s.duplicates {
			return 0, false
		}
	}
	if holdsAtStart(n.goal) && s.heuristic.leg(1, n.place).direct {
		p.plan = container.Emptied(p.plan)
		for at := n; at.action != nil; at = at.rest {
			p.plan = append(p.plan, at.action)
		}
		if s.floor < 0 {
			s.floor = reached
		}
		s.offer(p.plan, reached)
		if p.refusals++; s.isDone() || p.refusals > maxRefusals {
			return reached, true
		}
	} else {
		p.closed[n.place] = p.trie.add(p.closed[n.place], n.goal, n.cost)
	}
	s.expand(n)
	return 0, false
}

func (p *pass) subsumer(n *node) *closedSet {
	if by := p.closed[n.place].subsumer(n.goal, n.cost); by != nil || n.place == 0 {
		return by
	}
	return p.closed[0].subsumer(n.goal, n.cost)
}

// evaluate gives a node its heuristic value and its rank in the queue.
func (s *search) evaluate(n *node) {
	var potential int64
	if n.h = s.heuristic.goal(n.goal, n.place); s.prices != nil && n.h < Never {
		potential = s.potential(n.goal)
		n.h = max(n.h, potential+s.heuristic.leg(1, n.place).cost)
	}
	if n.rank, n.tie = n.cost+n.h, n.h; s.options.Fast && n.h < Never {
		// Greedy: the least left to do, and only then the cheapest.
		n.rank, n.tie = s.heuristic.additive(n.goal)+potential, n.rank
	}
}

// rerank evaluates the queued nodes again.
func (s *search) rerank() {
	open := s.pass.open
	s.pass.open = open[:0]
	for _, n := range open {
		s.evaluate(n)
		s.pass.open.Push(n)
	}
}

// push queues a subgoal, of which it keeps a copy.
func (s *search) push(n node) {
	if s.evaluate(&n); n.h >= Never || n.cost >= Never/2 {
		return
	}
	n.order = s.nodes
	s.memory.Add(128 + 32*len(n.goal))
	s.spend(1)
	if s.pass.bytes += int64(128 + 32*len(n.goal)); s.pass.bytes > maxBytes {
		s.exhausted = true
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
			leg := s.heuristic.leg(a.place, n.place)
			if !leg.direct {
				continue
			}
			var ok bool
			if p.scratch, ok = regress(p.scratch[:0], n.goal, a); !ok {
				continue
			}
			child := node{goal: p.scratch, place: cmp.Or(a.place, n.place), cost: n.cost + a.Cost + leg.cost, action: a, rest: n}
			if s.duplicates > 0 || p.subsumer(&child) == nil {
				s.push(child)
			}
		}
	}
}
