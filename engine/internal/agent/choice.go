package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// chooser decides which goal each agent pursues.
type chooser struct {
	crowd *Crowd
	// taken has the matches of goals with `for` that agents are pursuing or planning for.
	taken      map[GoalMatch][]*agent
	prefilters map[classGoal]*goalPrefilter
}

// selection is one look at an agent's goals.
type selection struct {
	*tracer
	// busy is set if the agent has a plan, and kept is the goal that it keeps to otherwise, if any.
	// With either, only a priority above threshold counts.
	busy      bool
	kept      *model.Goal
	threshold model.Value
	gap       model.Value // The least by which a goal that is due falls short of that.
	options   []option
}

// choose starts a search for the most urgent match that may have a plan, and that
// is worth leaving the present one for.
func (ch *chooser) choose(a *agent) {
	w := selection{tracer: ch.crowd.attention.watch(a, goals), busy: a.pursuit != nil, threshold: -unbounded, gap: unbounded}
	ch.crowd.blocks.expire(w.tracer)
	a.urgency = 0
	if !w.isAble() {
		ch.crowd.searches.cancel(a)
		ch.crowd.backoffs.remove(a, func(*backoff) bool { return true })
		w.done()
		return
	}
	if w.busy {
		w.threshold = ch.interruptThreshold(a, a.pursuit.match)
	} else if !a.controlled && a.order == nil {
		w.settleDown()
	}
	for rank, goal := range a.class.Goals {
		switch {
		case a.controlled, w.isResting(goal):
		case len(goal.For) == 0:
			w.considerOwn(goal, rank)
		case goal.Known != nil:
			w.considerKnown(goal, rank)
		default:
			w.considerShared(goal, rank)
		}
	}
	if len(a.requests) > 0 {
		w.considerRequests()
	}
	slices.SortFunc(w.options, moreUrgent)
	if present := (GoalMatch{Goal: w.kept}); w.gap < unbounded {
		if w.busy {
			present = a.pursuit.match
		}
		env := present.Env(a.self)
		w.number(present.Goal.Priority, &env, margin{w.gap / 4, unbounded})
	}
	if order := a.order; order != nil && !w.busy && w.test(*order, order.Goal.Want) {
		ch.close(a, *order)
	} else if order != nil && (!w.busy || a.pursuit.match != *order) {
		w.options = slices.Insert(w.options, 0, option{GoalMatch: *order})
	}
	passed := w.decide()
	ch.crowd.backoffs.remove(a, func(b *backoff) bool {
		return !ch.targetsExist(b.match) || !w.busy && !slices.ContainsFunc(w.options, func(o option) bool { return o.GoalMatch == b.match }) && !ch.staysBlocked(b)
	})
	ch.crowd.backoffs.awaitChange(a, passed)
	w.done()
}

func (w *selection) isAble() bool {
	if w.a.class.Able == nil {
		return true
	}
	able, _ := w.holds(w.a.class.Able, &sim.Env{Roles: [model.Roles]state.Handle{model.Self: w.a.self}})
	return able
}

// settleDown is for an agent with no plan. It finds the goal that the agent keeps to, or else starts a chore.
func (w *selection) settleDown() {
	for _, goal := range w.a.class.Goals {
		if match := (GoalMatch{Goal: goal}); goal.Keeps && w.c.goals.holds(w.a.self, match, goal.Want) && w.test(match, goal.When) {
			if threshold := w.c.goals.interruptThreshold(w.a, match); threshold > w.threshold {
				w.kept, w.threshold, w.a.urgency = goal, threshold, w.c.goals.urgency(w.a, match)
			}
		}
	}
	if w.kept == nil && len(w.a.chores) > 0 && !w.c.isHeldFrom(w.a, 0) && !w.c.plans.isCommanded(w.a) {
		w.c.tidier.afterPlan(w.a)
	}
}

// maxRemembered is how many backoffs an agent can have and still keep those of matches that it hasn't just looked at.
const maxRemembered = 16

// staysBlocked reports whether a match with no plan is still due. An agent looks only at the nearest matches of a goal,
// and if it forgot the others it would search for them, and report them, again and again.
func (ch *chooser) staysBlocked(b *backoff) bool {
	return b.match.isShared() && b.Why != "" && len(b.agent.backoffs) <= maxRemembered && ch.isDue(b.agent.self, b.match)
}

// targetsExist reports whether all that a match is for is still there.
func (ch *chooser) targetsExist(match GoalMatch) bool {
	return !slices.ContainsFunc(match.Bound[:len(match.Goal.For)], func(h state.Handle) bool { return !ch.crowd.state.Exists(h) })
}

// interruptThreshold is the priority that a goal has to pass to take the agent from a match.
func (ch *chooser) interruptThreshold(a *agent, match GoalMatch) model.Value {
	if a.isOrder(match) {
		return unbounded
	}
	priority := ch.option(a.self, match, 0).priority
	if margin := match.Goal.Commitment; margin != nil {
		return priority + *margin
	}
	return priority + max(priority, -priority)/2
}

func (a *agent) isOrder(match GoalMatch) bool { return a.order != nil && *a.order == match }

