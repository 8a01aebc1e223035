package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

// nowhere is the place of what is removed, or goes where it can't be followed.
var nowhere place

func (g *grounder) effects(d draft, effects []*model.Effect, service *model.Service) []draft {
	drafts := []draft{d}
	for _, e := range effects {
		if isGrounded(e) {
			drafts = g.each(drafts, func(d draft) []draft { return g.effect(d, e, service) })
		}
	}
	return drafts
}

func (g *grounder) effect(d draft, e *model.Effect, service *model.Service) []draft {
	branch := func(effects []*model.Effect) func(draft) []draft {
		return func(d draft) []draft { return g.effects(d, effects, service) }
	}
	switch e.Kind {
	case model.If:
		return slices.Concat(g.each(g.condition(d, e.Value, true), branch(e.Do)), g.each(g.unless(d, e.Value), branch(e.Else)))
	case model.Chance:
		g.doubt("foreseeing the chances of the service %s", service.Name)
		return branch(e.Do)(d)
	case model.OneOf:
		var out []draft
		for _, outcome := range e.Do {
			out = append(out, g.effect(d, outcome, service)...)
		}
		return out
	case model.Move:
		return g.thing(d, e.Who, func(d draft, who partyID) []draft {
			return g.destination(d, e.To, func(d draft, to place) []draft { return g.move(d, who, to, e.Into) })
		})
	case model.Destroy:
		return g.thing(d, e.Who, g.destroy)
	case model.Supply, model.Discard:
		return g.thing(d, e.From, func(d draft, from partyID) []draft {
			take := func(d draft, to place) []draft {
				return g.quantity(d, e.Portion, func(d draft, n int64) []draft { return g.take(d, from, e.Class, n, to) })
			}
			if e.To == nil {
				return take(d, nowhere)
			}
			return g.destination(d, e.To, take)
		})
	case model.Create:
		return g.quantity(d, e.Portion, func(d draft, n int64) []draft { return g.create(d, e, n) })
	}
	return g.thing(d, e.Who, func(d draft, who partyID) []draft { return g.assign(d, who, e) })
}

// quantity carries a draft on with a portion's count. Which things fit the
// portion is left to the rehearsal.
func (g *grounder) quantity(d draft, p model.Portion, then func(draft, int64) []draft) []draft {
	if p.Formula == nil {
		return then(d, max(p.Quantity, int64(model.Bool(p.All))))
	}
	return g.value(d, p.Formula, func(d draft, t term) []draft {
		return g.pin(d, t, func(d draft, v model.Value) []draft { return then(d, int64(max(v, 0)/p.Class.Grain)) })
	})
}

func (g *grounder) demand(d draft, demand model.Demand, service *model.Service) []draft {
	from, owner := d.roles[demand.From], d.party(d.roles[service.Owner])
	to := nowhere
	switch demand.Fate {
	case model.Keep:
		to = in(d.party(from).token.instance)
	case model.Transfer:
		to = g.into(d, owner)
	}
	return g.quantity(d, demand.Portion, func(d draft, n int64) []draft { return g.take(d, from, demand.Class, n, to) })
}

func (g *grounder) destination(d draft, e *model.Expr, then func(draft, place) []draft) []draft {
	return g.thing(d, e, func(d draft, id partyID) []draft { return then(d, g.into(d, d.party(id))) })
}

// into is where a thing lands that goes to the party: in a space, at the actor's feet.
func (g *grounder) into(d draft, p party) place {
	switch holder := g.instanceOf(p); {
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
		h := p.token.instance
		if h != 0 && (h == to.holder || g.state.IsFixed(h) || g.state.IsPart(h)) {
			return nil
		}
		if p.in.holder == to.holder {
			// It may go from one of the holder's inventories to another.
			return keep(d, to != nowhere && (into != "" || len(g.state.Class(to.holder).Inventories) > 1))
		}
		if p.token == g.self && to.kind == inside {
			g.doubt("acting from inside %s", g.state.ID(to.holder))
		} else if p.token == g.self {
			to = place{kind: floor, holder: to.holder}
		}
		d = g.adjust(d, p.token, p.in, -1)
		if p.in = to; to != nowhere {
			d = g.adjust(d, p.token, to, 1)
		}
		return []draft{d.setParty(who, p)}
	})
}

func (g *grounder) destroy(d draft, who partyID) []draft {
	if g.state.IsSpace(d.party(who).token.instance) {
		return nil
	}
	return g.each(g.locate(d, who), func(d draft) []draft {
		p := d.party(who)
		p.gone = true
		return []draft{g.remove(d.setParty(who, p), p.token, p.in, 1)}
	})
}

func (g *grounder) remove(d draft, t *token, from place, n int64) draft {
	if g.state.IsPart(t.instance) || len(t.class.Parts) > 0 {
		g.doubt("following what becomes of parts")
	}
	if d = g.adjust(d, t, from, -n); t.instance != 0 {
		d = g.set(d, variable{kind: existence, token: t}, 0)
		d = g.set(d, variable{kind: remainsOf, token: t, place: from}, model.One)
	} else if len(t.class.Inventory) > 0 {
		g.instanceOf(party{token: t})
	}
	return d
}

