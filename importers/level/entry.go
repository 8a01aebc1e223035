package level

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

// field is one value of an instance's entry: a string or a list of them. Its key
// is the entry's own, or one such as attributes.open.
type field struct {
	key   string
	value any
}

// writer turns things into the entries of one world.
type writer struct {
	things   []*thing
	zUp      bool
	warnings world.Problems

	classes    map[string]*world.Class
	named      map[string]string // The names of the world's own classes, by their names and assets in lower case.
	attributes map[string]*world.Attribute
	folded     map[string]*world.Attribute // The world's own attributes, by their names in lower case.
	declared   []*world.Attribute          // The new attributes that the level needs.
	instances  map[string]bool             // The ids of the world's instances.

	ids           map[*thing]string
	byKey, byName map[string]*thing
	byFolded      map[string][]*thing // By their names in lower case.
	spaces        []*thing
	deleted       map[*thing]bool // Those whose instances a designer has deleted.
}

func newWriter(rules *world.File) *writer {
	w := &writer{
		classes: map[string]*world.Class{}, named: map[string]string{"space": "space"}, attributes: map[string]*world.Attribute{},
		folded: map[string]*world.Attribute{}, instances: map[string]bool{}, ids: map[*thing]string{}, byKey: map[string]*thing{}, byName: map[string]*thing{},
		byFolded: map[string][]*thing{}, deleted: map[*thing]bool{},
	}
	for _, inst := range rules.Instances {
		w.instances[inst.ID.Value] = true
	}
	rules = rules.WithStd()
	for _, c := range slices.Concat(rules.Materials, rules.Classes) {
		w.classes[c.Name.Value] = c
	}
	for _, c := range rules.Classes {
		if c.Name.Pos.InStd() || c.Unit.IsSet() {
			continue
		}
		if asset := strings.ToLower(stem(cmp.Or(c.Asset, c.Model).Value)); asset != "" && w.named[asset] == "" {
			w.named[asset] = c.Name.Value
		}
		w.named[strings.ToLower(c.Name.Value)] = c.Name.Value
	}
	for _, a := range rules.Attributes {
		w.attributes[a.Name.Value], w.folded[strings.ToLower(a.Name.Value)] = a, a
	}
	return w
}

func (w *writer) setThings(things []*thing) {
	w.things = things
	for _, t := range things {
		w.byKey[t.key], w.byName[clean(t.name)] = t, cmp.Or(w.byName[clean(t.name)], t)
		folded := strings.ToLower(clean(t.name))
		w.byFolded[folded] = append(w.byFolded[folded], t)
		if w.isSpace(t) {
			w.spaces = append(w.spaces, t)
		}
	}
}

// clean makes text fit for a world file.
func clean(text string) string {
	return norm.NFC.String(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == unicode.ReplacementChar || r == '\ufeff' || r == 0xfffe || r == 0xffff
	}), " "))
}

// kind gives a thing's class or its asset, or both if its properties do.
func (w *writer) kind(t *thing) (class, asset string) {
	class, asset = clean(find(t.properties, "class").value), clean(find(t.properties, "asset").value)
	if class != "" && class != "space" && w.classes[class] == nil {
		class, asset = w.named[strings.ToLower(class)], cmp.Or(asset, class)
		if class != "" {
			asset = clean(find(t.properties, "asset").value)
		}
	}
	if class != "" || asset != "" {
		return class, asset
	}
	for _, name := range t.assets {
		if class := w.named[strings.ToLower(clean(name))]; class != "" {
			return class, ""
		}
	}
	for _, name := range t.assets {
		asset = cmp.Or(asset, clean(name))
	}
	return "", asset
}

func (w *writer) isSpace(t *thing) bool {
	class, _ := w.kind(t)
	for seen, queue := map[string]bool{}, []string{class}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == "space" {
			return true
		}
		if c := w.classes[queue[0]]; c != nil && !seen[queue[0]] {
			seen[queue[0]] = true
			for _, parent := range c.Is {
				queue = append(queue, parent.Value)
			}
		}
	}
	return false
}

