package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// maxBlameWork bounds the actions and rules that one explanation looks at.
const maxBlameWork = 10_000

// The weights say how far a cause leaves a way from working. The lightest way is the one to explain.
const (
	inAnothersHands = 2  // The thing is there, and another has it.
	oneThingLacking = 4  // One more thing would do.
	neverTrue       = 6  // A condition that nothing changes.
	lacksAction     = 5  // The actor's class may never have been meant to have it.
	farFetched      = 8  // It would take several changes.
	notInSight      = 11 // There is nothing that the actor could use.
	notInTheLevel   = 12 // A library has many services for things that a level was never meant to have.
)

// diagnosis is why a condition can never hold.
type diagnosis struct {
	findings []finding
	weight   int
	// circle, unless it is 0, is the depth of a condition that this one leads back to.
	circle int
}

func diagnose(weight int, findings ...finding) diagnosis {
	return diagnosis{findings: findings, weight: weight}
}

// consider keeps the lighter of two diagnoses. It keeps what both say if they weigh the same, or if the lighter is only
// that the actor lacks an action, since few actors are meant to have every one. A lacking action is also worth
// saying beside a shortage, since it may be the way to more.
func (d *diagnosis) consider(other diagnosis) {
	if len(other.findings) == 0 {
		return
	} else if len(d.findings) == 0 || other.weight < d.weight {
		*d, other = other, *d
	}
	isWorthSaying := d.isOnlyInability()
	if other.isOnlyInability() {
		last := d.findings[len(d.findings)-1].Kind
		isWorthSaying = other.weight <= farFetched && (isWorthSaying || last == cause.NoneLeft || last == cause.TooFew)
	}
	if other.weight == d.weight || isWorthSaying {
		for _, f := range other.findings {
			if !f.isGuess && (!f.isVague() || f.Kind == cause.Absent) {
				d.add(f)
			}
		}
	}
}

func (d *diagnosis) isOnlyInability() bool {
	return !slices.ContainsFunc(d.findings, func(f finding) bool { return f.Kind != cause.Cannot && !f.isLink })
}

// add reports whether a finding is news, as a second claimed loaf isn't.
func (d *diagnosis) add(f finding) bool {
	const most = 4 * maxFindings
	if len(d.findings) == most || slices.ContainsFunc(d.findings, f.isLike) {
		return false
	}
	d.findings = append(slices.Clip(d.findings), f)
	return true
}

// diagnoser follows hopeless conditions down to their causes.
type diagnoser struct {
	*relaxation
	ex *explainer
	// potential has the rules that the actor could set off if it had every action.
	potential *analysis.Abilities
	writers   map[planner.Var][]*planner.Action
	byService map[*model.Service][]*planner.Action
	verdicts  map[planner.Condition]diagnosis
	owners    map[*model.Service][]state.Handle
	path      []planner.Condition
	following []*model.Service // The rules that are being asked about.
	work      int
}

func (ex *explainer) newDiagnoser(p *relaxation) *diagnoser {
	g := ex.g
	g.gaps.ignored = true
	for _, end := range ex.deadEnds {
		ex.groundDeadEnd(end)
	}
	p.outlook = append(p.outlook, make([]reachableValues, len(g.vars.all)-len(p.outlook))...)
	q := &diagnoser{
		relaxation: p, ex: ex, potential: g.rules.Potential(), verdicts: map[planner.Condition]diagnosis{},
		writers: map[planner.Var][]*planner.Action{}, byService: map[*model.Service][]*planner.Action{}, owners: map[*model.Service][]state.Handle{},
	}
	for _, a := range slices.Concat(g.actions, ex.blocked) {
		for _, e := range a.Effects {
			q.writers[e.Var] = append(q.writers[e.Var], a)
		}
		if s := a.Data.(*step).rule(); s != nil {
			q.byService[s] = append(q.byService[s], a)
		}
	}
	return q
}

// rule is the service that a step uses or waits for, or nil.
func (st *step) rule() *model.Service {
	switch {
	case st == nil:
		return nil
	case st.service == nil && st.waits != nil:
		return st.waits.service
	}
	return st.service
}

func (q *diagnoser) spend() bool {
	q.work++
	return q.work <= maxBlameWork
}

// blame explains a goal that even the relaxation misses, by its alternative that comes nearest.
func (q *diagnoser) blame() []finding {
	var best diagnosis
	for _, goal := range q.g.goal {
		best.consider(q.judgeAll(goal, nil))
	}
	if len(q.g.goal) == 0 {
		best = q.judgeFixedGoal()
	}
	return best.findings
}

