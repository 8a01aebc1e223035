package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// This file files each effect under what it changes, for [abilities].

// isChange reports whether an effect changes something by itself.
func isChange(e *model.Effect) bool { return e.Kind < model.Perform }

func memberRole(*model.Effect) model.Role { return model.It }

func formulasOf(*model.Attribute) []*model.Expr { return nil }

// fitting lists the classes that an each ranges over.
func (a *abilities) fitting(class *model.Class) []*model.Class { return class.Family }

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
	removes := r.Kind == model.Destroy || r.Who == nil && r.To == nil
	switch {
	case r.how == unsteered:
		mark(a.unruly, r.subjects)
	case r.Kind == model.Transform:
		a.made[r.Class.ID], a.moving[r.Class.ID] = true, appendNew(a.moving[r.Class.ID], r)
		for _, c := range r.subjects {
			if c != r.Class {
				a.forms[c.ID] = appendNew(a.forms[c.ID], r.Class)
			}
		}
	case r.Kind == model.Create:
		mark(a.made, r.subjects)
		mark(a.mobile, r.subjects)
	case r.onActor:
		a.actorMoves = true
	case r.Who != nil && r.Who.Op == model.OpNamed:
		a.namedMoves[r.Who.Name] = true
	default:
		if mark(a.mobile, r.subjects); removes {
			mark(a.destructible, r.subjects)
		}
		if r.Kind == model.Mix {
			a.made[r.Class.ID] = true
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
