package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
)

// performers lists who has performed an action on what, in order.
func (g *game) performers(action string) string {
	var list []string
	for _, e := range g.events {
		if e.Type == engine.EventPerformed && e.Action == action {
			list = append(list, e.Actor+" "+e.Target)
		}
	}
	return strings.Join(list, ", ")
}

func (g *game) count(kind engine.EventType) (n int) {
	for _, e := range g.events {
		if e.Type == kind {
			n++
		}
	}
	return n
}

// waitWithSaves is wait that saves and loads the world every second.
func (g *game) waitWithSaves(seconds int) {
	for range seconds {
		g.wait(1)
		g.reload()
	}
}

const bakery = `
attributes: {fed: {default: false}}
classes:
  bun:
    %s
    services: {eat: {action: eat, when: 'holds(actor, self)', do: [actor.fed = true, {destroy: self}]}}
  till:
    inventory: {bun: %d}
    services: {sell: {action: buy, takes: 2s, do: [{supply: bun, to: actor}]}}
  buyer: {can: [buy, eat], attributes: [fed], goals: [lunch]}
goals: {lunch: {want: actor.fed}}
instances:
  till: {class: till}
  far: {class: buyer, at: [14, 0, 0]}
  mid: {class: buyer, at: [7, 0, 0]}
  near: {class: buyer, at: [1, 0, 0]}
`

func TestBuyersShareAShopsStock(t *testing.T) {
	for _, kind := range []string{"stacks: true", "stacks: false"} {
		g := start(t, fmt.Sprintf(bakery, kind, 3))
		g.waitWithSaves(15)
		same(t, g.performers("buy"), "near till, mid till, far till")
		g.expect("near.fed", "mid.fed", "far.fed")
		same(t, fmt.Sprint(g.count(engine.EventPlanned), g.count(engine.EventGoalBlocked)), "3 0")
	}
}

func TestNobodySetsOutForStockThatIsClaimed(t *testing.T) {
	g := start(t, fmt.Sprintf(bakery, "stacks: true", 2))
	g.waitWithSaves(1)
	same(t, fmt.Sprint(g.mind("far").Claims), "[{till  bun 1}]")
	same(t, g.life("near"), "blocked:lunch")
	g.send(engine.Command{Type: engine.CommandControl, Actor: "far"})
	g.waitWithSaves(10)
	g.expect("near.fed", "mid.fed", "!far.fed")
}

func TestSlotsOfAnObjectAreSharedAndGoInTurn(t *testing.T) {
	g := start(t, `
attributes: {clean: {default: false}, due: {default: false}}
classes:
  cubicle:
    slots: 1
    services:
      bathe: {action: bathe, takes: 5s, do: [actor.clean = true]}
      shower: {action: shower, takes: 5s, do: [actor.clean = true]}
  person: {attributes: [clean, due], goals: [wash]}
  bather: {is: [person], can: [bathe]}
  runner: {is: [person], can: [shower]}
goals: {wash: {when: actor.due, want: actor.clean}}
instances:
  cubicle: {class: cubicle}
  last: {class: bather}
  third: {class: runner}
  second: {class: runner}
  first: {class: bather}
`)
	for _, id := range []string{"first", "second", "third", "last"} {
		g.send(set(id, "due", true))
		g.waitWithSaves(1)
	}
	g.waitWithSaves(20)
	var done []int64
	for _, id := range []string{"first", "second", "third", "last"} {
		done = append(done, g.when(id, engine.EventGoalMet)...)
	}
	if len(done) != 4 || done[1] < done[0]+50 || done[2] < done[1]+50 || done[3] < done[2]+50 {
		t.Errorf("they finished at %v:\n%s", done, g.told(""))
	}
}

func TestAMatchIsForAsManyAgentsAsItsGoalSays(t *testing.T) {
	for agents, want := range map[string]int{"1": 1, "2": 2, "all": 4} {
		g := start(t, `
attributes: {flames: {default: 40, min: 0}}
classes:
  blaze: {attributes: [flames], services: {douse: {action: douse, takes: 20s, do: [self.flames = 0]}}}
  neighbour: {can: [douse], goals: [put_out]}
goals: {put_out: {for: {fire: blaze}, agents: `+agents+`, want: fire.flames == 0}}
instances:
  barn: {class: blaze}
  folk: {class: neighbour, grid: {count: [4, 1, 1], spacing: [2, 0, 0]}}
`)
		g.waitWithSaves(5)
		if got := g.count(engine.EventPlanned); got != want {
			t.Errorf("with agents: %s, %d came", agents, got)
		}
	}
}

