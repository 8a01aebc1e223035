// Package migrate carries a world's state over to new rules, and reports what that changes.
package migrate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// Migration carries a state over to new rules, in stages: Strip on a copy of the
// state, Retime and Translate on that copy's save, and Complete on what is loaded
// from it.
type Migration struct {
	From, To *model.Model
	Renames  Renames

	classes    []*model.Class            // By old class. Nil for one that is gone.
	attributes []*model.Attribute        // By old attribute, likewise.
	written    []bool                    // By old attribute: whether the old rules change it.
	byKey      map[string]*model.Service // The new ones, once one is asked for.
	variants   map[string]string         // The new names of the classes that were made for changed goals.
	levels

	old     *sim.Sim       // The copy.
	members []state.Handle // Of the copy once it is stripped, oldest first.
	changes map[changeKey]*Change
}

// ChangeKind says what a migration did. Package engine documents each.
type ChangeKind string

// The kinds of change.
const (
	Lost      ChangeKind = "lost"
	Clamped   ChangeKind = "clamped"
	Converted ChangeKind = "converted"
	Renamed   ChangeKind = "renamed"
	Added     ChangeKind = "added"
	Dropped   ChangeKind = "dropped"
	Tuned     ChangeKind = "tuned"
	Kept      ChangeKind = "kept"
	Restarted ChangeKind = "restarted"
	Unused    ChangeKind = "unused"
)

var changeOrder = []ChangeKind{Lost, Clamped, Converted, Renamed, Added, Dropped, Tuned, Kept, Restarted, Unused}

type changeKey struct {
	Kind               ChangeKind
	Sort, Name, Detail string
}

// Change is a line of the report.
type Change struct {
	changeKey
	Count int
	IDs   []string
}

const maxExamples = 5

// New compiles a file for the state to go over to. The previous file may
// be nil. An error is [model.Problems].
func New(s *sim.Sim, f, previous *model.File, renames Renames) (*Migration, error) {
	m := &Migration{From: s.Model, Renames: renames, written: analysis.Written(s.Model), changes: map[changeKey]*Change{}}
	m.readLevels(f, previous)
	if err := m.compile(s, f); err != nil {
		return nil, err
	}
	if err := m.checkRenames(s); err != nil {
		return nil, err
	}
	m.matchClasses()
	m.matchAttributes()
	if m.From.Up != m.To.Up {
		m.Note(Kept, "setting", "up", "", "another axis points up, and every position keeps its numbers")
	}
	return m, nil
}

// Note adds to the report. The id is that of the instance concerned, if any.
func (m *Migration) Note(kind ChangeKind, sort, name, id, format string, args ...any) {
	key := changeKey{kind, sort, name, fmt.Sprintf(format, args...)}
	c := m.changes[key]
	if c == nil {
		c = &Change{changeKey: key}
		m.changes[key] = c
	}
	if id == "" || slices.Contains(c.IDs, id) {
		return
	}
	if c.Count++; len(c.IDs) < maxExamples {
		c.IDs = append(c.IDs, id)
	}
}

// Changes is the report, gravest first.
func (m *Migration) Changes() (list []Change) {
	for _, c := range m.changes {
		list = append(list, *c)
	}
	slices.SortFunc(list, func(a, b Change) int {
		return cmp.Or(slices.Index(changeOrder, a.Kind)-slices.Index(changeOrder, b.Kind),
			cmp.Compare(a.Sort, b.Sort), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Detail, b.Detail))
	})
	return list
}

// handle finds in the copy what its save refers to, or none.
func (m *Migration) handle(r savefile.Ref) state.Handle {
	if r == -1 {
		return m.old.Outside
	}
	i, ok := slices.BinarySearchFunc(m.members, int64(r), func(h state.Handle, age int64) int { return cmp.Compare(m.old.Age(h), age) })
	if !ok {
		return 0
	}
	return m.members[i]
}

// ID is the id that an instance of the save had before the migration.
func (m *Migration) ID(r savefile.Ref) string { return m.old.ID(m.handle(r)) }

// Class is the new class of an instance of the save, or nil.
func (m *Migration) Class(r savefile.Ref) *model.Class {
	if h := m.handle(r); h != 0 {
		return m.classOf(h)
	}
	return nil
}

