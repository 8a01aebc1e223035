package generate

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kbd/kbd/kb"
)

// find gives the place that a word names: one of the rules', or the nearest of those above one of its senses.
func (r *rules) find(word string) (*place, error) {
	name := strings.Join(strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return r == ' ' || r == '_' || r == '-' }), "_")
	if p := r.place[name]; p != nil {
		return p, nil
	}
	var best *place
	var concept kb.Concept
	least := float64(far)
	consider := func(c kb.Concept, cost float64) {
		lineage := r.lineage(c)
		for _, p := range r.places {
			d := float64(nearest(lineage, p.concepts)) + cost
			if p.name == "building" || p.name == "room" || p.name == "grounds" {
				d += 2
			}
			if d < least {
				best, concept, least = p, c, d
			}
		}
	}
	if c, ok := r.taxonomy.Lookup(name); ok {
		consider(c, 0)
	}
	// An "old country inn" is an inn, and a "hotel room" a room.
	for rest := name; rest != "" && best == nil; _, rest, _ = strings.Cut(rest, "_") {
		if p := r.place[rest]; p != nil {
			return p, nil
		}
		for _, base := range r.taxonomy.BaseForms(rest, kb.Noun) {
			for i, sense := range r.taxonomy.Senses(base, kb.Noun) {
				consider(sense.Concept, 0.3*float64(i))
			}
		}
	}
	if best == nil {
		return nil, unknown("place", word, r.placeNames())
	}
	own := *best
	own.name, own.belongs = name, append(slices.Clip(own.belongs), concept)
	r.addParts(&own, concept)
	return &own, nil
}

// addParts gives a building the rooms that the knowledge says it has.
func (r *rules) addParts(p *place, c kb.Concept) {
	for _, part := range r.taxonomy.Parts(c) {
		for _, room := range r.places {
			listed := func(count counted) bool { return count.name == room.name }
			if part.Distance == 0 && len(p.rooms) > 0 && len(room.rooms) == 0 && !room.Open && room.Usual > 0 && !room.meets("sleep") &&
				slices.Contains(room.concepts, part.Concept) && !slices.ContainsFunc(p.rooms, listed) {
				p.rooms = append(slices.Clip(p.rooms), counted{name: room.name, n: 1})
			}
		}
	}
}

// placeNames lists the places that are worth asking for.
func (r *rules) placeNames() (list []string) {
	for _, p := range r.places {
		if p.Usual > 0 && len(p.concepts) > 0 || !strings.HasPrefix(p.Name.Pos.File, "<generate>") {
			list = append(list, p.name)
		}
	}
	slices.Sort(list)
	return list
}

// suited gives the building or settlement in which most of the kit belongs, and for which it lacks least.
func (k *kit) suited() (*place, error) {
	var best *place
	most := 0.0
	for _, p := range k.places {
		if p.Usual == 0 || len(p.people) == 0 || p.name == "building" {
			continue
		}
		scores := map[string]float64{} // By concept, so that twenty banners count as one.
		for _, t := range k.things {
			weight := 1 / math.Sqrt(float64(max(1, len(t.places))))
			if rule := k.ruleFor(t); t.spoilt() || rule.on == nothing || t.is(k.placement["wall"]) || t.is(k.placement["floor"]) {
				continue
			} else if rule.on == onSurface {
				weight /= 3
			} else if len(t.traits.Tools) > 0 { // Who works there says most.
				weight *= 4
			}
			if t.belongsIn(p) || !p.isRoom() && len(p.rooms) > 0 && t.belongsIn(k.place[p.rooms[0].name]) {
				scores[t.concept] = weight
			} else if slices.ContainsFunc(p.rooms, func(c counted) bool { return t.belongsIn(k.place[c.name]) }) {
				scores[t.concept] = max(scores[t.concept], weight/2)
			}
			if slices.Contains(wordsOf(t.Kit), p.name) {
				scores[""] = 2
			}
		}
		score := 0.0
		for _, weight := range slices.Sorted(maps.Values(scores)) {
			score += weight
		}
		for _, need := range p.needs {
			if len(k.covered[k.placement[need.name]]) == 0 {
				score *= 0.85
			}
		}
		if p.Period.Value == "old" && k.modern {
			score *= 0.7
		}
		if score > most {
			best, most = p, score
		}
	}
	if best == nil {
		return nil, errors.New("nothing in the kit belongs in any place that kbd knows; name the place, which is then made of placeholders")
	}
	return best, nil
}

