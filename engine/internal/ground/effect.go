package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
	"github.com/kbd/kbd/planner"
)

// nowhere is the place of what is removed, or goes where it can't be followed.
var nowhere place

// effectGrounder turns the effects of rules into those of actions.
type effectGrounder struct{ g *grounder }

func (fx *effectGrounder) groundAll(d draft, effects []*model.Effect, service *model.Service) []draft {
	drafts := fx.g.drafts.only(d)
	for _, e := range effects {
		drafts = fx.g.drafts.each(drafts, func(d draft) []draft { return fx.ground(d, e, service) })
	}
	return drafts
}

func (fx *effectGrounder) ground(d draft, e *model.Effect, service *model.Service) []draft {
	g := fx.g
	// A long draft takes long to copy.
	if g.effort -= len(d.effects) / 16; !g.spend() {
		return nil
	}
	branch := func(effects []*model.Effect) func(draft) []draft {
		return func(d draft) []draft { return fx.groundAll(d, effects, service) }
	}
	//exhaustive:enforce
	switch e.Kind {
	case model.Set, model.Add:
		return g.parties.existing(d, e.Who, func(d draft, who partyID) []draft { return fx.assign(d, who, e) })
	case model.Flow:
		return g.parties.existing(d, e.From, func(d draft, from partyID) []draft {
			return g.parties.existing(d, e.To, func(d draft, to partyID) []draft { return fx.flow(d, from, to, e) })
		})
	case model.If:
		return slices.Concat(g.drafts.each(g.conditions.ground(d, e.Value, true), branch(e.Do)), g.drafts.each(g.conditions.unless(d, e.Value), branch(e.Else)))
	case model.Chance:
		g.gaps.note(d, "foreseeing the chances of the service %s", service.Name)
		return branch(e.Do)(d)
	case model.OneOf:
		var out []draft
		for _, outcome := range e.Do {
			out = g.mem.drafts.join(out, fx.ground(d, outcome, service))
		}
		return out
	case model.Each:
		return g.loops.forEach(d, e, service)
	case model.After, model.Perform:
		return g.drafts.only(d.deferEffect(e, service))
	case model.Move:
		return g.parties.existing(d, e.Who, func(d draft, who partyID) []draft {
			return fx.destination(d, e.To, func(d draft, to place) []draft { return fx.move(d, who, to, e.Into) })
		})
	case model.Destroy:
		return g.parties.existing(d, e.Who, fx.destroy)
	case model.Supply, model.Discard:
		return g.parties.existing(d, e.From, func(d draft, from partyID) []draft {
			if e.To == nil {
				return g.portions.takePortion(d, from, &e.Portion, nowhere)
			}
			return fx.destination(d, e.To, func(d draft, to place) []draft { return g.portions.takePortion(d, from, &e.Portion, to) })
		})
	case model.Create:
		return g.portions.quantity(d, &e.Portion, func(d draft, n int64) []draft { return fx.create(d, e, n) })
	case model.Mix:
		return g.parties.existing(d, e.From, func(d draft, holder partyID) []draft { return g.portions.mix(d, holder, e.Class) })
	case model.Transform:
		return g.parties.existing(d, e.Who, func(d draft, who partyID) []draft { return fx.transform(d, who, e.Class) })
	case model.Detach:
		return g.parties.existing(d, e.Who, func(d draft, who partyID) []draft {
			return g.drafts.each(g.drafts.locate(d, who), func(d draft) []draft { return fx.detach(d, who, e.To) })
		})
	case model.Attach, model.Relate, model.Unrelate:
		return g.parties.existing(d, e.Who, func(d draft, who partyID) []draft {
			return g.parties.existing(d, e.To, func(d draft, to partyID) []draft {
				if e.Kind == model.Attach {
					return g.drafts.each(g.drafts.locate(d, who), func(d draft) []draft { return fx.attach(d, who, to) })
				}
				return g.drafts.only(fx.relate(d, d.party(who).token, e, d.party(to).token))
			})
		})
	case model.SetValue, model.AddValue, model.Tell:
		return g.parties.existing(d, e.Who, func(d draft, who partyID) []draft {
			return g.parties.existing(d, e.To, func(d draft, to partyID) []draft { return fx.inform(d, d.party(who).token, e, d.party(to).token) })
		})
	case model.Ask:
		return g.drafts.only(d) // What the other then does is no part of the plan.
	case model.Shift, model.Raise:
		g.gaps.note(d, "following all that the service %s does", service.Name)
		return g.drafts.only(d)
	}
	panic(model.Unhandled(e.Kind))
}

