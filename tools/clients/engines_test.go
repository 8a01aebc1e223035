package clients

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestCSharp(t *testing.T) {
	need(t, "dotnet", "mono", "gcc")
	cLibrary(t)
	game := must(csharpProgram(t, "Restaurant", inRepository("clients/csharp/Tests~/Restaurant.cs")))
	// Unity's runtime descends from Mono.
	for _, runtime := range []string{"dotnet", "mono"} {
		t.Run(runtime, func(t *testing.T) {
			game := program{work, []string{runtime, game}}
			game.playOverALossyNetwork(t)
			game.playWithAChild(t)
			game.playInProcess(t)
		})
	}
}

func TestTypeScript(t *testing.T) {
	game := program{withPackage(t, "clients/typescript/test/restaurant.js", "clients/typescript/test/refusals.js"), []string{"node", "restaurant.js"}}
	game.playOverALossyNetwork(t)
	game.playInProcess(t)
	t.Run("refusals", func(t *testing.T) { run(t, game.dir, "node", "refusals.js") })
}

func TestGDScript(t *testing.T) {
	need(t, "godot3-server")
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS(inRepository("clients/godot"))))
	game := program{dir, []string{"godot3-server", "-s", "restaurant.gd", "--"}}
	game.playOverALossyNetwork(t)
	game.playWithAChild(t)
	t.Run("with answers that have no length, as in a web export", func(t *testing.T) {
		other := interference{noLengths: true}
		game.play(t, &other, inRepository("fixtures/restaurant.yaml"), lossyServer(t, &other), key)
	})
}

// Godot 4 can't be run here, so its parser from gdtoolkit stands in, for the part that is compiled at run time too.
func TestTheAddOnIsGDScriptForGodot4(t *testing.T) {
	need(t, "gdparse", "gdlint")
	files := must(filepath.Glob(inRepository("clients/godot/addons/kbd/*.gd")))
	block := regexp.MustCompile(`(?s)_GODOT_4 = """(.*?)"""`).FindStringSubmatch(read(inRepository("clients/godot/addons/kbd/version.gd")))
	run(t, work, append([]string{"gdparse", write(t.TempDir(), "godot_4.gd", block[1])}, files...)...)
	run(t, inRepository("clients/godot"), "gdlint", ".")
}

// Unity ignores a package's file that has no .meta, and can't make one in a package from git.
func TestEachFileOfTheUnityPackageHasItsMeta(t *testing.T) {
	guids := map[string]bool{}
	for _, path := range append(must(filepath.Glob(inRepository("clients/csharp/*"))), must(filepath.Glob(inRepository("clients/csharp/Runtime/*")))...) {
		if asset, isMeta := strings.CutSuffix(path, ".meta"); isMeta {
			must(os.Stat(asset))
		} else if !strings.HasSuffix(path, "~") {
			guid := regexp.MustCompile(`guid: [0-9a-f]{32}\s`).FindString(read(path + ".meta"))
			if guid == "" || guids[guid] {
				t.Errorf("%s.meta has no guid of its own", path)
			}
			guids[guid] = true
		}
	}
}

// A program is a game that takes the restaurant's file, and then how to reach kbd.
type program struct {
	dir     string
	command []string
}

func (p program) play(t *testing.T, other *interference, args ...string) {
	out := run(t, p.dir, append(p.command, args...)...)
	var got tally
	// A child's address may come before it, in the game's output.
	if err := json.NewDecoder(strings.NewReader(out[strings.LastIndex(out, "\n{")+1:])).Decode(&got); err != nil {
		t.Fatalf("%v in %s", err, out)
	}
	got.check(t, other)
}

func (p program) playOverALossyNetwork(t *testing.T) {
	t.Run("over a lossy network", func(t *testing.T) {
		var other interference
		p.play(t, &other, inRepository("fixtures/restaurant.yaml"), lossyServer(t, &other), key)
	})
}

func (p program) playWithAChild(t *testing.T) {
	t.Run("with a child", func(t *testing.T) {
		p.play(t, new(interference), inRepository("fixtures/restaurant.yaml"), kbdProgram(t))
	})
}

func (p program) playInProcess(t *testing.T) {
	t.Run("with the library", func(t *testing.T) { p.play(t, new(interference), bakedRestaurant(t)) })
}
