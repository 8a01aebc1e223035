package level

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

type gltfFile struct {
	Asset  struct{ Version string }
	Scene  *int
	Scenes []struct{ Nodes []int }
	Nodes  []gltfNode
	Meshes []struct{ Name string }
	Skins  []struct{ Joints []int }
}

type gltfNode struct {
	Name                                 string
	Children                             []int
	Mesh, Camera, Skin                   *int
	Matrix, Translation, Rotation, Scale []*float64
	Extensions                           map[string]any
	Extras                               any
}

// glb reads the first chunk of the binary form, which is the JSON.
func (r *reader) glb(data []byte) {
	const header = 20
	whole := world.Pos{File: r.name}
	if len(data) < header || !bytes.HasPrefix(data, []byte("glTF")) {
		r.problems.Addf(whole, "this is not a GLB file, or its start is damaged")
		return
	}
	switch version, size := binary.LittleEndian.Uint32(data[4:]), int64(binary.LittleEndian.Uint32(data[12:])); {
	case version != 2:
		r.problems.Addf(whole, "this is glTF %d, and kbd reads glTF 2", version)
	case string(data[16:header]) != "JSON":
		r.problems.Addf(whole, "the file is damaged: its first chunk is not JSON")
	case size > MostBytes-header:
		r.problems.Addf(whole, "the scene's description is larger than the limit of %d MiB", MostBytes>>20)
	case size > int64(len(data)-header):
		r.problems.Addf(whole, "the file is cut short")
	default:
		r.gltf(bytes.TrimRight(data[header:header+size], "\x00"))
	}
}

type gltfReader struct {
	*reader
	gltfFile
	whole       world.Pos
	joint, used map[int]bool
}

func (r *reader) gltf(data []byte) {
	g := &gltfReader{reader: r, whole: world.Pos{File: r.name}, joint: map[int]bool{}, used: map[int]bool{}}
	if !r.decodeJSON(r.name, data, &g.gltfFile) {
		return
	}
	if !strings.HasPrefix(g.Asset.Version, "2.") {
		r.problems.Addf(g.whole, "this is not glTF 2: its asset.version is %.20q", g.Asset.Version)
		return
	}
	for _, skin := range g.Skins {
		for _, i := range skin.Joints {
			g.joint[i] = true
		}
	}
	var roots []*node
	for _, i := range g.roots() {
		roots = append(roots, g.node(i, 0))
	}
	if r.problems.Err() == nil {
		r.scene(roots, cmp.Or(r.Scale, 1))
	}
}

// roots lists those of the file's default scene or, with no scenes, of all its nodes.
func (g *gltfReader) roots() (roots []int) {
	if len(g.Scenes) == 0 {
		held := map[int]bool{}
		for _, n := range g.Nodes {
			for _, i := range n.Children {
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
		g.problems.Addf(g.whole, "there is no scene %d", i)
		return nil
	}
	if len(g.Scenes) > 1 {
		warnf(&g.problems, g.whole, "the file has %d scenes, and only its default one is read", len(g.Scenes))
	}
	return g.Scenes[i].Nodes
}

func (g *gltfReader) node(i, depth int) *node {
	switch {
	case i < 0 || i >= len(g.Nodes):
		g.problems.Addf(g.whole, "there is no node %d", i)
		return nil
	case g.used[i]:
		g.problems.Addf(g.whole, "node %d, %q, is in the scene twice, or inside itself", i, g.Nodes[i].Name)
		return nil
	case depth > mostDepth:
		g.problems.Addf(g.whole, "node %d lies more than %d deep", i, mostDepth)
		return nil
	}
	g.used[i] = true
	from := &g.Nodes[i]
	n := &node{name: from.Name, bare: uncopied(from.Name), local: g.transform(i), pos: g.whole}
	if extras, ok := from.Extras.(map[string]any); ok {
		n.properties = flatten("", extras)
	}
	for _, child := range from.Children {
		n.children = append(n.children, g.node(child, depth+1))
	}
	isSkinned := func(i int) bool { return i >= 0 && i < len(g.Nodes) && g.Nodes[i].Skin != nil }
	switch mesh := from.Mesh; {
	case mesh != nil && (*mesh < 0 || *mesh >= len(g.Meshes)):
		g.problems.Addf(g.whole, "node %d, %q, has mesh %d, and there is none", i, from.Name, *mesh)
	case mesh != nil:
		n.role, n.asset = shape, g.Meshes[*mesh].Name
	case g.joint[i] || from.Camera != nil || from.Extensions["KHR_lights_punctual"] != nil:
		n.role = unseen
	case slices.ContainsFunc(from.Children, isSkinned) && slices.ContainsFunc(from.Children, func(i int) bool { return g.joint[i] }):
		n.role = body
	case len(from.Children) == 0:
		n.role = marker
	}
	if from.Extensions["EXT_mesh_gpu_instancing"] != nil {
		warnf(&g.problems, g.whole, "%q has copies by EXT_mesh_gpu_instancing, which aren't read; export without GPU instances", from.Name)
	}
	return n
}

func (g *gltfReader) transform(i int) transform {
	n, t := &g.Nodes[i], identity
	read := func(key string, given []*float64, count int) (numbers []float64) {
		switch {
		case given == nil:
		case len(given) != count:
			g.problems.Addf(g.whole, "the %s of node %d, %q, has %d numbers, and not %d", key, i, n.Name, len(given), count)
		case slices.Contains(given, nil): // As JavaScript writes what is not a number.
			g.problems.Addf(g.whole, "the %s of node %d, %q, has a null in place of a number", key, i, n.Name)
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
		t = t.of(quaternion(q[0], q[1], q[2], q[3]))
	}
	if v := read("scale", n.Scale, 3); v != nil {
		t = t.of(scaling(vector(v)))
	}
	return t
}
