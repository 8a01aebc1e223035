package state

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/internal/base/lists"
)

const (
	// squareShift makes squares as wide as the grid's cells, about four metres,
	// so a thing that stays in its cell stays in its square.
	squareShift = space.CellShift
	// bucketShift makes buckets of eight squares by eight.
	bucketShift = 3
	// maxUnindexed is how many things of a class are simply gone through.
	maxUnindexed = 24
)

// ClassIndex finds the things of one class near a point, at any depth in their
// holders. It indexes a class when first asked for it. After that the world only
// notes which things have moved, and the next question brings the grids up to
// date. Several goroutines may ask at once, while the world stands still.
type ClassIndex struct {
	view  *View
	lock  sync.Mutex
	grids []atomic.Pointer[classGrid] // Two for each class: in the open, and shut away.
	inUse bool
	stale atomic.Bool
	moved []uint32
	pages []indexPage // By the index of a thing.
}

// indexPage is what the index has on one instance and its stock.
type indexPage struct {
	moved bool
	marks []entryRef
}

type entryRef struct {
	bucket *bucket
	index  int32 // Of its entry there.
}

// Found is an instance or, with Stock, a holder of stock.
type Found struct {
	Handle Handle
	Stock  bool
}

// square is a square of the ground, at every height.
type square struct{ x, y int32 }

// everywhere is the square of what is abstract.
var everywhere = square{-1 << 31, -1 << 31}

type classGrid struct {
	buckets []*bucket // Some may have emptied.
	at      map[square]*bucket
	count   int
}

// bucket is what a grid has in a square of squares.
type bucket struct {
	grid    *classGrid
	square  square
	entries []entry
}

type entry struct {
	Found
	square
}

func (p square) bucket() square { return square{p.x >> bucketShift, p.y >> bucketShift} }

func (p square) within(lo, hi square) bool {
	return lo.x <= p.x && p.x <= hi.x && lo.y <= p.y && p.y <= hi.y
}

func newClassIndex(s *View) *ClassIndex {
	return &ClassIndex{view: s, grids: make([]atomic.Pointer[classGrid], 2*len(s.Model.Classes.All))}
}

// markMoved notes that an instance has moved, changed class, or gained or lost a stack.
func (a *ClassIndex) markMoved(h Handle) {
	if a.inUse {
		a.noteMoved(h.index())
	}
}

func (a *ClassIndex) noteMoved(index uint32) {
	if p := a.page(index); !p.moved {
		if p.moved, a.moved = true, append(a.moved, index); len(a.moved) == 1 {
			a.stale.Store(true)
		}
	}
}

func (a *ClassIndex) page(index uint32) *indexPage {
	if short := int(index) + 1 - len(a.pages); short > 0 {
		a.pages = append(a.pages, make([]indexPage, short)...)
	}
	return &a.pages[index]
}

func isShut(s *View, f Found) bool {
	if f.Stock {
		return s.IsShutAway(f.Handle)
	}
	return !s.IsPart(f.Handle) && s.Holder(f.Handle) != 0 && s.IsShutAway(s.Holder(f.Handle))
}

func eachFind(s *View, class *model.Class, shut bool, visit func(Found)) {
	for h := range s.OfClass(class) {
		if f := (Found{h, false}); isShut(s, f) == shut {
			visit(f)
		}
	}
	for h := range s.holdersOf(class) {
		if f := (Found{h, true}); isShut(s, f) == shut {
			visit(f)
		}
	}
}

// Around appends to list at least the things of exactly that class within the
// radius, in no useful order: those in the open, or else those shut away. It
// reports whether that was all of them.
func (s *View) Around(list []Found, class *model.Class, shut bool, p model.Point, radius model.Value) (_ []Found, all bool) {
	if instances, stockists := s.Population(class); instances+stockists <= maxUnindexed {
		eachFind(s, class, shut, func(f Found) { list = append(list, f) })
		return list, true
	}
	had := len(list)
	if list, all = s.index.around(list, class, shut, p, radius); s.overlay != nil {
		list = append(list[:had], s.overlay.correct(list[had:], class, shut)...)
	}
	return list, all
}

