// Package space has the geometry of a world: a spatial index, boxes, and the cost of a walk. It knows of no instance or rule.
package space

import (
	"iter"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

// Grid is a spatial index of items, by cell.
type Grid[T any] map[Cell][]T

// Cell is a cube of the world, about four metres wide.
type Cell [3]int32

// Block is a cube of eight cells by eight by eight, about 34 m wide.
type Block [3]int32

// CellShift is the logarithm of a cell's width, in the units of [model.Value].
const CellShift = 22

// CellOf is the cell that a point lies in.
func CellOf(p model.Point) Cell {
	return Cell{int32(p[0] >> CellShift), int32(p[1] >> CellShift), int32(p[2] >> CellShift)}
}

// BlockOf is the block that a point lies in.
func BlockOf(p model.Point) Block {
	const shift = CellShift + 3
	return Block{int32(p[0] >> shift), int32(p[1] >> shift), int32(p[2] >> shift)}
}

// Add enters an item at a point, and gives its index in that cell.
func (g Grid[T]) Add(p model.Point, item T) int32 {
	c := CellOf(p)
	g[c] = append(g[c], item)
	return int32(len(g[c]) - 1)
}

// Remove takes out the item with an index in a point's cell. It gives the cell's last item, which now has that index.
func (g Grid[T]) Remove(p model.Point, index int32) (last T) {
	c := CellOf(p)
	list := g[c]
	last = list[len(list)-1]
	if g[c] = lists.SwapOut(list, index); len(list) == 1 {
		delete(g, c)
	}
	return last
}

// Around yields the items of at least the cells that a sphere touches.
func (g Grid[T]) Around(p model.Point, radius model.Value) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		if side := int64(2*radius>>CellShift) + 2; side > 1000 || side*side*side > int64(len(g)) {
			for _, list := range g {
				if !yield(list) {
					return
				}
			}
			return
		}
		lo := CellOf(model.Point{p[0] - radius, p[1] - radius, p[2] - radius})
		hi := CellOf(model.Point{p[0] + radius, p[1] + radius, p[2] + radius})
		for x := lo[0]; x <= hi[0]; x++ {
			for y := lo[1]; y <= hi[1]; y++ {
				for z := lo[2]; z <= hi[2]; z++ {
					if !yield(g[Cell{x, y, z}]) {
						return
					}
				}
			}
		}
	}
}
