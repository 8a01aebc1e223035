package model

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"
	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// exprCompiler compiles the text of expressions, and expands the families and predicates in them.
type exprCompiler struct {
	m        *Model
	problems *world.Problems
	memory   *memory.Gauge
	read     *reader
	uses     *useChecker

	expansions int // Counts against maxExpansions.
	// others knows instances that came after the load. It is nil during one.
	others Directory
}

// scope is what an expression may name, and the rule that it belongs to.
type scope struct {
	roles        []string // By Role; empty where there is no such role.
	service      *Service
	class        *Class
	goal         *Goal
	participants Participants
	named        string     // The instance that is read, in place of a role.
	assigned     *Attribute // What the expression's value goes into.
	// macroArgs has what `it` and `judge` stand for inside a family or a predicate.
	macroArgs map[string]*Expr
	// guarded is set where a test of some class comes first, so that an attribute
	// may rightly be lacking.
	guarded     bool
	depth       int
	hasElapsed  bool          // Whether elapsed() means something.
	unit        *Unit         // What the value is converted to.
	difference  bool          // Whether it is a change, so that a scale's zero doesn't count.
	hasStrength bool          // Whether strength() means something.
	per         time.Duration // The time of a rate, whose value may then be in a unit such as l/s.
	wasCount    *int          // Counts uses of was; nil where it is not allowed.
}

func (s scope) role(name string) Role { return Role(slices.Index(s.roles, name)) }

// exprBuilder turns the parser's tree for one expression into an Expr. It
// accepts only the nodes that it knows.
type exprBuilder struct {
	m        *Model
	problems *world.Problems
	exprs    *exprCompiler
	scope
	text world.Text
	// units has the unit written after each number, by where the number starts.
	units map[int]*Unit
}

// builder composes the text's accents, as reading a file does, since questions come from no file.
func (c *exprCompiler) builder(t world.Text, in scope) exprBuilder {
	t.Value = norm.NFC.String(t.Value)
	return exprBuilder{c.m, c.problems, c, in, t, map[int]*Unit{}}
}

var invalidExpr = &Expr{Type: invalid}

// compile compiles text that must have the given type.
func (c *exprCompiler) compile(t world.Text, want Type, in scope) *Expr {
	x := c.builder(t, in)
	e := invalidExpr
	if node := x.syntax(); node != nil && want == State {
		e = x.stateOf(in.assigned, node)
	} else if node != nil {
		e = x.convert(node, x.overPeriod(node, x.typed(node, want)), in.unit, in.difference)
	}
	e.narrowQuantifiers()
	root := *e
	root.Source = t.Value
	return &root
}

// optional is expr for a key that may be absent.
func (c *exprCompiler) optional(t world.Text, absent *Expr, in scope) *Expr {
	if !t.IsSet() {
		return absent
	}
	return c.compile(t, absent.Type, in)
}

// named compiles an id as the expression that names that instance.
func (c *exprCompiler) named(id world.Text) *Expr { return c.builder(id, scope{}).named(id) }

// thing compiles the name of an instance. Here an id may stand as it is, even
// one that an expression has to write as id("…").
func (c *exprCompiler) thing(t world.Text, in scope) *Expr {
	if _, ok := c.m.Instances.Index(t.Value); ok && in.role(t.Value) < 0 {
		return c.named(t)
	}
	return c.compile(t, Thing, in)
}

// parse compiles text of any type.
func (c *exprCompiler) parse(t world.Text, in scope) *Expr {
	x := c.builder(t, in)
	if node := x.syntax(); node != nil {
		return x.compile(node)
	}
	return invalidExpr
}

// at gives a part of the expression its place in the file.
func (x exprBuilder) at(n ast.Node, value string) world.Text {
	pos := x.text.Pos
	pos.Column += n.Location().From
	return world.Text{Value: value, Pos: pos}
}

func (x exprBuilder) fail(n ast.Node, format string, args ...any) *Expr {
	x.problems.Addf(x.at(n, "").Pos, format, args...)
	return invalidExpr
}

func (x exprBuilder) typed(n ast.Node, want Type) *Expr { return x.check(n, x.compile(n), want) }

