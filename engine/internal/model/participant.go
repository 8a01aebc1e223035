package model

import (
	"slices"

	"github.com/kbd/kbd/world"
)

// behaviourCompiler compiles the rules that belong to no class: processes, context
// events and macro-operators.
type behaviourCompiler struct {
	m        *Model
	problems *world.Problems
	read     *reader
	exprs    *exprCompiler
	effects  *effectCompiler
	uses     *useChecker
}

// Participants are the one or two things that a process or a context event is
// about. The first has the role Self and the second FirstBound. A nil class is
// anything.
type Participants []Binding

// Takes reports whether something of the class can be participant i.
func (p Participants) Takes(i int, class *Class) bool {
	return p[i].Class == nil || class.Fits(p[i].Class)
}

// Fits reports whether c is of the other class, or is made of it.
func (c *Class) Fits(other *Class) bool { return c.Is(other) || slices.Contains(c.Materials, other) }

// participants reads a for, and gives the scope in which its names stand.
func (c *behaviourCompiler) participants(owner world.Text, entries []world.Entry, s *Service) (p Participants, in scope, ok bool) {
	in = scope{roles: make([]string, Roles), service: s}
	if len(entries) == 0 || len(entries) > 2 {
		c.problems.Addf(owner.Pos, "%s needs a for with one or two names and their classes, as in {pot: vessel}", owner.Value)
		return nil, in, false
	}
	ok = true
	for i, e := range entries {
		b := Binding{Name: e.Name.Value}
		if slices.Contains(roleWords, b.Name) || !plainID.MatchString(b.Name) {
			c.problems.Addf(e.Name.Pos, "a participant's name is a plain word other than self, actor, tool and it, and %q is not", b.Name)
		}
		if !c.read.require(e.Value, e.Name.Pos, b.Name, "a class") {
			ok = false
		} else if e.Value.Value != "anything" || c.m.Classes.Get("anything") != nil {
			b.Class = c.read.class(e.Value)
			ok = ok && b.Class != nil
		}
		if b.Class != nil && b.Class.Unit != nil {
			c.problems.Addf(e.Value.Pos, "%s is a substance; the participant is what holds it", b.Class.Name)
		}
		p, in.roles[[]Role{Self, FirstBound}[i]] = append(p, b), b.Name
	}
	for _, class := range c.m.Classes.All {
		if ok && p.Takes(0, class) {
			s.Classes = append(s.Classes, class)
		}
	}
	in.participants = p
	return p, in, ok
}

// Conjuncts lists the conditions that && joins in e.
func Conjuncts(e *Expr) []*Expr {
	if e.Op == OpAnd {
		return append(Conjuncts(e.Args[0]), Conjuncts(e.Args[1])...)
	} else if e.IsConstant(1) {
		return nil
	}
	return []*Expr{e}
}

func allOf(conditions ...*Expr) *Expr {
	all := constant(Boolean, 1)
	for _, e := range conditions {
		if all.IsConstant(1) {
			all = e
		} else if !e.IsConstant(1) {
			all = operation(OpAnd, Boolean, all, e)
		}
	}
	return all
}

// split parts a condition into the conjuncts whose every node fits, and the rest.
func split(e *Expr, fits func(*Expr) bool) (fitting, rest *Expr) {
	var parts [2][]*Expr
	for _, part := range Conjuncts(e) {
		i := Bool(slices.ContainsFunc(slices.Collect(part.Nodes()), func(n *Expr) bool { return !fits(n) }))
		parts[i] = append(parts[i], part)
	}
	return allOf(parts[0]...), allOf(parts[1]...)
}

// firstOwnerlessID keeps the ids of the services that no class offers apart from the others'.
const firstOwnerlessID = 1 << 24

// addOwnerless makes a service that no class offers, to hold some other rule's condition and effects.
func (m *Model) addOwnerless(sort, name string) *Service {
	s := &Service{ID: firstOwnerlessID + len(m.ownerless), Name: name, Key: sort + " " + name, Action: Automatic, When: constant(Boolean, 1)}
	m.ownerless = append(m.ownerless, s)
	return s
}

// IsOwnerless reports whether no class offers the service, which then holds the rule
// of a landmark, a context event or the scenario.
func (s *Service) IsOwnerless() bool { return s.ID >= firstOwnerlessID }

// AllServices is Services and those that no class offers, which hold the rules of
// landmarks, context events and the scenario.
func (m *Model) AllServices() []*Service { return slices.Concat(m.Services, m.ownerless) }
