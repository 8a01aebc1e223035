package sim

import (
	"errors"
	"math"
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
	to   model.Point // Of a stroll.

	// Step is the id of the part of it that the game is carrying out, or 0.
	Step     int64
	deadline model.Ticks
	actorID  string
	// For a walk that the game has: where it began, and the length that its deadline allows for.
	origin model.Point
	metres model.Value
}

// Going stands for the service of a job that is only a walk.
var Going = &model.Service{Name: "go", Key: "go", Action: model.Automatic}

var errStopped = errors.New("it was interrupted")

// Job is what the actor is doing, or nil.
func (s *State) Job(actor Handle) *Job { return s.thing(actor).job }

// Begin starts an act, in place of whatever the actor was doing. One that takes
// no walk and no time is done on return.
func (s *State) Begin(a Act) *Job {
	return s.launch(&Job{Act: a, Deed: s.Deed(a)}, &s.walkers)
}

// Stroll starts a walk to a point of a space. Events name it by the given id.
func (s *State) Stroll(actor, space Handle, to model.Point, id string) *Job {
	deed := Deed{Service: Going, Action: Going.Action, Target: id}
	return s.launch(&Job{Act: Act{Actor: actor, Service: Going, Side: space}, Deed: deed, to: to}, &s.strolls)
}

// Destination is the job's target or, for a stroll, what it leads to, if that is still there.
func (s *State) Destination(j *Job) Handle {
	if j.Service == Going {
		return s.Lookup(j.Deed.Target)
	}
	return j.Target
}

func (s *State) launch(j *Job, walkers *[]*Job) *Job {
	s.Interrupt(j.Actor)
	s.edit(j.Actor).job, j.actorID = j, s.ID(j.Actor)
	switch s.steer(j); {
	case j.Done || j.Step != 0:
	case len(j.legs) > 0:
		*walkers = append(*walkers, j)
	default:
		s.arriveAt(j)
	}
	return j
}

// IsWalking reports whether the actor is on its way somewhere.
func (s *State) IsWalking(actor Handle) bool {
	j := s.Job(actor)
	return j != nil && len(j.legs) > 0
}

// Pace bounds how far something that lies in a space goes in a tick, until it is
// next touched. The game is allowed twice the actor's speed.
func (s *State) Pace(h Handle) model.Value {
	switch {
	case !s.IsWalking(h):
		return 0
	case s.Job(h).Step != 0:
		return 2 * s.stride(h)
	}
	return s.stride(h)
}

// LeadsTo reports whether a job is about an instance or what that holds, or passes it as a door.
func (s *State) LeadsTo(j *Job, h Handle) bool {
	return s.Exists(j.Target) && s.Within(j.Target, h) || slices.ContainsFunc(j.legs, func(l leg) bool { return l.door == h })
}

func (s *State) viable(j *Job) error {
	if j.Service == Going {
		return nil
	}
	return s.present(j.Act)
}

func (s *State) routeOf(j *Job) (route, error) {
	if j.Service == Going {
		return s.routeTo(j.Actor, []Handle{j.Side}, j.to, 0, func() string { return j.Deed.Target })
	}
	return s.route(j.Act)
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
	err := s.viable(j)
	var r route
	if err == nil {
		r, err = s.routeOf(j)
	}
	if err != nil {
		s.finish(j, err)
		return false
	}
	if j.legs = r.legs; len(r.legs) > 0 {
		s.setOff(j.Actor)
		s.notify(j.Actor, Busied)
		if s.IsDelegated(j.Actor) {
			j.origin, j.metres = s.Position(j.Actor), r.metres
			s.issue(j, s.walkTime(j.Actor, r.metres))
		}
		end := r.legs[len(r.legs)-1]
		s.Emit(Event{Kind: Walking, Actor: s.ID(j.Actor), Deed: j.Deed, To: s.ID(end.space), At: &end.to, Step: j.Step})
	}
	return true
}

// setOff ends the uses of an actor that walks away, but for what it takes along.
func (s *State) setOff(actor Handle) {
	s.endUses(actor, func(u *use) bool {
		return u.isLeft() && !s.Within(u.target, u.actor) && !s.Within(u.actor, u.target) && !s.Class(u.target).Abstract
	})
}

// onCourse follows a target that has moved within its space. It reports false
// if the route has to be found again.
func (s *State) onCourse(j *Job) bool {
	if s.viable(j) != nil || !s.IsSpace(s.Holder(j.Actor)) {
		return false
	}
	last := &j.legs[len(j.legs)-1]
	if j.Service != Going {
		site, _ := s.access(j.Actor, j.Target)
		if site == 0 || s.Space(site) != last.space && !slices.Contains(s.thing(site).joins, last.space) {
			return false
		}
		last.to = s.Position(site)
	}
	if next := j.legs[0]; next.door != 0 {
		return s.passable(next.door, j.Actor) && s.Beyond(next.door, next.space) == s.Holder(j.Actor)
	}
	return last.space == s.Holder(j.Actor)
}

// stride is how far an actor walks in a tick.
func (s *State) stride(actor Handle) model.Value {
	stride, _ := model.MulDiv(s.Class(actor).Speed, s.Model.Seconds(1), model.One) // Both are bounded.
	return max(stride, 2)
}

func (s *State) walkTime(actor Handle, metres model.Value) model.Ticks {
	return model.Ticks(min(metres/s.stride(actor), math.MaxInt32))
}

// walk moves an actor on by one tick.
func (s *State) walk(j *Job) {
	if !s.onCourse(j) && !s.steer(j) {
		return
	}
	for stride := s.stride(j.Actor); len(j.legs) > 0; j.legs = j.legs[1:] {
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
	delegated := s.IsDelegated(j.Actor)
	if j.Service == Going {
		s.finish(j, nil)
		return
	}
	if j.Service.Takes == 0 && !delegated {
		s.finish(j, s.complete(j.Act))
		return
	}
	if err := s.ready(j.Act); err != nil {
		s.finish(j, err)
		return
	}
	j.busy = true
	s.occupy(j.Act)
	if delegated {
		s.issue(j, j.Service.Takes)
	} else {
		s.after(j.Service.Takes, j.Service, j.Actor, timer{job: j})
	}
	s.Emit(Event{Kind: Started, Actor: s.ID(j.Actor), Deed: j.Deed, At: new(s.Position(j.Actor)), Step: j.Step})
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
	s.withdraw(j, err)
	j.Done, j.Err = true, err
	if !s.Exists(j.Actor) {
		return
	}
	s.edit(j.Actor).job = nil
	s.notify(j.Actor, Busied)
	if err != nil {
		s.Emit(Event{Kind: Failed, Actor: s.ID(j.Actor), Deed: j.Deed, Message: err.Error()})
	}
	if IsFault(err) {
		s.Report(j.Target, j.Service.Name, err)
	}
}
