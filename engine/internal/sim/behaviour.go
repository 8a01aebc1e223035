package sim

import "github.com/kbd/kbd/engine/internal/model"

// behaviours is what a world does beyond its services. Each is nil, and in none of
// the lists, unless the world's rules use it.
type behaviours struct {
	physics   *physics
	causal    *causal
	Drama     *Drama
	landmarks []*auto // Those to be looked at again.

	opening []func() // Before a tick's rates.
	closing []func() // After its walking.
	reviews []func() // After a tick, and after a command.
}

func (s *State) addBehaviours() {
	m := s.Model
	if len(m.Processes.All) > 0 {
		s.physics = newPhysics(s)
		s.opening = append(s.opening, s.physics.tick)
	}
	if len(m.ContextEvents.All) > 0 {
		s.causal = &causal{State: s, level: m.Causality.Level}
		s.closing = append(s.closing, s.causal.tick)
	}
	for _, class := range m.Classes.All {
		if len(class.Landmarks) > 0 {
			s.reviews = append(s.reviews, s.tellLandmarks)
			break
		}
	}
	if m.Scenario != nil {
		s.Drama = newDrama(s)
		s.reviews = append(s.reviews, s.Drama.review)
	}
}

func runAll(phases []func()) {
	for _, phase := range phases {
		phase()
	}
}

// Review looks at what a command has led to: landmarks, objectives and triggers.
func (s *State) Review() { runAll(s.reviews) }

// Advance lets one tick's time pass. The agents think and the world moves on,
// unless its scenario is in a context that doesn't simulate.
func (s *State) Advance(think func()) {
	if s.Drama == nil || s.Drama.advance() {
		think()
		s.Tick()
	}
}

// tellLandmarks tells of the landmarks that have been crossed. Where an instance
// starts is no crossing.
func (s *State) tellLandmarks() {
	for _, a := range s.landmarks {
		for _, h := range a.stale {
			if of, row := s.row(h, a.service); of == a && row.since == 0 {
				holds, _ := s.Holds(a.service.When, s.ownerEnv(h, row)) // judge reports a fault.
				row.state, row.since = int64(model.Bool(holds)), 1
			}
		}
	}
	for _, f := range s.judgeAll(&s.landmarks) {
		_, row := s.row(f.owner, f.service)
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
		value, _ := s.Eval(quantity, s.ownerEnv(f.owner, row))
		s.Emit(Event{Kind: kind, Subject: s.ID(f.owner), Detail: &Detail{Name: f.service.Name, Quantity: quantity, Value: &value}})
	}
}
