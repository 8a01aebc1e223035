package ground

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/space"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// regionGrounder has what walls shut in. In a space whose solids enclose anything, a variable says which region the actor
// is in, and passing a door in a gap is a hidden action. That has no place, since a walk needn't cross a door in its middle.
type regionGrounder struct {
	g     *grounder
	start sim.Area
	// known has the areas that the variable's values stand for, each with the first point asked for in it. The actor starts in the first.
	known   []sim.Stand
	entered []sim.Area
	hubs    []sim.Area
	behind  map[[2]sim.Area]bool // Hubs, with the areas looked at for each.
	met     map[passage]bool
	waiting []passage // Those beyond the horizon.
}

// passage is a way through a door in a gap.
type passage struct {
	door     state.Handle
	from, to sim.Area
}

// anyRegion is where an effect leaves the actor that it has moved.
const anyRegion = -1

var region = variable{kind: regionOf}

func (rg *regionGrounder) init() {
	if g := rg.g; g.sim.Extents.HasSolids() {
		rg.start = g.view.Survey(g.actor).Here()
		rg.known = []sim.Stand{{Area: rg.start, At: g.view.Position(g.actor)}}
	}
}

func (rg *regionGrounder) isEnclosed(side state.Handle) bool {
	if g := rg.g; !g.sim.Extents.HasSolids() || !g.view.Exists(side) || !g.view.IsSpace(side) {
		return false
	}
	plan := rg.g.sim.Extents.FloorPlan(side)
	return plan != nil && plan.HasEnclosures()
}

func (rg *regionGrounder) value(stand sim.Stand) model.Value {
	i := slices.IndexFunc(rg.known, func(old sim.Stand) bool { return old.Area == stand.Area })
	if i < 0 {
		i, rg.known = len(rg.known), append(rg.known, stand)
	}
	return model.Value(i)
}

// need requires the actor to be in a stand's region.
func (rg *regionGrounder) need(d draft, stand sim.Stand) []draft {
	if stand.Region == 0 && !rg.isEnclosed(stand.Space) {
		return rg.g.drafts.only(d)
	}
	return rg.g.drafts.need(d, region, rg.value(stand), rg.value(stand))
}

// throughDoor takes the actor into the space behind a door, and splits the draft by the regions on its two sides.
func (rg *regionGrounder) throughDoor(d draft, door, from, to state.Handle) (out []draft) {
	g := rg.g
	enter := func(d draft) draft { return g.drafts.addCount(d, g.self, place{kind: floor, holder: to}, 1) }
	if !g.sim.Extents.HasSolids() {
		return g.drafts.only(enter(d))
	}
	survey := g.view.Survey(g.actor)
	for _, before := range onePerArea(survey.DoorStands(door, from)) {
		for _, d := range rg.need(d, before) {
			for _, after := range onePerArea(survey.DoorStands(door, to)) {
				d := enter(d)
				if rg.isEnclosed(to) {
					d.effects[len(d.effects)-1].Value = int64(rg.value(after)) // In place of anyRegion.
				}
				out = append(out, d)
			}
		}
	}
	return out
}

func onePerArea(stands []sim.Stand) (kept []sim.Stand) {
	for _, stand := range stands {
		if !slices.ContainsFunc(kept, func(old sim.Stand) bool { return old.Area == stand.Area }) {
			kept = append(kept, stand)
		}
	}
	return kept
}

// want activates the ways into a region. Of a hub's many doors it takes those that can be reached from behind, as [doorGrounder] does.
func (rg *regionGrounder) want(value model.Value) {
	g := rg.g
	if value < 0 || slices.Contains(rg.entered, rg.known[value].Area) {
		return
	}
	area := rg.known[value].Area
	if rg.entered = append(rg.entered, area); g.rules.ActorMoves || g.isMovedByName(g.actor) {
		for _, d := range g.drafts.need(draft{}, region, anyRegion, anyRegion) {
			g.emit(g.drafts.set(d, region, value), 0, nil)
		}
	}
	plan := g.sim.Extents.FloorPlan(area.Space)
	if plan == nil || !g.walks.canWalk {
		return
	}
	rg.wantDoors(area)
	for _, hub := range rg.hubs {
		rg.lookBehind(hub, area)
	}
	if gaps := plan.Gaps(area.Region); len(gaps) <= fewDoors || g.rules.ActorMoves && !g.strategy.pruned || len(g.view.Doors(area.Space)) > 0 && !g.strategy.pruned {
		for _, gap := range gaps {
			for _, from := range gap.Regions {
				rg.meet(passage{state.Handle(gap.Door.Thing), sim.Area{Space: area.Space, Region: from}, area})
			}
		}
		return
	}
	rg.hubs = append(rg.hubs, area)
	for _, from := range append(slices.Clip(rg.entered), rg.start) {
		rg.lookBehind(area, from)
	}
}

