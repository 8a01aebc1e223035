package rehearse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// Shortfall says why a condition doesn't hold.
type Shortfall struct {
	cause.Cause
	// Distance counts the parts that would have to change. It is RuledOut or more if a class would have to.
	Distance int
}

// RuledOut is the distance of a test of what class something is of.
const RuledOut = 100

// Explain gives the parts of a condition that fail, and the present values of what they read.
func Explain(s *sim.Sim, condition *model.Expr, env *sim.Env) Shortfall {
	x := explainer{sim: s, env: env}
	failing, distance := x.failing(condition, true)
	out := Shortfall{cause.Cause{Kind: cause.Condition, Condition: condition.Source, Text: "it needs " + condition.Source}, distance}
	if failing == nil {
		return out
	}
	need, found := x.format(failing), strings.Join(x.findings, " and ")
	if out.Condition, out.Text = need, "it needs "+need+", but "+found; found == "" || found == need+" is false" || "!"+found == need+" is true" {
		out.Text = "it needs " + need + ", which is false"
	}
	if out.Thing, out.By = x.nearest, x.barrier; distance == 1 {
		if out.Action = x.remedy(failing); out.Action != "" {
			out.Text += ": " + s.ID(env.Roles[model.Actor]) + " has to " + out.Action + " first"
		}
	}
	return out
}

type explainer struct {
	sim      *sim.Sim
	env      *sim.Env
	findings []string
	// member is what `it` stands for, while one member of a class is being looked at.
	member state.Handle
	// nearest is the last such member, and barrier a door that bars the way to it.
	nearest, barrier string
}

// remedy names an action by which the actor can make one of its own attributes true, as sitting makes it seated.
func (x *explainer) remedy(e *model.Expr) string {
	actor := x.env.Roles[model.Actor]
	if e.Op != model.OpAttribute || !e.Args[0].IsRole(model.Actor) || !x.sim.Exists(actor) {
		return ""
	}
	for _, s := range x.sim.Model.Services {
		if x.sim.Class(actor).Performs(s) && slices.ContainsFunc(s.Effects(), func(effect *model.Effect) bool {
			return effect.Has(model.Sets) && effect.Attribute == e.Attribute && effect.Who.IsRole(model.Actor) && effect.Value.IsConstant(1)
		}) {
			return x.sim.Model.Actions.Names[s.Action]
		}
	}
	return ""
}

func (x *explainer) format(e *model.Expr) string {
	return x.sim.Model.Format(e, func(r model.Role) string {
		if h := x.env.Roles[r]; (r != model.It || h == x.member) && x.sim.Exists(h) {
			return model.FormatID(x.sim.ID(h))
		}
		return ""
	})
}

// failing gives the condition that e has the wanted truth, less the parts that are met, and how far it is
// from holding. It is nil if all are met. An alternative that is for another class is left out, if one remains.
func (x *explainer) failing(e *model.Expr, want bool) (_ *model.Expr, distance int) {
	if v, err := x.sim.Eval(e, x.env); err == nil && (v != 0) == want {
		return nil, 0
	}
	switch {
	case e.Op == model.OpNot:
		return x.failing(e.Args[0], !want)
	case e.Op == model.OpAnd || e.Op == model.OpOr:
		return x.failingPair(e, want)
	case e.Op == model.OpAny && want && x.member == 0:
		return x.failingAny(e), 1
	}
	if distance = 1; e.Op.Has(model.ReadsClass) && e.Args[0].Op == model.OpRole {
		distance = RuledOut
	}
	if x.read(e); want {
		return e, distance
	}
	return &model.Expr{Op: model.OpNot, Type: model.Boolean, Args: []*model.Expr{e}}, distance
}

func (x *explainer) failingPair(e *model.Expr, want bool) (*model.Expr, int) {
	before := len(x.findings)
	a, toA := x.failing(e.Args[0], want)
	between := len(x.findings)
	b, toB := x.failing(e.Args[1], want)
	switch {
	case a == nil || b == nil:
		return cmp.Or(a, b), toA + toB
	case (e.Op == model.OpAnd) == want:
		return &model.Expr{Op: model.OpAnd, Type: model.Boolean, Args: []*model.Expr{a, b}}, toA + toB
	case toA >= RuledOut && toB < RuledOut:
		x.findings = slices.Delete(x.findings, before, between)
		return b, toB
	case toB >= RuledOut && toA < RuledOut:
		x.findings = x.findings[:between]
		return a, toA
	}
	return &model.Expr{Op: model.OpOr, Type: model.Boolean, Args: []*model.Expr{a, b}}, min(toA, toB)
}

// failingAny is failing for an any that no member meets. It keeps the parts that the member nearest to the actor fails.
func (x *explainer) failingAny(e *model.Expr) *model.Expr {
	s, actor := x.sim, x.env.Roles[model.Actor]
	if !s.Exists(actor) {
		x.read(e)
		return e
	}
	env := *x.env
	inner := explainer{sim: s, env: &env, member: Nearest(s, e.Class, actor)}
	if env.Roles[model.It] = inner.member; inner.member == 0 {
		x.findings = append(x.findings, "there is nothing of class "+e.Class.Name)
		return e
	}
	narrowed := *e
	if failing, _ := inner.failing(e.Args[0], true); failing != nil {
		narrowed.Args = []*model.Expr{failing}
	}
	x.nearest = s.ID(inner.member)
	text := "the nearest " + e.Class.Name + " is " + x.nearest
	if door := s.Routes.Barrier(actor, inner.member); door != 0 {
		x.barrier = s.ID(door)
		text += ", behind " + x.barrier + ", which isn't passable"
	} else if len(inner.findings) > 0 {
		text += ", and " + strings.Join(inner.findings, " and ")
	}
	x.findings = append(x.findings, text)
	return &narrowed
}

// Nearest is the thing of a class that is nearest to an instance, other than itself, or none. It may be stock.
func Nearest(s *sim.Sim, class *model.Class, to state.Handle) state.Handle {
	for n := range s.ByDistance(class.Family, s.Position(to), model.Limit) {
		if n.Handle != to {
			return n.Handle
		}
	}
	return 0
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
