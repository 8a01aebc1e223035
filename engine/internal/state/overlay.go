package state

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

// An Overlay lays differences over a store without changing it, as an agent's beliefs need. Its
// [View] reads the world as if they were true. It is good until the store changes, and is for one
// goroutine at a time; different overlays may be read at once.
type Overlay struct {
	View

	store *Store
	// things has a private copy of each instance that differs, by its index.
	things   map[uint32]*thing
	children map[Handle][]Handle // Of the holders that have lost or gained any, youngest first.
	// A ghost is an instance that the store no longer has. Ghosts are also among those moved.
	ghosts, moved, restocked []Handle
	ghostByID                map[string]Handle
	ghostIDs                 map[Handle]string
	serial                   int64
	displaced                map[Handle]bool // What the class index may have wrong, once that is worked out.
	// edits make the same differences in the store itself.
	edits []func()
}

// NewOverlay starts one with no differences.
func NewOverlay(s *Store) *Overlay {
	o := &Overlay{
		store: s, serial: s.serial, things: map[uint32]*thing{}, children: map[Handle][]Handle{},
		ghostByID: map[string]Handle{}, ghostIDs: map[Handle]string{},
	}
	o.View = View{s.data, o}
	return o
}

// Apply makes the differences in the store, where things then have the handles that they have
// in the overlay. It is for use inside a dry run, to try acts in the world as it is believed to be.
func (o *Overlay) Apply() {
	for _, edit := range o.edits {
		edit()
	}
}

// Ghosts lists what Revive has brought back. A nil overlay has none.
func (o *Overlay) Ghosts() []Handle {
	if o == nil {
		return nil
	}
	return o.ghosts
}

// ghostGeneration is one that no real instance reaches, so that a ghost's handle never names one.
const ghostGeneration Handle = 1 << 29 << 32

// Revive brings back an instance that is gone, and puts it in a space.
func (o *Overlay) Revive(id string, class *model.Class, values model.Settings, age int64, to Spot) Handle {
	s := o.store
	if len(s.ghostSlots) == len(o.ghosts) {
		s.ghostSlots = append(s.ghostSlots, s.things.grow())
	}
	index, table := s.ghostSlots[len(o.ghosts)], s.TableFor(class, values)
	h := ghostGeneration + 1<<32 | Handle(index)
	o.things[index] = &thing{self: h, table: table.privateCopy(values), age: age, extras: &extras{}}
	o.ghosts, o.ghostByID[id], o.ghostIDs[h] = append(o.ghosts, h), h, id
	if id == ItemID(class, age) {
		id = ""
	}
	o.edits = append(o.edits, func() {
		s.things.at(index).self, s.free = ghostGeneration|Handle(index), append(s.free, index)
		s.Undo.OnUndo(func() { *s.things.at(index), s.free = thing{}, s.free[:len(s.free)-1] })
		s.Allocate(id, table, values, age)
	})
	o.Put(h, to)
	return h
}

// privateCopy is a table like this one with a single row, which the store doesn't know of.
func (t *Table) privateCopy(values model.Settings) *Table {
	private := &Table{ID: t.ID, class: t.class, space: t.space, attributes: t.attributes, columnOf: t.columnOf}
	cells := make([]model.Value, len(values))
	private.columns = make([][]model.Value, len(values))
	for i, v := range values {
		cells[i], private.columns[i] = v.Value, cells[i:i+1:i+1]
	}
	return private
}

// own gives the overlay's copy of an instance.
func (o *Overlay) own(h Handle) *thing {
	if o.things[h.index()] == nil {
		t := *o.thing(h)
		t.table, t.row, t.extras = t.table.privateCopy(o.Attributes(h)), 0, new(*t.extras)
		o.things[h.index()] = &t
	}
	o.displaced = nil
	return o.things[h.index()]
}

