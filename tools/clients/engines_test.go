package clients

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var engines = flag.Bool("engines", false, "run the C# and GDScript clients, which need dotnet, mono and godot3-server on PATH")

func TestCSharp(t *testing.T) {
	needEngines(t)
	dir := t.TempDir()
	// The SDK's compiler is called directly, since a project would fetch the reference assemblies.
	sdks := strings.Split(strings.TrimSpace(run(t, dir, "dotnet", "--list-sdks")), "\n")
	version, folder, _ := strings.Cut(strings.TrimSpace(sdks[len(sdks)-1]), " ")
	sdk := filepath.Join(strings.Trim(folder, "[]"), version)
	compile := func(args ...string) {
		run(t, dir, append([]string{
			"dotnet", filepath.Join(sdk, "Roslyn", "bincore", "csc.dll"), "-nologo", "-langversion:9", "-warnaserror", "-warn:9999",
			"-nostdlib", "-reference:" + filepath.Join(sdk, "ref", "netstandard.dll"),
		}, args...)...)
	}
	compile("-target:library", "-out:Kbd.dll", "-doc:Kbd.xml", inRepository(t, "clients/csharp/Kbd.cs"))
	compile("-out:Restaurant.exe", "-reference:Kbd.dll", inRepository(t, "clients/csharp/Restaurant.cs"))
	config := `{"runtimeOptions": {"rollForward": "Major", "framework": {"name": "Microsoft.NETCore.App", "version": "6.0.0"}, "configProperties": {"System.Globalization.Invariant": true}}}`
	if err := os.WriteFile(filepath.Join(dir, "Restaurant.runtimeconfig.json"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	// Unity's runtime descends from Mono.
	for _, runtime := range []string{"dotnet", "mono"} {
		t.Run(runtime, func(t *testing.T) { playBothWays(t, dir, runtime, "Restaurant.exe") })
	}
}

func TestGDScript(t *testing.T) {
	needEngines(t)
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	playBothWays(t, inRepository(t, "clients/godot"), "godot3-server", "-s", "restaurant.gd", "--")
}

func needEngines(t *testing.T) {
	if !*engines {
		t.Skip("this runs with -engines")
	}
	t.Setenv("KBD_DATA", t.TempDir())
}

// playBothWays runs a game against a server that is there, and then with one that it starts itself.
func playBothWays(t *testing.T, dir string, command ...string) {
	t.Log(strings.SplitN(run(t, dir, command[0], "--version"), "\n", 2)[0])
	play := func(t *testing.T, other *interference, server ...string) {
		out := run(t, dir, append(append(command, inRepository(t, "fixtures/restaurant.yaml")), server...)...)
		var got tally
		// A child's address may come before it, in the game's output.
		if err := json.NewDecoder(strings.NewReader(out[strings.LastIndex(out, "\n{")+1:])).Decode(&got); err != nil {
			t.Fatalf("%v in %s", err, out)
		}
		got.check(t, other)
	}
	t.Run("over a lossy network", func(t *testing.T) {
		var other interference
		play(t, &other, lossyServer(t, &other), key)
	})
	t.Run("with a child", func(t *testing.T) {
		kbd := filepath.Join(t.TempDir(), "kbd.exe")
		run(t, inRepository(t, "."), "go", "build", "-o", kbd, "./cmd/kbd")
		play(t, new(interference), kbd)
	})
}

func inRepository(t *testing.T, path string) string {
	path, err := filepath.Abs(filepath.Join("..", "..", path))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// run returns what a program printed. It fails if a process of the program's outlives it and keeps its output open.
func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Second)
	defer cancel()
	var out, errs strings.Builder
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, &out, &errs, 20*time.Second
	err := cmd.Run()
	if command[len(command)-1] == "--version" && out.Len() > 0 { // Godot exits with 255 after giving it.
		return out.String()
	}
	if err != nil || strings.Contains(errs.String(), "SCRIPT ERROR") {
		t.Fatalf("%s: %v\n%s%s", command[0], err, &out, &errs)
	}
	return out.String()
}
