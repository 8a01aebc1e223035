// Package worldapi turns requests about one world into calls of the engine, and its results
// and refusals into answers. The server and the library inside a game both answer through it.
package worldapi

import (
	"cmp"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/base/memory"
)

// MaxTicks is the most that one step lets pass.
const MaxTicks = 36_000

// maxListed bounds the answers to one batch, each of which may list a whole world.
const maxListed = 1_000_000

// CheckID refuses a world's id that wouldn't come back the same from JSON, or can't stand in a path.
func CheckID(id string) error {
	const longest = 200
	if id == "" || id == "." || id == ".." || !utf8.ValidString(id) || utf8.RuneCountInString(id) > longest {
		return wire.Problemf(wire.CodeInvalid, `a world's id is text in UTF-8, of 1 to %d characters, and neither "." nor ".."`, longest)
	}
	return nil
}

// Seed reads a seed, which is text because some game engines round large numbers.
func Seed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, wire.Problemf(wire.CodeInvalid, "the seed must be a whole number from 0 to %d, not %.50q", uint64(math.MaxUint64), text)
	}
	return seed, nil
}

// Describe says how far a world on the game's clock has come.
func Describe(id string, w *engine.World) wire.World {
	out := wire.World{
		ID: id, Tick: w.Tick(), TickSeconds: w.TickLength().Seconds(), Seed: strconv.FormatUint(w.Seed(), 10), Up: w.Up(),
		Causality: w.Causality(), Clock: wire.ClockGame, Speed: 1,
	}
	if w.HasDay() {
		out.TimeOfDay, out.DaySeconds = new(w.Clock(w.Tick())), w.DayLength().Seconds()
	}
	return out
}

// StepTime is the time that a step's seconds let pass.
func StepTime(w *engine.World, seconds float64) (time.Duration, error) {
	longest := MaxTicks * w.TickLength().Seconds()
	if seconds >= 0 && seconds <= longest && seconds*1e9 < math.MaxInt64 {
		return time.Duration(math.Round(seconds * 1e9)), nil // So that 0.1 is a whole tick of 100 ms.
	}
	return 0, wire.Problemf(wire.CodeInvalid, "a step is at most %d ticks, which here is %v seconds", MaxTicks, longest)
}

// PlanTime is how long a search may take.
func PlanTime(r wire.PlanRequest) time.Duration {
	const usualSeconds = 5
	return time.Duration(cmp.Or(r.TimeoutSeconds, usualSeconds) * 1e9)
}

// Instance looks at one instance.
func Instance(w *engine.World, id string) (engine.Instance, error) {
	inst, err := w.Instance(id)
	return inst, Blame(wire.CodeNotFound, err)
}

// Mind looks into an agent.
func Mind(w *engine.World, id string) (engine.Mind, error) {
	mind, err := w.Mind(id)
	return mind, Blame(wire.CodeNotFound, err)
}

// Actions lists what an actor is offered.
func Actions(w *engine.World, q engine.ActionQuery) (wire.Actions, error) {
	offers, err := w.Actions(q)
	return wire.Actions{Actions: offers}, Blame(wire.CodeInvalid, err)
}

// Processes lists the active processes that an instance takes part in or, with none, all.
func Processes(w *engine.World, instance string) (wire.Processes, error) {
	list, err := w.Processes(instance)
	return wire.Processes{Tick: w.Tick(), Processes: list}, Blame(wire.CodeInvalid, err)
}

// Scenario tells where a world's scenario stands.
func Scenario(w *engine.World) (engine.Scenario, error) {
	if scenario := w.Scenario(); scenario != nil {
		return *scenario, nil
	}
	return engine.Scenario{}, wire.Problemf(wire.CodeNotFound, "the world has no scenario")
}

// Ask answers a batch. It calls proceed before each question, and stops at an error from that.
func Ask(w *engine.World, batch wire.Questions, proceed func() error) (wire.Answers, error) {
	out, listed := wire.Answers{Tick: w.Tick()}, 0
	var gauge memory.Gauge
	for _, q := range batch.Questions {
		if err := proceed(); err != nil {
			return out, err
		}
		if listed > maxListed {
			return out, wire.Problemf(wire.CodeInvalid, "the answers list more than %d actions and instances; ask for fewer at once", maxListed)
		}
		answer := w.Ask(q)[0]
		gauge.Add(500 * (len(answer.Actions) + 2*len(answer.Instances)))
		out.Answers, listed = append(out.Answers, answer), listed+len(answer.Actions)+len(answer.Instances)
	}
	return out, nil
}
