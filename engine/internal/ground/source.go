package ground

import (
	"context"
	"slices"
	"sync"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/memory"
	"github.com/kbd/kbd/planner"
)

// firstHorizon saves a search several rounds over one room.
const firstHorizon = 8 * model.One

// Grounding counts as a node for every effortPerNode conditions that it tries. It
// tries at most mostEffort, which keeps it within about a gigabyte.
const (
	effortPerNode = 8
	mostEffort    = 1_000_000
	// mostLeanEffort is the most that a lean search spends on one attempt.
	mostLeanEffort = 1000
)

// grounder is the planner's source for one search. It only reads the world.
//
// A wanted variable activates the services that can change it (relevance.go). An
// active service is grounded for each token within the horizon and each place that
// it can be in. Actions can put tokens in new places, which queues further work,
// and once more whatever had gone by the places known before.
type grounder struct {
	memory memory.Gauge
	scope
	tactic
	tables
	geography
	ctx     context.Context
	self    *token         // The actor's.
	carried []state.Handle // What the actor holds.
	pools   int
	sequels int // How many of the present action's have been followed.
	polls   int

	goal        [][]planner.Condition
	goalTallies []*model.Class // Those of which the goal asks how many a holder has.
	wishes      []*wish
	sized       feed

	horizon, next  model.Value
	current        *attempt
	budget, effort int // The latter is what is left.
	reserve        int // What the present attempt has to leave.
	leftOut        omissions
	// hasCases is set once a formula was taken as it is now that could be split by cases.
	hasCases  bool
	caseLists map[variable][]model.Value

	// fault is a mistake of arithmetic that some rule ran into.
	fault error
	misgivings
	obstacles
}

// tables is the memory that the next search can use again.
type tables struct {
	ids       map[variable]planner.Var
	variables []known
	censuses  []*census // By class.
	counted   []*census // Those that aren't nil.
	surveyed  []*census
	instances map[state.Handle]*token
	lodgings  map[state.Handle]*lodging
	relied    []state.Handle // Holders that places name.
	finds     []state.Found
	pointOf   map[model.Point]int
	placeOf   map[stop]planner.Place
	targetOf  map[stop]*target

	queue   []*attempt
	seen    map[uint64]bool
	actions []*planner.Action
	slabs
	handed int // How many of those the planner has had.
}

type slabs struct {
	drafts     slab[draft]
	parties    slab[party]
	conditions slab[planner.Condition]
	changes    slab[planner.Effect]
	attempts   slab[attempt]
	readers    slab[*attempt]
	emitted    slab[planner.Action]
	steps      slab[step]
	tokens     slab[token]
	tokenLists slab[*token]
	places     slab[place]
	offers     slab[offer]
	classes    slab[census]
	sightings  slab[sighting]
}

func (s *slabs) resetSlabs() {
	for _, one := range [...]interface{ reset() }{
		&s.drafts, &s.parties, &s.conditions, &s.changes, &s.attempts, &s.readers, &s.emitted, &s.steps,
		&s.tokens, &s.tokenLists, &s.places, &s.offers, &s.classes, &s.sightings,
	} {
		one.reset()
	}
}

var spareGrounders = sync.Pool{New: func() any {
	return &grounder{tables: tables{
		ids: map[variable]planner.Var{}, instances: map[state.Handle]*token{}, lodgings: map[state.Handle]*lodging{}, seen: map[uint64]bool{},
		pointOf: map[model.Point]int{}, placeOf: map[stop]planner.Place{}, targetOf: map[stop]*target{},
	}}
}}

func newGrounder(ctx context.Context, sc scope, t tactic, nodes int) *grounder {
	g := spareGrounders.Get().(*grounder)
	g.memory.NextJob()
	g.scope, g.tactic, g.ctx, g.horizon, g.next, g.budget = sc, t, ctx, firstHorizon, never, mostEffort
	if nodes > 0 {
		g.budget = min(effortPerNode*min(nodes, mostEffort), mostEffort)
	}
	if g.effort = g.budget; len(g.censuses) < len(g.mobile) {
		g.censuses = make([]*census, len(g.mobile))
	}
	for n := range g.request.Want.Nodes() {
		if n.Op == model.OpAmount || n.Op == model.OpParts {
			g.goalTallies = append(g.goalTallies, n.Class)
		}
	}
	g.carried = g.state.Contents(g.actor, nil)
	g.self = g.token(g.actor)
	g.setOut()
	return g
}

