package ground

import (
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// abilities is what actors of one class can bring about, as far as the rules
// alone tell. All else stands still while they plan.
type abilities struct {
	model    *model.Model
	services []*model.Service
	// automatic lists the effects that the planner can't steer: those that need no
	// actor, go on after it has acted, or are of a kind that is not grounded.
	// steered lists the rest.
	steered   []ruled
	automatic []ruled
	reach     model.Value // The longest.

	// By attribute.
	written, drifts, read []bool
	// fleeting lists the actor's attributes that change only during a use of
	// something that it has to walk away from.
	fleeting []*model.Attribute

	// By class.
	mobile, destructible, made, quantified []bool
	// The same for the actor as such, and for instances that effects name.
	actorMoves bool
	namedMoves map[string]bool
}

// ruled is an effect with its service.
type ruled struct {
	*model.Effect
	service *model.Service
}

func newAbilities(m *model.Model, class *model.Class) *abilities {
	attributes, classes := len(m.Attributes.All), len(m.Classes.All)
	a := &abilities{
		model: m, namedMoves: map[string]bool{},
		written: make([]bool, attributes), drifts: make([]bool, attributes), read: make([]bool, attributes),
		mobile: make([]bool, classes), destructible: make([]bool, classes), made: make([]bool, classes), quantified: make([]bool, classes),
	}
	for _, s := range m.Services {
		usable := class.Performs(s)
		if usable {
			a.services, a.reach = append(a.services, s), max(a.reach, s.Reach)
			a.noteReads(s.When)
		}
		if !usable && !s.IsAutomatic() && !isSetOffByRules(m, s) {
			continue
		}
		for _, d := range s.Demands {
			if d.Fate != model.Keep {
				// For what it makes relevant, that is the same as consuming.
				a.noteEffects(s, []*model.Effect{{Kind: model.Discard, Portion: d.Portion}}, usable)
			}
		}
		a.noteEffects(s, s.Do, usable && !s.Repeats())
		a.noteEffects(s, s.During, usable)
	}
	for _, c := range m.Classes.All {
		a.noteReads(c.Exposed)
		a.noteReads(c.Passable)
	}
	a.findFleeting()
	return a
}

// isSetOffByRules reports whether a reaction or a zone can set the service off.
func isSetOffByRules(m *model.Model, s *model.Service) bool {
	name := m.Actions.Names[s.Action]
	return name == "enter" || name == "leave" || slices.ContainsFunc(m.Services, func(other *model.Service) bool {
		return slices.ContainsFunc(other.Effects(), func(e *model.Effect) bool {
			return e.Kind == model.Perform && slices.Contains(m.Actions.All[e.Index].CountsAs, s.Action)
		})
	})
}

// isGrounded reports whether effect.go shows an effect to the planner.
func isGrounded(e *model.Effect) bool {
	switch e.Kind {
	case model.Each, model.After, model.Mix, model.Transform, model.Attach, model.Detach, model.Relate, model.Unrelate, model.Perform:
		return false
	}
	return !e.All && !e.Random
}

func (a *abilities) noteEffects(s *model.Service, effects []*model.Effect, steered bool) {
	for _, e := range effects {
		steered := steered && isGrounded(e)
		a.noteEffects(s, slices.Concat(e.Do, e.Else), steered)
		switch {
		case steered:
			a.noteEffect(ruled{e, s})
		case e.Kind < model.Perform:
			if a.automatic = append(a.automatic, ruled{e, s}); e.IsAssignment() {
				a.drifts[e.Attribute.ID] = true
			}
		}
	}
}

func (a *abilities) noteReads(e *model.Expr) {
	if e == nil {
		return
	}
	for n := range e.Nodes() {
		switch n.Op {
		case model.OpAttribute:
			a.read[n.Attribute.ID] = true
		case model.OpAny, model.OpAll, model.OpCount:
			mark(a.quantified, n.Class.Family)
		}
	}
}

func (a *abilities) noteEffect(e ruled) {
	a.noteReads(e.Value)
	a.noteReads(e.Formula)
	a.noteReads(e.Where)
	if e.Kind >= model.If {
		return
	}
	switch a.steered = append(a.steered, e); {
	case e.IsAssignment():
		a.written[e.Attribute.ID] = true
	case e.Kind == model.Create:
		for c := range broughtBy(e.Class) {
			a.made[c.ID], a.mobile[c.ID] = true, true
		}
	case e.Who == nil:
		mark(a.mobile, e.Class.Family)
		if e.To == nil {
			mark(a.destructible, e.Class.Family)
		}
	case e.Who.IsRole(model.Actor):
		a.actorMoves = true
	case e.Who.Op == model.OpNamed:
		a.namedMoves[e.Who.Name] = true
	default:
		mark(a.mobile, a.subjects(e))
		if e.Kind == model.Destroy {
			mark(a.destructible, a.subjects(e))
		}
	}
}

// broughtBy yields a class and all that a new instance of it holds, at any depth.
func broughtBy(class *model.Class) iter.Seq[*model.Class] {
	all := []*model.Class{class}
	for i := 0; i < len(all); i++ {
		for _, stock := range slices.Concat(all[i].Parts, all[i].Inventory) {
			if !slices.Contains(all, stock.Class) {
				all = append(all, stock.Class)
			}
		}
	}
	return slices.Values(all)
}

// subjects lists the classes that an effect can be about, or more.
func (a *abilities) subjects(e ruled) []*model.Class {
	switch {
	case e.Kind == model.Mix:
		classes := []*model.Class{e.Class}
		for _, in := range e.Class.Ingredients {
			classes = append(classes, in.Class.Family...)
		}
		return classes
	case e.Kind == model.Create && !e.Random:
		return slices.Collect(broughtBy(e.Class))
	case e.Who == nil:
		return e.Class.Family
	case e.Who.IsRole(model.Self):
		return e.service.Classes
	case e.Who.IsRole(model.Tool):
		return e.service.With.Family
	case e.Who.Op == model.OpNearest:
		return e.Who.Class.Family
	case e.Who.Op == model.OpNamed:
		return []*model.Class{a.model.Instances.Get(e.Who.Name).Class}
	}
	return a.model.Classes.All
}

func mark(set []bool, classes []*model.Class) {
	for _, c := range classes {
		set[c.ID] = true
	}
}

func (a *abilities) findFleeting() {
	var lasting []*model.Attribute
	for _, e := range a.steered {
		if !e.IsAssignment() {
			continue
		}
		s := e.service
		staysOn := s.Lasts == model.Forever || slices.ContainsFunc(s.Classes, func(c *model.Class) bool { return a.mobile[c.ID] || c.Abstract })
		if staysOn || !slices.Contains(s.During, e.Effect) || !e.Who.IsRole(model.Actor) {
			lasting = append(lasting, e.Attribute)
		} else if !slices.Contains(a.fleeting, e.Attribute) {
			a.fleeting = append(a.fleeting, e.Attribute)
		}
	}
	a.fleeting = slices.DeleteFunc(a.fleeting, func(x *model.Attribute) bool { return slices.Contains(lasting, x) })
}
