package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// geography is the actor's location. Its space is a variable like any thing's
// place, and passing a door is a hidden action. Within a space the planner adds
// the straight lines between the places of the actions.
type geography struct {
	// points are where the actor can stand after a step. It starts at the first.
	points []model.Point
	stops  []stop // By the planner's place, less one.
	start  planner.Place
	walks  bool
	// rested is what the fleeting attributes are when the actor walks.
	rested model.Settings
	// targets are those that can be used from nearby.
	targets []*target
	doors
}

// stop is a place of the planner's.
type stop struct {
	at model.Point
	// reach, unless it is noReach, rules out coming from that near: the actor
	// would have acted from where it stood.
	reach   model.Value
	doorway bool
}

// target is a stop whose actions depend on the points within its reach.
type target struct {
	stop
	feed
}

const noReach = -1

func (g *grounder) setOut() {
	s := g.state
	g.point(s.Position(g.actor))
	g.start = g.place(stop{at: g.points[0], reach: noReach})
	g.walks = s.IsSpace(s.Holder(g.actor)) && !s.IsFixed(g.actor) && g.self.class.Speed > 0
	g.self.mobile = g.actorMoves || g.isMovedByName(g.actor) || g.walks && len(s.Doors(s.Space(g.actor))) > 0
	if !s.IsSpace(s.Holder(g.actor)) {
		g.doubt(draft{}, "getting out of %s", s.ID(s.Holder(g.actor)))
	}
	if !g.lean && s.Zones.HasBarriers() {
		g.doubt(draft{}, "finding a way around the zones that don't admit everyone", "")
	}
	for _, a := range g.fleeting {
		if v, ok := s.AtRest(g.actor, a); ok {
			g.rested = g.rested.With(a, v)
		}
	}
}

func (g *grounder) point(p model.Point) int {
	i, ok := g.pointOf[p]
	if !ok {
		i = len(g.points)
		g.pointOf[p], g.points = i, append(g.points, p)
		for _, t := range g.targets {
			if p.Distance(t.at) <= t.reach {
				g.renew(&t.feed)
			}
		}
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
	return int64(g.state.Travel.Cost(a.at, b.at)), a.doorway || b.reach == noReach || a.at.Distance(b.at) > b.reach
}

// walkTo starts a draft with a walk, which ends the actor's uses.
func (g *grounder) walkTo(d draft, to stop, point int) draft {
	d.at, d.stand = g.place(to), to.at
	for _, rest := range g.rested {
		d = g.set(d, attributeVariable(g.self, rest.Attribute), rest.Value)
	}
	return g.set(d, variable{kind: stance}, model.Value(point))
}

// within puts the actor in a space.
func (g *grounder) within(d draft, space state.Handle) []draft {
	d, id := g.cast(d, g.self)
	here := place{kind: floor, holder: space}
	d.side = space
	return g.settle(d, id, g.self, here)
}

// approach splits a draft by the ways in which the actor can get at a party: the
// holders that it lies in, and then where the actor acts from.
func (g *grounder) approach(d draft, id partyID, service *model.Service, depth int) []draft {
	p := d.party(id)
	switch {
	case p.token.first == g.self || p.in.holder == g.actor || p.token.class.Abstract:
		return g.only(d)
	case p.in.kind == floor:
		// It was dropped somewhere near, and the rehearsal will find the walk.
		return g.within(d, p.in.holder)
	case p.in.kind == spot:
		sides := []state.Handle{p.in.holder}
		if h := p.token.instance; h != 0 && g.state.IsFixed(h) {
			sides = g.state.Sides(h)
		}
		d.site = p.in.at
		var out []draft
		for _, side := range sides {
			out = g.drafts.join(out, g.each(g.stances(d, service), func(d draft) []draft { return g.within(d, side) }))
		}
		return out
	}
	if p.in.kind == inside && g.state.IsShutAway(p.in.holder) && g.forms[g.state.Class(p.in.holder).ID] == nil {
		return nil
	}
	d, holder := g.cast(d, g.token(p.in.holder))
	if d.party(holder).located && d.party(holder).token != g.self || depth > model.MostNesting {
		return nil // It would lie inside itself.
	}
	reached := g.each(g.locate(d, holder), func(d draft) []draft {
		// Bags in bags in bags are too many to try, so a plan nests only one pair.
		if h := d.party(holder); h.in.kind == inside && h.in != in(g.actor) && h.in != g.home(h.token.instance) {
			if d.nests {
				g.doubt(d, "putting holders into holders, more than one deep", "")
				return nil
			}
			d.nests = true
		}
		return g.approach(d, holder, service, depth+1)
	})
	if p.in.kind == attached {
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
	d, actor := g.cast(d, g.self)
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
	if g.trusting && g.walks && (service == Standing || !g.manners[service.ID].poised) {
		// Other places to act from would at most save a few steps.
		if g.points[0].Distance(d.site) <= service.Reach && (service.Reach > 0 || len(g.rested) > 0) {
			here := d
			here.at, here.stand = g.start, g.points[0]
			out = g.need(here, variable{kind: stance}, 0, 0)
		}
		g.leftOut |= detours
		return g.drafts.push(out, g.walkTo(d, stop{at: d.site, reach: noReach}, g.point(d.site)))
	}
	if g.walks {
		if service.Reach == 0 && len(g.rested) == 0 {
			to.reach = noReach // Staying is the same as a walk of no length.
		}
		out = g.only(g.walkTo(d, to, g.point(d.site)))
	}
	if to.reach == noReach {
		return out
	}
	t := g.targetOf[to]
	if t == nil {
		t = &target{stop: to}
		g.targetOf[to], g.targets = t, append(g.targets, t)
		g.scout(to)
	}
	g.reads(&t.feed)
	for i, point := range g.points {
		if point.Distance(d.site) <= service.Reach {
			d.at, d.stand = g.place(stop{at: point, reach: noReach}), point
			out = g.drafts.join(out, g.need(d, variable{kind: stance}, model.Value(i), model.Value(i)))
		}
	}
	return out
}

// scout activates every service within reach of a target. Using one, however
// needless, can leave the actor near enough to save the rest of the walk.
func (g *grounder) scout(target stop) {
	if g.lean || !g.walks || target.reach == 0 {
		return
	}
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
				g.activate(offer{service: service}, class, nil)
			}
		}
	}
}
