package finite

const (
	// workPerNode converts work that makes no subgoal into nodes.
	workPerNode = 2000
	// mostMatching bounds the work of finding symmetries.
	mostMatching = 300_000_000
	// headStart is the work that the greedy search may do before A* begins.
	headStart = 20_000_000
)

// Search is a search that runs in steps. A greedy search and A* take turns, so that
// there is soon some plan even where the cheapest is out of reach.
type Search struct {
	// Plan, once Found, is the best so far, as positions in the task's actions.
	Plan  []int
	Cost  int64
	Found bool

	model       *model
	fast        bool
	greedy      *greedy // Until it has found a plan.
	astar       *astar
	work, nodes int64 // Of the parts that are over.
}

// New prepares a search, which takes any plan if it is fast and otherwise a cheapest
// one. It gives nil if going reports false meanwhile.
func New(t *Task, fast bool, going func() bool) *Search {
	m := newModel(t)
	work, ok := m.findMutexes(going)
	if !ok {
		return nil
	}
	m.index()
	s := &Search{model: m, fast: fast, work: work}
	if m.complete(m.goal) {
		s.greedy = newGreedy(m)
	}
	return s
}

// Step does a piece of work, and reports whether the search is over. If it is and
// has found nothing, there is no plan.
func (s *Search) Step() (done bool) {
	if s.greedy == nil && s.astar == nil && !s.Found {
		return true
	}
	if s.greedyIsNext() {
		plan, found, done := s.greedy.step()
		if found {
			s.keep(plan)
			s.work, s.nodes, s.greedy = s.work+s.greedy.work, s.nodes+int64(s.greedy.store.count), nil
		}
		return done && (s.fast || !found)
	}
	if s.astar == nil {
		symmetries, work := s.model.findSymmetries(mostMatching)
		s.astar, s.work = newAstar(s.model, symmetries), s.work+work
		return false
	}
	if s.Found {
		s.astar.ceiling = s.Cost
	}
	plan, found, done := s.astar.step()
	if found {
		s.keep(plan)
	}
	return done
}

// greedyIsNext gives the search that is asked for most of the work.
func (s *Search) greedyIsNext() bool {
	var other int64
	if s.astar != nil {
		other = s.astar.total()
	}
	switch {
	case s.greedy == nil:
		return false
	case s.fast:
		return s.greedy.work < 10*headStart+4*other
	}
	return s.greedy.work < headStart+other/8
}

func (s *Search) keep(plan []int32) {
	s.Plan, s.Cost, s.Found = make([]int, len(plan)), 0, true
	for n, i := range plan {
		s.Plan[n], s.Cost = s.model.ops[i].action, sum(s.Cost, s.model.ops[i].cost)
	}
}

// Floor is a cost below which there is no plan.
func (s *Search) Floor() int64 {
	if s.astar == nil {
		return 0
	}
	return s.astar.floor
}

// Nodes counts the subgoals made, and the other work as if it had made some.
func (s *Search) Nodes() int {
	work, nodes := s.work, s.nodes
	if s.greedy != nil {
		work, nodes = work+s.greedy.work, nodes+int64(s.greedy.store.count)
	}
	if s.astar != nil {
		work, nodes = work+s.astar.total(), nodes+int64(s.astar.store.count)
	}
	return int(max(nodes, work/workPerNode))
}
