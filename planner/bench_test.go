package planner

import (
	"container/heap"
	"fmt"
	"slices"
	"testing"
	"time"
)

type visit struct {
	state string // A byte for each variable.
	cost  int64
}

type visits []visit

func (v visits) Len() int           { return len(v) }
func (v visits) Less(i, j int) bool { return v[i].cost < v[j].cost }
func (v visits) Swap(i, j int)      { v[i], v[j] = v[j], v[i] }
func (v *visits) Push(x any)        { *v = append(*v, x.(visit)) }
func (v *visits) Pop() any {
	last := (*v)[len(*v)-1]
	*v = (*v)[:len(*v)-1]
	return last
}

// forward is the baseline: uniform-cost search from the start, over facts.
func forward(d *Domain, goal Condition) int64 {
	next := make([]byte, len(d.table.variables))
	costs, open := map[string]int64{string(next): 0}, visits{{string(next), 0}}
	for len(open) > 0 {
		at := heap.Pop(&open).(visit)
		fails := func(c Condition) bool { return int64(at.state[c.Var]) != c.Min }
		if !fails(goal) {
			return at.cost
		}
		for _, a := range d.table.actions {
			if slices.ContainsFunc(a.Needs, fails) {
				continue
			}
			copy(next, at.state)
			for _, e := range a.Effects {
				next[e.Var] = byte(e.Value)
			}
			if old, seen := costs[string(next)]; !seen || at.cost+a.Cost < old {
				found := visit{string(next), at.cost + a.Cost}
				costs[found.state] = found.cost
				heap.Push(&open, found)
			}
		}
	}
	return Never
}

// BenchmarkChain plans five steps among irrelevant switches. It runs the rivals by
// turns, and reports the ratios of their best times, which other load disturbs least.
func BenchmarkChain(b *testing.B) {
	backward := func(switches int) func() int64 {
		d, goal := chain(switches)
		s := d.NewState()
		return func() int64 {
			r, _ := s.Plan(b.Context(), Options{}, goal)
			return r.Cost
		}
	}
	d, goal := chain(12)
	rivals := []struct {
		name  string
		plan  func() int64
		batch int
		times []float64
	}{
		{"none", backward(0), 100, nil}, {"12", backward(12), 100, nil}, {"1000", backward(1000), 100, nil},
		{"forward", func() int64 { return forward(d, goal) }, 1, nil},
	}
	for b.Loop() {
		for i := range rivals {
			r, start := &rivals[i], time.Now()
			for range r.batch {
				if cost := r.plan(); cost != 5 {
					b.Fatalf("%s: the plan costs %d", r.name, cost)
				}
			}
			r.times = append(r.times, float64(time.Since(start))/float64(r.batch))
		}
	}
	best := map[string]float64{}
	for _, r := range rivals {
		best[r.name] = slices.Min(r.times)
		b.ReportMetric(best[r.name], fmt.Sprint("ns/", r.name))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(best["forward"]/best["12"], "forward/12")
	b.ReportMetric(best["1000"]/best["none"], "1000/none")
}
