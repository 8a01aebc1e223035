package state

import (
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
)

// knowledge is what an instance has about others: values of relations, and memories. Each is a short list,
// oldest first. An entry about what is gone stays until its list next grows, and is passed over meanwhile.
type knowledge struct {
	values   []RelationValue
	memories []Memory
	due      model.Ticks // When it is next looked through for what has run out, or 0.
}

// RelationValue is an instance's value for another, where that isn't the default.
type RelationValue struct {
	Relation *model.ValuedRelation
	Target   Handle
	Value    model.Value
	Until    model.Ticks // 0 for ever.
}

// Memory is an incident that a character knows of. Its Target may be gone, or none.
type Memory struct {
	Incident     *model.Incident
	Doer, Target Handle
	Seen         bool // Otherwise it was heard, or told.
	Until        model.Ticks
}

type expiry struct {
	due model.Ticks
	age int64
	of  Handle
}

// Before orders expiries by their ticks, and then by their instances' ages.
func (e expiry) Before(other expiry) bool {
	return e.due < other.due || e.due == other.due && e.age < other.age
}

// Values yields an instance's values for those that still exist.
func (s *View) Values(source Handle) iter.Seq[RelationValue] {
	return func(yield func(RelationValue) bool) {
		for _, v := range s.knowledge.Get(source).values {
			if s.Exists(v.Target) && !yield(v) {
				return
			}
		}
	}
}

// Memories yields what a character remembers of those who still exist.
func (s *View) Memories(h Handle) iter.Seq[Memory] {
	return func(yield func(Memory) bool) {
		for _, m := range s.knowledge.Get(h).memories {
			if !s.Exists(m.Target) {
				m.Target = 0
			}
			if s.Exists(m.Doer) && !yield(m) {
				return
			}
		}
	}
}

func indexOfValue(list []RelationValue, r *model.ValuedRelation, target Handle) int {
	return slices.IndexFunc(list, func(v RelationValue) bool { return v.Relation == r && v.Target == target })
}

// ValueOf gives a relation's value from one instance to another.
func (s *View) ValueOf(source Handle, r *model.ValuedRelation, target Handle) model.Value {
	list := s.knowledge.Get(source).values
	if i := indexOfValue(list, r, target); i >= 0 {
		return list[i].Value
	}
	return r.Default
}

// SetValue assigns a relation's value, which then lasts its time afresh. Stock and the default space have no values.
func (s *Store) SetValue(source Handle, r *model.ValuedRelation, target Handle, value model.Value) {
	v := RelationValue{Relation: r, Target: target, Value: value}
	if r.Lasts > 0 {
		v.Until = s.Now + r.Lasts
	}
	s.setValue(source, v)
}

func (s *Store) setValue(source Handle, v RelationValue) {
	r := v.Relation
	old := s.ValueOf(source, r, v.Target)
	if v.Value = r.Clamp(v.Value); source <= 0 || source == s.Outside || v.Target <= 0 || old == r.Default && v.Value == old {
		return
	}
	k := s.knowledge.Edit(source)
	switch i := indexOfValue(k.values, r, v.Target); {
	case v.Value == r.Default:
		replaceList(s, &k.values, slices.Delete(slices.Clone(k.values), i, i+1))
	case i >= 0:
		Assign(&s.Undo, &k.values[i], v)
	case s.makeRoom(source, v):
		replaceList(s, &k.values, append(slices.Collect(s.Values(source)), v))
	default:
		return
	}
	if s.expireAt(source, v.Until); v.Value != old {
		s.Changes.Note(TopicKnowledge, source)
		s.announceValue(source, v, old)
	}
}

// makeRoom forgets the weakest of a full relation's values for a new one, unless that is no stronger.
func (s *Store) makeRoom(source Handle, v RelationValue) bool {
	r, count, weakest := v.Relation, 0, v
	strength := func(v RelationValue) model.Value { return max(v.Value-r.Default, r.Default-v.Value) }
	for old := range s.Values(source) {
		if old.Relation != r {
			continue
		} else if count++; strength(old) < strength(weakest) {
			weakest = old
		}
	}
	if count >= r.Keeps && weakest != v {
		s.SetValue(source, r, weakest.Target, r.Default)
	}
	return count < r.Keeps || weakest != v
}

