package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// schedule is all that a tick visits. Nothing that is idle is in it.
type schedule struct {
	timers    queue[timer]
	timersSet int64
	walkers   []*Job
	rates     []*auto
	running   []*use    // Those with a rate or a while.
	watchers  [][]*auto // By topic: who reads it of others than the owner.
	toSettle  []*auto
	overlays  map[overlayKey][]*overlay
	reported  map[faultKey]bool
	flowing   bool // Whether a rate is being applied.
}

// timer orders what falls due in one tick: by service as in the file, then by
// the age of the actor or the owner. The ends of uses come last.
type timer struct {
	due           model.Ticks
	service       int
	age, sequence int64
	run           func()
}

func (a timer) before(b timer) bool {
	return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.service, b.service),
		cmp.Compare(a.age, b.age), cmp.Compare(a.sequence, b.sequence)) < 0
}

func newSchedule(m *model.Model) schedule {
	return schedule{
		timers:   queue[timer]{before: timer.before},
		watchers: make([][]*auto, topics(m)),
		overlays: map[overlayKey][]*overlay{},
		reported: map[faultKey]bool{},
	}
}

// at sets a timer. One with no service runs after all those with one.
func (s *State) at(due model.Ticks, service *model.Service, who Handle, run func()) {
	s.timersSet++
	t := timer{due, math.MaxInt, s.Age(who), s.timersSet, run}
	if service != nil {
		t.service = service.ID
	}
	s.timers.push(t)
}

// Tick moves the world on by one tick: rates, then timers, then walking.
func (s *State) Tick() {
	s.settle()
	s.Now++
	s.wake(clock, 0, false)
	for _, a := range s.rates {
		s.flow(a)
	}
	for _, u := range s.running {
		s.sustain(u, u.act.Service.Per > 0)
	}
	s.running = slices.DeleteFunc(s.running, func(u *use) bool { return u.ended })
	for len(s.timers.items) > 0 && s.timers.items[0].due <= s.Now {
		s.timers.pop().run()
	}
	for _, j := range s.walkers {
		if !j.Done {
			s.walk(j)
		}
	}
	s.walkers = slices.DeleteFunc(s.walkers, func(j *Job) bool { return j.Done || len(j.legs) == 0 })
}

// quietly applies effects that no actor has just set off, all or none.
func (s *State) quietly(service *model.Service, f func() error) error {
	s.quiet, s.flowing = true, service.Per > 0
	err := s.Atomically(f)
	s.quiet, s.flowing = false, false
	return err
}

type faultKey struct {
	class *model.Class
	where string
}

// Report tells of a mistake in the world's rules, once for each class and place,
// since it tends to come again with every tick.
func (s *State) Report(h Handle, where string, err error) {
	key := faultKey{s.Class(h), where}
	if s.reported[key] {
		return
	}
	s.reported[key] = true
	s.onUndo(func() { delete(s.reported, key) })
	s.Emit(Event{Kind: Fault, Subject: s.ID(h), Message: fmt.Sprintf("%s: %v", where, err)})
}
