package sim

import (
	"errors"
	"math"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
)

// Distance asks a walker to be at most so many metres from a thing or, with Far, at least so many.
type Distance struct {
	Thing  state.Handle
	Metres model.Value
	Far    bool
}

// Distances is where a walk ends: as soon as all of them hold, wherever their things have gone meanwhile.
type Distances []Distance

// ErrCornered is for a walker whom no way leads away.
var ErrCornered = errors.New("no way leads far enough away")

// HoldAt reports whether a walker at a point would meet them all. What is gone is far from everything.
func (ds Distances) HoldAt(s *Evaluator, at model.Point) bool {
	return !slices.ContainsFunc(ds, func(d Distance) bool {
		if !s.Exists(d.Thing) {
			return !d.Far
		}
		metres := at.Distance(s.Position(d.Thing))
		return d.Far && metres < d.Metres || !d.Far && metres > d.Metres
	})
}

// Followed is the thing that the walk is to, if that is all there is to it, and otherwise none.
func (ds Distances) Followed() state.Handle {
	if len(ds) == 1 && !ds[0].Far {
		return ds[0].Thing
	}
	return 0
}

// Near is the first thing that the walk is to end near, or none.
func (ds Distances) Near() state.Handle {
	if i := slices.IndexFunc(ds, func(d Distance) bool { return !d.Far }); i >= 0 {
		return ds[i].Thing
	}
	return 0
}

// aim is the place of the thing that is followed.
func (ds *Distances) aim(s *Evaluator) aim {
	site := s.Outermost(ds.Followed())
	return aim{sides: s.Sides(site), end: s.Position(site), prefers: func(p model.Point) bool { return ds.HoldAt(s, p) }}
}

const (
	// bearings is how many points round each thing are tried.
	bearings = 24
	// leeway is how far past the limit of a distance a walk aims, and roomMargin how far it keeps from the edge of a space, in metres.
	leeway, roomMargin = 0.05, 0.2
	// headStart is how much farther it aims from something that is walking, so that it needn't turn at every step.
	headStart = 3
)

// spots lists the points of a space that are worth trying for a walker who comes in at one. They all meet the distances.
func (ds *Distances) spots(s *Evaluator, side state.Handle, from model.Point) (spots []model.Point) {
	if slices.ContainsFunc(*ds, func(d Distance) bool {
		return !d.Far && (!s.Exists(d.Thing) || !slices.Contains(s.Sides(s.Outermost(d.Thing)), side))
	}) {
		return nil
	}
	up, plan, start := s.Model.Up, s.sim.Extents.FloorPlan(side), s.flat(from)
	room, isRoom := s.bounds(side)
	room = room.Grown(-roomMargin)
	try := func(at space.Vec, height model.Value) {
		if isRoom {
			at = room.Clamp(at)
		}
		if p := at.Lift(height, up); p.InBounds() && ds.HoldAt(s, p) && (plan == nil || plan.At(at, nil) == nil) && !slices.Contains(spots, p) {
			spots = append(spots, p)
		}
	}
	if try(start, from[up]); plan != nil {
		for _, stand := range plan.Stands(start) {
			try(stand.At, from[up])
		}
	}
	for _, d := range *ds {
		if !s.Exists(d.Thing) {
			continue
		}
		thing := s.Position(d.Thing)
		centre, radius, height := s.flat(thing), d.Metres.Float()+leeway, from[up]
		if !d.Far {
			radius, height = max(d.Metres.Float()-leeway, 0), thing[up]
		}
		away := space.Vec{X: 1}
		if length := start.Distance(centre); length > 0 {
			away = start.Minus(centre).Times(1 / length)
		}
		for i := range model.Value(bearings) {
			try(centre.Plus(away.Turned(space.Heading(i*360*model.One/bearings)).Times(radius)), height)
		}
		if plan != nil {
			for _, at := range plan.Crossings(centre, radius) {
				try(at, height)
			}
		}
	}
	if isRoom {
		for _, corner := range [...]space.Vec{room.Min, room.Max, {X: room.Min.X, Y: room.Max.Y}, {X: room.Max.X, Y: room.Min.Y}} {
			try(corner, from[up])
		}
	}
	return spots
}

// leadsAway reports whether a way through a space keeps off the things that it is to end far from. It may
// come a little nearer than it starts, as in making for a door, and any nearer behind a wall.
func (ds *Distances) leadsAway(s *Evaluator, side state.Handle, from model.Point, points []model.Point) bool {
	const share = 0.7
	plan := s.sim.Extents.FloorPlan(side)
	for _, d := range *ds {
		if !d.Far || !s.Exists(d.Thing) || s.Space(d.Thing) != side {
			continue
		}
		danger, at := s.flat(s.Position(d.Thing)), s.flat(from)
		least := share * math.Min(danger.Distance(at), d.Metres.Float())
		for _, p := range points {
			nearest := danger.NearestOn(at, s.flat(p))
			if at = s.flat(p); danger.Distance(nearest) < least && (plan == nil || plan.Sees(danger, nearest, func(*space.Solid) bool { return true })) {
				return false
			}
		}
	}
	return true
}

// cut ends a route where it first meets the distances.
func (ds *Distances) cut(s *Evaluator, side state.Handle, from model.Point, r route) route {
	for i, l := range r.legs {
		if !ds.HoldAt(s, l.to) {
			from, side = l.to, l.space
			continue
		}
		short, enough := model.Value(0), from.Distance(l.to)
		for enough-short > 1 {
			if middle := (short + enough) / 2; ds.HoldAt(s, from.Toward(l.to, middle)) {
				enough = middle
			} else {
				short = middle
			}
		}
		end := from.Toward(l.to, enough)
		saved := end.Distance(l.to)
		for k := i + 1; k < len(r.legs); k++ {
			saved += r.legs[k-1].to.Distance(r.legs[k].to)
		}
		if saved > 0 {
			r.legs = append(r.legs[:i], leg{space: side, to: end})
			r.metres = Shortened(r.metres, saved)
		}
		break
	}
	return r
}

// Shortened is the length of a walk that stops short by so much. It is in whole millimetres, so that
// getting within less than 2 m of what is 20 m away takes 18.
func Shortened(metres, by model.Value) model.Value {
	const millimetre = model.One / 1000
	if by == 0 {
		return metres
	}
	return (max(metres-by, 0) + millimetre/2) / millimetre * millimetre
}

// withHeadStart asks for more room from the things that are walking, and is nil if none is.
func (ds *Distances) withHeadStart(s *Sim) (wider *Distances) {
	for i, d := range *ds {
		if d.Far && s.Exists(d.Thing) && s.Jobs.IsWalking(s.Outermost(d.Thing)) {
			if wider == nil {
				wider = new(slices.Clone(*ds))
			}
			(*wider)[i].Metres += headStart * model.One
		}
	}
	return wider
}

// SaveDistances writes some down. Nil stays nil.
func (s *Evaluator) SaveDistances(ds *Distances) (saved []savefile.Distance) {
	for i := 0; ds != nil && i < len(*ds); i++ {
		d := (*ds)[i]
		saved = append(saved, savefile.Distance{Thing: s.Ref(d.Thing), Metres: d.Metres, Far: d.Far})
	}
	return saved
}

// Distances is the reverse of [Evaluator.SaveDistances].
func (l *Loader) Distances(saved []savefile.Distance) *Distances {
	if len(saved) == 0 {
		return nil
	}
	var ds Distances
	for _, d := range saved {
		ds = append(ds, Distance{l.Handle(d.Thing), min(max(d.Metres, 0), model.Limit), d.Far})
	}
	return &ds
}
