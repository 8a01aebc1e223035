package model

import (
	"github.com/kbd/kbd/world"
)

func (c *classCompiler) declareActions(f *world.File) {
	declare := func(name world.Text) int {
		return c.m.Actions.add(name.Value, &Action{CountsAs: []int{len(c.m.Actions.All)}})
	}
	c.gives = map[string]world.Text{}
	for _, a := range f.Actions {
		i := declare(a.Name)
		c.m.Actions.All[i].Cue = Cue{Animation: a.Animation.Value, Sound: a.Sound.Value}
		if a.Gives.IsSet() && c.read.class(a.Gives) != nil {
			c.gives[a.Name.Value] = a.Gives
		}
	}
	for _, a := range f.Actions {
		for _, parent := range a.Is {
			action := c.m.Actions.Get(a.Name.Value)
			action.CountsAs = appendNew(action.CountsAs, declare(parent))
		}
	}
	for _, a := range c.m.Actions.All {
		for i := 0; i < len(a.CountsAs); i++ {
			a.CountsAs = appendNew(a.CountsAs, c.m.Actions.All[a.CountsAs[i]].CountsAs...)
		}
	}
	for _, d := range c.builders {
		for _, name := range d.decl.Can {
			i := declare(name)
			d.Can = appendNew(d.Can, c.m.Actions.All[i].CountsAs...)
		}
		for _, s := range d.decl.Services {
			if s.Action.IsSet() {
				declare(s.Action)
			} else {
				c.m.automaticNames = appendNew(c.m.automaticNames, s.Name.Value)
			}
		}
	}
}
