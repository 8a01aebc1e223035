package sim

import (
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// slot is an actor's hold on one of a service's places. A free one has no entry.
type slot struct {
	service  *model.Service
	actor    Handle
	occupied bool // Otherwise it is claimed, for a plan.
}

// HasSlot reports whether the target's service has room for the actor. Claims
// bind agents only, so the game's own commands can leave them out.
func (s *State) HasSlot(actor, target Handle, service *model.Service, claims bool) bool {
	if service.Slots == 0 {
		return true
	}
	var others []Handle
	for _, sl := range s.thing(target).slots {
		if sl.service == service && sl.actor != actor && (claims || sl.occupied) && !slices.Contains(others, sl.actor) {
			others = append(others, sl.actor)
		}
	}
	return len(others) < service.Slots
}

func (s *State) occupy(a Act) {
	if a.Service.Slots > 0 {
		x := s.edit(a.Target)
		assign(&s.journal, &x.slots, append(slices.Clip(x.slots), slot{a.Service, a.Actor, true}))
		s.changed(claims, a.Target)
	}
}

func (s *State) vacate(a Act) {
	if a.Service.Slots > 0 && s.Exists(a.Target) {
		x := s.edit(a.Target)
		assign(&s.journal, &x.slots, without(x.slots, slot{a.Service, a.Actor, true}))
		s.changed(claims, a.Target)
	}
}

// ClaimSlot reserves a place in the target's service for the agent's plan.
func (s *State) ClaimSlot(agent, target Handle, service *model.Service) {
	x := s.edit(target)
	x.slots = append(slices.Clip(x.slots), slot{service: service, actor: agent})
	s.edit(agent).claims = append(s.thing(agent).claims, target)
}

// Claim reserves a thing that the agent's plan will take or use up.
func (s *State) Claim(agent, h Handle) {
	s.edit(h).claimant = agent
	s.edit(agent).claims = append(s.thing(agent).claims, h)
}

// ClaimedByOther reports whether another agent has claimed the thing.
func (s *State) ClaimedByOther(agent, h Handle) bool {
	return h > 0 && s.thing(h).claimant != 0 && s.thing(h).claimant != agent
}

// Claims yields what the agent has claimed, with the service's name for a slot.
func (s *State) Claims(agent Handle) iter.Seq2[Handle, string] {
	return func(yield func(Handle, string) bool) {
		list := s.thing(agent).claims
		for i, h := range list {
			if !s.Exists(h) || slices.Contains(list[:i], h) {
				continue
			}
			if s.thing(h).claimant == agent && !yield(h, "") {
				return
			}
			for _, sl := range s.thing(h).slots {
				if sl.actor == agent && !sl.occupied && !yield(h, sl.service.Name) {
					return
				}
			}
		}
	}
}

// Ownership reports whether anyone has the relation to an instance, and whether the actor has.
func (s *State) Ownership(actor Handle, relation int, h Handle) (owned, mine bool) {
	if h <= 0 || !s.Exists(h) {
		return false, false
	}
	for _, f := range s.thing(h).facts {
		if f.relation == relation && f.target == h {
			owned, mine = true, mine || f.source == actor
		}
	}
	return owned, mine
}

// Unclaim ends all the agent's claims.
func (s *State) Unclaim(agent Handle) {
	for _, h := range s.thing(agent).claims {
		if !s.Exists(h) {
			continue
		}
		x := s.edit(h)
		if x.claimant == agent {
			x.claimant = 0
		}
		x.slots = slices.DeleteFunc(slices.Clone(x.slots), func(sl slot) bool { return sl.actor == agent && !sl.occupied })
		s.changed(claims, h)
	}
	if len(s.thing(agent).claims) > 0 {
		s.edit(agent).claims = nil
	}
}