// release gives a small grounder's tables to the next search.
func (g *grounder) release() {
	const small = 512
	if len(g.variables) > small || len(g.actions) > small {
		return
	}
	g.resetSlabs()
	t := g.tables
	for _, c := range t.counted {
		t.censuses[c.class.ID] = nil
	}
	clear(t.ids)
	clear(t.instances)
	clear(t.lodgings)
	clear(t.seen)
	clear(t.pointOf)
	clear(t.placeOf)
	clear(t.targetOf)
	*g = grounder{tables: tables{
		ids: t.ids, instances: t.instances, lodgings: t.lodgings, seen: t.seen, censuses: t.censuses, relied: t.relied[:0], finds: t.finds,
		slabs: t.slabs, pointOf: t.pointOf, placeOf: t.placeOf, targetOf: t.targetOf,
		variables: emptied(t.variables), counted: emptied(t.counted), surveyed: emptied(t.surveyed), queue: emptied(t.queue), actions: emptied(t.actions),
	}}
	spareGrounders.Put(g)
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// isIntact reports whether all that the grounder has read is still there.
func (g *grounder) isIntact() bool {
	for h, t := range g.instances {
		if !g.state.Exists(h) || g.state.Class(h) != t.class {
			return false
		}
	}
	gone := func(h state.Handle) bool { return !g.state.Exists(h) }
	return !slices.ContainsFunc(g.relied, gone) && !slices.ContainsFunc(g.carried, gone) &&
		!slices.ContainsFunc(g.doorways, func(d doorway) bool { return gone(d.door) })
}

// task is the search's task, less the trial of its plans.
func (g *grounder) task() planner.Task {
	d := draft{isGoal: true}
	for r, h := range g.request.Env.Roles {
		if g.state.Exists(h) {
			var id partyID
			d, id = g.cast(d, g.token(h))
			d.roles[r] = id
		}
	}
	for _, d := range g.condition(d, g.request.Want, true) {
		g.goal = append(g.goal, d.needs)
	}
	return planner.Task{Source: g, Goal: g.goal, Start: g.start, Spent: func() int { return (g.budget - g.effort) / effortPerNode }}
}

// Achievers implements [planner.Source].
func (g *grounder) Achievers(want planner.Condition, horizon int64) ([]*planner.Action, int64) {
	if h := model.Value(horizon); h > g.horizon {
		g.horizon, g.next = h, never
		for i := 0; i < len(g.surveyed); i++ {
			g.admit(g.surveyed[i])
		}
		g.admitDoors()
	}
	g.want(want)
	for i := 0; i < len(g.queue) && g.effort > 0; i++ {
		g.current = g.queue[i]
		g.current.queued = false
		g.drafts.reset()
		if g.lean {
			g.reserve = max(g.effort-mostLeanEffort*g.breadth/firstBreadth, 0)
		}
		if g.attempt(g.current); g.effort <= g.reserve {
			g.doubt(draft{}, "weighing so many alternatives for one rule", "")
			g.current.queued = true // It would fare no better again.
		}
		g.reserve = 0
	}
	fresh := g.actions[g.handed:]
	if g.queue, g.current, g.handed = emptied(g.queue), nil, len(g.actions); g.effort <= 0 {
		return fresh, planner.Never
	}
	return fresh, int64(g.next)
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
}

func (g *grounder) attempt(a *attempt) {
	switch {
	case a.isDoor:
		g.groundDoor(a.owner, a.place.holder)
	case a.service == nil:
		g.groundSpill(a.owner, a.place)
	case a.service.IsAutomatic():
		g.groundWait(a.offer, a.owner, a.place)
	default:
		g.groundOffer(a.offer, a.owner, a.place)
	}
}

func (g *grounder) enqueue(a attempt) { g.requeue(g.attempts.keep(a)) }

func (g *grounder) requeue(a *attempt) {
	if !a.queued {
		a.queued, g.queue = true, append(g.queue, a)
	}
}

// feed is something that grows, with the attempts that have gone by it as it was.
type feed struct{ readers []*attempt }

func (g *grounder) reads(f *feed) {
	if n := len(f.readers); g.current != nil && (n == 0 || f.readers[n-1] != g.current) {
		f.readers = g.readers.push(f.readers, g.current)
	}
}

func (g *grounder) renew(f *feed) {
	for _, a := range f.readers {
		g.requeue(a)
	}
	f.readers = f.readers[:0]
}

// emit hands a finished draft to the planner, unless it has had its like.
func (g *grounder) emit(d draft, cost model.Value, st *step) {
	if g.cramped != 0 && !g.makeRoom(&d, st) || g.effort <= g.reserve {
		return // The latter may have been cut short.
	}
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
	if g.seen[uint64(key)] {
		return
	}
	g.seen[uint64(key)] = true
	action := g.emitted.keep(planner.Action{Needs: d.needs, Effects: d.effects, Cost: int64(cost), At: d.at, Data: st})
	if d.isBlocked {
		g.blocked = append(g.blocked, action)
		return
	}
	if st != nil && st.waits != nil {
		g.estimate(d)
	}
	for _, p := range d.arrivals {
		g.discover(p.token, p.in)
	}
	g.actions = append(g.actions, action)
}

// digest tells actions apart, by SplitMix64's scrambling.
type digest uint64

func (d digest) and(n int64) digest {
	z := d + digest(n) + 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
