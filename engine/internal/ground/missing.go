package ground

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

const (
	// mostDeadEnds and mostBlame bound the work of explaining.
	mostDeadEnds = 64
	mostBlame    = 10_000
	// mostOccupied is how many things with no free slot are named.
	mostOccupied = 3
)

// obstacles is what the grounder keeps only to say why there is no plan.
type obstacles struct {
	blocked  []*planner.Action // Those that need what can never be.
	deadEnds []deadEnd
	unmet    []string       // What the variables of that kind stand for.
	isVague  bool           // Set if the goal itself is all that can be named.
	occupied []state.Handle // The first few that had no free slot.
	isWeary  bool           // Set if failed rehearsals have used up the budget.
	absent   []*model.Class // Those that were looked for, and have no things.
}

// deadEnd is an offer whose condition can never hold for a draft's parties.
type deadEnd struct {
	draft
	offer
}

func (g *grounder) noteDeadEnd(d draft, o offer) {
	target := d.party(d.roles[model.Self]).token
	if len(g.deadEnds) < mostDeadEnds && !slices.ContainsFunc(g.deadEnds, func(old deadEnd) bool {
		return old.offer == o && old.party(old.roles[model.Self]).token == target
	}) {
		g.deadEnds = append(g.deadEnds, deadEnd{d, o})
	}
}

// explain gives the reason why a search that ran to its end found nothing.
func (g *grounder) explain(result planner.Result) (planner.Reason, []string) {
	p := g.prospect()
	doubts, hopeless := g.liveDoubts(p), !p.allowsAny(g.goal)
	if len(doubts) == 0 && !hopeless && p.allowsAny(g.estimates) {
		doubts = []string{"foreseeing what changes by itself over time"}
	}
	switch {
	case result.Reason == planner.Unsupported && (len(doubts) == 0 || !errors.Is(g.snag, errFutile)):
		return planner.Unsupported, append([]string{g.describeSnag()}, doubts...)
	case len(doubts) > 0 && hopeless:
		// What stands in the way is still the likeliest cause.
		causes := slices.DeleteFunc(g.blame(p), func(s string) bool { return !strings.Contains(s, purpose) })
		return planner.Unsupported, slices.Concat(g.lacksRoom(), causes, doubts)
	case len(doubts) > 0:
		return planner.Unsupported, append(g.lacksRoom(), doubts...)
	}
	texts := g.lacksRoom()
	if hopeless {
		for _, text := range g.blame(p) {
			texts = appendNew(texts, text)
		}
	} else if len(texts) == 0 {
		for _, c := range result.Missing {
			texts = appendNew(texts, g.describeCondition(c)+g.describeSpending(c))
		}
	}
	if len(texts) == 0 {
		texts = []string{"a way to make this true: " + g.request.Want.Source}
	}
	return planner.Unreachable, texts
}

// describeSpending names what is used up by the first step that moves a number part of the
// way to a condition. That is the likeliest reason why the step can't be taken often enough.
func (g *grounder) describeSpending(c planner.Condition) string {
	now := int64(g.startOf(c.Var))
	tooShort := func(e planner.Effect) bool {
		return e.Var == c.Var && e.Add && (e.Value > 0 && now+e.Value < c.Min || e.Value < 0 && now+e.Value > c.Max)
	}
	for _, a := range g.actions {
		if !slices.ContainsFunc(a.Effects, tooShort) {
			continue
		}
		for _, need := range a.Needs {
			if need.Var != c.Var && need.Min > 0 && slices.ContainsFunc(a.Effects, func(e planner.Effect) bool {
				return e.Var == need.Var && (e.Add && e.Value < 0 || !e.Add && e.Value < need.Min)
			}) {
				return fmt.Sprintf(" (to %s uses up %s)", g.describeStep(a.Data.(*step)), g.describeCondition(need))
			}
		}
	}
	return ""
}

func (g *grounder) describeSnag() string {
	const text = "a plan that holds up: each one found failed when it was tried in the world"
	if g.snag == nil {
		return text
	}
	return text + ", the first because " + g.snag.Error()
}

// groundDeadEnd makes the blocked actions for a dead end, each part of whose
// condition that can't hold becomes a need that names it.
func (g *grounder) groundDeadEnd(end deadEnd) {
	d, service := end.draft, end.service
	d.needs, end.isBlocked = nil, false
	for _, part := range conjuncts(service.When) {
		if slices.ContainsFunc(g.condition(end.draft, part, true), isOpen) {
			continue
		}
		text := g.describePart(d, part, service)
		if undone := g.undoneByWalking(end.draft, part); undone != nil {
			text = g.describeParty(*d.party(d.roles[model.Self])) + " within reach while " + g.describePart(d, undone, service)
		}
		g.unmet = append(g.unmet, text)
		g.require(&d, variable{kind: unmet, index: len(g.unmet) - 1}, model.One, model.One)
	}
	if d.isBlocked {
		g.finishAct(d, end.offer, &step{service: service, target: *d.party(d.roles[model.Self])})
	}
}

