package sim

import (
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// Claims keeps who occupies the slots of services, and what agents have reserved for their plans.
type Claims struct {
	sim *Sim
	of  state.Component[claimState]
}

// claimState is one instance's part in claims.
type claimState struct {
	drawers  map[state.Handle]struct{} // Who has claimed an amount of what it holds.
	claimant state.Handle              // Who has claimed it whole.
	slots    []slot
	held     []state.Handle // What it has claimed, whole or a slot of.
	amounts  []AmountClaim  // What it has claimed of alike things.
	totals   []AmountClaim  // What all have claimed of those that it holds.
}

// slot is an actor's hold on one of a service's places. A free one has no entry.
type slot struct {
	service  *model.Service
	actor    state.Handle
	occupied bool // Otherwise it is claimed, for a plan.
}

// HasSlot reports whether the target's service has room for the actor. Claims
// bind agents only, so the game's own commands can leave them out.
func (cl *Claims) HasSlot(actor, target state.Handle, service *model.Service, claims bool) bool {
	if service.Slots == 0 {
		return true
	}
	slots, shared := cl.of.Get(target).slots, 0
	if len(slots) > 0 {
		shared = cl.sim.Class(target).Slots
	}
	users := func(ofService bool) int {
		var buffer [8]state.Handle
		others := buffer[:0]
		for _, sl := range slots {
			if (!ofService || sl.service == service) && sl.actor != actor && (claims || sl.occupied) {
				others = lists.AppendNew(others, sl.actor)
			}
		}
		return len(others)
	}
	return users(true) < service.Slots && (shared == 0 || users(false) < shared)
}

// HasFreeSlot reports whether none of the target's services is full.
func (cl *Claims) HasFreeSlot(target state.Handle) bool {
	return !slices.ContainsFunc(cl.of.Get(target).slots, func(sl slot) bool { return !cl.HasSlot(0, target, sl.service, true) })
}

// HoldsSlot reports whether the actor occupies a slot of the target's, or has claimed one.
func (cl *Claims) HoldsSlot(actor, target state.Handle) bool {
	return slices.ContainsFunc(cl.of.Get(target).slots, func(sl slot) bool { return sl.actor == actor })
}

func (cl *Claims) occupy(a Act) {
	s := cl.sim
	if a.Service.Slots > 0 {
		x := cl.of.Edit(a.Target)
		state.Assign(s.Undo, &x.slots, append(slices.Clip(x.slots), slot{a.Service, a.Actor, true}))
		s.Changes.Note(state.TopicClaims, a.Target)
	}
}

func (cl *Claims) vacate(a Act) {
	s := cl.sim
	if a.Service.Slots > 0 && s.Exists(a.Target) {
		x := cl.of.Edit(a.Target)
		state.Assign(s.Undo, &x.slots, lists.Without(x.slots, slot{a.Service, a.Actor, true}))
		s.Changes.Note(state.TopicClaims, a.Target)
	}
}

// ClaimSlot reserves a place in the target's service for the agent's plan.
func (cl *Claims) ClaimSlot(agent, target state.Handle, service *model.Service) {
	x := cl.of.Edit(target)
	x.slots = append(slices.Clip(x.slots), slot{service: service, actor: agent})
	cl.of.Edit(agent).held = append(cl.of.Get(agent).held, target)
}

// Claim reserves a thing that the agent's plan will take or use up.
func (cl *Claims) Claim(agent, h state.Handle) {
	cl.of.Edit(h).claimant = agent
	cl.of.Edit(agent).held = append(cl.of.Get(agent).held, h)
}

// ClaimedByOther reports whether another agent has claimed the thing.
func (cl *Claims) ClaimedByOther(agent, h state.Handle) bool {
	return h > 0 && cl.of.Get(h).claimant != 0 && cl.of.Get(h).claimant != agent
}

// Claimant is the agent that has claimed a thing, or none.
func (cl *Claims) Claimant(h state.Handle) state.Handle { return cl.of.Get(h).claimant }

// Occupant is the oldest, other than the actor, to have a slot that the target's service would need, or none.
// Claims count as in [Claims.HasSlot].
func (cl *Claims) Occupant(actor, target state.Handle, service *model.Service, claims bool) (oldest state.Handle) {
	s := cl.sim
	for _, sl := range cl.of.Get(target).slots {
		if (sl.service == service || s.Class(target).Slots > 0) && (claims || sl.occupied) && sl.actor != actor && s.Exists(sl.actor) && (oldest == 0 || s.CompareAge(sl.actor, oldest) < 0) {
			oldest = sl.actor
		}
	}
	return oldest
}

// Of yields what the agent has claimed, with the service's name for a slot.
func (cl *Claims) Of(agent state.Handle) iter.Seq2[state.Handle, string] {
	s := cl.sim
	return func(yield func(state.Handle, string) bool) {
		list := cl.of.Get(agent).held
		for i, h := range list {
			if !s.Exists(h) || slices.Contains(list[:i], h) {
				continue
			}
			if cl.of.Get(h).claimant == agent && !yield(h, "") {
				return
			}
			for _, sl := range cl.of.Get(h).slots {
				if sl.actor == agent && !sl.occupied && !yield(h, sl.service.Name) {
					return
				}
			}
		}
	}
}

// ReleaseAll ends all the agent's claims.
func (cl *Claims) ReleaseAll(agent state.Handle) {
	s := cl.sim
	cl.SetAmounts(agent, nil)
	for _, h := range cl.of.Get(agent).held {
		if !s.Exists(h) {
			continue
		}
		x := cl.of.Edit(h)
		if x.claimant == agent {
			x.claimant = 0
		}
		x.slots = slices.DeleteFunc(slices.Clone(x.slots), func(sl slot) bool { return sl.actor == agent && !sl.occupied })
		s.Changes.Note(state.TopicClaims, h)
	}
	if len(cl.of.Get(agent).held) > 0 {
		cl.of.Edit(agent).held = nil
	}
}
