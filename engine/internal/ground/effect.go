package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

// nowhere is the place of what is removed, or goes where it can't be followed.
var nowhere place

func (g *grounder) effects(d draft, effects []*model.Effect, service *model.Service) []draft {
	drafts := g.only(d)
	for _, e := range effects {
		drafts = g.each(drafts, func(d draft) []draft { return g.effect(d, e, service) })
	}
	return drafts
}

func (g *grounder) effect(d draft, e *model.Effect, service *model.Service) []draft {
	// A long draft takes long to copy.
	if g.effort -= len(d.effects) / 16; !g.spend() {
		return nil
	}
	branch := func(effects []*model.Effect) func(draft) []draft {
		return func(d draft) []draft { return g.effects(d, effects, service) }
	}
	switch e.Kind {
	case model.Set, model.Add:
		return g.thing(d, e.Who, func(d draft, who partyID) []draft { return g.assign(d, who, e) })
	case model.Flow:
		return g.thing(d, e.From, func(d draft, from partyID) []draft {
			return g.thing(d, e.To, func(d draft, to partyID) []draft { return g.flow(d, from, to, e) })
		})
	case model.If:
		return slices.Concat(g.each(g.condition(d, e.Value, true), branch(e.Do)), g.each(g.unless(d, e.Value), branch(e.Else)))
	case model.Chance:
		g.doubt(d, "foreseeing the chances of the service %s", service.Name)
		return branch(e.Do)(d)
	case model.OneOf:
		var out []draft
		for _, outcome := range e.Do {
			out = g.drafts.join(out, g.effect(d, outcome, service))
		}
		return out
	case model.Each:
		return g.forEach(d, e, service)
	case model.After, model.Perform:
		return g.only(d.putOff(e, service))
	case model.Move:
		return g.thing(d, e.Who, func(d draft, who partyID) []draft {
			return g.destination(d, e.To, func(d draft, to place) []draft { return g.move(d, who, to, e.Into) })
		})
	case model.Destroy:
		return g.thing(d, e.Who, g.destroy)
	case model.Supply, model.Discard:
		return g.thing(d, e.From, func(d draft, from partyID) []draft {
			if e.To == nil {
				return g.takePortion(d, from, &e.Portion, nowhere)
			}
			return g.destination(d, e.To, func(d draft, to place) []draft { return g.takePortion(d, from, &e.Portion, to) })
		})
	case model.Create:
		return g.quantity(d, &e.Portion, func(d draft, n int64) []draft { return g.create(d, e, n) })
	case model.Mix:
		return g.thing(d, e.From, func(d draft, holder partyID) []draft { return g.mix(d, holder, e.Class) })
	}
	return g.restructure(d, e, service)
}

func (g *grounder) destination(d draft, e *model.Expr, then func(draft, place) []draft) []draft {
	return g.thing(d, e, func(d draft, id partyID) []draft { return then(d, g.into(d, id)) })
}

// into is where a thing lands that goes to the party: in a space, at the actor's feet.
func (g *grounder) into(d draft, id partyID) place {
	switch holder := g.instanceOf(d, id); {
	case !g.state.IsSpace(holder):
		return in(holder)
	case d.at == planner.Anywhere:
		return place{kind: floor, holder: holder}
	default:
		return place{spot, holder, d.stand}
	}
}

func (g *grounder) move(d draft, who partyID, to place, into string) []draft {
	return g.each(g.locate(d, who), func(d draft) []draft {
		p := d.party(who)
		if p.in.kind == attached {
			return nil
		}
		if p.token.instance != 0 && len(g.inventories) > 0 {
			d = g.set(d, variable{kind: stowage, token: p.token.first}, model.Value(slices.Index(g.inventories, into)))
		}
		if p.in.holder == to.holder {
			// It may go from one of the holder's inventories to another.
			return g.keep(d, to != nowhere && (into != "" || len(g.state.Class(to.holder).Inventories) > 1))
		}
		return g.shift(d, who, to)
	})
}

// shift takes a party that has been located to another place.
func (g *grounder) shift(d draft, who partyID, to place) []draft {
	p := *d.party(who)
	if h := p.token.instance; h != 0 && (h == to.holder || g.state.IsFixed(h)) {
		return nil
	}
	if p.token == g.self && to.isHeld() {
		g.doubt(d, "acting from inside %s", g.state.ID(to.holder))
	} else if p.token == g.self {
		to = place{kind: floor, holder: to.holder}
	}
	d = g.adjust(d, p.token, p.in, -1)
	if p.in = to; to != nowhere {
		d = g.adjust(d, p.token, to, 1)
	}
	return g.only(g.setParty(d, who, p))
}

