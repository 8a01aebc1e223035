package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// eventPattern picks the events whose fields all fit.
type eventPattern []fieldPattern

// fieldPattern is one key of a pattern, any of whose names will do.
type fieldPattern struct {
	key   string
	names []world.Text
	// of reads the field. known lists what it can be, and is nil for a field that holds an id.
	of    func(*Event) string
	known []string
	world *World
}

// eventPattern compiles the keys of an expectation that are about events, and puts them into words. With none it gives nil.
func (w *World) eventPattern(decl *world.Expectation, problems *world.Problems) (pattern eventPattern, text string) {
	m, types := w.model, []string{}
	for _, t := range EventTypes() {
		types = append(types, string(t))
	}
	listed := func(names []string) []string { return append([]string{}, names...) }
	var words []string
	for _, f := range []fieldPattern{
		{key: "event", names: decl.Event, of: func(e *Event) string { return string(e.Type) }, known: types},
		{key: "actor", names: decl.Actor, of: func(e *Event) string { return e.Actor }},
		{key: "action", names: decl.Action, of: func(e *Event) string { return cmp.Or(e.Action, e.Service) }, known: append(listed(m.Actions.Names), "go")},
		{key: "target", names: decl.Target, of: func(e *Event) string { return e.Target }},
		{key: "with", names: decl.With, of: func(e *Event) string { return e.With }},
		{key: "goal", names: decl.Goal, of: func(e *Event) string { return e.Goal }, known: listed(m.Goals.Names)},
		{key: "id", names: decl.ID, of: func(e *Event) string { return e.ID }},
		{key: "from", names: decl.From, of: func(e *Event) string { return e.From }},
		{key: "to", names: decl.To, of: func(e *Event) string { return e.To }},
		{key: "attribute", names: decl.Attribute, of: func(e *Event) string { return e.Attribute }, known: listed(m.Attributes.Names)},
		{key: "relation", names: decl.Relation, of: func(e *Event) string { return e.Relation }, known: listed(m.Relations.Names)},
		{key: "name", names: decl.Name, of: func(e *Event) string { return e.Name }, known: listed(w.eventNames(decl.Event))},
	} {
		if f.world = w; len(f.names) == 0 {
			continue
		}
		f.check(decl.Event, problems)
		var names []string
		for _, name := range f.names {
			names = append(names, name.Value)
		}
		pattern, words = append(pattern, f), append(words, f.key+": "+strings.Join(names, " or "))
	}
	if pattern == nil {
		return nil, ""
	}
	return pattern, "{" + strings.Join(words, ", ") + "}"
}

// check reports the names that no event could have.
func (f fieldPattern) check(types []world.Text, problems *world.Problems) {
	if len(types) == 0 {
		problems.Addf(f.names[0].Pos, "%s is about an event; give its type too, as in event: performed", f.key)
		return
	}
	for _, t := range types {
		if fields := EventType(t.Value).testedFields(); f.key != "event" && len(fields) > 0 && !slices.Contains(fields, f.key) {
			problems.Addf(f.names[0].Pos, "a %s event has no %s; it has %s", t.Value, f.key, strings.Join(fields, ", "))
			return
		}
	}
	for _, name := range f.names {
		if f.known != nil && !slices.Contains(f.known, name.Value) {
			problems.AddUnknown(f.key, name, f.known)
		} else if s, classes := f.world.state, &f.world.model.Classes; f.known == nil && !s.Knows(name.Value) && classes.Get(name.Value) == nil {
			problems.AddUnknown("instance or class", name, slices.Concat(s.Names(), classes.Names))
		}
	}
}

// eventNames lists what the field name can be in events of those types.
func (w *World) eventNames(types []world.Text) (names []string) {
	byType := w.Vocabulary().EventNames
	for _, t := range types {
		names = append(names, byType[EventType(t.Value)]...)
	}
	return names
}

// attributes lists those that the pattern names.
func (p eventPattern) attributes() (names []string) {
	for _, f := range p {
		for i := 0; f.key == "attribute" && i < len(f.names); i++ {
			names = append(names, f.names[i].Value)
		}
	}
	return names
}

// matches takes the classes of the things that have just been removed, by id.
func (p eventPattern) matches(e *Event, gone map[string]string) bool {
	return !slices.ContainsFunc(p, func(f fieldPattern) bool {
		return !slices.ContainsFunc(f.names, func(name world.Text) bool { return f.fits(e, name.Value, gone) })
	})
}

func (f fieldPattern) fits(e *Event, name string, gone map[string]string) bool {
	m, s, value := f.world.model, f.world.state, f.of(e)
	switch {
	case value == name:
		return true
	case f.key == "action":
		general, known := m.Actions.Index(name)
		return known && e.Action != "" && slices.Contains(m.Actions.Get(e.Action).CountsAs, general)
	case f.known != nil || s.Knows(name):
		return false
	}
	// An item of stock has its class in its id, and a substance has no id.
	class := cmp.Or(gone[value], value[:max(strings.LastIndexByte(value, '#'), 0)])
	if f.key == "id" && e.Class != "" {
		class = e.Class
	} else if h := s.Lookup(value); h != 0 {
		class = s.Class(h).Name
	} else if value == "" {
		return false
	}
	return m.Classes.Get(class) != nil && m.Classes.Get(class).Is(m.Classes.Get(name))
}
