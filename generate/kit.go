package generate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// A thing is an asset, with what it is and how large.
type thing struct {
	Asset
	name       string
	words      []string
	concept    string // Empty if nothing is known of it.
	lineage    map[kb.Concept]int
	traits     affordance.Traits
	places     []kb.Concept // Those of its traits.
	portable   bool
	placements []*placement
	// placeholder is set if the kit has no such thing.
	placeholder bool
	// character is set for a person, a robot or a creature, which is never a prop.
	character bool
	// doubtful is set if its name may well mean something else. It is then an ornament, once at most.
	doubtful bool
	// tainted is set if it holds what isn't food or drink, as a barrel of fuel does. It stands in for nothing.
	tainted bool
	drawing
}

func (t *thing) usual() size { return size{t.traits.Size[0], t.traits.Size[2], t.traits.Size[1]} }

func (t *thing) is(p *placement) bool { return slices.Contains(t.placements, p) }

// hasWord reports whether the name has one of some words, or joins a long one to another, as archedwindow does.
func (t *thing) hasWord(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		word = strings.ToLower(word)
		return slices.ContainsFunc(t.words, func(own string) bool {
			return own == word || len(word) > 5 && (strings.HasSuffix(own, word) || strings.HasPrefix(own, word))
		})
	})
}

// spoilt reports whether only a filter should place it.
func (t *thing) spoilt() bool {
	return t.hasWord("trash", "cracked", "damaged", "ruined", "weeds", "dead") || slices.ContainsFunc(t.traits.States, func(state string) bool {
		return slices.Contains([]string{"broken", "dirty", "spoiled", "poisonous", "burnt"}, state)
	})
}

// belongsIn reports whether the suggester or a placement says that it is at home in a place.
func (t *thing) belongsIn(p *place) bool {
	if slices.ContainsFunc(t.places, func(c kb.Concept) bool { return slices.Contains(p.belongs, c) }) {
		return true
	}
	return slices.ContainsFunc(t.placements, func(own *placement) bool {
		return slices.ContainsFunc(own.Places, func(name world.Text) bool { return name.Value == p.name })
	})
}

// stem is an asset's name without its folders and extensions.
func stem(name string) string {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	return cmp.Or(extensions.ReplaceAllString(name, ""), name)
}

var (
	extensions = regexp.MustCompile(`(\.[A-Za-z][A-Za-z0-9]{1,5})+$`)
	wordForm   = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)
)

// wordsOf cuts a name into lower-case words, less those of one letter.
func wordsOf(name string) (words []string) {
	for _, word := range wordForm.FindAllString(stem(name), 16) {
		if len(word) > 1 {
			words = append(words, strings.ToLower(word))
		}
	}
	return words
}

func edits(a, b string) int {
	n, _ := textfile.Edits(strings.ToLower(a[:min(len(a), 64)]), b[:min(len(b), 64)])
	return n
}

// A kit is all the things that a level may use.
type kit struct {
	*rules
	suggester *affordance.Suggester
	things    []*thing
	named     map[string]*thing
	// covered lists the things of each placement, and words has what single words name.
	covered map[*placement][]*thing
	words   map[string]*thing
	// modern is set if it has appliances or electronics, and builtin if it is the built-in names.
	modern, builtin bool
	// failure is the first error of the knowledge base.
	failure error
}

