package sim

import "github.com/kbd/kbd/engine/internal/model"

// Set is the systems of one world. Each is nil, and costs nothing, unless the world's rules use it.
type Set struct {
	Processes     *physics
	ContextEvents *causal
	Scenario      *Drama

	sim *Sim
}

// Attach adds to an empty world the systems that its rules use. Within a phase of the tick, they run in this order.
func Attach(s *Sim) *Set {
	set := &Set{sim: s, Processes: newPhysics(s), ContextEvents: newCausal(s)}
	AttachLandmarks(s)
	set.Scenario = newDrama(s)
	return set
}

// New starts a world at tick 0, with its systems.
func New(m *model.Model, seed uint64) (*Sim, *Set) {
	s := Empty(m, seed)
	set := Attach(s)
	s.Populate()
	return s, set
}

// SetSaved has each system's section of a save. Their keys stand side by side in one object.
type SetSaved struct {
	SavedProcesses
	SavedContextEvents
	SavedScenario
	// Halted is the kernel's, and is here because the format has it so.
	Halted map[string]model.Ticks `json:"halted,omitempty"`
}

// Save writes down the systems' state.
func (set *Set) Save() *SetSaved {
	return &SetSaved{set.Processes.Save(), set.ContextEvents.Save(), set.Scenario.Save(), set.sim.Visits.Save()}
}

// Load passes over what is saved of rules that are no longer there, as after a migration.
func (set *Set) Load(l *Loader, saved *SetSaved) {
	set.Processes.Load(l, saved.SavedProcesses)
	set.ContextEvents.Load(l, saved.SavedContextEvents)
	set.Scenario.Load(saved.SavedScenario)
	set.sim.Visits.Load(l, saved.Halted)
}

// Migrate rewrites what this set has saved for the new rules.
func (set *Set) Migrate(m *Migration, saved *SetSaved) {
	saved.SavedProcesses.Migrate(m)
	saved.SavedContextEvents.Migrate(m)
	saved.SavedScenario.Migrate(m, set.Scenario)
	saved.Halted = nil // The rules that took too long may have been mended.
}
