package sim

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Sighting is how an instance looked when an actor last saw it. It names things
// by age and id, since they may be gone.
type Sighting struct {
	Whereabouts
	Class      *model.Class
	Attributes model.Settings
	Stock      []model.Stock
}

// Whereabouts is the part of a sighting that no rule has a say in.
type Whereabouts struct {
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
func InSight(s *State, actor Handle, radius model.Value) iter.Seq2[Handle, *Sighting] {
	return func(yield func(Handle, *Sighting) bool) {
		space := s.Space(actor)
		todo := slices.DeleteFunc(slices.Collect(s.Near(s.Position(actor), radius)), func(h Handle) bool {
			return s.IsSpace(h) || !slices.Contains(s.Sides(h), space)
		})
		for ; len(todo) > 0; todo = todo[1:] {
			h := todo[0]
			if h == actor {
				continue
			}
			seen := &Sighting{Class: s.Class(h), Attributes: s.Attributes(h), Whereabouts: Whereabouts{
				Age: s.Age(h), ID: s.ID(h), Holder: s.Age(s.Holder(h)), HolderID: s.ID(s.Holder(h)),
				Space: s.Age(s.Space(h)), SpaceID: s.ID(s.Space(h)), At: s.Position(h), Part: s.IsPart(h), Seen: s.Now,
			}}
			env := Env{Roles: [model.Roles]Handle{model.Self: h, model.Actor: actor}}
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
func Differs(s *State, h Handle, old, now *Sighting) bool {
	return old.Holder != now.Holder || old.Class != now.Class || old.At != now.At && !s.Jobs.IsWalking(s.Outermost(h)) ||
		!slices.Equal(old.Stock, now.Stock) || !slices.EqualFunc(old.Attributes, now.Attributes, func(a, b model.Setting) bool {
		up, down := s.Drift(h, b.Attribute)
		return a == b || up+down > 0
	})
}

// LookupByAge finds the instance with an id, if it is of that age.
func (s *View) LookupByAge(age int64, id string) Handle {
	if age == 0 {
		return s.Outside
	}
	if h := s.Lookup(id); h != 0 && s.Age(h) == age {
		return h
	}
	return 0
}

// SpaceOf is the space in which something was seen.
func SpaceOf(s *State, b *Sighting) Handle {
	return cmp.Or(s.LookupByAge(b.Space, b.SpaceID), s.Outside)
}

// Suppose makes the world as some sightings have it, but for what the actor
// holds, and gives the instances that it had to bring back or change. It is for
// use inside [State.Imagine].
func Suppose(s *State, actor Handle, sightings []*Sighting) map[Handle]bool {
	mistaken, handles := map[Handle]bool{}, make([]Handle, len(sightings))
	for i, b := range sightings {
		if handles[i] = s.LookupByAge(b.Age, b.ID); s.Lookup(b.ID) == 0 {
			handles[i] = bringBack(s, b)
			mistaken[handles[i]] = true
		}
	}
	for i, b := range sightings {
		h := handles[i]
		if h == 0 || s.IsSpace(h) || s.Within(h, actor) {
			continue
		}
		if putBack(s, h, b, actor) {
			mistaken[h] = true
		}
		for _, v := range b.Attributes {
			if now, has := s.Get(h, v.Attribute); has && now != v.Value {
				s.Store.set(h, v.Attribute, v.Value)
				mistaken[h] = mistaken[h] || v.Attribute.Type != model.Number
			}
		}
		restock(s, h, b.Stock)
	}
	return mistaken
}

// ghostly is a generation that no real instance reaches, so that a handle to
// something that was only supposed never comes to name anything.
const ghostly Handle = 1 << 29 << 32

func bringBack(s *State, b *Sighting) Handle {
	index, id := s.things.grow(), b.ID
	s.things.at(index).self, s.Store.free = ghostly|Handle(index), append(s.Store.free, index)
	s.Undo.onUndo(func() {
		*s.things.at(index), s.Store.free = thing{}, s.Store.free[:len(s.Store.free)-1]
		s.things.used--
	})
	if id == itemID(b.Class, b.Age) {
		id = ""
	}
	h := s.Store.allocate(id, s.Store.tableFor(b.Class, b.Attributes), b.Attributes, b.Age)
	s.Store.put(h, spot{holder: SpaceOf(s, b), at: b.At})
	return h
}

// putBack puts an instance where it was seen, and reports whether it was elsewhere.
func putBack(s *State, h Handle, b *Sighting, actor Handle) bool {
	to := spot{holder: s.LookupByAge(b.Holder, b.HolderID), at: b.At}
	if to.holder == 0 || s.Within(to.holder, h) {
		to.holder = SpaceOf(s, b)
	}
	if s.IsFixed(h) || s.Within(actor, h) || s.Holder(h) == to.holder && (!s.IsSpace(to.holder) || s.thing(h).at == to.at) {
		return false
	}
	if b.Part && !s.IsSpace(to.holder) {
		to.slot = model.PartSlot
	}
	s.Store.put(h, to)
	return true
}

// restock gives a holder just that stock.
func restock(s *State, h Handle, stock []model.Stock) {
	for _, now := range s.Stock(h) {
		if !slices.Contains(stock, now) {
			runs := slices.Clone(s.stack(h, now.Class).runs)
			if now.Class.Unit != nil {
				runs = []run{{count: now.Count}}
			}
			for _, r := range runs {
				s.Store.takeRun(h, now.Class, r)
			}
		}
	}
	for _, believed := range stock {
		if s.stack(h, believed.Class) == nil {
			s.Lifecycle.produce(believed.Class, believed.Count, spot{holder: h})
		}
	}
}

// SavedSighting is a Sighting, as a save holds it.
type SavedSighting struct {
	Whereabouts
	Class      string           `json:"class"`
	Attributes Values           `json:"attributes,omitempty"`
	Stock      map[string]int64 `json:"stock,omitempty"`
}

// SaveSighting writes a sighting by name.
func SaveSighting(s *State, b *Sighting) SavedSighting {
	saved := SavedSighting{b.Whereabouts, s.Model.Classes.Names[b.Class.ID], SaveValues(s.Model, b.Attributes), map[string]int64{}}
	for _, stock := range b.Stock {
		saved.Stock[s.Model.Classes.Names[stock.Class.ID]] = stock.Count
	}
	return saved
}

// Sighting reads a sighting.
func (l *Loader) Sighting(saved SavedSighting) *Sighting {
	b := &Sighting{Whereabouts: saved.Whereabouts, Class: l.Class(saved.Class), Attributes: l.Values(saved.Attributes)}
	for name, count := range saved.Stock {
		class := l.Class(name)
		if b.Stock = append(b.Stock, model.Stock{Class: class, Count: count}); count <= 0 || !class.Stacks {
			l.Fail("%s is believed to hold an impossible amount of %s", saved.ID, name)
		}
	}
	if slices.SortFunc(b.Stock, func(x, y model.Stock) int { return x.Class.ID - y.Class.ID }); b.Age <= 0 || !l.State.IsSpace(SpaceOf(l.State, b)) {
		l.Fail("%s is believed to be somewhere impossible", saved.ID)
	}
	return b
}

// Fits reports whether a sighting means the same under new rules as under the old.
func Fits(saved SavedSighting, old, rules *model.Model) bool {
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
