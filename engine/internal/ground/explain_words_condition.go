package ground

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// This file words the findings about conditions that can't be met, and about plans that fail their rehearsals.

// noService is for a condition that no rule at all would bring about.
func (ex *explainer) noService(c planner.Condition) finding {
	g := ex.g
	v, now := g.vars.all[c.Var].variable, g.vars.startOf(c.Var)
	f := newFinding(cause.NoService, ex.describeCondition(c), "no service brings about "+ex.describeCondition(c))
	if f.brief = "no service brings that about"; v.token != nil && v.token.instance != 0 {
		f.Thing, f.Class = g.id(v.token.instance), v.token.class.Name
	}
	if v.kind != attributeOf {
		return f
	}
	name, change := f.Thing+"."+v.attribute.Name, "changes %s as needed"
	switch a := v.attribute; {
	case a.Type != model.Number:
	case c.Min > int64(a.Max) || c.Max < int64(a.Min):
		f.Text = fmt.Sprintf("%s can't go past %v", name, a.Clamp(model.Value(c.Min)))
		f.Condition, f.brief = f.missing, f.Text
		return f
	case int64(now) < c.Min:
		change = "raises %s that far"
	default:
		change = "lowers %s that far"
	}
	// A number that drifts differs among the agents that share the finding.
	if f.Text = "no service " + fmt.Sprintf(change, name); !g.rules.IsDrifting(v.attribute) {
		f.Text = fmt.Sprintf("%s is %s, and no service "+change, name, g.rules.Model.Literal(v.attribute, now), "it")
	}
	f.Condition, f.brief = f.missing, f.Text
	return f
}

// neverHolds is for a part of a service's condition that can never hold. If it
// is about the tool, then what is missing is a tool for which it does.
func (ex *explainer) neverHolds(d draft, e *model.Expr, service *model.Service) finding {
	text := ex.formatPart(d, e)
	f := newFinding(cause.Condition, text, "nothing makes "+text+" true")
	if f.Condition, f.brief = text, "nothing makes that true"; !e.Reads(model.Tool) {
		return f
	}
	f.Kind, f.Class, f.brief = cause.Absent, service.With.Name, "there is none"
	f.missing = fmt.Sprintf("%s%s such that %s", something, service.With.Name, text)
	return f
}

// nothingFits is for a demand of a service of a thing, whose `where` is false of all that is held.
func (ex *explainer) nothingFits(s *model.Service, h state.Handle, d model.Demand) finding {
	f, parties := ex.about(cause.Condition, h, s), [model.Roles]state.Handle{model.Self: h, model.Actor: ex.g.actor}
	f.Class, f.hasPurpose = d.Class.Name, true
	f.Condition = ex.g.rules.Model.Format(d.Where, func(r model.Role) string {
		if parties[r] == 0 {
			return ""
		}
		return ex.g.expressionID(parties[r])
	})
	f.missing = fmt.Sprintf("%s%s such that %s", something, f.Class, f.Condition)
	f.Text = fmt.Sprintf("to %s %s, %s needs to hold %s, but has none", f.Action, f.Thing, ex.g.id(parties[d.From]), f.missing)
	return f
}

// formatPart writes a condition with the ids of a draft's parties, and "it" for the tool.
func (ex *explainer) formatPart(d draft, e *model.Expr) string {
	return ex.g.rules.Model.Format(e, func(r model.Role) string {
		switch {
		case r == model.Tool:
			return "it"
		case d.roles[r] == 0:
			return ""
		case d.party(d.roles[r]).token.instance == 0:
			return d.party(d.roles[r]).token.class.Name
		}
		return ex.g.expressionID(d.party(d.roles[r]).token.instance)
	})
}

// outOfReach is for a target that the actor would have to walk to, which would undo a condition.
func (ex *explainer) outOfReach(target party, condition string) finding {
	missing := ex.g.describeParty(target) + " within reach while " + condition
	f := newFinding(cause.Conflict, missing, "it takes "+missing)
	if f.Class, f.Condition, f.brief = target.token.class.Name, condition, "walking there would end that"; target.token.instance != 0 {
		f.Thing = ex.g.id(target.token.instance)
	}
	return f
}

