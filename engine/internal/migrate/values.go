package migrate

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/state"
)

// sameUnit reports whether numbers stay as they are from an old unit to a new one.
func (m *Migration) sameUnit(from, to *model.Unit) bool {
	if from == nil || to == nil {
		return from == to
	}
	return m.Renames.Units[from.Name] == to.Name || from.SameScale(to)
}

// convert gives a value of an attribute that stays in the new rules' terms, not
// yet clamped. If it has no meaning there, it gives the default and false.
func (m *Migration) convert(from *model.Attribute, v model.Value) (model.Value, bool) {
	to := m.attributes[from.ID]
	switch {
	case from.Type != model.Number && to.Type != model.Number:
		name := state.ValueText(m.From, from, v)
		name = cmp.Or(m.Renames.States[from.Name+"."+name], NewName(m.Renames.States, name))
		if i := slices.IndexFunc(to.Values, func(v model.Value) bool { return state.ValueText(m.To, to, v) == name }); i >= 0 {
			return to.Values[i], true
		}
	case from.Type != to.Type:
	case from.Unit == nil || to.Unit == nil || m.sameUnit(from.Unit, to.Unit):
		return v, true
	case from.Unit.Category == to.Unit.Category:
		next, fits := from.Unit.Reading(v, to.Unit)
		if !fits {
			next += next / model.Limit // Out of every range, so that it is reported as clamped.
		}
		return next, true
	}
	return to.Default, false
}

// startOf is what the instance would start with under the new file.
func (m *Migration) startOf(h state.Handle, class *model.Class) model.Settings {
	if inst := m.placed(m.newID(h)); inst != nil && inst.Class == class {
		return inst.Attributes
	}
	return class.Attributes
}

// values gives the attributes of an instance of the copy under the new rules.
func (m *Migration) values(h state.Handle, class *model.Class) (out savefile.Values) {
	start, id := m.startOf(h, class), m.old.ID(h)
	var carried []*model.Attribute
	for _, old := range m.old.Attributes(h) {
		if v, ok := m.value(h, old, start); ok {
			to := m.attributes[old.Attribute.ID]
			out, carried = append(out, to.Name, state.ValueText(m.To, to, v)), append(carried, to)
		}
	}
	// What was derived and is stored now goes on from the value that it has.
	for _, d := range m.old.Class(h).Derived {
		to := m.attributes[d.Attribute.ID]
		if to == nil || slices.Contains(carried, to) {
			continue
		}
		now, has := m.old.Get(h, d.Attribute)
		if _, isStored := start.Get(to); !has || !isStored {
			continue
		}
		if v, ok := m.convert(d.Attribute, now); ok {
			out, carried = append(out, to.Name, state.ValueText(m.To, to, to.Clamp(v))), append(carried, to)
			m.Note(Converted, "attribute", d.Attribute.Name, id, "it was derived, and is stored now")
		}
	}
	for _, v := range start {
		if text := state.ValueText(m.To, v.Attribute, v.Value); !slices.Contains(carried, v.Attribute) {
			out = append(out, v.Attribute.Name, text)
			m.Note(Added, "attribute", v.Attribute.Name, id, "at %s", text)
		}
	}
	return out
}