// Put has an instance be somewhere else.
func (o *Overlay) Put(h Handle, to Spot) {
	t := o.own(h)
	for _, holder := range []Handle{t.holder, to.Holder} {
		if holder != 0 && !o.IsSpace(holder) {
			o.children[holder] = lists.Without(slices.AppendSeq([]Handle{}, o.Children(holder)), h)
		}
	}
	if t.holder, t.at, t.slot = to.Holder, to.At, to.Slot; !o.IsSpace(to.Holder) {
		o.children[to.Holder] = append(o.children[to.Holder], h)
		slices.SortFunc(o.children[to.Holder], func(a, b Handle) int { return o.CompareAge(b, a) })
	}
	if !o.hasMoved(h) {
		o.moved = append(o.moved, h)
	}
	o.edits = append(o.edits, func() { o.store.Put(h, to) })
}

// Set gives a stored attribute another value.
func (o *Overlay) Set(h Handle, a *model.Attribute, v model.Value) {
	column, _ := o.own(h).table.Column(a)
	column[0], o.edits = a.Clamp(v), append(o.edits, func() { o.store.Set(h, a, v) })
}

// Restock gives a holder just that stock. Where a count differs, all its items are new.
func (o *Overlay) Restock(h Handle, stock []model.Stock) {
	if slices.Equal(o.Stock(h), stock) {
		return
	}
	s, t := o.store, o.own(h)
	t.stacks = slices.DeleteFunc(slices.Clone(t.stacks), func(st *stack) bool {
		differs, runs := !slices.Contains(stock, model.Stock{Class: st.class, Count: st.count}), slices.Clone(st.runs)
		if st.class.Unit != nil {
			runs = []AgeRange{{Count: st.count}}
		}
		for i := 0; differs && i < len(runs); i++ {
			o.edits = append(o.edits, func() { s.TakeRun(h, st.class, runs[i]) })
		}
		return differs
	})
	for _, wanted := range stock {
		if o.stack(h, wanted.Class) != nil {
			continue
		}
		st, r, ages := &stack{class: wanted.Class, count: wanted.Count}, AgeRange{Count: wanted.Count}, int64(0)
		if wanted.Class.Unit == nil {
			r.First, ages = o.serial+1, r.Count
			st.runs, o.serial = []AgeRange{r}, o.serial+ages
		}
		t.stacks = append(t.stacks, st)
		o.edits = append(o.edits, func() {
			s.ReserveAges(ages)
			s.AddRun(h, st.class, r)
		})
	}
	slices.SortFunc(t.stacks, func(a, b *stack) int { return a.class.ID - b.class.ID })
	if !slices.Contains(o.restocked, h) {
		o.restocked = append(o.restocked, h)
	}
}

func (o *Overlay) hasMoved(h Handle) bool { return o != nil && slices.Contains(o.moved, h) }

// population is how many more instances and holders of stock a class has than in the store.
func (o *Overlay) population(class *model.Class) (instances, holders int) {
	for _, h := range o.ghosts {
		instances += int(model.Bool(o.Class(h) == class))
	}
	for _, h := range o.restocked {
		_, had := o.stocked[class.ID][h]
		holders += int(model.Bool(o.stack(h, class) != nil) - model.Bool(had))
	}
	return instances, holders
}

// correct replaces what the class index has found of displaced things by all of them that fit.
func (o *Overlay) correct(found []Found, class *model.Class, shut bool) []Found {
	if o.displaced == nil {
		o.displaced = map[Handle]bool{}
		for _, h := range slices.Concat(o.moved, o.restocked) {
			o.EachWithin(h, func(h Handle) { o.displaced[h] = true })
		}
	}
	found = slices.DeleteFunc(found, func(f Found) bool { return o.displaced[f.Handle] })
	for h := range o.displaced {
		if f := (Found{h, false}); o.Class(h) == class && isShut(&o.View, f) == shut {
			found = append(found, f)
		}
		if f := (Found{h, true}); o.stack(h, class) != nil && isShut(&o.View, f) == shut {
			found = append(found, f)
		}
	}
	return found
}
