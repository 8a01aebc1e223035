package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/tools/town"
)

// BenchmarkTown steps a town a tick at a time, as a game would, after a warm-up of 20 s in
// which all wake at once. An iteration is a tick, so -benchtime 600x is a minute of the town's.
func BenchmarkTown(b *testing.B) {
	for _, agents := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(agents), func(b *testing.B) {
			w := must(engine.New(must(town.Generate(agents/town.WardSize, 1)), engine.Options{Seed: 1}))
			must(w.Step(20 * time.Second))
			var ticks []time.Duration
			counts := map[engine.EventType]int{}
			for b.Loop() {
				start := time.Now()
				out := must(w.Step(w.TickLength()))
				ticks = append(ticks, time.Since(start))
				for i := range out.Events {
					counts[out.Events[i].Type]++
				}
			}
			if counts[engine.EventError] > 0 {
				b.Fatal("the town's rules have a mistake")
			}
			slices.Sort(ticks)
			b.ReportMetric(w.TickLength().Seconds()*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
			b.ReportMetric(ticks[len(ticks)*99/100].Seconds()*1e3, "p99-ms")
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*agents), "ns/agent")
			b.ReportMetric(float64(counts[engine.EventGoalMet])/float64(agents), "goals/agent")
		})
	}
}
