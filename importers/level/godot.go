package level

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/world"
)

// godotNode is a node with what its instanced scene, if any, gives it.
type godotNode struct {
	name, kind string
	// scene is the file that it instances, and owner the depth of instancing at which
	// it was declared.
	scene    string
	owner    int
	look     string // The file of its mesh or texture.
	values   map[string]any
	script   []string // The keys of its script's variables.
	children []*godotNode
	pos      world.Pos
}

type godotReader struct {
	*reader
	files   map[string][]*section // Nil for one that can't be had.
	project string                // The folder that res:// stands for, once that is known.
	loading []string
	nodes   int
	flat    bool // Whether the level is 2D.
}

func (r *reader) godot(data []byte) {
	sections, problems := parseScene(r.name, data)
	if problems != nil {
		r.problems = append(r.problems, problems...)
		return
	}
	g := &godotReader{reader: r, files: map[string][]*section{}}
	root := g.build(path.Clean(slashed(r.name)), sections)
	if root == nil || r.problems.Err() != nil {
		return
	}
	var has3D func(n *godotNode) bool
	has3D = func(n *godotNode) bool { return n.dimensions() == 3 || slices.ContainsFunc(n.children, has3D) }
	g.flat = root.dimensions() == 2 || !has3D(root)
	// The root is the level itself, and all of a scene that it inherits is its own.
	root.scene = ""
	top := g.node(root, math.MaxInt)
	if top.role = unseen; g.flat {
		r.scene([]*node{top}, cmp.Or(r.Scale, 0.01))
	} else {
		r.scene([]*node{top}, cmp.Or(r.Scale, 1))
	}
	for _, t := range r.things {
		_, t.key, _ = strings.Cut(t.key, "/") // So that the root can be renamed.
	}
}

// build makes a scene's tree, with the scenes that it instances filled in.
func (g *godotReader) build(file string, sections []*section) (root *godotNode) {
	g.loading = append(g.loading, file)
	defer func() { g.loading = g.loading[:len(g.loading)-1] }()
	if version, _ := sections[0].heading["format"].(float64); version < 2 || version > 4 {
		g.problems.Addf(sections[0].pos, "this scene is in format %v; kbd reads 2 to 4, those of Godot 3 and 4", version)
		return nil
	}
	resources, byPath := map[string]string{}, map[string]*godotNode{}
	resource := func(v any) string {
		if c, ok := v.(call); ok && c.name == "ExtResource" && len(c.args) == 1 {
			return resources[fmt.Sprint(c.args[0])]
		}
		return ""
	}
	var index func(at string, n *godotNode)
	index = func(at string, n *godotNode) {
		byPath[norm.NFC.String(at)] = n
		for _, child := range n.children {
			index(path.Join(at, child.name), child)
		}
	}
	for _, s := range sections {
		if !g.repeat(1 + s.size) {
			return nil
		}
		text := func(key string) string {
			value, _ := s.heading[key].(string)
			return value
		}
		if s.kind == "ext_resource" {
			resources[fmt.Sprint(s.heading["id"])] = text("path")
		}
		if s.kind != "node" {
			continue
		}
		at, scene, parent := ".", cmp.Or(resource(s.heading["instance"]), text("instance_placeholder")), byPath[norm.NFC.String(path.Clean(text("parent")))]
		if root != nil {
			at = path.Join(text("parent"), text("name"))
		}
		n := byPath[norm.NFC.String(at)]
		switch g.nodes++; {
		case g.nodes > mostNodes || strings.Count(at, "/") > mostDepth:
			g.problems.Addf(world.Pos{File: g.name}, "with its instanced scenes the level has more than %d nodes, or they lie more than %d deep", mostNodes, mostDepth)
			return nil
		case text("name") == "" || (root == nil) != (text("parent") == ""):
			g.problems.Addf(s.pos, "a node has a name and, unless it is the first, a parent")
			return nil
		case s.heading["instance"] != nil && scene == "":
			g.problems.Addf(s.pos, "%s instances a resource that the scene doesn't list", text("name"))
			return nil
		case n == nil && text("type") == "" && scene == "":
			continue // It changes a node of a model, or of a scene that can't be had.
		case root != nil && parent == nil:
			warnf(&g.problems, s.pos, "%s is left out, since its parent %s is in a model or a scene that wasn't read", text("name"), text("parent"))
			continue
		case n == nil:
			n = g.instance(file, scene, s.pos)
			n.name, n.kind, n.scene, n.owner = text("name"), cmp.Or(text("type"), n.kind), scene, len(g.loading)
			if index(at, n); root == nil {
				root = n
			} else {
				parent.children = append(parent.children, n)
			}
		}
		n.pos, n.look = s.pos, cmp.Or(resource(s.values["mesh"]), resource(s.values["texture"]), n.look)
		maps.Copy(n.values, s.values)
		// An instance's script is its scene's, so any of its keys may be a variable.
		if i := slices.Index(s.keys, "script"); i >= 0 || n.values["script"] != nil {
			n.script = append(n.script, s.keys[i+1:]...)
		}
	}
	if root == nil {
		g.problems.Addf(sections[0].pos, "the scene has no nodes")
	}
	return root
}