// numberSuffix matches the end of an id that the engine could make itself, such as #3.
var numberSuffix = regexp.MustCompile(`#(\d+)$`)

// preferredID is the id that a thing gets if that is free.
func (w *writer) preferredID(t *thing) string {
	const maxLength = 100
	class, asset := w.kind(t)
	id := []rune(cmp.Or(clean(find(t.properties, "id").value), clean(t.name), asset, class))
	return numberSuffix.ReplaceAllString(strings.TrimSpace(string(id[:min(len(id), maxLength)])), "_$1")
}

// formatVector writes a vector in the world's axes.
func (w *writer) formatVector(v vector, places int) []string {
	if w.zUp {
		v = vector{v[0], -v[2], v[1]}
	}
	return []string{rounded(v[0], places), rounded(v[1], places), rounded(v[2], places)}
}

// fields gives a thing's entry. All things have their ids by now.
func (w *writer) fields(t *thing) (fields []field) {
	add := func(key, value string) {
		if value != "" {
			fields = append(fields, field{key, value})
		}
	}
	class, asset := w.kind(t)
	add("class", class)
	add("asset", asset)
	add("concept", clean(find(t.properties, "concept").value))
	joins, isSpace := w.joins(t), w.isSpace(t)
	if joins != nil {
		fields = append(fields, field{"joins", joins})
	} else if !isSpace {
		add("in", w.holder(t))
	}
	// Editors keep places as 32-bit floats, so further digits are noise.
	fields = append(fields, field{"at", w.formatVector(t.at, 4)})
	rotation := w.formatVector(t.rotation, 2)
	for i, angle := range rotation {
		if angle == "-180" {
			rotation[i] = "180"
		}
	}
	if !slices.Equal(rotation, []string{"0", "0", "0"}) {
		fields = append(fields, field{"rotation", rotation})
	} else if isSpace && t.size[0] > 0 && t.size[2] > 0 {
		const height = 3
		extent := w.formatVector(vector{t.size[0], height, t.size[2]}, 4)
		extent[1] = strings.TrimPrefix(extent[1], "-")
		fields = append(fields, field{"extent", extent})
	}
	if !isSpace && joins == nil && t.extent[0] > 0 && t.extent[2] > 0 && !slices.ContainsFunc(t.properties, func(p property) bool { return p.name == entryProperty }) {
		extent := w.formatVector(t.extent, 4)
		extent[1] = strings.TrimPrefix(extent[1], "-")
		if fields = append(fields, field{"extent", extent}); t.solid {
			add("solid", "true")
		}
	}
	for _, p := range t.properties {
		if p.name == entryProperty {
			fields = append(fields, w.entryFields(t, p.value)...)
		} else if key, value := w.property(t, p); key != "" {
			fields = append(slices.DeleteFunc(fields, func(f field) bool { return f.key == key }), field{key, value})
		}
	}
	return fields
}

// reference finds the id of what a property names: a thing of the level, or an instance.
func (w *writer) reference(t *thing, p property) string {
	p.value = clean(p.value)
	other := w.byName[p.value]
	if p.refers {
		other = w.byKey[p.value]
	} else if like := w.byFolded[strings.ToLower(p.value)]; other == nil && !w.instances[p.value] && len(like) == 1 {
		other = like[0]
	}
	switch {
	case p.value == "" || p.refers && p.value == "0":
	case other != nil && other != t && w.deleted[other]:
		warnf(&w.warnings, t.pos, "the %s of %s is left out, since you have deleted %s", p.name, w.ids[t], w.ids[other])
	case other != nil && other != t:
		return w.ids[other]
	case other == nil && !p.refers && w.instances[p.value]:
		return p.value
	default:
		warnf(&w.warnings, t.pos, "the %s of %s is left out, since there is no other thing %q", p.name, w.ids[t], p.value)
	}
	return ""
}

