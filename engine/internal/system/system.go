// Package system lists the systems: the parts of the simulation that a world has only if its rules use
// them. Each is a package here, which joins the tick by [sim.Hooks] and owns its section of a save
// and that section's migration. This file is the one place that knows of them all.
package system

import (
	"github.com/kbd/kbd/engine/internal/migrate"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/system/causal"
	"github.com/kbd/kbd/engine/internal/system/landmark"
	"github.com/kbd/kbd/engine/internal/system/notice"
	"github.com/kbd/kbd/engine/internal/system/process"
	"github.com/kbd/kbd/engine/internal/system/scenario"
)

// Set is the systems of one world. Each is nil, and costs nothing, unless the world's rules use it.
type Set struct {
	Processes     *process.System
	ContextEvents *causal.System
	Scenario      *scenario.Run

	sim *sim.Sim
}

// Attach adds to an empty world the systems that its rules use. Within a phase of the tick, they run in this order.
func Attach(s *sim.Sim) *Set {
	set := &Set{sim: s, Processes: process.Attach(s), ContextEvents: causal.Attach(s)}
	notice.Attach(s)
	landmark.Attach(s)
	set.Scenario = scenario.Attach(s)
	return set
}

// New starts a world at tick 0, with its systems.
func New(m *model.Model, seed uint64) (*sim.Sim, *Set) {
	s := sim.Empty(m, seed)
	set := Attach(s)
	s.Populate()
	return s, set
}

// Saved has each system's section of a save. Their keys stand side by side in one object.
type Saved struct {
	process.SavedProcesses
	causal.SavedContextEvents
	scenario.SavedScenario
	// Halted is the kernel's, and is here because the format has it so.
	Halted map[string]model.Ticks `json:"halted,omitempty"`
}

// Save writes down the systems' state.
func (set *Set) Save() *Saved {
	return &Saved{set.Processes.Save(), set.ContextEvents.Save(), set.Scenario.Save(), set.sim.Visits.Save()}
}

// Load passes over what is saved of rules that are no longer there, as after a migration.
func (set *Set) Load(l *sim.Loader, saved *Saved) {
	set.Processes.Load(l, saved.SavedProcesses)
	set.ContextEvents.Load(l, saved.SavedContextEvents)
	set.Scenario.Load(saved.SavedScenario)
	set.sim.Visits.Load(l, saved.Halted)
}

// Migrate rewrites what this set has saved for the new rules.
func (set *Set) Migrate(m *migrate.Migration, saved *Saved) {
	saved.SavedProcesses.Migrate(m)
	saved.SavedContextEvents.Migrate(m)
	saved.SavedScenario.Migrate(m, set.Scenario)
	saved.Halted = nil // The rules that took too long may have been mended.
}
