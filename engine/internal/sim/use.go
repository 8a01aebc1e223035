package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Uses has the lasting services that are in use.
type Uses struct {
	sim     *Sim
	byParty Component[[]*use] // Each is under its actor and its target.
	running []*use            // Those with a rate, a while or effects that vary.
	begun   int64
}

// use is a lasting service that an actor has set off or, with no actor, what
// holds while an automatic service is active.
type use struct {
	actor, target Handle
	act           Act
	actorID       string
	ref          ActionRef
	modifiers      []*Modifier
	order         int64 // Of its beginning, among all uses.
	since         model.Ticks
	ended         bool
}

// canBeLeft reports whether the use is one that its actor can stop or walk away from.
func (u *use) canBeLeft() bool { return u.actor != 0 && u.act.Service.Lasts != model.Forever }

func (u *use) env() *Env {
	env := u.act.env()
	env.since, env.Rule = u.since, u.act.Service
	return env
}

// parties lists who knows of the use.
func (u *use) parties() []Handle {
	if u.actor == 0 || u.actor == u.target {
		return []Handle{u.target}
	}
	return []Handle{u.actor, u.target}
}

func (us *Uses) isUsing(a Act) bool {
	return slices.ContainsFunc(us.byParty.Get(a.Actor), func(u *use) bool {
		return u.actor == a.Actor && u.target == a.Target && u.act.Service == a.Service
	})
}

// Involving lists the uses with an instance as their actor or their target.
func (us *Uses) Involving(h Handle) []*use { return us.byParty.Get(h) }

// Of lists the lasting services that the actor is using.
func (us *Uses) Of(actor Handle) (deeds []ActionRef) {
	for _, u := range us.byParty.Get(actor) {
		if u.actor == actor {
			deeds = append(deeds, u.ref)
		}
	}
	return deeds
}

func (us *Uses) begin(a Act, deed ActionRef) error {
	s := us.sim
	u := &use{actor: a.Actor, target: a.Target, act: a, actorID: s.ID(a.Actor), ref: deed, since: s.Now}
	if err := s.Modifiers.applyAll(u); err != nil {
		return err
	}
	us.register(u)
	us.emitCue(CueStarted, u)
	s.Undo.onCommit(func() { us.schedule(u) })
	return nil
}

// register makes a use known to its parties.
func (us *Uses) register(u *use) {
	s := us.sim
	us.begun++
	u.order = us.begun
	for _, h := range u.parties() {
		x := us.byParty.Edit(h)
		assign(s.Undo, x, append(slices.Clip(*x), u))
	}
	s.Claims.occupy(u.act)
}

func (us *Uses) emitCue(kind EventKind, u *use) {
	if u.actor == 0 && u.act.Service.Cue != (model.Cue{}) {
		us.sim.Emit(Event{Kind: kind, Subject: u.ref.Target, ActionRef: ActionRef{Service: u.act.Service}})
	}
}

// endWhere ends those uses, with h as their actor or target, that fit.
func (us *Uses) endWhere(h Handle, fits func(*use) bool) {
	for _, u := range us.byParty.Get(h) {
		if fits(u) {
			us.end(u)
		}
	}
}

func (us *Uses) end(u *use) {
	s := us.sim
	if u.ended {
		return
	}
	assign(s.Undo, &u.ended, true)
	if us.emitCue(CueStopped, u); u.actor != 0 {
		s.Emit(Event{Kind: Stopped, Actor: u.actorID, ActionRef: u.ref})
	}
	s.Modifiers.removeAll(u)
	for _, h := range u.parties() {
		x := us.byParty.Edit(h)
		assign(s.Undo, x, without(*x, u))
	}
	s.Claims.vacate(u.act)
}

// schedule sets the timers of a use that has begun.
func (us *Uses) schedule(u *use) {
	service := u.act.Service
	if u.ended {
		return
	}
	us.keepRunning(u)
	if u.actor != 0 && service.Every > 0 {
		us.sim.Timers.set(service.Every, service, u.actor, timer{use: u})
	}
	if service.Lasts > 0 {
		// It comes after the services, so that the last tick's interval still counts.
		us.sim.Timers.set(service.Lasts, nil, u.actor, timer{use: u, ends: true})
	}
}

// keepRunning has a use visited every tick, if it needs that.
func (us *Uses) keepRunning(u *use) {
	if service := u.act.Service; service.Varies || u.actor != 0 && (service.Per > 0 || service.While != nil) {
		us.running = append(us.running, u)
	}
}

func (us *Uses) sustainAll() {
	for _, u := range us.running {
		us.sustain(u, u.actor != 0 && u.act.Service.Per > 0)
	}
	us.running = slices.DeleteFunc(us.running, func(u *use) bool { return u.ended })
}

// sustain ends a use whose while has failed, and otherwise applies its effects
// if they are due. Effects that fail end it too.
func (us *Uses) sustain(u *use, due bool) {
	s := us.sim
	if u.ended {
		return
	}
	service, env := u.act.Service, u.env()
	ok, err := true, error(nil)
	if service.While != nil {
		ok, err = s.Holds(service.While, env)
	}
	if ok && due {
		err = s.Effects.Repeat(service, env)
	}
	if IsFault(err) {
		s.Report(u.target, service.Name, err)
	}
	if !ok || err != nil {
		us.end(u)
	}
}

// refresh works out afresh what holds during the uses whose effects vary. All are
// lifted before any is laid again, so that they don't read each other's old values.
func (us *Uses) refresh() {
	s := us.sim
	s.Events.MuteAll, s.Events.Flowing, s.Events.MuteChanges = true, true, true
	var faults []func()
	for _, u := range slices.Backward(us.running) {
		if !u.ended && u.act.Service.Varies {
			s.Modifiers.removeAll(u)
		}
	}
	for _, u := range us.running {
		if u.ended || !u.act.Service.Varies {
			continue
		}
		// What it has laid before a failure is lifted with the next tick.
		if err := s.Modifiers.applyAll(u); IsFault(err) {
			faults = append(faults, func() { s.Report(u.target, u.act.Service.Name, err) })
		}
	}
	s.Events.MuteAll, s.Events.Flowing, s.Events.MuteChanges = false, false, false
	for _, report := range faults {
		report()
	}
}
