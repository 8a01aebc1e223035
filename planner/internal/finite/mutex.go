package finite

import (
	"math/bits"
	"slices"
)

// findMutexes works out which pairs of facts can be reached together, as h² does.
// It drops the ops that can never be used, and gives the others the needs that
// follow from theirs. It gives up when going reports false.
func (m *model) findMutexes(going func() bool) (work int64, ok bool) {
	together := make([]bitset, m.facts())
	for f := range together {
		together[f] = m.newBitset()
	}
	m.possible, m.left = m.newBitset(), m.newBitset()
	for _, f := range m.start {
		m.possible.add(f)
	}
	for _, f := range m.start {
		copy(together[f], m.possible)
	}
	used := make([]bool, len(m.ops))
	for grew := true; grew; {
		grew = false
		// The planner lists actions from the goal backward, so this order settles sooner.
		for i := range slices.Backward(m.ops) {
			if i%256 == 0 && !going() {
				return work, false
			}
			o := &m.ops[i]
			if used[i] = used[i] || !slices.ContainsFunc(o.needs, func(f int32) bool { return !together[f].hasAll(o.needs) }); used[i] {
				grew = m.pairUp(o, together) || grew
				work += int64(40 + len(m.left)*(len(o.needs)+len(o.sets)))
			}
		}
	}
	for _, row := range together {
		for i := range row {
			row[i] = ^row[i]
		}
	}
	m.mutex = together

	kept, s := m.ops[:0], m.newSubgoal()
	for i, o := range m.ops {
		if i%256 == 0 && !going() {
			return work, false
		}
		if used[i] && m.tighten(&o, s) {
			kept = append(kept, o)
		}
	}
	m.ops = kept
	return work + int64(len(used)*(500+10*len(s))), true
}

// pairUp records what holds together after the op, and reports whether any is new.
func (m *model) pairUp(o *op, together []bitset) (grew bool) {
	beside := m.left
	copy(beside, m.possible)
	for _, f := range o.needs {
		for i, word := range together[f] {
			beside[i] &= word
		}
	}
	for _, f := range o.sets {
		end := m.first[m.varOf[f]+1]
		for g := beside.next(m.first[m.varOf[f]], end); g < end; g = beside.next(g+1, end) {
			beside.remove(g)
		}
		beside.add(f)
		m.possible.add(f)
	}
	for _, f := range o.sets {
		for i, word := range beside {
			fresh := word &^ together[f][i]
			together[f][i] |= fresh
			for ; fresh != 0; fresh &= fresh - 1 {
				together[i*64+bits.TrailingZeros64(fresh)].add(f)
				grew = true
			}
		}
	}
	return grew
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

// beside fills a set with the facts that can hold beside all the given ones.
func (m *model) beside(set bitset, facts []int32) {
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
	m.beside(m.left, s)
	for again := true; again; {
		again = false
		for v, f := range s {
			if f != free {
				continue
			}
			end := m.first[v+1]
			if f = m.left.next(m.first[v], end); f == end {
				return false
			}
			if m.left.next(f+1, end) == end {
				s[v], again = f, true
				m.left.subtract(m.mutex[f])
			}
		}
	}
	return !slices.ContainsFunc(s, func(f int32) bool { return f != free && !m.left.has(f) })
}

// regressor finds the subgoals that come before a subgoal.
type regressor struct {
	*model
	wanted, allowed bitset
	child           subgoal
	tried           []uint32 // By op: the last call that tried it.
	calls           uint32
	work            int64
}

func newRegressor(m *model) *regressor {
	return &regressor{model: m, wanted: m.newBitset(), allowed: m.newBitset(), child: m.newSubgoal(), tried: make([]uint32, len(m.ops))}
}

// each shows every op that can be the last step to s, with what must hold before
// it. The child is only lent, and visit may change it.
func (r *regressor) each(s subgoal, visit func(op int32, child subgoal)) {
	r.calls++
	r.beside(r.allowed, s)
	clear(r.wanted)
	for _, f := range s {
		if f != free {
			r.wanted.add(f)
		}
	}
	for _, f := range s {
		if f == free {
			continue
		}
		r.work += int64(10 + 6*len(r.achievers[f]))
		for _, i := range r.achievers[f] {
			if r.tried[i] == r.calls {
				continue
			}
			if r.tried[i] = r.calls; r.allowed.hasAll(r.ops[i].after) && r.regress(s, &r.ops[i]) {
				r.work += int64(150 + len(s)*(12+len(r.wanted)))
				visit(i, r.child)
			}
		}
	}
}

func (r *regressor) regress(s subgoal, o *op) bool {
	// What the op leaves alone has to hold beside what it uses up.
	for _, f := range o.sets {
		r.wanted.remove(f)
	}
	clash := slices.ContainsFunc(o.lost, func(f int32) bool { return r.wanted.meets(r.mutex[f]) })
	for _, f := range o.sets {
		if s[r.varOf[f]] == f {
			r.wanted.add(f)
		}
	}
	if clash {
		return false
	}
	copy(r.child, s)
	for _, f := range o.sets {
		r.child[r.varOf[f]] = free
	}
	for _, f := range o.needs {
		r.child[r.varOf[f]] = f
	}
	return r.complete(r.child)
}