func (ex *explainer) usedUp(short *shortfall) finding {
	g, v := ex.g, ex.g.vars.all[short.Var].variable
	needed := ex.describeCondition(short.Condition)
	if posture, ok := ex.postureOf(short.action); ok && (v.kind == stance || posture.Var == short.Var) {
		f := ex.outOfReach(short.action.Data.(*step).target, ex.describeCondition(posture))
		f.Text, f.hasPurpose = "to "+g.describeStep(short.action.Data.(*step))+", "+ex.actor()+" needs "+f.missing+", but "+f.brief, true
		return f
	}
	f := newFinding(cause.TooFew, needed, "there isn't enough for "+needed)
	isAmount := v.kind == attributeOf && v.attribute.Type == model.Number
	if v.kind == countOf || v.kind == amountOf {
		f.Class, isAmount = v.subject().Name, v.token != g.self
	}
	if v.token != nil && v.token.instance != 0 {
		f.Thing = g.id(v.token.instance)
	}
	if f.brief = "there isn't enough"; !isAmount {
		f.Kind, f.Text, f.brief = cause.Conflict, "no order of steps leaves "+needed, "no order of steps leaves it so"
	}
	if short.spender != nil && short.spender.Data.(*step) != nil {
		since := ": to " + g.describeStep(short.spender.Data.(*step)) + map[bool]string{true: " uses it up", false: " undoes it"}[isAmount]
		f.Text, f.brief = f.Text+since, f.brief+since
	}
	return f
}

// conflict is for when nothing more is known than that some conditions can't all be reached.
func (ex *explainer) conflict(conditions []planner.Condition) finding {
	g := ex.g
	if len(conditions) == 0 {
		f := newFinding(cause.Condition, "a way to make this true: "+g.request.Want.Source, "nothing that can change would make the goal true")
		f.Condition = g.request.Want.Source
		return f
	}
	var texts []string
	for _, c := range conditions[:min(len(conditions), maxFindings)] {
		texts = append(texts, ex.describeCondition(c))
	}
	all := strings.Join(texts, " and ")
	return newFinding(cause.Conflict, all, "every way to "+all+" undoes something that it needs")
}

func (ex *explainer) estimates(gaps []string) (findings []finding) {
	for _, gap := range gaps {
		gap = ex.withPlaceholders(gap)
		findings = append(findings, newFinding(cause.Estimate, gap, "a plan would take "+gap+", which the planner can only estimate"))
	}
	return findings
}

// failedRehearsal says why the first plan that was found didn't work in the world.
func (ex *explainer) failedRehearsal() finding {
	g := ex.g
	var wait *waitError
	if !errors.As(g.rehearsalError, &wait) {
		text := "each plan failed when it was tried"
		if g.rehearsalError != nil {
			text += ", the first because " + ex.withPlaceholders(g.rehearsalError.Error())
		}
		return newFinding(cause.Conflict, "a plan that works: "+text, text)
	}
	owner, until := ex.withPlaceholders(wait.Target), ex.withPlaceholders(wait.Until)
	rule := "the service " + wait.Service.Name + " of " + owner
	f := newFinding(cause.NotYet, until, rule+" takes too long to bring about "+until)
	f.Thing = owner
	if i := slices.IndexFunc(wait.step.until, func(r awaitedRange) bool { return (r.kind == countOf || r.kind == amountOf) && r.lo > 0 }); i >= 0 {
		f.Class = wait.step.until[i].subject().Name
		what := f.Class
		if wait.next.service != nil && wait.next.target.token.class.Name == f.Class {
			f.Action = g.rules.Model.Actions.Names[wait.next.service.Action]
			what += " to " + f.Action
		}
		f.Text = fmt.Sprintf("there is no %s until %s brings one", what, rule)
	}
	return f
}
