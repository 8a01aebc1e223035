package scenario

import (
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// SavedScenario is the section of a save.
type SavedScenario struct {
	Scenario *savedRun `json:"scenario,omitempty"`
}

type savedRun struct {
	Clock      model.Ticks             `json:"clock"`
	Begun      bool                    `json:"begun"`
	Prepared   bool                    `json:"prepared"`
	Difficulty string                  `json:"difficulty,omitempty"`
	Outcome    string                  `json:"outcome,omitempty"`
	Stack      []savedFrame            `json:"stack"`
	Objectives map[string]Status       `json:"objectives,omitempty"`
	Points     map[string]model.Value  `json:"points,omitempty"`
	Triggers   map[string]triggerState `json:"triggers,omitempty"`
	Camera     string                  `json:"camera,omitempty"`
	Announced  string                  `json:"announced_camera,omitempty"`
}

type savedFrame struct {
	Context string      `json:"context"`
	Elapsed model.Ticks `json:"elapsed"`
	Before  string      `json:"camera_before,omitempty"`
}

// Save writes down how the scenario stands.
func (d *Run) Save() SavedScenario {
	if d == nil {
		return SavedScenario{}
	}
	out := &savedRun{
		Clock: d.clock, Begun: d.begun, Prepared: d.prepared, Difficulty: d.Difficulty, Outcome: d.Outcome, Stack: []savedFrame{},
		Objectives: map[string]Status{}, Points: maps.Clone(d.Points), Triggers: map[string]triggerState{},
		Camera: cameraName(d.camera), Announced: d.announced,
	}
	for _, f := range d.stack {
		out.Stack = append(out.Stack, savedFrame{f.context.Name, f.elapsed, cameraName(f.before)})
	}
	for i, name := range d.Objectives.Names {
		out.Objectives[name] = d.Statuses[i]
	}
	for i, name := range d.Triggers.Names {
		out.Triggers[name] = d.triggers[i]
	}
	return SavedScenario{out}
}

// Load is the reverse of Save.
func (d *Run) Load(section SavedScenario) {
	saved := section.Scenario
	if d == nil || saved == nil {
		return
	}
	d.clock, d.begun, d.prepared, d.Outcome = saved.Clock, saved.Begun, saved.Prepared, saved.Outcome
	d.camera, d.announced = d.Cameras.Get(saved.Camera), saved.Announced
	if d.Difficulties.Get(saved.Difficulty) != nil {
		d.Difficulty = saved.Difficulty
	}
	for _, f := range saved.Stack {
		if context := d.Contexts.Get(f.Context); context != nil {
			d.stack = append(d.stack, frame{context, f.Elapsed, d.Cameras.Get(f.Before)})
		}
	}
	// With all its contexts gone, it goes on from the first.
	d.begun = d.begun && (len(d.stack) > 0 || len(saved.Stack) == 0)
	for i, name := range d.Objectives.Names {
		if status := saved.Objectives[name]; slices.Contains([]Status{Met, Missed}, status) {
			d.Statuses[i] = status
		}
	}
	for i, name := range d.Triggers.Names {
		d.triggers[i] = saved.Triggers[name]
	}
	maps.Copy(d.Points, saved.Points)
}
