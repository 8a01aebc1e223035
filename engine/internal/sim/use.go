package sim

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// Uses has the lasting services that are in use.
type Uses struct {
	sim     *Sim
	byParty state.Component[[]*Use] // Each is under its actor and its target.
	running []*Use                  // Those with a rate, a while or effects that vary.
	begun   int64
}

// Use is a lasting service that an actor has set off or, with no actor, what
// holds while an automatic service is active.
type Use struct {
	Actor, Target state.Handle
	Act           Act
	ActorID       string
	ref           state.ActionRef
	Modifiers     []*Modifier
	order         int64 // Of its beginning, among all uses.
	Since         model.Ticks
	Ended         bool
}

// CanBeLeft reports whether the use is one that its actor can stop or walk away from.
func (u *Use) CanBeLeft() bool { return u.Actor != 0 && u.Act.Service.Lasts != model.Forever }

// Env gives the roles of the use's service.
func (u *Use) Env() *Env {
	env := u.Act.Env()
	env.Since, env.Rule = u.Since, u.Act.Service
	return env
}

// parties lists who knows of the use.
func (u *Use) parties() []state.Handle {
	if u.Actor == 0 || u.Actor == u.Target {
		return []state.Handle{u.Target}
	}
	return []state.Handle{u.Actor, u.Target}
}

func (us *Uses) isUsing(a Act) bool {
	return slices.ContainsFunc(us.byParty.Get(a.Actor), func(u *Use) bool {
		return u.Actor == a.Actor && u.Target == a.Target && u.Act.Service == a.Service
	})
}

// Involving lists the uses with an instance as their actor or their target.
func (us *Uses) Involving(h state.Handle) []*Use { return us.byParty.Get(h) }

// Of lists the lasting services that the actor is using.
func (us *Uses) Of(actor state.Handle) (refs []state.ActionRef) {
	for _, u := range us.byParty.Get(actor) {
		if u.Actor == actor {
			refs = append(refs, u.ref)
		}
	}
	return refs
}

func (us *Uses) begin(a Act, ref state.ActionRef) error {
	s := us.sim
	u := &Use{Actor: a.Actor, Target: a.Target, Act: a, ActorID: s.ID(a.Actor), ref: ref, Since: s.Now}
	if err := s.Modifiers.ApplyAll(u); err != nil {
		return err
	}
	us.register(u)
	us.emitCue(state.CueStarted, u)
	s.Undo.OnCommit(func() { us.schedule(u) })
	return nil
}

// register makes a use known to its parties.
func (us *Uses) register(u *Use) {
	s := us.sim
	us.begun++
	u.order = us.begun
	for _, h := range u.parties() {
		x := us.byParty.Edit(h)
		state.Assign(s.Undo, x, append(slices.Clip(*x), u))
	}
	s.Claims.occupy(u.Act)
}

func (us *Uses) emitCue(kind state.EventKind, u *Use) {
	if u.Actor == 0 && u.Act.Service.Cue != (model.Cue{}) {
		us.sim.Emit(state.Event{Kind: kind, Subject: u.ref.Target, ActionRef: state.ActionRef{Service: u.Act.Service}})
	}
}

// EndWhere ends those uses, with h as their actor or target, that fit.
func (us *Uses) EndWhere(h state.Handle, fits func(*Use) bool) {
	for _, u := range us.byParty.Get(h) {
		if fits(u) {
			us.End(u)
		}
	}
}

// End ends a use, unless it has ended.
func (us *Uses) End(u *Use) {
	s := us.sim
	if u.Ended {
		return
	}
	state.Assign(s.Undo, &u.Ended, true)
	if us.emitCue(state.CueStopped, u); u.Actor != 0 {
		s.Emit(state.Event{Kind: state.Stopped, Actor: u.ActorID, ActionRef: u.ref})
	}
	s.Modifiers.RemoveAll(u)
	for _, h := range u.parties() {
		x := us.byParty.Edit(h)
		state.Assign(s.Undo, x, lists.Without(*x, u))
	}
	s.Claims.vacate(u.Act)
	s.Meetings.afterUse(u)
}

// schedule sets the timers of a use that has begun.
func (us *Uses) schedule(u *Use) {
	service := u.Act.Service
	if u.Ended {
		return
	}
	us.keepRunning(u)
	if u.Actor != 0 && service.Every > 0 {
		us.sim.Timers.set(service.Every, service, u.Actor, Timer{use: u})
	}
	if service.Lasts > 0 {
		// It comes after the services, so that the last tick's interval still counts.
		us.sim.Timers.set(service.Lasts, nil, u.Actor, Timer{use: u, ends: true})
	}
}

// keepRunning has a use visited every tick, if it needs that.
func (us *Uses) keepRunning(u *Use) {
	if service := u.Act.Service; service.Varies || u.Actor != 0 && (service.Per > 0 || service.While != nil) {
		us.running = append(us.running, u)
	}
}

func (us *Uses) sustainAll() {
	for _, u := range us.running {
		us.sustain(u, u.Actor != 0 && u.Act.Service.Per > 0)
	}
	us.running = slices.DeleteFunc(us.running, func(u *Use) bool { return u.Ended })
}

// sustain ends a use whose while has failed, and otherwise applies its effects
// if they are due. Effects that fail end it too.
func (us *Uses) sustain(u *Use, due bool) {
	s := us.sim
	if u.Ended {
		return
	}
	service, env := u.Act.Service, u.Env()
	ok, err := true, error(nil)
	if service.While != nil {
		ok, err = s.Holds(service.While, env)
	}
	if ok && due {
		err = s.Effects.Repeat(service, env)
	}
	if IsFault(err) {
		s.Report(u.Target, service.Name, err)
	}
	if !ok || err != nil {
		us.End(u)
	}
}

// refresh works out afresh what holds during the uses whose effects vary. All are
// lifted before any is laid again, so that they don't read each other's old values.
func (us *Uses) refresh() {
	s := us.sim
	s.Events.MuteAll, s.Events.Flowing, s.Events.MuteChanges = true, true, true
	var faults []func()
	for _, u := range slices.Backward(us.running) {
		if !u.Ended && u.Act.Service.Varies {
			s.Modifiers.RemoveAll(u)
		}
	}
	for _, u := range us.running {
		if u.Ended || !u.Act.Service.Varies {
			continue
		}
		// What it has laid before a failure is lifted with the next tick.
		if err := s.Modifiers.ApplyAll(u); IsFault(err) {
			faults = append(faults, func() { s.Report(u.Target, u.Act.Service.Name, err) })
		}
	}
	s.Events.MuteAll, s.Events.Flowing, s.Events.MuteChanges = false, false, false
	for _, report := range faults {
		report()
	}
}

// InOrder lists the uses of the instances in the order in which they began.
func (us *Uses) InOrder(all []state.Handle) (uses []*Use) {
	for _, h := range all {
		for _, u := range us.byParty.Get(h) {
			if u.Target == h {
				uses = append(uses, u)
			}
		}
	}
	slices.SortFunc(uses, func(a, b *Use) int { return cmp.Compare(a.order, b.order) })
	return uses
}
