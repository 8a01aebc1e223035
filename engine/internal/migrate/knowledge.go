package migrate

import (
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/sim"
)

// translateValue rewrites the value of a relation that the instance with that id has, and reports whether it stays.
func (m *Migration) translateValue(v *savefile.RelationValue, id string) bool {
	from := m.From.ValuedRelations.Get(v.Relation)
	to := m.To.ValuedRelations.Get(m.Rename("relation", m.Renames.Relations, v.Relation, id))
	if to == nil {
		m.Note(Lost, "relation", from.Name, id, "the new rules lack it, so its values go")
		return false
	}
	if from.Unit != nil && to.Unit != nil && from.Unit.Category == to.Unit.Category && !from.Unit.SameScale(to.Unit) {
		v.Value, _ = from.Unit.Reading(v.Value, to.Unit)
		m.Note(Converted, "relation", from.Name, id, "from %s to %s", from.Unit.Name, to.Unit.Name)
	}
	if to.Clamp(v.Value) != v.Value {
		m.Note(Clamped, "relation", from.Name, id, "to the range from %v to %v", to.Min, to.Max)
	}
	if to.Keeps < from.Keeps {
		m.Note(Tuned, "relation", from.Name, id, "only the strongest %d values are kept", to.Keeps)
	}
	latest := m.newTick(m.old.Now) + to.Lasts
	switch v.Relation = to.Name; {
	case to.Lasts == 0:
		v.Until = 0
	case v.Until == 0 || v.Until > latest:
		v.Until = latest
	}
	return true
}

func (m *Migration) keepsMemory(memory *savefile.Memory, id string) bool {
	stays := m.To.Incidents.Get(memory.Incident) != nil
	if !stays {
		m.Note(Lost, "incident", memory.Incident, id, "the new rules lack it, so it is forgotten")
	}
	return stays
}

// followValues gives the level's values to new instances, and follows the level's edits where play has left a value as it was.
func (m *Migration) followValues(s *sim.Sim, isFresh map[*model.Instance]bool) {
	levels := map[[3]string]bool{}
	follow := func(key [3]string, r *model.ValuedRelation, value model.Value, fresh bool) {
		source, target, was := s.Lookup(key[0]), s.Lookup(key[2]), r.Default
		if text, ok := m.previousValues[key]; ok {
			was, _ = m.To.ParseQuantity(text, r.Unit) // One that no longer reads counts as 0.
		}
		switch {
		case source == 0 || target == 0 || s.ValueOf(source, r, target) == value || !fresh && (!m.hasPrevious || was == value):
		case fresh || s.ValueOf(source, r, target) == was:
			s.Store.SetValue(source, r, target, value)
			m.Note(Tuned, "relation", r.Name, key[0], "it takes the level's value")
		default:
			m.Note(Kept, "relation", r.Name, key[0], "the level has a new value, but play has changed it")
		}
	}
	for _, v := range m.To.Values {
		key := [3]string{v.Source.ID, v.Relation.Name, v.Target.ID}
		levels[key] = true
		follow(key, v.Relation, v.Value, isFresh[v.Source] || isFresh[v.Target])
	}
	for _, key := range slices.SortedFunc(maps.Keys(m.previousValues), func(a, b [3]string) int { return slices.Compare(a[:], b[:]) }) {
		if r := m.To.ValuedRelations.Get(key[1]); r != nil && !levels[key] {
			follow(key, r, r.Default, false)
		}
	}
}
