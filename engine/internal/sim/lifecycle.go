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

// allocate makes an instance that is nowhere yet. With no id it has the one that
// its class and age give.
func (s *State) allocate(id string, table *table, values model.Settings, age int64) Handle {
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
	s.enrol(h, id)
	if table.takesPart {
		s.unbind(table)
		s.stir(h)
	}
	if s.depth == 0 {
		if len(table.autos)+len(table.class.Goals) > 0 {
			s.arrive(h)
		}
		return h
	}
	s.onUndo(func() {
		s.count--
		s.dropRow(table, row)
		if *t = (thing{self: before}); reused {
			s.free = append(s.free, index)
		} else {
			s.things.used--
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

// stockUp gives a new instance its parts and what it starts with.
func (s *State) stockUp(h Handle, parts, inventory []model.Stock) {
	for _, stock := range parts {
		s.produce(stock.Class, stock.Count, spot{holder: h, slot: model.PartSlot})
	}
	for _, stock := range inventory {
		s.produce(stock.Class, stock.Count, spot{holder: h, at: s.thing(h).at})
	}
}

// isStock reports whether things of the class are a mere count in that spot.
func (s *State) isStock(class *model.Class, to spot) bool {
	return class.Unit != nil || class.Stacks && to.slot == 0 && !s.IsSpace(to.holder)
}

// roomFor checks the world's limits for n more of a class in a spot.
func (s *State) roomFor(class *model.Class, n int64, to spot) error {
	switch {
	case s.nesting(to.holder) >= model.MostNesting:
		return errDeep
	case !s.isStock(class, to):
		if n > model.MostInstances || s.count+n*s.instancesIn(class) > model.MostInstances {
			return ErrFull
		}
	case s.Amount(to.holder, class)+n > int64(model.Limit/class.Grain):
		return model.ErrOverflow
	}
	return nil
}

// instancesIn counts the instances that come with one of the class, up to just
// past the limit.
func (s *State) instancesIn(class *model.Class) int64 {
	n := int64(1)
	for i, stock := range slices.Concat(class.Parts, class.Inventory) {
		loose := i < len(class.Parts) || !stock.Class.Stacks || stock.Class.Unit == nil && class.Is(s.Model.Space)
		if stock.Count > 0 && loose && n <= model.MostInstances {
			n += stock.Count * s.instancesIn(stock.Class)
		}
	}
	return min(n, model.MostInstances+1)
}

// produce makes n of a class, for which there has to be room.
func (s *State) produce(class *model.Class, n int64, to spot) {
	if n > 0 && s.isStock(class, to) {
		r := run{count: n}
		if class.Unit == nil {
			r.first = s.nextSerial(n)
		}
		s.addRun(to.holder, class, r)
		s.Emit(Event{Kind: Created, Subject: itemID(class, r.first), Class: class, Quantity: class.Amount(n), To: s.ID(to.holder)})
		return
	}
	for range n {
		h := s.allocate("", s.tableFor(class, class.Attributes), class.Attributes, s.nextSerial(1))
		s.put(h, to)
		s.announce(Created, h, 0)
		s.stockUp(h, class.Parts, class.Inventory)
	}
}

// announce tells of an instance that has come to be where it is.
func (s *State) announce(kind EventKind, h, from Handle) {
	if !s.isMuted(kind) {
		s.Emit(Event{
			Kind: kind, Subject: s.ID(h), Class: s.Class(h), Quantity: model.One,
			From: s.ID(from), To: s.ID(s.Holder(h)), At: s.loosePosition(h), Into: s.Inventory(h), Part: s.IsPart(h),
		})
	}
}

// Spawn adds an instance. With no id it gets a generated one.
func (s *State) Spawn(id string, class *model.Class, values model.Settings, holder Handle, at model.Point) (Handle, error) {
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
	to, err := s.spotIn(holder, at, "", class, 1, 0)
	if err == nil {
		err = s.roomFor(class, 1, spot{holder: holder, slot: 1})
	}
	if err != nil {
		return 0, err
	}
	h := s.allocate(id, s.tableFor(class, values), values, s.nextSerial(1))
	s.put(h, to)
	s.rest(h)
	s.announce(Created, h, 0)
	s.stockUp(h, class.Parts, class.Inventory)
	return h, s.jump(h, spot{})
}

// Remove takes an instance out of the world, with its parts. It drops what it
// held, and its relations, claims and uses end. The caller makes it atomic.
func (s *State) Remove(h Handle) error {
	if s.IsSpace(h) {
		return errors.New("a space can't be removed")
	}
	holder, at := s.Holder(h), s.Position(h)
	s.endUses(h, func(*use) bool { return true })
	s.Emit(Event{Kind: Removed, Subject: s.ID(h), Class: s.Class(h), Quantity: model.One, From: s.ID(holder)})
	for _, part := range s.Parts(h, nil) {
		if err := s.Remove(part); err != nil {
			return err
		}
	}
	for _, l := range s.lots(h, nil, -1, nil) {
		// What the holder has no room for falls to the floor.
		if s.Atomically(func() error { return s.moveLot(l, h, holder, at, "") }) != nil {
			if err := s.moveLot(l, h, s.Space(h), at, ""); err != nil {
				return err
			}
		}
	}
	for _, f := range s.thing(h).facts {
		s.setFact(f, false)
	}
	from := s.spot(h)
	s.put(h, spot{})
	s.leaveAll(h, from)
	s.strikeOff(h)
	s.vacateRow(h)
	assign(&s.journal, &s.count, s.count-1)
	s.onCommit(func() { s.release(h) })
	return nil
}

// release frees all that a removed instance still takes up.
func (s *State) release(h Handle) {
	t := s.thing(h)
	if t.job != nil {
		s.finish(t.job, errGone)
	}
	s.Unclaim(h)
	delete(s.timeouts, h)
	for _, space := range t.joins {
		s.doors[space] = without(s.doors[space], h)
	}
	s.freeName(t)
	*t = thing{self: h, extras: noExtras}
	s.free = append(s.free, h.index())
}

// without returns a copy of the list that lacks the item.
func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return x == item })
}
