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

// inSight yields what an actor sees, in no useful order: what lies within the
// radius in its space with no wall between, and in holders there that are exposed to it. It leaves out
// the actor and what that holds.
func inSight(s *sim.Sim, actor state.Handle, radius model.Value) iter.Seq2[state.Handle, *Belief] {
	return func(yield func(state.Handle, *Belief) bool) {
		space := s.Space(actor)
		todo := slices.DeleteFunc(slices.Collect(s.Near(s.Position(actor), radius)), func(h state.Handle) bool {
			return s.IsSpace(h) || !slices.Contains(s.Sides(h), space) || !s.HasLineOfSight(actor, h)
		})
		for ; len(todo) > 0; todo = todo[1:] {
			h := todo[0]
			if h == actor {
				continue
			}
			seen := &Belief{Class: s.Class(h), Attributes: s.Attributes(h), Location: Location{
				Age: s.Age(h), ID: s.ID(h), Holder: s.Age(s.Holder(h)), HolderID: s.ID(s.Holder(h)),
				Space: s.Age(s.Space(h)), SpaceID: s.ID(s.Space(h)), At: s.Position(h), Part: s.IsPart(h), Seen: s.Now,
			}}
			env := sim.Env{Roles: [model.Roles]state.Handle{model.Self: h, model.Actor: actor}}
			if seen.Open, _ = s.Holds(seen.Class.Exposed, &env); seen.Open {
				seen.Stock, todo = s.Stock(h), append(todo, s.Contents(h, nil)...)
			}
			if todo = append(todo, s.Parts(h, nil)...); !yield(h, seen) {
				return
			}
		}
	}
}

// differs reports whether two beliefs of an instance differ by more than
// walking and plain rates.
func differs(s *sim.Sim, h state.Handle, old, now *Belief) bool {
	return old.Holder != now.Holder || old.Class != now.Class || old.At != now.At && !s.Jobs.IsWalking(s.Outermost(h)) ||
		!slices.Equal(old.Stock, now.Stock) || !slices.EqualFunc(old.Attributes, now.Attributes, func(a, b model.Setting) bool {
		up, down := s.Drift(h, b.Attribute)
		return a == b || up+down > 0
	})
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
		if handles[i] = o.LookupByAge(b.Age, b.ID); o.Lookup(b.ID) == 0 {
			handles[i] = o.Revive(b.ID, b.Class, b.Attributes, b.Age, state.Spot{Holder: SpaceOf(s, b), At: b.At})
			mistaken[handles[i]] = true
		}
	}
	for i, b := range beliefs {
		h := handles[i]
		if h == 0 || o.IsSpace(h) || o.Within(h, actor) {
			continue
		}
		to, now := state.Spot{Holder: o.LookupByAge(b.Holder, b.HolderID), At: b.At}, o.Spot(h)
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
