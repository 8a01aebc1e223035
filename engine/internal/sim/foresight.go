package sim

import "github.com/kbd/kbd/engine/internal/model"

// Foresight lets time pass in an imagined world, for a few instances only.
type Foresight struct {
	state *State
	due   []timer
}

// note keeps a reaction or a delayed effect that an imagined act has set off.
func (f *Foresight) note(delay model.Ticks, d *deferred) {
	if f != nil {
		assign(&f.state.journal, &f.due, append(f.due[:len(f.due):len(f.due)], timer{due: f.state.Now + delay, deferred: d}))
	}
}
