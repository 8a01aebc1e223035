package sim

import (
	"cmp"
	"iter"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/state"
)

// SaveAction writes an action by name.
func (s *Sim) SaveAction(d state.ActionRef) savefile.ActionRef {
	saved := savefile.ActionRef{Service: d.Service.Key, Target: d.Target, Tool: d.Tool}
	if !d.Service.IsAutomatic() {
		saved.Action = s.Model.Actions.Names[d.Action]
	}
	return saved
}

func (s *Sim) saveAct(a Act, d state.ActionRef) savefile.Act {
	return savefile.Act{Ref: s.SaveAction(d), Actor: s.Ref(a.Actor), Target: s.Ref(a.Target), Tool: s.Ref(a.Tool), Side: s.Ref(a.Side), From: a.From, Pace: a.Pace}
}

// Save writes the state down. It is for between steps, once the events are read.
func (s *Sim) Save() *savefile.State {
	out, things := s.SaveInBatches()
	out.Things = make([]savefile.Thing, 0, s.InstanceCount())
	for batch := range things {
		out.Things = append(out.Things, batch...)
	}
	return out
}

// ThingBatch is a part of a save's Things.
type ThingBatch []savefile.Thing

// SaveInBatches is Save for a writer that needn't hold a big world twice: it leaves Things
// nil, and gives them in batches instead. No batch is empty, and each overwrites the last.
func (s *Sim) SaveInBatches() (*savefile.State, iter.Seq[ThingBatch]) {
	const batchSize = 256
	members := s.Members(nil)
	return s.saveAllButThings(members), func(yield func(ThingBatch) bool) {
		var batch ThingBatch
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
func (s *Sim) saveAllButThings(members []state.Handle) *savefile.State {
	out := s.Store.SaveHeader()
	out.Sequence = s.Timers.sequence
	var uses []*Use
	for _, h := range members {
		for _, f := range s.Facts(h) {
			if f.Source == h || f.Source == s.Outside {
				out.Facts = append(out.Facts, savefile.Fact{Source: s.Ref(f.Source), Relation: s.Model.Relations.Names[f.Relation], Target: s.Ref(f.Target)})
			}
		}
		for _, u := range s.Uses.byParty.Get(h) {
			if u.Target == h {
				uses = append(uses, u)
			}
		}
	}
	slices.SortFunc(out.Facts, func(a, b savefile.Fact) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Relation, b.Relation))
	})
	for key := range s.reported {
		out.Reported = append(out.Reported, [2]string{s.Model.Classes.Names[key.class.ID], key.where})
	}
	slices.SortFunc(out.Reported, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	s.saveActivity(out, uses)
	s.Watches.save(out)
	out.Delegation = s.Delegation.save()
	out.Holds = s.Meetings.save()
	return out
}

func (s *Sim) saveThing(h state.Handle) savefile.Thing {
	out, claims := s.Store.SaveThing(h), s.Claims.of.Get(h)
	services, row := s.Automatic.Of(h)
	for _, a := range services {
		if !a.plain && a.queue == &s.Automatic.dirty && a.Rows[row].State != 0 {
			out.Active = append(out.Active, savefile.Automatic{Service: a.Service.Key, Due: model.Ticks(a.Rows[row].State), Since: a.Rows[row].Since})
		}
	}
	out.Claimant, out.Holds = s.Ref(claims.claimant), s.Refs(claims.held)
	for _, c := range claims.amounts {
		if s.Exists(c.Holder) {
			out.Amounts = append(out.Amounts, savefile.AmountClaim{Holder: s.Ref(c.Holder), Class: s.Model.Classes.Names[c.Class.ID], Grains: c.Grains})
		}
	}
	for _, sl := range claims.slots {
		if !sl.occupied {
			out.Claims = append(out.Claims, savefile.Claim{Service: sl.service.Key, Actor: s.Ref(sl.actor)})
		}
	}
	return out
}

func (s *Sim) saveActivity(out *savefile.State, uses []*Use) {
	slices.SortFunc(uses, func(a, b *Use) int { return cmp.Compare(a.order, b.order) })
	index := map[*Use]int{}
	for i, u := range uses {
		index[u], out.Uses = i, append(out.Uses, savefile.Use{Act: s.saveAct(u.Act, u.ref), Since: u.Since, Modifiers: s.Modifiers.save(u)})
	}
	for _, j := range s.Jobs.walkers {
		saved := savefile.Job{Act: s.saveAct(j.Act, j.Ref)}
		for _, l := range j.legs {
			saved.Legs = append(saved.Legs, savefile.Leg{Door: s.Ref(l.door), DoorGone: l.door != 0 && !s.Exists(l.door), Space: s.Ref(l.space), To: l.to})
		}
		if !j.Done && !j.busy {
			out.Jobs = append(out.Jobs, saved)
		}
	}
	bySequence := func(a, b Timer) int { return cmp.Compare(a.sequence, b.sequence) }
	for _, t := range slices.SortedFunc(slices.Values(s.Timers.queue), bySequence) {
		switch at, d := (savefile.Timer{Due: t.Due, Sequence: t.sequence}), t.deferred; {
		case t.job != nil && !t.job.Done:
			out.Jobs = append(out.Jobs, savefile.Job{Act: s.saveAct(t.job.Act, t.job.Ref), Done: at})
		case t.use != nil && !t.use.Ended && t.ends:
			out.Uses[index[t.use]].Ends = at
		case t.use != nil && !t.use.Ended:
			out.Uses[index[t.use]].Repeats = at
		case d != nil:
			saved := savefile.Deferred{Timer: at, Roles: s.Refs(d.env.Roles[:]), At: d.env.lastSeen, Since: d.env.Since, Strength: d.env.Strength}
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

func (md *Modifiers) save(u *Use) (list []savefile.Modifier) {
	for _, o := range u.Modifiers {
		saved := savefile.Modifier{Who: md.sim.Ref(o.Who), Attribute: o.Attribute.Name, Added: o.undo}
		if !o.added {
			saved.Added, saved.Before = 0, state.ValueText(md.sim.Model, o.Attribute, o.undo)
			saved.Rank = slices.Index(md.stacks[modifierKey{o.Who, o.Attribute}], o)
		} else if saved.Who != 0 {
			saved.Excess = md.bonusesOn(o.Who, o.Attribute).excess
		}
		if saved.Who != 0 {
			list = append(list, saved)
		}
	}
	return list
}

func (ws *Watches) save(out *savefile.State) {
	s := ws.sim
	for _, w := range ws.list {
		saved := savefile.Watch{Attribute: w.attribute.Name, Who: s.Ref(w.who), Told: map[savefile.Ref]string{}}
		if w.class != nil {
			saved.Class = s.Model.Classes.Names[w.class.ID]
		}
		for h, v := range w.told {
			if s.Exists(h) {
				saved.Told[s.Ref(h)] = state.ValueText(s.Model, w.attribute, v)
			}
		}
		if w.who == 0 || saved.Who != 0 {
			out.Watches = append(out.Watches, saved)
		}
	}
}
