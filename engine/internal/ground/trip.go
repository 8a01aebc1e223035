package ground

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// maxEscapes is how many ways through shut doors are weighed for one goal.
const maxEscapes = 4

// tripGrounder plans for the distances that a goal asks the actor to keep from things. Those of one alternative of
// the goal become one need, which only a plan's last walk meets: a step that goes on until they hold.
type tripGrounder struct {
	g       *grounder
	all     []*trip
	newStop dependency // Of the points at which the actor can stand.
}

// trip is the distances of one alternative of the goal.
type trip struct {
	distances sim.Distances
	ends      []sim.Way // Where its walk can end.
	isWanted  bool
}

// ground takes a goal's comparison of the actor's distance from a thing, and reports false for any other.
func (tr *tripGrounder) ground(d draft, e *model.Expr, want bool) (_ []draft, ok bool) {
	g := tr.g
	if !d.isGoal || !e.Op.Has(model.Orders) || !g.walks.canWalk {
		return nil, false
	}
	for i, side := range e.Args {
		limit := e.Args[1-i]
		if side.Op != model.OpDistance || !slices.ContainsFunc(side.Args, func(arg *model.Expr) bool { return tr.isActor(d, arg) }) {
			continue
		}
		holds := func(distance, limit model.Value) bool {
			args := [2]model.Value{limit, limit}
			args[i] = distance
			v, _ := e.Op.Apply(args[0], args[1])
			return want == (v != 0)
		}
		return g.parties.pair(d, side, func(d draft, a, b partyID) []draft {
			if d.party(a).token.first != g.self {
				b = a
			}
			return g.terms.constants(d, []*model.Expr{limit}, nil, func(d draft, values []model.Value) []draft {
				return tr.require(d, d.party(b).token, values[0], holds)
			})
		}), true
	}
	return nil, false
}

func (tr *tripGrounder) isActor(d draft, e *model.Expr) bool {
	g := tr.g
	return e.Op == model.OpRole && d.roles[e.Value] != 0 && d.party(d.roles[e.Value]).token.first == g.self || e.Op == model.OpNamed && g.view.Lookup(e.Name) == g.actor
}

// require adds a distance from a token to a draft.
func (tr *tripGrounder) require(d draft, t *token, limit model.Value, holds func(distance, limit model.Value) bool) []draft {
	g := tr.g
	wanted := sim.Distance{Thing: t.instance, Metres: limit, Far: holds(limit+1, limit)}
	if !holds(limit, limit) {
		wanted.Metres += 2*model.Bool(wanted.Far) - 1
	}
	switch {
	case t.first == g.self || wanted.Metres < 0 || wanted.Far && wanted.Metres == 0:
		return g.drafts.keep(d, holds(0, limit))
	case t.instance == 0:
		g.gaps.note(d, "knowing where a new %s ends up", t.class.Name)
		return nil
	case t.mobile:
		g.gaps.note(d, "following where %s goes", g.view.ID(t.instance))
	}
	d.distances = append(slices.Clip(d.distances), wanted)
	return g.drafts.only(d)
}

// needArrival turns a goal's distances into a need.
func (tr *tripGrounder) needArrival(d draft) draft {
	if len(d.distances) > 0 {
		i := slices.IndexFunc(tr.all, func(old *trip) bool { return slices.Equal(old.distances, d.distances) })
		if i < 0 {
			i, tr.all = len(tr.all), append(tr.all, &trip{distances: d.distances})
		}
		tr.g.drafts.require(&d, variable{kind: arrival, index: i}, model.One, model.One)
	}
	return d
}

// want finds where a trip's walk can end, and queues its actions.
func (tr *tripGrounder) want(index int) {
	g, trip := tr.g, tr.all[index]
	if trip.isWanted {
		return
	}
	trip.isWanted = true
	g.enqueue(attempt{trip: trip})
	s, survey, followed := g.view, g.view.Survey(g.actor), trip.distances.Followed()
	if near := trip.distances.Near(); near != 0 && !g.knows(near) {
		return
	}
	if followed != 0 {
		site := s.Outermost(followed)
		for _, side := range s.Sides(site) {
			for _, stand := range survey.Stands(side, s.Position(site), nil) {
				trip.ends = append(trip.ends, sim.Way{End: stand})
			}
		}
		if slices.Contains(s.Sides(site), s.Space(g.actor)) && g.sim.Extents.FloorPlan(s.Space(g.actor)) == nil {
			return
		}
	}
	g.gaps.note(draft{}, "finding the best point to walk to", "")
	if followed != 0 && (g.sim.Extents.FloorPlan(s.Space(followed)) == nil || slices.ContainsFunc(trip.ends, func(way sim.Way) bool { return way.End.Area == g.regions.start })) {
		return
	}
	// The way that is open now will do. Otherwise each of a few shut doors may be the one to open.
	way, ok := survey.Until(&trip.distances, func(door state.Handle) bool { return survey.Lets(door) && g.doors.mayPass(door) })
	for tried := []state.Handle{}; !ok && len(tried) < maxEscapes; {
		other, found := survey.Until(&trip.distances, func(door state.Handle) bool { return !slices.Contains(tried, door) && g.doors.mayPass(door) })
		if !found || len(other.Shut) == 0 {
			break
		}
		trip.ends, tried = append(trip.ends, other), append(tried, other.Shut[0])
	}
	if ok {
		trip.ends = append(trip.ends, way)
	}
}

