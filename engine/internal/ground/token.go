package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// maxVariants bounds the different states that counted things of one class take.
const maxVariants = 128

// tokenTable has the search's tokens, and the places that each can be in.
type tokenTable struct {
	g         *grounder
	instances map[state.Handle]*token
	byHolder  map[state.Handle]*holderTokens
	relied    []state.Handle // The holders that places name.
	pools     int
}

func (tt *tokenTable) emptied() tokenTable {
	clear(tt.instances)
	clear(tt.byHolder)
	return tokenTable{instances: tt.instances, byHolder: tt.byHolder, relied: tt.relied[:0]}
}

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
	places    []place
	isIn      map[place]bool // Once there are many.
	placed    dependency
	asked     dependency // Of what is wanted of its attributes.
	offers    []offer    // Those that are active for it alone.
	following following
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

// holderTokens is the tokens that can be in one holder.
type holderTokens struct {
	tokens   []*token
	examined []*model.Class // Of these, all that it holds now are among them.
	crowded  bool           // Whether room in it is wanted.
	dependency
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
func (tt *tokenTable) discover(t *token, p place) {
	g := tt.g
	const few = 16
	if t.canBeIn(p) || t.instance == 0 && g.classes.supply(t.class) == 0 {
		return
	}
	if t.places = g.mem.places.push(t.places, p); t.isIn != nil {
		t.isIn[p] = true
	} else if len(t.places) > few {
		t.isIn = map[place]bool{}
		for _, p := range t.places {
			t.isIn[p] = true
		}
	}
	g.invalidate(&t.placed)
	g.parties.allowForShifts(t, p)
	if p.isHeld() {
		tt.relied = append(tt.relied, p.holder)
	}
	if p.kind == inside {
		l := tt.holder(p.holder)
		l.tokens = g.mem.tokenLists.push(l.tokens, t)
		if g.invalidate(&l.dependency); l.crowded {
			g.capacities.evict(t, p.holder)
		}
	}
	c := g.classes.of(t.class)
	for _, o := range c.offers {
		g.relevance.queueOffer(o, t, p)
	}
	for _, o := range t.offers {
		g.relevance.queueOffer(o, t, p)
	}
	if c.open {
		g.relevance.queueSpill(t, p)
	}
}

func (tt *tokenTable) holder(holder state.Handle) *holderTokens {
	l := tt.byHolder[holder]
	if l == nil {
		l = &holderTokens{}
		tt.byHolder[holder] = l
	}
	return l
}

// candidates lists the tokens of a class that can be in a holder. With none it
// gives the class's own, so that the planner can say what is missing.
func (tt *tokenTable) candidates(class *model.Class, holder state.Handle) (list []*token) {
	g := tt.g
	g.relevance.followFamily(class, false)
	l := tt.holder(holder)
	if !slices.Contains(l.examined, class) {
		l.examined = append(l.examined, class)
		tt.examine(holder, class)
	}
	g.dependOn(&l.dependency)
	for _, t := range l.tokens {
		if t.class.Is(class) {
			list = g.mem.tokenLists.push(list, t)
		}
	}
	if len(list) == 0 {
		return []*token{g.classes.of(class).plain()}
	}
	return list
}

// examine discovers what a holder has of a class, or of any if that is nil.
func (tt *tokenTable) examine(holder state.Handle, class *model.Class) {
	g := tt.g
	if g.view.IsSpace(holder) {
		return
	}
	for _, stock := range g.view.Stock(holder) {
		if class == nil || stock.Class.Is(class) {
			tt.discover(g.classes.of(stock.Class).plain(), in(holder))
		}
	}
	for _, h := range g.view.Contents(holder, class) {
		if !g.request.Agent || !g.sim.Claims.ClaimedByOther(g.actor, h) {
			tt.discover(tt.of(h), in(holder))
		}
	}
}

// isCounted reports whether an instance is one of the things that are only counted.
func (tt *tokenTable) isCounted(h state.Handle) bool {
	g := tt.g
	class := g.view.Class(h)
	return g.rules.Mobile[class.ID] && class.Stacks && tt.instances[h] == nil && !g.view.IsPart(h) && !g.isDistinguishable(h) && g.looksLike(h, class.Attributes)
}

// of finds the token that an instance is, or is counted under.
func (tt *tokenTable) of(h state.Handle) *token {
	g := tt.g
	if t := tt.instances[h]; t != nil {
		return t
	}
	class := g.view.Class(h)
	if tt.isCounted(h) {
		return g.classes.of(class).plain()
	}
	tt.pools++
	t := g.mem.tokens.keep(token{instance: h, class: class, pool: tt.pools})
	t.first, t.mobile = t, !g.view.IsSpace(h) && (g.rules.Mobile[class.ID] || g.isMovedByName(h))
	tt.instances[h] = t
	if class.Stacks || g.rules.Made[class.ID] || len(g.rules.Forms[class.ID]) > 0 {
		g.distinct = append(g.distinct, h)
	}
	if forms := g.rules.Forms[class.ID]; len(forms) > 0 && !g.view.IsSpace(h) {
		t.forms = []*token{t}
		for _, form := range forms {
			t.forms = append(t.forms, &token{instance: h, class: form, pool: t.pool, first: t, mobile: t.mobile || g.rules.Mobile[form.ID]})
		}
		for _, form := range t.forms[1:] {
			form.forms = t.forms
			tt.register(form)
		}
	}
	tt.register(t)
	tt.discover(t, g.placeOf(h))
	return t
}

func (tt *tokenTable) register(t *token) {
	g := tt.g
	c := g.classes.of(t.class)
	c.tokens = g.mem.tokenLists.push(c.tokens, t)
	g.invalidate(&c.dependency)
}

// variant is the token for counted things of a class with those values, or nil if
// there are too many.
func (tt *tokenTable) variant(d draft, class *model.Class, values model.Settings) *token {
	c := tt.g.classes.of(class)
	plain, kinds := c.plain(), 0
	for _, t := range c.tokens {
		if t.instance != 0 {
			continue
		} else if kinds++; slices.Equal(t.values, values) {
			return t
		}
	}
	if kinds == maxVariants {
		tt.g.gaps.note(d, "following the attributes of a %s through so many different values", class.Name)
		return nil
	}
	t := &token{class: class, values: values, changed: true, mobile: true, pool: plain.pool}
	t.first = t
	tt.register(t)
	return t
}
