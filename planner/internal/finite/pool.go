package finite

import "slices"

const (
	// maxArcs bounds one pattern, and maxPoolEffort the effort of all together.
	maxArcs       = 4 << 20
	maxPoolEffort = 100_000_000
	// maxIdleRounds is how many rounds a pattern stays without being of use.
	maxIdleRounds = 4
)

// pool is the patterns that partitions are made of. It starts with all single
// variables and the pairs that bear on the goal. Larger patterns are drawn at
// random from the causal graph, as large as the work so far justifies.
type pool struct {
	patterns []*pattern
	basic    [][]int32 // The singles and pairs still to be built.
	due      int       // How many to draw before the next round.
	// causes has for each variable those that its ops need or set too, and effects
	// the goal's variables of which it is a cause.
	causes, effects [][]int32
	goalVars        []int32
}

func (p *pool) begin(m *model) {
	p.causes, p.effects = make([][]int32, len(m.start)), make([][]int32, len(m.start))
	var pairs [][]int32
	for v := range int32(len(m.start)) {
		var causes []int32
		for f := m.first[v]; f < m.first[v+1]; f++ {
			for _, i := range m.achievers[f] {
				for _, g := range slices.Concat(m.ops[i].after, m.ops[i].deletes) {
					causes = append(causes, m.varOf[g])
				}
			}
		}
		slices.Sort(causes)
		p.causes[v] = slices.Clone(slices.DeleteFunc(slices.Compact(causes), func(u int32) bool { return u == v }))
		if p.basic = append(p.basic, []int32{v}); m.goal[v] == free {
			continue
		}
		p.goalVars = append(p.goalVars, v)
		for _, u := range p.causes[v] {
			if p.effects[u] = append(p.effects[u], v); u > v || !slices.Contains(p.effects[v], u) {
				pairs = append(pairs, []int32{min(u, v), max(u, v)})
			}
		}
	}
	p.basic = append(p.basic, pairs...)
}

// growPool builds a pattern if one is due, and reports whether it was.
func (d *databases) growPool() bool {
	arcs := int(min(max(d.learningWork/1000, 4000), maxArcs))
	var vars []int32
	switch {
	case len(d.basic) > 0 && d.due > 0 || d.rounds == 0 && len(d.basic) > 0 && len(d.patterns) < 2*len(d.start):
		vars, d.basic, arcs = d.basic[0], d.basic[1:], maxArcs/16
	case d.due > 0 && len(d.goalVars) > 0:
		vars = d.draw(arcs >> d.random.below(4))
	default:
		return false
	}
	d.due = max(0, d.due-1)
	d.learningWork += 1000
	if d.cells(vars) > maxArcs || slices.ContainsFunc(d.patterns, func(p *pattern) bool { return slices.Equal(p.vars, vars) }) {
		return true
	}
	p, work := d.project(vars, 2*arcs)
	if d.learningWork += work; p == nil {
		return true
	}
	costs := make([]int64, len(d.ops))
	for i, o := range d.ops {
		costs[i] = o.cost
	}
	values := p.distances(p.out, []int32{0}, costs, maxTableValue)
	p.full, p.wanted = p.table(d.model, values), p.saturatedCosts(values)
	for i, gain := range p.wanted {
		p.wanted[i] = max(0, gain)
	}
	d.patterns, d.learningWork = append(d.patterns, p), d.learningWork+p.effort()+int64(2*len(costs))
	return true
}

func (d *databases) cells(vars []int32) int {
	cells := 1
	for _, v := range vars {
		cells = min(cells*int(d.size(v)+1), maxArcs+1)
	}
	return cells
}

// draw picks connected variables whose pattern should have about that many arcs.
func (d *databases) draw(arcs int) []int32 {
	vars := []int32{d.goalVars[d.random.below(len(d.goalVars))]}
	outward := d.random.below(4)
	for misses := 0; misses < 12; {
		from := vars[d.random.below(len(vars))]
		choices := d.causes[from]
		if d.random.below(6) < outward && len(d.effects[from]) > 0 {
			choices = d.effects[from]
		}
		if len(choices) == 0 {
			misses++
			continue
		}
		v := choices[d.random.below(len(choices))]
		if slices.Contains(vars, v) || !d.fits(append(vars, v), arcs) {
			misses++
			continue
		}
		vars, misses = append(vars, v), 0
	}
	slices.Sort(vars)
	return vars
}

func (d *databases) fits(vars []int32, arcs int) bool {
	if d.cells(vars) > min(2*arcs, maxArcs) {
		return false
	}
	states, degree := 1, 0
	for _, v := range vars {
		states, degree = states*int(d.size(v)), degree+min(int(d.size(v))-1, 4)
	}
	return states*degree <= 2*arcs
}

// renewPool drops the patterns that have been idle for too long or cost too much, and schedules new ones.
func (d *databases) renewPool() {
	var effort int64
	slices.SortStableFunc(d.patterns, func(a, b *pattern) int { return a.idle - b.idle })
	d.patterns = slices.DeleteFunc(d.patterns, func(p *pattern) bool {
		p.idle++
		effort += p.effort()
		return len(p.vars) > 1 && (effort > maxPoolEffort || p.idle > maxIdleRounds && (len(d.partitions) == 0 || !d.partitions[0].uses(p)))
	})
	if d.due = 4; len(d.basic) > 0 {
		d.due = 2 * len(d.start)
	}
}

func (part *partition) uses(p *pattern) bool {
	return slices.ContainsFunc(part.lookups, func(l lookup) bool { return l.pattern == p })
}
