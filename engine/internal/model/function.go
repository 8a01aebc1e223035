package model

import (
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/kbd/kbd/world"
)

func (x exprBuilder) call(n ast.Node, name string, args []ast.Node) *Expr {
	if body, ok := x.m.predicates[name]; ok {
		return x.predicate(n, name, body, args)
	}
	if relation := x.m.ValuedRelations.Get(name); relation != nil {
		return x.valued(n, relation, args)
	}
	op, ok := functions[name]
	f := op.Info()
	switch {
	case !ok:
		x.problems.AddUnknown("function", x.at(n, name), append(slices.AppendSeq(slices.Collect(maps.Keys(functions)), maps.Keys(x.m.predicates)), x.m.ValuedRelations.Names...))
		return invalidExpr
	case (op == OpMin || op == OpMax) && len(args) >= 2:
		e := x.typed(args[0], Number)
		for _, arg := range args[1:] {
			e = x.arithmetic(arg, op, e, x.typed(arg, Number))
		}
		return e
	case (op == OpSaw || op == OpKnowsOf) && len(args) >= 2 && len(args) <= len(f.params):
		return x.recall(op, args)
	case len(args) != len(f.params):
		return x.fail(n, "%s is called as %s", name, f.usage)
	case op == OpElapsed && !x.hasElapsed:
		return x.fail(n, "elapsed is for the effects of a service that lasts or runs by itself")
	case op == OpStrength && !x.hasStrength:
		return x.fail(n, "strength is for context events and macro-operators")
	case op.Has(ReadsScenario) && x.m.Scenario == nil:
		return x.fail(n, "%s is for a world with a scenario", name)
	case op == OpNamed:
		if id, ok := x.quoted(args[0], f); ok {
			return x.named(id)
		}
		return invalidExpr
	case op == OpWas:
		return x.was(n, args[0])
	}
	if e := x.familyCall(op, args); e != nil {
		return e
	}
	e, valid := &Expr{Op: op, Type: f.result, Unit: f.unit}, true
	for i, param := range f.params {
		valid = x.argument(e, param, args[i], f) && valid
	}
	if !valid {
		return invalidExpr
	}
	if op.Has(Perceives) {
		x.noteSense(n, e)
	}
	switch op {
	case OpAmount:
		e.Unit = e.Class.Unit
	case OpAbs, OpFloor:
		e.Unit = e.Args[0].Unit
	case OpSqrt:
		e.Args[0], e.Unit = x.root(e.Args[0])
	case OpNearest:
		e.Args[1] = x.convert(args[2], e.Args[1], Metre, false)
	}
	return fold(e)
}

func (x exprBuilder) argument(e *Expr, param rune, n ast.Node, f *OpInfo) bool {
	want := Thing
	switch param {
	case 'c':
		name, ok := x.quoted(n, f)
		if ok {
			e.Class = x.exprs.read.class(name)
		}
		return e.Class != nil
	case 'r':
		name, ok := x.quoted(n, f)
		return ok && x.relation(e, name)
	case 'q':
		name, ok := x.quoted(n, f)
		e.Name = name.Value
		return ok && x.memberName(e.Op, name)
	case 'n':
		want = Number
	case 'i':
		want, x.scope = Boolean, x.withIt()
	}
	arg := x.typed(n, want)
	e.Args = append(e.Args, arg)
	return arg.Type != invalid
}

func (x exprBuilder) quoted(n ast.Node, f *OpInfo) (world.Text, bool) {
	s, ok := n.(*ast.StringNode)
	if !ok {
		x.fail(n, "this name goes in quotes, as in %s", f.usage)
		return world.Text{}, false
	}
	return x.at(n, s.Value), true
}

// withIt is the scope inside something that ranges over instances.
func (s scope) withIt() scope {
	roles := make([]string, Roles)
	copy(roles, s.roles)
	roles[It] = "it"
	s.roles, s.wasCount, s.macroArgs = roles, nil, maps.Clone(s.macroArgs)
	delete(s.macroArgs, "it")
	return s
}

// memberName checks the name of an inventory, a service, an objective or a difficulty.
func (x exprBuilder) memberName(op Op, name world.Text) bool {
	sort, known := "inventory", x.m.inventoryNames
	switch op {
	case OpRunning:
		sort, known = "automatic service or process", x.m.automaticNames
	case OpMet:
		sort, known = "objective", x.m.Scenario.Objectives.Names
	case OpDifficulty:
		sort, known = "difficulty", x.m.Scenario.Difficulties.Names
	}
	if !slices.Contains(known, name.Value) {
		x.problems.AddUnknown(sort, name, known)
	}
	return true
}

func (x exprBuilder) relation(e *Expr, name world.Text) bool {
	if x.exprs.others == nil {
		e.Value, x.exprs.uses.relationUses = Value(x.m.Relations.add(name.Value, struct{}{})), append(x.exprs.uses.relationUses, name)
		return true
	}
	x.m.Relations.Find("relation", name, x.problems)
	i, ok := x.m.Relations.Index(name.Value)
	e.Value = Value(i)
	return ok
}

// Relation numbers a type of relation, which may be new to the model.
func (m *Model) Relation(name string) int { return m.Relations.add(name, struct{}{}) }

func (x exprBuilder) was(n, arg ast.Node) *Expr {
	if x.wasCount == nil {
		return x.fail(n, "was is for a goal's want, and can't stand inside was, any or all")
	}
	slot := *x.wasCount
	*x.wasCount++
	x.wasCount = nil
	value := x.compile(arg)
	if value.Type == word {
		return x.fail(arg, "a quoted name doesn't change")
	}
	return &Expr{Op: OpWas, Type: value.Type, Unit: value.Unit, Args: []*Expr{value}, Value: Value(slot)}
}
