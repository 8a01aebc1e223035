package sim

import (
	"fmt"

	"github.com/kbd/kbd/engine/internal/model"
)

// require checks a service's condition and demands, without changing anything.
func (s *State) require(service *model.Service, env *Env) error {
	if ok, err := s.Holds(service.When, env); err != nil {
		return err
	} else if !ok {
		return refusal{service}
	}
	for _, d := range service.Demands {
		if err := s.has(env.Roles[d.From], d.Class, d.Quantity); err != nil {
			return err
		}
	}
	return nil
}

// refusal says that a service's condition doesn't hold.
type refusal struct{ service *model.Service }

func (r refusal) Error() string { return "it needs " + r.service.When.Source }

func (s *State) has(holder Handle, class *model.Class, n int64) error {
	if !s.Exists(holder) {
		return errGone
	}
	if have := s.Amount(holder, class); have < n {
		return fmt.Errorf("%s holds %d of class %s, and it takes %d", s.ID(holder), have, class.Name, n)
	}
	return nil
}

// takeDemands hands over or consumes what a service demands, oldest first.
func (s *State) takeDemands(service *model.Service, env *Env) error {
	for _, d := range service.Demands {
		from := env.Roles[d.From]
		err := s.has(from, d.Class, d.Quantity)
		switch {
		case err != nil || d.Fate == model.Keep:
		case d.Fate == model.Consume:
			err = eachLot(s.lots(from, d.Class, d.Quantity), func(l lot) error { return s.removeLot(l, from) })
		case !s.Exists(env.Roles[model.Self]):
			err = errGone
		case from != env.Roles[model.Self]:
			err = s.hand(from, d.Class, d.Quantity, env.Roles[model.Self], env)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *State) hand(from Handle, class *model.Class, n int64, to Handle, env *Env) error {
	return eachLot(s.lots(from, class, n), func(l lot) error { return s.moveLot(l, from, to, s.feet(env)) })
}

func eachLot(lots []lot, f func(lot) error) error {
	for _, l := range lots {
		if err := f(l); err != nil {
			return err
		}
	}
	return nil
}

// feet is where things land in a space: by the actor, or else by the owner.
func (s *State) feet(env *Env) model.Point {
	for _, r := range []model.Role{model.Actor, model.Self} {
		if h := env.Roles[r]; s.Exists(h) {
			return s.Position(h)
		}
	}
	return env.lastSeen
}

// do applies a service's effects in order. The caller makes that atomic.
func (s *State) do(service *model.Service, env *Env) error {
	env.lastSeen = s.feet(env)
	for _, e := range service.Do {
		if err := s.effect(e, service, env); err != nil {
			return err
		}
	}
	return nil
}

func (s *State) effect(e *model.Effect, service *model.Service, env *Env) (err error) {
	var who, to Handle
	if e.Who != nil {
		if who, err = s.Thing(e.Who, env); err != nil {
			return err
		}
	}
	if e.To != nil {
		if to, err = s.Thing(e.To, env); err != nil {
			return err
		}
	}
	switch e.Kind {
	case model.Move:
		return s.move(who, to, s.feet(env))
	case model.Supply:
		owner := env.Roles[model.Self]
		if err := s.has(owner, e.Class, e.Quantity); err != nil || owner == to {
			return err
		}
		return s.hand(owner, e.Class, e.Quantity, to, env)
	case model.Create:
		return s.create(e.Class, e.Quantity, to, s.feet(env))
	case model.Destroy:
		return s.Remove(who)
	}
	v, err := s.Eval(e.Value, env)
	if err == nil && service.Per > 0 {
		v, err = s.share(v, service)
	}
	if err != nil {
		return err
	}
	return s.assignTo(who, e, v)
}

func (s *State) assignTo(who Handle, e *model.Effect, v model.Value) error {
	old, ok := s.Get(who, e.Attribute)
	if !ok {
		return fmt.Errorf("%s has no attribute %s", s.ID(who), e.Attribute.Name)
	}
	if e.Kind == model.Add {
		v += old
	}
	s.set(who, e.Attribute, v)
	return nil
}

// share is this tick's part of a rate. The parts of one period add up to the
// rate exactly, however it divides.
func (s *State) share(rate model.Value, service *model.Service) (model.Value, error) {
	tick, per := model.Value(s.Model.Tick.Microseconds()), model.Value(service.Per.Microseconds())
	before := model.Value(s.Now-1) * tick % per
	from, _ := model.MulDiv(rate, before, per) // Less than the rate.
	to, err := model.MulDiv(rate, before+tick, per)
	return to - from, err
}

// Set is a change to an attribute by the game.
func (s *State) Set(h Handle, a *model.Attribute, v model.Value) error {
	return s.assignTo(h, &model.Effect{Kind: model.Set, Attribute: a}, v)
}
