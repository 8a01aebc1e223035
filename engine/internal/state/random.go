package state

import (
	"math/bits"

	"github.com/kbd/kbd/engine/internal/model"
)

// Roll draws a whole number below n, by SplitMix64. Its state is one number,
// which the undo log takes back and a save keeps, and it must never change, or
// saved worlds would go on differently.
func (s *Store) Roll(n model.Value) model.Value {
	Assign(&s.Undo, &s.random, s.random+0x9e3779b97f4a7c15)
	z := s.random
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	below, _ := bits.Mul64(z^z>>31, uint64(n))
	return model.Value(below)
}
