package level

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strings"
)

// gltfData is the part of a file that says where its numbers are.
type gltfData struct {
	Accessors   []gltfAccessor
	BufferViews []struct {
		Buffer, ByteOffset, ByteLength, ByteStride int
		Extensions                                 map[string]any
	}
	Buffers []struct{ URI string }
}

type gltfAccessor struct {
	gltfSpan
	Count      int
	Normalized bool
	Min, Max   []float64
	Sparse     *struct {
		Count           int
		Indices, Values gltfSpan
	}
}

type gltfSpan struct {
	BufferView                *int
	ByteOffset, ComponentType int
}

var errDamaged = errors.New("their data is damaged or cut off")

// corners gives the corners of a mesh's bounding box, or nil if the file doesn't say.
func (g *gltfReader) corners(mesh int) (corners []vector) {
	if known, ok := g.boxes[mesh]; ok {
		return known
	}
	var points []vector
	for _, p := range g.Meshes[mesh].Primitives {
		if a := itemAt(g.Accessors, p.Attributes.Position); a != nil && len(a.Min) == 3 && len(a.Max) == 3 && !a.Normalized {
			points = append(points, vector(a.Min), vector(a.Max))
		}
	}
	if len(points) > 0 {
		var ends [2]vector
		ends[0], ends[1] = bounds(points)
		for i := range 8 {
			corners = append(corners, vector{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]})
		}
	}
	g.boxes[mesh] = corners
	return corners
}

// itemAt gives an item of a list, or nil if the index is nil or out of range.
func itemAt[T any](list []T, i *int) *T {
	if i == nil || *i < 0 || *i >= len(list) {
		return nil
	}
	return &list[*i]
}

// gpuInstances reads the copies that EXT_mesh_gpu_instancing gives a node's mesh.
func (g *gltfReader) gpuInstances(n *node, attributes map[string]int) {
	count := 1
	for _, i := range attributes {
		count = max(count, orZero(itemAt(g.Accessors, &i)).Count)
	}
	g.setCopies(n, count, func() ([]transform, error) {
		copies := make([]transform, count)
		for i := range copies {
			copies[i] = identity
		}
		for _, step := range []struct {
			name  string
			width int
			of    func(v []float64) transform
		}{
			{"TRANSLATION", 3, func(v []float64) transform { return translation(vector(v)) }},
			{"ROTATION", 4, func(v []float64) transform { return quaternion(v[0], v[1], v[2], v[3]) }},
			{"SCALE", 3, func(v []float64) transform { return scaling(vector(v)) }},
		} {
			index, given := attributes[step.name]
			if !given {
				continue
			}
			rows, err := g.rows(itemAt(g.Accessors, &index), count, step.width)
			if err != nil {
				return nil, err
			}
			for i, row := range rows {
				copies[i] = copies[i].mul(step.of(row))
			}
		}
		return copies, nil
	})
}

// rows reads an accessor that should have count vectors of a width.
func (g *gltfReader) rows(a *gltfAccessor, count, width int) ([][]float64, error) {
	if a == nil || a.Count != count || a.Sparse != nil && (a.Sparse.Count < 0 || a.Sparse.Count > count) {
		return nil, errDamaged
	}
	rows, err := g.span(a.gltfSpan, count, width, a.Normalized)
	if err != nil || a.Sparse == nil {
		return rows, err
	}
	a.Sparse.Values.ComponentType = a.ComponentType
	indices, err := g.span(a.Sparse.Indices, a.Sparse.Count, 1, false)
	values, valuesErr := g.span(a.Sparse.Values, a.Sparse.Count, width, a.Normalized)
	if err = cmp.Or(err, valuesErr); err != nil {
		return nil, err
	}
	for i, index := range indices {
		if !(index[0] >= 0 && index[0] < float64(count)) {
			return nil, errDamaged
		}
		rows[int(index[0])] = values[i]
	}
	return rows, nil
}

// componentTypes has each type's size, the value that stands for 1 when it is normalized, and its reader.
var componentTypes = map[int]struct {
	size int
	one  float64
	read func([]byte) float64
}{
	5120: {1, math.MaxInt8, func(b []byte) float64 { return float64(int8(b[0])) }},
	5121: {1, math.MaxUint8, func(b []byte) float64 { return float64(b[0]) }},
	5122: {2, math.MaxInt16, func(b []byte) float64 { return float64(int16(binary.LittleEndian.Uint16(b))) }},
	5123: {2, math.MaxUint16, func(b []byte) float64 { return float64(binary.LittleEndian.Uint16(b)) }},
	5125: {4, 1, func(b []byte) float64 { return float64(binary.LittleEndian.Uint32(b)) }},
	5126: {4, 1, func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }},
}

// span reads vectors from a buffer view. Without a view they are zero.
func (g *gltfReader) span(s gltfSpan, count, width int, normalized bool) ([][]float64, error) {
	rows := make([][]float64, count)
	for i := range rows {
		rows[i] = make([]float64, width)
	}
	if s.BufferView == nil || count == 0 {
		return rows, nil
	}
	view, component := itemAt(g.BufferViews, s.BufferView), componentTypes[s.ComponentType]
	if view == nil || component.size == 0 {
		return nil, errDamaged
	}
	if view.Extensions["EXT_meshopt_compression"] != nil || view.Extensions["KHR_meshopt_compression"] != nil {
		return nil, errors.New("their data is compressed; export without meshopt")
	}
	data, err := g.buffer(view.Buffer)
	if err != nil {
		return nil, err
	}
	stride := cmp.Or(view.ByteStride, width*component.size)
	if min(view.ByteOffset, s.ByteOffset, stride) < 0 || max(view.ByteOffset, s.ByteOffset, stride) > len(data) ||
		view.ByteOffset+s.ByteOffset+(count-1)*stride+width*component.size > len(data) {
		return nil, errDamaged
	}
	for i, row := range rows {
		for j := range row {
			if row[j] = component.read(data[view.ByteOffset+s.ByteOffset+i*stride+j*component.size:]); normalized {
				row[j] /= component.one
			}
		}
	}
	return rows, nil
}

// buffer gives the bytes of a GLB's second chunk, of a data URI or of a file beside the scene.
func (g *gltfReader) buffer(i int) (data []byte, err error) {
	if data, known := g.loaded[i]; known {
		return data, nil
	}
	buffer := itemAt(g.Buffers, &i)
	switch {
	case buffer == nil:
		return nil, errDamaged
	case buffer.URI == "":
		data = g.binary
	case strings.HasPrefix(buffer.URI, "data:"):
		_, encoded, _ := strings.Cut(buffer.URI, ",")
		data, _ = base64.StdEncoding.DecodeString(encoded) // What is damaged comes out too short.
	default:
		name, _ := url.PathUnescape(buffer.URI) // Some exporters don't escape a %.
		name = cmp.Or(name, buffer.URI)
		if data, err = g.peek(relativeTo(g.name, name)); err != nil {
			return nil, fmt.Errorf("%.100s can't be read (%w)", name, err)
		}
	}
	if g.bytes += len(data); g.bytes > MaxBytes {
		clear(g.loaded)
		g.bytes = len(data)
	}
	g.loaded[i] = data
	return data, nil
}
