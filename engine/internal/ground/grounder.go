package ground

import (
	"context"
	"slices"
	"sync"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/planner"
)

// firstHorizon saves a search several rounds over one room.
const firstHorizon = 8 * model.One

// Grounding counts as a node for every effortPerNode conditions that it tries. It
// tries at most maxEffort, which keeps it within about a gigabyte.
const (
	effortPerNode = 8
	maxEffort     = 1_000_000
	// maxPrunedEffort is the most that a pruned search spends on one attempt.
	maxPrunedEffort = 1000
)

// grounder is the planner's source of actions for one search. It only reads the world.
//
// When the planner wants a condition, relevance activates the services that can change it. An
// active service is grounded for each token within the horizon and each place that it can be in:
// its conditions and effects run on a draft, which becomes one action or several. Actions can put
// tokens in new places, which queues further attempts, and repeats those that read the old places.
type grounder struct {
	scope
	strategy strategy
	ctx      context.Context
	self     *token         // The actor's.
	carried  []state.Handle // What the actor holds.

	goal        [][]planner.Condition
	goalTallies []*model.Class // Those of which the goal asks how many a holder has.

	// What the planner is told about.
	classes classTable
	tokens  tokenTable
	vars    variableTable

	// Each of these runs one part of a rule on drafts.
	drafts     draftOps
	parties    partyResolver
	terms      termGrounder
	conditions conditionGrounder
	effects    effectGrounder
	portions   portionGrounder
	loops      loopGrounder

	// Each of these makes one kind of action.
	services   serviceGrounder
	waits      waitGrounder
	walks      walkGrounder
	doors      doorGrounder
	regions    regionGrounder
	trips      tripGrounder
	capacities capacityRules

	relevance relevance
	gaps      proofGaps
	explainer explainer

	horizon, next  model.Value
	queue          []*attempt
	dear           []*attempt // Those that cost more than the horizon, and wait for it to widen.
	current        *attempt
	budget, effort int // The latter is what is left.
	reserve        int // What the present attempt has to leave.
	polls          int

	actions []*planner.Action
	seen    map[uint64]bool // The digests of those.
	handed  int             // How many of them the planner has had.

	mem    arenas
	memory memory.Gauge
}

// arenas is the memory that the next search can use again.
type arenas struct {
	drafts     arena[draft]
	parties    arena[party]
	conditions arena[planner.Condition]
	changes    arena[planner.Effect]
	attempts   arena[attempt]
	readers    arena[*attempt]
	emitted    arena[planner.Action]
	steps      arena[step]
	tokens     arena[token]
	tokenLists arena[*token]
	places     arena[place]
	offers     arena[offer]
	classes    arena[census]
	candidates arena[candidate]
}

func (s *arenas) reset() {
	for _, one := range [...]interface{ reset() }{
		&s.drafts, &s.parties, &s.conditions, &s.changes, &s.attempts, &s.readers, &s.emitted, &s.steps,
		&s.tokens, &s.tokenLists, &s.places, &s.offers, &s.classes, &s.candidates,
	} {
		one.reset()
	}
}

var spareGrounders = sync.Pool{New: func() any {
	return &grounder{
		seen:   map[uint64]bool{},
		vars:   variableTable{ids: map[variable]planner.Var{}},
		tokens: tokenTable{instances: map[state.Handle]*token{}, byHolder: map[state.Handle]*holderTokens{}},
		walks:  walkGrounder{pointOf: map[model.Point]int{}, placeOf: map[stop]planner.Place{}, targetOf: map[stop]*target{}},
	}
}}

