package sim

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/state"
)

// Loader turns what a save names back into a State's handles and a model's rules.
// It notes what is wrong in Problems, and then gives nil or none.
type Loader struct {
	Sim      *Sim
	Problems model.Problems
	things   []state.Handle // Oldest first.
	services map[string]*model.Service
}

// Load fills an empty world from a save. The world is of use only if the loader has no problems.
func Load(s *Sim, saved *savefile.State, loadSystems func(*Loader)) *Loader {
	m := s.Model
	l := &Loader{Sim: s, services: map[string]*model.Service{}}
	for _, service := range append(m.AllServices(), model.ClockService) {
		l.services[service.Key] = service
	}
	if saved.Now < 0 || model.Value(saved.Now) > model.Limit/m.Seconds(1) {
		l.Fail("its clock is at the impossible tick %d", saved.Now)
		return l
	}
	for _, name := range saved.Relations {
		m.Relation(name)
	}
	for _, stage := range []func(*savefile.State){l.allocate, l.place, l.equip, l.knowledge, func(*savefile.State) { loadSystems(l) }, l.activity, l.delegation, l.meetings} {
		if stage(saved); len(l.Problems) > 0 {
			return l
		}
	}
	s.Store.LoadHeader(saved)
	s.Timers.sequence, s.Lifecycle.arrivals = saved.Sequence, nil
	runAll(s.Hooks.Started)
	return l
}

// Fail notes what is wrong with the save.
func (l *Loader) Fail(format string, args ...any) { l.Problems.Addf(model.Pos{}, format, args...) }

// Handle finds an instance.
func (l *Loader) Handle(r savefile.Ref) state.Handle {
	switch i, ok := slices.BinarySearchFunc(l.things, int64(r), func(h state.Handle, age int64) int { return cmp.Compare(l.Sim.Age(h), age) }); {
	case ok:
		return l.things[i]
	case r == -1:
		return l.Sim.Outside
	case r != 0:
		l.Fail("it refers to an instance that it lacks, number %d", r)
	}
	return 0
}

// Present is Handle for what can't be gone.
func (l *Loader) Present(r savefile.Ref) state.Handle {
	if r == 0 {
		l.Fail("it lacks an instance where there has to be one")
	}
	return cmp.Or(l.Handle(r), l.Sim.Outside)
}

// Class finds a class.
func (l *Loader) Class(name string) *model.Class {
	return cmp.Or(l.Sim.Model.Classes.Find("class", model.Text{Value: name}, &l.Problems), l.Sim.Model.Space)
}

// Service finds a service by its key.
func (l *Loader) Service(key string) *model.Service {
	if l.services[key] == nil {
		l.Fail("unknown service %q", key)
		return &model.Service{}
	}
	return l.services[key]
}

func (l *Loader) attribute(name string) *model.Attribute {
	return cmp.Or(l.Sim.Model.Attributes.Find("attribute", model.Text{Value: name}, &l.Problems), &model.Attribute{})
}

func (l *Loader) value(a *model.Attribute, text string) model.Value {
	return l.Sim.Model.ParseValue(a, model.Text{Value: text}, &l.Problems)
}

// Values reads attributes.
func (l *Loader) Values(values savefile.Values) (settings model.Settings) {
	for i := 0; i+1 < len(values); i += 2 {
		a := l.attribute(values[i])
		settings = settings.With(a, l.value(a, values[i+1]))
	}
	return settings
}

func (l *Loader) action(name string) int {
	l.Sim.Model.Actions.Find("action", model.Text{Value: name}, &l.Problems)
	i, _ := l.Sim.Model.Actions.Index(name)
	return i
}

// ActionRef reads an action.
func (l *Loader) ActionRef(saved savefile.ActionRef) state.ActionRef {
	d := state.ActionRef{Service: l.Service(saved.Service), Action: model.Automatic, Target: saved.Target, Tool: saved.Tool}
	if !d.Service.IsAutomatic() {
		d.Action = l.action(saved.Action)
	}
	return d
}

func (l *Loader) allocate(saved *savefile.State) {
	s, last := l.Sim, savefile.Ref(0)
	for i := range saved.Things {
		t := &saved.Things[i]
		class, values := l.Class(t.Class), l.Values(t.Attributes)
		if t.Age <= last || int64(t.Age) > saved.Serial || i >= model.MaxInstances || s.Store.HasExactID(t.ID) {
			l.Fail("its instances are too many, repeated or out of order at number %d", t.Age)
		}
		if last = t.Age; len(l.Problems) > 0 {
			return
		}
		l.things = append(l.things, s.Store.Allocate(t.ID, s.Store.TableFor(class, values), values, int64(t.Age)))
	}
}

