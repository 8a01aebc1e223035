package ground

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// This file files each effect under what it changes, for [abilities].

// noteFlow takes a flow for two additions, each while there is some and there is room.
func (a *abilities) noteFlow(e *model.Effect, in setting) {
	of := func(who *model.Expr) *model.Expr {
		return &model.Expr{Op: model.OpAttribute, Type: model.Number, Attribute: e.Attribute, Args: []*model.Expr{who}}
	}
	if in.how == gradually && (e.Value.Op != model.OpConstant || e.Value.Value > 0) {
		room := operation(model.OpLt, model.Boolean, of(e.To), cmp.Or(e.UpTo, number(e.Attribute.Max)))
		some := operation(model.OpGt, model.Boolean, of(e.From), number(e.Attribute.Min))
		in.path = append(slices.Clip(in.path), turn{Effect: &model.Effect{Kind: model.If, Value: operation(model.OpAnd, model.Boolean, some, room)}})
	}
	loss := operation(model.OpSub, model.Number, number(0), e.Value)
	if e.Value.Op == model.OpConstant {
		loss = number(-e.Value.Value)
	}
	a.noteRead(e.Attribute)
	a.noteReads(e.UpTo)
	a.noteEffect(&model.Effect{Kind: model.Add, Who: e.To, Attribute: e.Attribute, Value: e.Value}, in)
	a.noteEffect(&model.Effect{Kind: model.Add, Who: e.From, Attribute: e.Attribute, Value: loss}, in)
}

func number(v model.Value) *model.Expr {
	return &model.Expr{Op: model.OpConstant, Type: model.Number, Value: v}
}

func operation(op model.Op, t model.Type, args ...*model.Expr) *model.Expr {
	return &model.Expr{Op: op, Type: t, Args: args}
}

// fitting lists the classes that an each ranges over.
func (a *abilities) fitting(class *model.Class) []*model.Class {
	if a.fits[class.ID] == nil {
		a.fits[class.ID] = slices.DeleteFunc(slices.Clone(a.model.Classes.All), func(c *model.Class) bool { return !c.Fits(class) })
	}
	return a.fits[class.ID]
}

func (a *abilities) noteEffect(e *model.Effect, in setting) {
	r := &ruled{Effect: e, service: in.trigger, how: in.how, path: in.path, subjects: a.subjectsOf(e, in)}
	if e.Who != nil && e.Who.Op == model.OpRole {
		r.own, r.onActor = in.own[e.Who.Value], in.actor[e.Who.Value]
	}
	for _, holder := range []*model.Expr{e.From, e.To} {
		// What a counted thing holds can't be followed.
		if holder != nil && (holder.Op == model.OpNearest || holder.Op == model.OpRole && model.Role(holder.Value) >= model.It) {
			mark(a.singular, a.classesOf(holder, in))
		}
	}
	switch {
	case e.IsAssignment():
		a.noteAssignment(r, in)
	case e.Kind == model.Shift:
		a.shifting = append(a.shifting, r)
	case e.Kind == model.Relate || e.Kind == model.Unrelate:
		r.objects, a.relating = a.classesOf(e.To, in), append(a.relating, r)
		for _, end := range []*model.Expr{e.Who, e.To} {
			if classes := a.classesOf(end, in); len(classes) < len(a.singular) {
				mark(a.singular, classes)
			}
		}
	default:
		a.noteMove(r)
	}
}

func (a *abilities) noteAssignment(r *ruled, in setting) {
	id, s := r.Attribute.ID, r.service
	repeated := s.Every > 0 && r.how == atOnce && in.reactions == 0 && !slices.Contains(model.Flatten(s.During), r.Effect)
	if repeated && r.Kind == model.Add && len(s.Demands) == 0 && !slices.ContainsFunc(r.path, func(t turn) bool { return t.Kind == model.After }) {
		r.how = gradually
	}
	a.assigning[id] = append(a.assigning[id], r)
	if r.how == atOnce && !s.IsAutomatic() && !repeated {
		a.written[id] = true
	} else {
		a.drifts[id] = true
	}
}

