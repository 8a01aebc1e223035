package generate

import (
	"fmt"
	"math"
	"slices"
)

// A building is rooms that stand together, or one open place. Its entrance faces along z until it is given a lot.
type building struct {
	place *place
	rooms []*room
	walls []*piece
	// bounds reaches to the outer faces of its walls.
	bounds   rect
	entrance point
}

// build lays a building out and furnishes it. A room in which what it needs doesn't fit is made larger.
func (c *chooser) build(b *building, set wallSet, cast *cast) error {
	const maxTries = 14
	orders, demands := make([][]item, len(b.rooms)), make([]demand, len(b.rooms))
	for i, r := range b.rooms {
		r.floor = c.floorFor(r.place)
		orders[i] = slices.Concat(c.order(r, r.place.needs, true, r.place.Area), c.order(r, counts(r.place.has, false), false, 0))
		demands[i] = demandOf(r, orders[i])
	}
	demands[0].area += 2 * float64(min(len(b.rooms)-1, maxAroundHub)) // For its further doors.
	rooms := b.rooms
	for try := 0; ; try++ {
		c.plan(b, rooms, demands, set)
		var furnishers []*furnisher
		var lacking *item
		for i, r := range b.rooms {
			r.pieces, r.clear = nil, nil
			f := newFurnisher(c, r)
			if furnishers = append(furnishers, f); i >= len(orders) {
				continue
			}
			if missing := f.furnish(withoutSmall(orders[i])); len(missing) > 0 {
				lacking = &missing[0]
				for j, other := range rooms { // Rooms that are alike would fail in turn.
					if j == i || other.place == r.place && len(rooms) > 8 && demands[j].area < demands[i].area {
						demands[j].area = 1.12 * max(demands[j].area, min(r.inner.area(), 1.3*demands[j].area))
					}
				}
				demands[i].side += 0.15
			}
		}
		if lacking != nil && try < maxTries {
			continue
		} else if lacking != nil {
			return fmt.Errorf("there is no room for %s as the %s of a %s, however large that is made; see to its placement", lacking.name, lacking.rule.name, b.place.name)
		}
		for i, f := range furnishers {
			if i < len(orders) {
				f.finish(orders[i])
			} else {
				f.finish(nil)
			}
		}
		cast.enter(furnishers)
		return nil
	}
}

// counts gives those of a list that go by the area, or the others.
func counts(list []counted, perArea bool) []counted {
	return slices.DeleteFunc(slices.Clone(list), func(c counted) bool { return c.perArea != perArea })
}

func withoutSmall(items []item) []item {
	return slices.DeleteFunc(slices.Clone(items), func(it item) bool { return it.rule.on == onSurface || it.rule.on != onFloor && !it.needed })
}

// finish adds all but the furniture of a room's order.
func (f *furnisher) finish(order []item) {
	rest := slices.DeleteFunc(slices.Clone(order), func(it item) bool { return it.rule.on == onFloor || it.rule.on != onSurface && it.needed })
	for _, it := range f.furnish(append(rest, f.order(f.room, counts(f.place.has, true), false, f.inner.area())...)) {
		// Every top is full, or none is flat.
		f.strew(it)
	}
	f.decorate()
}

func demandOf(r *room, items []item) demand {
	d := demand{area: 2 + 0.3*float64(len(r.roles)), side: 2.2}
	for _, it := range items {
		if foot := it.footprint(); it.needed && it.rule.on == onFloor {
			d.area += 1.15 * it.room()
			d.side = max(d.side, foot.d()+it.rule.Behind+max(it.rule.Clearance, aisle))
		} else {
			d.area += it.room()
		}
	}
	d.area = max(d.area, r.place.Area)
	return d
}

// plan gives a building's rooms their bounds, walls and doors.
func (c *chooser) plan(b *building, rooms []*room, demands []demand, set wallSet) {
	if b.rooms = slices.Clip(rooms); rooms[0].place.Open {
		r, d := rooms[0], math.Ceil(max(demands[0].side, math.Sqrt(demands[0].area/1.3)))
		r.bounds = rect{hi: point{math.Ceil(demands[0].area / d), d}}
		b.bounds, b.entrance = r.bounds, point{r.bounds.hi.x / 2, d}
		r.inner, r.doors = r.bounds, []rect{rectAround(b.entrance.minus(point{0, 0.5}), 1.5, 1)}
		return
	}
	f := floorplanner{step: 0.5, wall: set.thickness, least: max(2, 0.8*set.gap()+set.thickness, set.opening+set.thickness+0.3), random: c.random}
	rects, first := f.plan(demands)
	if len(rects) > len(rooms) {
		b.rooms = append(b.rooms, &room{place: c.place["corridor"], floor: rooms[0].floor})
	}
	opensOff, mirrored := map[*room]*room{}, c.random.IntN(2) == 0
	for i, r := range b.rooms {
		if r.bounds = rects[i]; mirrored {
			r.bounds = rectBetween(point{-r.bounds.lo.x, r.bounds.lo.z}, point{-r.bounds.hi.x, r.bounds.hi.z})
		}
		if i == 0 {
			b.bounds = r.bounds
		} else if opensOff[r] = rooms[0]; i >= first && i < len(rooms) {
			opensOff[r] = b.rooms[len(rooms)]
		}
		b.bounds = b.bounds.union(r.bounds)
	}
	b.bounds = b.bounds.grown(set.thickness / 2)
	b.walls, b.entrance = c.raise(set, b.rooms, opensOff)
}

// move turns a building about the origin and then shifts it.
func (b *building) move(quarters int, by point) {
	b.bounds, b.entrance = b.bounds.turned(quarters).moved(by), b.entrance.turned(quarters).plus(by)
	for _, p := range b.walls {
		p.move(quarters, by)
	}
	for _, r := range b.rooms {
		r.bounds = r.bounds.turned(quarters).moved(by)
		for _, p := range r.pieces {
			p.move(quarters, by)
		}
	}
}
