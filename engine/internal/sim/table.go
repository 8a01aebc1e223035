package sim

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// table holds the instances of one class that have one set of attributes, each
// attribute's values in a column.
type table struct {
	// ID numbers a store's tables from 0.
	ID         int
	class      *model.Class
	space      bool
	tracked    bool // By some [Tracker].
	attributes []*model.Attribute
	columnOf   []int32 // By attribute: its column's index plus one, or 0.
	columns    [][]model.Value
	rows       []Handle // None where an instance has just left.
	holes      []int32  // Those rows.
	attached   []RowData
}

// RowData is kept by somebody else for each row of a table.
type RowData interface {
	AppendRow()
	// RemoveRow moves the last row into the place of another.
	RemoveRow(row int32)
}

// Attach has data follow the rows of a table that is still empty.
func (t *table) Attach(rows RowData) { t.attached = append(t.attached, rows) }

// Class is that of all the table's instances.
func (t *table) Class() *model.Class { return t.class }

// Rows has the instance in each row, or none where one has just left. It is only for reading.
func (t *table) Rows() []Handle { return t.rows }

// Compare orders tables by what they are for, and not by when they were made.
func (t *table) Compare(other *table) int {
	return cmp.Or(t.class.ID-other.class.ID, slices.Compare(t.columnOf, other.columnOf))
}

// Has reports whether the table stores an attribute.
func (t *table) Has(a *model.Attribute) bool { return t.columnOf[a.ID] != 0 }

// Row gives the table and the row of an instance that exists.
func (s *View) Row(h Handle) (*table, int32) {
	t := s.thing(h)
	return t.table, t.row
}

// ActualRow is Row for [RowData], which knows of no overlay. The row of a ghost is -1.
func (s *View) ActualRow(h Handle) (*table, int32) {
	if t := s.things.at(h.index()); t.self == h && t.table != nil {
		return t.table, t.row
	}
	return s.thing(h).table, -1
}

// Stored gives an attribute's value if the instance or the stock stores it, and doesn't derive it.
func (s *View) Stored(h Handle, a *model.Attribute) (model.Value, bool) {
	if h < 0 {
		return s.Class(h).Attributes.Get(a)
	} else if t := s.thing(h); t.table.columnOf[a.ID] > 0 {
		return t.table.columns[t.table.columnOf[a.ID]-1][t.row], true
	}
	return 0, false
}

// tableFor gives the table for instances of a class with those attributes.
func (s *Store) tableFor(class *model.Class, values model.Settings) *table {
	for _, t := range s.tables[class.ID] {
		if slices.EqualFunc(t.attributes, values, func(a *model.Attribute, v model.Setting) bool { return a == v.Attribute }) {
			return t
		}
	}
	s.Memory.Add(4*len(s.Model.Attributes.All) + 100*len(class.Services))
	t := &table{
		class:    class,
		space:    class.Is(s.Model.Space),
		ID:       s.tableCount,
		tracked:  slices.ContainsFunc(s.trackers, func(t Tracker) bool { return t.Tracks(class) }),
		columnOf: make([]int32, len(s.Model.Attributes.All)),
		columns:  make([][]model.Value, len(values)),
	}
	for i, v := range values {
		t.attributes, t.columnOf[v.Attribute.ID] = append(t.attributes, v.Attribute), int32(i+1)
	}
	s.tables[class.ID] = append(s.tables[class.ID], t)
	s.tableCount++
	s.Owner.TableAdded(t)
	return t
}

// column returns the attribute's values by row, and whether the table has any.
func (t *table) column(a *model.Attribute) ([]model.Value, bool) {
	if i := t.columnOf[a.ID]; i > 0 {
		return t.columns[i-1], true
	}
	return nil, false
}

func (t *table) add(h Handle, values model.Settings) (row int32) {
	for i, v := range values {
		t.columns[i] = push(t.columns[i], v.Value)
	}
	for _, data := range t.attached {
		data.AppendRow()
	}
	t.rows = push(t.rows, h)
	return int32(len(t.rows) - 1)
}

// push is append that doubles a full list, however long. That copies far less.
func push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, 2*len(list)+4), list...)
	}
	return append(list, item)
}

