package sim

import (
	"time"

	"github.com/kbd/kbd/engine/internal/model"
)

// sortOf says what kind of rule a service was compiled from.
func sortOf(s *model.Service) string {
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
	if from == Going {
		return Going, true
	}
	sort := sortOf(from)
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

// span is a length of time in new ticks, rounded down.
func (m *Migration) span(t model.Ticks) model.Ticks {
	return model.Ticks(time.Duration(t) * m.From.Tick / m.To.Tick)
}

// translateTimeouts rounds up, since a time-out of none means that the game has no part.
func (m *Migration) translateTimeouts(saved *savedDelegation) {
	saved.Everyone = m.To.Ticks(time.Duration(m.old.Delegation.everyone) * m.From.Tick)
	for h, timeout := range m.old.Delegation.timeouts {
		if r := m.old.Ref(h); r != 0 {
			saved.Timeouts[r] = m.To.Ticks(time.Duration(timeout) * m.From.Tick)
		}
	}
}
