package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// walkGrounder grounds where the actor stands. Its space is a variable like any thing's
// place, and passing a door is a hidden action. Within a space the planner adds
// the straight lines between the places of the actions.
type walkGrounder struct {
	g *grounder
	// points are where the actor can stand after a step. It starts at the first.
	points  []model.Point
	stops   []stop // By the planner's place, less one.
	start   planner.Place
	canWalk bool
	// afterWalk is what the fleeting attributes are when the actor walks.
	afterWalk model.Settings
	// targets are those that can be used from nearby.
	targets []*target
	// postureBound has the services that can't be used just after a walk. See posture.go.
	postureBound []*model.Service

	walls wallWalks

	pointOf  map[model.Point]int
	placeOf  map[stop]planner.Place
	targetOf map[stop]*target
}

func (wk *walkGrounder) emptied() walkGrounder {
	clear(wk.pointOf)
	clear(wk.placeOf)
	clear(wk.targetOf)
	return walkGrounder{pointOf: wk.pointOf, placeOf: wk.placeOf, targetOf: wk.targetOf}
}

// stop is a place of the planner's.
type stop struct {
	at model.Point
	// reach, unless it is noReach, rules out coming from that near: the actor
	// would have acted from where it stood.
	reach   model.Value
	doorway bool
	// These are for a world with solids: the space that a walk to it is in, and that of a walk from it.
	side, beyond state.Handle
	// isLast is set for the end of a goal's last walk, which stops short of it by so much.
	isLast bool
	short  model.Value
}

// target is a stop whose actions depend on the points within its reach.
type target struct {
	stop
	dependency
	searched   bool // For things that give a posture.
	hasPosture bool // Whether that has found any.
}

const noReach = -1

func (wk *walkGrounder) init() {
	g := wk.g
	s := g.view
	wk.point(s.Position(g.actor))
	wk.start = wk.place(stop{at: wk.points[0], reach: noReach, side: g.regions.start.Space, beyond: g.regions.start.Space})
	wk.canWalk = s.IsSpace(s.Holder(g.actor)) && !s.IsFixed(g.actor) && g.self.class.Speed > 0
	g.self.mobile = g.rules.ActorMoves || g.isMovedByName(g.actor) || wk.canWalk && len(s.Doors(s.Space(g.actor))) > 0
	if !s.IsSpace(s.Holder(g.actor)) {
		g.gaps.note(draft{}, "getting out of %s", s.ID(s.Holder(g.actor)))
	}
	if !g.strategy.pruned && g.sim.Zones.HasBarriers() {
		g.gaps.note(draft{}, "finding a way around the zones that don't admit everyone", "")
	}
	for _, a := range g.rules.EndedByWalking {
		if v, ok := s.AtRest(g.actor, a); ok {
			wk.afterWalk = wk.afterWalk.With(a, v)
		}
	}
}

func (wk *walkGrounder) point(p model.Point) int {
	i, ok := wk.pointOf[p]
	if !ok {
		i = len(wk.points)
		wk.pointOf[p], wk.points = i, append(wk.points, p)
		wk.g.invalidate(&wk.g.trips.newStop)
		for _, t := range wk.targets {
			if p.IsWithin(t.reach, t.at) {
				wk.g.invalidate(&t.dependency)
			}
		}
	}
	return i
}

func (wk *walkGrounder) place(s stop) planner.Place {
	if _, ok := wk.placeOf[s]; !ok {
		wk.stops = append(wk.stops, s)
		wk.placeOf[s] = planner.Place(len(wk.stops))
	}
	return wk.placeOf[s]
}

// Travel implements [planner.Source].
func (g *grounder) Travel(from, to planner.Place) (int64, bool) {
	a, b := g.walks.stops[from-1], g.walks.stops[to-1]
	length := g.sim.Travel.Cost(a.at, b.at)
	if g.sim.Extents.HasSolids() {
		length = g.walks.lengthAmongWalls(a, b, max(from, to) <= maxMeasured)
	}
	return int64(sim.Shortened(length, b.short)), !a.isLast && (a.doorway || b.reach == noReach || a.at.Distance(b.at) > b.reach)
}

// walkTo starts a draft with a walk, which ends the actor's uses.
func (wk *walkGrounder) walkTo(d draft, to stop, point int) draft {
	g := wk.g
	d.at, d.stand = wk.place(to), to.at
	for _, rest := range wk.afterWalk {
		d = g.drafts.set(d, attributeVariable(g.self, rest.Attribute), rest.Value)
	}
	return g.drafts.set(d, variable{kind: stance}, model.Value(point))
}

// within puts the actor in a space.
func (wk *walkGrounder) within(d draft, space state.Handle) []draft {
	g := wk.g
	d, id := g.drafts.cast(d, g.self)
	here := place{kind: floor, holder: space}
	d.side = space
	return g.drafts.placeParty(d, id, g.self, here)
}

