package ground

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

const (
	// For one parameter, a fitter looks at maxLooked things and tries maxTried of those that are free.
	maxLooked, maxTried = 48, 6
	// maxFitRehearsals bounds its rehearsals for one request.
	maxFitRehearsals = 16
	// leastGain is how much cheaper another plan has to promise to be, for it to be rehearsed.
	leastGain = model.One / 2
)

// fitter fills shapes' parameters with the things around an actor. It goes depth first and
// nearest first, rehearses each plan that it comes to, and leaves out what can't beat the best so far.
type fitter struct {
	scope
	best      *Plan
	bestShape *shape
	// bound is the cost that a plan has to stay below.
	bound model.Value
	// failed has the things that didn't work as a step's target, though further steps might make them.
	failed []option
	// These count its work. The last is that of the waits that it has rehearsed.
	looked, rehearsals, waited int

	shape  *shape
	things []state.Handle // By parameter, or none so far. Some may be stock.
}

// option is a service of a thing, which may be stock.
type option struct {
	service *model.Service
	thing   state.Handle
}

// fit tries one shape.
func (f *fitter) fit(sh *shape) {
	f.shape, f.things = sh, append(f.things[:0], make([]state.Handle, len(sh.params))...)
	for i, p := range sh.params {
		switch {
		case p.kind == namedParam && (p.index >= len(f.named) || !f.view.Exists(f.named[p.index])):
			return
		case p.kind == namedParam:
			f.things[i] = f.named[p.index]
		case sh.fetches(i):
			// Who has one already doesn't fetch another.
			for h := range f.held(p.classes) {
				f.failed = append(f.failed, option{sh.steps[len(sh.steps)-1].service, h})
				return
			}
		}
	}
	f.extend(0, f.view.Position(f.actor), 0)
}

// extend fills the parameters from a step on, for an actor that the steps before have taken somewhere at about
// some cost. It gives the index of the step at which the last rehearsal failed, or else that past the last.
func (f *fitter) extend(i int, at model.Point, cost model.Value) (failedAt int) {
	steps := f.shape.steps
	switch {
	case cost+f.restFrom(i, at)+leastGain >= f.bound || f.rehearsals == maxFitRehearsals:
		return len(steps)
	case i == len(steps):
		return f.try()
	}
	st := &steps[i]
	if f.isOpen(st.target) {
		return f.choose(i, st.target, f.targets(i, at, cost), at, cost)
	} else if f.isOpen(st.tool) {
		return f.choose(i, st.tool, f.held(f.shape.params[st.tool].classes), at, cost)
	}
	if h := f.things[st.target]; h != 0 && st.wait == nil && !f.view.Within(h, f.actor) && !f.isFetched(st.target, i) {
		if d := f.view.Neighbour(h, at).Distance; d > st.service.Reach {
			at, cost = f.view.Position(h), cost+d
		}
	}
	return f.extend(i+1, at, cost+st.cost())
}

func (st *shapeStep) cost() model.Value {
	if st.wait != nil || st.service.CostFormula != nil {
		return 0
	}
	return st.service.Cost
}

func (f *fitter) isOpen(param int) bool {
	return param != noParam && f.things[param] == 0 && f.shape.params[param].kind == foundParam
}

// isFetched reports whether a step before the given one takes a parameter's thing.
func (f *fitter) isFetched(param, before int) bool {
	return slices.ContainsFunc(f.shape.steps[:before], func(st shapeStep) bool { return st.target == param && st.wait == nil && st.service.TakesTarget() })
}

// restFrom is about the least that the steps from one on can cost: their own costs, and the walk to the farthest named target.
func (f *fitter) restFrom(i int, at model.Point) (cost model.Value) {
	var walk model.Value
	for j := i; j < len(f.shape.steps); j++ {
		st := &f.shape.steps[j]
		if cost += st.cost(); st.wait == nil && f.shape.params[st.target].kind == namedParam && !f.view.Within(f.things[st.target], f.actor) && !f.isFetched(st.target, j) {
			walk = max(walk, f.view.Neighbour(f.things[st.target], at).Distance-st.service.Reach)
		}
	}
	return cost + walk
}

// choose tries things for a parameter of a step.
func (f *fitter) choose(i, param int, things iter.Seq[state.Handle], at model.Point, cost model.Value) (failedAt int) {
	tried, before := 0, f.rehearsals
	for h := range things {
		f.things[param] = h
		failedAt = f.extend(i, at, cost)
		if f.things[param] = 0; failedAt < i {
			return failedAt // No other thing here would mend that.
		} else if failedAt == i {
			f.failed = append(f.failed, option{f.shape.steps[i].service, h})
		}
		if tried++; tried >= maxTried && (f.rehearsals-before >= maxTried || f.best != nil) || tried >= firstBreadth && f.bestShape == f.shape {
			break
		}
	}
	return len(f.shape.steps)
}

// held yields what the actor holds of some classes.
func (f *fitter) held(classes []*model.Class) iter.Seq[state.Handle] {
	return func(yield func(state.Handle) bool) {
		for _, h := range f.view.Held(f.actor, nil) {
			if slices.Contains(classes, f.view.Class(h)) && !yield(h) {
				return
			}
		}
	}
}

