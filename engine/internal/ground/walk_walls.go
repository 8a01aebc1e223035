package ground

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
)

// Among solids, the planner is told the length of each walk with all doors open, which is never too much. The rehearsal finds the
// true one. A pruned search works out only the walks from where the actor starts, and bounds the others by those.

const (
	// maxMeasured is how many places a full search works out all the walks between. Beyond that it takes straight lines.
	maxMeasured = 48
	// worthOpening is how much shorter a walk has to get for an actor to open a door that it could go round.
	worthOpening = model.One
)

// wallWalks is what a search has found out about the walks among solids.
type wallWalks struct {
	fromStart map[model.Point]sim.Way // With all doors open.
	noted     []state.Handle          // The spaces whose proof gaps have been noted.
}

// slack is about the most by which a walk ends short of its target. A pruned search can do without it.
func (wk *walkGrounder) slack() model.Value {
	if wk.g.strategy.pruned {
		return 0
	}
	return wk.g.sim.Extents.MaxStandOff()
}

func allOpen(state.Handle) bool { return true }

// stancesIn is stances for a target in a space that may have solids. A walk then ends at one of the points beside the target.
func (wk *walkGrounder) stancesIn(d draft, service *model.Service, side state.Handle) (out []draft) {
	g := wk.g
	plan := g.sim.Extents.FloorPlan(side)
	if plan == nil {
		return wk.stances(d, service, false)
	}
	wk.noteFloorGaps(side, plan)
	for _, way := range wk.stances(d, service, true) {
		// Only a walk has effects.
		if len(way.effects) == len(d.effects) {
			way.at = wk.place(stop{at: way.stand, reach: noReach, side: side, beyond: side})
			if !g.strategy.pruned && plan.Sees(wk.flat(way.stand), wk.flat(d.site), func(*space.Solid) bool { return true }) || g.view.SeesPoint(g.actor, way.stand, d.site, side) {
				out = append(out, way)
			}
			continue
		}
		stands := g.view.Survey(g.actor).Stands(side, d.site, service)
		if len(stands) == 0 {
			stands = []sim.Stand{{Area: sim.Area{Space: side, Region: walledIn}, At: d.site}}
		} else if g.strategy.pruned {
			slices.SortStableFunc(stands, func(a, b sim.Stand) int { return cmp.Compare(a.At.Distance(wk.points[0]), b.At.Distance(wk.points[0])) })
			stands = onePerArea(stands)
		}
		for _, stand := range stands {
			walked := wk.walkTo(d, stop{at: stand.At, reach: noReach, side: side, beyond: side}, wk.point(stand.At))
			if len(onePerArea(stands)) > 1 {
				walked.from = &stand.At
			}
			for _, walked := range g.regions.need(walked, stand) {
				out = append(out, wk.shortCuts(walked, stand)...)
			}
		}
	}
	return out
}

// walledIn is the region of what lies so deep within walls that nobody can stand by it.
const walledIn space.Region = 1

func (wk *walkGrounder) flat(p model.Point) space.Vec { return space.Flat(p, wk.g.rules.Model.Up) }

// shortCuts splits the draft of a walk on whose shortest way from the start there are shut doors, if there is a way round too.
// Either they are opened, or the walk is the dearer for it.
func (wk *walkGrounder) shortCuts(d draft, to sim.Stand) []draft {
	g := wk.g
	if to.Space != g.regions.start.Space || len(wk.wayFromStart(to.At).Shut) == 0 {
		return g.drafts.only(d)
	}
	survey, short := g.view.Survey(g.actor), wk.wayFromStart(to.At)
	round, ok := survey.Between(to.Space, wk.points[0], to.At, true, survey.Lets)
	if !ok || round.Metres < short.Metres+worthOpening {
		return g.drafts.only(d)
	}
	// The doors are passed before anything that the walk does.
	before := d
	before.effects = nil
	opened := g.regions.allOpened(before, short.Shut)
	for i := range opened {
		opened[i].effects = d.effects
	}
	if g.strategy.pruned {
		d.detour = round.Metres - short.Metres
	}
	return append(slices.Clip(opened), d)
}

// wayFromStart is the walk to a point of the actor's space with all doors open, or else the straight line.
func (wk *walkGrounder) wayFromStart(to model.Point) sim.Way {
	g := wk.g
	way, known := wk.walls.fromStart[to]
	if !known {
		if way, known = g.view.Survey(g.actor).Between(g.regions.start.Space, wk.points[0], to, true, allOpen); !known {
			way.Metres = wk.points[0].Distance(to)
		}
		if wk.walls.fromStart == nil {
			wk.walls.fromStart = map[model.Point]sim.Way{}
		}
		wk.walls.fromStart[to] = way
	}
	return way
}

// lengthAmongWalls is what the planner is told that a walk costs, in a world with solids.
func (wk *walkGrounder) lengthAmongWalls(a, b stop, isMeasured bool) model.Value {
	g := wk.g
	if told, known := g.sim.Travel.Known(a.at, b.at); known {
		return told
	}
	line := space.Metres(wk.flat(a.at).Distance(wk.flat(b.at)))
	if a.beyond != b.side || g.sim.Extents.FloorPlan(b.side) == nil {
		if g.sim.Extents.FloorPlan(a.beyond) == nil && g.sim.Extents.FloorPlan(b.side) == nil {
			return a.at.Distance(b.at)
		}
		return line
	}
	if g.strategy.pruned {
		if b.side != g.regions.start.Space {
			return line
		}
		farther := wk.wayFromStart(b.at).Metres - wk.wayFromStart(a.at).Metres
		return max(line, farther, -farther)
	}
	level := b.at
	level[g.rules.Model.Up] = a.at[g.rules.Model.Up]
	if isMeasured {
		if way, ok := g.view.Survey(g.actor).Between(b.side, a.at, level, false, allOpen); ok {
			return way.Metres
		}
	}
	return line
}

// noteFloorGaps notes what in a floor plan could make for a plan that the search doesn't see: solids that the actor
// can take away, and shut doors that there is a way round, which it weighs only for a walk from the start.
func (wk *walkGrounder) noteFloorGaps(side state.Handle, plan *space.FloorPlan) {
	g := wk.g
	if g.strategy.pruned || slices.Contains(wk.walls.noted, side) {
		return
	}
	wk.walls.noted = append(wk.walls.noted, side)
	for _, gap := range plan.ShortCuts() {
		g.gaps.walksUncertain = g.gaps.walksUncertain || !g.view.Survey(g.actor).Lets(state.Handle(gap.Door.Thing))
	}
	for i := range plan.Solids {
		h := state.Handle(plan.Solids[i].Thing)
		if !g.view.Exists(h) || g.view.IsFixed(h) {
			continue
		}
		class := g.view.Class(h)
		if g.rules.Mobile[class.ID] || g.isMovedByName(h) || g.parties.shifter(&token{instance: h, class: class}) != nil ||
			!plan.Solids[i].IsDoor && (g.canVanish(h) || len(g.rules.Forms[class.ID]) > 0) {
			g.gaps.note(draft{}, "getting %s out of the way", g.view.ID(h))
			return
		}
	}
}
