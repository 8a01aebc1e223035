package sim

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
)

func (dg *Delegation) save() (out savefile.Delegation) {
	s := dg.sim
	out.Everyone, out.Issued = dg.everyone, dg.issued
	for h, timeout := range dg.timeouts {
		if out.Timeouts == nil {
			out.Timeouts = map[savefile.Ref]model.Ticks{}
		}
		out.Timeouts[s.Ref(h)] = timeout
	}
	given := slices.SortedFunc(maps.Values(dg.awaited), func(a, b *Job) int { return cmp.Compare(a.Step, b.Step) })
	for _, j := range slices.Concat(s.Jobs.plainWalks, given) {
		if j.Done {
			continue
		}
		saved := savefile.Step{Job: savefile.Job{Act: s.saveAct(j.Act, j.Ref)}, Step: j.Step, Deadline: j.deadline}
		for _, l := range j.legs {
			saved.Legs = append(saved.Legs, savefile.Leg{Door: s.Ref(l.door), DoorGone: l.door != 0 && !s.Exists(l.door), Space: s.Ref(l.space), To: l.to})
		}
		if j.Service == Walk {
			saved.To, saved.Until, saved.IsStroll = &j.to, s.SaveDistances(j.Until), j.IsStroll
		}
		if j.Step != 0 && len(j.legs) > 0 {
			saved.Origin, saved.Metres = new(j.origin), j.metres
		}
		out.Steps = append(out.Steps, saved)
	}
	out.Travels = s.Travel.Save()
	return out
}

func (l *Loader) delegation(all *savefile.State) {
	s, saved := l.Sim, all.Delegation
	s.Delegation.everyone, s.Delegation.issued = saved.Everyone, saved.Issued
	for r, timeout := range saved.Timeouts {
		s.Delegation.timeouts[l.Present(r)] = timeout
	}
	s.Travel.Load(saved.Travels)
	for _, e := range saved.Steps {
		l.step(e)
	}
}

func (l *Loader) step(saved savefile.Step) {
	s, j := l.Sim, &Job{Step: saved.Step, deadline: saved.Deadline, busy: len(saved.Legs) == 0}
	if saved.To == nil {
		j.Act, j.Ref = l.act(saved.Act)
	} else {
		j.Act = Act{Service: Walk, Side: l.Present(saved.Side), Until: l.Distances(saved.Until), IsStroll: saved.IsStroll, Pace: min(max(saved.Pace, 0), model.MaxPace)}
		j.to, j.Ref = *saved.To, WalkRef(saved.Ref.Target)
	}
	j.Actor = l.Present(saved.Actor)
	for _, at := range saved.Legs {
		next := leg{l.Handle(at.Door), l.Present(at.Space), at.To}
		if at.DoorGone {
			next.door = neverThere
		}
		j.legs = append(j.legs, next)
	}
	j.actorID, *s.Jobs.byActor.Edit(j.Actor) = s.ID(j.Actor), j
	if j.origin = s.Position(j.Actor); saved.Origin != nil {
		j.origin, j.metres = *saved.Origin, max(saved.Metres, 0)
	}
	switch going := j.Service == Walk; {
	case going && j.busy || !going && (j.Step == 0 || j.Service.IsAutomatic()):
		l.Fail("%s is doing something impossible", j.actorID)
	case j.Step == 0:
		s.Jobs.plainWalks = append(s.Jobs.plainWalks, j)
	default:
		if s.Delegation.expect(j); j.busy && j.Target != 0 {
			s.Claims.occupy(j.Act)
		}
	}
}
