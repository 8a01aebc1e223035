package level

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// wallNode is a box within a GridMap or a TileMap, by its two far corners. One of a TileMap has no height.
func wallNode(parent *node, index []int, lo, hi vector) *node {
	n := &node{role: prefab, bare: "wall", name: "wall", local: translation(lo.plus(hi).times(0.5)), box: hi.plus(lo.times(-1)), blocks: true, pos: parent.pos}
	for _, i := range index {
		n.name += fmt.Sprint("_", i)
	}
	return n
}

// mergedWalls makes nodes of the cells that are walls, by their levels. The first cell's middle is at an origin.
func mergedWalls(parent *node, levels map[int]*wallCells, origin, size vector) (nodes []*node) {
	for _, level := range slices.Sorted(maps.Keys(levels)) {
		for _, b := range levels[level].blocks() {
			corner := func(x, y, z int) vector {
				return origin.plus(vector{(float64(x) - 0.5) * size[0], (float64(y) - 0.5) * size[1], (float64(z) - 0.5) * size[2]})
			}
			index := []int{b.x, level, b.y}
			if size[1] == 0 {
				index = []int{b.x, b.y}
			}
			nodes = append(nodes, wallNode(parent, index, corner(b.x, level, b.y), corner(b.x+b.width, level+1, b.y+b.depth)))
		}
	}
	return nodes
}

// itemShapes gives, for each collision shape of a MeshLibrary's item that is a box or a mesh, the points that bound it.
func (g *godotReader) itemShapes(library *godotResource, item uint16) (shapes [][]vector) {
	list, _ := library.values[fmt.Sprintf("item/%d/shapes", item)].([]any)
	for i := 0; i+1 < len(list) && g.countCopied(8); i += 2 {
		shape := library.others.find(list[i])
		if shape == nil {
			continue
		}
		holder := &godotNode{name: "a collision shape", values: maps.Clone(shape.values), pos: shape.pos}
		points := packedPoints(shape.values["points"], shape.values["data"])
		if half, size := g.numbers(holder, "extents"), g.numbers(holder, "size"); len(half) == 3 {
			points = []vector{vector(half), vector(half).times(-1)}
		} else if len(size) == 3 {
			points = []vector{vector(size).times(0.5), vector(size).times(-0.5)}
		}
		if len(points) == 0 || !g.countCopied(len(points)) {
			continue
		}
		holder.values = map[string]any{"transform": list[i+1]}
		lo, hi := bounds(points)
		var corners []vector
		for k := range 8 {
			corners = append(corners, g.transform(holder).apply(vector{[]vector{lo, hi}[k&1][0], []vector{lo, hi}[k>>1&1][1], []vector{lo, hi}[k>>2][2]}))
		}
		shapes = append(shapes, corners)
	}
	return shapes
}

// packedPoints reads the arrays of Vector3 among some values. It gives nothing if one is damaged.
func packedPoints(values ...any) (points []vector) {
	for _, value := range values {
		packed, _ := value.(call)
		for numbers := range slices.Chunk(strings.Split(packed.packed, ","), 3) {
			var p vector
			for i := 0; len(numbers) == 3 && i < 3; i++ {
				var err error
				if p[i], err = strconv.ParseFloat(strings.TrimSpace(numbers[i]), 64); err != nil || math.IsNaN(p[i]) {
					return nil
				} else if i == 2 {
					points = append(points, p)
				}
			}
		}
	}
	return points
}

// hasGodot3Shape reports whether a tile of Godot 3 has a collision shape: any, or for a tile of an atlas its own.
func hasGodot3Shape(set *godotResource, id int, c godotCell) bool {
	shapes, _ := set.values[fmt.Sprint(id, "/shapes")].([]any)
	mode, _ := set.values[fmt.Sprint(id, "/tile_mode")].(float64)
	return slices.ContainsFunc(shapes, func(value any) bool {
		shape, _ := value.(map[string]any)
		at, _ := shape["autotile_coord"].(call)
		return mode == 0 || len(at.args) == 2 && at.args[0] == float64(c[4]) && at.args[1] == float64(c[5])
	})
}

// hasPolygon reports whether a tile of Godot 4 has a collision polygon, on any layer of physics.
func hasPolygon(source *section, id [4]int16) bool {
	const maxPhysicsLayers = 32
	for layer := range maxPhysicsLayers {
		if source.values[fmt.Sprintf("%d:%d/%d/physics_layer_%d/polygon_0/points", id[1], id[2], id[3], layer)] != nil {
			return true
		}
	}
	return false
}
