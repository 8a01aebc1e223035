package agent

import (
	"cmp"
	"errors"
	"slices"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/perceive"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// maxRadius is the most that a world file can give as a range.
const maxRadius = 1e9 * model.One

var errBeforeSave = errors.New("it failed before the save")

// restorer reads agents back.
type restorer struct{ crowd *Crowd }

// Restore reads the agents back. It notes what is wrong in the loader.
func (c *Crowd) Restore(l *sim.Loader, all []Saved, boards []SavedBoard) {
	rs := &restorer{c}
	for i := 0; i < len(boards) && len(l.Problems) == 0; i++ {
		rs.restoreBoard(l, boards[i])
	}
	for i := range all {
		saved := &all[i]
		self := l.Present(saved.Self)
		if c.find(self) != nil || c.state.IsSpace(self) {
			l.Fail("its agent number %d is repeated, or is a space", saved.Self)
		}
		if len(l.Problems) > 0 {
			return
		}
		rs.restore(l, c.ensureAgent(self), saved)
	}
	for _, queue := range c.searches.tiers {
		slices.SortStableFunc(queue, func(a, b *search) int { return cmp.Compare(a.turn, b.turn) })
	}
	for _, queue := range c.backoffs.queues {
		slices.SortFunc(queue, func(a, b *backoff) int {
			return cmp.Or(cmp.Compare(model.Bool(a.follows), model.Bool(b.follows)), longestWaiting(a, b))
		})
		queue[0].follows = false
	}
}

func (rs *restorer) restoreBoard(l *sim.Loader, saved SavedBoard) {
	c := rs.crowd
	goal := c.state.Model.Goals.Get(saved.Goal)
	if goal == nil || len(goal.For) == 0 {
		l.Fail("there is no goal %q with a for", saved.Goal)
		return
	}
	c.observe()
	b := c.boards.of(boardKey{goal, saved.Local})
	for _, sp := range saved.Postings {
		match := rs.restoreMatch(l, savedMatch{Goal: saved.Goal, Bound: sp.Bound})
		list := c.boards.byInstance[match.Bound[0]]
		i := slices.IndexFunc(list, func(p *posting) bool { return p.board == b && p.match == match })
		if i < 0 || !list[i].woken {
			l.Fail("the goal %s has a match that it can't have, or has it twice", saved.Goal)
			return
		}
		p := list[i]
		if p.class, p.wokenAt, p.woken = c.state.Class(match.Bound[0]), sp.WokenAt, sp.Watch.Woken; sp.Open && p.index < 0 {
			p.index, p.since, b.open = max(sp.Place, 0), sp.Since, append(b.open, p)
		}
		if sp.Open && sp.Urgent {
			b.urgent = p
		}
		if sp.Offers > 0 {
			c.boards.offer(p, sp.OpenedAt)
			p.offers = min(sp.Offers, offersPerOpening)
		}
		rs.restoreWatch(l, &p.watch, sp.Watch)
	}
	slices.SortStableFunc(b.open, func(x, y *posting) int { return x.index - y.index })
	for i, p := range b.open {
		p.index = i
	}
	c.boards.woken = slices.DeleteFunc(c.boards.woken, func(p *posting) bool { return !p.woken })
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
	a.urgency = saved.Urgency
	for _, match := range saved.Requests[:min(len(saved.Requests), maxRequests)] {
		a.requests = append(a.requests, rs.restoreMatch(l, match))
	}
	for _, name := range saved.Started {
		a.started = append(a.started, matchOf(savedMatch{Goal: name}).Goal)
	}
	for _, b := range saved.Blocked {
		restored := &backoff{agent: a, match: matchOf(b.savedMatch), RetryState: b.RetryState, classes: classes(l, b.Concerns)}
		if len(b.Baseline) > 0 && len(l.Problems) == 0 {
			restored.baseline = rs.restoreBaseline(l, a, restored.match, b.Baseline)
		}
		if a.backoffs = append(a.backoffs, restored); len(l.Problems) > 0 {
			return
		}
		if b.Queued != "" {
			rs.crowd.backoffs.join(restored)
			restored.follows, restored.aside = restored.queued && b.Queued == "behind", restored.queued && b.Queued == "aside"
		}
		var slots []state.Handle
		for _, r := range b.Slots {
			slots = lists.AppendNew(slots, l.Present(r))
		}
		rs.crowd.slots.waitFor(restored, slots)
	}
	rs.crowd.tidier.restore(l, a, saved.Chores)
	if saved.Haunt != nil && saved.Haunt.InBounds() {
		a.haunt = saved.Haunt
	}
	a.records = map[*model.Goal]Record{}
	for name, r := range saved.Records {
		a.records[matchOf(savedMatch{Goal: name}).Goal] = r
	}
	for _, block := range saved.BlockedTargets {
		a.blocked = append(a.blocked, BlockedTarget{l.Present(block.Target), block.Until, min(max(block.Failures, 0), maxDoublings)})
	}
	if saved.Memory != nil && a.class.Sight > 0 {
		a.memory = perceive.Load(l, saved.Memory.Saved)
	}
	if saved.Roaming || saved.Memory != nil && saved.Memory.Exploring {
		a.roaming = rs.crowd.state.Jobs.Of(a.self)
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
			rs.restoreWatch(l, &a.watches[which], saved.Attention[which])
		} else {
			rs.crowd.attention.wake(a, which)
		}
	}
	a.wokenAt = saved.WokenAt
}

