package agent

import (
	"cmp"
	"errors"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/perceive"
	"github.com/kbd/kbd/engine/internal/sim"
)

// maxRadius is the most that a world file can give as a range.
const maxRadius = 1e9 * model.One

var errBeforeSave = errors.New("it failed before the save")

// restorer reads agents back.
type restorer struct{ crowd *Crowd }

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
		(&restorer{c}).restore(l, c.ensureAgent(self), saved)
	}
	slices.SortStableFunc(c.searches.waiting, func(a, b *search) int { return cmp.Compare(a.turn, b.turn) })
}

func (rs *restorer) restore(l *sim.Loader, a *agent, saved *Saved) {
	matchOf := func(saved savedMatch) GoalMatch {
		if saved.Condition != "" && a.order != nil {
			return *a.order
		}
		return rs.restoreMatch(l, saved)
	}
	if a.controlled = saved.Controlled; saved.Class != "" {
		a.class = l.Class(saved.Class)
	}
	if saved.Order != nil {
		a.order = new(matchOf(*saved.Order))
	}
	for _, name := range saved.Started {
		a.started = append(a.started, matchOf(savedMatch{Goal: name}).Goal)
	}
	for _, b := range saved.Blocked {
		restored := &backoff{match: matchOf(b.savedMatch), RetryState: b.RetryState, classes: classes(l, b.Concerns)}
		if len(b.Baseline) > 0 && len(l.Problems) == 0 {
			restored.baseline = rs.restoreBaseline(l, a, restored.match, b.Baseline)
		}
		a.backoffs = append(a.backoffs, restored)
	}
	a.records = map[*model.Goal]Record{}
	for name, r := range saved.Records {
		a.records[matchOf(savedMatch{Goal: name}).Goal] = r
	}
	for _, shun := range saved.BlockedTargets {
		a.blocked = append(a.blocked, BlockedTarget{l.Present(shun.Target), shun.Until, min(max(shun.Failures, 0), maxDoublings)})
	}
	if saved.Memory != nil && a.class.Sight > 0 {
		rs.restoreMemory(l, a, saved.Memory)
	}
	if p := saved.Pursuit; p != nil {
		if match := matchOf(p.savedMatch); len(l.Problems) == 0 {
			rs.restorePursuit(l, a, match, p)
		}
	}
	if s := saved.Search; s != nil {
		if match := matchOf(s.savedMatch); len(l.Problems) == 0 {
			rs.restoreSearch(l, a, match, s)
		}
	}
	for which := range wakeReasons {
		if int(which) < len(saved.Attention) {
			rs.restoreWatch(l, a, which, saved.Attention[which])
		} else {
			rs.crowd.attention.wake(a, which)
		}
	}
}

func (rs *restorer) restoreSearch(l *sim.Loader, a *agent, match GoalMatch, saved *savedSearch) {
	rs.crowd.searches.start(a, match)
	s := a.search
	s.turn, s.spent, s.improving, s.restarts = int64(saved.Place), saved.Nodes, saved.Improving, max(saved.Restarts, 0)
	s.classes, s.digest = classes(l, saved.Classes), saved.Digest
	for _, name := range saved.Attributes {
		s.attributes = append(s.attributes, rs.crowd.state.Model.Attributes.Find("attribute", model.Text{Value: name}, &l.Problems))
	}
}

func classes(l *sim.Loader, names []string) (list []*model.Class) {
	for _, name := range names {
		list = append(list, l.Class(name))
	}
	return list
}

func (rs *restorer) restoreWatch(l *sim.Loader, a *agent, which wakeReason, saved savedWatch) {
	c := rs.crowd
	s, t := c.state, c.attention.watch(a, which)
	if saved.Woken || saved.Alarm != 0 && saved.Alarm <= s.Now {
		c.attention.wake(a, which)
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
			t.attribute(who, attribute, margin{})
		default:
			c.attention.follow(follower{t.watchID, int32(attribute.ID), who, f.Lo, f.Hi})
		}
	}
	if _, err := model.PointFromFloats([]float64{saved.Centre[0].Float(), saved.Centre[1].Float(), saved.Centre[2].Float()}); err != nil {
		l.Fail("%s attends to an impossible place", s.ID(a.self))
		return
	}
	a.watches[which].region = region{classes(l, saved.Classes), saved.Centre, min(max(saved.Radius, 0), maxRadius)}
	t.enter()
}

func (rs *restorer) restoreMatch(l *sim.Loader, saved savedMatch) (match GoalMatch) {
	if match.Goal = rs.crowd.state.Model.Goals.Get(saved.Goal); match.Goal == nil {
		goal, err := rs.crowd.state.Model.SavedGoal(saved.Condition)
		if match.Goal = goal; err != nil {
			l.Fail("the goal %q%s: %v", saved.Goal, saved.Condition, err)
		}
	}
	for i, r := range saved.Bound[:min(len(saved.Bound), len(match.Bound))] {
		match.Bound[i] = l.Handle(r)
	}
	return match
}

func (rs *restorer) restorePursuit(l *sim.Loader, a *agent, match GoalMatch, saved *savedPursuit) {
	c := rs.crowd
	p := &pursuit{
		match: match, names: saved.Names, env: match.Env(a.self), next: saved.Next,
		approach: saved.Approach, arrived: saved.Arrived, waitsUntil: saved.WaitsUntil,
	}
	if p.env.Past = rs.restoreBaseline(l, a, match, saved.Past); len(l.Problems) > 0 {
		return
	}
	if p.next < 0 || p.next >= len(saved.Plan.Steps) {
		l.Fail("the plan of %s doesn't fit its goal", c.state.ID(a.self))
		return
	}
	a.keepBaseline(match, p.env.Past) // A save of release 1.0.0 has it only here.
	p.plan = c.planner.Restore(l, c.searches.request(a, match, p.env, &c.state.Evaluator, nil), saved.Plan)
	for _, name := range saved.Undoes {
		p.undoes = append(p.undoes, rs.restoreMatch(l, savedMatch{Goal: name}).Goal)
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
	c.goals.take(a, match)
}

func (rs *restorer) restoreMemory(l *sim.Loader, a *agent, saved *savedMemory) {
	a.memory = perceive.Load(l, saved.Saved)
	if saved.Exploring {
		a.exploring = rs.crowd.state.Jobs.Of(a.self)
	}
}
