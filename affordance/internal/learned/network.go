package learned

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// The widths of the layers. tools/train/network.py describes the same network.
const (
	wordWidth  = 96
	tokenWidth = 192
	nameWidth  = 256
	// A token's layer sees its own word, the words on each side, and the sums of all before it and all after it.
	views = 5
	// maxSorts bounds the last layer.
	maxSorts = 1024
)

// The fractional bits of a layer's weights and of a word's vector. An activation has those of a Logit.
const weightBits, wordBits = 10, 4

// Flags say how a word stands in a name.
type Flags uint8

// The flags.
const (
	InPhrase Flags = 1 << iota // The name is written as English is.
	Joined                     // No separator comes before the word.
	Trailing                   // It is a link word, or follows one.
	InFolder
	First
	Last
	Plural // It ends in one s.
)

// A Word is one of the model's words. It is shared: don't change it.
type Word struct {
	// Cost is minus the log of how often names have it.
	Cost   Logit
	vector string
	once   sync.Once
	// views holds what the word adds to the token layer in each view.
	views [views * tokenWidth]int16
}

// Cost returns a word's [Word.Cost], and whether the model has the word.
func (m *Model) Cost(text string) (Logit, bool) {
	if row := m.words.find(text); row != "" {
		return Logit(row[0]) * One / 8, true
	}
	return 0, false
}

// InventedCost is minus the log of the chance that a word is one that the model lacks, and is spelt as text is. The
// text must have only the letters a to z.
func (m *Model) InventedCost(text string) Logit {
	const letters = 27 // 0 is a word's start.
	sum, previous := int32(0), 0
	for i := range len(text) {
		letter := int(text[i]-'a') + 1
		sum, previous = sum+m.spelling[previous*letters+letter], letter
	}
	return m.network.unknown.Cost + Logit(sum)>>(weightBits-logitBits)
}

// Word returns a new Word, or nil if the model doesn't have it.
func (m *Model) Word(text string) *Word {
	if row := m.words.find(text); row != "" {
		return newWord(row)
	}
	return nil
}

func newWord(row string) *Word { return &Word{Cost: Logit(row[0]) * One / 8, vector: row[1:]} }

// A Token is a word in its place. Its Word is nil if it is unknown.
type Token struct {
	Word  *Word
	Flags Flags
}

// A layer multiplies by a matrix. It keeps two columns in each integer, and so does two products at once.
type layer struct {
	pairs []int64
	bias  []int32
	width int // In pairs.
}

func newLayer(data string, rows int, bias []int32) layer {
	columns := len(data) / 2 / rows
	l := layer{width: (columns + 1) / 2, bias: bias}
	l.pairs = make([]int64, rows*l.width)
	for row := range rows {
		from, to := data[2*row*columns:], l.pairs[row*l.width:]
		for i := range columns {
			to[i/2] += int64(int16(uint16(from[2*i])|uint16(from[2*i+1])<<8)) << (i % 2 * 32)
		}
	}
	return l
}

// apply writes the layer's output to out, which must have room for an even number of columns.
func (l *layer) apply(in, out []int32) {
	var buffer [maxSorts / 2]int64
	sums := buffer[:l.width]
	// Most inputs are zero. The rest go four at a time.
	var rows [4][]int64
	var values [4]int64
	n := 0
	for i, x := range in {
		if x != 0 {
			rows[n], values[n] = l.pairs[i*l.width:], int64(x)
			n++
		}
		if n == len(rows) || n > 0 && i == len(in)-1 {
			for ; n < len(rows); n++ {
				rows[n], values[n] = rows[0], 0
			}
			addRows(sums, &rows, &values)
			n = 0
		}
	}
	for i, sum := range sums {
		low := int32(sum)
		out[2*i], out[2*i+1] = low>>weightBits, int32((sum-int64(low))>>32)>>weightBits
	}
	for i, b := range l.bias {
		out[i] += b >> (weightBits - logitBits)
	}
}

func addRows(sums []int64, rows *[4][]int64, values *[4]int64) {
	a, b, c, d := rows[0][:len(sums)], rows[1][:len(sums)], rows[2][:len(sums)], rows[3][:len(sums)]
	x, y, z, w := values[0], values[1], values[2], values[3]
	for i := range sums {
		sums[i] += a[i]*x + b[i]*y + c[i]*z + d[i]*w
	}
}

type network struct {
	context                     [views]layer
	flags, tokenBias, attention []int32
	name, sorts                 layer
	unknown                     *Word
}

func newNetwork(f sections) network {
	n := network{
		flags: f.numbers("flags"), tokenBias: f.numbers("token_bias"), attention: f.numbers("attention"),
		name:  newLayer(f["layer.name"], 2*tokenWidth+wordWidth, f.numbers("name_bias")),
		sorts: newLayer(f["layer.sorts"], nameWidth, f.numbers("sort_bias")),
	}
	for i := range n.context {
		const size = 2 * wordWidth * tokenWidth
		n.context[i] = newLayer(f["layer.context"][i*size:(i+1)*size], wordWidth, nil)
	}
	words := f.table("words")
	n.unknown = newWord(words.find("??"))
	return n
}