// holder gives the id of what a thing is in: what its property "in" names, else the nearest space above it in its
// scene, else the smallest space around it.
func (w *writer) holder(t *thing) string {
	if id := w.reference(t, find(t.properties, "in")); id != "" {
		return id
	}
	for above := t.parent; above != nil; above = above.parent {
		if slices.Contains(w.spaces, above) && !w.deleted[above] {
			return w.ids[above]
		}
	}
	return w.spaceAround(t.at)
}

// spaceAround gives the id of the smallest space whose rectangle or polygon has a point.
func (w *writer) spaceAround(point vector) string {
	var best *thing
	for _, s := range w.spaces {
		if !w.deleted[s] && s.covers(point) && (best == nil || s.size[0]*s.size[2] < best.size[0]*best.size[2]) {
			best = s
		}
	}
	return w.ids[best]
}

func (t *thing) covers(point vector) bool { return t.size[0]*t.size[2] > 0 && t.distance(point) == 0 }

// distance is the distance along the ground from a thing's rectangle or polygon to a point.
func (t *thing) distance(to vector) float64 {
	const slack = 1e-9
	if len(t.outline) > 2 {
		return max(0, polygonDistance(t.outline, to)-slack)
	}
	local := axisRotation(1, -t.rotation[1]*math.Pi/180).mul(translation(vector{to[0] - t.at[0], 0, to[2] - t.at[2]})).origin()
	return math.Hypot(max(0, math.Abs(local[0])-t.size[0]/2-slack), max(0, math.Abs(local[2])-t.size[2]/2-slack))
}

func (w *writer) joins(t *thing) (ids []string) {
	p, warned := find(t.properties, "joins"), len(w.warnings)
	switch strings.ToLower(p.value) {
	case "", "false":
		return nil
	case "true":
		if len(w.spaces) < 2 {
			warnf(&w.warnings, t.pos, "%s joins nothing, since the level has fewer than two spaces", w.ids[t])
			return nil
		}
		nearest := slices.SortedStableFunc(slices.Values(w.spaces), func(a, b *thing) int { return cmp.Compare(a.distance(t.at), b.distance(t.at)) })
		for _, s := range nearest[:2] {
			ids = append(ids, w.reference(t, property{name: p.name, value: s.key, refers: true}))
		}
	default:
		items := p.items
		if items == nil {
			for name := range strings.SplitSeq(p.value, ",") {
				items = append(items, property{value: name})
			}
		}
		for _, item := range items {
			item.name = p.name
			ids = append(ids, w.reference(t, item))
		}
	}
	if len(ids) == 2 && slices.Contains(ids, "") && len(w.warnings) > warned {
		return nil
	}
	if len(ids) != 2 || ids[0] == ids[1] || slices.Contains(ids, "") {
		warnf(&w.warnings, t.pos, "%s joins nothing: that takes the names of two spaces with a comma between, or true for the two nearest", w.ids[t])
		return nil
	}
	return ids
}

var (
	notWord  = regexp.MustCompile(`[^\pL\d_]+`)
	isNumber = regexp.MustCompile(`^-?\d{1,12}(\.\d{1,6})?$`)
	// isQuantity matches a number that may have a unit.
	isQuantity = regexp.MustCompile(`^-?\d{1,12}(\.\d{1,6})? ?([\pL°][\pL\pN°/]*)?$`)
)

var commaNumber = regexp.MustCompile(`^\s*-?[\d.]+,\d+\s*\pL*$`)

// commaHint adds to a message about a value that has a decimal comma.
func commaHint(value string) string {
	if commaNumber.MatchString(value) {
		return "; if it is a number, write a decimal point, and no comma"
	}
	return ""
}

