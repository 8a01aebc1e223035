// Package state holds a world's instances: their classes, attributes, places, stock and relations.
// A [Store] changes them, with an undo log and a log of events, and a [View] only reads them.
// It applies no rule.
package state

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/internal/base/container"
	"github.com/kbd/kbd/internal/base/memory"
)

// Handle names an instance: an index, and above it a generation, so that a
// handle to a removed instance never finds that instance's successor. The zero
// Handle is none. Negative ones name stock; see stock.go.
type Handle int64

func (h Handle) index() uint32 { return uint32(h) }

// A View reads a world's instances, as they are or under an [Overlay], and can't change them.
// Any number of goroutines may use
// views at once while the world stands still.
type View struct {
	*data
	overlay *Overlay // Or nil, for the world as it is.
}

// data is what a [Store] holds and its views read.
type data struct {
	Model *model.Model
	Now   model.Ticks
	// Ticking is set during a tick, as opposed to a command, a question or a search.
	Ticking bool
	// Outside is the default space, which has no id.
	Outside Handle
	// Memory follows what a step or a question builds. It is nil while the world is being loaded.
	Memory *memory.Gauge

	things     pages
	count      int64                 // Of the instances that exist.
	serial     int64                 // The age of the youngest thing or item of stock.
	tables     [][]*Table            // By class.
	stocked    []map[Handle]struct{} // By class: who has a stack of it.
	lost       []bool                // By class: whether any of it has ever gone.
	facts      map[Fact]struct{}
	knowledge  Component[knowledge]
	knownCount int                 // Of the values and memories that all instances have.
	doors      map[Handle][]Handle // By space.
	grid       space.Grid[Handle]
	index      *ClassIndex
	ids        directory
}

// A Store holds a world's instances, and changes them. It checks no rule: package sim does that.
// Every change is in the undo log and is told to the observers. It is for one goroutine at a time.
type Store struct {
	View
	Undo    UndoLog
	Events  EventLog
	Changes Notifier
	Extents ExtentLog
	// Owner is told of tables and instances as they come and go.
	Owner Owner

	trackers   []Tracker
	free       []uint32 // The indexes that no instance has.
	holed      []*Table // Those with rows to close up.
	ghostSlots []uint32 // The indexes that are kept for what overlays bring back.
	tableCount int
	random     uint64
	expiries   container.Heap[expiry]
	unweighed  int // The bytes that the world has grown by since its footprint was checked.
}

// Owner is whoever keeps further state for a store's instances.
type Owner interface {
	// TableAdded may attach [RowData] to a new table.
	TableAdded(t *Table)
	// Arrived is told of an instance that is new to its table, once that is certain.
	Arrived(h Handle)
	// Releasing is told of a removed instance just before its handle becomes void.
	Releasing(h Handle)
	// ChangeEmitted is told of each event about an attribute's new value.
	ChangeEmitted(h Handle, a *model.Attribute, v model.Value)
}

// New holds nothing but the default space.
func New(m *model.Model, seed uint64) *Store {
	s := &Store{random: seed, View: View{data: &data{
		Model:   m,
		tables:  make([][]*Table, len(m.Classes.All)),
		stocked: make([]map[Handle]struct{}, len(m.Classes.All)),
		lost:    make([]bool, len(m.Classes.All)),
		facts:   map[Fact]struct{}{},
		doors:   map[Handle][]Handle{},
		grid:    space.Grid[Handle]{},
		ids:     newDirectory(),
	}}}
	s.Changes.store, s.index = s, newClassIndex(&s.View)
	s.NoteGroups()
	return s
}

// Start makes the default space, which is the first thing that the owner hears of.
func (s *Store) Start(owner Owner) {
	s.Owner = owner
	s.things.grow() // Index 0 is no instance.
	s.Outside = s.Allocate("", s.TableFor(s.Model.Space, nil), nil, 0)
	s.count = 0
}

// SetGauge has all further work count towards the process's budget of memory.
func (s *Store) SetGauge(g *memory.Gauge) { s.Memory, s.Undo.memory = g, g }

// InstanceCount is how many instances exist.
func (s *View) InstanceCount() int64 { return s.count }

