package ground

import (
	"cmp"
	"errors"
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
	"github.com/kbd/kbd/planner"
)

const (
	// maxDeadEnds bounds the offers that are grounded again in order to explain.
	maxDeadEnds = 64
	// maxOccupied is how many things with no free slot are remembered.
	maxOccupied = 3
	// maxFindings is how many causes an answer names, beside what the planner can only estimate.
	maxFindings = 3
)

// explainer says why there is no plan. It follows the goal down to a need that nothing meets
// (explain_blame.go) or that runs out (explain_shortage.go), asks of each rule that could have met that
// need what keeps it from working (explain_rules.go), and puts the answer in words (explain_words*.go).
type explainer struct {
	g                   *grounder
	blocked             []*planner.Action // Those that need what can never be.
	deadEnds            []deadEnd
	unmet               []falsePart      // What the variables of that kind stand for.
	occupied            []state.Handle   // The first few that had no free slot.
	tooSlow             []*model.Service // Those whose waits are longer than the request allows.
	rehearsalsExhausted bool             // Set if failed rehearsals have used up the budget.
}

// deadEnd is an offer whose condition can never hold for a draft's parties.
type deadEnd struct {
	draft
	offer
}

// falsePart is a part of a dead end's condition that can't hold.
type falsePart struct {
	diagnosis
	expr    *model.Expr
	service *model.Service
	classes [model.Roles]*model.Class // Of the parties.
	tool    state.Handle              // The one tool that would do, if there is one.
}

func (ex *explainer) noteDeadEnd(d draft, o offer) {
	target := d.party(d.roles[model.Self]).token
	if len(ex.deadEnds) < maxDeadEnds && !slices.ContainsFunc(ex.deadEnds, func(old deadEnd) bool {
		return old.offer == o && old.party(old.roles[model.Self]).token == target
	}) {
		ex.deadEnds = append(ex.deadEnds, deadEnd{d, o})
	}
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
	var findings []finding
	g.usesPlaceholders = true
	switch {
	case ex.rehearsalsExhausted:
		plan.Reason, findings = planner.Unsupported, []finding{ex.failedRehearsal()}
	case result.Reason == planner.Budget || g.effort <= 0:
		plan.Reason, findings = planner.Budget, []finding{newFinding(cause.Budget, "", "the search gave up before it found a plan")}
	default:
		plan.IsLocal = g.classes.metBusy
		plan.Occupied = slices.DeleteFunc(slices.Clone(ex.occupied), func(h state.Handle) bool { return !g.view.Exists(h) })
		plan.Reason, findings = ex.explain(result)
	}
	if plan.Fault = g.terms.fault; plan.Fault != nil {
		text := ex.withPlaceholders(plan.Fault.Error())
		findings = append(findings, newFinding(cause.Fault, "a rule that works, in place of one that fails with: "+text, "a rule fails with: "+text))
	}
	for _, f := range findings {
		if plan.Causes = lists.AppendNew(plan.Causes, f.Cause); f.missing != "" {
			plan.Missing = lists.AppendNew(plan.Missing, f.missing)
		}
	}
	return plan
}

// explain gives the reason why a search that ran to its end found nothing.
func (ex *explainer) explain(result planner.Result) (planner.Reason, []finding) {
	g := ex.g
	p := g.gaps.relax()
	gaps, hopeless := g.gaps.live(p), !p.allowsAny(g.goal)
	if len(gaps) == 0 && !hopeless && p.allowsAny(g.gaps.estimates) {
		gaps = []string{"foreseeing what changes by itself over time"}
	}
	var findings []finding
	switch {
	case result.Reason == planner.Unsupported && (len(gaps) == 0 || !errors.Is(g.rehearsalError, errGoalUnmet)):
		return planner.Unsupported, append([]finding{ex.failedRehearsal()}, ex.estimates(gaps)...)
	case g.view.Exists(g.strategy.overfilled):
		findings = []finding{ex.noRoom(g.strategy.overfilled)}
	}
	if hopeless {
		findings = append(findings, ex.newDiagnoser(p).blame()...)
	} else if len(findings) == 0 {
		findings = ex.newDiagnoser(p).shortage()
	}
	findings = shortened(mergeAbsences(findings))
	switch {
	case len(gaps) > 0:
		// What stands in the way is still the likeliest cause, but it isn't certain that nothing meets the goal.
		findings = slices.DeleteFunc(findings, func(f finding) bool { return f.Kind == cause.NoService && !f.hasPurpose })
		return planner.Unsupported, append(findings, ex.estimates(gaps)...)
	case len(findings) == 0:
		findings = []finding{ex.conflict(result.Missing)}
	}
	return planner.Unreachable, findings
}