func (s *Store) announceValue(source Handle, v RelationValue, old model.Value) {
	kind := Related
	if v.Value == v.Relation.Default {
		kind = Unrelated
	}
	if !s.Events.Flowing && s.reports(kind, nil) {
		s.Emit(Event{Kind: kind, Subject: s.ID(source), Relation: v.Relation.Name, To: s.ID(v.Target), Attribute: &v.Relation.Attribute, Old: old, New: v.Value})
	}
}

// Remember adds to a character's memories, or renews one. It reports whether that is news.
func (s *Store) Remember(h Handle, m Memory) (news bool) {
	if h <= 0 || m.Doer <= 0 {
		return false
	}
	k, list := s.knowledge.Edit(h), slices.Collect(s.Memories(h))
	i := slices.IndexFunc(list, func(old Memory) bool {
		return old.Incident == m.Incident && old.Doer == m.Doer && old.Target == m.Target
	})
	if news = i < 0 || m.Seen && !list[i].Seen; i >= 0 {
		list[i].Seen, list[i].Until = list[i].Seen || m.Seen, max(list[i].Until, m.Until)
	} else {
		list = append(list, m)
		count, oldest := 0, len(list)-1
		for j, old := range list {
			if old.Incident != m.Incident {
				continue
			} else if count++; old.Until < list[oldest].Until {
				oldest = j
			}
		}
		if count > m.Incident.Keeps && oldest == len(list)-1 {
			return false
		} else if count > m.Incident.Keeps {
			list = slices.Delete(list, oldest, oldest+1)
		}
	}
	replaceList(s, &k.memories, list)
	if s.expireAt(h, m.Until); news {
		s.Changes.Note(TopicKnowledge, h)
	}
	return news
}

func replaceList[T any](s *Store, list *[]T, next []T) {
	more := len(next) - len(*list)
	s.grow(factBytes * max(more, 0))
	Assign(&s.Undo, &s.knownCount, s.knownCount+more)
	Assign(&s.Undo, list, next)
}

func (s *Store) releaseKnowledge(h Handle) {
	k := s.knowledge.Get(h)
	s.knownCount -= len(k.values) + len(k.memories)
	s.knowledge.Delete(h)
}

// expireAt has an instance's knowledge looked through at a tick, if one is given.
func (s *Store) expireAt(h Handle, due model.Ticks) {
	if k := s.knowledge.Edit(h); due != 0 && (k.due == 0 || due < k.due) {
		Assign(&s.Undo, &k.due, due)
		e := expiry{due, s.Age(h), h}
		s.Undo.OnCommit(func() { s.expiries.Push(e) })
	}
}

// ExpireKnowledge forgets the values and memories whose time is up.
func (s *Store) ExpireKnowledge() {
	for len(s.expiries) > 0 && s.expiries[0].due <= s.Now {
		e := s.expiries.Pop()
		if s.knowledge.Get(e.of).due != e.due {
			continue
		}
		k := s.knowledge.Edit(e.of)
		k.due = 0
		for _, v := range slices.Collect(s.Values(e.of)) {
			if v.Until != 0 && v.Until <= s.Now {
				s.SetValue(e.of, v.Relation, v.Target, v.Relation.Default)
			} else {
				s.expireAt(e.of, v.Until)
			}
		}
		all := slices.Collect(s.Memories(e.of))
		before := len(all)
		if replaceList(s, &k.memories, slices.DeleteFunc(all, func(m Memory) bool { return m.Until <= s.Now })); len(k.memories) < before {
			s.Changes.Note(TopicKnowledge, e.of)
		}
		for _, m := range k.memories {
			s.expireAt(e.of, m.Until)
		}
	}
}

// SaveKnowledge writes down an instance's values and memories.
func (s *View) SaveKnowledge(h Handle, out *savefile.Thing) {
	for v := range s.Values(h) {
		out.Related = append(out.Related, savefile.RelationValue{Relation: v.Relation.Name, Target: s.Ref(v.Target), Value: v.Value, Until: v.Until})
	}
	for m := range s.Memories(h) {
		out.Memories = append(out.Memories, savefile.Memory{Incident: m.Incident.Name, Doer: s.Ref(m.Doer), Target: s.Ref(m.Target), Seen: m.Seen, Until: m.Until})
	}
}

// LoadValue is SetValue for one that has been saved. It tells nobody.
func (s *Store) LoadValue(source Handle, v RelationValue) {
	s.Events.MuteAll = true
	s.setValue(source, v)
	s.Events.MuteAll = false
}
