package ground

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	benchWorld = flag.String("world", "testdata/vault.yaml", "the world that BenchmarkBigWorlds plans in, for the actor ada")
	benchGoal  = flag.String("goal", "actor.hunger <= 10", "its goal")
	benchAdded = flag.String("added", "lobby token key", "a space of it, and two classes of which things are added far away")
)

// BenchmarkBigWorlds makes one plan, grounding included, in a small world and in
// big ones by turns. It reports each big one's median time as a multiple of the small one's.
func BenchmarkBigWorlds(b *testing.B) {
	data, err := os.ReadFile(*benchWorld)
	added := strings.Fields(*benchAdded)
	if err != nil || len(added) != 3 {
		b.Fatalf("-world has to be a file, and -added three names: %v", err)
	}
	var far strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&far, "  far%d: {class: %s, in: %s, at: [%d, %d, 0]}\n", i, added[1+i%2], added[0], 200+i%40*25, i/40*25)
	}
	worlds := []struct {
		name, more string
		plan       func() *Plan
		times      []time.Duration
	}{
		{name: "small"},
		{name: "irrelevant", more: "  litter: {class: litter, in: " + added[0] + ", scatter: {count: 100000, radius: 200}}\n"},
		{name: "far", more: far.String()},
	}
	for i, w := range worlds {
		text := strings.NewReplacer("\nclasses:\n", "\nclasses:\n  litter: {}\n", "\ninstances:\n", "\ninstances:\n"+w.more).Replace(string(data))
		s, r := load(b, text, *benchGoal)
		p := New(s)
		worlds[i].plan = func() *Plan { return p.Plan(b.Context(), r) }
		if plan := worlds[i].plan(); !plan.Optimal || plan.Cost != worlds[0].plan().Cost {
			b.Fatalf("%s: %s", w.name, summary(s, plan))
		}
	}
	for b.Loop() {
		for i := range worlds {
			start := time.Now()
			worlds[i].plan()
			worlds[i].times = append(worlds[i].times, time.Since(start))
		}
	}
	median := func(times []time.Duration) float64 { return float64(slices.Sorted(slices.Values(times))[len(times)/2]) }
	b.ReportMetric(median(worlds[0].times)/float64(time.Microsecond), "µs/small")
	for _, w := range worlds[1:] {
		b.ReportMetric(median(w.times)/median(worlds[0].times), "x-"+w.name)
	}
}

// BenchmarkSmallPlans is the cost of one plan of eight steps, and of an agent's of one.
func BenchmarkSmallPlans(b *testing.B) {
	for _, c := range []struct {
		name, goal string
		agent      bool
	}{{"proved", "actor.hunger <= 10", false}, {"agent", "actor.hunger <= 10", true}, {"one step", `amount(actor, "token") >= 1`, true}} {
		b.Run(c.name, func(b *testing.B) {
			s, r := load(b, testdata(b, "vault"), c.goal)
			p := New(s)
			r.Agent = c.agent
			b.ReportAllocs()
			for b.Loop() {
				if !p.Plan(b.Context(), r).Found {
					b.Fatal("no plan")
				}
			}
		})
	}
}
