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
	class      *model.Class
	space      bool
	takesPart  bool // In some process.
	attributes []*model.Attribute
	columnOf   []int32 // By attribute: its column's index plus one, or 0.
	columns    [][]model.Value
	rows       []Handle // None where an instance has just left.
	holes      []int32  // Those rows.
	autos      []*auto
}

func (s *State) tableFor(class *model.Class, values model.Settings) *table {
	for _, t := range s.tables[class.ID] {
		if slices.EqualFunc(t.attributes, values, func(a *model.Attribute, v model.Setting) bool { return a == v.Attribute }) {
			return t
		}
	}
	s.Memory.Add(4*len(s.Model.Attributes.All) + 100*len(class.Services))
	t := &table{
		class:     class,
		space:     class.Is(s.Model.Space),
		takesPart: takesPart(s.Model, class),
		columnOf:  make([]int32, len(s.Model.Attributes.All)),
		columns:   make([][]model.Value, len(values)),
	}
	for i, v := range values {
		t.attributes, t.columnOf[v.Attribute.ID] = append(t.attributes, v.Attribute), int32(i+1)
	}
	s.tables[class.ID] = append(s.tables[class.ID], t)
	s.automate(t)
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
	for _, a := range t.autos {
		if !a.plain {
			a.rows = push(a.rows, autoRow{})
		}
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
func (s *State) vacateRow(h Handle) {
	t := s.thing(h)
	table, row := t.table, t.row
	table.rows[row], t.table = 0, nil
	s.onUndo(func() {
		t := s.thing(h)
		table.rows[row], t.table, t.row = h, table, row
	})
	s.onCommit(func() {
		if table.holes = append(table.holes, row); len(table.holes) == 1 {
			s.holed = append(s.holed, table)
		}
	})
}

func (s *State) closeHoles() {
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
func (s *State) dropRow(t *table, row int32) {
	s.unbind(t)
	for i := range t.columns {
		t.columns[i] = swapOut(t.columns[i], row)
	}
	for _, a := range t.autos {
		if !a.plain {
			a.rows = swapOut(a.rows, row)
		}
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
func (s *State) Get(h Handle, a *model.Attribute) (model.Value, bool) {
	v, err := s.read(h, a, nil)
	return v, err == nil
}

// read is Get that says why there is no value. The rule, if any, pays for the work.
func (s *State) read(h Handle, a *model.Attribute, rule *model.Service) (model.Value, error) {
	if h < 0 {
		if v, ok := s.Class(h).Attributes.Get(a); ok {
			return v, nil
		}
	} else if t := s.thing(h); t.table.columnOf[a.ID] > 0 {
		return t.table.columns[t.table.columnOf[a.ID]-1][t.row], nil
	}
	return s.derive(h, a, rule)
}

func (s *State) derive(h Handle, a *model.Attribute, rule *model.Service) (model.Value, error) {
	formula := s.Class(h).Formula(a)
	if formula == nil {
		return 0, errLacks
	}
	v, err := s.Eval(formula, &Env{Roles: [model.Roles]Handle{model.Self: h}, service: rule})
	if err != nil {
		return 0, err
	}
	return a.Clamp(v), nil
}

// Attributes lists the stored attributes of something that exists.
func (s *State) Attributes(h Handle) model.Settings {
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
func (s *State) set(h Handle, a *model.Attribute, v model.Value) {
	t := s.thing(h)
	table, row := t.table, t.row
	column, _ := table.column(a)
	old := column[row]
	if v = a.Clamp(v); v == old {
		return
	}
	column[row] = v
	if s.depth > 0 {
		s.onUndo(func() {
			column, _ := table.column(a)
			column[row] = old
		})
	}
	s.changed(topic(a.ID)+firstAttribute, h)
	if !s.quiet || a.Type != model.Number {
		s.Emit(Event{Kind: Changed, Subject: s.ID(h), Attribute: a, Old: old, New: v})
		s.noteReported(h, a, v)
	}
}

// OfClass yields the instances of exactly that class, in no useful order.
func (s *State) OfClass(class *model.Class) iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		for _, t := range s.tables[class.ID] {
			for _, h := range t.rows {
				if h != 0 && h != s.Outside && !yield(h) {
					return
				}
			}
		}
	}
}

// Members lists the instances of a class and its descendants, oldest first. A
// nil class means all.
func (s *State) Members(class *model.Class) []Handle {
	family := s.Model.Classes.All
	if class != nil {
		family = class.Family
	}
	var list []Handle
	for _, c := range family {
		list = slices.AppendSeq(list, s.OfClass(c))
	}
	slices.SortFunc(list, s.older)
	return list
}

func (s *State) older(a, b Handle) int { return cmp.Compare(s.Age(a), s.Age(b)) }
