package sim

import (
	"fmt"

	"github.com/kbd/kbd/engine/internal/model"
)

// A rule that goes over all instances, for each of them, would hold a growing world
// up for hours. So each rule may visit only so many in a tick, and one that needs
// more is halted for a while.
const (
	mostVisits     = 5_000_000
	visitsPerThing = 10
	haltTicks      = 10_000
)

var errOverwork = fmt.Errorf("it went over more than %d instances in one tick, and is halted for %d ticks", mostVisits, haltTicks)

// work counts the visits of a tick. Outside one nothing is counted, so that
// questions and searches write nothing.
type work struct {
	ticking bool
	visits  map[*model.Service]int64
	halted  map[*model.Service]model.Ticks
}

// spend notes that a rule is about to visit n instances.
func (s *State) spend(service *model.Service, n int) error {
	if !s.ticking || service == nil {
		return nil
	} else if s.halted[service] > s.Now {
		return errOverwork
	}
	if s.visits[service] += int64(n); s.visits[service] > max(mostVisits, visitsPerThing*s.count) {
		s.halted[service] = s.Now + haltTicks
		return errOverwork
	}
	return nil
}

// census counts the instances and the stacks of a class, during a tick.
func (s *State) census(class *model.Class) (n int) {
	for i := 0; s.ticking && i < len(class.Family); i++ {
		for _, t := range s.tables[class.Family[i].ID] {
			n += len(t.rows)
		}
		n += len(s.stocked[class.Family[i].ID])
	}
	return n
}
