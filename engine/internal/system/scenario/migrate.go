package scenario

import (
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/migrate"
	"github.com/kbd/kbd/engine/internal/model"
)

// Migrate rewrites the section for new rules. old is the run that saved it.
func (saved *SavedScenario) Migrate(m *migrate.Migration, old *Run) {
	switch d := saved.Scenario; {
	case d == nil && m.To.Scenario != nil:
		m.Note(migrate.Added, "setting", "scenario", "", "it begins now")
	case d == nil:
	case m.To.Scenario == nil && d.Begun:
		m.Note(migrate.Lost, "setting", "scenario", "", "the new rules have none, so its objectives and score go")
	case m.To.Scenario != nil:
		translateStack(m, old, d)
		translateProgress(m, old, d)
	}
}

func translateStack(m *migrate.Migration, old *Run, d *savedRun) {
	to := m.To.Scenario
	d.Clock = m.NewDuration(old.clock)
	for i := range d.Stack {
		f := &d.Stack[i]
		name := f.Context
		f.Before = migrate.NewName(m.Renames.Cameras, f.Before)
		if f.Context, f.Elapsed = m.Rename("context", m.Renames.Contexts, name, ""), m.NewDuration(old.stack[i].elapsed); to.Contexts.Get(f.Context) == nil {
			m.Note(migrate.Lost, "context", name, "", "the new rules lack it, so it leaves the stack")
		}
	}
	if name := cameraName(old.Camera()); name != "" && d.Begun {
		if d.Camera = m.Rename("camera", m.Renames.Cameras, name, ""); to.Cameras.Get(d.Camera) == nil {
			m.Note(migrate.Dropped, "camera", name, "", "the new rules lack it, so the first takes its place")
		}
	}
	if name := d.Difficulty; name != "" {
		d.Difficulty = m.Rename("difficulty", m.Renames.Difficulties, name, "")
		if to.Difficulties.Get(d.Difficulty) == nil && (d.Prepared || name != old.Difficulties.Names[0]) {
			m.Note(migrate.Lost, "difficulty", name, "", "the new rules lack it, so the default is taken to be the one chosen")
		}
	}
}

func translateProgress(m *migrate.Migration, old *Run, d *savedRun) {
	from, to, r := m.From.Scenario, m.To.Scenario, m.Renames
	objectives, triggers, points := map[string]Status{}, map[string]triggerState{}, map[string]model.Value{}
	for _, name := range from.Objectives.Names {
		next, status := m.Rename("objective", r.Objectives, name, ""), d.Objectives[name]
		if to.Objectives.Get(next) == nil && status != Pending {
			m.Note(migrate.Lost, "objective", name, "", "it was %s, and the new rules lack it", status)
		}
		if _, taken := objectives[next]; !taken || next != name {
			objectives[next] = status
		}
	}
	for i, name := range from.Triggers.Names {
		next, state, before := m.Rename("trigger", r.Triggers, name, ""), d.Triggers[name], from.Triggers.All[i]
		switch after := to.Triggers.Get(next); {
		case after == nil && state.Fired > 0 && before.Times > 0:
			m.Note(migrate.Lost, "trigger", name, "", "the new rules lack it, and with it the count of how often it has fired")
		case after != nil && isOverdue(m, old, d, before, after):
			state.Due++
			m.Note(migrate.Tuned, "trigger", name, "", "its new time has passed, so it fires")
		}
		if _, taken := triggers[next]; !taken || next != name {
			triggers[next] = state
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Points)) {
		next := migrate.NewName(r.Triggers, migrate.NewName(r.Objectives, name))
		if points[next] += d.Points[name]; to.Objectives.Get(next) == nil && to.Triggers.Get(next) == nil {
			m.Note(migrate.Kept, "points", name, "", "they stay in the score, though the new rules lack what gave them")
		}
	}
	d.Objectives, d.Triggers, d.Points = objectives, triggers, points
}

// isOverdue reports whether a trigger's time was still to come, and by the new
// rules is past.
func isOverdue(m *migrate.Migration, old *Run, d *savedRun, from, to *model.Trigger) bool {
	if from.Cause != model.ByTime || to.Cause != model.ByTime || (from.In == nil) != (to.In == nil) || len(d.Stack) == 0 {
		return false
	}
	elapsed := old.sim.Now
	if top := len(d.Stack) - 1; to.In != nil {
		if elapsed = old.stack[top].elapsed; !slices.Contains(to.In, m.To.Scenario.Contexts.Get(d.Stack[top].Context)) {
			return false
		}
	}
	return elapsed > 0 && elapsed < from.Delay && m.NewDuration(elapsed) >= max(to.Delay, 1)
}