// wantDoors activates the doors from other spaces that a hub of spaces would leave out: those into an
// enclosure, and those that can be reached from the enclosure that the actor starts in.
func (rg *regionGrounder) wantDoors(area sim.Area) {
	g := rg.g
	g.doors.wantActorIn(area.Space, false)
	if !slices.Contains(g.doors.hubs, area.Space) {
		return
	}
	for _, enclosure := range [...]sim.Area{area, rg.start} {
		if enclosure.Region == 0 || enclosure.Space != area.Space {
			continue
		}
		for _, door := range g.view.Doors(area.Space) {
			if slices.ContainsFunc(g.view.Survey(g.actor).DoorStands(door, area.Space), func(s sim.Stand) bool { return s.Area == enclosure }) {
				g.doors.lookBehind(area.Space, g.view.Beyond(door, area.Space))
			}
		}
	}
}

// lookBehind meets the doors into a hub that can be reached from an area.
func (rg *regionGrounder) lookBehind(hub, area sim.Area) {
	if rg.behind == nil {
		rg.behind = map[[2]sim.Area]bool{}
	}
	plan := rg.g.sim.Extents.FloorPlan(hub.Space)
	for todo := []sim.Area{area}; len(todo) > 0 && plan != nil; todo = todo[1:] {
		if area = todo[0]; area == hub || area.Space != hub.Space || rg.behind[[2]sim.Area{hub, area}] {
			continue
		}
		rg.behind[[2]sim.Area{hub, area}] = true
		for _, gap := range plan.Gaps(area.Region) {
			for _, r := range gap.Regions {
				if beyond := (sim.Area{Space: hub.Space, Region: r}); beyond == hub {
					rg.meet(passage{state.Handle(gap.Door.Thing), area, hub})
				} else {
					todo = append(todo, beyond)
				}
			}
		}
	}
}

func (rg *regionGrounder) meet(p passage) {
	g := rg.g
	if p.from == p.to || rg.met[p] || !g.view.Exists(p.door) || g.classes.boundOf(p.door) > g.classes.farthest() {
		return
	}
	if rg.met == nil {
		rg.met = map[passage]bool{}
	}
	if rg.met[p] = true; !rg.admit(p) {
		rg.waiting = append(rg.waiting, p)
	}
}

func (rg *regionGrounder) admitAll() { rg.waiting = slices.DeleteFunc(rg.waiting, rg.admit) }

// admit reports whether the door was within the horizon.
func (rg *regionGrounder) admit(p passage) bool {
	g := rg.g
	if !g.view.Exists(p.door) {
		return true
	} else if bound := g.classes.boundOf(p.door) - g.halfWidth(p.door); bound > g.horizon {
		g.next = min(g.next, bound)
		return false
	}
	if g.doors.mayPass(p.door) {
		g.enqueue(attempt{owner: g.tokens.of(p.door), passage: &p})
	}
	return true
}

// halfWidth bounds how far from its position a walk may cross a door.
func (g *grounder) halfWidth(door state.Handle) model.Value {
	if extent := g.view.Class(door).Extent; extent != nil {
		return space.Metres(space.Flat(*extent, g.rules.Model.Up).Length() / 2)
	}
	return 0
}

// ground makes the hidden action that leads through a door in a gap.
func (rg *regionGrounder) ground(door *token, p *passage) {
	g := rg.g
	at := g.view.Position(p.door)
	for _, d := range rg.need(draft{}, sim.Stand{Area: p.from, At: at}) {
		for _, d := range g.drafts.each(rg.opened(d, door), func(d draft) []draft { return g.walks.within(d, p.from.Space) }) {
			d = g.drafts.set(d, variable{kind: stance}, walking)
			g.emit(g.drafts.set(d, region, rg.value(sim.Stand{Area: p.to, At: at})), 0, &step{target: party{token: door}})
		}
	}
}

