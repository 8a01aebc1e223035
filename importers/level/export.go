package level

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/internal/base/lists"
	"github.com/kbd/kbd/world"
)

// The properties by which an exported level says what a scene can't. Each holds text, which no editor changes.
const (
	// entryProperty has an instance's other keys, as JSON.
	entryProperty = "kbd_entry"
	// worldProperty has all of the world file but its instances. An import into a new file starts from it.
	worldProperty = "kbd_world"
)

// An Export is a world's instances as a scene. [Read] gives the same instances back from what it writes.
type Export struct {
	// Warnings name the models that can't be had, for which boxes stand.
	Warnings world.Problems

	root   *sceneNode
	models map[string]*world.Model
	find   func(name string) string
	zUp    bool
	pos    world.Pos
	warned map[string]bool
	nodes  int
}

// A sceneNode is an instance, or something that shows one.
type sceneNode struct {
	name       string
	local      transform
	properties map[string]string
	children   []*sceneNode
	// A node that shows something has a model's file, or else is a box: a unit cube that stands on its origin.
	file  string
	isBox bool
}

// NewExport makes a scene of a world, which was read from text. find gives the path of the model that has a name, or "".
func NewExport(text []byte, f *world.File, find func(name string) string) (*Export, error) {
	e := &Export{models: map[string]*world.Model{}, find: find, zUp: f.Up.Value != "y", pos: world.Pos{File: f.Pos.File}, warned: map[string]bool{}}
	for _, m := range f.Models {
		e.models[m.Name.Value] = m
	}
	rest, entries, err := splitWorld(text, f)
	if err != nil {
		return nil, err
	}
	e.root = &sceneNode{name: nodeName(cmp.Or(stem(f.Pos.File), "level")), local: identity, properties: map[string]string{worldProperty: rest}}
	classes, nodes, names := map[string]*world.Class{}, map[string]*sceneNode{}, map[string]bool{}
	for _, c := range f.Classes {
		classes[c.Name.Value] = c
	}
	for _, inst := range f.Instances {
		n := &sceneNode{name: nodeName(inst.ID.Value), local: e.placeOf(inst), properties: map[string]string{"kbd_id": inst.ID.Value}}
		for i := 2; names[strings.ToLower(n.name)]; i++ {
			n.name = nodeName(inst.ID.Value) + "_" + strconv.Itoa(i)
		}
		nodes[inst.ID.Value], names[strings.ToLower(n.name)] = n, true
		class := orZero(classes[inst.Class.Value])
		e.show(n, inst, cmp.Or(inst.Asset, class.Model, class.Asset).Value, lists.OrElse(inst.Extent, class.Extent))
	}
	rooms := map[string]bool{}
	for _, inst := range f.Instances {
		rooms[inst.ID.Value] = inst.Class.Value == "space" && len(inst.Rotation) == 0
	}
	for _, inst := range f.Instances {
		n, parent := nodes[inst.ID.Value], e.root
		describe(n, inst, entries[inst.ID.Value], nodes)
		// What is in a room moves with it.
		if room := nodes[inst.In.Value]; rooms[inst.In.Value] && inst.Class.Value != "space" {
			parent, n.local = room, room.local.inverse().mul(n.local)
			delete(n.properties, "kbd_in")
		}
		parent.children = append(parent.children, n)
	}
	if e.nodes+len(f.Instances) > maxThings {
		return nil, e.pos.Errorf("with its floors' tiles, the level has more than the limit of %d things", maxThings)
	}
	return e, nil
}

