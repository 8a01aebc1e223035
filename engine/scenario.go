package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/rehearse"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

var (
	errNoScenario = errors.New("this world has no scenario")
	errPaused     = errors.New("the simulation is paused")
)

// Scenario is how a world's scenario stands.
type Scenario struct {
	Title  string `json:"title,omitempty"`
	Player string `json:"player,omitempty"`
	// Contexts is the stack, with the one on top last. Text is that one's.
	Contexts []string `json:"contexts"`
	Text     string   `json:"text,omitempty"`
	// Paused is true while the world stands still.
	Paused bool `json:"paused"`
	// Seconds is the time since the start, pauses included.
	Seconds float64 `json:"seconds"`
	// Outcome is empty until it is decided.
	Outcome    string      `json:"outcome,omitempty" enum:"won,lost"`
	Objectives []Objective `json:"objectives"`
	Score      float64     `json:"score"`
	// Points has the score's parts, by objective and by scoring rule.
	Points     map[string]float64 `json:"points"`
	Difficulty string             `json:"difficulty,omitempty"`
	// Camera names the one of Cameras that is shown.
	Camera  string   `json:"camera,omitempty"`
	Cameras []Camera `json:"cameras"`

	// These are the names that the file offers.
	Difficulties []string `json:"difficulties"`
	Inputs       []string `json:"inputs"`
	Playthroughs []string `json:"playthroughs"`
}

// Camera is a point of view that a scenario cuts to. The game does the filming.
type Camera struct {
	Name string `json:"name"`
	// At is its position or, with Follow, its offset from that instance.
	At     []float64 `json:"at"`
	Follow string    `json:"follow,omitempty"`
	// It looks at the instance LookAt or else at the point Towards.
	LookAt  string    `json:"look_at,omitempty"`
	Towards []float64 `json:"towards,omitempty"`
	// FOV is in degrees, from the bottom of the picture to the top.
	FOV float64 `json:"fov"`
}

// Objective is how one of a scenario's objectives stands.
type Objective struct {
	Name     string `json:"name"`
	Text     string `json:"text,omitempty"`
	Optional bool   `json:"optional,omitempty"`
	Status   string `json:"status" enum:"pending,met,failed"`
}

// Scenario tells how the scenario stands, or gives nil if the world has none.
func (w *World) Scenario() *Scenario {
	d := w.parts.Systems.Scenario
	if d == nil {
		return nil
	}
	list := func(names []string) []string { return append([]string{}, names...) }
	out := &Scenario{
		Title: d.Title, Player: d.Player, Contexts: []string{}, Paused: d.Paused(), Seconds: w.model.Seconds(d.Clock()).Float(),
		Outcome: d.Outcome, Objectives: []Objective{}, Score: d.Score().Float(), Points: map[string]float64{}, Difficulty: d.Difficulty,
		Difficulties: list(d.Difficulties.Names), Inputs: list(d.Inputs.Names), Playthroughs: list(d.Playthroughs.Names), Cameras: []Camera{},
	}
	for _, c := range d.Cameras.All {
		camera := Camera{Name: c.Name, At: c.At.Floats(), Follow: c.Follow, LookAt: c.LookAt, FOV: c.FOV.Float()}
		if c.LookAt == "" {
			camera.Towards = c.Towards.Floats()
		}
		if out.Cameras = append(out.Cameras, camera); c == d.Camera() {
			out.Camera = c.Name
		}
	}
	for _, c := range d.Stack() {
		out.Contexts, out.Text = append(out.Contexts, c.Name), c.Text
	}
	for i, o := range d.Objectives.All {
		out.Objectives = append(out.Objectives, Objective{o.Name, o.Text, o.Optional, string(d.Statuses[i])})
	}
	for name, n := range d.Points {
		out.Points[name] = n.Float()
	}
	return out
}

// Playthrough is a recorded game of a scenario, and what should come of it.
type Playthrough struct {
	// Commands are in the order of their times, which count as a Scenario's Seconds do.
	Commands []TimedCommand
	Outcome  string
	Score    *float64 // Nil if any will do.
}

// TimedCommand is a command with the time to give it at.
type TimedCommand struct {
	At time.Duration
	Command
}

// Playthrough finds one of the scenario's. The world doesn't play it by itself.
func (w *World) Playthrough(name string) (Playthrough, error) {
	if w.model.Scenario == nil {
		return Playthrough{}, errNoScenario
	}
	p := w.model.Scenario.Playthroughs.Get(name)
	if p == nil {
		return Playthrough{}, unknown("playthrough", name, w.model.Scenario.Playthroughs.Names)
	}
	out := Playthrough{Outcome: p.Outcome}
	if p.Score != nil {
		out.Score = new(p.Score.Float())
	}
	if p.Difficulty != "" {
		out.Commands = append(out.Commands, TimedCommand{0, Command{Type: CommandConfigure, Difficulty: p.Difficulty}})
	}
	for _, input := range p.Inputs {
		out.Commands = append(out.Commands, TimedCommand{input.At, Command{Type: CommandInput, Input: input.Name}})
	}
	return out, nil
}

// input is refused if it would do nothing: no trigger listens to it, and the player
// can't carry out an action for it.
func (w *World) input(c Command, _ *CommandResult) (func(), error) {
	d := w.parts.Systems.Scenario
	if d == nil {
		return nil, errNoScenario
	} else if _, known := d.Inputs.Index(c.Input); !known {
		return nil, unknown("input", c.Input, d.Inputs.Names)
	}
	heard, input := d.Press(c.Input), d.Inputs.Get(c.Input)
	var act sim.Act
	err := fmt.Errorf("no trigger listens to %s in this context", c.Input)
	if input != nil {
		act, err = w.actFor(input)
	}
	if err == nil {
		return func() { w.state.Jobs.Begin(act) }, nil
	} else if heard {
		err = nil
	}
	return nil, err
}

func (w *World) actFor(input *model.Input) (act sim.Act, err error) {
	s := w.state
	if w.parts.Systems.Scenario.Paused() {
		return act, errPaused
	}
	player, err := w.find(w.parts.Systems.Scenario.Player)
	var parties [2]state.Handle
	for i, e := range []*model.Expr{input.Target, input.With} {
		if e != nil && err == nil {
			if parties[i], err = s.Thing(e, w.parts.Systems.Scenario.Env()); err != nil {
				err = fmt.Errorf("there is no %s", e.Source)
			}
		}
	}
	if err != nil {
		return act, err
	}
	return rehearse.Choose(s, player, input.Action, parties[0], parties[1], "")
}
