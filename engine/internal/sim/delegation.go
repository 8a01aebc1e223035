package sim

import (
	"errors"
	"fmt"
	"iter"
	"maps"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/container"
)

// arrivalTolerance is how far a target may have moved during the game's walk to it, beyond
// the service's reach, before another walk is called for.
const arrivalTolerance = model.One

// Refused is why a job failed when the game didn't carry its step out.
type Refused struct{ Why string }

func (r Refused) Error() string { return r.Why }

// WasRefused reports whether the job ended because the game didn't carry it out.
func (j *Job) WasRefused() bool { return errors.As(j.Err, new(Refused)) }

var errTimedOut = Refused{"the game didn't report on it in time"}

// Delegation has whose steps the game carries out, and the steps that it has.
type Delegation struct {
	sim *Sim
	// A time-out of 0 means that the simulation does it. timeouts overrides everyone.
	everyone model.Ticks
	timeouts map[state.Handle]model.Ticks
	issued   int64
	awaited  map[int64]*Job
	due      container.Heap[deadline]
}

type deadline struct {
	at   model.Ticks
	step int64
}

// Before orders deadlines by their ticks, and then by their steps.
func (d deadline) Before(e deadline) bool { return d.at < e.at || d.at == e.at && d.step < e.step }

func newDelegation(s *Sim) Delegation {
	return Delegation{
		sim: s, timeouts: map[state.Handle]model.Ticks{}, awaited: map[int64]*Job{},
	}
}

var errHandedOver = errors.New("its steps have changed hands between kbd and the game")

// Delegate has the game carry out an actor's steps or, with none, everyone's. A
// time-out of 0 takes them back. A job under way that changes hands is interrupted.
func (dg *Delegation) Delegate(actor state.Handle, timeout model.Ticks) {
	s := dg.sim
	actors := []state.Handle{actor}
	if actor == 0 {
		dg.everyone, actors = timeout, s.Members(nil)
		clear(dg.timeouts)
	} else {
		dg.timeouts[actor] = timeout
	}
	for _, h := range actors {
		if j := s.Jobs.Of(h); j != nil && (j.Step != 0) != (timeout > 0) {
			s.Jobs.finish(j, errHandedOver)
		}
	}
}

// Timeouts gives everyone's time-out, and those of the actors that have their own.
func (dg *Delegation) Timeouts() (everyone model.Ticks, own iter.Seq2[state.Handle, model.Ticks]) {
	return dg.everyone, maps.All(dg.timeouts)
}

// IsDelegated reports whether the game carries out the actor's steps.
func (dg *Delegation) IsDelegated(actor state.Handle) bool { return dg.timeout(actor) > 0 }

func (dg *Delegation) timeout(actor state.Handle) model.Ticks {
	if t, ok := dg.timeouts[actor]; ok {
		return t
	}
	return dg.everyone
}

// issue hands the game a part of a job that should take so long.
func (dg *Delegation) issue(j *Job, takes model.Ticks) {
	dg.issued++
	j.Step, j.deadline = dg.issued, dg.sim.Now+takes+dg.timeout(j.Actor)
	dg.expect(j)
}

func (dg *Delegation) expect(j *Job) {
	dg.awaited[j.Step] = j
	dg.due.Push(deadline{j.deadline, j.Step})
}

// withdraw ends the wait for a report. The game is told, unless it has reported.
func (dg *Delegation) withdraw(j *Job, why error) {
	if j.Step == 0 {
		return
	}
	if why != nil {
		dg.sim.Emit(state.Event{Kind: state.Cancelled, Actor: j.actorID, ActionRef: j.Ref, Step: j.Step, Message: why.Error()})
	}
	delete(dg.awaited, j.Step)
	j.Step = 0
}

// Awaited finds the job that waits for a report on a step. It gives nil for a
// step that has ended, and an error for one that never was.
func (dg *Delegation) Awaited(step int64) (*Job, error) {
	if step < 1 || step > dg.issued {
		return nil, fmt.Errorf("no step %d has been given out", step)
	}
	return dg.awaited[step], nil
}

// Done takes the game's word that it has carried out a job's step.
func (dg *Delegation) Done(j *Job) {
	s := dg.sim
	dg.withdraw(j, nil)
	if err := s.Jobs.viable(j); err != nil {
		s.Jobs.finish(j, err)
		return
	}
	if j.busy {
		// Where the actor stands meanwhile is the game's business.
		s.Jobs.freeSlot(j)
		_, err := s.Routes.access(j.Actor, j.Target)
		if err == nil {
			err = s.Actions.Complete(j.Act)
		}
		s.Jobs.finish(j, err)
		return
	}
	end := j.legs[len(j.legs)-1]
	err := errors.New("the actor has been put where it can't walk")
	if s.IsSpace(s.Holder(j.Actor)) {
		err = s.Jobs.stepTo(j.Actor, end.space, end.to)
	}
	var r route
	if err == nil {
		r, err = s.Jobs.routeOf(j)
	}
	switch {
	case err != nil:
		s.Jobs.finish(j, err)
	case len(r.legs) > 1 || r.metres > j.Service.Reach+arrivalTolerance:
		s.Jobs.findRoute(j)
	default:
		j.legs = nil
		s.Jobs.arriveAt(j)
	}
}

// Fail takes the game's word that it couldn't carry out a job's step.
func (dg *Delegation) Fail(j *Job, why string) {
	dg.withdraw(j, nil)
	dg.sim.Jobs.finish(j, Refused{why})
}

// Locate puts an instance that lies in a space where the game has it. Unlike
// [Movement.Place], it is a walk: it ends no use, and is told only if the space is new.
func (dg *Delegation) Locate(h, space state.Handle, at model.Point) error {
	s := dg.sim
	switch {
	case s.IsFixed(h):
		return errFixed
	case !s.IsSpace(s.Holder(h)) || !s.IsSpace(space):
		return fmt.Errorf("%s is held, and has no position of its own", s.ID(h))
	case s.Holder(h) == space && s.Position(h) == at:
		return nil
	}
	if !s.Jobs.IsWalking(h) {
		s.Changes.NoteShift(h)
	}
	return s.Jobs.stepTo(h, space, at)
}

// failOverdue fails the steps that the game hasn't reported on in time.
func (dg *Delegation) failOverdue() {
	s := dg.sim
	for len(dg.due) > 0 && dg.due[0].at <= s.Now {
		if j := dg.awaited[dg.due.Pop().step]; j != nil && !dg.extendDeadline(j) {
			s.Jobs.finish(j, errTimedOut)
		}
	}
}

// extendDeadline gives an overdue walk the time for any detours that the game has
// told of since the walk began. It reports whether the walk is no longer overdue.
func (dg *Delegation) extendDeadline(j *Job) bool {
	s := dg.sim
	metres := dg.walkLength(j)
	if metres <= j.metres {
		return false
	}
	j.deadline += s.Jobs.walkTime(j, metres) - s.Jobs.walkTime(j, j.metres)
	if j.metres = metres; j.deadline <= s.Now {
		return false
	}
	dg.expect(j)
	return true
}

// walkLength is the length of a delegated walk, by all that the game has told so far.
func (dg *Delegation) walkLength(j *Job) (metres model.Value) {
	for from, points := range stretches(j.origin, j.legs) {
		metres += dg.sim.Travel.CostBy(from, points)
	}
	return metres
}
