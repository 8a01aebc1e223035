package sim

import (
	"time"

	"github.com/kbd/kbd/engine/internal/model"
)

// kindOfRule says what kind of rule a service was compiled from.
func kindOfRule(s *model.Service) string {
	for _, sort := range []string{"process", "context event", "trigger", "difficulty"} {
		if s.Key == sort+" "+s.Name {
			return sort
		}
	}
	return "service"
}

// unoffered finds what a service has become that is known by its key alone, and
// reports whether it is one: a walk, or the effects of a rule that is no service.
func (m *Migration) unoffered(from *model.Service) (to *model.Service, ok bool) {
	if from == Walk {
		return Walk, true
	}
	sort := kindOfRule(from)
	if sort == "service" {
		return nil, false
	}
	names := map[string]map[string]string{
		"process": m.Renames.Processes, "context event": m.Renames.ContextEvents, "trigger": m.Renames.Triggers, "difficulty": m.Renames.Difficulties,
	}[sort]
	if m.byKey == nil {
		m.byKey = map[string]*model.Service{}
		for _, service := range m.To.AllServices() {
			m.byKey[service.Key] = service
		}
	}
	return m.byKey[sort+" "+renamed(names, from.Name)], true
}

// newDuration is a length of time in new ticks, rounded down.
func (m *Migration) newDuration(t model.Ticks) model.Ticks {
	return model.Ticks(time.Duration(t) * m.From.Tick / m.To.Tick)
}

// translateTimeouts rounds up, since a time-out of none means that the game has no part.
func (m *Migration) translateTimeouts(saved *savedDelegation) {
	everyone, timeouts := m.old.Delegation.Timeouts()
	saved.Everyone = m.To.Ticks(time.Duration(everyone) * m.From.Tick)
	for h, timeout := range timeouts {
		if r := m.old.Ref(h); r != 0 {
			saved.Timeouts[r] = m.To.Ticks(time.Duration(timeout) * m.From.Tick)
		}
	}
}
