package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/planner"
)

// geography is the actor's location. Its space is a variable like any thing's
// place, and passing a door is a hidden action. Within a space the planner adds
// the straight lines between the places of the actions.
type geography struct {
	// points are where the actor can stand after a step. It starts at the first.
	points  []model.Point
	pointOf map[model.Point]int
	stops   []stop // By the planner's place, less one.
	placeOf map[stop]planner.Place
	start   planner.Place
	walks   bool
	// rested is what the fleeting attributes are when the actor walks.
	rested  model.Settings
	scouted map[stop]bool
}

// stop is a place of the planner's.
type stop struct {
	at model.Point
	// reach, unless it is noReach, rules out coming from that near: the actor
	// would have acted from where it stood.
	reach   model.Value
	doorway bool
}

const noReach = -1

func (g *grounder) setOut() {
	s := g.state
	g.geography = geography{pointOf: map[model.Point]int{}, placeOf: map[stop]planner.Place{}, scouted: map[stop]bool{}}
	g.point(s.Position(g.actor))
	g.start = g.place(stop{at: g.points[0], reach: noReach})
	g.walks = s.IsSpace(s.Holder(g.actor)) && !s.IsFixed(g.actor) && g.self.class.Speed > 0
	g.self.mobile = g.actorMoves || g.namedMoves[s.ID(g.actor)] || g.walks && len(s.Doors(s.Space(g.actor))) > 0
	if !s.IsSpace(s.Holder(g.actor)) {
		g.doubt("getting %s out of %s", s.ID(g.actor), s.ID(s.Holder(g.actor)))
	}
	if s.HasBarriers() {
		g.doubt("finding a way around the zones that don't admit everyone")
	}
	for _, a := range g.fleeting {
		if v, ok := s.AfterWalking(g.actor, a); ok {
			g.rested = g.rested.With(a, v)
		}
	}
}

func (g *grounder) point(p model.Point) int {
	i, ok := g.pointOf[p]
	if !ok {
		i = len(g.points)
		g.pointOf[p], g.points, g.dirty = i, append(g.points, p), true
	}
	return i
}

func (g *grounder) place(s stop) planner.Place {
	if _, ok := g.placeOf[s]; !ok {
		g.stops = append(g.stops, s)
		g.placeOf[s] = planner.Place(len(g.stops))
	}
	return g.placeOf[s]
}

// Travel implements [planner.Source].
func (g *grounder) Travel(from, to planner.Place) (int64, bool) {
	a, b := g.stops[from-1], g.stops[to-1]
	d := a.at.Distance(b.at)
	return int64(d), a.doorway || d > b.reach
}

// walkTo starts a draft with a walk, which ends the actor's uses.
func (g *grounder) walkTo(d draft, to stop, point int) draft {
	d.at, d.stand = g.place(to), to.at
	for _, rest := range g.rested {
		d = g.set(d, variable{token: g.self, attribute: rest.Attribute}, rest.Value)
	}
	return g.set(d, variable{kind: standing}, model.Value(point))
}

// within puts the actor in a space.
func (g *grounder) within(d draft, space sim.Handle) []draft {
	d, id := d.cast(g.self)
	here := place{kind: floor, holder: space}
	d.side = space
	return g.needSome(d.setParty(id, party{token: g.self, in: here, located: true}), g.self, here, 1)
}

