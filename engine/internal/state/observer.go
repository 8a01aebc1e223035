package state

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
)

// Observer is told of changes once they are certain, so that agents need not
// look for them. It may read the state, and must not change it.
type Observer interface {
	// Altered tells of a new value of an attribute. Plain rates, which
	// sim.Evaluator.Drift foretells, aren't told.
	Altered(h Handle, a *model.Attribute, discrete bool)
	// Touched tells of any other change to an instance.
	Touched(h Handle, how Touch)
}

// Touch is a kind of change.
type Touch uint8

// The kinds of change.
const (
	// Shifted has come, gone, been moved, walked into another space or block, or
	// changed its class or its relations.
	Shifted Touch = iota
	// Filled holds something else than before.
	Filled
	// Engaged has other claims on it, other users or other automatic services active.
	Engaged
	// Busied has set off on a walk, or has ended a job.
	Busied
	// Learned has other values of relations, or other memories.
	Learned
)

// Index numbers the instances that exist densely, for tables kept beside the state.
func (h Handle) Index() int { return int(h.index()) }

// Notifier tells of changes once they are certain. Nothing in a dry run is.
type Notifier struct {
	// Revision grows with every change but the continuous ones, rates and walking.
	Revision uint64
	// WakeConditions is told first of each topic that changes, for an instance or for none in particular.
	WakeConditions func(t Topic, h Handle)

	store     *Store
	observers []Observer
}

// Observe adds an observer. A world without any doesn't pay for them.
func (n *Notifier) Observe(o Observer) { n.observers = append(n.observers, o) }

// IsObserved reports whether there is any observer.
func (n *Notifier) IsObserved() bool { return len(n.observers) > 0 }

// Note says that a topic has changed for an instance, which is told at the commit.
func (n *Notifier) Note(t Topic, h Handle) {
	undo, discrete := &n.store.Undo, !n.store.Events.Flowing && t != TopicPositions
	if undo.depth == 0 {
		n.Notify(t, h, discrete)
	} else if !undo.dry {
		undo.OnCommit(func() { n.Notify(t, h, discrete) })
	}
}

// Notify is Note for a change that is certain.
func (n *Notifier) Notify(t Topic, h Handle, discrete bool) {
	if discrete {
		n.Revision++
	}
	n.WakeConditions(t, h)
	n.NotifyObservers(t, h, discrete)
}

// NotifyObservers is Notify for a caller that wakes the conditions itself.
func (n *Notifier) NotifyObservers(t Topic, h Handle, discrete bool) {
	for _, o := range n.observers {
		switch {
		case h <= 0:
		case t >= firstAttributeTopic:
			o.Altered(h, n.store.Model.Attributes.All[t-firstAttributeTopic], discrete)
		case t == TopicContents:
			o.Touched(h, Filled)
		case t == TopicKnowledge:
			o.Touched(h, Learned)
		default:
			o.Touched(h, Engaged)
		}
	}
}

// NoteShift is NoteTouch with [Shifted].
func (n *Notifier) NoteShift(h Handle) { n.NoteTouch(h, Shifted) }

// NoteTouch tells the observers, at the commit, of a change that no condition reads.
func (n *Notifier) NoteTouch(h Handle, how Touch) {
	for _, o := range n.observers {
		if undo := &n.store.Undo; !undo.dry {
			undo.OnCommit(func() { o.Touched(h, how) })
		}
	}
}

func (n *Notifier) noteMove(h Handle, from, to Spot) {
	if from.Holder != to.Holder || from.Slot != to.Slot || space.BlockOf(from.At) != space.BlockOf(to.At) {
		n.NoteShift(h)
	}
}

// Topic is something that conditions read. Each attribute is one.
type Topic int

// The topics other than attributes.
const (
	TopicContents Topic = iota // What holds what, and so also what exists.
	TopicPositions
	TopicClock
	TopicClaims
	TopicActivity  // Which automatic services are active.
	TopicKnowledge // Valued relations and memories.
	firstAttributeTopic
)

// AttributeTopic is the topic of an attribute's values.
func AttributeTopic(a *model.Attribute) Topic { return firstAttributeTopic + Topic(a.ID) }

// TopicCount is how many a world has.
func TopicCount(m *model.Model) int { return int(firstAttributeTopic) + len(m.Attributes.All) }