func isTextScene(name string) bool {
	return slices.Contains([]string{".tscn", ".escn"}, strings.ToLower(path.Ext(name)))
}

// instance gives the tree of a scene, or else a bare node.
func (g *godotReader) instance(from, scene string, pos world.Pos) *godotNode {
	if isTextScene(scene) && g.nodes <= mostNodes && g.repeated <= mostValues {
		file, sections := g.load(from, scene, pos)
		if slices.Contains(g.loading, file) || len(g.loading) > mostDepth/4 {
			g.problems.Addf(pos, "%s instances itself, or scenes lie more than %d deep", scene, mostDepth/4)
			g.files[file] = nil
		} else if sections != nil {
			if root := g.build(file, sections); root != nil {
				return root
			}
		}
	}
	return &godotNode{values: map[string]any{}}
}

func (g *godotReader) load(from, scene string, pos world.Pos) (file string, sections []*section) {
	if inProject, ok := strings.CutPrefix(scene, "res://"); ok {
		file = path.Join(g.projectFolder(inProject), inProject)
	} else {
		file = beside(from, scene)
	}
	sections, known := g.files[file]
	if known {
		return file, sections
	}
	g.files[file] = nil
	data, err := g.open(file)
	if err != nil {
		warnf(&g.problems, pos, "%s is placed as one thing, since it can't be read: %v", scene, err)
		return file, nil
	}
	if sections, problems := parseScene(file, data); problems == nil {
		g.files[file] = sections
	} else {
		g.problems = append(g.problems, problems...)
	}
	return file, g.files[file]
}

// projectFolder is the nearest above the level that has project.godot or, failing
// that, the file wanted.
func (g *godotReader) projectFolder(wanted string) string {
	const mostLevels = 16
	start := path.Dir(slashed(g.name))
	for _, sign := range []string{"project.godot", wanted} {
		for i, folder := 0, start; i < mostLevels && g.project == ""; i, folder = i+1, path.Join(folder, "..") {
			if _, err := g.open(path.Join(folder, sign)); err == nil {
				g.project = folder
			}
		}
	}
	return cmp.Or(g.project, start)
}

func kinds(names string) *regexp.Regexp { return regexp.MustCompile(`^(` + names + `)([23]D)?$`) }

