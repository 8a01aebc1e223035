package model

import (
	"strconv"
	"strings"
)

// Format writes an expression, or a part of one, as a file could. It asks name
// what to call each role, and uses the role's own word where that gives "".
func (m *Model) Format(e *Expr, name func(Role) string) string {
	return formatter{m, name}.format(e, 0)
}

// FormatID writes an instance's id as an expression has to.
func FormatID(id string) string {
	if plainID.MatchString(id) {
		return id
	}
	return "id(" + strconv.Quote(id) + ")"
}

type formatter struct {
	*Model
	name func(Role) string
}

const maxPrecedence = 7

// format puts brackets around an operation that binds less tightly than least.
func (f formatter) format(e *Expr, least int) string {
	if o := e.Op.Info(); o.precedence > 0 {
		text := f.format(e.Args[0], o.precedence+int(Bool(e.Op == OpPow))) + " " + o.Name + " " + f.format(e.Args[1], o.precedence+1)
		if o.precedence < least {
			return "(" + text + ")"
		}
		return text
	}
	switch e.Op {
	case OpConstant:
		if e.Unit != nil {
			return e.Value.String() + " " + e.Unit.Name
		}
		return f.Literal(&Attribute{Type: e.Type}, e.Value)
	case OpRole:
		if name := f.name(Role(e.Value)); name != "" || int(e.Value) >= len(roleWords) {
			return name
		}
		return roleWords[e.Value]
	case OpNamed:
		return FormatID(e.Name)
	case OpAttribute:
		return f.format(e.Args[0], maxPrecedence) + "." + e.Attribute.Name
	case OpValued:
		return e.Relation.Name + "(" + f.format(e.Args[0], 0) + ", " + f.format(e.Args[1], 0) + ")"
	case OpNot:
		return "!" + f.format(e.Args[0], maxPrecedence)
	}
	return f.call(e)
}

// call writes a function's call by the table that it was compiled from.
func (f formatter) call(e *Expr) string {
	var written []string
	args := e.Args
	for _, param := range e.Op.Info().params {
		switch param {
		case 'c':
			written = append(written, strconv.Quote(e.Class.Name))
		case 'q':
			written = append(written, strconv.Quote(e.Name))
		case 'r':
			written = append(written, strconv.Quote(f.Relations.Names[e.Value]))
		default:
			if len(args) > 0 { // The last may have been left out.
				written, args = append(written, f.format(args[0], 0)), args[1:]
			}
		}
	}
	return e.Op.Info().Name + "(" + strings.Join(written, ", ") + ")"
}