func newKit(r *rules, s *affordance.Suggester, assets []Asset) (*kit, error) {
	if len(assets) > MaxAssets {
		return nil, fmt.Errorf("there are %d assets, and the limit is %d; give the folders that this place needs", len(assets), MaxAssets)
	}
	k := &kit{rules: r, suggester: s, named: map[string]*thing{}, covered: map[*placement][]*thing{}, words: map[string]*thing{}}
	assets, err := distinct(assets)
	if err != nil {
		return nil, err
	}
	byKit := map[string][]*thing{}
	for _, a := range assets {
		t := k.read(a, "")
		k.things, k.named[t.name], byKit[a.Kit] = append(k.things, t), t, append(byKit[a.Kit], t)
	}
	// The largest kit comes first. Another whose scale seems near to its own is taken to be made to match.
	first := 0.0
	for _, name := range slices.SortedFunc(maps.Keys(byKit), func(a, b string) int { return cmp.Or(len(byKit[b])-len(byKit[a]), cmp.Compare(a, b)) }) {
		scale := k.scaleOf(byKit[name])
		if first = cmp.Or(first, scale); math.Abs(scale/first-1) < 0.2 {
			scale = first
		}
		k.measure(byKit[name], scale)
	}
	machines := r.lookUp([]world.Text{{Value: "home_appliance.n.01"}, {Value: "electronic_equipment.n.01"}, {Value: "computer.n.01"}, {Value: "motor_vehicle.n.01"}})
	ovens := r.placement["stove"]
	for _, t := range k.things {
		for _, p := range t.placements {
			k.covered[p] = append(k.covered[p], t)
		}
		k.modern = k.modern || nearest(t.lineage, machines) < far && !t.is(ovens) && k.ruleFor(t).on != nothing
	}
	return k, k.failure
}

// distinct sorts assets and checks them. Of a model that a kit has in several formats, it keeps the best.
func distinct(assets []Asset) (kept []Asset, err error) {
	rank := func(a Asset) int {
		if a.Shape == nil {
			return 3
		}
		return 2 - max(0, slices.Index([]string{".obj", ".gltf", ".glb"}, strings.ToLower(path.Ext(a.Name))))
	}
	assets = slices.Clone(assets)
	slices.SortStableFunc(assets, func(a, b Asset) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name, b.Name)) })
	seen, formats := map[string]bool{}, map[[2]string]string{}
	for _, a := range assets {
		if a.Name = cleanName(a.Name); a.Name == "" {
			continue
		}
		if err := a.check(); err != nil {
			return nil, err
		}
		model, format := [2]string{a.Kit, strings.ToLower(stem(a.Name))}, strings.ToLower(path.Ext(a.Name))
		if first, ok := formats[model]; !seen[a.Name] && (!ok || first == format) {
			seen[a.Name], formats[model], kept = true, format, append(kept, a)
		}
	}
	slices.SortFunc(kept, func(a, b Asset) int { return cmp.Compare(a.Name, b.Name) })
	return kept, nil
}

func (a Asset) check() error {
	if a.Shape == nil {
		return nil
	}
	for i, lo := range a.Shape.Min {
		if hi := a.Shape.Max[i]; !(lo <= hi && lo >= -1e9 && hi <= 1e9) || a.Shape.Min == a.Shape.Max {
			return fmt.Errorf("%.200s: its bounds have no size, or its min is above its max, or they pass 10⁹", a.Name)
		}
	}
	if n := len(a.Shape.Tops); n != 0 && n != cells*cells || slices.ContainsFunc(a.Shape.Tops, math.IsNaN) {
		return fmt.Errorf("%.200s: its tops are %d numbers, or none", a.Name, cells*cells)
	}
	return nil
}

