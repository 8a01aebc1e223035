package sim

import (
	"fmt"

	"github.com/kbd/kbd/engine/internal/model"
)

// A rule that goes over all instances, for each of them, would hold a growing world
// up for hours. So each rule may visit only so many in a tick, and one that needs
// more is halted for a while.
const (
	maxVisits      = 5_000_000
	visitsPerThing = 10
	haltTicks      = 10_000
)

var errTooManyVisits = fmt.Errorf("it went over more than %d instances in one tick, and is halted for %d ticks", maxVisits, haltTicks)

// VisitBudget counts the visits of a tick. Outside one nothing is counted, so that
// questions and searches write nothing.
type VisitBudget struct {
	sim    *Sim
	spent  map[*model.Service]int64
	halted map[*model.Service]model.Ticks
}

func newVisitBudget(s *Sim) VisitBudget {
	return VisitBudget{s, map[*model.Service]int64{}, map[*model.Service]model.Ticks{}}
}

// spend notes that a rule is about to visit n instances.
func (vb *VisitBudget) spend(service *model.Service, n int) error {
	s := vb.sim
	if !s.Ticking || service == nil {
		return nil
	} else if vb.halted[service] > s.Now {
		return errTooManyVisits
	}
	if vb.spent[service] += int64(n); vb.spent[service] > max(maxVisits, visitsPerThing*s.InstanceCount()) {
		vb.halted[service] = s.Now + haltTicks
		return errTooManyVisits
	}
	return nil
}

// countMembers counts the instances and the stacks of a class, during a tick.
func (s *Evaluator) countMembers(class *model.Class) (n int) {
	for i := 0; s.Ticking && i < len(class.Family); i++ {
		instances, holders := s.Population(class.Family[i])
		n += instances + holders
	}
	return n
}

// Save gives, by the keys of the rules that are halted, the tick until which they are.
func (vb *VisitBudget) Save() map[string]model.Ticks {
	var saved map[string]model.Ticks
	for service, until := range vb.halted {
		if until > vb.sim.Now {
			if saved == nil {
				saved = map[string]model.Ticks{}
			}
			saved[service.Key] = until
		}
	}
	return saved
}

// Load is the reverse of Save.
func (vb *VisitBudget) Load(l *Loader, saved map[string]model.Ticks) {
	for key, until := range saved {
		if service := l.services[key]; service != nil {
			vb.halted[service] = until
		}
	}
}
