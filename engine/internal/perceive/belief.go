package perceive

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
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

// Location is the part of a sighting that no rule has a say in.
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

// InSight yields what an actor sees, in no useful order: what lies within the
// radius in its space, and in holders there that are exposed to it. It leaves out
// the actor and what that holds.
func InSight(s *sim.Sim, actor state.Handle, radius model.Value) iter.Seq2[state.Handle, *Belief] {
	return func(yield func(state.Handle, *Belief) bool) {
		space := s.Space(actor)
		todo := slices.DeleteFunc(slices.Collect(s.Near(s.Position(actor), radius)), func(h state.Handle) bool {
			return s.IsSpace(h) || !slices.Contains(s.Sides(h), space)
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

// Differs reports whether two sightings of an instance differ by more than
// walking and plain rates.
func Differs(s *sim.Sim, h state.Handle, old, now *Belief) bool {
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

// Suppose lays some beliefs over the world, but for those about what the actor holds. It also gives
// the instances that it had to bring back, move or give another state.
func Suppose(s *sim.Sim, actor state.Handle, beliefs []*Belief) (o *state.Overlay, mistaken map[state.Handle]bool) {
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

// Saved is a Sighting, as a save holds it.
type Saved struct {
	Location
	Class      string           `json:"class"`
	Attributes savefile.Values  `json:"attributes,omitempty"`
	Stock      map[string]int64 `json:"stock,omitempty"`
}

// Save writes a sighting by name.
func Save(s *sim.Sim, b *Belief) Saved {
	saved := Saved{b.Location, s.Model.Classes.Names[b.Class.ID], state.SaveValues(s.Model, b.Attributes), map[string]int64{}}
	for _, stock := range b.Stock {
		saved.Stock[s.Model.Classes.Names[stock.Class.ID]] = stock.Count
	}
	return saved
}

// Load is the reverse of Save.
func Load(l *sim.Loader, saved Saved) *Belief {
	b := &Belief{Location: saved.Location, Class: l.Class(saved.Class), Attributes: l.Values(saved.Attributes)}
	for name, count := range saved.Stock {
		class := l.Class(name)
		if b.Stock = append(b.Stock, model.Stock{Class: class, Count: count}); count <= 0 || !class.Stacks {
			l.Fail("%s is believed to hold an impossible amount of %s", saved.ID, name)
		}
	}
	if slices.SortFunc(b.Stock, func(x, y model.Stock) int { return x.Class.ID - y.Class.ID }); b.Age <= 0 || !l.Sim.IsSpace(SpaceOf(l.Sim, b)) {
		l.Fail("%s is believed to be somewhere impossible", saved.ID)
	}
	return b
}

// Fits reports whether a sighting means the same under new rules as under the old.
func Fits(saved Saved, old, rules *model.Model) bool {
	class := rules.Classes.Get(saved.Class)
	fits := class != nil && class.Unit == nil
	for i := 0; i < len(saved.Attributes); i += 2 {
		a, was := rules.Attributes.Get(saved.Attributes[i]), old.Attributes.Get(saved.Attributes[i])
		var problems model.Problems
		if a != nil {
			rules.ParseValue(a, model.Text{Value: saved.Attributes[i+1]}, &problems)
		}
		fits = fits && a != nil && len(problems) == 0 && sameUnit(a.Unit, was.Unit)
	}
	for name := range saved.Stock {
		class := rules.Classes.Get(name)
		fits = fits && class != nil && class.Stacks && sameUnit(class.Unit, old.Classes.Get(name).Unit)
	}
	return fits
}

func sameUnit(a, b *model.Unit) bool {
	return (a == nil) == (b == nil) && (a == nil || a.Name == b.Name)
}
