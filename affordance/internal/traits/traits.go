// Package traits says what an asset is like apart from its verbs: its size, where it belongs, its state and contents.
package traits

import (
	"slices"

	"github.com/kbd/kbd/affordance/internal/asset"
	"github.com/kbd/kbd/affordance/internal/evidence"
	"github.com/kbd/kbd/affordance/internal/learned"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/reading"
	"github.com/kbd/kbd/kb"
)

// Traits are described with the type of the same name in package affordance.
type Traits struct {
	Size     [3]float64
	Solid    bool
	Rests    string
	Places   []string
	States   []string
	Contents string
	Diet     string
	Tools    []string
}

// A Finder finds assets' traits. It is safe for concurrent use.
type Finder struct {
	lib      *library.Library
	evidence *evidence.Gatherer
	// places is above what counts as a place, goods above what a container's name can list after it, and
	// materials above what it is made of instead.
	places, goods, materials []kb.Concept
	holds                    learned.Verb
}

// NewFinder returns a Finder.
func NewFinder(lib *library.Library, sources *evidence.Gatherer) *Finder {
	lookUp := func(ids ...string) (concepts []kb.Concept) {
		for _, id := range ids {
			if c, ok := lib.Taxonomy.Lookup(id); ok {
				concepts = append(concepts, c)
			}
		}
		return concepts
	}
	return &Finder{
		lib: lib, evidence: sources, holds: lib.Model.Action("contain"),
		places:    lookUp("room.n.01", "building.n.01", "housing.n.01", "establishment.n.04", "facility.n.01", "geographical_area.n.01", "workplace.n.01", "body_of_water.n.01"),
		goods:     lookUp("food.n.01", "food.n.02", "liquid.n.01", "fuel.n.01", "weaponry.n.01", "drug.n.01"),
		materials: lookUp("wood.n.01"),
	}
}

// Of returns the traits of an asset that has a meaning.
func (f *Finder) Of(a *asset.Asset) (Traits, error) {
	r := a.Reading
	t := Traits{Rests: "floor"}
	if i := slices.IndexFunc(r.Sorts, func(c learned.Chance) bool { return !c.IsNothing() }); i >= 0 {
		s := r.Sorts[i]
		t = Traits{Size: s.Size(), Solid: s.Solid, Rests: s.Rests, Places: s.Places()}
		if a.Character {
			t.Diet, t.Tools = s.Diet, s.Tools()
		}
		t.States = statesOf(r, s.State)
	}
	if holds, _ := f.holds.For(r.Sorts); holds >= library.Threshold && !slices.Contains(t.States, "empty") {
		t.Contents = f.contents(r)
	}
	found, err := f.evidence.PlacesOf(r.Meanings[0].Profile)
	for _, c := range found {
		if id := f.lib.Taxonomy.ID(c); slices.ContainsFunc(f.places, f.lib.Profile(c).IsA) && !slices.Contains(t.Places, id) {
			t.Places = append(t.Places, id)
		}
	}
	return t, err
}

// IsSolid is the one trait that baking needs of every asset, and is quicker to find than all.
func IsSolid(a *asset.Asset) bool {
	i := slices.IndexFunc(a.Reading.Sorts, func(c learned.Chance) bool { return !c.IsNothing() })
	return i >= 0 && a.Reading.Sorts[i].Solid
}

// statesOf lists the states that a name's words give, and its sort's. Meat is raw unless a word says that it isn't.
func statesOf(r *reading.Reading, usual string) (states []string) {
	for _, t := range r.Tokens {
		for _, rule := range t.Rules {
			if rule.State != "" && !slices.Contains(states, rule.State) {
				states = append(states, rule.State)
			}
		}
	}
	if usual != "" && !slices.Contains(states, usual) && !slices.Contains(states, "cooked") && !slices.Contains(states, "burnt") {
		states = append(states, usual)
	}
	return states
}

// contents finds what a container holds: what follows a word such as "of", or else goods that are named beside it.
func (f *Finder) contents(r *reading.Reading) string {
	if w := r.Contents(); w != nil {
		return f.lib.Taxonomy.ID(w.Senses[0].Concept)
	}
	head := r.Meanings[0]
	for i, t := range r.Tokens {
		if t.Role == library.LinkWord {
			break
		}
		if t.Role != library.PlainWord || len(t.Senses) == 0 || len(t.Text) < 3 || i == head.End-1 {
			continue
		}
		if x := t.Senses[0]; x.Profile != head.Profile && !x.Character && !slices.ContainsFunc(f.materials, x.IsA) &&
			(slices.ContainsFunc(f.goods, x.IsA) || t.Plural && i >= head.End) {
			return f.lib.Taxonomy.ID(x.Concept)
		}
	}
	return ""
}
