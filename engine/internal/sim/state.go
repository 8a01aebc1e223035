// Package sim holds a world's state and moves it on, one tick at a time.
//
// It reads no clock and lets no map order show, so one model and one list of
// calls give one history. Every change goes through a journal (journal.go),
// which makes a service all or nothing and lets a plan be rehearsed on the real
// state and then taken back.
package sim

import "github.com/kbd/kbd/engine/internal/model"

// Handle names an instance: an index, and above it a generation, so that a
// handle to a removed instance never finds that instance's successor. The zero
// Handle is none. Negative ones name stock; see stock.go.
type Handle int64

func (h Handle) index() uint32 { return uint32(h) }

// State is a running world. It is not safe for concurrent use.
type State struct {
	Model *model.Model
	Now   model.Ticks
	// Revision grows with every change but the continuous ones, rates and walking.
	Revision uint64
	// Outside is the default space, which has no id.
	Outside Handle

	// Muted has the kinds of event that nobody wants.
	Muted []EventKind
	// Atlas finds things by class and place.
	Atlas     *Atlas
	foresight *Foresight
	// Observer, if there is one, is told of changes.
	Observer Observer

	things     pages
	free       []uint32
	count      int64 // Of the instances that exist.
	serial     int64 // The age of the youngest thing or item of stock.
	random     uint64
	tables     [][]*table            // By class.
	holed      []*table              // Those with rows to close up.
	stocked    []map[Handle]struct{} // By class: who has a stack of it.
	facts      map[fact]struct{}
	doors      map[Handle][]Handle // By space.
	grid       grid
	surfaces   []*model.Class // Those that support something.
	zones      []*model.Class // Those with an extent.
	zoneRadius model.Value    // Of the largest.

	directory
	journal
	schedule
	behaviours
	work
	delegation
	routing
	unweighed int // The bytes that the world has grown by since its footprint was checked.
	watches   []*watch
	events    []Event
	arrivals  []Handle
}

type thing struct {
	self   Handle // Of the present or the last instance in this place.
	table  *table // Nil once removed.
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
	facts            []fact
	job              *Job
	uses             []*use // Those in which it is the actor or the target.
	bonuses          []bonuses
	claimant         Handle
	slots            []slot
	claims           []Handle // What it has claimed, whole or a slot of.
}

var noExtras = &extras{}

// empty is a world with nothing but the default space.
func empty(m *model.Model) *State {
	s := &State{
		Model:      m,
		tables:     make([][]*table, len(m.Classes.All)),
		stocked:    make([]map[Handle]struct{}, len(m.Classes.All)),
		facts:      map[fact]struct{}{},
		doors:      map[Handle][]Handle{},
		grid:       grid{},
		directory:  newDirectory(),
		schedule:   newSchedule(m),
		work:       work{visits: map[*model.Service]int64{}, halted: map[*model.Service]model.Ticks{}},
		delegation: newDelegation(),
	}
	s.Atlas = newAtlas(s)
	s.noteGroups()
	s.addBehaviours()
	for _, c := range m.Classes.All {
		if c.Supports != nil {
			s.surfaces = append(s.surfaces, c)
		}
		if c.Extent != nil {
			s.zones, s.zoneRadius = append(s.zones, c), max(s.zoneRadius, c.Extent.Distance(model.Point{})/2+1)
		}
	}
	s.things.grow() // Index 0 is no instance.
	s.Outside = s.allocate("", s.tableFor(m.Space, nil), nil, 0)
	s.count = 0
	return s
}

func (s *State) thing(h Handle) *thing { return s.things.at(h.index()) }

// edit returns the instance's extras for writing.
func (s *State) edit(h Handle) *extras {
	t := s.thing(h)
	if t.extras == noExtras {
		t.extras = &extras{}
	}
	return t.extras
}

// Exists reports whether the handle names something that is there.
func (s *State) Exists(h Handle) bool {
	return h < 0 || h > 0 && s.thing(h).self == h && s.thing(h).table != nil
}

// Age orders instances by when they came to be. No two have the same.
func (s *State) Age(h Handle) int64 {
	if h < 0 {
		if runs := s.stack(s.stockOf(h)).runs; len(runs) > 0 {
			return runs[0].first
		}
		return 0
	}
	return s.thing(h).age
}

// Youngest is the age of the last thing that came to be.
func (s *State) Youngest() int64 { return s.serial }

// Class is the class of something that exists.
func (s *State) Class(h Handle) *model.Class {
	if h < 0 {
		_, class := s.stockOf(h)
		return class
	}
	return s.thing(h).table.class
}

// IsSpace reports whether something that exists is a space.
func (s *State) IsSpace(h Handle) bool { return h > 0 && s.thing(h).table.space }

// IsPart reports whether something is attached to its holder.
func (s *State) IsPart(h Handle) bool { return h > 0 && s.thing(h).slot == model.PartSlot }

// Inventory names the inventory of its holder's that an instance is in.
func (s *State) Inventory(h Handle) string {
	if h < 0 || s.thing(h).slot == 0 || s.IsPart(h) {
		return ""
	}
	return s.Class(s.Holder(h)).Inventories[s.thing(h).slot].Name
}

// Pose is how an instance is turned, and where it sits in or on its holder. Both
// are for the game to show; see also [State.seat].
func (s *State) Pose(h Handle) (rotation, offset model.Point) {
	return s.thing(h).rotation, s.thing(h).offset
}

// Turn sets an instance's rotation.
func (s *State) Turn(h Handle, rotation model.Point) {
	assign(&s.journal, &s.edit(h).rotation, rotation)
}

// Arrivals returns the agents that have come to be since the last call.
func (s *State) Arrivals() []Handle {
	list := s.arrivals
	s.arrivals = nil
	return list
}