func (g *grounder) create(d draft, e *model.Effect, n int64) []draft {
	for c := range broughtBy(e.Class) {
		if c != e.Class && !slices.Contains(g.strays, c) {
			g.strays = append(g.strays, c)
		}
	}
	doubts := len(g.doubts)
	out := g.destination(d, e.To, func(d draft, to place) []draft {
		if to == nowhere {
			return []draft{d}
		}
		return []draft{g.adjust(d, g.census(e.Class).tokens[0], to, n)}
	})
	// Not knowing where it goes matters only if it is ever wanted.
	if e.To.Op == model.OpNearest || e.To.Op == model.OpElse {
		if g.doubts = g.doubts[:doubts]; !slices.Contains(g.strays, e.Class) {
			g.strays = append(g.strays, e.Class)
		}
	}
	return out
}

// take splits a draft by which things of a class a holder parts with. The world
// takes the oldest, which the rehearsal checks.
func (g *grounder) take(d draft, holder partyID, class *model.Class, n int64, to place) []draft {
	p := d.party(holder)
	from := in(g.instanceOf(p))
	switch {
	case p.gone:
		return nil
	case from == nowhere && class.Amount(n) <= startingAmount(p.token.class, class):
		return g.receive(d, p.token.class, class, n, to)
	case from == nowhere:
		return nil
	case from.holder == to.holder:
		return g.need(d, variable{kind: amountOf, class: class, place: from}, class.Amount(n), model.Limit)
	case g.state.IsSpace(from.holder):
		g.doubt("taking things out of the space %s", g.state.ID(from.holder))
	}
	return g.choose(d, g.candidates(class, from), n, from, to)
}

func (g *grounder) choose(d draft, tokens []*token, n int64, from, to place) (out []draft) {
	if n == 0 {
		return []draft{d}
	}
	for i, t := range tokens {
		if g.effort <= 0 {
			return nil
		}
		least, most := int64(1), n
		if t.instance != 0 {
			most = 1
		} else if i < len(tokens)-1 {
			most = min(n, int64(g.supply(t.class)/t.class.Grain))
		}
		if i == len(tokens)-1 {
			least = n
		}
		if t.class.Unit != nil && len(tokens) > 1 {
			g.doubt("making up an amount out of several substances")
			least = n
		}
		for k := most; k >= least; k-- {
			for _, d := range g.needSome(d, t, from, k) {
				out = append(out, g.choose(g.part(d, t, k, from, to), tokens[i+1:], n-k, from, to)...)
			}
			if len(out) > mostDrafts || g.effort <= 0 {
				g.doubt("weighing so many ways to choose %d of class %s", n, t.class.Name)
				return out
			}
		}
	}
	return out
}

// part hands n of a token over, or removes them.
func (g *grounder) part(d draft, t *token, n int64, from, to place) draft {
	if t.instance != 0 {
		var id partyID
		d, id = d.cast(t)
		d = d.setParty(id, party{token: t, in: to, located: true, gone: to == nowhere})
	}
	if to == nowhere {
		return g.remove(d, t, from, n)
	}
	return g.adjust(g.adjust(d, t, from, -n), t, to, n)
}

// startingAmount is how many of a class a new instance of the holder holds.
func startingAmount(holder, class *model.Class) (n model.Value) {
	for _, stock := range holder.Inventory {
		if stock.Class.Is(class) {
			n += stock.Class.Amount(stock.Count)
		}
	}
	return n
}

// receive takes things out of a holder that the plan has made, as if it were new.
func (g *grounder) receive(d draft, holder, class *model.Class, n int64, to place) []draft {
	for _, stock := range holder.Inventory {
		if k := min(n, stock.Count); stock.Class.Is(class) && k > 0 && to != nowhere {
			d, n = g.adjust(d, g.census(stock.Class).tokens[0], to, k), n-k
		}
	}
	return []draft{d}
}

func (g *grounder) assign(d draft, who partyID, e *model.Effect) []draft {
	a := e.Attribute
	return g.attribute(d, who, a, true, func(d draft, old term) []draft {
		return g.value(d, e.Value, func(d draft, v term) []draft {
			t := d.party(who).token
			own := variable{token: t, attribute: a}
			if t.instance != 0 && e.Kind == model.Set && v.isShiftOf(own) {
				return []draft{g.add(d, own, v.at(0))}
			}
			return g.pin(d, v, func(d draft, n model.Value) []draft {
				switch {
				case t.instance == 0 && e.Kind == model.Add:
					return g.become(d, who, a, old.constant+n)
				case t.instance == 0:
					return g.become(d, who, a, n)
				case e.Kind == model.Add:
					return []draft{g.add(d, own, n)}
				case v.f != nil && v.variable == own && n != g.present(own):
					// A formula of the attribute itself is taken to go on as it starts.
					return []draft{g.add(d, own, n-g.present(own))}
				}
				return []draft{g.set(d, own, a.Clamp(n))}
			})
		})
	})
}

// become changes an attribute of a counted thing, which makes it another token.
func (g *grounder) become(d draft, who partyID, a *model.Attribute, v model.Value) []draft {
	p := d.party(who)
	if !g.read[a.ID] {
		return []draft{d}
	}
	old := p.token
	if p.token = g.kind(old.class, old.values.With(a, a.Clamp(v))); p.token == nil {
		return nil
	}
	if p.token != old && p.in != nowhere {
		d = g.add(d, variable{kind: countOf, token: old, place: p.in}, -model.One)
		d = g.add(d, variable{kind: countOf, token: p.token, place: p.in}, model.One)
		d.arrivals = append(slices.Clip(d.arrivals), p)
	}
	return []draft{d.setParty(who, p)}
}
