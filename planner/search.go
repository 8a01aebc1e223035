package planner

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/kbd/kbd/internal/base/container"
	"github.com/kbd/kbd/internal/base/memory"
)

const (
	// maxDuplicates bounds progress.duplicates.
	maxDuplicates = 16
	// maxReusedNodes is the size of the largest search whose memory is kept for reuse.
	maxReusedNodes = 4096
	// maxBytes bounds the memory of the subgoals of a pass, or of a finite-domain search.
	maxBytes = 2 << 30
)

// Search finds a plan for the task. Without a limit in the options or the context,
// it gives up only when its subgoals fill about two gigabytes. A search that gives
// up may still have found a plan, which then is not marked optimal.
func Search(ctx context.Context, task Task, options Options) Result {
	result, _ := NewSearcher(task, options).Run(ctx, math.MaxInt)
	return result
}

// Searcher is a search that can be spread over several frames. One goroutine at
// a time may use it, and it may be dropped unfinished.
//
// Pauses change nothing about a search, so a paused one is saved as its task and
// [Searcher.Nodes]: a new one that is run for that many nodes pauses at the same point.
type Searcher struct {
	search *search // Until it ends.
	result Result
}

var searchPool = sync.Pool{New: func() any { return new(search) }}

// NewSearcher sets up a search. The task's source must describe the same state
// until the search ends.
func NewSearcher(task Task, options Options) *Searcher {
	s := searchPool.Get().(*search)
	s.begin(task, options)
	return &Searcher{search: s}
}

// Run goes on until the search ends or has spent that many more nodes, and
// reports whether it has ended. It finishes the piece of work at hand, and so can
// overshoot. The end of the context ends the search, as [Options.Nodes] does.
func (r *Searcher) Run(ctx context.Context, nodes int) (result Result, done bool) {
	s := r.search
	if s == nil {
		return r.result, true
	}
	s.ctx, s.polls = ctx, 0
	s.memory.NextJob()
	for from := s.nodes; s.stage != ended; s.step() {
		if s.nodes-from >= nodes {
			s.ctx = nil
			return Result{Nodes: s.nodes}, false
		}
	}
	r.search, r.result = nil, s.result()
	if s.nodes <= maxReusedNodes {
		s.reset()
		searchPool.Put(s)
	}
	return r.result, true
}

// Nodes is how many the search has spent in all.
func (r *Searcher) Nodes() int {
	if r.search == nil {
		return r.result.Nodes
	}
	return r.search.nodes
}

// stage is what a search does next. It fetches actions and runs a pass by turns, with an ever wider horizon, until
// a pass inside the horizon is conclusive.
type stage uint8

const (
	fetching stage = iota
	searching
	ended
)

type search struct {
	memory memory.Gauge
	fetcher
	heuristic heuristic
	pass      pass
	// All of the goal's alternatives, and the possible ones.
	goals, roots [][]bound
	progress
}

// progress is the state of a search that is simply zeroed, since it has no memory worth reusing.
type progress struct {
	ctx     context.Context
	task    Task
	options Options
	stage   stage
	horizon int64

	nodes, sourceNodes, polls, expansions int
	exhausted                             bool
	best                                  Result
	// floor is the cost of the first plan found, before Verify saw it, or -1.
	floor int64
	// duplicates is how many subsumed subgoals each expanded one may leave unpruned. It is 0 until Verify refuses
	// a plan, since Verify may accept an equivalent one.
	duplicates int

	prices []prices // Once a pass has grown.
	finite *finiteSearch
	// finiteAfter is how many nodes a pass makes before it starts a finite-domain search.
	finiteAfter int
	// noFinite is set once it is known that the task allows no finite-domain search.
	noFinite bool
}

func (s *search) begin(task Task, options Options) {
	s.progress = progress{task: task, options: options, floor: -1, finiteAfter: finiteAfterNodes, best: Result{Cost: Never}}
	s.fetcher.begin(task)
	for _, conditions := range task.Goal {
		goal, possible := s.bounds(conditions)
		s.goals = append(s.goals, goal)
		if possible && poolsSuffice(goal) {
			s.roots = append(s.roots, goal)
		}
	}
}

