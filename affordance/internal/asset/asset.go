// Package asset joins the reading of a name with the corrections that apply to it. The resulting [Asset] is what
// scoring and baking work from, so corrections hold however names are read.
package asset

import (
	"slices"

	"github.com/kbd/kbd/affordance/internal/cache"
	"github.com/kbd/kbd/affordance/internal/corrections"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/reading"
	"github.com/kbd/kbd/kb"
)

// An Asset is what one name has been found to mean.
type Asset struct {
	Reading *reading.Reading
	// Character is set if the name is a living character's, or a correction gives it a goal.
	Character bool
	// SenseCorrection is the correction that chose its concept, or nil.
	SenseCorrection *corrections.SenseCorrection
	Corrections     corrections.Matches
}

// An Identifier reads names and applies the corrections to them. It is safe for concurrent use.
type Identifier struct {
	lib         *library.Library
	reader      *reading.Reader
	corrections *corrections.Index
	scenes      cache.Map[sceneKey, cachedScene]
}

const maxCachedScenes = 32

// A sceneKey tells most scenes apart without reading all of their names.
type sceneKey struct {
	size                int
	first, middle, last string
}

type cachedScene struct {
	names []string
	scene *reading.Scene
}

// NewIdentifier returns an Identifier.
func NewIdentifier(lib *library.Library, rd *reading.Reader, ix *corrections.Index) *Identifier {
	return &Identifier{lib: lib, reader: rd, corrections: ix, scenes: cache.Map[sceneKey, cachedScene]{Limit: maxCachedScenes}}
}

// Identify reads a name among the names of its scene. If concept is set, it is the
// id of what the asset is, whatever the name and the corrections say.
func (id *Identifier) Identify(name, concept string, sceneNames []string) (*Asset, error) {
	r := id.reader.Read(name, id.sceneOf(sceneNames))
	a := &Asset{Reading: r}
	if concept == "" {
		a.SenseCorrection = id.corrections.ApplySense(r)
	} else {
		c, err := library.LookupConcept(id.lib.Taxonomy, concept, kb.Noun)
		if err != nil {
			return nil, err
		}
		r.Pin(id.lib.Profile(c))
	}
	a.Corrections = id.corrections.MatchesFor(r)
	a.Character = r.IsCharacter() ||
		slices.ContainsFunc(a.Corrections, func(m corrections.Match) bool { return m.As == library.AsGoal && m.Yes && m.IsBinding() })
	return a, nil
}

// sceneOf returns nil for no names. A caller that asks about every asset of one
// scene passes the same names each time, so recent scenes are cached.
func (id *Identifier) sceneOf(names []string) *reading.Scene {
	if len(names) == 0 {
		return nil
	}
	key := sceneKey{len(names), names[0], names[len(names)/2], names[len(names)-1]}
	if cached, ok := id.scenes.Get(key); ok && slices.Equal(cached.names, names) {
		return cached.scene
	}
	readings := make([]*reading.Reading, len(names))
	for i, name := range names {
		r := id.reader.Read(name, nil)
		id.corrections.ApplySense(r)
		readings[i] = r
	}
	scene := id.reader.NewScene(readings)
	id.scenes.Put(key, cachedScene{slices.Clone(names), scene})
	return scene
}
