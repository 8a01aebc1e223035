package ground

import (
	"cmp"
	"context"
	"math"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
	"github.com/kbd/kbd/planner"
)

// Reads adds to two lists the classes whose things a paused search has depended on,
// and the attributes that it reasons about.
func (s *Search) Reads(classes []*model.Class, attributes []*model.Attribute) ([]*model.Class, []*model.Attribute) {
	if s.g == nil {
		return classes, attributes
	}
	for _, c := range s.g.classes.used {
		classes = lists.AppendNew(classes, c.class)
	}
	for _, t := range s.g.tokens.instances {
		classes = lists.AppendNew(classes, t.class)
	}
	for _, class := range s.g.classes.absent {
		classes = lists.AppendNew(classes, class)
	}
	for _, v := range s.g.vars.all {
		if v.attribute != nil {
			attributes = lists.AppendNew(attributes, v.attribute)
		}
	}
	return classes, attributes
}

const (
	// firstBreadth is how many things of each class a pruned search starts with.
	firstBreadth = 3
	// maxBreadth is how many it goes up to when those that it has can be used, but make no plan.
	maxBreadth = 192
	// maxShutOff is how many it goes up to of those behind doors that the actor can't open as it is.
	maxShutOff = 48
	// improveNodes is how many nodes, past as many again as it took to find, are spent on
	// bettering a plan that is only an estimate.
	improveNodes = 2000
	// widerNodes is how many times a request's WidenWithin each further strategy may spend.
	widerNodes = 2
	// slice is how many nodes are spent between two looks at whether to go on.
	slice = 256
	// workPerNode is how much of the work of rehearsed waits counts as a node.
	workPerNode = 50
	// maxFailedRehearsals is how often a rehearsal may fail before a search makes its own.
	maxFailedRehearsals = 1
)

// strategy is one way to go about a search. Where one finds no plan, the next leaves
// less out.
type strategy struct {
	// pruned leaves out what only an odd plan needs: taking a step merely to stand
	// within reach of a later one, and putting a thing down only to get at it there.
	// So it proves nothing.
	pruned bool
	// breadth, unless it is 0, is how many things of each class are admitted.
	breadth int
	// assumeInitial takes what holds at the start to need no achievers.
	assumeInitial bool
	// byCases splits formulas by the values that their numbers can come to.
	byCases bool
	// overfilled, unless it is none, is a holder that a plan has overfilled. All
	// capacities are heeded from then on.
	overfilled state.Handle
	fast       bool
}

// Search is a search that can be spread over several ticks.
type Search struct {
	planner  *Planner
	request  Request
	strategy strategy
	// rehearses is set if it may try each plan in the world as it finds it.
	rehearses        bool
	failedRehearsals int
	overfilled       state.Handle // By a plan of this strategy's, which ends it.
	wasted           int          // The work of the rehearsals that failed.

	g        *grounder
	searcher *planner.Searcher
	spent    int // By the strategys before this one.
	limit    int // Of this one's nodes, or 0.
	enough   int // After so many nodes, the best plan so far will do.

	best, failure *Plan
	// narrow is the failure of the first strategy, if the request limits how far the next may go.
	narrow *Plan
	// likely has the causes that a pruned search came to, for when the full one runs out of budget.
	likely []cause.Cause
	done   bool
}

// Start sets up a search. The request's Env has to have its past.
func (p *Planner) Start(r Request) *Search {
	s := &Search{planner: p, request: r}
	s.restart()
	return s
}

func (s *Search) restart() {
	s.narrow = nil
	s.strategy, s.best, s.failure, s.done = strategy{fast: s.request.Options.Fast}, nil, nil, false
	if s.request.Agent || s.request.Options.Fast {
		s.strategy.pruned, s.strategy.breadth, s.strategy.assumeInitial = true, firstBreadth, true
	}
}

// Nodes is how many the search has spent.
func (s *Search) Nodes() int {
	if s.searcher != nil {
		return s.spent + s.searcher.Nodes()
	}
	return s.spent
}

