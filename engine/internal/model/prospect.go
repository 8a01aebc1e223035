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
	for _, s := range m.unoffered {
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

// Never gives a part of a condition that keeps it from ever holding, or nil.
func (p *Prospects) Never(e *Expr, cast Cast) *Expr { return p.never(e, true, cast) }

func (p *Prospects) never(e *Expr, want bool, cast Cast) *Expr {
	switch e.Op {
	case OpNot:
		if p.never(e.Args[0], !want, cast) != nil {
			return e
		}
		return nil
	case OpAnd, OpOr:
		a, b := p.never(e.Args[0], want, cast), p.never(e.Args[1], want, cast)
		switch both := (e.Op == OpAnd) == want; {
		case both && a != nil:
			return a
		case both:
			return b
		case a != nil && b != nil:
			return e
		}
		return nil
	}
	if p.possible(e, want, cast) {
		return nil
	}
	return e
}

// test is a comparison of a term with a bound, which a bare boolean is too.
type test struct {
	term, bound *Expr
	op          Op
}

var (
	mirrored = map[Op]Op{OpEq: OpEq, OpNe: OpNe, OpLt: OpGt, OpLe: OpGe, OpGt: OpLt, OpGe: OpLe}
	negated  = map[Op]Op{OpEq: OpNe, OpNe: OpEq, OpLt: OpGe, OpLe: OpGt, OpGt: OpLe, OpGe: OpLt}
)

func testOf(e *Expr, want bool) test {
	if !e.Op.IsComparison() {
		return test{e, constant(Boolean, Bool(want)), OpEq}
	}
	t := test{e.Args[0], e.Args[1], e.Op}
	if t.term.Op == OpConstant || t.term.Op == OpWas {
		t = test{t.bound, t.term, mirrored[t.op]}
	}
	if !want {
		t.op = negated[t.op]
	}
	return t
}

// passes is for a test whose bound is a constant.
func (t test) passes(v Value) bool {
	ok, _ := t.op.Apply(v, t.bound.Value) // A comparison doesn't fail.
	return ok != 0
}

func (p *Prospects) possible(e *Expr, want bool, cast Cast) bool {
	switch t := testOf(e, want); {
	case t.bound.Op != OpConstant:
		return true
	case t.term.Op == OpConstant:
		return t.passes(t.term.Value)
	case t.term.Op == OpAmount:
		return t.passes(0) || p.Obtainable(t.term.Class)
	case t.term.Op == OpAttribute && len(t.term.Attribute.Formulas) == 0:
		values := p.startsOf(t.term, cast)
		if len(values) == 0 {
			return true
		}
		c := p.changesTo(t.term, cast)
		values = append(values, c.values...)
		least, most := slices.Min(values), slices.Max(values)
		if c.falls {
			least = t.term.Attribute.Min
		}
		if c.rises {
			most = t.term.Attribute.Max
		}
		if c.falls || c.rises {
			values = []Value{least, most, min(max(t.bound.Value, least), most)}
		}
		return slices.ContainsFunc(values, t.passes)
	}
	return true
}

// startsOf lists the values that an attribute of something can start with.
func (p *Prospects) startsOf(read *Expr, cast Cast) (values []Value) {
	who, a := read.Args[0], read.Attribute
	if inst := p.m.Instances.Get(who.Name); who.Op == OpNamed && inst != nil && !p.fickle[inst.Class] {
		v, _ := inst.Attributes.Get(a)
		return []Value{v}
	}
	for _, c := range p.classesOf(who, cast) {
		if v, ok := c.Attributes.Get(a); ok && !p.present[c] && len(c.Can) > 0 {
			values = append(values, v)
		}
		for s := range p.starts[c] {
			if s.Attribute == a {
				values = append(values, s.Value)
			}
		}
	}
	return values
}

// changes is all that rules can do to an attribute of something.
type changes struct {
	values       []Value // That it can be given.
	rises, falls bool
	undone       bool // Whether some change is taken back later.
}

func (p *Prospects) changesTo(read *Expr, cast Cast) (c changes) {
	whose := p.classesOf(read.Args[0], cast)
	for _, r := range p.rules {
		if r.Attribute != read.Attribute || !overlap(r.subjects, whose) {
			continue
		}
		c.undone = c.undone || slices.Contains(Flatten(r.service.During), r.Effect)
		switch fixed := r.Value != nil && r.Value.Op == OpConstant; {
		case fixed && r.Kind == Set:
			c.values = append(c.values, r.Attribute.Clamp(r.Value.Value))
		case fixed && r.Kind == Add:
			c.rises, c.falls = c.rises || r.Value.Value > 0, c.falls || r.Value.Value < 0
		default:
			c.rises, c.falls = true, true
		}
	}
	return c
}

// Helped reports whether some rule works towards the condition.
func (p *Prospects) Helped(e *Expr, cast Cast) bool { return p.helped(e, true, cast) }

func (p *Prospects) helped(e *Expr, want bool, cast Cast) bool {
	switch e.Op {
	case OpConstant:
		return false
	case OpNot:
		return p.helped(e.Args[0], !want, cast)
	case OpAnd, OpOr:
		return p.helped(e.Args[0], want, cast) || p.helped(e.Args[1], want, cast)
	case OpHolds:
		return p.moves(p.classesOf(e.Args[1], cast))
	case OpExists:
		whose := p.classesOf(e.Args[0], cast)
		return want || slices.ContainsFunc(p.rules, func(r rule) bool {
			return p.spills(r) || (r.Kind == Destroy || r.Kind == Discard) && overlap(r.subjects, whose)
		})
	}
	switch t := testOf(e, want); {
	case t.bound.Op != OpConstant && t.bound.Op != OpWas:
	case t.term.Op == OpAmount:
		return p.moves(t.term.Class.Family)
	case t.term.Op == OpAttribute && len(t.term.Attribute.Formulas) == 0:
		c := p.changesTo(t.term, cast)
		return c.undone || c.rises && t.op != OpLt && t.op != OpLe || c.falls && t.op != OpGt && t.op != OpGe ||
			slices.ContainsFunc(c.values, func(v Value) bool { return t.bound.Op == OpWas || t.passes(v) })
	}
	return true
}

// moves reports whether some rule can change where things of these classes are.
func (p *Prospects) moves(classes []*Class) bool {
	return slices.ContainsFunc(p.rules, func(r rule) bool {
		return r.Attribute == nil && (p.spills(r) || overlap(r.subjects, classes))
	})
}

// spills reports whether a rule removes something that has contents or parts.
func (p *Prospects) spills(r rule) bool {
	return r.Kind == Destroy && slices.ContainsFunc(r.subjects, func(c *Class) bool { return p.laden[c] })
}

// Changers lists the services that can change an attribute which the expression is.
func (p *Prospects) Changers(read *Expr, cast Cast) (services []*Service) {
	whose := p.classesOf(read.Args[0], cast)
	for _, r := range p.rules {
		if r.Attribute == read.Attribute && overlap(r.subjects, whose) {
			services = appendNew(services, r.service)
		}
	}
	return services
}
