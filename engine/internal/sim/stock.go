package sim

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/kbd/kbd/engine/internal/model"
)

// stack is the stock of one class in one holder. Its items are alike but for
// their ages, which give them ids, so it keeps just runs of ages, oldest first.
// A substance has no items, and so no runs.
type stack struct {
	class *model.Class
	count int64
	runs  []AgeRange
}

type AgeRange struct{ first, count int64 }

// itemID is the id of an item of stock, or empty for a substance.
func itemID(class *model.Class, age int64) string {
	if class.Unit != nil {
		return ""
	}
	return class.Name + "#" + strconv.FormatInt(age, 10)
}

// stockHandle stands for the oldest item of a stack, so that an expression can
// look at it. It is good only until the next change.
func stockHandle(holder Handle, class *model.Class) Handle {
	return -(Handle(class.ID)<<32 | Handle(holder.index()))
}

func (s *View) decodeStock(h Handle) (holder Handle, class *model.Class) {
	return s.thing(-h).self, s.Model.Classes.All[-h>>32]
}

func (s *View) stack(holder Handle, class *model.Class) *stack {
	for _, st := range s.thing(holder).stacks {
		if st.class == class {
			return st
		}
	}
	return nil
}

// Stock lists a holder's stacks, in the order of their classes.
func (s *View) Stock(holder Handle) (list []model.Stock) {
	for _, st := range s.thing(holder).stacks {
		list = append(list, model.Stock{Class: st.class, Count: st.count})
	}
	return list
}

// StockHolders lists who has a stack of exactly that class, oldest first.
func (s *View) StockHolders(class *model.Class) []Handle {
	return slices.SortedFunc(s.holdersOf(class), s.CompareAge)
}

// Amount counts what lies directly in the holder of a class and its descendants,
// in the class's grains.
func (s *View) Amount(holder Handle, class *model.Class) int64 {
	if holder < 0 {
		return 0
	}
	var n int64
	if class.Unit == nil {
		n = int64(len(s.Contents(holder, class)))
	}
	for _, st := range s.thing(holder).stacks {
		if st.class.Is(class) {
			n += st.count
		}
	}
	return n
}

func (s *Store) addRun(holder Handle, class *model.Class, r AgeRange) {
	s.insertRun(holder, class, r)
	s.Undo.onUndo(func() { s.cutRun(holder, class, r) })
	s.Changes.Note(TopicContents, holder)
}

func (s *Store) takeRun(holder Handle, class *model.Class, r AgeRange) {
	s.cutRun(holder, class, r)
	s.Undo.onUndo(func() { s.insertRun(holder, class, r) })
	s.Changes.Note(TopicContents, holder)
}

// find gives the index of the last run that starts at or before the age, or -1.
func (st *stack) find(age int64) int {
	i, exact := slices.BinarySearchFunc(st.runs, age, func(r AgeRange, age int64) int { return cmp.Compare(r.first, age) })
	if exact {
		return i
	}
	return i - 1
}

func (s *Store) insertRun(holder Handle, class *model.Class, r AgeRange) {
	st := s.stack(holder, class)
	if st == nil {
		st = &stack{class: class}
		s.trackLayout(s.thing(holder).table)
		s.index.markMoved(holder)
		x := s.edit(holder)
		x.stacks = append(x.stacks, st)
		slices.SortFunc(x.stacks, func(a, b *stack) int { return a.class.ID - b.class.ID })
		if s.stocked[class.ID] == nil {
			s.stocked[class.ID] = map[Handle]struct{}{}
		}
		s.stocked[class.ID][holder] = struct{}{}
	}
	if st.count += r.count; class.Unit != nil {
		return
	}
	from := st.find(r.first) + 1
	to := from
	if to < len(st.runs) && st.runs[to].first == r.first+r.count {
		r.count += st.runs[to].count
		to++
	}
	if from > 0 && st.runs[from-1].first+st.runs[from-1].count == r.first {
		from--
		r = AgeRange{st.runs[from].first, st.runs[from].count + r.count}
	}
	st.runs = slices.Replace(st.runs, from, to, r)
}

// cutRun takes out a run that lies within one of the stack's.
func (s *Store) cutRun(holder Handle, class *model.Class, r AgeRange) {
	st := s.stack(holder, class)
	if st.count -= r.count; st.count == 0 {
		s.edit(holder).stacks = without(s.thing(holder).stacks, st)
		delete(s.stocked[class.ID], holder)
		s.trackLayout(s.thing(holder).table)
		s.index.markMoved(holder)
		return
	}
	if class.Unit != nil {
		return
	}
	i := st.find(r.first)
	old, end := st.runs[i], r.first+r.count
	rest := []AgeRange{{old.first, r.first - old.first}, {end, old.first + old.count - end}}
	st.runs = slices.Replace(st.runs, i, i+1, slices.DeleteFunc(rest, func(r AgeRange) bool { return r.count == 0 })...)
}

// instantiate makes an instance of one item of stock, with the id that it had.
func (s *Store) instantiate(holder Handle, class *model.Class, age int64) Handle {
	s.takeRun(holder, class, AgeRange{age, 1})
	h := s.allocate("", s.tableFor(class, class.Attributes), class.Attributes, age)
	s.put(h, Spot{holder: holder})
	return h
}

