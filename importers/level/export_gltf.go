package level

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/kbd/kbd/internal/base/textfile"
)

// A gltfWriter gathers parts of many files into one.
type gltfWriter struct {
	*Export
	open       func(string) ([]byte, error)
	lists      map[string][]any
	buffer     []byte
	extensions map[string]map[string]bool // By extensionsUsed or extensionsRequired.
	models     map[string][]drawnMesh
	images     map[string]int // By their bytes, since a kit's models share them.
}

// A drawnMesh is a mesh of the output, with its place in its model.
type drawnMesh struct {
	mesh  int
	local transform
}

// GLTF writes the scene as one file that holds the models' meshes, materials and textures, without their skeletons and
// animations. It is a GLB if binary is set. open reads a file.
func (e *Export) GLTF(open func(string) ([]byte, error), binaryForm bool) ([]byte, error) {
	w := &gltfWriter{
		Export: e, open: open, lists: map[string][]any{}, models: map[string][]drawnMesh{}, images: map[string]int{},
		extensions: map[string]map[string]bool{"extensionsUsed": {}, "extensionsRequired": {}},
	}
	document := map[string]any{
		"asset": map[string]string{"version": "2.0", "generator": "kbd"}, "scene": 0, "scenes": []any{map[string]any{"nodes": []int{w.node(e.root)}}},
	}
	if len(w.buffer) > math.MaxInt32 {
		return nil, errors.New("the models come to over 2 GiB")
	}
	if len(w.buffer) > 0 {
		buffer := map[string]any{"byteLength": len(w.buffer)}
		if w.add("buffers", buffer); !binaryForm {
			buffer["uri"] = "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(w.buffer)
		}
	}
	for key, list := range w.lists {
		document[key] = list
	}
	for key, names := range w.extensions {
		if len(names) > 0 {
			document[key] = slices.Sorted(maps.Keys(names))
		}
	}
	text, err := json.Marshal(document)
	if err != nil || !binaryForm {
		return text, err
	}
	out := []byte("glTF\x02\x00\x00\x00size")
	chunk := func(kind string, data []byte, pad string) {
		if data = append(data, strings.Repeat(pad, -len(data)&3)...); len(data) > 0 {
			out = append(append(binary.LittleEndian.AppendUint32(out, uint32(len(data))), kind...), data...)
		}
	}
	chunk("JSON", text, " ")
	chunk("BIN\x00", w.buffer, "\x00")
	binary.LittleEndian.PutUint32(out[8:], uint32(len(out)))
	return out, nil
}

func (w *gltfWriter) add(list string, item any) int {
	w.lists[list] = append(w.lists[list], item)
	return len(w.lists[list]) - 1
}

// view adds bytes to the buffer, and gives the fields of a buffer view of them.
func (w *gltfWriter) view(data []byte) map[string]any {
	w.buffer = append(w.buffer, make([]byte, -len(w.buffer)&3)...)
	w.buffer = append(w.buffer, data...)
	return map[string]any{"buffer": 0, "byteOffset": len(w.buffer) - len(data), "byteLength": len(data)}
}

func nodeFields(name string, t transform) map[string]any {
	fields := map[string]any{"name": name}
	if t != identity {
		matrix := make([]float64, 16)
		for k := range 12 {
			matrix[k/3*4+k%3] = math.Round(t[k%3][k/3]*1e8) / 1e8
		}
		matrix[15], fields["matrix"] = 1, matrix
	}
	return fields
}

func (w *gltfWriter) node(n *sceneNode) int {
	fields := nodeFields(n.name, n.local)
	var children []int
	for _, child := range n.children {
		children = append(children, w.node(child))
	}
	if n.isBox || n.file != "" {
		for _, m := range w.meshesOf(n.file) {
			part := nodeFields("mesh", m.local)
			part["mesh"], children = m.mesh, append(children, w.add("nodes", part))
		}
	}
	if children != nil {
		fields["children"] = children
	}
	if n.properties != nil {
		fields["extras"] = n.properties
	}
	return w.add("nodes", fields)
}

