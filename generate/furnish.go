package generate

import (
	"cmp"
	"slices"
)

// A furnisher puts things into one room, and keeps all of them within a walker's reach.
type furnisher struct {
	*chooser
	*room
	// walk has the room as it is, and trial is for trying a change.
	walk, trial grid
	// cutOff has what the level had out of reach already.
	cutOff map[*piece]bool
	// shut has the doors that were blocked already.
	shut map[rect]bool
}

func newFurnisher(c *chooser, r *room) *furnisher {
	f := &furnisher{chooser: c, room: r, walk: newGrid(r.inner), trial: newGrid(r.inner), cutOff: map[*piece]bool{}, shut: map[rect]bool{}}
	for _, p := range r.pieces {
		if f.isObstacle(p) {
			f.walk.block(p.box)
		}
	}
	f.walk.flood(f.entrance())
	for _, p := range r.pieces {
		f.cutOff[p] = !f.canReach(&f.walk, p)
	}
	for _, zone := range slices.Concat(r.doors, r.clear) {
		f.shut[zone] = !f.walk.reaches(zone, 0)
	}
	return f
}

func (f *furnisher) entrance() rect {
	if len(f.doors) == 0 {
		return f.inner
	}
	return f.doors[0]
}

func (f *furnisher) isObstacle(p *piece) bool {
	return p.blocks(f.y) && !p.is(f.placement["person"])
}

func (f *furnisher) canReach(g *grid, p *piece) bool {
	if p.y > f.y+0.1 {
		return p.y > f.y+1.9 || g.reaches(p.box, raisedReach)
	}
	return g.reaches(p.box, floorReach)
}

// zones gives what has to stay clear for a piece.
func (f *furnisher) zones(p *piece) (zones []rect) {
	half := p.extent.d / 2
	if p.rule.Clearance > 0 && p.y == f.y && p.host == nil {
		zones = append(zones, p.ahead(half, half+p.rule.Clearance, p.extent.w))
	}
	if p.rule.Behind > 0 {
		zones = append(zones, p.ahead(-half-p.rule.Behind, -half, p.extent.w))
	}
	return zones
}

// fits reports whether pieces have room, without asking whether they would cut anything off.
func (f *furnisher) fits(pieces ...*piece) bool {
	for _, p := range pieces {
		obstacle := f.isObstacle(p) && p.y < f.y+1.2 && p.rule.on != onSurface || p.y == f.y && p.rule.on == onSurface
		hides := p.y+p.extent.h > f.y+1.15 && p.rule.on != onSurface || p.rule.on == onWall
		if !f.inner.contains(p.box) || slices.ContainsFunc(f.pieces, p.overlaps) || !f.place.Open && p.y+p.extent.h > f.y+f.height+slack ||
			p.rule.on != onCeiling && p.extent.h > 0.1 && slices.ContainsFunc(f.doors, p.box.overlaps) ||
			obstacle && slices.ContainsFunc(f.clear, p.box.overlaps) || hides && slices.ContainsFunc(f.windows, p.box.overlaps) {
			return false
		}
		for _, zone := range f.zones(p) {
			if !f.inner.contains(zone) || slices.ContainsFunc(f.pieces, func(q *piece) bool { return f.isObstacle(q) && q.y < f.y+1.2 && q.box.overlaps(zone) }) {
				return false
			}
		}
	}
	return true
}

