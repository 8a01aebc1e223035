package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

const (
	defaultTimeout = 30 * time.Second
	maxSeconds     = 100 * 365 * 24 * 60 * 60
	maxMetres      = 1e9
)

// Position is where the game has an instance. With no In, it changes its space
// only if it has passed a door, into or out of a space that has an extent.
type Position struct {
	ID       string    `json:"id"`
	At       []float64 `json:"at"`
	In       string    `json:"in,omitempty"`
	Rotation []float64 `json:"rotation,omitempty"`
}

// secondsOf reads a command's Seconds.
func (w *World) secondsOf(c Command) (model.Ticks, error) {
	if !(c.Seconds >= 0 && c.Seconds <= maxSeconds) {
		return 0, fmt.Errorf("seconds: %v is not between 0 and 100 years", c.Seconds)
	}
	return w.model.Ticks(time.Duration(c.Seconds * float64(time.Second))), nil
}

// actor is find for what has to be able to act.
func (w *World) actor(id string) (state.Handle, error) {
	h, err := w.find(id)
	if err == nil && w.state.IsSpace(h) {
		err = fmt.Errorf("%s is a space, and can't act", id)
	}
	return h, err
}

func (w *World) delegate(c Command, _ *CommandResult) (func(), error) {
	timeout, err := w.secondsOf(c)
	if timeout == 0 && c.Type == CommandDelegate {
		timeout = w.model.Ticks(defaultTimeout)
	}
	var actor state.Handle
	if c.Actor != "" && err == nil {
		actor, err = w.actor(c.Actor)
	}
	return func() { w.state.Delegation.Delegate(actor, timeout) }, err
}

func (w *World) endStep(c Command, r *CommandResult) (func(), error) {
	step, err := strconv.ParseInt(c.Step, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("%q is not the id of a step", c.Step)
	}
	backoff, err := w.secondsOf(c)
	if err != nil {
		return nil, err
	}
	job, err := w.state.Delegation.Awaited(step)
	switch {
	case job == nil:
		r.Skipped = []string{c.Step}
		return nil, err
	case c.Type == CommandDone:
		return func() { w.state.Delegation.Done(job) }, nil
	}
	return func() {
		w.state.Delegation.Fail(job, cmp.Or(c.Message, "the game couldn't do it"))
		if backoff > 0 {
			w.crowd.Block(job.Actor, w.state.Jobs.Destination(job), backoff)
		}
	}, nil
}

func (w *World) locate(c Command, r *CommandResult) (func(), error) {
	s := w.state
	for i, p := range c.Positions {
		at, err := model.PointFromFloats(p.At)
		if len(p.At) == 0 {
			err = errors.New("it needs the field at")
		}
		h, space := s.Lookup(p.ID), state.Handle(0)
		if p.In != "" && err == nil {
			space, err = w.find(p.In)
		} else if h != 0 {
			space = s.SpaceAfter(h, at)
		}
		if h != 0 && err == nil {
			err = w.rotate(h, Command{Rotation: p.Rotation})
		}
		if err != nil {
			return nil, fmt.Errorf("positions[%d], of %s: %w", i, p.ID, err)
		}
		if h == 0 || s.Delegation.Locate(h, space, at) != nil {
			r.Skipped = append(r.Skipped, p.ID)
		}
	}
	return nil, nil
}

func (w *World) block(c Command, _ *CommandResult) (func(), error) {
	span, err := w.secondsOf(c)
	if err != nil {
		return nil, err
	}
	actor, err := w.actor(c.Actor)
	if err != nil {
		return nil, err
	}
	target, err := w.find(c.Target)
	return func() { w.crowd.Block(actor, target, span) }, err
}

func (w *World) travel(c Command, _ *CommandResult) (func(), error) {
	from, err := model.PointFromFloats(c.Origin)
	if err != nil {
		return nil, err
	}
	to, err := model.PointFromFloats(c.At)
	if err != nil {
		return nil, err
	}
	if !(c.Cost >= 0 && c.Cost <= maxMetres) {
		return nil, fmt.Errorf("cost: %v is not between 0 and 10^9 metres", c.Cost)
	}
	cost := model.Value(c.Cost * float64(model.One))
	return func() { w.crowd.SetTravel(from, to, cost) }, nil
}

// forcedMove is a move that may say who made it.
func (w *World) forcedMove(c Command, r *CommandResult) (commit func(), err error) {
	if c.Actor == "" {
		return w.move(c, r)
	}
	actor, err := w.find(c.Actor)
	if err != nil {
		return nil, err
	}
	err = w.state.Store.Blame(actor, func() error {
		commit, err = w.move(c, r)
		return err
	})
	return commit, err
}

// addStep fills in what an event has for a game that carries out steps.
func (w *World) addStep(out *Event, e *state.Event) {
	if e.Step != 0 {
		out.Step = strconv.FormatInt(e.Step, 10)
	}
	if e.Origin != nil {
		out.Origin = e.Origin.Floats()
	}
	if e.Kind == state.Started || e.Kind == state.Joined {
		out.Seconds = w.model.Seconds(e.Service.Takes).Float()
	}
	if e.Service == sim.Walk {
		out.Action = sim.Walk.Name
	}
}
