package sim

import (
	"fmt"
	"slices"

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
}

// do applies a service's effects in order. The caller makes that atomic.
func (s *State) do(service *model.Service, env *Env) error {
	env.lastSeen = s.feet(env)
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

// mostVisits bounds the instances that one tick's each effects go over,
// since those can nest.
const mostVisits = 20 * model.MostInstances

// each applies effects for the members that an effect picks, oldest first.
func (s *State) each(e *model.Effect, holder Handle, d doing) error {
	members, err := s.membersFor(e, holder, d)
	if s.visits += len(members); s.visits > mostVisits {
		return model.ErrOverflow
	}
	it := d.env.Roles[model.It]
	d.lenient = true
	for _, h := range members {
		fits := err == nil && s.Exists(h)
		if d.env.Roles[model.It] = h; fits && e.Where != nil {
			fits, err = s.Holds(e.Where, d.env)
		}
		if fits {
			err = s.apply(e.Do, d)
		}
	}
	d.env.Roles[model.It] = it
	return err
}

func (s *State) membersFor(e *model.Effect, holder Handle, d doing) (members []Handle, err error) {
	owner := d.env.Roles[d.service.Owner]
	var radius model.Value
	if e.Value != nil {
		if radius, err = s.Eval(e.Value, d.env); err != nil {
			return nil, err
		}
	}
	centre := d.env.lastSeen
	if s.Exists(owner) {
		centre = s.Position(owner)
	}
	switch {
	case holder != 0:
		// Stock has to become instances, since each item may fare differently.
		for _, l := range s.lots(holder, e.Class, -1, nil) {
			if l.instance != 0 {
				members = append(members, l.instance)
			} else if l.class.Unit == nil && s.count+l.count > model.MostInstances {
				return nil, ErrFull
			}
			for i := int64(0); l.instance == 0 && l.class.Unit == nil && i < l.count; i++ {
				members = append(members, s.single(holder, l.class, l.first+i))
			}
		}
	case e.Value == nil:
		return s.Members(e.Class), nil
	default:
		var gather func(h Handle)
		gather = func(h Handle) {
			if h != owner && s.Class(h).Is(e.Class) {
				members = append(members, h)
			}
			for held := range s.held(h) {
				gather(held)
			}
		}
		for h := range s.Near(centre, radius) {
			if !s.Exists(owner) || s.Holder(h) == s.Space(owner) {
				gather(h)
			}
		}
		slices.SortFunc(members, s.older)
		return members, nil
	}
	return slices.DeleteFunc(members, func(h Handle) bool { return e.Value != nil && centre.Distance(s.Position(h)) > radius }), nil
}

func (s *State) assignment(who Handle, e *model.Effect, d doing) error {
	if _, has := s.Get(who, e.Attribute); !has && d.lenient && e.Who.IsRole(model.It) {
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
