package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// use is a lasting service that an actor has set off or, with no actor, what
// holds while an automatic service is active.
type use struct {
	actor, target Handle
	act           Act
	actorID       string
	deed          Deed
	overlays      []*overlay
	order         int64 // Of its beginning, among all uses.
	since         model.Ticks
	ended         bool
}

// isLeft reports whether the use is one that its actor can stop or walk away from.
func (u *use) isLeft() bool { return u.actor != 0 && u.act.Service.Lasts != model.Forever }

func (u *use) env() *Env {
	env := u.act.env()
	env.since, env.service = u.since, u.act.Service
	return env
}

// parties lists who knows of the use.
func (u *use) parties() []Handle {
	if u.actor == 0 || u.actor == u.target {
		return []Handle{u.target}
	}
	return []Handle{u.actor, u.target}
}

func (s *State) using(a Act) bool {
	return slices.ContainsFunc(s.thing(a.Actor).uses, func(u *use) bool {
		return u.actor == a.Actor && u.target == a.Target && u.act.Service == a.Service
	})
}

// Uses lists the lasting services that the actor is using.
func (s *State) Uses(actor Handle) (deeds []Deed) {
	for _, u := range s.thing(actor).uses {
		if u.actor == actor {
			deeds = append(deeds, u.deed)
		}
	}
	return deeds
}

func (s *State) beginUse(a Act, deed Deed) error {
	u := &use{actor: a.Actor, target: a.Target, act: a, actorID: s.ID(a.Actor), deed: deed, since: s.Now}
	if err := s.overlayAll(u); err != nil {
		return err
	}
	s.enter(u)
	s.tellCue(CueStarted, u)
	s.onCommit(func() { s.scheduleUse(u) })
	return nil
}

// enter makes a use known to its parties.
func (s *State) enter(u *use) {
	s.usesBegun++
	u.order = s.usesBegun
	for _, h := range u.parties() {
		x := s.edit(h)
		assign(&s.journal, &x.uses, append(slices.Clip(x.uses), u))
	}
	s.occupy(u.act)
}

func (s *State) tellCue(kind EventKind, u *use) {
	if u.actor == 0 && u.act.Service.Cue != (model.Cue{}) {
		s.Emit(Event{Kind: kind, Subject: u.deed.Target, Deed: Deed{Service: u.act.Service}})
	}
}

// endUses ends those uses, with h as their actor or target, that fit.
func (s *State) endUses(h Handle, fits func(*use) bool) {
	for _, u := range s.thing(h).uses {
		if fits(u) {
			s.endUse(u)
		}
	}
}

func (s *State) endUse(u *use) {
	if u.ended {
		return
	}
	assign(&s.journal, &u.ended, true)
	if s.tellCue(CueStopped, u); u.actor != 0 {
		s.Emit(Event{Kind: Stopped, Actor: u.actorID, Deed: u.deed})
	}
	s.liftAll(u)
	for _, h := range u.parties() {
		x := s.edit(h)
		assign(&s.journal, &x.uses, without(x.uses, u))
	}
	s.vacate(u.act)
}

// scheduleUse sets the timers of a use that has begun.
func (s *State) scheduleUse(u *use) {
	service := u.act.Service
	if u.ended {
		return
	}
	s.keepRunning(u)
	if u.actor != 0 && service.Every > 0 {
		s.after(service.Every, service, u.actor, timer{use: u})
	}
	if service.Lasts > 0 {
		// It comes after the services, so that the last tick's interval still counts.
		s.after(service.Lasts, nil, u.actor, timer{use: u, ends: true})
	}
}

// keepRunning has a use visited every tick, if it needs that.
func (s *State) keepRunning(u *use) {
	if service := u.act.Service; service.Varies || u.actor != 0 && (service.Per > 0 || service.While != nil) {
		s.running = append(s.running, u)
	}
}

// sustain ends a use whose while has failed, and otherwise applies its effects
// if they are due. Effects that fail end it too.
func (s *State) sustain(u *use, due bool) {
	if u.ended {
		return
	}
	service, env := u.act.Service, u.env()
	ok, err := true, error(nil)
	if service.While != nil {
		ok, err = s.Holds(service.While, env)
	}
	if ok && due {
		err = s.quietly(service, func() error { return s.do(service, env) })
	}
	if IsFault(err) {
		s.Report(u.target, service.Name, err)
	}
	if !ok || err != nil {
		s.endUse(u)
	}
}

// refresh works out afresh what holds during the uses whose effects vary. All are
// lifted before any is laid again, so that they don't read each other's old values.
func (s *State) refresh() {
	s.hushed, s.flowing, s.quiet = true, true, true
	var faults []func()
	for _, u := range slices.Backward(s.running) {
		if !u.ended && u.act.Service.Varies {
			s.liftAll(u)
		}
	}
	for _, u := range s.running {
		if u.ended || !u.act.Service.Varies {
			continue
		}
		// What it has laid before a failure is lifted with the next tick.
		if err := s.overlayAll(u); IsFault(err) {
			faults = append(faults, func() { s.Report(u.target, u.act.Service.Name, err) })
		}
	}
	s.hushed, s.flowing, s.quiet = false, false, false
	for _, report := range faults {
		report()
	}
}
