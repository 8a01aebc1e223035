package ground

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

const (
	// never is farther than anything.
	never = model.Value(planner.Never)
	// mostCounted is how many holders' stock a lean search adds up.
	mostCounted = 24
	// lookAhead is how many times farther than the horizon a census looks for its
	// next thing, so that the horizon can widen by as much at once.
	lookAhead = 8
)

// census is the things of exactly one class. They are admitted nearest first, as
// the horizon widens, and those far beyond it are never looked at.
type census struct {
	class   *model.Class
	counted token // For counted things as the class makes them.
	tokens  []*token
	feed    // Of tokens.
	offers  []offer
	flows   flows
	family  flows // Set once all its descendants are followed.

	supply   model.Value
	supplied bool
	sizes    []int64 // How many grains of it the planner has asked for at a time.

	open bool
	// waiting has all that isn't admitted, up to the bound of seen.
	waiting  []sighting
	seen     model.Value
	admitted int
}

// sighting is an instance, or a holder of stock, that has not been admitted.
type sighting struct {
	state.Found
	bound model.Value
	age   int64
}

func (c *census) plain() *token { return &c.counted }

func (g *grounder) census(class *model.Class) *census {
	c := g.censuses[class.ID]
	if c == nil {
		g.pools++
		c = g.classes.keep(census{class: class, seen: -never, counted: token{class: class, values: class.Attributes, mobile: true, pool: g.pools}})
		c.counted.first, c.tokens = c.plain(), g.tokenLists.push(nil, c.plain())
		g.censuses[class.ID], g.counted = c, append(g.counted, c)
	}
	return c
}

// mayExist reports whether a class has instances or stock, or may get some.
func (g *grounder) mayExist(class *model.Class) bool {
	if g.made[class.ID] || g.wishful {
		return true
	}
	instances, stockists := g.state.Population(class)
	if instances+stockists == 0 {
		g.absent = append(g.absent, class)
	}
	return instances+stockists > 0
}

// supply is the most things of exactly that class that there can be, or more.
func (g *grounder) supply(class *model.Class) model.Value {
	if g.made[class.ID] {
		return model.Limit
	}
	instances, stockists := g.state.Population(class)
	if stockists == 0 {
		return class.Amount(int64(instances))
	} else if g.lean && stockists > mostCounted {
		return model.Limit
	}
	c := g.census(class)
	if !c.supplied {
		c.supply, c.supplied = class.Amount(min(int64(instances)+g.state.TotalStock(class), int64(model.Limit/class.Grain))), true
	}
	return c.supply
}

// survey starts admitting the things of a class.
func (g *grounder) survey(class *model.Class) {
	c := g.census(class)
	if c.open {
		return
	}
	c.open, g.surveyed = true, append(g.surveyed, c)
	for _, t := range c.tokens {
		for _, p := range t.places {
			g.queueSpill(t, p)
		}
	}
	if g.state.StockOf(g.actor, class) > 0 {
		g.discover(c.plain(), in(g.actor))
	}
	for _, h := range g.carried {
		if g.state.Class(h) == class && g.isFree(h) {
			g.discover(g.token(h), in(g.actor))
		}
	}
	g.admit(c)
}

// boundOf is a lower bound on the cost of any plan that gets at something.
func (g *grounder) boundOf(h state.Handle) model.Value {
	outermost := g.state.Outermost(h)
	if g.state.Class(outermost).Abstract {
		return 0
	}
	for holder := h; len(g.namedMoves) > 0 && holder != 0; holder = g.state.Holder(holder) {
		if g.isMovedByName(holder) {
			return 0
		}
	}
	return g.points[0].Distance(g.state.Position(outermost)) - g.reach
}

// farthest is the bound of what lies at the edge of the request's range.
func (g *grounder) farthest() model.Value {
	if g.request.Range > 0 {
		return max(g.request.Range-g.reach, 0)
	}
	return never
}

// admit takes in what has come within the horizon, as far as the breadth allows.
func (g *grounder) admit(c *census) {
	for {
		for len(c.waiting) > 0 && c.waiting[0].bound <= g.horizon && !g.isFull(c) {
			next := c.waiting[0]
			if c.waiting = c.waiting[1:]; g.admitOne(c, next.Found) {
				c.admitted++
			}
		}
		switch {
		case g.isFull(c):
			return
		case len(c.waiting) > 0:
			g.next = min(g.next, c.waiting[0].bound)
			return
		case c.seen >= g.farthest():
			return
		case c.seen/lookAhead >= g.horizon:
			g.next = min(g.next, c.seen+1)
			return
		}
		g.look(c, min(max(4*c.seen, 2*firstHorizon), g.farthest()))
	}
}

func (g *grounder) isFull(c *census) bool { return g.breadth > 0 && c.admitted >= g.breadth }

// admitOne reports whether the thing counts toward the breadth: one that the actor
// can't use now doesn't.
func (g *grounder) admitOne(c *census, f state.Found) bool {
	s, h := g.state, f.Handle
	switch {
	case !s.Exists(h) || h == g.actor || !g.knows(h):
		return false
	case f.Stock:
		g.discover(c.plain(), in(h))
		return true
	case s.Class(h) != c.class || !g.isFree(h) || g.isBlocked(h):
		return false
	}
	g.discover(g.token(h), g.home(h))
	return len(c.offers) == 0 || slices.ContainsFunc(c.offers, func(o offer) bool { return g.isOpenTo(o.service, h, s.Holder(h)) })
}

// isBlocked reports whether the game keeps the actor off a thing that would otherwise
// be counted among its like, where no step could tell it from them.
func (g *grounder) isBlocked(h state.Handle) bool {
	holder := g.state.Holder(h)
	return holder != g.actor && g.shuns(nil, h, holder) && g.isCounted(h)
}

// look finds the things of a class up to a bound.
func (g *grounder) look(c *census, bound model.Value) {
	s, radius := g.state, bound+g.reach
	if len(g.namedMoves) > 0 {
		radius = never // Those can be anywhere.
	}
	finds, all := s.Around(g.finds[:0], c.class, false, g.points[0], radius)
	open := len(finds)
	// What is shut away comes out only if its holder is removed.
	if instances, stockists := s.Population(c.class); open < instances+stockists && (!g.trusting || instances+stockists <= mostCounted) {
		var allShut bool
		finds, allShut = s.Around(finds, c.class, true, g.points[0], radius)
		all = all && allShut
	} else if open < instances+stockists {
		g.leftOut |= detours
	}
	if all && len(finds) <= mostCounted {
		bound = g.farthest()
	}
	for i, f := range finds {
		holder := f.Handle
		if !f.Stock {
			holder = s.Holder(holder)
		}
		if i >= open && (holder == g.actor || !g.canVanish(holder)) {
			continue
		}
		if b := g.boundOf(f.Handle); b > c.seen && b <= bound {
			c.waiting = g.sightings.push(c.waiting, sighting{f, b, s.Age(f.Handle)})
		} else if b > bound {
			all = false
		}
	}
	if c.seen, g.finds = bound, finds; all {
		c.seen = never
	}
	g.effort -= len(finds) / 8
	slices.SortFunc(c.waiting, func(a, b sighting) int {
		if a.bound != b.bound {
			return cmp.Compare(a.bound, b.bound)
		}
		return cmp.Or(cmp.Compare(a.age, b.age), cmp.Compare(model.Bool(a.Stock), model.Bool(b.Stock)))
	})
}