func (a *abilities) noteMove(r *ruled) {
	for _, c := range r.subjects {
		a.moving[c.ID] = append(a.moving[c.ID], r)
	}
	switch r.Kind {
	case model.Transform:
		a.made[r.Class.ID], a.moving[r.Class.ID] = true, appendNew(a.moving[r.Class.ID], r)
	case model.Create:
		mark(a.made, r.subjects)
	case model.Mix:
		a.made[r.Class.ID] = true
	}
	removes := r.Kind == model.Destroy || r.Who == nil && r.To == nil
	switch {
	case r.how == unsteered:
		mark(a.unruly, r.subjects)
	case r.Kind == model.Transform:
		for _, c := range r.subjects {
			if c != r.Class {
				a.forms[c.ID] = appendNew(a.forms[c.ID], r.Class)
			}
		}
	case r.Kind == model.Create:
		mark(a.mobile, r.subjects)
	case r.onActor:
		a.actorMoves = true
	case r.Who != nil && r.Who.Op == model.OpNamed:
		a.namedMoves[r.Who.Name] = true
	default:
		if removes {
			mark(a.destructible, r.subjects)
		}
		if r.Kind != model.Destroy || !r.service.IsAutomatic() {
			mark(a.mobile, r.subjects)
		}
	}
}

// conclude works out what takes all the effects to know.
func (a *abilities) conclude() {
	for _, c := range a.model.Classes.All {
		forms := a.forms[c.ID]
		for i := 0; i < len(forms); i++ {
			for _, further := range a.forms[forms[i].ID] {
				if further != c {
					forms = appendNew(forms, further)
				}
			}
		}
		a.forms[c.ID] = forms
		for _, part := range c.Parts {
			a.tallied[part.Class.ID] = true
		}
		// A number that drifts is best followed on an instance.
		for _, v := range c.Attributes {
			a.singular[c.ID] = a.singular[c.ID] || a.isGauge(v.Attribute)
		}
	}
	for _, attribute := range a.model.Attributes.All {
		slices.Sort(a.landmarks[attribute.ID])
		if a.written[attribute.ID] && !slices.ContainsFunc(a.assigning[attribute.ID], a.outlastsAWalk) {
			a.fleeting = append(a.fleeting, attribute)
		}
	}
	for _, s := range a.services {
		a.manners[s.ID].poised = slices.ContainsFunc(a.fleeting, func(x *model.Attribute) bool { return reads(s.When, x) })
	}
}

// isGauge reports whether an attribute is a number that drifts, and that rules read.
func (a *abilities) isGauge(attribute *model.Attribute) bool {
	return attribute.Type == model.Number && a.drifts[attribute.ID] && a.read[attribute.ID]
}

// outlastsAWalk reports whether a step's assignment may still hold when the actor
// has walked on.
func (a *abilities) outlastsAWalk(e *ruled) bool {
	s := e.service
	if s.IsAutomatic() || e.how != atOnce {
		return false
	}
	return s.Lasts == model.Forever || !slices.Contains(s.During, e.Effect) || !e.onActor ||
		slices.ContainsFunc(s.Classes, func(c *model.Class) bool { return a.mobile[c.ID] || c.Abstract })
}

// mayTransform reports whether some effect may turn an actor of the class into another.
func mayTransform(m *model.Model, class *model.Class) bool {
	return slices.ContainsFunc(m.Services, func(s *model.Service) bool {
		return slices.ContainsFunc(s.Effects(), func(e *model.Effect) bool {
			return e.Kind == model.Transform && (!e.Who.IsRole(model.Self) || class.Offers(s))
		})
	})
}

// isRuledOut reports whether the actor's class alone keeps a condition from coming
// out as wanted.
func isRuledOut(e *model.Expr, actor *model.Class, want bool) bool {
	switch {
	case e.Op == model.OpIs && e.Args[0].IsRole(model.Actor):
		return actor.Is(e.Class) != want
	case e.Op == model.OpNot:
		return isRuledOut(e.Args[0], actor, !want)
	case e.Op != model.OpAnd && e.Op != model.OpOr:
		return false
	case want == (e.Op == model.OpAnd):
		return isRuledOut(e.Args[0], actor, want) || isRuledOut(e.Args[1], actor, want)
	}
	return isRuledOut(e.Args[0], actor, want) && isRuledOut(e.Args[1], actor, want)
}
