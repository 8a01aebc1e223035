package agent

import (
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

const (
	// pollInterval is how often an agent looks at what changes all the time in a way
	// that can't be foretold.
	pollInterval = 400 * time.Millisecond
	crowdGlance  = time.Second
	// rescanInterval is how often it looks over a region anyway. It isn't told of what
	// is carried into it, nor of what its own walk brings near. In a large crowd it is twice as long.
	rescanInterval = 10 * time.Second
)

// tracer evaluates expressions, and has the agent woken when their values may
// have changed.
type tracer struct {
	c *Crowd
	s *sim.Sim
	a *agent // Nil for a posting.
	watchID
	rescans bool // Whether something may change that no watch would tell of.
}

// margin is how far a number can fall and rise before that matters.
type margin struct{ down, up model.Value }

const unbounded = 2 * model.Limit

func (r margin) flipped() margin { return margin{r.up, r.down} }

func (r margin) scaled(by, over model.Value) margin {
	scale := func(v model.Value) model.Value {
		out, err := model.MulDiv(min(v, model.Limit), by, over)
		if v >= unbounded || err != nil {
			return unbounded
		}
		return max(out-1, 0)
	}
	return margin{scale(r.down), scale(r.up)}
}

// marginOf is the room of a − b in a comparison of the two.
func marginOf(op model.Op, difference model.Value) margin {
	at := func(d model.Value) model.Value {
		v, _ := op.Apply(d, 0)
		return v
	}
	now, r := at(difference), margin{unbounded, unbounded}
	switch {
	case difference < 0 && at(0) != now:
		r.up = -difference - 1
	case difference <= 0 && at(1) != now:
		r.up = -difference
	}
	switch {
	case difference > 0 && at(0) != now:
		r.down = difference - 1
	case difference >= 0 && at(-1) != now:
		r.down = difference
	}
	return r
}

// done enters the alarm and the region that tracing has come to.
func (t *tracer) done() {
	if (len(t.regions) > 0 || t.rescans) && t.which != retry {
		t.afterAbout(rescanInterval << model.Bool(t.c.count > smallCrowd))
	}
	t.enter()
}

func (t *tracer) enter() {
	for _, r := range t.regions {
		t.c.attention.listen(t.watchID, r)
	}
	if t.alarm != 0 {
		t.c.attention.setAlarm(t.watchID, t.alarm)
	}
}

func (t *tracer) after(delay model.Ticks) {
	if at := t.s.Now + min(max(delay, 1), wheelSize-1); t.alarm == 0 || at < t.alarm {
		t.alarm = at
	}
}

// afterAbout is after for polling. It takes up to a quarter off the time, so that a crowd doesn't poll in one tick.
func (t *tracer) afterAbout(d time.Duration) {
	ticks := t.s.Model.Ticks(d)
	if t.a != nil {
		ticks -= model.Ticks(t.a.age) % (ticks/4 + 1)
	} else {
		ticks -= model.Ticks(t.posting.age) % (ticks/4 + 1)
	}
	t.after(ticks)
}

func (t *tracer) at(when model.Ticks) { t.after(when - t.s.Now) }

// drifts is for a value that moves by at most so much a tick.
func (t *tracer) drifts(room, speed model.Value) {
	switch {
	case speed <= 0 || room >= unbounded:
	case room == 0:
		t.after(t.s.Model.Ticks(pollInterval))
	default:
		t.after(model.Ticks(room/speed) + 1)
	}
}

// approaches is drifts for a distance. In a crowd somebody is always about to cross a bound, so goals are looked at no sooner than crowdGlance.
func (t *tracer) approaches(room, speed model.Value) {
	if t.which == goals && t.c.count > smallCrowd && speed > 0 && room/speed < model.Value(t.s.Model.Ticks(crowdGlance)) {
		t.afterAbout(crowdGlance)
	} else {
		t.drifts(room, speed)
	}
}

func (t *tracer) follow(h state.Handle, what int32) {
	if h < 0 {
		h = t.s.Holder(h)
	}
	switch {
	case !t.s.Exists(h):
	case t.which == plan && h != t.a.self && t.c.attention.isThronged(h, t.watchID):
		t.rescans = true // Or else each customer of a shop would wake all the others.
	default:
		t.c.attention.follow(follower{watchID: t.watchID, attribute: what, who: h})
	}
}

// watchClass watches the things of a class that come within the agent's range.
func (t *tracer) watchClass(class *model.Class) {
	r := region{class: class}
	if t.a != nil && t.a.class.Range > 0 {
		r.centre, r.radius = t.s.Position(t.a.self), t.a.class.Range
	}
	t.regions = lists.AppendNew(t.regions, r)
}

// holds traces a condition. Its quantifiers range over what the agent has near it.
func (t *tracer) holds(e *model.Expr, env *sim.Env) (bool, error) {
	v, err := t.value(e, env)
	if err != nil && !sim.IsFault(err) {
		return false, nil
	}
	return v != 0 && err == nil, err
}

// value traces an expression whose every change matters.
func (t *tracer) value(e *model.Expr, env *sim.Env) (model.Value, error) {
	switch op := e.Op; {
	case op == model.OpNot:
		v, err := t.value(e.Args[0], env)
		return 1 - v, err
	case op == model.OpAnd || op == model.OpOr:
		if v, err := t.value(e.Args[0], env); err != nil || (v != 0) == (op == model.OpOr) {
			return v, err
		}
		return t.value(e.Args[1], env)
	case op.Has(model.Quantifies):
		return t.quantify(e, *env)
	case op.IsComparison() && e.Args[0].Type == model.Number:
		return t.compare(e, env)
	}
	t.number(e, env, margin{})
	return t.s.Eval(e, env)
}

func (t *tracer) compare(e *model.Expr, env *sim.Env) (model.Value, error) {
	var sides [2]model.Value
	for i, arg := range e.Args {
		var err error
		if arg.Op == model.OpCount {
			sides[i], err = t.quantify(arg, *env)
		} else {
			sides[i], err = t.s.Eval(arg, env)
		}
		if err != nil {
			t.number(arg, env, margin{})
			return 0, err
		}
	}
	// Until a goal is taken up, was(x) is x, and the two change together.
	if env.Past != nil || !readsPast(e) {
		t.difference(untraced(e.Args[0]), untraced(e.Args[1]), env, marginOf(e.Op, sides[0]-sides[1]), true)
	}
	return e.Op.Apply(sides[0], sides[1])
}

// untraced gives a constant in place of a count, which compare has traced already.
func untraced(side *model.Expr) *model.Expr {
	if side.Op == model.OpCount {
		return anyConstant
	}
	return side
}

var anyConstant = &model.Expr{Op: model.OpConstant, Type: model.Number}

func readsPast(e *model.Expr) bool {
	return e.Op == model.OpWas || slices.ContainsFunc(e.Args, readsPast)
}

func isFixed(e *model.Expr) bool { return e.Op == model.OpConstant || e.Op == model.OpWas }

// difference shares the room of a − b, or of a + b, between the two.
func (t *tracer) difference(a, b *model.Expr, env *sim.Env, r margin, minus bool) {
	if !isFixed(a) && !isFixed(b) {
		r = r.scaled(1, 2)
	}
	if t.number(a, env, r); minus {
		r = r.flipped()
	}
	t.number(b, env, r)
}

// number attends to what could take an expression out of its room.
func (t *tracer) number(e *model.Expr, env *sim.Env, r margin) {
	switch op := e.Op; {
	case isFixed(e) || op == model.OpRole:
	case e.Type == model.Boolean && (op.IsComparison() && e.Args[0].Type == model.Number || op == model.OpAnd || op == model.OpOr):
		_, _ = t.value(e, env)
	case op == model.OpAttribute:
		t.attribute(t.thing(e.Args[0], env, false), e.Attribute, r)
	case op == model.OpAdd || op == model.OpSub:
		t.difference(e.Args[0], e.Args[1], env, r, op == model.OpSub)
	case op == model.OpMin || op == model.OpMax:
		t.number(e.Args[0], env, r)
		t.number(e.Args[1], env, r)
	case op == model.OpMul && e.Args[0].Op == model.OpConstant:
		t.multiple(e.Args[1], env, r, model.One, e.Args[0].Value)
	case op == model.OpMul && e.Args[1].Op == model.OpConstant:
		t.multiple(e.Args[0], env, r, model.One, e.Args[1].Value)
	case op == model.OpDiv && e.Args[1].Op == model.OpConstant:
		t.multiple(e.Args[0], env, r, e.Args[1].Value, model.One)
	case op == model.OpFloor:
		v, _ := t.s.Eval(e.Args[0], env)
		part := (v%model.One + model.One) % model.One
		t.number(e.Args[0], env, margin{part, model.One - part - 1})
	case op == model.OpTime:
		t.drifts(r.up, t.s.Model.Seconds(1))
	case op == model.OpHour || op == model.OpDay:
		t.clock(op, r.up)
	case op.Has(model.ReadsKnowledge):
		t.knowledge(e, env)
	case op.Has(model.Perceives):
		t.sense(e, env)
	case op == model.OpDistance:
		t.approaches(min(r.down, r.up), t.pace(t.thing(e.Args[0], env, true))+t.pace(t.thing(e.Args[1], env, true)))
	case op.Has(model.Quantifies):
		_, _ = t.quantify(e, *env) // Whoever wants the value gets the fault too.
	default:
		t.other(e, env)
	}
}

// clock sets the alarm for when hour() has risen by so much, or for midnight if that is sooner.
func (t *tracer) clock(op model.Op, room model.Value) {
	day, now := t.s.Model.Day, t.s.Model.Seconds(t.s.Now)
	left := model.HoursPerDay - day.Read(model.OpHour, now)
	if op == model.OpHour {
		left = min(left, room)
	}
	t.drifts(left, day.HoursAt(t.s.Model.Seconds(1))-day.Start+1)
}

// multiple is number for an expression whose room is by/over that of its whole.
func (t *tracer) multiple(e *model.Expr, env *sim.Env, r margin, by, over model.Value) {
	if (by < 0) != (over < 0) {
		r = r.flipped()
	}
	t.number(e, env, r.scaled(max(by, -by), max(over, -over)))
}

// other is number for what has no room.
func (t *tracer) other(e *model.Expr, env *sim.Env) {
	op := e.Op
	for _, arg := range e.Args {
		switch {
		case arg.Type == model.Boolean:
			_, _ = t.value(arg, env)
		case arg.Type != model.Thing:
			t.number(arg, env, margin{})
		case op == model.OpIs && (arg.IsRole(model.Actor) || arg.Op == model.OpRole && t.which == goals), op.IsComparison():
			// An agent whose class changes thinks afresh anyway, and a match that does comes into the region anew.
			t.number(arg, env, margin{})
		default:
			h := t.thing(arg, env, true)
			if op.Has(model.ReadsPositions) {
				t.drifts(0, t.pace(h))
			}
			if op.Has(model.ReadsStock) && t.s.IsSpace(h) {
				t.watchClass(e.Class)
			}
		}
	}
	switch {
	case op == model.OpUrgency:
		t.afterAbout(crowdPoll) // A touch tells of a step's end, which may be before the plan's.
	case op.Has(model.Finds):
		t.follow(state.Handle(t.eval(e, env)), touches)
		if e.Class != nil {
			t.watchClass(e.Class)
		}
		if t.eval(e, env) == 0 {
			t.after(t.s.Model.Ticks(rescanInterval))
		}
	case op.Has(model.ReadsChain | model.ReadsActivity | model.ReadsScenario | model.ReadsClock):
		t.drifts(0, 1)
	}
}

func (t *tracer) eval(e *model.Expr, env *sim.Env) model.Value {
	v, _ := t.s.Eval(e, env)
	return v
}

// thing traces what names an instance, and gives none if that isn't there. With
// placed, where it is matters too.
func (t *tracer) thing(e *model.Expr, env *sim.Env, placed bool) state.Handle {
	t.number(e, env, margin{})
	h := state.Handle(t.eval(e, env))
	if !t.s.Exists(h) {
		return 0
	}
	if placed {
		t.follow(h, touches)
		if outermost := t.s.Outermost(h); outermost != h {
			t.follow(outermost, touches)
		}
	} else if t.which != goals && h != t.a.self {
		t.follow(h, touches) // It may go.
	}
	return h
}

// pace is how far something may be taken in a tick, until it is next touched.
func (t *tracer) pace(h state.Handle) model.Value {
	if h == 0 {
		return 0
	}
	return t.s.Jobs.MaxStride(t.s.Outermost(h))
}

func (t *tracer) attribute(h state.Handle, a *model.Attribute, r margin) {
	if h <= 0 {
		return
	}
	v, has := t.s.Get(h, a)
	if formula := t.s.Class(h).Formula(a); formula != nil {
		// Clamping only makes the value change less than its formula.
		env := sim.Env{Roles: [model.Roles]state.Handle{model.Self: h}}
		t.number(formula, &env, r)
		return
	}
	if !has {
		return
	}
	lo, hi := v-r.down, v+r.up
	// An alarm counts on the rate alone, so any other change that way calls for a new one.
	up, down := t.s.Drift(h, a)
	for rate := range t.s.RatesOf(h, a) {
		if v, _ := t.s.Get(h, rate); up+down == 0 || hi < a.Max || lo > a.Min {
			t.c.attention.follow(follower{t.watchID, int32(rate.ID), h, v, v})
		}
	}
	if up > 0 && hi < a.Max {
		t.drifts(r.up, up)
		hi = v
	}
	if down > 0 && lo > a.Min {
		t.drifts(r.down, down)
		lo = v
	}
	if lo > a.Min || hi < a.Max {
		t.c.attention.follow(follower{t.watchID, int32(a.ID), h, lo, hi})
	}
}
