package ground

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/rehearse"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// A rehearsal gives a wait up after overrun times its estimate, or after
// minPatience if that is longer.
const (
	overrun     = 20
	minPatience = 6 * time.Hour
)

// The most work that the waits of one rehearsal may take; see [rehearse.FastForward].
const (
	maxRehearsalWork      = 400_000
	maxAgentRehearsalWork = 40_000
)

// awaitedRange is a range of a variable that a step waits for.
type awaitedRange struct {
	variable
	lo, hi model.Value
}

func newAwaitedRange(v variable, lo, hi, least, most model.Value) awaitedRange {
	if v.token = v.token.alone(); lo <= least && lo < hi {
		lo = -model.Limit
	}
	if hi >= most && lo < hi || v.kind == clock { // A fast-forward could stride over a short time.
		hi = model.Limit
	}
	return awaitedRange{v, lo, hi}
}

// isLike reports whether two signs are of the same variable.
func (a awaitedRange) isLike(b awaitedRange) bool {
	s, t := a.token, b.token
	a.token, b.token = nil, nil
	return a.variable == b.variable && (s == nil || s.instance == t.instance && s.class == t.class && slices.Equal(s.values, t.values))
}

func (sc *scope) rangesHold(signs []awaitedRange) bool {
	return !slices.ContainsFunc(signs, func(s awaitedRange) bool {
		v := sc.measure(s.variable)
		return v < s.lo || v > s.hi
	})
}

// margins are the further shares, in percent, of a number's change that a wait
// adds when the steps after it would otherwise come too late.
var margins = []model.Value{5, 15}

// confirm rehearses a plan that has just been found, and fills in its steps and
// its cost. It drops the waits that turn out to take no time.
func (p *Plan) confirm() bool {
	for i := 0; !p.try(); i++ {
		if i == len(margins) || !p.lengthenWaits(margins[i]) {
			return false
		}
	}
	return true
}

// maxTrimmed is the longest plan that is looked through for needless steps.
const maxTrimmed = 16

// trim drops the steps that a confirmed plan is cheaper without. A search that isn't
// after the cheapest plan may take any step that leaves the actor where it has to be,
// even a blow at whoever stands there.
func (p *Plan) trim() {
	if len(p.steps) > maxTrimmed || slices.ContainsFunc(p.steps, func(st *step) bool { return st.waits != nil }) {
		return
	}
	for i := len(p.steps) - 2; i >= 0; i-- {
		shorter := *p
		shorter.steps = slices.Delete(slices.Clone(p.steps), i, i+1)
		if shorter.try() && shorter.Cost < p.Cost {
			*p = shorter
		}
	}
}

// lengthenWaits reports whether there was a wait for a number with a step after it.
func (p *Plan) lengthenWaits(margin model.Value) (some bool) {
	for _, st := range p.steps[:max(len(p.steps)-1, 0)] {
		for i := range st.until {
			s := &st.until[i]
			if s.kind != attributeOf || s.attribute.Type != model.Number {
				continue
			}
			if now := p.scope.measure(s.variable); now < s.lo {
				s.lo, some = s.attribute.Clamp(s.lo+(s.lo-now)/100*margin), true
			} else if now > s.hi {
				s.hi, some = s.attribute.Clamp(s.hi-(now-s.hi)/100*margin), true
			}
		}
	}
	return some
}

func (p *Plan) try() (ok bool) {
	var kept []*step
	p.Steps = nil
	p.Cost, ok = p.scope.rehearse(p.steps, func(st *step, ref state.ActionRef) {
		if st.waits != nil && ref.Wait == 0 && st.waits.standsBy == nil {
			return
		}
		if st.goes != nil && ref.Until == "" {
			return
		}
		if n := len(kept); ref.Target == "" && n > 0 && st.goes == nil {
			ref.Target = p.Steps[n-1].Target // It has removed itself.
		}
		kept, p.Steps = append(kept, st), append(p.Steps, ref)
	})
	if ok {
		p.steps = kept
	}
	return ok
}

