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
	lmCut      *lmCut // Or nil.
	expanded   *expanded
	symmetries []symmetry

	cuts, subsumptions hitRate
	current, scratch   subgoal
	// No plan that costs this or more is wanted.
	ceiling int64
	// floors records each rise of the lower bound on a plan's cost.
	floors []floorRise
}

type floorRise struct{ floor, work int64 }

// hitRate is the share of recent tries in which a technique helped, in fixed point.
type hitRate int32

const fullRate hitRate = 1 << 16

func (y *hitRate) note(helped bool) {
	if *y -= *y >> 7; helped {
		*y += fullRate >> 7
	}
}

func newAstar(d *databases, l *lmCut, symmetries []symmetry) *astar {
	m := d.model
	a := &astar{
		regressor: newRegressor(m), store: newStore(m), databases: d, lmCut: l,
		expanded: newExpanded(), symmetries: symmetries, current: m.newSubgoal(), scratch: m.newSubgoal(),
		cuts: fullRate / 2, subsumptions: fullRate / 4, ceiling: Never, floors: []floorRise{{}},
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
	return mine > theirs || mine == theirs && a.cuts > fullRate/2
}

func (a *astar) lookUp(n *node, s subgoal) {
	n.h, n.version = max(n.h, a.databases.estimate(s)), a.databases.version
	a.work += a.databases.effort
}

func (a *astar) add(s subgoal, n node) {
	id, isNew := a.store.intern(s)
	old := a.store.node(id)
	if isNew {
		a.lookUp(&n, s)
	} else if n.cost < old.cost {
		n.h, n.version, n.cut = max(n.h, old.h), old.version, old.cut
	} else {
		return
	}
	*old = n
	a.queue(id, old)
}

func (a *astar) queue(id int32, n *node) {
	if n.cost+n.h < a.ceiling && n.cost < Never/2 {
		// Ties go to the lowest estimate. A float's bits sort as its value does.
		a.open.Push(entry{n.cost + n.h, int32(math.Float32bits(float32(n.h))), id})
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
	if a.work += 200; n.closed || e.rank != n.cost+n.h {
		return nil, false, false
	}
	if e.rank > a.floors[len(a.floors)-1].floor {
		a.floors = append(a.floors, floorRise{e.rank, a.total()})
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
			a.add(child, node{cost: n.cost + cost, h: n.h - cost, rest: e.id, op: i})
		})
	}
	return nil, false, false
}

// raise looks for a higher estimate, and reports whether it found one.
func (a *astar) raise(n *node, s subgoal) bool {
	before := n.h
	if n.version != a.databases.version {
		a.lookUp(n, s)
	}
	if l := a.lmCut; l != nil && n.h == before && !n.cut {
		n.h, n.cut = max(n.h, l.estimate(s)), true
		a.work, l.work = a.work+l.work, 0
		a.cuts.note(n.h > before)
	}
	return n.h > before
}

func (a *astar) subsumed(n *node, s subgoal) bool {
	const maxBranches = 1 << 23
	if a.subsumptions < fullRate/32 && a.expanded.work > a.work/16 {
		return false
	}
	found := a.expanded.subsumes(0, s, n.cost)
	// A subgoal that fixes everything subsumes only itself.
	if a.subsumptions.note(found); !found && len(a.expanded.branches) < maxBranches && slices.Contains(s, free) {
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
	original, before := make([]int32, a.facts()), make([]int32, a.facts())
	for f := range original {
		original[f] = int32(f)
	}
	rename := func(facts []int32) (list []int32) {
		for _, f := range facts {
			list = append(list, original[f])
		}
		slices.Sort(list)
		return list
	}
	for _, id := range slices.Backward(path) {
		n := a.store.node(id)
		needs, sets := rename(a.ops[n.op].needs), rename(a.ops[n.op].sets)
		candidates := a.achievers[sets[0]]
		plan = append(plan, candidates[slices.IndexFunc(candidates, func(i int32) bool {
			return slices.Equal(a.ops[i].needs, needs) && slices.Equal(a.ops[i].sets, sets)
		})])
		a.store.unpack(n.rest, a.current)
		a.each(a.current, func(i int32, child subgoal) {
			if i == n.op {
				normalise(child, a.scratch, a.symmetries, func(y *symmetry) {
					copy(before, original)
					for f, g := range y.image {
						original[g] = before[f]
					}
				})
			}
		})
	}
	slices.Reverse(plan)
	return plan
}