func (fx *effectGrounder) destination(d draft, e *model.Expr, then func(draft, place) []draft) []draft {
	return fx.g.parties.existing(d, e, func(d draft, id partyID) []draft { return then(d, fx.into(d, id)) })
}

// into is where a thing lands that goes to the party: in a space, at the actor's feet.
func (fx *effectGrounder) into(d draft, id partyID) place {
	switch holder := fx.g.parties.instanceOf(d, id); {
	case !fx.g.view.IsSpace(holder):
		return in(holder)
	case d.at == planner.Anywhere:
		return place{kind: floor, holder: holder}
	default:
		return place{spot, holder, d.stand}
	}
}

func (fx *effectGrounder) move(d draft, who partyID, to place, into string) []draft {
	g := fx.g
	return g.drafts.each(g.drafts.locate(d, who), func(d draft) []draft {
		p := d.party(who)
		if p.in.kind == attached {
			return nil
		}
		if p.token.instance != 0 && len(g.rules.Inventories) > 0 {
			d = g.drafts.set(d, variable{kind: inventoryOf, token: p.token.first}, model.Value(slices.Index(g.rules.Inventories, into)))
		}
		if p.in.holder == to.holder {
			// It may go from one of the holder's inventories to another.
			return g.drafts.keep(d, to != nowhere && (into != "" || len(g.view.Class(to.holder).Inventories) > 1))
		}
		return fx.relocate(d, who, to)
	})
}

// relocate takes a party that has been located to another place.
func (fx *effectGrounder) relocate(d draft, who partyID, to place) []draft {
	g := fx.g
	p := *d.party(who)
	if h := p.token.instance; h != 0 && (h == to.holder || g.view.IsFixed(h)) {
		return nil
	}
	if p.token == g.self && to.isHeld() {
		g.gaps.note(d, "acting from inside %s", g.view.ID(to.holder))
	} else if p.token == g.self {
		to = place{kind: floor, holder: to.holder}
	}
	d = g.drafts.addCount(d, p.token, p.in, -1)
	if p.in = to; to != nowhere {
		d = g.drafts.addCount(d, p.token, to, 1)
	}
	return g.drafts.only(g.drafts.setParty(d, who, p))
}

func (fx *effectGrounder) destroy(d draft, who partyID) []draft {
	g := fx.g
	if g.view.IsSpace(d.party(who).token.instance) {
		return nil
	}
	return g.drafts.each(g.drafts.locate(d, who), func(d draft) []draft {
		p := *d.party(who)
		p.gone = true
		return g.drafts.only(fx.remove(g.drafts.setParty(d, who, p), p.token, p.in, 1))
	})
}

func (fx *effectGrounder) remove(d draft, t *token, from place, n int64) draft {
	g := fx.g
	if len(t.class.Parts) > 0 {
		g.gaps.note(d, "following what becomes of the parts of a %s", t.class.Name)
	}
	if d = g.drafts.addCount(d, t, from, -n); t.instance != 0 {
		d = g.drafts.set(d, variable{kind: existence, token: t.first}, 0)
		d = g.drafts.set(d, variable{kind: remainsOf, token: t.first, place: from}, model.One)
	} else if len(t.class.Inventory) > 0 {
		g.gaps.note(d, "following what a new %s holds", t.class.Name)
	}
	return d
}