// judgeFixedGoal is for a goal that the grounder found false for good, as one that asks for a change of class that
// the actor can't bring about. It asks the rules that could change what the false parts read.
func (q *diagnoser) judgeFixedGoal() (best diagnosis) {
	g, env := q.g, q.g.request.Env
	for _, part := range conjuncts(g.request.Want) {
		if holds, _ := g.view.Holds(part, &env); holds {
			continue
		}
		for n := range part.Nodes() {
			var rules []*analysis.EffectRule
			switch {
			case n.Op == model.OpAny && !slices.ContainsFunc(n.Class.Family, q.exists):
				best.consider(q.judgeAbsence(n.Class, n.Class.Family, nil))
			case n.Op == model.OpIs:
				rules = q.potential.Moving[n.Class.ID]
			case n.Op == model.OpRelated || n.Op == model.OpConnected:
				rules = q.potential.Relating
			}
			for _, e := range rules {
				if q.spend() && (e.Has(model.Transforms) && e.Class == n.Class || e.Has(model.Relates|model.Unrelates) && e.Index == int(n.Value)) {
					best.consider(q.judgeRule(e, 0))
				}
			}
		}
	}
	return best
}

// judge finds the way to a hopeless condition that is nearest to working.
func (q *diagnoser) judge(c planner.Condition) diagnosis {
	// It is no way to a condition to need it already, or a narrower one.
	implied := func(p planner.Condition) bool { return p.Var == c.Var && p.Min <= c.Min && c.Max <= p.Max }
	v := q.g.vars.all[c.Var].variable
	if i := slices.IndexFunc(q.path, implied); i >= 0 {
		return diagnosis{circle: i + 1}
	} else if verdict, ok := q.verdicts[c]; ok {
		return verdict
	} else if v.kind == unmet {
		return q.judgePart(c, &q.ex.unmet[v.index])
	}
	defer func(outer []*model.Service) { q.following = outer }(q.following)
	q.path, q.following = append(q.path, c), nil
	var best diagnosis
	circle, depth := len(q.path)+1, len(q.path)
	for _, a := range q.writers[c.Var] {
		if !q.spend() || !q.helps(a, c) {
			continue
		}
		if verdict := q.judgeAction(a); verdict.circle > 0 {
			circle = min(circle, verdict.circle)
		} else {
			best.consider(verdict)
		}
	}
	// A thing that the actor lacks is a cause, even if it is the way to itself.
	isCircular := best.findings == nil && circle < depth && v.place != in(q.g.actor)
	byRules := q.judgeRules(c, q.g.vars.startOf(c.Var))
	if q.path = q.path[:depth-1]; isCircular && (byRules.findings == nil || byRules.weight >= farFetched) {
		return diagnosis{circle: circle}
	}
	// A key that lies behind its own door is no guess, and is all that stands in the way.
	if circle < depth && len(byRules.findings) == 1 && byRules.findings[0].isGuess {
		byRules.findings[0].isGuess, byRules.weight = false, oneThingLacking
	}
	best.consider(byRules)
	if best.findings == nil {
		best = diagnose(neverTrue, q.ex.noService(c))
	}
	if depth > 1 {
		// What a step of the level's needs is wanted for certain.
		if best.weight = min(best.weight, farFetched); best.findings[0].Kind == cause.Absent && !best.findings[0].hasPurpose {
			best.weight = min(best.weight, oneThingLacking)
		}
	}
	q.verdicts[c] = best
	return best
}

// judgePart is judge for a false part of a service's condition. It asks the rules that could change what the part reads.
func (q *diagnoser) judgePart(c planner.Condition, part *falsePart) diagnosis {
	q.path = append(q.path, c)
	defer func() { q.path = q.path[:len(q.path)-1] }()
	var best diagnosis
	if part.weight >= notInSight {
		return part.diagnosis
	} else if part.tool != 0 {
		best = q.judgeThing(part.tool, in(q.g.actor))
	} else if part.expr.Reads(model.Tool) && !analysis.Mentions(part.expr, model.OpRelated) {
		best = q.judgeFetching(part.classes[model.Tool])
	}
	for n := range part.expr.Nodes() {
		switch {
		case n.Op == model.OpHolds && n.Args[0].IsRole(model.Actor) && n.Args[1].IsRole(model.Self):
			best.consider(q.judgeFetching(part.classes[model.Self]))
		case n.Op == model.OpAttribute && n.Args[0].Op == model.OpRole && part.classes[n.Args[0].Value] != nil:
			best.consider(q.judgeChanges(n.Attribute, part.classes[n.Args[0].Value], part.service))
		}
	}
	if best.findings == nil || best.weight > notInTheLevel {
		best = part.diagnosis
	} else if best.weight = min(best.weight, part.weight); part.tool == 0 && part.findings[0].Kind == cause.Absent {
		best.findings = append(slices.Clip(part.findings), best.findings...)
	}
	q.verdicts[c] = best
	return best
}

