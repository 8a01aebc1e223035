package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

// maxSizes bounds the different amounts of one class that are tried where a rule
// takes whatever there is.
const maxSizes = 4

// portionGrounder grounds what takes some amount of a class out of a holder.
type portionGrounder struct {
	g     *grounder
	sized dependency // Of the amounts that have been asked for.
}

// quantity carries a draft on with a portion's count.
func (pg *portionGrounder) quantity(d draft, p *model.Portion, then func(draft, int64) []draft) []draft {
	if p.Formula == nil {
		return then(d, p.Quantity)
	}
	return pg.g.terms.value(d, p.Formula, func(d draft, t term) []draft {
		return pg.g.terms.pin(d, t, func(d draft, v model.Value) []draft { return then(d, int64(max(v, 0)/p.Class.Grain)) })
	})
}

func (pg *portionGrounder) demands(d draft, service *model.Service) []draft {
	g := pg.g
	drafts := g.drafts.only(d)
	for i := range service.Demands {
		demand := &service.Demands[i]
		drafts = g.drafts.each(drafts, func(d draft) []draft {
			from, to := d.roles[demand.From], nowhere
			switch demand.Fate {
			case model.Keep:
				to = in(d.party(from).token.instance)
			case model.Transfer:
				to = g.effects.into(d, d.roles[service.Owner])
			}
			return pg.takePortion(d, from, &demand.Portion, to)
		})
	}
	return drafts
}

func (pg *portionGrounder) takePortion(d draft, holder partyID, p *model.Portion, to place) (out []draft) {
	g := pg.g
	take := func(d draft, n int64) []draft { return pg.take(d, holder, p, n, to) }
	if !p.All {
		return pg.quantity(d, p, take)
	}
	h := g.parties.instanceOf(d, holder)
	if h == 0 {
		return take(d, max(1, int64(startingAmount(d.party(holder).token.class.Inventory, p.Class)/p.Class.Grain)))
	}
	all := variable{kind: amountOf, class: p.Class, place: in(h)}
	exactly := func(n int64) []draft {
		return g.drafts.each(g.drafts.need(d, all, p.Class.Amount(n), p.Class.Amount(n)), func(d draft) []draft { return take(d, n) })
	}
	if _, most := g.vars.limits(all); g.terms.isSmall(all) && p.Where == nil {
		for n := range max(1, int64(most/model.One)) {
			out = g.mem.drafts.join(out, exactly(n+1))
		}
		return out
	}
	// Either there is as much as now, or at least as much as is wanted somewhere.
	g.gaps.note(d, "knowing how much %s there will be to take", p.Class.Name)
	now := int64(g.vars.present(all) / p.Class.Grain)
	if now > 0 {
		out = exactly(now)
	}
	for _, n := range pg.sizes(p.Class) {
		out = g.mem.drafts.join(out, take(d, n))
	}
	return out
}

func (pg *portionGrounder) noteSize(class *model.Class, n int64) {
	if c := pg.g.classes.of(class); n > 0 && len(c.sizes) < maxSizes && !slices.Contains(c.sizes, n) {
		c.sizes = append(c.sizes, n)
		pg.g.invalidate(&pg.sized)
	}
}

