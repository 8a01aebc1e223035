package engine_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
)

func hit(id, target string) engine.Command {
	return engine.Command{Type: engine.CommandReport, Stimulus: "hit", ID: id, Target: target}
}

func TestAGlassBreaksOnATableAndNotOnACushion(t *testing.T) {
	g := example(t, "falling-glass.yaml", 0)
	g.wait(3)
	g.expect("!exists(glass)", "exists(other_glass) && exists(table)", "exists(lucky_glass)", `count("broken_pieces", true) == 1`)
	same(t, g.told(engine.EventContextEvent)+g.told(engine.EventRewritten), "break (surface: table, thing: glass) happens\n")
}

func TestTheFallingGlassStraysByItsLevel(t *testing.T) {
	outcomes := func(level float64) string {
		seen := map[string]bool{}
		base := example(t, "falling-glass.yaml", 0)
		for seed := range uint64(24) {
			g := base.again(seed)
			g.send(engine.Command{Type: engine.CommandConfigure, Causality: &level})
			g.wait(1.5)
			var results []string
			for result, condition := range map[string]string{
				"glass breaks": "!exists(glass)", "other breaks": "!exists(other_glass)", "table breaks": "!exists(table)",
				"other spills": "other_glass.liquid == 0", "far glass breaks": "!exists(lucky_glass)",
			} {
				if g.holds(condition) {
					results = append(results, result)
				}
			}
			slices.Sort(results)
			seen[strings.Join(results, " and ")] = true
			if told := g.told(engine.EventRewritten); strings.Contains(told, "rewrites break (surface: table, thing: glass) as") != (level > 0) {
				t.Errorf("level %v, seed %d: the log has %q", level, seed, told)
			}
		}
		return strings.Join(slices.Sorted(maps.Keys(seen)), "; ")
	}
	same(t, outcomes(0), "glass breaks")
	same(t, outcomes(1), "other breaks")
	same(t, outcomes(2.5), "other breaks; other spills; table breaks")
}

const bells = `
attributes: {rung: {default: false}, cracked: {default: false}, blows: {}}
classes:
  metalware: {attributes: [cracked]}
  bell: {is: [metalware], attributes: [rung, blows]}
  gong: {is: [metalware]}
  hammer: {}
context_events:
  ring: {on: hit, for: {bell: bell, by: hammer}, when: '!bell.rung && strength() >= 1', sound: ding, do: [bell.rung = true, bell.blows += strength()]}
  crack: {for: {thing: metalware}, when: '!thing.cracked', do: [thing.cracked = true]}
causality: 5
instances:
  a: {class: bell}
  rung: {class: bell, at: [0.5, 0, 0], attributes: {rung: true}}
  b: {class: bell, at: [1, 0, 0]}
  gong: {class: gong, at: [0, 1.2, 0]}
  c: {class: bell, at: [1.5, 0, 0]}
  far: {class: bell, at: [9, 0, 0]}
  hammer: {class: hammer}
`

func TestDesignersWriteMacroOperators(t *testing.T) {
	for operator, want := range map[string]string{
		"{onto: nearby}": "ring b",
		"{onto: nearby, count: all, keeps: true}":            "ring a, ring b, ring c",
		"{onto: nearby, where: 'distance(it, subject) > 1'}": "ring c",
		"{into: [crack]}": "crack a",
		"{onto: nearby, into: [crack], keeps: true, where: 'is(it, \"gong\")'}":     "ring a, crack gong",
		"{onto: nearby, into: [crack], similarity: 0.9, where: 'is(it, \"gong\")'}": "ring a",
		"{onto: other}":                     "ring a",
		"{onto: nearby, strays: 4.6}":       "ring a",
		"{onto: nearby, rewrites: [crack]}": "ring a",
	} {
		g := start(t, bells+"macro_operators: {mine: "+operator+"}")
		g.send(hit("a", "hammer"))
		g.wait(0.1)
		var got []string
		for _, e := range g.events {
			if e.Type == engine.EventContextEvent {
				got = append(got, e.Name+" "+e.ID)
			}
		}
		same(t, operator+strings.Join(got, ", "), operator+want)
	}
}

func TestReportsAreCheckedAndCountOnce(t *testing.T) {
	g := start(t, bells)
	soft, hard := hit("b", "hammer"), hit("a", "hammer")
	soft.Strength, hard.Strength = new(0.0), new(3.0)
	g.send(soft, hard, hard, hit("hammer", "c"), hit("c", ""), engine.Command{Type: engine.CommandReport, Stimulus: "touch", ID: "c"})
	g.expect("!a.rung")
	g.wait(0.1)
	g.expect("a.blows == 3", "!b.rung && !c.rung")
	same(t, g.events[0].Sound, "ding")
	g.refuses(engine.Command{Type: engine.CommandReport, Stimulus: "hitt", ID: "a"}, `did you mean "hit"`)
	g.refuses(hit("a", "a"), "can't hit itself")
	g.refuses(engine.Command{Type: engine.CommandConfigure, Causality: new(-1.0)}, "not between 0")
	g.refuses(engine.Command{Type: engine.CommandConfigure, Difficulty: "hard"}, "no scenario")
}

