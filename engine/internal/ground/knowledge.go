package ground

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// This file grounds the values of relations, and what characters know of. Both are followed for instances only.

func valueVariable(source *token, r *model.ValuedRelation, target *token) variable {
	return variable{kind: valueOf, token: source.first, attribute: &r.Attribute, index: r.ID, other: target.instance}
}

func (tg *termGrounder) valued(d draft, source partyID, r *model.ValuedRelation, target partyID) term {
	a, b := d.party(source).token, d.party(target).token
	if a.instance != 0 && b.instance != 0 {
		return d.termOf(valueVariable(a, r, b))
	}
	tg.g.gaps.note(d, "following the relation %s of a thing that is only counted", r.Name)
	return term{constant: r.Default}
}

// knowsOf grounds a knows_of that names no target.
func (cg *conditionGrounder) knowsOf(d draft, e *model.Expr, want bool) []draft {
	g := cg.g
	return g.parties.existing(d, e.Args[0], func(d draft, knower partyID) []draft {
		v := variable{kind: memoryOf, token: d.party(knower).token.first, index: int(e.Value)}
		if len(e.Args) == 1 {
			return g.drafts.needFact(d, v, want)
		}
		return g.parties.existing(d, e.Args[1], func(d draft, doer partyID) []draft {
			if v.other = d.party(doer).token.instance; v.other == 0 {
				return g.drafts.keep(d, !want)
			}
			return g.drafts.needFact(d, v, want)
		})
	})
}

// inform grounds a change to a relation's value, or a tell. That passes on what the teller remembers now.
func (fx *effectGrounder) inform(d draft, who *token, e *model.Effect, to *token) []draft {
	g := fx.g
	if who.instance == 0 || to.instance == 0 {
		return g.drafts.only(d)
	} else if e.Has(model.Tells) {
		for m := range g.view.Tellable(who.instance, g.rules.Model.Incidents.All[e.Index], to.instance) {
			for _, doer := range []state.Handle{0, m.Doer} {
				d = g.drafts.set(d, variable{kind: memoryOf, token: to.first, index: e.Index, other: doer}, model.One)
			}
		}
		return g.drafts.only(d)
	}
	own := valueVariable(who, e.Relation, to)
	return g.terms.value(d, e.Value, func(d draft, t term) []draft {
		if e.Kind == model.SetValue && t.isShiftOf(own) {
			return g.drafts.only(g.drafts.add(d, own, t.at(0)))
		}
		return g.terms.pin(d, t, func(d draft, n model.Value) []draft {
			if e.Kind == model.AddValue {
				return g.drafts.only(g.drafts.add(d, own, n))
			}
			return g.drafts.only(g.drafts.set(d, own, e.Relation.Clamp(n)))
		})
	})
}

// informs reports whether an effect may bring a value or a memory into a range.
func informs(e *analysis.EffectRule, v variable, lo, hi model.Value) bool {
	switch {
	case v.kind == memoryOf:
		return e.Has(model.Tells) && e.Index == v.index && lo > 0
	case !e.Has(model.Values) || e.Relation.ID != v.index:
		return false
	case e.Kind == model.AddValue && e.Value.Op == model.OpConstant:
		return e.Value.Value > 0 && lo > e.Relation.Min || e.Value.Value < 0 && hi < e.Relation.Max
	}
	return true
}

// wantKnowledge activates the services that can help, for just the instances concerned where those offer them.
func (rl *relevance) wantKnowledge(v variable, lo, hi model.Value) {
	g := rl.g
	rules := g.rules.Telling
	if v.kind == memoryOf {
		g.gaps.note(draft{}, "foreseeing what will be noticed or forgotten", "")
	} else if rules = g.rules.Valuing; g.rules.Model.ValuedRelations.All[v.index].Lasts > 0 {
		g.gaps.note(draft{}, "waiting for a value of %s to run out", v.attribute.Name)
	}
	rl.activateWhere(rules, nil, nil, func(e *analysis.EffectRule) bool {
		if !informs(e, v, lo, hi) {
			return false
		} else if e.Timing != analysis.Instant || !slices.Contains(e.Service.Effects(), e.Effect) {
			return true
		}
		ends := []*model.Expr{e.Who, e.To}
		if v.kind == memoryOf {
			ends = ends[1:]
		}
		var owner state.Handle
		for i, end := range ends {
			switch h := [...]state.Handle{v.token.instance, v.other}[i]; {
			case end.IsRole(model.Actor) && h != g.actor:
				return false
			case end.IsRole(model.Self):
				owner = h
			}
		}
		if owner != 0 && g.view.Class(owner).Offers(e.Service) {
			rl.activate(offer{service: e.Service}, nil, g.tokens.of(owner))
		}
		return owner == 0
	})
}

func (sc *scope) describeMemory(v variable, knower string) string {
	text := fmt.Sprintf("knows_of(%s, %q", knower, sc.rules.Model.Incidents.Names[v.index])
	if v.other != 0 {
		text += ", " + sc.nameOf(v.other)
	}
	return text + ")"
}
