package level

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

// TopCells is the number of cells along each side of [Shape.Tops].
const TopCells = 8

// maxTriangles bounds the work of measuring one model. One that has more gets no Tops.
const maxTriangles = 500_000

// A Shape is what a model measures, in its file's units and axes.
type Shape struct {
	Min, Max [3]float64
	// Tops is the model as seen from above. Its bounds are cut into cells, in rows along x from the least z, and each
	// has the greatest y of the triangles over it, or the model's least y. It is nil if the triangles can't be read.
	Tops []float64
	// Rigged is set if it has a skeleton. Only its skinned meshes are then measured.
	Rigged bool
}

// CanMeasure reports whether a file's name is that of a format which [Measure] reads.
func CanMeasure(name string) bool { return hasExtension(name, ".gltf", ".glb", ".obj") }

// Measure finds the shape of a model in glTF, GLB or OBJ. Open is as in [Options]. An error names the file.
func Measure(name string, data []byte, open func(string) ([]byte, error)) (Shape, error) {
	var m mesh
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		err = errors.New("this is a pointer of Git LFS, and not the file; run git lfs pull")
	case len(data) > MaxBytes:
		err = fmt.Errorf("larger than the limit of %d MiB", MaxBytes>>20)
	case strings.EqualFold(path.Ext(name), ".obj"):
		err = m.readOBJ(textfile.Decode(data))
	default:
		r := newReader(name, Options{Open: open})
		_, g := r.gltfTree(data)
		if g == nil {
			return Shape{}, r.problems.Err()
		}
		m.readGLTF(g)
	}
	if err == nil {
		err = m.check()
	}
	if err != nil {
		return Shape{}, world.Pos{File: name}.Errorf("%v", err)
	}
	lo, hi := bounds(m.points)
	return Shape{Min: lo, Max: hi, Tops: m.tops(lo, hi), Rigged: m.rigged}, nil
}

// A mesh is all of a model's geometry.
type mesh struct {
	points    []vector
	triangles [][2]vector // The bounds of each.
	faces     [][]vector  // Only if keepFaces is set.
	// partial is set if some triangles are missing.
	partial, rigged, keepFaces bool
}

func (m *mesh) check() error {
	if len(m.points) == 0 {
		return errors.New("it has no mesh")
	}
	lo, hi := bounds(m.points)
	if slices.ContainsFunc(slices.Concat(lo[:], hi[:]), func(v float64) bool { return !(math.Abs(v) <= maxCoordinate) }) || lo == hi {
		return errors.New("its mesh has no size, or one that is no number or over 10⁹")
	}
	return nil
}

func (m *mesh) addFace(corners ...vector) {
	if m.keepFaces {
		m.faces = append(m.faces, corners)
	}
	if m.partial = m.partial || len(m.triangles) >= maxTriangles; !m.partial && len(corners) > 0 {
		lo, hi := bounds(corners)
		m.triangles = append(m.triangles, [2]vector{lo, hi})
	}
}

func (m *mesh) tops(lo, hi vector) []float64 {
	if m.partial || m.rigged || len(m.triangles) == 0 || lo[0] == hi[0] || lo[2] == hi[2] {
		return nil
	}
	tops := slices.Repeat([]float64{lo[1]}, TopCells*TopCells)
	cell := func(v vector, axis int, inward float64) int {
		return min(max(int((v[axis]-lo[axis])/(hi[axis]-lo[axis])*TopCells+inward), 0), TopCells-1)
	}
	for _, t := range m.triangles {
		for z := cell(t[0], 2, 0.01); z <= cell(t[1], 2, -0.01); z++ {
			for x := cell(t[0], 0, 0.01); x <= cell(t[1], 0, -0.01); x++ {
				tops[z*TopCells+x] = max(tops[z*TopCells+x], t[1][1])
			}
		}
	}
	return tops
}

