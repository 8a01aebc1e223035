package finite

const (
	// workPerNode converts work that makes no subgoal into nodes.
	workPerNode = 2000
	// maxPreparationWork bounds the work of finding balances, triples or symmetries.
	maxPreparationWork = 300_000_000
	// headStart is the work that the greedy search may do before A* begins.
	headStart = 20_000_000
)

// Search is a search that runs in steps. A greedy search goes first, so that there is soon some plan even where
// the cheapest is out of reach. Then two A* searches take turns, one with LM-cut and one without, since LM-cut is
// far the better heuristic on some tasks and just slow on others. The one that is ahead gets most of the work.
type Search struct {
	// Plan, once Found, is the best so far, as positions in the task's actions.
	Plan  []int
	Cost  int64
	Found bool

	model       *model
	fast        bool
	greedy      *greedy // Until it has found a plan.
	databases   *databases
	astars      []*astar
	work, nodes int64 // Of the parts that are over.
}

// New prepares a search, which takes any plan if it is fast and otherwise a cheapest one. Once canContinue reports
// false, New gives nil, or a step ends early and must be the last.
func New(t *Task, fast bool, canContinue func() bool) *Search {
	m := newModel(t, canContinue)
	work, ok := m.findMutexes()
	if !ok {
		return nil
	}
	m.index()
	s := &Search{model: m, fast: fast, work: work}
	if !m.complete(m.goal) {
		return s
	}
	balances, work := m.findBalances(maxPreparationWork)
	if s.work += work + m.adoptBalances(balances); m.complete(m.goal) {
		s.greedy = newGreedy(m)
	}
	return s
}

// Step does a piece of work, and reports whether the search is over. If it is and
// has found nothing, there is no plan.
func (s *Search) Step() (done bool) {
	var searching, learning int64
	if s.astars != nil {
		searching, learning = s.astars[0].total()+s.astars[1].total(), s.databases.learningWork
	}
	switch {
	case s.greedy == nil && !s.Found:
		return true
	case s.greedyIsNext(searching + learning):
		plan, found, done := s.greedy.step()
		if found {
			s.keep(plan)
			s.dropGreedy()
		}
		return done && (s.fast || !found)
	case s.astars == nil:
		return !s.startAstars()
	case s.databases.rounds == 0 || 2*learning < searching:
		s.databases.learn()
	default:
		return s.stepAstar()
	}
	return false
}

// greedyIsNext gives most of the work to the greedy search if any plan will do, and otherwise to A*.
func (s *Search) greedyIsNext(others int64) bool {
	switch {
	case s.greedy == nil:
		return false
	case s.fast:
		return s.greedy.work < 5*headStart+2*others
	}
	return s.greedy.work < headStart+others/8
}

// startAstars does the preparation that only a hard task is worth, and reports whether the goal may still be
// reached.
func (s *Search) startAstars() bool {
	m := s.model
	learned, work := m.findTriples(maxPreparationWork)
	if s.work += work; !m.complete(m.goal) {
		return false
	}
	symmetries, work := m.findSymmetries(maxPreparationWork)
	s.databases, s.work = newDatabases(m), s.work+work
	s.astars = []*astar{newAstar(s.databases, newLMCut(m), symmetries), newAstar(s.databases, nil, symmetries)}
	if s.greedy != nil && learned {
		s.dropGreedy()
		s.greedy = newGreedy(m)
	}
	if s.greedy != nil {
		s.greedy.databases = s.databases
	}
	return true
}

func (s *Search) dropGreedy() {
	s.work, s.nodes, s.greedy = s.work+s.greedy.work, s.nodes+int64(s.greedy.store.count), nil
}

func (s *Search) stepAstar() (done bool) {
	const lead = 5 // How many times the other's work the one ahead gets.
	next, other := s.astars[0], s.astars[1]
	if !next.leads(other) {
		next, other = other, next
	}
	if next.total() > lead*other.total() {
		next = other
	}
	if s.Found {
		next.ceiling = s.Cost
	}
	plan, found, done := next.step()
	if found {
		s.keep(plan)
	}
	return done
}

func (s *Search) keep(plan []int32) {
	s.Plan, s.Cost, s.Found = make([]int, len(plan)), 0, true
	for n, i := range plan {
		s.Plan[n], s.Cost = s.model.ops[i].action, sum(s.Cost, s.model.ops[i].cost)
	}
}

// Floor is a cost below which there is no plan.
func (s *Search) Floor() (floor int64) {
	for _, a := range s.astars {
		floor = max(floor, a.floors[len(a.floors)-1].floor)
	}
	return floor
}

// Nodes counts the subgoals made, and the other work as if it had made some.
func (s *Search) Nodes() int {
	work, nodes := s.work, s.nodes
	if s.greedy != nil {
		work, nodes = work+s.greedy.work, nodes+int64(s.greedy.store.count)
	}
	if s.databases != nil {
		work += s.databases.learningWork
	}
	for _, a := range s.astars {
		work, nodes = work+a.total(), nodes+int64(a.store.count)
	}
	return int(max(nodes, work/workPerNode))
}

// Bytes is about how much memory the subgoals take.
func (s *Search) Bytes() (n int64) {
	if s.greedy != nil {
		n = s.greedy.store.bytes()
	}
	for _, a := range s.astars {
		n += a.store.bytes()
	}
	return n
}
