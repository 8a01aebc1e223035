package sim

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
)

// Extents indexes the things that have an extent: the zones by where they are, and the solids in a floor plan for
// each space. It catches up with the world when it is asked. Several goroutines may ask at once, while the world stands still.
type Extents struct {
	sim *Sim
	// hasSolids is set if any class can block a walk.
	hasSolids   bool
	maxStandOff model.Value

	lock   sync.Mutex
	zones  space.Tiles[state.Handle]
	zoneAt map[state.Handle]space.Rect
	solids map[state.Handle]*placedSolid
	floors map[state.Handle]*floor // By space.
	// shared has the solids that may count in other spaces too.
	shared solidSet
	digest uint64
}

// placedSolid is a solid with the spaces that it is in.
type placedSolid struct {
	space.Solid
	sides []state.Handle
	// isShared is set unless it is low, and lies well within its space's extent. isInRoom is set if that space has one.
	isShared, isInRoom bool
}

// solidSet has a sum that comes back with the same members, as it does after a dry run.
type solidSet struct {
	members map[*placedSolid]bool
	sum     uint64
}

func (set *solidSet) toggle(solid *placedSolid) {
	if set.members == nil {
		set.members = map[*placedSolid]bool{}
	}
	if set.sum ^= model.Scramble(solid.Hash() + uint64(solid.Thing) + model.Scramble(uint64(solid.sides[0]))); set.members[solid] {
		delete(set.members, solid)
	} else {
		set.members[solid] = true
	}
}

// floor is a space's own solids, and the last two plans that were made of it, the later one first.
type floor struct {
	own   solidSet
	plans [2]cachedPlan
}

type cachedPlan struct {
	own, shared uint64
	plan        *space.FloorPlan
}

func (ex *Extents) init(s *Sim) {
	ex.sim, ex.zoneAt, ex.solids, ex.floors = s, map[state.Handle]space.Rect{}, map[state.Handle]*placedSolid{}, map[state.Handle]*floor{}
	for _, c := range s.Model.Classes.All {
		if c.Blocks() {
			size := space.Flat(*c.Extent, s.Model.Up)
			ex.hasSolids, ex.maxStandOff = true, max(ex.maxStandOff, space.Metres(min(size.X, size.Y)/2+2*space.ArmsLength))
		}
	}
}

// HasSolids reports whether any class can block a walk.
func (ex *Extents) HasSolids() bool { return ex.hasSolids }

// MaxStandOff bounds how far from a solid thing's position a walk to it ends.
func (ex *Extents) MaxStandOff() model.Value { return ex.maxStandOff }

// enter takes the lock, and brings the indexes up to date.
func (ex *Extents) enter() {
	ex.lock.Lock()
	if log := &ex.sim.Store.Extents; log.IsStale() {
		log.Drain(ex.update)
	}
}

func (ex *Extents) update(h state.Handle) {
	s := ex.sim
	if at, ok := ex.zoneAt[h]; ok {
		ex.zones.Remove(at, h)
		delete(ex.zoneAt, h)
	}
	if old := ex.solids[h]; old != nil {
		ex.toggle(old)
		delete(ex.solids, h)
	}
	if !s.Exists(h) || s.Class(h).Extent == nil || s.Class(h).Abstract || !s.IsSpace(s.Holder(h)) {
		return
	}
	if s.Zones.isZone(s.Class(h)) {
		bounds, _ := s.bounds(h)
		ex.zoneAt[h] = bounds.Grown(0.001) // For rounding.
		ex.zones.Add(ex.zoneAt[h], h)
	}
	if solid := ex.solidOf(h); solid != nil {
		ex.solids[h] = solid
		ex.toggle(solid)
	}
}

func (ex *Extents) toggle(solid *placedSolid) {
	for _, side := range solid.sides {
		ex.floorOf(side).own.toggle(solid)
	}
	if ex.digest ^= solid.Hash(); solid.isShared {
		ex.shared.toggle(solid)
	}
}

func (ex *Extents) floorOf(side state.Handle) *floor {
	if ex.floors[side] == nil {
		ex.floors[side] = &floor{}
	}
	return ex.floors[side]
}

// bounds is the ground that an instance's extent covers, as a zone's does, whatever its rotation.
func (s *Evaluator) bounds(h state.Handle) (_ space.Rect, ok bool) {
	if !s.Exists(h) || s.Class(h).Extent == nil {
		return space.Rect{}, false
	}
	centre, half := s.flat(s.Position(h)), s.halfSize(h)
	return space.Rect{Min: centre.Minus(half), Max: centre.Plus(half)}, true
}

func (s *Evaluator) halfSize(h state.Handle) space.Vec {
	size := s.flat(*s.Class(h).Extent)
	return space.Vec{X: max(size.X, 0), Y: max(size.Y, 0)}.Times(0.5)
}

func (s *Evaluator) flat(p model.Point) space.Vec { return space.Flat(p, s.Model.Up) }

