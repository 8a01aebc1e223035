package ground

import (
	"testing"

	"github.com/kbd/kbd/engine/internal/model"
)

const fairground = `
kbd: 1
attributes: {hunger: {max: 100, default: 80}, warmth: {max: 100}, fun: {max: 100}, shut: {default: true}, on: {default: false}}
classes:
  loose: {services: {take: {action: take, do: [{move: self, to: actor}]}}}
  bun:
    is: [loose]
    services: {eat: {action: eat, do: [actor.hunger -= 40, {destroy: self}]}}
  stall: {inventory: {bun: 50}, services: {sell: {action: buy, do: [{supply: bun, to: actor}]}}}
  hamper:
    inventory: {bun: 9}
    attributes: [shut]
    exposed: '!self.shut'
    services: {open: {action: open, when: self.shut, do: [self.shut = false]}}
  ball: {is: [loose]}
  hoop: {services: {shoot: {action: play, with: ball, do: [actor.fun += 30]}}}
  swing: {services: {swing: {action: play, slots: 1, do: [actor.fun += 30]}}}
  radio:
    attributes: [on]
    services:
      switch: {action: switch, do: [self.on = true]}
      listen: {action: play, when: self.on, do: [actor.fun += 30]}
  tub: {services: {soak: {action: bathe, slots: 1, lasts: until_stopped, per: 1s, do: [actor.warmth += 5]}}}
  goat: {services: {feed: {action: feed, with: bun, do: [{move: tool, to: self}]}}}
  visitor: {can: [take, eat, buy, open, play, switch, bathe, feed], attributes: [hunger, warmth, fun]}
instances:
  ada: {class: visitor}
  billy: {class: goat, at: [3, 3, 0]}
  visitor: {class: visitor, scatter: {count: 200, radius: 40}}
  holder: {class: visitor, inventory: {bun: 1, ball: 1}, scatter: {count: 40, radius: 40}}
  bun: {class: bun, scatter: {count: 60, radius: 40}}
  stall: {class: stall, scatter: {count: 6, radius: 40}}
  hamper: {class: hamper, scatter: {count: 10, radius: 40}}
  ball: {class: ball, scatter: {count: 40, radius: 40}}
  hoop: {class: hoop, scatter: {count: 20, radius: 40}}
  swing: {class: swing, scatter: {count: 20, radius: 40}}
  radio: {class: radio, scatter: {count: 10, radius: 40}}
  tub: {class: tub, scatter: {count: 30, radius: 40}}
`

func TestReusedPlansAreAboutAsGoodAsSearchedOnes(t *testing.T) {
	for _, goal := range []string{"actor.hunger < was(actor.hunger)", "actor.fun >= 30", "actor.warmth >= was(actor.warmth) + 20", `amount(billy, "bun") >= 1`} {
		s, r := load(t, fairground, goal)
		p, cache := New(s), new(PlanCache)
		r.Agent = true
		var reused int
		var cost, searchedCost model.Value
		actors := s.Members(s.Model.Classes.Get("visitor"))
		for _, actor := range actors {
			r.Env.Roles[model.Actor], r.Env.Past = actor, nil
			s.Remember(r.Want, &r.Env)
			searched := p.Plan(t.Context(), r)
			plan, _ := p.Reuse(cache, r)
			if plan == nil {
				cache.Learn(searched)
				continue
			}
			if reused++; plan.Cost > searched.Cost+maxLoss || !plan.StillWorks(0) {
				t.Errorf("%s: %s reuses %s, and would have found %s", goal, s.ID(actor), summary(s, plan), summary(s, searched))
			}
			if len(s.Held(actor, nil)) > 0 && plan.Steps[0].Service.Name == "take" {
				t.Errorf("%s: %s fetches what it holds already: %s", goal, s.ID(actor), summary(s, plan))
			}
			cost, searchedCost = cost+plan.Cost, searchedCost+searched.Cost
		}
		t.Log(goal, reused, cost, searchedCost)
		if reused < len(actors)/2 || cost > searchedCost*21/20 {
			t.Errorf("%s: %d of %d plans were reused, at a cost of %v where searches come to %v", goal, reused, len(actors), cost, searchedCost)
		}
	}
}
