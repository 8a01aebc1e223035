package engine_test

import (
	"fmt"
	"testing"

	"github.com/kbd/kbd/engine"
)

// pipes has n open tanks that each drain into the one beside it.
func pipes(n int, rate, more string) string {
	return fmt.Sprintf(`
attributes: {level: {min: 0, max: 1000000}, open: {default: true}}
classes:
  water: {unit: l}
  tank: {attributes: {level: 900000, open: true}, inventory: {water: 900000}%s}
  basin: {is: [tank], attributes: {level: 0, open: false}, inventory: {water: 0}, capacity: 1000000 l}
processes:
  draining:
    for: {a: tank, b: basin}
    within: 1
    when: a.open && a.level > b.level
    do: [%s]
instances:
  tanks: {class: tank, grid: {count: [100, %d, 1], spacing: [4, 4, 0]}}
  basins: {class: basin, at: [0.5, 0, 0], grid: {count: [100, %[3]d, 1], spacing: [4, 4, 0]}}
`, more, rate, n/100)
}

const steadyFlow = "{flow: level, quantity: 0.1, from: a, to: b}"

// plainPipes is the same as a Go program would have it.
func plainPipes(n int, byDifference bool) func() {
	type pipe struct{ from, to int32 }
	const most = 1e12
	level, open, pipes := make([]int64, 2*n), make([]bool, 2*n), make([]pipe, n)
	for i := range pipes {
		level[i], open[i], pipes[i] = 9e11, true, pipe{int32(i), int32(n + i)}
	}
	return func() {
		for _, p := range pipes {
			if a, b := level[p.from], level[p.to]; open[p.from] && a > b {
				amount := int64(10_000)
				if byDifference {
					amount = (a - b) / 100_000
				}
				amount = min(amount, a, most-b)
				level[p.from], level[p.to] = a-amount, b+amount
			}
		}
	}
}

func BenchmarkFlows(b *testing.B) {
	for _, c := range [][3]string{
		{"attribute", steadyFlow, ""},
		{"substance", "{supply: water, quantity: 0.1, from: a, to: b}", ""},
		{"formula", "{flow: level, quantity: (a.level - b.level) * 0.0001, from: a, to: b}", ""},
		{"landmark", steadyFlow, ", landmarks: {half: self.level > 500000}"},
	} {
		b.Run(c[0], func(b *testing.B) {
			const n = 10_000
			w := load(b, pipes(n, c[1], c[2]))
			compareFuncs(b, ticker(w, 1), plainPipes(n, c[0] == "formula"))
			expectFlows(b, w, n)
		})
	}
	b.Run("tenfold", func(b *testing.B) {
		w := load(b, pipes(100_000, steadyFlow, ""))
		compareFuncs(b, ticker(w, 1), ticker(load(b, pipes(10_000, steadyFlow, "")), 1))
		expectFlows(b, w, 100_000)
	})
}

func expectFlows(b *testing.B, w *engine.World, n int) {
	if active, _ := w.Processes(""); len(active) != n {
		b.Fatalf("%d processes are going on, not %d", len(active), n)
	}
}
