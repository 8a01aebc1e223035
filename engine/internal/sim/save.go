package sim

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Ref names an instance in a save.
func (s *View) Ref(h Handle) Ref {
	switch {
	case h == s.Outside:
		return -1
	case h <= 0 || !s.Exists(h):
		return 0
	}
	return Ref(s.Age(h))
}

// Refs is Ref for several.
func (s *View) Refs(handles []Handle) (refs []Ref) {
	for _, h := range handles {
		refs = append(refs, s.Ref(h))
	}
	return refs
}

// SaveValues writes attributes by name.
func SaveValues(m *model.Model, settings model.Settings) Values {
	values := make(Values, 0, 2*len(settings))
	for _, v := range settings {
		values = append(values, v.Attribute.Name, valueText(m, v.Attribute, v.Value))
	}
	return values
}

// valueText writes a value as a save holds it.
func valueText(m *model.Model, a *model.Attribute, v model.Value) string {
	if a.Type == model.State {
		return m.States.Names[v]
	}
	return m.Literal(a, v)
}

// SaveAction writes a deed by name.
func (s *Sim) SaveAction(d ActionRef) SavedAction {
	saved := SavedAction{Service: d.Service.Key, Target: d.Target, Tool: d.Tool}
	if !d.Service.IsAutomatic() {
		saved.Action = s.Model.Actions.Names[d.Action]
	}
	return saved
}

func (s *Sim) saveAct(a Act, d ActionRef) savedAct {
	return savedAct{s.SaveAction(d), s.Ref(a.Actor), s.Ref(a.Target), s.Ref(a.Tool), s.Ref(a.Side)}
}

// Save writes the state down. It is for between steps, once the events are read.
func (s *Sim) Save() *Saved {
	out, things := s.SaveInBatches()
	out.Things = make([]savedThing, 0, s.InstanceCount())
	for batch := range things {
		out.Things = append(out.Things, batch...)
	}
	return out
}

// SavedThings is a part of a save's Things.
type SavedThings []savedThing

// SaveInBatches is Save for a writer that needn't hold a big world twice: it leaves Things
// nil, and gives them in batches instead. No batch is empty, and each overwrites the last.
func (s *Sim) SaveInBatches() (*Saved, iter.Seq[SavedThings]) {
	const batchSize = 256
	members := s.Members(nil)
	return s.saveAllButThings(members), func(yield func(SavedThings) bool) {
		var batch SavedThings
		for handles := range slices.Chunk(members, batchSize) {
			batch = slices.Grow(batch[:0], len(handles))
			for _, h := range handles {
				batch = append(batch, s.saveThing(h))
			}
			if !yield(batch) {
				return
			}
		}
	}
}

// saveAllButThings writes down all but the things themselves.
func (s *Sim) saveAllButThings(members []Handle) *Saved {
	out := s.Store.SaveHeader()
	out.Sequence = s.Timers.sequence
	var uses []*use
	for _, h := range members {
		for _, f := range s.Facts(h) {
			if f.source == h || f.source == s.Outside {
				out.Facts = append(out.Facts, savedFact{s.Ref(f.source), s.Model.Relations.Names[f.relation], s.Ref(f.target)})
			}
		}
		for _, u := range s.Uses.byParty.Get(h) {
			if u.target == h {
				uses = append(uses, u)
			}
		}
	}
	slices.SortFunc(out.Facts, func(a, b savedFact) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Relation, b.Relation))
	})
	for key := range s.reported {
		out.Reported = append(out.Reported, [2]string{s.Model.Classes.Names[key.class.ID], key.where})
	}
	slices.SortFunc(out.Reported, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	s.saveActivity(out, uses)
	s.Watches.save(out)
	out.Delegation = s.Delegation.save()
	return out
}

func (s *Sim) saveThing(h Handle) savedThing {
	out, claims := s.Store.SaveThing(h), s.Claims.of.Get(h)
	services, row := s.Automatic.Of(h)
	for _, a := range services {
		if !a.plain && a.queue == &s.Automatic.dirty && a.rows[row].state != 0 {
			out.Active = append(out.Active, savedAuto{a.service.Key, model.Ticks(a.rows[row].state), a.rows[row].since})
		}
	}
	out.Claimant, out.Holds = s.Ref(claims.claimant), s.Refs(claims.held)
	for _, sl := range claims.slots {
		if !sl.occupied {
			out.Claims = append(out.Claims, savedClaim{sl.service.Key, s.Ref(sl.actor)})
		}
	}
	return out
}

