package migrate

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// kindOfRule says what kind of rule a service was compiled from.
func kindOfRule(s *model.Service) string {
	for _, sort := range []string{"process", "context event", "trigger", "difficulty", "incident"} {
		if s.Key == sort+" "+s.Name {
			return sort
		}
	}
	return "service"
}

// unoffered finds what a service has become that is known by its key alone, and
// reports whether it is one: a walk, or the effects of a rule that is no service.
func (m *Migration) unoffered(from *model.Service) (to *model.Service, ok bool) {
	if from == sim.Walk {
		return sim.Walk, true
	}
	sort := kindOfRule(from)
	if sort == "service" {
		return nil, false
	}
	names := map[string]map[string]string{
		"process": m.Renames.Processes, "context event": m.Renames.ContextEvents, "trigger": m.Renames.Triggers, "difficulty": m.Renames.Difficulties,
	}[sort]
	if m.byKey == nil {
		m.byKey = map[string]*model.Service{}
		for _, service := range m.To.AllServices() {
			m.byKey[service.Key] = service
		}
	}
	return m.byKey[sort+" "+NewName(names, from.Name)], true
}

// NewDuration is a length of time in new ticks, rounded down.
func (m *Migration) NewDuration(t model.Ticks) model.Ticks {
	return model.Ticks(time.Duration(t) * m.From.Tick / m.To.Tick)
}

// Renames maps old names to new ones. Package engine documents each.
type Renames struct {
	Classes, Attributes, States, Services, Actions, Relations, Goals, Inventories, Instances, Units map[string]string

	Processes, ContextEvents, Contexts, Objectives, Triggers, Difficulties, Cameras map[string]string
}

// NewName looks a name up in a map of renames.
func NewName(names map[string]string, name string) string { return cmp.Or(names[name], name) }

// Rename gives the new name of what an instance's state mentions, and reports it
// if that is another.
func (m *Migration) Rename(sort string, names map[string]string, name, id string) string {
	next := NewName(names, name)
	if next != name {
		m.Note(Renamed, sort, name, id, "to %s", next)
	}
	return next
}

func (m *Migration) newID(h state.Handle) string { return NewName(m.Renames.Instances, m.old.ID(h)) }

// vocabulary lists a model's names of the sorts that have no table of their own.
// A state or a service is there both bare and after its attribute or class.
type vocabulary struct{ states, services, inventories []string }

func vocabularyOf(m *model.Model) (v vocabulary) {
	for _, a := range m.Attributes.All {
		for _, value := range a.Values {
			v.states = append(v.states, state.ValueText(m, a, value), a.Name+"."+state.ValueText(m, a, value))
		}
	}
	for _, s := range m.Services {
		v.services = append(v.services, s.Name)
		for _, class := range append(slices.Clip(s.Classes), s.With) {
			if class != nil {
				v.services = append(v.services, class.Name+"."+s.Name)
			}
		}
	}
	for _, class := range m.Classes.All {
		for _, inventory := range class.Inventories[1:] {
			v.inventories = append(v.inventories, inventory.Name)
		}
	}
	return v
}

