package sim

import (
	"fmt"

	"github.com/kbd/kbd/engine/internal/model"
)

// Effects applies the effects of rules, and checks and takes what they demand.
type Effects struct{ sim *Sim }

// dropPoint is where things land in a space: by the actor, or else by the owner.
func (fx *Effects) dropPoint(env *Env) model.Point {
	for _, r := range []model.Role{model.Actor, model.Self} {
		if h := env.Roles[r]; fx.sim.Exists(h) {
			return fx.sim.Position(h)
		}
	}
	return env.lastSeen
}

// effectContext is what effects are applied with.
type effectContext struct {
	service *model.Service
	env     *Env
	rate    bool // Whether amounts are per the service's time.
	use     *use // Set for those that hold only during it.
	// lenient passes over an instance that lacks an attribute, as each does.
	lenient bool
	visits  *int         // By the each that it is in, and those around that.
	given   *model.Value // This tick's amount of a substance, where that is known already.
}

// run applies a service's effects in order. The caller makes that atomic.
func (fx *Effects) run(service *model.Service, env *Env) error {
	env.lastSeen, env.Rule = fx.dropPoint(env), service
	return fx.apply(service.Do, effectContext{service: service, env: env, rate: service.Per > 0})
}

func (fx *Effects) apply(effects []*model.Effect, d effectContext) error {
	for _, e := range effects {
		if err := fx.applyOne(e, d); err != nil {
			return err
		}
	}
	return nil
}

func (fx *Effects) applyOne(e *model.Effect, d effectContext) error {
	s := fx.sim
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
		if err := fx.fitRate(e, parties[2], &d); err != nil {
			return err
		}
	}
	switch who, from, to := parties[0], parties[1], parties[2]; e.Kind {
	case model.Set, model.Add:
		return fx.assignment(who, e, d)
	case model.Move:
		return s.Movement.move(who, to, fx.dropPoint(d.env), e.Into)
	case model.Supply, model.Discard:
		lots, err := fx.portion(&e.Portion, from, d)
		if err != nil {
			return err
		} else if e.Kind == model.Discard {
			return s.Movement.removeLots(lots, from)
		}
		return s.Movement.moveLots(lots, from, to, e.Into, d.env)
	case model.Create:
		return fx.create(e, to, d)
	case model.Mix:
		return fx.mix(e.Class, from)
	case model.Destroy:
		return s.Lifecycle.Remove(who)
	case model.Transform:
		return s.Lifecycle.transform(who, e.Class)
	case model.Attach:
		return s.Movement.attach(who, to)
	case model.Detach:
		return s.Movement.detach(who, to, fx.dropPoint(d.env))
	case model.Relate, model.Unrelate:
		s.Store.Relate(who, e.Index, to, e.Kind == model.Relate)
		return nil
	case model.Perform:
		return s.Timers.Defer(1, &deferred{service: d.service, action: e.Index, env: *Act{Actor: who, Target: to}.env()})
	case model.Flow:
		return fx.transfer(from, to, e, d)
	case model.Shift:
		return fx.shift(who, from, e, d.env)
	case model.Raise:
		strength, err := s.Eval(e.Value, d.env)
		if err != nil {
			return err
		}
		return s.Raise(e.Index, who, to, strength)
	case model.After:
		return s.Timers.Defer(e.Delay, &deferred{service: d.service, effect: e, env: *d.env})
	case model.Each:
		return fx.each(e, from, d)
	}
	branch, err := fx.branch(e, d.env)
	if err != nil {
		return err
	}
	return fx.apply(branch, d)
}

// branch chooses the effects of an if, a chance or a one_of.
func (fx *Effects) branch(e *model.Effect, env *Env) ([]*model.Effect, error) {
	chosen, err := e, error(nil)
	switch e.Kind {
	case model.If:
		var holds bool
		if holds, err = fx.sim.Holds(e.Value, env); !holds {
			chosen = nil
		}
	case model.Chance:
		chosen, err = fx.outcome([]*model.Effect{e}, env)
	default:
		chosen, err = fx.outcome(e.Do, env)
	}
	if chosen == nil {
		return e.Else, err
	}
	return chosen.Do, err
}

func (fx *Effects) assignment(who Handle, e *model.Effect, d effectContext) error {
	s := fx.sim
	if d.lenient && e.Who.Op == model.OpRole && e.Who.Value >= model.Value(model.It) && s.ValuePointer(who, e.Attribute, nil) == nil {
		return nil
	}
	v, err := s.Eval(e.Value, d.env)
	if err == nil && d.rate {
		v, err = share(s, v, d.service)
	}
	switch {
	case err != nil:
		return err
	case d.use != nil:
		return s.Modifiers.apply(d.use, who, e, v)
	}
	return fx.assignTo(who, e, v)
}

func (fx *Effects) assignTo(who Handle, e *model.Effect, v model.Value) error {
	s := fx.sim
	old := s.ValuePointer(who, e.Attribute, nil)
	switch {
	case old == nil && s.Class(who).Formula(e.Attribute) != nil:
		return fmt.Errorf("%s derives %s from other values, so it can't be changed directly", s.ID(who), e.Attribute.Name)
	case old == nil:
		return fmt.Errorf("%s has no attribute %s", s.ID(who), e.Attribute.Name)
	case e.Kind == model.Add:
		v += *old
	}
	s.Store.set(who, e.Attribute, v)
	return nil
}

// Set is a change to an attribute by the game.
func (fx *Effects) Set(h Handle, a *model.Attribute, v model.Value) error {
	return fx.assignTo(h, &model.Effect{Kind: model.Set, Attribute: a}, v)
}
