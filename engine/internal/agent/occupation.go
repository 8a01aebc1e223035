package agent

import (
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Occupation is how one agent's goals stand. It is far cheaper than a [Mind], since it evaluates nothing.
type Occupation struct {
	Actor state.Handle
	// Pursued is the goal that it has a plan for, or nil.
	Pursued *model.Goal
	// Blocked has the goals that it found no plan for, and Queued the others that have started and await their turn.
	Blocked, Queued []*model.Goal
}

// Occupations yields each agent's, in no particular order. It reuses the lists.
func (c *Crowd) Occupations() iter.Seq[*Occupation] {
	return func(yield func(*Occupation) bool) {
		var o Occupation
		for _, a := range c.agents {
			if a == nil || !c.state.Exists(a.self) {
				continue
			}
			if o = (Occupation{Actor: a.self, Blocked: o.Blocked[:0], Queued: o.Queued[:0]}); a.pursuit != nil {
				o.Pursued = a.pursuit.match.Goal
			}
			isListed := func(g *model.Goal) bool { return a.controlled || g == o.Pursued || slices.Contains(o.Blocked, g) }
			for _, b := range a.backoffs {
				if b.Why != "" && !isListed(b.match.Goal) {
					o.Blocked = append(o.Blocked, b.match.Goal)
				}
			}
			for _, g := range a.started {
				if !isListed(g) {
					o.Queued = append(o.Queued, g)
				}
			}
			if !yield(&o) {
				return
			}
		}
	}
}
