package engine_test

import (
	"bytes"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

// Each benchmark times the engine and its baseline by turns, and reports the
// ratio of their medians. Where they allocate, both start with no memory in hand,
// since fresh pages cost more than the work does.

const crowd = 100_000

func load(b *testing.B, text string, mute ...engine.EventType) *engine.World {
	b.Helper()
	file, err := world.Parse("w", []byte("kbd: 1\n"+text))
	if err != nil {
		b.Fatal(err)
	}
	w, err := engine.New(file, engine.Options{Mute: mute})
	if err != nil {
		b.Fatal(err)
	}
	return w
}

// many places n of a class on a square grid, two metres apart.
func many(class string, n int) string {
	width := min(n, 1000)
	if n < crowd*10 {
		width = min(n, 250)
	}
	return fmt.Sprintf("  all_%s: {class: %[1]s, grid: {count: [%d, %d, 1], spacing: [2, 2, 0]}}\n", class, width, n/width)
}

func ticker(w *engine.World, ticks int) func() {
	tick := func() {
		for range ticks {
			_, _ = w.Step(w.TickLength())
		}
	}
	tick()
	return tick
}

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

func compare(b *testing.B, subject, baseline func() time.Duration) {
	var ours, theirs []time.Duration
	for b.Loop() {
		ours, theirs = append(ours, subject()), append(theirs, baseline())
	}
	reportMedians(b, "", ours, theirs)
}

func reportMedians(b *testing.B, prefix string, ours, theirs []time.Duration) {
	median := func(list []time.Duration) float64 { return float64(slices.Sorted(slices.Values(list))[len(list)/2]) }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours)/1e6, prefix+"ms")
	b.ReportMetric(median(theirs)/1e6, prefix+"baseline-ms")
	b.ReportMetric(median(ours)/median(theirs), prefix+"ratio")
}

func compareFuncs(b *testing.B, subject, baseline func()) {
	compare(b, func() time.Duration { return timed(subject) }, func() time.Duration { return timed(baseline) })
}

const people = `
attributes: {hunger: {min: 0, max: 100}, groans: {}}
classes:
  rock: {attributes: [hunger]}
  person:
    attributes: [hunger, groans]
    services:
      starve: {per: 1d, do: [self.hunger += 1]}
`

func BenchmarkHunger(b *testing.B) {
	for _, c := range [][2]string{{"alone", ""}, {"waiting", "      groan: {when: self.hunger > 80, do: [self.groans += 1]}\n"}} {
		b.Run(c[0], func(b *testing.B) {
			tick, hunger := ticker(load(b, people+c[1]+"instances:\n"+many("person", crowd)), 1), make([]int64, crowd)
			compareFuncs(b, tick, func() {
				for i, v := range hunger {
					hunger[i] = min(max(v+1, 0), 100_000_000)
				}
			})
			b.ReportMetric(testing.AllocsPerRun(20, tick), "allocs/tick")
		})
	}
}

// armoury is the baseline for the factories: what a sword is, in plain slices that are made at their full size.
type armoury struct {
	id, holder, sharpness []int64
	class                 []int32
	at                    [][3]int64
}

// BenchmarkFactories has two baselines for default settings: the same world with its events muted, and a plain loop.
func BenchmarkFactories(b *testing.B) {
	const ticks = 10
	text := `
attributes: {sharpness: {default: 5}}
classes:
  sword: {stacks: false, attributes: [sharpness]}
  factory: {services: {forge: {do: [{create: sword}]}}}
instances:
` + many("factory", crowd)
	factories := func(mute ...engine.EventType) time.Duration {
		w := load(b, text, mute...)
		debug.FreeOSMemory()
		took := timed(func() { ticker(w, ticks) })
		if _, err := w.Instance(fmt.Sprint("sword#", crowd*(ticks+1))); err != nil {
			b.Fatal(err)
		}
		return took / ticks
	}
	loop := func() time.Duration {
		const n = crowd * ticks
		a := &armoury{}
		debug.FreeOSMemory()
		defer runtime.KeepAlive(a)
		return timed(func() {
			a.id, a.holder, a.sharpness = make([]int64, 0, n), make([]int64, 0, n), make([]int64, 0, n)
			a.class, a.at = make([]int32, 0, n), make([][3]int64, 0, n)
			for id := range int64(n) {
				a.id, a.holder, a.sharpness = append(a.id, id), append(a.holder, id%crowd), append(a.sharpness, 5)
				a.class, a.at = append(a.class, 1), append(a.at, [3]int64{})
			}
		}) / ticks
	}
	var full, muted, loops []time.Duration
	for b.Loop() {
		full, muted, loops = append(full, factories()), append(muted, factories(engine.EventCreated)), append(loops, loop())
	}
	reportMedians(b, "events-", full, muted)
	reportMedians(b, "loop-", full, loops)
}

