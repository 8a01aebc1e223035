package agent

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/planner"
)

// Budgets are counted in nodes, not in time, so that a slow machine gives the
// same history.
const (
	// A search first gets quickNodes. One that needs more gets sliceNodes, behind the quick
	// ones. One that needs more still gets a slice in each tick, up to searchNodes. If what it has
	// read changes meanwhile, it starts again with four times the slice.
	quickNodes  = 200
	sliceNodes  = 1_000
	searchNodes = 10_000
	// A tick has tickNodes for the quick searches, and one more for every so many agents. It has a quarter as many for the next tier.
	tickNodes     = 2_500
	agentsPerNode = 10
	// maxPaused is how many searches of the last tier are under way, and hold memory between ticks.
	maxPaused = 2
	// maxGivingWay is how often a search is sent to the back of the queue for a plan that leads far.
	maxGivingWay = 3
	// setupNodes is charged for each turn, whatever the search then does.
	setupNodes = 10
	// workPerNode is how many postings an agent looks at for a node, when it chooses again after a search.
	workPerNode = 32
	// batchSize is how many searches run side by side, blind to each other's claims.
	batchSize = 16
	// maxWait bounds how long a plan may stand waiting for things to run their course.
	maxWait = 2 * time.Minute
)

// The tiers of searches, by what they have turned out to need.
const (
	quick = iota
	medium
	long
	tiers
)

// searchQueue gives the agents' searches their turns, within each tick's budget.
type searchQueue struct {
	crowd  *Crowd
	tiers  [tiers][]*search // Each in the order of its turns.
	turns  int64
	caches map[classGoal]*lessons
}

// search is an agent's wish for a plan, from when it is queued until it has an answer.
type search struct {
	agent   *agent
	match   GoalMatch
	tier    int
	gaveWay int
	turn    int64 // Its place in the queue.
	// improving is set if the agent has a plan for the match, and a better one may exist.
	improving bool
	thrifty   bool // See [lessons].

	// view is the world as the agent takes it to be. With sight that is its beliefs, of which ghosts are about things that are gone.
	view     *sim.Evaluator
	ghosts   []state.Handle
	request  ground.Request
	promises *promises
	running  *ground.Search // Nil before its first turn, and after a load.
	done     bool

	// These are for a search that has been paused. It can go on while the digest of
	// what it has read stays the same, and a load then gets it back by running it again.
	spent, restarts int
	classes         []*model.Class
	attributes      []*model.Attribute
	digest          uint64
}

// start queues a search for a match, unless the agent has one.
func (sq *searchQueue) start(a *agent, match GoalMatch) {
	if a.search != nil && a.search.match == match {
		return
	}
	sq.cancel(a)
	a.search = &search{agent: a, match: match}
	sq.crowd.goals.take(a, match)
	sq.enqueue(a.search)
}

func (sq *searchQueue) enqueue(s *search) {
	sq.turns++
	s.turn, sq.tiers[s.tier] = sq.turns, append(sq.tiers[s.tier], s)
}

// cancel ends an agent's search. The queue passes over it.
func (sq *searchQueue) cancel(a *agent) {
	if s := a.search; s != nil {
		a.search = nil
		sq.crowd.goals.release(a, s.match)
	}
}

func (sq *searchQueue) request(a *agent, match GoalMatch, env sim.Env, view *sim.Evaluator, met *promises) ground.Request {
	c := sq.crowd
	r := ground.Request{
		Want: match.Goal.Want, Env: env, Agent: true, Options: planner.Options{Nodes: searchNodes},
		Range: a.class.Range, MaxWait: c.state.Model.Ticks(maxWait),
		Forbids: func(service *model.Service, target, holder state.Handle) bool {
			if isAboutAnother(view, a, match, service, target) {
				return true
			}
			bar, barred := c.blocks.obstacleTo(view, a, service, target, holder)
			if barred {
				met.note(c, a, bar)
			}
			return barred
		},
		Hinders: func(service *model.Service, target, holder state.Handle) (ground.Hindrance, bool) {
			return c.blocks.obstacleTo(view, a, service, target, holder)
		},
	}
	if a.class.Sight > 0 {
		r.View, r.Knows = view, func(h state.Handle) bool { return a.knows(view, h) }
	}
	return r
}

