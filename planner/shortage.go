package planner

import "slices"

// maxResources bounds the resources that one pass counts.
const maxResources = 16

// isShortOfSomething reports whether the goal takes more of some resource than there is, as feeding twelve with
// eleven loaves does. A pass would find that out only by trying every order of the steps.
func (s *search) isShortOfSomething(book *recipeBook) bool {
	return slices.ContainsFunc(book.resources(), func(resource []*variable) bool {
		in := map[*variable]bool{}
		for _, v := range resource {
			in[v] = true
		}
		if slices.ContainsFunc(book.gains, func(gains []gain) bool { return netGain(gains, func(v *variable) bool { return in[v] }) > 0 }) {
			return false
		}
		p := book.price(slices.DeleteFunc(slices.Clone(book.scarce), func(v *variable) bool { return in[v] }), resource)
		return !slices.ContainsFunc(s.roots, func(goal []bound) bool { return p.shortfall(goal) <= 0 })
	})
}

func netGain(gains []gain, counts func(*variable) bool) (sum float64) {
	for _, g := range gains {
		if counts(g.v) {
			sum += g.amount
		}
	}
	return sum
}

// resources lists sets of variables whose sum some action lowers: all such pools together, each
// number that nothing raises, and each of those pools.
func (book *recipeBook) resources() (list [][]*variable) {
	var spent []int
	members, seen := map[int][]*variable{}, map[*variable]bool{}
	for _, gains := range book.gains {
		for _, g := range gains {
			pool := g.v.Pool
			switch {
			case pool != 0 && !seen[g.v]:
				seen[g.v], members[pool] = true, append(members[pool], g.v)
			case pool == 0 && !seen[g.v] && g.amount < 0 && book.makers[g.v.index] == nil:
				seen[g.v], list = true, append(list, []*variable{g.v})
			}
			if pool != 0 && g.amount < 0 && netGain(gains, func(v *variable) bool { return v.Pool == pool }) < 0 && !slices.Contains(spent, pool) {
				spent = append(spent, pool)
			}
		}
	}
	var all []*variable
	for _, pool := range spent {
		all, list = append(all, members[pool]...), append(list, members[pool])
	}
	if len(spent) > 1 {
		list = slices.Insert(list, 0, all)
	}
	return list[:min(len(list), maxResources)]
}
