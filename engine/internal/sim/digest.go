package sim

import (
	"encoding/binary"
	"hash/fnv"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Digest sums up all that a plan could depend on in an instance or a stack, in a way
// that a save keeps. Of what plain rates change, only the given attributes count.
func (s *Evaluator) Digest(h state.Handle, attributes []*model.Attribute) uint64 {
	var b []byte
	add := func(values ...int64) {
		for _, v := range values {
			b = binary.AppendVarint(b, v)
		}
	}
	if h < 0 {
		h = s.Holder(h)
	}
	in, at, claims := s.Spot(h), s.Position(h), s.sim.Claims.of.Get(h)
	add(s.Age(h), int64(s.Ref(in.Holder)), int64(in.Slot), int64(at[0]), int64(at[1]), int64(at[2]))
	add(int64(s.Ref(claims.claimant)), int64(len(claims.slots)), int64(len(s.sim.Uses.byParty.Get(h))))
	var claimed int64
	for _, total := range claims.totals {
		claimed += total.Grains
	}
	add(claimed)
	b = append(b, s.Class(h).Name...)
	for _, v := range s.Attributes(h) {
		if up, down := s.Drift(h, v.Attribute); up+down == 0 || slices.Contains(attributes, v.Attribute) {
			b = append(b, state.ValueText(s.Model, v.Attribute, v.Value)...)
		}
	}
	for _, st := range s.Stock(h) {
		b = append(b, st.Class.Name...)
		add(st.Count)
	}
	for v := range s.Values(h) {
		add(int64(s.Ref(v.Target)), int64(v.Value))
	}
	for m := range s.Memories(h) {
		add(int64(s.Ref(m.Doer)), int64(m.Until))
	}
	var links int64
	for _, f := range s.Facts(h) {
		links += 31*int64(s.Ref(f.Source)) + int64(s.Ref(f.Target))
	}
	add(links, int64(len(s.Facts(h))))
	sum := fnv.New64a()
	_, _ = sum.Write(b) // It never fails.
	return sum.Sum64()
}
