// Package ground shows a world's services to the planner as actions.
//
// It runs the compiled services on symbols instead of instances (draft.go), so
// the planner reasons about the very rules that the simulation applies. Things
// that nothing tells apart are counted rather than named (token.go), and only
// what is relevant and near enough is ever looked at (grounder.go). Automatic
// services become actions that wait (wait.go).
//
// What the planner is shown is never more pessimistic than the world, and every
// plan is rehearsed in the simulation. So a plan that the rehearsal confirms is
// a cheapest one, and finding none is a proof. Wherever that can't be kept up,
// the grounder notes a gap in the proof (proof_gap.go), and then claims neither.
package ground

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/planner"
)

// Planner plans in one world.
type Planner struct {
	state     *sim.Sim
	abilities []atomic.Pointer[analysis.Abilities] // By the actor's class.
}

// New makes a planner for the world.
func New(s *sim.Sim) *Planner {
	return &Planner{state: s, abilities: make([]atomic.Pointer[analysis.Abilities], len(s.Model.Classes.All))}
}

func (p *Planner) scope(r Request) scope {
	r.View = cmp.Or(r.View, &p.state.Evaluator)
	return newScope(p.state, p.Abilities(r.View.Class(r.Env.Roles[model.Actor])), r)
}

// Abilities is what actors of a class can bring about.
func (p *Planner) Abilities(class *model.Class) *analysis.Abilities {
	slot := &p.abilities[class.ID]
	if slot.Load() == nil {
		memory.Admit() // Each class that plans has tables as long as the list of classes.
		slot.CompareAndSwap(nil, analysis.NewAbilities(p.state.Model, class))
	}
	return slot.Load()
}

// Request asks for a plan.
type Request struct {
	// Want is the goal, and Env has its actor and other roles.
	Want *model.Expr
	Env  sim.Env
	// View, if set, is the world as the actor believes it to be. Between two runs of a search the
	// caller may bring it up to date. For a rehearsal, the caller makes the world itself agree with it.
	View *sim.Evaluator
	// Agent makes the plan keep clear of other agents' claims, and makes it pruned.
	Agent bool
	// Options.Nodes counts grounding too.
	Options planner.Options

	// WidenWithin, unless it is 0, keeps an agent's search that has spent more nodes in vain from looking further.
	// Where it does look further, it soon stops, and says why it failed at first.
	WidenWithin int

	// Range, unless it is 0, leaves out all that is farther from the actor.
	Range model.Value
	// MaxWait, unless it is 0, is the longest wait that a plan sets out on. All its
	// waits may turn out to take twice that. Below 0 it doesn't wait.
	MaxWait model.Ticks
	// Knows, if set, says which instances the actor knows of, with their stock.
	Knows func(h state.Handle) bool
	// Forbids, if set, forbids steps. The target is none for a thing that is only
	// counted, and the service is nil for passing through a door.
	Forbids func(service *model.Service, target, holder state.Handle) bool
	// Hinders, if set, says why Forbids forbids a step, where that is worth telling.
	Hinders func(service *model.Service, target, holder state.Handle) (Hindrance, bool)
}

// Hindrance is why an actor keeps off a thing, and on whose account if anyone's.
type Hindrance struct {
	Kind      cause.Kind
	Thing, By state.Handle
}

// Plan is a plan, or the reason for none.
type Plan struct {
	Found, Optimal bool
	Cost           model.Value
	// Steps are the steps, with the ids that they would have if nothing else
	// happened meanwhile. The action of a wait is [model.Automatic].
	Steps  []state.ActionRef
	Reason planner.Reason
	// Explanation, when there is no plan, says why. [Word] puts the ids in.
	cause.Explanation
	// Classes, when there is no plan, lists the classes that the search looked at.
	Classes []*model.Class
	// Occupied, when there is no plan, has the first few things that had no free slot.
	Occupied []state.Handle
	// IsLocal is set if the search settled for waiting on those, so that one from elsewhere might fare better.
	IsLocal bool
	// Fault, when there is no plan, is a mistake in the rules that may be why.
	Fault error
	Nodes int

	scope scope
	steps []*step
	// relevant is for [PlanCache.Learn].
	relevant *relevant
}

