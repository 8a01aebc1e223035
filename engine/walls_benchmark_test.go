package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

const villageRules = `kbd: 1
attributes: {open: {default: false}, hunger: {min: 0, max: 100}, fatigue: {min: 0, max: 100}}
classes:
  wall_x: {solid: true, extent: [8.2, 0.2, 3]}
  wall_y: {solid: true, extent: [0.2, 8.2, 3]}
  crate: {solid: true, extent: [0.7, 0.7, 0.8]}
  larder: {solid: true, extent: [1, 0.6, 2], services: {eat: {action: eat, takes: 3s, do: [actor.hunger = 0]}}}
  bed: {solid: true, extent: [1, 2, 0.5], services: {nap: {action: nap, takes: 5s, slots: 1, do: [actor.fatigue = 0]}}}
  door:
    solid: true
    attributes: [open]
    extent: [1, 0.2, 2]
    passable: self.open
    services:
      open: {action: open, when: '!self.open', takes: 1s, do: [self.open = true], afterwards: [close]}
      close: {action: close, when: self.open, do: [self.open = false]}
  person:
    can: [eat, nap, open, close]
    attributes: [hunger, fatigue]
    goals: [eat, nap, stroll]
    services: {live: {per: 1s, do: [self.hunger += 0.7, self.fatigue += 0.5]}}
  cat: {goals: [roam]}
goals:
  eat: {when: actor.hunger > 50, want: actor.hunger < 10, priority: actor.hunger}
  nap: {when: actor.fatigue > 50, want: actor.fatigue < 10, priority: actor.fatigue}
  stroll: {wander: 6, rests: 4s}
  roam: {wander: 6}
instances:
`

// walledVillage has 100 houses, 2,000 solids and 200 people, who share five larders. Its houses are spaces, or only walls.
func walledVillage(spaces bool) string {
	var level strings.Builder
	random := rand.New(rand.NewPCG(1, 1))
	level.WriteString("  street: {class: space}\n")
	for i := range 100 {
		x, y, in, door := float64(i%10*13), float64(i/10*13), "in: street", "in: street"
		if spaces {
			in, door = fmt.Sprint("in: house", i), fmt.Sprintf("joins: [house%d, street]", i)
			fmt.Fprintf(&level, "  house%d: {class: space, at: [%v, %v, 0], extent: [8, 8, 3]}\n", i, x, y)
		}
		place := func(class string, dx, dy float64, more string) {
			fmt.Fprintf(&level, "  t%d: {class: %s, at: [%.2f, %.2f, 0], %s}\n", level.Len(), class, x+dx, y+dy, more)
		}
		place("wall_x", 0, 4, in)
		place("wall_x", 0, -4, in)
		place("wall_y", 4, 0, in)
		place("wall_y", -4, 0, in)
		place("door", 0, -4, door)
		place("bed", 3.3, 2.8, in)
		place(map[bool]string{true: "larder", false: "crate"}[i%20 == 13], 0, 3.5, in)
		for range 13 {
			place("crate", []float64{-3, -1.5, 1.5, 2.8}[random.IntN(4)]+0.3*random.Float64(), 4*random.Float64()-3, in)
		}
		for k := range 2 {
			place("person", 0, float64(k), fmt.Sprintf("%s, attributes: {hunger: %d, fatigue: %d}", in, random.IntN(50), random.IntN(50)))
		}
	}
	return level.String()
}

// BenchmarkWalking runs three minutes of each level.
func BenchmarkWalking(b *testing.B) {
	for _, c := range []struct{ name, level string }{
		{"strolls", "  cats: {class: cat, scatter: {count: 10000, radius: 500}}\n"},
		{"spaces", walledVillage(true)},
		{"walls", walledVillage(false)},
	} {
		b.Run(c.name, func(b *testing.B) {
			file, err := world.Parse("w.yaml", []byte(villageRules+c.level))
			for err == nil && b.Loop() {
				var w *engine.World
				w, err = engine.New(file, engine.Options{})
				for i := 0; i < 180 && err == nil; i++ {
					_, err = w.Step(time.Second)
				}
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