var (
	groupKinds  = kinds(`Node|Spatial|YSort|Navigation|NavigationMeshInstance|NavigationRegion|Room|RoomGroup|CanvasGroup|TileMap|TileMapLayer|GridMap`)
	shapeKinds  = kinds(`MeshInstance|Sprite|AnimatedSprite|Polygon`)
	bodyKinds   = kinds(`(Static|Rigid|Kinematic|Character|Animatable|Vehicle|Soft)Body|Area|CSG[A-Za-z]+`)
	markerKinds = kinds(`Position|Marker`)
	paintKinds  = kinds(`TileMap|TileMapLayer|GridMap|MultiMeshInstance`)
	screenKinds = kinds(`CanvasLayer|ParallaxBackground|Parallax|Control|Panel|Label|ColorRect|TextureRect|Button|[A-Za-z]*Container`)
	// placelessKinds don't hand their parent's transform down.
	placelessKinds = kinds(`Node|WorldEnvironment|Timer|AnimationPlayer|AnimationTree|AudioStreamPlayer|Viewport|SubViewport`)
	// copyDigits fits what Godot adds to a copy's name.
	copyDigits = regexp.MustCompile(`(\pL)\d+$`)
)

// dimensions is 2 or 3, or 0 for a node that has no place or whose kind is unknown.
func (n *godotNode) dimensions() int {
	position, _ := n.values["position"].(call)
	placed, _ := n.values["transform"].(call)
	switch {
	case strings.HasSuffix(n.kind, "2D") || position.name == "Vector2" || slices.Contains([]string{"Sprite", "AnimatedSprite", "YSort", "TileMap", "TileMapLayer"}, n.kind):
		return 2
	case strings.HasSuffix(n.kind, "3D") || position.name == "Vector3" || len(placed.args) == 12 || n.kind == "Spatial" || shapeKinds.MatchString(n.kind) || bodyKinds.MatchString(n.kind):
		return 3
	}
	return 0
}

// instances counts the scenes and models that a node holds, outside of bodies. A
// scene counts twice, since one makes its holder a group and one model doesn't.
func (n *godotNode) instances() (count int) {
	for _, child := range n.children {
		switch {
		case child.owner <= n.owner:
		case child.scene == "" && groupKinds.MatchString(child.kind):
			count += (&godotNode{owner: n.owner, children: child.children}).instances()
		case child.scene == "" || screenKinds.MatchString(child.kind) || child.kind != "" && child.dimensions() == 0:
		case isTextScene(child.scene):
			count += 2
		default:
			count++
		}
	}
	return count
}

// node converts a node. Those below it that were declared deeper than most are
// the insides of a thing.
func (g *godotReader) node(from *godotNode, most int) *node {
	n := &node{name: from.name, asset: stem(from.look), local: g.transform(from), properties: from.properties(), pos: from.pos}
	n.bare = copyDigits.ReplaceAllString(n.name, "$1")
	n.detached = from.values["top_level"] == true || placelessKinds.MatchString(from.kind) && from.dimensions() == 0
	grouping := strings.ToLower(find(n.properties, "group").value)
	switch dimensions := from.dimensions(); {
	case dimensions != 0 && (dimensions == 2) != g.flat:
		n.role = unseen
		return n
	case from.scene != "" && (grouping == "true" || grouping == "" && groupKinds.MatchString(from.kind) && from.instances() > 1):
	case from.scene != "" && (from.kind == "" || dimensions != 0):
		n.role, n.asset, n.assetFirst, most = prefab, stem(from.scene), true, min(most, from.owner)
	case shapeKinds.MatchString(from.kind):
		n.role = shape
	case bodyKinds.MatchString(from.kind):
		n.role = body
	case markerKinds.MatchString(from.kind), groupKinds.MatchString(from.kind) && dimensions != 0 && len(from.children) == 0 && !paintKinds.MatchString(from.kind):
		n.role = marker
	case !groupKinds.MatchString(from.kind):
		n.role = unseen
	}
	if paintKinds.MatchString(from.kind) && !g.skips(n.name, n.properties) {
		warnf(&g.problems, from.pos, "what is painted with the %s %s isn't read", from.kind, from.name)
	}
	for _, child := range from.children {
		if child.owner > most || screenKinds.MatchString(child.kind) && child.dimensions() != 3 {
			continue
		}
		c := g.node(child, most)
		if n.role == body && c.role == prefab && !isTextScene(child.scene) {
			c.role = shape // The model that the body shows.
		}
		n.children = append(n.children, c)
	}
	return n
}

