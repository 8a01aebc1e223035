package planner

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/kbd/kbd/internal/container"
	"github.com/kbd/kbd/internal/memory"
)

const (
	// maxDuplicates bounds progress.duplicates.
	mostSpared = 16
	// maxReusedNodes is the size of the largest search whose memory is kept for reuse.
	mostReused = 4096
	// maxBytes bounds the memory of the subgoals of a pass, or of a finite-domain search.
	mostBytes = 2 << 30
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

var spareSearches = sync.Pool{New: func() any { return new(search) }}

// NewSearcher sets up a search. The task's source must describe the same state
// until the search ends.
func NewSearcher(task Task, options Options) *Searcher {
	s := spareSearches.Get().(*search)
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
	if s.nodes <= mostReused {
		s.reset()
		spareSearches.Put(s)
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
	passing
	ended
)

type search struct {
	memory memory.Gauge
	fetched
	estimate estimate
	pass     pass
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

	nodes, charged, polls, expansions int
	spent                             bool
	best                              Result
	// floor is the cost of the first plan found, before Verify saw it, or -1.
	floor int64
	// duplicates is how many subsumed subgoals each expanded one may leave unpruned. It is 0 until Verify refuses
	// a plan, since Verify may accept an equivalent one.
	spare int

	prices []prices // Once a pass has grown.
	hard   *hard
	// finiteAfter is how many nodes a pass makes before it starts a finite-domain search.
	patience int
	// noFinite is set once it is known that the task allows no finite-domain search.
	soft bool
}

func (s *search) begin(task Task, options Options) {
	s.progress = progress{task: task, options: options, floor: -1, patience: hardNodes, best: Result{Cost: Never}}
	s.fetched.begin(task)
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
	s.fetched.reset()
	s.estimate.reset()
	s.pass.reset()
}

// step does one piece of work, which can't be paused.
func (s *search) step() {
	switch {
	case !s.going():
		s.stage = ended
	case s.stage == fetching:
		s.fetch()
	case s.hardIsNext():
		if reached, over := s.advanceHard(); over {
			s.conclude(reached)
		}
	default:
		if s.prices == nil && s.nodes-s.pass.nodesBefore > min(priceNodes, s.patience) {
			s.setPrices()
			s.rerank()
		}
		if s.hard == nil && !s.soft && s.nodes-s.pass.nodesBefore > s.patience {
			s.harden()
		}
		if reached, over := s.advance(); over {
			s.conclude(reached)
		}
	}
}

func (s *search) fetch() {
	count, complete := s.ask(s.horizon)
	if s.task.Spent != nil {
		total := s.task.Spent()
		count, s.charged = count+total-s.charged, total
	}
	if s.spend(count); !complete {
		return
	}
	if len(s.actions) > hardActions && s.isPlain() {
		s.harden()
	}
	if s.stage = passing; s.hard == nil {
		s.startPass()
	}
}

// conclude decides what follows a pass that saw every plan below a cost.
func (s *search) conclude(reached int64) {
	switch s.hard = nil; {
	case s.settled():
		s.stage = ended
	case s.floor >= 0 && s.spare < mostSpared && reached <= s.next:
		s.spare = max(1, 4*s.spare)
		s.startPass()
	case s.next >= Never || s.best.Cost <= s.next:
		// A plan that came early, from the finite-domain search, has now been proved.
		if s.floor < 0 && s.best.Found {
			s.floor = s.best.Cost
		}
		if s.stage = ended; !s.best.Found && !s.estimate.built {
			s.estimate.build(&s.fetched, s.going) // For missing.
		}
	default:
		if s.horizon = max(s.next, min(2*s.horizon, Never/2)); reached < Never {
			s.horizon = max(s.horizon, reached)
		}
		s.stage, s.estimate.built, s.prices = fetching, false, nil
		s.newRound()
	}
}

func (s *search) settled() bool {
	return s.spent || s.best.Found && (s.options.Fast || s.best.Cost <= s.floor)
}

func (s *search) spend(n int) {
	s.nodes += n
	s.spent = s.spent || s.options.Nodes > 0 && s.nodes > s.options.Nodes
}

func (s *search) going() bool {
	if s.polls++; s.polls%64 == 1 {
		return s.goingNow()
	}
	return !s.spent
}

func (s *search) goingNow() bool {
	s.memory.Add(32 << 10)
	s.spent = s.spent || s.ctx.Err() != nil
	return !s.spent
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
	case s.spent:
		r.Reason = Budget
	case s.floor >= 0:
		r.Reason = Unsupported
	default:
		r.Reason, r.Missing = Unreachable, s.missing()
	}
	r.Cost = 0
	return r
}
