package finite

import (
	"encoding/binary"
	"slices"
)

// pattern is the projection of the task onto a few of its variables: a graph small enough to be searched in full.
// States and steps that break a mutex are left out.
//
// A state's number has a digit for each variable, the value plus 1. The digit 0 means free, so that a table by
// state can be looked up for a subgoal too.
type pattern struct {
	vars, strides []int32
	size          int32
	states        []int32 // The numbers of those that can be reached, the start first.
	labels        []label
	out, in       graph // Between positions in states.

	full   []int64 // The table at the ops' whole costs.
	wanted []int64 // By label: the cost that the full table relies on.
	idle   int     // The rounds since a new partition used it.
}

// label stands for ops that do the same in a pattern.
type label struct {
	ops   []int32
	loops bool // Whether it can leave a state as it is.
}

type graph struct {
	first []int32
	arcs  []arc
}

type arc struct{ from, to, label int32 }

func newGraph(states int, arcs []arc) graph {
	g := graph{make([]int32, states+2), make([]arc, len(arcs))}
	for _, a := range arcs {
		g.first[a.from+2]++
	}
	for i := range states {
		g.first[i+2] += g.first[i+1]
	}
	for _, a := range arcs {
		g.arcs[g.first[a.from+1]] = a
		g.first[a.from+1]++
	}
	return g
}

func (g graph) leaving(state int32) []arc { return g.arcs[g.first[state]:g.first[state+1]] }

func (p *pattern) number(m *model, s subgoal) (n int32) {
	for i, v := range p.vars {
		if s[v] != free {
			n += (s[v] - m.first[v] + 1) * p.strides[i]
		}
	}
	return n
}

// projector builds a pattern.
type projector struct {
	*model
	p       *pattern
	choices [][]int32 // By variable of the pattern: the facts that an op can start from.
	sets    []int32   // And the fact that it sets, or free.
	chosen  []int32
	arcs    []arc
	work    int64
	maxArcs int
}

// project gives nil for the pattern if it has more arcs than it may.
func (m *model) project(vars []int32, maxArcs int) (_ *pattern, work int64) {
	p := &pattern{vars: vars, size: 1}
	var ops []int32
	for _, v := range vars {
		p.strides, p.size = append(p.strides, p.size), p.size*(m.size(v)+1)
		for f := m.first[v]; f < m.first[v+1]; f++ {
			ops = append(ops, m.achievers[f]...)
		}
	}
	slices.Sort(ops)
	x := &projector{model: m, p: p, choices: make([][]int32, len(vars)), sets: make([]int32, len(vars)), maxArcs: maxArcs}
	labelOf := map[string]int{}
	var key []byte
	for _, i := range slices.Compact(ops) {
		key = x.projectOp(&m.ops[i], key[:0])
		l, seen := labelOf[string(key)]
		if !seen {
			l = len(p.labels)
			labelOf[string(key)], p.labels = l, append(p.labels, label{})
			if x.connect(0, 0); len(x.arcs) > maxArcs {
				return nil, x.work
			}
		}
		p.labels[l].ops = append(p.labels[l].ops, i)
	}
	x.keepReachable()
	return p, x.work + int64(40*len(x.arcs)) + 8*int64(p.size)
}

// projectOp works out what an op does in the pattern, and encodes that in key.
func (x *projector) projectOp(o *op, key []byte) []byte {
	x.compatibleWith(x.remaining, o.needs)
	for i, v := range x.p.vars {
		x.sets[i], x.choices[i] = x.factOf(v, o.sets), x.choices[i][:0]
		key = binary.AppendUvarint(key, uint64(x.sets[i]+1))
		end := x.first[v+1]
		for f := x.remaining.next(x.first[v], end); f < end; f = x.remaining.next(f+1, end) {
			if x.sets[i] != free || !slices.ContainsFunc(o.sets, x.mutex[f].has) {
				x.choices[i], key = append(x.choices[i], f), binary.AppendUvarint(key, uint64(f+1))
			}
		}
		key = append(key, 0)
	}
	x.work += int64(100 + 12*len(key))
	return key
}

