package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

const (
	// maxTrialSteps bounds the actions that a trial takes, and maxTries those that it tries for one need.
	maxTrialSteps = 500
	maxTries      = 3
)

// trial takes the likeliest way to the goal, one step after another, to see where that runs out. It is for
// a goal each of whose needs could be met alone, as when two purchases each take the only coin.
type trial struct {
	*diagnoser
	values  map[planner.Var]int64           // Those that have changed.
	spender map[planner.Var]*planner.Action // What last used up each.
	steps   int
}

// shortfall is a need that a trial couldn't meet, with the action that has it and the one that used it up.
type shortfall struct {
	planner.Condition
	action, spender *planner.Action
	isCircular      bool // Whether the need is only a way to itself.
}

// shortage finds nothing if the trial gets through, or gives up.
func (q *diagnoser) shortage() []finding {
	i := slices.IndexFunc(q.g.goal, q.allowsAll)
	t := &trial{diagnoser: q, values: map[planner.Var]int64{}, spender: map[planner.Var]*planner.Action{}}
	short := t.meetAll(q.g.goal[i], nil)
	if short == nil || t.steps > maxTrialSteps {
		return nil
	}
	// The other ways to meet the need are hopeless, or were never seen by the search.
	q.path = []planner.Condition{short.Condition}
	var others diagnosis
	for _, a := range q.writers[short.Var] {
		if q.spend() && movesToward(a, short.Condition, t.value(short.Var)) {
			others.consider(q.judgeAction(a))
		}
	}
	others.consider(q.judgeRules(short.Condition, model.Value(t.value(short.Var))))
	f := q.ex.usedUp(short)
	if !f.hasPurpose && short.action != nil && short.action.Data.(*step) != nil {
		f = q.ex.withPurpose(f, short.Condition, short.action.Data.(*step), true, false)
	}
	if others.weight > neverTrue || f.Kind == cause.Conflict && others.weight > inAnothersHands {
		return []finding{f}
	}
	return append([]finding{f}, slices.DeleteFunc(slices.Clone(others.findings), func(other finding) bool {
		return other.isVague() || other.Kind == cause.NoService
	})...)
}

func (t *trial) value(v planner.Var) int64 {
	if x, ok := t.values[v]; ok {
		return x
	}
	return int64(t.g.vars.startOf(v))
}

func (t *trial) holds(c planner.Condition) bool {
	x, v := t.value(c.Var), &t.g.vars.all[c.Var]
	return c.Min <= x && x <= c.Max || len(v.asked) == 0
}

// meetAll meets an action's needs, or the goal's. It goes over them again, since one may undo another.
func (t *trial) meetAll(needs []planner.Condition, of *planner.Action) *shortfall {
	// Where the actor stands matters only if a walk would undo another need.
	if _, ok := t.ex.postureOf(of); !ok {
		needs = slices.DeleteFunc(slices.Clone(needs), func(c planner.Condition) bool { return t.g.vars.all[c.Var].kind == stance })
	}
	for range maxTries {
		for _, need := range needs {
			if short := t.meet(need, of); short != nil {
				return short
			}
		}
	}
	for _, need := range needs {
		if !t.holds(need) {
			return &shortfall{need, of, t.spender[need.Var], false}
		}
	}
	return nil
}

func (t *trial) meet(c planner.Condition, of *planner.Action) (first *shortfall) {
	if t.holds(c) {
		return nil
	}
	own := &shortfall{c, of, t.spender[c.Var], slices.ContainsFunc(t.path, func(p planner.Condition) bool { return p.Var == c.Var })}
	if own.isCircular {
		return own
	}
	t.path = append(t.path, c)
	defer func() { t.path = t.path[:len(t.path)-1] }()
	var failed []*planner.Action
	for !t.holds(c) {
		a := t.choose(c, failed)
		if t.steps++; a == nil || len(failed) == maxTries || t.steps > maxTrialSteps {
			// That a coin is no longer where it was picked up is just the lack of coins.
			if first == nil || t.g.vars.all[c.Var].kind == stance || t.isSameThing(first.Var, c.Var) {
				return own
			}
			return first
		}
		if short := t.meetAll(a.Needs, a); short == nil {
			t.apply(a)
		} else if failed = append(failed, a); first == nil || first.isCircular {
			first = short
		}
	}
	return nil
}

// postureOf finds what an action needs of the actor that a walk would end, such as being seated.
func (ex *explainer) postureOf(a *planner.Action) (planner.Condition, bool) {
	g := ex.g
	for i := 0; a != nil && a.Data.(*step) != nil && i < len(a.Needs); i++ {
		if v := &g.vars.all[a.Needs[i].Var]; v.kind == attributeOf && v.token == g.self && a.Needs[i].Min > 0 && slices.Contains(g.rules.EndedByWalking, v.attribute) {
			return a.Needs[i], true
		}
	}
	return planner.Condition{}, false
}

func (t *trial) isSameThing(a, b planner.Var) bool {
	v, w := t.g.vars.all[a].variable, t.g.vars.all[b].variable
	return a == b || v.kind == countOf && v.token != t.g.self && (w.kind == countOf || w.kind == amountOf) && v.subject().Is(w.subject())
}

// choose picks, of the actions that could ever help a condition, the first with the fewest needs unmet.
func (t *trial) choose(c planner.Condition, failed []*planner.Action) (best *planner.Action) {
	fewest := 0
	for _, a := range t.writers[c.Var] {
		if !t.spend() {
			t.steps = maxTrialSteps
			return nil
		} else if !movesToward(a, c, t.value(c.Var)) || slices.Contains(failed, a) || !t.allowsAll(a.Needs) {
			continue
		}
		unmet := 0
		for _, need := range a.Needs {
			if !t.holds(need) {
				unmet++
			}
		}
		if best == nil || unmet < fewest {
			best, fewest = a, unmet
		}
	}
	return best
}

func (t *trial) apply(a *planner.Action) {
	for _, e := range a.Effects {
		x := e.Value
		if e.Add {
			x += t.value(e.Var)
		}
		if !e.Add || e.Value < 0 {
			t.spender[e.Var] = a
		}
		v := t.g.Variable(e.Var)
		t.values[e.Var] = min(max(x, v.Min), v.Max)
	}
}
