package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Lifecycle creates, transforms and removes instances, with all that follows from that.
type Lifecycle struct {
	sim      *Sim
	arrivals []Handle // The agents that have come to be.
	minted   *table   // The last that mint used.
}

// ErrFull refuses a creation past the limit.
var ErrFull = fmt.Errorf("the world holds its limit of %d instances", model.MostInstances)

// reserveAges reserves n ages and returns the first.
func (s *Store) reserveAges(n int64) int64 {
	assign(&s.Undo, &s.serial, s.serial+n)
	return s.serial - n + 1
}

// allocate makes an instance that is nowhere yet. With no id it has the one that
// its class and age give.
func (s *Store) allocate(id string, table *table, values model.Settings, age int64) Handle {
	s.grow(instanceBytes + attributeBytes*len(values))
	var index uint32
	reused := len(s.free) > 0
	if reused {
		index, s.free = s.free[len(s.free)-1], s.free[:len(s.free)-1]
	} else {
		index = s.things.grow()
	}
	t := s.things.at(index)
	const generations = 1 << 30
	before := t.self
	h := (before>>32+1)%generations<<32 | Handle(index)
	row := table.add(h, values)
	t.self, t.table, t.row, t.age, t.extras = h, table, row, age, noExtras
	s.count++
	s.register(h, id)
	if table.tracked {
		s.trackLayout(table)
		s.trackMove(h)
	}
	if s.Undo.depth == 0 {
		if len(table.attached)+len(table.class.Goals) > 0 {
			s.Owner.Arrived(h)
		}
		return h
	}
	s.Undo.onUndo(func() {
		s.count--
		s.dropRow(table, row)
		if *t = (thing{self: before}); reused {
			s.free = append(s.free, index)
		} else {
			s.things.used--
		}
	})
	s.Undo.onCommit(func() { s.Owner.Arrived(h) })
	return h
}

// arrive starts what a new instance does by itself.
func (lc *Lifecycle) arrive(h Handle) {
	s := lc.sim
	if !s.Exists(h) {
		return
	}
	services, _ := lc.sim.Automatic.Of(h)
	for _, a := range services {
		lc.sim.Automatic.markStale(a, h)
	}
	if len(lc.sim.Class(h).Goals) > 0 {
		lc.arrivals = append(lc.arrivals, h)
	}
}

// outfit gives a new instance its parts and what it starts with.
func (lc *Lifecycle) outfit(h Handle, parts, inventory []model.Stock) {
	for _, stock := range parts {
		lc.produce(stock.Class, stock.Count, Spot{holder: h, slot: model.PartSlot})
	}
	for _, stock := range inventory {
		lc.produce(stock.Class, stock.Count, Spot{holder: h, at: lc.sim.Spot(h).at})
	}
}

// isStock reports whether things of the class are a mere count in that spot.
func (lc *Lifecycle) isStock(class *model.Class, to Spot) bool {
	return class.Unit != nil || class.Stacks && to.slot == 0 && !lc.sim.IsSpace(to.holder)
}

// checkLimits checks the world's limits for n more of a class in a spot.
func (lc *Lifecycle) checkLimits(class *model.Class, n int64, to Spot) error {
	s := lc.sim
	switch {
	case s.nesting(to.holder) >= model.MostNesting:
		return errDeep
	case !lc.isStock(class, to):
		if n > model.MostInstances || s.InstanceCount()+n*lc.instancesIn(class) > model.MostInstances {
			return ErrFull
		}
	case s.Amount(to.holder, class)+n > int64(model.Limit/class.Grain):
		return model.ErrOverflow
	}
	return nil
}

// instancesIn counts the instances that come with one of the class, up to just
// past the limit.
func (lc *Lifecycle) instancesIn(class *model.Class) int64 {
	n := int64(1)
	for i, stock := range slices.Concat(class.Parts, class.Inventory) {
		loose := i < len(class.Parts) || !stock.Class.Stacks || stock.Class.Unit == nil && class.Is(lc.sim.Model.Space)
		if stock.Count > 0 && loose && n <= model.MostInstances {
			n += stock.Count * lc.instancesIn(stock.Class)
		}
	}
	return min(n, model.MostInstances+1)
}

// produce makes n of a class, for which there has to be room.
func (lc *Lifecycle) produce(class *model.Class, n int64, to Spot) {
	s := lc.sim
	if n > 0 && lc.isStock(class, to) {
		r := AgeRange{count: n}
		if class.Unit == nil {
			r.first = s.Store.reserveAges(n)
		}
		s.Store.addRun(to.holder, class, r)
		s.Emit(Event{Kind: Created, Subject: itemID(class, r.first), Class: class, Quantity: class.Amount(n), To: s.ID(to.holder)})
		return
	}
	for range n {
		h := s.Store.allocate("", s.Store.tableFor(class, class.Attributes), class.Attributes, s.Store.reserveAges(1))
		s.Store.put(h, to)
		s.Store.announce(Created, h, 0)
		lc.outfit(h, class.Parts, class.Inventory)
	}
}

