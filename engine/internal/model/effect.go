package model

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/kbd/kbd/world"
)

// EffectKind tells effects apart. A new kind needs a case here, in sim's
// effect.go and in ground's effect.go.
type EffectKind uint8

// The kinds of effect.
const (
	Set     EffectKind = iota // Who.Attribute = Value
	Add                       // Who.Attribute += Value
	Move                      // Who goes to To.
	Supply                    // Quantity of Class go from the owner to To.
	Create                    // Quantity of Class come to be in To.
	Destroy                   // Who is removed.
)

// Effect is one change that a service makes.
type Effect struct {
	Kind      EffectKind
	Pos       world.Pos
	Who       *Expr
	Attribute *Attribute
	Value     *Expr
	Class     *Class
	Quantity  int64
	To        *Expr
}

// IsAssignment reports whether the effect changes an attribute.
func (e *Effect) IsAssignment() bool { return e.Kind == Set || e.Kind == Add }

func (c *compiler) effects(decls []*world.Effect, in scope) (effects []*Effect) {
	for _, decl := range decls {
		if e := c.effect(decl, in); e != nil {
			e.Pos = decl.Pos
			effects = append(effects, e)
		}
	}
	return effects
}

func (c *compiler) effect(decl *world.Effect, in scope) *Effect {
	verbs := 0
	for _, t := range []world.Text{decl.Assign, decl.Move, decl.Supply, decl.Create, decl.Destroy} {
		verbs += int(Bool(t.IsSet()))
	}
	switch {
	case verbs != 1:
		c.problems.Addf(decl.Pos, "an effect is an assignment, or has exactly one of move, supply, create and destroy")
		return nil
	case decl.Assign.IsSet():
		return c.assignment(decl.Assign, in)
	case decl.Destroy.IsSet():
		c.forbid("destroy takes no other key", decl.Quantity, decl.To)
		return &Effect{Kind: Destroy, Who: c.thing(decl.Destroy, in)}
	case decl.Move.IsSet():
		c.forbid("move takes one thing; supply takes a quantity", decl.Quantity)
		if !c.require(decl.To, decl.Pos, "move", "a to") {
			return nil
		}
		return &Effect{Kind: Move, Who: c.thing(decl.Move, in), To: c.thing(decl.To, in)}
	}
	e := &Effect{Kind: Create, Quantity: c.count("quantity", decl.Quantity, 1), To: role(Actor)}
	if decl.Supply.IsSet() {
		e.Kind, e.Class = Supply, c.item(decl.Supply)
	} else {
		e.Class = c.item(decl.Create)
	}
	switch {
	case decl.To.IsSet():
		e.To = c.thing(decl.To, in)
	case in.service.IsAutomatic() && e.Kind == Supply:
		c.problems.Addf(decl.Pos, "supply needs a to here, since there is no actor")
	case in.service.IsAutomatic():
		e.To = role(Self)
	}
	return e
}

// thing compiles the name of an instance. Here an id may stand as it is, even
// one that an expression has to write as id("…").
func (c *compiler) thing(t world.Text, in scope) *Expr {
	if _, ok := c.Instances.Index(t.Value); ok && in.role(t.Value) < 0 {
		c.Named[t.Value] = true
		return &Expr{Op: OpNamed, Type: Thing, Name: t.Value, Source: t.Value}
	}
	return c.expr(t, Thing, in)
}

// assignmentForm splits at the first =, += or -= outside quotes.
var assignmentForm = regexp.MustCompile(`(?s)^((?:"[^"]*"|'[^']*'|[^"'=])*?)([-+*/!<>]?=+)\s*(.*)$`)

func (c *compiler) assignment(t world.Text, in scope) *Effect {
	m := assignmentForm.FindStringSubmatch(t.Value)
	if m == nil || m[2] != "=" && m[2] != "+=" && m[2] != "-=" || m[1] == "" || m[3] == "" {
		c.problems.Addf(t.Pos, "%q is no effect; an assignment is thing.attribute, then =, += or -=, then a value", t.Value)
		return nil
	}
	value := world.Text{Value: m[3], Pos: t.Pos}
	value.Pos.Column += utf8.RuneCountInString(strings.TrimSuffix(t.Value, m[3]))

	left := c.parse(world.Text{Value: m[1], Pos: t.Pos}, in)
	if left.Type == invalid {
		return nil
	}
	if left.Op != OpAttribute {
		c.problems.Addf(t.Pos, "only an attribute can be assigned, as in self.lock = …")
		return nil
	}
	e := &Effect{Kind: Set, Who: left.Args[0], Attribute: left.Attribute}
	if m[2] != "=" && left.Type != Number {
		c.problems.Addf(t.Pos, "%s is for numbers, and %s is %s", m[2], e.Attribute.Name, left.Type)
		return nil
	}
	in.assigned = e.Attribute
	e.Value = c.expr(value, left.Type, in)
	if m[2] != "=" {
		e.Kind = Add
	}
	if m[2] == "-=" {
		e.Value = fold(&Expr{Op: OpSub, Type: Number, Args: []*Expr{constant(Number, 0), e.Value}, Source: m[3]})
	}
	return e
}
