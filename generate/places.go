package generate

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// find gives the place that a word names: one of the rules', or the nearest of those above one of its senses.
func (r *rules) find(word string) (*place, error) {
	name := placeName(word)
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

func placeName(word string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return r == ' ' || r == '_' || r == '-' }), "_")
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
		if p.Usual > 0 && len(p.concepts) > 0 || !p.isBuiltin() {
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

// saysOld reports whether the words for a place put it in an earlier age, as "wild west town" does.
func saysOld(words string) bool {
	return slices.ContainsFunc(wordsOf(words), func(word string) bool {
		return slices.Contains([]string{"medieval", "ancient", "fantasy", "viking", "pirate", "west", "western", "frontier", "victorian"}, word)
	})
}

// inPeriod gives a place as it is in the level's period: in an old one, old_town stands for town. A built-in entry
// never displaces a designer's.
func (c *chooser) inPeriod(p *place) *place {
	old := c.place["old_"+p.Name.Value]
	if !c.old || old == nil || old.isBuiltin() && !p.isBuiltin() {
		return p
	}
	own := *old
	own.name, own.Name = p.name, p.Name
	return &own
}

// equips reports whether the kit has its own asset for all that a place needs.
func (k *kit) equips(p *place) bool {
	return !slices.ContainsFunc(p.needs, func(need counted) bool { return len(k.covered[k.placement[need.name]]) == 0 })
}

// workplaces lists a settlement's buildings, and first those of which the kit has a model, such as a church or a jail.
func (k *kit) workplaces(p *place) []counted {
	buildings := k.lookUp([]world.Text{{Value: "building.n.01"}, {Value: "establishment.n.04"}, {Value: "workplace.n.01"}, {Value: "station.n.01"}})
	var modelled []string
	for _, t := range k.things {
		if !t.is(k.placement["scenery"]) || t.doubtful || nearest(t.lineage, buildings) == far {
			continue
		}
		kind := slices.MinFunc(k.places, func(a, b *place) int { return nearest(t.lineage, a.concepts) - nearest(t.lineage, b.concepts) })
		staffed := slices.ContainsFunc(kind.people, func(c counted) bool { return c.name != "villager" })
		if staffed && kind.name != "building" && nearest(t.lineage, kind.concepts) < far && !slices.Contains(modelled, kind.name) {
			modelled = append(modelled, kind.name)
		}
	}
	list := slices.Clone(p.buildings)
	for _, name := range modelled {
		if p.isBuiltin() && !slices.ContainsFunc(list, func(c counted) bool { return c.name == name }) {
			list = append(list, counted{name: name, n: 1})
		}
	}
	slices.SortStableFunc(list, func(a, b counted) int {
		return b2i(slices.Contains(modelled, b.name)) - b2i(slices.Contains(modelled, a.name))
	})
	return list
}