// undoneByWalking gives the alternative of a failed condition that could hold but
// for the walk to the target, as being seated could, or else nil.
func (g *grounder) undoneByWalking(d draft, e *model.Expr) *model.Expr {
	if e.Op == model.OpOr {
		return cmp.Or(g.undoneByWalking(d, e.Args[0]), g.undoneByWalking(d, e.Args[1]))
	}
	d.effects = slices.DeleteFunc(slices.Clone(d.effects), func(effect planner.Effect) bool {
		v := &g.variables[effect.Var]
		return v.kind == attributeOf && v.token == g.self
	})
	if slices.ContainsFunc(g.condition(d, e, true), isOpen) {
		return e
	}
	return nil
}

func conjuncts(e *model.Expr) []*model.Expr {
	if e.Op == model.OpAnd {
		return append(conjuncts(e.Args[0]), conjuncts(e.Args[1])...)
	}
	return []*model.Expr{e}
}

// cause is a condition that nothing can bring about, with the step that needs it.
type cause struct {
	planner.Condition
	step *step
}

// verdict is why a condition can never hold.
type verdict struct {
	causes []cause
	weight int // The lighter, the nearer to a plan.
	// circle, unless it is 0, is the depth of a condition that this one leads back to.
	circle int
}

// inquiry follows hopeless conditions down to their causes.
type inquiry struct {
	*prospect
	writers  map[planner.Var][]*planner.Action
	verdicts map[planner.Condition]verdict
	path     []planner.Condition
	work     int
}

// blame says what a goal that has no prospect hangs on.
func (g *grounder) blame(p *prospect) (texts []string) {
	g.carefree = true
	for _, end := range g.deadEnds {
		g.groundDeadEnd(end)
	}
	p.outlook = append(p.outlook, make([]outlook, len(g.variables)-len(p.outlook))...)
	q := &inquiry{prospect: p, writers: map[planner.Var][]*planner.Action{}, verdicts: map[planner.Condition]verdict{}}
	for _, a := range slices.Concat(g.actions, g.blocked) {
		for _, e := range a.Effects {
			q.writers[e.Var] = append(q.writers[e.Var], a)
		}
	}
	for _, c := range slices.Concat(g.goal...) {
		if p.allows(c) {
			continue
		}
		for _, cause := range q.judge(c).causes {
			text := g.describeCondition(cause.Condition)
			// A step that would itself reach the goal goes without saying.
			if st := cause.step; st != nil && (g.variables[cause.Var].kind == unmet || !slices.ContainsFunc(q.writers[c.Var], func(a *planner.Action) bool { return a.Data == st })) {
				text += purpose + g.describeStep(st)
			}
			g.isVague = g.isVague || cause.step == nil
			texts = appendNew(texts, text+g.describeInability(cause.Condition))
		}
	}
	return texts
}

// judge finds the achiever of a hopeless condition that is nearest to working.
func (q *inquiry) judge(c planner.Condition) verdict {
	// It is no way to a condition to need it already, or a narrower one.
	implied := func(p planner.Condition) bool { return p.Var == c.Var && p.Min <= c.Min && c.Max <= p.Max }
	if i := slices.IndexFunc(q.path, implied); i >= 0 {
		return verdict{circle: i + 1}
	} else if v, ok := q.verdicts[c]; ok {
		return v
	}
	q.path = append(q.path, c)
	var best verdict
	circle, depth := len(q.path)+1, len(q.path)
	for _, a := range q.writers[c.Var] {
		if q.work++; q.work > mostBlame || !q.helps(a, c) {
			continue
		}
		if v := q.judgeAction(a); v.circle > 0 {
			circle = min(circle, v.circle)
		} else if len(v.causes) > 0 && (best.causes == nil || v.weight < best.weight) {
			best = v
		}
	}
	q.path = q.path[:depth-1]
	// A thing that the actor lacks is a cause, even if it is the way to itself.
	v := q.g.variables[c.Var]
	if best.causes == nil && circle < depth && v.place != in(q.g.actor) {
		return verdict{circle: circle}
	} else if best.causes == nil {
		best = verdict{causes: []cause{{Condition: c}}, weight: 2}
		if q.g.isConstant(v.variable) {
			best.weight = 3
		}
	}
	q.verdicts[c] = best
	return best
}

func (q *inquiry) judgeAction(a *planner.Action) (sum verdict) {
	for _, need := range a.Needs {
		if q.allows(need) {
			continue
		}
		v := q.judge(need)
		if v.circle > 0 {
			return v
		}
		for _, c := range v.causes {
			if c.step == nil {
				c.step = a.Data.(*step)
			}
			sum.causes = appendNew(sum.causes, c)
		}
		sum.weight += v.weight
	}
	return sum
}

func (q *inquiry) helps(a *planner.Action, c planner.Condition) bool {
	now := int64(q.g.startOf(c.Var))
	_, most := q.g.limits(q.g.variables[c.Var].variable)
	// No achiever can make more of something than there are, unless there are none.
	return (c.Min <= int64(most) || most == 0) && slices.ContainsFunc(a.Effects, func(e planner.Effect) bool {
		return e.Var == c.Var && (e.Add && (e.Value > 0) == (now < c.Min) || !e.Add && c.Min <= e.Value && e.Value <= c.Max)
	})
}