func (x exprBuilder) check(n ast.Node, e *Expr, want Type) *Expr {
	if e.Type != want && e.Type != invalid {
		return x.fail(n, "expected %s, but %s is %s", want, n, e.Type)
	}
	return e
}

// stateOf compiles a value that the attribute can be given or compared with.
func (x exprBuilder) stateOf(a *Attribute, n ast.Node) *Expr {
	if id, ok := n.(*ast.IdentifierNode); ok {
		return x.fail(n, "a state is written in quotes, as in %q", id.Value)
	}
	e := x.compile(n)
	if e.Type == word {
		return constant(State, x.m.ParseValue(a, x.at(n, e.Name), x.problems))
	}
	if from := stateAttribute(e); a == x.assigned && from != nil {
		if i := slices.IndexFunc(from.Values, func(v Value) bool { return !slices.Contains(a.Values, v) }); i >= 0 {
			return x.fail(n, "%s can be %q, which %s can't", from.Name, x.m.States.Names[from.Values[i]], a.Name)
		}
	}
	return x.check(n, e, State)
}

// stateAttribute is the attribute that a state comes from, or nil.
func stateAttribute(e *Expr) *Attribute {
	if e.Type != State {
		return nil
	}
	if e.Op == OpWas {
		return stateAttribute(e.Args[0])
	}
	return e.Attribute
}

func (x exprBuilder) compile(node ast.Node) *Expr {
	x.exprs.memory.Add(200)
	switch n := node.(type) {
	case *ast.BoolNode:
		return constant(Boolean, Bool(n.Value))
	case *ast.IntegerNode:
		return x.number(n, strconv.Itoa(n.Value))
	case *ast.FloatNode:
		return x.number(n, strconv.FormatFloat(n.Value, 'g', -1, 64))
	case *ast.StringNode:
		if n.Value == "" {
			return x.fail(n, "a quoted name can't be empty")
		}
		return &Expr{Type: word, Name: n.Value}
	case *ast.IdentifierNode:
		return x.identifier(n)
	case *ast.MemberNode:
		return x.member(n)
	case *ast.UnaryNode:
		return x.unary(n)
	case *ast.BinaryNode:
		return x.binary(n)
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok {
			return x.call(n, callee.Value, n.Arguments)
		}
	}
	return x.fail(node, "%s is not something that an expression can hold", node)
}

func (x exprBuilder) number(n ast.Node, text string) *Expr {
	v, err := ParseNumber(text)
	if err != nil {
		return x.fail(n, "%v", err)
	}
	return &Expr{Type: Number, Value: v, Unit: x.units[n.Location().From]}
}

var absentRoles = map[string]string{
	"self":  "only a class and its services have a self",
	"actor": "there is no actor here; a service gets one from its action",
	"tool":  "there is no tool here; a service gets one from its with",
	"it":    "it stands for each member inside any, all, count, each and where only",
}

func (x exprBuilder) identifier(n *ast.IdentifierNode) *Expr {
	if e := x.macroArgs[n.Value]; e != nil {
		return e
	}
	if r := x.role(n.Value); r >= 0 {
		return &Expr{Op: OpRole, Type: Thing, Value: Value(r)}
	}
	if v, ok := parseBool(n.Value); ok {
		return constant(Boolean, v)
	}
	if !x.knows(n.Value) {
		if why, ok := absentRoles[n.Value]; ok {
			return x.fail(n, "%s", why)
		}
		if id := x.unquotedID(); id != "" && strings.Contains(id, n.Value) {
			return x.fail(n, "unknown instance %q; write id(%q)", n.Value, id)
		}
		if x.m.Attributes.Get(n.Value) != nil {
			return x.fail(n, "%s is an attribute; say whose, as in actor.%[1]s or self.%[1]s", n.Value)
		}
	}
	return x.named(x.at(n, n.Value))
}

func (x exprBuilder) instanceNames() []string {
	if x.exprs.others != nil {
		return x.exprs.others.Names()
	}
	return x.m.Instances.Names
}

