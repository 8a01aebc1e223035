package model

import (
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// Derivation is a proportionality: an attribute that is a formula of Self. It is
// worked out whenever it is read, so it is never stale.
type Derivation struct {
	Attribute *Attribute
	Formula   *Expr
	pos       world.Pos
}

// maxDerivedNodes bounds a formula with all the derived values in it written out.
const maxDerivedNodes = 10_000

// Formula is how the class derives the attribute, or nil.
func (c *Class) Formula(a *Attribute) *Expr {
	for _, d := range c.Derived {
		if d.Attribute == a {
			return d.Formula
		}
	}
	return nil
}

func (c *ruleCompiler) derive(d *classBuilder, e world.Entry) {
	a := c.m.Attributes.Find("attribute", e.Name, c.problems)
	if !c.read.require(e.Value, e.Name.Pos, e.Name.Value, "a formula") || a == nil {
		return
	}
	formula := c.exprs.compile(e.Value, a.Type, scope{roles: []string{Self: "self"}, class: d.Class, assigned: a, unit: a.Unit})
	d.Derived = append(d.Derived, Derivation{a, formula, e.Value.Pos})
	if !slices.ContainsFunc(a.Formulas, func(other *Expr) bool { return other.Source == formula.Source }) {
		a.Formulas = append(a.Formulas, formula)
	}
}

// checkDerivations finds proportionalities that depend on themselves. An attribute of
// another instance may be derived by any class, so all their formulas count.
func (c *ruleCompiler) checkDerivations() {
	type node struct {
		class *Class
		*Derivation
	}
	const open = -1
	sizes, byAttribute := map[*Derivation]int{}, map[*Attribute][]node{}
	for _, class := range c.m.Classes.All {
		for i, d := range class.Derived {
			byAttribute[d.Attribute] = append(byAttribute[d.Attribute], node{class, &class.Derived[i]})
		}
	}
	var path []*Derivation
	var visit func(node) int
	visit = func(n node) int {
		if size := sizes[n.Derivation]; size == open {
			c.reportCycle(path[slices.Index(path, n.Derivation):])
			return 0
		} else if size > 0 {
			return size
		}
		sizes[n.Derivation], path = open, append(path, n.Derivation)
		size := 0
		for e := range n.Formula.Nodes() {
			largest := 0
			for _, other := range byAttribute[e.Attribute] {
				if other.class == n.class || !e.Args[0].IsRole(Self) {
					largest = max(largest, visit(other))
				}
			}
			size += 1 + largest
		}
		if size > maxDerivedNodes {
			c.problems.Addf(n.pos, "with the derived values that it reads, this formula has more than %d terms", maxDerivedNodes)
			size = 1
		}
		sizes[n.Derivation], path = size, path[:len(path)-1]
		return size
	}
	for _, a := range c.m.Attributes.All {
		for _, n := range byAttribute[a] {
			visit(n)
		}
	}
}

func (c *ruleCompiler) reportCycle(cycle []*Derivation) {
	var names []string
	for _, d := range append(slices.Clip(cycle), cycle[0]) {
		names = append(names, d.Attribute.Name)
	}
	c.problems.Addf(cycle[0].pos, "a cycle of proportionalities: %s; store one of them under attributes", strings.Join(names, " → "))
}

// landmark gives a class a comparison whose changes are reported as events. It is held as the
// When of a service that no class offers.
func (c *ruleCompiler) landmark(d *classBuilder, m member, compiled map[world.Entry]*Service) {
	s := compiled[m.entry]
	if s == nil {
		if !c.read.require(m.entry.Value, m.entry.Name.Pos, m.entry.Name.Value, "a comparison") {
			return
		}
		s = c.m.addOwnerless("landmark", c.m.Classes.Names[m.from.ID]+"."+m.entry.Name.Value)
		s.Name, compiled[m.entry] = m.entry.Name.Value, s
		s.When = c.exprs.compile(m.entry.Value, Boolean, scope{roles: []string{Self: "self"}, service: s})
		if e := s.When; e.Type != invalid && !e.Op.Has(Orders) {
			c.problems.Addf(m.entry.Value.Pos, "a landmark compares a quantity with a value by <, <=, > or >=, as in self.temperature >= 100 °C")
		}
	}
	d.Landmarks, s.Classes = append(d.Landmarks, s), append(s.Classes, d.Class)
}