// splitWorld gives a world file's text without its instances, and their entries, in which every scalar is a string.
func splitWorld(text []byte, f *world.File) (rest string, entries map[string]map[string]any, err error) {
	if rest, _, err = cutHistory(f.Pos.File, text); err != nil {
		return "", nil, err
	}
	d, err := draft.New(f.Pos.File, []byte(rest))
	if err == nil {
		up, _ := json.Marshal(cmp.Or(f.Up.Value, "z")) // A string always encodes.
		d, err = d.Apply(draft.Edit{Op: draft.Delete, Path: []string{"instances"}}, draft.Edit{Op: draft.Set, Path: []string{"up"}, Value: up})
	}
	if err != nil {
		return "", nil, err
	}
	rest = string(d.Bytes())
	data, _ := (&world.File{Instances: f.Instances}).MarshalJSON() // It has no way to fail, and nor have the others.
	if d, err = draft.New(f.Pos.File, data); err != nil {
		return "", nil, err
	}
	data, _ = d.MarshalJSON()
	var document struct{ Instances map[string]map[string]any }
	return rest, document.Instances, json.Unmarshal(data, &document)
}

// nodeName makes a name that Godot allows, and whose end is no hint to an importer.
func nodeName(id string) string {
	name := cmp.Or(strings.Trim(notWord.ReplaceAllString(id, "_"), "_"), "thing")
	if removedName.MatchString(name) || undrawnName.MatchString(name) || importHint.MatchString(name) || collisionName.MatchString(name) || lodName.MatchString(name) {
		name += "_x"
	}
	return name
}

// describe gives a node the properties that an import turns into its instance's entry.
func describe(n *sceneNode, inst *world.Instance, entry map[string]any, nodes map[string]*sceneNode) {
	nameOf := func(id world.Text) string { return cmp.Or(orZero(nodes[id.Value]).name, id.Value) }
	n.properties["kbd_asset"], n.properties["kbd_class"], n.properties["kbd_concept"] = inst.Asset.Value, inst.Class.Value, inst.Concept.Value
	if n.properties["kbd_in"] = nameOf(inst.In); len(inst.Joins) == 2 {
		n.properties["kbd_joins"] = nameOf(inst.Joins[0]) + ", " + nameOf(inst.Joins[1])
	}
	maps.DeleteFunc(n.properties, func(_, value string) bool { return value == "" })
	if maps.DeleteFunc(entry, func(key string, _ any) bool { return slices.Contains(placeKeys, key) }); len(entry) > 0 {
		data, _ := json.Marshal(entry) // It came from JSON.
		n.properties[entryProperty] = string(data)
	}
}

// placeKeys are the keys of an instance that a scene has in its own way.
var placeKeys = []string{"asset", "class", "concept", "in", "joins", "at", "rotation"}

// entryFields gives the fields of an exported instance's other keys.
func (w *writer) entryFields(t *thing, text string) (fields []field) {
	var entry map[string]any
	if json.Unmarshal([]byte(text), &entry) != nil {
		warnf(&w.warnings, t.pos, "the %s of %s is left out, since it is no JSON object", entryProperty, w.ids[t])
	}
	maps.DeleteFunc(entry, func(key string, _ any) bool { return slices.Contains(placeKeys, key) })
	flat := fieldsOf(entry)
	for _, key := range slices.Sorted(maps.Keys(flat)) {
		fields = append(fields, field{key, flat[key]})
	}
	return fields
}

// exportedWorld gives the world file that the level was exported from, less its instances, or nil if that can't be had.
func (l *Level) exportedWorld() []byte {
	if l.read.world == "" || json.Valid([]byte(l.read.world)) {
		return nil
	}
	if _, err := world.Parse(worldProperty, []byte(l.read.world)); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		warnf(&l.read.problems, world.Pos{File: l.read.name}, "the rules that it was exported with are left out: %s", first)
		return nil
	}
	return []byte(l.read.world)
}

// vector reads three numbers in the world's axes, and gives them with y up. What is no bare number counts as absent.
func (e *Export) vector(list []world.Text, absent float64) vector {
	v := numbersOf(list, absent)
	if e.zUp {
		return vector{v[0], v[2], -v[1]}
	}
	return v
}

func numbersOf(list []world.Text, absent float64) vector {
	v := vector{absent, absent, absent}
	for i, t := range list[:min(len(list), 3)] {
		if n, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(t.Value, " m"), "deg")), 64); err == nil && math.Abs(n) <= maxCoordinate {
			v[i] = n
		}
	}
	return v
}

