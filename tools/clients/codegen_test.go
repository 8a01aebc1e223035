package clients

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/codegen"
	"github.com/kbd/kbd/world"
)

// oddCode writes the code of a world with odd names, and of the restaurant, into a folder.
func oddCode(t *testing.T, dir, extension string) (odd, restaurant string) {
	generate := func(name, path string) string {
		return write(dir, strings.ToLower(name)+extension, string(must(codegen.Generate(must(world.Load(path)), name, extension))))
	}
	return generate("Odd", "testdata/odd.yaml"), generate("Inn", bakedRestaurant(t))
}

const oddSound = "line\nbreak\u2028\u202e 🍰"

// expectErrors holds a compiler's complaints to one for each line that is marked as wrong.
func expectErrors(t *testing.T, source string, err error) {
	t.Helper()
	for i, line := range strings.Split(source, "\n") {
		if wrong := strings.HasSuffix(line, "// wrong"); wrong != strings.Contains(fmt.Sprint(err), fmt.Sprintf("(%d,", i+1)) {
			t.Errorf("%s\ngave %v", line, err)
		}
	}
}

func TestGeneratedCSharp(t *testing.T) {
	need(t, "dotnet", "gcc")
	cLibrary(t)
	dir := t.TempDir()
	odd, inn := oddCode(t, dir, ".cs")
	const start = `using Kbd; using var kbd = KbdClient.InProcess();
var world = await kbd.StartWorldAsync("w", System.IO.File.ReadAllText(args[0]));
`
	game := must(csharpProgram(t, "Typed", odd, inn, write(dir, "game.cs", start+`
world.Happened += json => { if (Odd.Events.Of(json) is Odd.Events.Performed { Action: Odd.Actions.New } e) System.Console.Write(e.Sound); };
world.Perform("me", Odd.Actions.New, "it_");
world.Set("me", Odd.Attributes.ToString_, Odd.States.ToString_.AB);
world.Update(1);
var me = await kbd.InstanceAsync("w", "me");
System.Console.Write($" {Odd.Attributes.Class.Of(me) + 1} {Odd.Attributes.ToString_.Of(me)} {Odd.Classes.Кошка} {Inn.Animations.Sit}");`)))
	if got := run(t, dir, "dotnet", game, inRepository("tools/clients/testdata/odd.yaml")); got != oddSound+" 6 AB кошка sit" {
		t.Errorf("got %q", got)
	}
	typos := start + `world.Perform("customer", Inn.Actions.Sitt, "chair"); // wrong
world.Set("customer", Inn.Attributes.Hunger, true); // wrong
world.Set("customer", Inn.Attributes.Allegiance, "town"); // wrong
world.Set("customer", Inn.Attributes.Allegiance, Inn.States.Allegiance.Town);
_ = new Inn.Events.GoalMet(null).Animation; // wrong`
	_, err := csharpProgram(t, "Typos", inn, write(dir, "typos.cs", typos))
	expectErrors(t, typos, err)
}

func TestGeneratedTypeScript(t *testing.T) {
	const compiler = "clients/typescript/node_modules/typescript/bin/tsc"
	need(t, compiler)
	dir := withPackage(t)
	oddCode(t, dir, ".ts")
	compile := func(source string) error {
		_, _, err := try(dir, nil, "node", inRepository(compiler), "--strict", "--module", "nodenext", "--target", "es2022", "--pretty", "false", write(dir, "game.ts", source))
		return err
	}
	source := `import { condition, KbdClient } from "kbd"; import type { Inn } from "./inn.js"; import { Sounds } from "./odd.js";
console.log(Sounds[0]);
export async function play(kbd: KbdClient) { const world = await kbd.startWorld<Inn>("w", "");
world.perform("customer", "sit", "chair"); world.pursue("customer", condition("actor.seated"));
world.set("customer", { hunger: 3, allegiance: "town", liquid: "2 l" });
world.on("happened", (e) => e.type === "changed" && e.attribute === "hunger" && e.value.toFixed());
for (const step of (await world.plan("customer", "eat")).steps) world.perform("customer", step.action, "chair");
world.on("happened", (e) => e.type === "related" && e.value?.toFixed());
(await world.instance("customer")).doing?.action === "opne"; // wrong
(await world.instance("customer")).relations.ownz; // wrong
world.on("happened", (e) => e.type === "goal_met" && e.goal === "eta"); // wrong
world.perform("customer", "sitt", "chair"); // wrong
world.pursue("customer", "eta"); // wrong
world.set("customer", { hungre: 3 }); // wrong
world.set("customer", { seated: 3 }); // wrong
world.set("customer", { allegiance: "twon" }); // wrong
world.send({ type: "spawn", class: "chiar" }); // wrong
await world.instances({ class: "chiar" }); // wrong
world.on("happened", (e) => e.type === "perfomed"); // wrong
world.on("happened", (e) => e.type === "goal_met" && e.animation); // wrong
world.on("happened", (e) => e.type === "started" && e.animation === "stt"); // wrong
world.on("happened", (e) => e.type === "noticed" && e.name === "thfet"); // wrong
}`
	err := compile(source)
	if expectErrors(t, source, err); strings.Contains(fmt.Sprint(err), "odd.ts") || strings.Contains(fmt.Sprint(err), "inn.ts") {
		t.Error(err)
	}
	if got := run(t, dir, "node", "game.js"); got != oddSound+"\n" {
		t.Errorf("got %q", got)
	}
}

func TestGeneratedGDScript(t *testing.T) {
	need(t, "gdparse", "godot3-server")
	dir := t.TempDir()
	odd, inn := oddCode(t, dir, ".gd")
	run(t, dir, "gdparse", odd, inn)
	// Godot 3 takes only ASCII in identifiers.
	lines := strings.SplitAfter(read(odd), "\n")
	write(dir, "odd.gd", strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.ContainsAny(line, "к猫") }), ""))
	write(dir, "game.gd", `extends SceneTree
const O = preload("odd.gd")
const I = preload("inn.gd")
func _initialize():
	var event = O.event_of({"tick": 3.0, "type": "created", "class": O.CLASS_FUNC, "sound": O.SOUND_LINE_BREAK})
	print("got ", event is O.CreatedEvent, event.class_, event.sound, O.read_class({"attributes": {"class": 2.5}}), I.STATE_ALLEGIANCE_TOWN)
	quit(0)
`)
	if got := run(t, dir, "godot3-server", "-s", "game.gd"); !strings.Contains(got, "got Truefunc"+oddSound+"2.5town") {
		t.Errorf("got %q", got)
	}
}

func TestTheTavernsGeneratedFilesAreCurrent(t *testing.T) {
	baked := must(world.Load(inRepository("examples/tavern/src/tavern.json")))
	isCurrent(t, "examples/tavern/src/names.ts", must(codegen.Generate(baked, "Tavern", ".ts")))
	// It was baked once, and needn't follow std. Its source has to stay sound.
	if problems := engine.Check(must(world.Load(bake(t, inRepository("examples/tavern/tavern.yaml"))))); len(problems) > 0 {
		t.Error(problems)
	}
}

func TestTheTavernCanBePlayed(t *testing.T) {
	const vite = "examples/tavern/node_modules/vite"
	need(t, "chromium-headless-shell", vite, "clients/typescript/node_modules/playwright-core")
	dir := withPackage(t, "examples/tavern/index.html")
	must(0, os.CopyFS(filepath.Join(dir, "src"), os.DirFS(inRepository("examples/tavern/src"))))
	run(t, dir, "node", inRepository("clients/typescript/test/tavern.js"), inRepository(vite), must(exec.LookPath("chromium-headless-shell")))
}
