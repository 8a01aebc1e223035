package generate

import (
	"math"
	"slices"
)

const (
	streetWidth = 4.0
	// alley lies between two buildings, and verge behind them.
	alley, verge = 3.0, 7.0
)

// A site is a whole level: buildings, and the ground between them.
type site struct {
	buildings []*building
	outside   *room
}

// A row is the buildings on one side of a street.
type row struct {
	// ends is how far it is built, to the west and to the east of the avenue.
	ends      [2]float64
	depth     float64
	buildings []*building
	// gaps are the stretches of x between its buildings.
	gaps [][2]float64
}

// layOut gives each building a lot. Streets run along x, with a row on each side, and an avenue joins them. The
// square, if the first building is that, is where the avenue crosses the middle street, and the rest stand ever further
// from it.
func (c *chooser) layOut(buildings []*building, cast *cast) site {
	s := site{buildings: buildings, outside: &room{id: "outside", place: c.place["yard"]}}
	if len(buildings) == 1 {
		buildings[0].move(0, buildings[0].bounds.centre().times(-1).snapped())
		s.outside.bounds = buildings[0].bounds.grown(alley)
		s.gather(c, cast, rect{point{s.outside.bounds.lo.x, buildings[0].bounds.hi.z + 1}, s.outside.bounds.hi})
		return s
	}
	var square *building
	if buildings[0].place == c.place["square"] {
		square, buildings = buildings[0], slices.Clone(buildings[1:])
		// Fields lie at the edge.
		slices.SortStableFunc(buildings, func(a, b *building) int { return b2i(a.isField()) - b2i(b.isField()) })
	}
	rows := c.fillRows(buildings, square)
	z, span := 0.0, rect{}
	var streets []rect
	for i := 0; i < len(rows); i += 2 {
		north, south := rows[i], rows[i+1]
		z += math.Ceil(north.depth)
		street := rect{point{-max(north.ends[0], south.ends[0]), z}, point{max(north.ends[1], south.ends[1]), z + streetWidth}}
		if square == nil { // It only leads from door to door.
			street.hi.x, north.gaps, south.gaps = 0, nil, nil
			for _, b := range slices.Concat(north.buildings, south.buildings) {
				street.hi.x = max(street.hi.x, b.entrance.x+2)
				span = span.union(rect{hi: point{b.bounds.hi.x + alley, 0}})
			}
		}
		s.line(c, north, 0, street.lo.z)
		s.line(c, south, 2, street.hi.z)
		z += streetWidth + math.Ceil(south.depth) + alley
		streets, span = append(streets, street), span.union(street).union(rect{hi: point{0, z - alley}})
	}
	paved := streets
	if square != nil {
		middle := streets[len(streets)/2]
		square.move(0, point{0, middle.centre().z}.minus(square.bounds.centre()))
		b, last := square.bounds, len(streets)-1
		paved = slices.Concat(streets[:len(streets)/2], streets[len(streets)/2+1:], []rect{
			{middle.lo, point{b.lo.x, middle.hi.z}}, {point{b.hi.x, middle.lo.z}, middle.hi},
		})
		for i, street := range streets[:last] {
			from, to := street.hi.z, streets[i+1].lo.z
			if street == middle {
				from = b.hi.z
			} else if streets[i+1] == middle {
				to = b.lo.z
			}
			paved = append(paved, rect{point{-streetWidth / 2, from}, point{streetWidth / 2, to}})
		}
		span = span.union(b)
	}
	for _, r := range paved {
		s.pave(c, r, c.floorFor(c.place["street"]), "street")
	}
	s.outside.bounds = span.grown(alley)
	if square != nil {
		s.outside.bounds = span.grown(verge + 1)
		s.plant(c, span)
	}
	s.gather(c, cast, rect{streets[0].lo, point{min(streets[0].hi.x, streets[0].lo.x+30), streets[0].hi.z}})
	return s
}

