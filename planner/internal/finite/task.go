// Package finite is the planner's search for hard tasks whose variables have few
// values. It is regression like the rest, but a subgoal fixes values instead of
// bounding them, and that allows stronger tools: h² mutexes, symmetries, pattern
// databases and LM-cut, all computed forward from the start.
//
// Effort is counted in units of work, roughly nanoseconds, and never timed, so a
// search takes the same course on every machine.
package finite

import (
	"encoding/binary"
	"math"
	"slices"
)

// Never is a cost higher than any plan's.
const Never int64 = math.MaxInt64 / 4

// MaxValues bounds the values of all variables together, since the table of
// mutexes grows with its square.
const MaxValues = 1 << 15

// Fact is a variable with one of its values, which count from 0.
type Fact struct{ Var, Value int32 }

// Action needs and sets each variable at most once.
type Action struct {
	Needs, Sets []Fact
	Cost        int64
}

// Task is a problem to solve.
type Task struct {
	Sizes   []int32 // How many values each variable has.
	Start   []int32
	Goal    []Fact
	Actions []Action
}

// subgoal has for each variable the number of a fact, or free.
type subgoal []int32

const free = -1

// model is a task in which facts are numbered, variable by variable.
type model struct {
	// canContinue is polled during long work, which ends early once it reports false.
	canContinue func() bool

	first []int32 // Each variable's first fact, and then the number of facts.
	varOf []int32
	start subgoal
	goal  subgoal
	ops   []op

	achievers, users [][]int32  // By fact: the ops that set it and need it.
	mutex            []bitset   // By fact: those that never hold with it.
	possible         bitset     // The facts that may hold at all.
	triples          [][]triple // By fact, or nil if there are none.
	balances         []balance
	remaining        bitset // Scratch for complete.
}

type op struct {
	needs, sets []int32 // Sorted, and no fact is in both.
	deletes     []int32 // The needs that it makes false.
	after       []int32 // The other needs, and what it sets.
	cost        int64
	action      int // In the task.
}

func newModel(t *Task, canContinue func() bool) *model {
	m := &model{canContinue: canContinue, first: []int32{0}}
	for v, size := range t.Sizes {
		m.start, m.goal = append(m.start, m.first[v]+t.Start[v]), append(m.goal, free)
		m.first = append(m.first, m.first[v]+size)
		m.varOf = append(m.varOf, slices.Repeat([]int32{int32(v)}, int(size))...)
	}
	for _, f := range t.Goal {
		m.goal[f.Var] = m.first[f.Var] + f.Value
	}
	number := func(facts []Fact) []int32 {
		list := make([]int32, len(facts))
		for i, f := range facts {
			list[i] = m.first[f.Var] + f.Value
		}
		slices.Sort(list)
		return list
	}
	for i, a := range t.Actions {
		m.ops = append(m.ops, op{needs: number(a.Needs), sets: number(a.Sets), cost: a.Cost, action: i})
	}
	return m
}

func (m *model) facts() int            { return len(m.varOf) }
func (m *model) size(v int32) int32    { return m.first[v+1] - m.first[v] }
func (m *model) newSubgoal() subgoal   { return slices.Repeat(subgoal{free}, len(m.start)) }
func (m *model) atStart(f int32) bool  { return m.start[m.varOf[f]] == f }
func (m *model) newBitset() (b bitset) { return make(bitset, m.facts()/64+1) }

// factOf finds the fact of a variable in a list, or gives free.
func (m *model) factOf(v int32, facts []int32) int32 {
	for _, f := range facts {
		if m.varOf[f] == v {
			return f
		}
	}
	return free
}

func (m *model) holdsAtStart(s subgoal) bool {
	for v, f := range s {
		if f != free && f != m.start[v] {
			return false
		}
	}
	return true
}

// index drops the ops that do nothing or duplicate one that costs no more, and lists the others by fact.
func (m *model) index() {
	seenAt, kept := map[string]int{}, m.ops[:0]
	for _, o := range m.ops {
		o.sets = slices.DeleteFunc(o.sets, func(f int32) bool { return slices.Contains(o.needs, f) })
		o.after = slices.Clone(o.sets)
		for _, f := range o.needs {
			if m.factOf(m.varOf[f], o.sets) == free {
				o.after = append(o.after, f)
			} else {
				o.deletes = append(o.deletes, f)
			}
		}
		key := signature(o.needs, o.sets)
		if i, seen := seenAt[key]; seen && o.cost < kept[i].cost {
			kept[i] = o
		} else if !seen && len(o.sets) > 0 {
			seenAt[key], kept = len(kept), append(kept, o)
		}
	}
	m.ops, m.achievers, m.users = kept, make([][]int32, m.facts()), make([][]int32, m.facts())
	for i, o := range m.ops {
		for _, f := range o.sets {
			m.achievers[f] = append(m.achievers[f], int32(i))
		}
		for _, f := range o.needs {
			m.users[f] = append(m.users[f], int32(i))
		}
	}
}

func signature(needs, sets []int32) string {
	key := binary.AppendUvarint(make([]byte, 0, 64), uint64(len(needs)))
	for _, list := range [][]int32{needs, sets} {
		for _, f := range list {
			key = binary.AppendUvarint(key, uint64(f))
		}
	}
	return string(key)
}

// sum adds costs that are at most Never. The result is Never only if one of them is.
func sum(a, b int64) int64 {
	if a >= Never || b >= Never {
		return Never
	}
	return min(a+b, Never/2)
}
