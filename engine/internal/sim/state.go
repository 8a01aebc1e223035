// Package sim holds a world's state and moves it on, one tick at a time.
//
// It reads no clock and lets no map order show, so one model and one list of
// calls give one history. Every change goes through a journal (journal.go),
// which makes a service all or nothing and lets a plan be rehearsed on the real
// state and then taken back.
package sim

import (
	"regexp"
	"strconv"

	"github.com/kbd/kbd/engine/internal/model"
)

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

	things   []thing
	free     []uint32
	ids      map[string]Handle
	serial   int64                 // The age of the youngest thing or item of stock.
	tables   [][]*table            // By class.
	stocked  []map[Handle]struct{} // By class: who has a stack of it.
	facts    map[fact]struct{}
	doors    map[Handle][]Handle // By space.
	grid     grid
	surfaces []*model.Class // Those that support something.

	journal
	schedule
	events   []Event
	arrivals []Handle
}

type thing struct {
	id     string
	self   Handle // Of the present or the last instance in this slot.
	table  *table // Nil once removed.
	row    int32
	inCell int32
	age    int64
	holder Handle
	at     model.Point // Counts only while the holder is a space.
	*extras
}

// extras is what most instances never need. Until one does, it shares noExtras.
type extras struct {
	contents []Handle // Oldest first. A space keeps no list.
	stacks   []*stack
	joins    []Handle
	facts    []fact
	job      *Job
	uses     []*use // Those in which it is the actor or the target.
	claimant Handle
	slots    []slot
	claims   []Handle // What it has claimed, whole or a slot of.
}

var noExtras = &extras{}

type fact struct {
	source, target Handle
	relation       int
}

// generatedID matches the ids that stock and created things get.
var generatedID = regexp.MustCompile(`^(.+)#([1-9]\d{0,14})$`)

// New sets up the model's instances at tick 0.
func New(m *model.Model) *State {
	s := &State{
		Model:   m,
		things:  make([]thing, 1, len(m.Instances.All)+2),
		ids:     make(map[string]Handle, len(m.Instances.All)),
		tables:  make([][]*table, len(m.Classes.All)),
		stocked: make([]map[Handle]struct{}, len(m.Classes.All)),
		facts:   map[fact]struct{}{},
		doors:   map[Handle][]Handle{},
		grid:    grid{},
	}
	s.schedule = newSchedule(m)
	for _, c := range m.Classes.All {
		if c.Supports != nil {
			s.surfaces = append(s.surfaces, c)
		}
	}
	s.Outside = s.allocate("", m.Space, nil, 0)
	// Generated ids start above any that the file has taken.
	for _, id := range m.Instances.Names {
		if match := generatedID.FindStringSubmatch(id); match != nil {
			n, _ := strconv.ParseInt(match[2], 10, 64)
			s.serial = max(s.serial, n)
		}
	}
	for _, inst := range m.Instances.All {
		h := s.allocate(inst.ID, inst.Class, inst.Attributes, s.nextSerial(1))
		s.thing(h).at = inst.At
		s.stockUp(h, inst.Inventory)
	}
	for _, inst := range m.Instances.All {
		h, holder := s.ids[inst.ID], s.Outside
		if inst.In != nil {
			holder = s.ids[inst.In.ID]
		}
		for _, side := range inst.Joins {
			space := s.ids[side.ID]
			s.edit(h).joins, s.doors[space] = append(s.thing(h).joins, space), append(s.doors[space], h)
		}
		s.put(h, holder, inst.At)
	}
	for _, inst := range m.Instances.All {
		s.rest(s.ids[inst.ID])
	}
	for _, f := range m.Facts {
		s.relate(fact{s.ids[f.Source.ID], s.ids[f.Target.ID], f.Relation})
	}
	s.events = nil
	return s
}

func (s *State) thing(h Handle) *thing { return &s.things[h.index()] }

// edit returns the instance's extras for writing.
func (s *State) edit(h Handle) *extras {
	t := s.thing(h)
	if t.extras == noExtras {
		t.extras = &extras{}
	}
	return t.extras
}

func (s *State) relate(f fact) {
	s.facts[f] = struct{}{}
	for _, end := range []Handle{f.source, f.target} {
		s.edit(end).facts = append(s.thing(end).facts, f)
	}
}

// Exists reports whether the handle names something that is there.
func (s *State) Exists(h Handle) bool {
	return h < 0 || h > 0 && s.thing(h).self == h && s.thing(h).table != nil
}

// Lookup finds an instance by id. It doesn't see stock; [State.SingleOut] does.
func (s *State) Lookup(id string) Handle { return s.ids[id] }

// ID is the id of something that exists.
func (s *State) ID(h Handle) string {
	if h < 0 {
		holder, class := s.stockOf(h)
		return itemID(class, s.stack(holder, class).runs[0].first)
	}
	return s.thing(h).id
}

// Age orders instances by when they came to be. No two have the same.
func (s *State) Age(h Handle) int64 {
	if h < 0 {
		return s.stack(s.stockOf(h)).runs[0].first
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

// Related reports whether the relation holds.
func (s *State) Related(source Handle, relation int, target Handle) bool {
	_, ok := s.facts[fact{source, target, relation}]
	return ok
}

// HasRelations reports whether the instance is an end of any relation.
func (s *State) HasRelations(h Handle) bool { return len(s.thing(h).facts) > 0 }

// Arrivals returns the agents that have come to be since the last call.
func (s *State) Arrivals() []Handle {
	list := s.arrivals
	s.arrivals = nil
	return list
}
