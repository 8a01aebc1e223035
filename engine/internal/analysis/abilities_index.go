package analysis

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

// This file indexes each effect by what it changes, for [Abilities].

// noteFlow treats a flow as two additions, which go on while the source has some and the target has room.
func (a *Abilities) noteFlow(e *model.Effect, in ruleContext) {
	of := func(who *model.Expr) *model.Expr {
		return &model.Expr{Op: model.OpAttribute, Type: model.Number, Attribute: e.Attribute, Args: []*model.Expr{who}}
	}
	if in.timing == Gradual && (e.Value.Op != model.OpConstant || e.Value.Value > 0) {
		room := Operation(model.OpLt, model.Boolean, of(e.To), cmp.Or(e.UpTo, Number(e.Attribute.Max)))
		some := Operation(model.OpGt, model.Boolean, of(e.From), Number(e.Attribute.Min))
		in.path = append(slices.Clip(in.path), Branch{Effect: &model.Effect{Kind: model.If, Value: Operation(model.OpAnd, model.Boolean, some, room)}})
	}
	loss := Operation(model.OpSub, model.Number, Number(0), e.Value)
	if e.Value.Op == model.OpConstant {
		loss = Number(-e.Value.Value)
	}
	a.noteRead(e.Attribute)
	a.noteEffect(&model.Effect{Kind: model.Add, Who: e.To, Attribute: e.Attribute, Value: e.Value}, in)
	a.noteEffect(&model.Effect{Kind: model.Add, Who: e.From, Attribute: e.Attribute, Value: loss}, in)
}

// Number makes a constant.
func Number(v model.Value) *model.Expr {
	return &model.Expr{Op: model.OpConstant, Type: model.Number, Value: v}
}

// Operation makes an expression, without folding constants.
func Operation(op model.Op, t model.Type, args ...*model.Expr) *model.Expr {
	return &model.Expr{Op: op, Type: t, Args: args}
}

// fitting lists the classes that an each ranges over.
func (a *Abilities) fitting(class *model.Class) []*model.Class {
	if a.Fits[class.ID] == nil {
		a.Fits[class.ID] = slices.DeleteFunc(slices.Clone(a.Model.Classes.All), func(c *model.Class) bool { return !c.Fits(class) })
	}
	return a.Fits[class.ID]
}

func (a *Abilities) noteEffect(e *model.Effect, in ruleContext) {
	r := &EffectRule{Effect: e, Service: in.trigger, Timing: in.timing, Path: in.path, Subjects: a.subjectsOf(e, in)}
	if e.Who != nil && e.Who.Op == model.OpRole {
		r.Own, r.OnActor = in.own[e.Who.Value], in.actor[e.Who.Value]
	}
	if e.Has(model.Values | model.Tells) {
		a.noteKnowledge(r)
		return
	}
	for _, holder := range []*model.Expr{e.From, e.To} {
		// What a counted thing holds can't be followed.
		if holder != nil && (holder.Op == model.OpNearest || holder.Op == model.OpRole && model.Role(holder.Value) >= model.It) {
			mark(a.Individual, a.classesOf(holder, in))
		}
	}
	switch {
	case e.IsAssignment():
		a.noteAssignment(r, in)
	case e.Has(model.Shifts):
		a.Shifting = append(a.Shifting, r)
	case e.Has(model.Relates | model.Unrelates):
		r.Objects, a.Relating = a.classesOf(e.To, in), append(a.Relating, r)
		for _, end := range []*model.Expr{e.Who, e.To} {
			if classes := a.classesOf(end, in); len(classes) < len(a.Individual) {
				mark(a.Individual, classes)
			}
		}
	case e.Has(model.Moves | model.Creates | model.Removes | model.Transforms):
		a.noteMove(r)
	default:
		panic(model.Unhandled(e.Kind))
	}
}

// noteKnowledge indexes a change to values or memories. Plans count on those of their own steps, and wait for none.
func (a *Abilities) noteKnowledge(r *EffectRule) {
	if r.Service.IsAutomatic() || r.Timing != Instant {
		r.Timing = Unplannable
	}
	if r.Has(model.Tells) {
		a.Telling = append(a.Telling, r)
	} else {
		a.Valuing = append(a.Valuing, r)
	}
}

// IsValued reports whether a relation's values can change by the rules, or run out.
func (a *Abilities) IsValued(r *model.ValuedRelation) bool {
	return r.Lasts > 0 || slices.ContainsFunc(a.Valuing, func(e *EffectRule) bool { return e.Relation == r })
}

func (a *Abilities) noteAssignment(r *EffectRule, in ruleContext) {
	id, s := r.Attribute.ID, r.Service
	repeated := s.Every > 0 && r.Timing == Instant && in.reactions == 0 && !slices.Contains(model.Flatten(s.During), r.Effect)
	if repeated && r.Has(model.Adds) && len(s.Demands) == 0 && !slices.ContainsFunc(r.Path, func(t Branch) bool { return t.Has(model.Delays) }) {
		r.Timing = Gradual
	}
	a.Assigning[id] = append(a.Assigning[id], r)
	if r.Timing == Instant && !s.IsAutomatic() && !repeated {
		a.Written[id] = true
	} else {
		a.Drifts[id] = true
	}
}

