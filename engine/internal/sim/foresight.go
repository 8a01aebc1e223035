package sim

import (
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
)

const (
	// mostStrides bounds the work of one wait, and mostRetreats how often it goes
	// back to find the very tick at which some service starts or stops.
	mostStrides  = 4000
	mostRetreats = 300
	// mostFirings is how often a service with an interval fires in one stride.
	mostFirings = 8
	// mostInvolved bounds the instances for which time passes.
	mostInvolved = 256
	// mostDue bounds the reactions and delayed effects that are foreseen.
	mostDue = 256
)

// Foresight lets time pass in an imagined world, for a few instances only: their
// automatic services and uses run, and what imagined acts have put off happens.
// It strides over many ticks while nothing starts or stops, so rates that are
// formulas come out only nearly as they will.
type Foresight struct {
	// Work counts the services run and the changes made. Waits fail once it is past Budget.
	Work, Budget int

	state    *State
	involved []Handle
	runners  []*runner
	due      []timer
	adopted  []*deferred // Those of the real world's that are, or were, in due.
	scaled   model.Service
	active   []ActiveService // Scratch.
}

// runner is an automatic service of one instance.
type runner struct {
	owner   Handle
	service *model.Service
	active  bool
	since   model.Ticks
}

// WithFastForward is [State.Imagine] with the means to let time pass.
func WithFastForward(s *State, budget int, imagine func(*Foresight)) {
	f, was := &Foresight{state: s, Budget: budget}, s.Timers.Intercept
	s.Timers.Intercept = f.note
	s.DryRun(func() { imagine(f) })
	s.Timers.Intercept = was
}

// note keeps a reaction or a delayed effect that an imagined act has set off.
func (f *Foresight) note(delay model.Ticks, d *deferred) {
	if f.Work += len(f.due); len(f.due) < mostDue {
		assign(f.state.Undo, &f.due, append(slices.Clip(f.due), timer{due: f.state.Now + delay, deferred: d}))
	}
}

// Involve lets time pass for an instance, for its holders and for what it holds.
func (f *Foresight) Involve(h Handle) {
	if h > 0 && len(f.involved) < mostInvolved && !slices.Contains(f.involved, h) {
		f.involved = append(f.involved, h)
	}
}

// muster finds the automatic services of all that is involved.
func (f *Foresight) muster() {
	s := f.state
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
				if _, row := s.Automatic.row(h, service); row != nil && row.state != 0 {
					r.active, r.since = true, row.since
				}
				f.runners = append(f.runners, r)
			}
		}
	}
	slices.SortStableFunc(f.runners, func(a, b *runner) int { return a.service.ID - b.service.ID })
	for i := 0; s.Timers.deferred > 0 && i < len(s.Timers.queue.items); i++ {
		t := s.Timers.queue.items[i]
		if t.deferred != nil && len(f.due) < mostDue && !slices.Contains(f.adopted, t.deferred) && slices.Contains(f.involved, t.deferred.env.Roles[model.Self]) {
			f.adopted, f.due = append(f.adopted, t.deferred), append(slices.Clip(f.due), t)
		}
	}
	slices.SortStableFunc(f.due, func(a, b timer) int { return int(model.Bool(b.before(a)) - model.Bool(a.before(b))) })
}