func (x exprBuilder) knows(id string) bool {
	return x.m.Instances.Get(id) != nil || x.exprs.others != nil && x.exprs.others.Knows(id)
}

func (x exprBuilder) named(id world.Text) *Expr {
	if !x.knows(id.Value) {
		roles := slices.DeleteFunc(slices.Clone(x.roles), func(r string) bool { return r == "" })
		x.problems.AddUnknown("instance", id, slices.Concat(roles, x.instanceNames()))
		return invalidExpr
	}
	if inst := x.m.Instances.Get(id.Value); x.exprs.others == nil {
		if inst.Copies() > 0 {
			x.problems.Addf(id.Pos, "%s places many instances, so it can't be named as one", id.Value)
		}
		x.m.Named[id.Value] = true
	}
	return &Expr{Op: OpNamed, Type: Thing, Name: id.Value}
}

func (x exprBuilder) member(n *ast.MemberNode) *Expr {
	name, ok := n.Property.(*ast.StringNode)
	if !ok {
		return x.fail(n, "expected the name of an attribute")
	}
	who := x.typed(n.Node, Thing)
	text := x.at(name, name.Value)
	a := x.m.Attributes.Find("attribute", text, x.problems)
	if a == nil || who.Type == invalid {
		return invalidExpr
	}
	x.noteUse(who, a, text.Pos, false)
	return &Expr{Op: OpAttribute, Type: a.Type, Attribute: a, Unit: a.Unit, Args: []*Expr{who}}
}

func (x exprBuilder) unary(n *ast.UnaryNode) *Expr {
	switch n.Operator {
	case "+":
		return x.typed(n.Node, Number)
	case "-":
		e := x.typed(n.Node, Number)
		negated := *operation(OpSub, Number, constant(Number, 0), e)
		negated.Unit = e.Unit
		return &negated
	}
	return operation(OpNot, Boolean, x.typed(n.Node, Boolean))
}

func (x exprBuilder) binary(n *ast.BinaryNode) *Expr {
	op, ok := binaryOps[n.Operator]
	both := func(result, args Type) *Expr {
		return operation(op, result, x.typed(n.Left, args), x.typed(n.Right, args))
	}
	switch u, _ := n.Left.(*ast.UnaryNode); {
	case !ok:
		return x.fail(n, "the operator %s is not part of world files", n.Operator)
	case op.IsComparison() && u != nil && (u.Operator == "!" || u.Operator == "not"):
		// People read `not a == b` as `not (a == b)`. The parser's reading is
		// either the same or a type error.
		inner := *n
		inner.Left = u.Node
		return operation(OpNot, Boolean, x.binary(&inner))
	case op == OpAnd || op == OpOr:
		left := x.typed(n.Left, Boolean)
		for e := range left.Nodes() {
			x.guarded = x.guarded || e.Op.Has(ReadsClass)
		}
		return operation(op, Boolean, left, x.typed(n.Right, Boolean))
	case op == OpElse:
		return both(Thing, Thing)
	case op == OpEq || op == OpNe:
		return x.equality(op, n.Left, n.Right)
	}
	return x.arithmetic(n, op, x.typed(n.Left, Number), x.typed(n.Right, Number))
}

func (x exprBuilder) equality(op Op, l, r ast.Node) *Expr {
	if _, quoted := l.(*ast.StringNode); quoted {
		l, r = r, l
	}
	x.assigned = nil
	switch left := x.compile(l); left.Type {
	case invalid:
		x.compile(r) // It may have mistakes of its own.
		return invalidExpr
	case word:
		return x.fail(l, "a quoted name is compared with an attribute that has states")
	case State:
		return operation(op, Boolean, left, x.stateOf(stateAttribute(left), r))
	case Number:
		return x.arithmetic(r, op, left, x.typed(r, Number))
	default:
		return operation(op, Boolean, left, x.typed(r, left.Type))
	}
}

func operation(op Op, result Type, args ...*Expr) *Expr {
	if slices.ContainsFunc(args, func(e *Expr) bool { return e.Type == invalid }) {
		return invalidExpr
	}
	return fold(&Expr{Op: op, Type: result, Args: args})
}
