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

// executor carries plans out, step by step.
type executor struct{ crowd *Crowd }

// pursuit is a plan being carried out.
type pursuit struct {
	match GoalMatch
	names map[string]string
	env   sim.Env
	plan  *ground.Plan
	// priority is the match's when the plan was taken up. Others go by it.
	priority model.Value
	next     int      // The step that is under way, or comes next.
	job      *sim.Job // Of that step, once it has begun.
	// approach is set if the job is only a walk to where the step is to be taken,
	// and arrived once that has ended.
	approach, arrived bool
	tidying           bool // Whether the job is a chore, ahead of the step.
	// undoes has the goals that the plan itself undoes, which therefore don't interrupt it.
	undoes     []*model.Goal
	waitsUntil model.Ticks // Set while the step is a wait that has begun.
}

// adopt makes a plan the agent's own, in place of any other.
func (ex *executor) adopt(a *agent, from *search, found *ground.Plan) {
	c := ex.crowd
	s, match := c.state, from.match
	if old := a.pursuit; old != nil && old.match != match {
		c.goals.record(a, old.match, interrupted)
		c.goals.emit(state.GoalInterrupted, a, old.match, old.names, match.Goal.Name+" is more urgent")
	} else if old != nil && sameSteps(old.plan.Steps[old.next:], found.Steps) {
		return
	}
	if ex.drop(a); len(found.Steps) == 0 {
		// It has come about by itself. If that is only what the agent believes, it pauses.
		if isMet, _ := s.Holds(match.Goal.Want, &from.request.Env); isMet && readsPast(match.Goal.Want) {
			ex.succeed(a, match, c.goals.names(match)) // Only a search has the baseline that shows it.
		} else {
			c.backoffs.afterFailure(a, match)
		}
		return
	}
	a.haunt = nil
	a.keepBaseline(match, from.request.Env.Past)
	c.backoffs.afterPlan(a, match)
	found.Claim()
	a.pursuit = &pursuit{match: match, names: c.goals.names(match), env: from.request.Env, plan: found, priority: c.goals.urgency(a, match)}
	a.pursuit.undoes = ex.undone(a, found)
	s.Emit(state.Event{Kind: state.Planned, Actor: s.ID(a.self), Goal: match.Goal.Name, For: a.pursuit.names, Plan: found.Steps, Cost: found.Cost})
	if !ex.proceed(a) {
		c.backoffs.afterFailure(a, match)
	}
}

