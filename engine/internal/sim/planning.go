package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// AtRest is the value that one of the actor's attributes would have once it had
// walked away from what it is using. It changes nothing.
func (s *Evaluator) AtRest(actor Handle, a *model.Attribute) (model.Value, bool) {
	v, ok := s.Get(actor, a)
	for _, u := range slices.Backward(s.sim.Uses.byParty.Get(actor)) {
		if !u.canBeLeft() || s.Within(u.target, u.actor) || s.Within(u.actor, u.target) || s.Class(u.target).Abstract {
			continue
		}
		for _, o := range slices.Backward(u.modifiers) {
			switch {
			case o.who != actor || o.attribute != a:
			case o.added:
				v = a.Clamp(v - o.undo)
			default:
				v = o.undo
			}
		}
	}
	return v, ok
}

// Linked lists the instances that a relation joins to h, in either direction.
func (s *View) Linked(h Handle, relation int) (ends []Handle) {
	for _, f := range s.thing(h).facts {
		if f.relation == relation {
			ends = append(ends, f.source+f.target-h)
		}
	}
	return ends
}

// SingleOutOf is [State.SingleOut] for an item that is stock of one of the holders.
func (s *Store) SingleOutOf(holders []Handle, id string) Handle {
	name, age := splitGenerated(id)
	class := s.Model.Classes.Get(name)
	if h := s.Lookup(id); h != 0 || class == nil {
		return h
	}
	for _, holder := range holders {
		if !s.Exists(holder) {
			continue
		}
		if st := s.stack(holder, class); st != nil {
			if i := st.find(age); i >= 0 && age < st.runs[i].first+st.runs[i].count {
				return s.instantiate(holder, class, age)
			}
		}
	}
	return 0
}
