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

// wayBack is what a lean search takes it to cost to fetch a thing that it has put
// down to make room. If that were free, it would shuffle things along the floor.
const wayBack = 20 * model.One

// capacity is the most that a load can be, or [model.Limit].
func (sc *scope) capacity(v variable) (most model.Value) {
	class := sc.state.Class(v.place.holder)
	if len(sc.forms[class.ID]) > 0 {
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

// mostHeld is how far a holder's capacity lets a variable go. Without that bound,
// a search could ask for ever more of what can be made.
func (g *grounder) mostHeld(v variable) model.Value {
	class := v.class
	if v.kind == countOf {
		class = v.token.class
	}
	switch h := v.place.holder; {
	case v.place.kind != inside || !g.state.Exists(h) || g.state.IsSpace(h):
	case v.kind == loadOf:
		return g.capacity(v)
	case (v.kind == countOf || v.kind == amountOf) && class.Unit == nil:
		return g.capacity(variable{place: v.place, index: ofThings})
	}
	return model.Limit
}

// load is how much of its capacity a holder's contents take.
func (sc *scope) load(holder state.Handle) (sum model.Value) {
	s := sc.state
	inventory := s.Class(holder).Inventories[0]
	for _, h := range s.Contents(holder, nil) {
		sum += inventory.Size(s.Class(h), 1)
	}
	for _, stock := range s.Stock(holder) {
		sum = min(sum+inventory.Size(stock.Class, stock.Count), model.Limit)
	}
	return sum
}

// burden is a change of a load that has a limit.
type burden struct {
	variable
	change model.Value
}

// burdens adds to a list what some effects come to.
func (g *grounder) burdens(list []burden, effects []planner.Effect) []burden {
	for _, e := range effects {
		count := &g.variables[e.Var]
		holder := count.place.holder
		if count.kind != countOf || !e.Add || count.place.kind != inside || !g.state.Exists(holder) || g.state.IsSpace(holder) {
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
		i := slices.IndexFunc(list, func(b burden) bool { return b.variable == v })
		if i < 0 {
			i, list = len(list), append(list, burden{variable: v})
		}
		list[i].change += g.state.Class(holder).Inventories[0].Size(class, e.Value/int64(class.Grain))
	}
	return list
}

// overfilled finds a holder that some actions would put more into than it takes, or none.
func (g *grounder) overfilled(actions []*planner.Action) state.Handle {
	var sums []burden
	for _, a := range actions {
		sums = g.burdens(sums, a.Effects)
		for _, b := range sums {
			if b.change > 0 && g.load(b.place.holder)+b.change > g.capacity(b.variable) {
				return b.place.holder
			}
		}
	}
	return 0
}

// lacksRoom names the holder that was too small for the plan that was found first.
func (g *grounder) lacksRoom() []string {
	if !g.state.Exists(g.cramped) {
		return nil
	}
	return []string{"room in " + g.state.ID(g.cramped)}
}

// makeRoom has a finished draft change the loads, and need the room that it fills.
// It reports whether there can be so much.
func (g *grounder) makeRoom(d *draft, st *step) bool {
	// What is spilled needs no room, and a mixture takes that of its ingredients.
	exempt := st == nil || st.service != nil && slices.ContainsFunc(st.service.Effects(), func(e *model.Effect) bool { return e.Kind == model.Mix })
	for _, b := range g.burdens(nil, d.effects) {
		if b.change > 0 && !exempt && !g.require(d, b.variable, 0, g.capacity(b.variable)-b.change) {
			return false
		}
		if b.change != 0 {
			*d = g.add(*d, b.variable, b.change)
		}
	}
	return true
}

// wantRoom activates the ways to be rid of all that a holder has, or comes to have.
func (g *grounder) wantRoom(holder state.Handle) {
	l := g.lodging(holder)
	if l.crowded {
		return
	}
	l.crowded = true
	for _, t := range l.tokens {
		g.evict(t, holder)
	}
	g.examine(holder, nil)
}

func (g *grounder) evict(t *token, holder state.Handle) {
	if g.follow(t, true); t.class.Unit != nil {
		g.wantAmount(t.class, in(holder), 0, 0)
	}
}