// meshesOf copies a model's meshes, once. With no file, or one that can't be read, they are a box.
func (w *gltfWriter) meshesOf(file string) []drawnMesh {
	meshes, known := w.models[file]
	if known {
		return meshes
	}
	if file == "" {
		meshes = w.polygons("box", boxFaces())
	} else if data, err := w.open(file); err != nil {
		w.warn(file, err.Error())
	} else if meshes, err = w.copyModel(file, data); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		w.warn(file, first)
	}
	if meshes == nil {
		meshes = w.meshesOf("")
	}
	w.models[file] = meshes
	return meshes
}

func boxFaces() (faces [][]vector) {
	for axis := range 3 {
		for _, side := range []float64{-0.5, 0.5} {
			var face []vector
			for _, corner := range [][2]float64{{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}} {
				var v vector
				v[axis], v[(axis+1)%3], v[(axis+2)%3] = side, 2*side*corner[0], corner[1]
				face = append(face, v.plus(vector{0, 0.5, 0}))
			}
			faces = append(faces, face)
		}
	}
	return faces
}

// polygons adds a plain grey mesh.
func (w *gltfWriter) polygons(name string, faces [][]vector) []drawnMesh {
	var points []vector
	var data []byte
	for _, face := range faces {
		for i := 2; i < len(face); i++ {
			for _, p := range []vector{face[0], face[i-1], face[i]} {
				for axis, v := range p {
					p[axis], data = float64(float32(v)), binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(v)))
				}
				points = append(points, p)
			}
		}
	}
	if points == nil {
		return nil
	}
	lo, hi := bounds(points)
	positions := w.add("accessors", map[string]any{"bufferView": w.add("bufferViews", w.view(data)), "componentType": 5126, "type": "VEC3", "count": len(points), "min": lo, "max": hi})
	material := w.add("materials", map[string]any{"name": name, "pbrMetallicRoughness": map[string]any{"baseColorFactor": []float64{0.6, 0.6, 0.6, 1}, "metallicFactor": 0}})
	primitive := map[string]any{"attributes": map[string]int{"POSITION": positions}, "material": material}
	return []drawnMesh{{w.add("meshes", map[string]any{"name": name, "primitives": []any{primitive}}), identity}}
}

func (w *gltfWriter) copyModel(file string, data []byte) (meshes []drawnMesh, err error) {
	if hasExtension(file, ".obj") {
		m := mesh{keepFaces: true}
		if err := cmp.Or(m.readOBJ(textfile.Decode(data)), m.check()); err != nil {
			return nil, err
		}
		return w.polygons(stem(file), m.faces), nil
	} else if !CanMeasure(file) {
		return nil, errors.New("only glTF, GLB and OBJ can be read")
	}
	r := newReader(file, Options{Open: w.open})
	_, g := r.gltfTree(data)
	c := &gltfCopier{gltfWriter: w, from: g, copied: map[gltfRef]int{}}
	if g == nil || !r.decodeJSON(file, g.text, &c.document) {
		return nil, r.problems.Err()
	}
	for _, i := range slices.Sorted(maps.Keys(g.built)) {
		if n := g.Nodes[i]; n.Mesh != nil && !collisionName.MatchString(n.Name) {
			local := g.global(i)
			if n.Skin != nil {
				local = g.bindPose(*n.Skin)
			}
			meshes = append(meshes, drawnMesh{c.copy("meshes", float64(*n.Mesh)), local})
		}
	}
	if c.failure != nil {
		return nil, c.failure
	}
	for key, all := range w.extensions {
		names, _ := c.document[key].([]any)
		for _, name := range names {
			all[fmt.Sprint(name)] = true
		}
	}
	return meshes, nil
}

type gltfRef struct {
	list  string
	index int
}