func (l *Loader) place(saved *savefile.State) {
	s := l.Sim
	for i := range saved.Things {
		t, h := &saved.Things[i], l.things[i]
		to := state.Spot{Holder: l.Present(t.In), At: t.At}
		slot := slices.IndexFunc(s.Class(to.Holder).Inventories, func(i model.Inventory) bool { return i.Name == t.Into })
		if to.Slot = uint8(slot); t.Part {
			to.Slot = model.PartSlot
		}
		if slot < 0 || s.Within(to.Holder, h) {
			l.Fail("%s can't be where it says", s.ID(h))
			return
		}
		s.Store.Relocate(h, to)
	}
}

func (l *Loader) equip(saved *savefile.State) {
	s := l.Sim
	l.stock(s.Outside, saved.Outside)
	for i := range saved.Things {
		t, h := &saved.Things[i], l.things[i]
		l.stock(h, t.Stock)
		for _, side := range t.Joins {
			if s.Store.Join(h, l.Present(side)); len(t.Joins) != 2 {
				l.Fail("%s doesn't join two spaces", s.ID(h))
			}
		}
		if s.Store.SetPose(h, t.Rotation, t.Offset); t.Claimant != 0 || len(t.Claims)+len(t.Holds) > 0 {
			claims := s.Claims.of.Edit(h)
			claims.claimant = l.Handle(t.Claimant)
			for _, c := range t.Claims {
				claims.slots = append(claims.slots, slot{service: l.Service(c.Service), actor: l.Present(c.Actor)})
			}
			for _, r := range t.Holds {
				claims.held = append(claims.held, l.Handle(r))
			}
		}
		var amounts []AmountClaim
		for _, c := range t.Amounts {
			amounts = append(amounts, AmountClaim{l.Present(c.Holder), l.Class(c.Class), min(max(c.Grains, 1), int64(model.Limit))})
		}
		if len(l.Problems) == 0 {
			s.Claims.SetAmounts(h, amounts)
		}
		for _, active := range t.Active {
			if a, row := s.Automatic.Row(h, l.Service(active.Service)); a == nil && s.IsRunning(h, l.Service(active.Service).Name) {
				continue // A plain rate needs no state, though a save of release 1.0.0 may have some.
			} else if a == nil {
				l.Fail("%s has no automatic service %s", s.ID(h), active.Service)
			} else {
				row.State, row.Since = 1, active.Since
				s.Automatic.schedule(a, h, row, max(active.Due, saved.Now+1))
			}
		}
	}
	for _, f := range saved.Facts {
		s.Store.SetFact(state.Fact{Source: l.Present(f.Source), Target: l.Present(f.Target), Relation: s.Model.Relation(f.Relation)}, true)
	}
	for _, r := range saved.Reported {
		s.reported[faultKey{l.Class(r[0]), r[1]}] = true
	}
	for _, saved := range saved.Watches {
		w := &watch{attribute: l.attribute(saved.Attribute), who: l.Handle(saved.Who), told: map[state.Handle]model.Value{}}
		if saved.Class != "" {
			w.class = l.Class(saved.Class)
		}
		for r, text := range saved.Told {
			w.told[l.Handle(r)] = l.value(w.attribute, text)
		}
		s.Watches.list = append(s.Watches.list, w)
	}
}

func (l *Loader) stock(h state.Handle, stacks []savefile.Stack) {
	for _, st := range stacks {
		for _, r := range st.Runs {
			if r[0] < 0 || r[1] <= 0 || r[1] > int64(model.Limit) {
				l.Fail("%s has an impossible amount of %s", l.Sim.ID(h), st.Class)
			} else {
				l.Sim.Store.InsertRun(h, l.Class(st.Class), state.AgeRange{First: r[0], Count: r[1]})
			}
		}
	}
}

func (l *Loader) act(saved savefile.Act) (Act, state.ActionRef) {
	d := l.ActionRef(saved.Ref)
	return Act{
		Actor: l.Handle(saved.Actor), Target: l.Handle(saved.Target), Tool: l.Handle(saved.Tool), Service: d.Service,
		Side: l.Handle(saved.Side), As: new(d.Action), From: saved.From, Pace: min(max(saved.Pace, 0), model.MaxPace),
	}, d
}

