package finite

import (
	"math/bits"
	"slices"
)

// pairs works out which pairs of facts can be reached together, as h² does.
type pairs struct {
	*model
	together            []bitset // By fact.
	reached, compatible bitset
	used, barred        []bool // By op.
	work                int64
}

func newPairs(m *model) *pairs {
	p := &pairs{model: m, reached: m.newBitset(), compatible: m.newBitset(), used: make([]bool, len(m.ops)), barred: make([]bool, len(m.ops))}
	for range m.facts() {
		p.together = append(p.together, m.newBitset())
	}
	p.work = int64(m.facts() * (50 + 4*len(p.reached)))
	return p
}

func (p *pairs) addStart() {
	for _, f := range p.start {
		p.reached.add(f)
	}
	for _, f := range p.start {
		copy(p.together[f], p.reached)
	}
}

// close applies ops until no new pair turns up. It gives up when canContinue reports false.
func (p *pairs) close(canContinue func() bool) bool {
	for grew := true; grew; {
		grew = false
		// The planner lists actions from the goal backward, so this order converges sooner.
		for i := range slices.Backward(p.ops) {
			if i%256 == 0 && !canContinue() {
				return false
			}
			o := &p.ops[i]
			p.work += 10
			p.used[i] = p.used[i] || !p.barred[i] && !slices.ContainsFunc(o.needs, func(f int32) bool { return !p.together[f].hasAll(o.needs) })
			grew = p.used[i] && p.pairUp(o) || grew
		}
	}
	return true
}

// apply changes p.compatible from what may hold before the op to what may hold after it.
func (p *pairs) apply(o *op) {
	for _, f := range o.sets {
		end := p.first[p.varOf[f]+1]
		for g := p.compatible.next(p.first[p.varOf[f]], end); g < end; g = p.compatible.next(g+1, end) {
			p.compatible.remove(g)
		}
		p.compatible.add(f)
		p.reached.add(f)
	}
}

// pairUp records what holds together after the op, and reports whether any is new.
func (p *pairs) pairUp(o *op) (grew bool) {
	copy(p.compatible, p.reached)
	for _, f := range o.needs {
		for i, word := range p.together[f] {
			p.compatible[i] &= word
		}
	}
	p.apply(o)
	for _, f := range o.sets {
		for i, word := range p.compatible {
			fresh := word &^ p.together[f][i]
			p.together[f][i] |= fresh
			for ; fresh != 0; fresh &= fresh - 1 {
				p.together[i*64+bits.TrailingZeros64(fresh)].add(f)
				grew = true
			}
		}
	}
	p.work += int64(40 + len(p.compatible)*(len(o.needs)+len(o.sets)))
	return grew
}

// findMutexes finds the pairs of facts that never hold together. It drops the ops
// that can never be used, and gives the others the needs that follow from theirs.
func (m *model) findMutexes() (work int64, ok bool) {
	p := newPairs(m)
	if p.addStart(); !p.close(m.canContinue) {
		return p.work, false
	}
	for _, row := range p.together {
		for i := range row {
			row[i] = ^row[i]
		}
	}
	m.mutex, m.possible, m.remaining = p.together, p.reached, m.newBitset()

	kept, s := m.ops[:0], m.newSubgoal()
	for i, o := range m.ops {
		if i%256 == 0 && !m.canContinue() {
			return p.work, false
		}
		if p.used[i] && m.tighten(&o, s) {
			kept = append(kept, o)
		}
	}
	m.ops = kept
	return p.work + int64(len(p.used)*(500+10*len(s))), true
}

// tighten adds to the op's needs the former values of what it sets, where only one
// is possible. It reports whether the needs can hold.
func (m *model) tighten(o *op, s subgoal) bool {
	for v := range s {
		s[v] = free
	}
	for _, f := range o.needs {
		s[m.varOf[f]] = f
	}
	if !m.complete(s) {
		return false
	}
	for _, f := range o.sets {
		if was := s[m.varOf[f]]; was != free && !slices.Contains(o.needs, was) {
			o.needs = append(o.needs, was)
		}
	}
	slices.Sort(o.needs)
	return true
}

// compatibleWith fills a set with the facts that are mutex with none of the given ones.
func (m *model) compatibleWith(set bitset, facts []int32) {
	copy(set, m.possible)
	for _, f := range facts {
		if f != free {
			set.subtract(m.mutex[f])
		}
	}
}

// complete fixes every variable for which the subgoal leaves only one value, and
// reports whether it leaves each of them some.
func (m *model) complete(s subgoal) bool {
	m.compatibleWith(m.remaining, s)
	if m.triples != nil {
		for _, f := range s {
			m.exclude(f, s)
		}
	}
	for again := true; again; {
		again = false
		for v, f := range s {
			if f != free {
				continue
			}
			end := m.first[v+1]
			if f = m.remaining.next(m.first[v], end); f == end {
				return false
			}
			if m.remaining.next(f+1, end) == end {
				s[v], again = f, true
				m.remaining.subtract(m.mutex[f])
				m.exclude(f, s)
			}
		}
		for i := range m.balances {
			fixed, ok := m.propagate(&m.balances[i], s)
			if again = again || fixed; !ok {
				return false
			}
		}
	}
	return !slices.ContainsFunc(s, func(f int32) bool { return f != free && !m.remaining.has(f) })
}
