package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// overlay is a change that holds only during a use.
type overlay struct {
	who       Handle
	attribute *model.Attribute
	added     bool
	// undo is the value to go back to after =, or the amount of a +=.
	undo model.Value
}

type overlayKey struct {
	who       Handle
	attribute *model.Attribute
}

// bonuses is the += overlays on one attribute: how many there are, and how much of
// their sum its range has cut off.
type bonuses struct {
	attribute *model.Attribute
	count     int
	excess    model.Value
}

func (s *State) overlayAll(u *use) error {
	assign(&s.journal, &u.overlays, nil)
	return s.apply(u.act.Service.During, doing{service: u.act.Service, env: u.env(), use: u})
}

// overlay is an assignment that is undone when the use ends.
func (s *State) overlay(u *use, who Handle, e *model.Effect, v model.Value) error {
	key := overlayKey{who, e.Attribute}
	old := s.cell(who, e.Attribute, nil)
	if old == nil {
		return s.assignTo(who, e, v) // It says why not.
	}
	o := &overlay{who, e.Attribute, e.Kind == model.Add, *old}
	if u.overlays = append(u.overlays, o); o.added {
		o.undo = v
		s.addBonus(key, v, 1)
	} else {
		s.set(who, e.Attribute, v)
		s.setOverlays(key, append(slices.Clip(s.overlays[key]), o))
	}
	return nil
}

// bonusesOn finds an existing instance's. They are good until it gets others.
func (s *State) bonusesOn(who Handle, a *model.Attribute) *bonuses {
	x := s.edit(who)
	for i := range x.bonuses {
		if x.bonuses[i].attribute == a {
			return &x.bonuses[i]
		}
	}
	x.bonuses = append(x.bonuses, bonuses{attribute: a})
	return &x.bonuses[len(x.bonuses)-1]
}

func (s *State) addBonus(key overlayKey, amount model.Value, count int) {
	if !s.Exists(key.who) {
		return
	}
	b := s.bonusesOn(key.who, key.attribute)
	if s.depth > 0 {
		old := *b
		s.onUndo(func() { *s.bonusesOn(key.who, key.attribute) = old })
	}
	b.count += count
	if now := s.cell(key.who, key.attribute, nil); now != nil {
		sum := min(max(*now+b.excess+amount, -2*model.Limit), 2*model.Limit)
		b.excess = (sum - key.attribute.Clamp(sum)) * model.Bool(b.count > 0)
		s.set(key.who, key.attribute, sum)
	}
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
	key := overlayKey{o.who, o.attribute}
	if o.added {
		s.addBonus(key, -o.undo, -1)
		return
	}
	list := s.overlays[key]
	s.setOverlays(key, without(list, o))
	// Under a later overlay the value stays, and that one goes further back.
	if i := slices.Index(list, o); i+1 < len(list) {
		assign(&s.journal, &list[i+1].undo, o.undo)
	} else if s.Exists(o.who) && s.cell(o.who, o.attribute, nil) != nil {
		s.set(o.who, o.attribute, o.undo)
	}
}

func (s *State) liftAll(u *use) {
	for _, o := range slices.Backward(u.overlays) {
		s.lift(o)
	}
}
