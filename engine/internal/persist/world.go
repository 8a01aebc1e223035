// Package persist puts a world together from its parts, and takes all of them through a save, a
// restore or a migration. Each part writes its own section; this package knows their order.
package persist

import (
	"time"

	"github.com/kbd/kbd/engine/internal/agent"
	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/migrate"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/system"
	"github.com/kbd/kbd/internal/base/memory"
)

// World is the parts of a running world.
type World struct {
	Sim     *sim.Sim
	Systems *system.Set
	Planner *ground.Planner
	Crowd   *agent.Crowd
	Seed    uint64
	Carry   time.Duration // What is left of the steps so far, less than a tick.
}

// New starts a world at tick 0.
func New(m *model.Model, seed uint64) *World {
	s, systems := system.New(m, seed)
	return assemble(s, systems, seed)
}

func assemble(s *sim.Sim, systems *system.Set, seed uint64) *World {
	s.Store.SetGauge(&memory.Gauge{})
	planner := ground.New(s)
	return &World{Sim: s, Systems: systems, Planner: planner, Crowd: agent.New(s, planner), Seed: seed}
}

// Under gives a copy of the world under rules that have all of its own, and more. Nothing is interrupted.
func (w *World) Under(m *model.Model) (*World, error) {
	return restore(m, w.saved(), w.Sim.Events.Muted)
}

// Migrate ends what can't go on in a copy of the world, under the old rules. It then rewrites the
// copy's save, so that whatever a save holds is carried over, and last adds what is new, under
// the new rules. The events of the first stage are in the copy, and the rest in the next world.
func (w *World) Migrate(m *migrate.Migration) (copied, next *World, err error) {
	if copied, err = restore(w.Sim.Model, w.saved(), w.Sim.Events.Muted); err != nil {
		return nil, nil, err
	}
	copied.Crowd.Abandon(m)
	if err := m.RemoveUnsupported(copied.Sim); err != nil {
		return nil, nil, err
	}
	saved := copied.saved()
	saved.Boards, saved.Caches = nil, nil // They are set up afresh.
	saved.Carry += m.Retime(saved)
	agent.Translate(m, saved.Agents)
	m.Translate(saved.State)
	copied.Systems.Migrate(m, saved.systems())
	if next, err = restore(m.To, saved, w.Sim.Events.Muted); err == nil {
		err = m.Complete(next.Sim)
	}
	m.To.ForgetLevel()
	return copied, next, err
}