func (m *mesh) readOBJ(text []byte) error {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if line = bytes.TrimSpace(line); len(line) < 2 || line[0] != 'v' && line[0] != 'f' || line[1] != ' ' && line[1] != '\t' {
			continue
		}
		fields := strings.Fields(string(line[:min(len(line), 1<<16)]))[1:]
		if line[0] == 'f' {
			var corners []vector
			for _, field := range fields {
				index, _, _ := strings.Cut(field, "/")
				i, _ := strconv.Atoi(index)
				if i < 0 {
					i += len(m.points) + 1
				}
				if i >= 1 && i <= len(m.points) {
					corners = append(corners, m.points[i-1])
				}
			}
			m.addFace(corners...)
			continue
		}
		var v vector
		for i := range v {
			var err error
			if v[i], err = strconv.ParseFloat(append(fields, "", "", "")[i], 64); err != nil {
				return fmt.Errorf("the vertex on line %d doesn't have three numbers", number)
			}
		}
		m.points = append(m.points, v)
	}
	return nil
}

func (m *mesh) readGLTF(g *gltfReader) {
	nodes := slices.DeleteFunc(slices.Sorted(maps.Keys(g.built)), func(i int) bool {
		return g.Nodes[i].Mesh == nil || collisionName.MatchString(g.Nodes[i].Name)
	})
	m.rigged = slices.ContainsFunc(nodes, func(i int) bool { return g.Nodes[i].Skin != nil })
	work := 0
	for _, i := range nodes {
		n, global := g.Nodes[i], g.global(i)
		if m.rigged && n.Skin == nil { // Such as a sword in its hand.
			continue
		} else if m.rigged {
			global = g.bindPose(*n.Skin)
		}
		for _, corner := range g.corners(*n.Mesh) {
			m.points = append(m.points, global.apply(corner))
		}
		for _, p := range g.Meshes[*n.Mesh].Primitives {
			positions, indices := itemAt(g.Accessors, p.Attributes.Position), itemAt(g.Accessors, p.Indices)
			work += 1 + max(0, min(orZero(positions).Count, maxValues)) + max(0, min(orZero(indices).Count, maxValues))
			if m.partial = m.partial || m.rigged || work > 4*maxTriangles || !m.addPrimitive(g, positions, indices, global); m.partial {
				break
			}
		}
	}
}

// addPrimitive reports whether the primitive's triangles could be read.
func (m *mesh) addPrimitive(g *gltfReader, positions, indices *gltfAccessor, global transform) bool {
	if positions == nil || positions.BufferView == nil || positions.Count < 0 || orZero(indices).Count < 0 {
		return false
	}
	points, err := g.rows(positions, positions.Count, 3)
	var order [][]float64
	if err == nil && indices != nil {
		order, err = g.rows(indices, indices.Count, 1)
	}
	if err != nil {
		return false
	}
	var corners []vector
	for k := range max(len(order), len(points)) {
		if indices != nil {
			if k >= len(order) || !(order[k][0] >= 0 && order[k][0] < float64(len(points))) {
				return k >= len(order)
			}
			k = int(order[k][0])
		}
		if corners = append(corners, global.apply(vector(points[k]))); len(corners) == 3 {
			m.addFace(corners...)
			if len(positions.Min) != 3 || positions.Normalized {
				m.points = append(m.points, corners...)
			}
			corners = corners[:0]
		}
	}
	return true
}

// bindPose takes a skin's vertices to where they are drawn when its joints are at rest.
func (g *gltfReader) bindPose(skin int) transform {
	s := itemAt(g.Skins, &skin)
	if s == nil || len(s.Joints) == 0 || len(s.Joints) > maxCopies || g.built[s.Joints[0]] == nil {
		return identity
	}
	matrices, err := g.rows(itemAt(g.Accessors, s.InverseBindMatrices), len(s.Joints), 16)
	if err != nil {
		return identity
	}
	var inverse transform
	for k := range 12 {
		inverse[k%3][k/3] = matrices[0][k/3*4+k%3]
	}
	return g.global(s.Joints[0]).mul(inverse)
}
