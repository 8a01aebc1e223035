package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Lifecycle creates, transforms and removes instances, with all that follows from that.
type Lifecycle struct {
	sim      *Sim
	arrivals []state.Handle // The agents that have come to be.
	minted   *state.Table   // The last that mint used.
}

// ErrFull refuses a creation past the limit.
var ErrFull = fmt.Errorf("the world holds its limit of %d instances", model.MaxInstances)

// arrive starts what a new instance does by itself.
func (lc *Lifecycle) arrive(h state.Handle) {
	s := lc.sim
	if !s.Exists(h) {
		return
	}
	services, _ := lc.sim.Automatic.Of(h)
	for _, a := range services {
		lc.sim.Automatic.MarkStale(a, h)
	}
	if len(lc.sim.Class(h).Goals) > 0 {
		lc.arrivals = append(lc.arrivals, h)
	}
}

// Outfit gives a new instance its parts and what it starts with.
func (lc *Lifecycle) Outfit(h state.Handle, parts, inventory []model.Stock) {
	for _, stock := range parts {
		lc.Produce(stock.Class, stock.Count, state.Spot{Holder: h, Slot: model.PartSlot})
	}
	for _, stock := range inventory {
		lc.Produce(stock.Class, stock.Count, state.Spot{Holder: h, At: lc.sim.Spot(h).At})
	}
}

// isStock reports whether things of the class are a mere count in that spot.
func (lc *Lifecycle) isStock(class *model.Class, to state.Spot) bool {
	return class.Unit != nil || class.Stacks && to.Slot == 0 && !lc.sim.IsSpace(to.Holder)
}

// CheckLimits checks the world's limits for n more of a class in a spot.
func (lc *Lifecycle) CheckLimits(class *model.Class, n int64, to state.Spot) error {
	s := lc.sim
	switch {
	case s.Nesting(to.Holder) >= model.MaxNesting:
		return errDeep
	case !lc.isStock(class, to):
		if n > model.MaxInstances || s.InstanceCount()+n*lc.InstancesIn(class) > model.MaxInstances {
			return ErrFull
		}
	case s.Amount(to.Holder, class)+n > int64(model.Limit/class.Grain):
		return model.ErrOverflow
	}
	return nil
}

// InstancesIn counts the instances that come with one of the class, up to just
// past the limit.
func (lc *Lifecycle) InstancesIn(class *model.Class) int64 {
	n := int64(1)
	for i, stock := range slices.Concat(class.Parts, class.Inventory) {
		loose := i < len(class.Parts) || !stock.Class.Stacks || stock.Class.Unit == nil && class.Is(lc.sim.Model.Space)
		if stock.Count > 0 && loose && n <= model.MaxInstances {
			n += stock.Count * lc.InstancesIn(stock.Class)
		}
	}
	return min(n, model.MaxInstances+1)
}

// Produce makes n of a class, for which there has to be room.
func (lc *Lifecycle) Produce(class *model.Class, n int64, to state.Spot) {
	s := lc.sim
	if n > 0 && lc.isStock(class, to) {
		r := state.AgeRange{Count: n}
		if class.Unit == nil {
			r.First = s.Store.ReserveAges(n)
		}
		s.Store.AddRun(to.Holder, class, r)
		s.Emit(state.Event{Kind: state.Created, Subject: state.ItemID(class, r.First), Class: class, Quantity: class.Amount(n), To: s.ID(to.Holder)})
		return
	}
	for range n {
		h := s.Store.Allocate("", s.Store.TableFor(class, class.Attributes), class.Attributes, s.Store.ReserveAges(1))
		s.Store.Put(h, to)
		s.Store.Announce(state.Created, h, 0)
		lc.Outfit(h, class.Parts, class.Inventory)
	}
}

