package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

// nowhere is the place of what is removed, or goes where it can't be followed.
var nowhere place

func (g *grounder) effect(d draft, e *model.Effect) []draft {
	switch e.Kind {
	case model.Move:
		return g.thing(d, e.Who, func(d draft, who partyID) []draft {
			return g.destination(d, e.To, func(d draft, to place) []draft { return g.move(d, who, to) })
		})
	case model.Destroy:
		return g.thing(d, e.Who, g.destroy)
	case model.Supply:
		return g.destination(d, e.To, func(d draft, to place) []draft {
			return g.take(d, d.roles[model.Self], e.Class, e.Quantity, to)
		})
	case model.Create:
		return g.create(d, e)
	}
	return g.thing(d, e.Who, func(d draft, who partyID) []draft { return g.assign(d, who, e) })
}

func (g *grounder) demand(d draft, demand model.Demand) []draft {
	from, owner := d.roles[demand.From], d.party(d.roles[model.Self])
	to := nowhere
	switch demand.Fate {
	case model.Keep:
		to = in(d.party(from).token.instance)
	case model.Transfer:
		to = g.into(d, owner)
	}
	return g.take(d, from, demand.Class, demand.Quantity, to)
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

func (g *grounder) move(d draft, who partyID, to place) []draft {
	return g.each(g.locate(d, who), func(d draft) []draft {
		p := d.party(who)
		h := p.token.instance
		if p.in.holder == to.holder || h != 0 && (h == to.holder || g.state.IsFixed(h)) {
			return nil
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
	if d = g.adjust(d, t, from, -n); t.instance != 0 {
		d = g.set(d, variable{kind: existence, token: t}, 0)
		d = g.set(d, variable{kind: remainsOf, token: t, place: from}, model.One)
	} else if len(t.class.Inventory) > 0 {
		g.instanceOf(party{token: t})
	}
	return d
}

func (g *grounder) create(d draft, e *model.Effect) []draft {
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
		return []draft{g.adjust(d, g.census(e.Class).tokens[0], to, e.Quantity)}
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
	case from == nowhere && model.Whole(n) <= startingAmount(p.token.class, class):
		return g.receive(d, p.token.class, class, n, to)
	case from == nowhere:
		return nil
	case from.holder == to.holder:
		return g.need(d, variable{kind: amountOf, class: class, place: from}, model.Whole(n), model.Limit)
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
		least, most := int64(1), n
		if t.instance != 0 {
			most = 1
		} else if i < len(tokens)-1 {
			most = min(n, int64(g.supply(t.class)/model.One))
		}
		if i == len(tokens)-1 {
			least = n
		}
		for k := most; k >= least; k-- {
			for _, d := range g.needSome(d, t, from, k) {
				out = append(out, g.choose(g.part(d, t, k, from, to), tokens[i+1:], n-k, from, to)...)
			}
			if g.effort++; len(out) > mostDrafts || g.effort > mostEffort {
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
			n += model.Whole(stock.Count)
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