// property gives the field that a property stands for, if any.
func (w *writer) property(t *thing, p property) (key, value string) {
	name, value := clean(p.bareName()), textfile.DecimalPoint(clean(p.value))
	leftOut := func(why string) (string, string) {
		if !p.loose {
			warnf(&w.warnings, t.pos, "the property %q is left out: %s%s", p.name, why, commaHint(value))
		}
		return "", ""
	}
	class, isStock := cutPrefix(name, "inventory.")
	isMaterial := strings.EqualFold(name, "material")
	switch {
	case value == "" || !p.loose && slices.Contains(ownProperties, strings.ToLower(name)):
		return "", ""
	case p.refers && value == "0":
		return "", ""
	case p.refers:
		return leftOut("only in and joins can refer to an object")
	case isMaterial && !p.loose && w.classes[value] != nil:
		return "material", value
	case isStock && w.classes[class] != nil && isQuantity.MatchString(value):
		return "inventory." + class, value
	case isStock || isMaterial:
		return leftOut("the world has no such class or material, or the amount is no number")
	}
	name = notWord.ReplaceAllString(clean(name), "_")
	a, isBoolean := cmp.Or(w.attributes[name], w.folded[strings.ToLower(name)]), p.is("true") || p.is("false")
	if a == nil {
		if t.solid && slices.Contains(solidProperties, strings.ToLower(name)) {
			return "", ""
		} else if p.loose || !isBoolean && !isNumber.MatchString(value) || name == "" || unicode.IsDigit([]rune(name)[0]) {
			return leftOut("the world has no such attribute; declare one with its states")
		}
		if a = (&world.Attribute{Name: world.Text{Value: name}}); isBoolean {
			a.Default.Value = "false"
		}
		if like := w.similarAttribute(name); like != "" {
			warnf(&w.warnings, t.pos, "%s becomes a new attribute; did you mean %s?", name, like)
		}
		w.attributes[name], w.declared = a, append(w.declared, a)
	}
	if a.States != nil && p.label != "" {
		value = p.label
	}
	if value, ok := attributeValue(a, value); ok {
		return "attributes." + a.Name.Value, value
	}
	p.loose = false
	return leftOut(strconv.Quote(value) + " is no value of the attribute " + name)
}

// attributeValue puts a value in the form that an attribute takes, and reports whether it is valid for it.
func attributeValue(a *world.Attribute, value string) (string, bool) {
	if a.States != nil {
		return value, slices.ContainsFunc(a.States, func(s world.Text) bool { return s.Value == value })
	}
	if d := strings.ToLower(a.Default.Value); d == "true" || d == "false" {
		// Blender writes 0 and 1.
		value, ok := map[string]string{"true": "true", "1": "true", "false": "false", "0": "false"}[strings.ToLower(value)]
		return value, ok
	}
	if !isNumber.MatchString(value) {
		return value, a.Unit.IsSet() && isQuantity.MatchString(value)
	}
	n, _ := strconv.ParseFloat(value, 64)
	lo, loErr := strconv.ParseFloat(textfile.DecimalPoint(a.Min.Value), 64)
	hi, hiErr := strconv.ParseFloat(textfile.DecimalPoint(a.Max.Value), 64)
	return value, (loErr != nil || n >= lo) && (hiErr != nil || n <= hi)
}

// similarAttribute gives the world's attribute for which a new name may be a typo: a letter more or less, or two
// swapped. A changed letter doesn't count, since that too often makes another word.
func (w *writer) similarAttribute(name string) (like string) {
	name = strings.ToLower(name)
	for known, a := range w.folded {
		if len(name) < 5 || len(known) < 5 || len(name) > len(known)+1 || known[0] != name[0] || like != "" && like < a.Name.Value {
			continue
		}
		if edits, swapped := textfile.Edits(name, known); swapped || edits == 1 && len(name) != len(known) {
			like = a.Name.Value
		}
	}
	return like
}
