package sim

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kbd/kbd/engine/internal/model"
)

const (
	// plotShift makes plots about sixteen metres wide. Each is a whole number of
	// the grid's cells, so a thing that stays in its cell stays in its plot.
	plotShift = cellShift + 2
	// districtShift makes districts of eight plots by eight.
	districtShift = 3
	// mostUncharted is how many things of a class are simply gone through.
	mostUncharted = 24
)

// Atlas finds the things of one class near a point, at any depth in their
// holders. It charts a class when first asked for it. After that the world only
// notes which things have moved, and the next question brings the charts up to
// date. Several goroutines may ask at once, while the world stands still.
type Atlas struct {
	state  *View
	lock   sync.Mutex
	charts []atomic.Pointer[chart] // Two for each class: in the open, and shut away.
	inUse  bool
	stale  atomic.Bool
	moved  []uint32
	pages  []atlasPage // By the index of a thing.
}

// atlasPage is what the atlas has on one instance and its stock.
type atlasPage struct {
	moved bool
	marks []mark
}

type mark struct {
	district *district
	index    int32 // Of its entry there.
}

// Find is an instance or, with Stock, a holder of stock.
type Find struct {
	Handle Handle
	Stock  bool
}

// plot is a square of the ground, at every height.
type plot struct{ x, y int32 }

// everywhere is the plot of what is abstract.
var everywhere = plot{-1 << 31, -1 << 31}

type chart struct {
	districts []*district // Some may have emptied.
	at        map[plot]*district
	count     int
}

// district is what a chart has in a square of plots.
type district struct {
	chart   *chart
	square  plot
	entries []entry
}

type entry struct {
	Find
	plot
}

func (p plot) district() plot { return plot{p.x >> districtShift, p.y >> districtShift} }

func (p plot) within(lo, hi plot) bool {
	return lo.x <= p.x && p.x <= hi.x && lo.y <= p.y && p.y <= hi.y
}

func newAtlas(s *View) *Atlas {
	return &Atlas{state: s, charts: make([]atomic.Pointer[chart], 2*len(s.Model.Classes.All))}
}

// touch notes that an instance has moved, changed class, or gained or lost a stack.
func (a *Atlas) touch(h Handle) {
	if a.inUse {
		a.noteMoved(h.index())
	}
}

func (a *Atlas) noteMoved(index uint32) {
	if p := a.page(index); !p.moved {
		if p.moved, a.moved = true, append(a.moved, index); len(a.moved) == 1 {
			a.stale.Store(true)
		}
	}
}

func (a *Atlas) page(index uint32) *atlasPage {
	if short := int(index) + 1 - len(a.pages); short > 0 {
		a.pages = append(a.pages, make([]atlasPage, short)...)
	}
	return &a.pages[index]
}

// IsShutAway reports whether what lies in the holder is out of every actor's
// reach, whatever happens short of the holder's removal.
func (s *View) IsShutAway(holder Handle) bool {
	return !s.IsSpace(holder) && s.Class(holder).Exposed.IsConstant(0)
}

func isShut(s *View, f Find) bool {
	if f.Stock {
		return s.IsShutAway(f.Handle)
	}
	return !s.IsPart(f.Handle) && s.Holder(f.Handle) != 0 && s.IsShutAway(s.Holder(f.Handle))
}

// Population tells how many instances of exactly that class there are, at most, and
// how many holders have stock of it.
func (s *View) Population(class *model.Class) (instances, stockists int) {
	for _, t := range s.tables[class.ID] {
		instances += len(t.rows)
	}
	return instances, len(s.stocked[class.ID])
}

