package ground

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/lists"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

const (
	// maxDeadEnds and maxBlameWork bound the work of explaining.
	maxDeadEnds  = 64
	maxBlameWork = 10_000
	// maxOccupied is how many things with no free slot are named.
	maxOccupied = 3
)

// explainer says why there is no plan.
type explainer struct {
	g                   *grounder
	blocked             []*planner.Action // Those that need what can never be.
	deadEnds            []deadEnd
	unmet               []string       // What the variables of that kind stand for.
	isVague             bool           // Set if the goal itself is all that can be named.
	occupied            []state.Handle // The first few that had no free slot.
	rehearsalsExhausted bool           // Set if failed rehearsals have used up the budget.
}

// deadEnd is an offer whose condition can never hold for a draft's parties.
type deadEnd struct {
	draft
	offer
}

func (ex *explainer) noteDeadEnd(d draft, o offer) {
	target := d.party(d.roles[model.Self]).token
	if len(ex.deadEnds) < maxDeadEnds && !slices.ContainsFunc(ex.deadEnds, func(old deadEnd) bool {
		return old.offer == o && old.party(old.roles[model.Self]).token == target
	}) {
		ex.deadEnds = append(ex.deadEnds, deadEnd{d, o})
	}
}

// explain gives the reason why a search that ran to its end found nothing.
func (ex *explainer) explain(result planner.Result) (planner.Reason, []string) {
	g := ex.g
	p := g.gaps.relax()
	doubts, hopeless := g.gaps.live(p), !p.allowsAny(g.goal)
	if len(doubts) == 0 && !hopeless && p.allowsAny(g.gaps.estimates) {
		doubts = []string{"foreseeing what changes by itself over time"}
	}
	switch {
	case result.Reason == planner.Unsupported && (len(doubts) == 0 || !errors.Is(g.rehearsalError, errGoalUnmet)):
		return planner.Unsupported, append([]string{ex.describeFailedRehearsal()}, doubts...)
	case len(doubts) > 0 && hopeless:
		// What stands in the way is still the likeliest cause.
		causes := slices.DeleteFunc(ex.blame(p), func(s string) bool { return !strings.Contains(s, purpose) })
		return planner.Unsupported, slices.Concat(g.capacities.lacksRoom(), causes, doubts)
	case len(doubts) > 0:
		return planner.Unsupported, append(g.capacities.lacksRoom(), doubts...)
	}
	texts := g.capacities.lacksRoom()
	if hopeless {
		for _, text := range ex.blame(p) {
			texts = lists.AppendNew(texts, text)
		}
	} else if len(texts) == 0 {
		for _, c := range result.Missing {
			texts = lists.AppendNew(texts, ex.describeCondition(c)+ex.describeSpending(c))
		}
	}
	if len(texts) == 0 {
		texts = []string{"a way to make this true: " + g.request.Want.Source}
	}
	return planner.Unreachable, texts
}

// describeSpending names what is used up by the first step that moves a number part of the
// way to a condition. That is the likeliest reason why the step can't be taken often enough.
func (ex *explainer) describeSpending(c planner.Condition) string {
	g := ex.g
	now := int64(g.vars.startOf(c.Var))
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
				return fmt.Sprintf(" (to %s uses up %s)", g.describeStep(a.Data.(*step)), ex.describeCondition(need))
			}
		}
	}
	return ""
}

func (ex *explainer) describeFailedRehearsal() string {
	const text = "a plan that holds up: each one found failed when it was tried in the world"
	if ex.g.rehearsalError == nil {
		return text
	}
	return text + ", the first because " + ex.g.rehearsalError.Error()
}

// groundDeadEnd makes the blocked actions for a dead end, each part of whose
// condition that can't hold becomes a need that names it.
func (ex *explainer) groundDeadEnd(end deadEnd) {
	g := ex.g
	d, service := end.draft, end.service
	d.needs, end.isBlocked = nil, false
	for _, part := range conjuncts(service.When) {
		if slices.ContainsFunc(g.conditions.ground(end.draft, part, true), isOpen) {
			continue
		}
		text := ex.describePart(d, part, service)
		if undone := ex.undoneByWalking(end.draft, part); undone != nil {
			text = g.describeParty(*d.party(d.roles[model.Self])) + " within reach while " + ex.describePart(d, undone, service)
		}
		ex.unmet = append(ex.unmet, text)
		g.drafts.require(&d, variable{kind: unmet, index: len(ex.unmet) - 1}, model.One, model.One)
	}
	if d.isBlocked {
		g.services.finishAct(d, end.offer, &step{service: service, target: *d.party(d.roles[model.Self])})
	}
}

