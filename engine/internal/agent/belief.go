package agent

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/perceive"
	"github.com/kbd/kbd/engine/internal/rehearse"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

const (
	// mostBeliefs is how many things an agent remembers. It forgets those that it saw longest ago.
	mostBeliefs = 1000
	// gaze is how often one that stands still looks for those who have walked up.
	gaze = time.Second
)

// recollection is what an agent with sight knows of the world.
type recollection struct {
	beliefs map[int64]*perceive.Belief // By the thing's age.
	// visited has when it last went to look at a space or a holder, by age.
	visited map[int64]model.Ticks
	// supposing is set while the world is as the agent believes it, and new is the
	// age past which things were then made by its plan.
	supposing bool
	new       int64
	exploring *sim.Job
}

func newMemory() *recollection {
	return &recollection{beliefs: map[int64]*perceive.Belief{}, visited: map[int64]model.Ticks{}}
}

func (a *agent) isExploring() bool {
	return a.memory != nil && a.memory.exploring != nil && !a.memory.exploring.Done
}

// sorted lists the beliefs, oldest thing first.
func (m *recollection) sorted() []*perceive.Belief {
	return slices.SortedFunc(maps.Values(m.beliefs), func(a, b *perceive.Belief) int { return cmp.Compare(a.Age, b.Age) })
}

// knows reports whether an agent knows of an instance that exists.
func (c *Crowd) knows(a *agent, h state.Handle) bool {
	if a.class.Sight == 0 {
		return true
	}
	s, m := c.state, a.memory
	if s.IsSpace(h) || s.Class(h).Abstract || s.Within(h, a.self) {
		return true
	}
	return m != nil && (m.beliefs[s.Age(h)] != nil || m.supposing && s.Age(h) > m.new)
}

// look takes in what an agent sees, and reports whether any of it is news.
func (c *Crowd) look(a *agent) (news bool) {
	if a.memory == nil {
		a.memory = newMemory()
	}
	s, m, t := c.state, a.memory, c.attend(a, sight)
	seen := map[int64]*perceive.Belief{}
	for h, now := range perceive.InSight(s, a.self, a.class.Sight) {
		old := m.beliefs[now.Age]
		if old != nil && !now.Open {
			now.Stock = old.Stock
		}
		news = news || old == nil || perceive.Differs(s, h, old, now)
		m.beliefs[now.Age], seen[now.Age] = now, now
		t.follow(h, everything)
	}
	here, at := s.Age(s.Space(a.self)), s.Position(a.self)
	m.visited[here] = s.Now
	var missed []int64
	for age, b := range m.beliefs {
		if seen[age] == nil && m.wouldSee(b, seen, here, at, a.class.Sight) {
			missed = append(missed, age)
		}
	}
	for _, age := range missed {
		delete(m.beliefs, age)
		delete(m.visited, age)
	}
	if extra := len(m.beliefs) - mostBeliefs; extra > 0 {
		stale := m.sorted()
		slices.SortStableFunc(stale, func(a, b *perceive.Belief) int { return cmp.Compare(a.Seen, b.Seen) })
		for _, b := range stale[:extra] {
			delete(m.beliefs, b.Age)
			delete(m.visited, b.Age)
		}
	}
	a.concerns[sight].region = region{[]*model.Class{a.class}, at, a.class.Sight}
	if t.follow(a.self, touches); s.Jobs.IsWalking(a.self) {
		t.after(s.Model.Ticks(glance))
	}
	t.after(s.Model.Ticks(gaze))
	t.done()
	return news || len(missed) > 0
}

// wouldSee reports whether a thing would have been seen if it were where it is believed to be.
func (m *recollection) wouldSee(b *perceive.Belief, seen map[int64]*perceive.Belief, space int64, from model.Point, sight model.Value) bool {
	if holder := seen[b.Holder]; holder != nil {
		return holder.Open || b.Part
	}
	return b.Space == space && from.Distance(b.At) <= sight && (b.Holder == b.Space || m.beliefs[b.Holder] == nil)
}

// suppose runs f in the world as an agent believes it to be, and takes all back.
func (c *Crowd) suppose(a *agent, f func()) {
	c.supposeKnowing(a, func(map[state.Handle]bool) { f() })
}

// supposeKnowing is suppose that tells f which things are not really so.
func (c *Crowd) supposeKnowing(a *agent, f func(mistaken map[state.Handle]bool)) {
	if a.memory == nil {
		a.memory = newMemory()
	}
	s, m := c.state, a.memory
	m.supposing, m.new = true, s.Youngest()
	overlay, mistaken := perceive.Suppose(s, a.self, m.sorted())
	s.DryRun(func() {
		overlay.Apply()
		f(mistaken)
	})
	m.supposing = false
}

// waypoint is somewhere to walk to.
type waypoint struct {
	space state.Handle
	at    model.Point
	id    string
}

