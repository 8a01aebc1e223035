package finite

import "math/bits"

// bitset is a set of facts.
type bitset []uint64

func (b bitset) has(f int32) bool { return b[f>>6]>>(f&63)&1 != 0 }
func (b bitset) add(f int32)      { b[f>>6] |= 1 << (f & 63) }
func (b bitset) remove(f int32)   { b[f>>6] &^= 1 << (f & 63) }

func (b bitset) subtract(other bitset) {
	for i, word := range other[:len(b)] {
		b[i] &^= word
	}
}

func (b bitset) meets(other bitset) bool {
	for i, word := range other[:len(b)] {
		if b[i]&word != 0 {
			return true
		}
	}
	return false
}

func (b bitset) hasAll(facts []int32) bool {
	for _, f := range facts {
		if !b.has(f) {
			return false
		}
	}
	return true
}

// next is the first member from f on that is below end, or else end.
func (b bitset) next(f, end int32) int32 {
	for ; f < end; f = f | 63 + 1 {
		if word := b[f>>6] >> (f & 63); word != 0 {
			return min(f+int32(bits.TrailingZeros64(word)), end)
		}
	}
	return end
}
