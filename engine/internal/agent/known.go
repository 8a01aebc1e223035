package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// A goal such as `for: {foe: creature}, when: threat(actor, foe) > 0` can only be for those whom the agent has a
// value for, or remembers. It needs no board and no search of the surroundings: the agent goes through its own
// short list, and is woken when that changes.

// considerKnown looks at a goal that has [model.Goal.Known].
func (w *selection) considerKnown(goal *model.Goal, rank int) {
	c, a := w.c, w.a
	if _, most := goal.Priority.Range(); most <= w.threshold {
		w.gap = min(w.gap, w.threshold-most)
		return
	}
	env := GoalMatch{Goal: goal}.Env(a.self)
	if w.followKnowers(goal.Known, &env); len(w.s.Known(goal.Known, model.FirstBound, &env)) == 0 {
		return
	}
	for _, part := range c.goals.prefilter(goal, a.class).gate {
		if !w.test(GoalMatch{Goal: goal}, part) {
			return
		}
	}
	for _, match := range c.goals.knownMatches(a, goal, maxWeighed) {
		switch c.work++; {
		case w.busy && a.pursuit.match == match, !w.test(match, goal.When), w.isMet(match):
		case c.goals.isFull(match) && (a.search == nil || a.search.match != match):
			w.afterAbout(crowdPoll) // Those who have it may let go.
		default:
			w.offer(match, rank)
		}
	}
	if len(goal.For) > 1 || a.class.Range > 0 || a.class.Sight > 0 {
		w.afterAbout(crowdPoll) // Another may come near.
	}
}

// knownMatches lists the matches of such a goal. For a second name it takes at most so many, the nearest to the first.
func (ch *chooser) knownMatches(a *agent, goal *model.Goal, most int) (matches []GoalMatch) {
	s, match := ch.crowd.state, GoalMatch{Goal: goal}
	env := match.Env(a.self)
	for _, match.Bound[0] = range s.Known(goal.Known, model.FirstBound, &env) {
		if !s.Class(match.Bound[0]).Fits(goal.For[0].Class) || !a.hasInRange(&s.Evaluator, match.Bound[0]) {
			continue
		} else if len(goal.For) == 1 {
			matches = append(matches, match)
			continue
		}
		for _, match.Bound[1] = range ch.partners(a, match, most) {
			matches = append(matches, match)
		}
	}
	return matches
}

func (ch *chooser) partners(a *agent, match GoalMatch, most int) (list []state.Handle) {
	const second = model.FirstBound + 1
	s, goal, env := ch.crowd.state, match.Goal, match.Env(a.self)
	isUnfit := func(h state.Handle) bool {
		return h < 0 || !s.Class(h).Fits(goal.For[1].Class) || !a.hasInRange(&s.Evaluator, h)
	}
	if terms := model.KnownBy(goal.When, second, true); terms != nil {
		return slices.DeleteFunc(s.Known(terms, second, &env), isUnfit)
	}
	centre, radius, bounded := s.Bound(goal.When, second, true, &env)
	if !bounded {
		centre, radius = match.Bound[0], model.Limit
	}
	for n := range s.ByDistance(goal.For[1].Class.Family, s.Position(centre), radius) {
		if len(list) == most {
			break
		} else if !isUnfit(n.Handle) {
			list = append(list, n.Handle)
		}
	}
	return list
}

// learned wakes those who follow an instance's values and memories.
func (an *attention) learned(h state.Handle) {
	if i := h.Index(); i < len(an.followers) {
		for _, f := range an.followers[i] {
			if f.who == h && (f.attribute == learns || f.attribute == everything) {
				an.wakeOwner(f.watchID)
			}
		}
	}
}

func (t *tracer) followKnowers(terms []*model.Expr, env *sim.Env) {
	for _, term := range terms {
		t.follow(t.thing(term.Args[0], env, false), learns)
	}
}

// knowledge traces the value of a relation, a saw or a knows_of.
func (t *tracer) knowledge(e *model.Expr, env *sim.Env) {
	t.follow(t.thing(e.Args[0], env, false), learns)
	for _, arg := range e.Args[1:] {
		t.thing(arg, env, false)
	}
}

func (t *tracer) quantifyKnown(e *model.Expr, terms []*model.Expr, env sim.Env) (model.Value, error) {
	t.followKnowers(terms, &env)
	return t.s.QuantifyKnown(e, terms, &env, func(h state.Handle) (bool, error) {
		holds, err := t.holds(e.Args[0], &env)
		if holds {
			t.follow(h, touches) // It may go.
		}
		return holds, err
	})
}

// sense traces a sees or a hears. It polls only for what is in range and may be behind something.
func (t *tracer) sense(e *model.Expr, env *sim.Env) {
	s := t.s
	h, thing := t.thing(e.Args[0], env, true), t.thing(e.Args[1], env, true)
	if h == 0 || thing == 0 {
		return
	}
	sense := s.Class(h).Senses[e.Op.Sense()]
	if sense.When != nil {
		if works, _ := t.holds(sense.When, &sim.Env{Roles: [model.Roles]state.Handle{model.Self: h}}); !works {
			return
		}
	}
	beyond := s.Position(h).Distance(s.Position(thing)) - sense.Range
	if t.approaches(max(beyond, -beyond), t.pace(h)+t.pace(thing)); beyond <= 0 && (s.Holder(thing) != s.Space(h) || s.Extents.FloorPlan(s.Space(h)) != nil) {
		t.afterAbout(lookEvery)
	}
}
