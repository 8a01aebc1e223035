package engine_test

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
)

// scenario starts the world of fixtures/services with that number.
func scenario(t *testing.T, number int) *game {
	t.Helper()
	names, _ := fs.Glob(fixtures.FS, fmt.Sprintf("services/%02d-*.yaml", number))
	data, err := fixtures.FS.ReadFile(names[0])
	if err != nil {
		t.Fatal(err)
	}
	return start(t, strings.Replace(string(data), "kbd: 1\n", "", 1))
}

func set(id, attribute string, value any) engine.Command {
	return engine.Command{Type: engine.CommandSet, ID: id, Attributes: map[string]any{attribute: value}}
}

func TestTicketMachine(t *testing.T) {
	g := scenario(t, 1)
	g.refuses(act("ada buy empty"), "empty holds 0 of class ticket")
	g.do("ada buy machine")
	g.expect(`amount(ada, "ticket") == 1`, `amount(machine, "ticket") == 999`, `amount(machine, "coin") == 1`)
	g.refuses(act("ada buy machine"), "ada holds 0 of class coin")
	g.send(engine.Command{Type: engine.CommandSupply, Class: "coin", In: "ada", Quantity: 1})
	g.do("ada buy machine")
	g.expect(`amount(ada, "ticket") == 2`)
}

func TestWeaponsFactory(t *testing.T) {
	g := scenario(t, 2)
	same(t, g.plan("ada", `amount(stocked, "steel") < 1 g`), "1: request stocked")
	g.refuses(act("ada request short"), "short holds 4999 kg of class steel, and it takes 5000 kg")
	g.do("ada request stocked")
	g.expect(`count("tank", true) == 1`, `amount(stocked, "steel") == 0`)
	same(t, g.told(engine.EventRemoved), "5000 kg of steel is gone\n")
}

func TestKeysAndDoors(t *testing.T) {
	g := scenario(t, 3)
	same(t, g.plan("ada", `blue_door.state == "open"`), "2: unlock blue_door with blue_key, open blue_door")
	g.refuses(act("ada open red_door"), `but red_door.state is "locked"`)
	g.refuses(act("ada unlock red_door blue_key"), "fits")
	g.do("ada unlock red_door red_key", "ada open red_door")
	g.expect(`red_door.state == "open"`, `blue_door.state == "locked"`)
}

func TestApple(t *testing.T) {
	g := scenario(t, 4)
	results := g.step(0, act("ada eat apple"), act("bob eat apple"))
	if !results[0].OK || results[1].OK {
		t.Errorf("%+v", results)
	}
	g.expect("ada.hunger == 20", "bob.hunger == 50", "!exists(apple)")
}

func TestHeaterAndFridge(t *testing.T) {
	g := scenario(t, 5)
	g.do("ada switch heater")
	g.wait(9)
	g.expect("near.temperature == 29", "middling.temperature == 20", "milk.temperature == 4", "bread.temperature == 68 °F")
	g.wait(200)
	g.expect("near.temperature == 44", "middling.temperature == 23", "far.temperature == 20")
	g.do("ada switch heater")
	g.send(engine.Command{Type: engine.CommandMove, ID: "milk", At: []float64{0, 0, 0}})
	g.wait(0.1)
	g.expect("near.temperature == 20", "milk.temperature == 20")
}

func TestPotion(t *testing.T) {
	g := scenario(t, 6)
	g.do("ada brew cauldron", "ada whisk soapy")
	g.expect(`amount(cauldron, "potion") == 3`, `amount(cauldron, "water") == 1`, `amount(cauldron, "nightshade") == 0`)
	g.send(engine.Command{Type: engine.CommandMove, ID: "soapy", At: []float64{0, 20, 0}})
	g.wait(5)
	g.expect("first_fire.blaze == 75", "second_fire.blaze == 0", `amount(soapy, "suds") == 9.5`)

	healed := 0
	for range 1000 {
		g.send(set("ada", "health", 0), set("ada", "stunned", false), act("ada drink cauldron"))
		if g.expect("(ada.health == 100) != ada.stunned"); g.holds("ada.health == 100") {
			healed++
		}
	}
	if healed < 870 || healed > 930 {
		t.Errorf("%d of 1000 were healed", healed)
	}
}

func TestMicrowaveAndLock(t *testing.T) {
	g := scenario(t, 7)
	g.do("ada operate oven")
	g.do(slices.Repeat([]string{"ada pick lock"}, 10_000)...)
	g.expect("abs(soup.heat - 77.8) < 0.05", "abs(lock.opened - 800) < 80")
}