// judgeChanges judges the rules, other than one, that assign an attribute of some things of a class.
func (q *diagnoser) judgeChanges(a *model.Attribute, class *model.Class, except *model.Service) (best diagnosis) {
	for _, e := range q.potential.Assigning[a.ID] {
		if !q.spend() || e.Service == except || !slices.ContainsFunc(e.Subjects, func(c *model.Class) bool { return c.Is(class) }) {
			continue
		}
		for _, action := range q.byService[e.Service] {
			if q.spend() {
				best.consider(q.judgeAction(action))
			}
		}
		best.consider(q.judgeRule(e, 0))
	}
	return best
}

func (q *diagnoser) judgeAction(a *planner.Action) diagnosis {
	st := a.Data.(*step)
	d := q.judgeAll(a.Needs, st)
	// A character's death is no way to anything, unless it is another's and the actor lacks only some thing for it.
	if s := st.rule(); s != nil && isDeath(s, st.target.token.class) && (st.target.token.first == q.g.self ||
		slices.ContainsFunc(d.findings, func(f finding) bool { return f.Kind == cause.Cannot || f.Kind == cause.NoService || f.Target == "" })) {
		return diagnosis{}
	}
	return d
}

func isDeath(s *model.Service, owner *model.Class) bool {
	return s.IsAutomatic() && len(owner.Can) > 0 &&
		slices.ContainsFunc(s.Effects(), func(e *model.Effect) bool { return e.Destroys() && e.Who.IsRole(model.Self) })
}

// judgeAll sums up the hopeless ones among the needs of a step or, with none, of the goal.
func (q *diagnoser) judgeAll(needs []planner.Condition, st *step) (sum diagnosis) {
	for _, need := range needs {
		if q.allows(need) {
			continue
		}
		d := q.judge(need)
		if d.circle > 0 {
			return d
		}
		isTarget, kind := st != nil && q.isOwnTarget(need, st), q.g.vars.all[need.Var].kind
		if first := d.findings[0]; isTarget && first.Kind == cause.Absent && !first.hasPurpose {
			return diagnosis{} // The rule says it better: there is nothing to eat.
		}
		isNews := false
		for i, f := range d.findings {
			switch {
			case f.hasPurpose || isTarget:
			case st != nil:
				f = q.ex.withPurpose(f, need, st, i == 0, q.reachesGoal(st))
			case i == 0 && f.brief != "" && f.missing != "" && (kind == countOf || kind == amountOf):
				f.missing = q.ex.describeCondition(need)
			}
			isNews = sum.add(f) || isNews
		}
		if isNews {
			sum.weight += d.weight
		}
	}
	return sum
}

// isOwnTarget reports whether a need is only that a step's target is there.
func (q *diagnoser) isOwnTarget(c planner.Condition, st *step) bool {
	v := &q.g.vars.all[c.Var]
	return v.kind == countOf && v.token == st.target.token && v.place == st.target.in && v.token.instance == 0
}

// reachesGoal reports whether a step would itself bring about what the goal asks for.
func (q *diagnoser) reachesGoal(st *step) bool {
	return len(q.path) == 1 && slices.ContainsFunc(q.writers[q.path[0].Var], func(a *planner.Action) bool { return a.Data == st })
}

func (q *diagnoser) helps(a *planner.Action, c planner.Condition) bool {
	_, most := q.g.vars.limits(q.g.vars.all[c.Var].variable)
	// No achiever can make more of something than there are, unless there are none.
	return (c.Min <= int64(most) || most == 0) && movesToward(a, c, int64(q.g.vars.startOf(c.Var)))
}

func movesToward(a *planner.Action, c planner.Condition, now int64) bool {
	return slices.ContainsFunc(a.Effects, func(e planner.Effect) bool {
		return e.Var == c.Var && (e.Add && e.Value != 0 && (e.Value > 0) == (now < c.Min) || !e.Add && c.Min <= e.Value && e.Value <= c.Max)
	})
}
