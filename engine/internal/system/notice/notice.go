// Package notice has characters notice incidents: the acts that they see or hear, or are told of.
// What they remember is in the store, so it has no state of its own between ticks and commands.
package notice

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

type system struct {
	sim      *sim.Sim
	byAction [][]*model.Incident
	pending  []report
}

// report is an incident on its way to one character.
type report struct {
	state.Memory
	witness  state.Handle
	teller   state.Handle // Or none, for a witness of the act itself.
	targetID string       // The act may remove its target.
}

// Attach adds the system to a world that has incidents.
func Attach(s *sim.Sim) {
	if len(s.Model.Incidents.All) == 0 {
		return
	}
	n := &system{sim: s, byAction: make([][]*model.Incident, len(s.Model.Actions.All))}
	for i, action := range s.Model.Actions.All {
		for _, incident := range s.Model.Incidents.All {
			if slices.ContainsFunc(incident.Actions, func(a int) bool { return slices.Contains(action.CountsAs, a) }) {
				n.byAction[i] = append(n.byAction[i], incident)
			}
		}
	}
	s.Hooks.Performed, s.Hooks.Review = append(s.Hooks.Performed, n.performed), append(s.Hooks.Review, n.review)
	s.Hooks.Reviewed = n.review
	s.Hooks.Told = func(listener, teller state.Handle, m state.Memory) {
		n.pending = append(n.pending, report{Memory: m, witness: listener, teller: teller, targetID: n.id(m.Target)})
	}
}

func (n *system) id(h state.Handle) string {
	if !n.sim.Exists(h) {
		return ""
	}
	return n.sim.ID(h)
}

func (r report) env() *sim.Env {
	return &sim.Env{Roles: [model.Roles]state.Handle{model.Self: r.witness, model.Actor: r.Doer, model.Tool: r.Target}, Rule: r.Incident.Service}
}

func (n *system) holds(e *model.Expr, r report) bool {
	ok, err := n.sim.Holds(e, r.env())
	if err != nil {
		n.sim.Report(r.Doer, r.Incident.Key, err)
	}
	return ok
}

// performed finds an act's witnesses as things stand before its effects.
func (n *system) performed(act sim.Act, action int) {
	s := n.sim
	if s.Undo.IsDryRun() || action == model.Automatic {
		return
	}
	for _, incident := range n.byAction[action] {
		r := report{Memory: state.Memory{Incident: incident, Doer: act.Actor, Target: act.Target, Until: s.Now + incident.Remembers}}
		if !n.holds(incident.Act, r) {
			continue
		}
		var found []report
		for _, r.witness = range n.within(incident, act) {
			if !n.holds(incident.When, r) {
				continue
			}
			r.Seen, r.targetID = s.Perceives(r.witness, model.Vision, act.Actor), s.ID(act.Target)
			if r.Seen || r.witness == act.Target || incident.Heard && s.Perceives(r.witness, model.Hearing, act.Actor) {
				found = append(found, r)
			}
		}
		s.Undo.OnCommit(func() { n.pending = append(n.pending, found...) })
	}
}

// within lists those who may notice an act: its target, and then the others from the nearest.
func (n *system) within(incident *model.Incident, act sim.Act) (list []state.Handle) {
	s := n.sim
	if act.Target != act.Actor && s.Class(act.Target).Is(incident.Witness) {
		list = append(list, act.Target)
	}
	radius := max(s.Model.Perception[model.Vision], s.Model.Perception[model.Hearing]*model.Bool(incident.Heard))
	for near := range s.ByDistance(incident.Witness.Family, s.Position(act.Actor), radius) {
		if h := near.Handle; h > 0 && h != act.Actor && h != act.Target {
			list = append(list, h)
		}
	}
	return list
}

// review has the witnesses remember and react. A reaction may tell others, who then react too.
func (n *system) review() {
	s := n.sim
	for i := 0; i < len(n.pending); i++ {
		r := n.pending[i]
		if !s.Exists(r.witness) || !s.Exists(r.Doer) {
			continue
		}
		if !s.Exists(r.Target) {
			r.Target = 0
		}
		if r.teller != 0 || s.Store.Remember(r.witness, r.Memory) {
			n.announce(r)
		}
		if err := s.Atomically(func() error { return s.Effects.Run(r.Incident.Service, r.env()) }); sim.IsFault(err) {
			s.Report(r.witness, r.Incident.Key, err)
		}
	}
	n.pending = nil
}

func (n *system) announce(r report) {
	how := "heard"
	if r.teller != 0 {
		how = "told"
	} else if r.Seen {
		how = "seen"
	}
	n.sim.Emit(state.Event{
		Kind: state.Noticed, Actor: n.id(r.witness), Subject: n.id(r.Doer), ActionRef: state.ActionRef{Target: r.targetID}, From: n.id(r.teller),
		Message: how, Detail: &state.Detail{Name: r.Incident.Name},
	})
}
