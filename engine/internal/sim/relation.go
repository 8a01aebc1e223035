package sim

import "slices"

type fact struct {
	source, target Handle
	relation       int
}

// Related reports whether the relation holds.
func (s *State) Related(source Handle, relation int, target Handle) bool {
	_, ok := s.facts[fact{source, target, relation}]
	return ok
}

// HasRelations reports whether the instance is an end of any relation.
func (s *State) HasRelations(h Handle) bool { return len(s.thing(h).facts) > 0 }

// Relations lists what the instance is the source of a relation to, by type.
func (s *State) Relations(h Handle) map[string][]string {
	all := map[string][]string{}
	for _, f := range s.thing(h).facts {
		if name := s.Model.Relations.Names[f.relation]; f.source == h {
			all[name] = append(all[name], s.ID(f.target))
			slices.Sort(all[name])
		}
	}
	return all
}

// Relate makes or ends a relation, and tells of it if that is a change.
func (s *State) Relate(source Handle, relation int, target Handle, holds bool) {
	if s.setFact(fact{source, target, relation}, holds) {
		kind := Unrelated
		if holds {
			kind = Related
		}
		s.Emit(Event{Kind: kind, Subject: s.ID(source), Relation: s.Model.Relations.Names[relation], To: s.ID(target)})
	}
}

func (s *State) setFact(f fact, holds bool) (changed bool) {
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
		s.Memory.Add(24 * (len(s.thing(f.source).facts) + len(s.thing(f.target).facts))) // Their lists are copied.
	}
	store(holds)
	s.onUndo(func() { store(!holds) })
	for _, end := range slices.Compact([]Handle{f.source, f.target}) {
		s.touch(end)
		s.stir(end)
		if x := s.edit(end); holds {
			assign(&s.journal, &x.facts, append(x.facts, f))
		} else {
			assign(&s.journal, &x.facts, without(x.facts, f))
		}
	}
	s.changed(contents, 0)
	return true
}

// connected follows a relation in both directions, through any instances between.
func (s *State) connected(from Handle, relation int, to Handle) bool {
	seen := map[Handle]bool{from: true}
	for todo := []Handle{from}; len(todo) > 0 && from > 0; todo = todo[1:] {
		for _, f := range s.thing(todo[0]).facts {
			for _, end := range []Handle{f.source, f.target} {
				if f.relation == relation && !seen[end] {
					seen[end], todo = true, append(todo, end)
				}
			}
		}
	}
	return from != to && seen[to]
}
