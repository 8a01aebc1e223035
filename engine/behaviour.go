package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Happening is a context event with the ids of its participants.
type Happening struct {
	Name string            `json:"name"`
	For  map[string]string `json:"for"`
}

// String gives it as "break (surface: table, thing: glass)".
func (h Happening) String() string {
	var cast []string
	for _, name := range slices.Sorted(maps.Keys(h.For)) {
		cast = append(cast, name+": "+h.For[name])
	}
	return h.Name + " (" + strings.Join(cast, ", ") + ")"
}

// Process is a process that is going on.
type Process struct {
	Name      string            `json:"name"`
	For       map[string]string `json:"for"`
	SinceTick int64             `json:"since_tick"`
}

// Processes lists those that went on in the last tick and that the instance takes
// part in. With no id it lists all.
func (w *World) Processes(id string) (list []Process, err error) {
	list = []Process{}
	w.state.DryRun(func() {
		var h state.Handle
		if id != "" {
			if h, err = w.find(id); err != nil {
				return
			}
		}
		for _, a := range w.parts.Systems.Processes.Active(h) {
			list = append(list, Process{a.Process.Name, a.For, int64(a.Since) + 1})
		}
	})
	return list, err
}

// Causality is how far the results of context events may stray. At 0 they don't.
func (w *World) Causality() float64 { return w.parts.Systems.ContextEvents.Causality().Float() }

// nonNegative reads a command's number that is at least 0.
func nonNegative(field string, given *float64, absent model.Value) (model.Value, error) {
	if given == nil {
		return absent, nil
	}
	v, err := model.FromFloat(*given)
	if err != nil || v < 0 {
		return 0, fmt.Errorf("%s: %v is not between 0 and 10^12", field, *given)
	}
	return v, nil
}

func (w *World) report(c Command, _ *CommandResult) (func(), error) {
	trigger, known := w.model.Triggers.Index(c.Stimulus)
	if !known {
		return nil, unknown("stimulus", c.Stimulus, w.model.Triggers.Names)
	}
	strength, err := nonNegative("strength", c.Strength, model.One)
	var who [2]state.Handle
	for i, id := range []string{c.ID, c.Target} {
		if id != "" && err == nil {
			who[i], err = w.find(id)
		}
	}
	if err != nil {
		return nil, err
	} else if who[0] == who[1] {
		return nil, fmt.Errorf("%s can't %s itself", c.ID, c.Stimulus)
	}
	return nil, w.state.Raise(trigger, who[0], who[1], strength)
}

func (w *World) configure(c Command, _ *CommandResult) (func(), error) {
	level, err := nonNegative("causality", c.Causality, 0)
	switch {
	case err != nil:
	case c.Difficulty == "" && c.Causality == nil:
		err = errors.New("configure needs the field difficulty or causality")
	case c.Difficulty != "" && w.parts.Systems.Scenario == nil:
		err = errNoScenario
	case c.Difficulty != "":
		err = w.parts.Systems.Scenario.SetDifficulty(c.Difficulty)
	}
	return func() {
		if c.Causality != nil {
			w.parts.Systems.ContextEvents.SetCausality(level)
		}
	}, err
}
