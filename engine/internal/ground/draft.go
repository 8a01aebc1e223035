package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// mostDrafts bounds the alternatives that one service or goal is split into.
const mostDrafts = 4096

// draft is an action, or a goal, part way through being grounded. Where a rule
// can go several ways, one draft becomes several, so drafts are values and are
// never changed in place.
type draft struct {
	needs    []planner.Condition
	effects  []planner.Effect
	arrivals []party // What the effects put where.
	parties  []party
	later    *sequel
	supposed *supposition
	roles    [model.Roles]partyID

	nests   bool // Whether it counts on a holder having been put into another.
	isGoal  bool
	lenient bool // Whether a member that lacks an attribute is passed over.
	// isBlocked is set if it needs what can never be, and so can only explain.
	isBlocked bool
	// misguessed is set if a number was taken at a present value that the needs rule
	// out. A division by zero is then no fault of the rule's.
	misguessed bool

	at planner.Place
	// For an action with a place: where the actor stands, and the target lies.
	stand, site model.Point
	side        state.Handle
}

// party is a thing that a draft deals with.
type party struct {
	token   *token
	in      place
	located bool // Whether the draft has settled where it is.
	gone    bool
}

// partyID is an index in draft.parties plus one. Zero is nothing.
type partyID int16

func (d *draft) party(id partyID) *party { return &d.parties[id-1] }

func (g *grounder) setParty(d draft, id partyID, p party) draft {
	d.parties = append(g.parties.take(len(d.parties)), d.parties...)
	d.parties[id-1] = p
	return d
}

// cast makes a token a party. An instance is one party however often it is met.
func (g *grounder) cast(d draft, t *token) (draft, partyID) {
	for i := range d.parties {
		if d.parties[i].token.first == t.first && t.instance != 0 {
			return d, partyID(i + 1)
		}
	}
	d.parties = g.parties.with(d.parties, party{token: t})
	return d, partyID(len(d.parties))
}

// only is a list of one draft. Such lists are good until the next attempt.
func (g *grounder) only(d draft) []draft { return append(g.drafts.take(1), d) }

// each carries every draft on by f, which may drop or split it.
func (g *grounder) each(drafts []draft, f func(draft) []draft) (out []draft) {
	if len(drafts) == 1 {
		return f(drafts[0])
	}
	for _, d := range drafts {
		if out = g.drafts.join(out, f(d)); len(out) > mostDrafts {
			g.doubt(draft{}, "weighing so many alternatives for one rule", "")
			return out[:mostDrafts]
		}
	}
	return out
}

func (g *grounder) keep(d draft, ok bool) []draft {
	if ok {
		return g.only(d)
	}
	return nil
}

// need requires a variable to be in a range after the draft's effects so far. It
// gives the draft, or nothing if that contradicts it.
func (g *grounder) need(d draft, v variable, lo, hi model.Value) []draft {
	if g.require(&d, v, lo, hi) {
		return g.only(d)
	}
	return nil
}

// require is need for a draft that is the caller's own copy.
func (g *grounder) require(d *draft, v variable, lo, hi model.Value) bool {
	if !g.spend() {
		return false
	}
	if g.isConstant(v) {
		if now := g.measure(v); lo <= now && now <= hi {
			return true
		}
		// One that is false stays in, since it may be why there is no plan.
		d.isBlocked = v.kind == attributeOf || v.kind == linkOf || v.kind == unmet || d.isBlocked
	}
	c := planner.Condition{Var: g.id(v), Min: int64(lo), Max: int64(hi)}
	for _, e := range slices.Backward(d.effects) {
		if e.Var == c.Var && e.Add {
			c.Min, c.Max = c.Min-e.Value, min(c.Max-e.Value, int64(2*model.Limit))
		} else if e.Var == c.Var {
			return c.Min <= e.Value && e.Value <= c.Max
		}
	}
	needs := g.conditions.take(len(d.needs) + 1)
	for _, old := range d.needs {
		if old.Var == c.Var {
			c.Min, c.Max = max(c.Min, old.Min), min(c.Max, old.Max)
		} else {
			needs = append(needs, old)
		}
	}
	d.needs = append(needs, c)
	return c.Min <= c.Max
}

