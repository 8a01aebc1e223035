package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// fewDoors is how many doors a space can have without being a hub.
const fewDoors = 8

// doors is the ways from space to space that have come into play. Passing a door
// is a hidden action.
//
// A hub, such as a town's streets, has too many doors to go through. A walk out of
// it and back is never a short cut, so the only doors into it that matter are those
// that can be reached, from behind, from where the actor starts or has to be.
type doors struct {
	entered, hubs, left []state.Handle
	behind              map[[2]state.Handle]bool // Hubs, with the spaces looked at for each.
	doorways            []doorway                // Those beyond the horizon.
	met                 map[doorway]bool
}

// doorway is a door, and the space that it leads into.
type doorway struct{ door, space state.Handle }

// wantActorIn activates the ways into a space and, if asked, out of it.
func (g *grounder) wantActorIn(space state.Handle, orOut bool) {
	s := g.state
	if g.follow(g.self, false); !g.walks {
		return
	}
	if orOut && !slices.Contains(g.left, space) {
		g.left = append(g.left, space)
		for _, door := range s.Doors(space) {
			g.meet(doorway{door, s.Beyond(door, space)})
		}
	}
	if slices.Contains(g.entered, space) {
		return
	}
	g.entered = append(g.entered, space)
	for _, hub := range g.hubs {
		g.lookBehind(hub, space)
	}
	if doors := s.Doors(space); len(doors) <= fewDoors || g.actorMoves || g.isMovedByName(g.actor) {
		for _, door := range doors {
			g.meet(doorway{door, space})
		}
		return
	}
	g.hubs = append(g.hubs, space)
	for _, from := range append(slices.Clip(g.entered), s.Space(g.actor)) {
		g.lookBehind(space, from)
	}
}

// lookBehind meets the doors into a hub that can be reached from a space.
func (g *grounder) lookBehind(hub, space state.Handle) {
	if g.behind == nil {
		g.behind = map[[2]state.Handle]bool{}
	}
	for todo := []state.Handle{space}; len(todo) > 0; todo = todo[1:] {
		if space = todo[0]; space == hub || g.behind[[2]state.Handle{hub, space}] {
			continue
		}
		g.behind[[2]state.Handle{hub, space}] = true
		for _, door := range g.state.Doors(space) {
			if beyond := g.state.Beyond(door, space); beyond == hub {
				g.meet(doorway{door, hub})
			} else if g.boundOf(door) <= g.farthest() {
				todo = append(todo, beyond)
			}
		}
	}
}

func (g *grounder) meet(w doorway) {
	if g.met[w] || !g.state.Exists(w.door) || g.boundOf(w.door) > g.farthest() {
		return
	}
	if g.met == nil {
		g.met = map[doorway]bool{}
	}
	if g.met[w] = true; !g.admitDoor(w) {
		g.doorways = append(g.doorways, w)
	}
}

func (g *grounder) admitDoors() { g.doorways = slices.DeleteFunc(g.doorways, g.admitDoor) }

// admitDoor reports whether the door was within the horizon.
func (g *grounder) admitDoor(w doorway) bool {
	if bound := g.boundOf(w.door); bound > g.horizon {
		g.next = min(g.next, bound)
		return false
	}
	if g.knows(w.door) && !g.shuns(nil, w.door, g.state.Holder(w.door)) {
		g.enqueue(attempt{owner: g.token(w.door), place: in(w.space), isDoor: true})
	}
	return true
}

// groundDoor makes the hidden action that leads through a door into a space.
func (g *grounder) groundDoor(door *token, space state.Handle) {
	from := g.state.Beyond(door.instance, space)
	for _, form := range door.everyForm() {
		d, id := g.cast(draft{}, form)
		d.site = g.state.Position(door.instance)
		d = g.walkTo(d, stop{at: d.site, reach: noReach, doorway: true}, walking)
		drafts := g.each(g.within(d, from), func(d draft) []draft { return g.alive(d, id) })
		drafts = g.each(drafts, func(d draft) []draft { return g.ofClass(d, id, func(c *model.Class) bool { return c == form.class }) })
		for _, d := range g.each(drafts, func(d draft) []draft { return g.permits(d, id, form.class.Passable) }) {
			d = g.adjust(d, g.self, place{kind: floor, holder: from}, -1)
			g.emit(g.adjust(d, g.self, place{kind: floor, holder: space}, 1), 0, &step{target: party{token: door}})
		}
	}
}
