package agent

import (
	"cmp"
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// Searches are of one case if they are for the same goal, and their agents and matches are alike
// in all that a plan is likely to depend on. When one finds no plan, the others don't search, but
// queue behind it. Only the first in the queue watches for changes and tries again. If it finds a
// plan, the next ones try. So a thousand guests without chairs cost little more than one.

// fanOut is how many in a queue try after each that has found a plan.
const fanOut = 2

// minRest is the least time between two searches by those who queue behind a failure.
const minRest = 500 * time.Millisecond

// caseOf is the case that a search belongs to: the agent's own, if it has failed in that way already, and else the shared one.
func (bo *backoffs) caseOf(a *agent, match GoalMatch) uint64 {
	key := bo.sharedCase(a, match)
	if own := a.ownCase(key); slices.ContainsFunc(a.backoffs, func(b *backoff) bool { return b.Case == own }) {
		return own
	}
	return key
}

// ownCase is for a failure that depends on where the agent stands. It holds for its other matches, but not for other agents.
func (a *agent) ownCase(shared uint64) uint64 {
	const mix = 0x9e3779b97f4a7c16 // Even, so that the key stays odd and isn't 0.
	if shared == 0 {
		return 0
	}
	return shared + uint64(a.age+1)*mix
}

// sharedCase sums up a search. It gives 0 if that may well fare otherwise than any other.
func (bo *backoffs) sharedCase(a *agent, match GoalMatch) uint64 {
	s := bo.crowd.state
	own := a.backoff(match)
	if a.class.Sight > 0 || len(a.blocked) > 0 || a.isOrder(match) || own != nil && own.baseline != nil {
		return 0
	}
	rules, sum := bo.crowd.planner.Abilities(a.class), sim.Hash(0).AndText(match.Goal.Name)
	add := func(value int64) { sum = sum.And(value) }
	var describe func(h state.Handle)
	describe = func(h state.Handle) {
		if s.IsSpace(h) || s.HasRelations(h) || len(s.Model.Named) > 0 && s.Model.Named[s.ID(h)] {
			add(s.Age(h))
		}
		sum = s.HashState(sum, h, func(attribute *model.Attribute, v model.Value) int64 {
			switch {
			case !rules.Read[attribute.ID]:
				return 0
			case rules.Drifts[attribute.ID] || slices.ContainsFunc(s.Class(h).Attributes, func(v model.Setting) bool { return v.Attribute == attribute && v.Spread != 0 }):
				return int64(rules.Band(attribute, v))
			}
			return int64(v)
		})
		if !s.IsSpace(h) {
			for _, held := range s.Contents(h, nil) {
				describe(held)
			}
		}
		add(-1)
	}
	// Who can walk freely gets anywhere in its space, so where it stands makes no other case.
	placed := a.class.Range > 0 || a.class.Speed == 0 || s.Zones.HasBarriers() || match.Goal.AsksForDistance() || rules.NeedsPosture && len(s.Uses.Of(a.self)) > 0
	for _, h := range append([]state.Handle{a.self}, match.Bound[:len(match.Goal.For)]...) {
		if add(s.Age(mainSpace(s, a.self, s.Holder(h)))); placed {
			add(s.Age(h))
		}
		if s.Extents.HasSolids() && !s.IsSpace(h) {
			add(int64(s.Survey(h).Here().Region))
		}
		describe(h)
	}
	return uint64(sum) | 1
}

// mainSpace gives one space for all that lie around it with their doors open: the one with the most doors. Any other holder stands for itself.
func mainSpace(s *sim.Sim, actor, holder state.Handle) state.Handle {
	const few = 8
	if !s.IsSpace(holder) || len(s.Doors(holder)) == 0 {
		return holder
	}
	spaces := []state.Handle{holder}
	for i := 0; i < len(spaces) && len(spaces) < few; i++ {
		doors := s.Doors(spaces[i])
		if len(doors) > few {
			return spaces[i]
		}
		for _, door := range doors {
			env := sim.Env{Roles: [model.Roles]state.Handle{model.Self: door, model.Actor: actor}}
			if open, _ := s.Holds(s.Class(door).Passable, &env); open {
				spaces = lists.AppendNew(spaces, s.Beyond(door, spaces[i]))
			}
		}
	}
	return slices.MinFunc(spaces, func(a, b state.Handle) int { return cmp.Or(len(s.Doors(b))-len(s.Doors(a)), s.CompareAge(a, b)) })
}

// isHeldBack reports whether find would give a backoff that isn't due, or nearly so. It changes nothing.
func (bo *backoffs) isHeldBack(a *agent, match GoalMatch) bool {
	if b := a.backoff(match); b != nil {
		return bo.crowd.state.Now < b.due()
	}
	return bo.queued[match.Goal] > 0 && len(bo.queues[bo.caseOf(a, match)]) > 0
}

// find gives the backoff that stands for a match, or nil. That may be the agent's for another match
// of the same case, or a new one at the end of that case's queue. It leaves those passed as they are.
func (bo *backoffs) find(a *agent, match GoalMatch, passed []*backoff) *backoff {
	b, now := a.backoff(match), bo.crowd.state.Now
	if b != nil && b.Why == "" && now < b.due() || bo.queued[match.Goal] == 0 && (b == nil || b.Case == 0) {
		return b
	}
	key := bo.caseOf(a, match)
	if b != nil && b.Case != key && b.Case != 0 {
		bo.stopWaiting(b)
		b.Case, b.Changed = 0, true
	}
	if key == 0 {
		return b
	}
	if i := slices.IndexFunc(a.backoffs, func(b *backoff) bool { return b.Case == key }); i >= 0 && a.backoffs[i] != b {
		alike := a.backoffs[i]
		if !slices.Contains(passed, alike) {
			bo.clear(a, match)
			alike.match = match
		}
		b = alike
	}
	queue := bo.queues[key]
	if len(queue) > 0 && queue[0].aside && queue[0] != b && now >= queue[0].Until {
		bo.leave(queue[0])
		queue = bo.queues[key]
	}
	if b != nil && b.queued || len(queue) == 0 {
		return b
	}
	if first := queue[0]; b == nil || b.Case != key {
		b = a.ensureBackoff(match)
		b.Case, b.Tried = key, 0
		bo.setReason(b, first.Why, first.Explanation)
	}
	if bo.join(b); b.follows {
		b.Changed = false
	}
	return b
}

func longestWaiting(a, b *backoff) int {
	return cmp.Or(cmp.Compare(a.Since, b.Since), cmp.Compare(a.agent.age, b.agent.age), slices.Index(a.agent.backoffs, a)-slices.Index(b.agent.backoffs, b))
}

// join puts a backoff into its case's queue, by how long it has waited. The first stays first.
func (bo *backoffs) join(b *backoff) {
	if b.queued || b.Case == 0 {
		return
	}
	queue, i := bo.queues[b.Case], 0
	if b.queued, b.follows = true, len(queue) > 0; b.follows {
		i, _ = slices.BinarySearchFunc(queue[1:], b, longestWaiting)
		i++
	}
	bo.queues[b.Case] = slices.Insert(queue, i, b)
	bo.queued[b.match.Goal]++
	if b.follows && queue[0].aside {
		bo.leave(queue[0])
	}
}

// leave takes a backoff out of its queue. If it was the first, the next takes over.
func (bo *backoffs) leave(b *backoff) {
	if !b.queued {
		return
	}
	queue := bo.queues[b.Case]
	bo.queued[b.match.Goal]--
	switch i := slices.Index(queue, b); {
	case len(queue) == 1:
		delete(bo.queues, b.Case)
	case i > 0:
		bo.queues[b.Case] = slices.Delete(queue, i, i+1)
	default:
		next := queue[1]
		bo.queues[b.Case], next.follows, next.Pause = queue[1:], false, b.Pause
		bo.letTry(next, b.Until)
	}
	b.queued, b.follows, b.aside = false, false, false
}

// letTry has a backoff's agent search again, from a tick on.
func (bo *backoffs) letTry(b *backoff, from model.Ticks) {
	b.Changed, b.Until = true, from
	bo.crowd.attention.wake(b.agent, goals)
}

// letNextTry is for one that has found a plan. The next in its queue may find one too.
func (bo *backoffs) letNextTry(b *backoff) {
	left, now := fanOut, bo.crowd.state.Now
	b.Pause, b.Until = min(b.Pause, bo.crowd.state.Model.Ticks(maxPause)), now
	for i, queue := 0, bo.queues[b.Case]; b.queued && left > 0 && i < len(queue); i++ {
		if next := queue[i]; next != b && (!next.Changed || next.Until > now) {
			bo.letTry(next, now)
			left--
		}
	}
}

// afterVainTry is for one that has found no plan. The others in its queue wouldn't either. But a case
// doesn't tell all, so one by one those that have had no search of their own lately get one, after a rest.
func (bo *backoffs) afterVainTry(b *backoff, rest time.Duration) {
	s, oldest := bo.crowd.state, b
	for _, other := range bo.queues[b.Case] {
		if other.follows && other.Changed {
			other.Changed = false
			bo.crowd.attention.wake(other.agent, goals)
		}
		if other.Tried < oldest.Tried {
			oldest = other
		}
	}
	if oldest.follows && (oldest.Tried == 0 || s.Now-oldest.Tried >= s.Model.Ticks(maxRetry)) {
		bo.letTry(oldest, s.Now+s.Model.Ticks(max(rest, minRest)))
	}
}
