package model

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/kbd/kbd/world"
)

// assignmentForm splits at the first =, += or -= outside quotes.
var assignmentForm = regexp.MustCompile(`(?s)^((?:"[^"]*"|'[^']*'|[^"'=])*?)([-+*/!<>]?=+)\s*(.*)$`)

// swappedSign starts what follows the x of x =- 2 and x=+2, but not of x=-2.
var swappedSign = regexp.MustCompile(`^(?: +=([-+])|=(\+|- ))`)

func (c *effectCompiler) assignment(t world.Text, in scope) *Effect {
	m := assignmentForm.FindStringSubmatch(t.Value)
	if m == nil || m[2] != "=" && m[2] != "+=" && m[2] != "-=" || m[1] == "" || m[3] == "" {
		c.problems.Addf(t.Pos, "%q is no effect; an assignment is thing.attribute, then =, += or -=, then a value", t.Value)
		return nil
	}
	if slip := swappedSign.FindStringSubmatch(t.Value[len(strings.TrimRight(m[1], " ")):]); slip != nil {
		sign := strings.TrimSpace(slip[1] + slip[2])
		c.problems.Addf(t.Pos, "=%s is unclear; write %[1]s= to change the value by so much, or = %[1]s… to set it", sign)
		return nil
	}
	value := world.Text{Value: m[3], Pos: t.Pos}
	value.Pos.Column += utf8.RuneCountInString(strings.TrimSuffix(t.Value, m[3]))

	reads := len(c.uses.reads)
	left := c.exprs.parse(world.Text{Value: m[1], Pos: t.Pos}, in)
	if left.Type == invalid {
		c.exprs.parse(value, in) // It may have mistakes of its own.
		return nil
	}
	if left.Op != OpAttribute && left.Op != OpValued {
		c.problems.Addf(t.Pos, "only an attribute can be assigned, as in self.lock = …")
		return nil
	}
	e := &Effect{Kind: Set, Who: left.Args[0], Attribute: left.Attribute}
	if n := len(c.uses.reads); n > reads && c.uses.reads[n-1].attribute == e.Attribute {
		c.uses.reads[n-1].writes = true
	}
	if m[2] != "=" && left.Type != Number {
		c.problems.Addf(t.Pos, "%s is for numbers, and %s is %s", m[2], e.Attribute.Name, left.Type)
		return nil
	}
	in.assigned, in.unit, in.difference = e.Attribute, left.Unit, m[2] != "="
	e.Value = c.exprs.compile(value, left.Type, in)
	if m[2] != "=" {
		e.Kind = Add
	}
	if left.Op == OpValued {
		e.Kind, e.Relation, e.To = map[EffectKind]EffectKind{Set: SetValue, Add: AddValue}[e.Kind], left.Relation, left.Args[1]
	}
	if m[2] == "-=" {
		e.Value = fold(&Expr{Op: OpSub, Type: Number, Args: []*Expr{constant(Number, 0), e.Value}, Source: m[3]})
	}
	return e
}
