// Package agent runs the characters of a world: each chooses its most urgent
// goal that has a plan, claims what the plan needs, and carries it out.
package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// Crowd is all the agents of one world.
type Crowd struct {
	state   *sim.State
	planner *ground.Planner
	agents  []*agent // In the order in which they think.
	byActor map[sim.Handle]*agent
	// taken has the aims of goals with `for` that some agent is pursuing.
	taken map[Aim]bool
}

type agent struct {
	self    sim.Handle
	order   *Aim // What the game has told it to do, before all else.
	started []*model.Goal
	blocked map[Aim]*block
	pursuit *pursuit
	shunned []Shun
}

// New makes a crowd for the world. It finds the agents by itself.
func New(s *sim.State, p *ground.Planner) *Crowd {
	return &Crowd{state: s, planner: p, byActor: map[sim.Handle]*agent{}, taken: map[Aim]bool{}}
}

func (c *Crowd) agent(h sim.Handle) *agent {
	a := c.byActor[h]
	if a == nil {
		a = &agent{self: h, blocked: map[Aim]*block{}}
		c.byActor[h], c.agents = a, append(c.agents, a)
	}
	return a
}

// Think lets every agent act once, ahead of a tick. Their claims take effect in
// their order, so the later ones plan around the earlier ones.
func (c *Crowd) Think() {
	c.muster()
	for _, a := range c.agents {
		if c.state.Exists(a.self) {
			c.think(a)
		}
	}
}

// muster takes in the agents that have come, and drops those that are gone.
func (c *Crowd) muster() {
	for _, h := range c.state.Arrivals() {
		c.agent(h)
	}
	c.agents = slices.DeleteFunc(c.agents, func(a *agent) bool {
		if c.state.Exists(a.self) {
			return false
		}
		c.drop(a)
		delete(c.byActor, a.self)
		return true
	})
}

func (c *Crowd) think(a *agent) {
	c.noticeNeeds(a)
	if a.pursuit != nil && a.pursuit.class != c.state.Class(a.self) {
		c.drop(a) // It has turned into something with other abilities.
	} else if a.pursuit != nil {
		c.review(a)
	}
	// A job that is not the agent's own was the game's command, and comes first.
	if c.state.Job(a.self) != nil {
		return
	}
	if a.pursuit == nil {
		c.choose(a)
	}
	if a.pursuit != nil {
		c.takeStep(a)
	}
}

// Order makes an actor pursue an aim before all others, until it is met. An
// order of nil takes the last one back.
func (c *Crowd) Order(actor sim.Handle, aim *Aim) {
	if c.muster(); aim == nil && c.byActor[actor] == nil {
		return
	}
	a := c.agent(actor)
	c.drop(a)
	a.order = aim
}

// Pursuit gives the name of an actor's present goal and the steps still to come.
func (c *Crowd) Pursuit(actor sim.Handle) (goal string, steps []sim.Deed) {
	if a := c.byActor[actor]; a != nil && a.pursuit != nil {
		return a.pursuit.aim.Goal.Name, a.pursuit.plan.Deeds[a.pursuit.next:]
	}
	return "", nil
}

// Idle reports whether no agent has a plan under way.
func (c *Crowd) Idle() bool {
	return !slices.ContainsFunc(c.agents, func(a *agent) bool { return a.pursuit != nil })
}
