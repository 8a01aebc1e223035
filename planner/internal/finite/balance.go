package finite

import (
	"cmp"
	"slices"
)

// prime is the modulus of all weights. A sum that never changes doesn't change
// modulo a prime either, and there nothing overflows or rounds.
const prime = 1<<31 - 1

// maxWeights bounds the memory of the balances.
const maxWeights = 1 << 22

// balance is a linear invariant: a weight for each fact, such that the facts of every reachable state add up to 0.
// A lift's load minus its passengers is one. Mutexes can't express that, and without it regression wastes most of
// its time on loads that no set of passengers has.
type balance struct {
	vars    []int32 // Those with any weight.
	weights []int64 // By fact.
}

// linearSum is a linear combination of facts' weights, sorted by fact.
type linearSum []term

type term struct {
	fact   int32
	factor int64
}

// solver finds the balances by Gaussian elimination.
type solver struct {
	solved []bool
	as     []linearSum // By solved fact: its weight in terms of others'.
	work   int64
}

// resolve rewrites a sum in terms of the facts that aren't solved.
func (x *solver) resolve(in linearSum) (out linearSum) {
	for _, s := range in {
		if !x.solved[s.fact] {
			out = append(out, s)
			continue
		}
		if slices.ContainsFunc(x.as[s.fact], func(t term) bool { return x.solved[t.fact] }) {
			x.as[s.fact] = x.resolve(x.as[s.fact])
		}
		for _, t := range x.as[s.fact] {
			out = append(out, term{t.fact, s.factor * t.factor % prime})
		}
	}
	x.work += int64(50 + 30*len(out))
	slices.SortFunc(out, func(a, b term) int { return cmp.Compare(a.fact, b.fact) })
	merged := out[:0]
	for _, s := range out {
		if last := len(merged) - 1; last >= 0 && merged[last].fact == s.fact {
			merged[last].factor = (merged[last].factor + s.factor) % prime
		} else {
			merged = append(merged, s)
		}
	}
	return slices.DeleteFunc(merged, func(s term) bool { return s.factor == 0 })
}

// equate records that a sum is 0.
func (x *solver) equate(s linearSum) {
	if s = x.resolve(s); len(s) == 0 {
		return
	}
	pivot, rest := s[len(s)-1], s[:len(s)-1]
	// By Fermat, a number to the power of prime-2 is its inverse.
	scale := int64(prime - 1)
	for base, power := pivot.factor, prime-2; power > 0; base, power = base*base%prime, power/2 {
		if power%2 == 1 {
			scale = scale * base % prime
		}
	}
	for i := range rest {
		rest[i].factor = rest[i].factor * scale % prime
	}
	x.solved[pivot.fact], x.as[pivot.fact] = true, rest
}

// findBalances gives none if that would take more than the work allowed.
func (m *model) findBalances(maxWork int64) (balances []balance, work int64) {
	x := &solver{solved: make([]bool, m.facts()), as: make([]linearSum, m.facts())}
	// A variable that is set whatever its value was can't have weights.
	blind := make([]bool, len(m.start))
	for _, o := range m.ops {
		for _, f := range o.sets {
			blind[m.varOf[f]] = blind[m.varOf[f]] || m.factOf(m.varOf[f], o.deletes) == free
		}
	}
	for f := range int32(m.facts()) {
		x.solved[f] = m.atStart(f) || blind[m.varOf[f]] || !m.possible.has(f)
	}
	var change linearSum
	for _, o := range m.ops {
		change = change[:0]
		for _, f := range o.sets {
			change = append(change, term{f, 1})
		}
		for _, f := range o.deletes {
			change = append(change, term{f, prime - 1})
		}
		if x.equate(change); x.work > maxWork {
			return nil, x.work
		}
	}
	// Each fact left unsolved gives one balance, in which it weighs 1.
	position := map[int32]int{}
	for f := range int32(m.facts()) {
		for _, s := range x.resolve(linearSum{{f, 1}}) {
			i, known := position[s.fact]
			if !known && len(balances)*m.facts() > maxWeights {
				continue
			} else if !known {
				i = len(balances)
				position[s.fact], balances = i, append(balances, balance{weights: make([]int64, m.facts())})
			}
			b := &balances[i]
			if b.weights[f] = s.factor; len(b.vars) == 0 || b.vars[len(b.vars)-1] != m.varOf[f] {
				b.vars = append(b.vars, m.varOf[f])
			}
		}
	}
	return balances, x.work
}

// propagate applies a balance to a subgoal in which at most one of its variables is free. It reports whether it
// fixed that one, and whether the subgoal can hold.
func (m *model) propagate(b *balance, s subgoal) (fixed, ok bool) {
	total, open := int64(0), int32(free)
	for _, v := range b.vars {
		switch {
		case s[v] != free:
			total += b.weights[s[v]]
		case open != free:
			return false, true
		default:
			open = v
		}
	}
	lack := (prime - total%prime) % prime
	if open == free {
		return false, lack == 0
	}
	only, end := int32(free), m.first[open+1]
	for f := m.remaining.next(m.first[open], end); f < end; f = m.remaining.next(f+1, end) {
		if b.weights[f] == lack && only != free {
			return false, true
		} else if b.weights[f] == lack {
			only = f
		}
	}
	if s[open] = only; only != free {
		m.remaining.subtract(m.mutex[only])
	}
	return only != free, only != free
}

// adoptBalances keeps the balances that prune something which the mutexes don't, on a few random walks back from
// the goal.
func (m *model) adoptBalances(candidates []balance) (work int64) {
	const walks, steps = 8, 25
	r, chance := newRegressor(m), random(0)
	s, next := m.newSubgoal(), m.newSubgoal()
	var adopted []balance
	for step := 0; step < walks*steps && len(candidates) > 0 && r.work < maxPreparationWork/10; step++ {
		if step%steps == 0 {
			copy(next, m.goal)
		}
		copy(s, next)
		children := 0
		r.each(s, func(_ int32, child subgoal) {
			sound := true
			candidates = slices.DeleteFunc(candidates, func(b balance) bool {
				fixed, ok := m.propagate(&b, child)
				if r.work += int64(len(b.vars)); fixed || !ok {
					adopted, sound = append(adopted, b), sound && ok
				}
				return fixed || !ok
			})
			if children++; sound && chance.below(children) == 0 {
				copy(next, child)
			}
		})
		m.balances = adopted
	}
	return r.work
}
