package generate

import (
	"fmt"
	"strings"

	"github.com/kbd/kbd/world"
)

// A piece is one instance of a level.
type piece struct {
	choice
	id string
	// at and y are the middle of its underside, and yaw is its rotation in degrees.
	at     point
	y, yaw float64
	// extent is its size in its own axes, and box what it covers of the ground.
	extent size
	box    rect
	// room is the space that it is in, unless it joins two.
	room  *room
	joins []*room
	// host is what it stands on or at, and load has what stands on it.
	host *piece
	load []*piece
	// floor is tiled over it, if it is a street or a field.
	floor      *thing
	attributes []world.Entry
	// old is set if the level had it already. Only such pieces are edited or removed.
	old, edited, removed bool
}

func newPiece(c choice, at point, y float64, turn int) *piece {
	s := c.size.turned(turn)
	return &piece{choice: c, at: at, y: y, yaw: float64(turn&3) * 90, extent: c.size, box: rectAround(at, s.w, s.d)}
}

func (p *piece) turn() int { return int(p.yaw+405) / 90 & 3 }

// blocks reports whether a walker has to go round it, in a room whose floor is at that height.
func (p *piece) blocks(floor float64) bool { return p.y < floor+1.5 && p.y+p.extent.h > floor+0.1 }

func (p *piece) overlaps(q *piece) bool {
	return p.box.overlaps(q.box) && p.y < q.y+q.extent.h-slack && q.y < p.y+p.extent.h-slack
}

// move turns it about the origin and then shifts it.
func (p *piece) move(quarters int, by point) {
	p.at, p.box = p.at.turned(quarters).plus(by), p.box.turned(quarters).moved(by)
	if p.yaw += 90 * float64(quarters); p.yaw >= 360 {
		p.yaw -= 360
	}
}

// ahead is the rect that reaches from one distance to another in front of its middle, and is so wide.
func (p *piece) ahead(from, to, width float64) rect {
	return rect{point{-width / 2, from}, point{width / 2, to}}.turned(p.turn()).moved(p.at)
}

// A room is a part of a level that is furnished as one. Those that aren't open are spaces.
type room struct {
	id    string
	place *place
	// users is how many people it is furnished for, and roles are those of the people who start in it.
	users int
	roles []string
	// bounds reaches to the middle of its walls, and inner to their faces. y is the height of its floor.
	bounds, inner rect
	y, height     float64
	floor         *thing
	// doors are the rects inside its doors, the entrance first, and windows those inside its windows.
	doors, windows []rect
	pieces         []*piece
	// clear has what is kept free for the use of its pieces.
	clear []rect
}

// A namer makes ids that a level doesn't have yet.
type namer struct {
	taken map[string]bool
	next  map[string]int
}

func newNamer() namer { return namer{map[string]bool{}, map[string]int{}} }

func (n namer) name(base string) string {
	base = strings.Trim(notInID.ReplaceAllString(strings.ToLower(base), "_"), "_")
	if base == "" || base[0] <= '9' {
		base = "thing" + base
	}
	for {
		n.next[base]++
		id := base
		if n.next[base] > 1 {
			id = fmt.Sprintf("%s_%d", base, n.next[base])
		}
		if !n.taken[id] {
			n.taken[id] = true
			return id
		}
	}
}
