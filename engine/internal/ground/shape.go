package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// maxShapeSteps is the longest plan whose shape is kept.
const maxShapeSteps = 6

// shape is a plan with parameters in place of its things: "pick up some x, and serve the guest with x".
type shape struct {
	steps  []shapeStep
	params []param
}

// shapeStep uses a service, or waits for one. Its parties are indices of parameters, or noParam.
type shapeStep struct {
	service      *model.Service
	target, tool int
	wait         *shapeWait
}

const noParam = -1

type shapeWait struct {
	standsBy int
	ticks    model.Ticks
	until    []shapeRange
}

// shapeRange is a range of an attribute that a step waits for. A relative one counts from the attribute's
// value when the plan is made, as a goal with was(…) does.
type shapeRange struct {
	of        int
	attribute *model.Attribute
	lo, hi    model.Value
	relative  bool
}

type paramKind int

const (
	foundParam   paramKind = iota // Any free thing that offers the steps' services.
	namedParam                    // The actor, or what the goal is about.
	madeParam                     // What an earlier step puts in the actor's hands.
	droppedParam                  // What an earlier step leaves at its feet.
)

type param struct {
	kind  paramKind
	index int          // Of a named one, in the scope's list.
	class *model.Class // Of one that is made or dropped.
	// classes has those that can fill it. The cache works them out.
	classes []*model.Class
}

// shaper turns a plan into its shape.
type shaper struct {
	shape
	scope *scope
	ids   []string // Of the parameters' things.
	fails bool
}

// shapeOf gives nil for a plan that no shape describes. The world has to be as it was when the plan was confirmed.
func shapeOf(p *Plan) *shape {
	if len(p.steps) == 0 || len(p.steps) > maxShapeSteps || slices.ContainsFunc(p.steps, func(st *step) bool { return st.goes != nil }) {
		return nil
	}
	sh := &shaper{scope: &p.scope}
	for i, st := range p.steps {
		ref := p.Steps[i]
		out := shapeStep{service: ref.Service, target: sh.param(st.target, ref.Target), tool: noParam}
		if st.waits != nil {
			out.wait = sh.wait(st)
		} else if st.service.With != nil {
			out.tool = sh.param(st.tool, ref.Tool)
		}
		sh.steps = append(sh.steps, out)
	}
	if sh.fails {
		return nil
	}
	return &sh.shape
}

// param gives the parameter for a party, which had an id in the rehearsal.
func (sh *shaper) param(p party, id string) int {
	if i := slices.Index(sh.ids, id); i >= 0 {
		return i
	} else if p.token == nil {
		sh.fails = true
		return noParam
	}
	sc, s := sh.scope, sh.scope.view
	h, class, out := s.Lookup(id), p.token.class, param{}
	isStock := h == 0 && p.in.kind == inside && s.Exists(p.in.holder) && s.StockOf(p.in.holder, class) > 0
	switch {
	case h != 0 && slices.Contains(sc.named, h):
		out = param{kind: namedParam, index: slices.Index(sc.named, h)}
	case isStock || h != 0 && (p.in != in(sc.actor) || s.Holder(h) == sc.actor):
	case p.in == in(sc.actor):
		out = param{kind: madeParam, class: class}
	case p.in.kind == floor:
		out = param{kind: droppedParam, class: class}
	default:
		sh.fails = true
	}
	sh.ids, sh.params = append(sh.ids, id), append(sh.params, out)
	return len(sh.params) - 1
}

// known is param for an instance that no step has to find: it is named, or an earlier step's.
func (sh *shaper) known(t *token) int {
	sc := sh.scope
	if t == nil || !sc.view.Exists(t.instance) || !slices.Contains(sc.named, t.instance) && !slices.Contains(sh.ids, sc.view.ID(t.instance)) {
		sh.fails = true
		return noParam
	}
	return sh.param(party{token: t}, sc.view.ID(t.instance))
}

func (sh *shaper) wait(st *step) *shapeWait {
	sc, out := sh.scope, &shapeWait{standsBy: noParam, ticks: st.waits.ticks}
	if st.waits.standsBy != nil {
		out.standsBy = sh.known(st.waits.standsBy.token)
	}
	for _, r := range st.until {
		of := sh.known(r.token)
		if sh.fails = sh.fails || r.kind != attributeOf || r.attribute.Type == model.State; sh.fails {
			break
		}
		want := sc.request.Want
		until := shapeRange{of, r.attribute, r.lo, r.hi, r.attribute.Type == model.Number && analysis.Mentions(want, model.OpWas) && analysis.Reads(want, r.attribute)}
		if until.relative {
			until.lo, until.hi = shifted(r.lo, -sc.measure(r.variable)), shifted(r.hi, -sc.measure(r.variable))
		}
		out.until = append(out.until, until)
	}
	return out
}

// shifted moves the end of a range, unless that end is open.
func shifted(end, by model.Value) model.Value {
	if end <= -model.Limit || end >= model.Limit {
		return end
	}
	return end + by
}

// isLike reports whether two shapes have the same services on the same parameters. Their waits may differ in length.
func (sh *shape) isLike(other *shape) bool {
	return slices.EqualFunc(sh.steps, other.steps, func(a, b shapeStep) bool {
		return a.service == b.service && a.target == b.target && a.tool == b.tool && (a.wait == nil) == (b.wait == nil)
	}) && slices.EqualFunc(sh.params, other.params, func(a, b param) bool { return a.kind == b.kind && a.index == b.index && a.class == b.class })
}

// fits reports whether the things of a class can take a parameter's part in all the steps of an actor's.
func (sh *shape) fits(param int, class, actor *model.Class) bool {
	return !slices.ContainsFunc(sh.steps, func(st shapeStep) bool {
		return st.target == param && !mayServe(st.service, class, actor) || st.tool == param && !class.Is(st.service.With)
	})
}

func mayServe(service *model.Service, class, actor *model.Class) bool {
	return class.Offers(service) && !service.When.IsFalseFor(&[model.Roles]*model.Class{model.Actor: actor, model.Self: class})
}

// fetches reports whether a parameter's thing is one that the steps before its use bring to hand.
func (sh *shape) fetches(param int) bool {
	first := slices.IndexFunc(sh.steps, func(st shapeStep) bool { return st.target == param || st.tool == param })
	return sh.params[param].kind == madeParam ||
		sh.params[param].kind == foundParam && slices.ContainsFunc(sh.steps[first+1:], func(st shapeStep) bool { return st.tool == param }) && sh.steps[first].target == param
}

// usesNamed reports whether some step is the use of a service of a named thing.
func (sh *shape) usesNamed(service *model.Service, named []state.Handle, h state.Handle) bool {
	return slices.ContainsFunc(sh.steps, func(st shapeStep) bool {
		p := &sh.params[st.target]
		return st.service == service && p.kind == namedParam && p.index < len(named) && named[p.index] == h
	})
}
