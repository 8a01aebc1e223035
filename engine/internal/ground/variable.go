package ground

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// variableTable numbers the planner's variables, and measures them at the start.
type variableTable struct {
	g   *grounder
	ids map[variable]planner.Var
	all []measuredVariable
}

func (vt *variableTable) emptied() variableTable {
	clear(vt.ids)
	return variableTable{ids: vt.ids, all: emptied(vt.all)}
}

// variable says what one of the planner's variables means. Counts, and facts that
// hold or don't, are held as numbers.
type variable struct {
	kind      variableKind
	token     *token
	place     place
	attribute *model.Attribute
	class     *model.Class
	other     state.Handle
	index     int
}

// The kinds are as wide as a word, so that a variable has no gaps to slow its hashing.
type variableKind int

const (
	attributeOf variableKind = iota // The token's attribute.
	countOf                         // How many of the token are in the place.
	amountOf                        // How many of the class are in the place's holder, or attached to it.
	existence                       // Whether the token is still there.
	remainsOf                       // Whether the token was removed in the place.
	formOf                          // The number of the token's class.
	relationOf                      // Whether the token has the relation of that index to the other.
	inventoryOf                     // Which of abilities.inventories the token is in, or -1.
	activity                        // Whether the token's automatic service of that index is active.
	valueOf                         // The token's value for the other, of the relation of that index.
	memoryOf                        // Whether the token knows of the incident of that index by the other or, with none, by anyone.
	clock                           // The seconds since the world's start.
	stance                          // The index of the actor's point, or walking.
	regionOf                        // The index of the actor's region, in a space whose walls enclose any.
	arrival                         // Whether the actor has ended at the goal's distances of that index.
	loadOf                          // How full the place's holder is, of things or of substances as the index says.
	unmet                           // Nothing. It stands for the obstacle of that index.
)

// walking is where the actor stands between a door and its next target.
const walking = -1

// measuredVariable is a variable that the planner has been, or may be, told of.
type measuredVariable struct {
	variable
	start    model.Value
	measured bool
	asked    []planner.Condition
}

func attributeVariable(t *token, a *model.Attribute) variable {
	return variable{token: t.first, attribute: a}
}

func (vt *variableTable) id(v variable) planner.Var {
	id, ok := vt.ids[v]
	if !ok {
		id = planner.Var(len(vt.all))
		vt.ids[v], vt.all = id, append(vt.all, measuredVariable{variable: v})
	}
	return id
}

// Variable implements [planner.Source].
func (g *grounder) Variable(id planner.Var) planner.Variable {
	v := g.vars.all[id].variable
	lo, hi := g.vars.limits(v)
	out := planner.Variable{Start: int64(g.vars.startOf(id)), Min: int64(lo), Max: int64(hi)}
	if g.strategy.overfilled != 0 {
		out.Max = min(out.Max, int64(g.capacities.maxHeld(v)))
	}
	out.Min, out.Max = min(out.Min, out.Start), max(out.Max, out.Start)
	// A whole space counts its spots a second time.
	if v.kind == countOf && hi < model.Limit && (v.place.kind != inside || !g.view.IsSpace(v.place.holder)) {
		out.Pool, out.PoolSize = v.token.pool, max(int64(hi), out.Start)
	}
	return out
}

func (vt *variableTable) limits(v variable) (lo, hi model.Value) {
	switch v.kind {
	case attributeOf, valueOf:
		return v.attribute.Min, v.attribute.Max
	case loadOf, clock:
		return 0, model.Limit
	case stance, regionOf, inventoryOf, formOf:
		return -1, model.Limit
	case amountOf:
		for _, class := range v.class.Family {
			if hi = min(hi+vt.g.classes.supply(class), model.Limit); hi == model.Limit {
				break
			}
		}
		return 0, hi
	case countOf:
		if v.token.instance == 0 {
			return 0, vt.g.classes.supply(v.token.class)
		}
	}
	return 0, model.One
}

// present is a variable's value now.
func (vt *variableTable) present(v variable) model.Value { return vt.startOf(vt.id(v)) }

func (vt *variableTable) startOf(id planner.Var) model.Value {
	v := &vt.all[id]
	if !v.measured {
		if v.measured = true; v.kind == countOf && v.token.instance == 0 {
			v.start = vt.countAtStart(v.token, v.place)
		} else {
			v.start = vt.g.measure(v.variable)
		}
	}
	return v.start
}

// countAtStart leaves out the instances that have, or will get, tokens of their own.
func (vt *variableTable) countAtStart(t *token, p place) model.Value {
	g := vt.g
	s, n := g.view, int64(0)
	if t.changed || !s.Exists(p.holder) {
		return 0
	}
	tally := func(h state.Handle) bool {
		n += int64(model.Bool(s.Class(h) == t.class && s.Holder(h) == p.holder && g.isFree(h) && g.tokens.isCounted(h) && !g.classes.isBlocked(h)))
		return true
	}
	switch p.kind {
	case spot:
		s.Near(p.at, 0)(tally)
	case inside:
		for _, h := range s.Contents(p.holder, t.class) {
			tally(h)
		}
		n = max(n+s.StockOf(p.holder, t.class)-g.claimedAmount(p.holder, t.class), 0)
	}
	return t.class.Amount(n)
}

// holdsNow reports whether some conditions all hold at the start.
func (vt *variableTable) holdsNow(conditions ...planner.Condition) bool {
	for _, c := range conditions {
		if now := int64(vt.startOf(c.Var)); now < c.Min || now > c.Max {
			return false
		}
	}
	return true
}

// isConstant reports whether nothing that the actor can do or wait for changes
// the variable.
func (vt *variableTable) isConstant(v variable) bool {
	g := vt.g
	switch v.kind {
	case attributeOf:
		return !g.rules.Written[v.attribute.ID] && !g.rules.Drifts[v.attribute.ID]
	case countOf, existence:
		t := v.token
		return !t.mobile && !g.rules.Destructible[t.class.ID] && !g.rules.Unpredictable[t.class.ID] && (v.kind == existence || t.forms == nil && !g.canVanish(g.view.Holder(t.instance)))
	case formOf:
		return v.token.forms == nil
	case relationOf:
		return !g.rules.IsRelated(v.index)
	case valueOf:
		return !g.rules.IsValued(g.rules.Model.ValuedRelations.All[v.index])
	case unmet:
		return true
	}
	return false
}

// canVanish reports whether the actor may be able to remove an instance.
func (g *grounder) canVanish(h state.Handle) bool {
	return h != 0 && !g.view.IsSpace(h) && (g.rules.Destructible[g.view.Class(h).ID] || g.isMovedByName(h))
}

func (g *grounder) isMovedByName(h state.Handle) bool {
	return len(g.rules.NamedMoves) > 0 && g.rules.NamedMoves[g.view.ID(h)]
}