// approach splits a draft by the ways in which the actor can get at a party: the
// holders that it lies in, and then where the actor acts from.
func (g *grounder) approach(d draft, id partyID, service *model.Service, depth int) []draft {
	p := d.party(id)
	switch {
	case p.token == g.self || p.in == in(g.actor) || p.token.class.Abstract:
		return []draft{d}
	case p.in.kind == floor:
		// It was dropped somewhere near, and the rehearsal will find the walk.
		return g.within(d, p.in.holder)
	case p.in.kind == spot:
		sides := []sim.Handle{p.in.holder}
		if h := p.token.instance; h != 0 && g.state.IsFixed(h) {
			sides = g.state.Sides(h)
		}
		d.site = p.in.at
		var out []draft
		for _, side := range sides {
			out = append(out, g.each(g.stances(d, service), func(d draft) []draft { return g.within(d, side) })...)
		}
		return out
	}
	d, holder := d.cast(g.token(p.in.holder))
	if d.party(holder).located && d.party(holder).token != g.self || depth > model.MostNesting {
		return nil // It would lie inside itself.
	}
	reached := g.each(g.locate(d, holder), func(d draft) []draft {
		// Bags in bags in bags are too many to try, so a plan nests only one pair.
		if h := d.party(holder); h.in.kind == inside && h.in != in(g.actor) && h.in != g.home(h.token.instance) {
			if d.nests {
				g.doubt("putting holders into holders, more than one deep")
				return nil
			}
			d.nests = true
		}
		return g.approach(d, holder, service, depth+1)
	})
	if g.state.IsPart(p.token.instance) {
		return reached
	}
	return g.each(reached, func(d draft) []draft { return g.permits(d, holder, d.party(holder).token.class.Exposed) })
}

// permits grounds an exposed or a passable.
func (g *grounder) permits(d draft, owner partyID, e *model.Expr) []draft {
	if e.IsConstant(0) {
		return nil
	}
	roles := d.roles
	d, actor := d.cast(g.self)
	d.roles = [model.Roles]partyID{model.Self: owner, model.Actor: actor}
	out := g.condition(d, e, true)
	for i := range out {
		out[i].roles = roles
	}
	return out
}

// stances lists where the actor can act on d.site from: there, after a walk, or
// from any point within reach where an earlier step has left it.
func (g *grounder) stances(d draft, service *model.Service) (out []draft) {
	to := stop{at: d.site, reach: service.Reach}
	if g.walks {
		if service.Reach == 0 && len(g.rested) == 0 {
			to.reach = noReach // Staying is the same as a walk of no length.
		}
		out = append(out, g.walkTo(d, to, g.point(d.site)))
	}
	if to.reach == noReach {
		return out
	}
	g.scout(to)
	for i, point := range g.points {
		if point.Distance(d.site) <= service.Reach {
			d.at, d.stand = g.place(stop{at: point, reach: noReach}), point
			out = append(out, g.need(d, variable{kind: standing}, model.Value(i), model.Value(i))...)
		}
	}
	return out
}

// scout activates every service within reach of a target. Using one, however
// needless, can leave the actor near enough to save the rest of the walk.
func (g *grounder) scout(target stop) {
	if g.lean || !g.walks || target.reach == 0 || g.scouted[target] {
		return
	}
	g.scouted[target] = true
	s := g.state
	things := slices.Collect(s.Near(target.at, target.reach))
	var classes []*model.Class
	for i := 0; i < len(things); i++ {
		classes = append(classes, s.Class(things[i]))
		if !s.IsSpace(things[i]) {
			things = append(things, s.Contents(things[i], nil)...)
			for _, stock := range s.Stock(things[i]) {
				classes = append(classes, stock.Class)
			}
		}
	}
	for _, service := range g.services {
		for _, class := range service.Classes {
			if slices.Contains(classes, class) {
				g.activate(offer{service: service, class: class})
			}
		}
	}
}

// groundDoors makes the hidden actions that lead into a space.
func (g *grounder) groundDoors(space sim.Handle) {
	for _, door := range g.state.Doors(space) {
		if bound := g.boundOf(door); bound > g.horizon {
			g.next = min(g.next, bound)
			continue
		}
		t := g.token(door)
		if !g.walks || !g.isStale(attempt{owner: t, place: in(space)}, true) {
			continue
		}
		from := g.state.Beyond(door, space)
		d, id := draft{}.cast(t)
		d.site = g.state.Position(door)
		d = g.walkTo(d, stop{at: d.site, reach: noReach, doorway: true}, walking)
		drafts := g.each(g.within(d, from), func(d draft) []draft { return g.alive(d, id) })
		for _, d := range g.each(drafts, func(d draft) []draft { return g.permits(d, id, t.class.Passable) }) {
			d = g.adjust(d, g.self, place{kind: floor, holder: from}, -1)
			g.emit(g.adjust(d, g.self, place{kind: floor, holder: space}, 1), 0, nil)
		}
	}
}
