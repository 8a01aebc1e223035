package process

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// fastForward works out which processes go on for those involved, as running(…) tells.
func (ph *System) fastForward(active []sim.ActiveService, involved []state.Handle) {
	s := ph.sim
	var going []runningKey
	for _, r := range active {
		p := r.Service.Process
		if p == nil || !s.Exists(r.Owner) {
			continue
		}
		env := r.Env()
		if len(p.Participants) == 1 {
			if ok, _ := s.Holds(p.Condition, env); ok {
				going = append(going, runningKey{r.Owner, p.Name})
			}
			continue
		}
		each, holder := p.Do[0], state.Handle(0)
		if p.Held {
			holder = r.Owner
		}
		members, _, _ := s.Effects.MembersFor(each, holder, sim.EffectContext{Service: r.Service, Env: env}) // A fault leaves none.
		for _, env.Roles[each.Member] = range members {
			if ok, _ := s.Holds(cmp.Or(each.Where, r.Service.When), env); ok {
				going = append(going, runningKey{r.Owner, p.Name}, runningKey{env.Roles[each.Member], p.Name})
			}
		}
	}
	running := ph.running
	for _, h := range involved {
		for _, p := range s.Model.Processes.All {
			key := runningKey{h, p.Name}
			if old, now := running[key], slices.Contains(going, key); now != (old > 0) {
				running[key] = int(model.Bool(now))
				s.Undo.OnUndo(func() {
					if running[key] = old; old == 0 {
						delete(running, key)
					}
				})
			}
		}
	}
}
