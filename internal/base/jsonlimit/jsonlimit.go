// Package jsonlimit bounds the shape of JSON before it is decoded. A limit on its
// size is not enough, since the three bytes of `{},` can stand for hundreds in memory.
package jsonlimit

import (
	"errors"
	"fmt"
	"io"
)

// Err is behind every refusal.
var Err = errors.New("past the limit")

// Limits are what a text may have at most. It needn't be valid JSON.
type Limits struct {
	Depth int
	// Items is for each list or object, and Total for all of them together.
	Items, Total int
	// Lists has, by their keys, lists with a limit of their own in place of both.
	Lists map[string]int
	// Run is the bytes from one comma or bracket to the next, as of a string.
	Run int
}

// Check holds a whole text to the limits.
func (l Limits) Check(text []byte) error {
	_, err := (&scanner{Limits: l}).scan(text)
	return err
}

// Reader gives what r has, and fails once that is past a limit.
func (l Limits) Reader(r io.Reader) io.Reader { return &scanner{Limits: l, r: r} }

type scanner struct {
	Limits
	r   io.Reader
	err error

	open              []frame
	total, run        int
	inString, escaped bool
	key               []byte // The start of the last string.
}

type frame struct {
	items, most int
	own         bool
}

func (s *scanner) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.r.Read(p)
	if n, s.err = s.scan(p[:n]); s.err != nil {
		return n, s.err
	}
	return n, err
}

// scan says how much of the text is within the limits.
func (s *scanner) scan(text []byte) (int, error) {
	const longestKey = 32
	for i, c := range text {
		if s.run++; s.run > s.Run {
			return i, fmt.Errorf("a value is %w of %d bytes", Err, s.Run)
		}
		switch {
		case s.inString && (s.escaped || c != '"'):
			if s.escaped = !s.escaped && c == '\\'; len(s.key) < longestKey {
				s.key = append(s.key, c)
			}
		case c == '"':
			if s.inString = !s.inString; s.inString {
				s.key = s.key[:0]
			}
		case c == '[' || c == '{':
			if len(s.open) == s.Depth {
				return i, fmt.Errorf("the nesting is %w of %d", Err, s.Depth)
			}
			f := frame{most: s.Items}
			if c == '[' {
				if most, own := s.Lists[string(s.key)]; own {
					f = frame{most: most, own: true}
				}
			}
			s.open, s.key = append(s.open, f), s.key[:0]
			if err := s.count(); err != nil {
				return i, err
			}
		case len(s.open) == 0:
		case c == ']' || c == '}':
			s.open, s.run = s.open[:len(s.open)-1], 0
		case c == ',':
			s.key = s.key[:0]
			if err := s.count(); err != nil {
				return i, err
			}
		}
	}
	return len(text), nil
}

// count notes that an item may start.
func (s *scanner) count() error {
	f := &s.open[len(s.open)-1]
	if f.items++; !f.own || f.items == 1 {
		s.total++
	}
	switch s.run = 0; {
	case f.items > f.most:
		return fmt.Errorf("a list is %w of %d items", Err, f.most)
	case s.total > s.Total:
		return fmt.Errorf("the values are %w of %d", Err, s.Total)
	}
	return nil
}
