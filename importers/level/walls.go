package level

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/kbd/kbd/world"
)

// The heights of what a flat level has, in metres.
const wallHeight, doorHeight, furnitureHeight = 3, 2.1, 1

// maxWallCells bounds the cells of one layer that are walls.
const maxWallCells = 4 << 20

var (
	wallName = regexp.MustCompile(`((^|[^\pL])(?i:walls?)|\p{Ll}Walls?)($|[^\p{Ll}])`)
	doorName = regexp.MustCompile(`((^|[^\pL])(?i:door|gate)|\p{Ll}(Door|Gate))($|[^\p{Ll}])`)
	// notWallName matches what is named after a wall, and is none: an opening in one, or something that hangs on it.
	notWallName = regexp.MustCompile(`(?i)door|gate|arch|open|torch|lamp|light|clock|shelf|banner|mount|decor|paper`)
	// wallLayerName matches a layer all of whose tiles are solid.
	wallLayerName = regexp.MustCompile(`(?i)^(walls?|collisions?|colliders?|solids?|obstacles?|block(ed|ing))[-_. ]*\d*$`)
)

// A barrier is what a name says of a thing's part in a wall.
type barrier int

const (
	noBarrier barrier = iota
	wallBarrier
	doorBarrier
)

// barriers caches each name's barrier, since a map has millions of cells and few names.
type barriers map[string]barrier

func (known barriers) of(name string) barrier {
	b, ok := known[name]
	if ok {
		return b
	}
	if doorName.MatchString(name) {
		b = doorBarrier
	} else if wallName.MatchString(name) && !notWallName.MatchString(name) {
		b = wallBarrier
	}
	known[name] = b
	return b
}

// solidProperties are the names that levels give to the property of being solid.
var solidProperties = []string{"solid", "collides", "collision", "collidable"}

// isSolid goes by the first list of properties that says so, and else gives the default.
func isSolid(otherwise bool, lists ...[]property) bool {
	for _, properties := range lists {
		for _, name := range solidProperties {
			if p := find(properties, name); p.is("true") || p.is("false") {
				return p.is("true")
			}
		}
	}
	return otherwise
}

// height is that of a thing of a flat level, or 0 if it is in nobody's way.
func (b barrier) height(solid bool) float64 {
	switch {
	case b == doorBarrier:
		return doorHeight
	case !solid:
		return 0
	case b == wallBarrier:
		return wallHeight
	}
	return furnitureHeight
}

// block is a rectangle of a grid's cells.
type block struct{ x, y, width, depth int }

// wallCells collects the cells of one layer that are plain walls.
type wallCells [][2]int

func (cells *wallCells) add(r *reader, x, y int) {
	if len(*cells) == maxWallCells {
		r.problems.Addf(world.Pos{File: r.name}, "a layer has more than the limit of %d solid tiles", maxWallCells)
	}
	if len(*cells) <= maxWallCells {
		r.memory.Add(32)
		*cells = append(*cells, [2]int{x, y})
	}
}

// blocks covers the cells with few rectangles: the runs of each row, joined with like runs in the rows below.
func (cells wallCells) blocks() (blocks []block) {
	slices.SortFunc(cells, func(a, b [2]int) int { return cmp.Or(a[1]-b[1], a[0]-b[0]) })
	cells = slices.Compact(cells)
	latest := map[[2]int]int{} // The last block with each first column and width.
	for len(cells) > 0 {
		run := block{cells[0][0], cells[0][1], 1, 1}
		for run.width < len(cells) && cells[run.width] == [2]int{run.x + run.width, run.y} {
			run.width++
		}
		cells = cells[run.width:]
		if i, ok := latest[[2]int{run.x, run.width}]; ok && blocks[i].y+blocks[i].depth == run.y {
			blocks[i].depth++
		} else {
			latest[[2]int{run.x, run.width}], blocks = len(blocks), append(blocks, run)
		}
	}
	return blocks
}
