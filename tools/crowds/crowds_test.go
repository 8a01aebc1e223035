package main

import (
	"bytes"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (l *level) bake() *world.File {
	return must(affordance.Bake(must(world.Parse("crowd.yaml", l.text.Bytes())))).File
}

// diners has the agents that have eaten.
type diners map[string]bool

// note also fails on a mistake in the rules.
func (d diners) note(tb testing.TB, events []engine.Event) {
	for i := range events {
		if e := &events[i]; e.Type == engine.EventError {
			tb.Fatal(e)
		} else if e.Type == engine.EventPerformed && e.Action == "eat" {
			d[e.Actor] = true
		}
	}
}

func reloaded(t *testing.T, w *engine.World) *engine.World {
	var save bytes.Buffer
	if err := w.Save(&save); err != nil {
		t.Fatal(err)
	}
	return must(engine.Restore(&save, engine.Options{}))
}

// The second run has two cores, and is saved and loaded after every step.
func TestCrowdsAreFedAndHaveOneHistory(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			l, fed := must(generate(k.name, 120)), diners{}
			file := l.bake()
			one, two := must(engine.New(file, engine.Options{})), must(engine.New(file, engine.Options{}))
			for _, d := range []time.Duration{100 * time.Millisecond, 10 * time.Second, 30 * time.Second, 80 * time.Second} {
				runtime.GOMAXPROCS(1)
				want := must(one.Step(d)).Events
				runtime.GOMAXPROCS(2)
				if got := must(two.Step(d)).Events; fmt.Sprint(got) != fmt.Sprint(want) {
					t.Fatalf("the histories have parted by %v", one.Time())
				}
				two = reloaded(t, two)
				fed.note(t, want)
			}
			if len(fed) < l.meals*3/4 {
				t.Errorf("%d have eaten, and there is food for %d", len(fed), l.meals)
			}
		})
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	for _, args := range [][]string{{}, {"village"}, {"city", "100"}, {"village", "many"}, {"village", "0"}, {"village", "1000000"}} {
		if run(args) == nil {
			t.Errorf("%q made a level", args)
		}
	}
}
