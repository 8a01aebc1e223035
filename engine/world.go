// Package engine runs worlds.
//
// To start one, read a file with [world.Load], bake it with package affordance
// if it has assets, and give it to [New]. To find what is wrong with a file
// without starting it, call [Check].
//
// To run it, call [World.Step] once a frame, with the game's commands, and act on
// the events that come back. Instances with goals plan and act by themselves.
//
// To ask about it, use [World.Instance], [World.Instances] and [World.Condition],
// and [World.Plan] for what an actor would have to do.
//
// To keep it, call [World.Save], and [Restore] to go on.
//
// One file, seed and list of calls give one history, on any machine.
package engine

import (
	"fmt"
	"time"

	"github.com/kbd/kbd/engine/internal/agent"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/persist"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/world"
)

// World is a running world. It is for one goroutine at a time, even to read.
type World struct {
	parts *persist.World
	// Shortcuts into parts.
	model *model.Model
	state *sim.Sim
	crowd *agent.Crowd

	tally  *tallyCounts // Or nil.
	unread []Event      // From before the parts were last replaced.
}

// Options are what a world has beside its file.
type Options struct {
	// Seed is for whatever a world leaves to chance.
	Seed uint64
	// Mute lists the types of event that the caller has no use for. A world that
	// makes many things is much faster when it need not tell of each.
	Mute []EventType
	// Cache, if it is set, lets this world share its compiled rules with others.
	Cache *RuleCache
}

// A RuleCache lets worlds that have the same rules share them, which saves most of the
// time and memory that a small world takes. Its zero value is ready, and it is safe for
// concurrent use. It keeps rules only while some world has them. Don't change a file
// after a world has been started from it with a cache.
type RuleCache model.Cache

// New starts a world from a baked file. An error is [world.Problems].
func New(f *world.File, options Options) (*World, error) {
	m, problems := (*model.Cache)(options.Cache).Compile(f)
	if m == nil {
		return nil, problems.Err()
	}
	w := newWorld(persist.New(m, options.Seed), options.Mute)
	m.ForgetLevel()
	return w, nil
}

func newWorld(parts *persist.World, mute []EventType) *World {
	for _, t := range mute {
		parts.Sim.Events.Muted = append(parts.Sim.Events.Muted, state.EventKind(t))
	}
	return &World{parts: parts, model: parts.Sim.Model, state: parts.Sim, crowd: parts.Crowd}
}

// Tick is how many ticks have passed.
func (w *World) Tick() int64 { return int64(w.state.Now) }

// TickLength is the time that one tick stands for.
func (w *World) TickLength() time.Duration { return w.model.Tick }

// Time is how much time has passed, in whole ticks.
func (w *World) Time() time.Duration { return time.Duration(w.state.Now) * w.model.Tick }

// Seed is the seed that the world was given.
func (w *World) Seed() uint64 { return w.parts.Seed }

// Up is the axis that points up, y or z. The axes are right-handed.
func (w *World) Up() string { return string("xyz"[w.model.Up]) }

// Idle reports whether no agent is carrying out a plan.
func (w *World) Idle() bool { return w.crowd.Idle() }

// StepResult is what a step brought.
type StepResult struct {
	Tick    int64           `json:"tick"`
	Results []CommandResult `json:"results"` // One for each command.
	Events  []Event         `json:"events"`
}

// Step carries out the commands in order and then lets time pass. It runs whole
// ticks and carries the rest over, so it doesn't matter how time is cut into
// steps. A command that is refused changes nothing and doesn't stop the others.
// While a scenario is paused, only the scenario's own clock goes on.
func (w *World) Step(d time.Duration, commands ...Command) (StepResult, error) {
	if d < 0 {
		return StepResult{}, fmt.Errorf("a step can't go back in time, as %v would", d)
	}
	w.state.Memory.NextJob()
	out := StepResult{Results: make([]CommandResult, len(commands))}
	for i, c := range commands {
		out.Results[i] = w.do(c)
		w.state.Review()
	}
	tick := w.model.Tick
	w.parts.Carry += d % tick
	// A thirtieth of a second rounds down to whole nanoseconds, and thirty of them should still make a second.
	carried := (w.parts.Carry + tick/1000) / tick
	ticks := d/tick + carried
	w.parts.Carry -= carried * tick
	for range ticks {
		if w.state.Advance(w.crowd.Think); w.tally != nil {
			w.sample()
		}
	}
	out.Tick, out.Events = w.Tick(), w.events()
	return out, nil
}

// unknown is the error for a name that came from a caller rather than a file.
func unknown(sort, name string, known []string) error {
	var problems world.Problems
	problems.AddUnknown(sort, world.Text{Value: name}, known)
	return problems
}

// find looks an instance up, singling it out if it is stock.
func (w *World) find(id string) (state.Handle, error) {
	if h := w.state.Store.SingleOut(id); h != 0 {
		return h, nil
	}
	if w.state.Knows(id) {
		return 0, fmt.Errorf("%s has been removed", id)
	}
	return 0, unknown("instance", id, w.state.Names())
}
