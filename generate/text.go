package generate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/base/yamlfile"
)

// An entry is a mapping of a world file. Its values are strings, lists of them, or entries.
type entry []field

type field struct {
	key   string
	value any
}

var (
	notInID   = regexp.MustCompile(`[^a-z0-9]+`)
	plainWord = regexp.MustCompile(`^(?:-?\d+(?:\.\d+)?|[A-Za-z_][\w./-]*)$`)
)

// cleanName gives an asset's name as a world file will read it back.
func cleanName(name string) string {
	return yamlfile.Clean(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(name, "_")))
}

// render writes a value on one line, as YAML or else as JSON.
func render(value any, asJSON bool) string {
	var parts []string
	switch v := value.(type) {
	case entry:
		for _, f := range v {
			parts = append(parts, render(f.key, asJSON)+": "+render(f.value, asJSON))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []string:
		for _, item := range v {
			parts = append(parts, render(item, asJSON))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	word := fmt.Sprint(value)
	if !asJSON && plainWord.MatchString(word) && !strings.EqualFold(word, "null") {
		return word
	}
	quoted, _ := json.Marshal(word) // A string always encodes.
	return string(yamlfile.Escape(quoted))
}

func decimals(places int, numbers ...float64) (list []string) {
	for _, v := range numbers {
		unit := math.Pow10(places)
		list = append(list, strconv.FormatFloat(math.Round(v*unit)/unit+0, 'f', -1, 64))
		if list[len(list)-1] == "-0" {
			list[len(list)-1] = "0"
		}
	}
	return list
}

// A writer turns pieces into the entries of a world file.
type writer struct {
	*kit
	namer
	zUp bool
	// outside is the id of the space of what is in no room.
	outside string
	// used has the things that have been written, and pinned those that the suggester would take for something else.
	used, pinned map[*thing]bool
}

func newWriter(k *kit) *writer {
	return &writer{kit: k, namer: newNamer(), used: map[*thing]bool{}, pinned: map[*thing]bool{}}
}

// prepare names new pieces, and finds those whose concept has to be written. The scene has the level's other assets.
func (w *writer) prepare(pieces []*piece, scene []string) {
	for _, p := range pieces {
		if !p.old {
			noun, _, _ := strings.Cut(cmp.Or(p.as, p.concept, p.name), ".")
			if p.placeholder {
				noun = p.name
			} else if (p.is(p.rule) || nearest(p.lineage, p.rule.concepts) < far) && p.rule.name != "person" && p.rule.on == onFloor {
				noun = p.rule.name
			}
			p.id = w.name(cmp.Or(p.id, noun))
		}
		w.used[p.thing], scene = true, append(scene, p.name)
	}
	slices.Sort(scene)
	scene = slices.Compact(scene)
	for t := range w.used {
		s, err := w.suggester.Suggest(affordance.Query{Name: t.name, Scene: scene, Actions: []string{"pick_up"}})
		w.failure, w.pinned[t] = cmp.Or(w.failure, err), t.concept != "" && (s.Concept == nil || s.Concept.ID != t.concept)
	}
}

func (w *writer) position(at point, y float64) []string {
	if w.zUp {
		return decimals(3, at.x, -at.z, y)
	}
	return decimals(3, at.x, y, at.z)
}

func (w *writer) extent(s size) []string {
	if w.zUp {
		return decimals(3, s.w, s.d, s.h)
	}
	return decimals(3, s.w, s.h, s.d)
}

func (w *writer) spaceOf(r *room) string {
	if r == nil || r.place.Open && r.id == "" {
		return w.outside
	}
	return r.id
}

func (w *writer) room(r *room) entry {
	e := entry{{"class", "space"}, {"at", w.position(r.bounds.centre(), 0)}, {"extent", w.extent(size{r.bounds.w(), r.height, r.bounds.d()})}}
	if r.floor != nil {
		e, w.used[r.floor] = append(e, field{"floor", r.floor.name}), true
	}
	return e
}

func (w *writer) piece(p *piece) entry {
	e := entry{{"asset", p.name}}
	if p.as != "" || w.pinned[p.thing] {
		e = append(e, field{"concept", cmp.Or(p.as, p.concept)})
	}
	if p.joins != nil {
		e = append(e, field{"joins", []string{w.spaceOf(p.joins[0]), w.spaceOf(p.joins[1])}})
	} else if in := w.spaceOf(p.room); in != "" {
		e = append(e, field{"in", in})
	}
	e = append(e, field{"at", w.position(p.at, p.y)})
	if yaw := math.Remainder(p.yaw-0.001, 360) + 0.001; p.yaw != 0 {
		if yaw < -179 {
			yaw += 360
		}
		e = append(e, field{"rotation", w.position(point{}, yaw)})
	}
	// What stands in the way has an extent, and is solid whatever its name says.
	isBeing := p.rule.name == "person" || p.rule.name == "livestock"
	solid := p.rule.on == onFloor && !isBeing && p.extent.h > 0.25 && (p.traits.Solid || p.extent.h > 0.6 && min(p.extent.w, p.extent.d) > 0.45)
	if solid || p.extent != p.size {
		e = append(e, field{"extent", w.extent(p.extent)})
	}
	if solid && !p.traits.Solid && p.as == "" && p.joins == nil {
		e = append(e, field{"solid", "true"})
	}
	if p.floor != nil {
		e, w.used[p.floor] = append(e, field{"floor", p.floor.name}), true
	}
	// Size informs the suggestion: nobody pockets what is as large as furniture, or fixed to a wall.
	if p.portable && p.rule.name != "doorway" && p.as != "doorway.n.01" && p.rule.on != onSurface && (p.extent.longest() > 0.9 && p.Shape != nil || p.rule.on != onFloor) {
		e = append(e, field{"affords", entry{{"pick_up", "false"}}})
	}
	if p.as == "doorway.n.01" || p.rule.name == "doorway" { // It has nothing to shut.
		e = append(e, field{"affords", entry{{"open", "false"}}})
	}
	var attributes entry
	for _, a := range p.attributes {
		attributes = append(attributes, field{a.Name.Value, a.Value.Value})
	}
	if attributes != nil {
		e = append(e, field{"attributes", attributes})
	}
	return e
}

// models gives the entries that say how the things that have been written are drawn.
func (w *writer) models() (all entry) {
	for _, t := range slices.SortedFunc(maps.Keys(w.used), func(a, b *thing) int {
		return cmp.Or(cmp.Compare(a.name, b.name), b2i(a.placeholder)-b2i(b.placeholder))
	}) {
		var e entry
		if len(all) > 0 && all[len(all)-1].key == t.name {
			continue
		}
		if t.placeholder {
			e = append(e, field{"placeholder", "true"})
		}
		if t.scale > 0 {
			e = append(e, field{"scale", decimals(6, max(t.scale, 1e-6))[0]})
			if pivot := decimals(3+max(0, int(math.Log10(t.scale)+0.5)), t.pivot[:]...); !slices.Equal(pivot, []string{"0", "0", "0"}) {
				e = append(e, field{"pivot", pivot})
			}
			if t.turn != 0 {
				e = append(e, field{"turn", strconv.Itoa(90 * t.turn)})
			}
		}
		all = append(all, field{t.name, append(e, field{"size", decimals(3, t.size.w, t.size.h, t.size.d)})})
	}
	return all
}

// write gives the text of a new level.
func (w *writer) write(s site, heading string, include []string) []byte {
	type section struct {
		room   *room
		pieces []*piece
	}
	w.outside, s.outside.height = w.name("outside"), 4
	sections, all := []section{{s.outside, s.outside.pieces}}, s.outside.pieces
	for _, b := range s.buildings {
		var prefix string // In a settlement, a room is named after its building.
		if len(s.buildings) > 2 && !b.place.isRoom() {
			prefix = w.name(b.place.name) + "_"
		}
		for i, r := range b.rooms {
			pieces := r.pieces
			if i == 0 {
				pieces = slices.Concat(b.walls, pieces)
			}
			if !r.place.Open {
				if r.id = w.name(prefix + r.place.name); len(s.buildings) > 2 && prefix == "" {
					prefix = r.id + "_"
				}
			}
			sections, all = append(sections, section{r, pieces}), append(all, pieces...)
		}
	}
	w.prepare(all, nil)
	var body, head strings.Builder
	for _, s := range sections {
		if body.WriteString("\n"); s.room.id != "" {
			fmt.Fprintf(&body, "  %s: %s\n", s.room.id, render(w.room(s.room), false))
		}
		for _, p := range s.pieces {
			fmt.Fprintf(&body, "  %s: %s\n", p.id, render(w.piece(p), false))
		}
	}
	fmt.Fprintf(&head, "# %s\nkbd: 1\ninclude: %s\nup: y\n\nmodels:\n", heading, render(append([]string{"std"}, include...), false))
	for _, m := range w.models() {
		fmt.Fprintf(&head, "  %s: %s\n", render(m.key, false), render(m.value, false))
	}
	for i, pair := range s.beds() {
		if i == 0 {
			body.WriteString("\nrelations:\n")
		}
		fmt.Fprintf(&body, "  - [%s, owns, %s]\n", pair[0].id, pair[1].id)
	}
	return []byte(head.String() + "\ninstances:" + body.String())
}