func newGrounder(ctx context.Context, sc scope, t strategy, nodes int) *grounder {
	g := spareGrounders.Get().(*grounder)
	g.classes.g, g.tokens.g, g.vars.g, g.relevance.g, g.gaps.g, g.explainer.g = g, g, g, g, g, g
	g.drafts.g, g.parties.g, g.terms.g, g.conditions.g, g.effects.g, g.portions.g, g.loops.g = g, g, g, g, g, g, g
	g.services.g, g.waits.g, g.walks.g, g.doors.g, g.capacities.g = g, g, g, g, g
	g.regions.g, g.trips.g = g, g
	g.scope, g.strategy, g.ctx, g.horizon, g.next, g.budget = sc, t, ctx, firstHorizon, infinite, maxEffort
	if nodes > 0 {
		g.budget = min(effortPerNode*min(nodes, maxEffort), maxEffort)
	}
	if g.effort = g.budget; len(g.classes.byID) < len(g.rules.Mobile) {
		g.classes.byID = make([]*census, len(g.rules.Mobile))
	}
	for n := range g.request.Want.Nodes() {
		if n.Op.Has(model.Counts) {
			g.goalTallies = append(g.goalTallies, n.Class)
		}
	}
	g.carried = g.view.Contents(g.actor, nil)
	g.self = g.tokens.of(g.actor)
	g.regions.init()
	g.walks.init()
	return g
}

