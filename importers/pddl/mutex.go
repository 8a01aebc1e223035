package pddl

import (
	"cmp"
	"fmt"
	"slices"
)

// The limits on looking for mutex groups. Groups only make the search faster, so it is safe to miss some.
const (
	maxShared     = 3 // Arguments that a group's atoms have in common.
	maxCandidates = 5000
	maxChecks     = 10_000_000
)

// A candidate is a possible invariant. It describes groups of atoms by their predicates and the arguments that
// they share, such as (at ?p *) with (in ?p *): one group for each ?p. Candidates are refined as in Helmert's
// invariant synthesis, but each group is proved on the ground actions.
type candidate []part

type part struct {
	predicate int32
	shared    []int // Positions among its arguments.
}

type shared [maxShared]int32

func (p part) sharedOf(a atom) (objects shared) {
	for i, position := range p.shared {
		objects[i] = a.objects[position]
	}
	return objects
}

type mutexGroup struct {
	atoms   []int32
	shared  []int32
	initial int
	broken  bool
}

type grouper struct {
	*grounder
	candidates []candidate
	seen       map[string]bool
	adders     [][]int32     // By predicate: the actions that add one of its atoms.
	groupOf    []*mutexGroup // By atom, for the candidate that is being proved.
	checks     int
}

// findGroups finds sets of atoms of which at most one holds at any time.
func (g *grounder) findGroups() (groups [][]int32) {
	r := &grouper{grounder: g, seen: map[string]bool{}, adders: make([][]int32, len(g.byName)), groupOf: make([]*mutexGroup, len(g.atoms))}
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
		r.propose(candidate{{predicate: p.id}})
		for counted := 0; counted <= p.arity && p.arity <= maxShared+1; counted++ {
			var positions []int
			for i := range p.arity {
				if i != counted {
					positions = append(positions, i)
				}
			}
			r.propose(candidate{{p.id, positions}})
		}
	}
	for i := 0; i < len(r.candidates) && r.checks < maxChecks && g.ctx.Err() == nil; i++ {
		for _, found := range r.prove(r.candidates[i]) {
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

func (r *grouper) propose(s candidate) {
	slices.SortFunc(s, func(a, b part) int { return cmp.Compare(a.predicate, b.predicate) })
	if key := fmt.Sprint(s); !r.seen[key] && len(s[0].shared) <= maxShared && len(r.candidates) < maxCandidates {
		r.seen[key], r.candidates = true, append(r.candidates, s)
	}
}

// prove lists a candidate's groups, marks those that some action can break, and proposes refined candidates for
// them.
func (r *grouper) prove(s candidate) (groups []*mutexGroup) {
	byShared := map[shared]*mutexGroup{}
	for _, p := range s {
		r.checks += len(r.byName[p.predicate]) + len(r.adders[p.predicate])
		for _, id := range r.byName[p.predicate] {
			key := p.sharedOf(r.atoms[id])
			in := byShared[key]
			if in == nil {
				in = &mutexGroup{shared: slices.Clone(key[:len(p.shared)])}
				byShared[key], groups = in, append(groups, in)
			}
			if r.groupOf[id], in.atoms = in, append(in.atoms, id); id < r.initial {
				in.initial++
			}
		}
	}
	refined := false
	for _, p := range s {
		for _, i := range r.adders[p.predicate] {
			a := &r.actions[i]
			for _, id := range a.adds {
				in := r.groupOf[id]
				if in == nil || in.broken || in.initial > 1 || r.isBalanced(a, id) {
					continue
				}
				in.broken, refined = true, refined || r.refine(s, a, in)
			}
		}
	}
	return groups
}

// isBalanced reports whether an atom that the action adds is the only true one of its group afterwards.
func (r *grouper) isBalanced(a *action, added int32) bool {
	in := r.groupOf[added]
	count := func(atoms []int32) (n int, last int32) {
		for _, id := range atoms {
			if r.groupOf[id] == in {
				n, last = n+1, id
			}
		}
		return n, last
	}
	needed, was := count(a.pre)
	adds, _ := count(a.adds)
	deletes, _ := count(a.deletes)
	// An action that needs two atoms of the group is never applicable.
	return needed > 1 || adds == 1 && (deletes == len(in.atoms)-1 || needed == 1 && (was == added || has(a.deletes, was)))
}

// refine proposes candidates that also have an atom which the action needs and deletes.
func (r *grouper) refine(s candidate, a *action, in *mutexGroup) (proposed bool) {
	for _, id := range a.deletes {
		used := r.atoms[id]
		if !has(a.pre, id) || slices.ContainsFunc(s, func(p part) bool { return p.predicate == used.id }) {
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
