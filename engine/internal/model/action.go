package model

import "github.com/kbd/kbd/world"

func (c *compiler) declareActions(f *world.File) {
	declare := func(name world.Text) int {
		return c.Actions.add(name.Value, &Action{CountsAs: []int{len(c.Actions.All)}})
	}
	c.gives = map[string]world.Text{}
	for _, a := range f.Actions {
		i := declare(a.Name)
		c.Actions.All[i].Cue = Cue{Animation: a.Animation.Value, Sound: a.Sound.Value}
		if a.Gives.IsSet() && c.class(a.Gives) != nil {
			c.gives[a.Name.Value] = a.Gives
		}
	}
	for _, a := range f.Actions {
		for _, parent := range a.Is {
			action := c.Actions.Get(a.Name.Value)
			action.CountsAs = appendNew(action.CountsAs, declare(parent))
		}
	}
	for _, a := range c.Actions.All {
		for i := 0; i < len(a.CountsAs); i++ {
			a.CountsAs = appendNew(a.CountsAs, c.Actions.All[a.CountsAs[i]].CountsAs...)
		}
	}
	for _, d := range c.classes {
		for _, name := range d.decl.Can {
			i := declare(name)
			d.Can = appendNew(d.Can, c.Actions.All[i].CountsAs...)
		}
		for _, s := range d.decl.Services {
			if s.Action.IsSet() {
				declare(s.Action)
			} else {
				c.automaticNames = appendNew(c.automaticNames, s.Name.Value)
			}
		}
	}
}
