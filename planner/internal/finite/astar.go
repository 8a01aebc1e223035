package finite

import (
	"math"
	"slices"
)

// astar looks for a cheapest plan. Pattern databases judge every subgoal. LM-cut
// and subsumption are dearer, so they look only at those about to be expanded, and
// only for as long as they earn their keep.
type astar struct {
	*regressor
	store      *store
	open       queue
	databases  *databases
	landmarks  *landmarks
	expanded   *expanded
	symmetries []symmetry

	cuts, subsumptions yield
	current, scratch   subgoal
	// No plan costs less than floor, and none that costs ceiling or more is wanted.
	floor, ceiling int64
}

// yield is the share of recent tries in which a tool helped.
type yield int32

const wholeYield yield = 1 << 16

func (y *yield) note(helped bool) {
	if *y -= *y >> 7; helped {
		*y += wholeYield >> 7
	}
}

func newAstar(m *model, symmetries []symmetry) *astar {
	a := &astar{
		regressor: newRegressor(m), store: newStore(m), databases: newDatabases(m), landmarks: newLandmarks(m),
		expanded: newExpanded(), symmetries: symmetries, current: m.newSubgoal(), scratch: m.newSubgoal(),
		cuts: wholeYield / 4, subsumptions: wholeYield / 4, ceiling: Never,
	}
	a.add(m.goal, node{})
	return a
}

// searching is the work done on subgoals, and total includes the learning.
func (a *astar) searching() int64 {
	return a.work + a.databases.work + a.landmarks.work + a.expanded.work
}
func (a *astar) total() int64 { return a.searching() + a.databases.study }

func (a *astar) add(s subgoal, n node) {
	id, isNew := a.store.intern(s)
	old := a.store.node(id)
	if isNew {
		n.guess, n.edition = max(n.guess, a.databases.estimate(s)), a.databases.edition
	} else if n.cost < old.cost {
		n.guess, n.edition, n.cut = max(n.guess, old.guess), old.edition, old.cut
	} else {
		return
	}
	*old = n
	a.queue(id, old)
}

func (a *astar) queue(id int32, n *node) {
	if n.cost+n.guess < a.ceiling && n.cost < Never/2 {
		// Among equals, the least left to do. A float's bits sort as its value does.
		a.open.push(entry{n.cost + n.guess, int32(math.Float32bits(float32(n.guess))), id})
	}
}

// step does a piece of work. When it is done, found says whether plan is one below
// the ceiling.
func (a *astar) step() (plan []int32, found, done bool) {
	if len(a.open) == 0 || a.open[0].rank >= a.ceiling {
		a.floor = a.ceiling
		return nil, false, true
	}
	if d := a.databases; d.rounds == 0 || d.study < a.searching() {
		d.learn()
		return nil, false, false
	}
	e := a.open.pop()
	n, s := a.store.node(e.id), a.current
	if a.work += 200; n.closed || e.rank != n.cost+n.guess {
		return nil, false, false
	}
	a.floor = max(a.floor, e.rank)
	if a.store.unpack(e.id, s); a.holdsAtStart(s) {
		return a.plan(e.id), true, true
	}
	if a.raise(n, s) {
		a.queue(e.id, n)
		return nil, false, false
	}
	if n.closed = true; !a.subsumed(n, s) {
		a.databases.sample(s)
		a.each(s, func(i int32, child subgoal) {
			normalise(child, a.scratch, a.symmetries, nil)
			cost := a.ops[i].cost
			a.add(child, node{cost: n.cost + cost, guess: n.guess - cost, rest: e.id, op: i})
		})
	}
	return nil, false, false
}

// raise looks for a better guess, and reports whether it found one.
func (a *astar) raise(n *node, s subgoal) bool {
	before := n.guess
	if n.edition != a.databases.edition {
		n.guess, n.edition = max(n.guess, a.databases.estimate(s)), a.databases.edition
	}
	if n.guess == before && !n.cut && (a.cuts > wholeYield/8 || a.landmarks.work < a.searching()/16) {
		n.guess, n.cut = max(n.guess, a.landmarks.estimate(s)), true
		a.cuts.note(n.guess > before)
	}
	return n.guess > before
}

func (a *astar) subsumed(n *node, s subgoal) bool {
	const mostBranches = 1 << 23
	if a.subsumptions < wholeYield/32 && a.expanded.work > a.searching()/16 {
		return false
	}
	found := a.expanded.subsumes(0, s, n.cost)
	// A subgoal that fixes everything subsumes only itself.
	if a.subsumptions.note(found); !found && len(a.expanded.branches) < mostBranches && slices.Contains(s, free) {
		a.expanded.add(s, n.cost)
	}
	return found
}

// plan reads off the steps from a node to the goal. Each subgoal on the way was
// renamed by symmetries, so it finds the steps anew under their true names.
func (a *astar) plan(id int32) (plan []int32) {
	var path []int32
	for ; id != 0; id = a.store.node(id).rest {
		path = append(path, id)
	}
	truly, before := make([]int32, a.facts()), make([]int32, a.facts())
	for f := range truly {
		truly[f] = int32(f)
	}
	rename := func(facts []int32) (list []int32) {
		for _, f := range facts {
			list = append(list, truly[f])
		}
		slices.Sort(list)
		return list
	}
	for _, id := range slices.Backward(path) {
		n := a.store.node(id)
		needs, sets := rename(a.ops[n.op].needs), rename(a.ops[n.op].sets)
		twins := a.achievers[sets[0]]
		plan = append(plan, twins[slices.IndexFunc(twins, func(i int32) bool {
			return slices.Equal(a.ops[i].needs, needs) && slices.Equal(a.ops[i].sets, sets)
		})])
		a.store.unpack(n.rest, a.current)
		a.each(a.current, func(i int32, child subgoal) {
			if i == n.op {
				normalise(child, a.scratch, a.symmetries, func(y *symmetry) {
					copy(before, truly)
					for f, g := range y.image {
						truly[g] = before[f]
					}
				})
			}
		})
	}
	slices.Reverse(plan)
	return plan
}
