package model

import "slices"

// Prospects tells from the rules alone what could ever happen in a world that the
// game leaves to itself. It errs on the side of hope: a no is certain, and what it
// doesn't understand is possible.
type Prospects struct {
	m       *Model
	present map[*Class]bool
	// starts holds, by class, each value that an attribute is known to start with.
	starts map[*Class]map[Setting]bool
	// laden is the classes of which something starts out holding things.
	laden map[*Class]bool
	// fickle is the classes that things turn into or out of, keeping their attributes.
	fickle map[*Class]bool
	// provoked is the actions that happen with nobody choosing to.
	provoked map[int]bool
	rules    []rule
}

// rule is an effect, with the classes that it can be about. Nil stands for any.
type rule struct {
	*Effect
	service  *Service
	subjects []*Class
}

// Cast gives the classes that can fill each role. Nil stands for any.
type Cast [Roles][]*Class

// NewProspects looks at what a world starts with, and at what that can make.
func NewProspects(m *Model) *Prospects {
	p := &Prospects{m: m, present: map[*Class]bool{}, starts: map[*Class]map[Setting]bool{}, laden: map[*Class]bool{}}
	p.fickle = map[*Class]bool{}
	p.noteProvoked()
	fresh := map[*Class]bool{}
	var add func(*Class, Settings, []Stock)
	makes := func(c *Class) {
		if !fresh[c] {
			fresh[c] = true
			add(c, c.Attributes, c.Inventory)
		}
	}
	runs := func(s *Service) {
		for _, e := range s.Effects() {
			if e.Kind == Create && e.Random {
				for _, made := range e.Class.Family {
					makes(made)
				}
			} else if e.Kind == Create || e.Kind == Mix || e.Kind == Transform {
				makes(e.Class)
			}
			if e.Kind == Transform {
				p.noteTransform(s, e)
			}
		}
	}
	add = func(c *Class, values Settings, inventory []Stock) {
		first := !p.present[c]
		if first {
			p.present[c], p.starts[c] = true, map[Setting]bool{}
		}
		for _, v := range values {
			p.starts[c][v] = true
		}
		for _, stock := range slices.Concat(inventory, c.Parts) {
			if stock.Count > 0 {
				p.laden[c] = true
				makes(stock.Class)
			}
		}
		for i := 0; first && i < len(c.Services); i++ {
			runs(c.Services[i])
		}
	}
	for _, s := range m.ownerless {
		runs(s)
		p.addRules(s)
	}
	for _, inst := range m.Instances.All {
		if add(inst.Class, inst.Attributes, inst.Inventory); inst.In != nil {
			p.laden[inst.In.Class] = true
		}
	}
	for _, s := range m.Services {
		// Games spawn their characters, so those count even before they are there.
		if slices.ContainsFunc(s.Classes, func(c *Class) bool { return p.present[c] || len(c.Can) > 0 }) {
			p.addRules(s)
		}
	}
	return p
}

func (p *Prospects) noteTransform(s *Service, e *Effect) {
	from := p.m.Classes.All
	if cast := p.CastOf(s); e.Who.Op == OpRole && len(cast[e.Who.Value]) > 0 {
		from = cast[e.Who.Value]
	}
	for _, c := range append(slices.Clip(from), e.Class) {
		p.fickle[c] = true
	}
}

func (p *Prospects) addRules(s *Service) {
	cast := p.CastOf(s)
	for _, e := range s.Effects() {
		r := rule{Effect: e, service: s}
		switch e.Kind {
		case If, Chance, OneOf, Each, After, Perform, Relate, Unrelate, Raise:
			continue
		case Supply, Create, Discard:
			r.subjects = e.Class.Family
		case Mix, Transform, Flow:
		default:
			if !e.Who.IsRole(Actor) {
				r.subjects = p.classesOf(e.Who, cast)
			}
		}
		p.rules = append(p.rules, r)
	}
	for _, d := range s.Demands {
		switch d.Fate {
		case Transfer:
			p.rules = append(p.rules, rule{&Effect{Kind: Move}, s, d.Class.Family})
		case Consume:
			p.rules = append(p.rules, rule{&Effect{Kind: Destroy}, s, d.Class.Family})
		}
	}
}

// By gives the prospects if only these classes act.
func (p *Prospects) By(acts func(*Class) bool) *Prospects {
	out := *p
	out.rules = nil
	for _, r := range p.rules {
		if r.service.IsAutomatic() || p.Provoked(r.service) {
			out.rules = append(out.rules, r)
			continue
		}
		actors := slices.DeleteFunc(p.Performers(r.service), func(c *Class) bool { return !acts(c) })
		if r.Who != nil && r.Who.IsRole(Actor) {
			r.subjects = actors
		}
		if len(actors) > 0 {
			out.rules = append(out.rules, r)
		}
	}
	return &out
}

// Present reports whether something of exactly that class is there, or can come to be.
func (p *Prospects) Present(c *Class) bool { return p.present[c] }

// Obtainable is Present for a class and its descendants. It also counts what a
// character that the game spawns would bring along.
func (p *Prospects) Obtainable(class *Class) bool {
	return slices.ContainsFunc(class.Family, p.Present) || slices.ContainsFunc(p.m.Classes.All, func(c *Class) bool {
		return len(c.Can) > 0 && (c.Is(class) || slices.ContainsFunc(c.Inventory, func(s Stock) bool { return s.Class.Is(class) }))
	})
}

// Performers lists the classes that can set the service off, present or not.
func (p *Prospects) Performers(s *Service) []*Class {
	return slices.DeleteFunc(slices.Clone(p.m.Classes.All), func(c *Class) bool { return s.IsAutomatic() || !c.Performs(s) })
}

// Provoked reports whether the service can be set off by a reaction or by crossing an
// extent, which anything may do.
func (p *Prospects) Provoked(s *Service) bool { return p.provoked[s.Action] }

func (p *Prospects) noteProvoked() {
	p.provoked = map[int]bool{}
	note := func(action int) {
		for _, general := range p.m.Actions.All[action].CountsAs {
			p.provoked[general] = true
		}
	}
	for _, name := range []string{"enter", "leave"} {
		if action, ok := p.m.Actions.Index(name); ok && slices.ContainsFunc(p.m.Classes.All, func(c *Class) bool { return c.Extent != nil }) {
			note(action)
		}
	}
	for _, s := range p.m.AllServices() {
		for _, e := range s.Effects() {
			if e.Kind == Perform {
				note(e.Index)
			}
		}
	}
}

// CastOf gives the classes that can take part in a service.
func (p *Prospects) CastOf(s *Service) (cast Cast) {
	if cast[Self] = s.Classes; !p.Provoked(s) {
		cast[Actor] = p.Performers(s)
	}
	if s.With != nil {
		cast[Tool] = s.With.Family
	}
	return cast
}

func (p *Prospects) classesOf(who *Expr, cast Cast) []*Class {
	switch who.Op {
	case OpRole:
		return p.orAny(cast[who.Value])
	case OpNamed:
		if inst := p.m.Instances.Get(who.Name); inst != nil {
			return p.orAny([]*Class{inst.Class})
		}
	}
	return nil
}

// orAny gives up on classes of which something might turn into another.
func (p *Prospects) orAny(classes []*Class) []*Class {
	if slices.ContainsFunc(classes, func(c *Class) bool { return p.fickle[c] }) {
		return nil
	}
	return classes
}

func overlap(a, b []*Class) bool {
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(c *Class) bool { return slices.Contains(b, c) })
}
