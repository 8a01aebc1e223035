package migrate

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// endUnsupported ends the jobs and uses whose services are gone. Where what holds
// during a use changes, it is lifted now and laid again under the new rules.
func (m *Migration) endUnsupported(all []state.Handle) {
	s := m.old
	for _, h := range all {
		if j := s.Jobs.Of(h); j != nil && m.service(j.Service, j.Target) == nil {
			m.Note(Lost, "service", j.Service.Name, s.ID(h), "the new rules lack it, so the action under way fails")
			s.Jobs.Interrupt(h)
		}
	}
	for _, u := range slices.Backward(s.Uses.InOrder(all)) {
		from := u.Act.Service
		switch to := m.service(from, u.Target); {
		case from.IsAutomatic() && (to == nil || !to.Stands() || to.Cue != from.Cue):
			s.Uses.End(u)
		case to == nil || !from.IsAutomatic() && to.Lasts == 0:
			m.Note(Lost, "service", from.Name, u.ActorID, "the new rules lack it, or it no longer lasts, so the use ends")
			s.Uses.End(u)
		case !m.holdsTheSame(u, to):
			s.Events.MuteAll = true
			s.Modifiers.RemoveAll(u)
			s.Events.MuteAll, u.Modifiers = false, nil
			if !from.Varies {
				m.Note(Tuned, "service", from.Name, cmp.Or(u.ActorID, s.ID(u.Target)), "what holds during it is worked out again")
			}
		}
	}
}

func (m *Migration) holdsTheSame(u *sim.Use, to *model.Service) bool {
	same := func(a, b *model.Effect) bool {
		return a.Kind == b.Kind && a.Who.Value == b.Who.Value && a.Attribute.Name == b.Attribute.Name &&
			state.ValueText(m.From, a.Attribute, a.Value.Value) == state.ValueText(m.To, b.Attribute, b.Value.Value)
	}
	return !u.Act.Service.Varies && !to.Varies && slices.EqualFunc(u.Act.Service.During, to.During, same) &&
		!slices.ContainsFunc(u.Modifiers, func(o *sim.Modifier) bool { return m.old.Exists(o.Who) && !m.isSteady(o.Who, o.Attribute) })
}

// reapplyModifiers lays again what endUnsupported lifted. A use that can't have it ends.
func (m *Migration) reapplyModifiers(s *sim.Sim, all []state.Handle) {
	for _, u := range s.Uses.InOrder(all) {
		if len(u.Modifiers) > 0 || len(u.Act.Service.During) == 0 {
			continue
		}
		s.Events.MuteAll = true
		err := s.Atomically(func() error { return s.Modifiers.ApplyAll(u) })
		if s.Events.MuteAll = false; err != nil && !u.Act.Service.Varies {
			m.Note(Lost, "service", u.Act.Service.Name, cmp.Or(u.ActorID, s.ID(u.Target)), "what holds during it can't be applied now, so the use ends")
			s.Uses.End(u)
		}
	}
}

// Retime rewrites every count of ticks in a save, wherever it is, for the new
// tick. It returns the time that is left over, which is less than a tick.
func (m *Migration) Retime(saved any) time.Duration {
	if m.From.Tick == m.To.Tick {
		return 0
	}
	m.Note(Converted, "setting", "tick", "", "from %v to %v; the time stays, and timers fall due at the next whole tick", m.From.Tick, m.To.Tick)
	m.retime(reflect.ValueOf(saved))
	return time.Duration(m.old.Now) * m.From.Tick % m.To.Tick
}