func (e *Export) placeOf(inst *world.Instance) transform {
	angles := e.vector(inst.Rotation, 0).times(math.Pi / 180)
	return translation(e.vector(inst.At, 0)).mul(axisRotation(1, angles[1])).mul(axisRotation(0, angles[0])).mul(axisRotation(2, angles[2]))
}

// show gives an instance's node what is drawn for it: its floor's tiles, or else its model.
func (e *Export) show(n *sceneNode, inst *world.Instance, asset string, extent []world.Text) {
	size := e.vector(extent, 0)
	size[2] = math.Abs(size[2])
	shown := &sceneNode{name: "model", local: identity}
	switch tile := numbersOf(orZero(e.models[inst.Floor.Value]).Size, 0); {
	case inst.Floor.IsSet() && size[0] > 0 && size[2] > 0:
		shown.name, shown.local = "floor", translation(vector{0, 0.01 * float64(min(1, len(asset))), 0})
		if e.fileOf(inst.Floor.Value) == "" || tile[0] <= 0 || tile[2] <= 0 {
			shown.isBox, shown.local = true, shown.local.mul(translation(vector{0, -0.05, 0})).mul(scaling(vector{size[0], 0.05, size[2]}))
			break
		}
		nx, nz := math.Max(1, math.Round(size[0]/tile[0])), math.Max(1, math.Round(size[2]/tile[2]))
		for i := 0; i < int(min(nx*nz, maxThings+1)) && e.nodes <= maxThings; i++ {
			piece := e.model(inst.Floor.Value, vector{size[0] / nx, tile[1], size[2] / nz})
			at := vector{size[0] * ((math.Mod(float64(i), nx)+0.5)/nx - 0.5), 0, size[2] * ((math.Floor(float64(i)/nx)+0.5)/nz - 0.5)}
			piece.name, piece.local = "tile_"+strconv.Itoa(i+1), translation(at).mul(piece.local)
			shown.children, e.nodes = append(shown.children, piece), e.nodes+1
		}
	case asset == "":
		return
	default:
		shown = e.model(asset, size)
	}
	shown.properties = map[string]string{"kbd_ignore": "true"}
	n.children = append(n.children, shown)
}

// fileOf gives the path of an asset's model, or "".
func (e *Export) fileOf(asset string) string {
	m := orZero(e.models[asset])
	if strings.EqualFold(m.Placeholder.Value, "true") {
		return ""
	}
	file := e.find(cmp.Or(m.File.Value, asset))
	if file == "" && m.Scale.IsSet() {
		e.warn(asset, "its model is in none of the kits")
	}
	return file
}

func (e *Export) warn(name, why string) {
	if !e.warned[name] {
		e.warned[name] = true
		warnf(&e.Warnings, e.pos, "a box stands for %s: %s", name, why)
	}
}

// model gives the node that draws an asset as the world's models say, stretched to an extent unless that is zero.
func (e *Export) model(asset string, extent vector) *sceneNode {
	m, n := orZero(e.models[asset]), &sceneNode{name: "model", file: e.fileOf(asset)}
	size, stretch := numbersOf(m.Size, 0), vector{1, 1, 1}
	for i := range 3 {
		if size[i] > 0 && extent[i] > 0 {
			stretch[i] = extent[i] / size[i]
		}
		size[i] = cmp.Or(extent[i], size[i], 0.5)
	}
	if n.isBox = n.file == ""; n.isBox {
		n.local = scaling(size)
		return n
	}
	scale, turn := numbersOf([]world.Text{m.Scale}, 1)[0], numbersOf([]world.Text{m.Turn}, 0)[0]
	n.local = scaling(stretch).mul(axisRotation(1, turn*math.Pi/180)).mul(scaling(numbersOf(m.Stretch, 1).times(scale))).mul(translation(numbersOf(m.Pivot, 0).times(-1)))
	return n
}
