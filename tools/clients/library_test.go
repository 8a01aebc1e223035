package clients

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/base/wirejson"
	"github.com/kbd/kbd/world"
)

func bake(t testing.TB, path string) string {
	baked := must(affordance.Bake(must(world.Load(path))))
	return write(t.TempDir(), "baked.json", string(must(baked.File.MarshalJSON())))
}

func bakedRestaurant(t testing.TB) string { return bake(t, inRepository("fixtures/restaurant.yaml")) }

// A replay has each step's answer on a line, the save after the last, and the time that the steps took.
type replay struct {
	history, save string
	took          time.Duration
}

// A player starts from a baked world with the seed 7, or from a save, and takes steps that are given as JSON.
type player func(t testing.TB, start string, steps []string) replay

// playInGo uses the engine itself, and times only that.
func playInGo(_ testing.TB, start string, steps []string) (out replay) {
	w, err := engine.Restore(strings.NewReader(read(start)), engine.Options{})
	if err != nil {
		w = must(engine.New(must(world.Load(start)), engine.Options{Seed: 7}))
	}
	var history []byte
	for _, text := range steps {
		var step wire.StepRequest
		must(0, json.Unmarshal([]byte(text), &step))
		began := time.Now()
		result := must(w.Step(time.Duration(math.Round(step.Seconds*1e9)), step.Commands...))
		out.took += time.Since(began)
		history = append(must(wirejson.Append(history, wire.Stepped{StepResult: result})), '\n')
	}
	var save bytes.Buffer
	must(0, w.Save(&save))
	out.history, out.save = string(history), save.String()
	return out
}

// external makes a player of a program that takes the paths of the start, the steps and the save to write.
// It prints the answers, and then the nanoseconds that they took.
func external(dir string, command ...string) player {
	return func(t testing.TB, start string, steps []string) replay {
		files := t.TempDir()
		save := filepath.Join(files, "save")
		out := run(t, dir, slices.Concat(command, []string{start, write(files, "steps", strings.Join(steps, "\n")+"\n"), save})...)
		end := strings.LastIndex(strings.TrimSpace(out), "\n") + 1
		return replay{strings.ReplaceAll(out[:end], "\r\n", "\n"), read(save), time.Duration(must(strconv.ParseFloat(strings.TrimSpace(out[end:]), 64)))}
	}
}

// cProgram compiles a file of testdata against the library.
func cProgram(t testing.TB, name string) string {
	need(t, "gcc")
	out := filepath.Join(work, name+"_c.exe")
	run(t, work, "gcc", "-std=c11", "-O2", "-Wall", "-Wextra", "-Werror", "-pthread", "-I", inRepository("cmd/libkbd"), "-I", work,
		"-o", out, inRepository("tools/clients/testdata/"+name+".c"), cLibrary(t))
	return out
}

func inC(t testing.TB) player { return external(work, cProgram(t, "replay")) }

func inDotNet(t testing.TB) player {
	need(t, "gcc")
	cLibrary(t)
	return external(work, "dotnet", must(csharpProgram(t, "Replay", inRepository("tools/clients/testdata/Replay.cs"))))
}

func inJavaScript(t testing.TB, host string) player {
	const tests = "clients/typescript/test/"
	dir := withPackage(t, tests+"replay.js", tests+"replay_"+host+".js")
	if host == "chromium" {
		const driver = "clients/typescript/node_modules/playwright-core"
		need(t, "chromium-headless-shell", driver)
		return external(dir, "node", "replay_chromium.js", inRepository(driver), must(exec.LookPath("chromium-headless-shell")))
	}
	return external(dir, "node", "replay_node.js")
}

// evening is two minutes in the restaurant, in which the game meddles now and then.
func evening() []string {
	steps := slices.Repeat([]string{`{"seconds": 0.35}`}, 360)
	steps[20] = `{"seconds": 0.1, "commands": [{"type": "set", "id": "waitress", "attributes": {"hunger": 95.0}}, {"type": "remove", "id": "<é 🍰>"}]}`
	steps[150] = `{"commands": [{"type": "pursue", "actor": "customer", "goal": "holds(actor, vase)"}, {"type": "watch", "attribute": "hunger"}]}`
	steps[290] = `{"commands": [{"type": "go", "actor": "waitress", "at": [1.25, -3.1, 0]}]}`
	return steps
}