// undone lists the agent's goals that are met now, and that some step of a plan
// would undo, as walking off undoes sitting.
func (ex *executor) undone(a *agent, p *ground.Plan) (undone []*model.Goal) {
	s := ex.crowd.state
	isMet := func(goal *model.Goal) bool { return ex.crowd.goals.holds(a.self, GoalMatch{Goal: goal}, goal.Want) }
	var kept []*model.Goal
	for _, goal := range a.class.Goals {
		if len(goal.For) == 0 && isMet(goal) {
			kept = append(kept, goal)
		}
	}
	s.DryRun(func() {
		for i := 0; i < len(p.Steps) && len(undone) < len(kept); i++ {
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
// longer can. Without recheck, nothing that the plan depends on has changed.
func (ex *executor) review(a *agent, recheck bool) {
	c := ex.crowd
	s, p := c.state, a.pursuit
	if p.match.Goal.Wander != nil {
		ex.reviewStroll(a)
		return
	}
	var failure error
	if p.tidying && p.job.Done {
		p.job, p.tidying, recheck = nil, false, true
	} else if job := p.job; job != nil && job.Done {
		if p.job, failure, recheck = nil, job.Err, true; p.approach {
			p.approach, p.arrived = false, true
		} else {
			p.advance()
		}
		c.blocks.afterJob(a, job)
	}
	if p.waitsUntil != 0 && p.plan.Waited(p.next) {
		p.advance()
		recheck = true
	}
	isMet, _ := s.Holds(p.match.Goal.Want, &p.env)
	if isMet && failure == nil && ex.startsAfresh(a) {
		isMet, recheck = false, true
	}
	switch {
	case isMet:
		ex.drop(a)
		c.tidier.keepMet(a, p.match.Goal.Want, &p.env)
		ex.succeed(a, p.match, p.names)
	case failure != nil || p.next == len(p.plan.Steps) || p.waitsUntil != 0 && s.Now >= p.waitsUntil:
		c.senses.learnFromFailure(a)
		ex.drop(a)
		c.goals.record(a, p.match, failed)
		c.backoffs.afterFailure(a, p.match)
	case recheck:
		ex.proceed(a)
	default:
		ex.watchWant(a)
	}
}

// startsAfresh is for a goal that another's work has met, such as "more ore than before". If the goal is
// still due and the rest of the plan would meet it again, the plan goes on from a new baseline.
func (ex *executor) startsAfresh(a *agent) bool {
	c, p := ex.crowd, a.pursuit
	want := p.match.Goal.Want
	if p.next == len(p.plan.Steps) || !readsPast(want) || a.isOrder(p.match) || a.memory != nil || !c.goals.isDue(a.self, p.match) {
		return false
	}
	env := p.match.Env(a.self)
	c.state.Remember(want, &env)
	if p.plan.SetBaseline(env.Past); !p.plan.StillWorks(p.next) {
		return false
	}
	p.env = env
	a.keepBaseline(p.match, env.Past)
	return true
}

func (ex *executor) succeed(a *agent, match GoalMatch, names map[string]string) {
	c := ex.crowd
	c.goals.close(a, match)
	c.goals.record(a, match, met)
	c.goals.emit(state.GoalMet, a, match, names, "")
}

func (p *pursuit) advance() { p.next, p.arrived, p.waitsUntil = p.next+1, false, 0 }

func (p *pursuit) hasWaited() bool {
	return slices.ContainsFunc(p.plan.Steps[:p.next], func(d state.ActionRef) bool { return d.Action == model.Automatic })
}

// proceed checks the rest of the plan, begins the next step if none is under
// way, and attends to what the plan depends on. If it no longer works, it drops it.
func (ex *executor) proceed(a *agent) bool {
	c := ex.crowd
	s, p := c.state, a.pursuit
	trail, detour, works := ex.rehearse(a)
	begins := p.job == nil && p.waitsUntil == 0
	if begins && c.isHeldFrom(a, p.priority) {
		ex.putAside(a)
		return false
	}
	if !works || ex.isCommanded(a) || begins && !ex.begin(a, detour) {
		ex.drop(a)
		return false
	}
	p.plan.ClaimAmounts()
	if s.Delegation.IsDelegated(a.self) && begins {
		for _, walk := range trail.Walks {
			if id := s.ID(a.self); s.Travel.Ask(walk[0], walk[1], s.Ref(a.self), id) {
				s.Emit(state.Event{Kind: state.TravelAsked, Actor: id, Origin: &walk[0], At: &walk[1]})
			}
		}
	}
	t := c.attention.watch(a, plan)
	t.follow(a.self, everything)
	if a.memory == nil {
		t.followTrail(trail)
	}
	if t.done(); p.job != nil && p.job.Done {
		c.attention.wake(a, plan)
	}
	ex.watchWant(a)
	return true
}

func (ex *executor) rehearse(a *agent) (trail sim.Trail, detour *waypoint, works bool) {
	if a.memory != nil {
		return ex.crowd.senses.rehearseAsBelieved(a)
	}
	p := a.pursuit
	trail = ex.crowd.state.Routes.Record(func() { works = p.plan.StillWorks(p.next) })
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

func (ex *executor) watchWant(a *agent) {
	t, p := ex.crowd.attention.watch(a, want), a.pursuit
	if _, _ = t.value(p.match.Goal.Want, &p.env); p.waitsUntil != 0 {
		t.after(ex.crowd.state.Model.Ticks(pollInterval))
	}
	t.done()
}

// begin starts the next step, or the walk that has to come before it.
func (ex *executor) begin(a *agent, detour *waypoint) bool {
	c := ex.crowd
	s, p := c.state, a.pursuit
	if detour != nil {
		if p.arrived {
			c.senses.learnFromFailure(a) // It has been there, and has seen no more than before.
			return false
		}
		p.job, p.approach = s.Jobs.Go(sim.Act{Actor: a.self, Side: detour.space, Pace: p.match.Goal.Pace}, detour.at, detour.id), true
		return true
	}
	if p.job = c.tidier.betweenSteps(a); p.job != nil {
		p.tidying = true
		return true
	}
	ticks, waits := p.plan.Wait(p.next)
	var act sim.Act
	var err error
	if a.memory != nil && !waits && !p.plan.Goes(p.next) {
		act, err = c.senses.bindByIDs(a, p.plan.Steps[p.next])
	} else {
		act, err = p.plan.Bind(p.next)
	}
	switch act.Pace = p.match.Goal.Pace; {
	case err != nil:
		c.senses.learnFromFailure(a)
		return false
	case !waits:
		c.tidier.note(a, act)
		p.job = s.Jobs.Begin(act)
	case act.Target != 0 && !p.arrived:
		space := act.Side
		if space == 0 {
			space = s.Space(act.Target)
		}
		p.job, p.approach = s.Jobs.Go(sim.Act{Actor: a.self, Side: space, Pace: act.Pace}, s.Position(act.Target), s.ID(act.Target)), true
	default:
		p.waitsUntil = s.Now + 2*ticks + s.Model.Ticks(waitGrace)
	}
	return true
}

// drop ends the agent's pursuit, with its step and its claims, and any other walk of its own.
func (ex *executor) drop(a *agent) {
	c := ex.crowd
	p, exists := a.pursuit, c.state.Exists(a.self)
	if exists && a.isRoaming() {
		c.state.Jobs.Interrupt(a.self)
	}
	if p == nil {
		return
	}
	if a.pursuit = nil; a.search != nil && a.search.improving {
		a.search.improving = false
	}
	c.attention.forget(a, plan)
	c.attention.forget(a, want)
	if c.goals.release(a, p.match); exists {
		if p.job != nil && !p.job.Done {
			c.state.Jobs.Interrupt(a.self)
		}
		c.state.Claims.ReleaseAll(a.self)
	}
}