func TestAPlanForAMatchIsAboutThatMatch(t *testing.T) {
	g := start(t, `
attributes: {lonely: {default: true}, charm: {default: 0}}
classes:
  listener: {attributes: [charm], services: {chat: {action: talk, do: [actor.lonely = false]}}}
  talker: {attributes: [lonely], can: [talk], goals: [talk]}
goals: {talk: {for: {other: listener}, want: '!actor.lonely', priority: other.charm}}
instances:
  ann: {class: talker}
  bore: {class: listener, at: [1, 0, 0]}
  kay: {class: listener, at: [9, 0, 0], attributes: {charm: 5}}
`)
	g.wait(10)
	same(t, g.performers("talk"), "ann kay")
}

func TestWorkGoesOnWhenAnotherHasDoneItsShare(t *testing.T) {
	g := start(t, `
classes:
  log: {}
  feller: {can: [fell, stack], goals: [lay_in]}
  wood: {services: {fell: {action: fell, takes: 10s, do: [{create: log}]}}}
  pile: {services: {stack: {action: stack, demands: [{class: log}]}}}
goals: {lay_in: {when: 'amount(pile, "log") < 50', want: 'amount(pile, "log") > was(amount(pile, "log"))'}}
instances:
  wood: {class: wood}
  pile: {class: pile}
  early: {class: feller}
  late: {class: feller, at: [7, 0, 0]}
`)
	g.waitWithSaves(30)
	same(t, g.told(engine.EventFailed), "")
	g.expect(`amount(pile, "log") == 4`)
}

func TestThoseWithNoPlanSaySoOnceAndAllGetTheirTurn(t *testing.T) {
	g := start(t, `
attributes: {wet: {default: false}, flows: {default: false}}
classes:
  spring: {attributes: [flows], services: {drink: {action: drink, when: self.flows, do: [actor.wet = true]}}}
  pilgrim: {attributes: [wet], can: [drink], goals: [drink]}
goals: {drink: {want: actor.wet}}
instances:
  spring: {class: spring}
  pilgrims: {class: pilgrim, grid: {count: [20, 15, 1], spacing: [0.2, 0.2, 0]}}
`)
	g.wait(200)
	g.reload()
	same(t, fmt.Sprint(g.count(engine.EventGoalBlocked)), "300")
	g.send(set("spring", "flows", true))
	g.wait(40)
	g.expect(`all("pilgrim", it.wet)`)
}

func TestTheOneThingThatWorksIsFoundAmongMany(t *testing.T) {
	g := start(t, `
attributes: {wet: {default: false}, flows: {default: false}}
classes:
  tap: {attributes: [flows], services: {drink: {action: drink, when: self.flows, do: [actor.wet = true]}}}
  pilgrim: {attributes: [wet], can: [drink], goals: [drink]}
goals: {drink: {want: actor.wet}}
instances:
  dry: {class: tap, grid: {count: [30, 30, 1], spacing: [1, 1, 0]}}
  good: {class: tap, at: [40, 40, 0], attributes: {flows: true}}
  ann: {class: pilgrim}
`)
	g.wait(45)
	same(t, g.performers("drink"), "ann good")
}

func TestADinerFindsTheOneSeatWithFoodInReach(t *testing.T) {
	g := start(t, `
attributes: {seated: {default: false}, fed: {default: false}}
classes:
  stool: {services: {sit: {action: sit, slots: 1, lasts: until_stopped, during: [actor.seated = true]}}}
  dish: {services: {dine: {action: eat, when: actor.seated, reach: 1, do: [actor.fed = true, {destroy: self}]}}}
  diner: {attributes: [seated, fed], can: [sit, eat], goals: [dine]}
goals: {dine: {want: actor.fed}}
instances:
  stools: {class: stool, at: [0, 3, 0], grid: {count: [20, 20, 1], spacing: [1, 1, 0]}}
  dishes: {class: dish, at: [0, -9, 0], grid: {count: [10, 6, 1], spacing: [1, 1, 0]}}
  stool: {class: stool, at: [-30, 0, 0]}
  dish: {class: dish, at: [-30.5, 0, 0]}
  ann: {class: diner}
`)
	g.wait(25)
	same(t, g.life("ann"), "sit stool, eat dish, met:dine")
}

