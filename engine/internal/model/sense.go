package model

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/kbd/kbd/world"
)

// SenseKind tells senses apart.
type SenseKind int

// The senses, and how many there are.
const (
	Vision SenseKind = iota
	Hearing
	Senses
)

// Each sense has a key in a class, and an operator that asks about it.
var (
	senseKeys = [Senses]string{"vision", "hearing"}
	senseOps  = [Senses]Op{OpSees, OpHears}
)

// Sense is how far the instances of a class perceive, which with a Range of 0 is not at all.
type Sense struct {
	Range Value
	When  *Expr // On Self, or nil.
}

// Sense is the one that an operator asks about, if it [Perceives].
func (op Op) Sense() SenseKind { return SenseKind(slices.Index(senseOps[:], op)) }

func (d *classBuilder) senses() [Senses]*world.Sense {
	return [Senses]*world.Sense{d.decl.Vision, d.decl.Hearing}
}

func (c *classCompiler) senseRanges(d *classBuilder) {
	d.Senses[Vision].Range = d.Sight
	for kind, key := range senseKeys {
		if from := d.find(key).from; from != nil {
			if decl := from.senses()[kind]; c.read.require(decl.Range, decl.Pos, key, "a range") {
				d.Senses[kind].Range = c.read.measure(key, decl.Range, Metre, 0)
			}
		}
		c.m.Perception[kind] = max(c.m.Perception[kind], d.Senses[kind].Range)
	}
}

func (c *ruleCompiler) senseCondition(d *classBuilder, m member) {
	kind := slices.Index(senseKeys[:], m.key)
	if when := m.from.senses()[kind].When; when.IsSet() {
		d.Senses[kind].When = c.exprs.compile(when, Boolean, scope{roles: []string{Self: "self"}, class: d.Class})
	}
}

// checkSenses finds what a sense depends on and that depends on a sense, which could be worked out without end.
func (c *ruleCompiler) checkSenses() {
	seen := map[*Expr]bool{}
	var perceives func(e *Expr) bool
	perceives = func(e *Expr) bool {
		if e == nil || seen[e] {
			return false
		}
		seen[e] = true
		return e.Op.Has(Perceives) || slices.ContainsFunc(e.Args, perceives) || e.Op == OpAttribute && slices.ContainsFunc(e.Attribute.Formulas, perceives)
	}
	for _, d := range c.classes.builders {
		for kind, key := range senseKeys {
			if perceives(d.Senses[kind].When) {
				c.problems.Addf(d.find(key).from.senses()[kind].When.Pos, "%s can't depend on what is seen or heard", key)
			}
		}
		for key, e := range map[string]*Expr{"exposed": d.Exposed, "passable": d.Passable} {
			if clear(seen); perceives(e) {
				c.problems.Addf(d.single(key).Pos, "%s can't depend on what is seen or heard", key)
			}
		}
	}
}

// noteSense gives a use of a sense's operator the longest range that it can have, as its Value.
func (x exprBuilder) noteSense(n ast.Node, e *Expr) {
	kind := e.Op.Sense()
	if e.Value = x.m.Perception[kind]; e.Value == 0 {
		x.fail(n, "%s is never true, since no class has the key %s", e.Op, senseKeys[kind])
	}
}
