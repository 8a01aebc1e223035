package finite

import (
	"cmp"
	"slices"
)

const (
	maxSamples = 256
	maxLookups = 600     // For one estimate.
	maxCells   = 1 << 25 // In all tables.
	// maxTableValue keeps sums of table values far from overflow.
	maxTableValue = Never >> 16
)

// databases estimates by saturated cost partitioning (Seipp, Keller and Helmert):
// patterns take turns, each using up only as much of the ops' costs as it relies
// on, so that their values can be added. It learns as the search goes, by trying
// new patterns and orders, and keeping those that raise some recent estimate.
type databases struct {
	*model
	pool
	partitions []*partition
	used       []*pattern // By any partition.
	numbers    []int32    // Scratch, by used pattern.
	version    int32

	samples []subgoal
	seen    int
	rounds  int
	random  random
	// The work of one estimate, and of all learning so far.
	effort, learningWork int64
}

type partition struct {
	lookups []lookup
	cells   int
	score   int64 // How often it has recently given the best estimate.
}

type lookup struct {
	table   []int64
	slot    int // In databases.used.
	pattern *pattern
}

func newDatabases(m *model) *databases {
	d := &databases{model: m, samples: []subgoal{m.goal}}
	d.begin(m)
	return d
}

// estimate is a lower bound on the cost of reaching the subgoal.
func (d *databases) estimate(s subgoal) (h int64) {
	for i, p := range d.used {
		d.numbers[i] = p.number(d.model, s)
	}
	var best *partition
	for _, part := range d.partitions {
		var total int64
		for _, l := range part.lookups {
			if total += l.table[d.numbers[l.slot]]; total >= Never {
				part.score++
				return Never
			}
		}
		if total > h {
			h, best = total, part
		}
	}
	if best != nil {
		best.score++
	}
	return h
}

// sample offers an expanded subgoal to learn from. Recent ones are preferred.
func (d *databases) sample(s subgoal) {
	if d.seen++; len(d.samples) < maxSamples {
		d.samples = append(d.samples, slices.Clone(s))
	} else if i := d.random.below(maxSamples + d.seen/8); 0 < i && i < maxSamples {
		copy(d.samples[i], s)
	}
}

// learn adds a pattern to the pool, or tries a partition.
func (d *databases) learn() {
	if d.growPool() {
		return
	}
	target := d.samples[d.random.below(len(d.samples))]
	if d.rounds++; d.rounds%4 == 1 {
		target = d.goal
	}
	part := d.partition(d.order(target), target, d.rounds%3 == 0)
	for _, s := range d.samples {
		var total int64
		for _, l := range part.lookups {
			total = min(total+l.table[l.pattern.number(d.model, s)], Never)
		}
		if total > d.estimate(s) {
			part.score++
		}
	}
	d.learningWork += int64(len(d.samples)) * (d.effort + int64(12*len(part.lookups)))
	if part.score > 0 {
		d.adopt(part)
	}
	d.renewPool()
}

// order sorts the patterns for a partition, with some noise. Those with the highest estimate of the target come
// first; in half of the calls, that is divided by the cost that other patterns want too.
func (d *databases) order(target subgoal) []*pattern {
	surplus := make([]float64, len(d.ops))
	for i, o := range d.ops {
		surplus[i] = float64(o.cost)
	}
	for _, p := range d.patterns {
		for i, l := range p.labels {
			for _, o := range l.ops {
				surplus[o] -= float64(p.wanted[i])
			}
		}
	}
	thrifty, noise := d.random.below(2) == 0, 1+50*d.random.below(4)
	score := map[*pattern]float64{}
	for _, p := range d.patterns {
		contested := 1.0
		for i, l := range p.labels {
			for _, o := range l.ops {
				if thrifty {
					contested += max(0, min(float64(p.wanted[i]), -surplus[o]))
				}
			}
		}
		score[p] = float64(p.full[p.number(d.model, target)]) / contested * float64(100+d.random.below(noise))
	}
	order := slices.Clone(d.patterns)
	slices.SortStableFunc(order, func(a, b *pattern) int { return cmp.Compare(score[b], score[a]) })
	return order
}

// partition goes over the patterns twice. The first time, each takes only the cost that it needs for the target;
// the second time, whatever it can use.
func (d *databases) partition(order []*pattern, target subgoal, inward bool) *partition {
	costs := make([]int64, len(d.ops))
	for i, o := range d.ops {
		costs[i] = o.cost
	}
	totals := make([][]int64, len(order))
	take := func(i int, values []int64) {
		p := order[i]
		if d.learningWork += p.effort(); !slices.ContainsFunc(values, func(x int64) bool { return x != 0 }) {
			return
		}
		for l, gain := range p.saturatedCosts(values) {
			for _, o := range p.labels[l].ops {
				costs[o] = min(costs[o]-gain, maxTableValue)
			}
		}
		for state, x := range totals[i] {
			values[state] += x
		}
		totals[i] = values
	}
	for i, p := range order {
		if p.full[p.number(d.model, target)] > 0 && d.canContinue() {
			take(i, p.toward(p.matching(d.model, target), costs, inward))
		}
	}
	for i, p := range order {
		if d.canContinue() {
			take(i, p.distances(p.out, []int32{0}, costs, maxTableValue))
		}
	}
	part := &partition{}
	for i, p := range order {
		if totals[i] != nil {
			part.lookups, part.cells = append(part.lookups, lookup{table: p.table(d.model, totals[i]), pattern: p}), part.cells+int(p.size)
			d.learningWork += int64(p.size) * int64(2+len(p.vars))
		}
	}
	return part
}

// toward gives values that rise from 0 at the start to the distance of the targets,
// and no higher. They rise as early as they can or, if inward, as late.
func (p *pattern) toward(targets []int32, costs []int64, inward bool) []int64 {
	if inward {
		values := p.distances(p.in, targets, costs, maxTableValue)
		top := values[0]
		for state, x := range values {
			values[state] = max(0, top-x)
		}
		return values
	}
	values, top := p.distances(p.out, []int32{0}, costs, maxTableValue), maxTableValue
	for _, state := range targets {
		top = min(top, values[state])
	}
	for state, x := range values {
		values[state] = min(x, top)
	}
	return values
}

// adopt adds a partition, and drops the least useful others to make room.
func (d *databases) adopt(part *partition) {
	lookups, cells := len(part.lookups), part.cells
	slices.SortStableFunc(d.partitions, func(a, b *partition) int { return cmp.Compare(b.score, a.score) })
	var kept []*partition
	for i, old := range d.partitions {
		lookups, cells = lookups+len(old.lookups), cells+old.cells
		if i < 2 || old.score > 0 && lookups <= maxLookups && cells <= maxCells {
			kept, old.score = append(kept, old), old.score*3/4
			part.score = max(part.score, old.score/4)
		}
	}
	// Ties go to the first, so an old partition scores only where the newer ones are worse.
	d.partitions, d.used = append([]*partition{part}, kept...), d.used[:0]
	slots := map[*pattern]int{}
	for _, part := range d.partitions {
		for i, l := range part.lookups {
			if _, known := slots[l.pattern]; !known {
				slots[l.pattern], d.used = len(d.used), append(d.used, l.pattern)
			}
			part.lookups[i].slot = slots[l.pattern]
		}
	}
	for _, l := range part.lookups {
		l.pattern.idle = 0
	}
	d.numbers = make([]int32, len(d.used))
	d.version++
	d.effort = int64(10 * len(d.used))
	for _, part := range d.partitions {
		d.effort += int64(3 * len(part.lookups))
	}
}
