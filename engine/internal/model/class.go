package model

import (
	"slices"

	"github.com/kbd/kbd/world"
)

const (
	defaultSpeed = 14 * One / 10
	mostLineage  = 200
)

// classDraft is a class while its inheritance is worked out.
type classDraft struct {
	*Class
	decl    *world.Class
	parents []*classDraft // Those that `is` names.
	given   []*classDraft // Those that its affordances and goals bring.
	visit   int           // 1 while its ancestors are being linked, then 2.
	members []member
}

// declareClasses resolves all of every class but its expressions, which may
// name instances.
func (c *compiler) declareClasses(f *world.File) {
	decls := f.Classes
	if !slices.ContainsFunc(decls, func(d *world.Class) bool { return d.Name.Value == "space" }) {
		decls = append([]*world.Class{{Name: world.Text{Value: "space"}}}, decls...)
	}
	for _, decl := range decls {
		d := &classDraft{Class: &Class{Name: decl.Name.Value}, decl: decl}
		d.ID = c.Classes.add(d.Name, d.Class)
		c.classes = append(c.classes, d)
	}
	c.Space = c.Classes.Get("space")
	c.declareActions(f)
	for _, d := range c.classes {
		c.link(d, 0)
	}
	for _, d := range c.classes {
		for _, ancestor := range d.Lineage {
			ancestor.Family = append(ancestor.Family, d.Class)
		}
		for _, m := range d.members {
			switch m.key {
			case "attribute":
				d.Attributes = c.Override(d.Attributes, []world.Entry{m.entry}, &c.problems)
			case "inventory":
				d.Inventory = c.restock(d.Inventory, []world.Entry{m.entry})
			}
		}
	}
}

func (c *compiler) declareActions(f *world.File) {
	c.gives = map[string]world.Text{}
	for _, a := range f.Actions {
		c.Actions.add(a.Name.Value, struct{}{})
		if a.Gives.IsSet() && c.class(a.Gives) != nil {
			c.gives[a.Name.Value] = a.Gives
		}
	}
	for _, d := range c.classes {
		for _, name := range d.decl.Can {
			d.Can = appendNew(d.Can, c.Actions.add(name.Value, struct{}{}))
		}
		for _, s := range d.decl.Services {
			if s.Action.IsSet() {
				c.Actions.add(s.Action.Value, struct{}{})
			}
		}
	}
}

// link finds a class's parents and inherits from them.
func (c *compiler) link(d *classDraft, depth int) {
	if d.visit != 0 {
		return
	}
	d.visit, d.Lineage = 1, []*Class{d.Class}
	if d.decl.Unbaked() {
		c.problems.Addf(d.decl.Name.Pos, "%s still has an asset or a concept to be looked up; bake the world first", d.Name)
	}
	adopt := func(list *[]*classDraft, name world.Text) {
		class := c.class(name)
		if class == nil {
			return
		}
		parent := c.classes[class.ID]
		if depth < mostLineage {
			c.link(parent, depth+1)
		}
		switch {
		case parent.visit == 1 && list == &d.given:
			// The class that a goal gives may itself list that goal.
		case parent.visit == 1:
			c.problems.Addf(name.Pos, "%s can't be a kind of %s, which is a kind of it", d.Name, parent.Name)
		case parent.visit == 0 || len(parent.Lineage) >= mostLineage:
			c.problems.Addf(name.Pos, "%s has more than %d ancestors", d.Name, mostLineage)
		default:
			*list = append(*list, parent)
			d.Lineage = appendNew(d.Lineage, parent.Lineage...)
			d.Can = appendNew(d.Can, parent.Can...)
			d.Goals = appendNew(d.Goals, parent.Goals...)
		}
	}
	for _, name := range d.decl.Is {
		adopt(&d.parents, name)
	}
	for _, name := range c.givenClasses(d) {
		adopt(&d.given, name)
	}
	c.inherit(d)
	d.visit = 2
}

// givenClasses adds a class's own goals, and lists the classes that they and
// its affordances bring.
func (c *compiler) givenClasses(d *classDraft) (names []world.Text) {
	for _, choice := range slices.Concat(d.decl.Affords, d.decl.Goals) {
		if choice.Struck() && !d.decl.Unbaked() {
			c.problems.Addf(choice.Name.Pos, "only a suggestion can be struck, and %s has no asset or concept to get any", d.Name)
		}
	}
	for _, choice := range d.decl.Affords {
		if name, ok := c.gives[choice.Name.Value]; ok {
			names = append(names, name)
		} else {
			c.Actions.Find("action", choice.Name, &c.problems)
		}
	}
	for _, choice := range d.decl.Goals {
		if g := c.Goals.Find("goal", choice.Name, &c.problems); g != nil {
			d.Goals = appendNew(d.Goals, g)
			if i, _ := c.Goals.Index(g.Name); c.goals[i].Gives.IsSet() {
				names = append(names, c.goals[i].Gives)
			}
		}
	}
	return names
}

// behaviours compiles what holds expressions: services, goals and the rest of
// each class.
func (c *compiler) behaviours() {
	services := map[*world.Service]*Service{}
	for _, d := range c.classes {
		for _, decl := range d.decl.Services {
			services[decl] = c.service(decl)
		}
	}
	var singular []*Class
	for _, s := range c.Services {
		if s.Fills(Tool) {
			singular = append(singular, s.With)
		}
	}
	for i, g := range c.Goals.All {
		c.goal(g, c.goals[i])
		for _, b := range g.For {
			singular = append(singular, b.Class)
		}
	}
	for _, d := range c.classes {
		d.Speed, d.Exposed, d.Passable = defaultSpeed, constant(Boolean, 0), constant(Boolean, 1)
		for _, m := range d.members {
			c.takeMember(d, m, services)
		}
		d.Stacks = len(d.Inventory)+len(d.Goals) == 0 && !slices.ContainsFunc(singular, d.Is) &&
			!slices.ContainsFunc(d.Services, func(s *Service) bool { return s.IsAutomatic() || s.Fills(Self) })
	}
}

func (c *compiler) takeMember(d *classDraft, m member, services map[*world.Service]*Service) {
	access := scope{roles: []string{Self: "self", Actor: "actor"}, class: d.Class}
	switch text := m.entry.Value; m.key {
	case "service":
		s := services[m.service]
		d.Services, s.Classes = append(d.Services, s), append(s.Classes, d.Class)
	case "exposed":
		d.Exposed = c.expr(text, Boolean, access)
	case "passable":
		d.Passable = c.expr(text, Boolean, access)
	case "speed":
		d.Speed = c.measure("speed", text, defaultSpeed)
	case "model":
		d.Model = text.Value
	case "concept":
		d.Concept = text.Value
	case "supports":
		if s := m.from.decl.Supports; c.require(s.Class, s.Pos, "supports", "a class") {
			d.Supports = &Support{c.class(s.Class), c.measure("within", s.Within, One), c.measure("height", s.Height, One)}
		}
	}
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