// approach splits a draft by the ways in which the actor can get at a party: the
// holders that it lies in, and then where the actor acts from.
func (wk *walkGrounder) approach(d draft, id partyID, service *model.Service, depth int) []draft {
	g := wk.g
	p := d.party(id)
	switch {
	case p.token.first == g.self || p.in.holder == g.actor || p.token.class.Abstract:
		return g.drafts.only(d)
	case p.in.kind == floor:
		// It was dropped somewhere near, and the rehearsal will find the walk.
		return wk.within(d, p.in.holder)
	case p.in.kind == spot:
		sides := []state.Handle{p.in.holder}
		if h := p.token.instance; h != 0 && g.view.IsFixed(h) {
			sides = g.view.Sides(h)
		}
		d.site = p.in.at
		var out []draft
		for _, side := range sides {
			out = g.mem.drafts.join(out, g.drafts.each(wk.stancesIn(d, service, side), func(d draft) []draft { return wk.within(d, side) }))
		}
		return out
	}
	if p.in.kind == inside && g.view.IsShutAway(p.in.holder) && g.rules.Forms[g.view.Class(p.in.holder).ID] == nil {
		return nil
	}
	d, holder := g.drafts.cast(d, g.tokens.of(p.in.holder))
	if d.party(holder).located && d.party(holder).token != g.self || depth > model.MaxNesting {
		return nil // It would lie inside itself.
	}
	reached := g.drafts.each(g.drafts.locate(d, holder), func(d draft) []draft {
		// Bags in bags in bags are too many to try, so a plan nests only one pair.
		if h := d.party(holder); h.in.kind == inside && h.in != in(g.actor) && h.in != g.placeOf(h.token.instance) {
			if d.nests {
				g.gaps.note(d, "putting holders into holders, more than one deep", "")
				return nil
			}
			d.nests = true
		}
		return wk.approach(d, holder, service, depth+1)
	})
	if p.in.kind == attached {
		return reached
	}
	return g.drafts.each(reached, func(d draft) []draft { return g.conditions.permits(d, holder, d.party(holder).token.class.Exposed) })
}

// stances lists where the actor can act on d.site from: there, after a walk, or
// from any point within reach where an earlier step has left it.
func (wk *walkGrounder) stances(d draft, service *model.Service, amongWalls bool) (out []draft) {
	g := wk.g
	siteIndex := func() int {
		if amongWalls {
			return walking // The caller says where the walk ends.
		}
		return wk.point(d.site)
	}
	to := stop{at: d.site, reach: service.Reach}
	if g.strategy.assumeInitial && wk.canWalk && (service == WaitService || !g.rules.Traits[service.ID].NeedsPosture) {
		// Other places to act from would at most save a few steps.
		if wk.points[0].Distance(d.site) <= service.Reach && (service.Reach > 0 || len(wk.afterWalk) > 0) {
			here := d
			here.at, here.stand = wk.start, wk.points[0]
			out = g.drafts.need(here, variable{kind: stance}, 0, 0)
		}
		g.gaps.leftOut |= detours
		return g.mem.drafts.push(out, wk.walkTo(d, stop{at: d.site, reach: noReach}, siteIndex()))
	}
	bound := g.strategy.pruned && wk.canWalk && wk.endsByWalking(d, service)
	if bound && !wk.isPostureBound(service) {
		wk.postureBound = append(wk.postureBound, service)
		// This one comes to nothing, but tells why.
		out = g.drafts.only(wk.walkTo(d, to, 0))
	} else if wk.canWalk && !bound {
		if service.Reach == 0 && len(wk.afterWalk) == 0 {
			to.reach = noReach // Staying is the same as a walk of no length.
		}
		out = g.drafts.only(wk.walkTo(d, to, siteIndex()))
	}
	if to.reach == noReach {
		return out
	}
	t := wk.targetOf[to]
	if t == nil {
		t = &target{stop: to}
		wk.targetOf[to], wk.targets = t, append(wk.targets, t)
		wk.scout(to)
	}
	if bound && !t.searched {
		t.searched, t.hasPosture = true, wk.findPostures(to)
	}
	d.isFarFetched = bound && !t.hasPosture && !wk.points[0].IsWithin(service.Reach, d.site)
	g.dependOn(&t.dependency)
	for i, point := range wk.points {
		if point.IsWithin(service.Reach, d.site) {
			d.at, d.stand = wk.place(stop{at: point, reach: noReach}), point
			out = g.mem.drafts.join(out, g.drafts.need(d, variable{kind: stance}, model.Value(i), model.Value(i)))
		}
	}
	return out
}

// scout activates every service within reach of a target. Using one, however
// needless, can leave the actor near enough to save the rest of the walk.
func (wk *walkGrounder) scout(target stop) {
	g := wk.g
	if g.strategy.pruned || !wk.canWalk || target.reach == 0 {
		return
	}
	s := g.view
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
	for _, service := range g.rules.Services {
		for _, class := range service.Classes {
			if slices.Contains(classes, class) {
				g.relevance.activate(offer{service: service}, class, nil)
			}
		}
	}
}
