package sim

import (
	"cmp"
	"fmt"
	"iter"
	"math"

	"github.com/kbd/kbd/engine/internal/model"
)

// Timers has all that falls due at a later tick. Nothing that is idle is in it.
type Timers struct {
	// Intercept, while a dry run lets time pass, is told of all that is deferred in it.
	Intercept func(timer)

	sim      *Sim
	queue    queue[timer]
	sequence int64 // How many have been set.
	deferred int   // How many of them are reactions and delayed effects.
}

func newTimers(s *Sim) Timers { return Timers{sim: s, queue: queue[timer]{before: timer.before}} }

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

// MaxDeferred stops reactions that multiply.
const MaxDeferred = 100_000

var ErrTooManyDeferred = fmt.Errorf("more than %d reactions and delayed effects are waiting", MaxDeferred)

// Defer sets a timer for something deferred, once that is certain.
func (ts *Timers) Defer(delay model.Ticks, d *deferred) error {
	s := ts.sim
	if ts.deferred >= MaxDeferred {
		return ErrTooManyDeferred
	}
	assign(s.Undo, &ts.deferred, ts.deferred+1)
	if ts.Intercept != nil {
		ts.Intercept(timer{due: s.Now + delay, deferred: d})
	}
	s.Undo.onCommit(func() { ts.set(delay, d.service, s.Outside, timer{deferred: d}) })
	return nil
}

// Deferred yields the timers of reactions and delayed effects, each with its rule's owner.
func (ts *Timers) Deferred() iter.Seq2[Handle, timer] {
	return func(yield func(Handle, timer) bool) {
		for i := 0; ts.deferred > 0 && i < len(ts.queue.items); i++ {
			if t := ts.queue.items[i]; t.deferred != nil && !yield(t.deferred.env.Roles[model.Self], t) {
				return
			}
		}
	}
}

// FireInDryRun carries out something deferred, and leaves its timer set.
func (ts *Timers) FireInDryRun(t timer) {
	assign(ts.sim.Undo, &ts.deferred, ts.deferred)
	ts.fire(t)
}

func (ts *Timers) fire(t timer) {
	s := ts.sim
	switch d := t.deferred; {
	case t.cohort != nil:
		s.Automatic.fireCohort(t.cohort)
	case t.job != nil && !t.job.Done:
		s.Jobs.finish(t.job, s.Jobs.conclude(t.job))
	case t.ends:
		s.Uses.end(t.use)
	case t.use != nil:
		if s.Uses.sustain(t.use, true); !t.use.ended {
			ts.set(t.use.act.Service.Every, t.use.act.Service, t.use.actor, timer{use: t.use})
		}
	case d != nil && d.effect == nil:
		ts.deferred--
		s.Actions.react(d.env.Roles[model.Actor], d.action, d.env.Roles[model.Self])
	case d != nil:
		ts.deferred, d.env.Rule = ts.deferred-1, d.service
		err := s.Atomically(func() error { return s.Effects.apply(d.effect.Do, effectContext{service: d.service, env: &d.env}) })
		if IsFault(err) {
			s.Report(d.env.Roles[model.Self], d.service.Name, err)
		}
	}
}

// before reports whether a timer fires before another.
func (a timer) before(b timer) bool {
	return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.service, b.service),
		cmp.Compare(a.age, b.age), cmp.Compare(a.sequence, b.sequence)) < 0
}

// set sets a timer. One with no service runs after all those with one.
func (ts *Timers) set(delay model.Ticks, service *model.Service, who Handle, t timer) {
	ts.sequence++
	t.due, t.service, t.age, t.sequence = ts.sim.Now+delay, math.MaxInt32, ts.sim.Age(who), ts.sequence
	if service != nil {
		t.service = service.ID
	}
	ts.queue.push(t)
}

// Advance lets one tick's time pass, unless a system's gate holds it back. The agents think first.
func (s *Sim) Advance(think func()) {
	for _, gate := range s.Hooks.Gate {
		if !gate() {
			return
		}
	}
	think()
	s.Tick()
}

// Tick moves the world on by one tick. docs/architecture.md explains the order.
func (s *Sim) Tick() {
	s.Ticking = true
	clear(s.Visits.spent)
	s.Automatic.settle()
	s.Now++
	s.Changes.Notify(TopicClock, 0, false)
	runAll(s.Hooks.BeforeRates)
	s.Automatic.applyRates()
	s.Uses.sustainAll()
	s.Timers.fireDue()
	s.Jobs.walkAll()
	s.Delegation.failOverdue()
	runAll(s.Hooks.AfterWalking)
	s.Uses.refresh()
	s.Review()
	s.Watches.emitAll()
	s.Ticking = false
}

// Review lets the systems look at what a tick or a command has led to.
func (s *Sim) Review() { runAll(s.Hooks.Review) }

func runAll(phases []func()) {
	for _, phase := range phases {
		phase()
	}
}

func (ts *Timers) fireDue() {
	for len(ts.queue.items) > 0 && ts.queue.items[0].due <= ts.sim.Now {
		ts.fire(ts.queue.pop())
	}
}

// Repeat applies once the effects of a service that repeats them, all or none. For an
// automatic service it first checks the requirements and takes the demands.
func (fx *Effects) Repeat(service *model.Service, env *Env) error {
	return fx.quietly(service, func() (err error) {
		if service.IsAutomatic() {
			if err = fx.require(service, env); err == nil {
				err = fx.takeDemands(service, env)
			}
		}
		if err == nil {
			err = fx.run(service, env)
		}
		return err
	})
}

// quietly applies effects that no actor has just set off, all or none.
func (fx *Effects) quietly(service *model.Service, f func() error) error {
	s := fx.sim
	s.Events.MuteChanges, s.Events.Flowing = true, service.Per > 0
	err := s.Atomically(f)
	s.Events.MuteChanges, s.Events.Flowing = false, false
	return err
}

type faultKey struct {
	class *model.Class
	where string
}

// Report tells of a mistake in the world's rules, once for each class and place,
// since it tends to come again with every tick.
func (s *Sim) Report(h Handle, where string, err error) {
	if !s.Exists(h) {
		h = s.Outside
	}
	key := faultKey{s.Class(h), where}
	if s.reported[key] {
		return
	}
	s.reported[key] = true
	s.Undo.onUndo(func() { delete(s.reported, key) })
	s.Emit(Event{Kind: Fault, Subject: s.ID(h), Message: fmt.Sprintf("%s: %v", where, err)})
}