// targets yields the free things that could be a step's target: those in hand, and then the nearest to a point.
func (f *fitter) targets(i int, at model.Point, cost model.Value) iter.Seq[state.Handle] {
	s, st := f.view, &f.shape.steps[i]
	classes := f.shape.params[st.target].classes
	for j := i; j < len(f.shape.steps); j++ {
		cost += f.shape.steps[j].cost()
	}
	return func(yield func(state.Handle) bool) {
		for h := range f.held(classes) {
			if (h < 0 || !slices.Contains(f.things, h)) && !yield(h) {
				return
			}
		}
		looked, radius := 0, max(min(f.bound-cost, f.radius()), st.service.Reach)
		if f.rules.Traits[st.service.ID].NeedsPosture && f.requiresPosture(st.service.When) {
			radius = st.service.Reach // A walk would end that.
		}
		for n := range s.ByDistance(classes, at, radius) {
			h := n.Handle
			if f.looked, looked = f.looked+1, looked+1; looked > maxLooked || n.Distance > st.service.Reach && cost+n.Distance+leastGain >= f.bound {
				return
			}
			switch {
			case s.Holder(h) == f.actor || h == f.actor || h > 0 && slices.Contains(f.things, h):
			case f.mayUse(st.service, h):
				if !yield(h) {
					return
				}
			case h > 0 && f.isBrieflyBusy(st.service, h):
				f.bound = min(f.bound, cost+n.Distance+maxDetour) // Beyond that, it had better wait its turn.
			}
		}
	}
}

// requiresPosture reports whether a condition can only hold for an actor in a posture, such as being seated.
func (sc *scope) requiresPosture(e *model.Expr) bool {
	switch e.Op {
	case model.OpAnd:
		return slices.ContainsFunc(e.Args, sc.requiresPosture)
	case model.OpOr:
		return !slices.ContainsFunc(e.Args, func(arg *model.Expr) bool {
			return !sc.requiresPosture(arg) && !arg.IsFalseFor(&[model.Roles]*model.Class{model.Actor: sc.rules.Class})
		})
	}
	return e.Op == model.OpAttribute && e.Args[0].IsRole(model.Actor) && slices.Contains(sc.rules.EndedByWalking, e.Attribute)
}

func (sc *scope) radius() model.Value { return cmp.Or(sc.request.Range, model.Limit) }

// mayUse reports whether a thing or some stock is there for the actor to use a service of.
func (sc *scope) mayUse(service *model.Service, h state.Handle) bool {
	s, holder := sc.view, sc.view.Holder(h)
	switch {
	case holder != 0 && holder != sc.actor && s.IsShutAway(holder) && (h < 0 || !s.IsPart(h)):
		return false
	case sc.request.Range > 0 && s.Neighbour(h, s.Position(sc.actor)).Distance > sc.request.Range:
		return false
	case h < 0 && (s.Class(h).Unit != nil || s.Count(h) <= sc.claimedAmount(holder, s.Class(h))):
		return false
	}
	return sc.isFree(h) && (service.IsAutomatic() || !sc.isRefused(service, h) && !sc.forbids(service, max(h, 0), holder))
}

// try rehearses the plan that the parameters make, and keeps it if it is the best yet.
func (f *fitter) try() (failedAt int) {
	p := &Plan{Found: true, scope: f.scope}
	for i := range f.shape.steps {
		p.steps = append(p.steps, f.step(i))
	}
	for i, h := range f.things {
		if h > 0 && (f.view.Class(h).Stacks || f.rules.Made[f.view.Class(h).ID]) {
			p.scope.distinct = append(p.scope.distinct, h)
		}
		if h != 0 && slices.ContainsFunc(f.shape.steps, func(st shapeStep) bool { return st.target == i && st.wait == nil }) {
			p.scope.noteDraws(h)
		}
	}
	f.rehearsals++
	ok := p.confirm()
	if f.waited += p.scope.work; !ok {
		return len(p.Steps)
	}
	if p.trim(); p.Cost < f.bound {
		f.best, f.bestShape, f.bound = p, f.shape, p.Cost
	}
	return len(f.shape.steps)
}

// noteDraws has rehearsals measure what they take of some stock, or out of a thing.
func (sc *scope) noteDraws(target state.Handle) {
	s, things := sc.view, []state.Handle{target}
	if target > 0 && s.IsSpace(target) {
		return
	} else if target > 0 {
		things = s.Held(target, nil)
		for _, stock := range s.Stock(target) {
			things = append(things, s.StackOf(target, stock.Class)) // Substances too.
		}
	}
	for _, h := range things {
		if holder := s.Holder(h); holder != sc.actor {
			sc.draws = lists.AppendNew(sc.draws, sim.AmountClaim{Holder: holder, Class: s.Class(h)})
		}
	}
}

func (f *fitter) step(i int) *step {
	st := &f.shape.steps[i]
	out := &step{target: f.party(st.target, i)}
	if st.wait == nil {
		if out.service = st.service; st.tool != noParam {
			out.tool = f.party(st.tool, i)
		}
		return out
	}
	if out.waits = (&waitPart{service: st.service, ticks: st.wait.ticks}); st.wait.standsBy != noParam {
		out.waits.standsBy = new(f.party(st.wait.standsBy, i))
	}
	for _, r := range st.wait.until {
		until := awaitedRange{variable{token: f.party(r.of, i).token, attribute: r.attribute}, r.lo, r.hi}
		if r.relative {
			now := f.measure(until.variable)
			until.lo, until.hi = min(shifted(r.lo, now), r.attribute.Max), max(shifted(r.hi, now), r.attribute.Min)
		}
		out.until = append(out.until, until)
	}
	return out
}

// party is a parameter's thing at the time of a step.
func (f *fitter) party(param, i int) party {
	s, h, p := f.view, f.things[param], &f.shape.params[param]
	class, where := p.class, in(f.actor)
	switch {
	case h > 0:
		return party{token: &token{instance: h, class: s.Class(h)}, in: f.placeOf(h)}
	case p.kind == droppedParam:
		where = f.placeOf(f.actor)
	case h < 0 && f.isFetched(param, i):
		class = s.Class(h)
	case h < 0:
		class, where = s.Class(h), in(s.Holder(h))
	}
	return party{token: &token{class: class, values: class.Attributes}, in: where}
}