func (fx *effectGrounder) create(d draft, e *model.Effect, n int64) []draft {
	g := fx.g
	class := e.Class
	if e.Random {
		g.gaps.note(d, "foreseeing which kind of %s is made", class.Name)
		class = g.rules.Model.Subclasses(class)[0] // As in a rehearsal.
	}
	if len(class.Parts)+len(class.Inventory) > 0 {
		for _, c := range analysis.CreatedWith(class)[1:] {
			g.gaps.unplaced = lists.AppendNew(g.gaps.unplaced, c)
		}
	}
	// Not knowing where it goes matters only if it is ever wanted.
	if e.To.Op == model.OpNearest || e.To.Op == model.OpElse {
		defer func(was bool) { g.gaps.ignored = was }(g.gaps.ignored)
		g.gaps.ignored, g.gaps.unplaced = true, lists.AppendNew(g.gaps.unplaced, class)
	}
	return fx.destination(d, e.To, func(d draft, to place) []draft {
		if to == nowhere {
			return g.drafts.only(d)
		}
		return g.drafts.only(g.drafts.addCount(d, g.classes.of(class).plain(), to, n))
	})
}

func (fx *effectGrounder) assign(d draft, who partyID, e *model.Effect) []draft {
	g := fx.g
	a := e.Attribute
	if t := d.party(who).token; d.lenient && e.Who.Op == model.OpRole && model.Role(e.Who.Value) >= model.It {
		if _, has := t.values.Get(a); !has && (t.instance == 0 || !g.terms.has(t, a)) {
			return g.drafts.only(d)
		}
	}
	if t := d.party(who).token; e.Value.Op == model.OpConstant && t.instance != 0 && len(a.Formulas) == 0 {
		switch {
		case !g.terms.has(t, a):
			return nil
		case e.Has(model.Adds):
			return g.drafts.only(g.drafts.add(d, attributeVariable(t, a), e.Value.Value))
		}
		return g.drafts.only(g.drafts.set(d, attributeVariable(t, a), a.Clamp(e.Value.Value)))
	}
	return fx.assignFormula(d, who, e)
}

func (fx *effectGrounder) assignFormula(d draft, who partyID, e *model.Effect) []draft {
	g := fx.g
	a := e.Attribute
	return g.terms.attribute(d, who, a, true, func(d draft, old term) []draft {
		return g.terms.value(d, e.Value, func(d draft, v term) []draft {
			t := d.party(who).token
			own := attributeVariable(t, a)
			if t.instance != 0 && e.Has(model.Sets) && v.isShiftOf(own) {
				return g.drafts.only(g.drafts.add(d, own, v.at(0)))
			}
			var aimed []draft
			if t.instance != 0 && e.Has(model.Sets) && v.f != nil && v.variable != own && !g.vars.isConstant(v.variable) {
				aimed = g.terms.setToWanted(d, own, v)
			}
			return append(aimed, g.terms.pin(d, v, func(d draft, n model.Value) []draft {
				switch {
				case t.instance == 0 && e.Has(model.Adds):
					return fx.become(d, who, a, old.constant+n)
				case t.instance == 0:
					return fx.become(d, who, a, n)
				case e.Has(model.Adds):
					return g.drafts.only(g.drafts.add(d, own, n))
				case v.f != nil && v.variable == own && n != g.vars.present(own) && (!g.strategy.byCases || len(g.terms.cases(own)) == 0):
					// A formula of the attribute itself is taken to go on as it starts.
					return g.drafts.only(g.drafts.add(d, own, n-g.vars.present(own)))
				}
				return g.drafts.only(g.drafts.set(d, own, a.Clamp(n)))
			})...)
		})
	})
}

// become changes an attribute of a counted thing, which makes it another token.
func (fx *effectGrounder) become(d draft, who partyID, a *model.Attribute, v model.Value) []draft {
	g := fx.g
	p := *d.party(who)
	if !g.rules.Read[a.ID] {
		return g.drafts.only(d)
	}
	old := p.token
	if p.token = g.tokens.variant(d, old.class, old.values.With(a, a.Clamp(v))); p.token == nil {
		return nil
	}
	if p.token != old && p.in != nowhere {
		d = g.drafts.add(d, variable{kind: countOf, token: old, place: p.in}, -model.One)
		d = g.drafts.add(d, variable{kind: countOf, token: p.token, place: p.in}, model.One)
		d.arrivals = append(slices.Clip(d.arrivals), p)
	}
	return g.drafts.only(g.drafts.setParty(d, who, p))
}