func TestEveryBuildGivesGosHistoryAndSaves(t *testing.T) {
	start, steps := bakedRestaurant(t), evening()
	want := playInGo(t, start, steps)
	if !strings.Contains(want.history, `"type":"performed","actor":"customer","action":"eat"`) {
		t.Fatal("nobody ate")
	}
	var players []player
	for _, build := range []struct {
		name string
		make func(testing.TB) player
	}{
		{"C", inC},
		{"Node", func(t testing.TB) player { return inJavaScript(t, "node") }},
		{".NET", inDotNet},
		{"Chromium", func(t testing.TB) player { return inJavaScript(t, "chromium") }},
	} {
		var play player
		t.Run(build.name, func(sub *testing.T) {
			play = build.make(lasting{sub, t})
			want.compare(sub, play(sub, start, steps))
		})
		if play != nil {
			players = append(players, play)
		}
	}
	t.Run("a save passes from each to the next", func(t *testing.T) {
		relay := slices.Concat([]player{playInGo}, players, []player{playInGo})
		var got replay
		for i, part := range slices.Collect(slices.Chunk(steps, len(steps)/len(relay))) {
			next := relay[i](t, start, part)
			got.history, got.save, start = got.history+next.history, next.save, write(t.TempDir(), "save", next.save)
		}
		want.compare(t, got)
	})
}

// lasting is a subtest whose folders last as long as its parent.
type lasting struct {
	testing.TB
	parent testing.TB
}

func (l lasting) TempDir() string { return l.parent.TempDir() }

func (want replay) compare(t testing.TB, got replay) {
	t.Helper()
	lines := strings.Split(got.history, "\n")
	for i, line := range strings.Split(want.history, "\n") {
		if i >= len(lines) || lines[i] != line {
			t.Fatalf("step %d gave\n%.500s\nand in Go\n%.500s", i+1, lines[min(i, len(lines)-1)], line)
		}
	}
	if got.history != want.history || got.save != want.save {
		t.Errorf("the save has %d bytes, and differs from Go's of %d", len(got.save), len(want.save))
	}
}

func TestMisuseOfTheCLibraryIsAnErrorValue(t *testing.T) { run(t, work, cProgram(t, "misuse")) }

// BenchmarkStep gives the time of a step of one tick in a town of 200, as a ratio to the engine's own in Go.
// Each round starts from a save of the town's first minute, and runs two more. The ratio is the rounds' median.
// The generated town has walls and trades. The open one has next to none of that, so a call's own cost shows most there.
func BenchmarkStep(b *testing.B) {
	dir := b.TempDir()
	run(b, dir, kbdProgram(b), "generate", "--place", "village", "--people", "200", "--seed", "1", "-o", "generated.yaml")
	write(dir, "open.yaml", run(b, inRepository("."), "go", "run", "./tools/crowds", "village", "200"))
	for _, town := range []string{"generated", "open"} {
		b.Run(town, func(b *testing.B) {
			benchmarkTown(b, write(dir, "save", playInGo(b, bake(b, filepath.Join(dir, town+".yaml")), []string{`{"seconds": 60}`}).save))
		})
	}
}

func benchmarkTown(b *testing.B, start string) {
	steps := slices.Repeat([]string{`{"seconds": 0.1}`}, 1200)
	for _, build := range []struct {
		name, file string
		play       player
	}{{"C", cLibrary(b), inC(b)}, {"Node", wasmModule(b), inJavaScript(b, "node")}, {"Chromium", wasmModule(b), inJavaScript(b, "chromium")}} {
		b.Run(build.name, func(b *testing.B) {
			var ratios, baselines []float64
			for b.Loop() {
				want := playInGo(b, start, steps)
				got := build.play(b, start, steps)
				want.compare(b, got)
				ratios, baselines = append(ratios, float64(got.took)/float64(want.took)), append(baselines, float64(want.took.Microseconds()))
			}
			var packed bytes.Buffer
			z := must(gzip.NewWriterLevel(&packed, gzip.BestCompression))
			size := must(fmt.Fprint(z, read(build.file)))
			must(0, z.Close())
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slices.Sorted(slices.Values(ratios))[len(ratios)/2], "times-Go")
			b.ReportMetric(slices.Sorted(slices.Values(baselines))[len(ratios)/2]/float64(len(steps)), "µs-in-Go")
			b.ReportMetric(float64(size)/1e6, "MB")
			b.ReportMetric(float64(packed.Len())/1e6, "MB-gzipped")
		})
	}
}
