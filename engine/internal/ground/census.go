package ground

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

const (
	// infinite is farther than anything.
	infinite = model.Value(planner.Never)
	// maxCounted is how many holders' stock a pruned search adds up.
	maxCounted = 24
	// lookAhead is how many times farther than the horizon a census looks for its
	// next thing, so that the horizon can widen by as much at once.
	lookAhead = 8
)

// classTable has a census for each class that the search has looked at.
type classTable struct {
	g      *grounder
	byID   []*census
	used   []*census      // Those that aren't nil.
	opened []*census      // Those whose things are being admitted.
	absent []*model.Class // Those that were looked for, and have no things.
	// unoffered has the services that would have been active for those.
	unoffered []*model.Service
	metBusy   bool          // Whether any census is busy.
	found     []state.Found // Scratch.
}

func (ct *classTable) emptied() classTable {
	for _, c := range ct.used {
		ct.byID[c.class.ID] = nil
	}
	return classTable{byID: ct.byID, used: emptied(ct.used), opened: emptied(ct.opened), absent: ct.absent[:0], unoffered: ct.unoffered[:0], found: ct.found}
}

// census is the things of exactly one class. They are admitted nearest first, as
// the horizon widens, and those far beyond it are never looked at.
type census struct {
	class      *model.Class
	counted    token // For counted things as the class makes them.
	tokens     []*token
	dependency // Of tokens.
	offers     []offer
	following  following
	family     following // Set once all its descendants are followed.

	supply   model.Value
	supplied bool
	sizes    []int64 // How many grains of it the planner has asked for at a time.

	open bool
	// waiting has all that isn't admitted, up to the bound of seen.
	waiting []candidate
	seen    model.Value
	tally
}

// candidate is an instance, or a holder of stock, that has not been admitted.
type candidate struct {
	state.Found
	bound model.Value
	age   int64
}

func (c *census) plain() *token { return &c.counted }

func (ct *classTable) of(class *model.Class) *census {
	g := ct.g
	c := ct.byID[class.ID]
	if c == nil {
		g.tokens.pools++
		c = g.mem.classes.keep(census{class: class, seen: -infinite, counted: token{class: class, values: class.Attributes, mobile: true, pool: g.tokens.pools}})
		c.counted.first, c.tokens = c.plain(), g.mem.tokenLists.push(nil, c.plain())
		ct.byID[class.ID], ct.used = c, append(ct.used, c)
	}
	return c
}

// noteRead has a search depend on some classes, whose things it has looked at without admitting them.
func (ct *classTable) noteRead(classes ...*model.Class) {
	for _, class := range classes {
		if instances, _ := ct.g.view.Population(class); instances > 0 {
			ct.of(class)
		}
	}
}

// mayExist reports whether a class has instances or stock, or may get some.
func (ct *classTable) mayExist(class *model.Class) bool {
	g := ct.g
	if g.rules.Made[class.ID] {
		return true
	}
	instances, stockists := g.view.Population(class)
	if instances+stockists == 0 {
		ct.absent = append(ct.absent, class)
	}
	return instances+stockists > 0
}

// supply is the most things of exactly that class that there can be, or more.
func (ct *classTable) supply(class *model.Class) model.Value {
	g := ct.g
	if g.rules.Made[class.ID] {
		return model.Limit
	}
	instances, stockists := g.view.Population(class)
	if stockists == 0 {
		return class.Amount(int64(instances))
	} else if g.strategy.pruned && stockists > maxCounted {
		return model.Limit
	}
	c := ct.of(class)
	if !c.supplied {
		c.supply, c.supplied = class.Amount(min(int64(instances)+g.view.TotalStock(class), int64(model.Limit/class.Grain))), true
	}
	return c.supply
}

// open starts admitting the things of a class.
func (ct *classTable) open(class *model.Class) {
	g := ct.g
	c := ct.of(class)
	if c.open {
		return
	}
	c.open, ct.opened = true, append(ct.opened, c)
	for _, t := range c.tokens {
		for _, p := range t.places {
			g.relevance.queueSpill(t, p)
		}
	}
	if g.view.StockOf(g.actor, class) > 0 {
		g.tokens.discover(c.plain(), in(g.actor))
	}
	for _, h := range g.carried {
		if g.view.Class(h) == class && g.isFree(h) {
			g.tokens.discover(g.tokens.of(h), in(g.actor))
		}
	}
	ct.admit(c)
}

// boundOf is a lower bound on the cost of any plan that gets at something.
func (ct *classTable) boundOf(h state.Handle) model.Value {
	g := ct.g
	outermost := g.view.Outermost(h)
	if g.view.Class(outermost).Abstract {
		return 0
	}
	for holder := h; len(g.rules.NamedMoves) > 0 && holder != 0; holder = g.view.Holder(holder) {
		if g.isMovedByName(holder) {
			return 0
		}
	}
	return g.walks.points[0].Distance(g.view.Position(outermost)) - g.rules.Reach
}

// farthest is the bound of what lies at the edge of the request's range.
func (ct *classTable) farthest() model.Value {
	g := ct.g
	if g.request.Range > 0 {
		return max(g.request.Range-g.rules.Reach, 0)
	}
	return infinite
}

