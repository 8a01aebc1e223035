package sim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Actions checks and applies the uses of services. [Jobs] adds the walk and the time that they take.
type Actions struct{ sim *Sim }

// Act is an actor's use of a service.
type Act struct {
	Actor, Target, Tool Handle
	Service             *model.Service
	// Side is the space to act from, for a target that joins two. With none, it
	// is the nearer.
	Side Handle
	// As, if it is set, is the kind of the service's action that is performed.
	As *int
}

func (a Act) env() *Env {
	return &Env{Roles: [model.Roles]Handle{model.Self: a.Target, model.Actor: a.Actor, model.Tool: a.Tool}}
}

// Ref gives an act's ids, while its instances exist.
func (ac *Actions) Ref(a Act) ActionRef {
	d := ActionRef{Service: a.Service, Action: a.Service.Action, Target: ac.sim.ID(a.Target)}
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
	case !s.Exists(a.Target):
		return errors.New("the target is gone")
	case a.Service.With != nil && (!s.Exists(a.Tool) || s.Holder(a.Tool) != a.Actor || s.IsPart(a.Tool) || !s.Class(a.Tool).Is(a.Service.With)):
		return fmt.Errorf("%s holds no such %s to do it with", s.ID(a.Actor), a.Service.With.Name)
	}
	return nil
}

// ready checks an act's requirements where the actor stands.
func (ac *Actions) ready(a Act) error {
	s := ac.sim
	if s.Uses.isUsing(a) {
		return fmt.Errorf("%s is doing that already", s.ID(a.Actor))
	}
	if !s.Claims.HasSlot(a.Actor, a.Target, a.Service, false) {
		return fmt.Errorf("%s is taken", s.ID(a.Target))
	}
	return s.Effects.require(a.Service, a.env())
}

// complete checks an act and applies it, all or none.
func (ac *Actions) complete(a Act) error {
	s := ac.sim
	return s.Atomically(func() error {
		if err := ac.ready(a); err != nil {
			return err
		}
		env, deed := a.env(), ac.Ref(a)
		s.Emit(Event{Kind: Performed, Actor: s.ID(a.Actor), ActionRef: deed})
		env.since = s.Now
		for _, hook := range s.Hooks.Performed {
			hook(a, deed.Action)
		}
		err := s.Effects.takeDemands(a.Service, env)
		if err == nil && !a.Service.Repeats() {
			err = s.Effects.run(a.Service, env)
		}
		if err == nil && a.Service.Lasts != 0 && s.Exists(a.Actor) && s.Exists(a.Target) {
			err = s.Uses.begin(a, deed)
		}
		return err
	})
}

// Rehearse carries an act out in no time, the walk included, and returns what it
// costs. It is for use inside a dry run.
func Rehearse(s *Sim, a Act) (model.Value, error) {
	metres, err := s.Actions.Approach(a)
	if err != nil {
		return 0, err
	}
	cost, err := s.Actions.Cost(a)
	if err != nil {
		return 0, err
	}
	return metres + cost, s.Actions.complete(a)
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
		if s.Jobs.setOff(a.Actor); s.Zones.radius == 0 {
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
	v, err := ac.sim.Eval(a.Service.CostFormula, a.env())
	return min(max(v, 0), maxCost), err
}

// Choose finds the first of the target's services for the action that would
// work, with the given tool or else the first that does. Its error says why
// none would.
func Choose(s *Sim, actor Handle, action int, target, tool Handle, only string) (Act, error) {
	name := s.Model.Actions.Names[action]
	var why error
	works := func(a Act) bool {
		switch err := Try(s, a).Refusal; {
		case err == nil:
			return true
		case why == nil || !IsFault(why) && IsFault(err):
			why = err
		case !IsFault(why) && why.Error() != err.Error() && a.Tool == tool:
			why = fmt.Errorf("%w, or %w", why, err)
		}
		return false
	}
	for _, service := range s.Class(target).Services {
		a := Act{Actor: actor, Target: target, Service: service, As: &action}
		switch {
		case !slices.Contains(s.Model.Actions.All[action].CountsAs, service.Action) || only != "" && service.Name != only:
		case !slices.Contains(s.Class(actor).Can, action):
			return a, fmt.Errorf("%s can't %s", s.ID(actor), name)
		case service.With == nil && tool != 0:
		case service.With == nil || tool != 0:
			if a.Tool = tool; works(a) {
				return a, nil
			}
		default:
			a.Tool = s.Store.Pick(actor, service.With, func(h Handle) bool {
				a.Tool = h
				return works(a)
			})
			if a.Tool != 0 {
				return a, nil
			} else if why == nil {
				why = fmt.Errorf("%s holds no %s to do it with", s.ID(actor), service.With.Name)
			}
		}
	}
	if why == nil {
		why = fmt.Errorf("%s offers no such service for %s", s.ID(target), name)
	}
	return Act{}, why
}

// react has an actor set off the first of the target's services for the action
// that works, from where it is and in no time, whether or not it could choose to.
func (ac *Actions) react(actor Handle, action int, target Handle) {
	s := ac.sim
	if !s.Exists(actor) || !s.Exists(target) {
		return
	}
	for _, service := range s.Class(target).Services {
		if service.With != nil || !slices.Contains(s.Model.Actions.All[action].CountsAs, service.Action) {
			continue
		}
		err := ac.complete(Act{Actor: actor, Target: target, Service: service, As: &action})
		if IsFault(err) {
			s.Report(target, service.Name, err)
		}
		if err == nil {
			return
		}
	}
}
