package kb

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/kbd/kbd/kb/internal/sealed"
)

// An imported source is a Badger database in which each edge is filed twice,
// once under each end:
//
//	key    side, stem, 0, chunk number
//	value  1 if another chunk follows, else 0; then groups
//	group  relation, length of its entries, entries
//	entry  rest of this end, other end, dataset, weight
//
// Most stems fit one chunk, so a term's edges cost one lookup, and groups of
// other relations are skipped unread.
const (
	chunkSize = 8 << 10
	// maxNames is how many relations and datasets a source writes as a number.
	maxNames = 1024
)

func chunkKey(key []byte, s side, stem string, chunk uint32) []byte {
	key = append(append(key, byte(s)), stem...)
	return binary.BigEndian.AppendUint32(append(key, 0), chunk)
}

// A storeLayer reads an imported source.
type storeLayer struct {
	db   *sealed.DB
	info *storedSource
}

var errStop = errors.New("the scan was stopped")

func (l *storeLayer) scan(s scan, yield func(Edge) bool) (err error) {
	if len(s.relations) > 0 && !slices.ContainsFunc(s.relations, func(r Relation) bool { return l.info.Relations[r] > 0 }) {
		return nil
	}
	key := chunkKey(make([]byte, 0, 64), s.side, s.stem, 0)
	if s.onward {
		err = l.db.Scan(key[:1], key, func(key, value []byte) error {
			return l.unpack(&s, string(key[1:len(key)-5]), value[1:], yield)
		})
	}
	for chunk, more := uint32(0), !s.onward; more && err == nil; chunk++ {
		more = false
		err = l.db.Get(chunkKey(key[:0], s.side, s.stem, chunk), func(value []byte) error {
			more = value[0] == 1
			return l.unpack(&s, s.stem, value[1:], yield)
		})
	}
	if err == nil || errors.Is(err, errStop) {
		return nil
	}
	return l.info.damaged(err)
}

var errBadChunk = errors.New("its edges don't fit its entry in the generation file")

// unpack reads a chunk whose checksum has been verified. The names that it refers to have none.
func (l *storeLayer) unpack(s *scan, stem string, groups []byte, yield func(Edge) bool) error {
	for chunk := (unpacker[[]byte]{data: groups}); len(chunk.data) > 0; {
		relation, entries := Relation(chunk.name(l.info.Names)), chunk.text()
		if chunk.failed || relation == "" {
			return errBadChunk
		}
		if !s.wants(relation) {
			continue
		}
		// One copy out of the memory map serves all the group's strings.
		for group := (unpacker[string]{data: string(entries)}); len(group.data) > 0; {
			e := Edge{Start: stem + group.text(), Relation: relation, End: group.text(), Dataset: group.name(l.info.Names)}
			e.Weight = math.Float64frombits(bits.ReverseBytes64(group.number()))
			if group.failed || e.End == "" {
				return errBadChunk
			}
			if s.side == byEnd {
				e.Start, e.End = e.End, e.Start
			}
			if !yield(e) {
				return errStop
			}
		}
	}
	return nil
}

type unpacker[T string | []byte] struct {
	data   T
	failed bool
}

func (u *unpacker[T]) number() (n uint64) {
	for i := range len(u.data) {
		n |= uint64(u.data[i]&0x7f) << (7 * i)
		if u.data[i] < 0x80 {
			u.data = u.data[i+1:]
			return n
		}
	}
	u.failed = true
	return 0
}

func (u *unpacker[T]) text() T {
	n := u.number()
	if n > uint64(len(u.data)) {
		u.failed, n = true, 0
	}
	text := u.data[:n]
	u.data = u.data[n:]
	return text
}

func (u *unpacker[T]) name(names []string) string {
	if n := u.number(); n > uint64(len(names)) {
		u.failed = true
	} else if n > 0 {
		return names[n-1]
	}
	return string(u.text())
}

// weightSize is the length of the weight at the end of a record.
const weightSize = 8

// appendRecord encodes an edge so that byte order is the order of its index.
func appendRecord(record []byte, s side, e *Edge, mark string) []byte {
	near, far := s.ends(e)
	stem, rest := splitNode(near)
	record = append(append(record, e.Source...), 0, byte(s))
	for _, field := range [...]string{stem, string(e.Relation), rest, far, e.Dataset} {
		record = append(append(record, field...), 0)
	}
	return binary.BigEndian.AppendUint64(append(record, mark...), orderedBits(e.Weight))
}

func orderedBits(f float64) uint64 {
	if f < 0 {
		return ^math.Float64bits(f)
	}
	return math.Float64bits(f) | 1<<63
}

func floatBits(ordered uint64) uint64 {
	if ordered>>63 == 0 {
		return ^ordered
	}
	return ordered &^ (1 << 63)
}

// A packer turns one source's sorted records into chunks.
type packer struct {
	out   *sealed.Writer
	info  *storedSource
	names map[string]uint64

	head     []byte // side and stem
	chunk    uint32
	value    []byte
	relation []byte
	entries  []byte
	count    int64 // of entries
}

// add takes a record without its source.
func (p *packer) add(record []byte) error {
	var fields [5][]byte
	for i := range fields {
		fields[i], record, _ = bytes.Cut(record, []byte{0})
	}
	head, relation := fields[0], fields[1]
	if same := bytes.Equal(head, p.head); !same || len(p.value)+len(p.entries) >= chunkSize {
		if err := p.endChunk(same); err != nil {
			return err
		}
		p.head = append(p.head[:0], head...)
	} else if !bytes.Equal(relation, p.relation) {
		p.endGroup()
	}
	p.relation = append(p.relation[:0], relation...)
	p.entries = p.appendName(appendText(appendText(p.entries, fields[2]), fields[3]), fields[4])
	// Round numbers end in zeros, so reversed they make a short varint.
	p.entries = binary.AppendUvarint(p.entries, bits.ReverseBytes64(floatBits(binary.BigEndian.Uint64(record))))
	p.count++
	return nil
}

func (p *packer) endGroup() {
	if len(p.value) == 0 {
		p.value = append(p.value, 0)
	}
	p.value = appendText(p.appendName(p.value, p.relation), p.entries)
	if side(p.head[0]) == byStart {
		p.info.Relations[Relation(p.relation)] += p.count
	}
	p.entries, p.count = p.entries[:0], 0
}

func (p *packer) endChunk(more bool) error {
	if p.count == 0 {
		return nil
	}
	if p.endGroup(); len(p.info.Relations) > maxRelations {
		return fmt.Errorf("the source %s has more than %d relations", p.info.Name, maxRelations)
	}
	key := chunkKey(nil, side(p.head[0]), string(p.head[1:]), p.chunk)
	if p.chunk++; more {
		p.value[0] = 1
	} else {
		p.chunk = 0
	}
	if err := p.out.Put(key, p.value); err != nil {
		return fmt.Errorf("storing %s: %w", p.info.Name, err)
	}
	p.value = p.value[:0]
	return nil
}

func appendText(data, text []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

func (p *packer) appendName(data, name []byte) []byte {
	n := p.names[string(name)]
	if n == 0 && len(p.names) < maxNames && len(name) <= maxStem {
		p.info.Names = append(p.info.Names, string(name))
		n = uint64(len(p.info.Names))
		p.names[string(name)] = n
	}
	if data = binary.AppendUvarint(data, n); n == 0 {
		data = appendText(data, name)
	}
	return data
}