// RemoveUnsupported takes out of a copy of the state whatever the new rules have no place
// for. The old rules still hold, so that it goes as anything else would.
func (m *Migration) RemoveUnsupported(s *sim.Sim) error {
	m.old = s
	all := s.Members(nil)
	m.endUnsupported(all)
	for _, h := range append([]state.Handle{s.Outside}, all...) {
		m.removeUnsupportedStock(h)
	}
	for _, h := range all {
		if !s.Exists(h) || m.classOf(h) != nil && !m.isDeleted(h) {
			continue
		}
		if m.isDeleted(h) {
			m.Note(Dropped, "instance", s.ID(h), "", "it was deleted from the level")
		} else {
			m.Note(Lost, "class", s.Class(h).Name, s.ID(h), "%s, so its instances go, with their parts and relations, and drop what they hold", m.whyGone(s.Class(h)))
		}
		if err := s.Atomically(func() error { return s.Lifecycle.Remove(h) }); err != nil {
			return fmt.Errorf("removing %s: %w", s.ID(h), err)
		}
	}
	m.members = s.Members(nil)
	return nil
}

func (m *Migration) removeUnsupportedStock(h state.Handle) {
	s := m.old
	for _, l := range s.StockLots(h) {
		switch to := m.classes[l.Class.ID]; {
		case to == nil:
			m.Note(Lost, "class", l.Class.Name, s.ID(h), "%s, so its holders lose their stock", m.whyGone(l.Class))
		case m.grains(l.Class, l.Count) == 0:
			m.Note(Lost, "class", l.Class.Name, s.ID(h), "the amount is less than a millionth of a %s", to.Unit.Name)
		default:
			continue
		}
		_ = s.Movement.RemoveLot(l, h) // Stock can always go.
	}
}

// Translate rewrites the stripped copy's save in the names and units of the new
// rules. It comes after Retime.
func (m *Migration) Translate(saved *savefile.State) {
	for i := range saved.Things {
		m.translateThing(&saved.Things[i], m.members[i])
	}
	m.translateActivity(saved)
	m.translateTimeouts(&saved.Delegation)
	m.translateStock(saved.Outside, m.old.Outside)
	for i, id := range saved.Gone {
		saved.Gone[i] = NewName(m.Renames.Instances, id)
	}
	for i, id := range saved.Groups {
		saved.Groups[i] = NewName(m.Renames.Instances, id)
	}
	slices.Sort(saved.Groups)
	for i := range saved.Facts {
		f := &saved.Facts[i]
		f.Relation = m.Rename("relation", m.Renames.Relations, f.Relation, m.ID(f.Source))
	}
	saved.Relations = slices.Clone(saved.Relations) // The list is the old model's.
	for i, name := range saved.Relations {
		saved.Relations[i] = NewName(m.Renames.Relations, name)
	}
	saved.Watches = Keep(saved.Watches, m.translateWatch)
	saved.Reported = nil // The rules that were at fault may have been mended.
}

// Keep edits each item of a list, and leaves those for which that gives true.
func Keep[T any](list []T, edit func(*T) bool) (out []T) {
	for _, item := range list {
		if edit(&item) {
			out = append(out, item)
		}
	}
	return out
}

func (m *Migration) translateThing(t *savefile.Thing, h state.Handle) {
	s := m.old
	id, from, to := s.ID(h), s.Class(h), m.classOf(h)
	m.noteClass(h, to)
	// The game knows it by its id, which would otherwise change with its class's name.
	if next := m.Rename("instance", m.Renames.Instances, id, ""); t.ID != "" || next != id || from.Name != to.Name {
		t.ID = next
	}
	t.Class, t.Attributes = m.To.Classes.Names[to.ID], m.values(h, to)
	if t.Into != "" {
		name := m.Rename("inventory", m.Renames.Inventories, t.Into, id)
		if !slices.ContainsFunc(m.classOf(s.Holder(h)).Inventories, func(i model.Inventory) bool { return i.Name == name }) {
			m.Note(Dropped, "inventory", t.Into, id, "what was in it stays with its holder")
			name = ""
		}
		t.Into = name
	}
	m.translateStock(t.Stock, h)
	t.Related = Keep(t.Related, func(v *savefile.RelationValue) bool { return m.translateValue(v, id) })
	t.Memories = Keep(t.Memories, func(memory *savefile.Memory) bool { return m.keepsMemory(memory, id) })
	t.Claimant, t.Claims, t.Holds, t.Amounts = 0, nil, nil, nil
}