func (m *Migration) retime(v reflect.Value) {
	switch v.Kind() {
	case reflect.Int64:
		if v.Type() == reflect.TypeFor[model.Ticks]() && v.CanSet() && v.Int() > 0 {
			v.SetInt(int64(m.newTick(model.Ticks(v.Int()))))
		}
	case reflect.Pointer, reflect.Interface:
		m.retime(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			m.retime(v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			m.retime(v.Index(i))
		}
	case reflect.Map:
		if !v.CanInterface() {
			return // A save holds no unexported field.
		}
		for key, item := range v.Seq2() {
			edited := reflect.New(item.Type()).Elem()
			edited.Set(item)
			m.retime(edited)
			v.SetMapIndex(key, edited)
		}
	}
}

// newTick is an old tick in new ones. The past stays past, and nothing comes early.
func (m *Migration) newTick(t model.Ticks) model.Ticks {
	d := time.Duration(t) * m.From.Tick
	if t <= m.old.Now {
		return model.Ticks(d / m.To.Tick)
	}
	return m.To.Ticks(d)
}

// translator rewrites what is under way.
type translator struct {
	*Migration
	saved    *savefile.State
	services map[string]*model.Service // The old ones, by key.
	shapes   *sim.Sim                  // An empty state under the new rules.
	standing map[standing]bool
}

// standing is an automatic service of an instance's that has a use.
type standing struct {
	owner   savefile.Ref
	service string
}

func (m *Migration) translateActivity(saved *savefile.State) {
	t := translator{m, saved, map[string]*model.Service{}, sim.Empty(m.To, 0), map[standing]bool{}}
	for _, service := range m.From.AllServices() {
		t.services[service.Key] = service
	}
	for _, u := range saved.Uses {
		t.standing[standing{u.Target, u.Ref.Service}] = true
	}
	for i := range saved.Things {
		thing := &saved.Things[i]
		thing.Active = Keep(thing.Active, func(a *savefile.Automatic) bool { return t.auto(a, thing.Age, thing.Attributes) })
	}
	saved.Jobs, saved.Uses, saved.Deferred = Keep(saved.Jobs, t.job), Keep(saved.Uses, t.use), Keep(saved.Deferred, t.delay)
	saved.Delegation.Steps = Keep(saved.Delegation.Steps, t.step)
}

// retune moves a timer whose length the new rules change, as if it had had the
// new length from its start. It falls due at the next tick at the earliest.
func (t translator) retune(due *model.Ticks, from, to model.Ticks, service, key string, who savefile.Ref) {
	was, is := time.Duration(from)*t.From.Tick, time.Duration(to)*t.To.Tick
	// Both were rounded up to whole ticks, so they may differ though the files don't.
	if is > was-t.From.Tick && was > is-t.To.Tick {
		return
	}
	t.Note(Tuned, "service", service, t.ID(who), "%s goes from %v to %v, also for the timer that is running", key, was, is)
	*due = max(t.saved.Now+1, t.To.Ticks(time.Duration(*due)*t.To.Tick+is-was))
}

func (t translator) start(timer *savefile.Timer, due model.Ticks) {
	t.saved.Sequence++
	*timer = savefile.Timer{Due: max(due, t.saved.Now+1), Sequence: t.saved.Sequence}
}

func (t translator) find(key string, owner, who savefile.Ref) (from, to *model.Service) {
	from = t.services[key]
	if to = t.service(from, t.handle(owner)); to != nil && to.Name != from.Name {
		t.Note(Renamed, kindOfRule(from), from.Name, t.ID(who), "to %s", to.Name)
	}
	return from, to
}

func (t translator) isPlain(service *model.Service, owner savefile.Ref, values savefile.Values) bool {
	l := sim.Loader{Sim: t.shapes}
	return t.shapes.Automatic.IsPlain(service, t.shapes.Store.TableFor(t.Class(owner), l.Values(values)))
}

func (t translator) auto(a *savefile.Automatic, owner savefile.Ref, values savefile.Values) bool {
	from, to := t.find(a.Service, owner, owner)
	if to == nil {
		t.Note(Dropped, "service", from.Name, t.ID(owner), "the new rules lack it, so it stops")
		return false
	}
	if to.Per > 0 && t.isPlain(to, owner, values) {
		return false // It keeps no state.
	}
	if to.Stands() && !t.standing[standing{owner, a.Service}] {
		t.Note(Restarted, "service", from.Name, t.ID(owner), "it has a new model, animation, sound or during")
		return false
	}
	switch a.Service = to.Key; {
	case to.Every == 0:
	case from.Every == 0 || len(from.Do)+len(from.Demands) == 0:
		a.Due = t.saved.Now + to.Every
	case from.Every > 1 || to.Every > 1:
		t.retune(&a.Due, from.Every, to.Every, from.Name, "every", owner)
	}
	return true
}

func (t translator) act(a *savefile.Act) (from, to *model.Service) {
	from, to = t.find(a.Ref.Service, a.Target, cmp.Or(a.Actor, a.Target))
	d := &a.Ref
	d.Service, d.Target, d.Tool = to.Key, NewName(t.Renames.Instances, d.Target), NewName(t.Renames.Instances, d.Tool)
	if to.With == nil {
		a.Tool, d.Tool = 0, ""
	}
	if !to.IsAutomatic() {
		d.Action = t.Rename("action", t.Renames.Actions, d.Action, t.ID(a.Actor))
		if action := t.To.Actions.Get(d.Action); action == nil || !slices.Contains(action.CountsAs, to.Action) {
			d.Action = t.To.Actions.Names[to.Action]
		}
	}
	return from, to
}

func (t translator) job(j *savefile.Job) bool {
	if from := t.services[j.Ref.Service]; t.service(from, t.handle(j.Target)) == nil {
		return false // Its target has just gone, with every class that had the service.
	}
	if from, to := t.act(&j.Act); j.Done.Due != 0 {
		t.retune(&j.Done.Due, from.Takes, to.Takes, from.Name, "takes", j.Actor)
	}
	return true
}

func (t translator) step(e *savefile.Step) bool {
	if e.To == nil {
		return t.job(&e.Job)
	}
	e.Ref.Target = NewName(t.Renames.Instances, e.Ref.Target)
	return true
}

func (t translator) use(u *savefile.Use) bool {
	from, to := t.act(&u.Act)
	if to.IsAutomatic() {
		return true
	}
	switch {
	case to.Every == 0:
		u.Repeats = savefile.Timer{}
	case from.Every == 0:
		t.start(&u.Repeats, t.saved.Now+to.Every)
	default:
		t.retune(&u.Repeats.Due, from.Every, to.Every, from.Name, "every", u.Actor)
	}
	switch {
	case from.Lasts > 0 && to.Lasts > 0:
		t.retune(&u.Ends.Due, from.Lasts, to.Lasts, from.Name, "lasts", u.Actor)
	case from.Lasts > 0:
		u.Ends = savefile.Timer{}
		t.Note(Tuned, "service", from.Name, t.ID(u.Actor), "the use no longer ends by itself")
	case to.Lasts > 0:
		t.start(&u.Ends, u.Since+to.Lasts)
		t.Note(Tuned, "service", from.Name, t.ID(u.Actor), "the use now ends %v after it began", time.Duration(to.Lasts)*t.To.Tick)
	}
	return true
}

func (t translator) delay(d *savefile.Deferred) bool {
	owner := d.Roles[model.Self]
	if d.Action != "" {
		// A reaction's service only orders it among the timers.
		if from := t.services[d.Service]; from != nil {
			if d.Service = ""; t.service(from, 0) != nil {
				d.Service = t.service(from, 0).Key
			}
		}
		action := d.Action
		if d.Action = t.Rename("action", t.Renames.Actions, action, t.ID(owner)); t.To.Actions.Get(d.Action) == nil {
			t.Note(Lost, "action", action, t.ID(owner), "the new rules lack it, so the reaction that was due doesn't happen")
			return false
		}
		return true
	}
	from := t.services[d.Service]
	if h := t.handle(owner); h != 0 && kindOfRule(from) == "service" && !t.old.Class(h).Offers(from) {
		owner = 0 // It has turned into something else meanwhile.
	}
	_, to := t.find(d.Service, owner, owner)
	before := delayed(from)
	if to == nil || len(delayed(to)) != len(before) {
		t.Note(Lost, kindOfRule(from), from.Name, t.ID(owner), "the new rules lack it, or it has another number of afters, so the effect that was waiting doesn't happen")
		return false
	}
	i := delayed(to)[slices.Index(before, d.Effect)]
	t.retune(&d.Due, from.Effects()[d.Effect].Delay, to.Effects()[i].Delay, from.Name, "after", owner)
	d.Service, d.Effect = to.Key, i
	return true
}

// delayed lists the indexes of a service's effects that are put off.
func delayed(s *model.Service) (indexes []int) {
	for i, e := range s.Effects() {
		if e.Has(model.Delays) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// translateTimeouts rounds up, since a time-out of none means that the game has no part.
func (m *Migration) translateTimeouts(saved *savefile.Delegation) {
	everyone, timeouts := m.old.Delegation.Timeouts()
	saved.Everyone = m.To.Ticks(time.Duration(everyone) * m.From.Tick)
	for h, timeout := range timeouts {
		if r := m.old.Ref(h); r != 0 {
			saved.Timeouts[r] = m.To.Ticks(time.Duration(timeout) * m.From.Tick)
		}
	}
}
