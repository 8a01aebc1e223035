package sim

import "github.com/kbd/kbd/engine/internal/model"

// Observer is told of changes once they are certain, so that agents need not
// look for them. It may read the state, and must not change it.
type Observer interface {
	// Altered tells of a new value of an attribute. Plain rates, which
	// [State.Drift] foretells, aren't told.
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
)

// Block is a cube of the world, about 34 m wide.
type Block [3]int32

const blockShift = cellShift + 3

// BlockOf is the block that a point lies in.
func BlockOf(p model.Point) Block {
	return Block{int32(p[0] >> blockShift), int32(p[1] >> blockShift), int32(p[2] >> blockShift)}
}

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
		undo.onCommit(func() { n.Notify(t, h, discrete) })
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
			undo.onCommit(func() { o.Touched(h, how) })
		}
	}
}

func (n *Notifier) noteMove(h Handle, from, to Spot) {
	if from.holder != to.holder || from.slot != to.slot || BlockOf(from.at) != BlockOf(to.at) {
		n.NoteShift(h)
	}
}

// StackOf stands for a holder's stock of exactly that class, until the next change.
func (s *View) StackOf(holder Handle, class *model.Class) Handle { return stockHandle(holder, class) }

// Count is how many things a handle stands for.
func (s *View) Count(h Handle) int64 {
	if h < 0 {
		return s.stack(s.decodeStock(h)).count
	}
	return 1
}

// Drift bounds how far plain rates can raise and lower an attribute of something
// that exists, in one tick.
func (s *Evaluator) Drift(h Handle, attribute *model.Attribute) (up, down model.Value) {
	if h < 0 {
		return 0, 0
	}
	t, _ := s.Row(h)
	for _, a := range s.sim.Automatic.byTable[t.ID] {
		if !a.plain {
			continue
		}
		for _, e := range a.service.Do {
			if e.Attribute != attribute {
				continue
			}
			rate := e.Value.Value
			step, err := model.MulDiv(max(rate, -rate), model.Value(s.Model.Tick.Microseconds()), model.Value(a.service.Per.Microseconds()))
			if err != nil {
				step = model.Limit
			}
			if rate > 0 {
				up = min(up+step+1, model.Limit)
			} else if rate < 0 {
				down = min(down+step+1, model.Limit)
			}
		}
	}
	return up, down
}
