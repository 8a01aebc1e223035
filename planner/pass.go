package planner

import "cmp"

const (
	// fastPatience is how many subgoals a fast search expands within one horizon.
	fastPatience = 2000
	// mostRefusals is how many plans Verify may refuse in one pass.
	mostRefusals = 64
)

// pass is one A* search among the fetched actions.
type pass struct {
	open        frontier
	done        []*closed // By place.
	begun       int       // The expansions before it.
	nodesBefore int
	bytes       int64 // About what its subgoals take.
	refusals    int

	scratch  []bound
	plan     []*action
	nodeSlab slab[node]
	subgoals slab[bound]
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

func (n *node) precedes(other *node) bool {
	if n.rank != other.rank {
		return n.rank < other.rank
	}
	return n.tie < other.tie || n.tie == other.tie && n.order < other.order
}

// frontier is a binary heap.
type frontier []*node

func (f *frontier) push(n *node) {
	h := append(*f, n)
	for i := len(h) - 1; i > 0 && n.precedes(h[(i-1)/2]); i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], n
	}
	*f = h
}

func (f *frontier) pop() *node {
	h, last := *f, len(*f)-1
	first, n := h[0], h[last]
	h[0], h[last] = n, nil
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && h[child+1].precedes(h[child]) {
			child++
		}
		if !h[child].precedes(n) {
			break
		}
		h[i], h[child] = h[child], n
	}
	*f = h[:last]
	return first
}

func (p *pass) reset() {
	p.open, p.done, p.plan, p.refusals, p.bytes = emptied(p.open), emptied(p.done), emptied(p.plan), 0, 0
	p.nodeSlab.reset()
	p.subgoals.reset()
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

// advance takes up the most promising subgoal. Once the pass is over, it gives
// the cost below which it has seen every plan.
func (s *search) advance() (reached int64, over bool) {
	p := &s.pass
	if len(p.open) == 0 {
		return Never, true
	}
	n := p.open.pop()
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
		p.plan = emptied(p.plan)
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

// judge gives a node its guess and its place in the queue.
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

// rerank judges the queued nodes anew.
func (s *search) rerank() {
	open := s.pass.open
	s.pass.open = open[:0]
	for _, n := range open {
		s.judge(n)
		s.pass.open.push(n)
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
	n.goal = s.pass.subgoals.clone(n.goal)
	s.pass.open.push(s.pass.nodeSlab.keep(n))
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