// connect adds the newest label's arcs from every state that extends what is chosen.
func (x *projector) connect(from, to int32) {
	i, l := len(x.chosen), len(x.p.labels)-1
	if i == len(x.choices) {
		if from == to {
			x.p.labels[l].loops = true
		} else {
			x.arcs = append(x.arcs, arc{from, to, int32(l)})
		}
		return
	}
	below, stride := x.first[x.p.vars[i]]-1, x.p.strides[i]
	for _, f := range x.choices[i] {
		if x.work += 15; slices.ContainsFunc(x.chosen, x.mutex[f].has) || len(x.arcs) > x.maxArcs {
			continue
		}
		after := x.sets[i]
		if after == free {
			after = f
		}
		x.chosen = append(x.chosen, f)
		x.connect(from+(f-below)*stride, to+(after-below)*stride)
		x.chosen = x.chosen[:i]
	}
}

func (x *projector) keepReachable() {
	p := x.p
	all, position := newGraph(int(p.size), x.arcs), slices.Repeat([]int32{free}, int(p.size))
	p.states = []int32{p.number(x.model, x.start)}
	position[p.states[0]] = 0
	kept := x.arcs[:0]
	for from := 0; from < len(p.states); from++ {
		for _, a := range all.leaving(p.states[from]) {
			if position[a.to] == free {
				position[a.to], p.states = int32(len(p.states)), append(p.states, a.to)
			}
			kept = append(kept, arc{int32(from), position[a.to], a.label})
		}
	}
	p.out = newGraph(len(p.states), kept)
	for i, a := range kept {
		kept[i] = arc{a.to, a.from, a.label}
	}
	p.in = newGraph(len(p.states), kept)
}

// effort is the work of going over the pattern once.
func (p *pattern) effort() int64 {
	work := 6*len(p.out.arcs) + 50*len(p.states) + 200
	for _, l := range p.labels {
		work += 4 + 3*len(l.ops)
	}
	return int64(work)
}

// distances gives each state's distance from the sources in the graph, capped at limit. The costs are by op.
func (p *pattern) distances(g graph, sources []int32, costs []int64, limit int64) []int64 {
	price := make([]int64, len(p.labels))
	for i, l := range p.labels {
		price[i] = Never
		for _, o := range l.ops {
			price[i] = min(price[i], costs[o])
		}
	}
	distance := slices.Repeat([]int64{limit}, len(p.states))
	var pending queue
	level := slices.Clone(sources) // The states at the present distance, which need no queue.
	for _, state := range sources {
		distance[state] = 0
	}
	for len(level) > 0 || len(pending) > 0 {
		if len(level) == 0 {
			if e := pending.Pop(); e.rank == distance[e.id] {
				level = append(level, e.id)
			}
			continue
		}
		state := level[len(level)-1]
		level = level[:len(level)-1]
		for _, a := range g.leaving(state) {
			if d := distance[state] + price[a.label]; d >= distance[a.to] {
				continue
			} else if distance[a.to] = d; price[a.label] == 0 {
				level = append(level, a.to)
			} else {
				pending.Push(entry{rank: d, id: a.to})
			}
		}
	}
	return distance
}

// matching lists the states that meet a subgoal.
func (p *pattern) matching(m *model, s subgoal) (states []int32) {
next:
	for state, n := range p.states {
		for i, v := range p.vars {
			if s[v] != free && n/p.strides[i]%(m.size(v)+1) != s[v]-m.first[v]+1 {
				continue next
			}
		}
		states = append(states, int32(state))
	}
	return states
}

// saturatedCosts gives for each label the most that the values rise along it, which is the part of its cost that
// they rely on. Where they always fall, that is negative.
func (p *pattern) saturatedCosts(values []int64) []int64 {
	gain := make([]int64, len(p.labels))
	for i, l := range p.labels {
		if !l.loops {
			gain[i] = -Never
		}
	}
	for _, a := range p.out.arcs {
		gain[a.label] = max(gain[a.label], values[a.to]-values[a.from])
	}
	return gain
}

// table spreads values by state to every subgoal, which gets the least among the
// states that meet it.
func (p *pattern) table(m *model, values []int64) []int64 {
	table := slices.Repeat([]int64{Never}, int(p.size))
	for state, n := range p.states {
		table[n] = values[state]
	}
	for i, stride := range p.strides {
		span := stride * (m.size(p.vars[i]) + 1)
		for base := int32(0); base < p.size; base += span {
			open := table[base : base+stride]
			for fixed := base + stride; fixed < base+span; fixed += stride {
				for j, value := range table[fixed : fixed+stride] {
					open[j] = min(open[j], value)
				}
			}
		}
	}
	return table
}
