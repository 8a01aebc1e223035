package engine

import (
	"errors"
	"fmt"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// goTo carries out [CommandGo].
func (w *World) goTo(c Command, _ *CommandResult) (func(), error) {
	s := w.state
	if w.parts.Systems.Scenario.Paused() {
		return nil, errPaused
	} else if (c.Target != "") == (len(c.At) > 0) || c.Target != "" && c.In != "" || c.Target == "" && c.Within != 0 {
		return nil, errors.New("go needs the field target, which may have within, or else the field at, which may have in")
	}
	actor, err := w.actor(c.Actor)
	if err != nil {
		return nil, err
	}
	act := sim.Act{Actor: actor, Service: sim.Walk}
	if act.Pace, err = model.FromFloat(c.Pace); err != nil || act.Pace < 0 || act.Pace > model.MaxPace {
		return nil, fmt.Errorf("pace: %v is not between 0 and %v", c.Pace, model.MaxPace)
	}
	var to model.Point
	if act.Side, to, err = w.destination(c, s.Space(actor), to); err != nil {
		return nil, err
	} else if !s.IsSpace(act.Side) {
		return nil, fmt.Errorf("in: %s is no space", c.In)
	}
	if c.Target != "" {
		near := sim.Distance{}
		if near.Thing, err = w.find(c.Target); err != nil {
			return nil, err
		} else if near.Metres, err = model.FromFloat(c.Within); err != nil || !(c.Within >= 0 && c.Within <= maxMetres) {
			return nil, fmt.Errorf("within: %v is not between 0 and 10^9 metres", c.Within)
		}
		act.Until = &sim.Distances{near}
	}
	return func() { s.Jobs.Go(act, to, c.Target) }, s.Routes.CheckWalk(act, to)
}