// read asks the suggester what an asset is. With a concept, it is taken for that.
func (k *kit) read(a Asset, concept string) *thing {
	t := &thing{Asset: a, name: a.Name, words: wordsOf(a.Name)}
	s, err := k.suggester.Suggest(affordance.Query{Name: a.Name, Concept: concept, Actions: []string{"pick_up"}})
	if k.failure = cmp.Or(k.failure, err); s.Concept == nil || s.Traits == nil {
		if a.Shape != nil && a.Shape.Rigged && concept == "" && err == nil { // A character's name is often only a name.
			return k.read(a, "person.n.01")
		}
		t.traits = affordance.Traits{Size: [3]float64{0.5, 0.5, 0.5}, Rests: onFloor}
	} else {
		c, _ := k.taxonomy.Lookup(s.Concept.ID)
		t.concept, t.lineage, t.traits = s.Concept.ID, k.lineage(c), *s.Traits
		t.portable = len(s.Affordances) > 0 && s.Affordances[0].Suggested
		t.character, t.tainted = s.Kind == affordance.Character, k.isInedible(s.Traits.Contents)
		t.doubtful = concept == "" && (s.Concept.Score < wildGuess || s.Concept.Score < sure && !k.spells(t, c))
	}
	for _, id := range t.traits.Places {
		if c, ok := k.taxonomy.Lookup(id); ok {
			t.places = append(t.places, c)
		}
	}
	t.placements, t.size = k.placementsOf(t), t.usual().rounded()
	if t.flat, t.hangs = true, t.traits.Rests == onWall; t.is(k.placement["person"]) {
		t.size.w, t.size.d = personWidth, 0.3
	} else if t.hasWord("round") && t.traits.Rests == onFloor {
		side := math.Sqrt(t.size.w * t.size.d)
		t.size = size{side, t.size.h, side}.rounded()
	}
	if len(t.placements) > 0 && len(t.placements[0].Words)+len(t.placements[0].Assets) > 0 { // A rule knows it by name.
		t.doubtful = false
	}
	// What seems to be scenery may be named for where it goes: a corridor_floor is a floor.
	if concept == "" && len(t.words) > 1 && t.is(k.placement["scenery"]) && s.Concept != nil && s.Concept.Score < sure && !t.character {
		if head := k.placement[t.words[len(t.words)-1]]; head != nil && len(head.concepts) > 0 {
			return k.read(a, k.taxonomy.ID(head.concepts[0]))
		}
	}
	return t
}

// The suggester's scores below which a reading is doubted: always, and unless the name spells it out.
const wildGuess, sure = 0.35, 0.8

// spells reports whether a thing's name has one of the words for a concept in it, or the start of one.
func (k *kit) spells(t *thing, c kb.Concept) bool {
	name := strings.Join(t.words, "")
	return slices.ContainsFunc(k.taxonomy.Words(c), func(phrase string) bool {
		return slices.ContainsFunc(wordsOf(phrase), func(word string) bool { return strings.Contains(name, word[:min(len(word), 5)]) })
	})
}

// isInedible reports whether an id is of a concept that is neither food nor drink.
func (k *kit) isInedible(id string) bool {
	c, ok := k.taxonomy.Lookup(id)
	return ok && nearest(k.lineage(c), k.lookUp([]world.Text{{Value: "food.n.01"}, {Value: "food.n.02"}, {Value: "water.n.01"}})) == far
}

// word gives what a word names, as a placeholder.
func (k *kit) word(name string) *thing {
	if k.words[name] == nil {
		k.words[name] = k.read(Asset{Name: name}, "")
		k.words[name].placeholder = true
	}
	return k.words[name]
}

// ruleFor gives a thing's placement. One that no placement covers gets its own, from its traits.
func (k *kit) ruleFor(t *thing) *placement {
	if len(t.placements) > 0 {
		return t.placements[0]
	}
	name := "any " + t.concept
	if k.placement[name] == nil {
		p := &placement{Placement: &world.Placement{Mix: world.Text{Value: mixAll}}, name: name, on: t.traits.Rests}
		switch u := t.usual(); {
		case t.character:
			p.on = nothing
		case p.on == onSurface && u.longest() > 0.7 && u.h > u.w, p.on == onFloor || p.on == "ground" && u.longest() < 3:
			if p.on = onFloor; t.traits.Solid {
				p.Clearance = 0.7
			}
		case !slices.Contains([]string{onSurface, onWall, onCeiling}, p.on) || t.concept == "":
			p.on = nothing
		}
		k.placement[name] = p
	}
	return k.placement[name]
}

// builtinNames gives the names that stand for a kit where there is none.
func builtinNames(old bool) (assets []Asset) {
	file := "rules/modern.txt"
	if old {
		file = "rules/old.txt"
	}
	data, _ := ruleFiles.ReadFile(file) // It is embedded.
	for name := range strings.FieldsSeq(string(data)) {
		assets = append(assets, Asset{Name: name})
	}
	return assets
}
