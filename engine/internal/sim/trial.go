package sim

import (
	"errors"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Outcome is what an act would come to.
type Outcome struct {
	Cost model.Value
	// Changes is true if the act itself, its walk aside, would change something.
	Changes bool
	// Refusal says why it wouldn't work, and is nil if it would.
	Refusal error
}

// Try rehearses an act and takes it back. Its target and its tool may be stock,
// as [State.Held] gives it.
func Try(s *Sim, a Act) (t Outcome) {
	s.DryRun(func() {
		// Ids outlast the singling out of an item; handles to stock don't.
		deed := s.Actions.Ref(a)
		if a.Target < 0 {
			a.Target = s.Store.SingleOut(deed.Target)
		}
		if a.Tool < 0 {
			a.Tool = s.Store.SingleOut(deed.Tool)
		}
		var metres model.Value
		if metres, t.Refusal = s.Actions.Approach(a); t.Refusal != nil {
			return
		}
		before := s.Undo.Len()
		var cost model.Value
		if cost, t.Refusal = Rehearse(s, a); t.Refusal == nil {
			t.Cost, t.Changes = metres+cost, s.Undo.Len() > before
		} else if errors.As(t.Refusal, new(ConditionError)) {
			t.Refusal = errors.New(Explain(s, a.Service.When, a.env()))
		}
	})
	return t
}

// Held lists what lies directly in the holder, oldest first: the instances of a
// class, or of any if it is nil, and the oldest item of each stack.
func (s *View) Held(holder Handle, class *model.Class) []Handle {
	list := append(s.Contents(holder, class), s.Stacks(holder, class)...)
	slices.SortFunc(list, s.CompareAge)
	return list
}

// Stacks lists the oldest item of each of the holder's stacks of a class, or of
// any if it is nil. A substance has no items. The handles are good until the stacks change.
func (s *View) Stacks(holder Handle, class *model.Class) (list []Handle) {
	if holder < 0 {
		return nil
	}
	for _, stock := range s.Stock(holder) {
		if stock.Class.Unit == nil && (class == nil || stock.Class.Is(class)) {
			list = append(list, stockHandle(holder, stock.Class))
		}
	}
	return list
}

// Accessible reports whether something is not shut away from the actor, and is
// in its space or in one that it could walk to.
func (rt *Routes) Accessible(actor, h Handle) bool {
	s := rt.sim
	site, err := rt.access(actor, h)
	if site == 0 {
		return err == nil
	}
	start := routeNode{leg: leg{space: s.Space(actor), to: s.Position(actor)}}
	return rt.search(actor, &start, s.Sides(site), s.Position(site)) != nil
}
