package sim

import (
	"math/bits"

	"github.com/kbd/kbd/engine/internal/model"
)

// roll draws a whole number below n, by SplitMix64. Its state is one number,
// which the journal takes back and a save keeps, and it must never change, or
// saved worlds would go on differently.
func (s *Store) roll(n model.Value) model.Value {
	assign(&s.Undo, &s.random, s.random+0x9e3779b97f4a7c15)
	z := s.random
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	below, _ := bits.Mul64(z^z>>31, uint64(n))
	return model.Value(below)
}

// outcome picks one of some effects by their chances, or none if those leave
// room for that. An imagined one is the likeliest.
func (fx *Effects) outcome(options []*model.Effect, env *Env) (*model.Effect, error) {
	s := fx.sim
	var likeliest *model.Effect
	var most, roll model.Value
	if !s.Undo.IsDryRun() {
		roll = s.Store.roll(model.One)
	}
	for _, e := range options {
		chance, err := s.Eval(e.Value, env)
		if err != nil {
			return nil, err
		}
		if roll -= max(chance, 0); roll < 0 && !s.Undo.IsDryRun() {
			return e, nil
		} else if chance > most && s.Undo.IsDryRun() {
			likeliest, most = e, chance
		}
	}
	return likeliest, nil
}
