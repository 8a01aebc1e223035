package agent

import (
	"cmp"
	"errors"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/perceive"
	"github.com/kbd/kbd/engine/internal/sim"
)

// mostRadius is the most that a world file can give as a range.
const mostRadius = 1e9 * model.One

var errBeforeSave = errors.New("it failed before the save")

// Restore reads the agents back. It notes what is wrong in the loader.
func (c *Crowd) Restore(l *sim.Loader, all []Saved) {
	for i := range all {
		saved := &all[i]
		self := l.Present(saved.Self)
		if c.find(self) != nil || c.state.IsSpace(self) {
			l.Fail("its agent number %d is repeated, or is a space", saved.Self)
		}
		if len(l.Problems) > 0 {
			return
		}
		c.restore(l, c.enlist(self), saved)
	}
	slices.SortStableFunc(c.searches, func(a, b *search) int { return cmp.Compare(a.turn, b.turn) })
}

func (c *Crowd) restore(l *sim.Loader, a *agent, saved *Saved) {
	aimOf := func(saved savedAim) Aim {
		if saved.Condition != "" && a.order != nil {
			return *a.order
		}
		return c.restoreAim(l, saved)
	}
	if a.controlled = saved.Controlled; saved.Class != "" {
		a.class = l.Class(saved.Class)
	}
	if saved.Order != nil {
		a.order = new(aimOf(*saved.Order))
	}
	for _, name := range saved.Started {
		a.started = append(a.started, aimOf(savedAim{Goal: name}).Goal)
	}
	for _, b := range saved.Blocked {
		restored := &setback{aim: aimOf(b.savedAim), Hindrance: b.Hindrance, concerns: classes(l, b.Concerns)}
		if len(b.Baseline) > 0 && len(l.Problems) == 0 {
			restored.baseline = c.restoreBaseline(l, a, restored.aim, b.Baseline)
		}
		a.setbacks = append(a.setbacks, restored)
	}
	a.records = map[*model.Goal]Record{}
	for name, r := range saved.Records {
		a.records[aimOf(savedAim{Goal: name}).Goal] = r
	}
	for _, shun := range saved.Shunned {
		a.shunned = append(a.shunned, Shun{l.Present(shun.Target), shun.Until, min(max(shun.Failures, 0), maxDoublings)})
	}
	if saved.Memory != nil && a.class.Sight > 0 {
		c.restoreMemory(l, a, saved.Memory)
	}
	if p := saved.Pursuit; p != nil {
		if aim := aimOf(p.savedAim); len(l.Problems) == 0 {
			c.restorePursuit(l, a, aim, p)
		}
	}
	if s := saved.Search; s != nil {
		if aim := aimOf(s.savedAim); len(l.Problems) == 0 {
			c.restoreSearch(l, a, aim, s)
		}
	}
	for which := range concerns {
		if int(which) < len(saved.Attention) {
			c.restoreInterest(l, a, which, saved.Attention[which])
		} else {
			c.wake(a, which)
		}
	}
}

func (c *Crowd) restoreSearch(l *sim.Loader, a *agent, aim Aim, saved *savedSearch) {
	c.seek(a, aim)
	s := a.search
	s.turn, s.spent, s.secondThought, s.restarts = int64(saved.Place), saved.Nodes, saved.SecondThought, max(saved.Restarts, 0)
	s.classes, s.digest = classes(l, saved.Classes), saved.Digest
	for _, name := range saved.Attributes {
		s.attributes = append(s.attributes, c.state.Model.Attributes.Find("attribute", model.Text{Value: name}, &l.Problems))
	}
}

func classes(l *sim.Loader, names []string) (list []*model.Class) {
	for _, name := range names {
		list = append(list, l.Class(name))
	}
	return list
}

func (c *Crowd) restoreInterest(l *sim.Loader, a *agent, which concern, saved savedInterest) {
	s, t := c.state, c.attend(a, which)
	if saved.Woken || saved.Alarm != 0 && saved.Alarm <= s.Now {
		c.wake(a, which)
	} else if saved.Alarm != 0 {
		t.at(saved.Alarm)
	}
	for _, f := range saved.Follows {
		switch who, attribute := l.Present(f.Who), s.Model.Attributes.Get(f.Attribute); {
		case f.Everything:
			t.follow(who, everything)
		case f.Attribute == "":
			t.follow(who, touches)
		case attribute == nil:
			l.Fail("unknown attribute %q", f.Attribute)
		case attribute.Type == model.State:
			t.attribute(who, attribute, room{})
		default:
			c.follow(follower{t.ticket, int32(attribute.ID), who, f.Lo, f.Hi})
		}
	}
	if _, err := model.PointFromFloats([]float64{saved.Centre[0].Float(), saved.Centre[1].Float(), saved.Centre[2].Float()}); err != nil {
		l.Fail("%s attends to an impossible place", s.ID(a.self))
		return
	}
	a.concerns[which].region = region{classes(l, saved.Classes), saved.Centre, min(max(saved.Radius, 0), mostRadius)}
	t.enter()
}

func (c *Crowd) restoreAim(l *sim.Loader, saved savedAim) (aim Aim) {
	if aim.Goal = c.state.Model.Goals.Get(saved.Goal); aim.Goal == nil {
		goal, err := c.state.Model.SavedGoal(saved.Condition)
		if aim.Goal = goal; err != nil {
			l.Fail("the goal %q%s: %v", saved.Goal, saved.Condition, err)
		}
	}
	for i, r := range saved.Bound[:min(len(saved.Bound), len(aim.Bound))] {
		aim.Bound[i] = l.Handle(r)
	}
	return aim
}

func (c *Crowd) restorePursuit(l *sim.Loader, a *agent, aim Aim, saved *savedPursuit) {
	p := &pursuit{
		aim: aim, names: saved.Names, env: aim.Env(a.self), next: saved.Next,
		approach: saved.Approach, arrived: saved.Arrived, waitsUntil: saved.WaitsUntil,
	}
	if p.env.Past = c.restoreBaseline(l, a, aim, saved.Past); len(l.Problems) > 0 {
		return
	}
	if p.next < 0 || p.next >= len(saved.Plan.Steps) {
		l.Fail("the plan of %s doesn't fit its goal", c.state.ID(a.self))
		return
	}
	a.keepBaseline(aim, p.env.Past) // A save of release 1.0.0 has it only here.
	p.plan = c.planner.Restore(l, c.request(a, aim, p.env, nil), saved.Plan)
	for _, name := range saved.Undoes {
		p.undoes = append(p.undoes, c.restoreAim(l, savedAim{Goal: name}).Goal)
	}
	switch saved.Job {
	case "running":
		p.job = c.state.Jobs.Of(a.self)
	case "done":
		p.job = &sim.Job{Act: sim.Act{Target: l.Handle(saved.Target)}, Done: true}
	case "failed":
		p.job = &sim.Job{Done: true, Err: errBeforeSave}
	case "refused":
		p.job = &sim.Job{Act: sim.Act{Target: l.Handle(saved.Target)}, Done: true, Err: sim.Refused{}}
	}
	a.pursuit = p
	c.take(a, aim)
}

func (c *Crowd) restoreMemory(l *sim.Loader, a *agent, saved *savedMemory) {
	a.memory = newMemory()
	for _, b := range saved.Beliefs {
		a.memory.beliefs[b.Age] = perceive.Load(l, b)
	}
	for _, v := range saved.Visited {
		a.memory.visited[v.Age] = v.Tick
	}
	if saved.Exploring {
		a.memory.exploring = c.state.Jobs.Of(a.self)
	}
}
