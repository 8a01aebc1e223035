package generate

import (
	"cmp"
	"slices"
)

// A cast gives roles to a kit's characters.
type cast struct {
	*chooser
	// parts counts how often each character has been cast.
	parts map[*thing]int
	// waiting has those who found no room in their building, and start out of doors.
	waiting []choice
}

// actorFor picks who plays a role in a place: one who is that already, else any who works there, else anyone.
func (c *cast) actorFor(role string, p *place, isCrowd bool) choice {
	rule, part := c.placement["person"], c.word(role)
	actors := c.covered[rule]
	if len(actors) == 0 { // A monster or a robot will do.
		actors = slices.DeleteFunc(slices.Clone(c.things), func(t *thing) bool {
			return t.Shape == nil || !t.Shape.Rigged || t.size.h < 1.2 || t.size.h > 2.4 || t.traits.Solid && t.traits.Rests != onFloor
		})
	}
	if len(actors) == 0 {
		return choice{thing: part, rule: rule}
	}
	concept, _ := c.taxonomy.Lookup(part.concept)
	isThat := func(t *thing) bool {
		_, ok := t.lineage[concept]
		return ok || len(t.traits.Tools) > 0 && slices.Equal(t.traits.Tools, part.traits.Tools) && !isCrowd
	}
	keepsOwn := func(t *thing) bool {
		return isThat(t) || isCrowd && t.belongsIn(p) && len(t.traits.Tools) > 0 && len(part.traits.Tools) > 0
	}
	cost := func(t *thing) int {
		switch {
		case keepsOwn(t):
			return c.parts[t] - 1000
		case len(t.traits.Tools) > 0: // It is dressed for another trade.
			return c.parts[t] + 4
		}
		return c.parts[t]
	}
	from := c.random.IntN(len(actors))
	actor := slices.MinFunc(slices.Concat(actors[from:], actors[:from]), func(a, b *thing) int { return cmp.Compare(cost(a), cost(b)) })
	c.parts[actor]++
	pick := choice{thing: actor, rule: rule, as: cmp.Or(part.concept, "person.n.01")}
	if keepsOwn(actor) {
		pick.as = ""
	}
	return pick
}

// enter puts the people of a building into its rooms, each near what it works with.
func (c *cast) enter(rooms []*furnisher) {
	for i, f := range rooms {
		for _, role := range f.roles {
			isCrowd := slices.ContainsFunc(f.place.people, func(count counted) bool { return count.rest && count.name == role })
			person := c.actorFor(role, f.place, isCrowd)
			near := f.inner.lo.plus(point{c.random.Float64() * f.inner.w(), c.random.Float64() * f.inner.d()})
			for _, p := range f.pieces {
				if !isCrowd && slices.Contains(c.word(role).traits.Tools, cmp.Or(p.as, p.concept)) && p.y == f.y {
					if near = p.at.plus(front(p.turn())); p.rule.Behind > 0 {
						near = p.at.minus(front(p.turn()))
					}
					break
				}
			}
			if !slices.ContainsFunc(slices.Concat(rooms[i:], rooms[:i]), func(f *furnisher) bool { return f.stand(person, near) }) {
				c.waiting = append(c.waiting, person)
			}
		}
	}
}

// beds pairs each person with a bed: in the building where it starts, or else wherever one is left.
func (s site) beds() (pairs [][2]*piece) {
	var homeless, spare []*piece
	match := func(people, beds []*piece) {
		n := min(len(people), len(beds))
		for i := range n {
			pairs = append(pairs, [2]*piece{people[i], beds[i]})
		}
		homeless, spare = append(homeless, people[n:]...), append(spare, beds[n:]...)
	}
	for _, b := range append(slices.Clip(s.buildings), &building{rooms: []*room{s.outside}}) {
		var people, beds []*piece
		for _, r := range b.rooms {
			for _, p := range r.pieces {
				if p.rule.name == "person" {
					people = append(people, p)
				} else if r.place.meets("sleep") && (p.rule.name == "bed" || p.rule.name == "bedroll") {
					beds = append(beds, p)
				}
			}
		}
		match(people, beds)
	}
	match(homeless, spare)
	return pairs
}
