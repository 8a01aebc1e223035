package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// fewDoors is how many doors a space can have without being a hub.
const fewDoors = 8

// doorGrounder has the ways from space to space that have come into play. Passing a door
// is a hidden action.
//
// A hub, such as a town's streets, has too many doors to go through. A walk out of
// it and back is never a short cut, so the only doors into it that matter are those
// that can be reached, from behind, from where the actor starts or has to be.
type doorGrounder struct {
	g                   *grounder
	entered, hubs, left []state.Handle
	behind              map[[2]state.Handle]bool // Hubs, with the spaces looked at for each.
	doorways            []doorway                // Those beyond the horizon.
	met                 map[doorway]bool
	shutOff             map[state.Handle]bool // By space.
}

// doorway is a door, and the space that it leads into.
type doorway struct{ door, space state.Handle }

// wantActorIn activates the ways into a space and, if asked, out of it.
func (dg *doorGrounder) wantActorIn(space state.Handle, orOut bool) {
	g := dg.g
	s := g.view
	if g.relevance.follow(g.self, false); !g.walks.canWalk {
		return
	}
	if orOut && !slices.Contains(dg.left, space) {
		dg.left = append(dg.left, space)
		for _, door := range s.Doors(space) {
			dg.meet(doorway{door, s.Beyond(door, space)})
		}
	}
	if slices.Contains(dg.entered, space) {
		return
	}
	dg.entered = append(dg.entered, space)
	for _, hub := range dg.hubs {
		dg.lookBehind(hub, space)
	}
	if doors := s.Doors(space); len(doors) <= fewDoors || g.rules.ActorMoves || g.isMovedByName(g.actor) {
		for _, door := range doors {
			dg.meet(doorway{door, space})
		}
		return
	}
	dg.hubs = append(dg.hubs, space)
	for _, from := range append(slices.Clip(dg.entered), s.Space(g.actor)) {
		dg.lookBehind(space, from)
	}
}

// lookBehind meets the doors into a hub that can be reached from a space.
func (dg *doorGrounder) lookBehind(hub, space state.Handle) {
	g := dg.g
	if dg.behind == nil {
		dg.behind = map[[2]state.Handle]bool{}
	}
	for todo := []state.Handle{space}; len(todo) > 0; todo = todo[1:] {
		if space = todo[0]; space == hub || dg.behind[[2]state.Handle{hub, space}] {
			continue
		}
		dg.behind[[2]state.Handle{hub, space}] = true
		for _, door := range g.view.Doors(space) {
			if beyond := g.view.Beyond(door, space); beyond == hub {
				dg.meet(doorway{door, hub})
			} else if g.classes.boundOf(door) <= g.classes.farthest() {
				todo = append(todo, beyond)
			}
		}
	}
}

func (dg *doorGrounder) meet(w doorway) {
	g := dg.g
	if dg.met[w] || !g.view.Exists(w.door) || g.classes.boundOf(w.door) > g.classes.farthest() {
		return
	}
	if dg.met == nil {
		dg.met = map[doorway]bool{}
	}
	if dg.met[w] = true; !dg.admit(w) {
		dg.doorways = append(dg.doorways, w)
	}
}

func (dg *doorGrounder) admitAll() { dg.doorways = slices.DeleteFunc(dg.doorways, dg.admit) }

// admit reports whether the door was within the horizon.
func (dg *doorGrounder) admit(w doorway) bool {
	g := dg.g
	if bound := g.classes.boundOf(w.door); bound > g.horizon {
		g.next = min(g.next, bound)
		return false
	}
	if dg.mayPass(w.door) {
		g.enqueue(attempt{owner: g.tokens.of(w.door), place: in(w.space), isDoor: true})
	}
	return true
}

// mayPass reports whether the actor knows of a door, and isn't kept from it.
func (dg *doorGrounder) mayPass(door state.Handle) bool {
	return dg.g.view.Exists(door) && dg.g.knows(door) && !dg.g.forbids(nil, door, dg.g.view.Holder(door))
}

// ground makes the hidden action that leads through a door into a space.
func (dg *doorGrounder) ground(door *token, space state.Handle) {
	g := dg.g
	from := g.view.Beyond(door.instance, space)
	for _, form := range door.everyForm() {
		d, id := g.drafts.cast(draft{}, form)
		d.site = g.view.Position(door.instance)
		to := stop{at: d.site, reach: noReach, doorway: true}
		if g.sim.Extents.HasSolids() {
			to.side, to.beyond = from, space
		}
		d = g.walks.walkTo(d, to, walking)
		drafts := g.drafts.each(g.walks.within(d, from), func(d draft) []draft { return g.parties.alive(d, id) })
		drafts = g.drafts.each(drafts, func(d draft) []draft {
			return g.conditions.ofClass(d, id, func(c *model.Class) bool { return c == form.class })
		})
		for _, d := range g.drafts.each(drafts, func(d draft) []draft { return g.conditions.permits(d, id, form.class.Passable) }) {
			d = g.drafts.addCount(d, g.self, place{kind: floor, holder: from}, -1)
			for _, d := range g.regions.throughDoor(d, door.instance, from, space) {
				g.emit(d, 0, &step{target: party{token: door}})
			}
		}
	}
}

// isShutOff reports whether the actor is outside a space, and can neither pass nor do anything to any of its doors as things are.
func (dg *doorGrounder) isShutOff(space state.Handle) bool {
	s := dg.g.view
	if space == s.Space(dg.g.actor) {
		return false
	}
	shut, known := dg.shutOff[space]
	if !known {
		doors := s.Doors(space)
		if shut = len(doors) > 0 && len(doors) <= fewDoors && !slices.ContainsFunc(doors, dg.mayGiveWay); dg.shutOff == nil {
			dg.shutOff = map[state.Handle]bool{}
		}
		dg.shutOff[space] = shut
	}
	return shut
}

// mayGiveWay reports whether a door is passable, or has a service that would work now.
func (dg *doorGrounder) mayGiveWay(door state.Handle) bool {
	g := dg.g
	s, class := g.view, g.view.Class(door)
	g.classes.noteRead(class)
	env := sim.Env{Roles: [model.Roles]state.Handle{model.Self: door, model.Actor: g.actor}}
	holds := func(e *model.Expr) bool {
		ok, _ := s.Holds(e, &env)
		return ok
	}
	return !g.spend() || holds(class.Passable) || slices.ContainsFunc(g.rules.Services, func(service *model.Service) bool {
		switch {
		case service.IsAutomatic() || !class.Offers(service):
			return false
		case service.With == nil:
			return holds(service.When)
		}
		return slices.ContainsFunc(s.Held(g.actor, service.With), func(tool state.Handle) bool {
			env.Roles[model.Tool] = tool
			return holds(service.When)
		})
	})
}
