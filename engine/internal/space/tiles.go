package space

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/kbd/kbd/internal/base/lists"
)

const (
	// tileWidth is in metres.
	tileWidth = 4
	// maxTiles is how many tiles an item is entered in, or a question looks at, one by one.
	maxTiles = 1024
)

// Tiles is a spatial index of items that cover a part of the ground. Its questions yield at least
// the items asked for, and may repeat them. Their order depends only on that in which they were added.
type Tiles[T cmp.Ordered] struct {
	tiles map[tile][]T
	large []T
}

type tile struct{ x, y int32 }

func tileOf(coordinate float64) int32 {
	return int32(min(max(math.Floor(coordinate/tileWidth), math.MinInt32/2), math.MaxInt32/2-1))
}

// eachTile visits the tiles of a rectangle, unless they are too many.
func eachTile(r Rect, visit func(tile) bool) (few bool) {
	lo, hi := tile{tileOf(r.Min.X), tileOf(r.Min.Y)}, tile{tileOf(r.Max.X), tileOf(r.Max.Y)}
	if int64(hi.x-lo.x+1)*int64(hi.y-lo.y+1) > maxTiles {
		return false
	}
	for x := lo.x; x <= hi.x; x++ {
		for y := lo.y; y <= hi.y; y++ {
			if !visit(tile{x, y}) {
				return true
			}
		}
	}
	return true
}

// Add enters an item.
func (t *Tiles[T]) Add(r Rect, item T) {
	if t.tiles == nil {
		t.tiles = map[tile][]T{}
	}
	if !eachTile(r, func(at tile) bool {
		t.tiles[at] = append(t.tiles[at], item)
		return true
	}) {
		t.large = append(t.large, item)
	}
}

// Remove takes out an item that was added with that rectangle.
func (t *Tiles[T]) Remove(r Rect, item T) {
	if !eachTile(r, func(at tile) bool {
		if t.tiles[at] = lists.Without(t.tiles[at], item); len(t.tiles[at]) == 0 {
			delete(t.tiles, at)
		}
		return true
	}) {
		t.large = lists.Without(t.large, item)
	}
}

func yieldAll[T any](items []T, yield func(T) bool) bool {
	for _, item := range items {
		if !yield(item) {
			return false
		}
	}
	return true
}

func (t *Tiles[T]) allSmall() []T {
	all := slices.Concat(slices.Collect(maps.Values(t.tiles))...)
	slices.Sort(all)
	return slices.Compact(all)
}

// In yields the items that touch a rectangle.
func (t *Tiles[T]) In(r Rect) iter.Seq[T] {
	return func(yield func(T) bool) {
		if yieldAll(t.large, yield) && !eachTile(r, func(at tile) bool { return yieldAll(t.tiles[at], yield) }) {
			yieldAll(t.allSmall(), yield)
		}
	}
}

// Along yields the items that touch the line from a to b, roughly in that order.
func (t *Tiles[T]) Along(a, b Vec) iter.Seq[T] {
	return func(yield func(T) bool) {
		run := b.Minus(a)
		if !yieldAll(t.large, yield) {
			return
		} else if math.Abs(run.X)+math.Abs(run.Y) > maxTiles*tileWidth {
			yieldAll(t.allSmall(), yield)
			return
		}
		at, end := tile{tileOf(a.X), tileOf(a.Y)}, tile{tileOf(b.X), tileOf(b.Y)}
		// leavesAt is the share of the way at which the line leaves a column or a row.
		leavesAt := func(index int32, start, step float64) float64 {
			if step > 0 {
				index++
			}
			return (float64(int64(index)*tileWidth) - start) / step
		}
		for yieldAll(t.tiles[at], yield) && at != end {
			if at.y == end.y || at.x != end.x && leavesAt(at.x, a.X, run.X) < leavesAt(at.y, a.Y, run.Y) {
				at.x += int32(cmp.Compare(end.x, at.x))
			} else {
				at.y += int32(cmp.Compare(end.y, at.y))
			}
		}
	}
}
