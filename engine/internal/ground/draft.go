package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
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
	roles    [model.Roles]partyID
	nests    bool // Whether it counts on a holder having been put into another.
	isGoal   bool

	at planner.Place
	// For an action with a place: where the actor stands, and the target lies.
	stand, site model.Point
	side        sim.Handle
}

// party is a thing that a draft deals with.
type party struct {
	token   *token
	in      place
	located bool // Whether the draft has settled where it is.
	gone    bool
}

// partyID is an index in draft.parties plus one. Zero is nothing.
type partyID int

func (d draft) party(id partyID) party { return d.parties[id-1] }

func (d draft) withParty(p party) draft {
	d.parties = append(slices.Clip(d.parties), p)
	return d
}

func (d draft) setParty(id partyID, p party) draft {
	d.parties = slices.Clone(d.parties)
	d.parties[id-1] = p
	return d
}

// cast makes a token a party. An instance is one party however often it is met.
func (d draft) cast(t *token) (draft, partyID) {
	if i := slices.IndexFunc(d.parties, func(p party) bool { return p.token == t }); i >= 0 && t.instance != 0 {
		return d, partyID(i + 1)
	}
	return d.withParty(party{token: t}), partyID(len(d.parties) + 1)
}

// each carries every draft on by f, which may drop or split it.
func (g *grounder) each(drafts []draft, f func(draft) []draft) (out []draft) {
	for _, d := range drafts {
		if out = append(out, f(d)...); len(out) > mostDrafts {
			g.doubt("weighing more than %d alternatives for one rule", mostDrafts)
			return out[:mostDrafts]
		}
	}
	return out
}

// need requires a variable to be in a range after the draft's effects so far. It
// gives the draft, or nothing if that contradicts it.
func (g *grounder) need(d draft, v variable, lo, hi model.Value) []draft {
	if !g.spend() {
		return nil
	}
	c := planner.Condition{Var: g.id(v), Min: int64(lo), Max: int64(hi)}
	for _, e := range slices.Backward(d.effects) {
		switch {
		case e.Var != c.Var:
		case e.Add:
			c.Min, c.Max = c.Min-e.Value, min(c.Max-e.Value, int64(2*model.Limit))
		case c.Min <= e.Value && e.Value <= c.Max:
			return []draft{d}
		default:
			return nil
		}
	}
	if g.isConstant(v) {
		if now := int64(g.present(v)); c.Min <= now && now <= c.Max {
			return []draft{d}
		}
	}
	// A constant that is false stays in, since it may be why there is no plan.
	d.needs = slices.Clone(d.needs)
	if i := slices.IndexFunc(d.needs, func(old planner.Condition) bool { return old.Var == c.Var }); i >= 0 {
		c.Min, c.Max = max(c.Min, d.needs[i].Min), min(c.Max, d.needs[i].Max)
		d.needs = slices.Delete(d.needs, i, i+1)
	}
	if c.Min > c.Max {
		return nil
	}
	d.needs = append(d.needs, c)
	return []draft{d}
}

// isConstant reports whether nothing that the actor can do or wait for changes
// the variable.
func (g *grounder) isConstant(v variable) bool {
	switch v.kind {
	case attributeOf:
		return !g.written[v.attribute.ID] && !g.drifts[v.attribute.ID]
	case countOf, existence:
		t := v.token
		return !t.mobile && !g.movesByItself(t) && (v.kind == existence || !g.canVanish(g.state.Holder(t.instance)))
	}
	return false
}

// canVanish reports whether the actor may be able to remove an instance.
func (g *grounder) canVanish(h sim.Handle) bool {
	return h != 0 && !g.state.IsSpace(h) && (g.destructible[g.state.Class(h).ID] || g.namedMoves[g.state.ID(h)])
}

func (g *grounder) movesByItself(t *token) bool {
	return slices.ContainsFunc(g.automatic, func(e ruled) bool { return !e.IsAssignment() && g.concerns(e, t.class, t) })
}

func (g *grounder) needSome(d draft, t *token, p place, n int64) []draft {
	return g.need(d, variable{kind: countOf, token: t, place: p}, t.class.Amount(n), model.Limit)
}

func (g *grounder) set(d draft, v variable, value model.Value) draft {
	d.effects = append(slices.Clip(d.effects), planner.Effect{Var: g.id(v), Value: int64(value)})
	return d
}

func (g *grounder) add(d draft, v variable, value model.Value) draft {
	d.effects = append(slices.Clip(d.effects), planner.Effect{Var: g.id(v), Add: true, Value: int64(value)})
	return d
}

// adjust changes how many of a token are in a place, and all that follows from it.
func (g *grounder) adjust(d draft, t *token, p place, n int64) draft {
	d = g.add(d, variable{kind: countOf, token: t, place: p}, t.class.Amount(n))
	if p.kind != inside && t.instance != 0 {
		d = g.add(d, variable{kind: countOf, token: t, place: in(p.holder)}, t.class.Amount(n))
	}
	for _, class := range t.class.Lineage {
		d = g.add(d, variable{kind: amountOf, class: class, place: in(p.holder)}, t.class.Amount(n))
	}
	if n > 0 {
		d.arrivals = append(slices.Clip(d.arrivals), party{token: t, in: p})
	}
	return d
}

// locate splits a draft by the places that a party can be in.
func (g *grounder) locate(d draft, id partyID) (out []draft) {
	p := d.party(id)
	if p.located {
		return []draft{d}
	}
	g.followToken(p.token)
	if d.isGoal && p.token.mobile {
		g.doubt("following where %s goes", g.state.ID(p.token.instance))
	}
	for _, place := range p.token.places {
		p.in, p.located = place, true
		out = append(out, g.needSome(d.setParty(id, p), p.token, place, 1)...)
	}
	if p.token == g.self {
		return g.each(out, g.standStill)
	}
	return out
}

// standStill is for a draft that looks at where the actor is. A walk is implied
// by a step, so the actor can't be there by having just come through a door.
func (g *grounder) standStill(d draft) []draft {
	if d.at != planner.Anywhere || !g.self.mobile {
		return []draft{d}
	}
	return g.need(d, variable{kind: standing}, 0, model.Limit)
}
