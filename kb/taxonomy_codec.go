package kb

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/kbd/kbd/internal/base/textfile"
)

// A saved taxonomy is this magic, a format version, and one Zstandard frame of
// the tables, column by column, as variable-length integers.
const taxonomyMagic = "kbdtax"

// maxTaxonomy bounds the tables, unpacked. It is over ten times WordNet's.
const maxTaxonomy = 128 << 20

// encode gives equal bytes for equal taxonomies.
func (tb *tables) encode(level zstd.EncoderLevel) ([]byte, error) {
	c := &codec{}
	if tb.columns(c); len(c.data) > maxTaxonomy {
		return nil, fmt.Errorf("the lexicon is larger than %s", textfile.Size(maxTaxonomy))
	}
	enc, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer enc.Close()
	return enc.EncodeAll(c.data, append([]byte(taxonomyMagic), formatVersion)), nil
}

var errDamagedTaxonomy = errors.New("the taxonomy is damaged")

func decodeTaxonomy(data []byte) (*Taxonomy, error) {
	data, ok := bytes.CutPrefix(data, []byte(taxonomyMagic))
	if !ok || len(data) == 0 {
		return nil, errDamagedTaxonomy
	}
	if err := checkVersion(int(data[0])); err != nil {
		return nil, err
	}
	dec, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxTaxonomy))
	if err != nil {
		return nil, err
	}
	defer dec.Close()
	if data, err = dec.DecodeAll(data[1:], nil); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamagedTaxonomy, err)
	}
	return decodeTables(data)
}

func decodeTables(data []byte) (*Taxonomy, error) {
	c := &codec{data: data, reading: true}
	var tb tables
	if tb.columns(c); c.failed || c.at != len(c.data) || !tb.inOrder() {
		return nil, errDamagedTaxonomy
	}
	return tb.index(), nil
}

// inOrder checks what the indexes rely on, beyond the ranges of numbers.
func (tb *tables) inOrder() bool {
	last := Concept(-1)
	for _, s := range tb.senses {
		if s.concept != last && s.concept != last+1 {
			return false
		}
		last = s.concept
	}
	return int(last) == len(tb.concepts)-1 && len(tb.relations) > instanceOfID && len(tb.relations) <= math.MaxInt16 &&
		slices.IsSortedFunc(tb.links, func(a, b linkRow) int { return int(a.relation) - int(b.relation) })
}

// columns passes every field through c, which either reads or writes it, so
// the two directions can't disagree.
func (tb *tables) columns(c *codec) {
	texts(c, rows(c, &tb.words), func(s *string) *string { return s })
	texts(c, rows(c, &tb.lexFiles), func(s *string) *string { return s })
	texts(c, rows(c, &tb.relations), func(r *Relation) *string { return (*string)(r) })

	concepts := rows(c, &tb.concepts)
	deltas(c, concepts, len(tb.words), func(r *conceptRow) *int32 { return &r.word })
	numbers(c, concepts, func(r *conceptRow) *int16 { return &r.number })
	numbers(c, concepts, func(r *conceptRow) *uint64 { return &r.frames })
	deltas(c, concepts, len(tb.lexFiles), func(r *conceptRow) *uint16 { return &r.lexFile })
	deltas(c, concepts, posCount, func(r *conceptRow) *POS { return &r.pos })
	for i := range concepts {
		c.flag(&concepts[i].satellite)
	}

	senses := rows(c, &tb.senses)
	deltas(c, senses, len(concepts), func(r *senseRow) *Concept { return &r.concept })
	deltas(c, senses, len(tb.words), func(r *senseRow) *int32 { return &r.word })
	numbers(c, senses, func(r *senseRow) *int16 { return &r.number })
	numbers(c, senses, func(r *senseRow) *int32 { return &r.count })
	numbers(c, senses, func(r *senseRow) *uint16 { return &r.lexID })
	tb.spellingColumn(c)

	links := rows(c, &tb.links)
	deltas(c, links, len(tb.relations), func(r *linkRow) *uint16 { return &r.relation })
	deltas(c, links, len(concepts), func(r *linkRow) *Concept { return &r.from })
	deltas(c, links, len(concepts), func(r *linkRow) *Concept { return &r.to })

	irregulars := rows(c, &tb.irregulars)
	texts(c, irregulars, func(r *irregular) *string { return &r.form })
	texts(c, irregulars, func(r *irregular) *string { return &r.base })
	deltas(c, irregulars, posCount, func(r *irregular) *POS { return &r.pos })

	formers := rows(c, &tb.formers)
	texts(c, formers, func(r *formerRow) *string { return &r.id })
	deltas(c, formers, len(concepts), func(r *formerRow) *Concept { return &r.concept })
}

