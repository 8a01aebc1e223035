package sim

import (
	"encoding/binary"
	"hash/fnv"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Digest sums up all that a plan could go by in an instance or a stack, in a way
// that a save keeps. Of what plain rates change, only the given attributes count.
func (s *State) Digest(h Handle, attributes []*model.Attribute) uint64 {
	var b []byte
	add := func(values ...int64) {
		for _, v := range values {
			b = binary.AppendVarint(b, v)
		}
	}
	if h < 0 {
		h = s.Holder(h)
	}
	t, at := s.thing(h), s.Position(h)
	add(t.age, int64(s.Ref(t.holder)), int64(t.slot), int64(at[0]), int64(at[1]), int64(at[2]), int64(s.Ref(t.claimant)), int64(len(t.slots)), int64(len(t.uses)))
	b = append(b, s.Class(h).Name...)
	for _, v := range s.Attributes(h) {
		if up, down := s.Drift(h, v.Attribute); up+down == 0 || slices.Contains(attributes, v.Attribute) {
			b = append(b, s.text(v.Attribute, v.Value)...)
		}
	}
	for _, st := range t.stacks {
		b = append(b, st.class.Name...)
		add(st.count)
	}
	var links int64
	for _, f := range t.facts {
		links += 31*int64(s.Ref(f.source)) + int64(s.Ref(f.target))
	}
	add(links, int64(len(t.facts)))
	sum := fnv.New64a()
	_, _ = sum.Write(b) // It never fails.
	return sum.Sum64()
}