// release gives a small grounder's tables to the next search.
func (g *grounder) release() {
	const small = 512
	if len(g.vars.all) > small || len(g.actions) > small {
		return
	}
	g.mem.reset()
	clear(g.seen)
	*g = grounder{
		mem: g.mem, seen: g.seen, queue: emptied(g.queue), actions: emptied(g.actions),
		classes: g.classes.emptied(), tokens: g.tokens.emptied(), vars: g.vars.emptied(), walks: g.walks.emptied(),
	}
	spareGrounders.Put(g)
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// isIntact reports whether all that the grounder has read is still there.
func (g *grounder) isIntact() bool {
	for h, t := range g.tokens.instances {
		if !g.view.Exists(h) || g.view.Class(h) != t.class {
			return false
		}
	}
	gone := func(h state.Handle) bool { return !g.view.Exists(h) }
	return !slices.ContainsFunc(g.tokens.relied, gone) && !slices.ContainsFunc(g.carried, gone) &&
		!slices.ContainsFunc(g.doors.doorways, func(d doorway) bool { return gone(d.door) })
}

// task is the search's task, less the trial of its plans.
func (g *grounder) task() planner.Task {
	d := draft{isGoal: true}
	for r, h := range g.request.Env.Roles {
		if g.view.Exists(h) {
			var id partyID
			d, id = g.drafts.cast(d, g.tokens.of(h))
			d.roles[r] = id
		}
	}
	for _, d := range g.conditions.ground(d, g.request.Want, true) {
		g.goal = append(g.goal, g.trips.needArrival(d).needs)
	}
	return planner.Task{Source: g, Goal: g.goal, Start: g.walks.start, Spent: func() int { return (g.budget - g.effort) / effortPerNode }}
}

// Achievers implements [planner.Source].
func (g *grounder) Achievers(want planner.Condition, horizon int64) ([]*planner.Action, int64) {
	// A walk to something solid ends short of it.
	slack := g.walks.slack()
	if h := model.Value(horizon) + slack; h > g.horizon {
		g.horizon, g.next = h, infinite
		g.classes.replaceUseless()
		for i := 0; i < len(g.classes.opened); i++ {
			g.classes.admit(g.classes.opened[i])
		}
		g.doors.admitAll()
		g.regions.admitAll()
		g.queue, g.dear = append(g.queue, g.dear...), g.dear[:0]
	}
	g.relevance.want(want)
	for i := 0; i < len(g.queue) && g.effort > 0; i++ {
		if least := g.leastCost(g.queue[i]); least > g.horizon {
			g.dear, g.next = append(g.dear, g.queue[i]), min(g.next, least)
		} else {
			g.groundQueued(g.queue[i])
		}
		if i == len(g.queue)-1 {
			g.current = nil
			g.classes.replaceUseless()
		}
	}
	fresh := g.actions[g.handed:]
	if g.queue, g.current, g.handed = emptied(g.queue), nil, len(g.actions); g.effort <= 0 {
		return fresh, planner.Never
	}
	if g.next < infinite {
		return fresh, int64(g.next - slack)
	}
	return fresh, int64(g.next)
}

func (g *grounder) groundQueued(a *attempt) {
	g.current, a.queued = a, false
	g.mem.drafts.reset()
	if g.strategy.pruned {
		g.reserve = max(g.effort-maxPrunedEffort*g.strategy.breadth/firstBreadth, 0)
	}
	if g.attempt(a); g.effort <= g.reserve {
		g.gaps.note(draft{}, "weighing so many alternatives for one rule", "")
		a.queued = true // It would fare no better again.
	}
	g.reserve = 0
}

// leastCost is the horizon from which an attempt is worth grounding. An agent takes a wait for a process, which is
// dear to ground, to be a long one.
func (g *grounder) leastCost(a *attempt) model.Value {
	switch {
	case a.service == nil || !g.request.Agent:
		return 0
	case a.service.Process != nil:
		return 2 * g.rules.Model.Seconds(g.rules.Model.Ticks(defaultWait))
	case a.service.CostFormula != nil:
		return 0
	}
	return a.service.Cost
}

// spend counts a piece of work, and reports whether the budget had room for it.
// After that no draft survives, and the planner makes do with what it has.
func (g *grounder) spend() bool {
	g.effort--
	g.memory.Add(500)
	if g.polls++; g.polls%256 == 0 && g.ctx.Err() != nil {
		g.effort = 0
	}
	return g.effort > g.reserve
}

// attempt is one piece of grounding: an offer of a token in a place or, with no
// service, its spilling from there or, for a door, its leading there.
type attempt struct {
	offer
	owner          *token
	place          place
	isDoor, queued bool
	// With one of these, it is the way through a door in a gap, or the goal's last walk.
	passage *passage
	trip    *trip
}

func (g *grounder) attempt(a *attempt) {
	switch {
	case a.trip != nil:
		g.trips.groundWalks(a.trip)
	case a.passage != nil:
		g.regions.ground(a.owner, a.passage)
	case a.isDoor:
		g.doors.ground(a.owner, a.place.holder)
	case a.service == nil:
		g.services.groundSpill(a.owner, a.place)
	case a.service.IsAutomatic():
		g.waits.ground(a.offer, a.owner, a.place)
	default:
		g.services.ground(a.offer, a.owner, a.place)
	}
}

func (g *grounder) enqueue(a attempt) { g.requeue(g.mem.attempts.keep(a)) }

func (g *grounder) requeue(a *attempt) {
	if !a.queued {
		a.queued, g.queue = true, append(g.queue, a)
	}
}

// dependency is something that grows, with the attempts that have depended on it as it was.
type dependency struct{ readers []*attempt }

func (g *grounder) dependOn(f *dependency) {
	if n := len(f.readers); g.current != nil && (n == 0 || f.readers[n-1] != g.current) {
		f.readers = g.mem.readers.push(f.readers, g.current)
	}
}

func (g *grounder) invalidate(f *dependency) {
	for _, a := range f.readers {
		g.requeue(a)
	}
	f.readers = f.readers[:0]
}

// emit hands a finished draft to the planner, unless it has had its like.
func (g *grounder) emit(d draft, cost model.Value, st *step) {
	if g.strategy.overfilled != 0 && !g.capacities.makeRoom(&d, st) || g.effort <= g.reserve {
		return // The latter may have been cut short.
	}
	cost += d.detour
	key := digest(0).and(int64(cost)).and(int64(d.at)).and(int64(len(d.needs)))
	if st != nil && st.service != nil {
		key = key.and(int64(st.service.ID)).and(int64(st.target.token.instance))
	}
	for _, c := range d.needs {
		key = key.and(int64(c.Var)).and(c.Min).and(c.Max)
	}
	for _, e := range d.effects {
		key = key.and(int64(e.Var)<<1 | int64(model.Bool(e.Add))).and(e.Value)
	}
	if !d.isBlocked && !d.isFarFetched {
		g.classes.noteFruit(g.current)
	}
	if g.seen[uint64(key)] {
		return
	}
	g.seen[uint64(key)] = true
	action := g.mem.emitted.keep(planner.Action{Needs: d.needs, Effects: d.effects, Cost: int64(cost), At: d.at, Data: st})
	if d.isBlocked {
		g.explainer.blocked = append(g.explainer.blocked, action)
		return
	}
	if st != nil && st.waits != nil {
		g.gaps.noteEstimate(d)
	}
	for _, p := range d.arrivals {
		g.tokens.discover(p.token, p.in)
	}
	g.actions = append(g.actions, action)
}

// digest tells actions apart, by SplitMix64's scrambling.
type digest uint64

func (d digest) and(n int64) digest { return digest(model.Scramble(uint64(d) + uint64(n))) }
