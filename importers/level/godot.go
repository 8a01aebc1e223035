package level

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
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
	contents []*thing // What that file would place as a level.
	// model is set if this node is the root of a model, whose nodes become its children when they are needed.
	model    *godotModel
	expanded bool
	imported *node // What it is in its model, if it is from one.
	missing  bool  // Whether its scene can't be read.
	guessed  bool  // Whether it was made up for a node that its model or scene doesn't show.

	assetName string         // The name of its mesh or texture.
	resource  *godotResource // Its MultiMesh, MeshLibrary or TileSet.
	values    map[string]any
	script    []string // The keys of its script's variables.
	children  []*godotNode
	byName    map[string]*godotNode // The children.
	pos       world.Pos
}

func newGodotNode() *godotNode { return &godotNode{values: map[string]any{}} }

func (n *godotNode) add(child *godotNode) {
	if n.byName == nil {
		n.byName = map[string]*godotNode{}
	}
	n.children, n.byName[norm.NFC.String(child.name)] = append(n.children, child), child
}

type godotReader struct {
	*reader
	files    *godotFiles
	contents map[string][]*thing // By scene.
	loading  []string
	nodes    int
	flat     bool // Whether the level is 2D.
}

func (r *reader) godot(data []byte) {
	sections, problems := parseScene(r.name, data, "gd_scene")
	if problems != nil {
		r.problems = append(r.problems, problems...)
		return
	}
	g := &godotReader{reader: r, files: newGodotFiles(r), contents: map[string][]*thing{}}
	if root := g.build(path.Clean(toSlash(r.name)), sections); root != nil && r.problems.Err() == nil {
		g.level(root)
	}
}

// godotScene is a file whose nodes are being built.
type godotScene struct {
	file      string
	resources godotResources
	root      *godotNode
}

// build makes a scene's tree, with the scenes that it instances filled in.
func (g *godotReader) build(file string, sections []*section) *godotNode {
	g.loading = append(g.loading, file)
	defer func() { g.loading = g.loading[:len(g.loading)-1] }()
	if version, _ := sections[0].heading["format"].(float64); version < 2 || version > 4 {
		g.problems.Addf(sections[0].pos, "this scene is in format %v; kbd reads 2 to 4, those of Godot 3 and 4", version)
		return nil
	}
	scene := &godotScene{file: file, resources: resourcesOf(sections)}
	for _, s := range sections {
		if !g.countCopied(1 + s.size) {
			return nil
		}
		if s.kind != "node" {
			continue
		}
		n := g.declare(scene, s)
		if n == nil {
			return nil
		}
		n.pos = s.pos
		maps.Copy(n.values, s.values)
		for _, key := range []string{"mesh", "texture", "sprite_frames", "frames"} {
			n.assetName = cmp.Or(scene.resources.name(s.values[key]), n.assetName)
		}
		for _, key := range []string{"multimesh", "mesh_library", "tile_set"} {
			if found := scene.resources.find(s.values[key]); found != nil {
				n.resource = &godotResource{found, scene.resources, file}
			}
		}
		// An instance's script is its scene's, so any of its keys may be a variable.
		if i := slices.Index(s.keys, "script"); i >= 0 || n.values["script"] != nil {
			n.script = append(n.script, s.keys[i+1:]...)
		}
	}
	if scene.root == nil {
		g.problems.Addf(sections[0].pos, "the scene has no nodes")
	}
	return scene.root
}

// declare gives the node that a section adds or changes, or nil after an error.
func (g *godotReader) declare(scene *godotScene, s *section) *godotNode {
	name, parentPath := s.text("name"), s.text("parent")
	reference, uid := s.text("instance_placeholder"), ""
	if resource := scene.resources.find(s.heading["instance"]); resource != nil {
		reference, uid = cmp.Or(resource.text("path"), resource.text("uid")), resource.text("uid")
	}
	g.memory.Add(400)
	switch g.nodes++; {
	case g.nodes > maxNodes || strings.Count(parentPath, "/") >= maxDepth:
		g.problems.Addf(world.Pos{File: g.name}, "with its instanced scenes the level has more than %d nodes, or they lie more than %d deep", maxNodes, maxDepth)
		return nil
	case name == "" || (scene.root == nil) != (parentPath == ""):
		g.problems.Addf(s.pos, "a node has a name and, unless it is the first, a parent")
		return nil
	case s.heading["instance"] != nil && reference == "":
		g.problems.Addf(s.pos, "%s instances a resource that the scene doesn't list", name)
		return nil
	}
	parent := scene.root
	if parent != nil {
		for step := range strings.SplitSeq(path.Clean(parentPath), "/") {
			if step != "." {
				parent = g.child(parent, step, s.pos)
			}
		}
		if s.text("type") == "" && reference == "" || parent.byName[norm.NFC.String(name)] != nil {
			return g.child(parent, name, s.pos)
		}
	}
	n := newGodotNode()
	if reference != "" {
		n = g.instance(scene.file, reference, uid, s.pos)
	}
	if n.name, n.kind, n.owner = name, cmp.Or(s.text("type"), n.kind), len(g.loading); parent == nil {
		scene.root = n
	} else {
		parent.add(n)
	}
	return n
}