func (m *Migration) translateStock(stock []savefile.Stack, h state.Handle) {
	for i := range stock {
		from := m.From.Classes.Get(stock[i].Class)
		to := m.classes[from.ID]
		stock[i].Class = m.Rename("class", m.Renames.Classes, from.Name, m.old.ID(h))
		if from.Unit == nil || m.sameUnit(from.Unit, to.Unit) {
			continue
		}
		amount := &stock[i].Runs[0][1]
		m.Note(Converted, "class", from.Name, m.old.ID(h), "from %s to %s", from.Unit.Name, to.Unit.Name)
		if *amount = m.grains(from, *amount); *amount == int64(model.Limit) {
			m.Note(Clamped, "class", from.Name, m.old.ID(h), "to the limit of %v", model.Limit)
		}
	}
}

// grains is a count of a class that stays, in the new rules' terms.
func (m *Migration) grains(class *model.Class, n int64) int64 {
	if to := m.classes[class.ID]; class.Unit != nil && !m.sameUnit(class.Unit, to.Unit) {
		return int64(class.Unit.Convert(model.Value(n), to.Unit))
	}
	return n
}

func (m *Migration) translateWatch(w *savefile.Watch) bool {
	from := m.From.Attributes.Get(w.Attribute)
	to, class := m.attributes[from.ID], m.From.Classes.Get(w.Class)
	if to == nil || class != nil && m.classes[class.ID] == nil {
		m.Note(Lost, "watch", w.Attribute, m.ID(w.Who), "the attribute or the class that it was on is gone")
		return false
	}
	if w.Attribute = to.Name; class != nil {
		w.Class = m.To.Classes.Names[m.classes[class.ID].ID]
	}
	for r, text := range w.Told {
		var problems model.Problems
		v, _ := m.convert(from, m.From.ParseValue(from, model.Text{Value: text}, &problems))
		w.Told[r] = state.ValueText(m.To, to, to.Clamp(v))
	}
	return true
}

// Complete gives the new state what its rules and their level bring.
func (m *Migration) Complete(s *sim.Sim) error {
	for _, h := range m.members {
		if err := m.addParts(s, h); err != nil {
			return err
		}
	}
	if err := m.completeLevel(s); err != nil {
		return err
	}
	all := s.Members(nil)
	m.reapplyModifiers(s, all)
	for _, h := range all {
		if len(s.Class(h).Goals) > 0 {
			s.Lifecycle.AddArrival(h)
		}
	}
	return nil
}

// addParts gives an instance of the copy the parts that its class has gained, and
// makes instances of its stock where that can't be a mere count any more.
func (m *Migration) addParts(s *sim.Sim, old state.Handle) error {
	h := s.Lookup(m.newID(old))
	for _, l := range s.StockLots(h) {
		if l.Class.Stacks {
			continue
		}
		if err := s.Lifecycle.CheckLimits(l.Class, l.Count, state.Spot{Holder: h}); err != nil {
			return fmt.Errorf("each %s has to be an instance now: %w", l.Class.Name, err)
		}
		for i := range l.Count {
			s.Lifecycle.Outfit(s.Store.Instantiate(h, l.Class, l.First+i), l.Class.Parts, nil)
		}
	}
	for _, part := range s.Class(h).Parts {
		n := part.Count
		for _, before := range m.old.Class(old).Parts {
			if to := m.classes[before.Class.ID]; to != nil && (to.Is(part.Class) || part.Class.Is(to)) {
				n -= before.Count
			}
		}
		if n = min(n, part.Count-int64(len(s.Parts(h, part.Class)))); n <= 0 {
			continue
		}
		to := state.Spot{Holder: h, Slot: model.PartSlot}
		if err := s.Lifecycle.CheckLimits(part.Class, n, to); err != nil {
			return fmt.Errorf("the new parts of %s: %w", s.ID(h), err)
		}
		s.Lifecycle.Produce(part.Class, n, to)
		m.Note(Added, "part", part.Class.Name, s.ID(h), "%d more", n)
	}
	return nil
}
