package model

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/kbd/kbd/world"
)

// Families and predicates are written out wherever they are used, so that the
// simulation and the planner see only plain expressions.

const (
	maxMacroDepth = 8
	maxExpansions = 100_000
	// maxTerms bounds a family or a predicate once it is written out, and maxArgumentTerms what one is applied to.
	maxTerms         = 10_000
	maxArgumentTerms = 100
	// termsPerExpansion is how many terms, or bytes of text, count as one more expansion.
	termsPerExpansion = 200
)

func (c *exprCompiler) declareMacros(f *world.File) {
	c.m.predicates = map[string]world.Text{}
	for _, p := range f.Predicates {
		// The file's name wins, so that a function that a later release brings breaks no file.
		if _, taken := functions[p.Name.Value]; taken {
			warn(c.problems, p.Name.Pos, "this predicate hides the function %s, from std and other included files too", p.Name.Value)
		}
		if slices.Contains(keywords, p.Name.Value) || !plainID.MatchString(p.Name.Value) {
			c.problems.Addf(p.Name.Pos, "a predicate's name is a plain word that expressions don't keep for themselves, and %q is not", p.Name.Value)
		} else if c.read.require(p.Value, p.Name.Pos, p.Name.Value, "a condition") {
			c.m.predicates[p.Name.Value] = p.Value
		}
	}
	for _, decl := range f.Families {
		if c.m.Classes.Get(decl.Name.Value) != nil {
			c.problems.Addf(decl.Name.Pos, "%s is a class already; a family needs a name of its own", decl.Name.Value)
		} else if c.read.require(decl.Class, decl.Name.Pos, decl.Name.Value, "a class") && c.read.class(decl.Class) != nil {
			c.m.Families.add(decl.Name.Value, &Family{Class: c.read.class(decl.Class), decl: decl})
		}
	}
	for _, family := range c.m.Families.All {
		family.When = c.optional(family.decl.When, constant(Boolean, 1), scope{}.withIt())
	}
	for _, p := range f.Predicates {
		c.expand(c.m.predicates[p.Name.Value], scope{}, role(It), role(Actor))
	}
}

// expand compiles the body of a family or a predicate for the given instances.
func (c *exprCompiler) expand(body world.Text, outer scope, it, judge *Expr) *Expr {
	refuse := func(format string, limit int) *Expr {
		if c.expansions <= maxExpansions || len(*c.problems) == 0 {
			c.problems.Addf(body.Pos, format, limit)
		}
		c.expansions = maxExpansions + 1
		return invalidExpr
	}
	switch {
	case outer.depth == maxMacroDepth:
		return refuse("this is defined by way of itself, or through more than %d others", maxMacroDepth)
	case c.expansions >= maxExpansions:
		return refuse("families and predicates are used more than the limit of %d times", maxExpansions)
	case terms(it, maxArgumentTerms) > maxArgumentTerms || judge != nil && terms(judge, maxArgumentTerms) > maxArgumentTerms:
		return refuse("this is applied to an expression of more than %d terms", maxArgumentTerms)
	}
	c.expansions = min(c.expansions+1+len(body.Value)/termsPerExpansion, maxExpansions)
	e := c.optional(body, constant(Boolean, 1), scope{depth: outer.depth + 1, macroArgs: map[string]*Expr{"it": it, "judge": judge}})
	size := terms(e, maxTerms)
	if size > maxTerms {
		return refuse("written out in full, this has more than the limit of %d terms", maxTerms)
	} else if c.expansions < maxExpansions {
		c.expansions = min(c.expansions+size/termsPerExpansion, maxExpansions)
	}
	if judge != nil && judge.IsRole(It) {
		for n := range e.Nodes() {
			if n.Op.Has(Quantifies) {
				c.problems.Addf(body.Pos, "this has an `it` of its own inside any, all or count, so its judge can't be `it` too")
			}
		}
	}
	return e
}

// terms counts an expression's nodes, and stops once they are more than the limit.
func terms(e *Expr, limit int) (n int) {
	for range e.Nodes() {
		if n++; n > limit {
			break
		}
	}
	return n
}

func (x exprBuilder) predicate(n ast.Node, name string, body world.Text, args []ast.Node) *Expr {
	var judge *Expr
	switch {
	case len(args) == 2:
		judge = x.typed(args[1], Thing)
	case len(args) != 1:
		return x.fail(n, "%s is called as %[1]s(thing) or %[1]s(thing, judge)", name)
	case x.macroArgs["judge"] != nil:
		judge = x.macroArgs["judge"]
	case x.role("actor") >= 0:
		judge = role(Actor)
	}
	return x.exprs.expand(body, x.scope, x.typed(args[0], Thing), judge)
}

// familyCall compiles is, any, all or count where it names a family, and is
// otherwise nil.
func (x exprBuilder) familyCall(op Op, args []ast.Node) *Expr {
	ranges := op.Has(Quantifies)
	if !ranges && op != OpIs {
		return nil
	}
	name, _ := args[Bool(!ranges)].(*ast.StringNode)
	if name == nil || x.m.Families.Get(name.Value) == nil {
		return nil
	}
	family := x.m.Families.Get(name.Value)
	if !ranges {
		thing := x.typed(args[0], Thing)
		is := &Expr{Op: OpIs, Type: Boolean, Class: family.Class, Args: []*Expr{thing}}
		return operation(OpAnd, Boolean, is, x.exprs.expand(family.decl.When, x.scope, thing, nil))
	}
	x.scope = x.withIt()
	belongs, body := x.exprs.expand(family.decl.When, x.scope, role(It), nil), x.typed(args[1], Boolean)
	if op == OpAll {
		// No member fails it, which leaves out those that can't be judged a member.
		fails := operation(OpAnd, Boolean, belongs, operation(OpNot, Boolean, body))
		return operation(OpNot, Boolean, &Expr{Op: OpAny, Type: Boolean, Class: family.Class, Args: []*Expr{fails}})
	}
	return &Expr{Op: op, Type: op.Info().result, Class: family.Class, Args: []*Expr{operation(OpAnd, Boolean, belongs, body)}}
}

// members reads a class or a family, and a further condition on it. The
// condition that it gives is nil if all of the class will do.
func (c *exprCompiler) members(name, where world.Text, in scope) (class *Class, fits *Expr) {
	if where.IsSet() {
		fits = c.compile(where, Boolean, in)
	}
	family := c.m.Families.Get(name.Value)
	switch {
	case family == nil:
		return c.read.class(name), fits
	case fits == nil:
		return family.Class, family.When
	}
	return family.Class, operation(OpAnd, Boolean, family.When, fits)
}
