package engine

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/kbd/kbd/engine/internal/agent"
	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// defaultNodes keeps a search within about a gigabyte.
const defaultNodes = 2_000_000

// PlanRequest asks what an actor would have to do.
type PlanRequest struct {
	Actor string `json:"actor"`
	// Goal is a goal's name or a condition, in which `actor` is the actor.
	Goal string `json:"goal"`
	// Fast accepts a dearer plan for a shorter search.
	Fast bool `json:"fast,omitempty"`
	// Nodes bounds the search. With 0 the bound is two million.
	Nodes int `json:"nodes,omitempty" minimum:"0" maximum:"2000000"`
}

// Plan is a plan, or the reason for none.
type Plan struct {
	Found bool `json:"found"`
	// Optimal is true only when no cheaper plan exists.
	Optimal bool `json:"optimal"`
	// Cost is the services' costs, the metres walked and the seconds waited.
	Cost  float64 `json:"cost"`
	Steps []Step  `json:"steps"`

	// Reason is unreachable when there is provably no plan, budget when the search
	// gave up, and unsupported when the goal hangs on something that the planner
	// can't reason about.
	Reason planner.Reason `json:"reason,omitempty" enum:"unreachable,budget,unsupported"`
	// Missing says, in the world's words, what a plan would take.
	Missing []string `json:"missing"`
	// Why says in one sentence what stands in the way, and Causes has that as fields, the main cause first.
	Why    string  `json:"why,omitempty"`
	Causes []Cause `json:"causes,omitempty"`
}

// Step is one action of a plan; walking to its target is implied. What the plan
// itself makes has the id that it will get if nothing else is made first.
type Step struct {
	Action  string `json:"action"`
	Target  string `json:"target"`
	Service string `json:"service"`
	With    string `json:"with,omitempty"`
	// A step with the action "wait" waits for the Service of the Target, for about
	// so many Seconds, Until something holds. One with the action "go" walks Until some distances hold.
	Seconds float64 `json:"seconds,omitempty"`
	Until   string  `json:"until,omitempty"`
}

// String gives the step as "unlock gate with iron_key".
func (s Step) String() string {
	if s.Action == sim.Walk.Name && s.Until != "" {
		return "go until " + s.Until
	} else if s.Until != "" {
		return fmt.Sprintf("wait %v s for %s, until %s", s.Seconds, s.Target, s.Until)
	}
	if s.With != "" {
		return s.Action + " " + s.Target + " with " + s.With
	}
	return strings.TrimSuffix(s.Action+" "+s.Target, " ")
}

// Plan finds a cheapest plan from the world's present state, and changes nothing.
// The search ends with the context. Having no plan is an answer; the error is
// for an actor or a goal that makes no sense.
func (w *World) Plan(ctx context.Context, r PlanRequest) (plan Plan, err error) {
	options := planner.Options{Fast: r.Fast, Nodes: r.Nodes}
	if r.Nodes <= 0 {
		options.Nodes = defaultNodes
	}
	w.state.DryRun(func() {
		var actor state.Handle
		var aim agent.GoalMatch
		if actor, aim, err = w.resolveGoal(r.Actor, r.Goal); err != nil {
			return
		}
		state.Assign(w.state.Undo, &w.state.Routes.Avoids, nil) // The search heeds no blocked door, so its rehearsal mustn't.
		p := w.parts.Planner.Plan(ctx, ground.Request{Want: aim.Goal.Want, Env: aim.Env(actor), Options: options})
		x := ground.Word(p.Explanation, w.state, aim.Env(actor).Roles)
		plan = Plan{p.Found, p.Optimal, p.Cost.Float(), w.steps(p.Steps), p.Reason, append([]string{}, x.Missing...), x.Sentence(), causesOf(x.Causes)}
	})
	return plan, err
}

// PlanningProblem writes out the task that [World.Plan] would search, with every action that
// can matter, for other planners to solve. The gaps say where it is not exactly
// the world's; with none, its cheapest plans cost what the world's do. Its Travel
// must not be called while the world changes.
func (w *World) PlanningProblem(ctx context.Context, r PlanRequest) (p *planner.Problem, gaps []string, err error) {
	w.state.DryRun(func() {
		var actor state.Handle
		var aim agent.GoalMatch
		if actor, aim, err = w.resolveGoal(r.Actor, r.Goal); err == nil {
			p, gaps, err = w.parts.Planner.Problem(ctx, ground.Request{Want: aim.Goal.Want, Env: aim.Env(actor)})
		}
	})
	return p, gaps, err
}

var bareName = regexp.MustCompile(`^[\pL_][\pL\d_-]*$`)

// resolveGoal reads an actor's id and a goal's name or a condition.
func (w *World) resolveGoal(id, text string) (state.Handle, agent.GoalMatch, error) {
	actor, err := w.find(id)
	if err != nil {
		return 0, agent.GoalMatch{}, fmt.Errorf("actor: %w", err)
	}
	if w.state.IsSpace(actor) {
		return 0, agent.GoalMatch{}, fmt.Errorf("actor: %s is a space, and can't act", id)
	}
	text = strings.TrimSpace(text)
	goal := w.model.Goals.Get(text)
	if goal == nil {
		want, err := w.compile("goal", text, true)
		if err != nil && bareName.MatchString(text) && len(w.model.Goals.Names) > 0 {
			err = unknown("goal", text, w.model.Goals.Names)
		}
		return actor, agent.GoalMatch{Goal: model.GoalOf(want)}, err
	}
	if goal.Wander != nil {
		return 0, agent.GoalMatch{}, fmt.Errorf("goal: %s is a stroll, and has no want to plan for", goal.Name)
	}
	match, ok := w.crowd.Best(actor, goal)
	if !ok {
		err = fmt.Errorf("goal: there is no instance for %s to be about", goal.Name)
	}
	return actor, match, err
}

func (w *World) step(d state.ActionRef) Step {
	if d.Service == sim.Walk {
		return Step{Action: sim.Walk.Name, Target: d.Target, Service: sim.Walk.Name, Until: d.Until}
	} else if d.Action == model.Automatic {
		return Step{Action: "wait", Target: d.Target, Service: d.Service.Name, Seconds: w.model.Seconds(d.Wait).Float(), Until: d.Until}
	}
	return Step{Action: w.model.Actions.Names[d.Action], Target: d.Target, Service: d.Service.Name, With: d.Tool}
}

func (w *World) steps(refs []state.ActionRef) []Step {
	steps := make([]Step, len(refs))
	for i, d := range refs {
		steps[i] = w.step(d)
	}
	return steps
}
