package sim

import (
	"github.com/kbd/kbd/engine/internal/state"
)

// Advance lets one tick's time pass, unless a system's gate holds it back. The agents think first.
func (s *Sim) Advance(think func()) {
	for _, gate := range s.Hooks.Gate {
		if !gate() {
			return
		}
	}
	think()
	s.Tick()
}

// Tick moves the world on by one tick. docs/architecture.md explains the order.
func (s *Sim) Tick() {
	s.Ticking = true
	clear(s.Visits.spent)
	s.Automatic.settle()
	s.Now++
	s.Changes.Notify(state.TopicClock, 0, false)
	s.Store.ExpireKnowledge()
	runAll(s.Hooks.BeforeRates)
	s.Automatic.applyRates()
	s.Uses.sustainAll()
	s.Timers.fireDue()
	s.Jobs.walkAll()
	s.Delegation.failOverdue()
	s.Meetings.update()
	runAll(s.Hooks.AfterWalking)
	s.Uses.refresh()
	s.Review()
	s.Watches.emitAll()
	s.Ticking = false
}

// Review lets the systems look at what a tick or a command has led to.
func (s *Sim) Review() {
	if runAll(s.Hooks.Review); s.Hooks.Reviewed != nil {
		s.Hooks.Reviewed()
	}
}

func runAll(phases []func()) {
	for _, phase := range phases {
		phase()
	}
}