func TestCoffeeMusicAndTea(t *testing.T) {
	for _, steps := range [][]string{{"add_beans", "add_water"}, {"add_water", "add_beans"}} {
		g := scenario(t, 8)
		g.do("ada " + steps[0] + " machine")
		g.refuses(act("ada press machine"), "brew_after")
		g.do("ada "+steps[1]+" machine", "ada press machine")
		g.expect(`amount(ada, "coffee") == 1`, `amount(machine, "water") == 0.3 l`)
	}
	g := scenario(t, 8)
	same(t, g.plan("ada", "player.playing"), "3: power player, load player, play player")
	g.refuses(act("ada play player"), "play_after_power")
	g.do("ada load player", "ada power player")
	g.refuses(act("ada play player"), "play_after_load")
	g.do("ada load player", "ada load player") // The second is out of its turn.
	g.refuses(act("ada play player"), "play_after_power")
	g.do("ada power player", "ada load player", "ada play player")
	g.do("ada steep bag", "bob steep bag")
	g.refuses(act("ada steep bag"), "steep_times_left")
	g.expect("player.playing", `count("tea", true) == 2`)
}

func TestTapAndJackpot(t *testing.T) {
	g := scenario(t, 9)
	g.do("ada pour bucket jug", "ada pull bandit", "ada turn tap")
	g.wait(7)
	g.do("ada turn tap")
	g.wait(7)
	g.expect(`abs(amount(bucket, "water") / 1 gal - 2.26) < 0.005`, `amount(jug, "water") == 0`,
		`amount(sink, "water") == 700 ml`, `amount(ada, "coin") == 250`, `amount(bandit, "coin") == 0`)
	g.do("ada turn tap")
	g.wait(600)
	g.expect(`amount(sink, "water") == 20`)
}

func TestCarAndTelevision(t *testing.T) {
	g := scenario(t, 10)
	if wheel, _ := g.Instance("front_wheel"); !wheel.Part || wheel.Offset[0] != 1.2 {
		t.Errorf("%+v", wheel)
	}
	g.expect(`parts(car, "wheel") == 4`, `amount(car, "wheel") == 0`)
	g.do("ada drive car")
	g.wait(2)
	g.do("bob detach front_wheel")
	g.wait(2)
	g.expect("car.mileage == 20 m")
	g.refuses(act("ada drive car"), "complete(car)")
	g.do("bob attach car", "ada drive car", "bob press knob")
	g.wait(1)
	g.expect("car.mileage == 30 m", "tv.on")
	g.send(engine.Command{Type: engine.CommandRemove, ID: "car"})
	g.expect(`!any("car_part", true)`)
}

func TestIntervals(t *testing.T) {
	g, whole := scenario(t, 11), scenario(t, 11)
	g.expect(`count("metronome", true) == 7`, `count("geode", distance(it, metronome) >= 90 && distance(it, metronome) <= 110) == 20`)
	for second := range 60 {
		g.wait(1)
		g.expect(fmt.Sprintf("metronome.beats == %d", 2*second+2), fmt.Sprintf("rocket.phase == %q", []string{"fuse", "fuse", "bang", "smoke"}[min(second, 3)]))
	}
	whole.wait(60)
	same(t, g.snapshot()+g.told(""), whole.snapshot()+whole.told(""))
	g.expect(`count("ruby", true) > 100`, `count("opal", true) > 100`, `count("geode", true) < 20`)
}

func TestFighters(t *testing.T) {
	g := scenario(t, 12)
	g.do("ada punch bob", "ada punch ghost")
	g.wait(1000)
	g.expect("ada.blows == 5000", "bob.blows == 5001", "ghost.blows == 0", "ada.fatigue == 1")
	var cues []string
	for _, e := range g.events {
		if e.Type == engine.EventPerformed && len(cues) < 2 {
			cues = append(cues, e.Animation+" "+e.Sound)
		}
	}
	same(t, strings.Join(cues, ", "), "jab thud, jab whoosh")
}

func TestParentsAndCategories(t *testing.T) {
	g := scenario(t, 13)
	g.do("ada cook gadget", "ada play gadget", "ada open door", "ada open chest", "ada whisper bob", "ada whisper gossip")
	g.expect("gadget.cooked == 1 && gadget.played == 1", "door.open && chest.open", "bob.heard == 1", "gossip.heard == 10")
	if gossip, _ := g.Instance("gossip"); gossip.Class != "listener" || !strings.Contains(g.told(engine.EventPerformed), "whisper bob") {
		t.Errorf("%+v\n%s", gossip, g.told(""))
	}
}

func TestInteraction(t *testing.T) {
	g := scenario(t, 14)
	offered := func(target string, keep func(engine.Offer) bool) (actions string) {
		offers, err := g.Actions(engine.ActionQuery{Actor: "ada", Target: target})
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range offers {
			if keep(o) {
				actions += o.Action + " "
			}
		}
		return actions
	}
	possible, useful := func(o engine.Offer) bool { return o.Possible }, func(o engine.Offer) bool { return o.Useful }
	same(t, offered("door", possible)+offered("heater", useful), "open smash turn_on ")
	g.do("ada open door", "ada turn_on heater")
	same(t, offered("door", possible)+offered("heater", useful), "close ")
	free, before := act("ada open table"), g.snapshot()+g.told("")
	g.refuses(free, "no such service")
	free.Free = true
	g.send(free)
	same(t, g.snapshot()+g.told(""), before)

	g.do("ada pick_up pebble", "ada pick_up brush", "ada use_on door")
	g.expect(`stowed(pebble, "hand")`, `stowed(brush, "belt")`, "door.painted")
	g.do("ada detach knob")
	g.refuses(act("ada pick_up knob"), "no room")
	g.do("ada give bob pebble", "ada pick_up knob", "ada attach door", "ada drop brush")
	g.expect("holds(bob, pebble)", "complete(door)", `amount(ada, "item") == 0`)
}

