package engine_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/world"
)

var histories = flag.Uint64("histories", 24, "how many random worlds to play in")

func historiesToPlay() uint64 {
	if testing.Short() {
		return 2
	}
	return *histories
}

// randomRules writes a world whose services are drawn from the whole model. With
// conserving, none of them makes or destroys anything.
func randomRules(r *rand.Rand, conserving bool) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	var effect func(who []string, depth int) string
	effect = func(who []string, depth int) string {
		a, b := pick(who...), pick(who...)
		options := []string{
			a + ".x += " + pick("1", "-2", "0.3"), "'" + a + ".on = !" + a + ".on'",
			"{move: " + a + ", to: " + pick(b, "space(self)") + "}",
			"{supply: " + pick("coin", "water") + ", quantity: " + pick("1", "2", "all") + ", from: " + a + ", to: " + pick(b, b, "space(self)") + "}",
			"{relate: [" + a + ", likes, " + b + "]}", "{unrelate: [" + a + ", likes, " + b + "]}",
			"{attach: " + a + ", to: " + b + "}", "{detach: " + a + "}", "{perform: poke, by: " + a + ", target: " + b + "}",
			"{transform: " + a + ", into: " + pick("box", "crate") + "}",
		}
		if !conserving {
			options = append(options, "{destroy: "+a+"}", "{create: "+pick("coin", "coin", "water")+", to: "+a+"}", "{consume: coin}")
		}
		if depth < 2 {
			inner := effect(who, depth+1)
			options = append(options, "{chance: 0.5, do: ["+inner+"]}", "{after: 0.7s, do: ["+inner+"]}", "{if: "+a+".on, do: ["+inner+"]}",
				"{each: thing, within: 3, do: ["+effect(append(who, "it"), depth+1)+"]}")
		}
		return pick(options...)
	}
	services := func(prefix string) (text string) {
		for i := range 4 {
			who, head := []string{"self", "actor"}, "action: "+pick("poke", "use", "use")+pick("", ", takes: 0.4s", ", reach: 2", ", slots: 1")
			switch r.IntN(5) {
			case 0:
				who, head = []string{"self", "ada"}, "when: "+pick("self.on", "self.x > 1", "ada.x < 2")+", every: 0.6s"+pick("", ", during: [self.x += 2]", ", sound: hum")
			case 1:
				who, head = append(who, "tool"), head+", with: thing"
			case 2:
				head += ", lasts: " + pick("until_stopped", "1.5s") + pick("", ", every: 0.5s") + ", during: [" + pick("actor.on = true", "self.x += elapsed()") + "]"
			}
			text += fmt.Sprintf("      %s%d: {%s, do: [%s, %s]}\n", prefix, i, head, effect(who, 0), effect(who, 1))
		}
		return text
	}
	text := `kbd: 1
attributes: {x: {min: -5, max: 9}, on: {default: false}}
classes:
  coin: {services: {take: {action: use, do: [{move: self, to: actor}]}}}
  water: {unit: l}
  thing: {attributes: [x, on], exposed: true, inventory: {coin: 3, water: 2.5}, services: {drift: {when: self.on, per: 3s, do: [self.x += 1]}}}
  knob: {is: [thing], inventory: {coin: 0, water: 0}}
  zone: {extent: [2, 2, 2], services: {hail: {action: enter, do: [actor.x += 1]}}}
  door: {attributes: [on], passable: '!self.on', services: {bolt: {action: poke, do: ['self.on = !self.on']}}}
  person: {is: [thing], can: [poke, use], inventories: {hand: {capacity: 1}}, capacity: 5}
  agent: {is: [person], goals: [rich, tidy]}
  box:
    is: [thing]
    parts: {knob: 1}
    services:
` + services("b") + "  crate:\n    is: [thing]\n    services:\n" + services("c") + `goals:
  rich: {want: 'amount(actor, "coin") > was(amount(actor, "coin"))'}
  tidy: {for: {b: crate}, want: b.x >= 2}
instances:
  north: {class: space}
  south: {class: space}
  gate: {class: door, joins: [north, south], at: [3, 0, 0]}
  patch: {class: zone, in: north, at: [1, 1, 0]}
  ada: {class: person, in: north}
`
	for i, class := range []string{"agent", "agent", "box", "box", "crate", "crate", "knob"} {
		text += fmt.Sprintf("  i%d: {class: %s, in: %s, at: [%d, %d, 0]}\n", i, class, pick("north", "north", "south"), r.IntN(5), r.IntN(3))
	}
	return text
}

// randomCommands draws on what is in the world. Many of them are refused.
func randomCommands(r *rand.Rand, w *engine.World, conserving bool) (commands []engine.Command) {
	all, _ := w.Instances(engine.InstanceQuery{})
	for range r.IntN(4) {
		a, b := all[r.IntN(len(all))], all[r.IntN(len(all))]
		offers, _ := w.Actions(engine.ActionQuery{Actor: "ada", Target: b.ID})
		options := []engine.Command{
			{Type: engine.CommandMove, ID: a.ID, In: b.ID, At: []float64{r.Float64() * 4, 0, 0}},
			{Type: engine.CommandWatch, Attribute: "x", ID: a.ID},
			{Type: engine.CommandStop, Actor: a.ID},
			{Type: engine.CommandPursue, Actor: "ada", Goal: fmt.Sprintf("id(%q).on", b.ID)},
		}
		if !conserving && r.IntN(3) == 0 && len(all) > 2 {
			options = append(options, engine.Command{Type: engine.CommandRemove, ID: a.ID}, engine.Command{Type: engine.CommandSpawn, Class: a.Class, In: b.In})
		}
		for _, o := range offers {
			perform := engine.Command{Type: engine.CommandPerform, Actor: "ada", Action: o.Action, Target: b.ID}
			options = append(options, perform, perform)
		}
		commands = append(commands, options[r.IntN(len(options))])
	}
	return commands
}

