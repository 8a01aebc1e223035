package state

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

// stack is the stock of one class in one holder. Its items are alike but for
// their ages, which give them ids, so it keeps just runs of ages, oldest first.
// A substance has no items, and so no runs.
type stack struct {
	class *model.Class
	count int64
	runs  []AgeRange
}

// AgeRange is some items of stock with ages in a row or, for a substance, just an amount.
type AgeRange struct{ First, Count int64 }

// ItemID is the id of an item of stock, or empty for a substance.
func ItemID(class *model.Class, age int64) string {
	if class.Unit != nil {
		return ""
	}
	var digits [20]byte // On the stack, so that the id takes one allocation.
	return class.Name + "#" + string(strconv.AppendInt(digits[:0], age, 10))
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

// AddRun adds stock to a holder.
func (s *Store) AddRun(holder Handle, class *model.Class, r AgeRange) {
	s.InsertRun(holder, class, r)
	s.Undo.OnUndo(func() { s.cutRun(holder, class, r) })
	s.Changes.Note(TopicContents, holder)
}

// TakeRun removes stock that the holder has.
func (s *Store) TakeRun(holder Handle, class *model.Class, r AgeRange) {
	s.noteLoss(class)
	s.cutRun(holder, class, r)
	s.Undo.OnUndo(func() { s.InsertRun(holder, class, r) })
	s.Changes.Note(TopicContents, holder)
}

// find gives the index of the last run that starts at or before the age, or -1.
func (st *stack) find(age int64) int {
	i, exact := slices.BinarySearchFunc(st.runs, age, func(r AgeRange, age int64) int { return cmp.Compare(r.First, age) })
	if exact {
		return i
	}
	return i - 1
}

// InsertRun is AddRun for loading: it has no undo, and tells nobody.
func (s *Store) InsertRun(holder Handle, class *model.Class, r AgeRange) {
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
	if st.count += r.Count; class.Unit != nil {
		return
	}
	from := st.find(r.First) + 1
	to := from
	if to < len(st.runs) && st.runs[to].First == r.First+r.Count {
		r.Count += st.runs[to].Count
		to++
	}
	if from > 0 && st.runs[from-1].First+st.runs[from-1].Count == r.First {
		from--
		r = AgeRange{st.runs[from].First, st.runs[from].Count + r.Count}
	}
	st.runs = slices.Replace(st.runs, from, to, r)
}

// cutRun takes out a run that lies within one of the stack's.
func (s *Store) cutRun(holder Handle, class *model.Class, r AgeRange) {
	st := s.stack(holder, class)
	if st.count -= r.Count; st.count == 0 {
		s.edit(holder).stacks = lists.Without(s.thing(holder).stacks, st)
		delete(s.stocked[class.ID], holder)
		s.trackLayout(s.thing(holder).table)
		s.index.markMoved(holder)
		return
	}
	if class.Unit != nil {
		return
	}
	i := st.find(r.First)
	old, end := st.runs[i], r.First+r.Count
	rest := []AgeRange{{old.First, r.First - old.First}, {end, old.First + old.Count - end}}
	st.runs = slices.Replace(st.runs, i, i+1, slices.DeleteFunc(rest, func(r AgeRange) bool { return r.Count == 0 })...)
}

// Instantiate makes an instance of one item of stock, with the id that it had.
func (s *Store) Instantiate(holder Handle, class *model.Class, age int64) Handle {
	s.TakeRun(holder, class, AgeRange{age, 1})
	h := s.Allocate("", s.TableFor(class, class.Attributes), class.Attributes, age)
	s.Put(h, Spot{Holder: holder})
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
		if i := st.find(age); i >= 0 && age < st.runs[i].First+st.runs[i].Count {
			return s.Instantiate(holder, class, age)
		}
	}
	return 0
}

// Pick finds the oldest thing of a class, or of any if that is nil, directly in the holder that fits,
// singling it out if it is stock. It gives none if nothing fits.
func (s *Store) Pick(holder Handle, class *model.Class, fits func(Handle) bool) Handle {
	choices := s.Contents(holder, class)
	for _, st := range s.thing(holder).stacks {
		if (class == nil || st.class.Is(class)) && st.class.Unit == nil {
			choices = append(choices, stockHandle(holder, st.class))
		}
	}
	slices.SortFunc(choices, s.CompareAge)
	for _, h := range choices {
		if !fits(h) {
			continue
		}
		if h < 0 {
			return s.Instantiate(holder, s.Class(h), s.Age(h))
		}
		return h
	}
	return 0
}

