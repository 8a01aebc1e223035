package finite

import (
	"math"
	"slices"
	"sort"
)

// astar looks for a cheapest plan. Pattern databases estimate every subgoal. LM-cut, if it is used, and
// subsumption cost more, so they look only at subgoals that are about to be expanded, and subsumption only while
// it prunes enough.
type astar struct {
	*regressor
	store      *store
	open       queue
	databases  *databases
	landmarks  *landmarks // Or nil.
	expanded   *expanded
	symmetries []symmetry

	cuts, subsumptions yield
	current, scratch   subgoal
	// No plan that costs this or more is wanted.
	ceiling int64
	// floors records each rise of the lower bound on a plan's cost.
	floors []milestone
}

type milestone struct{ floor, work int64 }

// hitRate is the share of recent tries in which a technique helped, in fixed point.
type yield int32

const wholeYield yield = 1 << 16

func (y *yield) note(helped bool) {
	if *y -= *y >> 7; helped {
		*y += wholeYield >> 7
	}
}

func newAstar(d *databases, l *landmarks, symmetries []symmetry) *astar {
	m := d.model
	a := &astar{
		regressor: newRegressor(m), store: newStore(m), databases: d, landmarks: l,
		expanded: newExpanded(), symmetries: symmetries, current: m.newSubgoal(), scratch: m.newSubgoal(),
		cuts: wholeYield / 2, subsumptions: wholeYield / 4, ceiling: Never, floors: []milestone{{}},
	}
	a.add(m.goal, node{})
	return a
}

func (a *astar) total() int64 { return a.work + a.expanded.work }

// floorAt is the lower bound as it was after that much work.
func (a *astar) floorAt(work int64) int64 {
	return a.floors[sort.Search(len(a.floors), func(i int) bool { return a.floors[i].work > work })-1].floor
}

// leads reports whether a search with LM-cut got further than one without for the same work. A tie goes to LM-cut
// if it raises most estimates.
func (a *astar) leads(other *astar) bool {
	work := min(a.total(), other.total())
	mine, theirs := a.floorAt(work), other.floorAt(work)
	return mine > theirs || mine == theirs && a.cuts > wholeYield/2
}

func (a *astar) lookUp(n *node, s subgoal) {
	n.guess, n.edition = max(n.guess, a.databases.estimate(s)), a.databases.edition
	a.work += a.databases.effort
}

func (a *astar) add(s subgoal, n node) {
	id, isNew := a.store.intern(s)
	old := a.store.node(id)
	if isNew {
		a.lookUp(&n, s)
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
		// Ties go to the lowest estimate. A float's bits sort as its value does.
		a.open.Push(entry{n.cost + n.guess, int32(math.Float32bits(float32(n.guess))), id})
	}
}

// step does a piece of work. When it is done, found says whether plan is one below
// the ceiling.
func (a *astar) step() (plan []int32, found, done bool) {
	if len(a.open) == 0 || a.open[0].rank >= a.ceiling {
		return nil, false, true
	}
	e := a.open.Pop()
	n, s := a.store.node(e.id), a.current
	if a.work += 200; n.closed || e.rank != n.cost+n.guess {
		return nil, false, false
	}
	if e.rank > a.floors[len(a.floors)-1].floor {
		a.floors = append(a.floors, milestone{e.rank, a.total()})
	}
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

// raise looks for a higher estimate, and reports whether it found one.
func (a *astar) raise(n *node, s subgoal) bool {
	before := n.guess
	if n.edition != a.databases.edition {
		a.lookUp(n, s)
	}
	if l := a.landmarks; l != nil && n.guess == before && !n.cut {
		n.guess, n.cut = max(n.guess, l.estimate(s)), true
		a.work, l.work = a.work+l.work, 0
		a.cuts.note(n.guess > before)
	}
	return n.guess > before
}

func (a *astar) subsumed(n *node, s subgoal) bool {
	const mostBranches = 1 << 23
	if a.subsumptions < wholeYield/32 && a.expanded.work > a.work/16 {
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
