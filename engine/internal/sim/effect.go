package sim

import (
	"fmt"

	"github.com/kbd/kbd/engine/internal/model"
)

// feet is where things land in a space: by the actor, or else by the owner.
func (s *State) feet(env *Env) model.Point {
	for _, r := range []model.Role{model.Actor, model.Self} {
		if h := env.Roles[r]; s.Exists(h) {
			return s.Position(h)
		}
	}
	return env.lastSeen
}

// doing is what effects are applied with.
type doing struct {
	service *model.Service
	env     *Env
	rate    bool // Whether amounts are per the service's time.
	use     *use // Set for those that hold only during it.
	// lenient passes over an instance that lacks an attribute, as each does.
	lenient bool
	visits  *int         // By the each that it is in, and those around that.
	given   *model.Value // This tick's amount of a substance, where that is known already.
}

// do applies a service's effects in order. The caller makes that atomic.
func (s *State) do(service *model.Service, env *Env) error {
	env.lastSeen, env.service = s.feet(env), service
	return s.apply(service.Do, doing{service: service, env: env, rate: service.Per > 0})
}

func (s *State) apply(effects []*model.Effect, d doing) error {
	for _, e := range effects {
		if err := s.effect(e, d); err != nil {
			return err
		}
	}
	return nil
}

func (s *State) effect(e *model.Effect, d doing) error {
	var parties [3]Handle
	for i, name := range [...]*model.Expr{e.Who, e.From, e.To} {
		if name != nil {
			var err error
			if parties[i], err = s.Thing(name, d.env); err != nil {
				return err
			}
		}
	}
	if d.rate && (e.Kind == model.Supply || e.Kind == model.Create) {
		if err := s.fitRate(e, parties[2], &d); err != nil {
			return err
		}
	}
	switch who, from, to := parties[0], parties[1], parties[2]; e.Kind {
	case model.Set, model.Add:
		return s.assignment(who, e, d)
	case model.Move:
		return s.move(who, to, s.feet(d.env), e.Into)
	case model.Supply, model.Discard:
		lots, err := s.portion(&e.Portion, from, d)
		if err != nil {
			return err
		} else if e.Kind == model.Discard {
			return s.removeLots(lots, from)
		}
		return s.hand(lots, from, to, e.Into, d.env)
	case model.Create:
		return s.create(e, to, d)
	case model.Mix:
		return s.mix(e.Class, from)
	case model.Destroy:
		return s.Remove(who)
	case model.Transform:
		return s.transform(who, e.Class)
	case model.Attach:
		return s.attach(who, to)
	case model.Detach:
		return s.detach(who, to, s.feet(d.env))
	case model.Relate, model.Unrelate:
		s.Relate(who, e.Index, to, e.Kind == model.Relate)
		return nil
	case model.Perform:
		return s.putOff(1, &deferred{service: d.service, action: e.Index, env: *Act{Actor: who, Target: to}.env()})
	case model.Flow:
		return s.transfer(from, to, e, d)
	case model.Shift:
		return s.displace(who, from, e, d.env)
	case model.Raise:
		strength, err := s.Eval(e.Value, d.env)
		if err != nil {
			return err
		}
		return s.Raise(e.Index, who, to, strength)
	case model.After:
		return s.putOff(e.Delay, &deferred{service: d.service, effect: e, env: *d.env})
	case model.Each:
		return s.each(e, from, d)
	}
	branch, err := s.branch(e, d.env)
	if err != nil {
		return err
	}
	return s.apply(branch, d)
}

// branch chooses the effects of an if, a chance or a one_of.
func (s *State) branch(e *model.Effect, env *Env) ([]*model.Effect, error) {
	chosen, err := e, error(nil)
	switch e.Kind {
	case model.If:
		var holds bool
		if holds, err = s.Holds(e.Value, env); !holds {
			chosen = nil
		}
	case model.Chance:
		chosen, err = s.outcome([]*model.Effect{e}, env)
	default:
		chosen, err = s.outcome(e.Do, env)
	}
	if chosen == nil {
		return e.Else, err
	}
	return chosen.Do, err
}

func (s *State) assignment(who Handle, e *model.Effect, d doing) error {
	if d.lenient && e.Who.Op == model.OpRole && e.Who.Value >= model.Value(model.It) && s.cell(who, e.Attribute, nil) == nil {
		return nil
	}
	v, err := s.Eval(e.Value, d.env)
	if err == nil && d.rate {
		v, err = s.share(v, d.service)
	}
	switch {
	case err != nil:
		return err
	case d.use != nil:
		return s.overlay(d.use, who, e, v)
	}
	return s.assignTo(who, e, v)
}

func (s *State) assignTo(who Handle, e *model.Effect, v model.Value) error {
	old := s.cell(who, e.Attribute, nil)
	switch {
	case old == nil && s.Class(who).Formula(e.Attribute) != nil:
		return fmt.Errorf("%s derives %s from other values, so it can't be changed directly", s.ID(who), e.Attribute.Name)
	case old == nil:
		return fmt.Errorf("%s has no attribute %s", s.ID(who), e.Attribute.Name)
	case e.Kind == model.Add:
		v += *old
	}
	s.set(who, e.Attribute, v)
	return nil
}

// Set is a change to an attribute by the game.
func (s *State) Set(h Handle, a *model.Attribute, v model.Value) error {
	return s.assignTo(h, &model.Effect{Kind: model.Set, Attribute: a}, v)
}