// add puts pieces that fit into the room, if everything can then still be walked to.
func (f *furnisher) add(pieces ...*piece) bool {
	zones, walk := slices.Clip(f.clear), &f.walk
	for _, p := range pieces {
		if zones = append(zones, f.zones(p)...); !f.isObstacle(p) || p.host != nil && p.y > p.host.y {
			continue
		}
		if walk == &f.walk {
			walk = &f.trial
			copy(walk.state, f.walk.state)
		}
		walk.block(p.box)
	}
	affected := pieces
	if walk == &f.trial {
		walk.flood(f.entrance())
		if affected = slices.Concat(pieces, f.pieces); slices.ContainsFunc(slices.Concat(f.doors, zones), func(zone rect) bool { return !f.shut[zone] && !walk.reaches(zone, 0) }) {
			return false
		}
	}
	if slices.ContainsFunc(affected, func(p *piece) bool { return !f.cutOff[p] && !f.canReach(walk, p) }) {
		return false
	}
	if walk == &f.trial {
		f.walk, f.trial = f.trial, f.walk
	}
	for _, p := range pieces {
		if p.room = f.room; p.host != nil && p.y > p.host.y {
			p.host.load = append(p.host.load, p)
		}
	}
	f.pieces, f.clear = append(f.pieces, pieces...), zones
	return true
}

// A spot is a place and a turn for an item, with how good that is.
type spot struct {
	at    point
	y     float64
	turn  int
	score float64
}

// tryAt puts an item at the best of some spots that will do.
func (f *furnisher) tryAt(it item, spots []spot) bool {
	const maxFloods = 25
	slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Compare(b.score, a.score) })
	group, floods := it.group(), 0
	moved := make([]*piece, len(group))
	for i := range moved {
		moved[i] = new(piece)
	}
	for _, s := range spots {
		for i, p := range group {
			*moved[i] = *p
			moved[i].move(s.turn, s.at)
			if moved[i].y = f.y + s.y; i > 0 {
				moved[i].host = moved[0]
			}
		}
		if !f.fits(moved...) {
			continue
		}
		if floods++; f.add(moved...) || floods == maxFloods {
			return floods < maxFloods || moved[0].room != nil
		}
	}
	return false
}

// furnish places items: those on the floor, then those that hang, then the small. It returns the needed that have no room.
func (f *furnisher) furnish(items []item) (missing []item) {
	for _, on := range []string{onFloor, onWall, onCeiling, onSurface} {
		for i := 0; i < len(items); i++ {
			it := items[i]
			if it.rule.on != on {
				continue
			}
			batch := items[i : i+1]
			for it.rule.Against.Value == nothing && i+1 < len(items) && items[i+1].rule == it.rule {
				batch, i = batch[:len(batch)+1], i+1
			}
			for _, left := range f.put(batch) {
				if left.needed {
					missing = append(missing, left)
				}
			}
		}
	}
	return missing
}

// put places one item, or several alike that stand in the middle, and returns those that have no room.
func (f *furnisher) put(batch []item) (left []item) {
	it, ok := batch[0], false
	switch {
	case it.rule.on == onFloor && it.rule.Against.Value == nothing:
		return f.putInMiddle(batch)
	case it.rule.on == onSurface:
		ok = f.putOnSurface(it, nil)
	case it.rule.on == onFloor:
		ok = f.tryAt(it, f.wallSpots(it, 0))
	case f.place.Open:
	case it.rule.on == onWall:
		ok = f.tryAt(it, f.wallSpots(it, f.hangingHeight(it)))
	case f.height-it.size.h > 1.95:
		ok = f.tryAt(it, f.spreadSpots(it, f.height-it.size.h))
	}
	if ok {
		return nil
	}
	return batch
}

// decorate adds what else belongs in the room, while it doesn't look full.
func (f *furnisher) decorate() {
	const fullFloor, fullWall = 0.3, 0.3
	var floor, wall float64
	note := func(rule *placement, s size) {
		if rule.on == onFloor {
			floor += s.w * s.d
		} else if rule.on == onWall && len(rule.Over) == 0 {
			wall += s.w
		}
	}
	for _, p := range f.pieces {
		note(p.rule, p.extent)
	}
	items := slices.DeleteFunc(f.extras(f.room), func(it item) bool {
		full := it.rule.on == onFloor && floor+it.size.w*it.size.d > fullFloor*f.inner.area() || it.rule.on == onWall && wall > fullWall*2*(f.inner.w()+f.inner.d())
		if full = full && len(it.rule.Places) == 0; !full {
			note(it.rule, it.size)
		}
		return full
	})
	f.furnish(items)
}
