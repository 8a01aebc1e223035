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

// recipe is one way to raise a variable by an amount.
type recipe struct {
	cost, amount float64
	gains        []gain
}

// recipeBook has the recipes of the fetched actions.
type recipeBook struct {
	gains  [][]gain   // Of each possible action.
	makers [][]recipe // By variable's index.
	// made has the variables with recipes, and scarce those of them that aren't in stock, or of which the goal wants more.
	made, scarce []*variable
}

func (s *search) recipes() *recipeBook {
	book := &recipeBook{makers: make([][]recipe, len(s.wants))}
	for _, a := range slices.Backward(s.actions) {
		if !a.possible {
			continue
		}
		gains := s.gains(a)
		book.gains = append(book.gains, gains)
		for _, g := range gains {
			if g.amount <= 0 {
				continue
			}
			if book.makers[g.v.index] == nil {
				book.made = append(book.made, g.v)
			}
			book.makers[g.v.index] = append(book.makers[g.v.index], recipe{float64(a.Cost), g.amount, gains})
		}
	}
	book.scarce = slices.DeleteFunc(slices.Clone(book.made), func(v *variable) bool {
		return v.Start > v.Min && !slices.ContainsFunc(s.roots, func(goal []bound) bool {
			return slices.ContainsFunc(goal, func(b bound) bool { return b.v == v && b.lo > v.Start })
		})
	})
	return book
}

// price raises the prices of some variables as far as their recipes allow. With a resource, a unit of that
// has the price 1 and actions cost nothing, so a price is how much of the resource something takes.
func (book *recipeBook) price(variables, resource []*variable) prices {
	p := prices{of: make([]float64, len(book.makers))}
	for _, v := range resource {
		p.of[v.index] = 1
	}
	for round, rose := 0, true; rose && round < priceRounds; round++ {
		rose = false
		for _, v := range variables {
			best := math.Inf(1)
			for _, r := range book.makers[v.index] {
				left := r.cost
				if resource != nil {
					left = 0
				}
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
	for _, v := range slices.Concat(variables, resource) {
		p.stock += float64(p.of[v.index] * float64(max(v.Start, v.Min)-v.Min))
	}
	return p
}

// setPrices computes up to two price lists. In the second, whatever is in stock at the start is free unless the
// goal wants more of it. That gives the better bound where stock is plentiful.
func (s *search) setPrices(book *recipeBook) {
	s.prices = []prices{book.price(book.made, nil)}
	if len(book.scarce) < len(book.made) {
		s.prices = append(s.prices, book.price(book.scarce, nil))
	}
}

// shortfall is by how much a subgoal's value is certain to exceed that of the start.
func (p *prices) shortfall(goal []bound) float64 {
	const slack = 1e-9 // Far more than rounding can add.
	var total float64
	for _, b := range goal {
		total += float64(p.of[b.v.index] * float64(b.lo-b.v.Min))
	}
	return total - p.stock - float64(slack*(total+p.stock))
}

// potential is a lower bound on what the actions that meet a subgoal cost, without travel.
func (s *search) potential(goal []bound) (best int64) {
	for i := range s.prices {
		if gap := s.prices[i].shortfall(goal); gap > 0 {
			best = max(best, int64(min(math.Ceil(gap), float64(Never/4))))
		}
	}
	return best
}