func (w *selection) test(match GoalMatch, e *model.Expr) bool {
	env := match.Env(w.a.self)
	ok, err := w.holds(e, &env)
	if err != nil {
		w.s.Report(w.a.self, "the goal "+match.Goal.Name, err)
	}
	return ok
}

// isMet depends on the whole world, as plans do, though it attends only to what is near.
func (w *selection) isMet(match GoalMatch) bool {
	met := w.test(match, match.Goal.Want)
	if w.a.class.Range > 0 || w.a.class.Sight > 0 {
		return w.c.goals.holds(w.a.self, match, match.Goal.Want)
	}
	return met
}

// considerOwn looks at a goal without `for`. One that has started lasts until it is
// met, whatever becomes of its `when`, unless it has no plan.
func (w *selection) considerOwn(goal *model.Goal, rank int) {
	a, match := w.a, GoalMatch{Goal: goal}
	started := slices.Contains(a.started, goal)
	switch {
	case w.busy && (a.pursuit.match == match || slices.Contains(a.pursuit.undoes, goal)), !started && !w.test(match, goal.When):
	case goal.Wander != nil:
		w.offer(match, rank)
	case w.isMet(match):
		w.c.goals.close(a, match)
	case started && a.hasNoPlan(match) && !w.test(match, goal.When):
		w.c.goals.record(a, match, failed)
		w.c.goals.close(a, match)
	default:
		if !started {
			a.started = append(a.started, goal)
		}
		w.offer(match, rank)
	}
}

// offer lists a match that is due, if it is urgent enough.
func (w *selection) offer(match GoalMatch, rank int) {
	o := w.c.goals.option(w.a.self, match, rank)
	if o.priority > w.threshold {
		w.options = append(w.options, o)
	} else if w.threshold < unbounded {
		env, short := match.Env(w.a.self), w.threshold-o.priority
		w.number(match.Goal.Priority, &env, margin{unbounded, short / 2})
		w.gap = min(w.gap, short)
	}
}

// decide goes down the options to the first that is worth a search. It gives the backoffs of those that it has passed.
func (w *selection) decide() (passed []*backoff) {
	c, a := w.c, w.a
	if c.plans.isCommanded(a) {
		c.searches.cancel(a)
		w.follow(a.self, touches)
		return nil
	}
	for _, o := range w.options {
		if !a.isOrder(o.GoalMatch) && c.isHeldFrom(a, o.priority) {
			c.searches.cancel(a)
			w.afterAbout(crowdPoll) // It may grow more urgent.
			return passed
		}
		if o.Goal.Wander != nil {
			if c.plans.stroll(a, o.GoalMatch) {
				return passed
			}
			w.isResting(o.Goal)
			continue
		}
		b := c.backoffs.find(a, o.GoalMatch, passed)
		if b == nil || w.s.Now >= b.due() {
			c.searches.start(a, o.GoalMatch)
			a.urgency = max(a.urgency, o.priority)
			return passed
		}
		if passed = lists.AppendNew(passed, b); b.due() == never {
			w.afterAbout(maxRetry) // Its own numbers may have drifted into another case.
		} else {
			w.at(b.due())
		}
		if w.isWaitingFor(b) || !w.busy && w.kept == nil && c.slots.lineUp(w.tracer, b) {
			c.searches.cancel(a)
			return passed
		}
	}
	if a.search == nil || !a.search.improving {
		c.searches.cancel(a)
	}
	if !w.busy && w.kept == nil && a.memory != nil && !c.isHeldFrom(a, 0) {
		c.senses.explore(w.tracer, passed)
	}
	return passed
}

// isCommanded reports whether the agent is busy with a command of the game's,
// which comes first.
func (ex *executor) isCommanded(a *agent) bool {
	job := ex.crowd.state.Jobs.Of(a.self)
	return job != nil && (a.pursuit == nil || a.pursuit.job != job) && !a.isRoaming()
}

// close ends a match that is met or given up.
func (ch *chooser) close(a *agent, match GoalMatch) {
	a.endRequest(match)
	a.started = slices.DeleteFunc(a.started, func(g *model.Goal) bool { return g == match.Goal })
	if ch.crowd.backoffs.clear(a, match); a.isOrder(match) {
		a.order = nil
	}
}

// emit emits an event about a match.
func (ch *chooser) emit(kind state.EventKind, a *agent, match GoalMatch, names map[string]string, message string) {
	if kind == state.GoalInterrupted && match.Goal.Wander != nil {
		return // Idlers are interrupted all day.
	}
	ch.crowd.state.Emit(state.Event{Kind: kind, Actor: ch.crowd.state.ID(a.self), Goal: match.Goal.Name, For: names, Message: message})
}

// record notes what has become of one of the agent's own goals.
func (ch *chooser) record(a *agent, match GoalMatch, outcome Outcome) {
	if !slices.Contains(a.class.Goals, match.Goal) {
		return
	}
	r := a.records[match.Goal]
	if r.Last, r.LastTick = outcome, ch.crowd.state.Now; outcome == met {
		r.TimesMet++
	}
	if a.records == nil {
		a.records = map[*model.Goal]Record{}
	}
	a.records[match.Goal] = r
}
