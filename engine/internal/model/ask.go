package model

import (
	"slices"

	"github.com/kbd/kbd/world"
)

// ask compiles the goal that an effect asks for, with an instance for each of its for names.
func (c *effectCompiler) ask(e *Effect, d *world.Effect, in scope) {
	goal := c.m.Goals.Find("goal", d.Ask, c.problems)
	if goal == nil {
		return
	}
	e.Index, _ = c.m.Goals.Index(goal.Name)
	goal.Asked = true
	var names []string
	for _, binding := range c.uses.classes.goalDecls[e.Index].For {
		name := binding.Name.Value
		i := slices.IndexFunc(d.For, func(given world.Entry) bool { return given.Name.Value == name && given.Value.IsSet() })
		if names = append(names, name); i < 0 {
			c.problems.Addf(d.Ask.Pos, "the goal %s is for some %s; say which, as in for: {%[2]s: actor}", goal.Name, name)
		} else {
			e.Bound = append(e.Bound, c.exprs.thing(d.For[i].Value, in))
		}
	}
	for _, given := range d.For {
		if !slices.Contains(names, given.Name.Value) {
			c.problems.AddUnknown("name of the goal "+goal.Name, given.Name, names)
		}
	}
}
