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
	// automatic lists the effects that need no actor, or go on after it has acted.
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
		if !usable && !s.IsAutomatic() {
			continue
		}
		for _, e := range effectsOf(s) {
			if s.IsAutomatic() || s.Repeats() && slices.Contains(s.Do, e) {
				a.automatic = append(a.automatic, ruled{e, s})
				if e.IsAssignment() {
					a.drifts[e.Attribute.ID] = true
				}
			} else {
				a.noteEffect(ruled{e, s})
			}
		}
	}
	for _, c := range m.Classes.All {
		a.noteReads(c.Exposed)
		a.noteReads(c.Passable)
	}
	a.findFleeting()
	return a
}

// effectsOf lists all that a service changes. A demand that takes things away
// appears as a supply of them, with no destination.
func effectsOf(s *model.Service) []*model.Effect {
	all := slices.Concat(s.Do, s.During)
	for _, d := range s.Demands {
		if d.Fate != model.Keep {
			all = append(all, &model.Effect{Kind: model.Supply, Class: d.Class})
		}
	}
	return all
}

func (a *abilities) noteReads(e *model.Expr) {
	if e == nil {
		return
	}
	for n := range e.Nodes() {
		switch n.Op {
		case model.OpAttribute:
			a.read[n.Attribute.ID] = true
		case model.OpAny, model.OpAll:
			mark(a.quantified, n.Class.Family)
		}
	}
}

func (a *abilities) noteEffect(e ruled) {
	a.noteReads(e.Value)
	switch {
	case e.IsAssignment():
		a.written[e.Attribute.ID] = true
	case e.Kind == model.Create:
		for c := range broughtBy(e.Class) {
			a.made[c.ID], a.mobile[c.ID] = true, true
		}
	case e.Kind == model.Supply:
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
		for _, stock := range all[i].Inventory {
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
	case e.Kind == model.Create:
		return slices.Collect(broughtBy(e.Class))
	case e.Kind == model.Supply:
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
	for _, s := range a.services {
		left := !slices.ContainsFunc(s.Classes, func(c *model.Class) bool { return len(s.During) > 0 && a.mobile[c.ID] })
		for _, e := range effectsOf(s) {
			switch {
			case !e.IsAssignment():
			case !left || !slices.Contains(s.During, e) || !e.Who.IsRole(model.Actor):
				lasting = append(lasting, e.Attribute)
			case !slices.Contains(a.fleeting, e.Attribute):
				a.fleeting = append(a.fleeting, e.Attribute)
			}
		}
	}
	a.fleeting = slices.DeleteFunc(a.fleeting, func(x *model.Attribute) bool { return slices.Contains(lasting, x) })
}
