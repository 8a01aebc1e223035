package planner

import (
	"cmp"
	"container/heap"
	"context"
	"slices"
)

const (
	// fastPatience is how many subgoals a fast search expands within one horizon.
	fastPatience = 2000
	// mostRefusals is how many plans Verify may refuse in one pass.
	mostRefusals = 64
	// mostSpared bounds search.spare.
	mostSpared = 16
)

// Search finds a plan for the task. Without a limit in the options or the
// context it may run for ever, on numbers that are bounded on both sides.
func Search(ctx context.Context, task Task, options Options) Result {
	s := &search{ctx: ctx, task: task, options: options, problem: newProblem(task), floor: -1}
	s.best.Cost = Never
	for _, conditions := range task.Goal {
		goal, possible := s.bounds(conditions)
		s.goals = append(s.goals, goal)
		if possible && poolsSuffice(goal) {
			s.roots = append(s.roots, goal)
		}
	}
	s.run()

	r := s.best
	r.Nodes = s.nodes
	switch {
	case r.Found:
		r.Optimal = r.Cost == 0 || !options.Fast && r.Cost <= s.floor
		return r
	case s.spent:
		r.Reason = Budget
	case s.floor >= 0:
		r.Reason = Unsupported
	default:
		r.Reason, r.Missing = Unreachable, s.missing()
	}
	r.Cost = 0
	return r
}

type search struct {
	*problem
	ctx          context.Context
	task         Task
	options      Options
	goals, roots [][]bound // All of the goal's alternatives, and the possible ones.
	estimate     *estimate

	nodes, polls, expansions int
	spent                    bool
	best                     Result
	// floor is the cost of the first plan found, before Verify saw it, or -1.
	floor int64
	// spare is how many subgoals each expanded one may leave unpruned. It is 0
	// until Verify refuses a plan, whose twins may be what it would accept.
	spare int
}

// run widens the horizon until a search inside it is conclusive.
func (s *search) run() {
	for horizon := int64(0); s.fetch(horizon, s.spend); {
		if s.estimate = newEstimate(s.problem, s.going); s.estimate == nil {
			return
		}
		reached := s.pass()
		for s.floor >= 0 && !s.settled() && s.spare < mostSpared && reached <= s.next {
			s.spare = max(1, 4*s.spare)
			reached = s.pass()
		}
		if s.settled() || s.next >= Never || s.best.Cost <= s.next {
			return
		}
		if horizon = max(s.next, min(2*horizon, Never/2)); reached < Never {
			horizon = max(horizon, reached)
		}
	}
}

func (s *search) settled() bool {
	return s.spent || s.best.Found && (s.options.Fast || s.best.Cost <= s.floor)
}

func (s *search) spend(n int) bool {
	s.nodes += n
	s.spent = s.spent || s.options.Nodes > 0 && s.nodes > s.options.Nodes
	return s.going()
}

func (s *search) going() bool {
	if s.polls++; s.polls%64 == 1 && s.ctx.Err() != nil {
		s.spent = true
	}
	return !s.spent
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

type frontier []*node

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f frontier) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(f[i].rank, f[j].rank), cmp.Compare(f[i].tie, f[j].tie), f[i].order-f[j].order) < 0
}
func (f *frontier) Push(n any) { *f = append(*f, n.(*node)) }
func (f *frontier) Pop() any {
	n := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return n
}

// pass is one A* search among the fetched actions. It returns the cost below
// which it has seen every plan.
func (s *search) pass() (reached int64) {
	var open frontier
	begun := s.expansions
	done := make([]*closed, len(s.places))
	for _, goal := range s.roots {
		s.push(&open, &node{goal: goal})
	}
	for refusals := 0; len(open) > 0 && s.going(); {
		n := heap.Pop(&open).(*node)
		if reached = n.cost + n.guess; reached > s.next && !s.options.Fast || reached >= s.best.Cost {
			return reached
		}
		if s.options.Fast && s.next < Never && s.expansions-begun > fastPatience {
			return Never
		}
		if by := subsumer(done, n); by != nil {
			if by.spared++; by.spared > s.spare {
				continue
			}
		}
		if holdsAtStart(n.goal) && s.estimate.leg(1, n.place).direct {
			s.offer(n)
			if refusals++; s.settled() || refusals > mostRefusals {
				return reached
			}
		} else {
			if done[n.place] == nil {
				done[n.place] = newClosed()
			}
			done[n.place].add(n.goal, n.cost)
		}
		s.expand(&open, done, n)
	}
	return Never
}

func subsumer(done []*closed, n *node) *closed {
	if by := done[n.place].subsumer(n.goal, n.cost); by != nil || n.place == 0 {
		return by
	}
	return done[0].subsumer(n.goal, n.cost)
}

func (s *search) push(open *frontier, n *node) {
	if n.guess = s.estimate.goal(n.goal, n.place); n.guess >= Never || n.cost >= Never/2 {
		return
	}
	if n.rank, n.tie, n.order = n.cost+n.guess, n.guess, s.nodes; s.options.Fast {
		// Greedy: the least left to do, and only then the cheapest.
		n.rank, n.tie = s.estimate.work(n.goal), n.rank
	}
	s.spend(1)
	heap.Push(open, n)
}

func (s *search) expand(open *frontier, done []*closed, n *node) {
	s.expansions++
	var scratch []bound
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
			if scratch, ok = regress(scratch[:0], n.goal, a); !ok {
				continue
			}
			child := node{goal: scratch, place: cmp.Or(a.place, n.place), cost: n.cost + a.Cost + leg.cost, action: a, rest: n}
			if s.spare == 0 && subsumer(done, &child) != nil {
				continue
			}
			kept := child
			kept.goal = slices.Clone(scratch)
			s.push(open, &kept)
		}
	}
}

// offer replays the plan that starts at n, and keeps it if it is the best yet.
func (s *search) offer(n *node) {
	cost := n.cost + n.guess
	if s.floor < 0 {
		s.floor = cost
	}
	var plan []*action
	steps := []*Action{}
	for ; n.action != nil; n = n.rest {
		plan, steps = append(plan, n.action), append(steps, n.action.Action)
	}
	ok := replay(plan, n.goal)
	if ok && s.task.Verify != nil {
		cost, ok = s.task.Verify(steps)
	}
	if ok && cost < s.best.Cost {
		s.best = Result{Found: true, Cost: cost, Steps: steps}
	}
}