// SingleOut finds an instance by id, making one of an item of stock if need be.
// It gives none for an unknown id.
func (s *Store) SingleOut(id string) Handle {
	name, age := splitGenerated(id)
	class := s.Model.Classes.Get(name)
	if h := s.Lookup(id); h != 0 || class == nil {
		return h
	}
	for holder := range s.stocked[class.ID] {
		st := s.stack(holder, class)
		if i := st.find(age); i >= 0 && age < st.runs[i].first+st.runs[i].count {
			return s.instantiate(holder, class, age)
		}
	}
	return 0
}

// Pick finds the oldest thing of a class directly in the holder that fits,
// singling it out if it is stock. It gives none if nothing fits.
func (s *Store) Pick(holder Handle, class *model.Class, fits func(Handle) bool) Handle {
	choices := s.Contents(holder, class)
	for _, st := range s.thing(holder).stacks {
		if st.class.Is(class) && st.class.Unit == nil {
			choices = append(choices, stockHandle(holder, st.class))
		}
	}
	slices.SortFunc(choices, s.CompareAge)
	for _, h := range choices {
		if !fits(h) {
			continue
		}
		if h < 0 {
			return s.instantiate(holder, s.Class(h), s.Age(h))
		}
		return h
	}
	return 0
}

// lot is an instance, or a run of stock, in some holder.
type lot struct {
	AgeRange
	instance Handle
	class    *model.Class
}

// lots lists the n oldest things of a class in the holder that fit, or fewer if
// it has no more. A nil class or fits means any, and a negative n all.
func (s *View) lots(holder Handle, class *model.Class, n int64, fits func(Handle) bool) []lot {
	var all []lot
	if n == 0 {
		return nil
	}
	for _, h := range s.Contents(holder, class) {
		if fits == nil || fits(h) {
			all = append(all, lot{AgeRange{s.Age(h), 1}, h, s.Class(h)})
		}
	}
	for _, st := range s.thing(holder).stacks {
		if class != nil && !st.class.Is(class) || fits != nil && !fits(stockHandle(holder, st.class)) {
			continue
		}
		if st.class.Unit != nil {
			all = append(all, lot{AgeRange: AgeRange{count: st.count}, class: st.class})
		}
		for i := 0; i < len(st.runs) && int64(i) != n; i++ {
			all = append(all, lot{AgeRange: st.runs[i], class: st.class})
		}
	}
	slices.SortStableFunc(all, func(a, b lot) int { return cmp.Compare(a.first, b.first) })
	for i := 0; i < len(all) && n >= 0; i++ {
		if all[i].count >= n {
			all[i].count = n
			return all[:i+1]
		}
		n -= all[i].count
	}
	return all
}

// moveLot takes a lot to another holder. Stock that lands in a space becomes
// instances, since each has a position there.
func (mv *Movement) moveLot(l lot, from, holder Handle, at model.Point, into string) error {
	s := mv.sim
	if l.instance != 0 {
		return mv.move(l.instance, holder, at, into)
	}
	to, err := mv.spotIn(holder, at, into, l.class, l.count, 0)
	if err == nil {
		err = s.Lifecycle.checkLimits(l.class, l.count, to)
	}
	if err != nil {
		return err
	}
	if s.Lifecycle.isStock(l.class, to) {
		s.Store.takeRun(from, l.class, l.AgeRange)
		s.Store.addRun(holder, l.class, l.AgeRange)
		s.Emit(Event{Kind: Moved, Subject: itemID(l.class, l.first), Class: l.class, Quantity: l.class.Amount(l.count), From: s.ID(from), To: s.ID(holder)})
		return nil
	}
	for i := range l.count {
		if err := mv.moveTo(s.Store.instantiate(from, l.class, l.first+i), to); err != nil {
			return err
		}
	}
	return nil
}

func (mv *Movement) removeLot(l lot, from Handle) error {
	s := mv.sim
	if l.instance != 0 {
		return s.Lifecycle.Remove(l.instance)
	}
	s.Store.takeRun(from, l.class, l.AgeRange)
	s.Emit(Event{Kind: Removed, Subject: itemID(l.class, l.first), Class: l.class, Quantity: l.class.Amount(l.count), From: s.ID(from)})
	return nil
}

// StacksOf yields each stack of exactly that class, in no useful order, as [View.StackOf] names it.
func (s *View) StacksOf(class *model.Class) iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		for holder := range s.holdersOf(class) {
			if !yield(stockHandle(holder, class)) {
				return
			}
		}
	}
}

// holdersOf yields who has a stack of exactly that class, in no useful order.
func (s *View) holdersOf(class *model.Class) iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		var restocked []Handle
		if s.overlay != nil {
			restocked = s.overlay.restocked
		} else if len(s.stocked[class.ID]) == 0 {
			return
		}
		for holder := range s.stocked[class.ID] {
			if !slices.Contains(restocked, holder) && !yield(holder) {
				return
			}
		}
		for _, holder := range restocked {
			if s.stack(holder, class) != nil && !yield(holder) {
				return
			}
		}
	}
}

// StackCount is how many different classes a holder has stock of.
func (s *View) StackCount(holder Handle) int { return len(s.thing(holder).stacks) }