func begin(t *testing.T, text string, seed uint64) *engine.World {
	t.Helper()
	file, err := world.Parse("w", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	w, err := engine.New(file, engine.Options{Seed: seed})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return w
}

func save(t testing.TB, w *engine.World) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := w.Save(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func restore(t testing.TB, data []byte) *engine.World {
	t.Helper()
	w, err := engine.Restore(bytes.NewReader(data), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// advance steps a world, and gives all that can be seen of it.
func advance(w *engine.World, d time.Duration, commands []engine.Command) string {
	out, _ := w.Step(d, commands...)
	all, _ := w.Instances(engine.InstanceQuery{})
	for i := range out.Results {
		out.Results[i].Error = ""
	}
	text, _ := json.MarshalIndent([]any{out, all}, "", "")
	return string(text)
}

// totals counts every coin and litre, and checks that all lies in some space.
func totals(t *testing.T, w *engine.World) (coins, litres float64) {
	t.Helper()
	all, _ := w.Instances(engine.InstanceQuery{})
	holder := map[string]string{}
	for _, inst := range all {
		holder[inst.ID], litres = inst.In, litres+inst.Inventory["water"]
		if inst.Class == "coin" && (inst.In == "north" || inst.In == "south") {
			coins++
		}
		coins += inst.Inventory["coin"]
	}
	for id := range holder {
		for depth := 0; id != ""; depth, id = depth+1, holder[id] {
			if depth > len(all) {
				t.Fatalf("%s is inside itself", id)
			}
		}
	}
	return coins, math.Round(litres*1e6) / 1e6
}

// playTwins gives one world a list of commands and asks it questions. Its twin is
// asked nothing, and is saved and restored over and over. They must not differ.
func playTwins(t *testing.T, text string, seed uint64, conserving bool) {
	r := rand.New(rand.NewPCG(seed, 7))
	w, twin := begin(t, text, seed), begin(t, text, seed)
	coins, litres := totals(t, w)
	for step := range 40 {
		commands, d := randomCommands(r, w, conserving), time.Duration(r.IntN(450))*time.Millisecond
		if r.IntN(3) == 0 {
			twin = restore(t, save(t, twin))
		}
		a, b := strings.Split(advance(w, d, commands), "\n"), strings.Split(advance(twin, d, commands), "\n")
		if !slices.Equal(a, b) {
			i := 0
			for a[i] == b[i] {
				i++
			}
			around := func(lines []string) []string { return lines[max(0, i-12):min(len(lines), i+12)] }
			t.Fatalf("seed %d, step %d, after %+v:\n%s\nbut the twin has\n%s\n%s", seed, step, commands, around(a), around(b), text)
		}
		if c, l := totals(t, w); conserving && (c != coins || l != litres) {
			t.Fatalf("seed %d, step %d: %v coins and %v l have become %v and %v\n%s", seed, step, coins, litres, c, l, text)
		}
	}
}

func TestRandomWorldsKeepOneHistoryAndLoseNothing(t *testing.T) {
	for seed := range historiesToPlay() {
		playTwins(t, randomRules(rand.New(rand.NewPCG(seed, 3)), seed%2 == 0), seed, seed%2 == 0)
	}
}

func TestEveryFixtureKeepsOneHistory(t *testing.T) {
	names, _ := fs.Glob(fixtures.FS, "services/*.yaml")
	for i, name := range append(names, "lighthouse.yaml") {
		data, _ := fixtures.FS.ReadFile(name)
		playTwins(t, string(data), uint64(i), false)
	}
}

func TestSeedsDiffer(t *testing.T) {
	data, _ := fixtures.FS.ReadFile("services/11-intervals.yaml")
	if advance(begin(t, string(data), 1), time.Second, nil) == advance(begin(t, string(data), 2), time.Second, nil) {
		t.Error("two seeds gave one history")
	}
}

// The kept save is of fixtures/lighthouse.yaml after 5 s, in mid-plan. Never replace it.
func TestASaveOfFormat1Opens(t *testing.T) {
	data, err := os.ReadFile("testdata/lighthouse-1.save")
	if err != nil {
		t.Fatal(err)
	}
	g := &game{World: restore(t, data), t: t}
	g.wait(30)
	g.expect("beacon.lit", "time() == 35")
	same(t, g.told(engine.EventPlanned), "")
}

func TestBadSavesAreRefused(t *testing.T) {
	good := save(t, lighthouse(t, "").World)
	var text bytes.Buffer
	unpacked, _ := gzip.NewReader(bytes.NewReader(good))
	_, _ = text.ReadFrom(unpacked)
	edited := func(old, replacement string) []byte {
		var out bytes.Buffer
		packed := gzip.NewWriter(&out)
		_, _ = packed.Write(bytes.Replace(text.Bytes(), []byte(old), []byte(replacement), 1))
		packed.Close()
		return out.Bytes()
	}
	for want, data := range map[string][]byte{
		"not a saved world":      []byte("kbd: 1\nclasses: {}\n"),
		"cut short":              good[:len(good)-3],
		"in format 2":            edited(`"kbd_save":1`, `"kbd_save":2`),
		`unknown class "pumpp"`:  edited(`"class":"pump"`, `"class":"pumpp"`),
		"can't be where it says": edited(`"id":"store","class":"space","in":-1`, `"id":"store","class":"space","in":1`),
	} {
		if _, err := engine.Restore(bytes.NewReader(data), engine.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
