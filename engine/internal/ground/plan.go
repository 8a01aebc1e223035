// Package ground shows a world's services to the planner as actions.
//
// It runs the compiled services on symbols instead of instances (draft.go), so
// the planner reasons about the very rules that the simulation applies. Things
// that nothing tells apart are counted rather than named (token.go), and only
// what is relevant and near enough is ever looked at (source.go).
//
// What the planner is shown is never more pessimistic than the world, and every
// plan is rehearsed in the simulation. So a plan that the rehearsal confirms is
// a cheapest one, and finding none is a proof. Wherever that can't be kept up,
// the grounder notes a doubt, and then claims neither.
package ground

import (
	"context"
	"errors"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/planner"
)

// Planner plans in one world.
type Planner struct {
	state     *sim.State
	abilities map[*model.Class]*abilities
}

// New makes a planner for the world.
func New(s *sim.State) *Planner {
	return &Planner{state: s, abilities: map[*model.Class]*abilities{}}
}

// Request asks for a plan.
type Request struct {
	// Want is the goal, and Env has its actor and other roles.
	Want *model.Expr
	Env  sim.Env
	// Agent makes the plan keep clear of other agents' claims, and makes it lean.
	Agent   bool
	Options planner.Options
}

// Plan is a plan, or the reason for none.
type Plan struct {
	Found, Optimal bool
	Cost           model.Value
	// Deeds are the steps, with the ids that they would have if nothing else
	// happened meanwhile.
	Deeds   []sim.Deed
	Reason  planner.Reason
	Missing []string
	// Fault, when there is no plan, is a mistake in the rules that may be why.
	Fault error
	Nodes int

	g     *grounder
	steps []*step
}

// step is what an action of the planner's stands for.
type step struct {
	service      *model.Service
	target, tool party
	side         sim.Handle
}

// Plan searches from the world's present state, which it leaves as it is.
func (p *Planner) Plan(ctx context.Context, r Request) *Plan {
	if r.Env.Past == nil {
		p.state.Remember(r.Want, &r.Env)
	}
	if r.Agent {
		return p.search(ctx, r, true)
	}
	// A fast search needs the full one only to prove that there is no plan, and a
	// full one that runs out may still be followed by a lean one that doesn't.
	plan := p.search(ctx, r, r.Options.Fast)
	if plan.Found || ctx.Err() != nil || !r.Options.Fast && plan.Reason != planner.Budget {
		return plan
	}
	lean := !r.Options.Fast
	r.Options.Fast = true
	if second := p.search(ctx, r, lean); second.Found || !lean {
		return second
	}
	return plan
}

// search grounds and searches once. A lean search leaves out what only an odd
// plan needs: taking a step merely to stand within reach of a later one, and
// putting a thing down only to get at it there. So it proves nothing.
func (p *Planner) search(ctx context.Context, r Request, lean bool) *Plan {
	s, g := p.state, p.grounder(ctx, r)
	g.lean = lean
	plan := &Plan{g: g}
	if plan.StillWorks(0) {
		plan.Found, plan.Optimal = true, true
		return plan
	}
	result := planner.Search(ctx, planner.Task{
		Source: g, Goal: g.goal(), Start: g.start,
		Verify: func(actions []*planner.Action) (int64, bool) {
			cost, ok := g.rehearse(stepsOf(actions), nil)
			return int64(cost), ok
		},
	}, r.Options)

	doubts := g.allDoubts()
	plan.Found, plan.Optimal = result.Found, result.Optimal && len(doubts) == 0 && !lean && g.effort > 0
	plan.Cost, plan.Reason, plan.Nodes = model.Value(result.Cost), result.Reason, result.Nodes
	switch {
	case plan.Found:
		plan.steps = stepsOf(result.Steps)
		g.rehearse(plan.steps, func(a sim.Act) { plan.Deeds = append(plan.Deeds, s.Deed(a)) })
	case plan.Reason == planner.Budget:
	case g.effort <= 0:
		plan.Reason = planner.Budget
	case len(doubts) > 0:
		plan.Reason, plan.Missing = planner.Unsupported, doubts
	case plan.Reason == planner.Unsupported:
		plan.Missing = []string{"a plan that holds up: each one found failed when it was tried in the world"}
	default:
		plan.Missing = g.describeAll(result.Missing)
	}
	if !plan.Found && g.fault != nil {
		plan.Fault, plan.Missing = g.fault, append(plan.Missing, "a rule that works, in place of one that fails with: "+g.fault.Error())
	}
	g.ctx = nil
	return plan
}