func (c *Crowd) waypoint(a *agent, h state.Handle) *waypoint {
	s := c.state
	site := s.Outermost(h)
	w, sides := &waypoint{at: s.Position(site), id: s.ID(h)}, s.Sides(site)
	if w.space = sides[0]; slices.Contains(sides, s.Space(a.self)) {
		w.space = s.Space(a.self)
	}
	return w
}

var errUnknown = errors.New("something that the plan needs isn't there")

// bindByIDs finds a step's parties. A handle to what was only believed in would
// mean nothing, so the plans of an agent with beliefs go by ids.
func (c *Crowd) bindByIDs(a *agent, d state.ActionRef) (sim.Act, error) {
	act := sim.Act{Actor: a.self, Service: d.Service, Target: c.state.Store.SingleOut(d.Target)}
	if d.Tool != "" {
		act.Tool = c.state.Store.SingleOut(d.Tool)
	}
	if act.Target == 0 {
		return act, errUnknown
	}
	return act, nil
}

// rehearseAsBelieved checks a plan, as far as its first wait, against what the
// agent believes. If the next step is out of sight, it says where to go first.
func (c *Crowd) rehearseAsBelieved(a *agent) (trail sim.Trail, detour *waypoint, works bool) {
	s, p := c.state, a.pursuit
	c.supposeKnowing(a, func(mistaken map[state.Handle]bool) {
		works = true
		for i := p.next; works && i < len(p.plan.Deeds); i++ {
			if _, waits := p.plan.Wait(i); waits {
				return
			}
			act, err := c.bindByIDs(a, p.plan.Deeds[i])
			if err != nil && i > p.next && p.hasWaited() {
				return // What it has waited for may have come unseen, and the steps before may show it.
			}
			if works = err == nil; works {
				_, barred := c.barred(a, act.Service, act.Target, s.Holder(act.Target))
				works = !barred
			}
			if !works {
				return
			}
			if i == p.next {
				s.DryRun(func() { trail = s.Routes.Record(func() { rehearse.Try(s, act) }) })
				detour = c.detour(a, act, trail, mistaken)
			}
			_, err = rehearse.Act(s, act)
			works = err == nil
		}
	})
	return trail, detour, works
}

// detour is where an agent goes before an act: to a door on the way that is not
// as it believes, or else to where it believes the target to be, if it can't see that.
func (c *Crowd) detour(a *agent, act sim.Act, trail sim.Trail, mistaken map[state.Handle]bool) *waypoint {
	s := c.state
	for _, h := range trail.Things {
		if mistaken[h] && len(s.Sides(h)) > 1 {
			return c.waypoint(a, h)
		}
	}
	if s.Within(act.Target, a.self) || s.Class(s.Outermost(act.Target)).Abstract {
		return nil
	}
	w := c.waypoint(a, act.Target)
	if w.space == s.Space(a.self) && w.at.Distance(s.Position(a.self)) <= a.class.Sight && !mistaken[act.Target] {
		return nil
	}
	return w
}

// learnFromFailure has an agent with beliefs forget the target of a step that
// came to nothing, unless it is looking at it.
func (c *Crowd) learnFromFailure(a *agent) {
	p := a.pursuit
	if a.memory == nil || len(p.plan.Deeds) == 0 {
		return
	}
	id := p.plan.Deeds[min(p.next, len(p.plan.Deeds)-1)].Target
	maps.DeleteFunc(a.memory.beliefs, func(_ int64, b *perceive.Belief) bool { return b.ID == id })
	c.wake(a, sight)
}

// explore has an agent whose goals have no plan go and look at the nearest space
// or holder that it knows of, and hasn't seen since then.
func (c *Crowd) explore(t *tracer, setbacks []*setback) {
	s, a, m := c.state, t.a, t.a.memory
	since := model.Ticks(-1)
	for _, b := range setbacks {
		if b.Why != "" {
			since = max(since, b.Since)
		}
	}
	if since < 0 {
		return
	}
	if t.follow(a.self, touches); a.isExploring() {
		return
	}
	var best *waypoint
	var bestAge int64
	from := s.Position(a.self)
	consider := func(age int64, w *waypoint) {
		if when, ok := m.visited[age]; (!ok || when < since) && (best == nil || from.Distance(w.at) < from.Distance(best.at)) {
			best, bestAge = w, age
		}
	}
	for _, b := range m.sorted() {
		h := s.LookupByAge(b.Age, b.ID)
		switch {
		case h != 0 && len(s.Sides(h)) > 1:
			for _, space := range s.Sides(h) {
				consider(s.Age(space), &waypoint{space, s.Position(space), s.ID(space)})
			}
		case b.Seen < since && b.Holder == b.Space && !b.Class.Exposed.IsConstant(0):
			consider(b.Age, &waypoint{perceive.SpaceOf(s, b), b.At, b.ID})
		}
	}
	if best != nil {
		m.visited[bestAge] = s.Now
		if m.exploring = s.Jobs.WalkTo(a.self, best.space, best.at, best.id); m.exploring.Done {
			t.after(1)
		}
	}
}
