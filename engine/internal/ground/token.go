package ground

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// mostKinds bounds the different states that counted things of one class take.
const mostKinds = 128

// token is what the planner counts in each place: one particular instance, or
// any of the things of a class that nothing tells apart. A thousand loose coins
// are one token, so no search tries them in every combination.
type token struct {
	instance sim.Handle // None for things that are only counted.
	class    *model.Class
	values   model.Settings // Of counted things; a change makes another token.
	mobile   bool
	pool     int
	// places lists where it is, and where the actions grounded so far can put it.
	places []place
	isIn   map[place]bool
}

// place is somewhere that a token can be.
type place struct {
	kind   placeKind
	holder sim.Handle
	at     model.Point
}

type placeKind uint8

const (
	inside placeKind = iota // An instance. For a space, this is all of it.
	spot                    // At a point of a space.
	floor                   // In a space, wherever the actor is or then was.
)

func in(holder sim.Handle) place { return place{holder: holder} }

// census is the things of exactly one class. They are admitted nearest first,
// as the horizon widens.
type census struct {
	tokens  []*token // The first is for counted things as the class makes them.
	total   int64
	open    bool
	waiting []sighting
}

// sighting is an instance, or a holder of stock, that has not been admitted.
type sighting struct {
	h     sim.Handle
	stock bool
	bound model.Value
}

func (g *grounder) census(class *model.Class) *census {
	c := g.censuses[class]
	if c != nil {
		return c
	}
	c = &census{}
	g.censuses[class] = c
	g.pools++
	c.tokens = []*token{{class: class, values: class.Attributes, mobile: true, pool: g.pools}}
	for h := range g.state.OfClass(class) {
		c.total++
		c.waiting = append(c.waiting, sighting{h, false, g.boundOf(h)})
	}
	for _, holder := range g.state.Stockists(class) {
		c.total = min(c.total+g.stockIn(holder, class), int64(model.Limit))
		c.waiting = append(c.waiting, sighting{holder, true, g.boundOf(holder)})
	}
	return c
}

// survey starts admitting the things of a class.
func (g *grounder) survey(class *model.Class) *census {
	c := g.census(class)
	if !c.open {
		c.open, g.dirty = true, true
		g.surveyed = append(g.surveyed, class)
		slices.SortFunc(c.waiting, func(a, b sighting) int {
			return cmp.Or(cmp.Compare(a.bound, b.bound), cmp.Compare(g.state.Age(a.h), g.state.Age(b.h)),
				cmp.Compare(model.Bool(a.stock), model.Bool(b.stock)))
		})
	}
	return c
}

// boundOf is a lower bound on the cost of any plan that gets at something.
func (g *grounder) boundOf(h sim.Handle) model.Value {
	if g.state.Class(g.state.Outermost(h)).Abstract {
		return 0
	}
	for holder := h; len(g.namedMoves) > 0 && holder != 0; holder = g.state.Holder(holder) {
		if g.namedMoves[g.state.ID(holder)] {
			return 0
		}
	}
	return g.points[0].Distance(g.state.Position(h)) - g.reach
}

func (g *grounder) stockIn(holder sim.Handle, class *model.Class) int64 {
	for _, stock := range g.state.Stock(holder) {
		if stock.Class == class {
			return stock.Count
		}
	}
	return 0
}

func (g *grounder) admit(class *model.Class) {
	c := g.censuses[class]
	for ; len(c.waiting) > 0 && c.waiting[0].bound <= g.horizon; c.waiting = c.waiting[1:] {
		if next := c.waiting[0]; next.stock {
			g.discover(c.tokens[0], in(next.h))
		} else if g.isFree(next.h) {
			g.discover(g.token(next.h), g.home(next.h))
		}
	}
	if len(c.waiting) > 0 {
		g.next = min(g.next, c.waiting[0].bound)
	}
}

func (g *grounder) discover(t *token, p place) {
	if t.isIn[p] || t.instance == 0 && g.supply(t.class) == 0 {
		return
	}
	if t.isIn == nil {
		t.isIn = map[place]bool{}
	}
	t.isIn[p], t.places = true, append(t.places, p)
	g.version, g.dirty = g.version+1, true
}

// supply is the most things of exactly that class that there can be.
func (g *grounder) supply(class *model.Class) model.Value {
	if g.made[class.ID] {
		return model.Limit
	}
	return class.Amount(min(g.census(class).total, int64(model.Limit/class.Grain)))
}

// home is where an instance is now.
func (g *grounder) home(h sim.Handle) place {
	s := g.state
	switch holder := s.Holder(h); {
	case h == g.actor:
		return place{kind: floor, holder: s.Space(h)}
	case s.IsSpace(h):
		return place{spot, h, s.Position(h)}
	case s.IsSpace(holder):
		return place{spot, holder, s.Position(h)}
	default:
		return in(holder)
	}
}

// token finds the token that an instance is, or is counted under.
func (g *grounder) token(h sim.Handle) *token {
	if t := g.instances[h]; t != nil {
		return t
	}
	class := g.state.Class(h)
	if g.mobile[class.ID] && class.Stacks && !g.isSpecial(h) && g.looksLike(h, class.Attributes) {
		return g.census(class).tokens[0]
	}
	g.pools++
	t := &token{instance: h, class: class, pool: g.pools}
	t.mobile = !g.state.IsSpace(h) && (g.mobile[class.ID] || g.namedMoves[g.state.ID(h)])
	g.instances[h], g.particular[class] = t, append(g.particular[class], t)
	g.discover(t, g.home(h))
	return t
}

// tokens lists the tokens of exactly that class that are known so far.
func (g *grounder) tokens(class *model.Class) []*token {
	return slices.Concat(g.survey(class).tokens, g.particular[class])
}

// isSpecial reports whether some rule or the goal can tell the instance from
// others of its class by more than its attributes.
func (g *grounder) isSpecial(h sim.Handle) bool {
	s := g.state
	return h > 0 && (h == g.actor || g.named[h] || s.Model.Named[s.ID(h)] || s.IsFixed(h) || s.IsPart(h) || s.HasRelations(h) ||
		g.quantified[s.Class(h).ID] || slices.ContainsFunc(g.goalRanges, s.Class(h).Is) ||
		len(s.Stock(h)) > 0 || len(s.Contents(h, nil)) > 0)
}

// looksLike reports whether something has those attributes, with those values
// wherever a rule reads them.
func (g *grounder) looksLike(h sim.Handle, values model.Settings) bool {
	return slices.EqualFunc(g.state.Attributes(h), values, func(a, b model.Setting) bool {
		return a.Attribute == b.Attribute && (a.Value == b.Value || !g.read[a.Attribute.ID])
	})
}

// isFree reports whether the actor may count on something.
func (g *grounder) isFree(h sim.Handle) bool {
	return !g.request.Agent || !g.state.ClaimedByOther(g.actor, h)
}

// kind is the token for counted things of a class with those values, or nil if
// there are too many.
func (g *grounder) kind(class *model.Class, values model.Settings) *token {
	c := g.census(class)
	if i := slices.IndexFunc(c.tokens, func(t *token) bool { return slices.Equal(t.values, values) }); i >= 0 {
		return c.tokens[i]
	}
	if len(c.tokens) == mostKinds {
		g.doubt("following the attributes of a %s through more than %d different values", class.Name, mostKinds)
		return nil
	}
	c.tokens = append(c.tokens, &token{class: class, values: values, mobile: true, pool: c.tokens[0].pool})
	return c.tokens[len(c.tokens)-1]
}
