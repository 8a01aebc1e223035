// Package generate lays out a place from a kit of assets: rooms, walls, doors, furniture, streets and people.
//
// [New] makes a [Generator] from a knowledge base and a suggester. [Generator.Generate] gives the text of an ordinary
// world file, which is the same for one seed, and [Generator.Change] furnishes a room of an existing one or finishes it
// for an occasion.
//
// What belongs where comes from the suggester's traits, and from the placements, places and filters in the folder
// rules, which those of a world file add to or replace.
package generate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

// The limits of one request.
const (
	MaxAssets = 20_000
	MaxPeople = 1000
	MaxRooms  = 3000
)

// An Asset is one of a kit's models, or only its name.
type Asset struct {
	// Name is its name or path, as the world file will have it.
	Name string
	// Kit tells kits apart. The models of one share a scale.
	Kit string
	// Shape is what it measures, as [level.Measure] finds it. With nil, it is as large as such things usually are.
	Shape *level.Shape
}

// Options say what to lay out.
type Options struct {
	// Assets are what it is made of. With none, built-in names stand for a kit.
	Assets []Asset
	// Place is any word for a room, a building or a settlement. The default is what the assets suit best.
	Place string
	// People is how many there are. With nil, there are as many as is usual for the place.
	People *int
	Seed   uint64
	// Filters name the occasions for which it is finished, in order.
	Filters []string
	// Include names the files that a new level includes beside std. They should hold the Generator's library.
	Include []string
}

// A Level is a world file's text, with what went into it.
type Level struct {
	Text  []byte
	Place string
	// Rooms, Things and People count what was added.
	Rooms, Things, People int
	// Placeholders name what the kit lacks, and Notes say what else a designer should know.
	Placeholders, Notes []string
	// Unmet says who in a new level can't eat, drink, sleep or work, as far as the planner can tell. With none it is livable.
	Unmet []string
}

// A Generator lays out levels. It is safe for concurrent use.
type Generator struct {
	taxonomy  *kb.Taxonomy
	suggester *affordance.Suggester
	library   *world.File
}

// New returns a Generator. The library is [world.Std] or a world that includes it, and should be the suggester's. Its
// placements, places and filters add to the built-in ones. Mistakes in them are returned as [world.Problems].
func New(graph *kb.Graph, suggester *affordance.Suggester, library *world.File) (*Generator, error) {
	_, err := compileRules(graph.Taxonomy(), library)
	return &Generator{graph.Taxonomy(), suggester, library}, err
}

// rules gives a fresh copy, since a layout adds placements of its own.
func (g *Generator) rules() *rules {
	r, _ := compileRules(g.taxonomy, g.library) // New has checked them.
	return r
}

// Names lists the places and the filters that have entries. Other words for places are understood too.
func (g *Generator) Names() (places, filters []string) {
	r := g.rules()
	return r.placeNames(), r.filterNames()
}

// start checks options, and reads the kit. The place is nil if none is named.
func (g *Generator) start(o Options) (c *chooser, p *place, err error) {
	r := g.rules()
	if o.People != nil && (*o.People < 0 || *o.People > MaxPeople) {
		return nil, nil, fmt.Errorf("a place has from 0 to %d people, not %d", MaxPeople, *o.People)
	}
	for _, name := range o.Filters {
		if r.filter(name) == nil {
			return nil, nil, unknown("filter", name, r.filterNames())
		}
	}
	if strings.TrimSpace(o.Place) != "" {
		if p, err = r.find(o.Place); err != nil {
			return nil, nil, err
		}
	}
	old, builtin := saysOld(o.Place), len(o.Assets) == 0
	if builtin {
		o.Assets = builtinNames(old || p == nil || p.Period.Value == "old")
	}
	k, err := newKit(r, g.suggester, o.Assets)
	if err != nil {
		return nil, nil, err
	}
	k.builtin = builtin
	return &chooser{kit: k, random: rand.New(rand.NewPCG(o.Seed, 0)), old: old, tried: map[*thing]bool{}}, p, nil
}

// suit has the chooser pick for a place and its rooms.
func (c *chooser) suit(p *place) {
	places := []*place{p}
	for _, count := range slices.Concat(p.rooms, p.buildings) {
		places = append(places, c.place[count.name])
	}
	c.chooseStyle(places...)
	dated := slices.ContainsFunc([]string{"candle", "anvil", "shield"}, func(name string) bool { return len(c.covered[c.placement[name]]) > 0 })
	c.old = c.old || !c.modern && (p.Period.Value == "old" || dated)
}

// Generate lays out a new level, and asks the planner whether its people can live there.
func (g *Generator) Generate(ctx context.Context, o Options) (*Level, error) {
	if len(o.Assets) == 0 {
		o.Place = cmp.Or(strings.TrimSpace(o.Place), "village")
	}
	c, p, err := g.start(o)
	if err == nil && p == nil {
		p, err = c.suited()
	}
	if err != nil {
		return nil, err
	}
	l, err := g.layOut(ctx, c, p, o)
	if err == nil && len(l.Unmet) > 0 && strings.TrimSpace(o.Place) == "" { // Anyone can live in a home.
		o.Place = "home"
		return g.Generate(ctx, o)
	}
	return l, err
}

func (g *Generator) layOut(ctx context.Context, c *chooser, p *place, o Options) (_ *Level, err error) {
	c.suit(p)
	p = c.inPeriod(p)
	people := *cmp.Or(o.People, new(int(cmp.Or(p.Usual, 2))))
	buildings, walls := c.programme(p, people), c.chooseWalls()
	cast, rooms := newCast(c, buildings), 0
	for _, b := range buildings {
		if rooms += len(b.rooms); rooms > MaxRooms {
			return nil, fmt.Errorf("a %s for %d people has more than the limit of %d rooms", p.name, people, MaxRooms)
		}
	}
	for _, b := range buildings {
		if err := cmp.Or(ctx.Err(), c.build(b, walls, cast)); err != nil {
			return nil, err
		}
	}
	s, w := c.layOut(buildings, cast), newWriter(c.kit)
	out := &Level{Place: p.name, Notes: c.advice(o.Place, p)}
	out.Text = w.write(s, fmt.Sprintf("Laid out by kbd generate: %s, %d people, seed %d.", render(p.name, false), people, o.Seed), o.Include)
	pieces := s.outside.pieces
	for _, b := range buildings {
		pieces = append(pieces, b.walls...)
		for _, r := range b.rooms {
			pieces, out.Rooms = append(pieces, r.pieces...), out.Rooms+b2i(!r.place.Open)
		}
	}
	out.describe(pieces, w)
	if err = c.failure; err == nil && len(o.Filters) > 0 {
		err = g.finish(c, out, o)
	}
	if err != nil {
		return nil, err
	}
	file, err := g.parse(out.Text, o.Include)
	if err != nil {
		return nil, err
	}
	out.Notes = append(out.Notes, c.unused(file)...)
	var ids []string
	for _, p := range pieces {
		if p.rule.name == "person" && (len(o.Filters) == 0 || bytes.Contains(out.Text, []byte("\n  "+p.id+":"))) {
			ids = append(ids, p.id)
		}
	}
	out.Unmet, err = g.prove(ctx, file, ids)
	return out, err
}
