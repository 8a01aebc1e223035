//go:build unix

package soak

import (
	"slices"
	"testing"
	"time"

	"github.com/kbd/kbd/internal/app/store/redistest"
)

// BenchmarkSteps has each of 100 worlds stepped as fast as it answers, for five seconds an iteration.
func BenchmarkSteps(b *testing.B) {
	check := func(b *testing.B, err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	binary, err := build(b.TempDir())
	check(b, err)
	for _, kind := range []string{"memory", "badger", "redis"} {
		b.Run(kind, func(b *testing.B) {
			var args []string
			switch kind {
			case "memory":
				args = []string{"--memory"}
			case "redis":
				args = []string{"--redis", redistest.For(b, 0).URL()}
			}
			r := &rig{binary: binary, dir: b.TempDir(), out: b.Output()}
			defer func() { check(b, r.finish(nil)) }()
			_, err := r.add(args...)
			check(b, err)
			l, err := newLoad(b.Context(), r.nodes, 100, 1)
			check(b, err)
			defer l.abandon()
			began := time.Now()
			l.start(0)
			for b.Loop() {
				time.Sleep(5 * time.Second)
			}
			check(b, l.settle())
			took := time.Since(began)
			steps, err := l.audit()
			check(b, err)
			var times []time.Duration
			for _, w := range l.ledgers {
				for _, a := range w.acks {
					times = append(times, a.took)
				}
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(steps)/took.Seconds(), "steps/s")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1e3, "p99-ms")
		})
	}
}