// checkRenames finds those that lead nowhere, and those that would make one of two.
func (m *Migration) checkRenames(s *sim.Sim) error {
	var problems model.Problems
	at := model.Pos{File: "renames"}
	// check takes nil for the new names of a sort that needs no declaring.
	check := func(sort string, names map[string]string, had func(string) bool, now []string, merges bool) {
		sources := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(names)) {
			switch next := names[name]; {
			case !had(name):
				m.Note(Unused, sort, name, "", "the world has none to rename to %s", next)
			case next == "":
				problems.Addf(at, "the %s %s has no new name", sort, name)
			case now != nil && !slices.Contains(now, next):
				problems.AddUnknown(sort, model.Text{Value: next, Pos: at}, now[1:])
			case !merges && sources[next] != "":
				problems.Addf(at, "%s and %s can't both become %s", sources[next], name, next)
			default:
				sources[next] = name
			}
		}
	}
	in := func(names []string) func(string) bool {
		return func(name string) bool { return slices.Contains(names, name) }
	}
	declared := func(names []string) []string { return append([]string{""}, names...) }
	r, from, to := m.Renames, vocabularyOf(m.From), vocabularyOf(m.To)
	bare := func(names []string) []string {
		return slices.DeleteFunc(declared(names), func(name string) bool {
			_, last, qualified := strings.Cut(name, ".")
			return qualified && slices.Contains(names, last)
		})
	}
	check("class", r.Classes, in(m.From.Classes.Names), declared(m.To.Classes.Names), true)
	check("attribute", r.Attributes, in(m.From.Attributes.Names), declared(m.To.Attributes.Names), false)
	check("state", r.States, in(from.states), bare(to.states), true)
	check("service", r.Services, in(from.services), bare(to.services), true)
	check("action", r.Actions, in(m.From.Actions.Names), declared(m.To.Actions.Names), true)
	check("relation", r.Relations, in(slices.Concat(m.From.Relations.Names, m.From.ValuedRelations.Names)), nil, true)
	check("goal", r.Goals, in(m.From.Goals.Names), declared(m.To.Goals.Names), true)
	check("inventory", r.Inventories, in(from.inventories), declared(to.inventories), true)
	check("instance", r.Instances, func(id string) bool { return s.Knows(id) || slices.Contains(s.Groups(), id) }, nil, false)
	check("unit", r.Units, func(name string) bool { return m.From.Unit(name) != nil }, nil, true)
	check("process", r.Processes, in(m.From.Processes.Names), declared(m.To.Processes.Names), false)
	check("context event", r.ContextEvents, in(m.From.ContextEvents.Names), declared(m.To.ContextEvents.Names), true)
	was, is := cmp.Or(m.From.Scenario, &model.Scenario{}), cmp.Or(m.To.Scenario, &model.Scenario{})
	check("context", r.Contexts, in(was.Contexts.Names), declared(is.Contexts.Names), true)
	check("objective", r.Objectives, in(was.Objectives.Names), declared(is.Objectives.Names), false)
	check("trigger", r.Triggers, in(was.Triggers.Names), declared(is.Triggers.Names), false)
	check("difficulty", r.Difficulties, in(was.Difficulties.Names), declared(is.Difficulties.Names), true)
	check("camera", r.Cameras, in(was.Cameras.Names), declared(is.Cameras.Names), true)
	for name, next := range r.Instances {
		switch {
		case !s.Knows(name) || name == next:
		case state.IsGenerated(next):
			problems.Addf(at, "ids that end in # and a number, as %q does, are kept for stock and created things", next)
		case s.Lookup(next) != 0 && NewName(r.Instances, next) == next:
			problems.Addf(at, "%s can't become %s, since there is an instance of that name", name, next)
		}
	}
	for name, next := range r.Units {
		if m.From.Unit(name) != nil && next != "" && m.To.Unit(next) == nil {
			problems.Addf(at, "unknown unit %q", next)
		}
	}
	return problems.Err()
}

func (m *Migration) matchClasses() {
	m.classes = make([]*model.Class, len(m.From.Classes.All))
	for _, from := range m.From.Classes.All {
		to := m.To.Classes.Get(NewName(m.Renames.Classes, from.Name))
		if to == nil || !m.isAlike(from, to) {
			continue
		}
		if from.Base != nil {
			to = cmp.Or(m.To.Classes.Get(m.variants[m.From.Classes.Names[from.ID]]), to)
		} else if id, isOwn := strings.CutPrefix(m.From.Classes.Names[from.ID], from.Name+" of "); isOwn {
			to = m.ownClass(NewName(m.Renames.Instances, id), to)
		}
		m.classes[from.ID] = to
	}
}

// ownClass is the class that was made for an instance's overrides of another, or
// else that other.
func (m *Migration) ownClass(id string, class *model.Class) *model.Class {
	if inst := m.To.Instances.Get(id); inst != nil && inst.Class.Name == class.Name && class.Base == nil {
		return inst.Class
	}
	return class
}

// isAlike reports whether both classes are of spaces, of things, or of substances
// whose amounts compare.
func (m *Migration) isAlike(from, to *model.Class) bool {
	if from.Unit != nil && to.Unit != nil {
		return m.sameUnit(from.Unit, to.Unit) || from.Unit.Category == to.Unit.Category
	}
	return from.Unit == nil && to.Unit == nil && from.Is(m.From.Space) == to.Is(m.To.Space)
}

func (m *Migration) whyGone(class *model.Class) string {
	if m.To.Classes.Get(NewName(m.Renames.Classes, class.Name)) != nil {
		return "it has changed between a thing, a space and a substance, or to a unit of another category"
	}
	return "the new rules lack it"
}

// classOf is the new class of an instance of the copy, or nil if it has to go.
func (m *Migration) classOf(h state.Handle) *model.Class {
	from := m.old.Class(h)
	to := m.classes[from.ID]
	if len(m.To.Instances.All) > 0 && m.old.ChosenID(h) != "" {
		id := m.newID(h)
		if inst := m.placed(id); inst != nil && m.isAlike(from, inst.Class) && (to == nil || m.isReclassed(id)) {
			return inst.Class
		}
		if to != nil {
			return m.ownClass(id, to)
		}
	}
	if to == nil && m.old.IsSpace(h) {
		return m.To.Space
	}
	return to
}

func (m *Migration) noteClass(h state.Handle, to *model.Class) {
	from, id := m.old.Class(h), m.old.ID(h)
	switch inst := m.placed(m.newID(h)); {
	case to.Name == NewName(m.Renames.Classes, from.Name):
		m.Rename("class", m.Renames.Classes, from.Name, id)
	case inst != nil && inst.Class == to:
		m.Note(Tuned, "class", from.Name, id, "the level has %s in its place", to.Name)
	default:
		m.Note(Lost, "class", from.Name, id, "%s, so its instances become plain spaces", m.whyGone(from))
	}
}

