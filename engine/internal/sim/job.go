package sim

import (
	"errors"
	"math"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Jobs has the acts that are under way.
type Jobs struct {
	sim        *Sim
	byActor    state.Component[*Job]
	walkers    []*Job // Those on their way to a target.
	plainWalks []*Job // Those on their way to a point.
}

// Job is an act under way: the actor walks, is busy, and then it takes effect.
type Job struct {
	Act
	Ref  state.ActionRef
	Done bool
	Err  error // Why it failed, once it is done.

	legs []leg // What is left of the walk.
	busy bool
	to   model.Point // Of a plain walk.

	// Step is the id of the part of it that the game is carrying out, or 0.
	Step     int64
	deadline model.Ticks
	actorID  string
	// For a walk that the game has: where it began, and the length that its deadline allows for.
	origin model.Point
	metres model.Value
}

// IsWalking reports whether the actor is still on its way.
func (j *Job) IsWalking() bool { return !j.busy }

// Walk stands for the service of a job that is only a walk.
var Walk = &model.Service{Name: "go", Key: "go", Action: model.Automatic}

var errStopped = errors.New("it was interrupted")

// Of is what the actor is doing, or nil.
func (js *Jobs) Of(actor state.Handle) *Job { return js.byActor.Get(actor) }

// Begin starts an act, in place of whatever the actor was doing. One that takes
// no walk and no time is done on return.
func (js *Jobs) Begin(a Act) *Job {
	if a.Service == Walk {
		return js.Go(a, model.Point{}, js.sim.ID(a.Until.Near()))
	}
	return js.launch(&Job{Act: a, Ref: js.sim.Actions.Ref(a)}, &js.walkers)
}

// WalkTo starts a walk to a point of a space. Events name it by the given id.
func (js *Jobs) WalkTo(actor, space state.Handle, to model.Point, id string) *Job {
	return js.Go(Act{Actor: actor, Side: space}, to, id)
}

// Go is WalkTo for a point of an act's Side or, if the act has them, for wherever its distances hold.
func (js *Jobs) Go(a Act, to model.Point, id string) *Job {
	if a.Service = Walk; a.Side == 0 {
		a.Side = js.sim.Outside
	}
	return js.launch(&Job{Act: a, Ref: WalkRef(id), to: to}, &js.plainWalks)
}

// WalkRef names a walk by the id of what it leads to, which may be empty.
func WalkRef(id string) state.ActionRef {
	return state.ActionRef{Service: Walk, Action: Walk.Action, Target: id}
}

// Destination is the job's target or, for a plain walk, what it leads to, if that is still there.
func (js *Jobs) Destination(j *Job) state.Handle {
	if j.Service == Walk {
		return js.sim.Lookup(j.Ref.Target)
	}
	return j.Target
}

func (js *Jobs) launch(j *Job, walkers *[]*Job) *Job {
	js.Interrupt(j.Actor)
	js.sim.Meetings.breakOff(j.Actor)
	js.sim.Meetings.add(j.Act, j.Ref, j)
	*js.byActor.Edit(j.Actor), j.actorID = j, js.sim.ID(j.Actor)
	switch js.findRoute(j); {
	case j.Done || j.Step != 0:
	case len(j.legs) > 0:
		*walkers = append(*walkers, j)
	default:
		js.arriveAt(j)
	}
	return j
}

// IsWalking reports whether the actor is on its way somewhere.
func (js *Jobs) IsWalking(actor state.Handle) bool {
	j := js.Of(actor)
	return j != nil && len(j.legs) > 0
}

// MaxStride bounds how far something that lies in a space goes in a tick, until it is
// next touched. The game is allowed twice the actor's speed.
func (js *Jobs) MaxStride(h state.Handle) model.Value {
	switch {
	case !js.IsWalking(h):
		return 0
	case js.Of(h).Step != 0:
		return 2 * js.stride(js.Of(h))
	}
	return js.stride(js.Of(h))
}

// LeadsTo reports whether a job is about an instance or what that holds, or passes it as a door.
func (js *Jobs) LeadsTo(j *Job, h state.Handle) bool {
	s := js.sim
	return s.Exists(j.Target) && s.Within(j.Target, h) || j.Until != nil && j.Until.Near() == h ||
		s.Exists(j.Actor) && slices.Contains(s.doorsOn(s.Space(j.Actor), s.Position(j.Actor), route{legs: j.legs}), h)
}

func (js *Jobs) viable(j *Job) error {
	return js.sim.Actions.checkParties(j.Act)
}

func (js *Jobs) routeOf(j *Job) (route, error) {
	if j.Service == Walk && j.Until == nil {
		return js.sim.Routes.toPoint(j.Act, j.to, j.Ref.Target)
	}
	return js.sim.Routes.forAct(j.Act)
}

// Interrupt ends the actor's job, if it has one.
func (js *Jobs) Interrupt(actor state.Handle) {
	if j := js.Of(actor); j != nil {
		js.finish(j, errStopped)
	}
}

// Stop ends the actor's job and its uses.
func (js *Jobs) Stop(actor state.Handle) {
	js.sim.Meetings.breakOff(actor)
	js.Interrupt(actor)
	js.sim.Uses.EndWhere(actor, func(u *Use) bool { return u.Actor == actor && u.CanBeLeft() })
}

// findRoute finds the job's route from where the actor is, or fails the job.
func (js *Jobs) findRoute(j *Job) bool {
	s := js.sim
	err := js.viable(j)
	var r route
	if err == nil {
		r, err = js.routeOf(j)
	}
	if err != nil {
		js.finish(j, err)
		return false
	}
	if j.legs = r.legs; len(r.legs) > 0 {
		js.setOff(j.Actor)
		s.Changes.NoteTouch(j.Actor, state.Busied)
		if s.Delegation.IsDelegated(j.Actor) {
			j.origin, j.metres = s.Position(j.Actor), r.metres
			s.Delegation.issue(j, js.walkTime(j, r.metres))
		}
		end := r.legs[len(r.legs)-1]
		s.Emit(state.Event{Kind: state.Walking, Actor: s.ID(j.Actor), ActionRef: j.Ref, To: s.ID(end.space), At: &end.to, Step: j.Step, Walk: j.details()})
	}
	return true
}

// details gives nil for a straight walk at the usual speed.
func (j *Job) details() *state.Walk {
	if len(j.legs) == 1 && j.Pace == 0 {
		return nil
	}
	walk := &state.Walk{Pace: j.Pace}
	for _, l := range j.legs[:len(j.legs)-1] {
		walk.Waypoints = append(walk.Waypoints, l.to)
	}
	return walk
}

// setOff ends the uses of an actor that walks away, but for what it takes along.
func (js *Jobs) setOff(actor state.Handle) {
	s := js.sim
	s.Uses.EndWhere(actor, func(u *Use) bool {
		return u.CanBeLeft() && !s.Within(u.Target, u.Actor) && !s.Within(u.Actor, u.Target) && !s.Class(u.Target).Abstract
	})
}

// stride is how far a job's actor walks in a tick.
func (js *Jobs) stride(j *Job) model.Value {
	stride, _ := model.MulDiv(js.sim.Class(j.Actor).Speed, js.sim.Model.Seconds(1), model.One) // Both are bounded.
	if j.Pace != 0 {
		stride, _ = model.Mul(min(stride, model.Limit/(model.MaxPace/model.One)), j.Pace)
	}
	return max(stride, 2)
}

func (js *Jobs) walkTime(j *Job, metres model.Value) model.Ticks {
	return model.Ticks(min(metres/js.stride(j), math.MaxInt32))
}

func (js *Jobs) walkAll() {
	for _, list := range [...]*[]*Job{&js.walkers, &js.plainWalks} {
		for _, j := range *list {
			if !j.Done {
				js.walk(j)
			}
		}
		*list = slices.DeleteFunc(*list, func(j *Job) bool { return j.Done || len(j.legs) == 0 })
	}
}

// walk moves an actor on by one tick.
func (js *Jobs) walk(j *Job) {
	s := js.sim
	if js.isThere(j) {
		js.arriveAt(j)
		return
	} else if !js.onCourse(j) && !js.findRoute(j) {
		return
	}
	for stride := js.stride(j); len(j.legs) > 0; j.legs = j.legs[1:] {
		next, at := j.legs[0], s.Position(j.Actor)
		if next.door != 0 && !s.Routes.passable(next.door, j.Actor) {
			return
		}
		d, space := at.Distance(next.to), next.space
		if d > stride {
			space = s.Holder(j.Actor)
		}
		if err := js.stepTo(j.Actor, space, at.Toward(next.to, stride)); err != nil {
			js.finish(j, err)
			return
		}
		if stride -= d; js.isThere(j) {
			j.legs = nil
			break
		} else if stride < 0 {
			return
		}
	}
	// What it was to get near to or away from may have moved meanwhile.
	if j.Until == nil || js.isThere(j) || js.findRoute(j) && len(j.legs) == 0 {
		js.arriveAt(j)
	}
}

// isThere reports whether a job is a walk whose distances hold.
func (js *Jobs) isThere(j *Job) bool {
	return j.Until != nil && js.sim.Exists(j.Actor) && j.Until.HoldAt(&js.sim.Evaluator, js.sim.Position(j.Actor))
}

// stepTo puts a walker at a point, unless a zone there turns it away.
func (js *Jobs) stepTo(actor, space state.Handle, at model.Point) error {
	s := js.sim
	step := func() error {
		from := s.Spot(actor)
		if s.Store.Put(actor, state.Spot{Holder: space, At: at}); from.Holder != space {
			s.Store.Announce(state.Moved, actor, from.Holder)
		}
		return s.Zones.cross(actor, from)
	}
	if !s.Zones.any() {
		return step()
	}
	return s.Atomically(step)
}

// arriveAt starts the act itself.
func (js *Jobs) arriveAt(j *Job) {
	s := js.sim
	delegated := s.Delegation.IsDelegated(j.Actor)
	if j.Service == Walk {
		js.finish(j, nil)
		return
	}
	if err := s.Meetings.begin(j); err != nil {
		js.finish(j, err)
		return
	}
	if j.Service.Takes == 0 && !delegated {
		js.finish(j, s.Actions.Complete(j.Act))
		return
	}
	if err := s.Actions.ready(j.Act); err != nil {
		js.finish(j, err)
		return
	}
	j.busy = true
	s.Claims.occupy(j.Act)
	if delegated {
		s.Delegation.issue(j, j.Service.Takes)
	} else {
		s.Timers.set(j.Service.Takes, j.Service, j.Actor, Timer{job: j})
	}
	s.Emit(state.Event{Kind: state.Started, Actor: s.ID(j.Actor), ActionRef: j.Ref, At: new(s.Position(j.Actor)), Step: j.Step})
}

// conclude checks all again after the time that the act takes, and applies it.
func (js *Jobs) conclude(j *Job) error {
	s := js.sim
	if err := s.Actions.checkParties(j.Act); err != nil {
		return err
	}
	if r, err := s.Routes.forAct(j.Act); err != nil {
		return err
	} else if len(r.legs) > 0 {
		return errors.New("the target is no longer within reach")
	}
	js.freeSlot(j)
	return s.Actions.Complete(j.Act)
}

func (js *Jobs) freeSlot(j *Job) {
	if j.busy {
		j.busy = false
		js.sim.Claims.vacate(j.Act)
	}
}

func (js *Jobs) finish(j *Job, err error) {
	s := js.sim
	js.freeSlot(j)
	s.Delegation.withdraw(j, err)
	j.Done, j.Err = true, err
	defer s.Meetings.afterJob(j)
	if !s.Exists(j.Actor) {
		return
	}
	*js.byActor.Edit(j.Actor) = nil
	s.Changes.NoteTouch(j.Actor, state.Busied)
	if err != nil && (!errors.Is(err, errStopped) || !j.IsStroll && !js.isThere(j)) {
		s.Emit(state.Event{Kind: state.Failed, Actor: s.ID(j.Actor), ActionRef: j.Ref, Message: err.Error()})
	}
	if IsFault(err) {
		s.Report(j.Target, j.Service.Name, err)
	}
}
