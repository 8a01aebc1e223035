package generate_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/world"
)

// This file judges a level by its world file alone, and shares no code with the generator.

type box struct {
	id, kind, asset string
	lo, hi, at      [3]float64
	yaw             float64
	*world.Instance
}

func triple(list []world.Text) (v [3]float64) {
	for i, t := range list {
		v[i] = must(strconv.ParseFloat(t.Value, 64))
	}
	return v
}

// boxesOf gives a level's rooms, and its things but for streets and fields.
func boxesOf(text []byte) (rooms, things []box) {
	file, sizes := must(world.Parse("level", text)), map[string][]world.Text{}
	for _, m := range file.Models {
		sizes[m.Name.Value] = m.Size
	}
	for _, inst := range file.Instances {
		b := box{id: inst.ID.Value, kind: strings.TrimRight(inst.ID.Value, "_0123456789"), asset: inst.Asset.Value, at: triple(inst.At), yaw: triple(inst.Rotation)[1], Instance: inst}
		size := triple(sizes[b.asset])
		if len(inst.Extent) > 0 {
			size = triple(inst.Extent)
		}
		sin, cos := math.Sincos(b.yaw * math.Pi / 180)
		w, d := math.Abs(cos)*size[0]+math.Abs(sin)*size[2], math.Abs(sin)*size[0]+math.Abs(cos)*size[2]
		b.lo, b.hi = [3]float64{b.at[0] - w/2, b.at[1], b.at[2] - d/2}, [3]float64{b.at[0] + w/2, b.at[1] + size[1], b.at[2] + d/2}
		if inst.Class.Value == "space" {
			rooms = append(rooms, b)
		} else if !inst.Floor.IsSet() {
			things = append(things, b)
		}
	}
	return rooms, things
}

// apart is the gap between two boxes along an axis, which is negative where they overlap.
func (b box) apart(c box, axis int) float64 { return max(b.lo[axis]-c.hi[axis], c.lo[axis]-b.hi[axis]) }

func (b box) distance(x, z float64) float64 {
	return math.Hypot(max(0, b.lo[0]-x, x-b.hi[0]), max(0, b.lo[2]-z, z-b.hi[2]))
}

func (b box) isWall() bool { return strings.HasSuffix(b.kind, "wall") || b.kind == "doorway" }

// faults lists what overlaps, floats, lies outside its room, blocks a door, faces away from its table or is out of reach.
func faults(text []byte) (found []string) {
	const slack = 0.006
	rooms, things := boxesOf(text)
	fault := func(format string, args ...any) { found = append(found, fmt.Sprintf(format, args...)) }
	people := map[string]bool{}
	for _, r := range must(world.Parse("level", text)).Relations {
		people[r[0].Value] = true
	}
	for i, b := range things {
		held, seated, tables := b.lo[1] == 0, false, false
		for _, r := range rooms {
			inside := b.lo[0] > r.lo[0]-slack && b.hi[0] < r.hi[0]+slack && b.lo[2] > r.lo[2]-slack && b.hi[2] < r.hi[2]+slack
			if b.isWall() || b.Joins != nil {
				continue
			} else if own := r.id == b.In.Value; own && !inside || !own && r.id != "outside" && b.apart(r, 0) < 0 && b.apart(r, 2) < 0 {
				fault("%s is in %s, and stands otherwise to %s", b.id, b.In.Value, r.id)
			} else if own {
				held = held || math.Abs(b.hi[1]-r.hi[1]) < slack
			}
		}
		for j, c := range things {
			x, y, z := b.apart(c, 0), b.apart(c, 1), b.apart(c, 2)
			if i == j || max(x, z) > 1 {
				continue
			}
			if inFrame := b.at == c.at && b.kind != c.kind; j < i && max(x, y, z) < -slack && !inFrame {
				fault("%s overlaps %s", b.id, c.id)
			}
			held = held || math.Abs(b.lo[1]-c.hi[1]) < slack && c.distance(b.lo[0], b.lo[2])+c.distance(b.hi[0], b.hi[2]) < slack || c.isWall() && max(x, z) < slack && y < 0
			if sin, cos := math.Sincos(b.yaw * math.Pi / 180); (strings.HasSuffix(c.kind, "table") || strings.HasSuffix(c.kind, "desk") || c.kind == "bar" || strings.HasSuffix(c.kind, "counter")) && max(x, z) < 0.1 {
				tables, seated = true, seated || c.distance(b.at[0]+0.7*sin, b.at[2]+0.7*cos) == 0
			}
			if way := b; b.Joins != nil && !c.isWall() && c.Joins == nil && c.lo[1] < 1.9 && c.hi[1] > 0.1 {
				w, d := 0.35, 0.9
				if math.Mod(b.yaw, 180) != 0 {
					w, d = d, w
				}
				way.lo[0], way.hi[0], way.lo[2], way.hi[2] = b.at[0]-w, b.at[0]+w, b.at[2]-d, b.at[2]+d
				if max(way.apart(c, 0), way.apart(c, 2)) < 0 {
					fault("%s blocks %s", c.id, b.id)
				}
			}
		}
		if !held {
			fault("%s floats", b.id)
		}
		if (strings.HasSuffix(b.kind, "chair") && b.kind != "armchair" && b.kind != "wheelchair" || b.kind == "stool" && tables) && !seated {
			fault("%s faces no table", b.id)
		}
	}
	return append(found, outOfReach(rooms, things, people)...)
}

