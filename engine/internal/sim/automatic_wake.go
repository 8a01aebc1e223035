package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// worldTopics has the topic that announces each thing that an operator can read beyond its argument.
var worldTopics = []struct {
	reads model.OpTraits
	topic state.Topic
}{
	{model.ReadsClock | model.ReadsScenario | model.ReadsMinds, state.TopicClock},
	{model.ReadsActivity, state.TopicActivity},
	{model.ReadsPositions, state.TopicPositions},
	{model.ReadsStructure | model.ReadsChain, state.TopicContents},
}

// subscribe has an automatic service looked at again when what e reads changes.
func (au *Automatic) subscribe(a *AutoService, e *model.Expr) {
	au.subscribeAs(a, e, true, map[*model.Expr]bool{})
}

// subscribeAs is listen for an expression whose Self may be another than the owner.
func (au *Automatic) subscribeAs(a *AutoService, e *model.Expr, ofOwner bool, heard map[*model.Expr]bool) {
	if e == nil {
		return
	}
	everywhere := func(t state.Topic) {
		if !slices.Contains(au.readers[t], a) {
			au.readers[t] = append(au.readers[t], a)
		}
	}
	for n := range e.Nodes() {
		own := ofOwner && len(n.Args) > 0 && n.Args[0].IsRole(model.Self)
		if n.Op == model.OpAttribute && own {
			au.subscribeAs(a, a.table.Class().Formula(n.Attribute), true, heard)
		} else if n.Op == model.OpAttribute {
			for _, formula := range n.Attribute.Formulas {
				if !heard[formula] {
					heard[formula] = true
					au.subscribeAs(a, formula, false, heard)
				}
			}
		}
		switch {
		case n.Op.Has(model.ReadsAttribute) && own:
			a.Own = append(a.Own, state.AttributeTopic(n.Attribute))
		case n.Op.Has(model.ReadsAttribute):
			everywhere(state.AttributeTopic(n.Attribute))
		case n.Op.Has(model.ReadsKnowledge):
			everywhere(state.TopicContents) // Whom it is about may go.
			if own {
				a.Own = append(a.Own, state.TopicKnowledge)
			} else {
				everywhere(state.TopicKnowledge)
			}
		case n.Op.Has(model.ReadsStock) && own:
			a.Own = append(a.Own, state.TopicContents)
		case n.Op.Has(model.ReadsStock|model.ReadsClass) && !own:
			everywhere(state.TopicContents)
		}
		for _, t := range worldTopics {
			if n.Op.Has(t.reads) {
				everywhere(t.topic)
			}
		}
	}
}

// wake has the services that read a topic looked at again.
func (au *Automatic) wake(t state.Topic, h state.Handle) {
	for _, a := range au.readers[t] {
		au.MarkAllStale(a)
	}
	if au.sim.Exists(h) {
		services, _ := au.Of(h)
		for _, a := range services {
			if slices.Contains(a.Own, t) {
				au.MarkStale(a, h)
			}
		}
	}
}

// MarkStale has a service's requirements looked at again for one owner.
func (au *Automatic) MarkStale(a *AutoService, h state.Handle) {
	if a.plain {
		return
	}
	_, i := au.sim.Row(h)
	if row := &a.Rows[i]; !row.stale {
		row.stale, a.Stale = true, append(a.Stale, h)
		au.enqueue(a)
	}
}

// MarkAllStale is MarkStale for all of its owners.
func (au *Automatic) MarkAllStale(a *AutoService) {
	a.allStale = true
	au.enqueue(a)
}

func (au *Automatic) enqueue(a *AutoService) {
	if !a.queued {
		a.queued, *a.queue = true, append(*a.queue, a)
	}
}
