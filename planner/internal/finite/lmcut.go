package finite

import "slices"

// lmCut is the LM-cut heuristic of Helmert and Domshlak. It finds sets of ops of which every relaxed plan uses
// one, and adds up what they cost. In regression the start stays and the goal varies, so the h-max table that it
// begins with is computed only once.
type lmCut struct {
	*model
	base, now relaxation

	goalZone bitset
	goal     []int32
	inCut    []bool // By op.
	stack    []int32
	cut      []int32
	pending  queue
	work     int64
}

// relaxation is an h-max table.
type relaxation struct {
	reach     []int64 // By fact.
	cost      []int64 // By op: what the cuts have left of it.
	costliest []int32 // By op: its most expensive precondition, or free.
}

func newLMCut(m *model) *lmCut {
	l := &lmCut{model: m, inCut: make([]bool, len(m.ops)), goalZone: m.newBitset()}
	r := relaxation{reach: m.relax(func(o *op) int64 { return o.cost }, func(a, b int64) int64 { return max(a, b) }, nil)}
	for _, o := range m.ops {
		r.cost, r.costliest = append(r.cost, o.cost), append(r.costliest, r.costliestOf(o.needs))
	}
	l.base, l.now = r, relaxation{slices.Clone(r.reach), slices.Clone(r.cost), slices.Clone(r.costliest)}
	return l
}

// relax gives the cost of each fact in the delete relaxation, where join combines the costs of an op's needs. It
// notes each fact's best op in by, unless that is nil.
func (m *model) relax(cost func(*op) int64, join func(a, b int64) int64, by []int32) []int64 {
	reach := slices.Repeat([]int64{Never}, m.facts())
	var pending queue
	for _, f := range m.start {
		reach[f] = 0
		pending.Push(entry{id: f})
	}
	waiting, before := make([]int, len(m.ops)), make([]int64, len(m.ops))
	use := func(i int32) {
		total := sum(before[i], cost(&m.ops[i]))
		for _, f := range m.ops[i].sets {
			if total < reach[f] {
				reach[f] = total
				pending.Push(entry{rank: total, id: f})
				if by != nil {
					by[f] = i
				}
			}
		}
	}
	for i, o := range m.ops {
		if waiting[i] = len(o.needs); waiting[i] == 0 {
			use(int32(i))
		}
	}
	for len(pending) > 0 {
		e := pending.Pop()
		if e.rank > reach[e.id] {
			continue
		}
		for _, i := range m.users[e.id] {
			before[i] = join(before[i], e.rank)
			if waiting[i]--; waiting[i] == 0 {
				use(i)
			}
		}
	}
	return reach
}

func (r *relaxation) costliestOf(facts []int32) int32 {
	costliest, best := int32(free), int64(-1)
	for _, f := range facts {
		if r.reach[f] > best {
			costliest, best = f, r.reach[f]
		}
	}
	return costliest
}

// estimate is a lower bound on the cost of reaching the subgoal.
func (l *lmCut) estimate(s subgoal) (total int64) {
	r := &l.now
	copy(r.reach, l.base.reach)
	copy(r.cost, l.base.cost)
	copy(r.costliest, l.base.costliest)
	l.goal, l.work = l.goal[:0], l.work+int64(len(r.cost)+len(r.reach))
	for _, f := range s {
		if f != free && !l.atStart(f) {
			l.goal = append(l.goal, f)
		}
	}
	for {
		last := r.costliestOf(l.goal)
		if last == free || r.reach[last] == 0 || total >= Never/2 {
			return total
		}
		if r.reach[last] >= Never {
			return Never
		}
		l.findCut(last)
		minCost := Never
		for _, i := range l.cut {
			minCost = min(minCost, r.cost[i])
		}
		total = sum(total, minCost)
		l.reduceCosts(minCost)
	}
}

// findCut lists the ops that lead into the goal zone: the facts from which the last one follows at no cost. It
// doesn't check that they can be reached without those facts, which would give slightly better cuts in three times
// the time.
func (l *lmCut) findCut(last int32) {
	r := &l.now
	clear(l.goalZone)
	l.goalZone.add(last)
	l.stack, l.cut = append(l.stack[:0], last), l.cut[:0]
	for n := 0; n < len(l.stack); n++ {
		l.work += int64(10 + 4*len(l.achievers[l.stack[n]]))
		for _, i := range l.achievers[l.stack[n]] {
			if f := r.costliest[i]; r.cost[i] == 0 && f != free && !l.goalZone.has(f) {
				l.goalZone.add(f)
				l.stack = append(l.stack, f)
			}
		}
	}
	for _, f := range l.stack {
		for _, i := range l.achievers[f] {
			if need := r.costliest[i]; (need == free || !l.goalZone.has(need)) && !l.inCut[i] {
				l.cut, l.inCut[i] = append(l.cut, i), true
			}
		}
	}
	for _, i := range l.cut {
		l.inCut[i] = false
	}
}

// reduceCosts takes an amount off the ops of the cut, and brings the table up to date.
func (l *lmCut) reduceCosts(amount int64) {
	r := &l.now
	for _, i := range l.cut {
		r.cost[i] -= amount
		l.lower(i)
	}
	for len(l.pending) > 0 {
		if e := l.pending.Pop(); e.rank == r.reach[e.id] {
			l.work += int64(40 + 3*len(l.users[e.id]))
			for _, i := range l.users[e.id] {
				if r.costliest[i] == e.id {
					l.lower(i)
				}
			}
		}
	}
}

func (l *lmCut) lower(i int32) {
	r, o := &l.now, &l.ops[i]
	total := r.cost[i]
	if r.costliest[i] = r.costliestOf(o.needs); r.costliest[i] != free {
		total = sum(total, r.reach[r.costliest[i]])
	}
	l.work += 20
	for _, f := range o.sets {
		if total < r.reach[f] {
			r.reach[f] = total
			l.pending.Push(entry{rank: total, id: f})
		}
	}
}
