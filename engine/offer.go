package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/rehearse"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// ActionQuery asks what an actor can do. Each field but Actor may be left out.
type ActionQuery struct {
	Actor string `json:"actor"`
	// Target is what to act on. With none, it is everything accessible to the actor,
	// the nearest first and the actor itself included.
	Target string `json:"target,omitempty"`
	// Within leaves out targets that are further than so many metres from the actor.
	// With nil, any distance will do.
	Within *float64 `json:"within,omitempty"`
	// Action and With keep the offers of one action, and with one tool.
	Action string `json:"action,omitempty"`
	With   string `json:"with,omitempty"`

	// Useful keeps only what would change something.
	Useful bool `json:"useful,omitempty"`
	// Refused also lists what wouldn't work, and why. With a Target and an Action,
	// the list is then never empty.
	Refused bool `json:"refused,omitempty"`
}

// Offer is an action on a target, and what would come of it. Its step has the
// fields of the [CommandPerform] that takes it up. Service is empty if the
// target has none for the action.
type Offer struct {
	Step
	// Possible is true if the actor could walk up and do it, as things stand. What
	// has a chance is taken to succeed.
	Possible bool `json:"possible"`
	// Useful is true if that would change something, the walk aside.
	Useful bool `json:"useful"`
	// Cost is the service's cost and the metres to walk, if it is possible.
	Cost float64 `json:"cost"`
	// Why says in English what stands in the way, if it isn't.
	Why string `json:"why,omitempty"`
	// Causes has the same as fields.
	Causes []Cause `json:"causes,omitempty"`

	distance int // From being possible.
}

// Actions lists what is possible for an actor, with one offer for each service and
// tool. It changes nothing. The error is for a query that makes no sense.
func (w *World) Actions(q ActionQuery) (offers []Offer, err error) {
	w.state.DryRun(func() { offers, err = w.offers(q) })
	return offers, err
}

// offerQuery is an ActionQuery with its names looked up.
type offerQuery struct {
	*World
	ActionQuery
	actor, tool state.Handle
	action      int
}

func (w *World) offers(q ActionQuery) (_ []Offer, err error) {
	a := offerQuery{World: w, ActionQuery: q}
	switch {
	case q.Actor == "":
		return nil, errors.New("a question about actions needs an actor")
	case q.Useful && q.Refused:
		return nil, errors.New("give useful or refused, not both: what is refused is never useful")
	}
	if a.actor, err = w.find(q.Actor); err != nil {
		return nil, fmt.Errorf("actor: %w", err)
	} else if w.state.IsSpace(a.actor) {
		return nil, fmt.Errorf("actor: %s is a space, and can't act", q.Actor)
	}
	if q.Action != "" {
		if a.action, err = w.actionNamed(q.Action); err != nil {
			return nil, err
		}
	}
	if q.With != "" {
		if a.tool, err = w.find(q.With); err != nil {
			return nil, fmt.Errorf("with: %w", err)
		}
	}
	targets, err := a.targets()
	if err != nil {
		return nil, err
	}
	offers := []Offer{}
	for _, target := range targets {
		offers = append(offers, a.offersOf(target)...)
	}
	return slices.DeleteFunc(offers, func(o Offer) bool { return q.Useful && !o.Useful || !q.Refused && !o.Possible }), nil
}

func (a offerQuery) targets() ([]state.Handle, error) {
	if a.Target == "" {
		at := a.state.Position(a.actor).Floats()
		return a.pick(InstanceQuery{Action: a.Action, AccessibleTo: a.Actor, At: at, Within: a.Within, Stock: true})
	}
	if a.Within != nil {
		return nil, errors.New("give target or within, not both")
	}
	target, err := a.find(a.Target)
	if err != nil {
		return nil, fmt.Errorf("target: %w", err)
	}
	return []state.Handle{target}, nil
}

func (a offerQuery) offersOf(target state.Handle) (offers []Offer) {
	s := a.state
	for _, service := range s.Class(target).Services {
		if !service.IsAutomatic() && (a.Action == "" || a.setsOff(a.action, service)) && (a.tool == 0 || service.With != nil) {
			offers = append(offers, a.try(sim.Act{Actor: a.actor, Target: target, Service: service})...)
		}
	}
	if len(offers) == 0 && a.Target != "" && a.Action != "" {
		why := fmt.Sprintf("%s has no service for %s", a.Target, a.Action)
		if a.tool != 0 {
			why += " that takes a tool"
		}
		return []Offer{refused(Step{Action: a.Action, Target: a.Target, With: a.With}, cause.Cause{Kind: cause.NoService, Thing: a.Target}.Refuse("%s", why))}
	}
	// An action that works by one service isn't refused for failing by another. Nor is it
	// refused by a service that is meant for another class, if one comes nearer.
	kept := slices.DeleteFunc(slices.Clone(offers), func(o Offer) bool {
		return !o.Possible && slices.ContainsFunc(offers, func(p Offer) bool {
			return p.Action == o.Action && p.With == o.With && (p.Possible || o.distance >= rehearse.RuledOut && p.distance < rehearse.RuledOut)
		})
	})
	for i := range kept {
		kept[i].distance = 0 // So that offers compare by what they say.
	}
	return kept
}

// try gives one service's offers: one for each tool that the actor could use.
func (a offerQuery) try(act sim.Act) (offers []Offer) {
	s, tools := a.state, []state.Handle{a.tool}
	if a.Action != "" {
		act.As = &a.action
	}
	ref := s.Actions.Ref(act)
	step := Step{Action: a.model.Actions.Names[ref.Action], Target: ref.Target, Service: act.Service.Name, With: a.With}
	if !slices.Contains(s.Class(a.actor).Can, ref.Action) {
		return []Offer{refused(step, rehearse.Cannot(s, a.actor, step.Action))}
	}
	if with := act.Service.With; with != nil && a.tool == 0 {
		if tools = s.Held(a.actor, with); len(tools) == 0 {
			return []Offer{refused(step, rehearse.NoTool(s, a.actor, act.Service))}
		}
	}
	for _, act.Tool = range tools {
		step.With = s.Actions.Ref(act).Tool
		trial := rehearse.Try(s, act)
		offer := Offer{Step: step, Possible: true, Useful: trial.Changes, Cost: trial.Cost.Float()}
		if trial.Refusal != nil {
			offer = refused(step, trial.Refusal)
			offer.distance = trial.Distance
		}
		offers = append(offers, offer)
	}
	return offers
}

func refused(step Step, why error) Offer {
	return Offer{Step: step, Why: why.Error(), Causes: causesOfRefusal(why, step.Action, step.Target)}
}

func (w *World) actionNamed(name string) (int, error) {
	action, ok := w.model.Actions.Index(name)
	if !ok {
		return 0, unknown("action", name, w.model.Actions.Names)
	}
	return action, nil
}

// setsOff reports whether performing the action asks for the service.
func (w *World) setsOff(action int, service *model.Service) bool {
	return slices.Contains(w.model.Actions.All[action].CountsAs, service.Action)
}
