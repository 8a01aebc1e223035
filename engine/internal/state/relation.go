package state

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

// Fact is a relation that holds between two instances.
type Fact struct {
	Source, Target Handle
	Relation       int
}

// Related reports whether the relation holds.
func (s *View) Related(source Handle, relation int, target Handle) bool {
	_, ok := s.facts[Fact{source, target, relation}]
	return ok
}

// Facts lists the relations that an instance is an end of. The list is only for reading.
func (s *View) Facts(h Handle) []Fact { return s.thing(h).facts }

// HasRelations reports whether the instance is an end of any relation.
func (s *View) HasRelations(h Handle) bool { return len(s.thing(h).facts) > 0 }

// Relations lists what the instance is the source of a relation to, by type.
func (s *View) Relations(h Handle) map[string][]string {
	all := map[string][]string{}
	for _, f := range s.thing(h).facts {
		if name := s.Model.Relations.Names[f.Relation]; f.Source == h {
			all[name] = append(all[name], s.ID(f.Target))
			slices.Sort(all[name])
		}
	}
	return all
}

// Relate makes or ends a relation, and tells of it if that is a change.
func (s *Store) Relate(source Handle, relation int, target Handle, holds bool) {
	if s.SetFact(Fact{source, target, relation}, holds) {
		kind := Unrelated
		if holds {
			kind = Related
		}
		s.Emit(Event{Kind: kind, Subject: s.ID(source), Relation: s.Model.Relations.Names[relation], To: s.ID(target)})
	}
}

// SetFact is Relate without an event. It reports whether that was a change.
func (s *Store) SetFact(f Fact, holds bool) (changed bool) {
	if _, held := s.facts[f]; held == holds {
		return false
	}
	store := func(holds bool) {
		if s.facts[f] = struct{}{}; !holds {
			delete(s.facts, f)
		}
	}
	if holds {
		s.grow(factBytes)
	} else {
		s.Memory.Add(24 * (len(s.thing(f.Source).facts) + len(s.thing(f.Target).facts))) // Their lists are copied.
	}
	store(holds)
	s.Undo.OnUndo(func() { store(!holds) })
	for _, end := range slices.Compact([]Handle{f.Source, f.Target}) {
		s.Changes.NoteShift(end)
		s.TrackMove(end)
		if x := s.edit(end); holds {
			Assign(&s.Undo, &x.facts, append(x.facts, f))
		} else {
			Assign(&s.Undo, &x.facts, lists.Without(x.facts, f))
		}
	}
	s.Changes.Note(TopicContents, 0)
	return true
}

// Connected follows a relation in both directions, through any instances between.
func (s *View) Connected(from Handle, relation int, to Handle) bool {
	seen := map[Handle]bool{from: true}
	for todo := []Handle{from}; len(todo) > 0 && from > 0; todo = todo[1:] {
		for _, f := range s.thing(todo[0]).facts {
			for _, end := range []Handle{f.Source, f.Target} {
				if f.Relation == relation && !seen[end] {
					seen[end], todo = true, append(todo, end)
				}
			}
		}
	}
	return from != to && seen[to]
}

// Ownership reports whether anyone has the relation to an instance, and whether the actor has.
func (s *View) Ownership(actor Handle, relation int, h Handle) (owned, mine bool) {
	if h <= 0 || !s.Exists(h) {
		return false, false
	}
	for _, f := range s.thing(h).facts {
		if f.Relation == relation && f.Target == h {
			owned, mine = true, mine || f.Source == actor
		}
	}
	return owned, mine
}

// OwnerOf is the first that has the relation to h, or none.
func (s *View) OwnerOf(h Handle, relation int) Handle {
	for _, f := range s.thing(h).facts {
		if f.Relation == relation && f.Target == h {
			return f.Source
		}
	}
	return 0
}

// Linked lists the instances that a relation joins to h, in either direction.
func (s *View) Linked(h Handle, relation int) (ends []Handle) {
	for _, f := range s.thing(h).facts {
		if f.Relation == relation {
			ends = append(ends, f.Source+f.Target-h)
		}
	}
	return ends
}

// OldestRelated is the oldest instance of a class that h has the relation to or, if backward, that has it to h. It may be none.
func (s *View) OldestRelated(h Handle, relation int, class *model.Class, backward bool) (oldest Handle) {
	if h < 0 {
		return 0
	}
	for _, f := range s.thing(h).facts {
		if backward {
			f.Source, f.Target = f.Target, f.Source
		}
		if f.Relation == relation && f.Source == h && s.Exists(f.Target) && s.Class(f.Target).Is(class) && (oldest == 0 || s.CompareAge(f.Target, oldest) < 0) {
			oldest = f.Target
		}
	}
	return oldest
}
