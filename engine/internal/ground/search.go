package ground

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

const (
	// firstBreadth is how many things of each class a lean search starts with.
	firstBreadth = 3
	// polish is how many nodes, past as many again as it took to find, are spent on
	// bettering a plan that is only an estimate.
	polish = 2000
	// slice is how many nodes are spent between two looks at whether to go on.
	slice = 256
	// mostSurprises is how often a rehearsal may fail before a search makes its own.
	mostSurprises = 1
)

// tactic is one way to go about a search. Where one finds no plan, the next leaves
// less out.
type tactic struct {
	// lean leaves out what only an odd plan needs: taking a step merely to stand
	// within reach of a later one, and putting a thing down only to get at it there.
	// So it proves nothing.
	lean bool
	// breadth, unless it is 0, is how many things of each class are admitted.
	breadth int
	// trusting takes what holds at the start to need no achievers.
	trusting bool
	// casewise splits formulas by the values that their numbers can come to.
	casewise bool
	// cramped, unless it is none, is a holder that a plan has overfilled. All
	// capacities are heeded from then on.
	cramped state.Handle
	fast    bool
	// wishful also plans with classes that have no things, only to say where some are missing.
	wishful bool
}

// Search is a search that can be spread over several ticks.
type Search struct {
	planner *Planner
	request Request
	tactic  tactic
	// rehearses is set if it may try each plan in the world as it finds it.
	rehearses  bool
	surprises  int
	overfilled state.Handle // By a plan of this tactic's, which ends it.
	wasted     int          // The work of the rehearsals that failed.

	g        *grounder
	searcher *planner.Searcher
	spent    int // By the tactics before this one.
	limit    int // Of this one's nodes, or 0.
	enough   int // After so many nodes, the best plan so far will do.

	best, failure *Plan
	done          bool
}

// Start sets up a search. The request's Env has to have its past.
func (p *Planner) Start(r Request) *Search {
	s := &Search{planner: p, request: r}
	s.restart()
	return s
}

func (s *Search) restart() {
	s.tactic, s.best, s.failure, s.done = tactic{fast: s.request.Options.Fast}, nil, nil, false
	if s.request.Agent || s.request.Options.Fast {
		s.tactic.lean, s.tactic.breadth, s.tactic.trusting = true, firstBreadth, true
	}
}

// Nodes is how many the search has spent.
func (s *Search) Nodes() int {
	if s.searcher != nil {
		return s.spent + s.searcher.Nodes()
	}
	return s.spent
}

// Run goes on for about so many nodes or, with 0, to the end, and reports whether
// the search has ended. It only reads the world, so many searches may run at once
// while that stands still. Between two calls the world may change.
func (s *Search) Run(ctx context.Context, nodes int) (done bool) {
	until := math.MaxInt
	if nodes > 0 {
		until = s.Nodes() + nodes
	}
	if s.g != nil && !s.g.isIntact() {
		s.drop()
	}
	for !s.done && s.Nodes() < until {
		if s.g == nil && !s.begin(ctx) {
			break
		}
		s.g.ctx = ctx
		result, ended := s.searcher.Run(ctx, min(slice, until-s.Nodes()))
		if ended || s.enough > 0 && s.searcher.Nodes() >= s.enough {
			s.conclude(ctx, result)
		}
	}
	return s.done
}

// begin starts on a tactic, unless there is nothing to search for.
func (s *Search) begin(ctx context.Context) bool {
	state, r := s.planner.state, &s.request
	if !state.Exists(r.Env.Roles[model.Actor]) {
		s.best, s.failure, s.done = nil, &Plan{Reason: planner.Unreachable, Missing: []string{"the actor"}}, true
		return false
	}
	sc := s.planner.scope(*r)
	if met, _ := state.Holds(r.Want, &r.Env); met {
		s.best, s.done = &Plan{Found: true, Optimal: true, scope: sc}, true
		return false
	}
	switch s.limit = r.Options.Nodes; {
	case s.best != nil || s.tactic.wishful:
		s.limit = 10 * polish
	case s.limit > 0 && r.Agent && !s.tactic.fast:
		s.limit = max((s.limit-s.spent)/2, 1) // The rest is for a fast search.
	case s.limit > 0 && r.Agent:
		s.limit = max(s.limit-s.spent, 1)
	}
	s.g, s.enough = newGrounder(ctx, sc, s.tactic, s.limit), 0
	task := s.g.task()
	if s.rehearses {
		task.Verify = s.verify
	}
	s.searcher = planner.NewSearcher(task, planner.Options{Fast: s.tactic.fast, Nodes: s.limit})
	return true
}

func (s *Search) drop() {
	s.spent, s.searcher = s.Nodes(), nil
	s.g.release()
	s.g = nil
}

