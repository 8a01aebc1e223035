package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// maxDrafts bounds the alternatives that one service or goal is split into.
const maxDrafts = 4096

// draftOps adds needs, effects and parties to drafts.
type draftOps struct{ g *grounder }

// draft is an action, or a goal, part way through being grounded. Where a rule
// can go several ways, one draft becomes several, so drafts are values and are
// never changed in place.
type draft struct {
	needs    []planner.Condition
	effects  []planner.Effect
	arrivals []party // What the effects put where.
	parties  []party
	deferred *deferredEffect
	moment   *waitMoment
	roles    [model.Roles]partyID

	nests   bool // Whether it counts on a holder having been put into another.
	isGoal  bool
	lenient bool // Whether a member that lacks an attribute is passed over.
	// isBlocked is set if it needs what can never be, and so can only explain.
	isBlocked bool
	// isFarFetched is set if it needs a posture that nothing within reach gives.
	isFarFetched bool
	// misguessed is set if a number was taken at a present value that the needs rule
	// out. A division by zero is then no fault of the rule's.
	misguessed bool

	at planner.Place
	// For an action with a place: where the actor stands, and the target lies.
	stand, site model.Point
	side        state.Handle
	// from is the side of a solid target to act from, if that matters, and detour what its walk costs beyond what the planner is told.
	from   *model.Point
	detour model.Value
	// distances is what a goal asks of where the actor ends.
	distances sim.Distances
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

func (dr *draftOps) setParty(d draft, id partyID, p party) draft {
	d.parties = append(dr.g.mem.parties.take(len(d.parties)), d.parties...)
	d.parties[id-1] = p
	return d
}

// cast makes a token a party. An instance is one party however often it is met.
func (dr *draftOps) cast(d draft, t *token) (draft, partyID) {
	for i := range d.parties {
		if d.parties[i].token.first == t.first && t.instance != 0 {
			return d, partyID(i + 1)
		}
	}
	d.parties = dr.g.mem.parties.with(d.parties, party{token: t})
	return d, partyID(len(d.parties))
}

// only is a list of one draft. Such lists are good until the next attempt.
func (dr *draftOps) only(d draft) []draft { return append(dr.g.mem.drafts.take(1), d) }

// each carries every draft on by f, which may drop or split it.
func (dr *draftOps) each(drafts []draft, f func(draft) []draft) (out []draft) {
	if len(drafts) == 1 {
		return f(drafts[0])
	}
	for _, d := range drafts {
		if out = dr.g.mem.drafts.join(out, f(d)); len(out) > maxDrafts {
			dr.g.gaps.note(draft{}, "weighing so many alternatives for one rule", "")
			return out[:maxDrafts]
		}
	}
	return out
}

func (dr *draftOps) keep(d draft, ok bool) []draft {
	if ok {
		return dr.only(d)
	}
	return nil
}

// need requires a variable to be in a range after the draft's effects so far. It
// gives the draft, or nothing if that contradicts it.
func (dr *draftOps) need(d draft, v variable, lo, hi model.Value) []draft {
	if dr.require(&d, v, lo, hi) {
		return dr.only(d)
	}
	return nil
}

// require is need for a draft that is the caller's own copy.
func (dr *draftOps) require(d *draft, v variable, lo, hi model.Value) bool {
	g := dr.g
	if !g.spend() {
		return false
	}
	if g.vars.isConstant(v) {
		if now := g.measure(v); lo <= now && now <= hi {
			return true
		}
		// One that is false stays in, since it may be why there is no plan.
		d.isBlocked = v.kind == attributeOf || v.kind == relationOf || v.kind == valueOf || v.kind == unmet || d.isBlocked
	}
	c := planner.Condition{Var: g.vars.id(v), Min: int64(lo), Max: int64(hi)}
	for _, e := range slices.Backward(d.effects) {
		if e.Var == c.Var && e.Add {
			c.Min, c.Max = c.Min-e.Value, min(c.Max-e.Value, int64(2*model.Limit))
		} else if e.Var == c.Var {
			return c.Min <= e.Value && e.Value <= c.Max
		}
	}
	needs := g.mem.conditions.take(len(d.needs) + 1)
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
func (dr *draftOps) needFact(d draft, v variable, holds bool) []draft {
	n := model.Bool(holds) * model.One
	return dr.need(d, v, n, n)
}

func (dr *draftOps) needSome(d draft, t *token, p place, n int64) []draft {
	return dr.need(d, variable{kind: countOf, token: t, place: p}, t.class.Amount(n), model.Limit)
}

// placeParty requires a party to be a token in a place.
func (dr *draftOps) placeParty(d draft, id partyID, t *token, p place) []draft {
	return dr.needSome(dr.setParty(d, id, party{token: t, in: p, located: true}), t, p, 1)
}

func (dr *draftOps) set(d draft, v variable, value model.Value) draft {
	d.effects = dr.g.mem.changes.with(d.effects, planner.Effect{Var: dr.g.vars.id(v), Value: int64(value)})
	return d
}

func (dr *draftOps) add(d draft, v variable, value model.Value) draft {
	d.effects = dr.g.mem.changes.with(d.effects, planner.Effect{Var: dr.g.vars.id(v), Add: true, Value: int64(value)})
	return d
}

// addCount changes how many of a token are in a place, and all that follows from it.
func (dr *draftOps) addCount(d draft, t *token, p place, n int64) draft {
	g := dr.g
	const usual = 3
	effects := append(g.mem.changes.take(len(d.effects)+usual), d.effects...)
	add := func(v variable) {
		effects = append(effects, planner.Effect{Var: g.vars.id(v), Add: true, Value: int64(t.class.Amount(n))})
	}
	whole := p
	if add(variable{kind: countOf, token: t, place: p}); !p.isHeld() {
		if whole = in(p.holder); t.instance != 0 {
			add(variable{kind: countOf, token: t, place: whole})
		}
	}
	for _, class := range t.class.Lineage {
		if g.rules.Counted[class.ID] || slices.Contains(g.goalTallies, class) {
			add(variable{kind: amountOf, class: class, place: whole})
		}
	}
	if d.effects = effects; n > 0 && t == g.self && g.regions.isEnclosed(p.holder) {
		d = dr.set(d, region, anyRegion)
	}
	if n > 0 {
		d.arrivals = g.mem.parties.with(d.arrivals, party{token: t, in: p})
	}
	return d
}

// locate splits a draft by the places that a party can be in.
func (dr *draftOps) locate(d draft, id partyID) (out []draft) {
	g := dr.g
	p := d.party(id)
	if p.located {
		return dr.only(d)
	}
	g.relevance.follow(p.token, false)
	if d.isGoal && p.token.mobile {
		g.gaps.note(d, "following where %s goes", g.view.ID(p.token.instance))
	}
	if p.token.first == g.self {
		g.dependOn(&g.self.placed)
		for _, place := range g.self.places {
			out = g.mem.drafts.join(out, dr.each(dr.placeParty(d, id, g.self, place), dr.standStill))
		}
		return out
	}
	for _, t := range p.token.everyForm() {
		g.dependOn(&t.placed)
		for _, place := range t.places {
			out = g.mem.drafts.join(out, dr.placeParty(d, id, t, place))
		}
	}
	return out
}

// standStill is for a draft that looks at where the actor is. A walk is implied
// by a step, so the actor can't be there by having just come through a door.
func (dr *draftOps) standStill(d draft) []draft {
	if d.at != planner.Anywhere || !dr.g.self.mobile {
		return dr.only(d)
	}
	return dr.need(d, variable{kind: stance}, 0, model.Limit)
}

// holdsNow reports whether a draft's needs, past those of the draft that it came from, hold at the start.
func (dr *draftOps) holdsNow(from, d draft) bool {
	return !slices.ContainsFunc(d.needs, func(c planner.Condition) bool { return !slices.Contains(from.needs, c) && !dr.g.vars.holdsNow(c) })
}

// asNow picks the first of some drafts whose needs, past those of the draft that
// they came from, hold at the start, or else the first.
func (dr *draftOps) asNow(from draft, drafts []draft) []draft {
	i := slices.IndexFunc(drafts, func(d draft) bool { return dr.holdsNow(from, d) })
	if len(drafts) == 0 {
		return nil
	}
	return drafts[max(i, 0):][:1]
}