// child finds a node that a scene changes or adds to. If an instanced file doesn't show
// it, as with the skeleton that Godot makes for a model, one is made up.
func (g *godotReader) child(parent *godotNode, name string, pos world.Pos) *godotNode {
	if n := parent.byName[norm.NFC.String(name)]; n != nil {
		return n
	}
	g.expand(parent, pos)
	// Godot moves a model's skinned meshes below that skeleton.
	if n := cmp.Or(parent.byName[norm.NFC.String(name)], parent.byName[looseName(name)]); n != nil {
		return n
	}
	n := newGodotNode()
	n.name, n.owner, n.guessed, n.pos = name, len(g.loading)+1, true, pos
	if strings.HasPrefix(name, "Skeleton") || name == "GeneralSkeleton" {
		n.byName = maps.Clone(parent.byName)
	}
	g.nodes++
	g.memory.Add(400 + 50*len(n.byName))
	parent.add(n)
	return n
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func isTextScene(name string) bool { return hasExtension(name, ".tscn", ".escn") }

// instance gives the tree of a scene, or the root of a model.
func (g *godotReader) instance(from, reference, uid string, pos world.Pos) *godotNode {
	file, n := g.files.resolve(from, reference, uid), newGodotNode()
	switch {
	case isModel(file):
		n.kind, n.model = "Node3D", g.files.model(file)
		n.contents = n.model.things
	case g.nodes <= maxNodes && g.copiedValues <= maxValues:
		sections, err := g.files.scene(file)
		if slices.Contains(g.loading, file) || len(g.loading) > maxDepth/4 {
			g.problems.Addf(pos, "%s instances itself, or scenes lie more than %d deep", reference, maxDepth/4)
			g.files.scenes[file] = parsedScene{}
		} else if err != nil {
			n.missing = true
			warnf(&g.problems, pos, "%s can't be read, so what it holds is missing: %v", reference, err)
		} else if sections != nil {
			n = cmp.Or(g.build(file, sections), n)
			n.contents = g.thingsOf(file, n)
		}
	}
	n.scene = file
	return n
}

// thingsOf gives what a scene would place as a level.
func (g *godotReader) thingsOf(file string, root *godotNode) []*thing {
	things, known := g.contents[file]
	if !known && g.problems.Err() == nil {
		trial := *g
		if trial.reader = newReader(file, Options{}); root.model != nil && len(root.children) == 0 {
			return root.model.things
		}
		trial.level(root)
		things = slices.DeleteFunc(trial.things, func(t *thing) bool { return t.key == "" })
		g.contents[file] = things
	}
	return things
}

// godotResources are the sections of a file that its values refer to.
type godotResources map[string]*section

// godotResource is one of them, with the others.
type godotResource struct {
	*section
	others godotResources
	file   string
}

// load reads a resource from its file, unless it is built in.
func (g *godotReader) load(r *godotResource) (*godotResource, error) {
	if r.kind != "ext_resource" {
		return r, nil
	}
	file := g.files.resolve(r.file, r.text("path"), r.text("uid"))
	sections, err := g.files.scene(file)
	if sections == nil {
		return nil, fmt.Errorf("%.200s can't be read (%w)", r.text("path"), cmp.Or(err, errors.New("it has a mistake")))
	}
	return &godotResource{sections[len(sections)-1], resourcesOf(sections), file}, nil
}

func resourcesOf(sections []*section) godotResources {
	resources := godotResources{}
	for _, s := range sections {
		if constructor := map[string]string{"ext_resource": "ExtResource", "sub_resource": "SubResource"}[s.kind]; constructor != "" {
			resources[fmt.Sprint(constructor, " ", s.heading["id"])] = s
		}
	}
	return resources
}

func (r godotResources) find(value any) *section {
	if c, ok := value.(call); ok && len(c.args) == 1 {
		return r[fmt.Sprint(c.name, " ", c.args[0])]
	}
	return nil
}

// name gives that of a resource's file, or the one that a built-in resource was given.
func (r godotResources) name(value any) string {
	s := r.find(value)
	if s == nil {
		return ""
	}
	given, _ := s.values["resource_name"].(string)
	return cmp.Or(stem(s.text("path")), given)
}