// undoneByWalking gives the alternative of a failed condition that could hold but
// for the walk to the target, as being seated could, or else nil.
func (ex *explainer) undoneByWalking(d draft, e *model.Expr) *model.Expr {
	g := ex.g
	if e.Op == model.OpOr {
		return cmp.Or(ex.undoneByWalking(d, e.Args[0]), ex.undoneByWalking(d, e.Args[1]))
	}
	d.effects = slices.DeleteFunc(slices.Clone(d.effects), func(effect planner.Effect) bool {
		v := &g.vars.all[effect.Var]
		return v.kind == attributeOf && v.token == g.self
	})
	if slices.ContainsFunc(g.conditions.ground(d, e, true), isOpen) {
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

// diagnosis is why a condition can never hold.
type diagnosis struct {
	causes []cause
	weight int // The lighter, the nearer to a plan.
	// circle, unless it is 0, is the depth of a condition that this one leads back to.
	circle int
}

// diagnoser follows hopeless conditions down to their causes.
type diagnoser struct {
	*relaxation
	writers  map[planner.Var][]*planner.Action
	verdicts map[planner.Condition]diagnosis
	path     []planner.Condition
	work     int
}

// blame says what a goal that even the relaxation misses depends on.
func (ex *explainer) blame(p *relaxation) (texts []string) {
	g := ex.g
	g.gaps.ignored = true
	for _, end := range ex.deadEnds {
		ex.groundDeadEnd(end)
	}
	p.outlook = append(p.outlook, make([]reachableValues, len(g.vars.all)-len(p.outlook))...)
	q := &diagnoser{relaxation: p, writers: map[planner.Var][]*planner.Action{}, verdicts: map[planner.Condition]diagnosis{}}
	for _, a := range slices.Concat(g.actions, ex.blocked) {
		for _, e := range a.Effects {
			q.writers[e.Var] = append(q.writers[e.Var], a)
		}
	}
	for _, c := range slices.Concat(g.goal...) {
		if p.allows(c) {
			continue
		}
		for _, cause := range q.judge(c).causes {
			text := ex.describeCondition(cause.Condition)
			// A step that would itself reach the goal goes without saying.
			if st := cause.step; st != nil && (g.vars.all[cause.Var].kind == unmet || !slices.ContainsFunc(q.writers[c.Var], func(a *planner.Action) bool { return a.Data == st })) {
				text += purpose + g.describeStep(st)
			}
			ex.isVague = ex.isVague || cause.step == nil
			texts = lists.AppendNew(texts, text+ex.describeInability(cause.Condition))
		}
	}
	return texts
}

// judge finds the achiever of a hopeless condition that is nearest to working.
func (q *diagnoser) judge(c planner.Condition) diagnosis {
	// It is no way to a condition to need it already, or a narrower one.
	implied := func(p planner.Condition) bool { return p.Var == c.Var && p.Min <= c.Min && c.Max <= p.Max }
	if i := slices.IndexFunc(q.path, implied); i >= 0 {
		return diagnosis{circle: i + 1}
	} else if v, ok := q.verdicts[c]; ok {
		return v
	}
	q.path = append(q.path, c)
	var best diagnosis
	circle, depth := len(q.path)+1, len(q.path)
	for _, a := range q.writers[c.Var] {
		if q.work++; q.work > maxBlameWork || !q.helps(a, c) {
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
	v := q.g.vars.all[c.Var]
	if best.causes == nil && circle < depth && v.place != in(q.g.actor) {
		return diagnosis{circle: circle}
	} else if best.causes == nil {
		best = diagnosis{causes: []cause{{Condition: c}}, weight: 2}
		if q.g.vars.isConstant(v.variable) {
			best.weight = 3
		}
	}
	q.verdicts[c] = best
	return best
}

func (q *diagnoser) judgeAction(a *planner.Action) (sum diagnosis) {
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
			sum.causes = lists.AppendNew(sum.causes, c)
		}
		sum.weight += v.weight
	}
	return sum
}

func (q *diagnoser) helps(a *planner.Action, c planner.Condition) bool {
	now := int64(q.g.vars.startOf(c.Var))
	_, most := q.g.vars.limits(q.g.vars.all[c.Var].variable)
	// No achiever can make more of something than there are, unless there are none.
	return (c.Min <= int64(most) || most == 0) && slices.ContainsFunc(a.Effects, func(e planner.Effect) bool {
		return e.Var == c.Var && (e.Add && (e.Value > 0) == (now < c.Min) || !e.Add && c.Min <= e.Value && e.Value <= c.Max)
	})
}

// failure says why a search has found nothing.
func (ex *explainer) failure(result planner.Result) *Plan {
	g := ex.g
	plan := &Plan{Reason: result.Reason}
	for _, c := range g.classes.used {
		plan.Classes = append(plan.Classes, c.class)
	}
	plan.Classes = append(plan.Classes, g.classes.absent...)
	slices.SortFunc(plan.Classes, func(a, b *model.Class) int { return a.ID - b.ID })
	plan.Classes = slices.Compact(plan.Classes)
	switch {
	case ex.rehearsalsExhausted:
		plan.Reason, plan.Missing = planner.Unsupported, []string{ex.describeFailedRehearsal()}
	case result.Reason == planner.Budget || g.effort <= 0:
		plan.Reason = planner.Budget
	default:
		plan.Reason, plan.Missing = ex.explain(result)
		for _, h := range ex.occupied {
			if g.view.Exists(h) {
				plan.Occupied = append(plan.Occupied, h)
				plan.Missing = append(plan.Missing, "a free slot of "+g.view.ID(h))
			}
		}
	}
	if g.terms.fault != nil {
		plan.Fault, plan.Missing = g.terms.fault, append(plan.Missing, "a rule that works, in place of one that fails with: "+g.terms.fault.Error())
	}
	return plan
}