func (p *Planner) grounder(ctx context.Context, r Request) *grounder {
	class := p.state.Class(r.Env.Roles[model.Actor])
	if p.abilities[class] == nil {
		p.abilities[class] = newAbilities(p.state.Model, class)
	}
	return newGrounder(ctx, p.state, p.abilities[class], r)
}

func stepsOf(actions []*planner.Action) (steps []*step) {
	for _, a := range actions {
		if st, ok := a.Data.(*step); ok {
			steps = append(steps, st)
		}
	}
	return steps
}

// Bind finds the instances for a step, singling out stock if need be.
func (p *Plan) Bind(i int) (sim.Act, error) { return p.g.bind(p.steps[i]) }

// StillWorks reports whether the steps from i on would reach the goal now.
func (p *Plan) StillWorks(i int) bool {
	_, ok := p.g.rehearse(p.steps[i:], nil)
	return ok
}

// Claim reserves for the actor the slots that the plan will fill, and the things
// that it will take or use up.
func (p *Plan) Claim() {
	s := p.g.state
	for _, deed := range p.Deeds {
		taken := slices.ContainsFunc(deed.Service.Effects(), func(e *model.Effect) bool {
			return (e.Kind == model.Move || e.Kind == model.Destroy) && e.Who.IsRole(model.Self)
		})
		if !taken && deed.Service.Slots == 0 {
			continue
		}
		// What the plan itself makes is not there yet, and needs no claim.
		if h := s.SingleOut(deed.Target); h != 0 && taken {
			s.Claim(p.g.actor, h)
		} else if h != 0 {
			s.ClaimSlot(p.g.actor, h, deed.Service)
		}
	}
}

// rehearse tries steps in the simulation and takes them back. It shows each act
// to visit, if there is one, and reports whether they reach the goal.
func (g *grounder) rehearse(steps []*step, visit func(sim.Act)) (total model.Value, ok bool) {
	g.state.Imagine(func() {
		for _, st := range steps {
			a, err := g.bind(st)
			if err != nil {
				return
			}
			if visit != nil {
				visit(a)
			}
			cost, err := g.state.Rehearse(a)
			if err != nil {
				return
			}
			total += cost
		}
		ok, _ = g.state.Holds(g.request.Want, &g.request.Env)
	})
	return total, ok
}

var errUnbound = errors.New("something that the plan needs is gone")

func (g *grounder) bind(st *step) (sim.Act, error) {
	a := sim.Act{Actor: g.actor, Service: st.service, Side: st.side, Target: g.find(st.target)}
	if st.service.With != nil {
		a.Tool = g.find(st.tool)
	}
	if !g.state.Exists(a.Actor) || a.Target == 0 || st.service.With != nil && a.Tool == 0 {
		return a, errUnbound
	}
	return a, nil
}

// find gives an instance that can stand for the party, or none.
func (g *grounder) find(p party) sim.Handle {
	s, t := g.state, p.token
	if t.instance != 0 {
		if s.Exists(t.instance) {
			return t.instance
		}
		return 0
	}
	if !s.Exists(p.in.holder) {
		return 0
	}
	return s.Pick(p.in.holder, t.class, func(h sim.Handle) bool {
		if s.Class(h) != t.class || !g.isFree(h) || !g.looksLike(h, t.values) || p.in.kind == spot && s.Position(h) != p.in.at {
			return false
		}
		return s.Age(h) > g.youngest || t.class.Stacks && !g.isSpecial(h) && g.instances[h] == nil
	})
}