func (a *ClassIndex) around(list []Found, class *model.Class, shut bool, p model.Point, radius model.Value) (_ []Found, all bool) {
	c, had := a.grid(class, shut), len(list)
	radius = min(radius, 1<<53)
	lo := a.squareOf(model.Point{p[0] - radius, p[1] - radius, p[2] - radius})
	hi := a.squareOf(model.Point{p[0] + radius, p[1] + radius, p[2] + radius})
	from, to := lo.bucket(), hi.bucket()
	gather := func(d *bucket) {
		for i := 0; d != nil && i < len(d.entries); i++ {
			if e := &d.entries[i]; e.within(lo, hi) || e.square == everywhere {
				list = append(list, e.Found)
			}
		}
	}
	// Going through a few buckets is quicker than looking one up.
	const lookUp = 8
	if (int64(to.x)-int64(from.x)+1)*(int64(to.y)-int64(from.y)+1) > int64(len(c.buckets)/lookUp) {
		for _, d := range c.buckets {
			if d.square.within(from, to) || d.square == everywhere.bucket() {
				gather(d)
			}
		}
	} else {
		gather(c.at[everywhere.bucket()])
		for x := from.x; x <= to.x; x++ {
			for y := from.y; y <= to.y; y++ {
				gather(c.at[square{x, y}])
			}
		}
	}
	return list, len(list)-had == c.count
}

func (a *ClassIndex) squareOf(p model.Point) square {
	up := a.view.Model.Up
	return square{int32(p[(up+1)%3] >> squareShift), int32(p[(up+2)%3] >> squareShift)}
}

func (a *ClassIndex) slot(class *model.Class, shut bool) *atomic.Pointer[classGrid] {
	return &a.grids[2*class.ID+int(model.Bool(shut))]
}

// grid gives a grid that is up to date.
func (a *ClassIndex) grid(class *model.Class, shut bool) *classGrid {
	slot := a.slot(class, shut)
	if c := slot.Load(); c != nil && !a.stale.Load() {
		return c
	}
	a.lock.Lock()
	defer a.lock.Unlock()
	for _, index := range a.moved {
		a.pages[index].moved = false
		a.reindex(index)
	}
	a.moved, a.inUse = a.moved[:0], true
	a.stale.Store(false)
	if slot.Load() == nil {
		c := &classGrid{at: map[square]*bucket{}}
		eachFind(a.view, class, shut, func(f Found) { a.add(c, f) })
		slot.Store(c)
	}
	return slot.Load()
}

func (a *ClassIndex) add(c *classGrid, f Found) {
	if c == nil {
		return
	}
	s, page, at := a.view, a.page(f.Handle.index()), everywhere
	if outermost := s.Outermost(f.Handle); !s.Class(outermost).Abstract {
		at = a.squareOf(s.Position(outermost))
	}
	d := c.at[at.bucket()]
	if d == nil {
		d = &bucket{grid: c, square: at.bucket()}
		c.at[d.square], c.buckets = d, append(c.buckets, d)
	}
	page.marks, d.entries = append(page.marks, entryRef{d, int32(len(d.entries))}), append(d.entries, entry{f, at})
	c.count++
}

// remove takes an entry out, and puts its bucket's last in its place.
func (a *ClassIndex) remove(m entryRef) {
	d := m.bucket
	last := entryRef{d, int32(len(d.entries) - 1)}
	marks := a.pages[d.entries[last.index].Handle.index()].marks
	marks[slices.Index(marks, last)] = m
	d.entries = lists.SwapOut(d.entries, m.index)
	d.grid.count--
}

// reindex enters afresh whatever has the index now, and all that it holds.
func (a *ClassIndex) reindex(index uint32) {
	s, page := a.view, a.page(index)
	for n := len(page.marks) - 1; n >= 0; n-- {
		a.remove(page.marks[n])
		page.marks = page.marks[:n]
	}
	t := s.things.at(index)
	if t.table == nil {
		return
	}
	if f := (Found{t.self, false}); t.self != s.Outside {
		a.add(a.slot(t.table.class, isShut(s, f)).Load(), f)
	}
	for _, st := range t.stacks {
		a.add(a.slot(st.class, s.IsShutAway(t.self)).Load(), Found{t.self, true})
	}
	for held := range s.Children(t.self) {
		a.reindex(held.index())
	}
}