// sizes lists how many grains are wanted at a time of a class, or of its kin.
func (pg *portionGrounder) sizes(class *model.Class) (list []int64) {
	pg.g.dependOn(&pg.sized)
	for _, c := range pg.g.classes.used {
		if len(c.sizes) > 0 && (c.class.Is(class) || class.Is(c.class)) {
			for _, n := range c.sizes {
				list = lists.AppendNew(list, n)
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
func (pg *portionGrounder) take(d draft, holder partyID, portion *model.Portion, n int64, to place) []draft {
	g := pg.g
	p, class := d.party(holder), portion.Class
	from := in(g.parties.instanceOf(d, holder))
	switch {
	case p.gone:
		return nil
	case from == nowhere && class.Amount(n) <= startingAmount(p.token.class.Inventory, class):
		return pg.receive(d, p.token.class, class, n, to)
	case from == nowhere:
		return nil
	case from.holder == to.holder && portion.Where == nil:
		return g.drafts.need(d, variable{kind: amountOf, class: class, place: from}, class.Amount(n), model.Limit)
	case g.view.IsSpace(from.holder):
		g.gaps.note(d, "taking things out of the space %s", g.view.ID(from.holder))
	}
	return pg.choose(d, g.tokens.candidates(class, from.holder), portion.Where, n, from, to)
}

func (pg *portionGrounder) choose(d draft, tokens []*token, where *model.Expr, n int64, from, to place) (out []draft) {
	g := pg.g
	if n == 0 {
		return g.drafts.only(d)
	}
	for i, t := range tokens {
		if g.effort <= g.reserve {
			return nil
		}
		least, most := int64(1), n
		if t.instance != 0 {
			most = 1
		} else if i < len(tokens)-1 {
			most = min(n, int64(g.classes.supply(t.class)/t.class.Grain))
		}
		if i == len(tokens)-1 {
			least = n
		}
		if t.class.Unit != nil && len(tokens) > 1 {
			g.gaps.note(d, "making up an amount out of several substances", "")
			least = n
		}
		fits := pg.fitsPortion(d, t, from, where)
		for k := most; k >= least && len(fits) > 0; k-- {
			for _, d := range g.drafts.each(fits, func(d draft) []draft { return g.drafts.needSome(d, t, from, k) }) {
				out = g.mem.drafts.join(out, pg.choose(pg.handOver(d, t, k, from, to), tokens[i+1:], where, n-k, from, to))
			}
			if len(out) > maxDrafts || g.effort <= g.reserve {
				g.gaps.note(draft{}, "weighing so many ways to choose things of class %s", t.class.Name)
				return out
			}
		}
	}
	return out
}

// fitsPortion requires a portion's condition, if there is one, of a token in a place.
func (pg *portionGrounder) fitsPortion(d draft, t *token, p place, where *model.Expr) []draft {
	g := pg.g
	if where == nil {
		return g.drafts.only(d)
	}
	it := d.roles[model.It]
	d, id := g.drafts.cast(d, t)
	d = g.drafts.setParty(d, id, party{token: t, in: p, located: true})
	d.roles[model.It] = id
	out := g.conditions.ground(d, where, true)
	for i := range out {
		out[i].roles[model.It] = it
	}
	return out
}

// handOver hands n of a token over, or removes them.
func (pg *portionGrounder) handOver(d draft, t *token, n int64, from, to place) draft {
	g := pg.g
	if to == from {
		return d
	}
	if t.instance != 0 {
		var id partyID
		d, id = g.drafts.cast(d, t)
		d = g.drafts.setParty(d, id, party{token: t, in: to, located: true, gone: to == nowhere})
	}
	if to == nowhere {
		return g.effects.remove(d, t, from, n)
	}
	return g.drafts.addCount(g.drafts.addCount(d, t, from, -n), t, to, n)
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
func (pg *portionGrounder) receive(d draft, holder, class *model.Class, n int64, to place) []draft {
	g := pg.g
	for _, stock := range holder.Inventory {
		if k := min(n, stock.Count); stock.Class.Is(class) && k > 0 && to != nowhere {
			d, n = g.drafts.addCount(d, g.classes.of(stock.Class).plain(), to, k), n-k
		}
	}
	return g.drafts.only(d)
}

// mix makes as much of a mixture as is wanted somewhere. The world may make more.
func (pg *portionGrounder) mix(d draft, holder partyID, mixture *model.Class) (out []draft) {
	g := pg.g
	g.gaps.note(d, "knowing how much %s will be mixed", mixture.Name)
	h, shares := g.parties.instanceOf(d, holder), int64(0)
	for _, in := range mixture.Ingredients {
		shares += in.Count
	}
	for _, n := range pg.sizes(mixture) {
		drafts := g.drafts.keep(d, h != 0)
		for _, in := range mixture.Ingredients {
			used, _ := model.MulDiv(model.Value(n), model.Value(in.Count), model.Value(shares)) // At most n.
			grains := max(1, int64(mixture.Unit.Convert(used, in.Class.Unit)))
			drafts = g.drafts.each(drafts, func(d draft) []draft { return pg.take(d, holder, &model.Portion{Class: in.Class}, grains, nowhere) })
		}
		for _, d := range drafts {
			out = append(out, g.drafts.addCount(d, g.classes.of(mixture).plain(), in(h), n))
		}
	}
	return out
}

func (pg *portionGrounder) someOfEachDemand(d draft, service *model.Service) []draft {
	g := pg.g
	drafts := g.drafts.only(d)
	for _, demand := range service.Demands {
		drafts = g.drafts.each(drafts, func(d draft) []draft {
			if h := g.parties.instanceOf(d, d.roles[demand.From]); h != 0 {
				return g.drafts.need(d, variable{kind: amountOf, class: demand.Class, place: in(h)}, demand.Class.Grain, model.Limit)
			}
			return g.drafts.only(d)
		})
	}
	return drafts
}

// demandsMet requires what a service demands to be there, and takes none of it.
func (pg *portionGrounder) demandsMet(d draft, service *model.Service) []draft {
	drafts := pg.demands(d, service)
	for i := range drafts {
		drafts[i].effects, drafts[i].arrivals, drafts[i].parties = d.effects, d.arrivals, d.parties
	}
	return drafts
}