// run gives the searches their turns, until the tick's budget is spent.
func (sq *searchQueue) run() {
	budget := tickNodes + sq.crowd.count/agentsPerNode
	// The two long ones run side by side, so they take the time of one.
	for left := max(budget-sq.runBatch(long, maxPaused)/maxPaused, budget/4); left > 0 && len(sq.tiers[quick]) > 0; {
		left -= sq.runBatch(quick, batchSize)
	}
	for left := budget / 4; left > 0 && len(sq.tiers[medium]) > 0; {
		left -= sq.runBatch(medium, maxPaused)
	}
	// One that hasn't had its second turn in this tick starts again, since a save doesn't hold it.
	for _, s := range slices.Backward(sq.tiers[medium]) {
		if s.running == nil {
			break
		}
		s.running = nil
	}
}

// runBatch runs the first searches of a tier side by side, and gives the nodes that that took.
func (sq *searchQueue) runBatch(tier, size int) (spent int) {
	c, queue := sq.crowd, &sq.tiers[tier]
	var batch, paused []*search
	c.work = 0
	for len(*queue) > 0 && len(batch) < size && spent < size*setupNodes {
		s := (*queue)[0]
		(*queue)[0], *queue = nil, (*queue)[1:]
		if s.agent.search != s {
			continue
		}
		// While it waited, another of its case may have found no plan.
		if !s.improving && s.spent == 0 && c.backoffs.isHeldBack(s.agent, s.match) {
			sq.cancel(s.agent)
			c.goals.choose(s.agent)
			spent += setupNodes / 2
			continue
		}
		nodes, ended := sq.reuse(s)
		if spent += nodes; !ended {
			batch = append(batch, s)
		}
	}
	for _, s := range batch {
		sq.prepare(s)
		spent += setupNodes - s.spent
	}
	inParallel(batch, (*search).run)
	for _, s := range batch {
		if !s.done && tier == long {
			s.classes, s.attributes = s.running.Reads(s.classes, s.attributes)
			s.digest = sq.digest(s)
		}
	}
	for _, s := range batch {
		nodes := s.running.Nodes()
		ended := sq.conclude(s)
		switch spent += max(s.spent, nodes); {
		case ended:
		case tier == long:
			paused = append(paused, s)
		default:
			if s.tier, s.spent = tier+1, 0; s.tier == long {
				s.running = nil
			}
			sq.enqueue(s)
		}
	}
	*queue = slices.Insert(*queue, 0, paused...)
	return spent + c.work/workPerNode
}

// prepare brings a search's view up to date, and starts it afresh if what it has read has changed.
func (sq *searchQueue) prepare(s *search) {
	if world, a := sq.crowd.state, s.agent; a.class.Sight == 0 {
		s.view = &world.Evaluator
	} else {
		overlay, _ := a.remember().Overlay(world, a.self)
		if s.view == nil {
			s.view = new(sim.Evaluator)
		}
		*s.view, s.ghosts = world.Under(overlay.View), overlay.Ghosts()
	}
	if s.spent > 0 && sq.digest(s) != s.digest {
		s.running, s.spent, s.classes, s.attributes = nil, 0, nil, nil
		s.restarts++
	}
	if s.running != nil {
		return
	}
	env := sq.crowd.goals.searchEnv(s.agent, s.match)
	s.promises = &promises{}
	s.request = sq.request(s.agent, s.match, env, s.view, s.promises)
	if s.spent == 0 {
		s.thrifty = sq.isThrifty(s)
	}
	if s.thrifty {
		s.request.WidenWithin = thriftyNodes
	}
	s.running = sq.crowd.planner.Start(s.request)
}

// digest sums up all that a paused search has read.
func (sq *searchQueue) digest(s *search) uint64 {
	sum := s.view.Digest(s.agent.self, s.attributes) + s.view.WallDigest(s.agent.self)
	for _, h := range slices.Concat(sq.crowd.senses.nearby(s.view, s.agent, s.classes, true), s.ghosts) {
		sum += s.view.Digest(h, s.attributes) * uint64(1+2*model.Bool(sq.crowd.slots.isPromised(s.agent, h)))
	}
	return sum
}

// maxRestarts is enough for a slice to cover a whole search.
const maxRestarts = 2

// run gives a search a slice. One that was loaded from a save first catches up.
func (s *search) run() {
	slice := sliceNodes << (2 * min(s.restarts, maxRestarts))
	if s.tier == quick {
		slice = quickNodes
	}
	for s.done = false; !s.done && s.running.Nodes() < s.spent; {
		s.done = s.running.Run(context.Background(), slice)
	}
	if !s.done {
		s.done = s.running.Run(context.Background(), slice)
	}
}