// A gltfCopier copies items of one file's lists, with all that they refer to.
type gltfCopier struct {
	*gltfWriter
	from     *gltfReader
	document map[string]any
	copied   map[gltfRef]int
	failure  error
}

// referents gives the list that each key's number is an index of, within the items of a list.
var referents = map[string]map[string]string{
	"meshes":    {"indices": "accessors", "material": "materials", "bufferView": "bufferViews"},
	"accessors": {"bufferView": "bufferViews"},
	"materials": {"index": "textures"},
	"textures":  {"source": "images", "sampler": "samplers"},
}

// copy gives the new index of an item.
func (c *gltfCopier) copy(list string, index any) int {
	number, _ := index.(float64)
	ref := gltfRef{list, int(number)}
	if at, done := c.copied[ref]; done {
		return at
	}
	items, _ := c.document[list].([]any)
	item, ok := orZero(itemAt(items, &ref.index)).(map[string]any)
	if !ok {
		c.failure = fmt.Errorf("it has no item %v among its %s", index, list)
		return 0
	}
	switch list {
	case "bufferViews":
		if item["extensions"] != nil {
			c.failure = errors.New("its data is compressed; export it without meshopt")
		}
		maps.Copy(item, c.view(c.bytesOf(ref.index)))
	case "images":
		c.copied[ref] = c.image(item)
		return c.copied[ref]
	default:
		c.renumber(item, referents[list])
	}
	c.copied[ref] = c.add(list, item)
	return c.copied[ref]
}

func (c *gltfCopier) renumber(value any, lists map[string]string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			c.renumber(item, lists)
		}
	case map[string]any:
		for _, key := range []string{"extras", "targets", "weights", "KHR_materials_variants"} {
			delete(v, key)
		}
		attributes, _ := v["attributes"].(map[string]any)
		maps.DeleteFunc(attributes, func(name string, _ any) bool {
			return strings.HasPrefix(name, "JOINTS") || strings.HasPrefix(name, "WEIGHTS")
		})
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			if v["bufferView"] == nil { // Those of Draco are no accessors.
				attributes[name] = c.copy("accessors", attributes[name])
			}
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if _, isIndex := v[key].(float64); isIndex && lists[key] != "" {
				v[key] = c.copy(lists[key], v[key])
			} else {
				c.renumber(v[key], lists)
			}
		}
	}
}

func (c *gltfCopier) bytesOf(index int) []byte {
	view := orZero(itemAt(c.from.BufferViews, &index))
	data, err := c.from.buffer(view.Buffer)
	if err == nil && (min(view.ByteOffset, view.ByteLength-1) < 0 || view.ByteLength > len(data) || view.ByteOffset > len(data)-view.ByteLength) {
		err = errors.New("its data is damaged or cut off")
	}
	if err != nil {
		c.failure = err
		return nil
	}
	return data[view.ByteOffset:][:view.ByteLength]
}

// image puts an image into the buffer. One that can't be read is left to be found beside the output.
func (c *gltfCopier) image(item map[string]any) int {
	var data []byte
	if index, inBuffer := item["bufferView"].(float64); inBuffer {
		data = c.bytesOf(int(index))
	} else {
		uri, _ := item["uri"].(string)
		c.from.Buffers = append(c.from.Buffers, struct{ URI string }{cmp.Or(uri, "data:")})
		var err error
		if data, err = c.from.buffer(len(c.from.Buffers) - 1); err != nil {
			warnf(&c.Warnings, c.from.filePos, "the texture %v", err)
			return c.add("images", item)
		}
	}
	if _, known := c.images[string(data)]; !known {
		if delete(item, "uri"); item["mimeType"] == nil && !bytes.HasPrefix(data, []byte("\xabKTX")) {
			item["mimeType"] = http.DetectContentType(data)
		}
		item["bufferView"] = c.add("bufferViews", c.view(data))
		c.images[string(data)] = c.add("images", item)
	}
	return c.images[string(data)]
}
