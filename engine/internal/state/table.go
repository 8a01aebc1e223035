package state

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

// Table holds the instances of one class that have one set of attributes, each
// attribute's values in a column.
type Table struct {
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
	rowBytes   int      // See rowBytes.
	attached   []RowData
}

// RowData is kept by somebody else for each row of a table.
type RowData interface {
	AppendRow()
	// RemoveRow moves the last row into the place of another.
	RemoveRow(row int32)
}

// Attach has data follow the rows of a table that is still empty.
func (t *Table) Attach(rows RowData) { t.attached = append(t.attached, rows) }

// Class is that of all the table's instances.
func (t *Table) Class() *model.Class { return t.class }

// Rows has the instance in each row, or none where one has just left. It is only for reading.
func (t *Table) Rows() []Handle { return t.rows }

// Compare orders tables by what they are for, and not by when they were made.
func (t *Table) Compare(other *Table) int {
	return cmp.Or(t.class.ID-other.class.ID, slices.Compare(t.columnOf, other.columnOf))
}

// Has reports whether the table stores an attribute.
func (t *Table) Has(a *model.Attribute) bool { return t.columnOf[a.ID] != 0 }

// Row gives the table and the row of an instance that exists.
func (s *View) Row(h Handle) (*Table, int32) {
	t := s.thing(h)
	return t.table, t.row
}

// ActualRow is Row for [RowData], which knows of no overlay. The row of a ghost is -1.
func (s *View) ActualRow(h Handle) (*Table, int32) {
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

// TableFor gives the table for instances of a class with those attributes.
func (s *Store) TableFor(class *model.Class, values model.Settings) *Table {
	for _, t := range s.tables[class.ID] {
		if slices.EqualFunc(t.attributes, values, func(a *model.Attribute, v model.Setting) bool { return a == v.Attribute }) {
			return t
		}
	}
	s.Memory.Add(4*len(s.Model.Attributes.All) + 100*len(class.Services))
	t := &Table{
		rowBytes: rowBytes(class, values),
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

// Column returns the attribute's values by row, and whether the table has any.
func (t *Table) Column(a *model.Attribute) ([]model.Value, bool) {
	if i := t.columnOf[a.ID]; i > 0 {
		return t.columns[i-1], true
	}
	return nil, false
}

func (t *Table) add(h Handle, values model.Settings) (row int32) {
	for i, v := range values {
		t.columns[i] = lists.Push(t.columns[i], v.Value)
	}
	for _, data := range t.attached {
		data.AppendRow()
	}
	t.rows = lists.Push(t.rows, h)
	return int32(len(t.rows) - 1)
}

// vacateRow takes an instance out of its table. Rows keep their places until the
// change is certain, so that it can be taken back.
func (s *Store) vacateRow(h Handle) {
	t := s.thing(h)
	table, row := t.table, t.row
	table.rows[row], t.table = 0, nil
	s.Undo.OnUndo(func() {
		t := s.thing(h)
		table.rows[row], t.table, t.row = h, table, row
	})
	s.Undo.OnCommit(func() {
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
func (s *Store) dropRow(t *Table, row int32) {
	s.trackLayout(t)
	for i := range t.columns {
		t.columns[i] = lists.SwapOut(t.columns[i], row)
	}
	for _, data := range t.attached {
		data.RemoveRow(row)
	}
	if t.rows = lists.SwapOut(t.rows, row); int(row) < len(t.rows) {
		s.thing(t.rows[row]).row = row
	}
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

// EachAttribute yields what [View.Attributes] lists of an instance.
func (s *View) EachAttribute(h Handle) iter.Seq2[*model.Attribute, model.Value] {
	return func(yield func(*model.Attribute, model.Value) bool) {
		t := s.thing(h)
		for i, a := range t.table.attributes {
			if !yield(a, t.table.columns[i][t.row]) {
				return
			}
		}
	}
}

// Set changes an attribute that the instance has.
func (s *Store) Set(h Handle, a *model.Attribute, v model.Value) {
	t := s.thing(h)
	table, row := t.table, t.row
	column, _ := table.Column(a)
	old := column[row]
	if v = a.Clamp(v); v == old {
		return
	}
	column[row] = v
	if s.Undo.depth > 0 {
		s.Undo.OnUndo(func() {
			column, _ := table.Column(a)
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

// CompareAge orders things oldest first.
func (s *View) CompareAge(a, b Handle) int { return cmp.Compare(s.Age(a), s.Age(b)) }

// ValuePointer finds a value's address, which is good until [Tracker.LayoutChanged] is called.
func (s *View) ValuePointer(h Handle, a *model.Attribute, substance *model.Class) *model.Value {
	if h <= 0 {
		return nil
	} else if t := s.thing(h); a != nil {
		if column, ok := t.table.Column(a); ok {
			return &column[t.row]
		}
	} else if st := s.stack(h, substance); st != nil {
		return (*model.Value)(&st.count)
	}
	return nil
}
