package state

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
)

// SaveHeader writes down what the store has beside its instances.
func (s *Store) SaveHeader() *savefile.State {
	out := &savefile.State{
		Now: s.Now, Revision: s.Changes.Revision, Serial: s.serial, LevelAge: s.ids.levelAge, Groups: slices.Clone(s.ids.groups), Random: s.random,
		Outside: s.saveStock(s.Outside), Relations: s.Model.Relations.Names,
	}
	for id, h := range s.ids.named {
		if h == 0 {
			out.Gone = append(out.Gone, id)
		}
	}
	for _, class := range s.Model.Classes.All {
		if s.HasRunOut(class) {
			out.RunOut = append(out.RunOut, s.Model.Classes.Names[class.ID])
		}
	}
	slices.Sort(out.Gone)
	slices.Sort(out.RunOut)
	return out
}

// LoadHeader is the reverse of SaveHeader, but for the stock. It comes after the instances.
func (s *Store) LoadHeader(saved *savefile.State) {
	s.Now, s.Changes.Revision, s.serial, s.random = saved.Now, saved.Revision, saved.Serial, saved.Random
	s.ids.levelAge, s.ids.groups = saved.LevelAge, saved.Groups
	for _, name := range saved.RunOut {
		if class := s.Model.Classes.Get(name); class != nil {
			s.lost[class.ID] = true
		}
	}
	for _, id := range saved.Gone {
		if s.ids.named[id] == 0 {
			s.ids.named[id] = 0
		}
	}
}

// HasExactID is Lookup for a chosen id in just that Unicode form.
func (s *Store) HasExactID(id string) bool { return s.ids.named[id] != 0 }

// SaveThing writes down what the store has of an instance.
func (s *Store) SaveThing(h Handle) savefile.Thing {
	t := s.thing(h)
	out := savefile.Thing{
		Age: savefile.Ref(t.age), ID: s.ChosenID(h), Class: s.Model.Classes.Names[t.table.class.ID],
		In: s.Ref(t.holder), Into: s.Inventory(h), Part: s.IsPart(h), Rotation: t.rotation, Offset: t.offset,
		Attributes: SaveValues(s.Model, s.Attributes(h)), Stock: s.saveStock(h), Joins: s.Refs(t.joins),
	}
	s.SaveKnowledge(h, &out)
	if s.IsSpace(t.holder) {
		out.At = t.at
	}
	return out
}

// Ref names an instance in a save.
func (s *View) Ref(h Handle) savefile.Ref {
	switch {
	case h == s.Outside:
		return -1
	case h <= 0 || !s.Exists(h):
		return 0
	}
	return savefile.Ref(s.Age(h))
}

// Refs is Ref for several.
func (s *View) Refs(handles []Handle) (refs []savefile.Ref) {
	for _, h := range handles {
		refs = append(refs, s.Ref(h))
	}
	return refs
}

// SaveValues writes attributes by name.
func SaveValues(m *model.Model, settings model.Settings) savefile.Values {
	values := make(savefile.Values, 0, 2*len(settings))
	for _, v := range settings {
		values = append(values, v.Attribute.Name, ValueText(m, v.Attribute, v.Value))
	}
	return values
}

// ValueText writes a value as a save holds it.
func ValueText(m *model.Model, a *model.Attribute, v model.Value) string {
	if a.Type == model.State {
		return m.States.Names[v]
	}
	return m.Literal(a, v)
}

func (s *Store) saveStock(h Handle) (stock []savefile.Stack) {
	for _, st := range s.thing(h).stacks {
		saved := savefile.Stack{Class: s.Model.Classes.Names[st.class.ID]}
		for _, r := range st.runs {
			saved.Runs = append(saved.Runs, [2]int64{r.First, r.Count})
		}
		if st.class.Unit != nil {
			saved.Runs = [][2]int64{{0, st.count}}
		}
		stock = append(stock, saved)
	}
	return stock
}
