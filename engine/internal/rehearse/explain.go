package rehearse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// Explain says why a condition doesn't hold: the parts of it that fail, and the
// present values of what they read.
func Explain(s *sim.Sim, condition *model.Expr, env *sim.Env) string {
	x := explainer{sim: s, env: env}
	failing := x.failing(condition, true)
	if failing == nil {
		return "it needs " + condition.Source
	}
	need, found := x.format(failing), strings.Join(x.findings, " and ")
	if found == "" || found == need+" is false" || "!"+found == need+" is true" {
		return "it needs " + need + ", which is false"
	}
	return "it needs " + need + ", but " + found
}

type explainer struct {
	sim      *sim.Sim
	env      *sim.Env
	findings []string
}

func (x *explainer) format(e *model.Expr) string {
	return x.sim.Model.Format(e, func(r model.Role) string {
		if h := x.env.Roles[r]; r != model.It && x.sim.Exists(h) {
			return model.FormatID(x.sim.ID(h))
		}
		return ""
	})
}

// failing gives the condition that e has the wanted truth, less the parts that
// are met. It is nil if all are.
func (x *explainer) failing(e *model.Expr, want bool) *model.Expr {
	if v, err := x.sim.Eval(e, x.env); err == nil && (v != 0) == want {
		return nil
	}
	switch e.Op {
	case model.OpNot:
		return x.failing(e.Args[0], !want)
	case model.OpAnd, model.OpOr:
		a, b := x.failing(e.Args[0], want), x.failing(e.Args[1], want)
		if a == nil {
			return b
		} else if b == nil {
			return a
		}
		op := model.OpOr
		if (e.Op == model.OpAnd) == want {
			op = model.OpAnd
		}
		return &model.Expr{Op: op, Type: model.Boolean, Args: []*model.Expr{a, b}}
	}
	if x.read(e); want {
		return e
	}
	return &model.Expr{Op: model.OpNot, Type: model.Boolean, Args: []*model.Expr{e}}
}

// read notes the value of each thing that a comparison or a formula reads.
func (x *explainer) read(e *model.Expr) {
	switch {
	case e.Op == model.OpConstant || e.Op == model.OpRole:
	case e.Op == model.OpNamed && x.sim.Lookup(e.Name) != 0:
	case e.Op.IsPure():
		for _, arg := range e.Args {
			x.read(arg)
		}
	default:
		if finding := x.value(e); !slices.Contains(x.findings, finding) {
			x.findings = append(x.findings, finding)
		}
	}
}

func (x *explainer) value(e *model.Expr) string {
	v, err := x.sim.Eval(e, x.env)
	switch {
	case err == nil && e.Type != model.Thing:
		return x.format(e) + " is " + x.format(&model.Expr{Op: model.OpConstant, Type: e.Type, Value: v, Unit: e.Unit})
	case err == nil && state.Handle(v) == x.sim.Outside:
		return x.format(e) + " is the default space"
	case err == nil && x.sim.Exists(state.Handle(v)):
		return x.format(e) + " is " + x.sim.ID(state.Handle(v))
	case sim.IsFault(err):
		return fmt.Sprintf("%s fails: %v", x.format(e), err)
	}
	for _, arg := range e.Args {
		if arg.Type != model.Thing {
			continue
		}
		if h, err := x.sim.Thing(arg, x.env); err != nil {
			return x.value(arg)
		} else if e.Op == model.OpAttribute {
			return x.sim.ID(h) + " has no attribute " + e.Attribute.Name
		}
	}
	return "there is no " + x.format(e)
}
