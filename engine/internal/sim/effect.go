package sim

import (
	"fmt"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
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

// EffectContext is what effects are applied with.
type EffectContext struct {
	Service *model.Service
	Env     *Env
	Rate    bool // Whether amounts are per the service's time.
	use     *Use // Set for those that hold only during it.
	// lenient passes over an instance that lacks an attribute, as each does.
	lenient bool
	visits  *int         // By the each that it is in, and those around that.
	Given   *model.Value // This tick's amount of a substance, where that is known already.
}

// Run applies a service's effects in order. The caller makes that atomic.
func (fx *Effects) Run(service *model.Service, env *Env) error {
	env.lastSeen, env.Rule = fx.dropPoint(env), service
	return fx.apply(service.Do, EffectContext{Service: service, Env: env, Rate: service.Per > 0})
}

func (fx *Effects) apply(effects []*model.Effect, d EffectContext) error {
	for _, e := range effects {
		if err := fx.ApplyOne(e, d); err != nil {
			return err
		}
	}
	return nil
}

// ApplyOne applies one effect. The caller makes that atomic.
func (fx *Effects) ApplyOne(e *model.Effect, d EffectContext) error {
	s := fx.sim
	var parties [3]state.Handle
	for i, name := range [...]*model.Expr{e.Who, e.From, e.To} {
		if name != nil {
			var err error
			if parties[i], err = s.Thing(name, d.Env); err != nil {
				return err
			}
		}
	}
	if d.Rate && e.Subject() == model.OnPortion && e.To != nil {
		if err := fx.fitRate(e, parties[2], &d); err != nil {
			return err
		}
	}
	//exhaustive:enforce
	switch who, from, to := parties[0], parties[1], parties[2]; e.Kind {
	case model.Set, model.Add:
		return fx.assignment(who, e, d)
	case model.Move:
		return s.Movement.move(who, to, fx.dropPoint(d.Env), e.Into)
	case model.Supply, model.Discard:
		lots, err := fx.portion(&e.Portion, from, d)
		if err != nil {
			return err
		} else if e.Kind == model.Discard {
			return s.Movement.removeLots(lots, from)
		}
		return s.Movement.moveLots(lots, from, to, e.Into, d.Env)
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
		return s.Movement.detach(who, to, fx.dropPoint(d.Env))
	case model.Relate, model.Unrelate:
		s.Store.Relate(who, e.Index, to, e.Has(model.Relates))
		return nil
	case model.SetValue, model.AddValue:
		return fx.assignValue(who, to, e, d)
	case model.Tell:
		fx.tell(who, s.Model.Incidents.All[e.Index], to)
		return nil
	case model.Ask:
		return fx.ask(who, to, e, d.Env)
	case model.Perform:
		return s.Timers.Defer(1, &deferred{service: d.Service, action: e.Index, env: *Act{Actor: who, Target: to}.Env()})
	case model.Flow:
		return fx.transfer(from, to, e, d)
	case model.Shift:
		return fx.shift(who, from, e, d.Env)
	case model.Raise:
		strength, err := s.Eval(e.Value, d.Env)
		if err != nil {
			return err
		}
		return s.Raise(e.Index, who, to, strength)
	case model.After:
		return s.Timers.Defer(e.Delay, &deferred{service: d.Service, effect: e, env: *d.Env})
	case model.Each:
		return fx.each(e, from, d)
	case model.If, model.Chance, model.OneOf:
		branch, err := fx.branch(e, d.Env)
		if err != nil {
			return err
		}
		return fx.apply(branch, d)
	}
	panic(model.Unhandled(e.Kind))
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
	case model.OneOf:
		chosen, err = fx.outcome(e.Do, env)
	default:
		panic(model.Unhandled(e.Kind))
	}
	if chosen == nil {
		return e.Else, err
	}
	return chosen.Do, err
}

