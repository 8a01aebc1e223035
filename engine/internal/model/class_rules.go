package model

import (
	"slices"

	"github.com/kbd/kbd/world"
)

// compileAll compiles what holds expressions: services, goals and the rest of
// each class.
func (c *ruleCompiler) compileAll() {
	compiled, landmarks := map[*world.Service]*Service{}, map[world.Entry]*Service{}
	for _, d := range c.classes.builders {
		d.Exposed, d.Passable = constant(Boolean, 0), constant(Boolean, 1)
		access := scope{roles: []string{Self: "self", Actor: "actor"}, class: d.Class}
		for _, m := range d.allMembers {
			switch text := m.entry.Value; m.key {
			case "service":
				c.offer(d, m, compiled)
			case "attribute":
				if m.derived {
					c.derive(d, m.entry)
				}
			case "landmark":
				c.landmark(d, m, landmarks)
			case "exposed":
				d.Exposed = c.exprs.compile(text, Boolean, access)
			case "able":
				d.Able = c.exprs.compile(text, Boolean, scope{roles: []string{Self: "self"}, class: d.Class})
			case "passable":
				d.Passable = c.exprs.compile(text, Boolean, access)
				d.IsDoor = d.Solid || !d.single("solid").IsSet()
			case "avoids":
				d.Avoids = c.exprs.compile(text, Boolean, scope{roles: []string{Actor: "actor", Tool: "thing"}, guarded: true})
			case "admits":
				d.Admits = c.exprs.compile(text, Boolean, access)
			default:
				if slices.Contains(senseKeys[:], m.key) {
					c.senseCondition(d, m)
				}
			}
		}
	}
	for i, g := range c.m.Goals.All {
		c.goal(g, c.classes.goalDecls[i])
	}
}

// offer gives a class a service, which is compiled the first time that it is met.
func (c *ruleCompiler) offer(d *classBuilder, m member, compiled map[*world.Service]*Service) {
	s, first := compiled[m.service], compiled[m.service] == nil
	if first {
		declarer := d.Class
		if d.Is(m.from.Class) {
			declarer = m.from.Class
		}
		s = c.service(m.service, declarer)
		compiled[m.service], s.Key = s, c.m.Classes.Names[d.ID]+"."+s.Name
	}
	offerers := []*Class{d.Class}
	if s.Owner == Tool {
		if offerers = nil; first && c.read.solid(m.service.Target) != nil {
			offerers = slices.DeleteFunc(slices.Clone(c.read.class(m.service.Target).Family), func(target *Class) bool { return c.classes.builders[target.ID].lacks(m.service) })
		}
	}
	c.memory.Add(32 * len(offerers))
	for _, class := range offerers {
		class.Services, s.Classes = append(class.Services, s), append(s.Classes, class)
	}
}