// groundWalks makes the actions that meet a trip: by a walk, or by staying where an earlier step has left the actor.
func (tr *tripGrounder) groundWalks(trip *trip) {
	g, wk := tr.g, &tr.g.walks
	ds, arrived := trip.distances, variable{kind: arrival, index: slices.Index(tr.all, trip)}
	st := &step{target: party{token: g.tokens.of(ds[0].Thing)}, goes: &trip.distances}
	g.dependOn(&tr.newStop)
	for i, point := range wk.points {
		if ds.HoldAt(g.view, point) {
			for _, d := range g.drafts.need(draft{at: wk.place(stop{at: point, reach: noReach, isLast: true})}, variable{kind: stance}, model.Value(i), model.Value(i)) {
				g.emit(g.drafts.set(d, arrived, model.One), 0, st)
			}
		}
	}
	for _, way := range trip.ends {
		end := way.End
		to := stop{at: end.At, reach: noReach, side: end.Space, isLast: true}
		if followed := ds.Followed(); followed != 0 && !ds.HoldAt(g.view, end.At) && !g.view.Survey(g.actor).CanClimb(end.Space, g.view.Position(followed)) {
			continue
		} else if followed != 0 {
			to.short = max(ds[0].Metres-end.At.Distance(g.view.Position(followed)), 0)
		}
		drafts := g.drafts.each(g.regions.allOpened(draft{}, way.Shut), func(d draft) []draft { return g.regions.need(wk.walkTo(d, to, walking), end) })
		for _, d := range g.drafts.each(drafts, func(d draft) []draft { return wk.within(d, end.Space) }) {
			g.emit(g.drafts.set(d, arrived, model.One), 0, st)
		}
	}
}

// whyNot says why a trip has no walk.
func (tr *tripGrounder) whyNot(trip *trip) finding {
	g, ex, ds := tr.g, &tr.g.explainer, trip.distances
	near, wanted := ds.Near(), g.describeDistances(ds)
	f := ex.about(cause.NoAccess, ds[0].Thing, nil)
	switch {
	case near != 0 && !g.knows(near):
		return ex.unknown(g.view.Class(near), nil, near)
	case ds.Followed() != 0:
		f.Text = fmt.Sprintf("%s can't get that near to %s: something solid is in the way", ex.actor(), ex.thing(near))
	case near != 0:
		f.Text = ex.actor() + " can walk to no point at which " + wanted
	case slices.ContainsFunc(ds, func(d sim.Distance) bool { return g.view.Within(d.Thing, g.actor) }):
		f.Text = ex.actor() + " holds what it would get away from"
	default:
		f.Text = fmt.Sprintf("%s is cornered: no way that leads away from %s gets far enough", ex.actor(), ex.thing(ds[0].Thing))
	}
	f.Condition, f.missing, f.brief = wanted, "a way to where "+wanted, f.Text
	return f
}

// describeDistances writes them as a condition.
func (sc *scope) describeDistances(ds sim.Distances) string {
	const round = 1000 // A limit that is one millionth off a round number was written with < or >.
	var texts []string
	for _, d := range ds {
		if !sc.view.Exists(d.Thing) {
			continue
		}
		sign, limit := "<", d.Metres+1
		if d.Far {
			sign, limit = ">", d.Metres-1
		}
		if limit%round != 0 {
			sign, limit = sign+"=", d.Metres
		}
		texts = append(texts, fmt.Sprintf("distance(%s, %s) %s %v", sc.expressionID(sc.actor), sc.expressionID(d.Thing), sign, limit))
	}
	return strings.Join(texts, " && ")
}

// Stroll is the plan of one walk that is under way, and that has no condition to meet.
func Stroll(walk state.ActionRef) *Plan {
	return &Plan{Found: true, Steps: []state.ActionRef{walk}}
}

// Goes reports whether a step is only a walk.
func (p *Plan) Goes(i int) bool { return p.Steps[i].Service == sim.Walk }
