// Package rehearse tries acts in dry runs, lets time pass in them, and says why an act would fail.
package rehearse

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// Outcome is what an act would come to.
type Outcome struct {
	Cost model.Value
	// Changes is true if the act itself, its walk aside, would change something.
	Changes bool
	// Refusal says why it wouldn't work, and is nil if it would.
	Refusal error
	// Distance is how far a refused act is from working, as a [Shortfall] has it.
	Distance int
}

// LacksTool is the distance of an act for which the actor holds no tool.
const LacksTool = RuledOut - 1

// Try rehearses an act and takes it back. Its target and its tool may be stock,
// as [state.View.Held] gives it.
func Try(s *sim.Sim, a sim.Act) (t Outcome) {
	s.DryRun(func() {
		// Ids outlast the singling out of an item; handles to stock don't.
		ref := s.Actions.Ref(a)
		if a.Target < 0 {
			a.Target = s.Store.SingleOut(ref.Target)
		}
		if a.Tool < 0 {
			a.Tool = s.Store.SingleOut(ref.Tool)
		}
		var metres model.Value
		if metres, t.Refusal = s.Actions.Approach(a); t.Refusal != nil {
			t.Refusal = noAccess(s, a, t.Refusal)
			return
		}
		before := s.Undo.Len()
		var cost model.Value
		if cost, t.Refusal = Act(s, a); t.Refusal == nil {
			t.Cost, t.Changes = metres+cost, s.Undo.Len() > before
		} else if errors.As(t.Refusal, new(sim.ConditionError)) {
			why := Explain(s, a.Service.When, a.Env())
			t.Refusal, t.Distance = cause.RefusalError{Cause: why.Cause}, why.Distance
		}
	})
	return t
}

// noAccess adds to the reason why an actor can't get at its target the door or the holder that is in the way.
func noAccess(s *sim.Sim, a sim.Act, err error) error {
	if sim.IsFault(err) || errors.As(err, new(cause.RefusalError)) || !s.Exists(a.Actor) || !s.Exists(a.Target) {
		return err
	}
	c := cause.Cause{Kind: cause.NoAccess, Thing: s.ID(a.Target)}
	if errors.As(err, new(sim.NoWayError)) {
		if door := s.Routes.Barrier(a.Actor, a.Target); door != 0 {
			c.By = s.ID(door)
			return c.Refuse("%v: %s isn't passable", err, c.By)
		}
	}
	for h := a.Target; c.By == "" && !s.IsSpace(h) && !s.IsSpace(s.Holder(h)); h = s.Holder(h) {
		holder := s.Holder(h)
		if exposed, _ := s.Holds(s.Class(holder).Exposed, sim.Act{Actor: a.Actor, Target: holder}.Env()); !exposed && holder != a.Actor && !s.IsPart(h) {
			c.By = s.ID(holder)
		}
	}
	return c.Refuse("%v", err)
}

// Cannot is the refusal of an action that an actor's class doesn't list.
func Cannot(s *sim.Sim, actor state.Handle, action string) error {
	return cause.Cause{Kind: cause.Cannot, Thing: s.ID(actor), Class: s.Class(actor).Name}.Refuse("%s can't %s", s.ID(actor), action)
}

// NoTool is the refusal of a service for which an actor holds no tool.
func NoTool(s *sim.Sim, actor state.Handle, service *model.Service) error {
	return cause.Cause{Kind: cause.Absent, Class: service.With.Name}.Refuse("%s holds no %s to do it with", s.ID(actor), service.With.Name)
}

// Act carries an act out in no time, the walk included, and returns what it
// costs. It is for use inside a dry run.
func Act(s *sim.Sim, a sim.Act) (model.Value, error) {
	metres, err := s.Actions.Approach(a)
	if err != nil || a.Service == sim.Walk {
		return metres, err
	}
	cost, err := s.Actions.Cost(a)
	if err != nil {
		return 0, err
	}
	return metres + cost, s.Actions.Complete(a)
}

// Choose finds the first of the target's services for the action that would
// work, with the given tool or else the first that does. Its error says why
// none would, by those that come nearest.
func Choose(s *sim.Sim, actor state.Handle, action int, target, tool state.Handle, only string) (sim.Act, error) {
	name := s.Model.Actions.Names[action]
	var why error
	var least int
	works := func(a sim.Act) bool {
		trial := Try(s, a)
		switch err := trial.Refusal; {
		case err == nil:
			return true
		case why == nil || !sim.IsFault(why) && (sim.IsFault(err) || trial.Distance < least):
			why, least = err, trial.Distance
		case !sim.IsFault(why) && why.Error() != err.Error() && a.Tool == tool && trial.Distance == least:
			why = fmt.Errorf("%w, or %w", why, err)
		}
		return false
	}
	for _, service := range s.Class(target).Services {
		a := sim.Act{Actor: actor, Target: target, Service: service, As: &action}
		switch {
		case !slices.Contains(s.Model.Actions.All[action].CountsAs, service.Action) || only != "" && service.Name != only:
		case !slices.Contains(s.Class(actor).Can, action):
			return a, Cannot(s, actor, name)
		case service.With == nil && tool != 0:
		case service.With == nil || tool != 0:
			if a.Tool = tool; works(a) {
				return a, nil
			}
		default:
			a.Tool = s.Store.Pick(actor, service.With, func(h state.Handle) bool {
				a.Tool = h
				return works(a)
			})
			if a.Tool != 0 {
				return a, nil
			} else if why == nil || least > LacksTool && !sim.IsFault(why) && len(s.Held(actor, service.With)) == 0 {
				why, least = NoTool(s, actor, service), LacksTool
			}
		}
	}
	if why == nil {
		why = cause.Cause{Kind: cause.NoService, Thing: s.ID(target)}.Refuse("%s offers no such service for %s", s.ID(target), name)
	}
	return sim.Act{}, why
}
