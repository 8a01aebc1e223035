// Package agent runs the characters of a world: each chooses its most urgent
// goal that has a plan, claims what the plan needs, and carries it out.
//
// An agent sleeps until something that it is attending to changes
// (attention.go). What that is, it finds by tracing the expressions that it
// evaluates (trace.go). Once woken it looks after its plan (pursuit.go) and
// weighs its goals (choice.go). The searches that this calls for run side by side
// on the still world, and are taken up in a fixed order (search.go).
package agent

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/perceive"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// Crowd is all the agents of one world.
type Crowd struct {
	state   *sim.Sim
	planner *ground.Planner
	agents  []*agent // By the index of the actor's handle.
	count   int
	// work counts what thinking has cost in this tick, in postings looked at.
	work int

	attention attention
	senses    senses
	boards    boards
	goals     chooser
	slots     slotLists
	searches  searchQueue
	plans     executor
	backoffs  backoffs
	blocks    blocker
	tidier    tidier
}

type agent struct {
	self  state.Handle
	age   int64
	class *model.Class

	order *GoalMatch // What the game has told it to do, before all else.
	// controlled is set while the game has it leave its own goals alone.
	controlled bool
	urgency    model.Value // Without a plan: the priority of the goal that it is planning for or keeps to, or 0.
	requests   []GoalMatch // What others have asked of it, oldest first.
	started    []*model.Goal
	backoffs   []*backoff
	records    map[*model.Goal]Record
	blocked    []BlockedTarget
	memory     *perceive.Memory // For an agent with sight.
	roaming    *sim.Job         // Its walk without a plan: to somewhere that it hasn't seen, or to wait its turn.

	haunt   *model.Point // What its strolls keep near, if their goal names nothing.
	chores  []chore
	pursuit *pursuit
	search  *search

	watches [wakeReasons]watch
	wokenAt model.Ticks
	woken   uint8 // A bit for each reason to wake.
}

// New makes a crowd for the world. It finds the agents by itself.
func New(s *sim.Sim, p *ground.Planner) *Crowd {
	c := &Crowd{state: s, planner: p}
	c.attention.crowd, c.searches.crowd, c.plans.crowd, c.blocks.crowd = c, c, c, c
	c.searches.caches = map[classGoal]*lessons{}
	c.senses = senses{crowd: c, walkers: map[*model.Class][]*model.Class{}, shared: map[*model.Expr]sharedValue{}}
	c.boards = boards{crowd: c, byInstance: map[state.Handle][]*posting{}}
	c.goals = chooser{c, map[GoalMatch][]*agent{}, map[classGoal]*goalPrefilter{}}
	c.backoffs = backoffs{c, map[uint64][]*backoff{}, map[*model.Goal]int{}}
	c.tidier = tidier{c}
	c.slots = slotLists{c, map[state.Handle][]*backoff{}}
	s.Meetings.Agents = partners{c}
	s.Hooks.Ask = c.ask
	return c
}

// find gives the agent that an actor is, or nil.
func (c *Crowd) find(h state.Handle) *agent {
	if i := h.Index(); i < len(c.agents) && c.agents[i] != nil && c.agents[i].self == h {
		return c.agents[i]
	}
	return nil
}

// ensureAgent is find that makes an agent of an actor that is none yet.
func (c *Crowd) ensureAgent(h state.Handle) *agent {
	a := c.find(h)
	if a == nil {
		a = &agent{self: h, age: c.state.Age(h), class: c.state.Class(h)}
		c.agents = grown(c.agents, h.Index())
		c.agents[h.Index()] = a
		for which := range wakeReasons {
			a.watches[which] = watch{agent: a, which: which}
		}
		c.count++
		c.observe()
		c.boards.openFor(a.class)
	}
	return a
}

// observe is put off until there are agents, so that a world without any doesn't pay for it.
func (c *Crowd) observe() {
	if c.state.Routes.Avoids == nil {
		c.state.Changes.Observe(&c.attention)
		c.state.Routes.Avoids = c.blocks.avoids
	}
}

// grown makes a list long enough for an index.
func grown[T any](list []T, index int) []T {
	if short := index + 1 - len(list); short > 0 {
		return append(list, make([]T, short)...)
	}
	return list
}

// remove forgets an agent whose actor is gone.
func (c *Crowd) remove(a *agent) {
	c.searches.cancel(a)
	c.plans.drop(a)
	c.backoffs.remove(a, func(*backoff) bool { return true })
	for which := range wakeReasons {
		c.attention.forget(a, which)
	}
	c.agents[a.self.Index()] = nil
	c.count--
}

// all lists the agents, oldest first.
func (c *Crowd) all() []*agent {
	c.admitArrivals()
	list := slices.DeleteFunc(slices.Clone(c.agents), func(a *agent) bool { return a == nil })
	slices.SortFunc(list, byAge)
	return list
}

func byAge(a, b *agent) int { return cmp.Compare(a.age, b.age) }

