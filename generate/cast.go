package generate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kbd/kbd/kb"
)

// A cast gives roles to a kit's characters.
type cast struct {
	*chooser
	actors []*thing
	// parts counts how often each character has been cast, and typecast is the cost of casting it against its own role.
	parts, typecast map[*thing]int
	// waiting has those who found no room in their building, and start out of doors.
	waiting []choice
}

func newCast(c *chooser, buildings []*building) *cast {
	all := &cast{chooser: c, actors: c.covered[c.placement["person"]], parts: map[*thing]int{}, typecast: map[*thing]int{}}
	if len(all.actors) == 0 { // A monster or a robot will do.
		all.actors = slices.DeleteFunc(slices.Clone(c.things), func(t *thing) bool {
			return t.Shape == nil || !t.Shape.Rigged || t.size.h < 1.2 || t.size.h > 2.4 || t.traits.Solid && t.traits.Rests != onFloor
		})
	}
	seen := map[string]bool{}
	for _, b := range buildings {
		for _, r := range b.rooms {
			for _, role := range r.roles {
				if !seen[role] {
					all.reserve(role, role == r.place.inmate())
				}
				seen[role] = true
			}
		}
	}
	return all
}

// reserve keeps those who are dressed for a role from playing any other, and an inmate most of all.
func (c *cast) reserve(role string, isInmate bool) {
	part := c.part(role)
	for _, t := range c.actors {
		if (len(part.traits.Tools) > 0 || isInmate) && c.distance(t, part) < far {
			c.typecast[t] = 2000 + 2000*b2i(isInmate)
		}
	}
}

// part gives what a role names. Of one such as "guard or sheriff", it is the first that the kit has a character for.
func (c *cast) part(role string) *thing {
	choices := strings.Split(role, " or ")
	i := slices.IndexFunc(choices, func(name string) bool {
		return slices.ContainsFunc(c.actors, func(t *thing) bool { return c.distance(t, c.word(name)) < far })
	})
	return c.word(choices[max(0, i)])
}

// distance is 0 for a character who is just what a part names, more for a kind of that or one with its tools, and otherwise far.
func (c *cast) distance(t, part *thing) int {
	concept, known := c.taxonomy.Lookup(part.concept)
	if d, ok := t.lineage[concept]; ok && known {
		return min(d, 1)
	} else if len(t.traits.Tools) > 0 && slices.Equal(t.traits.Tools, part.traits.Tools) {
		return 2
	}
	return far
}

// actorFor picks who plays a role in a place: one who is that already, else any who works there, else one with no other part.
func (c *cast) actorFor(role string, p *place, isCrowd bool) choice {
	rule, part := c.placement["person"], c.part(role)
	if len(c.actors) == 0 {
		return choice{thing: part, rule: rule, role: role}
	}
	keepsOwn := func(t *thing) bool {
		d := c.distance(t, part)
		return d < 2 || d < far && !isCrowd || isCrowd && t.belongsIn(p) && len(t.traits.Tools) > 0 && len(part.traits.Tools) > 0
	}
	cost := func(t *thing) int {
		switch {
		case keepsOwn(t):
			return 2*c.parts[t] + min(c.distance(t, part), 3) - 3*MaxPeople
		case slices.ContainsFunc(t.places, func(at kb.Concept) bool { return !isCrowd && len(part.places) > 0 && at == part.places[0] }):
			return c.parts[t] + c.typecast[t] - 1
		case len(t.traits.Tools) > 0: // It is dressed for another trade.
			return c.parts[t] + c.typecast[t] + 4
		}
		return c.parts[t] + c.typecast[t]
	}
	from := c.random.IntN(len(c.actors))
	actor := slices.MinFunc(slices.Concat(c.actors[from:], c.actors[:from]), func(a, b *thing) int { return cmp.Compare(cost(a), cost(b)) })
	c.parts[actor]++
	pick := choice{thing: actor, rule: rule, role: role, as: cmp.Or(part.concept, "person.n.01")}
	if keepsOwn(actor) {
		pick.as = ""
	}
	return pick
}

// enter puts the people of a building into its rooms, each near what it works with.
func (c *cast) enter(rooms []*furnisher) {
	for i, f := range rooms {
		for _, role := range f.roles {
			isCrowd := f.place.crowd() == role
			person := c.actorFor(role, f.place, isCrowd)
			near := f.inner.lo.plus(point{c.random.Float64() * f.inner.w(), c.random.Float64() * f.inner.d()})
			for _, p := range f.pieces {
				if !isCrowd && slices.Contains(c.part(role).traits.Tools, cmp.Or(p.as, p.concept)) && p.y == f.y {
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
			var inmates, kept []*piece
			for _, p := range r.pieces {
				switch isBed := r.place.meets("sleep") && slices.Contains([]string{"bed", "bedroll", "sickbed"}, p.rule.name); {
				case p.role != "" && p.role == r.place.inmate():
					inmates = append(inmates, p)
				case p.role != "":
					people = append(people, p)
				case isBed && r.place.inmate() != "":
					kept = append(kept, p)
				case isBed:
					beds = append(beds, p)
				}
			}
			match(inmates, kept)
		}
		match(people, beds)
	}
	match(homeless, spare)
	return pairs
}