// outOfReach walks the whole level from its first corner, through the middles of its doors.
func outOfReach(rooms, things []box, people map[string]bool) (found []string) {
	const step, radius = 0.1, 0.2
	all := rooms[0]
	cols, rows := int((all.hi[0]-all.lo[0])/step), int((all.hi[2]-all.lo[2])/step)
	blocked, reached := make([]bool, cols*rows), make([]bool, cols*rows)
	around := func(b box, within float64, visit func(cell int, x, z float64)) {
		for row := max(0, int((b.lo[2]-within-all.lo[2])/step)); row < min(rows, int((b.hi[2]+within-all.lo[2])/step)+2); row++ {
			for col := max(0, int((b.lo[0]-within-all.lo[0])/step)); col < min(cols, int((b.hi[0]+within-all.lo[0])/step)+2); col++ {
				if x, z := all.lo[0]+float64(col)*step, all.lo[2]+float64(row)*step; b.distance(x, z) <= within {
					visit(row*cols+col, x, z)
				}
			}
		}
	}
	for _, b := range things {
		isDoor := slices.ContainsFunc(things, func(c box) bool { return c.Joins != nil && c.at == b.at })
		if b.lo[1] < 1.4 && b.hi[1] > 0.15 && !people[b.id] {
			around(b, radius, func(cell int, x, z float64) {
				along := x - b.at[0]
				if math.Mod(b.yaw, 180) != 0 {
					along = z - b.at[2]
				}
				blocked[cell] = blocked[cell] || !isDoor || math.Abs(along) > 0.15
			})
		}
	}
	start := slices.Index(blocked, false)
	reached[start] = true
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		for _, next := range [4]int{queue[0] - cols, queue[0] + cols, queue[0] - 1, queue[0] + 1} {
			if next >= 0 && next < len(reached) && !blocked[next] && !reached[next] {
				reached[next], queue = true, append(queue, next)
			}
		}
	}
	for _, b := range things {
		if b.isWall() && b.Joins == nil || b.lo[1] > 1.9 {
			continue
		}
		arm, near := 0.6+0.6*min(1, 2*b.lo[1]+math.Ceil(b.lo[1])), false
		room := rooms[max(0, slices.IndexFunc(rooms, func(r box) bool { return r.id == b.In.Value }))]
		around(b, arm, func(cell int, x, z float64) { near = near || reached[cell] && room.distance(x, z) == 0 })
		if !near {
			found = append(found, b.id+" is out of reach")
		}
	}
	return found
}
