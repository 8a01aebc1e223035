package planner

import (
	"slices"

	"github.com/kbd/kbd/planner/internal/finite"
)

const (
	// A pass starts a finite-domain search once it has made finiteAfterNodes nodes, or at once if it has more than
	// finiteAfterActions classical actions.
	finiteAfterNodes, finiteAfterActions = 4000, 400
	// minFiniteBudget is the smallest budget for which that search is worth its preparation.
	minFiniteBudget = 50_000
	// The limits on enumerating values and actions, beyond which ranges are the better way to search.
	maxFiniteValues, maxFiniteActions = 256, 20_000
)

// finiteSearch is a search by package finite among the fetched actions. It replaces the pass or, where numbers or
// places may suit the pass better, takes turns with it.
type finiteSearch struct {
	*finite.Search
	origins      []*action // By action of its task; nil for a walk.
	alone        bool
	lastCost     int64 // The cost of the last plan that it found.
	countedNodes int
}

// isClassical reports whether all actions have been fetched, and they have no places of their own and only set
// values.
func (s *search) isClassical() bool {
	return s.nextBound >= Never && len(s.places) == 2 && !slices.ContainsFunc(s.wants, func(b bound) bool { return b.v.rises || b.v.falls })
}

// startFinite sets up the finite-domain search, unless the budget is too small or the task too large to enumerate.
func (s *search) startFinite() {
	if s.noFinite || s.options.Nodes > 0 && s.options.Nodes < minFiniteBudget {
		return
	}
	s.noFinite = true
	p, err := s.compact().enumerate(Never, maxFiniteValues, maxFiniteActions)
	if err != nil {
		return
	}
	t, values := &finite.Task{}, int64(0)
	for _, v := range p.Variables {
		t.Sizes, t.Start, values = append(t.Sizes, int32(v.Max+1)), append(t.Start, int32(v.Start)), values+v.Max+1
	}
	if values > finite.MaxValues {
		return
	}
	facts := func(conditions []Condition) []finite.Fact {
		list := make([]finite.Fact, len(conditions))
		for i, c := range conditions {
			list[i] = finite.Fact{Var: int32(c.Var), Value: int32(c.Min)}
		}
		return list
	}
	t.Goal = facts(p.Goal[0])
	h := &finiteSearch{alone: s.isClassical(), lastCost: Never, origins: make([]*action, len(p.Actions))}
	for i, a := range p.Actions {
		sets := make([]finite.Fact, len(a.Effects))
		for j, e := range a.Effects {
			sets[j] = finite.Fact{Var: int32(e.Var), Value: int32(e.Value)}
		}
		t.Actions = append(t.Actions, finite.Action{Needs: facts(a.Needs), Sets: sets, Cost: a.Cost})
		if origin, ok := a.Data.(*Action); ok {
			h.origins[i] = origin.Data.(*action)
		}
	}
	if h.Search = finite.New(t, s.options.Fast, s.checkLimits); h.Search != nil {
		s.finite, s.noFinite = h, false
	}
}

// compact writes out what has been fetched, with the variables numbered afresh.
func (s *search) compact() *Problem {
	p := &Problem{Start: s.task.Start, Travel: s.source.Travel}
	ids := map[*variable]Var{}
	for _, b := range s.wants {
		if _, known := ids[b.v]; !known {
			ids[b.v], p.Variables = Var(len(ids)), append(p.Variables, b.v.Variable)
		}
	}
	conditions := func(bounds []bound) []Condition {
		list := make([]Condition, len(bounds))
		for i, b := range bounds {
			list[i] = Condition{ids[b.v], b.lo, b.hi}
		}
		return list
	}
	for _, goal := range s.roots {
		p.Goal = append(p.Goal, conditions(goal))
	}
	for _, a := range s.actions {
		if !a.possible {
			continue
		}
		kept := &Action{Needs: conditions(a.needs), Cost: a.Cost, At: a.At, Data: a}
		for _, e := range a.Effects {
			if id, wanted := ids[s.vars[e.Var]]; wanted {
				kept.Effects = append(kept.Effects, Effect{id, e.Add, e.Value})
			}
		}
		p.Actions = append(p.Actions, kept)
	}
	return p
}

// finiteIsNext shares the nodes of a pass evenly between the two searches.
func (s *search) finiteIsNext() bool {
	return s.finite != nil && (s.finite.alone || 2*s.finite.countedNodes < s.nodes-s.pass.nodesBefore)
}

// advanceFinite is advance for the finite-domain search.
func (s *search) advanceFinite() (reached int64, over bool) {
	h := s.finite
	done := h.Step()
	s.spend(h.Nodes() - h.countedNodes)
	h.countedNodes = h.Nodes()
	s.exhausted = !s.checkLimits() || h.Bytes() > maxBytes
	if h.Found && h.Cost < h.lastCost {
		h.lastCost = h.Cost
		s.offer(h.steps())
	}
	switch {
	case done && !h.Found:
		return Never, true
	case done && !s.options.Fast && h.Cost > s.nextBound:
		return h.Cost, true
	case done && s.best.Found && (s.options.Fast || s.best.Cost <= h.Cost):
		s.floor = h.Cost
		return h.Cost, true
	case done:
		// Verify refused the plan, and only the pass can look for others like it.
		if s.finite, s.noFinite = nil, true; h.alone {
			s.startPass()
		}
	case h.Floor() > s.nextBound && !s.options.Fast:
		return h.Floor(), true
	}
	return 0, false
}

// steps gives the search's plan in the fetched actions, and its cost.
func (h *finiteSearch) steps() (plan []*action, cost int64) {
	for _, i := range h.Plan {
		if a := h.origins[i]; a != nil {
			plan = append(plan, a)
		}
	}
	return plan, h.Cost
}
