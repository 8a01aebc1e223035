package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Actions checks and applies the uses of services. [Jobs] adds the walk and the time that they take.
type Actions struct{ sim *Sim }

// Act is an actor's use of a service.
type Act struct {
	Actor, Target, Tool state.Handle
	Service             *model.Service
	// Side is the space to act from, for a target that joins two. With none, it
	// is the nearer.
	Side state.Handle
	// As, if it is set, is the kind of the service's action that is performed.
	As *int
	// From, if it is set, is a point on that side of a solid target to act from. Pace, unless it is 0, is a factor on the actor's speed.
	From *model.Point
	Pace model.Value
	// These are for a [Walk]. Until, if it is set, says where it ends. Nobody minds if a stroll is cut short.
	Until    *Distances
	IsStroll bool
}

// Env gives the roles of the act's service.
func (a Act) Env() *Env {
	return &Env{Roles: [model.Roles]state.Handle{model.Self: a.Target, model.Actor: a.Actor, model.Tool: a.Tool}}
}

// Ref gives an act's ids, while its instances exist.
func (ac *Actions) Ref(a Act) state.ActionRef {
	if a.Service == Walk {
		return WalkRef("")
	}
	d := state.ActionRef{Service: a.Service, Action: a.Service.Action, Target: ac.sim.ID(a.Target)}
	if a.As != nil {
		d.Action = *a.As
	}
	if a.Tool != 0 {
		d.Tool = ac.sim.ID(a.Tool)
	}
	return d
}

// checkParties checks that all the parties to an act are still there.
func (ac *Actions) checkParties(a Act) error {
	s := ac.sim
	switch {
	case !s.Exists(a.Actor):
		return errGone
	case a.Service == Walk:
		if a.Until != nil && slices.ContainsFunc(*a.Until, func(d Distance) bool { return !d.Far && !s.Exists(d.Thing) }) {
			return errors.New("the target is gone")
		}
	case !s.Exists(a.Target):
		return errors.New("the target is gone")
	case a.Service.With != nil && (!s.Exists(a.Tool) || s.Holder(a.Tool) != a.Actor || s.IsPart(a.Tool) || !s.Class(a.Tool).Is(a.Service.With)):
		return cause.Cause{Kind: cause.Absent, Class: a.Service.With.Name}.Refuse("%s holds no such %s to do it with", s.ID(a.Actor), a.Service.With.Name)
	}
	return nil
}

// CheckAble says why an actor can do nothing at all, if that is so.
func (s *Evaluator) CheckAble(actor state.Handle) error {
	able := s.Class(actor).Able
	if able == nil {
		return nil
	}
	if ok, err := s.Holds(able, &Env{Roles: [model.Roles]state.Handle{model.Self: actor}}); ok || err != nil {
		return err
	}
	id := s.ID(actor)
	condition := s.Model.Format(able, func(model.Role) string { return model.FormatID(id) })
	return cause.Cause{Kind: cause.Condition, Thing: id, Condition: condition}.Refuse("%s can do nothing unless %s", id, condition)
}

// ready checks an act's requirements where the actor stands.
func (ac *Actions) ready(a Act) error {
	s := ac.sim
	if err := s.CheckAble(a.Actor); err != nil {
		return err
	} else if s.Uses.isUsing(a) {
		return fmt.Errorf("%s is doing that already", s.ID(a.Actor))
	}
	if !s.Claims.HasSlot(a.Actor, a.Target, a.Service, false) {
		taken := cause.Cause{Kind: cause.Occupied, Thing: s.ID(a.Target)}
		if by := s.Claims.Occupant(a.Actor, a.Target, a.Service, false); by != 0 {
			taken.By = s.ID(by)
		}
		return taken.Refuse("%s is taken", taken.Thing)
	}
	if err := s.Meetings.Refusal(a); err != nil {
		return err
	}
	return s.Effects.Require(a.Service, a.Env())
}

// Complete checks an act and applies it, all or none.
func (ac *Actions) Complete(a Act) error {
	s := ac.sim
	return s.Atomically(func() error {
		if err := ac.ready(a); err != nil {
			return err
		}
		env, ref := a.Env(), ac.Ref(a)
		s.Emit(state.Event{Kind: state.Performed, Actor: s.ID(a.Actor), ActionRef: ref})
		env.Since = s.Now
		for _, hook := range s.Hooks.Performed {
			hook(a, ref.Action)
		}
		err := s.Effects.takeDemands(a.Service, env)
		if err == nil && !a.Service.Repeats() {
			err = s.Effects.Run(a.Service, env)
		}
		if err == nil && a.Service.Lasts != 0 && s.Exists(a.Actor) && s.Exists(a.Target) {
			err = s.Uses.begin(a, ref)
		}
		return err
	})
}

// Approach takes the actor to its target in no time, unless a zone on the way turns it away.
// It returns the length of the walk.
func (ac *Actions) Approach(a Act) (metres model.Value, _ error) {
	s := ac.sim
	if err := ac.checkParties(a); err != nil {
		return 0, err
	}
	r, err := s.Routes.forAct(a)
	legs := r.legs
	if len(legs) > 0 {
		if s.Jobs.setOff(a.Actor); !s.Zones.any() {
			legs = legs[len(legs)-1:]
		}
	}
	for i := 0; err == nil && i < len(legs); i++ {
		err = s.Jobs.stepTo(a.Actor, legs[i].space, legs[i].to)
	}
	return r.metres, err
}

// maxCost keeps the sum of a plan's costs within the limit of numbers.
const maxCost = 1_000_000_000 * model.One

// Cost is what an act's service costs as things stand, which is never below 0.
func (ac *Actions) Cost(a Act) (model.Value, error) {
	if a.Service.CostFormula == nil {
		return a.Service.Cost, nil
	}
	v, err := ac.sim.Eval(a.Service.CostFormula, a.Env())
	return min(max(v, 0), maxCost), err
}

// react has an actor set off the first of the target's services for the action
// that works, from where it is and in no time, whether or not it could choose to.
func (ac *Actions) react(actor state.Handle, action int, target state.Handle) {
	s := ac.sim
	if !s.Exists(actor) || !s.Exists(target) {
		return
	}
	for _, service := range s.Class(target).Services {
		if service.With != nil || !slices.Contains(s.Model.Actions.All[action].CountsAs, service.Action) {
			continue
		}
		err := ac.Complete(Act{Actor: actor, Target: target, Service: service, As: &action})
		if IsFault(err) {
			s.Report(target, service.Name, err)
		}
		if err == nil {
			return
		}
	}
}
