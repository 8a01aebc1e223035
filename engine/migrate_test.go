package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func parseRules(t *testing.T, text string) *world.File {
	t.Helper()
	file, err := world.Parse("new.yaml", []byte("kbd: 1\n"+strings.TrimPrefix(text, "kbd: 1\n")))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// revised replaces pairs of an old text and a new one, each of which has to be there.
func revised(t *testing.T, text string, pairs ...string) string {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("the rules lack %q", pairs[i])
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// migrated gives the new world by way of a save, and checks the report and that
// the old world is as it was.
func (g *game) migrated(text string, how engine.MigrationOptions, changes ...string) *game {
	g.t.Helper()
	before := save(g.t, g.World)
	next, report, err := g.Migrate(parseRules(g.t, text), how)
	if err != nil {
		g.t.Fatal(err, report)
	}
	same(g.t, lines(report), strings.Join(changes, "\n"))
	if !bytes.Equal(before, save(g.t, g.World)) {
		g.t.Error("the old world has changed")
	}
	return &game{World: restore(g.t, save(g.t, next)), t: g.t, events: report.Events}
}

func lines(report *engine.MigrationReport) string {
	var list []string
	for _, c := range report.Changes {
		list = append(list, c.String())
	}
	return strings.Join(list, "\n")
}

var lossy = engine.MigrationOptions{AllowLoss: true}

const smithy = `attributes:
  health: {min: 0, max: 100}
  damage: {}
  heat: {unit: °C}
  door: {states: [shut, open]}
classes:
  coin: {}
  water: {unit: l}
  sword: {attributes: {damage: 5}}
  chest: {attributes: [door], services: {lift: {action: open, times: 3, do: ['self.door = "open"']}}}
  smith:
    can: [open]
    attributes: {health: 100, heat: 37}
    inventories: {belt: {class: sword}}
    services: {age: {per: 1s, do: [self.health -= 1]}}
instances:
  ada: {class: smith, inventory: {coin: 3, water: 2, sword: 1}}
  blade: {class: sword, in: ada, into: belt}
  relic: {class: sword, attributes: {damage: 9}}
  box: {class: chest, inventory: {coin: 2}}
relations: [[ada, owns, box]]
`

func smithyInPlay(t *testing.T) *game {
	g := start(t, smithy)
	g.do("ada open box")
	g.send(engine.Command{Type: engine.CommandSet, ID: "ada", Attributes: map[string]any{"heat": 40}},
		engine.Command{Type: engine.CommandSpawn, Class: "sword"})
	g.wait(10)
	return g
}

func TestMigrationFollowsRenames(t *testing.T) {
	renames := engine.Renames{
		Classes: map[string]string{"coin": "gold", "sword": "sabre", "dragon": "wyrm"}, Attributes: map[string]string{"health": "life"},
		States: map[string]string{"door.open": "ajar"}, Services: map[string]string{"chest.lift": "raise"}, Relations: map[string]string{"owns": "has"},
		Inventories: map[string]string{"belt": "sash"}, Instances: map[string]string{"box": "trunk"},
	}
	text := revised(t, smithy, "coin", "gold", "sword", "sabre", "health", "life", "shut, open", "shut, ajar", `"open"`, `"ajar"`,
		"lift", "raise", "owns", "has", "belt", "sash", "box", "trunk")
	g := smithyInPlay(t).migrated(text, engine.MigrationOptions{Renames: renames},
		"renamed attribute health: to life (ada)",
		"renamed attribute lift_times_left: to raise_times_left (box)",
		"renamed class coin: to gold (ada, box)",
		"renamed class sword: to sabre (ada, blade, relic, sword#11)",
		"renamed instance box: to trunk",
		"renamed inventory belt: to sash (blade)",
		"renamed relation owns: to has (ada)",
		"renamed state door.open: to ajar (box)",
		"unused class dragon: the world has none to rename to wyrm")
	g.expect("ada.life == 90", `amount(ada, "gold") == 3`, `trunk.door == "ajar"`, "trunk.raise_times_left == 2",
		`related(ada, "has", trunk)`, `stowed(blade, "sash")`, `is(id("sword#11"), "sabre")`, "time() == 10")
}

func TestMigrationConvertsClampsAndTunes(t *testing.T) {
	text := revised(t, smithy, "unit: °C", "unit: °F", "heat: 37", "heat: 98.6", "unit: l", "unit: ml", "max: 100", "max: 80",
		"health: 100", "health: 80, luck: 7", "damage: 5", "damage: 6", "damage: {}", "damage: {}\n  luck: {}", "shut, open", "open, shut")
	g := smithyInPlay(t).migrated(text, engine.MigrationOptions{},
		"clamped attribute health: down to 80 (ada)",
		"converted attribute heat: from °C to °F (ada)",
		"converted class water: from l to ml (ada)",
		"added attribute luck: at 7 (ada)",
		"tuned attribute damage: to 6 (blade, sword#11)",
		"kept attribute health: it now starts at 80, and those in play keep what they have (ada)")
	g.expect("ada.health == 80", "ada.heat == 104", `amount(ada, "water") == 2000`, "ada.luck == 7",
		"blade.damage == 6", "relic.damage == 9", `box.door == "open"`)
}

func TestMigrationLosesNothingUnasked(t *testing.T) {
	text := `attributes: {health: {states: [well, ill]}, heat: {unit: kg}, damage: {}}
classes: {coin: {}, water: {}, sword: {}, smith: {attributes: [health, heat]}}`
	g := smithyInPlay(t)
	if next, report, err := g.Migrate(parseRules(t, text), engine.MigrationOptions{}); !errors.Is(err, engine.ErrLoss) || next != nil || !report.Loses() {
		t.Fatalf("got %v, %v, %v", next, report, err)
	}
	g = g.migrated(text, lossy,
		"lost attribute damage: the class no longer lists it (relic)",
		"lost attribute health: it was a number and is a state now, so it becomes well (ada)",
		"lost attribute heat: °C can't be converted to kg, so it becomes 0 (ada)",
		"lost class chest: the new rules lack it, so its instances go, with their parts and relations, and drop what they hold (box)",
		"lost class water: it has changed between a thing, a space and a substance, or to a unit of another category, so its holders lose their stock (ada)",
		"dropped attribute damage: the class no longer lists it, and it was at its starting value (blade, sword#11)",
		"dropped inventory belt: what was in it stays with its holder (blade)")
	g.expect("!exists(box)", `count("coin", true) == 5`, "holds(ada, blade)")
	if told := g.told(engine.EventRemoved); !strings.Contains(told, "box") {
		t.Errorf("the game isn't told of the chest:\n%s", told)
	}
}

func TestMigrationRefusesBadRenames(t *testing.T) {
	g := smithyInPlay(t)
	for want, renames := range map[string]engine.Renames{
		`renames: unknown class "swords"; did you mean "sword"?`: {Classes: map[string]string{"coin": "swords"}},
		"damage and health can't both become heat":               {Attributes: map[string]string{"health": "heat", "damage": "heat"}},
		"there is an instance of that name":                      {Instances: map[string]string{"blade": "relic"}},
		`unknown state "opened"`:                                 {States: map[string]string{"open": "opened"}},
		"the relation owns has no new name":                      {Relations: map[string]string{"owns": ""}},
	} {
		_, _, err := g.Migrate(parseRules(t, smithy), engine.MigrationOptions{Renames: renames, AllowLoss: true})
		if _, ok := errors.AsType[world.Problems](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

const forge = `attributes: {armour: {}, work: {}, sparks: {}, booms: {}}
classes:
  smith: {can: [hammer, wear, light], attributes: {armour: 1, work: 0}}
  anvil: {services: {beat: {action: hammer, takes: 10s, do: [actor.work += 1]}}}
  mail: {services: {don: {action: wear, lasts: 20s, during: [actor.armour += 5]}}}
  fire:
    attributes: [sparks, booms]
    services:
      crackle: {every: 6s, do: [self.sparks += 1]}
      fuse: {action: light, do: [{after: 8s, do: [self.booms += 1]}]}
instances: {ada: {class: smith}, anvil: {class: anvil}, mail: {class: mail}, fire: {class: fire}}
`

func forgeInPlay(t *testing.T) *game {
	g := start(t, forge)
	g.do("ada wear mail", "ada light fire", "ada hammer anvil")
	g.wait(2)
	return g
}

// becomesAt checks that a condition comes to hold at just that time.
func (g *game) becomesAt(at time.Duration, condition string) {
	g.t.Helper()
	g.step(at - g.Time() - g.TickLength())
	g.expect("!(" + condition + ")")
	g.step(g.TickLength())
	g.expect(condition)
}

func TestMigrationRetunesWhatIsUnderWay(t *testing.T) {
	text := revised(t, forge, "10s", "4s", "20s", "7s", "+= 5", "+= 8", "armour: 1", "armour: 2", "6s", "3s", "8s, do: [self.booms += 1]", "5s, do: [self.booms += 2]")
	g := forgeInPlay(t).migrated(text, engine.MigrationOptions{},
		"tuned attribute armour: to 2 (ada)",
		"tuned service beat: takes goes from 10s to 4s, also for the timer that is running (ada)",
		"tuned service crackle: every goes from 6s to 3s, also for the timer that is running (fire)",
		"tuned service don: lasts goes from 20s to 7s, also for the timer that is running (ada)",
		"tuned service don: what holds during it is worked out again (ada)",
		"tuned service fuse: after goes from 8s to 5s, also for the timer that is running (fire)")
	g.expect("ada.armour == 10")
	g.becomesAt(3*time.Second, "fire.sparks == 1")
	g.becomesAt(4*time.Second, "ada.work == 1")
	g.becomesAt(5*time.Second, "fire.booms == 2")
	g.becomesAt(7*time.Second, "ada.armour == 2")
}

func TestMigrationKeepsTimeUnderAnotherTick(t *testing.T) {
	for _, tick := range []string{"20ms", "1s"} {
		g := forgeInPlay(t)
		g.wait(0.35)
		g = g.migrated("tick: "+tick+"\n"+forge, engine.MigrationOptions{},
			"converted setting tick: from 100ms to "+tick+"; the time stays, and timers fall due at the next whole tick")
		g.wait(0.65)
		if g.Time() != 3*time.Second && tick == "1s" || g.Time() < 2900*time.Millisecond {
			t.Errorf("with %s the time is %v", tick, g.Time())
		}
		g.becomesAt(6*time.Second, "fire.sparks == 1")
		g.becomesAt(8*time.Second, "fire.booms == 1")
		g.becomesAt(10*time.Second, "ada.work == 1")
		g.becomesAt(20*time.Second, "ada.armour == 1")
	}
}

func TestMigrationEndsWhatHasNoService(t *testing.T) {
	g := forgeInPlay(t).migrated(revised(t, forge, "beat", "pound", "don", "put_on", "crackle", "spit", "fuse", "wick"), lossy,
		"lost service beat: the new rules lack it, so the action under way fails (ada)",
		"lost service don: the new rules lack it, or it no longer lasts, so the use ends (ada)",
		"lost service fuse: the new rules lack it, or it has another number of afters, so the effect that was waiting doesn't happen (fire)",
		"dropped service crackle: the new rules lack it, so it stops (fire)")
	g.wait(20)
	g.expect("ada.armour == 1", "ada.work == 0", "fire.booms == 0", "fire.sparks == 3")
	if g.told(engine.EventFailed) == "" || g.told(engine.EventStopped) == "" {
		t.Errorf("the game isn't told:\n%s", g.told(""))
	}
}

const wadi = `attributes: {thirst: {min: 0, max: 100}}
classes:
  well: {services: {draw: {action: drink, slots: 1, do: [actor.thirst -= 60]}}}
  spring: {services: {sip: {action: drink, cost: 50, do: [actor.thirst -= 60]}}}
  nomad: {can: [drink], attributes: {thirst: 70}, goals: [quench]}
  camel: {can: [drink], attributes: {thirst: 70}}
  goat: {can: [drink], attributes: {thirst: 70}}
goals: {quench: {when: actor.thirst > 50, want: actor.thirst <= 20}}
instances:
  ada: {class: nomad}
  bo: {class: camel}
  cy: {class: goat}
  well: {class: well, at: [20, 0, 0]}
  spring: {class: spring, at: [-5, 0, 0]}
`

func TestAgentsPlanAgainAfterAMigration(t *testing.T) {
	g := start(t, wadi)
	g.send(engine.Command{Type: engine.CommandPursue, Actor: "cy", Goal: "actor.thirst < 30"})
	g.wait(1)
	text := revised(t, wadi, "cost: 50", "cost: 1", "quench", "slake", "thirst", "dry", "camel: {", "camel: {goals: [slake], ")
	renames := engine.Renames{Goals: map[string]string{"quench": "slake"}, Attributes: map[string]string{"thirst": "dry"}}
	g = g.migrated(text, engine.MigrationOptions{Renames: renames},
		"renamed attribute thirst: to dry (ada, bo, cy)",
		"renamed goal quench: to slake (ada)",
		"restarted goal actor.thirst < 30: it is planned for again (cy)",
		"restarted goal quench: it is planned for again (ada)")
	g.wait(7)
	g.expect("ada.dry == 10", "bo.dry == 10", "cy.dry == 10", "distance(ada, spring) == 0")
}

const yard = `attributes: {oil: {}, lit: {default: false}}
classes:
  wheel: {}
  seed: {}
  cart: {parts: {wheel: 2}}
  lamp: {attributes: [oil, lit], services: {glow: {when: beacon.lit, do: [self.lit = true]}}}
  weed: {}
instances:
  cart: {class: cart, inventory: {seed: 2}}
  beacon: {class: lamp, attributes: {oil: 1}, services: {burn: {every: 1s, do: [self.oil += 1]}}}
  spare: {class: lamp, at: [1, 0, 0], attributes: {oil: 4}}
  junk: {class: weed}
  weeds: {class: weed, scatter: {count: 3, radius: 5}}
relations: [[cart, carries, spare]]
`

func TestMigrationAddsWhatTheLevelGains(t *testing.T) {
	g := start(t, yard)
	g.send(engine.Command{Type: engine.CommandRemove, ID: "junk"})
	text := revised(t, yard, "wheel: 2", "wheel: 4", "seed: {}", "seed: {attributes: [oil], services: {grow: {every: 1s, do: [self.oil += 1]}}}",
		"[1, 0, 0]", "[9, 0, 0]", "relations: [", "  torch: {class: lamp, in: cart}\nrelations: [[torch, lights, cart], ")
	g = g.migrated(text, engine.MigrationOptions{},
		"added instance lamp: from the level (torch)", "added part wheel: 2 more (cart)", "added relation lights: from the level (torch)")
	g.wait(2)
	g.expect("complete(cart)", "holds(cart, torch)", `related(torch, "lights", cart)`, "!exists(junk)", `count("weed", true) == 3`,
		`count("seed", it.oil == 2) == 2`, "distance(spare, cart) == 1")
	g.send(engine.Command{Type: engine.CommandRemove, ID: "torch"})
	g.migrated(text, engine.MigrationOptions{}).expect("!exists(torch)")
}

func TestMigrationFollowsEditsToTheLevel(t *testing.T) {
	g := start(t, yard)
	g.wait(2)
	text := revised(t, yard, "[1, 0, 0], attributes: {oil: 4}", "[9, 0, 0], attributes: {oil: 6}", "  junk: {class: weed}\n", "", "[[cart, carries, spare]]", "[[spare, near, cart]]")
	g = g.migrated(text, engine.MigrationOptions{Previous: parseRules(t, yard)},
		"added relation near: from the level (spare)",
		"dropped instance junk: it was deleted from the level",
		"dropped relation carries: it was deleted from the level (cart)",
		"tuned attribute oil: to 6 (spare)",
		"tuned instance spare: it was moved in the level")
	g.expect("distance(spare, cart) == 9", "spare.oil == 6", "beacon.oil == 3", "!exists(junk)", `related(spare, "near", cart)`)
	g.migrated(yard, engine.MigrationOptions{Previous: parseRules(t, text)},
		"added instance weed: from the level (junk)",
		"added relation carries: from the level (cart)",
		"dropped relation near: it was deleted from the level (spare)",
		"tuned attribute oil: to 4 (spare)",
		"tuned instance spare: it was moved in the level").expect("exists(junk)")
}

func TestALibraryMigratesWithoutItsLevel(t *testing.T) {
	library, _, _ := strings.Cut(yard, "instances:")
	g := start(t, yard)
	g.wait(2)
	next := g.migrated(revised(t, library, "beacon.lit", "spare.oil > 3"), engine.MigrationOptions{})
	next.wait(1)
	next.expect("beacon.oil == 4", "beacon.lit")

	how := engine.MigrationOptions{Renames: engine.Renames{Attributes: map[string]string{"oil": "fuel"}}, AllowLoss: true}
	_, report, err := g.Migrate(parseRules(t, revised(t, library, "oil", "fuel")), how)
	if want := `lost instance beacon: its own services, material, layers and extent don't fit the new rules: unknown attribute "oil"`; err != nil || !strings.Contains(lines(report), want) {
		t.Errorf("got %v, %v", report, err)
	}
}

func ExampleWorld_Migrate() {
	parse := func(text string) *world.File {
		file, _ := world.Parse("rules", []byte("kbd: 1\ninstances: {pot: {class: pot}}\n"+text))
		return file
	}
	w, _ := engine.New(parse("attributes: {heat: {unit: °C}}\nclasses: {pot: {attributes: {heat: 100}}}"), engine.Options{})

	newer := parse("attributes: {warmth: {unit: °F}}\nclasses: {pot: {attributes: {warmth: 212}}}")
	w, report, _ := w.Migrate(newer, engine.MigrationOptions{Renames: engine.Renames{Attributes: map[string]string{"heat": "warmth"}}})
	pot, _ := w.Instance("pot")
	fmt.Println(report.Changes, pot.Attributes)
	// Output: [converted attribute heat: from °C to °F (pot) renamed attribute heat: to warmth (pot)] map[warmth:212]
}
