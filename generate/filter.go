package generate

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/world"
)

func (r *rules) filterNames() (list []string) {
	for _, f := range r.filters {
		list = append(list, f.Name.Value)
	}
	slices.Sort(list)
	return list
}

// filter finds one by its name, in which spaces and articles don't count: "after a feast" is after_feast.
func (r *rules) filter(name string) *world.Filter {
	words := func(name string) []string {
		return slices.DeleteFunc(wordsOf(name), func(word string) bool { return word == "the" || word == "an" })
	}
	for _, exact := range []bool{true, false} {
		for _, f := range r.filters {
			if f.Name.Value == name || !exact && slices.Equal(words(f.Name.Value), words(name)) {
				return f
			}
		}
	}
	return nil
}

// apply carries a filter's steps out.
func (e *existing) apply(filter *world.Filter) {
	if filter.Starts.IsSet() {
		day := entry{{"start", filter.Starts.Value}}
		if e.file.Day != nil && e.file.Day.Length.IsSet() && !e.file.Day.Length.Pos.InStd() {
			day = slices.Insert(day, 0, field{"length", e.file.Day.Length.Value})
		}
		e.set(day, "day")
	}
	for _, step := range filter.Steps {
		chosen := map[*piece]bool{}
		covers := func(r *room) bool {
			return len(step.In) == 0 || r != nil && slices.Contains(values(step.In), r.place.Name.Value)
		}
		for _, p := range e.pieces {
			inst := e.own[p.id]
			meant := len(step.For) == 0 || slices.ContainsFunc(step.For, func(name world.Text) bool { return p.is(e.placement[name.Value]) })
			if inst == nil || inst.Grid != nil || p.removed || !meant || !covers(p.room) || e.random.Float64() >= number(step.Chance, 1) {
				continue
			}
			if chosen[p] = true; step.Remove {
				e.remove(p)
			}
			if len(step.Variant) > 0 && inst.Asset.IsSet() {
				e.vary(p, values(step.Variant))
			}
			for _, a := range step.Set {
				if _, has := e.classes[p.id].Attributes[a.Name.Value]; has {
					p.attributes, p.edited = append(p.attributes, a), true
				}
			}
		}
		for _, r := range e.rooms {
			if len(step.Scatter) > 0 && covers(r) && e.isIndoors(r) {
				e.scatter(r, step, chosen)
			}
		}
	}
}

// isIndoors reports whether a space has an extent, and no other space within it.
func (e *existing) isIndoors(r *room) bool {
	return r.inner.w() > 1 && r.inner.d() > 1 && r.inner.area() < 10_000 &&
		!slices.ContainsFunc(e.rooms, func(other *room) bool {
			return other != r && other.bounds.area() > 0 && r.bounds.grown(-0.5).contains(other.bounds)
		})
}

// remove takes a piece away with what stands on it, unless the level needs it.
func (e *existing) remove(p *piece) bool {
	if p.old && (e.holds[p.id] || e.own[p.id] == nil) || slices.ContainsFunc(p.load, func(top *piece) bool { return !top.removed && !e.remove(top) }) {
		return false
	}
	if p.removed = true; p.room != nil {
		p.room.pieces = slices.DeleteFunc(p.room.pieces, func(other *piece) bool { return other == p })
	}
	return true
}

// vary makes a piece the likest of the kit's things that has one of some words in its name, if that fits.
func (e *existing) vary(p *piece, words []string) {
	if p.hasWord(words...) || p.concept == "" || p.joins != nil || p.floor != nil {
		return
	}
	unlike := func(t *thing) float64 {
		shared := slices.DeleteFunc(slices.Clone(t.words), func(word string) bool { return !slices.Contains(p.words, word) })
		return t.size.misfit(p.size) + 0.3*float64(len(t.words)+len(p.words)-2*len(shared))
	}
	variants := slices.DeleteFunc(slices.Clone(e.things), func(t *thing) bool {
		// The suggester may read table_broken otherwise than table, but the name says that it is the same thing.
		extends := len(t.words) == len(p.words)+1 && !slices.ContainsFunc(p.words, func(word string) bool { return !slices.Contains(t.words, word) })
		alike := t.concept == p.concept && e.ruleFor(t).on == p.rule.on && (!e.isWall(p) || slices.Equal(t.placements, p.placements))
		return t.Kit != p.Kit || !t.hasWord(words...) || !extends && !alike || unlike(t) > 2.6
	})
	if len(variants) == 0 {
		return
	}
	t := slices.MinFunc(variants, func(a, b *thing) int { return cmp.Compare(unlike(a), unlike(b)) })
	next := *p
	if next.thing = t; t.concept != p.concept {
		next.as = p.concept
	}
	// Furniture is squeezed onto the floor that it had, so that every way stays open.
	if !e.isWall(p) {
		if next.extent = t.size; p.rule.on == onFloor {
			next.extent.w, next.extent.d = min(t.size.w, p.extent.w), min(t.size.d, p.extent.d)
		}
		next.box = boxOf(&next)
		if p.room == nil || p.host != nil && p.y > p.host.y && !p.host.box.contains(next.box) || p.rule.on == onWall && t.size.d != p.size.d ||
			slices.ContainsFunc(p.room.pieces, func(other *piece) bool { return other != p && other.host != p && other.overlaps(&next) }) {
			return
		}
		if (!t.flat || t.size.h != p.extent.h) && slices.ContainsFunc(p.load, func(top *piece) bool { return !top.removed && !e.remove(top) }) {
			return
		}
	}
	next.edited = true
	*p = next
}

// scatter strews a step's things over the chosen pieces of a room or, if it names none, over the floor.
func (e *existing) scatter(r *room, step *world.FilterStep, chosen map[*piece]bool) {
	f := newFurnisher(e.chooser, r)
	for _, count := range e.scatters[step] {
		rule := e.placement[count.name]
		list := e.candidates(rule, nil)
		for i, c := range list { // A heap of rubble that would fill the room is strewn as small ones.
			if k := 0.8 / c.size.longest(); k < 0.66 && c.scale > 0 {
				list[i].thing = new(*c.thing)
				list[i].size, list[i].scale = c.size.times(k).rounded(), c.scale*k
			}
		}
		if len(list) == 0 && len(step.For) == 0 && rule.on == onFloor {
			list = []choice{e.placeholder(rule)}
		} else if len(list) == 0 {
			continue
		}
		next := e.series(list, r.place)
		if len(step.For) == 0 {
			for range count.of(r.users, r.inner.area()) {
				f.strew(item{choice: next()})
			}
			continue
		}
		for _, host := range r.pieces {
			for range count.of(r.users, host.box.area()) * b2i(chosen[host]) {
				f.putOnSurface(item{choice: next()}, []*piece{host})
			}
		}
	}
}

// rewrite edits the entry of a piece that a filter has changed.
func (e *existing) rewrite(p *piece) {
	if inst := e.own[p.id]; inst.Asset.IsSet() && inst.Asset.Value != p.name {
		e.set(p.name, "instances", p.id, "asset")
		if p.as != "" || e.out.pinned[p.thing] {
			e.set(cmp.Or(p.as, p.concept), "instances", p.id, "concept")
		}
		if len(inst.Extent) > 0 || p.extent != p.size {
			e.set(e.out.extent(p.extent), "instances", p.id, "extent")
		}
	} else {
		delete(e.out.used, p.thing)
	}
	for _, a := range p.attributes {
		e.set(a.Value.Value, "instances", p.id, "attributes", a.Name.Value)
	}
}
