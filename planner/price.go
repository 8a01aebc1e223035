package planner

import (
	"math"
	"slices"
)

const (
	// priceNodes is the number of nodes after which a pass computes prices.
	priceNodes = 300
	// priceRounds bounds the depth of recipes that prices see.
	priceRounds = 16
)

// prices is a potential heuristic. It gives each variable a price per unit, such that no action adds more value
// than it costs. A subgoal then costs at least its value minus the start's. Unlike h-max, that adds up all the
// ingredients of a recipe, and theirs in turn.
//
// Products are rounded one by one, since a fused multiply-add would make searches differ between processors.
type prices struct {
	of []float64 // By variable's index.
	// stock is the value of the start, above each variable's minimum.
	stock float64
}

// gain is the most that an action raises a variable, which may be negative.
type gain struct {
	v      *variable
	amount float64
}

func (f *fetcher) gains(a *action) (list []gain) {
	for i, first := range a.Effects {
		v := f.vars[first.Var]
		if v.index < 0 || slices.ContainsFunc(a.Effects[:i], func(e Effect) bool { return e.Var == v.id }) {
			continue
		}
		// Because of clamping, the gain is largest from the lowest value that the action allows.
		before := v.Min
		if n := slices.IndexFunc(a.needs, func(b bound) bool { return b.v == v }); n >= 0 {
			before = a.needs[n].lo
		}
		after := before
		for _, e := range a.Effects[i:] {
			if e.Var == v.id {
				after = v.after(after, e)
			}
		}
		list = append(list, gain{v, float64(after - before)})
	}
	return list
}

// setPrices computes up to two price lists. In the second, whatever is in stock at the start is free unless the
// goal wants more of it. That gives the better bound where stock is plentiful.
func (s *search) setPrices() {
	type recipe struct {
		cost, amount float64
		gains        []gain
	}
	makers := make([][]recipe, len(s.wants))
	var made []*variable
	for _, a := range slices.Backward(s.actions) {
		gains := s.gains(a)
		for _, g := range gains {
			if g.amount <= 0 || !a.possible {
				continue
			}
			if makers[g.v.index] == nil {
				made = append(made, g.v)
			}
			makers[g.v.index] = append(makers[g.v.index], recipe{float64(a.Cost), g.amount, gains})
		}
	}
	price := func(variables []*variable) prices {
		p := prices{of: make([]float64, len(s.wants))}
		for round, rose := 0, true; rose && round < priceRounds; round++ {
			rose = false
			for _, v := range variables {
				best := math.Inf(1)
				for _, r := range makers[v.index] {
					left := r.cost
					for _, g := range r.gains {
						if g.v != v {
							left -= float64(p.of[g.v.index] * g.amount)
						}
					}
					best = min(best, left/r.amount)
				}
				if best > p.of[v.index] && best < float64(Never) {
					p.of[v.index], rose = best, true
				}
			}
		}
		for _, v := range variables {
			p.stock += float64(p.of[v.index] * float64(max(v.Start, v.Min)-v.Min))
		}
		return p
	}
	s.prices = []prices{price(made)}
	scarce := slices.DeleteFunc(slices.Clone(made), func(v *variable) bool {
		return v.Start > v.Min && !slices.ContainsFunc(s.roots, func(goal []bound) bool {
			return slices.ContainsFunc(goal, func(b bound) bool { return b.v == v && b.lo > v.Start })
		})
	})
	if len(scarce) < len(made) {
		s.prices = append(s.prices, price(scarce))
	}
}

// potential is a lower bound on what the actions that meet a subgoal cost, without travel.
func (s *search) potential(goal []bound) (best int64) {
	const slack = 1e-9 // Far more than rounding can add.
	for _, p := range s.prices {
		var total float64
		for _, b := range goal {
			total += float64(p.of[b.v.index] * float64(b.lo-b.v.Min))
		}
		if gap := total - p.stock - float64(slack*(total+p.stock)); gap > 0 {
			best = max(best, int64(min(math.Ceil(gap), float64(Never/4))))
		}
	}
	return best
}
