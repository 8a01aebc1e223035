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
	usesBegun int64
	timersSet int64
	walkers   []*Job
	rates     []*auto
	running   []*use    // Those with a rate, a while or effects that vary.
	watchers  [][]*auto // By topic: who reads it of others than the owner.
	flips     []flip
	minted    *table // The last that mint used.
	scratch   Env
	toSettle  []*auto
	overlays  map[overlayKey][]*overlay
	cohorts   map[cohortKey]*cohort
	deferrals int // How many of the timers are reactions and delayed effects.
	reported  map[faultKey]bool
	flowing   bool // Whether a rate is being applied.
}

// timer orders what falls due in one tick: by service as in the file, then by
// the age of the actor or the owner. The ends of uses come last.
type timer struct {
	due           model.Ticks
	service       int
	age, sequence int64

	// It has one of these. A use repeats its effects, unless the timer ends it.
	job      *Job
	use      *use
	ends     bool
	cohort   *cohort
	deferred *deferred
}

// deferred is an effect that has been put off or, with no effect, a reaction by
// its env's actor on its self.
type deferred struct {
	service *model.Service
	effect  *model.Effect
	action  int
	env     Env
}

// mostDeferrals stops reactions that multiply.
const mostDeferrals = 100_000

var errSwamped = fmt.Errorf("more than %d reactions and delayed effects are waiting", mostDeferrals)

// putOff sets a timer for something deferred, once that is certain.
func (s *State) putOff(delay model.Ticks, d *deferred) error {
	if s.deferrals >= mostDeferrals {
		return errSwamped
	}
	assign(&s.journal, &s.deferrals, s.deferrals+1)
	s.foresight.note(delay, d)
	s.onCommit(func() { s.after(delay, d.service, s.Outside, timer{deferred: d}) })
	return nil
}

func (s *State) ring(t timer) {
	switch d := t.deferred; {
	case t.cohort != nil:
		s.fireCohort(t.cohort)
	case t.job != nil && !t.job.Done:
		s.finish(t.job, s.conclude(t.job))
	case t.ends:
		s.endUse(t.use)
	case t.use != nil:
		if s.sustain(t.use, true); !t.use.ended {
			s.after(t.use.act.Service.Every, t.use.act.Service, t.use.actor, timer{use: t.use})
		}
	case d != nil && d.effect == nil:
		s.deferrals--
		s.react(d.env.Roles[model.Actor], d.action, d.env.Roles[model.Self])
	case d != nil:
		s.deferrals, d.env.service = s.deferrals-1, d.service
		err := s.Atomically(func() error { return s.apply(d.effect.Do, doing{service: d.service, env: &d.env}) })
		if IsFault(err) {
			s.Report(d.env.Roles[model.Self], d.service.Name, err)
		}
	}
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
		cohorts:  map[cohortKey]*cohort{},
		reported: map[faultKey]bool{},
	}
}

// after sets a timer. One with no service runs after all those with one.
func (s *State) after(delay model.Ticks, service *model.Service, who Handle, t timer) {
	s.timersSet++
	t.due, t.service, t.age, t.sequence = s.Now+delay, math.MaxInt32, s.Age(who), s.timersSet
	if service != nil {
		t.service = service.ID
	}
	s.timers.push(t)
}

// Tick moves the world on by one tick: rates, timers, walking, and last what
// holds during uses.
func (s *State) Tick() {
	s.ticking = true
	clear(s.visits)
	s.settle()
	s.Now++
	s.wake(clock, 0, false)
	runAll(s.opening)
	for _, a := range s.rates {
		s.flow(a)
	}
	for _, u := range s.running {
		s.sustain(u, u.actor != 0 && u.act.Service.Per > 0)
	}
	s.running = slices.DeleteFunc(s.running, func(u *use) bool { return u.ended })
	for len(s.timers.items) > 0 && s.timers.items[0].due <= s.Now {
		s.ring(s.timers.pop())
	}
	for _, j := range s.walkers {
		if !j.Done {
			s.walk(j)
		}
	}
	s.walkers = slices.DeleteFunc(s.walkers, func(j *Job) bool { return j.Done || len(j.legs) == 0 })
	s.runErrands()
	runAll(s.closing)
	s.refresh()
	s.Review()
	s.tellWatchers()
	s.ticking = false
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
	if !s.Exists(h) {
		h = s.Outside
	}
	key := faultKey{s.Class(h), where}
	if s.reported[key] {
		return
	}
	s.reported[key] = true
	s.onUndo(func() { delete(s.reported, key) })
	s.Emit(Event{Kind: Fault, Subject: s.ID(h), Message: fmt.Sprintf("%s: %v", where, err)})
}