// Lot is an instance, or a run of stock, in some holder.
type Lot struct {
	AgeRange
	Instance Handle
	Class    *model.Class
}

// Lots lists the n oldest things of a class in the holder that fit, or fewer if
// it has no more. A nil class or fits means any, and a negative n all.
func (s *View) Lots(holder Handle, class *model.Class, n int64, fits func(Handle) bool) []Lot {
	var all []Lot
	if n == 0 {
		return nil
	}
	for _, h := range s.Contents(holder, class) {
		if fits == nil || fits(h) {
			all = append(all, Lot{AgeRange{s.Age(h), 1}, h, s.Class(h)})
		}
	}
	for _, st := range s.thing(holder).stacks {
		if class != nil && !st.class.Is(class) || fits != nil && !fits(stockHandle(holder, st.class)) {
			continue
		}
		if st.class.Unit != nil {
			all = append(all, Lot{AgeRange: AgeRange{Count: st.count}, Class: st.class})
		}
		for i := 0; i < len(st.runs) && int64(i) != n; i++ {
			all = append(all, Lot{AgeRange: st.runs[i], Class: st.class})
		}
	}
	slices.SortStableFunc(all, func(a, b Lot) int { return cmp.Compare(a.First, b.First) })
	for i := 0; i < len(all) && n >= 0; i++ {
		if all[i].Count >= n {
			all[i].Count = n
			return all[:i+1]
		}
		n -= all[i].Count
	}
	return all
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

// Population tells how many instances of exactly that class there are, at most, and
// how many holders have stock of it.
func (s *View) Population(class *model.Class) (instances, stockists int) {
	for _, t := range s.tables[class.ID] {
		instances += len(t.rows)
	}
	stockists = len(s.stocked[class.ID])
	if s.overlay != nil {
		more, moreStockists := s.overlay.population(class)
		return instances + more, stockists + moreStockists
	}
	return instances, stockists
}

// TotalStock counts all the stock of exactly that class, up to the limit of a number.
func (s *View) TotalStock(class *model.Class) (total int64) {
	for stock := range s.StacksOf(class) {
		total = min(total+s.Count(stock), int64(model.Limit))
	}
	return total
}

// StockOf counts a holder's stock of exactly that class.
func (s *View) StockOf(holder Handle, class *model.Class) int64 {
	if st := s.stack(holder, class); st != nil {
		return st.count
	}
	return 0
}

// StockLots lists a holder's stock, without its instances.
func (s *View) StockLots(h Handle) (lots []Lot) {
	for _, st := range s.thing(h).stacks {
		if st.class.Unit != nil {
			lots = append(lots, Lot{AgeRange: AgeRange{Count: st.count}, Class: st.class})
		}
		for _, r := range st.runs {
			lots = append(lots, Lot{AgeRange: r, Class: st.class})
		}
	}
	return lots
}

// StackOf stands for a holder's stock of exactly that class, until the next change.
func (s *View) StackOf(holder Handle, class *model.Class) Handle { return stockHandle(holder, class) }

// Count is how many things a handle stands for.
func (s *View) Count(h Handle) int64 {
	if h < 0 {
		return s.stack(s.decodeStock(h)).count
	}
	return 1
}

// SingleOutOf is [Store.SingleOut] for an item that is stock of one of the holders.
func (s *Store) SingleOutOf(holders []Handle, id string) Handle {
	name, age := splitGenerated(id)
	class := s.Model.Classes.Get(name)
	if h := s.Lookup(id); h != 0 || class == nil {
		return h
	}
	for _, holder := range holders {
		if !s.Exists(holder) {
			continue
		}
		if st := s.stack(holder, class); st != nil {
			if i := st.find(age); i >= 0 && age < st.runs[i].First+st.runs[i].Count {
				return s.Instantiate(holder, class, age)
			}
		}
	}
	return 0
}

// Held lists what lies directly in the holder, oldest first: the instances of a
// class, or of any if it is nil, and the oldest item of each stack.
func (s *View) Held(holder Handle, class *model.Class) []Handle {
	list := append(s.Contents(holder, class), s.Stacks(holder, class)...)
	slices.SortFunc(list, s.CompareAge)
	return list
}

// Stacks lists the oldest item of each of the holder's stacks of a class, or of
// any if it is nil. A substance has no items. The handles are good until the stacks change.
func (s *View) Stacks(holder Handle, class *model.Class) (list []Handle) {
	if holder < 0 {
		return nil
	}
	for _, stock := range s.Stock(holder) {
		if stock.Class.Unit == nil && (class == nil || stock.Class.Is(class)) {
			list = append(list, stockHandle(holder, stock.Class))
		}
	}
	return list
}