// shortened leaves out the middle of long chains, and then the last of many causes. Those that share a text count as one.
func shortened(findings []finding) []finding {
	for i := len(findings) - 1; i >= 0 && len(findings) > maxFindings; i-- {
		if findings[i].isLink {
			findings = slices.Delete(findings, i, i+1)
		}
	}
	var texts []string
	return slices.DeleteFunc(findings, func(f finding) bool {
		texts = lists.AppendNew(texts, f.Text)
		return slices.Index(texts, f.Text) >= maxFindings
	})
}

// groundDeadEnd makes the blocked actions for a dead end, each part of whose
// condition that can't hold becomes a need that names it.
func (ex *explainer) groundDeadEnd(end deadEnd) {
	g := ex.g
	d, service := end.draft, end.service
	d.needs, end.isBlocked = nil, false
	target := *d.party(d.roles[model.Self])
	if len(g.walks.postureBound) > 0 && service.With == nil && len(service.Do) == 1 && service.Do[0].To != nil && service.Do[0].To.Op == model.OpSpace {
		return // Putting down what can't be picked up was only looked at as a way to have it within reach.
	}
	for _, part := range conjuncts(service.When) {
		if slices.ContainsFunc(g.conditions.ground(end.draft, part, true), isOpen) {
			continue
		}
		// A need that is false for good, such as a switch that is off, is followed like any other.
		if ways := g.conditions.ground(d, part, true); len(ways) > 0 && ways[0].isBlocked && !part.Reads(model.Tool) && part.Op != model.OpOr {
			d = ways[0]
			continue
		}
		// A service that is meant for others was never a way.
		if target.token.first == g.self && part.Reads(model.Self) && part.Reads(model.Actor) {
			return
		}
		verdict := falsePart{diagnosis: diagnose(neverTrue, ex.neverHolds(d, part, service)), expr: part, service: service, tool: ex.toolFor(d, part, service)}
		verdict.classes[model.Actor], verdict.classes[model.Self], verdict.classes[model.Tool] = g.self.class, target.token.class, service.With
		if verdict.tool != 0 {
			verdict.findings[0] = ex.stuck(verdict.tool, g.actor)
		}
		switch undone := ex.undoneByWalking(end.draft, part); {
		case undone != nil:
			verdict.expr, verdict.findings[0] = undone, ex.outOfReach(target, ex.formatPart(d, undone))
		case part.Reads(model.Tool):
			verdict.weight = oneThingLacking
		case analysis.Mentions(part, model.OpIs):
			verdict.weight = notInSight // It is most likely meant for another class.
		}
		ex.unmet = append(ex.unmet, verdict)
		g.drafts.require(&d, variable{kind: unmet, index: len(ex.unmet) - 1}, model.One, model.One)
	}
	if d.isBlocked {
		g.services.finishAct(d, end.offer, &step{service: service, target: target})
	}
}

// toolFor finds the tool that a condition asks for by its relation to the target, as the key that fits a lock, or none.
func (ex *explainer) toolFor(d draft, e *model.Expr, service *model.Service) state.Handle {
	g, target := ex.g, d.party(d.roles[model.Self]).token.instance
	if e.Op != model.OpRelated || !e.Args[0].IsRole(model.Tool) || !e.Args[1].IsRole(model.Self) || target == 0 {
		return 0
	}
	for _, h := range g.view.Linked(target, int(e.Value)) {
		if g.view.Class(h).Is(service.With) && g.view.Related(h, int(e.Value), target) {
			return h
		}
	}
	return 0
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
