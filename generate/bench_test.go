package generate_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/generate"
	"github.com/kbd/kbd/world"
)

// BenchmarkRooms generates, with the proof, from about 10 rooms to about 100: in many buildings, and in one.
func BenchmarkRooms(b *testing.B) {
	for _, size := range []struct {
		place  string
		people int
	}{{"village", 7}, {"village", 34}, {"village", 120}, {"hotel", 12}, {"hotel", 54}, {"hotel", 170}} {
		b.Run(fmt.Sprint(size.place, "/", size.people), func(b *testing.B) {
			b.ReportAllocs()
			var l *generate.Level
			for b.Loop() {
				l = must(generator().Generate(b.Context(), generate.Options{Place: size.place, People: &size.people}))
			}
			b.ReportMetric(float64(l.Rooms), "rooms")
			b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(b.N*l.Rooms), "ms/room")
		})
	}
}

// BenchmarkVillage sets generating a village of fifty against simulating its first two days.
func BenchmarkVillage(b *testing.B) {
	o := generate.Options{Place: "village", People: new(50)}
	file := must(affordance.Bake(must(world.Parse("village", must(generator().Generate(b.Context(), o)).Text)))).File
	b.Run("generate", func(b *testing.B) {
		for b.Loop() {
			must(generator().Generate(b.Context(), o))
		}
	})
	b.Run("two days", func(b *testing.B) {
		for b.Loop() {
			w := must(engine.New(file, engine.Options{}))
			for w.Time() < 2*w.DayLength() {
				must(w.Step(time.Minute))
			}
		}
	})
}