// Wait lets time pass until something has come, but for at most so many ticks. It
// returns how many that took.
func (f *Foresight) Wait(come func() bool, most model.Ticks) (ticks model.Ticks, ok bool) {
	if come() {
		return 0, true
	}
	s := f.state
	defer func(was bool) { s.Events.MuteAll = was }(s.Events.MuteAll)
	s.Events.MuteAll = true
	f.muster()
	// Something is known to happen by the tick called turn, if that is still ahead.
	turn, retreats := model.Ticks(0), 0
	for range mostStrides {
		if busy := f.settle(); ticks >= most || f.Work > f.Budget || !busy && !come() {
			break
		}
		stride := min(f.stride(ticks), most-ticks)
		if turn > ticks {
			stride = min(stride, max((turn-ticks)/2, 1))
		}
		stride = roundDown(stride)
		s.Store.transact(func() bool {
			changes := s.Undo.Len()
			f.advance(stride)
			f.Work += 1 + len(f.runners) + s.Undo.Len() - changes
			ok = come()
			if stride > 1 && (ok || retreats < mostRetreats && slices.ContainsFunc(f.runners, f.flips)) {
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
func (f *Foresight) stride(elapsed model.Ticks) model.Ticks {
	s := f.state
	stride := elapsed / 4
	consider := func(service *model.Service) {
		if service.Per > 0 {
			stride = min(stride, model.Ticks(service.Per/(100*time.Microsecond)))
		} else if len(service.Do) > 0 && !only(service, model.Add) && !only(service, model.Set) {
			stride = min(stride, mostFirings*service.Every)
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
	f.eachUse(func(u *use) {
		if service := u.act.Service; u.actor != 0 && service.Repeats() {
			if consider(service); service.Lasts > 0 {
				stride = min(stride, u.since+service.Lasts-s.Now)
			}
		}
	})
	for _, t := range f.due {
		stride = min(stride, t.due-s.Now)
	}
	return max(stride, 1)
}

// isUneven reports whether an effect may do more in one tick than in the next.
func isUneven(e *model.Effect) bool {
	return e.Where != nil || e.Formula != nil || e.Value != nil && e.Value.Op != model.OpConstant
}

// only reports whether all that a service does is one kind of assignment.
func only(service *model.Service, kind model.EffectKind) bool {
	return len(service.Demands) == 0 && !slices.ContainsFunc(service.Effects(), func(e *model.Effect) bool {
		return e.Kind != kind && e.Kind != model.If && e.Kind != model.Each
	})
}

func (f *Foresight) eachUse(visit func(*use)) {
	for _, h := range f.involved {
		if !f.state.Exists(h) {
			continue
		}
		for _, u := range f.state.Uses.byParty.Get(h) {
			if u.parties()[0] == h && !u.ended {
				visit(u)
			}
		}
	}
}

func (r *runner) env() *Env {
	return &Env{Roles: [model.Roles]Handle{model.Self: r.owner}, since: r.since}
}

func (f *Foresight) flips(r *runner) bool {
	s := f.state
	if !s.Exists(r.owner) || !s.Class(r.owner).Offers(r.service) {
		return r.active
	}
	return r.active != (r.service.When.IsConstant(1) && len(r.service.Demands) == 0 || s.Effects.require(r.service, r.env()) == nil)
}

// settle starts and stops automatic services, and reports whether anything goes on.
func (f *Foresight) settle() (busy bool) {
	s := f.state
	for _, r := range f.runners {
		if f.flips(r) {
			f.flip(r)
			busy = true
		}
		busy = busy || r.active
	}
	for _, hook := range s.Hooks.FastForwarded {
		f.active = f.active[:0]
		for _, r := range f.runners {
			if r.active {
				f.active = append(f.active, ActiveService{r.owner, r.service, r.since})
			}
		}
		hook(f.active, f.involved)
	}
	f.eachUse(func(u *use) { busy = busy || u.actor != 0 && s.Exists(u.target) })
	return busy || len(f.due) > 0
}

func (f *Foresight) flip(r *runner) {
	s := f.state
	assign(s.Undo, r, runner{r.owner, r.service, !r.active, s.Now})
	if !s.Exists(r.owner) {
		return
	}
	if _, row := s.Automatic.row(r.owner, r.service); row != nil {
		old := row.state
		row.state = int64(model.Bool(r.active))
		s.Undo.onUndo(func() {
			_, row := s.Automatic.row(r.owner, r.service)
			row.state = old
		})
	}
	if act := (Act{Target: r.owner, Service: r.service}); r.active && r.service.Stands() {
		_ = s.Atomically(func() error { return s.Uses.begin(act, s.Actions.Ref(act)) }) // It then holds nothing.
	} else {
		s.Uses.endWhere(r.owner, func(u *use) bool { return u.actor == 0 && u.act.Service == r.service })
	}
}

// advance is a tick, or several in one.
func (f *Foresight) advance(stride model.Ticks) {
	s := f.state
	assign(s.Undo, &s.Now, s.Now+stride)
	for _, r := range f.runners {
		if r.active && s.Exists(r.owner) && f.Work <= f.Budget {
			_ = f.run(r.service, r.env(), stride) // One that fails does nothing.
		}
	}
	f.eachUse(func(u *use) {
		if u.actor == 0 {
			return
		}
		service, goesOn := u.act.Service, true
		if service.While != nil {
			goesOn, _ = s.Holds(service.While, u.env())
		}
		if !goesOn || service.Repeats() && f.run(service, u.env(), stride) != nil || service.Lasts > 0 && s.Now >= u.since+service.Lasts {
			s.Uses.end(u)
		}
	})
	if due := f.due; len(due) > 0 {
		assign(s.Undo, &f.due, slices.DeleteFunc(slices.Clone(due), func(t timer) bool { return t.due <= s.Now }))
		for _, t := range due {
			if t.due <= s.Now {
				assign(s.Undo, &s.Timers.deferred, s.Timers.deferred)
				s.Timers.fire(t)
			}
		}
	}
	f.eachUse(func(u *use) {
		if u.act.Service.Varies {
			s.Modifiers.removeAll(u)
			_ = s.Modifiers.applyAll(u) // What it has laid is lifted with the next stride.
		}
	})
}

// run does what a service does in the stride that has just passed.
func (f *Foresight) run(service *model.Service, env *Env, stride model.Ticks) error {
	s, firings, per := f.state, model.Ticks(1), service.Per
	if per == 0 {
		age := s.Now - env.since
		if firings = age/service.Every - max(age-stride, 0)/service.Every; firings > mostFirings && only(service, model.Add) {
			firings, per = 1, time.Duration(service.Every)*s.Model.Tick
		}
	}
	if per > 0 && (stride > 1 || service.Per == 0) {
		f.scaled = *service
		f.scaled.Per, service = max(per/time.Duration(stride), time.Microsecond), &f.scaled
	}
	for range min(firings, mostFirings) {
		err := s.Effects.quietly(service, func() (err error) {
			if service.IsAutomatic() {
				if err = s.Effects.require(service, env); err == nil {
					err = s.Effects.takeDemands(service, env)
				}
			}
			if err == nil {
				err = s.Effects.run(service, env)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
