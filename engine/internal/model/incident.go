package model

import (
	"cmp"
	"slices"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/kbd/kbd/world"
)

const (
	defaultKeptMemories = 16
	defaultMemoryTime   = 10 * time.Minute
)

// Incident is a kind of act that characters notice. Its Service has the effects, in which Self is the
// witness and Tool the act's target.
type Incident struct {
	*Service
	Index   int
	Actions []int
	Witness *Class
	Heard   bool
	// Act has the parts of its condition that don't read the witness. The Service's has the rest.
	Act       *Expr
	Remembers Ticks
	Keeps     int
}

// declareIncidents lets expressions name them before they are compiled.
func (c *behaviourCompiler) declareIncidents(decls []*world.Incident) {
	for i, decl := range decls {
		c.m.Incidents.add(decl.Name.Value, &Incident{Service: c.m.addOwnerless("incident", decl.Name.Value), Index: i})
	}
}

func (c *behaviourCompiler) incident(n *Incident, decl *world.Incident) {
	if len(decl.Actions) == 0 {
		c.problems.Addf(decl.Name.Pos, "the incident %s needs actions", n.Name)
	}
	for _, action := range decl.Actions {
		n.Actions = append(n.Actions, c.read.action(action))
	}
	if c.read.require(decl.NoticedBy, decl.Name.Pos, "the incident "+n.Name, "a class under noticed_by") {
		if n.Witness = c.read.solid(decl.NoticedBy); n.Witness != nil {
			n.Classes = n.Witness.Family
		}
	}
	n.Heard, n.Keeps = c.read.flag("heard", decl.Heard, false), c.read.keeps(decl.Keeps, defaultKeptMemories)
	n.Remembers = c.m.Ticks(cmp.Or(c.read.interval(decl.Lasts), defaultMemoryTime))
	in := scope{roles: []string{Self: "self", Actor: "actor", Tool: "target"}, service: n.Service}
	n.Act, n.When = split(c.exprs.optional(decl.When, n.When, in), func(e *Expr) bool { return !e.IsRole(Self) })
	n.Do = c.effects.compile(decl.Do, in)
	n.all = Flatten(n.Do)
}

func (r *reader) incident(name world.Text) int {
	r.m.Incidents.Find("incident", name, r.problems)
	i, _ := r.m.Incidents.Index(name.Value)
	return i
}

// recall compiles saw or knows_of.
func (x exprBuilder) recall(op Op, args []ast.Node) *Expr {
	name, ok := x.quoted(args[1], op.Info())
	var things []*Expr
	for _, arg := range slices.Concat(args[:1], args[2:]) {
		things = append(things, x.typed(arg, Thing))
	}
	e := operation(op, Boolean, things...)
	if !ok || e.Type == invalid {
		return invalidExpr
	}
	e.Name, e.Value = name.Value, Value(x.exprs.read.incident(name))
	return e
}