// needFact requires something to hold, or not to.
func (g *grounder) needFact(d draft, v variable, holds bool) []draft {
	n := model.Bool(holds) * model.One
	return g.need(d, v, n, n)
}

func (g *grounder) needSome(d draft, t *token, p place, n int64) []draft {
	return g.need(d, variable{kind: countOf, token: t, place: p}, t.class.Amount(n), model.Limit)
}

// settle requires a party to be a token in a place.
func (g *grounder) settle(d draft, id partyID, t *token, p place) []draft {
	return g.needSome(g.setParty(d, id, party{token: t, in: p, located: true}), t, p, 1)
}

func (g *grounder) set(d draft, v variable, value model.Value) draft {
	d.effects = g.changes.with(d.effects, planner.Effect{Var: g.id(v), Value: int64(value)})
	return d
}

func (g *grounder) add(d draft, v variable, value model.Value) draft {
	d.effects = g.changes.with(d.effects, planner.Effect{Var: g.id(v), Add: true, Value: int64(value)})
	return d
}

// adjust changes how many of a token are in a place, and all that follows from it.
func (g *grounder) adjust(d draft, t *token, p place, n int64) draft {
	const usual = 3
	effects := append(g.changes.take(len(d.effects)+usual), d.effects...)
	add := func(v variable) {
		effects = append(effects, planner.Effect{Var: g.id(v), Add: true, Value: int64(t.class.Amount(n))})
	}
	whole := p
	if add(variable{kind: countOf, token: t, place: p}); !p.isHeld() {
		if whole = in(p.holder); t.instance != 0 {
			add(variable{kind: countOf, token: t, place: whole})
		}
	}
	for _, class := range t.class.Lineage {
		if g.tallied[class.ID] || slices.Contains(g.goalTallies, class) {
			add(variable{kind: amountOf, class: class, place: whole})
		}
	}
	if d.effects = effects; n > 0 {
		d.arrivals = g.parties.with(d.arrivals, party{token: t, in: p})
	}
	return d
}

// locate splits a draft by the places that a party can be in.
func (g *grounder) locate(d draft, id partyID) (out []draft) {
	p := d.party(id)
	if p.located {
		return g.only(d)
	}
	g.follow(p.token, false)
	if d.isGoal && p.token.mobile {
		g.doubt(d, "following where %s goes", g.state.ID(p.token.instance))
	}
	if p.token.first == g.self {
		g.reads(&g.self.placed)
		for _, place := range g.self.places {
			out = g.drafts.join(out, g.each(g.settle(d, id, g.self, place), g.standStill))
		}
		return out
	}
	for _, t := range p.token.everyForm() {
		g.reads(&t.placed)
		for _, place := range t.places {
			out = g.drafts.join(out, g.settle(d, id, t, place))
		}
	}
	return out
}

// standStill is for a draft that looks at where the actor is. A walk is implied
// by a step, so the actor can't be there by having just come through a door.
func (g *grounder) standStill(d draft) []draft {
	if d.at != planner.Anywhere || !g.self.mobile {
		return g.only(d)
	}
	return g.need(d, variable{kind: stance}, 0, model.Limit)
}

// asNow picks the first of some drafts whose needs, past those of the draft that
// they came from, hold at the start, or else the first.
func (g *grounder) asNow(from draft, drafts []draft) []draft {
	i := slices.IndexFunc(drafts, func(d draft) bool {
		return !slices.ContainsFunc(d.needs, func(c planner.Condition) bool { return !slices.Contains(from.needs, c) && !g.holdsNow(c) })
	})
	if len(drafts) == 0 {
		return nil
	}
	return drafts[max(i, 0):][:1]
}
