package generate

import (
	"cmp"
	"math"
	"slices"
)

// putOnSurface puts an item on the piece that has least on it, of some hosts or, with none, of those that it goes on.
func (f *furnisher) putOnSurface(it item, hosts []*piece) bool {
	limited := hosts == nil
	if limited {
		for _, p := range f.pieces {
			if p.rule.Holds > 0 && (slices.Contains(it.rule.hosts, p.rule.name) || len(it.rule.hosts) == 0 && p.rule.name != "stove") {
				hosts = append(hosts, p)
			}
		}
	}
	fullness := func(host *piece) (share float64) {
		for _, p := range host.load {
			if !p.rule.Setting {
				share += 1 / max(1, math.Round(host.rule.Holds*host.box.area()))
			}
		}
		return share
	}
	cost := func(host *piece) (cost float64) {
		for _, p := range host.load {
			if p.rule == it.rule {
				cost += 1 / host.box.area()
			}
		}
		return cost + fullness(host) + 0.1*float64(slices.Index(it.rule.hosts, host.rule.name))
	}
	slices.SortStableFunc(hosts, func(a, b *piece) int { return cmp.Compare(cost(a), cost(b)) })
	for _, host := range hosts {
		if !host.flat || host.removed || host.y+host.extent.h > f.y+1.5 || limited && !it.needed && !it.rule.Setting && fullness(host) > 0.99 {
			continue
		}
		for _, s := range f.surfaceSpots(it, host) {
			p := newPiece(it.choice, s.at, host.y+host.extent.h, s.turn)
			if p.host = host; stands(p, host) && f.fits(p) && f.add(p) {
				return true
			}
		}
	}
	return false
}

// stands reports whether a piece is wholly on its host's top. One that isn't at a wall may be round.
func stands(p, host *piece) bool {
	off := p.at.minus(host.at)
	x, z := (math.Abs(off.x)+0.3*p.box.w())/host.box.w(), (math.Abs(off.z)+0.3*p.box.d())/host.box.d()
	square := host.rule.Against.Value != nothing || !host.hasWord("round") && math.Abs(host.extent.w/host.extent.d-1) > 0.1
	return host.box.grown(-0.02).contains(p.box) && (square || math.Hypot(x, z) < 0.5) && math.Mod(host.yaw, 90) == 0
}

// surfaceSpots lists spots on a host: before its seats for a setting or a screen, and otherwise about its top.
func (f *furnisher) surfaceSpots(it item, host *piece) (spots []spot) {
	seats := 0
	for _, seat := range f.pieces {
		if seat.host != host || seat.y != host.y {
			continue
		}
		seats++
		depth := host.extent.turned(seat.turn() - host.turn()).d
		edge := seat.at.plus(front(seat.turn()).times(math.Abs(host.at.minus(seat.at).dot(front(seat.turn()))) - depth/2))
		if inward := 0.06 + it.size.d/2; it.rule.Setting || it.rule.Listed && names(seat.rule.Before, host.rule) {
			spots = append(spots, spot{at: edge.plus(front(seat.turn()).times(inward)), turn: seat.turn() + 2})
		}
	}
	if it.rule.Setting && seats > 0 {
		return spots
	}
	// The first goes in the middle, and a screen faces the host's front.
	for try := range 14 {
		spread := min(1, 0.2*float64(try+2*len(host.load)))
		off := point{(f.random.Float64() - 0.5) * (host.box.w() - it.size.w), (f.random.Float64() - 0.5) * (host.box.d() - it.size.d)}
		s := spot{at: host.at.plus(off.times(spread)), turn: host.turn()}
		if it.rule.Mix.Value == mixAll && host.rule.Against.Value == nothing {
			s.turn = f.random.IntN(4)
		}
		spots = append(spots, s)
	}
	return spots
}

// strew puts an item anywhere on the floor.
func (f *furnisher) strew(it item) bool {
	var spots []spot
	for range 30 {
		spots = append(spots, spot{at: f.inner.lo.plus(point{f.random.Float64() * f.inner.w(), f.random.Float64() * f.inner.d()}), turn: f.random.IntN(4)})
	}
	return f.tryAt(it, spots)
}

// stand finds a spot for a person, as near as may be to a point, and reports whether there is one.
func (f *furnisher) stand(person choice, near point) bool {
	best, least := -1, math.Inf(1)
	var others []*piece
	for _, p := range f.pieces {
		if !f.isObstacle(p) && p.extent.h > 0.1 || p.y > f.y+1.4 || p.y == f.y && p.extent.h <= 0.1 {
			others = append(others, p)
		}
	}
	for i, state := range f.walk.state {
		at := f.walk.at(i)
		if d := at.distance(near); state == reached && d < least {
			for _, other := range others { // Nobody crowds another while there is room.
				d += 6 * max(0, 1.5-at.distance(other.at)) * float64(b2i(other.rule == person.rule))
			}
			box := rectAround(at, 2*walkerRadius, 2*walkerRadius)
			if d < least && !slices.ContainsFunc(f.doors, box.overlaps) && !slices.ContainsFunc(others, func(p *piece) bool { return p.y < f.y+person.size.h && p.box.overlaps(box.grown(0.1)) }) {
				best, least = i, d
			}
		}
	}
	if best < 0 {
		return false
	}
	at, turn := f.walk.at(best), 0
	for t := range 4 {
		if toMiddle := f.inner.centre().minus(at); toMiddle.dot(front(t)) > toMiddle.dot(front(turn)) {
			turn = t
		}
	}
	p := newPiece(person, at, f.y, turn)
	p.room, f.pieces = f.room, append(f.pieces, p)
	return true
}