// programme lists the buildings of a place for so many people, with their rooms and who starts in each.
func (r *rules) programme(p *place, people int) []*building {
	if len(p.buildings) > 0 {
		return r.settlement(p, people)
	}
	users := cmp.Or(people, int(p.Usual), 1)
	main := r.building(p, users, true)
	main.staff(people, p.people, true)
	all := []*building{main}
	lacks := func(need string) bool {
		return people > 0 && !slices.ContainsFunc(all, func(b *building) bool { return b.meets(need) })
	}
	if lacks("sleep") && (len(main.rooms) > 1 || people > 4 || p.Open) {
		for left := people; left > 0; left -= holds(r.place["lodgings"]) {
			all = append(all, r.building(r.place["lodgings"], min(left, holds(r.place["lodgings"])), true))
		}
	}
	// What is still lacking goes to where people sleep, or else beside the one room.
	for _, need := range []struct{ name, room string }{{"sleep", "dormitory"}, {"eat", "kitchen"}, {"drink", "kitchen"}} {
		if last := all[len(all)-1]; lacks(need.name) {
			if last.rooms[0].place.Open {
				last = &building{place: r.place[need.room]}
				all = append(all, last)
			}
			last.rooms = append(last.rooms, roomsOf(r.place[need.room], people)...)
		}
	}
	return all
}

func holds(p *place) int { return max(1, int(cmp.Or(p.Holds, 60))) }

func (b *building) meets(need string) bool {
	return slices.ContainsFunc(b.rooms, func(r *room) bool { return r.place.meets(need) })
}

// roomsOf gives as many rooms of a kind as so many people need.
func roomsOf(p *place, people int) (rooms []*room) {
	n := max(1, (people+holds(p)-1)/holds(p))
	for i := range n {
		rooms = append(rooms, &room{place: p, users: (people + n - 1 - i) / n})
	}
	return rooms
}

// building lists a place's rooms. Those to sleep in come last, and only if people live there.
func (r *rules) building(p *place, users int, livedIn bool) *building {
	b := &building{place: p}
	if p.isRoom() {
		if b.rooms = roomsOf(p, users); p.Open {
			b.rooms = []*room{{place: p, users: users}}
			return b
		}
	}
	for _, asleep := range []bool{false, true} {
		for _, count := range p.rooms {
			if kind := r.place[count.name]; kind.meets("sleep") == asleep && (livedIn || !asleep) && !kind.Open {
				for range max(1, count.of(users, 0)) {
					b.rooms = append(b.rooms, roomsOf(kind, users)...)
				}
			}
		}
	}
	if len(b.rooms) == 0 {
		b.rooms = roomsOf(r.place["room"], 1)
	}
	return b
}

// staff gives each room the people who work in it, up to a number, and returns how many that is. With crowd, those
// whose count is rest make up the number.
func (b *building) staff(most int, fallback []counted, crowd bool) (n int) {
	rest := "villager"
	if i := slices.IndexFunc(fallback, func(c counted) bool { return c.rest }); i >= 0 {
		rest = fallback[i].name
	} else if len(fallback) > 0 {
		rest = fallback[0].name
	}
	limit := most
	if crowd && most > 1 {
		limit = (2*most + 2) / 3
	}
	// Each role is filled once before any is filled twice.
	for round, more := 0, true; more; round++ {
		more = false
		for _, r := range b.rooms {
			for _, role := range r.place.people {
				if !role.rest && round < role.of(r.users, 0) && n < limit && b.place.isRoom() {
					r.roles, n, more = append(r.roles, role.name), n+1, true
				}
			}
		}
	}
	hubs := slices.DeleteFunc(slices.Clone(b.rooms), func(r *room) bool { return r.place != b.rooms[0].place })
	for ; crowd && n < most; n++ {
		hubs[n%len(hubs)].roles = append(hubs[n%len(hubs)].roles, rest)
	}
	return n
}

// settlement lists a settlement's square, its workplaces and then its homes, in which everyone starts.
func (r *rules) settlement(p *place, people int) []*building {
	population := cmp.Or(people, int(p.Usual), 1)
	all, home := []*building{r.building(r.place["square"], 1, false)}, r.place["home"]
	var roles []string
	for round, more := 0, true; more; round++ {
		more = false
		for _, count := range p.buildings {
			kind := r.place[count.name]
			if count.rest {
				home = kind
			}
			if count.rest || round >= count.of(population, 0) || len(kind.buildings) > 0 {
				continue
			}
			users := max(1, min(int(kind.Usual), population))
			b := r.building(kind, users, false)
			// Where all are of one trade they are its staff. Others' crowds are the settlement's own people.
			oneTrade := !slices.ContainsFunc(kind.people, func(c counted) bool { return !c.rest }) && len(kind.needs) > 0
			if n := b.staff(users, kind.people, oneTrade); len(roles)+n > max(3, 3*population/4) {
				continue
			}
			for _, room := range b.rooms {
				roles, room.roles = append(roles, room.roles...), nil
			}
			all, more = append(all, b), true
		}
	}
	for roles = roles[:min(len(roles), population)]; len(roles) < population; {
		roles = append(roles, append(slices.Clip(p.people), counted{name: "villager"})[0].name)
	}
	for i := 0; len(roles) > 0; i++ {
		n := min(len(roles), max(1, holds(home)-[]int{0, 1, 0, 2, 1}[i%5]))
		b := r.building(home, n, true)
		if people > 0 {
			b.rooms[0].roles = roles[:n]
		}
		all, roles = append(all, b), roles[n:]
	}
	return all
}
