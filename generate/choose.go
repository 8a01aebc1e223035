package generate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/kbd/kbd/world"
)

// A choice is a thing that is to be placed by a placement.
type choice struct {
	*thing
	rule *placement
	// as is the concept that it is given, if it stands in for something else.
	as string
	// role is what a person is cast as.
	role string
}

// A chooser picks things from the kit for one level.
type chooser struct {
	*kit
	random *rand.Rand
	// old is set if placeholders should be of an earlier age.
	old bool
	// style is the kit that is preferred, where there are several.
	style string
	// tried has the doubtful things that have had their one turn.
	tried map[*thing]bool
}

// candidates lists the kit's things for a placement or, if it has none, those that can stand in. fits may be nil.
func (c *chooser) candidates(rule *placement, fits func(*thing) bool) (list []choice) {
	for i, name := range append([]world.Text{{Value: rule.name}}, rule.Or...) {
		from := c.placement[name.Value]
		for _, t := range c.covered[from] {
			spoilt := t.spoilt() && from.name != "litter" && (!from.Listed || !t.hasWord(values(from.Words)...))
			if spoilt || t.hangs && rule.on == onFloor || i > 0 && t.tainted || fits != nil && !fits(t) {
				continue
			}
			pick := choice{thing: t, rule: rule}
			if from.on == onSurface && rule.on == onFloor { // A microwave does for a stove, and stays on its counter.
				pick.rule = from
			} else if i > 0 && len(rule.concepts) > 0 && nearest(t.lineage, rule.concepts) == far {
				pick.as = c.taxonomy.ID(rule.concepts[0])
			}
			list = append(list, pick)
		}
		if len(list) > 0 {
			break
		}
	}
	return list
}

// placeholder gives what marks the place of a thing that the kit lacks.
func (c *chooser) placeholder(rule *placement) choice {
	name := rule.name
	if len(rule.Placeholder) > 0 {
		if name = rule.Placeholder[0].Value; c.old {
			name = rule.Placeholder[len(rule.Placeholder)-1].Value
		}
	}
	pick := choice{thing: c.word(name), rule: rule}
	if misread := name == rule.name && nearest(pick.lineage, rule.concepts) == far; (pick.concept == "" || misread) && len(rule.concepts) > 0 {
		pick.as = c.taxonomy.ID(rule.concepts[0])
	}
	return pick
}

// best picks one of the most fitting for a place, by chance: a plain one of the usual size that belongs there. The
// spread is how far behind the best the others may be.
func (c *chooser) best(list []choice, p *place, spread float64) choice {
	var pick choice
	least := math.Inf(1)
	for _, candidate := range list {
		cost := 0.35*float64(len(candidate.words)) + 0.3*candidate.size.misfit(candidate.usual()) + spread*c.random.Float64()
		if candidate.as != "" { // The same one stands in throughout: that which is most like the real thing.
			cost = 0.5*float64(len(candidate.words)) + candidate.size.misfit(c.placeholder(candidate.rule).size)
		}
		if candidate.rule.name == "stove" && candidate.is(c.placement["fireplace"]) && !c.old {
			cost += 5
		}
		if len(candidate.rule.Around) > 0 && !candidate.rule.Backed {
			cost += 0.45
		}
		if candidate.Kit != c.style {
			cost++
		}
		if candidate.rule.Gap > 0.5 { // They stand in rows, and so had better be narrow.
			cost += 0.8 * candidate.size.w
		}
		if c.namesAnother(candidate.thing, p) {
			cost++
		}
		if !candidate.belongsIn(p) {
			cost += 0.5
		}
		if candidate.rule.Holds > 0 && !candidate.flat {
			cost += 0.3
		}
		if cost < least {
			pick, least = candidate, cost
		}
	}
	return pick
}

// namesAnother reports whether a thing's name says that it is for another room than this, as bathroom_cabinet does.
func (c *chooser) namesAnother(t *thing, p *place) bool {
	return slices.ContainsFunc(t.words, func(word string) bool {
		other := c.place[word]
		return other != nil && word != "room" && len(other.concepts) > 0 && len(other.rooms) == 0 && !slices.Contains(p.belongs, other.concepts[0])
	})
}

// series gives a function that picks a room's things for one placement, as alike as that asks.
func (c *chooser) series(list []choice, p *place) func() choice {
	first := c.best(list, p, 1)
	switch first.rule.Mix.Value {
	case mixAll:
		return func() choice { return c.best(list, p, 3) }
	case mixAlike:
		list = slices.DeleteFunc(slices.Clone(list), func(other choice) bool {
			return other.Kit != first.Kit || math.Abs(other.size.w/first.size.w-1)+math.Abs(other.size.d/first.size.d-1) > 0.05
		})
		return func() choice { return c.best(list, p, 1.5) }
	}
	return func() choice { return first }
}

// chooseStyle prefers the kit that has most that belongs in some places, or is named after one.
func (c *chooser) chooseStyle(places ...*place) {
	scores := map[string]float64{}
	for _, t := range c.things {
		if slices.ContainsFunc(places, t.belongsIn) && t.traits.Solid && !t.is(c.placement["person"]) {
			scores[t.Kit]++
		}
		if slices.Contains(wordsOf(t.Kit), places[0].name) || places[0].Period.Value == "old" && t.is(c.placement["wall_torch"]) {
			scores[t.Kit] += 100
		}
	}
	for _, t := range c.things {
		if scores[t.Kit] > scores[c.style] {
			c.style = t.Kit
		}
	}
}

// floorFor picks the tile for a place's floor, or nil for ground that is left as it is.
func (c *chooser) floorFor(p *place) *thing {
	if p.Open && len(p.Floor) == 0 {
		return nil
	}
	words := values(p.Floor)
	rank := func(t *thing) float64 {
		i := slices.IndexFunc(words, func(word string) bool { return t.hasWord(word) })
		if i < 0 {
			i = len(words) + 1
			if p.Open || t.hasWord("road", "path", "soil", "dirt", "grass", "sidewalk") {
				return far
			}
		}
		cost := float64(i) + 0.45*float64(len(t.words)) + 0.3*math.Abs(math.Log(t.size.w/3)) + 2*math.Abs(math.Log(t.size.w/t.size.d))
		if t.Kit != c.style {
			cost += 1.5
		}
		if t.Shape != nil { // What sticks up from it would stick into the furniture.
			cost += 10 * (t.Shape.Max[1] - t.pivot[1]) * t.scale
		}
		return cost
	}
	list := c.candidates(c.placement["floor"], func(t *thing) bool {
		return t.size.h < 0.3*t.size.w && t.size.w > 0.4 && rank(t) < far || t.Shape == nil && rank(t) < far
	})
	if len(list) > 0 {
		return slices.MinFunc(list, func(a, b choice) int { return cmp.Compare(rank(a.thing), rank(b.thing)) }).thing
	} else if p.Open {
		return c.word(words[0])
	}
	return c.word("floor")
}
