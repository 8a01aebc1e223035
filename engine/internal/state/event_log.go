package state

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/kbd/kbd/engine/internal/model"
)

// EventLog has the events that the game hasn't taken yet.
type EventLog struct {
	// Muted has the kinds of event that nobody wants.
	Muted []EventKind
	// MuteAll is set while a level is loaded, and while what holds during a use is worked out afresh.
	MuteAll bool
	// MuteChanges is set during automatic and continuous effects, whose changes to numbers are too many to report.
	MuteChanges bool
	// Flowing is set while a rate is applied. What substances do then isn't reported.
	Flowing bool

	// The log is in pages, so that it grows without copying. What lies past its length is zero.
	pages  []*page
	length int
	// ids is the block of text that the latest generated ids are cut from.
	ids strings.Builder
}

// logEntry is an event in the log. That an instance has appeared or moved is what a world
// can tell by the hundred thousand, so that is kept in a third of an Event's bytes.
type logEntry struct {
	tick              model.Ticks
	kind              EventKind
	class             *model.Class
	subject, from, to string
	at                *model.Point
	whole             *Event // If this is set, only kind counts beside it.
}

// event gives the entry's event, which it writes into scratch if need be.
func (e *logEntry) event(scratch *Event) *Event {
	if e.whole != nil {
		return e.whole
	}
	scratch.Tick, scratch.Kind, scratch.Class, scratch.Quantity = e.tick, e.kind, e.class, model.One
	scratch.Subject, scratch.From, scratch.To, scratch.At = e.subject, e.from, e.to, e.at
	return scratch
}

// expand gives the entry's event in a form that can be changed.
func (e *logEntry) expand() *Event {
	if e.whole == nil {
		e.whole = e.event(new(Event))
	}
	return e.whole
}

const entriesPerPage = 64

type page [entriesPerPage]logEntry

// sparePages has blank pages. All worlds share them, so that one keeps none between its steps.
var sparePages = sync.Pool{New: func() any { return new(page) }}

func (l *EventLog) at(i int) *logEntry { return &l.pages[i/entriesPerPage][i%entriesPerPage] }

// Len counts the events.
func (l *EventLog) Len() int { return l.length }

// IsMuted reports whether nobody wants events of a kind.
func (l *EventLog) IsMuted(kind EventKind) bool { return slices.Contains(l.Muted, kind) }

// truncate drops all but the first n events.
func (l *EventLog) truncate(n int) {
	for ; l.length > n; l.length-- {
		*l.at(l.length - 1) = logEntry{}
	}
}

// Drain yields each event with its index, and empties the log. An event must not be kept, though what it points to may be.
func (l *EventLog) Drain() iter.Seq2[int, *Event] {
	return func(yield func(int, *Event) bool) {
		pages, length, wanted := l.pages, l.length, true
		l.pages, l.length = nil, 0
		var scratch Event
		for n, p := range pages {
			first := n * entriesPerPage
			used := p[:min(max(length-first, 0), entriesPerPage)]
			for i := range used {
				wanted = wanted && yield(first+i, used[i].event(&scratch))
			}
			clear(used)
			sparePages.Put(p)
		}
	}
}

// reports tells whether an event would reach the game. Its class may be nil.
func (s *Store) reports(kind EventKind, class *model.Class) bool {
	l := &s.Events
	return !l.MuteAll && !s.Undo.dry && !l.IsMuted(kind) && (!l.Flowing || class == nil || class.Unit == nil)
}

// record adds an entry to the log.
func (s *Store) record(e logEntry) {
	l := &s.Events
	if l.length == len(l.pages)*entriesPerPage {
		s.Memory.Add(entriesPerPage * int(unsafe.Sizeof(Event{})))
		l.pages = append(l.pages, sparePages.Get().(*page))
	}
	*l.at(l.length) = e
	l.length++
}

// Emit adds an event to the log, unless it is muted.
func (s *Store) Emit(e Event) {
	if s.reports(e.Kind, e.Class) {
		e.Tick = s.Now
		s.record(logEntry{kind: e.Kind, whole: new(e)})
	}
}

// Announce tells of an instance that has come to be where it is.
func (s *Store) Announce(kind EventKind, h, from Handle) {
	if !s.reports(kind, nil) {
		return
	}
	e := logEntry{tick: s.Now, kind: kind, class: s.Class(h), subject: s.eventID(h), from: s.eventID(from), to: s.eventID(s.Holder(h)), at: s.loosePosition(h)}
	if into, part := s.Inventory(h), s.IsPart(h); into != "" || part {
		whole := e.expand()
		whole.Into, whole.Part = into, part
	}
	s.record(e)
}

// eventID is [View.ID] without an allocation for each generated id.
func (s *Store) eventID(h Handle) string {
	if h <= 0 || h == s.Outside || s.thing(h).name != 0 {
		return s.ID(h)
	}
	const blockSize = 512 // An id that the game keeps holds on to its whole block.
	var digits [20]byte
	t, block := s.thing(h), &s.Events.ids
	class, age := t.table.class.Name, strconv.AppendInt(digits[:0], t.age, 10)
	if size := len(class) + 1 + len(age); block.Cap()-block.Len() < size {
		block.Reset()
		block.Grow(max(size, blockSize))
	}
	start := block.Len()
	block.WriteString(class)
	block.WriteByte('#')
	block.Write(age)
	return block.String()[start:]
}

// Blame runs f, and names the actor in the events of the moves that f makes.
func (s *Store) Blame(actor Handle, f func() error) error {
	first, id := s.Events.length, s.ID(actor)
	err := f()
	for i := first; i < s.Events.length; i++ {
		if e := s.Events.at(i); e.kind == Moved {
			e.expand().Actor = id
		}
	}
	return err
}
