package main

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kbd/kbd/internal/app/version"
)

// TestFromAClone commits the files that git doesn't ignore to a new repository, and
// follows a user from cloning that. With -trimpath in GOFLAGS, it compiles next to nothing.
func TestFromAClone(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds kbd")
	}
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip("git isn't installed")
	}
	work := t.TempDir()
	origin, clone, bin := filepath.Join(work, "origin.git"), filepath.Join(work, "clone"), filepath.Join(work, "bin")
	run := func(t *testing.T, dir string, command ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir = dir
		for _, v := range os.Environ() {
			if !strings.HasPrefix(v, "GIT_") { // In a hook, those name the user's own repository.
				cmd.Env = append(cmd.Env, v)
			}
		}
		cmd.Env = append(cmd.Env, "GOBIN="+bin, "GOWORK=off", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+filepath.Join(work, "none"))
		out, err := output(cmd)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	root := must(filepath.Abs(filepath.Join("..", "..")))
	run(t, work, "git", "init", "--bare", origin)
	for _, args := range [][]string{{"add", "--all"}, {"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=All"}} {
		run(t, root, append([]string{"git", "-c", "core.compression=0", "--git-dir", origin, "--work-tree", root}, args...)...)
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(origin), "/")}
	run(t, work, "git", "clone", address.String(), clone)

	t.Run("the example embeds the library", func(t *testing.T) {
		example := filepath.Join(clone, "examples", "embed")
		run(t, example, "go", "vet")
		if got := run(t, example, "go", "run", "."); got != embedOutput {
			t.Errorf("it printed\n%s", got)
		}
	})
	t.Run("go install", func(t *testing.T) {
		commit := strings.TrimSpace(run(t, clone, "git", "rev-parse", "HEAD"))
		run(t, clone, "go", "install", "-buildvcs=true", "./cmd/kbd")
		if err := os.RemoveAll(clone); err != nil {
			t.Fatal(err)
		}
		u, ctx := user{[]string{filepath.Join(bin, host.binary())}, t.TempDir()}, t.Context()
		for _, err := range []error{
			u.expect(ctx, `^kbd `+version.Release+`\ncommit +`+commit+`\n`, "--version"),
			u.expect(ctx, `"commit":"`+commit+`","modified":false,.*"formats":{"world":\d+,.*"semantics":\d+}`, "version", "--json"),
			u.demo(ctx), u.editor(ctx),
		} {
			if err != nil {
				t.Error(err)
			}
		}
	})
}

const embedOutput = ` 0.1 s  ranger has a plan of 4 steps for keep_warm
 2.5 s  ranger: pick_up axe
 9.4 s  ranger: chop pine
16.2 s  ranger: light fire
19.2 s  ranger: warm_up fire
19.3 s  ranger has met keep_warm
the ranger is at [0 3 0] and its cold is 0
`
