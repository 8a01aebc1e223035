package generate

import (
	"math"
	"slices"
	"strings"

	"github.com/kbd/kbd/internal/base/lists"
)

// An item is one thing that a room is to get, with the seats that go at it.
type item struct {
	choice
	seat   *choice
	needed bool
}

const (
	// seatGap lies between a seat and its table, and aisle between groups of furniture.
	seatGap, aisle = 0.04, 0.9
)

// seatsAt places seats at a table that stands at the origin.
func seatsAt(table choice, seat choice) (seats []*piece) {
	for side := range 4 {
		s := table.size.turned(side)
		if side > 0 && (!names(seat.rule.Around, table.rule) || side&1 == 1 && (s.w < seat.size.w+0.25 || s.d > 1.6*s.w && s.d < 2)) {
			continue
		}
		n := max(1, int(s.w/max(0.78, seat.size.w+0.2)+0.1))
		if table.hasWord("round") || s.w < 0.75*s.d || len(table.rule.Facing) == 0 && table.rule.Behind == 0 && !names(seat.rule.Around, table.rule) {
			n = 1
		}
		for i := range n {
			at := point{s.w * ((float64(i)+0.5)/float64(n) - 0.5), s.d/2 + seatGap + seat.size.d/2}
			seats = append(seats, newPiece(seat, at.turned(side), 0, side+2))
		}
	}
	return seats
}

// group gives the item's pieces at the origin, its own first.
func (it item) group() []*piece {
	pieces := []*piece{newPiece(it.choice, point{}, 0, 0)}
	if it.seat != nil {
		pieces = append(pieces, seatsAt(it.choice, *it.seat)...)
	}
	return pieces
}

func (it item) footprint() rect {
	var r rect
	for _, p := range it.group() {
		r = r.union(p.box)
	}
	return r
}

// serves is how many people it is for: as many as can sit at it, or on it.
func (it item) serves() int {
	if it.rule.Behind > 0 { // Those who stand at it.
		return max(1, int(it.size.w/1.3))
	} else if it.seat == nil && it.rule.Backed && it.size.w > 2*it.size.d {
		return int(it.size.w / 0.7)
	}
	return max(1, len(it.group())-1)
}

// room is the area that it takes, with the way to it.
func (it item) room() float64 {
	switch r := it.footprint(); {
	case it.rule.on != onFloor || it.size.h < 0.1:
		return 0
	case it.rule.Against.Value == nothing:
		return (r.w() + aisle) * (r.d() + aisle)
	default:
		return (r.w() + it.rule.Gap) * (r.d() + it.rule.Behind + max(it.rule.Clearance, 0.5))
	}
}

// preferring gives those of a list that pass a test or, if none does, all.
func preferring(list []choice, test func(choice) bool) []choice {
	return lists.OrElse(slices.DeleteFunc(slices.Clone(list), func(c choice) bool { return !test(c) }), list)
}

// seatFor picks the seat that goes at things of a placement, or nil if none does.
func (c *chooser) seatFor(table *placement, p *place, needed bool) *choice {
	var list []choice
	var first *placement
	for _, rule := range c.placements {
		if names(rule.Around, table) || names(rule.Before, table) {
			if list = append(list, c.candidates(rule, func(t *thing) bool { return max(t.size.w, t.size.d) < 1.1 })...); first == nil {
				first = rule
			}
		}
	}
	list = preferring(list, func(s choice) bool { return s.is(s.rule) })
	list = preferring(list, func(s choice) bool { return len(s.rule.Words) > 0 })
	switch {
	case len(list) > 0:
		return new(c.best(list, p, 1))
	case first != nil && needed && table.Behind == 0:
		return new(c.placeholder(first))
	}
	return nil
}

