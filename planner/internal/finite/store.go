package finite

import (
	"math/bits"
	"slices"
)

const pageSize = 1 << 10

// node is a subgoal from which the rest of a plan is known.
type node struct {
	cost, h     int64 // The cost of the rest of the plan, and the heuristic for what comes before.
	rest, op    int32 // The root has no rest, and is node 0.
	version     int32 // Of the pattern databases that gave h.
	cut, closed bool  // Whether LM-cut has seen it, and whether it was expanded.
}

// store keeps each subgoal once, packed into words.
type store struct {
	*model
	fields []field
	packed []uint64 // Scratch, as long as one subgoal.
	words  [][]uint64
	nodes  [][]node
	count  int32
	table  []slot
}

// field is where a variable lies. It holds 0 for free, or else the value plus 1.
type field struct {
	word        int
	shift, mask uint64
}

// slot has a node's id plus 1, or 0 if it is empty.
type slot struct {
	hash uint32
	id   int32
}

func newStore(m *model) *store {
	st := &store{model: m, table: make([]slot, 256)}
	word, used := 0, 0
	for v := range int32(len(m.start)) {
		width := bits.Len32(uint32(m.size(v)))
		if used+width > 64 {
			word, used = word+1, 0
		}
		st.fields = append(st.fields, field{word, uint64(used), 1<<width - 1})
		used += width
	}
	st.packed = make([]uint64, word+1)
	return st
}

// bytes is about what the nodes take, with their places in the table and in queues.
func (st *store) bytes() int64 { return int64(st.count) * int64(80+8*len(st.packed)) }

func (st *store) node(id int32) *node { return &st.nodes[id/pageSize][id%pageSize] }

func (st *store) wordsOf(id int32) []uint64 {
	return st.words[id/pageSize][int(id%pageSize)*len(st.packed):][:len(st.packed)]
}

func (st *store) unpack(id int32, s subgoal) {
	words := st.wordsOf(id)
	for v, at := range st.fields {
		if s[v] = int32(words[at.word]>>at.shift&at.mask) - 1; s[v] != free {
			s[v] += st.first[v]
		}
	}
}

// intern finds the subgoal's node, or makes a zero one.
func (st *store) intern(s subgoal) (id int32, isNew bool) {
	clear(st.packed)
	for v, f := range s {
		if f != free {
			st.packed[st.fields[v].word] |= uint64(f-st.first[v]+1) << st.fields[v].shift
		}
	}
	var hash uint64
	for _, word := range st.packed {
		hash = mix(hash + word)
	}
	mask := uint32(len(st.table) - 1)
	i := uint32(hash) & mask
	for ; st.table[i].id != 0; i = (i + 1) & mask {
		if at := st.table[i]; at.hash == uint32(hash) && slices.Equal(st.wordsOf(at.id-1), st.packed) {
			return at.id - 1, false
		}
	}
	if st.count%pageSize == 0 {
		st.nodes, st.words = append(st.nodes, make([]node, pageSize)), append(st.words, make([]uint64, pageSize*len(st.packed)))
	}
	copy(st.wordsOf(st.count), st.packed)
	st.count++
	if st.table[i] = (slot{uint32(hash), st.count}); int(st.count) > len(st.table)/4*3 {
		st.grow()
	}
	return st.count - 1, true
}

func (st *store) grow() {
	old := st.table
	st.table = make([]slot, 2*len(old))
	mask := uint32(len(st.table) - 1)
	for _, at := range old {
		if at.id == 0 {
			continue
		}
		i := at.hash & mask
		for st.table[i].id != 0 {
			i = (i + 1) & mask
		}
		st.table[i] = at
	}
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// random is a seeded source of numbers, the same in every version of Go.
type random uint64

func (r *random) below(n int) int {
	*r++
	return int(mix(uint64(*r)) % uint64(n))
}
