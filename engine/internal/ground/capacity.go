package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// Most plans fit their holders anyway, so a search heeds capacities only once it
// has found one that doesn't. All the inventories of a holder then count as one,
// and which of them takes what is left to the rehearsal.

// A holder has one load of things, and one of substances.
const (
	ofThings = iota
	ofSubstances
)

// refetchCost is what a pruned search takes it to cost to fetch a thing that it has put
// down to make room. If that were free, it would shuffle things along the floor.
const refetchCost = 20 * model.One

// capacityRules keeps plans from overfilling holders.
type capacityRules struct{ g *grounder }

// capacity is the most that a load can be, or [model.Limit].
func (sc *scope) capacity(v variable) (most model.Value) {
	class := sc.view.Class(v.place.holder)
	if len(sc.rules.Forms[class.ID]) > 0 {
		return model.Limit
	}
	if first := class.Inventories[0]; (first.Unit != nil) != (v.index == ofSubstances) {
		return model.Limit
	} else if first.Unit != nil {
		return first.Capacity
	}
	for _, inventory := range class.Inventories {
		most = min(most+inventory.Capacity, model.Limit)
	}
	return most
}

// maxHeld is how far a holder's capacity lets a variable go. Without that bound,
// a search could ask for ever more of what can be made.
func (cr *capacityRules) maxHeld(v variable) model.Value {
	g := cr.g
	class := v.class
	if v.kind == countOf {
		class = v.token.class
	}
	switch h := v.place.holder; {
	case v.place.kind != inside || !g.view.Exists(h) || g.view.IsSpace(h):
	case v.kind == loadOf:
		return g.capacity(v)
	case (v.kind == countOf || v.kind == amountOf) && class.Unit == nil:
		return g.capacity(variable{place: v.place, index: ofThings})
	}
	return model.Limit
}

// load is how much of its capacity a holder's contents take.
func (sc *scope) load(holder state.Handle) (sum model.Value) {
	s := sc.view
	inventory := s.Class(holder).Inventories[0]
	for _, h := range s.Contents(holder, nil) {
		sum += inventory.Size(s.Class(h), 1)
	}
	for _, stock := range s.Stock(holder) {
		sum = min(sum+inventory.Size(stock.Class, stock.Count), model.Limit)
	}
	return sum
}

// loadChange is a change of a load that has a limit.
type loadChange struct {
	variable
	change model.Value
}

// loadChanges adds to a list what some effects come to.
func (cr *capacityRules) loadChanges(list []loadChange, effects []planner.Effect) []loadChange {
	g := cr.g
	for _, e := range effects {
		count := &g.vars.all[e.Var]
		holder := count.place.holder
		if count.kind != countOf || !e.Add || count.place.kind != inside || !g.view.Exists(holder) || g.view.IsSpace(holder) {
			continue
		}
		class := count.token.class
		v := variable{kind: loadOf, place: in(holder), index: ofThings}
		if class.Unit != nil {
			v.index = ofSubstances
		}
		if g.capacity(v) == model.Limit {
			continue
		}
		i := slices.IndexFunc(list, func(b loadChange) bool { return b.variable == v })
		if i < 0 {
			i, list = len(list), append(list, loadChange{variable: v})
		}
		list[i].change += g.view.Class(holder).Inventories[0].Size(class, e.Value/int64(class.Grain))
	}
	return list
}

// overfilled finds a holder that some actions would put more into than it takes, or none.
func (cr *capacityRules) overfilled(actions []*planner.Action) state.Handle {
	var sums []loadChange
	for _, a := range actions {
		sums = cr.loadChanges(sums, a.Effects)
		for _, b := range sums {
			if b.change > 0 && cr.g.load(b.place.holder)+b.change > cr.g.capacity(b.variable) {
				return b.place.holder
			}
		}
	}
	return 0
}

// makeRoom has a finished draft change the loads, and need the room that it fills.
// It reports whether there can be so much.
func (cr *capacityRules) makeRoom(d *draft, st *step) bool {
	g := cr.g
	// What is spilled needs no room, and a mixture takes that of its ingredients.
	exempt := st == nil || st.service != nil && slices.ContainsFunc(st.service.Effects(), func(e *model.Effect) bool { return e.Subject() == model.OnMixture })
	for _, b := range cr.loadChanges(nil, d.effects) {
		if b.change > 0 && !exempt && !g.drafts.require(d, b.variable, 0, g.capacity(b.variable)-b.change) {
			return false
		}
		if b.change != 0 {
			*d = g.drafts.add(*d, b.variable, b.change)
		}
	}
	return true
}

// wantRoom activates the ways to be rid of all that a holder has, or comes to have.
func (cr *capacityRules) wantRoom(holder state.Handle) {
	l := cr.g.tokens.holder(holder)
	if l.crowded {
		return
	}
	l.crowded = true
	for _, t := range l.tokens {
		cr.evict(t, holder)
	}
	cr.g.tokens.examine(holder, nil)
}

func (cr *capacityRules) evict(t *token, holder state.Handle) {
	if cr.g.relevance.follow(t, true); t.class.Unit != nil {
		cr.g.relevance.wantAmount(t.class, in(holder), 0, 0)
	}
}