func (a *Abilities) noteMove(r *EffectRule) {
	for _, c := range r.Subjects {
		a.Moving[c.ID] = append(a.Moving[c.ID], r)
	}
	switch {
	case r.Has(model.Transforms):
		a.Made[r.Class.ID], a.Moving[r.Class.ID] = true, lists.AppendNew(a.Moving[r.Class.ID], r)
	case r.Spawns():
		mark(a.Made, r.Subjects)
	case r.Has(model.Creates):
		a.Made[r.Class.ID] = true
	}
	switch {
	case r.Timing == Unplannable:
		mark(a.Unpredictable, r.Subjects)
	case r.Has(model.Transforms):
		for _, c := range r.Subjects {
			if c != r.Class {
				a.Forms[c.ID] = lists.AppendNew(a.Forms[c.ID], r.Class)
			}
		}
	case r.Spawns():
		mark(a.Mobile, r.Subjects)
	case r.OnActor:
		a.ActorMoves = true
	case r.Who != nil && r.Who.Op == model.OpNamed:
		a.NamedMoves[r.Who.Name] = true
	default:
		if r.Has(model.Removes) {
			mark(a.Destructible, r.Subjects)
		}
		if !r.Destroys() || !r.Service.IsAutomatic() {
			mark(a.Mobile, r.Subjects)
		}
	}
}

// finish derives what can only be known once every effect is indexed.
func (a *Abilities) finish() {
	for _, c := range a.Model.Classes.All {
		forms := a.Forms[c.ID]
		for i := 0; i < len(forms); i++ {
			for _, further := range a.Forms[forms[i].ID] {
				if further != c {
					forms = lists.AppendNew(forms, further)
				}
			}
		}
		a.Forms[c.ID] = forms
		for _, part := range c.Parts {
			a.Counted[part.Class.ID] = true
		}
		// A number that drifts is best followed on an instance.
		for _, v := range c.Attributes {
			a.Individual[c.ID] = a.Individual[c.ID] || a.IsDrifting(v.Attribute)
		}
	}
	for _, attribute := range a.Model.Attributes.All {
		slices.Sort(a.Thresholds[attribute.ID])
		if a.Written[attribute.ID] && !slices.ContainsFunc(a.Assigning[attribute.ID], a.outlastsAWalk) {
			a.EndedByWalking = append(a.EndedByWalking, attribute)
			for _, e := range a.Assigning[attribute.ID] {
				if e.OnActor && !e.Service.IsAutomatic() {
					a.Postures = lists.AppendNew(a.Postures, e.Service)
				}
			}
		}
	}
	roles := [model.Roles]*model.Class{model.Actor: a.Class}
	for _, s := range a.Services {
		a.Traits[s.ID].NeedsPosture = slices.ContainsFunc(a.EndedByWalking, func(x *model.Attribute) bool { return s.When.DependsOn(x, &roles) })
		a.NeedsPosture = a.NeedsPosture || a.Traits[s.ID].NeedsPosture
	}
}

// Band counts the thresholds that a value has reached.
func (a *Abilities) Band(attribute *model.Attribute, v model.Value) int {
	i, _ := slices.BinarySearch(a.Thresholds[attribute.ID], v+1)
	return i
}

// IsDrifting reports whether an attribute is a number that drifts, and that rules read.
func (a *Abilities) IsDrifting(attribute *model.Attribute) bool {
	return attribute.Type == model.Number && a.Drifts[attribute.ID] && a.Read[attribute.ID]
}

// outlastsAWalk reports whether a step's assignment may still hold when the actor
// has walked on.
func (a *Abilities) outlastsAWalk(e *EffectRule) bool {
	s := e.Service
	if s.IsAutomatic() || e.Timing != Instant {
		return false
	}
	return s.Lasts == model.Forever || !slices.Contains(s.During, e.Effect) || !e.OnActor ||
		slices.ContainsFunc(s.Classes, func(c *model.Class) bool { return a.Mobile[c.ID] || c.Abstract })
}

// mayTransform reports whether some effect may turn an actor of the class into another.
func mayTransform(m *model.Model, class *model.Class) bool {
	return slices.ContainsFunc(m.Services, func(s *model.Service) bool {
		return slices.ContainsFunc(s.Effects(), func(e *model.Effect) bool {
			return e.Has(model.Transforms) && (!e.Who.IsRole(model.Self) || class.Offers(s))
		})
	})
}

// Reads reports whether an expression reads the attribute directly, not by way of a derived one.
func Reads(e *model.Expr, a *model.Attribute) bool {
	return e.Op == model.OpAttribute && e.Attribute == a || slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return Reads(arg, a) })
}

// Mentions reports whether the operator occurs in an expression.
func Mentions(e *model.Expr, op model.Op) bool {
	return e.Op == op || slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return Mentions(arg, op) })
}

// IsRelated reports whether some effect makes or ends relations of a type.
func (a *Abilities) IsRelated(relation int) bool {
	for _, e := range a.Relating {
		if e.Index == relation {
			return true
		}
	}
	return false
}
