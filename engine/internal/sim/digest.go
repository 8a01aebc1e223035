package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Hash sums up numbers and texts, in order. It is the same on every machine, and after a load.
type Hash uint64

// And adds numbers.
func (sum Hash) And(values ...int64) Hash {
	for _, v := range values {
		sum = Hash(model.Scramble(uint64(sum) + uint64(v)))
	}
	return sum
}

// AndText adds a text.
func (sum Hash) AndText(text string) Hash {
	const prime = 1099511628211 // FNV's.
	for i := range len(text) {
		sum = (sum ^ Hash(text[i])) * prime
	}
	return sum.And(int64(len(text)))
}

// HashState adds an instance's class, attributes and stock to a sum. Each number counts as what coarsen makes of it.
func (s *Evaluator) HashState(sum Hash, h state.Handle, coarsen func(*model.Attribute, model.Value) int64) Hash {
	sum = sum.AndText(s.Model.Classes.Names[s.Class(h).ID])
	for attribute, v := range s.EachAttribute(h) {
		switch attribute.Type {
		case model.Number:
			sum = sum.And(coarsen(attribute, v))
		case model.Boolean:
			sum = sum.And(int64(v))
		default:
			sum = sum.AndText(state.ValueText(s.Model, attribute, v))
		}
	}
	for _, stock := range s.Stock(h) {
		sum = sum.AndText(stock.Class.Name).And(stock.Count)
	}
	return sum
}

// Digest sums up all that a plan could depend on in an instance or a stack, in a way
// that a save keeps. Of what plain rates change, only the given attributes count.
func (s *Evaluator) Digest(h state.Handle, attributes []*model.Attribute) uint64 {
	if h < 0 {
		h = s.Holder(h)
	}
	in, at, claims := s.Spot(h), s.Position(h), s.sim.Claims.of.Get(h)
	sum := Hash(0).And(s.Age(h), int64(s.Ref(in.Holder)), int64(in.Slot), int64(at[0]), int64(at[1]), int64(at[2]))
	var claimed, links int64
	for _, total := range claims.totals {
		claimed += total.Grains
	}
	sum = sum.And(int64(s.Ref(claims.claimant)), int64(len(claims.slots)), int64(len(s.sim.Uses.byParty.Get(h))), claimed)
	sum = s.HashState(sum, h, func(attribute *model.Attribute, v model.Value) int64 {
		up, down := s.Drift(h, attribute)
		return int64(v * model.Bool(up+down == 0 || slices.Contains(attributes, attribute)))
	})
	for v := range s.Values(h) {
		sum = sum.And(int64(s.Ref(v.Target)), int64(v.Value))
	}
	for m := range s.Memories(h) {
		sum = sum.And(int64(s.Ref(m.Doer)), int64(m.Until))
	}
	for _, f := range s.Facts(h) {
		links += 31*int64(s.Ref(f.Source)) + int64(s.Ref(f.Target))
	}
	return uint64(sum.And(links, int64(len(s.Facts(h)))))
}
