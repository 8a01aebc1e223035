package sim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// hailDistance is how far beyond a service's reach its owner stops for an actor who is coming.
const hailDistance = 5 * model.One

// Meetings has the acts that are done together, which hold their owners as well as their actors.
// An owner who is held doesn't walk and begins nothing, short of breaking the meeting off.
type Meetings struct {
	// Agents is set by whoever runs the characters.
	Agents MeetingAgents

	sim     *Sim
	list    []*meeting                  // By the ages of their actors and owners.
	holding state.Component[[]*meeting] // By the owner, in the same order.
}

// MeetingAgents is the part that agents have in meetings.
type MeetingAgents interface {
	// Urgency is the priority of what an actor is at, and the limit if the game has ordered that. It only reads.
	Urgency(actor state.Handle) model.Value
	// Held tells that a meeting has come to hold an owner, and Released that it no longer does.
	Held(owner state.Handle)
	Released(owner state.Handle)
}

// meeting is an act that is done together, from when its actor sets off until its job and its use have ended.
type meeting struct {
	Act
	job      *Job
	ages     [2]int64
	event    state.Event // The owner's part, but for its kind.
	holds    bool
	priority model.Value // For the owner, once it is held.
}

func (a Act) isTogether() bool { return a.Service.Together != nil && a.Actor != a.Target }

// Priority gives the highest of the meetings that hold an owner, and reports whether any does.
func (ms *Meetings) Priority(owner state.Handle) (priority model.Value, held bool) {
	for _, m := range ms.holding.Get(owner) {
		priority, held = max(priority, m.priority), true
	}
	return priority, held
}

// Holding gives the act of the first meeting that holds an owner, if any does.
func (ms *Meetings) Holding(owner state.Handle) (state.ActionRef, bool) {
	if list := ms.holding.Get(owner); len(list) > 0 {
		return list[0].event.ActionRef, true
	}
	return state.ActionRef{}, false
}

// Urgency is the priority of what something is at or is held by, and 0 if it is idle.
func (ms *Meetings) Urgency(h state.Handle) model.Value {
	priority, _ := ms.Priority(h)
	if ms.Agents == nil || h <= 0 {
		return priority
	}
	return max(priority, ms.Agents.Urgency(h))
}

// priorityOf stays below the limit, so that the game's orders come first.
func (ms *Meetings) priorityOf(a Act) (model.Value, error) {
	v, err := ms.sim.Eval(a.Service.Together, a.Env())
	return min(max(v, 0), model.Limit-1), err
}

// Refusal says why an act's owner wouldn't take part now, and is nil if it would. It only reads.
func (ms *Meetings) Refusal(a Act) error {
	if !a.isTogether() || !ms.sim.Exists(a.Target) ||
		slices.ContainsFunc(ms.holding.Get(a.Target), func(m *meeting) bool { return m.Actor == a.Actor && m.Service == a.Service }) {
		return nil
	}
	priority, err := ms.priorityOf(a)
	if IsFault(err) {
		return err
	} else if ms.Urgency(a.Target) > priority {
		return cause.Cause{Kind: cause.Busy, Thing: ms.sim.ID(a.Target)}.Refuse("%s is at something more urgent", ms.sim.ID(a.Target))
	}
	return nil
}

func byParties(a, b *meeting) int {
	return cmp.Or(slices.Compare(a.ages[:], b.ages[:]), a.Service.ID-b.Service.ID)
}

func inserted(list []*meeting, m *meeting) []*meeting {
	i, _ := slices.BinarySearchFunc(list, m, byParties)
	return slices.Insert(slices.Clip(list), i, m)
}

// add takes in an act that has been set off, if it is done together. The job is nil for a use.
func (ms *Meetings) add(a Act, ref state.ActionRef, j *Job) {
	s := ms.sim
	if !a.isTogether() || !s.Exists(a.Target) {
		return
	}
	ref.Target, ref.Tool = s.ID(a.Actor), ""
	ms.list = inserted(ms.list, &meeting{
		Act: a, job: j, ages: [2]int64{s.Age(a.Actor), s.Age(a.Target)}, event: state.Event{Actor: s.ID(a.Target), ActionRef: ref},
	})
}

func (ms *Meetings) of(j *Job) *meeting {
	if !j.isTogether() {
		return nil
	} else if i := slices.IndexFunc(ms.list, func(m *meeting) bool { return m.job == j }); i >= 0 {
		return ms.list[i]
	}
	return nil
}

func (ms *Meetings) emit(kind state.EventKind, m *meeting) {
	e := m.event
	e.Kind = kind
	ms.sim.Emit(e)
}

// hold has the owner stop for a meeting that it has agreed to.
func (ms *Meetings) hold(m *meeting) {
	priority, _ := ms.priorityOf(m.Act) // Refusal has passed it.
	if ms.register(m, priority); ms.Agents != nil {
		ms.Agents.Held(m.Target)
	}
	ms.sim.Changes.NoteTouch(m.Target, state.Busied)
}

