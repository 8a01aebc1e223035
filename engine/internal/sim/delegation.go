package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// The kinds of event that only a game which carries out steps gets.
const (
	Cancelled   EventKind = "cancelled"
	TravelAsked EventKind = "travel_asked"
)

// leeway is how far a target may have moved during the game's walk to it, beyond
// the service's reach, before another walk is called for.
const leeway = model.One

// Refused is why a job failed when the game didn't carry its step out.
type Refused struct{ Why string }

func (r Refused) Error() string { return r.Why }

// WasRefused reports whether the job ended because the game didn't carry it out.
func (j *Job) WasRefused() bool { return errors.As(j.Err, new(Refused)) }

var errTimedOut = Refused{"the game didn't report on it in time"}

// delegation is whose steps the game carries out, and the steps that it has.
type delegation struct {
	// A time-out of 0 means that the simulation does it. timeouts overrides everyone.
	everyone model.Ticks
	timeouts map[Handle]model.Ticks
	issued   int64
	awaited  map[int64]*Job
	due      queue[deadline]
	strolls  []*Job // Walks to a point, which the simulation does.
	travels
}

type deadline struct {
	at   model.Ticks
	step int64
}

func newDelegation() delegation {
	return delegation{
		timeouts: map[Handle]model.Ticks{}, awaited: map[int64]*Job{},
		due: queue[deadline]{before: func(a, b deadline) bool { return a.at < b.at || a.at == b.at && a.step < b.step }},
	}
}

var errHandedOver = errors.New("its steps have changed hands between kbd and the game")

// Delegate has the game carry out an actor's steps or, with none, everyone's. A
// time-out of 0 takes them back. A job under way that changes hands is interrupted.
func (s *State) Delegate(actor Handle, timeout model.Ticks) {
	actors := []Handle{actor}
	if actor == 0 {
		s.everyone, actors = timeout, s.Members(nil)
		clear(s.timeouts)
	} else {
		s.timeouts[actor] = timeout
	}
	for _, h := range actors {
		if j := s.Job(h); j != nil && (j.Step != 0) != (timeout > 0) {
			s.finish(j, errHandedOver)
		}
	}
}

// IsDelegated reports whether the game carries out the actor's steps.
func (s *State) IsDelegated(actor Handle) bool { return s.timeout(actor) > 0 }

func (s *State) timeout(actor Handle) model.Ticks {
	if t, ok := s.timeouts[actor]; ok {
		return t
	}
	return s.everyone
}

// issue hands the game a part of a job that should take so long.
func (s *State) issue(j *Job, takes model.Ticks) {
	s.issued++
	j.Step, j.deadline = s.issued, s.Now+takes+s.timeout(j.Actor)
	s.expect(j)
}

func (s *State) expect(j *Job) {
	s.awaited[j.Step] = j
	s.due.push(deadline{j.deadline, j.Step})
}

// withdraw ends the wait for a report. The game is told, unless it has reported.
func (s *State) withdraw(j *Job, why error) {
	if j.Step == 0 {
		return
	}
	if why != nil {
		s.Emit(Event{Kind: Cancelled, Actor: j.actorID, Deed: j.Deed, Step: j.Step, Message: why.Error()})
	}
	delete(s.awaited, j.Step)
	j.Step = 0
}

// Awaited finds the job that waits for a report on a step. It gives nil for a
// step that has ended, and an error for one that never was.
func (s *State) Awaited(step int64) (*Job, error) {
	if step < 1 || step > s.issued {
		return nil, fmt.Errorf("no step %d has been given out", step)
	}
	return s.awaited[step], nil
}

// Done takes the game's word that it has carried out a job's step.
func (s *State) Done(j *Job) {
	s.withdraw(j, nil)
	if err := s.viable(j); err != nil {
		s.finish(j, err)
		return
	}
	if j.busy {
		// Where the actor stands meanwhile is the game's business.
		s.unbusy(j)
		_, err := s.access(j.Actor, j.Target)
		if err == nil {
			err = s.complete(j.Act)
		}
		s.finish(j, err)
		return
	}
	end := j.legs[len(j.legs)-1]
	err := errors.New("the actor has been put where it can't walk")
	if s.IsSpace(s.Holder(j.Actor)) {
		err = s.stepTo(j.Actor, end.space, end.to)
	}
	var r route
	if err == nil {
		r, err = s.routeOf(j)
	}
	switch {
	case err != nil:
		s.finish(j, err)
	case len(r.legs) > 1 || r.metres > j.Service.Reach+leeway:
		s.steer(j)
	default:
		j.legs = nil
		s.arriveAt(j)
	}
}

// Fail takes the game's word that it couldn't carry out a job's step.
func (s *State) Fail(j *Job, why string) {
	s.withdraw(j, nil)
	s.finish(j, Refused{why})
}

// Locate puts an instance that lies in a space where the game has it. Unlike
// [State.Place], it is a walk: it ends no use, and is told only if the space is new.
func (s *State) Locate(h, space Handle, at model.Point) error {
	switch {
	case s.IsFixed(h):
		return errFixed
	case !s.IsSpace(s.Holder(h)) || !s.IsSpace(space):
		return fmt.Errorf("%s is held, and has no position of its own", s.ID(h))
	case s.Holder(h) == space && s.Position(h) == at:
		return nil
	}
	if !s.IsWalking(h) {
		s.touch(h)
	}
	return s.stepTo(h, space, at)
}

// Blame runs f, and names the actor in the events of the moves that f makes.
func (s *State) Blame(actor Handle, f func() error) error {
	first, id := len(s.events), s.ID(actor)
	err := f()
	for i := first; i < len(s.events); i++ {
		if s.events[i].Kind == Moved {
			s.events[i].Actor = id
		}
	}
	return err
}

// runErrands moves the strollers on, and fails the steps that are overdue.
func (s *State) runErrands() {
	for _, j := range s.strolls {
		if !j.Done {
			s.walk(j)
		}
	}
	s.strolls = slices.DeleteFunc(s.strolls, func(j *Job) bool { return j.Done })
	for len(s.due.items) > 0 && s.due.items[0].at <= s.Now {
		if j := s.awaited[s.due.pop().step]; j != nil && !s.extendDeadline(j) {
			s.finish(j, errTimedOut)
		}
	}
}

// extendDeadline gives an overdue walk the time for any detours that the game has
// told of since the walk began. It reports whether the walk is no longer overdue.
func (s *State) extendDeadline(j *Job) bool {
	metres := s.walkLength(j)
	if metres <= j.metres {
		return false
	}
	j.deadline += s.walkTime(j.Actor, metres) - s.walkTime(j.Actor, j.metres)
	if j.metres = metres; j.deadline <= s.Now {
		return false
	}
	s.expect(j)
	return true
}

// walkLength is the length of a delegated walk, by all that the game has told so far.
func (s *State) walkLength(j *Job) (metres model.Value) {
	from := j.origin
	for _, l := range j.legs {
		metres, from = metres+s.Travel(from, l.to), l.to
	}
	return metres
}
