// Command test installs what the tests need and runs them all. Its arguments go
// to go test, as in: go run ./tools/test -race ./engine
//
// It installs with apt-get, npm, pip and, for .NET and Mono, micromamba. Where one of those is
// missing, the tests that need what it installs are skipped, and say so.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// needs maps Debian's packages to a file that each installs.
var needs = map[string]string{
	"chromium-headless-shell": "/usr/bin/chromium-headless-shell",
	"curl":                    "/usr/bin/curl",
	"gcc":                     "/usr/bin/gcc",
	"godot3-server":           "/usr/bin/godot3-server",
	"libc6-dev":               "/usr/include/stdlib.h",
	"redis-server":            "/usr/bin/redis-server",
	"wordnet-base":            "/usr/share/wordnet/data.noun",
	"wordnet-sense-index":     "/usr/share/wordnet/index.sense",
}

// npmProjects are the folders whose tests need their packages.
var npmProjects = []string{"internal/app/editor/web", "clients/typescript", "examples/tavern"}

// tools are installed below .tools unless their program is on the PATH. Each has the folder of its programs, and the commands that make that.
var tools = []struct {
	program, folder string
	commands        [][]string
}{
	{"dotnet", ".tools/dotnet/lib/dotnet", [][]string{{"micromamba", "create", "-q", "-y", "-p", "./.tools/dotnet", "-c", "conda-forge", "dotnet-sdk=10.0"}}},
	{"mono", ".tools/mono/bin", [][]string{{"micromamba", "create", "-q", "-y", "-p", "./.tools/mono", "-c", "conda-forge", "mono=6"}}},
	{"gdparse", ".tools/gdtoolkit/bin", [][]string{{"python3", "-m", "venv", ".tools/gdtoolkit"}, {".tools/gdtoolkit/bin/pip", "install", "-q", "gdtoolkit==4.5.0"}}},
}

func main() {
	args := os.Args[1:]
	var missing []string
	for pkg, file := range needs {
		if _, err := os.Stat(file); err != nil {
			missing = append(missing, pkg)
		}
	}
	slices.Sort(missing)
	if err := install(missing); err != nil {
		fmt.Fprintf(os.Stderr, "Can't install %v, so the tests that need them will be skipped: %v\n", missing, err)
	}
	for _, project := range npmProjects {
		if _, err := os.Stat(filepath.Join(project, "node_modules")); err == nil {
			continue
		} else if err := run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", project); err != nil {
			fmt.Fprintf(os.Stderr, "Can't run npm, so the tests that need %s will be skipped: %v\n", project, err)
		}
	}
	for _, tool := range tools {
		if err := provide(tool.program, tool.folder, tool.commands); err != nil {
			fmt.Fprintf(os.Stderr, "Can't install %s, so the tests that need it will be skipped: %v\n", tool.program, err)
		}
	}
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "./") }) {
		args = slices.Insert(args, 0, "./tools/clients", "./...") // The slowest package would otherwise run last, and alone.
	}
	if err := run(slices.Concat([]string{"go", "test"}, args)...); err != nil {
		fmt.Fprintln(os.Stderr, "go test:", err)
		os.Exit(1)
	}
}

// provide puts a folder at the end of the PATH, and runs the commands if the program is still missing.
func provide(program, folder string, commands [][]string) error {
	folder, err := filepath.Abs(folder)
	if err == nil {
		err = os.Setenv("PATH", os.Getenv("PATH")+string(filepath.ListSeparator)+folder)
	}
	if _, missing := exec.LookPath(program); missing == nil {
		return err
	}
	for _, command := range commands {
		if err == nil {
			err = run(command...)
		}
	}
	return err
}

func install(packages []string) error {
	if len(packages) == 0 {
		return nil
	}
	if _, err := exec.LookPath("apt-get"); err != nil {
		return err
	}
	apt := []string{"env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"}
	if os.Geteuid() != 0 {
		apt = slices.Insert(apt, 0, "sudo")
	}
	fmt.Fprintln(os.Stderr, "Installing", packages)
	if err := run(slices.Concat(apt, []string{"update"})...); err != nil {
		return err
	}
	return run(slices.Concat(apt, []string{"install", "-y", "--no-install-recommends"}, packages)...)
}

func run(command ...string) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
