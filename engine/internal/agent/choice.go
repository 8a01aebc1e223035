package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// weighing is one look at an agent's goals.
type weighing struct {
	*tracer
	// busy is set if the agent has a plan. Only a priority above floor then counts.
	busy    bool
	floor   model.Value
	margin  model.Value // The least by which a goal that is due falls short of that.
	options []option
}

// choose starts a search for the most urgent aim that may have a plan, and that
// is worth leaving the present one for.
func (c *Crowd) choose(a *agent) {
	w := weighing{tracer: c.attend(a, goals), busy: a.pursuit != nil, margin: boundless}
	c.expire(w.tracer)
	if w.busy {
		w.floor = c.floor(a)
	}
	for rank, goal := range a.class.Goals {
		switch {
		case a.controlled:
		case len(goal.For) == 0:
			w.weighOwn(goal, rank)
		default:
			w.weighShared(goal, rank)
		}
	}
	slices.SortFunc(w.options, moreUrgent)
	if w.busy && w.margin < boundless {
		env := a.pursuit.aim.Env(a.self)
		w.number(a.pursuit.aim.Goal.Priority, &env, room{w.margin / 4, boundless})
	}
	if order := a.order; order != nil && !w.busy && w.test(*order, order.Goal.Want) {
		c.close(a, *order)
	} else if order != nil && (!w.busy || a.pursuit.aim != *order) {
		w.options = slices.Insert(w.options, 0, option{Aim: *order})
	}
	a.setbacks = slices.DeleteFunc(a.setbacks, func(b *setback) bool {
		return !c.isWhole(b.aim) || !w.busy && !slices.ContainsFunc(w.options, func(o option) bool { return o.Aim == b.aim })
	})
	w.decide()
	w.done()
}

// isWhole reports whether all that an aim is for is still there.
func (c *Crowd) isWhole(aim Aim) bool {
	return !slices.ContainsFunc(aim.Bound[:len(aim.Goal.For)], func(h state.Handle) bool { return !c.state.Exists(h) })
}

// floor is the priority that a goal has to pass to interrupt the agent's pursuit.
func (c *Crowd) floor(a *agent) model.Value {
	aim := a.pursuit.aim
	if a.isOrder(aim) {
		return boundless
	}
	priority := c.option(a.self, aim, 0).priority
	if margin := aim.Goal.Commitment; margin != nil {
		return priority + *margin
	}
	return priority + max(priority, -priority)/2
}

func (a *agent) isOrder(aim Aim) bool { return a.order != nil && *a.order == aim }

func (w *weighing) test(aim Aim, e *model.Expr) bool {
	env := aim.Env(w.a.self)
	ok, err := w.holds(e, &env)
	if err != nil {
		w.s.Report(w.a.self, "the goal "+aim.Goal.Name, err)
	}
	return ok
}

// isMet goes by the whole world, as plans do, though it attends only to what is near.
func (w *weighing) isMet(aim Aim) bool {
	met := w.test(aim, aim.Goal.Want)
	if w.a.class.Range > 0 || w.a.class.Sight > 0 {
		return w.c.holds(w.a.self, aim, aim.Goal.Want)
	}
	return met
}

// weighOwn looks at a goal without `for`. One that has started lasts until it is
// met or given up, whatever becomes of its `when`.
func (w *weighing) weighOwn(goal *model.Goal, rank int) {
	a, aim := w.a, Aim{Goal: goal}
	started := slices.Contains(a.started, goal)
	switch {
	case w.busy && (a.pursuit.aim == aim || slices.Contains(a.pursuit.undoes, goal)), !started && !w.test(aim, goal.When):
	case w.isMet(aim):
		w.c.close(a, aim)
	default:
		if !started {
			a.started = append(a.started, goal)
		}
		w.offer(aim, rank)
	}
}

func (w *weighing) weighShared(goal *model.Goal, rank int) {
	if w.busy && goal.Priority.Op == model.OpConstant && goal.Priority.Value <= w.floor {
		w.margin = min(w.margin, w.floor-goal.Priority.Value)
		return
	}
	sieve := w.c.sieve(goal, w.a.class)
	for _, part := range sieve.gate {
		if !w.test(Aim{Goal: goal}, part) {
			return
		}
	}
	for _, roots := range sieve.roots {
		for _, class := range roots {
			w.survey(class)
		}
	}
	for _, aim := range w.c.matches(w.a, goal, sieve) {
		switch taker := w.c.taken[aim]; {
		case taker != nil && taker != w.a:
			w.follow(aim.Bound[0], touches)
		case w.busy && w.a.pursuit.aim == aim:
		case w.test(aim, goal.When) && !w.isMet(aim):
			w.offer(aim, rank)
		}
	}
}

// offer lists an aim that is due, if it is urgent enough.
func (w *weighing) offer(aim Aim, rank int) {
	o := w.c.option(w.a.self, aim, rank)
	if !w.busy || o.priority > w.floor {
		w.options = append(w.options, o)
	} else if w.floor < boundless {
		env, short := aim.Env(w.a.self), w.floor-o.priority
		w.number(aim.Goal.Priority, &env, room{boundless, short / 2})
		w.margin = min(w.margin, short)
	}
}

// decide goes down the options to the first that is worth a search.
func (w *weighing) decide() {
	c, a := w.c, w.a
	if c.isCommanded(a) {
		c.callOff(a)
		w.follow(a.self, touches)
		return
	}
	var passed []*setback
	defer func() { c.awaitChange(a, passed) }()
	for _, o := range w.options {
		b := a.setback(o.Aim)
		if b == nil || w.s.Now >= b.due() {
			c.seek(a, o.Aim)
			return
		}
		passed = append(passed, b)
		if w.at(b.due()); w.isWaitingFor(b) {
			c.callOff(a)
			return
		}
	}
	if a.search == nil || !a.search.secondThought {
		c.callOff(a)
	}
	if !w.busy && a.memory != nil {
		c.explore(w.tracer, passed)
	}
}

// isCommanded reports whether the agent is busy with a command of the game's,
// which comes first.
func (c *Crowd) isCommanded(a *agent) bool {
	job := c.state.Jobs.Of(a.self)
	return job != nil && (a.pursuit == nil || a.pursuit.job != job) && !a.isExploring()
}

// close ends an aim that is met or given up.
func (c *Crowd) close(a *agent, aim Aim) {
	a.started = slices.DeleteFunc(a.started, func(g *model.Goal) bool { return g == aim.Goal })
	if a.forgive(aim); a.isOrder(aim) {
		a.order = nil
	}
}

// tell emits an event about an aim.
func (c *Crowd) tell(kind state.EventKind, a *agent, aim Aim, names map[string]string, message string) {
	c.state.Emit(state.Event{Kind: kind, Actor: c.state.ID(a.self), Goal: aim.Goal.Name, For: names, Message: message})
}

// record notes what has become of one of the agent's own goals.
func (c *Crowd) record(a *agent, aim Aim, outcome Outcome) {
	if !slices.Contains(a.class.Goals, aim.Goal) {
		return
	}
	r := a.records[aim.Goal]
	if r.Last, r.LastTick = outcome, c.state.Now; outcome == met {
		r.TimesMet++
	}
	if a.records == nil {
		a.records = map[*model.Goal]Record{}
	}
	a.records[aim.Goal] = r
}