// TotalStock counts all the stock of exactly that class, up to the limit of a number.
func (s *View) TotalStock(class *model.Class) (total int64) {
	for holder := range s.stocked[class.ID] {
		total = min(total+s.stack(holder, class).count, int64(model.Limit))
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

func eachFind(s *View, class *model.Class, shut bool, visit func(Find)) {
	for h := range s.OfClass(class) {
		if f := (Find{h, false}); isShut(s, f) == shut {
			visit(f)
		}
	}
	if len(s.stocked[class.ID]) == 0 {
		return
	}
	for h := range s.stocked[class.ID] {
		if f := (Find{h, true}); isShut(s, f) == shut {
			visit(f)
		}
	}
}

// Around is [Atlas.Around].
func (s *View) Around(list []Find, class *model.Class, shut bool, p model.Point, radius model.Value) (_ []Find, all bool) {
	return s.index.Around(list, class, shut, p, radius)
}

// Around appends to list at least the things of exactly that class within the
// radius, in no useful order: those in the open, or else those shut away. It
// reports whether that was all of them.
func (a *Atlas) Around(list []Find, class *model.Class, shut bool, p model.Point, radius model.Value) (_ []Find, all bool) {
	s := a.state
	if instances, stockists := s.Population(class); instances+stockists <= mostUncharted {
		eachFind(s, class, shut, func(f Find) { list = append(list, f) })
		return list, true
	}
	c, had := a.chart(class, shut), len(list)
	radius = min(radius, 1<<53)
	lo := a.plotOf(model.Point{p[0] - radius, p[1] - radius, p[2] - radius})
	hi := a.plotOf(model.Point{p[0] + radius, p[1] + radius, p[2] + radius})
	from, to := lo.district(), hi.district()
	gather := func(d *district) {
		for i := 0; d != nil && i < len(d.entries); i++ {
			if e := &d.entries[i]; e.within(lo, hi) || e.plot == everywhere {
				list = append(list, e.Find)
			}
		}
	}
	// Going through a few districts is quicker than looking one up.
	const lookUp = 8
	if (int64(to.x)-int64(from.x)+1)*(int64(to.y)-int64(from.y)+1) > int64(len(c.districts)/lookUp) {
		for _, d := range c.districts {
			if d.square.within(from, to) || d.square == everywhere.district() {
				gather(d)
			}
		}
	} else {
		gather(c.at[everywhere.district()])
		for x := from.x; x <= to.x; x++ {
			for y := from.y; y <= to.y; y++ {
				gather(c.at[plot{x, y}])
			}
		}
	}
	return list, len(list)-had == c.count
}

func (a *Atlas) plotOf(p model.Point) plot {
	up := a.state.Model.Up
	return plot{int32(p[(up+1)%3] >> plotShift), int32(p[(up+2)%3] >> plotShift)}
}

func (a *Atlas) slot(class *model.Class, shut bool) *atomic.Pointer[chart] {
	return &a.charts[2*class.ID+int(model.Bool(shut))]
}

// chart gives a chart that is up to date.
func (a *Atlas) chart(class *model.Class, shut bool) *chart {
	slot := a.slot(class, shut)
	if c := slot.Load(); c != nil && !a.stale.Load() {
		return c
	}
	a.lock.Lock()
	defer a.lock.Unlock()
	for _, index := range a.moved {
		a.pages[index].moved = false
		a.rechart(index)
	}
	a.moved, a.inUse = a.moved[:0], true
	a.stale.Store(false)
	if slot.Load() == nil {
		c := &chart{at: map[plot]*district{}}
		eachFind(a.state, class, shut, func(f Find) { a.add(c, f) })
		slot.Store(c)
	}
	return slot.Load()
}

func (a *Atlas) add(c *chart, f Find) {
	if c == nil {
		return
	}
	s, page, at := a.state, a.page(f.Handle.index()), everywhere
	if outermost := s.Outermost(f.Handle); !s.Class(outermost).Abstract {
		at = a.plotOf(s.Position(outermost))
	}
	d := c.at[at.district()]
	if d == nil {
		d = &district{chart: c, square: at.district()}
		c.at[d.square], c.districts = d, append(c.districts, d)
	}
	page.marks, d.entries = append(page.marks, mark{d, int32(len(d.entries))}), append(d.entries, entry{f, at})
	c.count++
}

// strike takes an entry out, and puts its district's last in its place.
func (a *Atlas) strike(m mark) {
	d := m.district
	last := mark{d, int32(len(d.entries) - 1)}
	marks := a.pages[d.entries[last.index].Handle.index()].marks
	marks[slices.Index(marks, last)] = m
	d.entries = swapOut(d.entries, m.index)
	d.chart.count--
}

// rechart enters afresh whatever has the index now, and all that it holds.
func (a *Atlas) rechart(index uint32) {
	s, page := a.state, a.page(index)
	for n := len(page.marks) - 1; n >= 0; n-- {
		a.strike(page.marks[n])
		page.marks = page.marks[:n]
	}
	t := s.things.at(index)
	if t.table == nil {
		return
	}
	if f := (Find{t.self, false}); t.self != s.Outside {
		a.add(a.slot(t.table.class, isShut(s, f)).Load(), f)
	}
	for _, st := range t.stacks {
		a.add(a.slot(st.class, s.IsShutAway(t.self)).Load(), Find{t.self, true})
	}
	for held := range s.Children(t.self) {
		a.rechart(held.index())
	}
}