// rehearse tries steps in the simulation and takes them back. It shows each to
// visit, if there is one, and reports whether they reach the goal.
func (sc *scope) rehearse(steps []*step, visit func(*step, state.ActionRef)) (total model.Value, ok bool) {
	s := sc.sim
	budget := maxRehearsalWork
	if sc.request.Agent {
		budget = maxAgentRehearsalWork
	}
	rehearse.WithFastForward(s, budget, func(future *rehearse.FastForward) {
		defer func() { sc.work, sc.handled = sc.work+future.Work, nil }()
		waits, waited := slices.ContainsFunc(steps, func(st *step) bool { return st.waits != nil }), model.Ticks(0)
		pools := sc.startDraws()
		sc.hasSubstituted = false
		for i, st := range steps {
			a, err := sc.bind(st)
			if sc.rehearsalError = err; err != nil {
				return
			}
			if sc.request.Knows != nil {
				sc.handled = append(sc.handled, a.Target, a.Tool)
			}
			var ref state.ActionRef
			if visit != nil && st.waits == nil {
				ref = s.Actions.Ref(a)
			}
			if visit != nil && st.goes != nil && !st.goes.HoldAt(&s.Evaluator, s.Position(sc.actor)) {
				ref.Target, ref.Until = s.ID(st.goes.Near()), sc.describeDistances(*st.goes)
			}
			if waited > 0 && a.Target != 0 {
				total += sc.takeTime(future, a)
			}
			if a.Target != 0 || st.goes != nil {
				cost, err := rehearse.Act(s, a)
				if total += cost; err != nil {
					sc.rehearsalError = err
					return
				}
			}
			if waits {
				future.Involve(a.Target)
				future.Involve(a.Tool)
			}
			if st.waits != nil {
				var came bool
				if ref, came = sc.rehearseWait(future, st, waited); !came {
					sc.rehearsalError = &waitError{ref, st, steps[min(i+1, len(steps)-1)]}
					return
				}
				waited += ref.Wait
				sc.refillDraws(pools)
			}
			if sc.rehearsalError = sc.measureDraws(pools); sc.rehearsalError != nil {
				return
			}
			if visit != nil {
				visit(st, ref)
			}
		}
		if total += s.Model.Seconds(waited); sc.hasSubstituted {
			sc.drawInstead(steps)
		}
		if ok, _ = s.Holds(sc.request.Want, &sc.request.Env); !ok {
			sc.rehearsalError = errGoalUnmet
		}
	})
	return total, ok
}

// takeTime walks to an act, and lets pass the time that that and the act take. What
// was waited for may not last. It returns the cost of the walk.
func (sc *scope) takeTime(future *rehearse.FastForward, a sim.Act) model.Value {
	s, walk := sc.sim, *WaitService
	walk.Reach = a.Service.Reach
	metres, _ := rehearse.Act(s, sim.Act{Actor: a.Actor, Target: a.Target, Side: a.Side, From: a.From, Service: &walk}) // If it fails, so will the act.
	ticks := a.Service.Takes
	if stride, _ := model.MulDiv(s.Class(a.Actor).Speed, s.Model.Seconds(1), model.One); stride > 0 { // Both are bounded.
		ticks += model.Ticks((metres + stride - 1) / stride)
	}
	future.Wait(func() bool { return false }, ticks)
	return metres
}

func (sc *scope) rehearseWait(future *rehearse.FastForward, st *step, waited model.Ticks) (ref state.ActionRef, came bool) {
	s, owner := sc.sim, sc.find(st.target, nil)
	ref = state.ActionRef{Service: st.waits.service, Action: model.Automatic, Target: s.ID(owner)}
	future.Involve(owner)
	for _, h := range sc.named {
		future.Involve(h)
	}
	var texts []string
	for _, sign := range st.until {
		if future.Involve(sign.place.holder); sign.token != nil {
			future.Involve(sign.token.instance)
		}
		if sign.token == nil || sign.token.instance == 0 || s.Exists(sign.token.instance) {
			texts = lists.AppendNew(texts, sc.describe(sign.variable, sign.lo, sign.hi))
		}
	}
	most := max(overrun*st.waits.ticks, s.Model.Ticks(minPatience))
	if patience := sc.request.MaxWait; patience > 0 {
		most = min(most, 2*patience-waited)
	}
	ref.Until, future.WaitsForClock = strings.Join(texts, " and "), st.waits.service == model.ClockService
	ref.Wait, came = future.Wait(func() bool { return sc.rangesHold(st.until) }, most)
	return ref, came
}