func (ms *Meetings) register(m *meeting, priority model.Value) {
	m.holds, m.priority = true, priority
	*ms.holding.Edit(m.Target) = inserted(ms.holding.Get(m.Target), m)
}

// begin has the owner join a job whose actor has arrived, or says why the act can't start.
func (ms *Meetings) begin(j *Job) error {
	m := ms.of(j)
	if m == nil {
		return nil
	} else if err := ms.sim.Actions.ready(j.Act); err != nil {
		return err
	}
	if !m.holds {
		ms.hold(m)
	}
	ms.emit(state.Joined, m)
	return nil
}

// update stops the owners whose actors have come near.
func (ms *Meetings) update() {
	s := ms.sim
	for _, m := range ms.list { // Changes make a new list.
		switch {
		case m.job == nil || m.job.Done:
		case !s.Exists(m.Target):
			if m.job.busy {
				s.Jobs.finish(m.job, s.Actions.checkParties(m.Act))
			}
		case !m.holds && s.Space(m.Actor) == s.Space(m.Target) && s.Position(m.Actor).IsWithin(m.Service.Reach+hailDistance, s.Position(m.Target)):
			ms.hail(m)
		}
	}
}

// hail leaves alone an owner for whom the requirements fail, since they may depend on where the actor stands,
// and one for whom a third is waiting.
func (ms *Meetings) hail(m *meeting) {
	s := ms.sim
	if err := ms.Refusal(m.Act); err != nil {
		s.Jobs.finish(m.job, err)
	} else if !ms.isAwaited(m.Target) && s.Effects.Require(m.Service, m.Env()) == nil {
		ms.hold(m)
		ms.emit(state.Awaiting, m)
	}
}

func (ms *Meetings) isAwaited(actor state.Handle) bool {
	j := ms.sim.Jobs.Of(actor)
	return j != nil && !j.busy && slices.ContainsFunc(ms.holding.Get(j.Target), func(m *meeting) bool { return m.job == j })
}

func (ms *Meetings) afterJob(j *Job) {
	if m := ms.of(j); m != nil && j.Err == nil && ms.sim.Uses.isUsing(m.Act) {
		m.job = nil
	} else if m != nil {
		ms.end(m)
	}
}

func (ms *Meetings) afterUse(u *Use) {
	if !u.Act.isTogether() {
		return
	}
	ms.sim.Undo.OnCommit(func() {
		for _, m := range ms.list {
			if m.job == nil && m.Actor == u.Actor && m.Target == u.Target && m.Service == u.Act.Service {
				ms.end(m)
			}
		}
	})
}

func (ms *Meetings) end(m *meeting) {
	s := ms.sim
	if ms.list = lists.Without(ms.list, m); !m.holds || !s.Exists(m.Target) {
		return
	}
	m.holds, *ms.holding.Edit(m.Target) = false, lists.Without(ms.holding.Get(m.Target), m)
	if ms.emit(state.Parted, m); ms.Agents != nil {
		ms.Agents.Released(m.Target)
	}
	s.Changes.NoteTouch(m.Target, state.Busied)
}

// breakOff ends the meetings that hold an owner who turns to something else.
func (ms *Meetings) breakOff(owner state.Handle) {
	s := ms.sim
	for _, m := range ms.holding.Get(owner) {
		if m.job != nil && !m.job.Done {
			s.Jobs.finish(m.job, fmt.Errorf("%s has broken it off", s.ID(owner)))
		} else {
			s.Uses.EndWhere(owner, func(u *Use) bool { return u.Actor == m.Actor && u.Act.Service == m.Service })
		}
	}
}

func (ms *Meetings) save() (holds []savefile.Hold) {
	for _, m := range ms.list {
		if actor, owner := ms.sim.Ref(m.Actor), ms.sim.Ref(m.Target); m.holds && actor != 0 && owner != 0 {
			holds = append(holds, savefile.Hold{Actor: actor, Owner: owner, Priority: m.priority})
		}
	}
	return holds
}

// meetings finds them among the jobs and uses that have been loaded. It passes over a hold that
// none of those accounts for, as after a migration.
func (l *Loader) meetings(saved *savefile.State) {
	s := l.Sim
	for _, h := range l.things {
		if j := s.Jobs.Of(h); j != nil {
			s.Meetings.add(j.Act, j.Ref, j)
		}
		for _, u := range s.Uses.Involving(h) {
			if u.Actor == h {
				s.Meetings.add(u.Act, u.ref, nil)
			}
		}
	}
	for _, hold := range saved.Holds {
		actor, owner := l.Present(hold.Actor), l.Present(hold.Owner)
		if i := slices.IndexFunc(s.Meetings.list, func(m *meeting) bool { return m.Actor == actor && m.Target == owner && !m.holds }); i >= 0 {
			s.Meetings.register(s.Meetings.list[i], hold.Priority)
		}
	}
}
