package generate

import "math"

const (
	// walkerRadius is how far a walker's middle keeps from everything.
	walkerRadius = 0.28
	personWidth  = 0.5
	// gridStep is less than twice that, so nothing can lie between two free cells.
	gridStep = 0.14
	// floorReach and raisedReach are how near a walker has to get to what is on the floor, and to what is above it.
	floorReach, raisedReach = 0.55, 1.15
)

// A grid says where in a room a walker can stand, and where it can get to.
type grid struct {
	origin     point
	step       float64
	cols, rows int
	state      []cellState
}

type cellState uint8

const (
	free cellState = iota
	blocked
	reached
)

func newGrid(inner rect) grid {
	const maxCells = 40_000
	inside := inner.grown(-walkerRadius)
	g := grid{origin: inside.lo, step: max(gridStep, math.Sqrt(max(0, inside.area())/maxCells))}
	g.cols, g.rows = max(0, int(inside.w()/g.step)+1), max(0, int(inside.d()/g.step)+1)
	g.state = make([]cellState, g.cols*g.rows)
	return g
}

func (g *grid) at(i int) point {
	return g.origin.plus(point{float64(i % g.cols), float64(i / g.cols)}.times(g.step))
}

// find gives the first cell in a rect that passes a test, or -1.
func (g *grid) find(r rect, test func(i int) bool) int {
	lo, hi := r.lo.minus(g.origin).times(1/g.step), r.hi.minus(g.origin).times(1/g.step)
	for z := max(0, int(math.Ceil(lo.z))); z <= min(g.rows-1, int(math.Floor(hi.z))); z++ {
		for x := max(0, int(math.Ceil(lo.x))); x <= min(g.cols-1, int(math.Floor(hi.x))); x++ {
			if test(z*g.cols + x) {
				return z*g.cols + x
			}
		}
	}
	return -1
}

func (g *grid) block(r rect) {
	g.find(r.grown(max(walkerRadius, g.step/2)), func(i int) bool { g.state[i] = blocked; return false })
}

// flood marks what can be reached from the first free cell in a rect.
func (g *grid) flood(from rect) {
	for i, s := range g.state {
		if s == reached {
			g.state[i] = free
		}
	}
	start := g.find(from, func(i int) bool { return g.state[i] == free })
	if start < 0 {
		return
	}
	g.state[start] = reached
	stack := []int{start}
	visit := func(i int, inside bool) {
		if inside && g.state[i] == free {
			g.state[i], stack = reached, append(stack, i)
		}
	}
	for len(stack) > 0 {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		visit(i-1, i%g.cols > 0)
		visit(i+1, i%g.cols < g.cols-1)
		visit(i-g.cols, i >= g.cols)
		visit(i+g.cols, i+g.cols < len(g.state))
	}
}

// reaches reports whether a walker can get within a distance of a rect.
func (g *grid) reaches(r rect, within float64) bool {
	return g.find(r.grown(within), func(i int) bool {
		return g.state[i] == reached && r.gap(rect{g.at(i), g.at(i)}) <= within
	}) >= 0
}
