package agent

import (
	"errors"
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/perceive"
	"github.com/kbd/kbd/engine/internal/rehearse"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// lookEvery is how often an agent that stands still looks for those who have walked up.
const lookEvery = time.Second

// senses is what agents know of their surroundings: all that is in range or, with sight, what they have seen.
type senses struct {
	crowd   *Crowd
	found   []state.Found                   // Scratch.
	walkers map[*model.Class][]*model.Class // Of each family, the classes that can act.
	sighted []*model.Class
	// shared has the values of quantifiers that read no role, which are the same for all agents.
	shared map[*model.Expr]sharedValue
}

type sharedValue struct {
	value    model.Value
	err      error
	tick     model.Ticks
	revision uint64
}

// evaluateShared is Eval for a quantifier over many things. If it reads no role, it is worked out once for all who ask.
func (sn *senses) evaluateShared(e *model.Expr, env *sim.Env) (model.Value, error) {
	s := sn.crowd.state
	if e.Reads(model.Self) || e.Reads(model.Actor) || e.Reads(model.Tool) || isBound(e) || readsPast(e) {
		return s.Eval(e, env)
	}
	known, ok := sn.shared[e]
	if !ok || known.tick != s.Now || known.revision != s.Changes.Revision {
		known = sharedValue{tick: s.Now, revision: s.Changes.Revision}
		known.value, known.err = s.Eval(e, env)
		sn.shared[e] = known
	}
	return known.value, known.err
}

// topSpeed is the farthest that any of the things of a class that there are now walks in a tick. It also counts those that can act.
func (sn *senses) topSpeed(class *model.Class) (speed model.Value, count int) {
	s := sn.crowd.state
	walkers, ok := sn.walkers[class]
	if !ok {
		walkers = slices.DeleteFunc(slices.Clone(class.Family), func(c *model.Class) bool { return len(c.Can) == 0 })
		sn.walkers[class] = walkers
	}
	for _, c := range walkers {
		if instances, _ := s.Population(c); instances > 0 {
			count += instances
			stride, _ := model.Mul(c.Speed, s.Model.Seconds(1)) // Both are bounded.
			for _, goal := range c.Goals {
				run, _ := model.Mul(min(stride, model.Limit/model.MaxPace*model.One), goal.Pace)
				speed = max(speed, run)
			}
			speed = max(speed, stride)
		}
	}
	return speed, count
}

func (a *agent) isRoaming() bool { return a.roaming != nil && !a.roaming.Done }

// knows reports whether an agent knows of an instance in a view.
func (a *agent) knows(s *sim.Evaluator, h state.Handle) bool {
	return a.class.Sight == 0 || a.memory.Knows(&s.View, a.self, h)
}

// hasInRange is knows for what also has to be within the agent's range.
func (a *agent) hasInRange(s *sim.Evaluator, h state.Handle) bool {
	return a.knows(s, h) && (a.class.Range == 0 || s.Neighbour(h, s.Position(a.self)).Distance <= a.class.Range)
}

// remember gives the memory of an agent with sight, which starts empty.
func (a *agent) remember() *perceive.Memory {
	if a.memory == nil {
		a.memory = perceive.NewMemory()
	}
	return a.memory
}

// look takes in what an agent sees. It reports whether any of that is news, and whether its plan may depend on that.
func (sn *senses) look(a *agent) (news, concernsPlan bool) {
	s, t := sn.crowd.state, sn.crowd.attention.watch(a, sight)
	defer t.done()
	t.follow(a.self, touches)
	if sn.seers() > smallCrowd {
		return sn.glance(t)
	}
	news = len(a.remember().Look(s, a.self, a.class.Sight, func(h state.Handle) { t.follow(h, everything) })) > 0
	if t.regions = append(t.regions, region{nil, s.Position(a.self), a.class.Sight}); s.Jobs.IsWalking(a.self) {
		t.after(s.Model.Ticks(pollInterval))
	}
	t.after(s.Model.Ticks(lookEvery))
	return news, news
}

// glance is look for one of a crowd, in whose sight something changes all the time. It looks at intervals, and checks
// its plan only for news of a door or of the plan's own things. Anything else comes out when the next step begins.
func (sn *senses) glance(t *tracer) (news, concernsPlan bool) {
	s, a := t.s, t.a
	changed := a.remember().Look(s, a.self, a.class.Sight, func(state.Handle) {})
	if t.afterAbout(crowdPoll); s.Jobs.IsWalking(a.self) {
		t.after(max(model.Ticks(a.class.Sight/4/max(s.Jobs.MaxStride(a.self), 1)), s.Model.Ticks(pollInterval)))
	}
	return len(changed) > 0, a.pursuit != nil && slices.ContainsFunc(changed, func(b *perceive.Belief) bool {
		return b.IsOfDoor(&s.View) || slices.ContainsFunc(a.pursuit.plan.Steps[a.pursuit.next:], func(d state.ActionRef) bool { return d.Target == b.ID || d.Tool == b.ID })
	})
}

// seers counts the instances that have sight.
func (sn *senses) seers() (n int) {
	s := sn.crowd.state
	if sn.sighted == nil {
		sn.sighted = slices.DeleteFunc(slices.Clone(s.Model.Classes.All), func(c *model.Class) bool { return c.Sight == 0 })
	}
	for _, class := range sn.sighted {
		instances, _ := s.Population(class)
		n += instances
	}
	return n
}

// waypoint is somewhere to walk to.
type waypoint struct {
	space state.Handle
	at    model.Point
	id    string
}

func (sn *senses) waypoint(a *agent, h state.Handle) *waypoint {
	s := sn.crowd.state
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
func (sn *senses) bindByIDs(a *agent, d state.ActionRef) (sim.Act, error) {
	act := sim.Act{Actor: a.self, Service: d.Service, Target: sn.crowd.state.Store.SingleOut(d.Target)}
	if d.Tool != "" {
		act.Tool = sn.crowd.state.Store.SingleOut(d.Tool)
	}
	if act.Target == 0 {
		return act, errUnknown
	}
	return act, nil
}

// rehearseAsBelieved checks a plan, as far as its first wait, against what the
// agent believes. If the next step is out of sight, it says where to go first.
func (sn *senses) rehearseAsBelieved(a *agent) (trail sim.Trail, detour *waypoint, works bool) {
	s, p := sn.crowd.state, a.pursuit
	a.memory.Suppose(s, a.self, func(mistaken map[state.Handle]bool) {
		works = true
		for i := p.next; works && i < len(p.plan.Steps); i++ {
			if _, waits := p.plan.Wait(i); waits {
				return
			}
			if p.plan.Goes(i) {
				works = p.plan.StillWorks(i)
				return
			}
			act, err := sn.bindByIDs(a, p.plan.Steps[i])
			if err != nil && i > p.next && p.hasWaited() {
				return // What it has waited for may have come unseen, and the steps before may show it.
			}
			if works = err == nil; works {
				_, barred := sn.crowd.blocks.obstacleTo(&s.Evaluator, a, act.Service, act.Target, s.Holder(act.Target))
				works = !barred
			}
			if !works {
				return
			}
			if i == p.next {
				s.DryRun(func() { trail = s.Routes.Record(func() { rehearse.Try(s, act) }) })
				detour = sn.detour(a, act, trail, mistaken)
			}
			_, err = rehearse.Act(s, act)
			works = err == nil
		}
	})
	return trail, detour, works
}

// detour is where an agent goes before an act: to a door on the way that is not
// as it believes, or else to where it believes the target to be, if it can't see that.
func (sn *senses) detour(a *agent, act sim.Act, trail sim.Trail, mistaken map[state.Handle]bool) *waypoint {
	s := sn.crowd.state
	for _, h := range trail.Things {
		if mistaken[h] && len(s.Sides(h)) > 1 {
			return sn.waypoint(a, h)
		}
	}
	if s.Within(act.Target, a.self) || s.Class(s.Outermost(act.Target)).Abstract {
		return nil
	}
	w := sn.waypoint(a, act.Target)
	if w.space == s.Space(a.self) && w.at.Distance(s.Position(a.self)) <= a.class.Sight && s.HasLineOfSight(a.self, act.Target) && !mistaken[act.Target] {
		return nil
	}
	return w
}

// learnFromFailure has an agent with beliefs forget the target of a step that
// came to nothing, unless it is looking at it.
func (sn *senses) learnFromFailure(a *agent) {
	p := a.pursuit
	if a.memory == nil || len(p.plan.Steps) == 0 {
		return
	}
	a.memory.Forget(p.plan.Steps[min(p.next, len(p.plan.Steps)-1)].Target)
	sn.crowd.attention.wake(a, sight)
}

// explore has an agent whose goals have no plan go and look at the nearest space
// or holder that it knows of, and hasn't seen since then.
func (sn *senses) explore(t *tracer, backoffs []*backoff) {
	s, a, m := sn.crowd.state, t.a, t.a.memory
	since := model.Ticks(-1)
	for _, b := range backoffs {
		if b.Why != "" {
			since = max(since, b.Since)
		}
	}
	if since < 0 {
		return
	}
	if t.follow(a.self, touches); a.isRoaming() {
		return
	}
	var best *waypoint
	var bestAge int64
	from := s.Position(a.self)
	consider := func(age int64, w *waypoint) {
		if when, ok := m.Visited[age]; (!ok || when < since) && (best == nil || from.Distance(w.at) < from.Distance(best.at)) {
			best, bestAge = w, age
		}
	}
	for _, b := range m.Beliefs() {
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
		m.Visited[bestAge] = s.Now
		if a.roaming = s.Jobs.WalkTo(a.self, best.space, best.at, best.id); a.roaming.Done {
			t.after(1)
		}
	}
}