// RehearsalNodes is what the search's rehearsals count for, beside its nodes.
func (s *Search) RehearsalNodes() int {
	if s.best != nil {
		return (s.wasted+s.best.scope.work)/workPerNode + len(s.best.steps)
	}
	return s.wasted / workPerNode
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
	} else if s.g != nil && s.request.View != nil {
		s.g.youngest = s.request.View.Youngest() // Or else the actor would know of all that has come to be since.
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

// begin starts on a strategy, unless there is nothing to search for.
func (s *Search) begin(ctx context.Context) bool {
	view, r := cmp.Or(s.request.View, &s.planner.state.Evaluator), &s.request
	if !view.Exists(r.Env.Roles[model.Actor]) {
		s.best, s.failure, s.done = nil, &Plan{Reason: planner.Unreachable, Explanation: cause.Explanation{Missing: []string{"the actor"}}}, true
		return false
	}
	sc := s.planner.scope(*r)
	if met, _ := view.Holds(r.Want, &r.Env); met {
		s.best, s.done = &Plan{Found: true, Optimal: true, scope: sc}, true
		return false
	}
	if err := view.CheckAble(sc.actor); err != nil {
		why := cause.Explanation{Missing: []string{"an actor who can act"}, Causes: []cause.Cause{{Kind: cause.Condition, Text: err.Error(), Thing: view.ID(sc.actor)}}}
		s.best, s.failure, s.done = nil, &Plan{Reason: planner.Unreachable, Explanation: why}, true
		return false
	}
	switch s.limit = r.Options.Nodes; {
	case s.best != nil:
		s.limit = 10 * improveNodes
	case s.limit > 0 && r.Agent && !s.strategy.fast:
		s.limit = max((s.limit-s.spent)/2, 1) // The rest is for a fast search.
	case s.limit > 0 && r.Agent:
		s.limit = max(s.limit-s.spent, 1)
	}
	if s.narrow != nil {
		s.limit = min(s.limit, widerNodes*r.WidenWithin)
	}
	s.g, s.enough = newGrounder(ctx, sc, s.strategy, s.limit), 0
	task := s.g.task()
	if s.rehearses {
		task.Verify = s.verify
	}
	s.searcher = planner.NewSearcher(task, planner.Options{Fast: s.strategy.fast, Nodes: s.limit})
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
		s.g.effort, s.g.explainer.rehearsalsExhausted = 0, true
		return 0, false
	}
	plan := s.g.planOf(actions)
	if !plan.confirm() {
		s.wasted, s.g.rehearsalError = s.wasted+plan.scope.work, cmp.Or(s.g.rehearsalError, plan.scope.rehearsalError)
		s.checkRoom(actions)
		return 0, s.overfilled != 0 // Nothing betters a plan that is free.
	}
	if s.best == nil || plan.Cost < s.best.Cost {
		s.best = plan
	}
	if s.request.Agent {
		return 0, true // Any plan will do.
	}
	if s.enough == 0 && (len(s.g.gaps.estimates) > 0 || s.g.gaps.guesses > 0) {
		s.enough = 2*s.searcher.Nodes() + improveNodes
	}
	return int64(plan.Cost), true
}

func (s *Search) checkRoom(actions []*planner.Action) {
	if s.strategy.overfilled == 0 && s.overfilled == 0 {
		s.overfilled = s.g.capacities.overfilled(actions)
	}
}

// conclude ends the search, or moves on to the next strategy.
func (s *Search) conclude(ctx context.Context, result planner.Result) {
	g, t := s.g, &s.strategy
	defer s.drop()
	if result.Found && !s.rehearses {
		s.checkRoom(result.Steps)
	}
	if s.overfilled != 0 {
		s.overfilled, t.overfilled = 0, s.overfilled
		return
	}
	if result.Found && !s.rehearses {
		s.best = g.planOf(result.Steps)
	}
	splits := g.terms.hasCases && !t.byCases
	if s.best != nil {
		s.best.Optimal = result.Optimal && !t.pruned && !t.byCases && g.effort > 0 && s.request.Range == 0 && g.gaps.allowsProof()
		// Other values of a formula's numbers may make for a cheaper plan.
		t.byCases, s.done = true, !splits || t.pruned || t.fast || ctx.Err() != nil
		return
	}
	spent := result.Reason == planner.Budget || g.effort <= 0
	if spent && s.narrow != nil {
		s.failure, s.done = s.narrow, true
		return
	}
	var hasGaps, narrow bool
	if !spent && t.pruned && (s.request.WidenWithin == 0 || s.Nodes() <= s.request.WidenWithin) {
		hasGaps, narrow = g.gaps.shortcomings()
	}
	wasPruned := t.pruned
	switch agent := s.request.Agent; {
	case ctx.Err() != nil:
		s.done = true
	case spent && !t.fast && (g.effort > 0 || !t.pruned):
		s.failure = g.explainer.failure(result)
		*t = strategy{pruned: true, breadth: max(t.breadth, firstBreadth), assumeInitial: t.assumeInitial || !t.pruned, byCases: t.byCases, overfilled: t.overfilled, fast: true}
	case hasGaps:
		t.assumeInitial = false
	case narrow && agent:
		t.breadth *= 4
	case !spent && splits:
		t.byCases = true
	case t.pruned && !agent && s.failure == nil:
		// Only a full search can prove that there is no plan.
		*t = strategy{overfilled: t.overfilled, fast: true}
	case narrow:
		t.breadth *= 4
	default:
		s.done = true
	}
	switch {
	case s.done && (s.failure == nil || s.request.Agent):
		s.failure = g.explainer.failure(result)
	case s.request.WidenWithin > 0 && !spent && s.narrow == nil:
		s.narrow = g.explainer.failure(result)
	case wasPruned && !spent && (s.done || !s.request.Agent):
		s.likely = g.explainer.failure(result).Causes
	}
}

// Finish gives the outcome of a search that has ended. It rehearses the plan in the
// world, and so must run alone. If that fails it gives nil, and the search has to
// be run again. After a second failure it searches on by itself.
func (s *Search) Finish() *Plan {
	if s.best != nil && s.request.View != nil {
		s.best.scope.youngest = s.request.View.Youngest()
	}
	if s.best != nil && !s.rehearses && !s.best.confirm() {
		s.restart()
		if s.failedRehearsals++; s.failedRehearsals <= maxFailedRehearsals {
			return nil
		}
		// This holds up a tick, so it gets little more than it has taken so far.
		if n := &s.request.Options.Nodes; *n > 0 && s.request.Agent {
			*n = min(*n, 3*s.spent+improveNodes)
		}
		s.rehearses = true
		s.Run(context.Background(), 0)
	}
	plan := s.best
	if plan == nil {
		if plan = s.failure; plan.Reason == planner.Budget {
			plan.Causes = append(plan.Causes, s.likely...)
		}
	} else if (s.strategy.pruned || s.strategy.fast) && !s.strategy.assumeInitial {
		plan.trim()
	}
	plan.Nodes = s.spent
	return plan
}