func (w *Word) activation(i int) int32 { return int32(int8(w.vector[i])) << (logitBits - wordBits) }

// prepared returns a token's word with its views worked out.
func (n *network) prepared(t Token) *Word {
	w := cmp.Or(t.Word, n.unknown)
	w.once.Do(func() {
		var in [wordWidth]int32
		var out [tokenWidth]int32
		for i := range in {
			in[i] = w.activation(i)
		}
		for view := range n.context {
			n.context[view].apply(in[:], out[:])
			for i, x := range out {
				w.views[view*tokenWidth+i] = int16(x)
			}
		}
	})
	return w
}

func (w *Word) view(i int) *[tokenWidth]int16 { return (*[tokenWidth]int16)(w.views[i*tokenWidth:]) }

// encode works out the token layer for the word at one place, and how much attention that place asks for.
func (n *network) encode(words []*Word, at int, flags Flags, out *[tokenWidth]int32) Logit {
	const own, previous, next, before, after = 0, 1, 2, 3, 4
	add := func(view *[tokenWidth]int16, shift uint) {
		for i, x := range view {
			out[i] += int32(x) >> (shift & 1)
		}
	}
	copy(out[:], n.tokenBias)
	for bit := 0; flags>>bit != 0; bit++ {
		if flags>>bit&1 != 0 {
			for i, x := range n.flags[bit*tokenWidth:][:tokenWidth] {
				out[i] += x
			}
		}
	}
	for i := range out {
		out[i] >>= weightBits - logitBits
	}
	add(words[at].view(own), 0)
	if at > 0 {
		add(words[at-1].view(previous), 0)
	}
	if at+1 < len(words) {
		add(words[at+1].view(next), 0)
	}
	for _, w := range words[:at] {
		add(w.view(before), 1)
	}
	for _, w := range words[at+1:] {
		add(w.view(after), 1)
	}
	var attention int64
	for i, weight := range n.attention[:tokenWidth] {
		out[i] = max(out[i], 0)
		attention += int64(out[i]) * int64(weight)
	}
	return Logit(attention >> weightBits)
}

// The limits of [Model.Classify].
const (
	MaxTokens  = 10 // How many of a name's tokens it reads.
	MaxChances = 8  // How many sorts it gives.
)

// Classify returns the likely sorts of a name, likeliest first, and the token that it attended to most. There must
// be from one to MaxTokens tokens.
func (m *Model) Classify(tokens []Token) (sorts []Chance, focus int) {
	n := &m.network
	var words [MaxTokens]*Word
	for i, t := range tokens {
		words[i] = n.prepared(t)
	}
	var encoded [MaxTokens][tokenWidth]int32
	var attention [MaxTokens]Logit
	for i, t := range tokens {
		if attention[i] = n.encode(words[:len(tokens)], i, t.Flags, &encoded[i]); attention[i] > attention[focus] {
			focus = i
		}
	}
	total := 0.0
	for i := range tokens {
		total += (attention[i] - attention[focus]).Exp()
	}
	var pooled [2*tokenWidth + wordWidth]int32
	for i := range tokens {
		share := int32((attention[i] - attention[focus]).Exp() / total * (1 << weightBits))
		for k, x := range &encoded[i] {
			pooled[k] += x * share >> weightBits
			pooled[tokenWidth+k] = max(pooled[tokenWidth+k], x)
		}
		for k := range wordWidth {
			pooled[2*tokenWidth+k] += words[i].activation(k) * share >> weightBits
		}
	}
	var name [nameWidth]int32
	n.name.apply(pooled[:], name[:])
	for i, x := range name {
		name[i] = max(x, 0)
	}
	var logits [maxSorts]int32
	n.sorts.apply(name[:], logits[:])
	return m.likeliest(logits[:len(m.sorts)]), focus
}

// likeliest turns the sorts' logits into chances, and keeps the few that matter.
func (m *Model) likeliest(logits []int32) []Chance {
	const gap = 5 * One
	best := slices.Max(logits)
	chances := make([]Chance, 0, MaxChances)
	for i, x := range logits {
		if below := Logit(best - x); below < gap {
			chances = append(chances, Chance{&m.sorts[i], (-below).Exp()})
		}
	}
	chances = Normalized(chances)
	return Normalized(chances[:min(len(chances), MaxChances)])
}

// Normalized sorts chances, the likeliest first, and makes them add up to 1, in place.
func Normalized(chances []Chance) []Chance {
	slices.SortFunc(chances, func(a, b Chance) int { return cmp.Or(cmp.Compare(b.Share, a.Share), strings.Compare(a.ID, b.ID)) })
	total := 0.0
	for _, c := range chances {
		total += c.Share
	}
	for i := range chances {
		chances[i].Share /= total
	}
	return chances
}
