package agent

import (
	"cmp"
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// classGoal is a goal of a class of agents.
type classGoal struct {
	goal  *model.Goal
	class *model.Class
}

// lessons is what the searches for a goal have taught the agents of a class.
type lessons struct {
	*ground.PlanCache
	// Before thriftyUntil, a search that finds nothing among the nearest things ends there.
	thriftyUntil model.Ticks
}

const (
	// After a search of more than dearNodes has found nothing, those that follow are thrifty for thriftPerNode.
	dearNodes     = 2 * quickNodes
	thriftPerNode = 20 * time.Millisecond
	// thriftyNodes is the most that a thrifty search may have spent, and still look further.
	thriftyNodes = quickNodes / 2
)

// learn takes in the outcome of a search.
func (sq *searchQueue) learn(s *search, p *ground.Plan) {
	switch l, world := sq.lessonsFor(s), sq.crowd.state; {
	case l == nil:
	case p.Found:
		l.Learn(p)
	case p.Nodes > dearNodes && !s.thrifty:
		l.thriftyUntil = world.Now + world.Model.Ticks(min(thriftPerNode*time.Duration(p.Nodes), maxWait))
	}
}

func (sq *searchQueue) isThrifty(s *search) bool {
	l := sq.lessonsFor(s)
	return l != nil && sq.crowd.state.Now < l.thriftyUntil
}

// lessonsFor gives those that a search goes by and adds to, or nil. A few agents can
// afford to search each time. One with beliefs or an order, or that is after a better plan than it has, always does.
func (sq *searchQueue) lessonsFor(s *search) *lessons {
	a := s.agent
	if sq.crowd.count <= smallCrowd || a.class.Sight > 0 || a.isOrder(s.match) || s.improving {
		return nil
	}
	key := classGoal{s.match.Goal, a.class}
	if sq.caches[key] == nil {
		sq.crowd.state.Memory.Add(4 << 10)
		sq.caches[key] = &lessons{PlanCache: new(ground.PlanCache)}
	}
	return sq.caches[key]
}

// reuse ends a search before it has begun, if the shape of an earlier plan will do. It gives the nodes that trying took.
func (sq *searchQueue) reuse(s *search) (nodes int, ended bool) {
	c, l := sq.crowd, sq.lessonsFor(s)
	if l == nil || s.tier != quick {
		return 0, false
	}
	s.request = sq.request(s.agent, s.match, c.goals.searchEnv(s.agent, s.match), &c.state.Evaluator, nil)
	p, nodes := c.planner.Reuse(l.PlanCache, s.request)
	if p != nil {
		sq.takeUp(s, p)
	}
	return nodes, p != nil
}

// SavedCache is the plan cache of a class and a goal, as a save holds it.
type SavedCache struct {
	Class        string      `json:"class"`
	Goal         string      `json:"goal"`
	ThriftyUntil model.Ticks `json:"thrifty_until,omitempty"`
	ground.SavedCache
}

// SaveCaches writes down the shapes of the plans that agents have found.
func (c *Crowd) SaveCaches() (all []SavedCache) {
	m := c.state.Model
	for key, cache := range c.searches.caches {
		all = append(all, SavedCache{m.Classes.Names[key.class.ID], key.goal.Name, cache.thriftyUntil, cache.Save(m)})
	}
	slices.SortFunc(all, func(a, b SavedCache) int { return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Goal, b.Goal)) })
	return all
}

// RestoreCaches reads them back. It notes what is wrong in the loader.
func (c *Crowd) RestoreCaches(l *sim.Loader, all []SavedCache) {
	for _, saved := range all {
		key := classGoal{c.state.Model.Goals.Get(saved.Goal), l.Class(saved.Class)}
		if key.goal == nil {
			l.Fail("unknown goal %q", saved.Goal)
			return
		}
		c.searches.caches[key] = &lessons{ground.RestoreCache(l, key.class, saved.SavedCache), saved.ThriftyUntil}
	}
}
