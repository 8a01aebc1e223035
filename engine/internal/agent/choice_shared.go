package agent

import (
	"iter"
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/container"
)

const (
	// An agent compares up to maxWeighed matches of a goal by their priorities. Of more, it takes the nearestWeighed.
	maxWeighed, nearestWeighed = 64, 12
	// maxLooked bounds how many it goes through to find those, when many have no plan.
	maxLooked = 256
	// Up to fewOpen postings are simply gone through. Of more, an agent looks for those within
	// neighbourhood in the spatial index, and at the rest only if that gives it nothing.
	fewOpen       = 200
	neighbourhood = 48 * model.One
	// Among more than smallCrowd agents not all think at once, so one from beyond the neighbourhood gives the others a headStart.
	smallCrowd = 100
	headStart  = 5 * time.Second
)

// considerShared looks at the nearest open postings of a goal with `for`.
func (w *selection) considerShared(goal *model.Goal, rank int) {
	if _, most := goal.Priority.Range(); most <= w.threshold {
		w.gap = min(w.gap, w.threshold-most)
		return
	}
	prefilter := w.c.goals.prefilter(goal, w.a.class)
	for _, part := range prefilter.gate {
		if !w.test(GoalMatch{Goal: goal}, part) {
			return
		}
	}
	c, a, b := w.c, w.a, w.c.boards.of(boardKeyOf(goal, w.a.class))
	env := GoalMatch{Goal: goal}.Env(a.self)
	in := w.sphereAround(goal, &env)
	wanted, looked, refused := maxWeighed, 0, 0
	// Of a long board it weighs only the nearest, and then looks for an urgent one.
	long := isBound(goal.Priority) && len(b.open) > maxWeighed && !in.bounded && !w.busy && !b.local && !b.isForPairs()
	if !isBound(goal.Priority) {
		wanted = 1 // The nearest is as urgent as any.
	} else if long {
		wanted = nearestWeighed
	}
	best := option{priority: -unbounded}
	top := -unbounded
	for match := range w.candidates(b, prefilter, &in, func() bool { return looked > 0 }) {
		if wanted <= 0 || looked == maxLooked {
			break
		}
		switch {
		case b.local && !c.goals.suits(a, b, match, w.holds):
		case !b.local && !c.goals.suits(a, b, match, w.s.Holds):
			if refused++; refused <= maxTraced {
				c.goals.suits(a, b, match, w.holds)
			} else if b.isForPairs() {
				w.afterAbout(crowdPoll)
			}
		default:
			o := c.goals.option(a.self, match, rank)
			if looked, top = looked+1, max(top, o.priority); o.priority <= w.threshold {
				if wanted--; o.priority > best.priority {
					best = o
				}
			} else if w.options = append(w.options, o); !c.backoffs.isHeldBack(a, match) {
				wanted--
			}
		}
	}
	if b.isForPairs() {
		w.watchClass(goal.For[1].Class)
	} else if long && looked > 0 {
		w.lookForUrgent(b, top, rank)
	}
	if best.Goal != nil {
		w.offer(best.GoalMatch, rank)
	}
	w.rescans = w.rescans || len(b.open) > 0 || c.count > smallCrowd && (len(b.personal) > 0 || !b.sharesWant || b.local)
	w.subscribe(b, w.s.Now, w.threshold)
}

// candidates yields the matches that are open to the agent, nearest first. A posting has only the
// first name, since pairs may be millions. Its partners come by how near they are to it.
func (w *selection) candidates(b *board, prefilter *goalPrefilter, in *sphere, found func() bool) iter.Seq[GoalMatch] {
	c, a := w.c, w.a
	isFree := func(match GoalMatch, full bool) bool {
		return (!w.busy || a.pursuit.match != match) && (!full || a.search != nil && a.search.match == match)
	}
	return func(yield func(GoalMatch) bool) {
		for n, p := range w.nearest(b, prefilter.kinds[0], in, found) {
			switch {
			case !c.goals.isFor(a, p), !w.isInside(in, n), !isFree(p.match, p.full):
			case p.woken && !c.boards.isOpen(p, w.s.Holds): // It has changed in this very tick.
			case !b.isForPairs():
				if !yield(p.match) {
					return
				}
			default:
				match, env := p.match, p.match.Env(a.self)
				centre, radius, bounded := w.s.Bound(b.goal.When, model.FirstBound+1, true, &env)
				if !bounded {
					centre, radius = n.Handle, model.Limit
				} else {
					w.afterAbout(crowdPoll) // A partner may come within the bound.
				}
				for partner := range w.s.ByDistance(prefilter.kinds[1], w.s.Position(centre), radius) {
					c.work++
					w.s.Memory.Add(100)
					if match.Bound[1] = partner.Handle; partner.Handle > 0 && a.hasInRange(&w.s.Evaluator, partner.Handle) && isFree(match, c.goals.isFull(match)) && !yield(match) {
						return
					}
				}
			}
		}
	}
}