func TestCustomersWaitAtNearCountersRatherThanWalkFar(t *testing.T) {
	g := start(t, `
attributes: {served: {default: false}}
classes:
  counter: {services: {serve: {action: order, slots: 1, takes: 2s, do: [actor.served = true]}}}
  customer: {attributes: [served], can: [order], goals: [order]}
goals: {order: {want: actor.served}}
instances:
  near: {class: counter, grid: {count: [3, 1, 1], spacing: [1, 0, 0]}}
  far: {class: counter, at: [500, 0, 0], grid: {count: [9, 1, 1], spacing: [1, 0, 0]}}
  line: {class: customer, at: [0, 1, 0], grid: {count: [3, 4, 1], spacing: [1, 0.2, 0]}}
`)
	g.waitWithSaves(25)
	g.expect(`all("customer", it.served)`)
}

func TestWhatAnAgentHoldsSetsItApartFromThoseWithNoPlan(t *testing.T) {
	text := `
attributes: {code: {}, inside: {default: false}}
classes:
  pass: {attributes: [code]}
  gate: {services: {enter: {action: enter, with: pass, when: tool.code == 7, do: [actor.inside = true]}}}
  visitor: {attributes: [inside], can: [enter], goals: [enter]}
goals: {enter: {want: actor.inside}}
instances:
  gate: {class: gate}
`
	for i := range 30 {
		text += fmt.Sprintf("  v%d: {class: visitor}\n  p%d: {class: pass, in: v%d, attributes: {code: %d}}\n", i, i, i, 7*(i/29))
	}
	g := start(t, text)
	g.wait(0.5)
	same(t, g.performers("enter"), "v29 gate")
}

func TestOneUrgentJobAmongManyComesFirst(t *testing.T) {
	g := start(t, `
attributes: {hurt: {default: 10, min: 0}}
classes:
  patient: {attributes: [hurt], services: {treat: {action: treat, takes: 3s, do: [self.hurt = 0]}}}
  medic: {can: [treat], goals: [treat]}
goals: {treat: {for: {p: patient}, want: p.hurt == 0, priority: p.hurt}}
instances:
  ward: {class: patient, grid: {count: [20, 15, 1], spacing: [0.5, 0.5, 0]}}
  worst: {class: patient, at: [0, 14, 0], attributes: {hurt: 99}}
  medic: {class: medic}
`)
	g.waitWithSaves(14)
	same(t, g.performers("treat"), "medic worst")
}

func TestWhoNeedsTwoSlotsGetsBoth(t *testing.T) {
	g := start(t, `
attributes: {soaked: {}, dried: {}}
classes:
  tub: {services: {soak: {action: soak, slots: 1, takes: 5s, do: [actor.soaked += 1]}}}
  rack: {services: {dry: {action: dry, slots: 1, takes: 7s, do: [actor.dried += 1]}}}
  guest: {attributes: [soaked, dried], can: [soak, dry]}
  soaker: {is: [guest], goals: [soak]}
  drier: {is: [guest], goals: [dry]}
  bather: {is: [guest], goals: [both]}
goals:
  soak: {want: actor.soaked > was(actor.soaked)}
  dry: {want: actor.dried > was(actor.dried)}
  both: {want: actor.soaked > 0 && actor.dried > 0}
instances:
  tub: {class: tub}
  rack: {class: rack}
  soakers: {class: soaker, grid: {count: [2, 1, 1], spacing: [1, 0, 0]}}
  driers: {class: drier, grid: {count: [2, 1, 1], spacing: [1, 0, 0]}}
  bo: {class: bather}
`)
	g.waitWithSaves(60)
	g.expect("bo.soaked > 0 && bo.dried > 0")
}

func TestAGoalForPairsNeedsNoListOfThem(t *testing.T) {
	g := start(t, `
attributes: {warm: {default: false}}
classes:
  rock: {attributes: [warm], services: {rub: {action: rub, takes: 1s, do: [self.warm = true]}}}
  hermit: {can: [rub], goals: [pair]}
goals: {pair: {for: {a: rock, b: rock}, when: 'a != b && distance(a, b) < 1.2', want: a.warm && b.warm}}
instances:
  rocks: {class: rock, grid: {count: [70, 70, 1], spacing: [1, 1, 0]}}
  hermit: {class: hermit}
`)
	g.wait(10)
	g.reload()
	g.wait(10)
	g.expect(`count("rock", it.warm) >= 8`)
}

