package model

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/kbd/kbd/world"
)

const (
	defaultKeptValues = 64
	// maxKept bounds the values of one relation, or the memories of one incident, that an instance has. They are a plain list.
	maxKept = 1000
)

// ValuedRelation is a number that each instance has for each other. Its ID counts among these, and not among attributes.
type ValuedRelation struct {
	Attribute
	Keeps int
	Lasts Ticks // 0 for ever.
}

// RelationValue is a value that a level starts with.
type RelationValue struct {
	Source, Target *Instance
	Relation       *ValuedRelation
	Value          Value
}

func (c *attributeCompiler) declareValued(decl *world.ValuedRelation) {
	name := decl.Name.Value
	if slices.Contains(keywords, name) || !plainID.MatchString(name) {
		c.problems.Addf(decl.Name.Pos, "a valued relation's name is a plain word that expressions don't keep for themselves, and %q is not", name)
	} else if _, taken := functions[name]; taken {
		warn(c.problems, decl.Name.Pos, "this relation hides the function %s, from std and other included files too", name)
	}
	r := &ValuedRelation{Attribute: Attribute{Name: name, Type: Number, Unit: c.unitOf(decl.Unit)}}
	r.ID = c.m.ValuedRelations.add(name, r)
	c.limits(&r.Attribute, decl.Min, decl.Max)
	r.Default = c.m.ParseValue(&r.Attribute, decl.Default, c.problems)
	r.Keeps, r.Lasts = c.read.keeps(decl.Keeps, defaultKeptValues), c.m.Ticks(c.read.interval(decl.Lasts))
}

func (r *reader) keeps(t world.Text, absent int) int {
	if !t.IsSet() {
		return absent
	}
	n := r.count("keeps", t, 1)
	if n > maxKept {
		r.problems.Addf(t.Pos, "keeps is at most %d, not %s", maxKept, t.Value)
	}
	return int(n)
}

func (x exprBuilder) valued(n ast.Node, r *ValuedRelation, args []ast.Node) *Expr {
	if len(args) != 2 {
		return x.fail(n, "%s is called as %[1]s(source, target)", r.Name)
	}
	e := operation(OpValued, Number, x.typed(args[0], Thing), x.typed(args[1], Thing))
	if e.Type != invalid {
		e.Relation, e.Unit = r, r.Unit
	}
	return e
}

// relationValue compiles an entry of a level's relations, if it has a value. Given counts the entries so far,
// by their pairs and by their sources.
func (c *levelCompiler) relationValue(entry []world.Text, given map[RelationValue]int) bool {
	if len(entry) == 3 && c.m.ValuedRelations.Get(entry[1].Value) != nil {
		warn(c.problems, entry[1].Pos, "without a fourth item this is a plain relation, and leaves the value of %s as it is", entry[1].Value)
	}
	if len(entry) != 4 {
		return false
	}
	v := RelationValue{Source: c.read.instance(entry[0]), Target: c.read.instance(entry[2]), Relation: c.m.ValuedRelations.Find("valued relation", entry[1], c.problems)}
	if v.Source == nil || v.Target == nil || v.Relation == nil {
		return true
	}
	source := RelationValue{Source: v.Source, Relation: v.Relation}
	if given[v]++; given[v] > 1 {
		c.problems.Addf(entry[0].Pos, "%s(%s, %s) is given twice", v.Relation.Name, v.Source.ID, v.Target.ID)
	} else if given[source]++; given[source] == v.Relation.Keeps+1 {
		c.problems.Addf(entry[0].Pos, "%s keeps %s for at most %d others; raise that relation's keeps", v.Source.ID, v.Relation.Name, v.Relation.Keeps)
	}
	v.Value = c.m.ParseValue(&v.Relation.Attribute, entry[3], c.problems)
	c.m.Values = append(c.m.Values, v)
	return true
}

// KnownBy finds the parts of a condition by which it can have that truth only if a role's instance is one that
// somebody has a value for, or remembers: liking(actor, friend) > 20, or saw(actor, "theft", thief). Those instances
// are few. It gives nil if there are no such parts. The somebody doesn't depend on the role, nor on those unbound.
func KnownBy(e *Expr, r Role, truth bool, unbound ...Role) []*Expr {
	links := func(term *Expr) bool {
		return slices.ContainsFunc(term.Args[1:], func(arg *Expr) bool { return arg.IsRole(r) }) &&
			!term.Args[0].Reads(r) && !slices.ContainsFunc(unbound, term.Args[0].Reads)
	}
	switch op := e.Op; {
	case op == OpNot:
		return KnownBy(e.Args[0], r, !truth, unbound...)
	case op == OpAnd && truth, op == OpOr && !truth:
		if first := KnownBy(e.Args[0], r, truth, unbound...); first != nil {
			return first
		}
		return KnownBy(e.Args[1], r, truth, unbound...)
	case op == OpAnd || op == OpOr:
		if first := KnownBy(e.Args[0], r, truth, unbound...); first != nil {
			if second := KnownBy(e.Args[1], r, truth, unbound...); second != nil {
				return append(first, second...)
			}
		}
	case (op == OpSaw || op == OpKnowsOf) && truth && links(e):
		return []*Expr{e}
	case op.IsComparison():
		for i, term := range e.Args {
			if other := e.Args[1-i]; term.Op == OpValued && other.Op == OpConstant && links(term) {
				sides := [2]Value{other.Value, other.Value}
				sides[i] = term.Relation.Default
				if v, _ := op.Apply(sides[0], sides[1]); v != Bool(truth) {
					return []*Expr{term}
				}
			}
		}
	}
	return nil
}

// KnownMembers is KnownBy for the members of an any or a count. An all has none: it also fails by a
// member for which its condition has no value.
func (e *Expr) KnownMembers() []*Expr {
	if e.Op == OpAll {
		return nil
	}
	return KnownBy(e.Args[0], It, true)
}
