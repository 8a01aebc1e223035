package state

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/lists"
)

// directory finds instances by id. A generated id is just a class and an age, so
// it is not stored.
type directory struct {
	names     []string // The first is no name.
	freeNames []uint32
	// named keeps the ids of the level's instances even when those are gone, as
	// none, so that a condition can still name them.
	named map[string]Handle
	// levelAge is the age of the level's youngest instance.
	levelAge int64
	// groups has the sorted ids of the grids and scatters that have been placed, which
	// their instances' generated ids don't tell. It is nil after a save of release 1.0.0.
	groups []string
	// byAge lists the others in the order of their ages, with some that are gone.
	// Those that were singled out of older stock are in singled.
	byAge   []ageEntry
	singled map[int64]Handle
}

type ageEntry struct {
	age int64
	h   Handle
}

func newDirectory() directory {
	return directory{names: []string{""}, named: map[string]Handle{}, singled: map[int64]Handle{}}
}

// splitGenerated takes an id such as coin#12 apart. The age is 0 for any other.
func splitGenerated(id string) (class string, age int64) {
	i := strings.LastIndexByte(id, '#')
	if digits := id[i+1:]; i > 0 && len(digits) > 0 && len(digits) <= 18 && digits[0] > '0' {
		if age, err := strconv.ParseInt(digits, 10, 64); err == nil {
			return id[:i], age
		}
	}
	return "", 0
}

// IsGenerated reports whether an id has the form of those that the engine makes, such as coin#12.
func IsGenerated(id string) bool {
	_, age := splitGenerated(id)
	return age != 0
}

// register enters an instance under an id or, with none, under its age.
func (s *Store) register(h Handle, id string) {
	t := s.thing(h)
	age, name := t.age, uint32(len(s.ids.names))
	switch n := len(s.ids.byAge); {
	case id != "":
		if n := len(s.ids.freeNames); n > 0 {
			name, s.ids.freeNames = s.ids.freeNames[n-1], s.ids.freeNames[:n-1]
		} else {
			s.ids.names = append(s.ids.names, "")
		}
		_, known := s.ids.named[id]
		t.name, s.ids.names[name], s.ids.named[id] = name, id, h
		s.Undo.OnUndo(func() {
			if s.ids.named[id] = 0; !known {
				delete(s.ids.named, id)
			}
			s.freeName(s.thing(h))
		})
	case n == 0 || s.ids.byAge[n-1].age < age:
		if s.ids.byAge = lists.Push(s.ids.byAge, ageEntry{age, h}); s.Undo.depth > 0 {
			s.Undo.OnUndo(func() { s.ids.byAge = s.ids.byAge[:n] })
		}
	default:
		s.ids.singled[age] = h
		s.Undo.OnUndo(func() { delete(s.ids.singled, age) })
	}
}

// unregister makes an instance that is being removed unknown by its id.
func (s *Store) unregister(h Handle) {
	t := s.thing(h)
	if id := s.ids.names[t.name]; id != "" {
		if s.ids.named[id] = 0; t.age > s.ids.levelAge && !s.Model.Named[id] {
			delete(s.ids.named, id)
		}
		s.Undo.OnUndo(func() { s.ids.named[id] = h })
	}
}

// freeName lets go of what the directory has for an instance that is gone for good.
func (s *Store) freeName(t *thing) {
	if t.name != 0 {
		s.ids.names[t.name], s.ids.freeNames, t.name = "", append(s.ids.freeNames, t.name), 0
	}
	if t.table == nil {
		delete(s.ids.singled, t.age)
		if int64(len(s.ids.byAge)) > 2*s.count+64 {
			s.ids.byAge = slices.DeleteFunc(s.ids.byAge, func(a ageEntry) bool { return !s.Exists(a.h) })
		}
	}
}

// Lookup finds an instance by id. It doesn't see stock; [Store.SingleOut] does.
func (s *View) Lookup(id string) Handle {
	if s.overlay != nil && s.overlay.ghostByID[id] != 0 {
		return s.overlay.ghostByID[id]
	} else if h, ok := s.chosen(id); ok {
		return h
	}
	class, age := splitGenerated(id)
	h := s.ids.singled[age]
	if i, ok := slices.BinarySearchFunc(s.ids.byAge, age, func(a ageEntry, age int64) int { return cmp.Compare(a.age, age) }); ok && h == 0 {
		h = s.ids.byAge[i].h
	}
	if age == 0 || !s.Exists(h) || s.thing(h).name != 0 || s.Class(h).Name != class {
		return 0
	}
	return h
}

// chosen finds an id that wasn't generated, whose accents may be in either Unicode form.
func (s *View) chosen(id string) (Handle, bool) {
	h, ok := s.ids.named[id]
	for _, form := range [...]norm.Form{norm.NFC, norm.NFD} {
		if !ok && !form.IsNormalString(id) {
			h, ok = s.ids.named[form.String(id)]
		}
	}
	return h, ok
}

// Knows reports whether the id is an instance's, or was one's of the level.
func (s *View) Knows(id string) bool {
	_, named := s.chosen(id)
	return named || s.Lookup(id) != 0
}

// Names lists the ids that were chosen rather than generated.
func (s *View) Names() []string {
	return slices.DeleteFunc(slices.Clone(s.ids.names), func(id string) bool { return id == "" })
}

// ID is the id of something that exists. The default space has none.
func (s *View) ID(h Handle) string {
	switch {
	case h == 0 || h == s.Outside:
		return ""
	case s.overlay != nil && s.overlay.ghostIDs[h] != "":
		return s.overlay.ghostIDs[h]
	case h > 0 && s.thing(h).name != 0:
		return s.ids.names[s.thing(h).name]
	}
	return ItemID(s.Class(h), s.Age(h))
}

// ChosenID is an instance's id if that wasn't generated, and otherwise empty.
func (s *View) ChosenID(h Handle) string { return s.ids.names[s.thing(h).name] }

// Groups has the sorted ids of the grids and scatters that have been placed. It is nil after a save of release 1.0.0.
func (s *View) Groups() []string { return s.ids.groups }

// AvoidID has generated ids start above one that a file has taken, if it looks like them.
func (s *Store) AvoidID(id string) {
	if _, age := splitGenerated(id); age < 1e15 {
		s.serial = max(s.serial, age)
	}
}

// EndLevel counts all instances so far as the level's, whose ids stay known when they are gone.
func (s *Store) EndLevel() { s.ids.levelAge = s.serial }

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

// NoteGroups records the grids and scatters of the model's level as placed.
func (s *Store) NoteGroups() {
	groups := append([]string{}, s.ids.groups...)
	for _, inst := range s.Model.Instances.All {
		if inst.Layout != nil && inst.Copies() > 0 {
			groups = append(groups, inst.ID)
		}
	}
	slices.Sort(groups)
	s.ids.groups = slices.Compact(groups)
}
