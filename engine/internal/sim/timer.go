package sim

import (
	"cmp"
	"fmt"
	"iter"
	"math"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/container"
)

// Timers has all that falls due at a later tick. Nothing that is idle is in it.
type Timers struct {
	// Intercept, while a dry run lets time pass, is told of all that is deferred in it.
	Intercept func(Timer)

	sim      *Sim
	queue    container.Heap[Timer]
	sequence int64 // How many have been set.
	deferred int   // How many of them are reactions and delayed effects.
}

// Timer orders what falls due in one tick: by service as in the file, then by
// the age of the actor or the owner. The ends of uses come last.
type Timer struct {
	Due           model.Ticks
	service       int
	age, sequence int64

	// It has one of these. A use repeats its effects, unless the timer ends it.
	job      *Job
	use      *Use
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

// ErrTooManyDeferred refuses an effect past [MaxDeferred].
var ErrTooManyDeferred = fmt.Errorf("more than %d reactions and delayed effects are waiting", MaxDeferred)

// Defer sets a timer for something deferred, once that is certain.
func (ts *Timers) Defer(delay model.Ticks, d *deferred) error {
	s := ts.sim
	if ts.deferred >= MaxDeferred {
		return ErrTooManyDeferred
	}
	state.Assign(s.Undo, &ts.deferred, ts.deferred+1)
	if ts.Intercept != nil {
		ts.Intercept(Timer{Due: s.Now + delay, deferred: d})
	}
	s.Undo.OnCommit(func() { ts.set(delay, d.service, s.Outside, Timer{deferred: d}) })
	return nil
}

// Deferred yields the timers of reactions and delayed effects, each with its rule's owner.
func (ts *Timers) Deferred() iter.Seq2[state.Handle, Timer] {
	return func(yield func(state.Handle, Timer) bool) {
		for i := 0; ts.deferred > 0 && i < len(ts.queue); i++ {
			if t := ts.queue[i]; t.deferred != nil && !yield(t.deferred.env.Roles[model.Self], t) {
				return
			}
		}
	}
}

// FireInDryRun carries out something deferred, and leaves its timer set.
func (ts *Timers) FireInDryRun(t Timer) {
	state.Assign(ts.sim.Undo, &ts.deferred, ts.deferred)
	ts.fire(t)
}

func (ts *Timers) fire(t Timer) {
	s := ts.sim
	switch d := t.deferred; {
	case t.cohort != nil:
		s.Automatic.fireCohort(t.cohort)
	case t.job != nil && !t.job.Done:
		s.Jobs.finish(t.job, s.Jobs.conclude(t.job))
	case t.ends:
		s.Uses.End(t.use)
	case t.use != nil:
		if s.Uses.sustain(t.use, true); !t.use.Ended {
			ts.set(t.use.Act.Service.Every, t.use.Act.Service, t.use.Actor, Timer{use: t.use})
		}
	case d != nil && d.effect == nil:
		ts.deferred--
		s.Actions.react(d.env.Roles[model.Actor], d.action, d.env.Roles[model.Self])
	case d != nil:
		ts.deferred, d.env.Rule = ts.deferred-1, d.service
		err := s.Atomically(func() error { return s.Effects.apply(d.effect.Do, EffectContext{Service: d.service, Env: &d.env}) })
		if IsFault(err) {
			s.Report(d.env.Roles[model.Self], d.service.Name, err)
		}
	}
}

// Before reports whether a timer fires before another.
func (a Timer) Before(b Timer) bool {
	return cmp.Or(cmp.Compare(a.Due, b.Due), cmp.Compare(a.service, b.service),
		cmp.Compare(a.age, b.age), cmp.Compare(a.sequence, b.sequence)) < 0
}

// set sets a timer. One with no service runs after all those with one.
func (ts *Timers) set(delay model.Ticks, service *model.Service, who state.Handle, t Timer) {
	ts.sequence++
	t.Due, t.service, t.age, t.sequence = ts.sim.Now+delay, math.MaxInt32, ts.sim.Age(who), ts.sequence
	if service != nil {
		t.service = service.ID
	}
	ts.queue.Push(t)
}

func (ts *Timers) fireDue() {
	for len(ts.queue) > 0 && ts.queue[0].Due <= ts.sim.Now {
		ts.fire(ts.queue.Pop())
	}
}
