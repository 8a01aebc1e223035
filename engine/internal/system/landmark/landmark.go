// Package landmark tells when a number crosses one of its class's landmarks.
package landmark

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// Attach has a world tell of crossed landmarks, if any of its classes has some.
func Attach(s *sim.Sim) {
	if slices.ContainsFunc(s.Model.Classes.All, func(c *model.Class) bool { return len(c.Landmarks) > 0 }) {
		review := func() { emitCrossings(s) }
		s.Hooks.Started, s.Hooks.Review = append(s.Hooks.Started, review), append(s.Hooks.Review, review)
	}
}

// emitCrossings tells of the landmarks that have been crossed. Where an instance
// starts is no crossing.
func emitCrossings(s *sim.Sim) {
	for _, a := range s.Automatic.Landmarks {
		for _, h := range a.Stale {
			if of, row := s.Automatic.Row(h, a.Service); of == a && row.Since == 0 {
				holds, _ := s.Holds(a.Service.When, s.Automatic.OwnerEnv(h, row)) // judge reports a fault.
				row.State, row.Since = int64(model.Bool(holds)), 1
			}
		}
	}
	for _, f := range s.Automatic.CheckQueue(&s.Automatic.Landmarks) {
		_, row := s.Automatic.Row(f.Owner, f.Service)
		if f.Fault != nil {
			s.Report(f.Owner, f.Service.Name, f.Fault)
			continue
		}
		kind, quantity := state.LandmarkLeft, f.Service.When.Args[0]
		if row.State = int64(model.Bool(f.On)); f.On {
			kind = state.LandmarkReached
		}
		if quantity.Op == model.OpConstant {
			quantity = f.Service.When.Args[1]
		}
		value, _ := s.Eval(quantity, s.Automatic.OwnerEnv(f.Owner, row))
		s.Emit(state.Event{Kind: kind, Subject: s.ID(f.Owner), Detail: &state.Detail{Name: f.Service.Name, Quantity: quantity, Value: &value}})
	}
}
