package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Topic is something that conditions read. Each attribute is one.
type Topic int

// The topics other than attributes.
const (
	TopicContents Topic = iota // What holds what, and so also what exists.
	TopicPositions
	TopicClock
	TopicClaims
	TopicActivity // Which automatic services are active.
	firstAttributeTopic
)

// AttributeTopic is the topic of an attribute's values.
func AttributeTopic(a *model.Attribute) Topic { return firstAttributeTopic + Topic(a.ID) }

// topicCount is how many a world has.
func topicCount(m *model.Model) int { return int(firstAttributeTopic) + len(m.Attributes.All) }

// subscribe has an automatic service looked at again when what e reads changes.
func (au *Automatic) subscribe(a *autoService, e *model.Expr) {
	au.subscribeAs(a, e, true, map[*model.Expr]bool{})
}

// subscribeAs is listen for an expression whose Self may be another than the owner.
func (au *Automatic) subscribeAs(a *autoService, e *model.Expr, ofOwner bool, heard map[*model.Expr]bool) {
	if e == nil {
		return
	}
	everywhere := func(t Topic) {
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
		case n.Op == model.OpAttribute && own:
			a.own = append(a.own, AttributeTopic(n.Attribute))
		case n.Op == model.OpAttribute:
			everywhere(AttributeTopic(n.Attribute))
		case n.Op == model.OpAmount && own:
			a.own = append(a.own, TopicContents)
		case n.Op == model.OpTime || n.Op >= model.OpScore:
			everywhere(TopicClock)
		case n.Op == model.OpRunning:
			everywhere(TopicActivity)
			everywhere(TopicContents)
		case n.Op == model.OpDistance || n.Op == model.OpNearest || n.Op == model.OpInside:
			everywhere(TopicPositions)
		case n.Op == model.OpNamed || n.Op >= model.OpAmount && (n.Op != model.OpIs && n.Op != model.OpMadeOf || !own):
			everywhere(TopicContents)
		}
	}
}

// wake has the services that read a topic looked at again.
func (au *Automatic) wake(t Topic, h Handle) {
	for _, a := range au.readers[t] {
		au.markAllStale(a)
	}
	if au.sim.Exists(h) {
		services, _ := au.Of(h)
		for _, a := range services {
			if slices.Contains(a.own, t) {
				au.markStale(a, h)
			}
		}
	}
}

// markStale has a service's requirements looked at again for one owner.
func (au *Automatic) markStale(a *autoService, h Handle) {
	if a.plain {
		return
	}
	_, i := au.sim.Row(h)
	if row := &a.rows[i]; !row.stale {
		row.stale, a.stale = true, append(a.stale, h)
		au.enqueue(a)
	}
}

// markAllStale is markStale for all of its owners.
func (au *Automatic) markAllStale(a *autoService) {
	a.allStale = true
	au.enqueue(a)
}

func (au *Automatic) enqueue(a *autoService) {
	if !a.queued {
		a.queued, *a.queue = true, append(*a.queue, a)
	}
}
