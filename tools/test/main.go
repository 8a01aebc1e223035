// Command test installs what the tests need and runs them all. Its arguments go
// to go test, as in: go run ./tools/test -race ./engine
//
// It installs with apt-get. Where there is none, the tests that need a package
// are skipped, and say so.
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
	"chromium":            "/usr/bin/chromium",
	"curl":                "/usr/bin/curl",
	"redis-server":        "/usr/bin/redis-server",
	"wordnet-base":        "/usr/share/wordnet/data.noun",
	"wordnet-sense-index": "/usr/share/wordnet/index.sense",
}

// editor is the folder of the editor's sources, whose tests drive a browser.
const editor = "internal/app/editor/web"

func main() {
	args := os.Args[1:]
	var missing []string
	for pkg, file := range needs {
		if _, err := os.Stat(file); err != nil {
			missing = append(missing, pkg)
		}
	}
	if _, err := exec.LookPath("gcc"); err != nil && slices.Contains(args, "-race") {
		missing = append(missing, "gcc", "libc6-dev")
	}
	slices.Sort(missing)
	if err := install(missing); err != nil {
		fmt.Fprintf(os.Stderr, "Can't install %v, so the tests that need them will be skipped: %v\n", missing, err)
	}
	if _, err := os.Stat(filepath.Join(editor, "node_modules")); err != nil {
		if err := run("npm", "ci", "--ignore-scripts", "--prefix", editor); err != nil {
			fmt.Fprintln(os.Stderr, "Can't run npm, so the tests in a browser will be skipped:", err)
		}
	}
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "./") }) {
		args = slices.Insert(args, 0, "./...")
	}
	if err := run(slices.Concat([]string{"go", "test"}, args)...); err != nil {
		fmt.Fprintln(os.Stderr, "go test:", err)
		os.Exit(1)
	}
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
