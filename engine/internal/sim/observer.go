package sim

import "github.com/kbd/kbd/engine/internal/model"

// Observer is told of changes once they are certain, so that agents need not
// look for them. It may read the state, and must not change it.
type Observer interface {
	// Altered tells of a new value of an attribute. Plain rates, which
	// [State.Drift] foretells, aren't told.
	Altered(h Handle, a *model.Attribute, discrete bool)
	// Touched tells of anything else about an instance: that it has come, gone,
	// been moved, walked into another space or block, or changed its class, its
	// contents, its relations, its claims, its job or its automatic services.
	Touched(h Handle)
}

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
	default:
		s.Observer.Touched(h)
	}
}

func (s *State) touch(h Handle) {
	if s.Observer != nil && !s.imagining {
		s.onCommit(func() { s.Observer.Touched(h) })
	}
}

func (s *State) observeMove(h Handle, from, to spot) {
	if from.holder != to.holder || from.slot != to.slot || BlockOf(from.at) != BlockOf(to.at) {
		s.touch(h)
	}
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
