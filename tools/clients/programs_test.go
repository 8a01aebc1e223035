package clients

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// work has what is built once for all tests.
var work string

func TestMain(m *testing.M) {
	work = must(os.MkdirTemp("", "kbd-clients-"))
	defer os.RemoveAll(work)
	for _, name := range []string{"KBD_DATA", "XDG_DATA_HOME", "DOTNET_CLI_HOME"} {
		must(0, os.Setenv(name, filepath.Join(work, name)))
	}
	// The system finds libkbd by these.
	must(0, os.Setenv("LD_LIBRARY_PATH", work))
	must(0, os.Setenv("DYLD_LIBRARY_PATH", work))
	must(0, os.Setenv("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"))
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func inRepository(path string) string { return must(filepath.Abs(filepath.Join("..", "..", path))) }

func write(dir, name, text string) string {
	path := filepath.Join(dir, name)
	must(0, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// need takes the names of programs, or the paths of files that npm installs.
func need(t testing.TB, programs ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out what builds or runs other programs")
	}
	for _, program := range programs {
		_, err := exec.LookPath(program)
		if strings.Contains(program, "node_modules") {
			_, err = os.Stat(inRepository(program))
		}
		if err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skipf("this needs %s, which go run ./tools/test installs", program)
		}
	}
}

// try returns what a program printed. It fails if a process of the program's outlives it and keeps its output open.
func try(dir string, env []string, command ...string) (out, complaints string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, append(os.Environ(), env...), &stdout, &stderr, 20*time.Second
	if err = cmd.Run(); err != nil || strings.Contains(stderr.String(), "SCRIPT ERROR") {
		err = fmt.Errorf("%s: %v\n%.20000s%.3000s", command[0], err, &stdout, &stderr) //nolint:errorlint // It may be nil.
	}
	return stdout.String(), stderr.String(), err
}

func run(t testing.TB, dir string, command ...string) string {
	t.Helper()
	out, _, err := try(dir, nil, command...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// built gives a function that builds a package into work on its first call, and gives the file's path.
func built(name, pkg, mode string, env ...string) func(testing.TB) string {
	once := sync.OnceValue(func() error {
		_, _, err := try(inRepository("."), env, "go", "build", "-buildmode="+mode, "-ldflags=-s -w", "-o", filepath.Join(work, name), pkg)
		return err
	})
	return func(t testing.TB) string {
		t.Helper()
		if err := once(); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(work, name)
	}
}

var (
	kbdProgram = built("bin/kbd.exe", "./cmd/kbd", "exe")
	wasmModule = built("kbd.wasm", "./cmd/libkbd", "c-shared", "GOOS=wasip1", "GOARCH=wasm")
	cLibrary   = built("libkbd"+map[string]string{"linux": ".so", "darwin": ".dylib", "windows": ".dll"}[runtime.GOOS], "./cmd/libkbd", "c-shared")
)

// withPackage gives a folder with some files, in which the npm package is installed with kbd.wasm.
func withPackage(t testing.TB, files ...string) string {
	need(t, "node")
	dir := t.TempDir()
	installed := filepath.Join(dir, "node_modules", "kbd")
	must(0, os.CopyFS(filepath.Join(installed, "dist"), os.DirFS(inRepository("clients/typescript/dist"))))
	write(installed, "package.json", read(inRepository("clients/typescript/package.json")))
	write(installed, "dist/kbd.wasm", read(wasmModule(t)))
	write(dir, "package.json", `{"type": "module"}`)
	for _, file := range files {
		write(dir, filepath.Base(file), read(inRepository(file)))
	}
	return dir
}

func read(path string) string { return string(must(os.ReadFile(path))) }

// csharp compiles for .NET Standard 2.0 as C# 9, which Unity has. It calls the SDK's compiler directly, since a project would fetch the reference assemblies.
func csharp(t testing.TB, dir string, args ...string) error {
	sdks := strings.Split(strings.TrimSpace(run(t, dir, "dotnet", "--list-sdks")), "\n")
	version, folder, _ := strings.Cut(strings.TrimSpace(sdks[len(sdks)-1]), " ")
	sdk := filepath.Join(strings.Trim(folder, "[]"), version)
	_, _, err := try(dir, nil, append([]string{
		"dotnet", filepath.Join(sdk, "Roslyn", "bincore", "csc.dll"), "-nologo", "-langversion:9", "-warnaserror", "-warn:9999",
		"-nostdlib", "-reference:" + filepath.Join(sdk, "ref", "netstandard.dll"),
	}, args...)...)
	return err
}

var compilePackage sync.Once

// csharpProgram compiles sources against the Unity package, into work, and gives the program's path.
func csharpProgram(t testing.TB, name string, sources ...string) (string, error) {
	need(t, "dotnet")
	compilePackage.Do(func() {
		if err := csharp(t, work, "-target:library", "-out:Kbd.dll", "-doc:Kbd.xml", inRepository("clients/csharp/Runtime/*.cs")); err != nil {
			t.Fatal(err)
		}
	})
	write(work, name+".runtimeconfig.json",
		`{"runtimeOptions": {"rollForward": "Major", "framework": {"name": "Microsoft.NETCore.App", "version": "6.0.0"}}}`)
	return filepath.Join(work, name+".exe"), csharp(t, work, append([]string{"-out:" + name + ".exe", "-reference:Kbd.dll"}, sources...)...)
}