func (rs *restorer) restoreSearch(l *sim.Loader, a *agent, match GoalMatch, saved *savedSearch) {
	s := &search{agent: a, match: match, gaveWay: max(saved.GaveWay, 0), tier: min(max(saved.Tier, quick), long)}
	if saved.Nodes > 0 {
		s.tier = long
	}
	a.search = s
	rs.crowd.goals.take(a, match)
	rs.crowd.searches.enqueue(s)
	s.turn, s.spent, s.improving, s.restarts = int64(saved.Place), saved.Nodes, saved.Improving, max(saved.Restarts, 0)
	s.classes, s.digest, s.thrifty = classes(l, saved.Classes), saved.Digest, saved.Thrifty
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

func (rs *restorer) restoreWatch(l *sim.Loader, w *watch, saved savedWatch) {
	c := rs.crowd
	s, t := c.state, c.attention.renew(w)
	if saved.Woken || saved.Classes != nil {
		c.attention.wakeOwner(t.watchID)
	}
	if saved.Alarm != 0 {
		w.alarm = min(max(saved.Alarm, s.Now), s.Now+wheelSize-1)
	}
	for _, sub := range saved.Boards {
		if goal := s.Model.Goals.Get(sub.Goal); w.agent != nil && goal != nil && len(goal.For) > 0 {
			t.subscribe(c.boards.of(boardKeyOf(goal, w.agent.class)), sub.LookedAt, sub.Above)
		}
	}
	for _, f := range saved.Follows {
		switch who, attribute := l.Present(f.Who), s.Model.Attributes.Get(f.Attribute); {
		case !s.Exists(who):
		case f.Everything:
			c.attention.follow(follower{watchID: t.watchID, attribute: everything, who: who})
		case f.Learns:
			c.attention.follow(follower{watchID: t.watchID, attribute: learns, who: who})
		case f.Attribute == "":
			c.attention.follow(follower{watchID: t.watchID, attribute: touches, who: who})
		case attribute == nil:
			l.Fail("unknown attribute %q", f.Attribute)
		case attribute.Type == model.State:
			t.attribute(who, attribute, margin{})
		default:
			c.attention.follow(follower{t.watchID, int32(attribute.ID), who, f.Lo, f.Hi})
		}
	}
	for _, r := range saved.Regions {
		restored := region{centre: r.Centre, radius: min(max(r.Radius, 0), maxRadius)}
		if _, err := model.PointFromFloats([]float64{r.Centre[0].Float(), r.Centre[1].Float(), r.Centre[2].Float()}); err != nil {
			l.Fail("somebody attends to an impossible place")
			return
		} else if r.Class != "" {
			restored.class = l.Class(r.Class)
		}
		w.regions = append(w.regions, restored)
	}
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
		approach: saved.Approach, tidying: saved.Tidying, arrived: saved.Arrived, waitsUntil: saved.WaitsUntil, priority: saved.Priority,
	}
	if p.env.Past = rs.restoreBaseline(l, a, match, saved.Past); len(l.Problems) > 0 {
		return
	}
	if p.next < 0 || p.next >= len(saved.Plan.Steps) {
		l.Fail("the plan of %s doesn't fit its goal", c.state.ID(a.self))
		return
	}
	a.keepBaseline(match, p.env.Past) // A save of release 1.0.0 has it only here.
	if p.plan = ground.Stroll(sim.WalkRef("")); match.Goal.Wander == nil {
		p.plan = c.planner.Restore(l, c.searches.request(a, match, p.env, &c.state.Evaluator, nil), saved.Plan)
	}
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
	p.tidying = p.tidying && p.job != nil
	a.pursuit = p
	c.goals.take(a, match)
}
