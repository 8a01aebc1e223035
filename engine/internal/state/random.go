package state

import (
	"math/bits"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Roll draws a whole number below n, by SplitMix64. Its state is one number,
// which the undo log takes back and a save keeps, and it must never change, or
// saved worlds would go on differently.
func (s *Store) Roll(n model.Value) model.Value {
	below, _ := bits.Mul64(model.Scramble(s.random), uint64(n))
	Assign(&s.Undo, &s.random, s.random+model.ScrambleStep)
	return model.Value(below)
}

// draw gives each of a new instance's settings that has a spread a value of its own, to the nearest thousandth.
func (s *Store) draw(values model.Settings) model.Settings {
	if !values.IsSpread() {
		return values
	}
	values = slices.Clone(values)
	for i, v := range values {
		if v.Spread != 0 {
			step := max(min(v.Spread/500, model.One/1000), 1)
			values[i] = model.Setting{Attribute: v.Attribute, Value: v.Value - v.Spread + s.Roll(2*v.Spread/step+1)*step}
		}
	}
	return values
}
