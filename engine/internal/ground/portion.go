package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// mostSizes bounds the different amounts of one class that are tried where a rule
// takes whatever there is.
const mostSizes = 4

// quantity carries a draft on with a portion's count.
func (g *grounder) quantity(d draft, p *model.Portion, then func(draft, int64) []draft) []draft {
	if p.Formula == nil {
		return then(d, p.Quantity)
	}
	return g.value(d, p.Formula, func(d draft, t term) []draft {
		return g.pin(d, t, func(d draft, v model.Value) []draft { return then(d, int64(max(v, 0)/p.Class.Grain)) })
	})
}

func (g *grounder) demands(d draft, service *model.Service) []draft {
	drafts := g.only(d)
	for i := range service.Demands {
		demand := &service.Demands[i]
		drafts = g.each(drafts, func(d draft) []draft {
			from, to := d.roles[demand.From], nowhere
			switch demand.Fate {
			case model.Keep:
				to = in(d.party(from).token.instance)
			case model.Transfer:
				to = g.into(d, d.roles[service.Owner])
			}
			return g.takePortion(d, from, &demand.Portion, to)
		})
	}
	return drafts
}

func (g *grounder) takePortion(d draft, holder partyID, p *model.Portion, to place) (out []draft) {
	take := func(d draft, n int64) []draft { return g.take(d, holder, p, n, to) }
	if !p.All {
		return g.quantity(d, p, take)
	}
	h := g.instanceOf(d, holder)
	if h == 0 {
		return take(d, max(1, int64(startingAmount(d.party(holder).token.class.Inventory, p.Class)/p.Class.Grain)))
	}
	all := variable{kind: amountOf, class: p.Class, place: in(h)}
	exactly := func(n int64) []draft {
		return g.each(g.need(d, all, p.Class.Amount(n), p.Class.Amount(n)), func(d draft) []draft { return take(d, n) })
	}
	if _, most := g.limits(all); g.isSmall(all) && p.Where == nil {
		for n := range max(1, int64(most/model.One)) {
			out = g.drafts.join(out, exactly(n+1))
		}
		return out
	}
	// Either there is as much as now, or at least as much as is wanted somewhere.
	g.doubt(d, "knowing how much %s there will be to take", p.Class.Name)
	now := int64(g.present(all) / p.Class.Grain)
	if now > 0 {
		out = exactly(now)
	}
	for _, n := range g.sizes(p.Class) {
		out = g.drafts.join(out, take(d, n))
	}
	return out
}

func (g *grounder) noteSize(class *model.Class, n int64) {
	if c := g.census(class); n > 0 && len(c.sizes) < mostSizes && !slices.Contains(c.sizes, n) {
		c.sizes = append(c.sizes, n)
		g.renew(&g.sized)
	}
}

// sizes lists how many grains are wanted at a time of a class, or of its kin.
func (g *grounder) sizes(class *model.Class) (list []int64) {
	g.reads(&g.sized)
	for _, c := range g.counted {
		if len(c.sizes) > 0 && (c.class.Is(class) || class.Is(c.class)) {
			for _, n := range c.sizes {
				list = appendNew(list, n)
			}
		}
	}
	if len(list) == 0 {
		return []int64{1}
	}
	return list
}

// take splits a draft by which things of a portion a holder parts with. The world
// takes the oldest, which the rehearsal checks.
func (g *grounder) take(d draft, holder partyID, portion *model.Portion, n int64, to place) []draft {
	p, class := d.party(holder), portion.Class
	from := in(g.instanceOf(d, holder))
	switch {
	case p.gone:
		return nil
	case from == nowhere && class.Amount(n) <= startingAmount(p.token.class.Inventory, class):
		return g.receive(d, p.token.class, class, n, to)
	case from == nowhere:
		return nil
	case from.holder == to.holder && portion.Where == nil:
		return g.need(d, variable{kind: amountOf, class: class, place: from}, class.Amount(n), model.Limit)
	case g.state.IsSpace(from.holder):
		g.doubt(d, "taking things out of the space %s", g.state.ID(from.holder))
	}
	return g.choose(d, g.candidates(class, from.holder), portion.Where, n, from, to)
}

func (g *grounder) choose(d draft, tokens []*token, where *model.Expr, n int64, from, to place) (out []draft) {
	if n == 0 {
		return g.only(d)
	}
	for i, t := range tokens {
		if g.effort <= g.reserve {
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
			g.doubt(d, "making up an amount out of several substances", "")
			least = n
		}
		fits := g.fitsPortion(d, t, from, where)
		for k := most; k >= least && len(fits) > 0; k-- {
			for _, d := range g.each(fits, func(d draft) []draft { return g.needSome(d, t, from, k) }) {
				out = g.drafts.join(out, g.choose(g.part(d, t, k, from, to), tokens[i+1:], where, n-k, from, to))
			}
			if len(out) > mostDrafts || g.effort <= g.reserve {
				g.doubt(draft{}, "weighing so many ways to choose things of class %s", t.class.Name)
				return out
			}
		}
	}
	return out
}

// fitsPortion requires a portion's condition, if there is one, of a token in a place.
func (g *grounder) fitsPortion(d draft, t *token, p place, where *model.Expr) []draft {
	if where == nil {
		return g.only(d)
	}
	it := d.roles[model.It]
	d, id := g.cast(d, t)
	d = g.setParty(d, id, party{token: t, in: p, located: true})
	d.roles[model.It] = id
	out := g.condition(d, where, true)
	for i := range out {
		out[i].roles[model.It] = it
	}
	return out
}

// part hands n of a token over, or removes them.
func (g *grounder) part(d draft, t *token, n int64, from, to place) draft {
	if to == from {
		return d
	}
	if t.instance != 0 {
		var id partyID
		d, id = g.cast(d, t)
		d = g.setParty(d, id, party{token: t, in: to, located: true, gone: to == nowhere})
	}
	if to == nowhere {
		return g.remove(d, t, from, n)
	}
	return g.adjust(g.adjust(d, t, from, -n), t, to, n)
}

// startingAmount is how many of a class are among what a new instance starts with.
func startingAmount(stocks []model.Stock, class *model.Class) (n model.Value) {
	for _, stock := range stocks {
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
			d, n = g.adjust(d, g.census(stock.Class).plain(), to, k), n-k
		}
	}
	return g.only(d)
}

// mix makes as much of a mixture as is wanted somewhere. The world may make more.
func (g *grounder) mix(d draft, holder partyID, mixture *model.Class) (out []draft) {
	g.doubt(d, "knowing how much %s will be mixed", mixture.Name)
	h, shares := g.instanceOf(d, holder), int64(0)
	for _, in := range mixture.Ingredients {
		shares += in.Count
	}
	for _, n := range g.sizes(mixture) {
		drafts := g.keep(d, h != 0)
		for _, in := range mixture.Ingredients {
			used, _ := model.MulDiv(model.Value(n), model.Value(in.Count), model.Value(shares)) // At most n.
			grains := max(1, int64(mixture.Unit.Convert(used, in.Class.Unit)))
			drafts = g.each(drafts, func(d draft) []draft { return g.take(d, holder, &model.Portion{Class: in.Class}, grains, nowhere) })
		}
		for _, d := range drafts {
			out = append(out, g.adjust(d, g.census(mixture).plain(), in(h), n))
		}
	}
	return out
}
