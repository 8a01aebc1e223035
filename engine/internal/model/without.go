package model

import (
	"slices"

	"github.com/kbd/kbd/world"
)

// applyWithout takes from a class the inherited goals and services that its key without names.
func (c *classCompiler) applyWithout(d *classBuilder) {
	for _, parent := range d.parents {
		d.without = appendNew(d.without, parent.without...)
	}
	for _, choice := range d.decl.Affords {
		d.without = slices.DeleteFunc(d.without, func(action string) bool { return action == choice.Name.Value })
	}
	without := d.decl.Without
	if without == nil {
		return
	}
	for _, name := range without.Goals {
		goal := c.m.Goals.Find("goal", name, c.problems)
		d.Goals = slices.DeleteFunc(d.Goals, func(g *Goal) bool { return g == goal })
	}
	for _, action := range without.Affords {
		c.m.Actions.Find("action", action, c.problems)
		d.without = appendNew(d.without, action.Value)
		serves := func(s *world.Service) bool { return s.Action.Value == action.Value }
		// An action such as contain has no service anywhere, and stands for those of the class that it gives.
		standsFor := c.gives[action.Value].Value
		if slices.ContainsFunc(c.builders, func(other *classBuilder) bool { return slices.ContainsFunc(other.decl.Services, serves) }) {
			standsFor = ""
		}
		d.members = slices.DeleteFunc(d.members, func(m member) bool {
			return m.service != nil && m.from != d && (serves(m.service) || m.from.Name == standsFor)
		})
	}
}

// lacks reports whether a class goes without a service that a material or a tool would give it.
func (d *classBuilder) lacks(s *world.Service) bool {
	return s != nil && slices.Contains(d.without, s.Action.Value)
}
