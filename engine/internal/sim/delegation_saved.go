package sim

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// savedDelegation is a part of the format of a save.
type savedDelegation struct {
	Everyone model.Ticks         `json:"everyone,omitempty"`
	Timeouts map[Ref]model.Ticks `json:"timeouts,omitempty"`
	Issued   int64               `json:"issued,omitempty"`
	Steps  []savedStep       `json:"errands,omitempty"`
	Travels  []savedTravel       `json:"travels,omitempty"`
}

// savedStep is a job that the game has, or a walk to a point, which has no deed.
type savedStep struct {
	savedJob
	To       *model.Point `json:"to,omitempty"`
	Step     int64        `json:"step,omitempty"`
	Deadline model.Ticks  `json:"deadline,omitempty"`
	// Origin and Metres are for a walk that the game has. Saves of release 1.0.0 lack
	// them, so such a walk gets its whole time once more.
	Origin *model.Point `json:"origin,omitempty"`
	Metres model.Value  `json:"metres,omitempty"`
}

type savedTravel struct {
	To   model.Point `json:"to"`
	Ways []knownWalk       `json:"ways"`
}

func (dg *Delegation) save() (out savedDelegation) {
	s := dg.sim
	out.Everyone, out.Issued = dg.everyone, dg.issued
	for h, timeout := range dg.timeouts {
		if out.Timeouts == nil {
			out.Timeouts = map[Ref]model.Ticks{}
		}
		out.Timeouts[s.Ref(h)] = timeout
	}
	given := slices.SortedFunc(maps.Values(dg.awaited), func(a, b *Job) int { return cmp.Compare(a.Step, b.Step) })
	for _, j := range slices.Concat(s.Jobs.plainWalks, given) {
		if j.Done {
			continue
		}
		saved := savedStep{savedJob: savedJob{savedAct: s.saveAct(j.Act, j.Ref)}, Step: j.Step, Deadline: j.deadline}
		for _, l := range j.legs {
			saved.Legs = append(saved.Legs, savedLeg{s.Ref(l.door), l.door != 0 && !s.Exists(l.door), s.Ref(l.space), l.to})
		}
		if j.Service == Walk {
			saved.To = &j.to
		}
		if j.Step != 0 && len(j.legs) > 0 {
			saved.Origin, saved.Metres = new(j.origin), j.metres
		}
		out.Steps = append(out.Steps, saved)
	}
	for to, ways := range s.Travel.walks {
		out.Travels = append(out.Travels, savedTravel{to, slices.Clone(ways)})
	}
	slices.SortFunc(out.Travels, func(a, b savedTravel) int { return slices.Compare(a.To[:], b.To[:]) })
	return out
}

func (l *Loader) delegation(all *Saved) {
	s, saved := l.Sim, all.Delegation
	s.Delegation.everyone, s.Delegation.issued = saved.Everyone, saved.Issued
	for r, timeout := range saved.Timeouts {
		s.Delegation.timeouts[l.Present(r)] = timeout
	}
	for _, t := range saved.Travels {
		for _, w := range t.Ways {
			w.Detour = min(max(w.Detour, 0), model.Limit)
			s.Travel.keep(t.To, w)
		}
	}
	for _, e := range saved.Steps {
		l.step(e)
	}
}

func (l *Loader) step(saved savedStep) {
	s, j := l.Sim, &Job{Step: saved.Step, deadline: saved.Deadline, busy: len(saved.Legs) == 0}
	if saved.To == nil {
		j.Act, j.Ref = l.act(saved.savedAct)
	} else {
		j.Act, j.to = Act{Service: Walk, Side: l.Present(saved.Side)}, *saved.To
		j.Ref = ActionRef{Service: Walk, Action: Walk.Action, Target: saved.Ref.Target}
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