// admitArrivals takes in the agents that have come.
func (c *Crowd) admitArrivals() {
	for _, h := range c.state.Lifecycle.TakeArrivals() {
		if c.state.Exists(h) {
			a := c.ensureAgent(h)
			c.attention.wake(a, goals)
			c.attention.wake(a, sight)
		}
	}
}

// In a tick, so many woken agents think, and one more for every agentsPerThink in the world. The rest wait
// their turn. Looking at workPerThink postings counts as one more.
const thinksPerTick, agentsPerThink, workPerThink = 500, 20, 40

// Think lets the agents that have been woken act, ahead of a tick. Their claims
// take effect in turn, so the later ones plan around the earlier ones.
func (c *Crowd) Think() {
	c.admitArrivals()
	c.attention.ringAlarms()
	budget := thinksPerTick + c.count/agentsPerThink
	c.boards.refresh(2 * budget)
	awake := slices.DeleteFunc(c.attention.awake, func(a *agent) bool { return c.find(a.self) != a })
	slices.SortFunc(awake, func(a, b *agent) int { return cmp.Or(cmp.Compare(a.wokenAt, b.wokenAt), byAge(a, b)) })
	// Those who have to wait stay ahead of those who are woken meanwhile.
	now := slices.SortedFunc(slices.Values(awake[:min(budget, len(awake))]), byAge)
	c.attention.awake, c.work = awake[len(now):], 0
	for i, a := range now {
		if i+c.work/workPerThink >= budget {
			c.attention.awake = append(c.attention.awake, now[i:]...)
			break
		} else if c.find(a.self) == a {
			c.think(a)
		}
	}
	c.searches.run()
}

func (c *Crowd) think(a *agent) {
	// What it does to itself from here on wakes it for the next tick.
	woken := a.woken
	a.woken = 0
	is := func(which wakeReason) bool { return woken&(1<<which) != 0 }
	rethink, recheck := is(goals), is(plan)
	if class := c.state.Class(a.self); class != a.class {
		c.changeClass(a, class)
		recheck, rethink = true, true
	}
	if a.class.Sight > 0 && is(sight) {
		if news, concernsPlan := c.senses.look(a); news {
			recheck, rethink = recheck || concernsPlan, true
			a.markChanged()
		}
	}
	if is(retry) {
		rethink = true
		a.markChanged()
	}
	if a.pursuit != nil && c.state.CheckAble(a.self) != nil {
		c.plans.drop(a)
		rethink = true
	}
	if a.pursuit != nil && (recheck || is(want)) {
		c.plans.review(a, recheck)
		rethink = rethink || a.pursuit == nil
	}
	if rethink {
		c.goals.choose(a)
	}
}

// changeClass is for an agent that has turned into something with other abilities.
func (c *Crowd) changeClass(a *agent, class *model.Class) {
	c.searches.cancel(a)
	// With only its goals changed, it goes on with a plan for one that it still has.
	if p := a.pursuit; p == nil || cmp.Or(class.Base, class) != cmp.Or(a.class.Base, a.class) || !a.isOrder(p.match) && !slices.Contains(class.Goals, p.match.Goal) {
		c.plans.drop(a)
	}
	c.backoffs.remove(a, func(*backoff) bool { return true })
	a.class = class
	c.boards.openFor(class)
	a.started = slices.DeleteFunc(a.started, func(g *model.Goal) bool { return !slices.Contains(class.Goals, g) })
	if class.Sight == 0 {
		a.memory = nil
	}
}

// Order makes an actor pursue a match before all others, until it is met. An
// order of nil takes the last one back.
func (c *Crowd) Order(actor state.Handle, match *GoalMatch) {
	if c.admitArrivals(); match == nil && c.find(actor) == nil {
		return
	}
	a := c.ensureAgent(actor)
	c.searches.cancel(a)
	c.plans.drop(a)
	if a.order != nil {
		c.goals.close(a, *a.order)
	}
	if a.order = match; match != nil {
		c.backoffs.clear(a, *match)
	}
	c.attention.wake(a, goals)
	c.attention.wake(a, sight)
}

// Control has an actor leave its own goals alone, or go back to them.
func (c *Crowd) Control(actor state.Handle, on bool) {
	c.admitArrivals()
	a := c.ensureAgent(actor)
	if a.controlled = on; on && a.order == nil {
		c.searches.cancel(a)
		c.plans.drop(a)
	}
	c.attention.wake(a, goals)
}

// Pursuit gives the name of an actor's present goal and the steps still to come.
func (c *Crowd) Pursuit(actor state.Handle) (goal string, steps []state.ActionRef) {
	if a := c.find(actor); a != nil && a.pursuit != nil {
		return a.pursuit.match.Goal.Name, a.pursuit.plan.Steps[a.pursuit.next:]
	}
	return "", nil
}

// Idle reports whether no agent is making a plan, carrying one out or walking without one.
func (c *Crowd) Idle() bool {
	return !slices.ContainsFunc(c.agents, func(a *agent) bool {
		return a != nil && (a.pursuit != nil || a.search != nil || a.isRoaming())
	})
}
