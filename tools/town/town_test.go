package town_test

import (
	"bytes"
	"flag"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/tools/town"
	"github.com/kbd/kbd/world"
)

var span = flag.Duration("town", 20*time.Minute, "how long the town lives; 72h is the whole soak")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A character is stuck if it meets no goal in stuckAfter, which is longer than it
// takes to get tired again, or in triesFor although it is after one all the time.
const (
	stuckAfter = 45 * time.Minute
	triesFor   = 5 * time.Minute
)

func TestTheTownLives(t *testing.T) {
	file := must(world.Parse("town.yaml", must(fixtures.FS.ReadFile("town.yaml"))))
	w := must(engine.New(must(affordance.Bake(file)).File, engine.Options{}))
	done, lastMet, worst := map[string]int{}, map[string]time.Duration{}, map[string]float64{}
	lastFree := map[string]time.Duration{}
	counts := map[engine.EventType]int{}
	for w.Time() < *span {
		for _, e := range must(w.Step(time.Minute)).Events {
			switch counts[e.Type]++; e.Type {
			case engine.EventError:
				t.Error(e)
			case engine.EventGoalMet:
				lastMet[e.Actor] = w.Time()
				done[e.Goal]++
			case engine.EventPerformed:
				done[e.Action+" "+e.Service]++
			}
		}
		people := must(w.Instances(engine.InstanceQuery{Class: "townsfolk"}))
		if len(people) != town.WardSize {
			t.Fatalf("the town has %d characters", len(people))
		}
		for _, p := range people {
			for need, most := range map[string]float64{"hunger": 60, "thirst": 60, "fatigue": 95} {
				if worst[need] = max(worst[need], p.Attributes[need].(float64)); worst[need] > most {
					t.Fatalf("at %v %s has %s %v: %+v", w.Time(), p.ID, need, worst[need], must(w.Mind(p.ID)))
				}
			}
			if p.Goal == "" {
				lastFree[p.ID] = w.Time()
			}
			if idle := w.Time() - lastMet[p.ID]; idle > stuckAfter || w.Time()-lastFree[p.ID] > triesFor && idle > triesFor {
				t.Fatalf("at %v %s is stuck: %+v", w.Time(), p.ID, must(w.Mind(p.ID)))
			}
		}
	}
	t.Logf("in %v: %v\nworst needs: %v\nevents: %v", w.Time(), done, worst, counts)
	// Each link of the chain has worked, and the later ones can't outrun the earlier by more than the town started with.
	for _, link := range []string{
		"quarry quarry", "forge forge", "fill_rack", "harvest harvest", "fill_granary", "bake bake", "fill_shelf", "fill_stall", "buy sell_loaf", "eat sup",
		"ferment ferment", "fill_bar", "drink draw_ale", "guard", "sleep", "talk",
	} {
		if done[link] == 0 {
			t.Errorf("nobody did %q", link)
		}
	}
	if done["eat sup"] > 28+2*done["bake bake"] || done["bake bake"]+done["ferment ferment"] > 6+done["harvest harvest"] {
		t.Errorf("goods came from nowhere: %v", done)
	}
	if counts[engine.EventPlanned] > counts[engine.EventGoalMet]*5/4+town.WardSize {
		t.Errorf("%d plans met only %d goals", counts[engine.EventPlanned], counts[engine.EventGoalMet])
	}
}

func TestAScaledTownHasOneHistory(t *testing.T) {
	file := must(town.Generate(2, 1))
	history := func(cores int, reload bool) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		w := must(engine.New(file, engine.Options{}))
		var all strings.Builder
		for _, d := range []time.Duration{100 * time.Millisecond, 15 * time.Second, 15 * time.Second} {
			fmt.Fprintln(&all, must(w.Step(d)).Events)
			if reload {
				var save bytes.Buffer
				if err := w.Save(&save); err != nil {
					t.Fatal(err)
				}
				w = must(engine.Restore(&save, engine.Options{}))
			}
		}
		return all.String()
	}
	one := history(1, false)
	if !strings.Contains(one, "_w2 has met") || one != history(4, true) {
		t.Error("the second ward is idle, or four cores and a few loads gave another history than one core")
	}
	if _, err := town.Generate(0, 1); err == nil {
		t.Error("a town of no wards")
	}
}