// Spawn adds an instance. With no id it gets a generated one.
func (lc *Lifecycle) Spawn(id string, class *model.Class, values model.Settings, holder state.Handle, at model.Point) (state.Handle, error) {
	s := lc.sim
	switch {
	case s.Lookup(id) != 0:
		return 0, fmt.Errorf("there is an instance called %q already", id)
	case state.IsGenerated(id):
		return 0, fmt.Errorf("ids that end in # and a number, as %q does, are kept for stock and created things", id)
	case class.Is(s.Model.Space) && !s.IsSpace(holder):
		return 0, errFixed
	case class.Unit != nil:
		return 0, fmt.Errorf("%s is a substance, and has no instances", class.Name)
	}
	to, err := s.Movement.spotIn(holder, at, "", class, 1, 0)
	if err == nil {
		err = lc.CheckLimits(class, 1, state.Spot{Holder: holder, Slot: 1})
	}
	if err != nil {
		return 0, err
	}
	h := s.Store.Allocate(id, s.Store.TableFor(class, values), values, s.Store.ReserveAges(1))
	s.Store.Put(h, to)
	s.Movement.RestOnSurface(h)
	s.Store.Announce(state.Created, h, 0)
	lc.Outfit(h, class.Parts, class.Inventory)
	return h, s.Zones.jump(h, state.Spot{})
}

// Remove takes an instance out of the world, with its parts. It drops what it
// held, and its relations, claims and uses end. The caller makes it atomic.
func (lc *Lifecycle) Remove(h state.Handle) error {
	s := lc.sim
	if s.IsSpace(h) {
		return errors.New("a space can't be removed")
	}
	holder, at := s.Holder(h), s.Position(h)
	s.Uses.EndWhere(h, func(*Use) bool { return true })
	s.Emit(state.Event{Kind: state.Removed, Subject: s.ID(h), Class: s.Class(h), Quantity: model.One, From: s.ID(holder)})
	for _, part := range s.Parts(h, nil) {
		if err := lc.Remove(part); err != nil {
			return err
		}
	}
	for _, l := range s.Lots(h, nil, -1, nil) {
		// What the holder has no room for falls to the floor.
		if s.Atomically(func() error { return s.Movement.moveLot(l, h, holder, at, "") }) != nil {
			if err := s.Movement.moveLot(l, h, s.Space(h), at, ""); err != nil {
				return err
			}
		}
	}
	for _, f := range s.Facts(h) {
		s.Store.SetFact(f, false)
	}
	from := s.Spot(h)
	s.Store.Put(h, state.Spot{})
	s.Zones.leaveAll(h, from)
	s.Store.Delete(h)
	return nil
}

// release has the parts let go of a removed instance.
func (lc *Lifecycle) release(h state.Handle) {
	s := lc.sim
	if j := s.Jobs.Of(h); j != nil {
		s.Jobs.finish(j, errGone)
	}
	s.Claims.ReleaseAll(h)
	s.Jobs.byActor.Delete(h)
	s.Uses.byParty.Delete(h)
	s.Meetings.holding.Delete(h)
	s.Modifiers.bonuses.Delete(h)
	s.Claims.of.Delete(h)
	delete(s.Delegation.timeouts, h)
}

// mint is produce for new instances that hold nothing, in a holder that is no
// space, outside any transaction.
func (lc *Lifecycle) mint(class *model.Class, n int64, holder state.Handle) {
	s := lc.sim
	if lc.minted == nil || lc.minted.Class() != class {
		lc.minted = s.Store.TableFor(class, class.Attributes)
	}
	for range n {
		h := s.Store.Mint(lc.minted, holder)
		s.Store.Announce(state.Created, h, 0)
		s.Changes.NoteShift(h)
	}
	s.Changes.Notify(state.TopicContents, holder, true)
	s.Changes.Notify(state.TopicPositions, 0, false)
}

// AddArrival has an agent taken for a new one.
func (lc *Lifecycle) AddArrival(h state.Handle) { lc.arrivals = append(lc.arrivals, h) }

// TakeArrivals returns the agents that have come to be since the last call.
func (lc *Lifecycle) TakeArrivals() []state.Handle {
	list := lc.arrivals
	lc.arrivals = nil
	return list
}
