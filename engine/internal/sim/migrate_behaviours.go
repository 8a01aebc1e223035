package sim

import (
	"maps"
	"slices"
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
	saved.Everyone = m.To.Ticks(time.Duration(m.old.everyone) * m.From.Tick)
	for h, timeout := range m.old.timeouts {
		if r := m.old.Ref(h); r != 0 {
			saved.Timeouts[r] = m.To.Ticks(time.Duration(timeout) * m.From.Tick)
		}
	}
}

func (m *Migration) translateBehaviours(saved *savedBehaviours) {
	saved.Processes = kept(saved.Processes, func(a *savedActivity) bool {
		from := m.From.Processes.Get(a.Process)
		to := m.To.Processes.Get(m.Rename("process", m.Renames.Processes, a.Process, a.IDs[0]))
		if to == nil || len(to.Participants) != len(from.Participants) {
			m.Note(Dropped, "process", a.Process, a.IDs[0], "the new rules lack it, or it has another number of participants, so it stops")
			return false
		}
		a.Process, a.IDs = to.Name, [2]string{renamed(m.Renames.Instances, a.IDs[0]), renamed(m.Renames.Instances, a.IDs[1])}
		return true
	})
	for _, r := range saved.Reports {
		if _, known := m.To.Triggers.Index(r.Trigger); !known {
			m.Note(Lost, "report", r.Trigger, m.ID(r.Who[0]), "no context event is set off by it any more")
		}
	}
	if saved.Causality != nil && len(m.To.ContextEvents.All) == 0 {
		m.Note(Dropped, "setting", "causality", "", "the new rules have no context events")
	}
	saved.Halted = nil // The rules that took too long may have been mended.
	switch d := saved.Scenario; {
	case d == nil && m.To.Scenario != nil:
		m.Note(Added, "setting", "scenario", "", "it begins now")
	case d == nil:
	case m.To.Scenario == nil && d.Begun:
		m.Note(Lost, "setting", "scenario", "", "the new rules have none, so its objectives and score go")
	case m.To.Scenario != nil:
		m.translateStack(d)
		m.translateProgress(d)
	}
}

func (m *Migration) translateStack(d *savedDrama) {
	old, to := m.old.Drama, m.To.Scenario
	d.Clock = m.span(old.clock)
	for i := range d.Stack {
		f := &d.Stack[i]
		name := f.Context
		if f.Context, f.Elapsed = m.Rename("context", m.Renames.Contexts, name, ""), m.span(old.stack[i].elapsed); to.Contexts.Get(f.Context) == nil {
			m.Note(Lost, "context", name, "", "the new rules lack it, so it leaves the stack")
		}
	}
	if name := d.Difficulty; name != "" {
		d.Difficulty = m.Rename("difficulty", m.Renames.Difficulties, name, "")
		if to.Difficulties.Get(d.Difficulty) == nil && (d.Prepared || name != old.Difficulties.Names[0]) {
			m.Note(Lost, "difficulty", name, "", "the new rules lack it, so the default is taken to be the one chosen")
		}
	}
}

func (m *Migration) translateProgress(d *savedDrama) {
	from, to, r := m.From.Scenario, m.To.Scenario, m.Renames
	objectives, triggers, points := map[string]Status{}, map[string]triggerState{}, map[string]model.Value{}
	for _, name := range from.Objectives.Names {
		next, status := m.Rename("objective", r.Objectives, name, ""), d.Objectives[name]
		if to.Objectives.Get(next) == nil && status != Pending {
			m.Note(Lost, "objective", name, "", "it was %s, and the new rules lack it", status)
		}
		if _, taken := objectives[next]; !taken || next != name {
			objectives[next] = status
		}
	}
	for i, name := range from.Triggers.Names {
		next, state, before := m.Rename("trigger", r.Triggers, name, ""), d.Triggers[name], from.Triggers.All[i]
		switch after := to.Triggers.Get(next); {
		case after == nil && state.Fired > 0 && before.Times > 0:
			m.Note(Lost, "trigger", name, "", "the new rules lack it, and with it the count of how often it has fired")
		case after != nil && m.isOverdue(d, before, after):
			state.Due++
			m.Note(Tuned, "trigger", name, "", "its new time has passed, so it fires")
		}
		if _, taken := triggers[next]; !taken || next != name {
			triggers[next] = state
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Points)) {
		next := renamed(r.Triggers, renamed(r.Objectives, name))
		if points[next] += d.Points[name]; to.Objectives.Get(next) == nil && to.Triggers.Get(next) == nil {
			m.Note(Kept, "points", name, "", "they stay in the score, though the new rules lack what gave them")
		}
	}
	d.Objectives, d.Triggers, d.Points = objectives, triggers, points
}

// isOverdue reports whether a trigger's time was still to come, and by the new
// rules is past.
func (m *Migration) isOverdue(d *savedDrama, from, to *model.Trigger) bool {
	if from.Cause != model.ByTime || to.Cause != model.ByTime || (from.In == nil) != (to.In == nil) || len(d.Stack) == 0 {
		return false
	}
	elapsed := m.old.Now
	if top := len(d.Stack) - 1; to.In != nil {
		if elapsed = m.old.Drama.stack[top].elapsed; !slices.Contains(to.In, m.To.Scenario.Contexts.Get(d.Stack[top].Context)) {
			return false
		}
	}
	return elapsed > 0 && elapsed < from.Delay && m.span(elapsed) >= max(to.Delay, 1)
}
