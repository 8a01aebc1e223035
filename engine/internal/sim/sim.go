// Package sim is the kernel: it applies a world's rules to its store, one tick at a time.
//
// It reads no clock and lets no map's order show, so one model and one list of calls give one
// history. Every change is in the store's undo log, which makes a service all or nothing and lets
// a plan be rehearsed. What only some worlds have is in package system, and joins by [Hooks].
package sim

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
)

// Sim is a running world: a store of instances, and the parts that apply rules to it. It reads
// as its own [Evaluator] does. It is for one goroutine at a time.
type Sim struct {
	Evaluator
	Store *state.Store
	// These are the store's, which every part uses.
	Undo    *state.UndoLog
	Events  *state.EventLog
	Changes *state.Notifier

	Lifecycle Lifecycle
	Movement  Movement
	Zones     Zones
	Extents   Extents
	Effects   Effects
	Automatic Automatic
	Timers    Timers
	Visits    VisitBudget

	Actions    Actions
	Jobs       Jobs
	Uses       Uses
	Meetings   Meetings
	Modifiers  Modifiers
	Claims     Claims
	Routes     Routes
	Travel     space.TravelCosts
	Delegation Delegation
	Watches    Watches

	Hooks Hooks

	reported map[faultKey]bool
}

// Empty is a world with nothing but the default space, and no system. Attach the
// systems, and then call [Sim.Populate] or [Load].
func Empty(m *model.Model, seed uint64) *Sim {
	store := state.New(m, seed)
	s := &Sim{Store: store, Undo: &store.Undo, Events: &store.Events, Changes: &store.Changes, reported: map[faultKey]bool{}}
	s.Evaluator = Evaluator{View: store.View, sim: s}
	s.Lifecycle, s.Movement, s.Zones, s.Effects = Lifecycle{sim: s}, newMovement(s), newZones(s), Effects{s}
	s.Automatic, s.Timers, s.Visits = newAutomatic(s), Timers{sim: s}, newVisitBudget(s)
	s.Actions, s.Jobs, s.Uses, s.Modifiers = Actions{s}, Jobs{sim: s}, Uses{sim: s}, Modifiers{sim: s, stacks: map[modifierKey][]*Modifier{}}
	s.Claims, s.Routes, s.Delegation, s.Watches = Claims{sim: s}, Routes{sim: s}, newDelegation(s), Watches{sim: s}
	s.Meetings = Meetings{sim: s}
	s.Extents.init(s)
	store.Changes.WakeConditions = s.Automatic.wake
	store.Start(storeOwner{s})
	return s
}

// storeOwner passes on to the parts what the store tells its [Owner].
type storeOwner struct{ sim *Sim }

func (o storeOwner) TableAdded(t *state.Table) { o.sim.Automatic.addTable(t) }

func (o storeOwner) Arrived(h state.Handle) { o.sim.Lifecycle.arrive(h) }

func (o storeOwner) Releasing(h state.Handle) { o.sim.Lifecycle.release(h) }

func (o storeOwner) ChangeEmitted(h state.Handle, a *model.Attribute, v model.Value) {
	o.sim.Watches.noteReported(h, a, v)
}

// Atomically is [Store.Atomically].
func (s *Sim) Atomically(f func() error) error { return s.Store.Atomically(f) }

// DryRun is [Store.DryRun].
func (s *Sim) DryRun(f func()) { s.Store.DryRun(f) }

// Emit is [Store.Emit].
func (s *Sim) Emit(e state.Event) { s.Store.Emit(e) }