// vacateRow takes an instance out of its table. Rows keep their places until the
// change is certain, so that it can be taken back.
func (s *Store) vacateRow(h Handle) {
	t := s.thing(h)
	table, row := t.table, t.row
	table.rows[row], t.table = 0, nil
	s.Undo.onUndo(func() {
		t := s.thing(h)
		table.rows[row], t.table, t.row = h, table, row
	})
	s.Undo.onCommit(func() {
		if table.holes = append(table.holes, row); len(table.holes) == 1 {
			s.holed = append(s.holed, table)
		}
	})
}

func (s *Store) closeHoles() {
	for _, t := range s.holed {
		slices.Sort(t.holes)
		for _, row := range slices.Backward(t.holes) {
			s.dropRow(t, row)
		}
		t.holes = t.holes[:0]
	}
	s.holed = s.holed[:0]
}

// dropRow fills the row's place with the table's last row.
func (s *Store) dropRow(t *table, row int32) {
	s.trackLayout(t)
	for i := range t.columns {
		t.columns[i] = swapOut(t.columns[i], row)
	}
	for _, data := range t.attached {
		data.RemoveRow(row)
	}
	if t.rows = swapOut(t.rows, row); int(row) < len(t.rows) {
		s.thing(t.rows[row]).row = row
	}
}

func swapOut[T any](list []T, i int32) []T {
	list[i] = list[len(list)-1]
	return list[:len(list)-1]
}

// Get reads an attribute of something that exists, if it has it.
func (s *Evaluator) Get(h Handle, a *model.Attribute) (model.Value, bool) {
	v, err := s.read(h, a, nil)
	return v, err == nil
}

// read is Get that says why there is no value. The rule, if any, pays for the work.
func (s *Evaluator) read(h Handle, a *model.Attribute, rule *model.Service) (model.Value, error) {
	if v, ok := s.Stored(h, a); ok {
		return v, nil
	}
	return s.derive(h, a, rule)
}

func (s *Evaluator) derive(h Handle, a *model.Attribute, rule *model.Service) (model.Value, error) {
	formula := s.Class(h).Formula(a)
	if formula == nil {
		return 0, errLacks
	}
	v, err := s.Eval(formula, &Env{Roles: [model.Roles]Handle{model.Self: h}, Rule: rule})
	if err != nil {
		return 0, err
	}
	return a.Clamp(v), nil
}

// Attributes lists the stored attributes of something that exists.
func (s *View) Attributes(h Handle) model.Settings {
	if h < 0 {
		return s.Class(h).Attributes
	}
	t := s.thing(h)
	values := make(model.Settings, len(t.table.attributes))
	for i, a := range t.table.attributes {
		values[i] = model.Setting{Attribute: a, Value: t.table.columns[i][t.row]}
	}
	return values
}

// set changes an attribute that the instance has.
func (s *Store) set(h Handle, a *model.Attribute, v model.Value) {
	t := s.thing(h)
	table, row := t.table, t.row
	column, _ := table.column(a)
	old := column[row]
	if v = a.Clamp(v); v == old {
		return
	}
	column[row] = v
	if s.Undo.depth > 0 {
		s.Undo.onUndo(func() {
			column, _ := table.column(a)
			column[row] = old
		})
	}
	s.Changes.Note(AttributeTopic(a), h)
	if !s.Events.MuteChanges || a.Type != model.Number {
		s.Emit(Event{Kind: Changed, Subject: s.ID(h), Attribute: a, Old: old, New: v})
		s.Owner.ChangeEmitted(h, a, v)
	}
}

// OfClass yields the instances of exactly that class, in no useful order.
func (s *View) OfClass(class *model.Class) iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		for _, t := range s.tables[class.ID] {
			for _, h := range t.rows {
				if h != 0 && h != s.Outside && !yield(h) {
					return
				}
			}
		}
		for _, h := range s.overlay.Ghosts() {
			if s.Class(h) == class && !yield(h) {
				return
			}
		}
	}
}

// Members lists the instances of a class and its descendants, oldest first. A
// nil class means all.
func (s *View) Members(class *model.Class) []Handle {
	family := s.Model.Classes.All
	if class != nil {
		family = class.Family
	}
	var list []Handle
	for _, c := range family {
		list = slices.AppendSeq(list, s.OfClass(c))
	}
	slices.SortFunc(list, s.CompareAge)
	return list
}

func (s *View) CompareAge(a, b Handle) int { return cmp.Compare(s.Age(a), s.Age(b)) }
