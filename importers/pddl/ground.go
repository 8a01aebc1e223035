package pddl

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
)

const (
	// maxGround bounds the ground actions, and also the atoms.
	maxGround = 2_000_000
	// maxLiterals limits the preconditions and effects of all those actions together.
	maxLiterals = 100_000_000
)

// grounder finds the atoms and actions that are reachable in the delete relaxation. It processes each atom once
// and joins it with the earlier ones through an index, so its work grows with the reachable actions and not with
// all choices of arguments.
type grounder struct {
	*task
	ctx      context.Context
	err      error
	polls    int
	literals int

	atoms   []atom
	atomOf  map[string]int32
	initial int32     // How many atoms hold at the start. They come first.
	byName  [][]int32 // By predicate: the atoms processed so far.
	byArg   map[argument][]int32
	actions []action
	buffer  []byte
}

type atom struct {
	*predicate
	objects []int32
}

type argument struct{ predicate, position, object int32 }

// action is a schema with its arguments. Its lists have only atoms that can change.
type action struct {
	schema                     *schema
	args                       []int32
	pre, negPre, adds, deletes []int32
	cost                       amount
}

const unbound = -1

func (t term) object(binding []int32) int32 {
	if t < 0 {
		return binding[^t]
	}
	return int32(t)
}

// key appends a text that stands for the atom under the binding.
func (l literal) key(key []byte, binding []int32) []byte {
	key = binary.AppendUvarint(key, uint64(l.id))
	for _, t := range l.terms {
		key = binary.AppendUvarint(key, uint64(t.object(binding)))
	}
	return key
}

func (l literal) objects(binding []int32) []int32 {
	objects := make([]int32, len(l.terms))
	for i, t := range l.terms {
		objects[i] = t.object(binding)
	}
	return objects
}

func (t *task) names(objects []int32) []string {
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = t.objects[o].name
	}
	return names
}

func (t *task) atomText(l literal, binding []int32) string {
	return call(l.name, t.names(l.objects(binding)))
}

func (g *grounder) find(l literal, binding []int32) (id int32, found bool) {
	g.buffer = l.key(g.buffer[:0], binding)
	id, found = g.atomOf[string(g.buffer)]
	return id, found
}

func (g *grounder) reach(l literal, binding []int32) int32 {
	id, found := g.find(l, binding)
	if !found {
		id = int32(len(g.atoms))
		g.atomOf[string(g.buffer)], g.atoms = id, append(g.atoms, atom{l.predicate, l.objects(binding)})
	}
	return id
}

// holds judges a literal that no action changes.
func (g *grounder) holds(l literal, binding []int32) bool {
	if l.id == equality {
		return (l.terms[0].object(binding) == l.terms[1].object(binding)) != l.negated
	}
	_, found := g.find(l, binding)
	return found != l.negated
}

func (g *grounder) canContinue() bool {
	if g.polls++; g.polls%1024 == 0 && g.err == nil {
		if g.err = g.ctx.Err(); len(g.actions) > maxGround || len(g.atoms) > maxGround {
			g.err = fmt.Errorf("%w: it has more than %d actions or atoms", ErrTooLarge, maxGround)
		}
	}
	return g.err == nil
}

func (g *grounder) index(id int32) {
	a := g.atoms[id]
	g.byName[a.id] = append(g.byName[a.id], id)
	for i, o := range a.objects {
		at := argument{a.id, int32(i), o}
		g.byArg[at] = append(g.byArg[at], id)
	}
}

func ground(ctx context.Context, t *task) (*grounder, error) {
	g := &grounder{task: t, ctx: ctx, atomOf: map[string]int32{}, byName: make([][]int32, len(t.predicates)), byArg: map[argument][]int32{}}
	for _, l := range t.init {
		g.reach(l, nil)
	}
	g.initial = int32(len(g.atoms))
	for id, a := range g.atoms {
		if !a.fluent {
			g.index(int32(id))
		}
	}
	// Each precondition is triggered by atoms of its predicate or, if it names an object, by those with that
	// object.
	waiting, sets := map[argument][]trigger{}, &objectSets{task: t, known: map[string]*objectSet{}}
	for _, s := range t.schemas {
		j, waits := newJoiner(g, s, sets), false
		for i, l := range j.positive {
			if !l.fluent {
				continue
			}
			at := argument{l.id, unbound, unbound}
			if n := slices.IndexFunc(l.terms, func(t term) bool { return t >= 0 }); n >= 0 {
				at.position, at.object = int32(n), int32(l.terms[n])
			}
			waiting[at], waits = append(waiting[at], trigger{j, i}), true
		}
		if !waits {
			j.join()
		}
	}
	for id := int32(0); int(id) < len(g.atoms) && g.canContinue(); id++ {
		if a := g.atoms[id]; a.fluent {
			g.index(id)
			fire(waiting[argument{a.id, unbound, unbound}], id)
			for i, o := range a.objects {
				fire(waiting[argument{a.id, int32(i), o}], id)
			}
		}
	}
	for i := 0; i < len(g.actions) && g.canContinue(); i++ {
		g.finish(&g.actions[i])
	}
	return g, g.err
}

// emit records an action whose preconditions have been reached.
func (g *grounder) emit(s *schema, binding []int32) {
	if g.literals += len(s.preconditions) + len(s.effects); g.literals > maxLiterals {
		g.err = fmt.Errorf("%w: its actions have more than %d preconditions and effects", ErrTooLarge, maxLiterals)
	}
	a := action{schema: s, args: slices.Clone(binding)}
	for _, l := range s.effects {
		if !l.negated {
			a.adds = insert(a.adds, g.reach(l, binding))
		}
	}
	g.actions = append(g.actions, a)
}

func insert(set []int32, id int32) []int32 {
	if i, found := slices.BinarySearch(set, id); !found {
		return slices.Insert(set, i, id)
	}
	return set
}

func has(set []int32, id int32) bool {
	_, found := slices.BinarySearch(set, id)
	return found
}

// finish fills in the rest of an action, once all atoms are known.
func (g *grounder) finish(a *action) {
	for _, l := range a.schema.preconditions {
		if !l.fluent {
			continue
		}
		if id, found := g.find(l, a.args); found && l.negated {
			a.negPre = insert(a.negPre, id)
		} else if found {
			a.pre = insert(a.pre, id)
		}
	}
	for _, l := range a.schema.effects {
		// An atom that an action both deletes and adds is true afterwards.
		if id, found := g.find(l, a.args); found && !has(a.adds, id) {
			a.deletes = insert(a.deletes, id)
		}
	}
	if !g.metric {
		a.cost = one
		return
	}
	for _, c := range a.schema.costs {
		value, known := c.amount, true
		if c.function.predicate != nil {
			value, known = g.values[string(c.function.key(g.buffer[:0], a.args))]
		}
		if a.cost += value; !known {
			g.err = c.at.errorf("the problem's :init gives no value for %s", g.atomText(c.function, a.args))
		} else if a.cost > maxAmount {
			g.err = c.at.errorf("the action costs more than %d", int64(maxAmount/one))
		}
	}
}