// announce tells of an instance that has come to be where it is.
func (s *Store) announce(kind EventKind, h, from Handle) {
	if !s.Events.isMuted(kind) {
		s.Emit(Event{
			Kind: kind, Subject: s.ID(h), Class: s.Class(h), Quantity: model.One,
			From: s.ID(from), To: s.ID(s.Holder(h)), At: s.loosePosition(h), Into: s.Inventory(h), Part: s.IsPart(h),
		})
	}
}

// Spawn adds an instance. With no id it gets a generated one.
func (lc *Lifecycle) Spawn(id string, class *model.Class, values model.Settings, holder Handle, at model.Point) (Handle, error) {
	s := lc.sim
	switch {
	case s.Lookup(id) != 0:
		return 0, fmt.Errorf("there is an instance called %q already", id)
	case isGenerated(id):
		return 0, fmt.Errorf("ids that end in # and a number, as %q does, are kept for stock and created things", id)
	case class.Is(s.Model.Space) && !s.IsSpace(holder):
		return 0, errFixed
	case class.Unit != nil:
		return 0, fmt.Errorf("%s is a substance, and has no instances", class.Name)
	}
	to, err := s.Movement.spotIn(holder, at, "", class, 1, 0)
	if err == nil {
		err = lc.checkLimits(class, 1, Spot{holder: holder, slot: 1})
	}
	if err != nil {
		return 0, err
	}
	h := s.Store.allocate(id, s.Store.tableFor(class, values), values, s.Store.reserveAges(1))
	s.Store.put(h, to)
	s.Movement.RestOnSurface(h)
	s.Store.announce(Created, h, 0)
	lc.outfit(h, class.Parts, class.Inventory)
	return h, s.Zones.jump(h, Spot{})
}

// Remove takes an instance out of the world, with its parts. It drops what it
// held, and its relations, claims and uses end. The caller makes it atomic.
func (lc *Lifecycle) Remove(h Handle) error {
	s := lc.sim
	if s.IsSpace(h) {
		return errors.New("a space can't be removed")
	}
	holder, at := s.Holder(h), s.Position(h)
	s.Uses.endWhere(h, func(*use) bool { return true })
	s.Emit(Event{Kind: Removed, Subject: s.ID(h), Class: s.Class(h), Quantity: model.One, From: s.ID(holder)})
	for _, part := range s.Parts(h, nil) {
		if err := lc.Remove(part); err != nil {
			return err
		}
	}
	for _, l := range s.lots(h, nil, -1, nil) {
		// What the holder has no room for falls to the floor.
		if s.Atomically(func() error { return s.Movement.moveLot(l, h, holder, at, "") }) != nil {
			if err := s.Movement.moveLot(l, h, s.Space(h), at, ""); err != nil {
				return err
			}
		}
	}
	for _, f := range s.Facts(h) {
		s.Store.setFact(f, false)
	}
	from := s.Spot(h)
	s.Store.put(h, Spot{})
	s.Zones.leaveAll(h, from)
	s.Store.Delete(h)
	return nil
}

// release has the parts let go of a removed instance.
func (lc *Lifecycle) release(h Handle) {
	s := lc.sim
	if j := s.Jobs.Of(h); j != nil {
		s.Jobs.finish(j, errGone)
	}
	s.Claims.ReleaseAll(h)
	s.Jobs.byActor.Delete(h)
	s.Uses.byParty.Delete(h)
	s.Modifiers.bonuses.Delete(h)
	s.Claims.of.Delete(h)
	delete(s.Delegation.timeouts, h)
}

// Delete removes an instance that is nowhere, holds nothing and has no relations.
func (s *Store) Delete(h Handle) {
	s.unregister(h)
	s.vacateRow(h)
	assign(&s.Undo, &s.count, s.count-1)
	s.Undo.onCommit(func() {
		s.Owner.Releasing(h)
		t := s.thing(h)
		for _, space := range t.joins {
			s.doors[space] = without(s.doors[space], h)
		}
		s.freeName(t)
		*t = thing{self: h, extras: noExtras}
		s.free = append(s.free, h.index())
	})
}

// Mint makes a new instance in a holder that is no space, outside any transaction and without
// waking anything. It is much quicker than Allocate and Put.
func (s *Store) Mint(table *table, holder Handle) Handle {
	s.serial++
	h := s.allocate("", table, table.class.Attributes, s.serial)
	t := s.thing(h)
	t.holder = holder
	s.link(t)
	s.index.markMoved(h)
	return h
}

// Reclass moves an instance to the table of another class. It keeps its id.
func (s *Store) Reclass(h Handle, class *model.Class, values model.Settings) {
	if s.thing(h).name == 0 {
		s.register(h, s.ID(h))
	}
	s.trackMove(h)
	s.vacateRow(h)
	t, table := s.thing(h), s.tableFor(class, values)
	t.table, t.row = table, table.add(h, values)
	s.index.markMoved(h)
	s.Undo.onUndo(func() {
		s.dropRow(table, int32(len(table.rows)-1))
		s.index.markMoved(h)
	})
	s.trackLayout(table)
	s.trackMove(h)
	s.Undo.onCommit(func() { s.Owner.Arrived(h) })
	s.Changes.Note(TopicContents, s.Holder(h))
	s.Changes.NoteShift(h)
}

// without returns a copy of the list that lacks the item.
func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return x == item })
}