// verify rehearses a plan, and keeps it if it is the best yet.
func (s *Search) verify(actions []*planner.Action) (cost int64, ok bool) {
	if s.wasted > s.g.budget {
		s.g.effort, s.g.isWeary = 0, true
		return 0, false
	}
	plan := s.g.planOf(actions)
	if !plan.confirm() {
		s.wasted, s.g.snag = s.wasted+plan.scope.work, cmp.Or(s.g.snag, plan.scope.snag)
		s.checkRoom(actions)
		return 0, s.overfilled != 0 // Nothing betters a plan that is free.
	}
	if s.best == nil || plan.Cost < s.best.Cost {
		s.best = plan
	}
	if s.request.Agent {
		return 0, true // Any plan will do.
	}
	if s.enough == 0 && (len(s.g.estimates) > 0 || s.g.guesses > 0) {
		s.enough = 2*s.searcher.Nodes() + polish
	}
	return int64(plan.Cost), true
}

func (s *Search) checkRoom(actions []*planner.Action) {
	if s.tactic.cramped == 0 && s.overfilled == 0 {
		s.overfilled = s.g.overfilled(actions)
	}
}

// conclude ends the search, or moves on to the next tactic.
func (s *Search) conclude(ctx context.Context, result planner.Result) {
	g, t := s.g, &s.tactic
	defer s.drop()
	if result.Found && !s.rehearses {
		s.checkRoom(result.Steps)
	}
	if s.overfilled != 0 {
		s.overfilled, t.cramped = 0, s.overfilled
		return
	}
	if result.Found && !s.rehearses {
		s.best = g.planOf(result.Steps)
	}
	splits := g.hasCases && !t.casewise
	if s.best != nil {
		s.best.Optimal = result.Optimal && !t.lean && !t.casewise && g.effort > 0 && s.request.Range == 0 && g.isSure()
		// Other values of a formula's numbers may make for a cheaper plan.
		t.casewise, s.done = true, !splits || t.lean || t.fast || ctx.Err() != nil
		return
	}
	spent := result.Reason == planner.Budget || g.effort <= 0
	var doubtful, narrow bool
	if !spent && t.lean {
		doubtful, narrow = g.shortcomings()
	}
	switch agent := s.request.Agent; {
	case ctx.Err() != nil || t.wishful:
		s.done = true
	case spent && !t.fast && (g.effort > 0 || !t.lean):
		s.failure = g.failure(result)
		*t = tactic{lean: true, breadth: max(t.breadth, firstBreadth), trusting: t.trusting || !t.lean, casewise: t.casewise, cramped: t.cramped, fast: true}
	case doubtful:
		t.trusting = false
	case narrow && agent:
		t.breadth *= 4
	case !spent && splits:
		t.casewise = true
	case t.lean && !agent && s.failure == nil:
		// Only a full search can prove that there is no plan.
		*t = tactic{cramped: t.cramped, fast: true}
	case narrow:
		t.breadth *= 4
	default:
		s.done = true
	}
	switch {
	case !s.done:
	case t.wishful:
		if other := g.failure(result); other.Reason == planner.Unreachable && !g.isVague {
			s.failure.Missing = other.Missing
		}
	case s.failure == nil || s.request.Agent:
		s.failure = g.failure(result)
		t.wishful = s.failure.Reason == planner.Unreachable && g.isVague && len(g.absent) > 0 && !s.request.Agent
		s.done = !t.wishful
	}
}

// Finish gives the outcome of a search that has ended. It rehearses the plan in the
// world, and so must run alone. If that fails it gives nil, and the search has to
// be run again. After a second failure it searches on by itself.
func (s *Search) Finish() *Plan {
	if s.best != nil && !s.rehearses && !s.best.confirm() {
		s.restart()
		if s.surprises++; s.surprises <= mostSurprises {
			return nil
		}
		// This holds up a tick, so it gets little more than it has taken so far.
		if n := &s.request.Options.Nodes; *n > 0 && s.request.Agent {
			*n = min(*n, 3*s.spent+polish)
		}
		s.rehearses = true
		s.Run(context.Background(), 0)
	}
	plan := s.best
	if plan == nil {
		plan = s.failure
	} else if (s.tactic.lean || s.tactic.fast) && !s.tactic.trusting {
		plan.trim()
	}
	plan.Nodes = s.spent
	return plan
}

// failure says why a search has found nothing.
func (g *grounder) failure(result planner.Result) *Plan {
	plan := &Plan{Reason: result.Reason}
	for _, c := range g.counted {
		plan.Concerns = append(plan.Concerns, c.class)
	}
	plan.Concerns = append(plan.Concerns, g.absent...)
	slices.SortFunc(plan.Concerns, func(a, b *model.Class) int { return a.ID - b.ID })
	plan.Concerns = slices.Compact(plan.Concerns)
	switch {
	case g.isWeary:
		plan.Reason, plan.Missing = planner.Unsupported, []string{g.describeSnag()}
	case result.Reason == planner.Budget || g.effort <= 0:
		plan.Reason = planner.Budget
	default:
		plan.Reason, plan.Missing = g.explain(result)
		for _, h := range g.occupied {
			if g.state.Exists(h) {
				plan.Missing = append(plan.Missing, "a free slot of "+g.state.ID(h))
			}
		}
	}
	if g.fault != nil {
		plan.Fault, plan.Missing = g.fault, append(plan.Missing, "a rule that works, in place of one that fails with: "+g.fault.Error())
	}
	return plan
}
