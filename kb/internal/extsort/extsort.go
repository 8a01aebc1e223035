// Package extsort sorts more byte strings than fit in memory.
package extsort

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/kbd/kbd/internal/base/container"
)

// A Sorter gathers records in memory, and writes them out in sorted runs.
type Sorter struct {
	dir   string
	limit int
	data  []byte
	spans []span
	runs  []*os.File
}

type span struct{ from, to uint32 }

// New returns a sorter that holds about limit bytes at a time and keeps the rest in dir.
func New(dir string, limit int) *Sorter { return &Sorter{dir: dir, limit: limit} }

// Add copies a record in.
func (s *Sorter) Add(record []byte) error {
	if len(s.data)+len(record) > s.limit {
		if err := s.spill(); err != nil {
			return err
		}
	}
	from := len(s.data)
	s.data = append(s.data, record...)
	s.spans = append(s.spans, span{uint32(from), uint32(len(s.data))})
	return nil
}

func (s *Sorter) sort() {
	slices.SortFunc(s.spans, func(a, b span) int { return bytes.Compare(s.data[a.from:a.to], s.data[b.from:b.to]) })
}

func (s *Sorter) spill() error {
	f, err := os.CreateTemp(s.dir, "run-")
	if err != nil {
		return err
	}
	s.runs = append(s.runs, f)
	s.sort()
	w := s2.NewWriter(f, s2.WriterConcurrency(1), s2.WriterBlockSize(64<<10))
	var framed []byte
	for _, sp := range s.spans {
		framed = append(binary.AppendUvarint(framed[:0], uint64(sp.to-sp.from)), s.data[sp.from:sp.to]...)
		if _, err := w.Write(framed); err != nil {
			return err
		}
	}
	s.data, s.spans = s.data[:0], s.spans[:0]
	return w.Close()
}

// Each passes every distinct record to visit in byte order, until visit fails.
// A record is valid only during the call.
func (s *Sorter) Each(visit func(record []byte) error) error {
	s.sort()
	var heads container.Heap[*cursor]
	for _, next := range s.readers() {
		record, err := next()
		if err == nil {
			heads.Push(&cursor{record, next})
		} else if !errors.Is(err, io.EOF) {
			return err
		}
	}
	var last []byte
	for first := true; len(heads) > 0; first = false {
		head := heads.Pop()
		if first || !bytes.Equal(head.record, last) {
			if err := visit(head.record); err != nil {
				return err
			}
			last = append(last[:0], head.record...)
		}
		var err error
		if head.record, err = head.next(); err == nil {
			heads.Push(head)
		} else if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

// readers returns a source of records for the memory and for each run.
func (s *Sorter) readers() []func() ([]byte, error) {
	left := s.spans
	readers := []func() ([]byte, error){func() ([]byte, error) {
		if len(left) == 0 {
			return nil, io.EOF
		}
		sp := left[0]
		left = left[1:]
		return s.data[sp.from:sp.to], nil
	}}
	for _, f := range s.runs {
		r := bufio.NewReader(s2.NewReader(io.NewSectionReader(f, 0, 1<<62), s2.ReaderMaxBlockSize(64<<10)))
		var record []byte
		readers = append(readers, func() ([]byte, error) {
			n, err := binary.ReadUvarint(r)
			if err != nil {
				return nil, err
			}
			record = slices.Grow(record[:0], int(n))[:n]
			_, err = io.ReadFull(r, record)
			return record, err
		})
	}
	return readers
}

// Close deletes the runs.
func (s *Sorter) Close() error {
	var errs []error
	for _, f := range s.runs {
		errs = append(errs, f.Close(), os.Remove(f.Name()))
	}
	*s = Sorter{}
	return errors.Join(errs...)
}

type cursor struct {
	record []byte
	next   func() ([]byte, error)
}

func (c *cursor) Before(other *cursor) bool { return bytes.Compare(c.record, other.record) < 0 }
