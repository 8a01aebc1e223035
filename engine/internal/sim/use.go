package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// use is a lasting service that an actor has set off.
type use struct {
	actor, target Handle
	act           Act
	actorID       string
	deed          Deed
	overlays      []*overlay
	ended         bool
}

// overlay is a change that holds only during a use.
type overlay struct {
	who    Handle
	effect *model.Effect
	// undo is the value to go back to after =, or the amount that += added.
	undo model.Value
}

type overlayKey struct {
	who       Handle
	attribute *model.Attribute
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
	u := &use{actor: a.Actor, target: a.Target, act: a, actorID: s.ID(a.Actor), deed: deed}
	env := a.env()
	for _, e := range a.Service.During {
		if err := s.overlay(u, e, env); err != nil {
			return err
		}
	}
	for _, h := range slices.Compact([]Handle{a.Actor, a.Target}) {
		x := s.edit(h)
		assign(&s.journal, &x.uses, append(slices.Clip(x.uses), u))
	}
	s.occupy(a)
	s.onCommit(func() { s.scheduleUse(u) })
	return nil
}

func (s *State) overlay(u *use, e *model.Effect, env *Env) error {
	who, err := s.Thing(e.Who, env)
	if err != nil {
		return err
	}
	old, _ := s.Get(who, e.Attribute)
	v, err := s.Eval(e.Value, env)
	if err == nil {
		err = s.assignTo(who, e, v)
	}
	if err != nil {
		return err
	}
	o := &overlay{who, e, old}
	if now, _ := s.Get(who, e.Attribute); e.Kind == model.Add {
		o.undo = now - old
	} else {
		key := overlayKey{who, e.Attribute}
		s.setOverlays(key, append(slices.Clip(s.overlays[key]), o))
	}
	u.overlays = append(u.overlays, o)
	return nil
}

// setOverlays keeps the = overlays on one attribute, in the order that they began.
func (s *State) setOverlays(key overlayKey, list []*overlay) {
	old := s.overlays[key]
	store := func(list []*overlay) {
		if s.overlays[key] = list; len(list) == 0 {
			delete(s.overlays, key)
		}
	}
	store(list)
	s.onUndo(func() { store(old) })
}

func (s *State) lift(o *overlay) {
	a := o.effect.Attribute
	if o.effect.Kind == model.Set {
		key := overlayKey{o.who, a}
		list := s.overlays[key]
		s.setOverlays(key, without(list, o))
		// Under a later overlay the value stays, and that one goes further back.
		if i := slices.Index(list, o); i+1 < len(list) {
			assign(&s.journal, &list[i+1].undo, o.undo)
			return
		}
	}
	if !s.Exists(o.who) {
		return
	}
	if now, _ := s.Get(o.who, a); o.effect.Kind == model.Add {
		s.set(o.who, a, now-o.undo)
	} else {
		s.set(o.who, a, o.undo)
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
	s.Emit(Event{Kind: Stopped, Actor: u.actorID, Deed: u.deed})
	for _, o := range slices.Backward(u.overlays) {
		s.lift(o)
	}
	for _, h := range []Handle{u.actor, u.target} {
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
	if service.Per > 0 || service.While != nil {
		s.running = append(s.running, u)
	}
	var repeat func()
	repeat = func() {
		if s.sustain(u, true); !u.ended {
			s.at(s.Now+service.Every, service, u.actor, repeat)
		}
	}
	if service.Every > 0 {
		s.at(s.Now+service.Every, service, u.actor, repeat)
	}
	if service.Lasts != model.UntilStopped {
		// The last tick's interval and rate still count.
		s.at(s.Now+service.Lasts, nil, u.actor, func() { s.endUse(u) })
	}
}

// sustain ends a use whose while has failed, and otherwise applies its effects
// if they are due. Effects that fail end it too.
func (s *State) sustain(u *use, due bool) {
	if u.ended {
		return
	}
	service, env := u.act.Service, u.act.env()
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