// spellingColumn holds only the spellings that differ from their word.
func (tb *tables) spellingColumn(c *codec) {
	differing := make([]string, len(tb.senses))
	for i, s := range tb.spellings {
		if s != tb.words[tb.senses[i].word] {
			differing[i] = s
		}
	}
	texts(c, differing, func(s *string) *string { return s })
	if !c.reading || c.failed {
		return
	}
	for i, s := range differing {
		if s == "" {
			differing[i] = tb.words[tb.senses[i].word]
		}
	}
	tb.spellings = differing
}

// A codec appends values to data, or reads them from it. It never
// assigns to what it writes, which other goroutines may be reading.
type codec struct {
	data            []byte
	at              int // how much of data has been read
	reading, failed bool
}

type integer interface {
	~uint8 | ~int16 | ~uint16 | ~int32 | ~uint64 | ~int
}

// uvarint writes v and returns it, or returns the next value read.
func (c *codec) uvarint(v uint64) uint64 {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, v)
		return v
	}
	v, n := binary.Uvarint(c.data[c.at:])
	if n <= 0 {
		c.failed = true
		return 0
	}
	c.at += n
	return v
}

func (c *codec) flag(b *bool) {
	var v uint64
	if *b {
		v = 1
	}
	if v = c.uvarint(v); c.reading {
		*b = v == 1
	}
}

// rows passes a table's length, and makes the table when reading.
func rows[R any](c *codec, table *[]R) []R {
	n := c.uvarint(uint64(len(*table)))
	if c.reading {
		if c.failed = c.failed || n > uint64(len(c.data)-c.at); c.failed {
			return nil
		}
		*table = make([]R, n)
	}
	return *table
}

func numbers[R any, N integer](c *codec, table []R, field func(*R) *N) {
	for i := range table {
		p := field(&table[i])
		if v := c.uvarint(uint64(*p)); c.reading {
			*p = N(v)
		}
	}
}

// deltas passes a column of indexes below limit, each as its distance from the last.
func deltas[R any, N integer](c *codec, table []R, limit int, field func(*R) *N) {
	var last int64
	for i := range table {
		p := field(&table[i])
		d := int64(*p) - last
		zigzag := c.uvarint(uint64(d<<1 ^ d>>63))
		last += int64(zigzag>>1) ^ -int64(zigzag&1)
		if last < 0 || last >= int64(limit) {
			c.failed = true
			return
		}
		if c.reading {
			*p = N(last)
		}
	}
}

// texts passes the strings run together, then their lengths. Read back, they
// share one allocation.
func texts[R any](c *codec, table []R, field func(*R) *string) {
	var joined []byte
	if !c.reading {
		for i := range table {
			joined = append(joined, *field(&table[i])...)
		}
	}
	total := c.uvarint(uint64(len(joined)))
	var all string
	switch {
	case !c.reading:
		c.data = append(c.data, joined...)
	case total > uint64(len(c.data)-c.at):
		c.failed = true
		return
	default:
		all = string(c.data[c.at:][:total])
		c.at += len(all)
	}
	for i := range table {
		p := field(&table[i])
		n := c.uvarint(uint64(len(*p)))
		if !c.reading {
			continue
		}
		if n > uint64(len(all)) {
			c.failed = true
			return
		}
		*p, all = all[:n], all[n:]
	}
}
