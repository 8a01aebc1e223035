package rehearse

import (
	"cmp"
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

const (
	// maxStrides bounds the work of one wait, and maxRetreats how often it goes
	// back to find the very tick at which some service starts or stops.
	maxStrides  = 4000
	maxRetreats = 300
	// maxFirings is how often a service with an interval fires in one stride.
	maxFirings = 8
	// maxInvolved bounds the instances for which time passes.
	maxInvolved = 256
	// maxDue bounds the reactions and delayed effects that are foreseen.
	maxDue = 256
)

// FastForward lets time pass in a dry run, for a few instances only: their
// automatic services and uses run, and what its acts have put off happens.
// It strides over many ticks while nothing starts or stops, so rates that are
// formulas come out only nearly as they will.
type FastForward struct {
	// Work counts the services run and the changes made. Waits fail once it is past Budget.
	Work, Budget int
	// WaitsForClock keeps a wait going though nothing else does.
	WaitsForClock bool

	sim      *sim.Sim
	involved []state.Handle
	runners  []*runner
	due      []sim.Timer
	adopted  []sim.Timer // Those of the real world's that are, or were, in due.
	scaled   model.Service
	active   []sim.ActiveService // Scratch.
}

// runner is an automatic service of one instance.
type runner struct {
	owner   state.Handle
	service *model.Service
	active  bool
	since   model.Ticks
}

// WithFastForward is a dry run with the means to let time pass.
func WithFastForward(s *sim.Sim, budget int, try func(*FastForward)) {
	f, was := &FastForward{sim: s, Budget: budget}, s.Timers.Intercept
	s.Timers.Intercept = f.note
	s.DryRun(func() { try(f) })
	s.Timers.Intercept = was
}

// note keeps a reaction or a delayed effect that an act of the dry run has set off.
func (f *FastForward) note(t sim.Timer) {
	if f.Work += len(f.due); len(f.due) < maxDue {
		state.Assign(f.sim.Undo, &f.due, append(slices.Clip(f.due), t))
	}
}

// Involve lets time pass for an instance, for its holders and for what it holds.
func (f *FastForward) Involve(h state.Handle) {
	if h > 0 && len(f.involved) < maxInvolved && !slices.Contains(f.involved, h) {
		f.involved = append(f.involved, h)
	}
}

// collect finds the automatic services of all that is involved.
func (f *FastForward) collect() {
	s := f.sim
	for _, h := range f.involved {
		if s.Exists(h) && !s.IsSpace(h) {
			for held := range s.Children(h) {
				f.Involve(held)
			}
			for holder := s.Holder(h); !s.IsSpace(holder); holder = s.Holder(holder) {
				f.Involve(holder)
			}
		}
	}
	for _, h := range f.involved {
		if !s.Exists(h) {
			continue
		}
		for _, service := range s.Class(h).Services {
			if service.IsAutomatic() && !slices.ContainsFunc(f.runners, func(r *runner) bool { return r.owner == h && r.service == service }) {
				r := &runner{owner: h, service: service, since: s.Now}
				if _, row := s.Automatic.Row(h, service); row != nil && row.State != 0 {
					r.active, r.since = true, row.Since
				}
				f.runners = append(f.runners, r)
			}
		}
	}
	slices.SortStableFunc(f.runners, func(a, b *runner) int { return a.service.ID - b.service.ID })
	for owner, t := range s.Timers.Deferred() {
		if len(f.due) < maxDue && !slices.Contains(f.adopted, t) && slices.Contains(f.involved, owner) {
			f.adopted, f.due = append(f.adopted, t), append(slices.Clip(f.due), t)
		}
	}
	slices.SortStableFunc(f.due, func(a, b sim.Timer) int { return int(model.Bool(b.Before(a)) - model.Bool(a.Before(b))) })
}

// Wait lets time pass until something has come, but for at most so many ticks. It
// returns how many that took.
func (f *FastForward) Wait(come func() bool, most model.Ticks) (ticks model.Ticks, ok bool) {
	if come() {
		return 0, true
	}
	s := f.sim
	defer func(was bool) { s.Events.MuteAll = was }(s.Events.MuteAll)
	s.Events.MuteAll = true
	f.collect()
	// Something is known to happen by the tick called turn, if that is still ahead.
	turn, retreats := model.Ticks(0), 0
	for range maxStrides {
		if busy := f.toggleServices(); ticks >= most || f.Work > f.Budget || !busy && !come() {
			break
		}
		stride := min(f.stride(ticks), most-ticks)
		if turn > ticks {
			stride = min(stride, max((turn-ticks)/2, 1))
		}
		stride = roundDown(stride)
		s.Store.Transact(func() bool {
			changes := s.Undo.Len()
			f.advance(stride)
			f.Work += 1 + len(f.runners) + s.Undo.Len() - changes
			ok = come()
			if stride > 1 && (ok || retreats < maxRetreats && slices.ContainsFunc(f.runners, f.wouldToggle)) {
				ok, turn, stride, retreats = false, ticks+stride, 0, retreats+1
			}
			return stride > 0
		})
		if ticks += stride; ok {
			return ticks, true
		}
	}
	return ticks, false
}

// roundDown gives 1, 2 or 5 times a power of ten, which divides a rate's time exactly.
func roundDown(ticks model.Ticks) model.Ticks {
	unit := model.Ticks(1)
	for unit <= ticks/10 {
		unit *= 10
	}
	return unit * [...]model.Ticks{1, 1, 2, 2, 2, 5, 5, 5, 5, 5}[ticks/unit]
}

// stride is how many ticks may pass at once, after so many have.
func (f *FastForward) stride(elapsed model.Ticks) model.Ticks {
	s := f.sim
	stride := elapsed / 4
	consider := func(service *model.Service) {
		if service.Per > 0 {
			stride = min(stride, model.Ticks(service.Per/(100*time.Microsecond)))
		} else if len(service.Do) > 0 && !only(service, model.Adds) && !only(service, model.Sets) {
			stride = min(stride, maxFirings*service.Every)
		}
		if slices.ContainsFunc(service.Effects(), isUneven) {
			stride = min(stride, max(elapsed/64, min(elapsed/4, 8)))
		}
	}
	for _, r := range f.runners {
		if r.active {
			consider(r.service)
		}
	}
	f.eachUse(func(u *sim.Use) {
		if service := u.Act.Service; u.Actor != 0 && service.Repeats() {
			if consider(service); service.Lasts > 0 {
				stride = min(stride, u.Since+service.Lasts-s.Now)
			}
		}
	})
	for _, t := range f.due {
		stride = min(stride, t.Due-s.Now)
	}
	return max(stride, 1)
}

// isUneven reports whether an effect may do more in one tick than in the next.
func isUneven(e *model.Effect) bool {
	return e.Where != nil || e.Formula != nil || e.Value != nil && e.Value.Op != model.OpConstant
}

// only reports whether all that a service does is one kind of assignment.
func only(service *model.Service, trait model.EffectTraits) bool {
	return len(service.Demands) == 0 && !slices.ContainsFunc(service.Effects(), func(e *model.Effect) bool {
		return !e.Has(trait) && !e.IsControlFlow()
	})
}

func (f *FastForward) eachUse(visit func(*sim.Use)) {
	for _, h := range f.involved {
		if !f.sim.Exists(h) {
			continue
		}
		for _, u := range f.sim.Uses.Involving(h) {
			if cmp.Or(u.Actor, u.Target) == h && !u.Ended {
				visit(u)
			}
		}
	}
}

func (r *runner) env() *sim.Env {
	return sim.ActiveService{Owner: r.owner, Service: r.service, Since: r.since}.Env()
}

func (f *FastForward) wouldToggle(r *runner) bool {
	s := f.sim
	if !s.Exists(r.owner) || !s.Class(r.owner).Offers(r.service) {
		return r.active
	}
	return r.active != (r.service.When.IsConstant(1) && len(r.service.Demands) == 0 || s.Effects.Require(r.service, r.env()) == nil)
}

// toggleServices starts and stops automatic services, and reports whether anything goes on.
func (f *FastForward) toggleServices() (busy bool) {
	s := f.sim
	for _, r := range f.runners {
		if f.wouldToggle(r) {
			f.toggle(r)
			busy = true
		}
		busy = busy || r.active
	}
	for _, hook := range s.Hooks.FastForwarded {
		f.active = f.active[:0]
		for _, r := range f.runners {
			if r.active {
				f.active = append(f.active, sim.ActiveService{Owner: r.owner, Service: r.service, Since: r.since})
			}
		}
		hook(f.active, f.involved)
	}
	f.eachUse(func(u *sim.Use) { busy = busy || u.Actor != 0 && s.Exists(u.Target) })
	return busy || len(f.due) > 0 || f.WaitsForClock
}

func (f *FastForward) toggle(r *runner) {
	s := f.sim
	state.Assign(s.Undo, r, runner{r.owner, r.service, !r.active, s.Now})
	if !s.Exists(r.owner) {
		return
	}
	s.Automatic.ToggleInDryRun(r.owner, r.service, r.active)
}

// advance is a tick, or several in one.
func (f *FastForward) advance(stride model.Ticks) {
	s := f.sim
	state.Assign(s.Undo, &s.Now, s.Now+stride)
	for _, r := range f.runners {
		if r.active && s.Exists(r.owner) && f.Work <= f.Budget {
			_ = f.run(r.service, r.env(), stride) // One that fails does nothing.
		}
	}
	f.eachUse(func(u *sim.Use) {
		if u.Actor == 0 {
			return
		}
		service, goesOn := u.Act.Service, true
		if service.While != nil {
			goesOn, _ = s.Holds(service.While, u.Env())
		}
		if !goesOn || service.Repeats() && f.run(service, u.Env(), stride) != nil || service.Lasts > 0 && s.Now >= u.Since+service.Lasts {
			s.Uses.End(u)
		}
	})
	if due := f.due; len(due) > 0 {
		state.Assign(s.Undo, &f.due, slices.DeleteFunc(slices.Clone(due), func(t sim.Timer) bool { return t.Due <= s.Now }))
		for _, t := range due {
			if t.Due <= s.Now {
				s.Timers.FireInDryRun(t)
			}
		}
	}
	f.eachUse(func(u *sim.Use) {
		if u.Act.Service.Varies {
			s.Modifiers.RemoveAll(u)
			_ = s.Modifiers.ApplyAll(u) // What it has laid is lifted with the next stride.
		}
	})
}

// run does what a service does in the stride that has just passed.
func (f *FastForward) run(service *model.Service, env *sim.Env, stride model.Ticks) error {
	s, firings, per := f.sim, model.Ticks(1), service.Per
	if per == 0 {
		age := s.Now - env.Since
		if firings = age/service.Every - max(age-stride, 0)/service.Every; firings > maxFirings && only(service, model.Adds) {
			firings, per = 1, time.Duration(service.Every)*s.Model.Tick
		}
	}
	if per > 0 && (stride > 1 || service.Per == 0) {
		f.scaled = *service
		f.scaled.Per, service = max(per/time.Duration(stride), time.Microsecond), &f.scaled
	}
	for range min(firings, maxFirings) {
		if err := s.Effects.Repeat(service, env); err != nil {
			return err
		}
	}
	return nil
}
