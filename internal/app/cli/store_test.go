package cli

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

// expectOutput runs a command, whose output and error together must have some text.
func expectOutput(t *testing.T, want string, args ...string) error {
	t.Helper()
	var out bytes.Buffer
	root := Root()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&out)
	err := root.ExecuteContext(t.Context())
	if got := fmt.Sprintln(&out, err); !strings.Contains(got, want) {
		t.Errorf("%s: got %s, want %s", args, got, want)
	}
	return err
}

func TestAStoreIsBackedUpRestoredAndMoved(t *testing.T) {
	const key = "a-key-for-this-test"
	t.Setenv("KBD_KEY", key)
	first, second, file := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "worlds.backup")
	level := []byte("kbd: 1\nclasses: {box: {}}\n")
	step := api.StepRequest{Seconds: 1, Commands: []engine.Command{{Type: engine.CommandSpawn, Class: "box"}}}
	keyed := api.WithIdempotencyKey(t.Context(), "first")
	serve := func(t *testing.T, s store.Store, err error) *servertest.Server {
		if err != nil {
			t.Fatal(err)
		}
		started := servertest.Start(t, server.Config{Keys: []string{key}, Hosting: host.Config{Store: s}})
		started.Key = key
		return started
	}
	const held = "worlds: 1, libraries: 1"
	var stepped api.Stepped
	t.Run("while serving", func(t *testing.T) {
		badger, err := store.OpenBadger(worldsDir(first), slog.Default())
		s := serve(t, badger, err)
		_, putErr := s.PutWorld(t.Context(), "w", level, api.WorldOptions{})
		_, libraryErr := s.PutLibrary(t.Context(), "rules", level, "")
		if stepped, err = s.Step(keyed, "w", step); errors.Join(err, putErr, libraryErr) != nil {
			t.Fatal(err, putErr, libraryErr)
		}
		_ = expectOutput(t, "go through it with --server", "store", "backup", file, "--data", first)
		_ = expectOutput(t, "another --data, or --memory", "serve", "--addr", "127.0.0.1:0", "--data", first)
		_ = expectOutput(t, "Backed up "+held+", corrections: 0, facts: 0, from the server at "+s.URL+"\n <nil>", "store", "backup", file, "--server", s.URL)
		if err := s.Correct(t.Context(), "ignore", "prop"); err != nil {
			t.Fatal(err)
		}
		_ = expectOutput(t, "corrections: 1", "store", "backup", file, "--server", s.URL)

		t.Setenv("KBD_KEY", "")
		_ = expectOutput(t, "needs a key: put a full one in KBD_KEY", "store", "backup", file, "--server", s.URL)
		t.Setenv("KBD_KEY_FILE", filepath.Join(first, "keys.txt"))
		for text, want := range map[string]string{"# Ours.\n" + key: "Backed up", "an-" + key: "doesn't know the first key"} {
			if err := os.WriteFile(filepath.Join(first, "keys.txt"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			_ = expectOutput(t, want, "store", "backup", file, "--server", s.URL)
		}
	})
	_ = expectOutput(t, "there is no store of worlds", "store", "backup", file, "--data", second)
	_ = expectOutput(t, "Restored "+held+", corrections: 1, facts: 0, to the store in "+worldsDir(second), "store", "restore", file, "--data", second)
	_ = expectOutput(t, `{"worlds":1,"libraries":1,"corrections":1,"facts":0,"store":"`, "store", "backup", file, "--data", second, "--json")
	if left, _ := os.ReadDir(filepath.Dir(file)); len(left) != 1 {
		t.Errorf("beside the backup lie %v", left)
	}

	if err := os.Remove(filepath.Join(worldsDir(second), "MANIFEST")); err != nil {
		t.Fatal(err)
	}
	saved := filepath.Join(t.TempDir(), "saved.backup")
	_ = expectOutput(t, "MANIFEST is missing\nIts files have been left as they are", "serve", "--addr", "127.0.0.1:0", "--data", second)
	_ = expectOutput(t, "goes to a new file", "store", "salvage", file, "--data", second)
	_ = expectOutput(t, "MANIFEST is missing\nSalvaged "+held, "store", "salvage", saved, "--data", second)
	_ = expectOutput(t, "2. Move the folder "+worldsDir(second), "store", "restore", saved, "--data", second)
	if err := os.Rename(worldsDir(second), filepath.Join(second, "damaged")); err != nil {
		t.Fatal(err)
	}
	_ = expectOutput(t, "Restored "+held, "store", "restore", saved, "--data", second)

	redis := redistest.For(t, 0).URL()
	if err := os.WriteFile(filepath.Join(first, "corrections.txt"), []byte("ignore prop\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_ = expectOutput(t, "corrections: 1", "store", "backup", file, "--data", first)
	_ = expectOutput(t, "isn't a backup", "store", "backup", filepath.Join(first, "corrections.txt"), "--data", first)
	_ = expectOutput(t, "isn't a plain file", "store", "backup", second, "--data", first)
	_ = expectOutput(t, "Moved "+held+", corrections: 1", "store", "move", "--data", first, "--redis", redis)
	if err := expectOutput(t, `Redis has a world "w" already`, "store", "move", "--data", second, "--redis", redis); !errors.Is(err, errNo) {
		t.Errorf("moving onto a world: %v", err)
	}
	shared, err := store.OpenRedis(t.Context(), redis, slog.Default())
	s := serve(t, shared, err)
	if again, err := s.Step(keyed, "w", step); err != nil || !again.Repeated || again.Cursor != stepped.Cursor || len(again.Events) != 1 {
		t.Errorf("the first step, again after the move: %+v, %v", again, err)
	}
	t.Setenv("KBD_REDIS", redis)
	_ = expectOutput(t, "Restored "+held, "store", "restore", file, "--server", s.URL)
	for _, command := range []string{"backup", "restore"} {
		_ = expectOutput(t, "KBD_REDIS is set", "store", command, file, "--data", first)
		_ = expectOutput(t, "must start with http", "store", command, file, "--data", first, "--server", "")
		_ = expectOutput(t, "name a file", "store", command, "-", "--server", s.URL)
	}
}
