package engine

import (
	"io"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/persist"
)

// Save writes the whole world: its rules, instances, timers, uses, agents with
// their plans, subscriptions and random state. It changes nothing.
func (w *World) Save(out io.Writer) error { return w.parts.Save(out) }

// Restore reads what Save wrote. The world goes on exactly as it would have. It
// has its own seed, so that of the options is not used.
func Restore(in io.Reader, options Options) (*World, error) {
	parts, err := persist.Restore(in, (*model.Cache)(options.Cache))
	if err != nil {
		return nil, err
	}
	return newWorld(parts, options.Mute), nil
}
