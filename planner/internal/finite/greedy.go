package finite

import "slices"

// greedy is a greedy best-first search for any plan. It alternates between queues: by the length of the relaxed
// plan (h-FF), by the sum of the facts' costs (h-add), by novelty, which gets it off a plateau, and by the pattern
// databases once there are any.
type greedy struct {
	*regressor
	store *store
	// databases are those of A*, once that has begun. They know more dead ends.
	databases *databases
	factCost  []int64 // By fact: its additive cost.
	supporter []int32 // By fact: the op that gives it that.
	open      [4]queue
	turn      int
	levels    map[int64]bitset
	current   subgoal

	counted []uint32 // By op: the last relaxed plan that it was in.
	plans   uint32
	stack   []int32
}

func newGreedy(m *model) *greedy {
	g := &greedy{
		regressor: newRegressor(m), store: newStore(m), supporter: slices.Repeat([]int32{free}, m.facts()),
		levels: map[int64]bitset{}, current: m.newSubgoal(), counted: make([]uint32, len(m.ops)),
	}
	// Steps count alike, but for a slight preference for the cheap ones.
	maxCost := int64(1)
	for _, o := range m.ops {
		maxCost = max(maxCost, o.cost)
	}
	g.factCost = m.relax(func(o *op) int64 { return 8 + o.cost/(maxCost/8+1) }, sum, g.supporter)
	g.add(m.goal, node{})
	return g
}

func (g *greedy) add(s subgoal, n node) {
	id, isNew := g.store.intern(s)
	if old := g.store.node(id); isNew || n.cost < old.cost && !old.closed {
		*old = n
	}
	if !isNew {
		return
	}
	steps, total := g.relaxedPlan(s)
	if total >= Never {
		return
	}
	if d := g.databases; d != nil {
		h := d.estimate(s)
		if g.work += d.effort; h >= Never {
			return
		}
		g.open[3].Push(entry{h, id, id})
	}
	if g.levels[steps] == nil {
		g.levels[steps] = g.newBitset()
	}
	seen, novel := g.levels[steps], false
	for _, f := range s {
		if f != free && !seen.has(f) {
			seen.add(f)
			novel = true
		}
	}
	// Among equals the oldest comes first.
	g.open[0].Push(entry{steps<<32 + min(total, 1<<31), id, id})
	g.open[1].Push(entry{total, id, id})
	if novel {
		g.open[2].Push(entry{steps, id, id})
	}
}

// relaxedPlan counts the ops that reach the subgoal in the delete relaxation, and adds up the costs of its facts.
func (g *greedy) relaxedPlan(s subgoal) (steps, total int64) {
	g.plans++
	g.stack = g.stack[:0]
	for _, f := range s {
		if f != free {
			g.stack, total = append(g.stack, f), sum(total, g.factCost[f])
		}
	}
	for n := 0; n < len(g.stack); n++ {
		if i := g.supporter[g.stack[n]]; i != free && g.counted[i] != g.plans {
			g.counted[i], g.stack = g.plans, append(g.stack, g.ops[i].needs...)
			steps++
		}
	}
	g.work += int64(200 + 5*len(g.stack))
	return steps, total
}

// step expands a subgoal. When it is done, found says whether plan is one.
func (g *greedy) step() (plan []int32, found, done bool) {
	if len(g.open[0]) == 0 {
		return nil, false, true
	}
	if g.turn = (g.turn + 1) % len(g.open); len(g.open[g.turn]) == 0 {
		return nil, false, false
	}
	id := g.open[g.turn].Pop().id
	n := g.store.node(id)
	if n.closed {
		return nil, false, false
	}
	n.closed = true
	if g.store.unpack(id, g.current); g.holdsAtStart(g.current) {
		for ; id != 0; id = g.store.node(id).rest {
			plan = append(plan, g.store.node(id).op)
		}
		return g.shorten(plan), true, true
	}
	g.each(g.current, func(i int32, child subgoal) {
		g.add(child, node{cost: sum(n.cost, g.ops[i].cost), rest: id, op: i})
	})
	return nil, false, false
}

// shorten removes each step, with those that depend on it, if the goal is still reached without them.
func (m *model) shorten(plan []int32) []int32 {
	const maxSteps = 2000 // The time is quadratic in the length.
	if len(plan) > maxSteps {
		return plan
	}
	before, state := slices.Clone(m.start), m.newSubgoal()
	unmet := func(f int32) bool { return f != free && state[m.varOf[f]] != f }
	apply := func(s subgoal, i int32) {
		for _, f := range m.ops[i].sets {
			s[m.varOf[f]] = f
		}
	}
	var rest []int32
	for n := 0; n < len(plan); {
		copy(state, before)
		rest = rest[:0]
		for _, i := range plan[n+1:] {
			if !slices.ContainsFunc(m.ops[i].needs, unmet) {
				apply(state, i)
				rest = append(rest, i)
			}
		}
		if slices.ContainsFunc(m.goal, unmet) {
			apply(before, plan[n])
			n++
		} else {
			plan = append(plan[:n], rest...)
		}
	}
	return plan
}
