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
	"github.com/kbd/kbd/internal/memory"
	"github.com/kbd/kbd/planner"
)

// Budgets are counted in nodes, not in time, so that a slow machine gives the
// same history.
const (
	// searchNodes bounds one search, and sliceNodes what it gets of one tick. One
	// that has to start again, since what it had read has changed, gets twice as much.
	searchNodes = 10_000
	sliceNodes  = 1_000
	// A tick has tickNodes for all its searches, and one more for every so many agents.
	tickNodes     = 2_500
	agentsPerNode = 10
	// setupNodes is charged for each turn, whatever the search then does.
	setupNodes = 10
	// batchSize is how many searches run side by side, blind to each other's claims.
	batchSize = 16
	// longestWait bounds how long a plan may stand waiting for things to run their course.
	longestWait = 2 * time.Minute
)

// search is an agent's wish for a plan, from when it is queued until it has an answer.
type search struct {
	agent *agent
	aim   Aim
	turn  int64 // Its place in the queue.
	// secondThought is set if the agent has a plan for the aim, and a better one may exist.
	secondThought bool

	request ground.Request
	bars    *bars
	running *ground.Search // Nil before its first turn, and after a load.
	done    bool

	// These are for a search that has been paused. It can go on while the digest of
	// what it has read stays the same, and a load then gets it back by running it again.
	spent, restarts int
	classes         []*model.Class
	attributes      []*model.Attribute
	digest          uint64
}

// seek queues a search for an aim, unless the agent has one.
func (c *Crowd) seek(a *agent, aim Aim) {
	if a.search != nil && a.search.aim == aim {
		return
	}
	c.callOff(a)
	a.search = &search{agent: a, aim: aim}
	c.take(a, aim)
	c.queue(a.search)
}

func (c *Crowd) queue(s *search) {
	c.turns++
	s.turn, c.searches = c.turns, append(c.searches, s)
}

// callOff ends an agent's search. The queue passes over it.
func (c *Crowd) callOff(a *agent) {
	if s := a.search; s != nil {
		a.search = nil
		c.release(a, s.aim)
	}
}

func (c *Crowd) request(a *agent, aim Aim, env sim.Env, met *bars) ground.Request {
	r := ground.Request{
		Want: aim.Goal.Want, Env: env, Agent: true, Options: planner.Options{Nodes: searchNodes},
		Range: a.class.Range, Patience: c.state.Model.Ticks(longestWait),
		Shuns: func(service *model.Service, target, holder state.Handle) bool {
			bar, barred := c.barred(a, service, target, holder)
			if barred {
				met.note(bar)
			}
			return barred
		},
	}
	if a.class.Sight > 0 {
		r.Knows = func(h state.Handle) bool { return c.knows(a, h) }
	}
	return r
}

// runSearches gives the searches their turns, until the tick's budget is spent.
func (c *Crowd) runSearches() {
	var paused, batch []*search
	for budget := tickNodes + c.count/agentsPerNode; budget > 0 && len(c.searches) > 0; {
		batch = batch[:0]
		for ; len(c.searches) > 0 && len(batch) < batchSize; c.searches = c.searches[1:] {
			if s := c.searches[0]; s.agent.search == s {
				batch = append(batch, s)
			}
			c.searches[0] = nil
		}
		for _, s := range batch {
			c.prepare(s)
			budget += s.spent - setupNodes
		}
		inParallel(batch, (*search).run)
		for _, s := range batch {
			if s.running != nil && !s.done {
				s.classes, s.attributes = s.running.Reads(s.classes, s.attributes)
				s.digest = c.digest(s)
			}
		}
		for _, s := range batch {
			if !c.conclude(s) {
				paused = append(paused, s)
			}
			budget -= s.spent
		}
	}
	for _, s := range paused {
		c.queue(s)
	}
}

func (c *Crowd) prepare(s *search) {
	if s.spent > 0 && c.digest(s) != s.digest {
		s.running, s.spent, s.classes, s.attributes = nil, 0, nil, nil
		s.restarts++
	}
	if s.running != nil {
		return
	}
	env := c.searchEnv(s.agent, s.aim)
	s.bars = &bars{}
	if s.request = c.request(s.agent, s.aim, env, s.bars); s.agent.class.Sight == 0 {
		s.running = c.planner.Start(s.request)
	}
}

func (c *Crowd) digest(s *search) uint64 {
	sum := c.state.Digest(s.agent.self, s.attributes)
	for _, h := range c.nearby(s.agent, s.classes, true) {
		sum += c.state.Digest(h, s.attributes)
	}
	return sum
}

// mostRestarts is enough for a slice to cover a whole search.
const mostRestarts = 5

// run gives a search a slice. One that was loaded from a save first catches up.
func (s *search) run() {
	if s.running == nil {
		return
	}
	slice := sliceNodes << min(s.restarts, mostRestarts)
	for s.done = false; !s.done && s.running.Nodes() < s.spent; {
		s.done = s.running.Run(context.Background(), slice)
	}
	if !s.done {
		s.done = s.running.Run(context.Background(), slice)
	}
}

// conclude takes up what a search has come to. It reports false if the search
// has to go on in another tick.
func (c *Crowd) conclude(s *search) bool {
	a := s.agent
	var p *ground.Plan
	switch {
	case a.search != s:
		return true
	case s.running == nil:
		c.suppose(a, func() { p = c.planner.Plan(context.Background(), s.request) })
		s.spent = p.Nodes
	case !s.done:
		s.spent = s.running.Nodes()
		return false
	default:
		// An earlier one may have claimed what it counted on. It tries again in this
		// tick, since a save could not hold a search that is half finished.
		for p = s.running.Finish(); p == nil; p = s.running.Finish() {
			s.running.Run(context.Background(), 0)
		}
		s.spent = s.running.Nodes()
	}
	if p.Found && !c.isCommanded(a) {
		c.adopt(a, s, p)
	} else if !p.Found && !s.secondThought {
		p.Missing = append(p.Missing, s.bars.describe(c.state)...)
		c.noPlan(a, s.aim, p)
	}
	c.callOff(a)
	c.choose(a)
	return true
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
	asker := c.state.Travel.Set(from, to, cost)
	if a := c.find(asker); a != nil && a.pursuit != nil && a.search == nil && cost > from.Distance(to)*5/4 {
		c.seek(a, a.pursuit.aim)
		a.search.secondThought = true
	}
}

func sameSteps(a, b []state.ActionRef) bool {
	return slices.EqualFunc(a, b, func(x, y state.ActionRef) bool {
		return x.Service == y.Service && x.Target == y.Target && x.Tool == y.Tool
	})
}
