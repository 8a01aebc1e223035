package engine

import (
	"fmt"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// saved is all of the world but its rules.
func (w *World) saved() *savedWorld {
	return &savedWorld{Seed: w.seed, Carry: w.carry, State: w.state.Save(), Agents: w.crowd.Save()}
}

// restore makes a world of what was saved under those rules.
func restore(m *model.Model, saved *savedWorld, options Options) (*World, error) {
	loader := sim.Load(m, saved.State)
	options.Seed = saved.Seed
	w := newWorld(loader.State, options)
	if w.carry = saved.Carry % m.Tick; len(loader.Problems) == 0 {
		w.crowd.Restore(loader, saved.Agents)
	}
	if len(loader.Problems) > 0 {
		return nil, fmt.Errorf("the save is damaged: %w", loader.Problems[0])
	}
	return w, nil
}