func TestMatterAndStructure(t *testing.T) {
	g := scenario(t, 15)
	g.do("ada ignite plain_top")
	g.refuses(act("ada ignite one_leg"), "flammable")
	g.refuses(act("ada ignite treated_top"), "flammable")
	g.expect("plain_top.burning", `made_of(treated_top, "wood")`, `!made_of(one_leg, "wood")`)

	g.do("ada wear coat", "ada plug computer")
	g.wait(1)
	g.expect("ada.warmth == 10", `!running(computer, "run")`)
	g.do("ada take_off coat", "ada plug socket")
	g.wait(1)
	g.expect("ada.warmth == 0", `running(computer, "run")`)
	g.send(set("socket", "live", false))
	g.wait(1)
	g.expect(`!running(computer, "run")`)

	g.do("ada pray shrine")
	g.wait(20)
	g.expect("ada.health == 70", "!inside(ada, temple)", "distance(ada, shrine) < 2.2")
	same(t, g.told(engine.EventEntered)+g.told(engine.EventLeft)+g.told(engine.EventFailed),
		"ada has entered pit\nada has left pit\nada fails: pray shrine, since temple doesn't admit ada\n")
}

func TestJudgingAndChanging(t *testing.T) {
	g := scenario(t, 16)
	g.expect("tall(tower, ada)", "!tall(tower, gog)", `is(pippin, "prize_apple")`, `count("prize_apple", true) == 1`)
	g.refuses(act("tim eat sprout"), "sprout.sweetness is 1 and tim.sweet_tooth is 5")
	g.send(set("pippin", "fresh", false), set("crab", "mass", "0.25 lb"))
	g.expect(`!is(pippin, "prize_apple")`, `is(crab, "prize_apple")`)
	g.do("tim eat pippin", "ada eat sprout", "ada buy phone", "ada join guild", "ada switch radio")
	g.wait(61)
	g.expect(`is(tim, "adult")`, "tim.height == 1.1 m", "tim.age == 60.1", `related(ada, "owns", phone)`, `related(ada, "member_of", guild)`)
	g.do("ada switch radio")
	g.wait(1)
	var music []string
	for _, e := range g.events {
		if e.Sound != "" {
			music = append(music, fmt.Sprint(e.Tick, " ", e.Type, " ", e.Sound))
		}
	}
	same(t, strings.Join(music, ", "), "0 cue_started waltz.ogg, 610 cue_stopped waltz.ogg")
}

func TestOnlyWatchedRatesAreReported(t *testing.T) {
	g := scenario(t, 16)
	g.wait(1)
	g.send(engine.Command{Type: engine.CommandWatch, Attribute: "age", Class: "person"})
	g.wait(0.2)
	g.send(set("tim", "age", 7))
	g.wait(0.1)
	g.send(engine.Command{Type: engine.CommandUnwatch, Attribute: "age", Class: "person"})
	g.wait(1)
	same(t, g.told(""), "tim.age goes from 1 to 1.1\ntim.age goes from 1.1 to 1.2\ntim.age goes from 1.2 to 7\ntim.age goes from 7 to 7.1\n")
}

func TestArithmeticAndUnits(t *testing.T) {
	start(t, "units: {stone: 14 lb, °Ré: {is: 1.25 K, zero: 0 °C}}\n").expect(
		"log10(1000) == 3", "exp(1) == 2.718282", "2 ^ 10 == 1024", "2 ^ 0.5 == sqrt(2)", "floor(-1.5) == -2", "log10(0.02) == -1.69897",
		"1 stone > 6.35 kg && 1 stone < 6.351 kg", "80 °Ré == 100 °C", "32 °F == 273.15 K", "68 °F + 5 K == 77 °F", "90s == 1.5 min", "36 km/h == 10 m/s")
}

func TestFaultsAndBreedingAreReported(t *testing.T) {
	for rule, want := range map[string]string{
		"self.x = log10(self.x)":                             "has no value",
		"self.x = (-8) ^ 0.5":                                "has no value",
		"self.x = exp(self.x + 99)":                          "past the limit",
		"{create: cell, quantity: 3000000, to: space(self)}": "limit of 2000000 instances",
		"{perform: split, target: self}":                     "reactions and delayed effects are waiting",
	} {
		g := start(t, `
attributes: {x: {}}
classes:
  cell:
    attributes: [x]
    services:
      live: {do: [`+strings.Replace("'"+rule+"'", "'{"+strings.Trim(rule, "{}")+"}'", rule, 1)+`]}
      split: {action: split, do: [{perform: split, target: self}, {perform: split, target: self}]}
instances: {c: {class: cell}}`)
		g.wait(1.8)
		if got := g.told(engine.EventError); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", rule, got)
		}
	}
}