func (l *Loader) timer(at savefile.Timer, service *model.Service, who state.Handle, t Timer) {
	if s := l.Sim; at.Due != 0 {
		s.Timers.sequence = at.Sequence - 1
		s.Timers.set(at.Due, service, who, t) // The state's clock is still at 0.
	}
}

func (l *Loader) activity(saved *savefile.State) {
	s := l.Sim
	for _, sj := range saved.Jobs {
		j := &Job{busy: sj.Done.Due != 0}
		j.Act, j.Ref = l.act(sj.Act)
		j.Actor = l.Present(sj.Actor)
		for _, saved := range sj.Legs {
			next := leg{l.Handle(saved.Door), l.Present(saved.Space), saved.To}
			if saved.DoorGone {
				next.door = neverThere
			}
			j.legs = append(j.legs, next)
		}
		if *s.Jobs.byActor.Edit(j.Actor) = j; j.busy == (len(j.legs) > 0) || j.Service.IsAutomatic() {
			l.Fail("%s is doing something impossible", s.ID(j.Actor))
		} else if !j.busy {
			s.Jobs.walkers = append(s.Jobs.walkers, j)
		} else if l.timer(sj.Done, j.Service, j.Actor, Timer{job: j}); j.Target != 0 {
			s.Claims.occupy(j.Act)
		}
	}
	l.uses(saved.Uses)
	for _, saved := range saved.Deferred {
		d := &deferred{env: Env{lastSeen: saved.At, Since: saved.Since, Strength: saved.Strength}}
		for i, r := range saved.Roles[:min(len(saved.Roles), len(d.env.Roles))] {
			d.env.Roles[i] = l.Handle(r)
		}
		if saved.Service != "" || saved.Action == "" {
			d.service = l.Service(saved.Service)
		}
		if saved.Action != "" {
			d.action = l.action(saved.Action)
		} else if effects := d.service.Effects(); uint(saved.Effect) < uint(len(effects)) && effects[saved.Effect].Has(model.Delays) {
			d.effect = effects[saved.Effect]
		} else {
			l.Fail("the service %s has no delayed effect number %d", saved.Service, saved.Effect)
		}
		s.Timers.deferred++
		l.timer(saved.Timer, d.service, s.Outside, Timer{deferred: d})
	}
}

// neverThere is a handle to nothing that is not none.
const neverThere state.Handle = 1 << 62

func (l *Loader) uses(list []savefile.Use) {
	s, ranks := l.Sim, map[*Modifier]int{}
	for _, saved := range list {
		u := &Use{Target: l.Present(saved.Target), Since: saved.Since}
		u.Act, u.ref = l.act(saved.Act)
		service := u.Act.Service
		if u.Actor, u.ActorID = u.Act.Actor, s.ID(u.Act.Actor); (u.Actor == 0) != service.IsAutomatic() || saved.Repeats.Due != 0 && service.Every == 0 {
			l.Fail("%s is used in an impossible way", s.ID(u.Target))
		}
		for _, so := range saved.Modifiers {
			o := &Modifier{l.Present(so.Who), l.attribute(so.Attribute), so.Before == "", so.Added}
			if _, has := s.Get(o.Who, o.Attribute); len(l.Problems) > 0 || !has {
				l.Fail("%s lacks the attribute %s that a use changes", s.ID(o.Who), so.Attribute)
				return
			}
			if key := (modifierKey{o.Who, o.Attribute}); !o.added {
				o.undo, ranks[o], s.Modifiers.stacks[key] = l.value(o.Attribute, so.Before), so.Rank, append(s.Modifiers.stacks[key], o)
			} else {
				b := s.Modifiers.bonusesOn(o.Who, o.Attribute)
				b.count, b.excess = b.count+1, so.Excess
			}
			u.Modifiers = append(u.Modifiers, o)
		}
		if len(l.Problems) > 0 {
			return
		}
		s.Uses.register(u)
		s.Uses.keepRunning(u)
		l.timer(saved.Repeats, service, u.Actor, Timer{use: u})
		l.timer(saved.Ends, nil, u.Actor, Timer{use: u, ends: true})
	}
	for _, overlays := range s.Modifiers.stacks {
		slices.SortFunc(overlays, func(a, b *Modifier) int { return ranks[a] - ranks[b] })
	}
}