func b2i(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (p point) snapped() point { return point{math.Round(2*p.x) / 2, math.Round(2*p.z) / 2} }

func (b *building) isField() bool { return b.place.Open && b.place.Name.Value == "farm" }

// fillRows gives each building its row and its x, and leaves its front at z = 0.
func (c *chooser) fillRows(buildings []*building, square *building) []*row {
	var frontage, depth float64
	for _, b := range buildings {
		frontage, depth = frontage+b.bounds.w()+alley, depth+b.bounds.d()/float64(len(buildings))
	}
	pitch := 2*depth + streetWidth + 2*alley
	streets := 1
	if square != nil {
		streets = max(1, int(math.Round(math.Sqrt(frontage/2/pitch/1.2))))
	}
	rows := make([]*row, 2*streets)
	for i := range rows {
		if rows[i] = (&row{}); square != nil && i/2 == streets/2 {
			rows[i].ends, rows[i].depth = [2]float64{square.bounds.w()/2 + 1, square.bounds.w()/2 + 1}, (square.bounds.d()-streetWidth)/2
		} else if square != nil {
			rows[i].ends = [2]float64{streetWidth/2 + 1, streetWidth/2 + 1}
		}
	}
	for _, b := range buildings {
		var best *row
		side, turn, least := 0, 0, math.Inf(1)
		for i, r := range rows {
			for end := range 2 {
				cost := math.Hypot(r.ends[end], 0.8*pitch*float64(i/2-streets/2)) + 3*c.random.Float64()
				// A lone building and its lodgings stand side by side.
				if cost < least && (square != nil || i == 0 && end == 1 || len(rows[0].buildings) > 2 && end == 1) {
					best, side, turn, least = r, end, 2*(i%2), cost
				}
			}
		}
		setback := 1 + 0.5*float64(c.random.IntN(3))
		b.move(0, point{0, -b.bounds.hi.z - setback}.snapped())
		b.move(turn, point{})
		start, sign := best.ends[side], float64(2*side-1)
		b.move(0, point{sign*(start+b.bounds.w()/2) - b.bounds.centre().x, 0}.snapped())
		best.ends[side] = math.Ceil(start + b.bounds.w() + alley + float64(c.random.IntN(3)))
		best.gaps = append(best.gaps, [2]float64{sign * (start + b.bounds.w() + 0.3), sign * (best.ends[side] - 0.3)})
		best.depth, best.buildings = max(best.depth, b.bounds.d()+setback+0.5), append(best.buildings, b)
	}
	return rows
}

// line moves a row to its street's edge, lays a path to each door, and furnishes the yards between.
func (s *site) line(c *chooser, r *row, turn int, edge float64) {
	for _, b := range r.buildings {
		b.move(0, point{0, edge})
		if !b.rooms[0].place.Open {
			s.pave(c, rectBetween(point{b.entrance.x - 0.75, edge}, point{b.entrance.x + 0.75, b.entrance.z}), c.floorFor(c.place["street"]), "path")
		}
	}
	for _, gap := range r.gaps {
		inward := front(turn + 2).z
		yard := rectBetween(point{gap[0], edge + 0.2*inward}, point{gap[1], edge + min(r.depth, 7)*inward})
		s.furnishOpen(c, c.place["yard"], yard, rectAround(point{yard.centre().x, edge + 0.7*inward}, 0.8, 1))
	}
}

// plant surrounds the built area with woods.
func (s *site) plant(c *chooser, built rect) {
	const length = 24
	for turn := range 4 {
		side := built.turned(-turn)
		for x := side.lo.x; x < side.hi.x-verge; x += length {
			patch := rect{point{x, side.lo.z - verge - 0.5}, point{min(x+length, side.hi.x), side.lo.z - 0.5}}
			s.furnishOpen(c, c.place["woods"], patch.turned(turn), rectAround(point{x + 0.5, patch.hi.z - 0.5}, 1, 1).turned(turn))
		}
	}
}

func (s *site) furnishOpen(c *chooser, p *place, area, entrance rect) {
	r := &room{place: p, users: 1, bounds: area, inner: area, doors: []rect{entrance}}
	newFurnisher(c, r).furnish(c.order(r, p.has, false, area.area()))
	s.outside.pieces = append(s.outside.pieces, r.pieces...)
}

// pave covers a rect of the ground.
func (s *site) pave(c *chooser, r rect, floor *thing, name string) {
	if r.w() > 0.2 && r.d() > 0.2 && floor != nil {
		p := newPiece(choice{thing: c.word("paving"), rule: c.placement["floor"]}, r.centre(), 0, 0)
		p.id, p.extent, p.box, p.floor = name, size{r.w(), 0.01, r.d()}, r, floor
		s.outside.pieces = append(s.outside.pieces, p)
	}
}

// gather paves the open places, and stands those who found no room indoors in an area.
func (s *site) gather(c *chooser, cast *cast, area rect) {
	for _, b := range s.buildings {
		if r := b.rooms[0]; r.place.Open {
			s.pave(c, r.bounds, r.floor, r.place.name)
		}
	}
	f := newFurnisher(c, &room{place: s.outside.place, inner: area})
	for _, person := range cast.waiting {
		f.stand(person, area.centre())
	}
	s.outside.pieces = append(s.outside.pieces, f.pieces...)
}
