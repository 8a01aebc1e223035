package generate

import (
	"cmp"
	"slices"
)

// programme lists the buildings of a place for so many people, with their rooms and who starts in each.
func (c *chooser) programme(p *place, people int) []*building {
	if len(p.buildings) > 0 {
		return c.settlement(p, people)
	}
	users := cmp.Or(people, int(p.Usual), 1)
	main := c.building(p, users, true)
	main.staff(people, true)
	all, sleepers := []*building{main}, people-main.admit()
	lacks := func(need string) bool {
		return people > 0 && (need != "sleep" || sleepers > 0) && !slices.ContainsFunc(all, func(b *building) bool { return b.meets(need) })
	}
	if lacks("sleep") && (len(main.rooms) > 1 || people > 4 || p.Open) {
		for left := sleepers; left > 0; left -= holds(c.place["lodgings"]) {
			all = append(all, c.building(c.place["lodgings"], min(left, holds(c.place["lodgings"])), true))
		}
	}
	// What is still lacking goes to where people sleep, or else beside the one room.
	for _, need := range []struct {
		name, room string
		users      int
	}{{"sleep", "dormitory", sleepers}, {"eat", "kitchen", people}, {"drink", "kitchen", people}} {
		if last := all[len(all)-1]; lacks(need.name) {
			if last.rooms[0].place.Open {
				last = &building{place: c.place[need.room]}
				all = append(all, last)
			}
			last.rooms = append(last.rooms, roomsOf(c.place[need.room], need.users)...)
		}
	}
	return all
}

func holds(p *place) int { return max(1, int(cmp.Or(p.Holds, 60))) }

func (b *building) meets(need string) bool {
	return slices.ContainsFunc(b.rooms, func(r *room) bool { return r.place.meets(need) && (need != "sleep" || r.place.inmate() == "") })
}

// admit moves patients into the wards, and the like, which are then furnished for so many. It returns how many it moved.
func (b *building) admit() (n int) {
	kept := map[string][]*room{}
	for _, r := range b.rooms {
		if role := r.place.inmate(); role != "" {
			kept[role] = append(kept[role], r)
		}
	}
	admitted := map[*room][]string{}
	for _, r := range b.rooms {
		var others []string
		for _, role := range r.roles {
			if rooms := kept[role]; len(rooms) > 0 {
				to := rooms[n%len(rooms)]
				admitted[to], n = append(admitted[to], role), n+1
			} else {
				others = append(others, role)
			}
		}
		r.roles = others
	}
	for r, roles := range admitted {
		r.roles, r.users = append(r.roles, roles...), len(roles)
	}
	return n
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
func (c *chooser) building(p *place, users int, livedIn bool) *building {
	b := &building{place: p}
	if p.isRoom() {
		if b.rooms = roomsOf(p, users); p.Open {
			b.rooms = []*room{{place: p, users: users}}
			return b
		}
	}
	for _, asleep := range []bool{false, true} {
		for _, count := range p.rooms {
			kind, n := c.place[count.name], users
			if kind.inmate() != "" && (!livedIn || kind.inmate() != p.crowd()) { // It stands ready, and empty.
				n = min(2, holds(kind))
			} else if asleep && !livedIn {
				continue
			}
			optional := count.n == 0 && !count.rest || c.old && kind.Period.Value == "modern"
			if kind.meets("sleep") == asleep && !kind.Open && (!optional || c.equips(kind)) {
				for range max(1, count.of(users, 0)) {
					b.rooms = append(b.rooms, roomsOf(kind, n)...)
				}
			}
		}
	}
	if len(b.rooms) == 0 {
		b.rooms = roomsOf(c.place["room"], 1)
	}
	return b
}

// staff gives each room the people who work in it, up to a number, and returns how many that is. With crowd, those
// whose count is rest make up the number.
func (b *building) staff(most int, crowd bool) (n int) {
	rest := cmp.Or(b.place.crowd(), append(slices.Clip(b.place.people), counted{name: "villager"})[0].name)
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
func (c *chooser) settlement(p *place, people int) []*building {
	population := cmp.Or(people, int(p.Usual), 1)
	all, home := []*building{c.building(c.place["square"], 1, false)}, c.place["home"]
	var roles []string
	workplaces := c.workplaces(p)
	for round, more := 0, true; more; round++ {
		more = false
		for _, count := range workplaces {
			kind := c.place[count.name]
			if count.rest {
				home = kind
			}
			if count.rest || round >= count.of(population, 0) || len(kind.buildings) > 0 {
				continue
			}
			users := max(1, min(int(kind.Usual), population))
			b := c.building(kind, users, false)
			// Where all are of one trade they are its staff. Others' crowds are the settlement's own people.
			oneTrade := !slices.ContainsFunc(kind.people, func(role counted) bool { return !role.rest }) && len(kind.needs) > 0
			if n := b.staff(users, oneTrade); len(roles)+n > max(3, 3*population/4) {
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
		b := c.building(home, n, true)
		if people > 0 {
			b.rooms[0].roles = roles[:n]
		}
		all, roles = append(all, b), roles[n:]
	}
	return all
}
