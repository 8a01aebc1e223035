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

func (s *State) observe(t topic, h Handle, discrete bool) {
	switch {
	case s.Observer == nil || h <= 0:
	case t >= firstAttribute:
		s.Observer.Altered(h, s.Model.Attributes.All[t-firstAttribute], discrete)
	case t == contents:
		s.Observer.Touched(h, Filled)
	default:
		s.Observer.Touched(h, Engaged)
	}
}

func (s *State) touch(h Handle) { s.notify(h, Shifted) }

func (s *State) notify(h Handle, how Touch) {
	if s.Observer != nil && !s.imagining {
		s.onCommit(func() { s.Observer.Touched(h, how) })
	}
}

func (s *State) observeMove(h Handle, from, to spot) {
	if from.holder != to.holder || from.slot != to.slot || BlockOf(from.at) != BlockOf(to.at) {
		s.touch(h)
	}
}

// StackOf stands for a holder's stock of exactly that class, until the next change.
func (s *State) StackOf(holder Handle, class *model.Class) Handle { return stockHandle(holder, class) }

// Count is how many things a handle stands for.
func (s *State) Count(h Handle) int64 {
	if h < 0 {
		return s.stack(s.stockOf(h)).count
	}
	return 1
}

// Drift bounds how far plain rates can raise and lower an attribute of something
// that exists, in one tick.
func (s *State) Drift(h Handle, attribute *model.Attribute) (up, down model.Value) {
	if h < 0 {
		return 0, 0
	}
	for _, a := range s.thing(h).table.autos {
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
