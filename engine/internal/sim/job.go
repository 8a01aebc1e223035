package sim

import (
	"errors"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Job is an act under way: the actor walks, is busy, and then it takes effect.
type Job struct {
	Act
	Deed Deed
	Done bool
	Err  error // Why it failed, once it is done.

	legs []leg // What is left of the walk.
	busy bool
}

var errStopped = errors.New("it was interrupted")

// Job is what the actor is doing, or nil.
func (s *State) Job(actor Handle) *Job { return s.thing(actor).job }

// Begin starts an act, in place of whatever the actor was doing. One that takes
// no walk and no time is done on return.
func (s *State) Begin(a Act) *Job {
	s.Interrupt(a.Actor)
	j := &Job{Act: a, Deed: s.Deed(a)}
	s.edit(a.Actor).job = j
	if s.steer(j) && len(j.legs) > 0 {
		s.walkers = append(s.walkers, j)
	} else if !j.Done {
		s.arriveAt(j)
	}
	return j
}

// Interrupt ends the actor's job, if it has one.
func (s *State) Interrupt(actor Handle) {
	if j := s.Job(actor); j != nil {
		s.finish(j, errStopped)
	}
}

// Stop ends the actor's job and its uses.
func (s *State) Stop(actor Handle) {
	s.Interrupt(actor)
	s.endUses(actor, func(u *use) bool { return u.actor == actor && u.isLeft() })
}

// steer finds the job's route from where the actor is, or fails the job.
func (s *State) steer(j *Job) bool {
	err := s.present(j.Act)
	var r route
	if err == nil {
		r, err = s.route(j.Act)
	}
	if err != nil {
		s.finish(j, err)
		return false
	}
	if j.legs = r.legs; len(r.legs) > 0 {
		s.setOff(j.Actor)
		s.Emit(Event{Kind: Walking, Actor: s.ID(j.Actor), Deed: j.Deed, At: new(r.legs[len(r.legs)-1].to)})
	}
	return true
}

// setOff ends the uses of an actor that walks away, but for what it takes along.
func (s *State) setOff(actor Handle) {
	s.endUses(actor, func(u *use) bool {
		return u.isLeft() && !s.Within(u.target, u.actor) && !s.Within(u.actor, u.target) && !s.Class(u.target).Abstract
	})
}

// AfterWalking is the value that one of the actor's attributes would have once
// it had walked away from what it is using.
func (s *State) AfterWalking(actor Handle, a *model.Attribute) (v model.Value, ok bool) {
	s.Imagine(func() {
		s.setOff(actor)
		v, ok = s.Get(actor, a)
	})
	return v, ok
}

// onCourse follows a target that has moved within its space. It reports false
// if the route has to be found again.
func (s *State) onCourse(j *Job) bool {
	if s.present(j.Act) != nil || !s.IsSpace(s.Holder(j.Actor)) {
		return false
	}
	site, _ := s.access(j.Actor, j.Target)
	last := &j.legs[len(j.legs)-1]
	if site == 0 || !slices.Contains(s.Sides(site), last.space) {
		return false
	}
	last.to = s.Position(site)
	if next := j.legs[0]; next.door != 0 {
		return s.passable(next.door, j.Actor) && s.Beyond(next.door, next.space) == s.Holder(j.Actor)
	}
	return last.space == s.Holder(j.Actor)
}

// walk moves an actor on by one tick.
func (s *State) walk(j *Job) {
	if !s.onCourse(j) && !s.steer(j) {
		return
	}
	stride, _ := model.MulDiv(s.Class(j.Actor).Speed, s.Model.Seconds(1), model.One) // Both are bounded.
	for stride = max(stride, 2); len(j.legs) > 0; j.legs = j.legs[1:] {
		next, at := j.legs[0], s.Position(j.Actor)
		if next.door != 0 && !s.passable(next.door, j.Actor) {
			return
		}
		d, space := at.Distance(next.to), next.space
		if d > stride {
			space = s.Holder(j.Actor)
		}
		if err := s.stepTo(j.Actor, space, at.Toward(next.to, stride)); err != nil {
			s.finish(j, err)
			return
		}
		if stride -= d; stride < 0 {
			return
		}
	}
	s.arriveAt(j)
}

// stepTo puts a walker at a point, unless a zone there turns it away.
func (s *State) stepTo(actor, space Handle, at model.Point) error {
	step := func() error {
		from := s.spot(actor)
		if s.put(actor, spot{holder: space, at: at}); from.holder != space {
			s.announce(Moved, actor, from.holder)
		}
		return s.cross(actor, from)
	}
	if s.zoneRadius == 0 {
		return step()
	}
	return s.Atomically(step)
}

// arriveAt starts the act itself.
func (s *State) arriveAt(j *Job) {
	if j.Service.Takes == 0 {
		s.finish(j, s.complete(j.Act))
		return
	}
	if err := s.ready(j.Act); err != nil {
		s.finish(j, err)
		return
	}
	j.busy = true
	s.occupy(j.Act)
	s.Emit(Event{Kind: Started, Actor: s.ID(j.Actor), Deed: j.Deed, At: new(s.Position(j.Actor))})
	s.after(j.Service.Takes, j.Service, j.Actor, timer{job: j})
}

// conclude checks all again after the time that the act takes, and applies it.
func (s *State) conclude(j *Job) error {
	if err := s.present(j.Act); err != nil {
		return err
	}
	if r, err := s.route(j.Act); err != nil {
		return err
	} else if len(r.legs) > 0 {
		return errors.New("the target is no longer within reach")
	}
	s.unbusy(j)
	return s.complete(j.Act)
}

func (s *State) unbusy(j *Job) {
	if j.busy {
		j.busy = false
		s.vacate(j.Act)
	}
}

func (s *State) finish(j *Job, err error) {
	s.unbusy(j)
	j.Done, j.Err = true, err
	if !s.Exists(j.Actor) {
		return
	}
	s.edit(j.Actor).job = nil
	if err != nil {
		s.Emit(Event{Kind: Failed, Actor: s.ID(j.Actor), Deed: j.Deed, Message: err.Error()})
	}
	if IsFault(err) {
		s.Report(j.Target, j.Service.Name, err)
	}
}