func (s *search) reset() {
	s.progress, s.goals, s.roots = progress{}, container.Emptied(s.goals), container.Emptied(s.roots)
	s.fetcher.reset()
	s.heuristic.reset()
	s.pass.reset()
}

// step does one piece of work, which can't be paused.
func (s *search) step() {
	switch {
	case !s.canContinue():
		s.stage = ended
	case s.stage == fetching:
		s.fetch()
	case s.finiteIsNext():
		if reached, over := s.advanceFinite(); over {
			s.conclude(reached)
		}
	default:
		if s.prices == nil && s.nodes-s.pass.nodesBefore > min(priceNodes, s.finiteAfter) {
			book := s.recipes()
			if s.isShortOfSomething(book) {
				s.conclude(Never)
				return
			}
			s.setPrices(book)
			s.rerank()
		}
		if s.finite == nil && !s.noFinite && s.nodes-s.pass.nodesBefore > s.finiteAfter {
			s.startFinite()
		}
		if reached, over := s.advance(); over {
			s.conclude(reached)
		}
	}
}

func (s *search) fetch() {
	count, complete := s.fetchNext(s.horizon)
	if s.task.Spent != nil {
		total := s.task.Spent()
		count, s.sourceNodes = count+total-s.sourceNodes, total
	}
	if s.spend(count); !complete {
		return
	}
	if len(s.actions) > finiteAfterActions && s.isClassical() {
		s.startFinite()
	}
	if s.stage = searching; s.finite == nil {
		s.startPass()
	}
}

// conclude decides what follows a pass that saw every plan below a cost.
func (s *search) conclude(reached int64) {
	switch s.finite = nil; {
	case s.isDone():
		s.stage = ended
	case s.floor >= 0 && s.duplicates < maxDuplicates && reached <= s.nextBound:
		s.duplicates = max(1, 4*s.duplicates)
		s.startPass()
	case s.nextBound >= Never || s.best.Cost <= s.nextBound:
		// A plan that came early, from the finite-domain search, has now been proved.
		if s.floor < 0 && s.best.Found {
			s.floor = s.best.Cost
		}
		if s.stage = ended; !s.best.Found && !s.heuristic.built {
			s.heuristic.build(&s.fetcher, s.canContinue) // For missing.
		}
	default:
		if s.horizon = max(s.nextBound, min(2*s.horizon, Never/2)); reached < Never {
			s.horizon = max(s.horizon, reached)
		}
		s.stage, s.heuristic.built, s.prices = fetching, false, nil
		s.newRound()
	}
}

func (s *search) isDone() bool {
	return s.exhausted || s.best.Found && (s.options.Fast || s.best.Cost <= s.floor)
}

func (s *search) spend(n int) {
	s.nodes += n
	s.exhausted = s.exhausted || s.options.Nodes > 0 && s.nodes > s.options.Nodes
}

func (s *search) canContinue() bool {
	if s.polls++; s.polls%64 == 1 {
		return s.checkLimits()
	}
	return !s.exhausted
}

func (s *search) checkLimits() bool {
	s.memory.Add(32 << 10)
	s.exhausted = s.exhausted || s.ctx.Err() != nil
	return !s.exhausted
}

// offer replays a plan, and keeps it if it is the best yet.
func (s *search) offer(plan []*action, cost int64) {
	steps := make([]*Action, len(plan))
	for i, a := range plan {
		steps[i] = a.Action
	}
	ok := slices.ContainsFunc(s.roots, func(goal []bound) bool { return s.replay(plan, goal) })
	if ok && s.task.Verify != nil {
		cost, ok = s.task.Verify(steps)
	}
	if ok && cost < s.best.Cost {
		s.best = Result{Found: true, Cost: cost, Steps: steps}
	}
}

func (s *search) result() Result {
	r := s.best
	r.Nodes = s.nodes
	switch {
	case r.Found:
		r.Optimal = r.Cost == 0 || !s.options.Fast && r.Cost <= s.floor
		return r
	case s.exhausted:
		r.Reason = Budget
	case s.floor >= 0:
		r.Reason = Unsupported
	default:
		r.Reason, r.Missing = Unreachable, s.missing()
	}
	r.Cost = 0
	return r
}