func (g *grounder) destroy(d draft, who partyID) []draft {
	if g.state.IsSpace(d.party(who).token.instance) {
		return nil
	}
	return g.each(g.locate(d, who), func(d draft) []draft {
		p := *d.party(who)
		p.gone = true
		return g.only(g.remove(g.setParty(d, who, p), p.token, p.in, 1))
	})
}

func (g *grounder) remove(d draft, t *token, from place, n int64) draft {
	if len(t.class.Parts) > 0 {
		g.doubt(d, "following what becomes of the parts of a %s", t.class.Name)
	}
	if d = g.adjust(d, t, from, -n); t.instance != 0 {
		d = g.set(d, variable{kind: existence, token: t.first}, 0)
		d = g.set(d, variable{kind: remainsOf, token: t.first, place: from}, model.One)
	} else if len(t.class.Inventory) > 0 {
		g.doubt(d, "following what a new %s holds", t.class.Name)
	}
	return d
}

func (g *grounder) create(d draft, e *model.Effect, n int64) []draft {
	class := e.Class
	if e.Random {
		g.doubt(d, "foreseeing which kind of %s is made", class.Name)
		class = g.model.Subclasses(class)[0] // As in a rehearsal.
	}
	if len(class.Parts)+len(class.Inventory) > 0 {
		for _, c := range broughtBy(class)[1:] {
			g.strays = appendNew(g.strays, c)
		}
	}
	// Not knowing where it goes matters only if it is ever wanted.
	if e.To.Op == model.OpNearest || e.To.Op == model.OpElse {
		defer func(was bool) { g.carefree = was }(g.carefree)
		g.carefree, g.strays = true, appendNew(g.strays, class)
	}
	return g.destination(d, e.To, func(d draft, to place) []draft {
		if to == nowhere {
			return g.only(d)
		}
		return g.only(g.adjust(d, g.census(class).plain(), to, n))
	})
}

func (g *grounder) assign(d draft, who partyID, e *model.Effect) []draft {
	a := e.Attribute
	if t := d.party(who).token; d.lenient && e.Who.Op == model.OpRole && model.Role(e.Who.Value) >= model.It {
		if _, has := t.values.Get(a); !has && (t.instance == 0 || !g.has(t, a)) {
			return g.only(d)
		}
	}
	if t := d.party(who).token; e.Value.Op == model.OpConstant && t.instance != 0 && len(a.Formulas) == 0 {
		switch {
		case !g.has(t, a):
			return nil
		case e.Kind == model.Add:
			return g.only(g.add(d, attributeVariable(t, a), e.Value.Value))
		}
		return g.only(g.set(d, attributeVariable(t, a), a.Clamp(e.Value.Value)))
	}
	return g.assignFormula(d, who, e)
}

func (g *grounder) assignFormula(d draft, who partyID, e *model.Effect) []draft {
	a := e.Attribute
	return g.attribute(d, who, a, true, func(d draft, old term) []draft {
		return g.value(d, e.Value, func(d draft, v term) []draft {
			t := d.party(who).token
			own := attributeVariable(t, a)
			if t.instance != 0 && e.Kind == model.Set && v.isShiftOf(own) {
				return g.only(g.add(d, own, v.at(0)))
			}
			var aimed []draft
			if t.instance != 0 && e.Kind == model.Set && v.f != nil && v.variable != own && !g.isConstant(v.variable) {
				aimed = g.aim(d, own, v)
			}
			return append(aimed, g.pin(d, v, func(d draft, n model.Value) []draft {
				switch {
				case t.instance == 0 && e.Kind == model.Add:
					return g.become(d, who, a, old.constant+n)
				case t.instance == 0:
					return g.become(d, who, a, n)
				case e.Kind == model.Add:
					return g.only(g.add(d, own, n))
				case v.f != nil && v.variable == own && n != g.present(own) && (!g.casewise || len(g.cases(own)) == 0):
					// A formula of the attribute itself is taken to go on as it starts.
					return g.only(g.add(d, own, n-g.present(own)))
				}
				return g.only(g.set(d, own, a.Clamp(n)))
			})...)
		})
	})
}

// become changes an attribute of a counted thing, which makes it another token.
func (g *grounder) become(d draft, who partyID, a *model.Attribute, v model.Value) []draft {
	p := *d.party(who)
	if !g.read[a.ID] {
		return g.only(d)
	}
	old := p.token
	if p.token = g.kind(d, old.class, old.values.With(a, a.Clamp(v))); p.token == nil {
		return nil
	}
	if p.token != old && p.in != nowhere {
		d = g.add(d, variable{kind: countOf, token: old, place: p.in}, -model.One)
		d = g.add(d, variable{kind: countOf, token: p.token, place: p.in}, model.One)
		d.arrivals = append(slices.Clip(d.arrivals), p)
	}
	return g.only(g.setParty(d, who, p))
}