func TestCustomersLineUpSoThatTheCounterIsNeverIdle(t *testing.T) {
	g := start(t, `
attributes: {served: {default: false}}
classes:
  counter: {services: {serve: {action: order, slots: 1, takes: 2s, do: [actor.served = true]}}}
  customer: {attributes: [served], can: [order], goals: [order]}
goals: {order: {want: actor.served}}
instances:
  counter: {class: counter}
  line: {class: customer, at: [14, 0, 0], grid: {count: [1, 6, 1], spacing: [0, 0.5, 0]}}
`)
	g.waitWithSaves(26) // One walk of 10 s, and six turns.
	g.expect(`all("customer", it.served)`)
}

func TestAJobGoesToTheNearestOfManyWhoAreFree(t *testing.T) {
	for at, nearest := range map[float64]string{41: "near", 900: "far"} {
		g := start(t, `
classes:
  spill: {services: {mop: {action: mop, do: [{destroy: self}]}}}
  janitor: {can: [mop], goals: [mop]}
goals: {mop: {for: {s: spill}, want: '!exists(s)'}}
instances:
  staff: {class: janitor, scatter: {count: 300, radius: 30}}
  near: {class: janitor, at: [40, 0, 0]}
  far: {class: janitor, at: [899, 0, 0]}
`)
		g.wait(1)
		g.send(engine.Command{Type: engine.CommandSpawn, ID: "spill", Class: "spill", At: []float64{at, 0, 0}})
		g.waitWithSaves(2)
		same(t, g.performers("mop"), nearest+" spill")
	}
}

func TestAHaulerPassesOverFullRacks(t *testing.T) {
	g := start(t, `
classes:
  box: {services: {take: {action: take, do: [{move: self, to: actor}]}}}
  rack: {capacity: 1, services: {stow: {action: stow, with: box, do: [{move: tool, to: self}]}}}
  hauler: {can: [take, stow], goals: [haul]}
goals: {haul: {for: {b: box}, when: 'is(holder(b), "space")', want: 'any("rack", holds(it, b))'}}
instances:
  ada: {class: hauler}
  parcel: {class: box}
  full: {class: rack, inventory: {box: 1}, scatter: {count: 300, radius: 10}}
  empty: {class: rack, at: [14, 0, 0]}
`)
	g.wait(12)
	g.expect("holds(empty, parcel)")
}

func TestBuyersEatWhicheverKindAShopHandsOut(t *testing.T) {
	g := start(t, `
attributes: {fed: {default: false}}
classes:
  food: {services: {eat: {action: eat, when: 'holds(actor, self)', do: [actor.fed = true, {destroy: self}]}}}
  bun: {is: [food]}
  pie: {is: [food]}
  tart: {is: [food]}
  till: {inventory: {tart: 2, pie: 1, bun: 1}, services: {sell: {action: buy, takes: 2s, do: [{supply: food, to: actor}]}}}
  buyer: {can: [buy, eat], attributes: [fed], goals: [lunch]}
goals: {lunch: {want: actor.fed}}
instances:
  till: {class: till}
  queue: {class: buyer, at: [3, 0, 0], grid: {count: [4, 1, 1], spacing: [4, 0, 0]}}
`)
	g.waitWithSaves(20)
	g.expect(`all("buyer", it.fed)`)
	same(t, fmt.Sprint(g.count(engine.EventPlanned), g.count(engine.EventGoalBlocked)), "4 0")
}

func TestOnlyOneSetsOutForWhatIsYetToBeBaked(t *testing.T) {
	g := start(t, `
attributes: {fed: {default: false}}
classes:
  bun: {services: {eat: {action: eat, when: 'holds(actor, self)', do: [actor.fed = true, {destroy: self}]}}}
  till:
    services:
      bake: {every: 10s, do: [{create: bun, to: self}]}
      sell: {action: buy, takes: 1s, do: [{supply: bun, to: actor}]}
  buyer: {can: [buy, eat], attributes: [fed], goals: [lunch]}
goals: {lunch: {want: actor.fed}}
instances:
  till: {class: till}
  queue: {class: buyer, at: [1, 0, 0], grid: {count: [3, 1, 1], spacing: [1, 0, 0]}}
`)
	g.waitWithSaves(5)
	same(t, fmt.Sprint(g.count(engine.EventPlanned)), "1")
	g.waitWithSaves(40)
	g.expect(`all("buyer", it.fed)`)
	same(t, fmt.Sprint(g.count(engine.EventPlanned), g.count(engine.EventFailed)), "3 0")
}