// conclude takes up what a search has come to. It reports false if the search
// has to go on in another tick.
func (sq *searchQueue) conclude(s *search) bool {
	c := sq.crowd
	a := s.agent
	var p *ground.Plan
	switch {
	case a.search != s:
		return true
	case !s.done:
		s.spent = s.running.Nodes()
		return false
	case a.class.Sight == 0:
		p = s.finish()
	default:
		*s.view = c.state.Evaluator // A rehearsal has to change things, so the world itself stands in for the view.
		a.remember().Suppose(c.state, a.self, func(map[state.Handle]bool) { p = s.finish() })
	}
	sq.learn(s, p)
	sq.takeUp(s, p)
	return true
}

// takeUp has an agent act on a plan, or on there being none.
func (sq *searchQueue) takeUp(s *search, p *ground.Plan) {
	c, a := sq.crowd, s.agent
	if p.Found && sq.givesWay(s, p) {
		return
	} else if p.Found && !c.plans.isCommanded(a) {
		c.plans.adopt(a, s, p)
	} else if !p.Found && !s.improving && !c.goals.cameTooLate(a, s.match) {
		for _, h := range s.promises.things {
			p.Occupied = lists.AppendNew(p.Occupied, h)
		}
		c.backoffs.afterNoPlan(a, s.match, p)
	}
	sq.cancel(a)
	c.goals.choose(a)
}

// givesWay sends a search to the back of a long queue if its plan would claim something far away.
// Or else those who come first would take things from under the noses of those who have yet to search.
func (sq *searchQueue) givesWay(s *search, p *ground.Plan) bool {
	const longQueue = 4 * batchSize
	claims := func(step state.ActionRef) bool { return step.Service.Slots > 0 || step.Service.TakesTarget() }
	if s.gaveWay >= maxGivingWay || s.tier != quick || len(sq.tiers[quick]) < longQueue || p.Cost <= neighbourhood || s.agent.isOrder(s.match) || !slices.ContainsFunc(p.Steps, claims) {
		return false
	}
	if s.gaveWay++; len(sq.crowd.attention.awake) < longQueue {
		s.gaveWay = maxGivingWay // All who were woken are ahead of it now.
	}
	s.running, s.spent = nil, 0
	sq.enqueue(s)
	return true
}

// finish rehearses what a search has found. An earlier one may have claimed what it counted on.
// It then tries again in this tick, since a save could not hold a search that is half finished.
func (s *search) finish() *ground.Plan {
	p := s.running.Finish()
	for ; p == nil; p = s.running.Finish() {
		s.running.Run(context.Background(), 0)
	}
	s.spent = s.running.Nodes() + s.running.RehearsalNodes()
	return p
}

// inParallel calls f for each item, on as many cores as there are. A panic is
// passed on to the caller's goroutine, where a server can recover from it.
func inParallel[T any](items []T, f func(T)) {
	var next atomic.Int64
	var failure atomic.Pointer[any]
	work := func() {
		defer func() {
			switch v := recover(); v.(type) {
			case nil:
			case *memory.Error:
				failure.Store(&v)
			default:
				failure.Store(new(any(fmt.Sprintf("%v\n%s", v, debug.Stack()))))
			}
		}()
		for i := next.Add(1); int(i) <= len(items); i = next.Add(1) {
			f(items[i-1])
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		helpers.Go(work)
	}
	work()
	if helpers.Wait(); failure.Load() != nil {
		panic(*failure.Load())
	}
}

// SetTravel takes the game's cost for a walk. If it is far from the straight line
// that an agent counted on, that agent looks for a better plan, and walks on meanwhile.
func (c *Crowd) SetTravel(from, to model.Point, cost model.Value) {
	asked := c.state.Travel.Set(from, to, cost)
	if a := c.find(c.state.LookupByAge(int64(asked.Asker), asked.AskerID)); asked.Asked && a != nil && a.pursuit != nil && a.pursuit.match.Goal.Wander == nil && a.search == nil && cost > from.Distance(to)*5/4 {
		c.searches.start(a, a.pursuit.match)
		a.search.improving = true
	}
}

func sameSteps(a, b []state.ActionRef) bool {
	return slices.EqualFunc(a, b, func(x, y state.ActionRef) bool {
		return x.Service == y.Service && x.Target == y.Target && x.Tool == y.Tool
	})
}
