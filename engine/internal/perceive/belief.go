package perceive

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// Belief is how an instance looked when an actor last saw it. It names things
// by age and id, since they may be gone.
type Belief struct {
	Location
	Class      *model.Class
	Attributes model.Settings
	Stock      []model.Stock

	handle state.Handle // The instance's when it was seen, which saves looking it up.
	look   int          // The number of the last look that saw it.
}

// Location is the part of a belief that no rule has a say in.
type Location struct {
	Age      int64       `json:"age"`
	ID       string      `json:"id"`
	Holder   int64       `json:"holder,omitempty"`
	HolderID string      `json:"holder_id,omitempty"`
	Space    int64       `json:"space,omitempty"`
	SpaceID  string      `json:"space_id,omitempty"`
	At       model.Point `json:"at"`
	Part     bool        `json:"part,omitempty"`
	// Open is set if what it holds could be seen.
	Open bool        `json:"open,omitempty"`
	Seen model.Ticks `json:"seen"`
}

// inSight yields what an actor sees, and whether it sees what that holds, in no useful order: what lies within the
// radius in its space with no wall between, and in holders there that are exposed to it. It leaves out
// the actor and what that holds.
func inSight(s *sim.Sim, actor state.Handle, radius model.Value) iter.Seq2[state.Handle, bool] {
	return func(yield func(state.Handle, bool) bool) {
		var visit func(h state.Handle) bool
		visit = func(h state.Handle) bool {
			if h == actor {
				return true
			}
			exposed := s.Class(h).Exposed
			open := exposed.IsConstant(1)
			if exposed.Op != model.OpConstant {
				open, _ = s.Holds(exposed, &sim.Env{Roles: [model.Roles]state.Handle{model.Self: h, model.Actor: actor}})
			}
			for held := range s.Children(h) {
				if (open || s.IsPart(held)) && !visit(held) {
					return false
				}
			}
			return yield(h, open)
		}
		space := s.Space(actor)
		for h := range s.Near(s.Position(actor), radius) {
			isHere := s.Joins(h) == nil && s.Holder(h) == space || slices.Contains(s.Joins(h), space)
			if isHere && !s.IsSpace(h) && s.HasLineOfSight(actor, h) && !visit(h) {
				return
			}
		}
	}
}

// update has a belief say what an instance is like now. It reports whether that differs by more than walking and plain rates.
func (b *Belief) update(s *sim.Sim, h state.Handle, open bool) (news bool) {
	holder, at := s.Holder(h), s.Position(h)
	if b.Class == nil || b.Holder != s.Age(holder) {
		b.Holder, b.HolderID, news = s.Age(holder), s.ID(holder), true
	}
	if space := s.Space(h); b.Space != s.Age(space) {
		b.Space, b.SpaceID = s.Age(space), s.ID(space)
	}
	if b.Class != s.Class(h) {
		b.Class, b.Attributes, news = s.Class(h), s.Attributes(h), true
	}
	news = news || b.At != at && !s.Jobs.IsWalking(s.Outermost(h))
	b.handle, b.At, b.Part, b.Open, b.Seen = h, at, s.IsPart(h), open, s.Now
	if open && len(b.Stock)+s.StackCount(h) > 0 {
		stock := s.Stock(h)
		b.Stock, news = stock, news || !slices.Equal(b.Stock, stock)
	}
	i := 0
	for attribute, v := range s.EachAttribute(h) {
		if i == len(b.Attributes) || b.Attributes[i].Attribute != attribute {
			b.Attributes = s.Attributes(h)
			return true
		}
		if b.Attributes[i].Value != v && !news {
			up, down := s.Drift(h, attribute)
			news = up+down == 0
		}
		b.Attributes[i].Value = v
		i++
	}
	news, b.Attributes = news || i < len(b.Attributes), b.Attributes[:i]
	return news
}

// find gives the instance that a belief is about, or none if that is gone.
func (b *Belief) find(s *state.View) state.Handle {
	if b.handle != 0 && s.Exists(b.handle) && s.Age(b.handle) == b.Age {
		return b.handle
	}
	return s.LookupByAge(b.Age, b.ID)
}

// IsOfDoor reports whether the belief is about something that joins two spaces.
func (b *Belief) IsOfDoor(s *state.View) bool {
	h := b.find(s)
	return h != 0 && s.Joins(h) != nil
}

// SpaceOf is the space in which something was seen.
func SpaceOf(s *sim.Sim, b *Belief) state.Handle {
	return cmp.Or(s.LookupByAge(b.Space, b.SpaceID), s.Outside)
}

// Overlay lays the beliefs over the world, but for those about what the actor holds. It also gives
// the instances that it had to bring back, move or give another state.
func (m *Memory) Overlay(s *sim.Sim, actor state.Handle) (o *state.Overlay, mistaken map[state.Handle]bool) {
	beliefs := m.Beliefs()
	o, mistaken = state.NewOverlay(s.Store), map[state.Handle]bool{}
	handles := make([]state.Handle, len(beliefs))
	for i, b := range beliefs {
		if handles[i] = b.find(&o.View); handles[i] == 0 && o.Lookup(b.ID) == 0 {
			handles[i] = o.Revive(b.ID, b.Class, b.Attributes, b.Age, state.Spot{Holder: SpaceOf(s, b), At: b.At})
			mistaken[handles[i]] = true
		}
	}
	for i, b := range beliefs {
		h := handles[i]
		if h == 0 || o.IsSpace(h) || o.Within(h, actor) {
			continue
		}
		now := o.Spot(h)
		to := state.Spot{Holder: now.Holder, At: b.At}
		if o.Age(now.Holder) != b.Holder {
			to.Holder = o.LookupByAge(b.Holder, b.HolderID)
		}
		if to.Holder == 0 || o.Within(to.Holder, h) {
			to.Holder = SpaceOf(s, b)
		}
		if b.Part && !o.IsSpace(to.Holder) {
			to.Slot = model.PartSlot
		}
		if !o.IsFixed(h) && !o.Within(actor, h) && (now.Holder != to.Holder || o.IsSpace(to.Holder) && now.At != to.At) {
			o.Put(h, to)
			mistaken[h] = true
		}
		for _, v := range b.Attributes {
			if now, has := o.Stored(h, v.Attribute); has && now != v.Value {
				o.Set(h, v.Attribute, v.Value)
				mistaken[h] = mistaken[h] || v.Attribute.Type != model.Number
			}
		}
		o.Restock(h, b.Stock)
	}
	return o, mistaken
}
