package main

import (
	"flag"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
)

var (
	sizes = flag.String("sizes", "100,1000", "the numbers of agents, such as 10000,100000")
	span  = flag.Duration("for", 2*time.Minute, "how much of the game's time each crowd lives")
)

// BenchmarkCrowds steps each level a tick at a time, as a game would. Loading isn't timed. Choose
// among them as in -bench Crowds/canteen; the village of the same size is run as the baseline.
func BenchmarkCrowds(b *testing.B) {
	villages := map[int]time.Duration{}
	for _, k := range kinds {
		b.Run(k.name, func(b *testing.B) {
			for size := range strings.SplitSeq(*sizes, ",") {
				b.Run(size, func(b *testing.B) {
					agents := must(strconv.Atoi(size))
					var m measurement
					for b.Loop() {
						m = measure(b, k.name, agents)
					}
					if k.name == kinds[0].name {
						villages[agents] = m.total
					} else if villages[agents] == 0 {
						villages[agents] = measure(b, kinds[0].name, agents).total
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(float64(*span)/float64(m.total), "x-real-time")
					b.ReportMetric(m.total.Seconds()*1e6/float64(agents)/span.Seconds(), "µs/agent-s")
					b.ReportMetric(float64(m.total)/float64(villages[agents]), "x-village")
					b.ReportMetric(m.ticks[len(m.ticks)/2].Seconds()*1e3, "median-ms")
					b.ReportMetric(m.ticks[len(m.ticks)-1].Seconds()*1e3, "slowest-ms")
					b.ReportMetric(float64(m.memory)/(1<<20), "peak-MiB")
					b.ReportMetric(100*m.fed, "%fed")
				})
			}
		})
	}
}

type measurement struct {
	total  time.Duration
	ticks  []time.Duration // Those after the first second, sorted.
	memory uint64          // The most that the process held after any tick.
	fed    float64         // The share that have eaten, of those for whom there is food.
}

func measure(b *testing.B, kind string, agents int) (m measurement) {
	if *span <= time.Second {
		b.Fatal("-for has to be more than a second")
	}
	l, fed := must(generate(kind, agents)), diners{}
	w, meals := must(engine.New(l.bake(), engine.Options{})), l.meals
	debug.FreeOSMemory()
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for w.Time() < *span {
		start := time.Now()
		out := must(w.Step(w.TickLength()))
		took := time.Since(start)
		if m.total += took; w.Time() > time.Second {
			m.ticks = append(m.ticks, took)
		}
		fed.note(b, out.Events)
		metrics.Read(memory)
		m.memory = max(m.memory, memory[0].Value.Uint64()-memory[1].Value.Uint64())
	}
	slices.Sort(m.ticks)
	m.fed = float64(len(fed)) / float64(meals)
	return m
}
