package ground

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/planner"
)

func TestPlansMakeRoom(t *testing.T) {
	expectPlans(t, `kbd: 1
classes:
  item:
    services:
      take: {action: take, do: [{move: self, to: actor}]}
      drop: {action: drop, when: 'holds(actor, self)', do: [{move: self, to: space(actor)}]}
  rock: {is: [item]}
  gem: {is: [item]}
  log: {}
  pile: {services: {lift: {action: take, do: [{create: log, to: actor}]}}}
  shed: {services: {stack: {action: put, demands: [{class: log}]}}}
  water: {unit: l}
  bucket: {capacity: 5 l}
  well: {services: {draw: {action: take, do: [{create: water, quantity: 5 l, to: bucket}]}}}
  trough: {services: {pour: {action: put, do: [{supply: water, quantity: 5 l, from: bucket, to: self}]}}}
  person: {can: [take, drop, put], capacity: 1}
instances:
  ada: {class: person}
  rock: {class: rock, in: ada}
  bucket: {class: bucket}
  gem: {class: gem, at: [2, 0, 0]}
  pile: {class: pile, at: [0, 1, 0]}
  shed: {class: shed, at: [0, 5, 0]}
  well: {class: well, at: [-1, 0, 0]}
  trough: {class: trough, at: [-3, 0, 0]}
`, [][2]string{
		{"holds(actor, gem)", "4: drop rock, take gem"},
		{`amount(shed, "log") >= 2`, "18: drop rock, take pile, put shed, take pile, put shed"},
		{`amount(trough, "water") >= 10 l`, "11: take well, put trough, take well, put trough"},
		{"holds(actor, gem) && holds(actor, rock)", "unreachable: room in ada"},
		{`amount(bucket, "water") >= 6 l`, "unreachable: room in bucket"},
	})
}

func TestNothingIsProvedThatAShiftCouldRefute(t *testing.T) {
	const world = `kbd: 1
attributes: {up: {default: false}, won: {default: false}}
classes:
  pad: {services: {jump: {action: use, do: [{shift: actor, offset: [98, 0, 0]}]}}}
  flag: {attributes: [up, won], services: {raise: {action: use, do: [self.up = true]}}}
  crate: {services: {push: {action: use, do: [{shift: self, offset: [1, 0, 0]}]}}}
  chest: {services: {shake: {action: use, do: [{shift: gem, offset: [1, 0, 0]}]}}}
  gem: {services: {take: {action: use, do: [{move: self, to: actor}]}}}
  person: {can: [use]}
instances:
  ada: {class: person}
  pad: {class: pad, at: [1, 0, 0]}
  flag: {class: flag, at: [100, 0, 0]}
  crate: {class: crate, at: [98, 0, 0]}
  chest: {class: chest, at: [0, -3, 0]}
  gem: {class: gem, in: chest}
`
	expectPlans(t, world, [][2]string{
		{"flag.up", "about 101: use flag"},
		{"distance(crate, flag) < 1", "unsupported: following where the service push shifts things to"},
		{"holds(actor, gem)", "unsupported: gem in ada's inventory; following where the service shake shifts things to"},
		{"flag.won", "unreachable: flag.won == true"},
	})
}

const sauna = `kbd: 1
attributes: {heat: {max: 1000}}
classes:
  bench: {services: {sit: {action: sit, slots: 1, lasts: until_stopped, per: 1s, do: [actor.heat += 1 + actor.heat / 100000]}}}
  person: {can: [sit], attributes: [heat]}
instances:
  ada: {class: person}
  bob: {class: person}
  bench: {class: bench}
`

func TestAWaitMayTurnOutLongerThanThePatienceButNotWithoutEnd(t *testing.T) {
	for goal, found := range map[string]bool{"actor.heat >= 180": true, "actor.heat >= 300": false} {
		s, r := load(t, sauna, goal)
		r.Agent, r.MaxWait, r.Options.Nodes = true, 1200, 10_000
		plan := New(s).Plan(t.Context(), r)
		got := summary(s, plan)
		if plan.Found != found || !found && (plan.Reason != planner.Unsupported || !strings.Contains(plan.Sentence(), "of bench takes too long")) {
			t.Errorf("%s: %s", goal, got)
		}
	}
}

func TestASlotThatIsTakenIsNamed(t *testing.T) {
	s, r := load(t, sauna, "actor.heat >= 10")
	bench := s.Lookup("bench")
	for job := s.Jobs.Begin(sim.Act{Actor: s.Lookup("bob"), Target: bench, Service: s.Class(bench).Services[0]}); !job.Done; {
		s.Tick()
	}
	if got := summary(s, New(s).Plan(t.Context(), r)); got != "unreachable: a free slot of bench" {
		t.Error(got)
	}
}

// Room is there at the start, but not once the key and the axe have been fetched.
func TestAnAgentPutsDownWhatItHasFetchedAndMakesSeveralTrips(t *testing.T) {
	s, r := load(t, `kbd: 1
attributes: {open: {default: false}}
classes:
  item:
    services:
      take: {action: take, do: [{move: self, to: actor}]}
      drop: {action: drop, when: 'holds(actor, self)', do: [{move: self, to: space(actor)}]}
  key: {is: [item]}
  axe: {is: [item]}
  log: {is: [item]}
  tree: {services: {chop: {action: chop, with: axe, do: [{create: log, to: actor}]}}}
  shed: {services: {stack: {action: put, demands: [{class: log}]}}}
  door: {attributes: [open], passable: self.open, services: {unlock: {action: unlock, with: key, do: [self.open = true]}}}
  person: {can: [take, drop, chop, put, unlock], capacity: 2}
instances:
  yard: {class: space}
  wood: {class: space}
  ada: {class: person, in: yard}
  key: {class: key, in: yard, at: [1, 2, 0]}
  axe: {class: axe, in: yard, at: [2, 2, 0]}
  door: {class: door, joins: [yard, wood], at: [5, 0, 0]}
  tree: {class: tree, in: wood, at: [10, 0, 0]}
  shed: {class: shed, in: yard, at: [0, -4, 0]}
`, `amount(shed, "log") >= 3`)
	r.Agent, r.Options.Nodes = true, 10_000
	plan := New(s).Plan(t.Context(), r)
	if !plan.Found || len(plan.Steps) > 12 {
		t.Fatal(summary(s, plan))
	}
	if err := carryOut(s, r, plan); err != nil {
		t.Error(err)
	}
}
