package generate

import (
	"cmp"
	"embed"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kbd/kbd/internal/base/lists"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

//go:embed rules
var ruleFiles embed.FS

// embedded reads one of the built-in files of rules.
func embedded(name string) *world.File {
	data, _ := ruleFiles.ReadFile("rules/" + name + ".yaml") // It is there.
	f, err := world.Parse("<generate>/"+name+".yaml", data)
	if err != nil {
		panic("generate: the embedded rules are broken: " + err.Error())
	}
	return f
}

var builtinRules = sync.OnceValue(func() world.File {
	return world.File{Placements: embedded("placements").Placements, Places: embedded("places").Places, Filters: embedded("filters").Filters}
})

// The words of a placement's keys on, against and mix.
const (
	onFloor   = "floor"
	onWall    = "wall"
	onCeiling = "ceiling"
	onSurface = "surface"
	nothing   = "nothing"
	corner    = "corner"
	back      = "back"
	mixAlike  = "alike"
	mixAll    = "all"
)

// A placement is a compiled [world.Placement].
type placement struct {
	*world.Placement
	name     string
	concepts []kb.Concept
	on       string   // One of the words above. It is onSurface if hosts are named.
	hosts    []string // With none, any surface will do.
}

// names reports whether a list names the placement, which may be nil.
func names(list []world.Text, p *placement) bool {
	return p != nil && slices.ContainsFunc(list, func(t world.Text) bool { return t.Value == p.name })
}

// A place is a compiled [world.Place], with what it inherits.
type place struct {
	world.Place
	name string
	// concepts are its own, and belongs adds those that it is like.
	concepts, belongs                    []kb.Concept
	buildings, rooms, needs, has, people []counted
}

func (p *place) meets(need string) bool { return slices.Contains(values(p.Meets), need) }

// crowd is the role whose count is rest, or "".
func (p *place) crowd() string {
	if i := slices.IndexFunc(p.people, func(c counted) bool { return c.rest }); i >= 0 {
		return p.people[i].name
	}
	return ""
}

// inmate is the role for which its beds are kept, as a ward's are for patients, or "" if they are for anyone.
func (p *place) inmate() string {
	if role := p.crowd(); p.meets("sleep") && role != "villager" {
		return role
	}
	return ""
}

func (p *place) isBuiltin() bool { return strings.HasPrefix(p.Name.Pos.File, "<generate>") }

// isRoom reports whether it has furniture of its own, and isn't only made of other places.
func (p *place) isRoom() bool {
	return len(p.rooms)+len(p.buildings) == 0 || len(p.needs)+len(p.has) > 0
}

// counted is a name with a count.
type counted struct {
	name       string
	n          float64
	each, rest bool
	perArea    bool
}

// maxCount is the most that a count comes to.
const maxCount = 200

// of works the count out, for a place of so many people and square metres.
func (c counted) of(people int, area float64) int {
	switch {
	case c.each:
		return min(maxCount, int(math.Ceil(c.n*float64(people)-1e-9)))
	case c.perArea:
		return min(maxCount, int(math.Round(c.n*area)))
	}
	return int(c.n)
}

// rules are a designer's placements, places and filters, and after them the built-in ones that those don't replace.
type rules struct {
	taxonomy   *kb.Taxonomy
	placements []*placement
	places     []*place
	filters    []*world.Filter
	placement  map[string]*placement
	place      map[string]*place
	scatters   map[*world.FilterStep][]counted
	problems   world.Problems
}

func overlaid[T any](own, builtin []T, name func(T) world.Text) (all []T, allNames []string) {
	for _, item := range slices.Concat(own, builtin) {
		if !slices.Contains(allNames, name(item).Value) {
			all, allNames = append(all, item), append(allNames, name(item).Value)
		}
	}
	return all, allNames
}

func compileRules(t *kb.Taxonomy, own *world.File) (*rules, error) {
	const maxRules = 2000
	if n := len(own.Placements) + len(own.Places) + len(own.Filters); n > maxRules {
		return nil, own.Pos.Errorf("there are %d placements, places and filters, and the limit is %d", n, maxRules)
	}
	r := &rules{taxonomy: t, placement: map[string]*placement{}, place: map[string]*place{}, scatters: map[*world.FilterStep][]counted{}}
	builtin := builtinRules()
	placements, placementNames := overlaid(own.Placements, builtin.Placements, func(p *world.Placement) world.Text { return p.Name })
	places, placeNames := overlaid(own.Places, builtin.Places, func(p *world.Place) world.Text { return p.Name })
	r.filters, _ = overlaid(own.Filters, builtin.Filters, func(f *world.Filter) world.Text { return f.Name })
	for _, p := range placements {
		r.addPlacement(p, placementNames, placeNames)
	}
	for _, p := range places {
		r.addPlace(p, places, placementNames, placeNames)
	}
	var attributes []string
	for _, a := range own.Attributes {
		attributes = append(attributes, a.Name.Value)
	}
	for i, f := range r.filters {
		if _, err := time.Parse("15:04", f.Starts.Value); err != nil && f.Starts.IsSet() {
			r.problems.Addf(f.Starts.Pos, "starts is a time of day, such as 22:00, not %q", f.Starts.Value)
		}
		for _, step := range f.Steps {
			for _, a := range step.Set {
				if i < len(own.Filters) {
					r.known("attribute", attributes, a.Name)
				}
			}
			r.known("placement", placementNames, step.For...)
			r.known("place", placeNames, step.In...)
			r.scatters[step] = r.counts("placement", placementNames, step.Scatter)
			if chance := number(step.Chance, 1); !(chance >= 0 && chance <= 1) {
				r.problems.Addf(step.Chance.Pos, "a chance is a number from 0 to 1, not %q", step.Chance.Value)
			}
		}
	}
	return r, r.problems.Err()
}

func (r *rules) addPlacement(from *world.Placement, placementNames, placeNames []string) {
	p := &placement{Placement: from, name: from.Name.Value, concepts: r.lookUp(from.Concepts), on: onFloor}
	for _, on := range from.On {
		if slices.Contains([]string{onFloor, onWall, onCeiling, onSurface, nothing}, on.Value) {
			p.on = on.Value
		} else {
			r.known("placement", placementNames, on)
			p.on, p.hosts = onSurface, append(p.hosts, on.Value)
		}
	}
	r.known("placement", placementNames, slices.Concat(p.Or, p.Around, p.Before, p.Beside, p.Over, p.Facing)...)
	r.known("place", placeNames, p.Places...)
	r.known("word for against", []string{onWall, corner, back, nothing}, p.Against)
	r.known("word for mix", []string{"none", mixAlike, mixAll}, p.Mix)
	r.within(p.Name, "clearance, gap, behind and holds", 20, p.Clearance, p.Gap, p.Behind, p.Holds)
	for _, pattern := range p.Assets {
		if _, err := path.Match(pattern.Value, ""); err != nil {
			r.problems.Addf(pattern.Pos, "the pattern %q: %v", pattern.Value, err)
		}
	}
	r.placements, r.placement[p.name] = append(r.placements, p), p
}

func (r *rules) addPlace(from *world.Place, all []*world.Place, placementNames, placeNames []string) {
	p := &place{Place: *from, name: from.Name.Value, concepts: r.lookUp(from.Concepts)}
	r.known("place", placeNames, from.Is)
	for parent, depth := from, 0; parent.Is.IsSet(); depth++ {
		i := slices.IndexFunc(all, func(other *world.Place) bool { return other.Name.Value == parent.Is.Value })
		if depth > len(all) {
			r.problems.Addf(from.Is.Pos, "%s is itself, by way of is", p.name)
		}
		if i < 0 || depth > len(all) {
			break
		}
		parent = all[i]
		p.inherit(parent)
	}
	p.belongs = slices.Concat(p.concepts, r.lookUp(p.Like))
	p.buildings, p.rooms = r.counts("place", placeNames, p.Buildings), r.counts("place", placeNames, p.Rooms)
	p.needs, p.has = r.counts("placement", placementNames, p.Needs), r.counts("placement", placementNames, p.Has)
	p.people = r.counts("", nil, p.People)
	r.known("need", []string{"eat", "drink", "sleep"}, p.Meets...)
	r.known("period", []string{"old", "modern"}, p.Period)
	r.within(p.Name, "usual, holds and area", MaxPeople, p.Usual, p.Holds, p.Area)
	r.places, r.place[p.name] = append(r.places, p), p
}

func (p *place) inherit(parent *world.Place) {
	added := func(own, more []world.Entry) []world.Entry {
		all, _ := overlaid(own, more, func(e world.Entry) world.Text { return e.Name })
		return all
	}
	p.Needs, p.Has, p.Like = added(p.Needs, parent.Needs), added(p.Has, parent.Has), slices.Concat(p.Like, parent.Like)
	if parent.Is.IsSet() { // What belongs in a shop belongs in a bakery. Everything is in some room.
		p.Like = slices.Concat(p.Like, parent.Concepts)
	}
	p.Buildings, p.Rooms, p.People = lists.OrElse(p.Buildings, parent.Buildings), lists.OrElse(p.Rooms, parent.Rooms), lists.OrElse(p.People, parent.People)
	p.Meets, p.Floor, p.Period = lists.OrElse(p.Meets, parent.Meets), lists.OrElse(p.Floor, parent.Floor), cmp.Or(p.Period, parent.Period)
	p.Usual, p.Holds, p.Area, p.Open = cmp.Or(p.Usual, parent.Usual), cmp.Or(p.Holds, parent.Holds), cmp.Or(p.Area, parent.Area), p.Open || parent.Open
}

var countForm = regexp.MustCompile(`^(\d+(?:\.\d+)?)(?: +(each)| +per +(\d+(?:\.\d+)?) *m[2²])?$`)

// counts reads names with counts. With no known names, any will do.
func (r *rules) counts(sort string, known []string, entries []world.Entry) (list []counted) {
	const most = 100
	for _, e := range entries {
		if known != nil {
			r.known(sort, known, e.Name)
		}
		c, m := counted{name: e.Name.Value, rest: e.Value.Value == "rest"}, countForm.FindStringSubmatch(cmp.Or(e.Value.Value, "1"))
		if m != nil {
			c.n, c.each, c.perArea = number(world.Text{Value: m[1]}, 0)/number(world.Text{Value: m[3]}, 1), m[2] != "", m[3] != ""
		}
		if !c.rest && (m == nil || !(c.n <= most)) {
			r.problems.Addf(e.Name.Pos, "the count of %s is %q; write a number up to %d, or one such as 0.5 each or 1 per 10 m2", c.name, e.Value.Value, most)
		}
		list = append(list, c)
	}
	return list
}

func (r *rules) known(sort string, known []string, given ...world.Text) {
	for _, name := range given {
		if name.IsSet() && !slices.Contains(known, name.Value) {
			r.problems.AddUnknown(sort, name, known)
		}
	}
}

func (r *rules) within(name world.Text, keys string, most float64, numbers ...float64) {
	if slices.Min(numbers) < 0 || slices.Max(numbers) > most {
		r.problems.Addf(name.Pos, "the %s of %s are from 0 to %v", keys, name.Value, most)
	}
}

func (r *rules) lookUp(ids []world.Text) (concepts []kb.Concept) {
	for _, id := range ids {
		if c, ok := r.taxonomy.Lookup(id.Value); ok {
			concepts = append(concepts, c)
		} else {
			r.problems.Addf(id.Pos, "unknown concept %q", id.Value)
		}
	}
	return concepts
}

// lineage gives the distance to a concept from itself and from each that is above it.
func (r *rules) lineage(c kb.Concept) map[kb.Concept]int {
	distances := map[kb.Concept]int{c: 0}
	for _, a := range r.taxonomy.Ancestors(c) {
		if _, seen := distances[a.Concept]; !seen {
			distances[a.Concept] = a.Distance
		}
	}
	return distances
}

const far = 1000

// nearest is the least distance in a lineage to any of some concepts, or far.
func nearest(lineage map[kb.Concept]int, concepts []kb.Concept) int {
	least := far
	for _, c := range concepts {
		if d, ok := lineage[c]; ok {
			least = min(least, d)
		}
	}
	return least
}

// placementsOf lists the placements that cover a thing most closely.
func (r *rules) placementsOf(t *thing) (best []*placement) {
	least, isPerson := far, nearest(t.lineage, r.placement["person"].concepts) < far
	for _, p := range r.placements {
		rank := nearest(t.lineage, p.concepts)
		switch {
		case slices.ContainsFunc(p.Assets, func(pattern world.Text) bool { return matches(pattern.Value, t.name) }):
			rank = -3 * far
		case t.character && p.on != nothing && !slices.ContainsFunc(p.concepts, r.isBeing):
			continue
		case len(p.Words) == 0:
		case !t.hasWord(values(p.Words)...) || rank == far && (len(p.concepts) > 0 || isPerson):
			continue
		case p.on == nothing:
			rank = -2 * far
		default:
			rank = -far
		}
		if rank < least {
			least, best = rank, nil
		}
		if rank == least && rank < far {
			best = append(best, p)
		}
	}
	return best
}

// isBeing reports whether a concept is of people, animals or robots.
func (r *rules) isBeing(c kb.Concept) bool {
	file := r.taxonomy.LexFile(c)
	return file == "noun.person" || file == "noun.animal" || slices.Contains([]string{"person.n.01", "animal.n.01", "automaton.n.02"}, r.taxonomy.ID(c))
}

// matches reports whether a pattern fits an asset's path, its file's name or that without its extensions.
func matches(pattern, asset string) bool {
	return slices.ContainsFunc([]string{asset, path.Base(asset), stem(asset)}, func(name string) bool {
		ok, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name)) // It has been checked.
		return ok
	})
}

func values(list []world.Text) (out []string) {
	for _, t := range list {
		out = append(out, t.Value)
	}
	return out
}

// number reads a number, which is NaN if the text is none.
func number(t world.Text, absent float64) float64 {
	if !t.IsSet() {
		return absent
	}
	v, err := strconv.ParseFloat(t.Value, 64)
	if err != nil {
		return math.NaN()
	}
	return v
}

// unknown is the error for a name that is none of the known ones. It lists them, nearest first.
func unknown(sort, name string, known []string) error {
	known = slices.Clone(known)
	slices.SortStableFunc(known, func(a, b string) int { return edits(name, a) - edits(name, b) })
	return fmt.Errorf("unknown %s %.80q; the nearest are %s", sort, name, strings.Join(known[:min(len(known), 5)], ", "))
}
