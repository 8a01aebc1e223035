package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// AttachLandmarks has a world tell of crossed landmarks, if any of its classes has some.
func AttachLandmarks(s *Sim) {
	if slices.ContainsFunc(s.Model.Classes.All, func(c *model.Class) bool { return len(c.Landmarks) > 0 }) {
		review := func() { emitCrossings(s) }
		s.Hooks.Started, s.Hooks.Review = append(s.Hooks.Started, review), append(s.Hooks.Review, review)
	}
}

// emitCrossings tells of the landmarks that have been crossed. Where an instance
// starts is no crossing.
func emitCrossings(s *Sim) {
	for _, a := range s.Automatic.Landmarks {
		for _, h := range a.stale {
			if of, row := s.Automatic.row(h, a.service); of == a && row.since == 0 {
				holds, _ := s.Holds(a.service.When, s.Automatic.ownerEnv(h, row)) // judge reports a fault.
				row.state, row.since = int64(model.Bool(holds)), 1
			}
		}
	}
	for _, f := range s.Automatic.checkQueue(&s.Automatic.Landmarks) {
		_, row := s.Automatic.row(f.owner, f.service)
		if f.fault != nil {
			s.Report(f.owner, f.service.Name, f.fault)
			continue
		}
		kind, quantity := LandmarkLeft, f.service.When.Args[0]
		if row.state = int64(model.Bool(f.on)); f.on {
			kind = LandmarkReached
		}
		if quantity.Op == model.OpConstant {
			quantity = f.service.When.Args[1]
		}
		value, _ := s.Eval(quantity, s.Automatic.ownerEnv(f.owner, row))
		s.Emit(Event{Kind: kind, Subject: s.ID(f.owner), Detail: &Detail{Name: f.service.Name, Quantity: quantity, Value: &value}})
	}
}