// step is what an action of the planner's stands for: the use of a service, a wait,
// or one and then the other. With neither, it passes a door. In a plan each step
// is either a use or a wait.
type step struct {
	service      *model.Service
	target, tool party
	side         state.Handle
	from         *model.Point   // See [sim.Act].
	goes         *sim.Distances // Set for a walk that ends where these hold.
	waits        *waitPart
	until        []awaitedRange
}

// Plan searches from the world's present state, which it leaves as it is.
func (p *Planner) Plan(ctx context.Context, r Request) *Plan {
	if r.Env.Past == nil {
		p.state.Remember(r.Want, &r.Env)
	}
	s := p.Start(r)
	s.rehearses = true
	s.Run(ctx, 0)
	return s.Finish()
}

// Bind finds the instances for a step, singling out stock if need be. For a wait,
// the target is where to stand, or none.
func (p *Plan) Bind(i int) (sim.Act, error) { return p.scope.bind(p.steps[i]) }

// Wait reports whether a step is a wait, and how long that is expected to last.
func (p *Plan) Wait(i int) (ticks model.Ticks, ok bool) {
	return p.Steps[i].Wait, p.steps[i].waits != nil
}

// Waited reports whether what a step waits for has come.
func (p *Plan) Waited(i int) bool { return p.scope.rangesHold(p.steps[i].until) }

// StillWorks reports whether the steps from i on would reach the goal now.
func (p *Plan) StillWorks(i int) bool {
	_, ok := p.CostFrom(i)
	return ok
}

// CostFrom is StillWorks that also gives what those steps would cost.
func (p *Plan) CostFrom(i int) (model.Value, bool) { return p.scope.rehearse(p.steps[i:], nil) }

// SetBaseline gives the goal's was(…) other values.
func (p *Plan) SetBaseline(past []sim.PastValue) { p.scope.request.Env.Past = past }

// planOf makes a plan of the planner's actions that needs nothing of the grounder's.
func (g *grounder) planOf(actions []*planner.Action) *Plan {
	p := &Plan{Found: true, scope: g.scope}
	if p.scope.draws = g.drawsOf(actions); g.request.Agent {
		p.relevant = g.relevant()
	}
	for i, a := range actions {
		st := a.Data.(*step)
		if st != nil && st.goes != nil {
			p.steps = append(p.steps, &step{service: sim.Walk, target: st.target.alone(), goes: st.goes})
		} else if st != nil && st.service != nil {
			p.steps = append(p.steps, &step{service: st.service, target: st.target.alone(), tool: st.tool.alone(), side: st.side, from: st.from})
		}
		if st == nil || st.waits == nil {
			continue
		}
		wait := &step{target: st.target.alone(), waits: new(*st.waits), until: g.waits.awaited(actions[i:], st.waits.from, g.goalOf(actions))}
		if st.waits.standsBy != nil {
			wait.waits.standsBy = new(st.waits.standsBy.alone())
		}
		if n := len(p.steps); n > 0 && wait.continues(p.steps[n-1]) {
			wait.waits.ticks += p.steps[n-1].waits.ticks
			p.steps = p.steps[:n-1]
		}
		p.steps = append(p.steps, wait)
	}
	return p
}

// continues reports whether a wait is just more of the step before it.
func (st *step) continues(before *step) bool {
	return before.waits != nil && before.waits.service == st.waits.service && before.target.token.instance == st.target.token.instance &&
		!slices.ContainsFunc(before.until, func(a awaitedRange) bool { return !slices.ContainsFunc(st.until, a.isLike) })
}

// goalOf is the alternative of the goal that some actions reach.
func (g *grounder) goalOf(actions []*planner.Action) []planner.Condition {
	for _, goal := range g.goal {
		if !slices.ContainsFunc(goal, func(c planner.Condition) bool {
			v := g.Variable(c.Var)
			x := v.Start
			for _, a := range actions {
				for _, e := range a.Effects {
					if e.Var == c.Var {
						x = min(max(x*int64(model.Bool(e.Add))+e.Value, v.Min), v.Max)
					}
				}
			}
			return x < c.Min || x > c.Max
		}) {
			return goal
		}
	}
	return nil
}

// alone is a party with a token that refers to no others.
func (p party) alone() party {
	p.token = p.token.alone()
	return p
}

func (t *token) alone() *token {
	if t == nil {
		return nil
	}
	return &token{instance: t.instance, class: t.class, values: t.values}
}
