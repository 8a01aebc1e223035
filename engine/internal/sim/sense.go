package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

const (
	// maxDoorsSensed is how many doors sight and sound pass.
	maxDoorsSensed = 2
	// doorwaySlack is how much longer than the straight line the way through a doorway may be, for one to see through it.
	doorwaySlack = model.One / 2
	// muffling is how many times as far away a sound seems for a shut door or a wall.
	muffling = 2
)

// SenseRange is how far something perceives at present by a sense.
func (s *Evaluator) SenseRange(h state.Handle, kind model.SenseKind) model.Value {
	sense := s.Class(h).Senses[kind]
	if sense.When != nil {
		if works, _ := s.Holds(sense.When, &Env{Roles: [model.Roles]state.Handle{model.Self: h}}); !works {
			return 0
		}
	}
	return sense.Range
}

// Perceives reports whether a character sees a thing, or would hear a sound that it made. It only reads.
func (s *Evaluator) Perceives(h state.Handle, kind model.SenseKind, thing state.Handle) bool {
	from, to, site := s.Position(h), s.Position(thing), s.Outermost(thing)
	if !from.IsWithin(s.Class(h).Senses[kind].Range, to) || s.Class(site).Abstract {
		return false
	}
	reach := s.SenseRange(h, kind)
	if reach == 0 || kind == model.Vision && s.isHidden(thing, h) {
		return false
	} else if kind == model.Vision {
		reach = min(reach, from.Distance(to)+doorwaySlack)
	}
	return slices.ContainsFunc(s.Sides(site), func(side state.Handle) bool {
		return s.carries(h, kind, sensePoint{s.Space(h), from}, sensePoint{side, to}, reach, maxDoorsSensed)
	})
}

// isHidden reports whether a thing lies in a holder that isn't exposed to a viewer.
func (s *Evaluator) isHidden(thing, viewer state.Handle) bool {
	for h := thing; !s.IsSpace(h) && !s.IsSpace(s.Holder(h)); h = s.Holder(h) {
		if holder := s.Holder(h); !s.Within(viewer, holder) && !s.IsPart(h) && !s.allows(s.Class(holder).Exposed, holder, viewer) {
			return true
		}
	}
	return false
}

func (s *Evaluator) allows(e *model.Expr, self, actor state.Handle) bool {
	ok, _ := s.Holds(e, &Env{Roles: [model.Roles]state.Handle{model.Self: self, model.Actor: actor}})
	return ok
}

type sensePoint struct {
	space state.Handle
	at    model.Point
}

// carriesPastWalls is carries within one space, for two points that are within the distance.
func (s *Evaluator) carriesPastWalls(h state.Handle, kind model.SenseKind, a sensePoint, b model.Point, reach model.Value) bool {
	return kind != model.Vision && a.at.IsWithin(reach/muffling, b) || s.SeesPoint(h, a.at, b, a.space)
}

// carries reports whether sight or sound gets from one point to another within a distance, by way of at most so many doors.
func (s *Evaluator) carries(h state.Handle, kind model.SenseKind, a, b sensePoint, reach model.Value, doors int) bool {
	if !a.at.IsWithin(reach, b.at) {
		return false
	} else if a.space == b.space || doors == 0 {
		return a.space == b.space && s.carriesPastWalls(h, kind, a, b.at, reach)
	}
	if len(s.Doors(b.space)) < len(s.Doors(a.space)) {
		a, b = b, a // A street may have thousands.
	}
	return slices.ContainsFunc(s.Doors(a.space), func(door state.Handle) bool {
		if !s.Exists(door) || !a.at.IsWithin(reach, s.Spot(door).At) || !s.carriesPastWalls(h, kind, a, s.Spot(door).At, reach) {
			return false
		}
		beyond, left := sensePoint{s.Beyond(door, a.space), s.Spot(door).At}, reach
		if !s.allows(s.Class(door).Passable, door, h) {
			if left /= muffling; kind == model.Vision {
				return false
			}
		}
		return s.carries(h, kind, beyond, b, left-a.at.Distance(beyond.at), doors-1)
	})
}