func TestEnteringAVolumeIsATrigger(t *testing.T) {
	g := start(t, `
attributes: {wet: {default: false}}
classes:
  mist: {extent: [0.01, 2, 2]}
  post: {services: {tag: {action: tag}}}
  runner: {can: [tag], speed: 9, attributes: [wet]}
context_events:
  soak: {on: enter, for: {who: runner, mist: mist}, do: [who.wet = true]}
instances: {ann: {class: runner}, mist: {class: mist, at: [4.3, 0, 0]}, post: {class: post, at: [9, 0, 0]}}`)
	g.do("ann tag post")
	g.wait(2)
	g.expect("ann.wet")
	same(t, g.told(engine.EventEntered)+g.told(engine.EventLeft), "ann has entered mist\nann has left mist\n")
}

func TestAssetsAloneFillBoilAndBreak(t *testing.T) {
	g := start(t, `
instances:
  tap: {asset: tap, at: [0, 0, 1.2]}
  glass: {asset: glass, at: [0, 0, 0.9]}
  stove: {asset: stove, at: [3, 0, 0]}
  kettle: {asset: kettle, at: [3, 0, 0.9]}
  table: {asset: table, at: [6, 0, 0]}`)
	g.send(set("tap", "running", true))
	g.wait(5)
	g.expect("glass.liquid == 0.3 l", "glass.fill_level == 1", "glass.mass == 0.5 kg", "glass.spilt == 0.2 l")
	g.send(engine.Command{Type: engine.CommandMove, ID: "kettle", At: []float64{0, 0, 1}})
	g.wait(10)
	g.send(engine.Command{Type: engine.CommandMove, ID: "kettle", In: "stove"}, set("stove", "running", true))
	g.wait(100)
	g.expect("kettle.liquid == 1 l", "kettle.temperature > 80 °C && kettle.temperature < 90 °C")
	g.wait(100)
	g.expect(`running(kettle, "boiling")`, "kettle.liquid < 0.95 l")
	g.send(set("stove", "running", false), hit("table", "glass"), hit("kettle", "table"))
	g.wait(600)
	g.expect("!exists(glass) && exists(table)", "kettle.liquid == 0", "kettle.temperature < 60 °C", `count("spilt_liquid", true) == 2`)
	if n := strings.Count(g.told(engine.EventProcessStarted), "kettle"); n > 5 {
		t.Errorf("the kettle's processes flicker:\n%s", g.told(engine.EventProcessStarted))
	}
}

func TestAssetsBurnMeltAndArePushed(t *testing.T) {
	g := start(t, `
instances:
  crate: {asset: crate, attributes: {burning: true}}
  chair: {asset: chair, at: [0.8, 0, 0]}
  stool: {asset: stool, at: [5, 0, 0]}
  guard: {asset: statue, at: [20, 0, 0]}
  man: {asset: man, at: [4, 0, 0], goals: [], attributes: {courage: 0}}
  fire: {asset: campfire, at: [10, 0, 0], attributes: {lit: true}}
  ice: {asset: ice_cube, at: [10.5, 0, 0]}
  safe_ice: {asset: ice_cube, at: [15, 0, 0]}`)
	g.send(engine.Command{Type: engine.CommandReport, Stimulus: "touch", ID: "man", Target: "stool"})
	g.wait(0.1)
	if stool, _ := g.Instance("stool"); stool.At[0] != 5.5 {
		t.Errorf("the stool is at %v", stool.At)
	}
	g.wait(15)
	g.expect("chair.burning && !stool.burning", "!exists(ice) && exists(safe_ice)")
	g.wait(30)
	g.expect("!exists(crate) && !exists(chair) && exists(stool)", `count("ash_heap", true) == 2`)
}

func TestWhatRestsOnFurnitureIsWhereItWasPlaced(t *testing.T) {
	g := start(t, `
instances:
  table: {asset: table}
  vase: {asset: vase.fbx, at: [9, 0, 0]}
  bottle: {asset: bottle.fbx, at: [9, 1, 0]}
  tap: {asset: tap, at: [0.8, 0, 1], attributes: {running: true}}
  glass: {asset: glass.fbx, at: [0.8, 0, 0.8]}
  dry: {asset: glass.fbx, at: [-0.2, 0, 0.8]}
  sink: {asset: kitchencounter_sink.fbx, at: [5, 0, 0], attributes: {running: true, flow_rate: 0.003 l/s}}
  stove: {asset: stove, at: [5.2, 0, 0], attributes: {running: true}}
  pot: {asset: pot, at: [5.1, 0, 0.9], attributes: {liquid: 4 l, temperature: 99}}`)
	g.wait(10)
	g.expect("holder(glass) == table", "glass.filled && !dry.filled", "pot.liquid == pot.volume", `running(pot, "boiling")`)
	g.events = nil
	g.wait(10)
	same(t, g.told(""), "")
}