// value carries one attribute over, and reports whether the instance still has it.
func (m *Migration) value(h state.Handle, old model.Setting, start model.Settings) (v model.Value, has bool) {
	id, from, to := m.old.ID(h), old.Attribute, m.attributes[old.Attribute.ID]
	oldStart, wasListed := m.old.Class(h).Attributes.Get(from)
	// A value that is still its class's tells nothing of the instance's history.
	untouched := wasListed && old.Value == oldStart
	var newStart model.Value
	var isListed bool
	if to != nil {
		newStart, isListed = start.Get(to)
	}
	if isDerived := m.classOf(h).Formula(to) != nil; to == nil || wasListed && !isListed || isDerived {
		why := "the new rules lack it"
		if isDerived {
			why = "the class derives it now"
		} else if to != nil {
			why = "the class no longer lists it"
		}
		if untouched {
			m.Note(Dropped, "attribute", from.Name, id, "%s, and it was at its starting value", why)
		} else {
			m.Note(Lost, "attribute", from.Name, id, "%s", why)
		}
		return 0, false
	}
	if from.Name != to.Name {
		m.Note(Renamed, "attribute", from.Name, id, "to %s", to.Name)
	}
	if !isListed {
		newStart = to.Default
	}
	text := func(v model.Value) string { return state.ValueText(m.To, to, v) }
	v, ok := m.convert(from, old.Value)
	switch {
	case isListed && m.isReset(m.newID(h), from, to), untouched && !m.written[from.ID]:
		if !ok || v != newStart {
			m.Note(Tuned, "attribute", from.Name, id, "to %s", text(newStart))
			return newStart, true
		}
	case !ok:
		m.noteMisfit(id, old, text(newStart))
		return newStart, true
	case wasListed:
		classStart, _ := m.classOf(h).Attributes.Get(to)
		if before, _ := m.convert(from, oldStart); before != classStart && newStart == classStart && v != newStart {
			m.Note(Kept, "attribute", from.Name, id, "it now starts at %s, and those in play keep what they have", text(newStart))
		}
	}
	m.noteConversion(id, old, v)
	if v < to.Min {
		m.Note(Clamped, "attribute", from.Name, id, "up to %v", to.Min)
	} else if v > to.Max {
		m.Note(Clamped, "attribute", from.Name, id, "down to %v", to.Max)
	}
	return to.Clamp(v), true
}

func (m *Migration) noteMisfit(id string, old model.Setting, instead string) {
	switch from, to := old.Attribute, m.attributes[old.Attribute.ID]; {
	case from.Type != model.Number && to.Type != model.Number:
		m.Note(Lost, "state", from.Name+"."+state.ValueText(m.From, from, old.Value), id, "the new rules lack it, so it becomes %s", instead)
	case from.Type != to.Type:
		m.Note(Lost, "attribute", from.Name, id, "it was %v and is %v now, so it becomes %s", from.Type, to.Type, instead)
	default:
		m.Note(Lost, "attribute", from.Name, id, "%s can't be converted to %s, so it becomes %s", from.Unit.Name, to.Unit.Name, instead)
	}
}

func (m *Migration) noteConversion(id string, old model.Setting, v model.Value) {
	switch from, to := old.Attribute, m.attributes[old.Attribute.ID]; {
	case from.Type != model.Number:
		if was, is := state.ValueText(m.From, from, old.Value), state.ValueText(m.To, to, v); was != is {
			m.Note(Renamed, "state", from.Name+"."+was, id, "to %s", is)
		}
	case m.sameUnit(from.Unit, to.Unit):
	case from.Unit == nil:
		m.Note(Converted, "attribute", from.Name, id, "it had no unit, and the same number is now in %s", to.Unit.Name)
	case to.Unit == nil:
		m.Note(Converted, "attribute", from.Name, id, "it was in %s, and the same number now has no unit", from.Unit.Name)
	default:
		m.Note(Converted, "attribute", from.Name, id, "from %s to %s", from.Unit.Name, to.Unit.Name)
	}
}

// isSteady reports whether nothing about an attribute of an instance's changes.
func (m *Migration) isSteady(h state.Handle, from *model.Attribute) bool {
	to, class := m.attributes[from.ID], m.classOf(h)
	if to == nil || class == nil || class.Formula(to) != nil || to.Name != from.Name || to.Type != from.Type || m.isReset(m.newID(h), from, to) {
		return false
	}
	sameState := func(a, b model.Value) bool {
		v, ok := m.convert(from, a)
		return ok && v == b && state.ValueText(m.From, from, a) == state.ValueText(m.To, to, b)
	}
	if !slices.EqualFunc(from.Values, to.Values, sameState) ||
		from.Type == model.Number && (from.Min != to.Min || from.Max != to.Max || !m.sameUnit(from.Unit, to.Unit)) {
		return false
	}
	before, wasListed := m.old.Class(h).Attributes.Get(from)
	after, isListed := m.startOf(h, class).Get(to)
	return !wasListed || isListed && (m.written[from.ID] || state.ValueText(m.From, from, before) == state.ValueText(m.To, to, after))
}
