package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// ErrFull refuses a creation past the limit.
var ErrFull = fmt.Errorf("the world holds its limit of %d instances", model.MostInstances)

// nextSerial reserves n ages and returns the first.
func (s *State) nextSerial(n int64) int64 {
	assign(&s.journal, &s.serial, s.serial+n)
	return s.serial - n + 1
}

// allocate makes an instance that is nowhere yet.
func (s *State) allocate(id string, class *model.Class, values model.Settings, age int64) Handle {
	index, reused := uint32(len(s.things)), len(s.free) > 0
	if reused {
		index, s.free = s.free[len(s.free)-1], s.free[:len(s.free)-1]
	} else {
		s.things = append(s.things, thing{})
	}
	before := s.things[index]
	const generations = 1 << 30
	h := (before.self>>32+1)%generations<<32 | Handle(index)
	table := s.tableFor(class, values)
	row := table.add(h, values)
	s.things[index] = thing{id: id, self: h, table: table, row: row, age: age, extras: noExtras}
	if id != "" {
		s.ids[id] = h
	}
	s.onUndo(func() {
		delete(s.ids, id)
		s.dropRow(table, row)
		if s.things[index] = before; reused {
			s.free = append(s.free, index)
		} else {
			s.things = s.things[:index]
		}
	})
	s.onCommit(func() { s.arrive(h) })
	return h
}

// arrive starts what a new instance does by itself.
func (s *State) arrive(h Handle) {
	if !s.Exists(h) {
		return
	}
	table := s.thing(h).table
	for _, a := range table.autos {
		s.review(a, h)
	}
	if len(table.class.Goals) > 0 {
		s.arrivals = append(s.arrivals, h)
	}
}

// stockUp gives a new instance what it starts with.
func (s *State) stockUp(h Handle, inventory []model.Stock) {
	for _, stock := range inventory {
		if stock.Count > 0 {
			s.produce(stock.Class, stock.Count, h, s.thing(h).at)
		}
	}
}

// create makes n of a class in the holder; at counts if that is a space.
func (s *State) create(class *model.Class, n int64, holder Handle, at model.Point) error {
	if err := s.roomFor(class, n, holder); err != nil {
		return err
	}
	s.produce(class, n, holder, at)
	return nil
}

func (s *State) roomFor(class *model.Class, n int64, holder Handle) error {
	if s.nesting(holder) >= model.MostNesting {
		return errDeep
	}
	if class.Stacks && !s.IsSpace(holder) {
		if s.Amount(holder, class)+n > int64(model.Limit/model.One) {
			return model.ErrOverflow
		}
		return nil
	}
	if int64(len(s.ids))+n*s.instancesIn(class) > model.MostInstances {
		return ErrFull
	}
	return nil
}

// instancesIn counts the instances that come with one of the class, up to just
// past the limit.
func (s *State) instancesIn(class *model.Class) int64 {
	n := int64(1)
	for _, stock := range class.Inventory {
		if stock.Count > 0 && (!stock.Class.Stacks || class.Is(s.Model.Space)) && n <= model.MostInstances {
			n += stock.Count * s.instancesIn(stock.Class)
		}
	}
	return min(n, model.MostInstances+1)
}

func (s *State) produce(class *model.Class, n int64, holder Handle, at model.Point) {
	if class.Stacks && !s.IsSpace(holder) {
		r := run{s.nextSerial(n), n}
		s.addRun(holder, class, r)
		s.Emit(Event{Kind: Created, Subject: itemID(class, r.first), Class: class, Quantity: n, To: s.ID(holder)})
		return
	}
	for range n {
		age := s.nextSerial(1)
		h := s.allocate(itemID(class, age), class, class.Attributes, age)
		s.put(h, holder, at)
		s.announce(h)
		s.stockUp(h, class.Inventory)
	}
}

func (s *State) announce(h Handle) {
	s.Emit(Event{Kind: Created, Subject: s.ID(h), Class: s.Class(h), Quantity: 1, To: s.ID(s.Holder(h)), At: s.loosePosition(h)})
}

// Spawn adds an instance. With no id it gets a generated one.
func (s *State) Spawn(id string, class *model.Class, values model.Settings, holder Handle, at model.Point) (Handle, error) {
	switch {
	case s.ids[id] != 0:
		return 0, fmt.Errorf("there is an instance called %q already", id)
	case generatedID.MatchString(id):
		return 0, fmt.Errorf("ids that end in # and a number, as %q does, are kept for stock and created things", id)
	case class.Is(s.Model.Space) && !s.IsSpace(holder):
		return 0, errFixed
	}
	if err := s.roomFor(class, 1, holder); err != nil {
		return 0, err
	}
	age := s.nextSerial(1)
	if id == "" {
		id = itemID(class, age)
	}
	h := s.allocate(id, class, values, age)
	s.put(h, holder, at)
	s.rest(h)
	s.announce(h)
	s.stockUp(h, class.Inventory)
	return h, nil
}

// Remove takes an instance out of the world. It drops what it held, and its
// relations, claims and uses end.
func (s *State) Remove(h Handle) error {
	if s.IsSpace(h) {
		return errors.New("a space can't be removed")
	}
	holder, at := s.Holder(h), s.Position(h)
	s.endUses(h, func(*use) bool { return true })
	s.Emit(Event{Kind: Removed, Subject: s.ID(h), Class: s.Class(h), Quantity: 1, From: s.ID(holder)})
	for _, l := range s.lots(h, nil, -1) {
		if err := s.moveLot(l, h, holder, at); err != nil {
			return err
		}
	}
	s.put(h, 0, at)
	t := s.thing(h)
	id, table := t.id, t.table
	t.table = nil
	delete(s.ids, id)
	s.onUndo(func() { s.thing(h).table, s.ids[id] = table, h })
	s.onCommit(func() { s.release(h, table) })
	return nil
}

// release frees all that a removed instance still takes up.
func (s *State) release(h Handle, table *table) {
	t := s.thing(h)
	if t.job != nil {
		s.finish(t.job, errGone)
	}
	s.Unclaim(h)
	for _, f := range slices.Clone(t.facts) {
		delete(s.facts, f)
		for _, end := range []Handle{f.source, f.target} {
			if other := s.thing(end); other.self == end {
				other.facts = without(other.facts, f)
			}
		}
	}
	for _, space := range t.joins {
		s.doors[space] = without(s.doors[space], h)
	}
	s.dropRow(table, t.row)
	*t = thing{self: h, extras: noExtras}
	s.free = append(s.free, h.index())
}

// without returns a copy of the list that lacks the item.
func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return x == item })
}
