package level

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

type gltfFile struct {
	Asset  struct{ Version string }
	Scene  *int
	Scenes []struct{ Nodes []int }
	Nodes  []gltfNode
	Meshes []struct {
		Name       string
		Primitives []struct {
			Attributes struct{ Position *int }
			Indices    *int
		}
	}
	Skins []struct {
		Joints              []int
		InverseBindMatrices *int
	}
	gltfData
	ExtensionsUsed []string
}

type gltfNode struct {
	Name                                 string
	Children                             []int
	Mesh, Camera, Skin                   *int
	Matrix, Translation, Rotation, Scale []*float64
	Extras                               any
	Extensions                           struct {
		Light      any                                 `json:"KHR_lights_punctual"`
		Visibility struct{ Visible *bool }             `json:"KHR_node_visibility"`
		Instancing struct{ Attributes map[string]int } `json:"EXT_mesh_gpu_instancing"`
		Coarser    struct{ IDs []int }                 `json:"MSFT_lod"`
	}
}

type gltfReader struct {
	*reader
	gltfFile
	filePos world.Pos
	text    []byte
	binary  []byte           // A GLB's second chunk.
	loaded  map[int][]byte   // Buffers.
	boxes   map[int][]vector // By mesh.
	// These are by node. The parent of a root is -1.
	joint  map[int]bool
	built  map[int]*node
	parent map[int]int
}

func (r *reader) gltf(data []byte) {
	if root, _ := r.gltfTree(data); root != nil {
		applyImportHints(root, false)
		r.scene(root)
	}
}

// gltfTree gives a node that holds the default scene, or nil after an error.
func (r *reader) gltfTree(data []byte) (*node, *gltfReader) {
	g := &gltfReader{
		reader: r, filePos: world.Pos{File: r.name}, loaded: map[int][]byte{}, boxes: map[int][]vector{},
		joint: map[int]bool{}, built: map[int]*node{}, parent: map[int]int{},
	}
	if strings.EqualFold(path.Ext(r.name), ".glb") || bytes.HasPrefix(data, []byte("glTF")) {
		if data, g.binary = r.glb(data); data == nil {
			return nil, nil
		}
	}
	if g.text = data; !r.decodeJSON(r.name, data, &g.gltfFile) {
		return nil, nil
	}
	if !strings.HasPrefix(g.Asset.Version, "2.") {
		r.problems.Addf(g.filePos, "this is not glTF 2: its asset.version is %.20q", g.Asset.Version)
		return nil, nil
	}
	for _, skin := range g.Skins {
		for _, i := range skin.Joints {
			g.joint[i] = true
		}
	}
	root := &node{role: invisible, local: identity}
	for _, i := range g.roots() {
		root.children = append(root.children, g.node(i, -1, 0))
	}
	if r.problems.Err() != nil {
		return nil, nil
	}
	g.placeSkins()
	g.countOtherScenes()
	return root, g
}

var (
	removedName = regexp.MustCompile(`(?i)[-_$]noimp[-_. \d]*$`)
	undrawnName = regexp.MustCompile(`(?i)[-_$](colonly|convcolonly|occonly|navmesh)[-_. \d]*$`)
	vehicleName = regexp.MustCompile(`(?i)[-_$]vehicle[-_. \d]*$`)
	wheelName   = regexp.MustCompile(`(?i)[-_$]wheel[-_. \d]*$`)
)

// applyImportHints takes out what Godot's import would, by the suffixes of names.
func applyImportHints(n *node, inVehicle bool) {
	if undrawnName.MatchString(n.name) || inVehicle && wheelName.MatchString(n.name) {
		n.role = invisible
	} else if n.role == group && vehicleName.MatchString(n.name) {
		n.role = body
	}
	n.children = slices.DeleteFunc(n.children, func(c *node) bool { return removedName.MatchString(c.name) })
	for _, c := range n.children {
		applyImportHints(c, inVehicle || vehicleName.MatchString(n.name))
	}
}

// countOtherScenes warns of the meshes that only the file's other scenes have.
func (g *gltfReader) countOtherScenes() {
	var queue []int
	for _, scene := range g.Scenes {
		queue = append(queue, scene.Nodes...)
	}
	for seen := map[int]bool{}; len(queue) > 0; queue = queue[1:] {
		if n := itemAt(g.Nodes, &queue[0]); n != nil && g.built[queue[0]] == nil && !seen[queue[0]] {
			if seen[queue[0]], queue = true, append(queue, n.Children...); n.Mesh != nil {
				g.tallies.add("only the file's default scene is read, and the meshes of the others are left out", n.Name, 1, g.filePos)
			}
		}
	}
}

