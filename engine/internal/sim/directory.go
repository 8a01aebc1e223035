package sim

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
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
	byAge   []aged
	singled map[int64]Handle
}

type aged struct {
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

func isGenerated(id string) bool {
	_, age := splitGenerated(id)
	return age != 0
}

// enrol enters an instance under an id or, with none, under its age.
func (s *State) enrol(h Handle, id string) {
	t := s.thing(h)
	age, name := t.age, uint32(len(s.names))
	switch n := len(s.byAge); {
	case id != "":
		if n := len(s.freeNames); n > 0 {
			name, s.freeNames = s.freeNames[n-1], s.freeNames[:n-1]
		} else {
			s.names = append(s.names, "")
		}
		_, known := s.named[id]
		t.name, s.names[name], s.named[id] = name, id, h
		s.onUndo(func() {
			if s.named[id] = 0; !known {
				delete(s.named, id)
			}
			s.freeName(s.thing(h))
		})
	case n == 0 || s.byAge[n-1].age < age:
		if s.byAge = push(s.byAge, aged{age, h}); s.depth > 0 {
			s.onUndo(func() { s.byAge = s.byAge[:n] })
		}
	default:
		s.singled[age] = h
		s.onUndo(func() { delete(s.singled, age) })
	}
}

// strikeOff makes an instance that is being removed unknown by its id.
func (s *State) strikeOff(h Handle) {
	t := s.thing(h)
	if id := s.names[t.name]; id != "" {
		if s.named[id] = 0; t.age > s.levelAge && !s.Model.Named[id] {
			delete(s.named, id)
		}
		s.onUndo(func() { s.named[id] = h })
	}
}

// freeName lets go of what the directory has for an instance that is gone for good.
func (s *State) freeName(t *thing) {
	if t.name != 0 {
		s.names[t.name], s.freeNames, t.name = "", append(s.freeNames, t.name), 0
	}
	if t.table == nil {
		delete(s.singled, t.age)
		if int64(len(s.byAge)) > 2*s.count+64 {
			s.byAge = slices.DeleteFunc(s.byAge, func(a aged) bool { return !s.Exists(a.h) })
		}
	}
}

// Lookup finds an instance by id. It doesn't see stock; [State.SingleOut] does.
func (s *State) Lookup(id string) Handle {
	if h, ok := s.chosen(id); ok {
		return h
	}
	class, age := splitGenerated(id)
	h := s.singled[age]
	if i, ok := slices.BinarySearchFunc(s.byAge, age, func(a aged, age int64) int { return cmp.Compare(a.age, age) }); ok && h == 0 {
		h = s.byAge[i].h
	}
	if age == 0 || !s.Exists(h) || s.thing(h).name != 0 || s.Class(h).Name != class {
		return 0
	}
	return h
}

// chosen finds an id that wasn't generated, whose accents may be in either Unicode form.
func (s *State) chosen(id string) (Handle, bool) {
	h, ok := s.named[id]
	for _, form := range [...]norm.Form{norm.NFC, norm.NFD} {
		if !ok && !form.IsNormalString(id) {
			h, ok = s.named[form.String(id)]
		}
	}
	return h, ok
}

// Knows reports whether the id is an instance's, or was one's of the level.
func (s *State) Knows(id string) bool {
	_, named := s.chosen(id)
	return named || s.Lookup(id) != 0
}

// Names lists the ids that were chosen rather than generated.
func (s *State) Names() []string {
	return slices.DeleteFunc(slices.Clone(s.names), func(id string) bool { return id == "" })
}

// ID is the id of something that exists. The default space has none.
func (s *State) ID(h Handle) string {
	switch {
	case h == 0 || h == s.Outside:
		return ""
	case h > 0 && s.thing(h).name != 0:
		return s.names[s.thing(h).name]
	}
	return itemID(s.Class(h), s.Age(h))
}