// order picks what a place lists, for a room of that area, less what the room has already.
func (c *chooser) order(r *room, list []counted, needed bool, area float64) (items []item) {
	for _, count := range list {
		rule := c.placement[count.name]
		wanted, seat := count.of(r.users, area), c.seatFor(rule, r.place, needed)
		for _, p := range r.pieces {
			if p.old && (p.is(rule) || !needed && names(rule.Or, p.rule)) {
				if wanted--; count.each {
					wanted -= item{choice: choice{thing: p.thing, rule: rule}, seat: seat}.serves() - 1
				}
			}
		}
		if wanted <= 0 || rule.on == nothing {
			continue
		}
		usable := func(t *thing) bool { return !t.doubtful && (rule.on != onFloor || c.hasHost(t, r.place)) }
		candidates := c.candidates(rule, func(t *thing) bool {
			seats := item{choice: choice{thing: t, rule: rule}, seat: seat}.serves()
			return usable(t) && seats <= max(6, wanted/2) && (seats >= min(4, wanted) || seat == nil || !names(seat.rule.Around, rule)) && !isOversize(t) && (seat == nil || t.size.h > 0.5 && min(t.size.w, t.size.d) > 0.45)
		})
		if own := c.candidates(rule, func(t *thing) bool { return needed && usable(t) && t.size.longest() < 8 }); len(candidates) == 0 || len(own) > 0 && own[0].is(rule) && !candidates[0].is(rule) {
			candidates = own
		}
		if len(candidates) == 0 && needed {
			candidates = []choice{c.placeholder(rule)}
		} else if len(candidates) == 0 {
			continue
		}
		for next := c.series(candidates, r.place); wanted > 0; wanted-- {
			it := item{next(), seat, needed}
			if !needed { // It is only there to be seen.
				it.as = ""
			}
			if items = append(items, it); count.each {
				wanted -= it.serves() - 1
			}
		}
	}
	return items
}

// hasHost reports whether a thing needs nothing to stand on, or a place lists something for that which the kit has.
func (c *chooser) hasHost(t *thing, p *place) bool {
	hosts := c.ruleFor(t).hosts
	return len(hosts) == 0 || slices.ContainsFunc(slices.Concat(p.needs, p.has), func(count counted) bool {
		return slices.Contains(hosts, count.name) && len(c.candidates(c.placement[count.name], nil)) > 0
	})
}

// isOversize reports whether a model is a heap or a set of what its name says, and not one.
func isOversize(t *thing) bool {
	u := t.usual()
	return max(t.size.w, t.size.d) > max(1.7, 2.2*max(u.w, u.d))
}

// extras picks one of each further sort of thing that belongs in a room, and more of what is small.
func (c *chooser) extras(r *room) (items []item) {
	sorts := map[*placement][]choice{}
	var found []*placement
	for _, t := range c.things {
		rule := c.ruleFor(t)
		if t.hangs && rule.on == onFloor && !rule.Listed {
			rule = c.hung(rule)
		}
		asked := func(list []counted) bool {
			return slices.ContainsFunc(list, func(count counted) bool { return t.is(c.placement[count.name]) })
		}
		named := len(rule.Places) > 0
		if rule.Listed || rule.on == nothing || t.spoilt() || c.tried[t] || !t.belongsIn(r.place) || isOversize(t) && !named ||
			c.namesAnother(t, r.place) || rule == c.ruleFor(t) && rule.on != onSurface && (asked(r.place.needs) || asked(r.place.has)) ||
			rule.on == onFloor && t.traits.Rests == "ground" && !r.place.Open && !named ||
			slices.ContainsFunc(r.pieces, func(p *piece) bool {
				return p.concept == t.concept && (p.old || rule.on == onSurface && !rule.Mix.IsSet())
			}) {
			continue
		}
		if sorts[rule] == nil {
			found = append(found, rule)
		}
		sorts[rule] = append(sorts[rule], choice{thing: t, rule: rule})
	}
	c.random.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
	// What a designer has said belongs here comes first.
	slices.SortStableFunc(found, func(a, b *placement) int { return len(b.Places) - len(a.Places) })
	for round := range 1 + int(math.Sqrt(r.inner.area())/2) {
		for _, rule := range found {
			if round == 0 || rule.on == onSurface && round < len(sorts[rule]) || len(rule.Over) > 0 && strings.HasPrefix(rule.name, "hung ") && round < 3 {
				if pick := c.best(sorts[rule], r.place, 3); !c.tried[pick.thing] {
					items, c.tried[pick.thing] = append(items, item{choice: pick}), pick.doubtful
				}
			}
		}
	}
	return items
}

// hung gives the placement for those of another's things that were modelled off the floor.
func (c *chooser) hung(rule *placement) *placement {
	name := "hung " + rule.name
	if c.placement[name] == nil {
		copied := *rule.Placement
		copied.Clearance, copied.Holds, copied.Beside = 0, 0, nil
		if rule == c.placement["cabinet"] {
			copied.Over = c.placement["wall_cabinet"].Over
		}
		c.placement[name] = &placement{Placement: &copied, name: name, on: onWall}
	}
	return c.placement[name]
}
