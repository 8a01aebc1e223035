package sim

import "slices"

// SaveHeader writes down what the store has beside its instances.
func (s *Store) SaveHeader() *Saved {
	out := &Saved{
		Now: s.Now, Revision: s.Changes.Revision, Serial: s.serial, LevelAge: s.ids.levelAge, Groups: slices.Clone(s.ids.groups), Random: s.random,
		Outside: s.saveStock(s.Outside), Relations: s.Model.Relations.Names,
	}
	for id, h := range s.ids.named {
		if h == 0 {
			out.Gone = append(out.Gone, id)
		}
	}
	slices.Sort(out.Gone)
	return out
}

// LoadHeader is the reverse of SaveHeader, but for the stock. It comes after the instances.
func (s *Store) LoadHeader(saved *Saved) {
	s.Now, s.Changes.Revision, s.serial, s.random = saved.Now, saved.Revision, saved.Serial, saved.Random
	s.ids.levelAge, s.ids.groups = saved.LevelAge, saved.Groups
	for _, id := range saved.Gone {
		if s.ids.named[id] == 0 {
			s.ids.named[id] = 0
		}
	}
}

// HasExactID is Lookup for a chosen id in just that Unicode form.
func (s *Store) HasExactID(id string) bool { return s.ids.named[id] != 0 }

// SaveThing writes down what the store has of an instance.
func (s *Store) SaveThing(h Handle) savedThing {
	t := s.thing(h)
	out := savedThing{
		Age: Ref(t.age), ID: s.ChosenID(h), Class: s.Model.Classes.Names[t.table.class.ID],
		In: s.Ref(t.holder), Into: s.Inventory(h), Part: s.IsPart(h), Rotation: t.rotation, Offset: t.offset,
		Attributes: SaveValues(s.Model, s.Attributes(h)), Stock: s.saveStock(h), Joins: s.Refs(t.joins),
	}
	if s.IsSpace(t.holder) {
		out.At = t.at
	}
	return out
}
