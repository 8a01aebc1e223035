package agent

import (
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/rehearse"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// A wait is given up when it has taken twice as long as foreseen, and this more.
const waitGrace = 5 * time.Second

// pursuit is a plan being carried out.
type pursuit struct {
	aim   Aim
	names map[string]string
	env   sim.Env
	plan  *ground.Plan
	next  int      // The step that is under way, or comes next.
	job   *sim.Job // Of that step, once it has begun.
	// approach is set if the job is only a walk to where the step is to be taken,
	// and arrived once that has ended.
	approach, arrived bool
	// undoes has the goals that the plan itself undoes, which therefore don't interrupt it.
	undoes     []*model.Goal
	waitsUntil model.Ticks // Set while the step is a wait that has begun.
}

// adopt makes a plan the agent's own, in place of any other.
func (c *Crowd) adopt(a *agent, from *search, found *ground.Plan) {
	s, aim := c.state, from.aim
	if old := a.pursuit; old != nil && old.aim != aim {
		c.record(a, old.aim, interrupted)
		c.tell(state.GoalInterrupted, a, old.aim, old.names, aim.Goal.Name+" is more urgent")
	} else if old != nil && sameSteps(old.plan.Deeds[old.next:], found.Deeds) {
		return
	}
	if c.drop(a); len(found.Deeds) == 0 {
		// It has come about by itself. If that is only what the agent believes, it pauses.
		if isMet, _ := s.Holds(aim.Goal.Want, &from.request.Env); isMet && remembers(aim.Goal.Want) {
			c.succeed(a, aim, c.names(aim)) // Only a search has the baseline that shows it.
		} else {
			c.setBack(a, aim)
		}
		return
	}
	a.keepBaseline(aim, from.request.Env.Past)
	if b := a.setback(aim); b != nil {
		b.Hindrance = Hindrance{Pause: b.Pause}
	}
	found.Claim()
	a.pursuit = &pursuit{aim: aim, names: c.names(aim), env: from.request.Env, plan: found}
	a.pursuit.undoes = c.undone(a, found)
	s.Emit(state.Event{Kind: state.Planned, Actor: s.ID(a.self), Goal: aim.Goal.Name, For: a.pursuit.names, Plan: found.Deeds, Cost: found.Cost})
	if !c.proceed(a) {
		c.setBack(a, aim)
	}
}

// undone lists the agent's goals that are met now, and that some step of a plan
// would undo, as walking off undoes sitting.
func (c *Crowd) undone(a *agent, p *ground.Plan) (undone []*model.Goal) {
	s := c.state
	isMet := func(goal *model.Goal) bool { return c.holds(a.self, Aim{Goal: goal}, goal.Want) }
	var kept []*model.Goal
	for _, goal := range a.class.Goals {
		if len(goal.For) == 0 && isMet(goal) {
			kept = append(kept, goal)
		}
	}
	s.DryRun(func() {
		for i := 0; i < len(p.Deeds) && len(undone) < len(kept); i++ {
			act, err := p.Bind(i)
			if _, waits := p.Wait(i); err != nil || waits && act.Target == 0 {
				return
			}
			if _, err = rehearse.Act(s, act); err != nil {
				return
			}
			for _, goal := range kept {
				if !slices.Contains(undone, goal) && !isMet(goal) {
					undone = append(undone, goal)
				}
			}
		}
	})
	return undone
}

// review moves past a finished step, and ends a pursuit that has succeeded or no
// longer can. Without recheck, nothing that the plan goes by has changed.
func (c *Crowd) review(a *agent, recheck bool) {
	s, p := c.state, a.pursuit
	var failure error
	if job := p.job; job != nil && job.Done {
		if p.job, failure, recheck = nil, job.Err, true; p.approach {
			p.approach, p.arrived = false, true
		} else {
			p.advance()
		}
		c.updateBackoff(a, job)
	}
	if p.waitsUntil != 0 && p.plan.Waited(p.next) {
		p.advance()
		recheck = true
	}
	switch isMet, _ := s.Holds(p.aim.Goal.Want, &p.env); {
	case isMet:
		c.drop(a)
		c.succeed(a, p.aim, p.names)
	case failure != nil || p.next == len(p.plan.Deeds) || p.waitsUntil != 0 && s.Now >= p.waitsUntil:
		c.learnFromFailure(a)
		c.drop(a)
		c.record(a, p.aim, failed)
		c.setBack(a, p.aim)
	case recheck:
		c.proceed(a)
	default:
		c.attendToWant(a)
	}
}

func (c *Crowd) succeed(a *agent, aim Aim, names map[string]string) {
	c.close(a, aim)
	c.record(a, aim, met)
	c.tell(state.GoalMet, a, aim, names, "")
}

func (p *pursuit) advance() { p.next, p.arrived, p.waitsUntil = p.next+1, false, 0 }

func (p *pursuit) hasWaited() bool {
	return slices.ContainsFunc(p.plan.Deeds[:p.next], func(d state.ActionRef) bool { return d.Action == model.Automatic })
}

// proceed checks the rest of the plan, begins the next step if none is under
// way, and attends to what the plan goes by. If it no longer works, it drops it.
func (c *Crowd) proceed(a *agent) bool {
	s, p := c.state, a.pursuit
	trail, detour, works := c.rehearse(a)
	begins := p.job == nil && p.waitsUntil == 0
	if !works || c.isCommanded(a) || begins && !c.begin(a, detour) {
		c.drop(a)
		return false
	}
	if s.Delegation.IsDelegated(a.self) && begins {
		for _, walk := range trail.Walks {
			s.Travel.Ask(a.self, walk[0], walk[1])
		}
	}
	t := c.attend(a, plan)
	t.follow(a.self, everything)
	if a.memory == nil {
		t.followTrail(trail)
	}
	if t.done(); p.job != nil && p.job.Done {
		c.wake(a, plan)
	}
	c.attendToWant(a)
	return true
}

func (c *Crowd) rehearse(a *agent) (trail sim.Trail, detour *waypoint, works bool) {
	if a.memory != nil {
		return c.rehearseAsBelieved(a)
	}
	p := a.pursuit
	trail = c.state.Routes.Record(func() { works = p.plan.StillWorks(p.next) })
	return trail, nil, works
}

func (t *tracer) followTrail(trail sim.Trail) {
	for _, h := range trail.Things {
		t.follow(h, everything)
	}
	for _, act := range trail.Acts {
		env := sim.Env{Roles: [model.Roles]state.Handle{model.Self: act.Target, model.Actor: act.Actor, model.Tool: act.Tool}}
		if act.Target > 0 && t.s.Exists(act.Target) && (act.Tool == 0 || t.s.Exists(act.Tool)) {
			_, _ = t.value(act.Service.When, &env)
		}
	}
}

func (c *Crowd) attendToWant(a *agent) {
	t, p := c.attend(a, want), a.pursuit
	if _, _ = t.value(p.aim.Goal.Want, &p.env); p.waitsUntil != 0 {
		t.after(c.state.Model.Ticks(glance))
	}
	t.done()
}

// begin starts the next step, or the walk that has to come before it.
func (c *Crowd) begin(a *agent, detour *waypoint) bool {
	s, p := c.state, a.pursuit
	if detour != nil {
		if p.arrived {
			c.learnFromFailure(a) // It has been there, and has seen no more than before.
			return false
		}
		p.job, p.approach = s.Jobs.WalkTo(a.self, detour.space, detour.at, detour.id), true
		return true
	}
	ticks, waits := p.plan.Wait(p.next)
	var act sim.Act
	var err error
	if a.memory != nil && !waits {
		act, err = c.bindByIDs(a, p.plan.Deeds[p.next])
	} else {
		act, err = p.plan.Bind(p.next)
	}
	switch {
	case err != nil:
		c.learnFromFailure(a)
		return false
	case !waits:
		p.job = s.Jobs.Begin(act)
	case act.Target != 0 && !p.arrived:
		space := act.Side
		if space == 0 {
			space = s.Space(act.Target)
		}
		p.job, p.approach = s.Jobs.WalkTo(a.self, space, s.Position(act.Target), s.ID(act.Target)), true
	default:
		p.waitsUntil = s.Now + 2*ticks + s.Model.Ticks(waitGrace)
	}
	return true
}

// drop ends the agent's pursuit, with its step and its claims, and its exploring.
func (c *Crowd) drop(a *agent) {
	p, exists := a.pursuit, c.state.Exists(a.self)
	if exists && a.isExploring() {
		c.state.Jobs.Interrupt(a.self)
	}
	if p == nil {
		return
	}
	if a.pursuit = nil; a.search != nil && a.search.secondThought {
		a.search.secondThought = false
	}
	c.forget(a, plan)
	c.forget(a, want)
	if c.release(a, p.aim); exists {
		if p.job != nil && !p.job.Done {
			c.state.Jobs.Interrupt(a.self)
		}
		c.state.Claims.ReleaseAll(a.self)
	}
}
