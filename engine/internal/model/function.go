package model

import (
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/kbd/kbd/world"
)

// function describes a call. Each letter of params is an argument: t a thing,
// n a number, c a quoted class, r a quoted relation, i a condition on `it`.
type function struct {
	op     Op
	result Type
	params string
	usage  string
}

var functions = map[string]function{
	"amount":   {OpAmount, Number, "tc", `amount(holder, "class")`},
	"holds":    {OpHolds, Boolean, "tt", `holds(holder, thing)`},
	"related":  {OpRelated, Boolean, "trt", `related(source, "type", target)`},
	"is":       {OpIs, Boolean, "tc", `is(thing, "class")`},
	"exists":   {OpExists, Boolean, "t", `exists(thing)`},
	"holder":   {OpHolder, Thing, "t", `holder(thing)`},
	"space":    {OpSpace, Thing, "t", `space(thing)`},
	"distance": {OpDistance, Number, "tt", `distance(thing, other)`},
	"nearest":  {OpNearest, Thing, "tcn", `nearest(thing, "class", metres)`},
	"any":      {OpAny, Boolean, "ci", `any("class", condition on it)`},
	"all":      {OpAll, Boolean, "ci", `all("class", condition on it)`},
	"time":     {OpTime, Number, "", `time()`},
	"min":      {OpMin, Number, "nn", `min(a, b, …)`},
	"max":      {OpMax, Number, "nn", `max(a, b, …)`},
	"id":       {OpNamed, Thing, "?", `id("Chair.001")`},
	"was":      {OpWas, invalid, "?", `was(value)`},
}

func (x exprCompiler) call(n ast.Node, name string, args []ast.Node) *Expr {
	f, ok := functions[name]
	switch {
	case !ok:
		x.problems.AddUnknown("function", x.at(n, name), slices.Sorted(maps.Keys(functions)))
		return bad
	case f.op.IsPure() && len(args) > 2:
		return operation(f.op, Number, x.typed(args[0], Number), x.call(n, name, args[1:]))
	case len(args) != len(f.params):
		return x.fail(n, "%s is called as %s", name, f.usage)
	case f.op == OpNamed:
		if id, ok := x.quoted(args[0], f); ok {
			return x.named(id)
		}
		return bad
	case f.op == OpWas:
		return x.was(n, args[0])
	}
	e, valid := &Expr{Op: f.op, Type: f.result}, true
	for i, param := range f.params {
		valid = x.argument(e, param, args[i], f) && valid
	}
	if !valid {
		return bad
	}
	return fold(e)
}

func (x exprCompiler) argument(e *Expr, param rune, n ast.Node, f function) bool {
	want := Thing
	switch param {
	case 'c':
		name, ok := x.quoted(n, f)
		if ok {
			e.Class = x.compiler.class(name)
		}
		return e.Class != nil
	case 'r':
		name, ok := x.quoted(n, f)
		return ok && x.relation(e, name)
	case 'n':
		want = Number
	case 'i':
		roles := make([]string, Roles)
		copy(roles, x.roles)
		roles[It] = "it"
		want, x.roles, x.past = Boolean, roles, nil
	}
	arg := x.typed(n, want)
	e.Args = append(e.Args, arg)
	return arg.Type != invalid
}

func (x exprCompiler) quoted(n ast.Node, f function) (world.Text, bool) {
	s, ok := n.(*ast.StringNode)
	if !ok {
		x.fail(n, "this name goes in quotes, as in %s", f.usage)
		return world.Text{}, false
	}
	return x.at(n, s.Value), true
}

// relation resolves a relation's type. A library may ask about one that this
// level doesn't use, so during a load that is only a warning.
func (x exprCompiler) relation(e *Expr, name world.Text) bool {
	i, known := x.Relations.Index(name.Value)
	if !known {
		x.problems.AddUnknown("relation", name, x.Relations.Names)
		x.problems[len(x.problems)-1].Warning = x.others == nil
		i = -1
	}
	e.Value = Value(i)
	return true
}

func (x exprCompiler) was(n, arg ast.Node) *Expr {
	if x.past == nil {
		return x.fail(n, "was is for a goal's want, and can't stand inside was, any or all")
	}
	slot := *x.past
	*x.past++
	x.past = nil
	value := x.compile(arg)
	if value.Type == word {
		return x.fail(arg, "a quoted name doesn't change")
	}
	return &Expr{Op: OpWas, Type: value.Type, Args: []*Expr{value}, Value: Value(slot)}
}