func BenchmarkIdleInstances(b *testing.B) {
	text := people + "      groan: {when: self.hunger < 80, do: [self.groans += 1]}\ninstances:\n" + many("person", 50)
	compareFuncs(b, ticker(load(b, text+many("rock", 1_000_000)), 100), ticker(load(b, text), 100))
}

// listed writes out n instances one by one, each with an id and a position.
func listed(class string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "  %s_%d: {class: %[1]s, at: [%[3]d, %d, 0]}\n", class, i, i%1000*2, i/1000*2)
	}
	return text.String()
}

func BenchmarkBytesPerInstance(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	text := people + "instances:\n" + listed("rock", crowd)
	for b.Loop() {
		before := heap()
		w := load(b, text)
		b.ReportMetric((heap()-before)/crowd, "B/instance")
		runtime.KeepAlive(w)
	}
	b.ReportMetric(0, "ns/op")
}

func BenchmarkHeaters(b *testing.B) {
	heaters := func(radius float64, things int) func() {
		return ticker(load(b, fmt.Sprintf(`
attributes: {temperature: {}}
classes:
  thing: {attributes: [temperature]}
  heater:
    services:
      heat: {during: [{each: thing, within: %v, do: ['it.temperature += min(30, 15 * log10(1 + elapsed())) - distance(self, it)']}]}
instances:
  heaters: {class: heater, at: [21, 21, 0], grid: {count: [40, 25, 1], spacing: [10, 10, 0]}}
`, radius)+many("thing", things)), 1)
	}
	// Within 4 m of a heater lie 12 things, and within 8 m 52.
	b.Run("tenfold world", func(b *testing.B) { compareFuncs(b, heaters(4, 10*crowd), heaters(4, crowd)) })
	b.Run("4.3-fold in range", func(b *testing.B) { compareFuncs(b, heaters(8, crowd), heaters(4, crowd)) })
}

// BenchmarkTenfold loads, ticks, saves and restores a million instances and 100,000, or with
// -short a hundredth as many. Each world is alone, so that none pays for collecting another's heap.
func BenchmarkTenfold(b *testing.B) {
	const ticks = 200
	n := crowd
	if testing.Short() {
		n /= 100
	}
	var times [2]map[string][]time.Duration
	texts := [2]string{people + "instances:\n" + listed("person", 10*n), people + "instances:\n" + listed("person", n)}
	for size := range times {
		times[size] = map[string][]time.Duration{}
	}
	for b.Loop() {
		for size, text := range texts {
			measure := func(phase string, repeats time.Duration, f func()) {
				debug.FreeOSMemory()
				times[size][phase] = append(times[size][phase], timed(f)/repeats)
			}
			var w *engine.World
			var data []byte
			measure("load", 1, func() { w = load(b, text) })
			measure("tick", ticks, ticker(w, ticks))
			measure("save", 1, func() { data = save(b, w) })
			w = nil
			measure("restore", 1, func() {
				if _, err := engine.Restore(bytes.NewReader(data), engine.Options{}); err != nil {
					b.Fatal(err)
				}
			})
		}
	}
	for phase := range times[0] {
		reportMedians(b, phase+"-", times[0][phase], times[1][phase])
	}
}