// solidOf gives nil for a thing with an extent that blocks nobody.
func (ex *Extents) solidOf(h state.Handle) *placedSolid {
	const edge = 0.05
	s, up := ex.sim, ex.sim.Model.Up
	class := s.Class(h)
	height := max(class.Extent[up].Float(), 0)
	if !ex.hasSolids || s.IsSpace(h) || !class.Blocks() && s.Joins(h) == nil || height > 0 && height < space.StepHeight {
		return nil
	}
	rotation, _ := s.Pose(h)
	solid := &placedSolid{sides: s.Sides(h), Solid: space.Solid{
		Footprint: space.Footprint{Centre: s.flat(s.Position(h)), Axis: space.Heading(rotation[up]), Half: s.halfSize(h)},
		Level:     s.Position(h)[up].Float(), Height: height, Thing: int64(h), Age: s.Age(h),
		IsDoor: class.IsDoor && s.Joins(h) == nil && (!class.Solid || !class.IsCupboard()), IsFurniture: class.Solid,
	}}
	room, isInRoom := s.bounds(solid.sides[0])
	covered := solid.Bounds(edge)
	solid.isInRoom, solid.isShared = isInRoom, solid.IsTall() || s.Joins(h) != nil || !isInRoom || !room.Contains(covered.Min) || !room.Contains(covered.Max)
	if s.Joins(h) != nil {
		_, alsoInRoom := s.bounds(solid.sides[1])
		solid.isInRoom = isInRoom || alsoInRoom
	}
	return solid
}

// FloorPlan gives the solids that count in a space, or nil if there are none.
func (ex *Extents) FloorPlan(side state.Handle) *space.FloorPlan {
	if !ex.hasSolids || side <= 0 || !ex.sim.Exists(side) {
		return nil
	}
	ex.enter()
	defer ex.lock.Unlock()
	f := ex.floorOf(side)
	isCurrent := func(c cachedPlan) bool { return c.own == f.own.sum && c.shared == ex.shared.sum }
	if !isCurrent(f.plans[0]) {
		if f.plans[0], f.plans[1] = f.plans[1], f.plans[0]; !isCurrent(f.plans[0]) {
			f.plans[0] = cachedPlan{f.own.sum, ex.shared.sum, ex.draw(side, f)}
		}
	}
	return f.plans[0].plan
}

// draw makes a space's floor plan. Beside its own solids, a space with an extent has those of others that reach into
// it, and a space without one has the walls of those with one. Both are on its own level.
func (ex *Extents) draw(side state.Handle, f *floor) *space.FloorPlan {
	const reach = 0.5
	s, all := ex.sim, slices.Collect(maps.Keys(f.own.members))
	room, isRoom := s.bounds(side)
	level, below := s.Position(side)[s.Model.Up].Float(), 0.1
	if room = room.Grown(reach); isRoom {
		below = -0.5 // A room's position may be that of its middle.
	}
	for solid := range ex.shared.members {
		isLevel := solid.Level-solid.Height/2 < level+1 && solid.Level+solid.Height/2 > level+below || solid.Level == level
		if isLevel && !f.own.members[solid] && (isRoom && room.Touches(solid.Bounds(0)) || !isRoom && solid.isInRoom) {
			all = append(all, solid)
		}
	}
	// Doors between spaces are solid only to close the gaps in walls.
	if !slices.ContainsFunc(all, func(solid *placedSolid) bool { return len(solid.sides) == 1 }) {
		return nil
	}
	slices.SortFunc(all, func(a, b *placedSolid) int { return cmp.Compare(a.Age, b.Age) })
	solids := make([]space.Solid, len(all))
	for i, solid := range all {
		solids[i] = solid.Solid
	}
	return space.NewFloorPlan(solids)
}

// zonesAlong lists at least the zones that a line touches, oldest first.
func (ex *Extents) zonesAlong(lines ...[2]model.Point) (zones []state.Handle) {
	ex.enter()
	defer ex.lock.Unlock()
	for _, line := range lines {
		zones = slices.AppendSeq(zones, ex.zones.Along(ex.sim.flat(line[0]), ex.sim.flat(line[1])))
	}
	slices.SortFunc(zones, ex.sim.CompareAge)
	return slices.Compact(zones)
}

// WallDigest sums up where the solids are, and which of the doors among them let an actor pass.
func (s *Evaluator) WallDigest(actor state.Handle) uint64 {
	ex := &s.sim.Extents
	if !ex.hasSolids {
		return 0
	}
	ex.enter()
	sum, solids := ex.digest, ex.solids
	ex.lock.Unlock()
	for h, solid := range solids {
		if solid.IsDoor && s.lets(h, actor) {
			sum += model.Scramble(uint64(solid.Age))
		}
	}
	return sum
}

// lets reports whether a door is passable for an actor. It only reads, so a fault goes unreported.
func (s *Evaluator) lets(door, actor state.Handle) bool {
	return s.Exists(door) && s.allows(s.Class(door).Passable, door, actor)
}

// HasLineOfSight reports whether no wall or shut door of a viewer's space stands between it and a thing. It
// doesn't ask whether the two share a space, nor what holds them.
func (s *Evaluator) HasLineOfSight(viewer, thing state.Handle) bool {
	return !s.sim.Extents.hasSolids || s.SeesPoint(viewer, s.Position(viewer), s.Position(thing), s.Space(viewer))
}

// SeesPoint is HasLineOfSight between two points of a space.
func (s *Evaluator) SeesPoint(viewer state.Handle, from, to model.Point, side state.Handle) bool {
	plan := s.sim.Extents.FloorPlan(side)
	return plan == nil || plan.Sees(s.flat(from), s.flat(to), func(door *space.Solid) bool { return s.lets(state.Handle(door.Thing), viewer) })
}