// glb splits the binary form into its JSON, which is nil after an error, and as much of its buffer as is there.
func (r *reader) glb(data []byte) (text, buffer []byte) {
	const header = 20
	whole := world.Pos{File: r.name}
	if len(data) < header || !bytes.HasPrefix(data, []byte("glTF")) {
		r.problems.Addf(whole, "this is not a GLB file, or its start is damaged")
		return nil, nil
	}
	switch version, size := binary.LittleEndian.Uint32(data[4:]), int64(binary.LittleEndian.Uint32(data[12:])); {
	case version != 2:
		r.problems.Addf(whole, "this is glTF %d, and kbd reads glTF 2", version)
	case string(data[16:header]) != "JSON":
		r.problems.Addf(whole, "the file is damaged: its first chunk is not JSON")
	case size > MaxBytes-header:
		r.problems.Addf(whole, "the scene's description is larger than the limit of %d MiB", MaxBytes>>20)
	case size > int64(len(data)-header):
		r.problems.Addf(whole, "the file is cut short")
	default:
		text, buffer = data[header:header+size], data[min(header+size+8, int64(len(data))):]
		text = text[:len(bytes.TrimRight(text, "\x00"))]
	}
	return text, buffer
}

// roots lists the root nodes of the file's default scene or, if it has no scenes, of all its nodes.
func (g *gltfReader) roots() (roots []int) {
	if len(g.Scenes) == 0 {
		held := map[int]bool{}
		for _, n := range g.Nodes {
			for _, i := range slices.Concat(n.Children, n.Extensions.Coarser.IDs) {
				held[i] = true
			}
		}
		for i := range g.Nodes {
			if !held[i] {
				roots = append(roots, i)
			}
		}
		return roots
	}
	i := *cmp.Or(g.Scene, new(0))
	if i < 0 || i >= len(g.Scenes) {
		g.problems.Addf(g.filePos, "there is no scene %d", i)
		return nil
	}
	return g.Scenes[i].Nodes
}

func (g *gltfReader) node(i, parent, depth int) *node {
	switch {
	case i < 0 || i >= len(g.Nodes):
		g.problems.Addf(g.filePos, "there is no node %d", i)
		return nil
	case g.built[i] != nil:
		g.problems.Addf(g.filePos, "node %d, %q, is in the scene twice, or inside itself", i, g.Nodes[i].Name)
		return nil
	case depth > maxDepth:
		g.problems.Addf(g.filePos, "node %d lies more than %d deep", i, maxDepth)
		return nil
	}
	from := &g.Nodes[i]
	n := &node{name: from.Name, bare: trimImportHint(trimCopyNumber(from.Name)), local: g.transform(i), pos: g.filePos}
	n.hidden = !*cmp.Or(from.Extensions.Visibility.Visible, new(true))
	g.built[i], g.parent[i] = n, parent
	if extras, ok := from.Extras.(map[string]any); ok {
		n.properties = flatten("", extras)
	}
	for _, child := range from.Children {
		n.children = append(n.children, g.node(child, i, depth+1))
	}
	switch mesh := from.Mesh; {
	case mesh != nil && itemAt(g.Meshes, mesh) == nil:
		g.problems.Addf(g.filePos, "node %d, %q, has mesh %d, and there is none", i, from.Name, *mesh)
	case mesh != nil:
		if n.role, n.asset = shape, g.Meshes[*mesh].Name; from.Skin == nil {
			n.corners = g.corners(*mesh)
		}
		if attributes := from.Extensions.Instancing.Attributes; attributes != nil {
			g.gpuInstances(n, attributes)
		}
	case g.joint[i] || g.joint[parent] && len(from.Children) == 0 || from.Camera != nil || from.Extensions.Light != nil:
		n.role = invisible
	case len(from.Children) == 0:
		n.role = marker
	}
	return n
}

func (g *gltfReader) transform(i int) transform {
	n, t := &g.Nodes[i], identity
	read := func(key string, given []*float64, count int) (numbers []float64) {
		switch {
		case given == nil:
		case len(given) != count:
			g.problems.Addf(g.filePos, "the %s of node %d, %q, has %d numbers, and not %d", key, i, n.Name, len(given), count)
		case slices.Contains(given, nil): // As JavaScript writes what is not a number.
			g.problems.Addf(g.filePos, "the %s of node %d, %q, has a null in place of a number", key, i, n.Name)
		default:
			for _, v := range given {
				numbers = append(numbers, *v)
			}
		}
		return numbers
	}
	if m := read("matrix", n.Matrix, 16); m != nil {
		for k := range 12 {
			t[k%3][k/3] = m[k/3*4+k%3]
		}
		return t
	}
	if v := read("translation", n.Translation, 3); v != nil {
		t = translation(vector(v))
	}
	if q := read("rotation", n.Rotation, 4); q != nil {
		t = t.mul(quaternion(q[0], q[1], q[2], q[3]))
	}
	if v := read("scale", n.Scale, 3); v != nil {
		t = t.mul(scaling(vector(v)))
	}
	return t
}
