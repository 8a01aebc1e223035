package pddl

import (
	"cmp"
	"fmt"
	"slices"
)

// The limits on looking for groups, which only makes the search faster.
const (
	mostShared = 3 // Arguments that a group's atoms have in common.
	mostShapes = 5000
	mostChecks = 10_000_000
)

// shape describes groups of atoms by their predicates and the arguments that they
// share, such as (at ?p *) with (in ?p *): one group for each ?p. Shapes are refined
// as in Helmert's invariant synthesis, but each group is proved on the ground actions.
type shape []part

type part struct {
	predicate int32
	shared    []int // Positions among its arguments.
}

type shared [mostShared]int32

func (p part) sharedOf(a atom) (objects shared) {
	for i, position := range p.shared {
		objects[i] = a.objects[position]
	}
	return objects
}

type group struct {
	atoms   []int32
	shared  []int32
	initial int
	broken  bool
}

type grouper struct {
	*grounder
	shapes  []shape
	seen    map[string]bool
	adders  [][]int32 // By predicate: the actions that add one of its atoms.
	groupOf []*group  // By atom, for the shape at hand.
	checks  int
}

// findGroups finds sets of atoms of which at most one holds at any time.
func (g *grounder) findGroups() (groups [][]int32) {
	r := &grouper{grounder: g, seen: map[string]bool{}, adders: make([][]int32, len(g.byName)), groupOf: make([]*group, len(g.atoms))}
	for i, a := range g.actions {
		for _, id := range a.adds {
			if list := &r.adders[g.atoms[id].id]; len(*list) == 0 || (*list)[len(*list)-1] != int32(i) {
				*list = append(*list, int32(i))
			}
		}
	}
	for _, atoms := range g.byName {
		if len(atoms) == 0 || !g.atoms[atoms[0]].fluent {
			continue
		}
		p := g.atoms[atoms[0]].predicate
		r.propose(shape{{predicate: p.id}})
		for counted := 0; counted <= p.arity && p.arity <= mostShared+1; counted++ {
			var positions []int
			for i := range p.arity {
				if i != counted {
					positions = append(positions, i)
				}
			}
			r.propose(shape{{p.id, positions}})
		}
	}
	for i := 0; i < len(r.shapes) && r.checks < mostChecks && g.ctx.Err() == nil; i++ {
		for _, found := range r.prove(r.shapes[i]) {
			if !found.broken && found.initial <= 1 && len(found.atoms) > 1 {
				slices.Sort(found.atoms)
				groups = append(groups, found.atoms)
			}
			for _, id := range found.atoms {
				r.groupOf[id] = nil
			}
		}
	}
	return groups
}

func (r *grouper) propose(s shape) {
	slices.SortFunc(s, func(a, b part) int { return cmp.Compare(a.predicate, b.predicate) })
	if key := fmt.Sprint(s); !r.seen[key] && len(s[0].shared) <= mostShared && len(r.shapes) < mostShapes {
		r.seen[key], r.shapes = true, append(r.shapes, s)
	}
}

// prove lists the shape's groups, marks those that some action can break, and
// proposes larger shapes that may mend them.
func (r *grouper) prove(s shape) (groups []*group) {
	byShared := map[shared]*group{}
	for _, p := range s {
		r.checks += len(r.byName[p.predicate]) + len(r.adders[p.predicate])
		for _, id := range r.byName[p.predicate] {
			key := p.sharedOf(r.atoms[id])
			in := byShared[key]
			if in == nil {
				in = &group{shared: slices.Clone(key[:len(p.shared)])}
				byShared[key], groups = in, append(groups, in)
			}
			if r.groupOf[id], in.atoms = in, append(in.atoms, id); id < r.initial {
				in.initial++
			}
		}
	}
	mended := false
	for _, p := range s {
		for _, i := range r.adders[p.predicate] {
			a := &r.actions[i]
			for _, id := range a.adds {
				in := r.groupOf[id]
				if in == nil || in.broken || in.initial > 1 || r.keeps(a, id) {
					continue
				}
				in.broken, mended = true, mended || r.mend(s, a, in)
			}
		}
	}
	return groups
}

// keeps reports whether an atom that the action adds is alone in its group after it.
func (r *grouper) keeps(a *action, added int32) bool {
	in := r.groupOf[added]
	count := func(atoms []int32) (n int, last int32) {
		for _, id := range atoms {
			if r.groupOf[id] == in {
				n, last = n+1, id
			}
		}
		return n, last
	}
	needed, was := count(a.needs)
	adds, _ := count(a.adds)
	erases, _ := count(a.erases)
	// An action that needs two can't be used.
	return needed > 1 || adds == 1 && (erases == len(in.atoms)-1 || needed == 1 && (was == added || has(a.erases, was)))
}

// mend proposes to add to the shape something that the action uses up.
func (r *grouper) mend(s shape, a *action, in *group) (proposed bool) {
	for _, id := range a.erases {
		used := r.atoms[id]
		if !has(a.needs, id) || slices.ContainsFunc(s, func(p part) bool { return p.predicate == used.id }) {
			continue
		}
		var place func(positions []int)
		place = func(positions []int) {
			if len(positions) == len(in.shared) {
				r.propose(append(slices.Clone(s), part{used.id, slices.Clone(positions)}))
				proposed = true
				return
			}
			for i, o := range used.objects {
				if o == in.shared[len(positions)] && !slices.Contains(positions, i) {
					place(append(positions, i))
				}
			}
		}
		if used.arity <= len(in.shared)+2 {
			place(nil)
		}
	}
	return proposed
}
