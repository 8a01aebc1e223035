// Package learned runs the model that tools/train makes. It sorts a name into several hundred sorts of thing, says
// how well a concept fits a sort, and knows what each sort affords and usually measures.
//
// Weights, activations and log odds are integers, so every processor gives the same answer. The weights are read in
// place from the binary, and what a name doesn't need is never touched.
package learned

import (
	_ "embed"
	"sort"
	"strconv"
	"strings"
	"sync"
)

//go:embed weights.bin
var weights string

// A Model is safe for concurrent use.
type Model struct {
	// PlaceShares gives the chance of each place, for a thing of any sort. Don't change the result.
	PlaceShares func() map[string]float64

	words, concepts, verbs table
	network                network
	sorts                  []Sort
	sortVectors            string
	sense, meaning         []int32
	spelling               []int32
}

// Builtin returns the model that is built into the program.
var Builtin = sync.OnceValue(func() *Model {
	f := sectionsOf(weights)
	m := &Model{
		words: f.table("words"), concepts: f.table("concepts"), verbs: f.table("verbs"),
		sorts: parseSorts(f["sorts.text"]), sortVectors: f["sorts.vectors"],
		sense: f.numbers("sense"), meaning: f.numbers("meaning"), spelling: f.numbers("spelling"),
	}
	m.network = newNetwork(f)
	m.PlaceShares = sync.OnceValue(func() map[string]float64 { return placeShares(m.sorts) })
	return m
})

// sections holds the parts of the weights file by name. In the file, each follows a line with its name and length.
type sections map[string]string

func sectionsOf(data string) sections {
	f := sections{}
	for data != "" {
		line, rest, _ := strings.Cut(data, "\n")
		name, digits, _ := strings.Cut(line, " ")
		length, _ := strconv.Atoi(digits)
		f[name], data = rest[:length], rest[length:]
	}
	return f
}

// numbers decodes a layer's weights, in which 1 is 1<<weightBits.
func (f sections) numbers(layer string) []int32 {
	data := f["layer."+layer]
	numbers := make([]int32, len(data)/2)
	for i := range numbers {
		numbers[i] = int32(int16(uint16(data[2*i]) | uint16(data[2*i+1])<<8))
	}
	return numbers
}

// A table holds rows of one width under sorted keys.
type table struct {
	keys, offsets, rows string
	count               int
}

func (f sections) table(name string) table {
	offsets := f[name+".offsets"]
	return table{f[name+".keys"], offsets, f[name+".rows"], len(offsets)/4 - 1}
}

func (t *table) offset(i int) int {
	b := t.offsets[4*i : 4*i+4]
	return int(b[0]) | int(b[1])<<8 | int(b[2])<<16 | int(b[3])<<24
}

func (t *table) key(i int) string { return t.keys[t.offset(i):t.offset(i+1)] }

// find returns a key's row, or "".
func (t *table) find(key string) string {
	i := sort.Search(t.count, func(i int) bool { return t.key(i) >= key })
	if i == t.count || t.key(i) != key {
		return ""
	}
	width := len(t.rows) / t.count
	return t.rows[i*width : (i+1)*width]
}
