package finite

import (
	"cmp"
	"slices"
)

// symmetry renames facts in a way that leaves the start, the goal and the ops as
// they are, such as swapping two balls. Renamed subgoals are equally hard to reach.
type symmetry struct {
	image []int32 // By fact.
	moves []move  // The variables that it touches, in order.
}

type move struct{ to, from int32 }

func (y *symmetry) at(s subgoal, mv move) int32 {
	if s[mv.from] == free {
		return free
	}
	return y.image[s[mv.from]]
}

// lowers reports whether renaming makes the subgoal sort earlier.
func (y *symmetry) lowers(s subgoal) bool {
	for _, mv := range y.moves {
		if f := y.at(s, mv); f != s[mv.to] {
			return f < s[mv.to]
		}
	}
	return false
}

// normalise renames s until no symmetry lowers it, so that most subgoals that are
// alike become the same. It tells used, unless that is nil, of each renaming.
func normalise(s, scratch subgoal, symmetries []symmetry, used func(*symmetry)) {
	for again := len(symmetries) > 0; again; {
		again = false
		for i := range symmetries {
			y := &symmetries[i]
			if !y.lowers(s) {
				continue
			}
			copy(scratch, s)
			for _, mv := range y.moves {
				s[mv.to] = y.at(scratch, mv)
			}
			if again = true; used != nil {
				used(y)
			}
		}
	}
}

// colouring has a colour for each fact. Facts of different colours can't be swapped.
type colouring []uint64

// matcher looks for symmetries by colour refinement. It never backtracks, so it can
// miss some, and it checks each one that it finds.
type matcher struct {
	*model
	costs   map[string]int64 // By the ops' signatures.
	work    int64
	maxWork int64
}

func (m *model) findSymmetries(maxWork int64) (found []symmetry, work int64) {
	x := &matcher{model: m, maxWork: maxWork}
	base, facts, orbit := make(colouring, m.facts()), make([]int32, m.facts()), make([]int32, m.facts())
	for f := range int32(m.facts()) {
		facts[f], orbit[f] = f, f
		if m.atStart(f) {
			base[f]++
		}
		if m.goal[m.varOf[f]] == f {
			base[f] += 2
		}
	}
	x.refine(base)
	root := func(f int32) int32 {
		for ; orbit[f] != f; f = orbit[f] {
			orbit[f] = orbit[orbit[f]]
		}
		return f
	}
	// Swaps of neighbours are what lets normalise sort a subgoal.
	last := map[uint64]int32{}
	for _, b := range facts {
		a, seen := last[base[b]]
		if last[base[b]] = b; !seen || !m.possible.has(b) || root(a) == root(b) || x.work > x.maxWork || !m.canContinue() {
			continue
		}
		if y, ok := x.check(x.match(base, a, b)); ok {
			found = append(found, y)
			for f, g := range y.image {
				orbit[root(int32(f))] = root(g)
			}
		}
	}
	return found, x.work
}

// refine splits colours by their neighbours' until no more can be told apart.
func (x *matcher) refine(c colouring) {
	next := make(colouring, len(c))
	for colours := 0; x.work <= x.maxWork && x.canContinue(); {
		for v := range x.start {
			var whole uint64
			for f := x.first[v]; f < x.first[v+1]; f++ {
				whole += mix(c[f])
			}
			for f := x.first[v]; f < x.first[v+1]; f++ {
				next[f] = mix(mix(whole) + c[f])
			}
		}
		for _, o := range x.ops {
			whole := uint64(o.cost)
			for _, f := range o.needs {
				whole += mix(c[f] ^ 1)
			}
			for _, f := range o.sets {
				whole += mix(c[f] ^ 1<<32)
			}
			needed, set := mix(whole), mix(^whole)
			for _, f := range o.needs {
				next[f] += needed
			}
			for _, f := range o.sets {
				next[f] += set
			}
		}
		copy(c, next)
		slices.Sort(next)
		x.work += int64(40*len(x.ops) + 80*len(c))
		before := colours
		if colours = len(slices.Compact(next)); colours == before {
			return
		}
	}
}

// match tries to extend "a becomes b" to all facts, leaving most as they are.
func (x *matcher) match(base colouring, a, b int32) (image []int32) {
	left, right := slices.Clone(base), slices.Clone(base)
	for a != free && x.work <= x.maxWork && x.canContinue() {
		left[a], right[b] = mix(left[a]), mix(right[b])
		x.refine(left)
		x.refine(right)
		moved := map[uint64][]int32{}
		for f := range int32(len(left)) {
			if left[f] != right[f] {
				moved[right[f]] = append(moved[right[f]], f)
			}
		}
		image, a = image[:0], free
		for f := range int32(len(left)) {
			choices := moved[left[f]]
			switch {
			case left[f] == right[f]:
				choices = []int32{f}
			case len(choices) == 0:
				return nil
			case len(choices) > 1 && a == free:
				a, b = f, choices[0]
			}
			image = append(image, choices[0])
		}
	}
	return image
}

// check makes a symmetry of a renaming, if it is one.
func (x *matcher) check(image []int32) (y symmetry, ok bool) {
	if len(slices.Compact(slices.Sorted(slices.Values(image)))) != x.facts() {
		return y, false
	}
	y.image = image
	for v := range int32(len(x.start)) {
		to, touched := x.varOf[image[x.first[v]]], false
		for f := x.first[v]; f < x.first[v+1]; f++ {
			g := image[f]
			if x.varOf[g] != to || x.size(to) != x.size(v) || x.atStart(f) != x.atStart(g) || (x.goal[v] == f) != (x.goal[to] == g) {
				return y, false
			}
			touched = touched || g != f
		}
		if touched {
			y.moves = append(y.moves, move{to, v})
		}
	}
	slices.SortFunc(y.moves, func(a, b move) int { return cmp.Compare(a.to, b.to) })
	return y, x.keepsOps(image)
}

func (x *matcher) keepsOps(image []int32) bool {
	if x.costs == nil {
		x.costs = map[string]int64{}
		for _, o := range x.ops {
			x.costs[signature(o.needs, o.sets)] = o.cost
		}
	}
	moved := func(f int32) bool { return image[f] != f }
	rename := func(facts []int32) []int32 {
		list := make([]int32, len(facts))
		for i, f := range facts {
			list[i] = image[f]
		}
		slices.Sort(list)
		return list
	}
	for _, o := range x.ops {
		if slices.ContainsFunc(o.needs, moved) || slices.ContainsFunc(o.sets, moved) {
			x.work += 300
			if cost, ok := x.costs[signature(rename(o.needs), rename(o.sets))]; !ok || cost != o.cost {
				return false
			}
		}
	}
	return true
}