func (fx *Effects) assignment(who state.Handle, e *model.Effect, d EffectContext) error {
	s := fx.sim
	if d.lenient && e.Who.Op == model.OpRole && e.Who.Value >= model.Value(model.It) && s.ValuePointer(who, e.Attribute, nil) == nil {
		return nil
	}
	v, err := s.Eval(e.Value, d.Env)
	if err == nil && d.Rate {
		v, err = share(s, v, d.Service)
	}
	switch {
	case err != nil:
		return err
	case d.use != nil:
		return s.Modifiers.apply(d.use, who, e, v)
	}
	return fx.assignTo(who, e, v)
}

func (fx *Effects) assignTo(who state.Handle, e *model.Effect, v model.Value) error {
	s := fx.sim
	old := s.ValuePointer(who, e.Attribute, nil)
	switch {
	case old == nil && s.Class(who).Formula(e.Attribute) != nil:
		return fmt.Errorf("%s derives %s from other values, so it can't be changed directly", s.ID(who), e.Attribute.Name)
	case old == nil:
		return fmt.Errorf("%s has no attribute %s", s.ID(who), e.Attribute.Name)
	case e.Has(model.Adds):
		v += *old
	}
	s.Store.Set(who, e.Attribute, v)
	return nil
}

// Set is a change to an attribute by the game.
func (fx *Effects) Set(h state.Handle, a *model.Attribute, v model.Value) error {
	return fx.assignTo(h, &model.Effect{Kind: model.Set, Attribute: a}, v)
}

// shift applies a shift. What is held comes out of its holder, and lands in its space.
func (fx *Effects) shift(h, from state.Handle, e *model.Effect, env *Env) error {
	s := fx.sim
	at := s.ExactPosition(h)
	for i, offset := range e.Offset {
		v, err := s.Eval(offset, env)
		if at[i] += v; err != nil {
			return err
		}
	}
	if from != 0 {
		metres, err := s.Eval(e.Value, env)
		if err != nil {
			return err
		}
		origin := s.ExactPosition(from)
		origin[s.Model.Up] = at[s.Model.Up]
		if origin == at {
			origin[0] -= model.One // Any way is away.
		}
		for i, d := 0, origin.Distance(at); i < len(at); i++ {
			step, _ := model.MulDiv(at[i]-origin[i], metres, d) // At most metres.
			at[i] += step
		}
	}
	if !at.InBounds() {
		return model.ErrOverflow
	}
	return s.Movement.Place(h, s.Space(h), at, "")
}

// outcome picks one of some effects by their chances, or none if those leave
// room for that. In a dry run it is the likeliest.
func (fx *Effects) outcome(options []*model.Effect, env *Env) (*model.Effect, error) {
	s := fx.sim
	var likeliest *model.Effect
	var most, roll model.Value
	if !s.Undo.IsDryRun() {
		roll = s.Store.Roll(model.One)
	}
	for _, e := range options {
		chance, err := s.Eval(e.Value, env)
		if err != nil {
			return nil, err
		}
		if roll -= max(chance, 0); roll < 0 && !s.Undo.IsDryRun() {
			return e, nil
		} else if chance > most && s.Undo.IsDryRun() {
			likeliest, most = e, chance
		}
	}
	return likeliest, nil
}

// Repeat applies once the effects of a service that repeats them, all or none. For an
// automatic service it first checks the requirements and takes the demands.
func (fx *Effects) Repeat(service *model.Service, env *Env) error {
	return fx.RunAutomatic(service, func() (err error) {
		if service.IsAutomatic() {
			if err = fx.Require(service, env); err == nil {
				err = fx.takeDemands(service, env)
			}
		}
		if err == nil {
			err = fx.Run(service, env)
		}
		return err
	})
}

// RunAutomatic applies effects that no actor has just set off, all or none.
func (fx *Effects) RunAutomatic(service *model.Service, f func() error) error {
	s := fx.sim
	s.Events.MuteChanges, s.Events.Flowing = true, service.Per > 0
	err := s.Atomically(f)
	s.Events.MuteChanges, s.Events.Flowing = false, false
	return err
}