// opened splits a draft by the ways for a door to let the actor pass: it is passable, or is gone.
func (rg *regionGrounder) opened(d draft, door *token) (out []draft) {
	g := rg.g
	d, id := g.drafts.cast(d, door)
	for _, d := range g.parties.alive(d, id) {
		for _, form := range door.everyForm() {
			drafts := g.conditions.ofClass(d, id, func(c *model.Class) bool { return c == form.class })
			out = append(out, g.drafts.each(drafts, func(d draft) []draft { return g.conditions.permits(d, id, form.class.Passable) })...)
		}
	}
	switch {
	case !g.parties.mayVanish(door) || g.view.IsFixed(door.instance):
	case g.strategy.assumeInitial:
		g.gaps.leftOut |= sources // Or else every walk would bring arson into play.
	default:
		out = append(out, g.conditions.exists(d, id, false)...)
	}
	return out
}

// allOpened is opened for each of some doors.
func (rg *regionGrounder) allOpened(d draft, doors []state.Handle) []draft {
	g := rg.g
	drafts := g.drafts.only(d)
	for _, door := range doors {
		if !g.doors.mayPass(door) {
			return nil
		}
		drafts = g.drafts.each(drafts, func(d draft) []draft { return rg.opened(d, g.tokens.of(door)) })
	}
	return drafts
}

// wall is what stands between the actor and a region, or none.
func (rg *regionGrounder) wall(value model.Value) state.Handle {
	g, to := rg.g, rg.known[max(value, 0)]
	from := g.walks.points[0]
	if doors, _ := g.view.DoorsBetween(rg.start.Space, []state.Handle{to.Space}); len(doors) > 0 {
		from = g.view.Position(doors[len(doors)-1])
	}
	if wall := g.view.Survey(g.actor).Wall(to.Space, from, to.At); g.view.Exists(wall) {
		return wall
	}
	return 0
}

// doorBefore finds a shut door in a gap that keeps the actor from a thing of its own space, or none.
func (rg *regionGrounder) doorBefore(h state.Handle) state.Handle {
	g := rg.g
	if !rg.isEnclosed(rg.start.Space) || g.view.Space(h) != rg.start.Space {
		return 0
	}
	survey, at := g.view.Survey(g.actor), g.view.Position(h)
	if _, isOpen := survey.Between(rg.start.Space, g.walks.points[0], at, true, survey.Lets); isOpen {
		return 0
	}
	return cmp.Or(g.walks.wayFromStart(at).Shut...)
}

// describe says what getting into a region would take.
func (rg *regionGrounder) describe(value model.Value) string {
	if wall := rg.wall(value); wall != 0 {
		return "a way past " + rg.g.id(wall)
	}
	return "a way to " + rg.known[max(value, 0)].At.String()
}

// judgeRegion says why the actor can't get into a region.
func (q *diagnoser) judgeRegion(value model.Value) (best diagnosis) {
	g, area := q.g, q.g.regions.known[max(value, 0)].Area
	var doors []state.Handle
	if plan := g.sim.Extents.FloorPlan(area.Space); plan != nil {
		for _, gap := range plan.Gaps(area.Region) {
			if door := state.Handle(gap.Door.Thing); len(doors) < fewDoors && g.view.Exists(door) {
				doors = lists.AppendNew(doors, door)
			}
		}
	}
	best = q.judgeEachDoor(doors)
	if wall := g.regions.wall(value); best.findings == nil && wall != 0 && (area.Space == g.regions.start.Space || len(doors) == 0) {
		f := q.ex.noAccess(wall, q.ex.thing(wall)+" is in the way, and there is no way round it")
		f.missing, f.brief, f.isGuess = g.regions.describe(value), "there is no way round it", len(doors) > 0
		if f.isGuess {
			return diagnose(notInSight, f)
		}
		return diagnose(inAnothersHands, f) // Nothing else matters then.
	}
	return best
}