// admit takes in what has come within the horizon, as far as the breadth allows.
func (ct *classTable) admit(c *census) {
	g := ct.g
	for {
		for len(c.waiting) > 0 && c.waiting[0].bound <= g.horizon && !ct.isFull(c) {
			next := c.waiting[0]
			if c.waiting = c.waiting[1:]; ct.admitOne(c, next.Found) {
				c.admitted++
			}
		}
		switch {
		case ct.isFull(c):
			return
		case len(c.waiting) > 0:
			g.next = min(g.next, c.waiting[0].bound)
			return
		case c.seen >= ct.farthest():
			return
		case c.seen/lookAhead >= g.horizon:
			g.next = min(g.next, c.seen+1)
			return
		}
		bound := max(4*c.seen, 2*firstHorizon)
		if g.strategy.breadth > 0 {
			bound = max(2*c.seen, firstHorizon/2) // It wants only a few.
		}
		ct.look(c, min(bound, ct.farthest()))
	}
}

// isBlocked reports whether the game keeps the actor off a thing that would otherwise
// be counted among its like, where no step could tell it from them.
func (ct *classTable) isBlocked(h state.Handle) bool {
	g := ct.g
	holder := g.view.Holder(h)
	return holder != g.actor && g.forbids(nil, h, holder) && g.tokens.isCounted(h)
}

// look finds the things of a class up to a bound.
func (ct *classTable) look(c *census, bound model.Value) {
	g := ct.g
	s, radius := g.view, bound+g.rules.Reach
	if len(g.rules.NamedMoves) > 0 {
		radius = infinite // Those can be anywhere.
	}
	finds, all := s.Around(ct.found[:0], c.class, false, g.walks.points[0], radius)
	open := len(finds)
	// What is shut away comes out only if its holder is removed.
	if instances, stockists := s.Population(c.class); open < instances+stockists && (!g.strategy.assumeInitial || instances+stockists <= maxCounted) {
		var allShut bool
		finds, allShut = s.Around(finds, c.class, true, g.walks.points[0], radius)
		all = all && allShut
	} else if open < instances+stockists {
		g.gaps.leftOut |= detours
	}
	if all && len(finds) <= maxCounted {
		bound = ct.farthest()
	}
	for i, f := range finds {
		holder := f.Handle
		if !f.Stock {
			holder = s.Holder(holder)
		}
		if i >= open && (holder == g.actor || !g.canVanish(holder)) {
			continue
		}
		if b := ct.boundOf(f.Handle); b > c.seen && b <= bound {
			c.waiting = g.mem.candidates.push(c.waiting, candidate{f, b, s.Age(f.Handle)})
		} else if b > bound {
			all = false
		}
	}
	if c.seen, ct.found = bound, finds; all {
		c.seen = infinite
	}
	if g.effort -= len(finds) / 8; g.strategy.breadth > 0 {
		g.effort -= len(finds) / 4 // Its other work is so little that looking is much of it.
	}
	slices.SortFunc(c.waiting, func(a, b candidate) int {
		if a.bound != b.bound {
			return cmp.Compare(a.bound, b.bound)
		}
		return cmp.Or(cmp.Compare(a.age, b.age), cmp.Compare(model.Bool(a.Stock), model.Bool(b.Stock)))
	})
}

// members lists the instances of a class, or fails if they are too many. With
// few, it then gives the nearest, and of those the ones that have a use, if that is given and any has.
func (ct *classTable) members(class *model.Class, few bool, hasUse func(state.Handle) bool) (list []state.Handle, ok bool) {
	g := ct.g
	most, total := maxMembers, 0
	if g.strategy.pruned {
		most = maxPrunedMembers
	}
	for _, c := range class.Family {
		instances, _ := g.view.Population(c)
		total += instances
	}
	if total <= most {
		return slices.DeleteFunc(g.view.Members(class), func(h state.Handle) bool { return !g.knows(h) }), true
	} else if !few {
		return nil, false
	}
	g.gaps.note(draft{}, "ranging over so many things of class %s", class.Name)
	most = cmp.Or(2*g.strategy.breadth, most)
	for radius := 2 * firstHorizon; ; radius *= 4 {
		list, ok = list[:0], true
		for _, c := range class.Family {
			finds, all := g.view.Around(ct.found[:0], c, false, g.walks.points[0], radius+g.rules.Reach)
			for _, f := range finds {
				if near := ct.boundOf(f.Handle) <= min(radius, ct.farthest()); near && !f.Stock && g.isFree(f.Handle) && (hasUse == nil || hasUse(f.Handle)) {
					list = append(list, f.Handle)
				} else if !near {
					all = false
				}
			}
			ct.found, ok = finds, ok && all
		}
		if ok || len(list) >= most || radius >= ct.farthest() {
			break
		}
	}
	if len(list) == 0 && hasUse != nil {
		return ct.members(class, few, nil)
	}
	if ct.sortByNearness(list); len(list) >= most {
		g.gaps.leftOut |= members
	}
	return list[:min(len(list), most)], true
}

// hasCounted reports whether a class has stock, or may get new things.
func (ct *classTable) hasCounted(class *model.Class) bool {
	_, stockists := ct.g.view.Population(class)
	return ct.g.rules.Made[class.ID] || stockists > 0
}

func (ct *classTable) sortByNearness(list []state.Handle) {
	slices.SortFunc(list, func(a, b state.Handle) int {
		return cmp.Or(cmp.Compare(ct.boundOf(a), ct.boundOf(b)), cmp.Compare(ct.g.view.Age(a), ct.g.view.Age(b)))
	})
}

// mayBeCounted reports whether some things of a class may be only counted.
func (ct *classTable) mayBeCounted(class *model.Class) bool {
	g := ct.g
	_, stockists := g.view.Population(class)
	return g.rules.Made[class.ID] || stockists > 0 || class.Stacks && !g.rules.Individual[class.ID]
}

// mayRun reports whether a rule has an owner, may get one, or needs none.
func (ct *classTable) mayRun(s *model.Service) bool {
	return s.IsOwnerless() || slices.ContainsFunc(s.Classes, ct.mayExist)
}
