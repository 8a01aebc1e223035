// Package planner finds cheapest plans by chaining backward from a goal.
//
// To use it as a GOAP library, declare facts, numbers and actions in a [Domain],
// and call [State.Plan]. [Domain.Explain] says what is missing when there is no
// plan, and a [Searcher] spreads a search over several frames.
//
// Underneath, state is a set of variables with whole-number values, and every
// condition is a range of one variable. So a fact is a variable that is 0 or 1, a
// choice among several is one variable, and a quantity is a bound. Write those out
// as a [Problem], or implement a [Source] for a game too large for that, and call
// [Search]. The planner never sees all actions: it asks for those that can bring
// about what it needs, cheapest first, so what is irrelevant or far away costs
// nothing.
//
// The package knows nothing of worlds. Package engine plans in those.
//
// # How it searches
//
// Every search is A* from the goal toward the start, over subgoals, and takes up dearer tools as it grows.
// From the start it has these:
//
//   - Only actions that help are fetched, within a widening horizon of cost, against irrelevant and distant things.
//   - Subgoals are ranges, and one that asks for more than a cheaper one is dropped, against counting up one by one
//     and endless searches.
//   - An h-max table by place, against long errands.
//
// From 300 nodes:
//
//   - A price for each variable, which no action can beat, against gathering ingredients in every order.
//   - A count of what the goal takes of each thing that runs out, against feeding twelve with eleven loaves in every order.
//
// From 4,000 nodes, or with 400 actions and neither sums nor places:
//
//   - h² mutexes, also among the states that have each goal fact, and sums that no action changes, against subgoals
//     that can never hold.
//   - Symmetries, against swapping things that are alike.
//   - Pattern databases under saturated cost partitioning, learned during the search and raced with and without LM-cut,
//     for logistics and puzzles.
//   - A greedy search by relaxed plans and novelty, so that there is a plan when time runs out.
package planner

import "math"

// Var names a variable. The source chooses the numbers.
type Var int32

// Variable describes one. Every change is clamped to Min and Max, which must lie
// within ±2^61.
type Variable struct {
	Start, Min, Max int64
	// Pool, unless it is 0, groups variables that count one set of things in
	// different places: together they never exceed PoolSize, which they share.
	// With a PoolSize of 0, they share their Max and never exceed that.
	Pool     int
	PoolSize int64
	// Name is for people, and so are Values, which may name the values from Min on.
	Name   string
	Values []string
}

// Condition requires a variable to lie from Min to Max, both included.
type Condition struct {
	Var      Var
	Min, Max int64
}

// Effect sets a variable to Value or, with Add, adds Value to it.
type Effect struct {
	Var   Var
	Add   bool
	Value int64
}

// Place is somewhere that an action happens. The source chooses the numbers.
type Place int32

// Anywhere is the place of an action that leaves the actor where it is.
const Anywhere Place = 0

// Never is a cost higher than any plan's.
const Never int64 = math.MaxInt64 / 4

// Action is one step that a plan can take.
type Action struct {
	Name    string // For people.
	Needs   []Condition
	Effects []Effect // Applied in order.
	Cost    int64    // Not negative, and without the travel to At.
	At      Place
	Data    any // The source's own.
}

// Source supplies what a search asks about.
type Source interface {
	// Variable describes a variable that a goal or an action has named.
	Variable(Var) Variable

	// Achievers returns the actions that set want.Var or move it toward want,
	// less those that it has returned before. It may add others. The search keeps
	// the actions, but not the slice.
	//
	// It may hold back an action if every plan that uses it costs more than the
	// horizon. Then next is a lower bound on all such plans, and otherwise Never.
	// The search repeats its questions until they bring nothing new.
	Achievers(want Condition, horizon int64) (fresh []*Action, next int64)

	// Travel is the cost of the shortest way between two places other than
	// Anywhere; a detour is never cheaper. Direct says whether an action at the
	// second may be the next after one at the first. No action is taken merely
	// as a stepping stone, unless some condition asks for what it does.
	Travel(from, to Place) (cost int64, direct bool)
}

// Task is a problem to solve.
type Task struct {
	Source Source
	// Goal lists alternatives, each a set of conditions that must all hold.
	Goal [][]Condition
	// Start is where the actor is. It may be Anywhere if no action has a place.
	Start Place
	// Verify, if set, tries a plan against the truth that the source describes,
	// and gives its real cost. The search goes on past plans that fail or turn
	// out dearer. Its proofs then hold as long as the source is never more
	// pessimistic than the truth.
	Verify func(steps []*Action) (cost int64, ok bool)
	// Spent, if set, tells how many nodes' worth of work the source has done in
	// all. That counts toward the search's nodes.
	Spent func() int
}

// Options tune a search. The zero value finds a cheapest plan.
type Options struct {
	// Fast accepts a dearer plan for a shorter search.
	Fast bool
	// Nodes, unless it is 0, bounds the actions fetched and subgoals made. Work on
	// the estimates of a hard task counts as the nodes that it could have made.
	Nodes int
}

// Reason says why there is no plan.
type Reason string

// The reasons.
const (
	// Unreachable is a proof that there is no plan.
	Unreachable Reason = "unreachable"
	// Budget means that the nodes or the memory ran out, or the context ended.
	Budget Reason = "budget"
	// Unsupported means that there were plans, but Verify refused all it was shown.
	Unsupported Reason = "unsupported"
)

// Result is a plan, or the reason for none.
type Result struct {
	Found bool
	// Optimal is true only if no cheaper plan exists.
	Optimal bool
	Cost    int64
	Steps   []*Action

	Reason Reason
	// Missing lists conditions that an unreachable goal hangs on.
	Missing []Condition

	// Nodes is how much of the budget was spent.
	Nodes int
}
