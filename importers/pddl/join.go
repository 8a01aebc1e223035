package pddl

import (
	"fmt"
	"slices"
	"strings"
)

// objectSet is the objects that a parameter can take.
type objectSet struct {
	has     []bool
	objects []int32
}

type objectSets struct {
	*task
	known map[string]*objectSet
}

func (k *objectSets) of(types []string) *objectSet {
	key := strings.Join(types, " ")
	if k.known[key] != nil {
		return k.known[key]
	}
	children := map[string][]string{}
	for name, parents := range k.parents {
		for _, parent := range parents {
			children[parent] = append(children[parent], name)
		}
	}
	within := map[string]bool{}
	for todo := slices.Clone(types); len(todo) > 0; todo = todo[1:] {
		if !within[todo[0]] {
			within[todo[0]], todo = true, append(todo, children[todo[0]]...)
		}
	}
	c := &objectSet{has: make([]bool, len(k.objects))}
	for id, o := range k.objects {
		if within["object"] || slices.ContainsFunc(o.types, func(name string) bool { return within[name] }) {
			c.has[id], c.objects = true, append(c.objects, int32(id))
		}
	}
	k.known[key] = c
	return c
}

// joiner finds the arguments with which a schema's preconditions have been reached.
type joiner struct {
	*grounder
	schema   *schema
	domains  []*objectSet
	positive []literal // Its positive preconditions.
	filters  []literal // Equalities, and negations of what never changes.

	binding []int32
	bound   []int32 // The parameters that have a value, in the order they got it.
	joined  []bool  // By positive precondition.
	// The newest atom fills the precondition numbered filled, and no earlier one. So no action is found twice.
	newest int32
	filled int
}

// trigger is a precondition that a new atom may fill.
type trigger struct {
	*joiner
	need int
}

func newJoiner(g *grounder, s *schema, sets *objectSets) *joiner {
	j := &joiner{grounder: g, schema: s, binding: slices.Repeat([]int32{unbound}, len(s.parameters))}
	for _, types := range s.types {
		j.domains = append(j.domains, sets.of(types))
	}
	for _, l := range s.preconditions {
		if l.id == equality || l.negated && !l.fluent {
			j.filters = append(j.filters, l)
		} else if !l.negated {
			j.positive = append(j.positive, l)
		}
	}
	j.joined = make([]bool, len(j.positive))
	return j
}

func fire(triggers []trigger, atom int32) {
	for _, t := range triggers {
		t.newest, t.filled = atom, t.need
		t.try(t.need, atom)
	}
}

// try fills a precondition with an atom, if it fits, and goes on with the others.
func (j *joiner) try(need int, id int32) {
	if !j.canContinue() || id == j.newest && need < j.filled {
		return
	}
	mark, fits := len(j.bound), true
	for i, t := range j.positive[need].terms {
		o := j.atoms[id].objects[i]
		if t < 0 && j.binding[^t] == unbound && j.domains[^t].has[o] {
			j.binding[^t], j.bound = o, append(j.bound, int32(^t))
		}
		if fits = t.object(j.binding) == o; !fits {
			break
		}
	}
	if fits {
		j.joined[need] = true
		j.join()
		j.joined[need] = false
	}
	for _, parameter := range j.bound[mark:] {
		j.binding[parameter] = unbound
	}
	j.bound = j.bound[:mark]
}

func (j *joiner) isBound(l literal) bool {
	return !slices.ContainsFunc(l.terms, func(t term) bool { return t.object(j.binding) == unbound })
}

// join goes on with the precondition that the fewest atoms can fill, and then with the parameters that none
// mentions.
func (j *joiner) join() {
	for _, l := range j.filters {
		if j.isBound(l) && !j.holds(l, j.binding) {
			return
		}
	}
	next, fewest := -1, []int32(nil)
	for i, l := range j.positive {
		if j.joined[i] {
			continue
		}
		if j.isBound(l) {
			if id, found := j.find(l, j.binding); found && (id <= j.newest || !l.fluent) {
				j.try(i, id)
			}
			return
		}
		if atoms := j.candidates(l); next < 0 || len(atoms) < len(fewest) {
			next, fewest = i, atoms
		}
	}
	if next >= 0 {
		for _, id := range fewest {
			j.try(next, id)
		}
		return
	}
	parameter := slices.Index(j.binding, unbound)
	if parameter < 0 {
		j.emit(j.schema, j.binding)
		return
	}
	if j.canContinue() && j.freeChoices() > maxGround {
		j.err = fmt.Errorf("%w: the action %s has more than %d choices of arguments", ErrTooLarge, j.schema.name, maxGround)
	}
	for _, o := range j.domains[parameter].objects {
		if j.binding[parameter] = o; j.canContinue() {
			j.join()
		}
	}
	j.binding[parameter] = unbound
}

// freeChoices counts the ways to fill the unbound parameters, each of which gives an
// action. It is 0 if a filter that is still open may rule some of them out.
func (j *joiner) freeChoices() float64 {
	if slices.ContainsFunc(j.filters, func(l literal) bool { return !j.isBound(l) }) {
		return 0
	}
	choices := 1.0
	for parameter, o := range j.binding {
		if o == unbound {
			choices *= float64(len(j.domains[parameter].objects))
		}
	}
	return choices
}

func (j *joiner) candidates(l literal) []int32 {
	atoms := j.byName[l.id]
	for i, t := range l.terms {
		if o := t.object(j.binding); o != unbound {
			if with := j.byArg[argument{l.id, int32(i), o}]; len(with) < len(atoms) {
				atoms = with
			}
		}
	}
	return atoms
}