var notWord = regexp.MustCompile(`[^\pL\d_]`)

func (m *Migration) matchAttributes() {
	// The attributes that times and after make are named for their services.
	word := func(name string) string { return notWord.ReplaceAllString(name, "_") }
	services := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(m.Renames.Services)) {
		services[word(name[strings.LastIndexByte(name, '.')+1:])] = word(m.Renames.Services[name])
	}
	derived := func(name string) string {
		if service, ok := strings.CutSuffix(name, "_times_left"); ok {
			return NewName(services, service) + "_times_left"
		}
		if service, step, ok := strings.Cut(name, "_after_"); ok {
			return NewName(services, service) + "_after_" + NewName(services, step)
		}
		return name
	}
	m.attributes = make([]*model.Attribute, len(m.From.Attributes.All))
	taken := map[*model.Attribute]bool{nil: true}
	for _, name := range []func(string) string{
		func(name string) string { return m.Renames.Attributes[name] },
		func(name string) string { return name },
		derived,
	} {
		for _, from := range m.From.Attributes.All {
			if to := m.To.Attributes.Get(name(from.Name)); m.attributes[from.ID] == nil && !taken[to] {
				m.attributes[from.ID], taken[to] = to, true
			}
		}
	}
}

// service finds what a service of the old rules has become, for the new class of
// the instance that offers it. With no class, any that offered it will do.
func (m *Migration) service(from *model.Service, owner state.Handle) *model.Service {
	if to, ok := m.unoffered(from); ok {
		return to
	}
	if owner > 0 && m.old.Exists(owner) {
		return m.serviceIn(from, m.old.Class(owner), m.classOf(owner))
	}
	for _, class := range from.Classes {
		if to := m.serviceIn(from, class, m.classes[class.ID]); to != nil {
			return to
		}
	}
	return nil
}

func (m *Migration) serviceIn(from *model.Service, was, is *model.Class) *model.Service {
	if is == nil {
		return nil
	}
	if from.Owner == model.Tool {
		was = from.With
	}
	name := NewName(m.Renames.Services, from.Name)
	for _, class := range slices.Backward(was.Lineage) {
		name = cmp.Or(m.Renames.Services[class.Name+"."+from.Name], name)
	}
	for _, to := range is.Services {
		if to.Name != name || to.Process != nil || to.IsAutomatic() != from.IsAutomatic() || to.Owner != from.Owner || to.With != nil && from.With == nil {
			continue
		}
		// Several tools may each bring the target a service of one name.
		if tool := m.classes[was.ID]; from.Owner != model.Tool || tool != nil && tool.Is(to.With) {
			return to
		}
	}
	return nil
}

var expressionName = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|\d[\d.]*\s*\pL*|\.?[\pL_][\pL\d_]*\(?`)

// Condition rewrites an expression that the game gave in the new rules' names. It
// fails if that reads an attribute whose numbers mean something else now.
func (m *Migration) Condition(text string) (string, bool) {
	r, ok := m.Renames, true
	out := expressionName.ReplaceAllStringFunc(text, func(token string) string {
		switch name := token[1:]; token[0] {
		case '.':
			from := m.From.Attributes.Get(name)
			if from == nil || m.attributes[from.ID] == nil {
				return token
			}
			to := m.attributes[from.ID]
			ok = ok && (from.Unit == nil || to.Unit == nil || m.sameUnit(from.Unit, to.Unit))
			return "." + to.Name
		case '"', '\'':
			name = name[:len(name)-1]
			next := cmp.Or(r.Classes[name], r.States[name], r.Relations[name], r.Instances[name], r.Inventories[name], r.Services[name], r.Processes[name], r.Objectives[name])
			for _, a := range m.From.Attributes.Names {
				if state := r.States[a+"."+name]; state != "" && strings.Contains(text, "."+a) {
					next = state
				}
			}
			if next != "" {
				return strconv.Quote(next)
			}
		default:
			if next := r.Instances[token]; next != "" && token != "actor" && token != "it" {
				return "id(" + strconv.Quote(next) + ")"
			}
		}
		return token
	})
	return out, ok
}

// SameBaselines reports whether the values of was(…) in an old want can serve a new one.
// They can if its text is the same but for renames, and they are numbers in the same units.
func (m *Migration) SameBaselines(from, to *model.Expr) bool {
	memories := func(want *model.Expr) []*model.Expr {
		return slices.DeleteFunc(slices.Collect(want.Nodes()), func(n *model.Expr) bool { return n.Op != model.OpWas })
	}
	text, ok := m.Condition(from.Source)
	return ok && text == to.Source && slices.EqualFunc(memories(from), memories(to), func(a, b *model.Expr) bool {
		return a.Type == model.Number && b.Type == model.Number && m.sameUnit(a.Unit, b.Unit)
	})
}
