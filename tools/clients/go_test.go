package clients

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
)

const frame, speed = 0.1, 1.4

// A game makes every report twice, and sits on its first walk until kbd gives up on it.
type game struct {
	tally
	places   map[string][]float64
	chores   map[string]*engine.Event // by actor
	toRepeat []engine.Command
	queued   []engine.Command
	withheld string
}

func (g *game) see(e engine.Event) {
	switch chore := g.chores[e.Actor]; {
	case e.Type == engine.EventPerformed:
		g.Deeds = append(g.Deeds, e.Actor+" "+e.Action+" "+e.Target)
	case e.Type == engine.EventWalking && g.withheld == "":
		g.withheld = e.Step
	case e.Step != "" && (e.Type == engine.EventWalking || e.Type == engine.EventStarted):
		g.chores[e.Actor] = &e
	case e.Type == engine.EventCancelled && e.Step == g.withheld:
		g.queued = append(g.queued, engine.Command{Type: engine.CommandDone, Step: e.Step})
		g.Late++
	case e.Type == engine.EventCancelled && chore != nil && chore.Step == e.Step:
		delete(g.chores, e.Actor)
	}
}

// play returns one frame's commands.
func (g *game) play() []engine.Command {
	commands := append(g.queued, g.toRepeat...)
	g.Repeated += len(g.toRepeat)
	g.queued, g.toRepeat = nil, nil
	for _, actor := range slices.Sorted(maps.Keys(g.chores)) {
		chore := g.chores[actor]
		chore.Seconds -= frame
		finished := chore.Seconds <= 0
		if from, to := g.places[actor], chore.At; chore.Type == engine.EventWalking {
			share := min(1, speed*frame/math.Hypot(math.Hypot(to[0]-from[0], to[1]-from[1]), to[2]-from[2]))
			for i := range from {
				from[i] += (to[i] - from[i]) * share
			}
			commands = append(commands, engine.Command{Type: engine.CommandLocate, Positions: []engine.Position{{ID: actor, At: from}}})
			finished = share == 1
		}
		if finished {
			delete(g.chores, actor)
			g.toRepeat = append(g.toRepeat, engine.Command{Type: engine.CommandDone, Step: chore.Step})
			g.Reports++
		}
	}
	return append(commands, g.toRepeat...)
}

func TestGo(t *testing.T) {
	var other interference
	kbd, ctx := api.Client{URL: lossyServer(t, &other), Key: key, RetryFor: time.Minute}, t.Context()
	file, err := fixtures.FS.ReadFile("restaurant.yaml")
	if err == nil {
		_, err = kbd.PutWorld(ctx, "inn", file, api.WorldOptions{})
	}
	if err != nil {
		t.Fatal(err)
	}
	all, err := kbd.Instances(ctx, "inn", engine.InstanceQuery{})
	if err != nil {
		t.Fatal(err)
	}
	g := game{places: map[string][]float64{}, chores: map[string]*engine.Event{}, queued: []engine.Command{{Type: engine.CommandDelegate, Seconds: 3}}}
	for _, instance := range all.Instances {
		g.places[instance.ID] = instance.At
	}
	for ; g.Frames < 900; g.Frames++ {
		commands := g.play()
		out, err := kbd.Step(ctx, "inn", api.StepRequest{Seconds: frame, Commands: commands})
		if err != nil {
			t.Fatal(err)
		}
		for i, result := range out.Results {
			if g.Skipped += len(result.Skipped); !result.OK {
				t.Fatalf("%+v was refused: %s", commands[i], result.Error)
			}
		}
		for _, e := range out.Events {
			g.see(e)
		}
		g.Tick = out.Tick
	}
	g.check(t, &other)
}