// lookForUrgent is for an idle agent whose nearest matches are at most so urgent. If that is in the lesser half
// of a long board's priorities, it adds the nearest from the other half, so that those far from all agents aren't left out.
func (w *selection) lookForUrgent(b *board, top model.Value, rank int) {
	const samples, looksPerTick = 16, 2 // Going through a long board is dear.
	if b.looks == looksPerTick {
		return
	}
	c, a := w.c, w.a
	priorityOf := func(p *posting) (model.Value, bool) {
		if p == nil || p.woken || p.full || !c.goals.isFor(a, p) || !c.goals.suits(a, b, p.match, w.s.Holds) {
			return 0, false
		}
		return c.goals.option(a.self, p.match, rank).priority, true
	}
	least, most := top, top
	for i := range samples {
		p := b.open[(i*len(b.open)/samples+int(w.s.Now))%len(b.open)]
		if i == 0 {
			p = b.urgent
		}
		if priority, ok := priorityOf(p); ok {
			least, most = min(least, priority), max(most, priority)
		}
	}
	bar := most - (most-least)/2
	if c.work += samples; top >= bar {
		return
	}
	b.looks++
	c.work += len(b.open) / 4
	var nearest *posting
	at, distance := w.s.Position(a.self), model.Limit
	for _, p := range b.open {
		if p.full || !at.IsWithin(distance, w.s.Position(p.match.Bound[0])) {
			continue
		}
		if priority, ok := priorityOf(p); ok && priority >= bar {
			nearest, distance = p, at.Distance(w.s.Position(p.match.Bound[0]))
		}
	}
	if nearest != nil {
		w.options = append(w.options, c.goals.option(a.self, nearest.match, rank))
	}
}

// sphereAround is where a goal's first name has to lie for the agent.
func (w *selection) sphereAround(goal *model.Goal, env *sim.Env) sphere {
	if bound := model.BoundOf(goal.When, model.FirstBound, true); bound.Centre == nil || !bound.Centre.IsRole(model.Actor) {
		return w.wholeRange()
	}
	return w.sphereFor(goal.When, model.FirstBound, true, goal.For[0].Class, env)
}

// nearest yields a board's open postings in a sphere, nearest first by their first names. Those
// have to be of exactly one of the classes.
func (w *selection) nearest(b *board, classes []*model.Class, in *sphere, found func() bool) iter.Seq2[state.Neighbour, *posting] {
	return func(yield func(state.Neighbour, *posting) bool) {
		visit := func(n state.Neighbour) bool {
			w.c.work++
			return !slices.ContainsFunc(w.c.boards.byInstance[n.Handle], func(p *posting) bool { return p.board == b && p.index >= 0 && !yield(n, p) })
		}
		done := model.Value(-1)
		if len(b.open)-b.full > fewOpen || in.bounded && len(b.open) > fewOpen {
			done = min(in.outer, neighbourhood)
			for n := range w.s.ByDistance(classes, in.centre, done) {
				if !visit(n) {
					return
				}
			}
			if done == in.outer || found() {
				return
			}
		}
		for rest := w.beyond(b, classes, in, done); len(rest) > 0; {
			if !visit(rest.Pop()) {
				return
			}
		}
	}
}

// beyond goes through all of a board's open postings for those past a distance that the agent may take.
func (w *selection) beyond(b *board, classes []*model.Class, in *sphere, distance model.Value) (rest container.Heap[state.Neighbour]) {
	s, wait := w.s, model.Ticks(0)
	if w.c.count > smallCrowd {
		wait = s.Model.Ticks(headStart)
	}
	w.c.work += len(b.open)/32 + (len(b.open)-b.full)/2
	for _, p := range b.open {
		if p.full && (w.a.search == nil || w.a.search.match != p.match) {
			continue
		}
		switch n := s.Neighbour(p.match.Bound[0], in.centre); {
		case n.Distance <= distance || n.Distance > in.outer || !slices.Contains(classes, s.Class(n.Handle)):
		case n.Distance > neighbourhood && s.Now < p.since+wait:
			w.afterAbout(headStart)
		default:
			rest.Push(n)
		}
	}
	return rest
}