var (
	errUnbound   = errors.New("something that the plan needs is gone")
	errGoalUnmet = errors.New("the goal didn't hold at the end")
)

// waitError is a wait that was given up, with the step after it.
type waitError struct {
	state.ActionRef
	step, next *step
}

func (e *waitError) Error() string {
	return fmt.Sprintf("the wait for %s, until %s, was too long", e.Target, e.Until)
}

func (sc *scope) bind(st *step) (sim.Act, error) {
	a, ok := sim.Act{Actor: sc.actor, Service: st.service, Side: st.side, From: st.from, Until: st.goes}, sc.sim.Exists(sc.actor)
	switch {
	case !ok, st.goes != nil:
	case st.waits == nil:
		if a.Target = sc.find(st.target, st.service); a.Target == 0 {
			a.Target = sc.substitute(st.target, func(c *model.Class) bool { return c.Offers(st.service) })
		}
		if ok = a.Target != 0 && sc.sim.Class(a.Target).Offers(st.service); ok && st.service.With != nil {
			if a.Tool = sc.find(st.tool, nil); a.Tool == 0 {
				a.Tool = sc.substitute(st.tool, func(c *model.Class) bool { return c.Is(st.service.With) })
			}
			ok = a.Tool != 0
		}
	case st.waits.standsBy != nil:
		a.Service, a.Target = WaitService, sc.find(*st.waits.standsBy, nil)
		ok = a.Target != 0
	default:
		a.Service = WaitService
	}
	if !ok {
		return a, errUnbound
	}
	return a, nil
}

// substitute finds something else in an agent's hands that would do for a counted thing, or none.
// A shop hands out the oldest of its food, whichever kind the plan had in mind.
func (sc *scope) substitute(p party, fits func(*model.Class) bool) state.Handle {
	if !sc.request.Agent && !sc.request.Options.Fast || p.token.instance != 0 || p.in != in(sc.actor) {
		return 0
	}
	h := sc.sim.Store.Pick(sc.actor, nil, func(h state.Handle) bool { return fits(sc.sim.Class(h)) && !slices.Contains(sc.named, h) })
	sc.hasSubstituted = sc.hasSubstituted || h != 0
	return h
}

// find gives an instance that can stand for the party, as the target of a service
// if one is given, or none.
func (sc *scope) find(p party, service *model.Service) state.Handle {
	s, t := sc.sim, p.token
	fits := func(h state.Handle) bool {
		return (t.instance != 0 || sc.isOneOf(h, t, p.in)) && (service == nil || !sc.forbids(service, max(h, 0), s.Holder(h)))
	}
	var found []state.Handle
	switch {
	case t.instance != 0:
		if s.Exists(t.instance) && fits(t.instance) {
			return t.instance
		}
	case !s.Exists(p.in.holder):
	case p.in.kind == spot:
		found = slices.Collect(s.Near(p.in.at, 0))
	case p.in.kind == floor:
		// It was dropped at the feet of an actor that may have walked on since.
		if found = slices.Collect(s.Near(s.Position(sc.actor), 0)); !slices.ContainsFunc(found, fits) {
			found = s.Contents(p.in.holder, t.class)
		}
	case p.in.kind == attached:
		found = s.Parts(p.in.holder, t.class)
	default:
		return s.Store.Pick(p.in.holder, t.class, fits)
	}
	var oldest state.Handle
	for _, h := range found {
		if fits(h) && (oldest == 0 || s.Age(h) < s.Age(oldest)) {
			oldest = h
		}
	}
	return oldest
}