func (n *godotNode) properties() (list []property) {
	for _, key := range n.script {
		if _, isCall := n.values[key].(call); !isCall && !strings.HasPrefix(key, "metadata/") && key != "__meta__" {
			for _, p := range flatten(key, n.values[key]) {
				p.loose = true
				list = append(list, p)
			}
		}
	}
	metadata, _ := n.values["__meta__"].(map[string]any)
	list = append(list, flatten("", metadata)...)
	for _, key := range slices.Sorted(maps.Keys(n.values)) {
		if name, ok := strings.CutPrefix(key, "metadata/"); ok {
			list = append(list, flatten(name, n.values[key])...)
		}
	}
	// The editor keeps its own notes there too.
	return slices.DeleteFunc(list, func(p property) bool { return strings.HasPrefix(p.name, "_") })
}

var lengths = map[string]int{"Vector2": 2, "Vector3": 3, "Quat": 4, "Quaternion": 4, "Transform2D": 6, "Transform": 12, "Transform3D": 12}

// numbers reads the first of some properties that the node has as a list of numbers.
func (g *godotReader) numbers(n *godotNode, keys ...string) (list []float64) {
	for _, key := range keys {
		switch v := n.values[key].(type) {
		case float64:
			return []float64{v}
		case call:
			if want, known := lengths[v.name]; known && len(v.args) != want {
				g.problems.Addf(n.pos, "the %s of %s has %d numbers, and a %s has %d; a decimal comma would do that", key, n.name, len(v.args), v.name, want)
				return nil
			}
			for _, arg := range v.args {
				number, ok := arg.(float64)
				if list = append(list, number); !ok {
					g.problems.Addf(n.pos, "the %s of %s has %v, which is no number", key, n.name, arg)
				}
			}
			return list
		}
	}
	return nil
}

// transform lays a 2D scene on the ground, with its y along z.
func (g *godotReader) transform(n *godotNode) transform {
	switch m := g.numbers(n, "transform"); len(m) {
	case 12:
		return transform{{m[0], m[1], m[2], m[9]}, {m[3], m[4], m[5], m[10]}, {m[6], m[7], m[8], m[11]}}
	case 6:
		return transform{{m[0], 0, m[2], m[4]}, {0, 1, 0, 0}, {m[1], 0, m[3], m[5]}}
	case 0:
	default:
		g.problems.Addf(n.pos, "the transform of %s has %d numbers, and not 12 or 6", n.name, len(m))
	}
	spatial := func(absent float64, keys ...string) vector {
		switch v := g.numbers(n, keys...); len(v) {
		case 2:
			return vector{v[0], absent, v[1]}
		case 3:
			return vector(v)
		case 0:
		default:
			if n.dimensions() != 0 {
				g.problems.Addf(n.pos, "the %s of %s has %d numbers, and not 2 or 3", keys[0], n.name, len(v))
			}
		}
		return vector{absent, absent, absent}
	}
	t, angles := translation(spatial(0, "position", "translation")), g.numbers(n, "rotation")
	if angles == nil {
		for _, degrees := range g.numbers(n, "rotation_degrees") {
			angles = append(angles, degrees*math.Pi/180)
		}
	}
	if len(angles) == 1 {
		t = t.of(turn(1, -angles[0]))
	} else if len(angles) == 3 {
		t = t.of(turn(1, angles[1])).of(turn(0, angles[0])).of(turn(2, angles[2]))
	} else if q := g.numbers(n, "quaternion"); len(q) == 4 {
		t = t.of(quaternion(q[0], q[1], q[2], q[3]))
	}
	if skew := g.numbers(n, "skew"); len(skew) == 1 {
		sin, cos := math.Sincos(skew[0])
		t = t.of(transform{{1, 0, -sin, 0}, {0, 1, 0, 0}, {0, 0, cos, 0}})
	}
	return t.of(scaling(spatial(1, "scale")))
}