type thing struct {
	self   Handle // Of the present or the last instance in this place.
	table  *Table // Nil once removed.
	age    int64
	holder Handle
	at     model.Point // Counts only while the holder is a space.
	*extras
	row, inCell int32
	name        uint32 // In directory.names, or 0 for a generated id.
	// What a thing holds is a list by age, linked by index. A space keeps none.
	youngest, older, younger uint32
	slot                     uint8 // Which of its holder's inventories it is in, or model.PartSlot.
}

// pages holds the things by index. It grows without copying them.
type pages struct {
	pages []*[pageSize]thing
	used  uint32
}

const pageSize = 512

func (p *pages) at(index uint32) *thing { return &p.pages[index/pageSize][index%pageSize] }

func (p *pages) grow() (index uint32) {
	if int(p.used/pageSize) == len(p.pages) {
		p.pages = append(p.pages, new([pageSize]thing))
	}
	p.used++
	return p.used - 1
}

// extras is what most instances never need. Until one does, it shares noExtras.
type extras struct {
	rotation, offset model.Point
	stacks           []*stack
	joins            []Handle
	facts            []Fact
}

var noExtras = &extras{}

func (s *View) thing(h Handle) *thing {
	if s.overlay != nil {
		if t := s.overlay.things[uint32(h)]; t != nil {
			return t
		}
	}
	return &s.things.pages[uint32(h)/pageSize][uint32(h)%pageSize]
}

// edit returns the instance's extras for writing.
func (s *Store) edit(h Handle) *extras {
	t := s.thing(h)
	if t.extras == noExtras {
		t.extras = &extras{}
	}
	return t.extras
}

// Exists reports whether the handle names something that is there.
func (s *View) Exists(h Handle) bool {
	if h <= 0 {
		return h < 0
	}
	t := s.thing(h)
	return t.self == h && t.table != nil
}

// Age orders instances by when they came to be. No two have the same.
func (s *View) Age(h Handle) int64 {
	if h < 0 {
		if runs := s.stack(s.decodeStock(h)).runs; len(runs) > 0 {
			return runs[0].First
		}
		return 0
	}
	return s.thing(h).age
}

// Youngest is the age of the last thing that came to be.
func (s *View) Youngest() int64 {
	if s.overlay != nil {
		return s.overlay.serial
	}
	return s.serial
}

// Class is the class of something that exists.
func (s *View) Class(h Handle) *model.Class {
	if h < 0 {
		_, class := s.decodeStock(h)
		return class
	}
	return s.thing(h).table.class
}

// IsSpace reports whether something that exists is a space.
func (s *View) IsSpace(h Handle) bool { return h > 0 && s.thing(h).table.space }

// IsPart reports whether something is attached to its holder.
func (s *View) IsPart(h Handle) bool { return h > 0 && s.thing(h).slot == model.PartSlot }

// Inventory names the inventory of its holder's that an instance is in.
func (s *View) Inventory(h Handle) string {
	if h < 0 || s.thing(h).slot == 0 || s.IsPart(h) {
		return ""
	}
	return s.Class(s.Holder(h)).Inventories[s.thing(h).slot].Name
}

// Pose is how an instance is turned, and where it sits in or on its holder. Both
// are for the game to show; see also [View.ExactPosition].
func (s *View) Pose(h Handle) (rotation, offset model.Point) {
	return s.thing(h).rotation, s.thing(h).offset
}

// Turn sets an instance's rotation.
func (s *Store) Turn(h Handle, rotation model.Point) {
	if s.thing(h).rotation != rotation {
		s.Undo.OnUndo(func() { s.noteExtent(h) })
		Assign(&s.Undo, &s.edit(h).rotation, rotation)
		s.noteExtent(h)
	}
}

// SetOffset sets where an instance sits in or on its holder.
func (s *Store) SetOffset(h Handle, offset model.Point) {
	if s.thing(h).offset != offset {
		Assign(&s.Undo, &s.edit(h).offset, offset)
	}
}

// SetPose is Turn and SetOffset.
func (s *Store) SetPose(h Handle, rotation, offset model.Point) {
	s.Turn(h, rotation)
	s.SetOffset(h, offset)
}
