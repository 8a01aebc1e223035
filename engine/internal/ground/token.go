package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// mostKinds bounds the different states that counted things of one class take.
const mostKinds = 128

// token is what the planner counts in each place: one particular instance, or
// any of the things of a class that nothing tells apart. A thousand loose coins
// are one token, so no search tries them in every combination.
type token struct {
	instance state.Handle // None for things that are only counted.
	class    *model.Class
	values   model.Settings // Of counted things; a change makes another token.
	changed  bool           // Whether things get to be so only by the plan.
	mobile   bool
	wanted   bool // Whether the planner has asked about it.
	pool     int

	// An instance that can turn into other classes has a token for each of its
	// forms. All but its places belong to the first, which is how it is now.
	first  *token
	forms  []*token
	itself [1]*token

	// places lists where it is, and where the actions grounded so far can put it.
	places []place
	isIn   map[place]bool // Once there are many.
	placed feed
	asked  feed    // Of what is wanted of its attributes.
	offers []offer // Those that are active for it alone.
	flows  flows
}

// place is somewhere that a token can be.
type place struct {
	kind   placeKind
	holder state.Handle
	at     model.Point
}

type placeKind int

const (
	inside   placeKind = iota // An instance. For a space, this is all of it.
	spot                      // At a point of a space.
	floor                     // In a space, wherever the actor is or then was.
	attached                  // A part of an instance.
)

func in(holder state.Handle) place { return place{holder: holder} }

func (p place) isHeld() bool { return p.kind == inside || p.kind == attached }

// lodging is the tokens that can be in one holder.
type lodging struct {
	tokens   []*token
	examined []*model.Class // Of these, all that it holds now are among them.
	crowded  bool           // Whether room in it is wanted.
	feed
}

// everyForm lists the tokens of an instance.
func (t *token) everyForm() []*token {
	if t.forms != nil {
		return t.forms
	}
	t.itself[0] = t
	return t.itself[:]
}

func (t *token) canBeIn(p place) bool {
	if t.isIn != nil {
		return t.isIn[p]
	}
	return slices.Contains(t.places, p)
}

// discover notes that a token can be in a place, and queues what follows from that.
func (g *grounder) discover(t *token, p place) {
	const few = 16
	if t.canBeIn(p) || t.instance == 0 && !g.wishful && g.supply(t.class) == 0 {
		return
	}
	if t.places = g.places.push(t.places, p); t.isIn != nil {
		t.isIn[p] = true
	} else if len(t.places) > few {
		t.isIn = map[place]bool{}
		for _, p := range t.places {
			t.isIn[p] = true
		}
	}
	g.renew(&t.placed)
	g.allowForShifts(t, p)
	if p.isHeld() {
		g.relied = append(g.relied, p.holder)
	}
	if p.kind == inside {
		l := g.lodging(p.holder)
		l.tokens = g.tokenLists.push(l.tokens, t)
		if g.renew(&l.feed); l.crowded {
			g.evict(t, p.holder)
		}
	}
	c := g.census(t.class)
	for _, o := range c.offers {
		g.queueOffer(o, t, p)
	}
	for _, o := range t.offers {
		g.queueOffer(o, t, p)
	}
	if c.open {
		g.queueSpill(t, p)
	}
}

func (g *grounder) lodging(holder state.Handle) *lodging {
	l := g.lodgings[holder]
	if l == nil {
		l = &lodging{}
		g.lodgings[holder] = l
	}
	return l
}

// candidates lists the tokens of a class that can be in a holder. With none it
// gives the class's own, so that the planner can say what is missing.
func (g *grounder) candidates(class *model.Class, holder state.Handle) (list []*token) {
	g.followFamily(class, false)
	l := g.lodging(holder)
	if !slices.Contains(l.examined, class) {
		l.examined = append(l.examined, class)
		g.examine(holder, class)
	}
	g.reads(&l.feed)
	for _, t := range l.tokens {
		if t.class.Is(class) {
			list = g.tokenLists.push(list, t)
		}
	}
	if len(list) == 0 {
		return []*token{g.census(class).plain()}
	}
	return list
}

// examine discovers what a holder has of a class, or of any if that is nil.
func (g *grounder) examine(holder state.Handle, class *model.Class) {
	if g.state.IsSpace(holder) {
		return
	}
	for _, stock := range g.state.Stock(holder) {
		if class == nil || stock.Class.Is(class) {
			g.discover(g.census(stock.Class).plain(), in(holder))
		}
	}
	for _, h := range g.state.Contents(holder, class) {
		if !g.request.Agent || !g.state.Claims.ClaimedByOther(g.actor, h) {
			g.discover(g.token(h), in(holder))
		}
	}
}

// isCounted reports whether an instance is one of the things that are only counted.
func (g *grounder) isCounted(h state.Handle) bool {
	class := g.state.Class(h)
	return g.mobile[class.ID] && class.Stacks && g.instances[h] == nil && !g.state.IsPart(h) && !g.isSpecial(h) && g.looksLike(h, class.Attributes)
}

// token finds the token that an instance is, or is counted under.
func (g *grounder) token(h state.Handle) *token {
	if t := g.instances[h]; t != nil {
		return t
	}
	class := g.state.Class(h)
	if g.isCounted(h) {
		return g.census(class).plain()
	}
	g.pools++
	t := g.tokens.keep(token{instance: h, class: class, pool: g.pools})
	t.first, t.mobile = t, !g.state.IsSpace(h) && (g.mobile[class.ID] || g.isMovedByName(h))
	g.instances[h] = t
	if class.Stacks || g.made[class.ID] || len(g.forms[class.ID]) > 0 {
		g.distinct = append(g.distinct, h)
	}
	if forms := g.forms[class.ID]; len(forms) > 0 && !g.state.IsSpace(h) {
		t.forms = []*token{t}
		for _, form := range forms {
			t.forms = append(t.forms, &token{instance: h, class: form, pool: t.pool, first: t, mobile: t.mobile || g.mobile[form.ID]})
		}
		for _, form := range t.forms[1:] {
			form.forms = t.forms
			g.enrol(form)
		}
	}
	g.enrol(t)
	g.discover(t, g.home(h))
	return t
}

func (g *grounder) enrol(t *token) {
	c := g.census(t.class)
	c.tokens = g.tokenLists.push(c.tokens, t)
	g.renew(&c.feed)
}

// kind is the token for counted things of a class with those values, or nil if
// there are too many.
func (g *grounder) kind(d draft, class *model.Class, values model.Settings) *token {
	c := g.census(class)
	plain, kinds := c.plain(), 0
	for _, t := range c.tokens {
		if t.instance != 0 {
			continue
		} else if kinds++; slices.Equal(t.values, values) {
			return t
		}
	}
	if kinds == mostKinds {
		g.doubt(d, "following the attributes of a %s through so many different values", class.Name)
		return nil
	}
	t := &token{class: class, values: values, changed: true, mobile: true, pool: plain.pool}
	t.first = t
	g.enrol(t)
	return t
}