func (s *Store) saveStock(h Handle) (stock []savedStack) {
	for _, st := range s.thing(h).stacks {
		saved := savedStack{Class: s.Model.Classes.Names[st.class.ID]}
		for _, r := range st.runs {
			saved.Runs = append(saved.Runs, [2]int64{r.first, r.count})
		}
		if st.class.Unit != nil {
			saved.Runs = [][2]int64{{0, st.count}}
		}
		stock = append(stock, saved)
	}
	return stock
}

func (s *Sim) saveActivity(out *Saved, uses []*use) {
	slices.SortFunc(uses, func(a, b *use) int { return cmp.Compare(a.order, b.order) })
	index := map[*use]int{}
	for i, u := range uses {
		index[u], out.Uses = i, append(out.Uses, savedUse{savedAct: s.saveAct(u.act, u.ref), Since: u.since, Modifiers: s.Modifiers.save(u)})
	}
	for _, j := range s.Jobs.walkers {
		saved := savedJob{savedAct: s.saveAct(j.Act, j.Ref)}
		for _, l := range j.legs {
			saved.Legs = append(saved.Legs, savedLeg{s.Ref(l.door), l.door != 0 && !s.Exists(l.door), s.Ref(l.space), l.to})
		}
		if !j.Done && !j.busy {
			out.Jobs = append(out.Jobs, saved)
		}
	}
	bySequence := func(a, b timer) int { return cmp.Compare(a.sequence, b.sequence) }
	for _, t := range slices.SortedFunc(slices.Values(s.Timers.queue.items), bySequence) {
		switch at, d := (savedTimer{t.due, t.sequence}), t.deferred; {
		case t.job != nil && !t.job.Done:
			out.Jobs = append(out.Jobs, savedJob{savedAct: s.saveAct(t.job.Act, t.job.Ref), Done: at})
		case t.use != nil && !t.use.ended && t.ends:
			out.Uses[index[t.use]].Ends = at
		case t.use != nil && !t.use.ended:
			out.Uses[index[t.use]].Repeats = at
		case d != nil:
			saved := savedDeferred{savedTimer: at, Roles: s.Refs(d.env.Roles[:]), At: d.env.lastSeen, Since: d.env.since, Strength: d.env.strength}
			if d.service != nil {
				saved.Service = d.service.Key
			}
			if d.effect == nil {
				saved.Action = s.Model.Actions.Names[d.action]
			} else {
				saved.Effect = slices.Index(d.service.Effects(), d.effect)
			}
			out.Deferred = append(out.Deferred, saved)
		}
	}
}

func (md *Modifiers) save(u *use) (list []savedModifier) {
	for _, o := range u.modifiers {
		saved := savedModifier{Who: md.sim.Ref(o.who), Attribute: o.attribute.Name, Added: o.undo}
		if !o.added {
			saved.Added, saved.Before = 0, valueText(md.sim.Model, o.attribute, o.undo)
			saved.Rank = slices.Index(md.stacks[modifierKey{o.who, o.attribute}], o)
		} else if saved.Who != 0 {
			saved.Excess = md.bonusesOn(o.who, o.attribute).excess
		}
		if saved.Who != 0 {
			list = append(list, saved)
		}
	}
	return list
}

func (ws *Watches) save(out *Saved) {
	s := ws.sim
	for _, w := range ws.list {
		saved := savedWatch{Attribute: w.attribute.Name, Who: s.Ref(w.who), Told: map[Ref]string{}}
		if w.class != nil {
			saved.Class = s.Model.Classes.Names[w.class.ID]
		}
		for h, v := range w.told {
			if s.Exists(h) {
				saved.Told[s.Ref(h)] = valueText(s.Model, w.attribute, v)
			}
		}
		if w.who == 0 || saved.Who != 0 {
			out.Watches = append(out.Watches, saved)
		}
	}
}
