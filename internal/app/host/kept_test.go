package host

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

var keep = flag.Bool("keep", false, "write testdata's stores in the present format")

// keptPath is a zip file of a Badger folder, Redis's keys as DUMP gives them, and a backup, all of the same.
func keptPath(format int) string {
	return filepath.Join("testdata", fmt.Sprintf("format%d.zip", format))
}

// releasePath has the same, and a save, as kbd serve of commit 9a9b41e left them when it was killed.
var releasePath = filepath.Join("testdata", "9a9b41e.zip")

var keptStep = Step{0.3, []engine.Command{addCoin, {Type: engine.CommandSpawn, Class: "box", ID: "spare"}}, "kept", nil, nil}

func redisClient(t *testing.T, r *redistest.Redis) *redis.Client {
	client := redis.NewClient(must(redis.ParseURL(r.URL())))
	t.Cleanup(func() { client.Close() })
	return client
}

func writeKept(t *testing.T) {
	b, dir, r := open(t, Config{}), t.TempDir(), redistest.For(t, 0)
	for _, id := range []string{"saved", "journalled"} {
		b.put(id, mint, Clock{})
		must(b.Step(b.ctx, id, keptStep))
		must(b.SetClock(b.ctx, id, Once{}, func(c *Clock) { *c = Clock{true, true, 2} }))
	}
	must(b.Migrate(b.ctx, "saved", Migration{File: parse(mint)}))
	_, _, err := b.PutLibrary(b.ctx, "rules", []byte(mint), store.Any)
	b.want(err, nil)
	for _, s := range []store.Store{must(store.OpenBadger(filepath.Join(dir, "badger"), slog.Default())), must(store.OpenRedis(b.ctx, r.URL(), slog.Default()))} {
		must(store.Copy(b.ctx, s, b.store))
		b.want(AddCorrections(b.ctx, s, []string{"ignore", "prop"}), nil)
		var backup bytes.Buffer
		b.want(Backup(b.ctx, s, Files{}, &backup), nil)
		b.want(os.WriteFile(filepath.Join(dir, "backup"), backup.Bytes(), 0o600), nil)
		b.want(s.Close(), nil)
	}
	b.want(os.Remove(filepath.Join(dir, "badger", "kbd.reserve")), nil) // It is only filler.
	client, dumps := redisClient(t, r), map[string][]byte{}
	for _, key := range must(client.Keys(b.ctx, "*").Result()) {
		dumps[key] = must(client.Dump(b.ctx, key).Bytes())
	}
	b.want(os.WriteFile(filepath.Join(dir, "redis.json"), []byte(asJSON(dumps)), 0o600), nil)
	var kept bytes.Buffer
	archive := zip.NewWriter(&kept)
	b.want(archive.AddFS(os.DirFS(dir)), nil)
	b.want(archive.Close(), nil)
	b.want(os.WriteFile(keptPath(store.Format), kept.Bytes(), 0o644), nil)
}

// TestEveryFormatOpens guards users' data: once a format is released, its file mustn't be written again.
func TestEveryFormatOpens(t *testing.T) {
	t.Parallel()
	if *keep {
		writeKept(t)
	}
	paths := []string{releasePath}
	for format := 1; format <= store.Format; format++ {
		paths = append(paths, keptPath(format))
	}
	for _, path := range paths {
		kept := must(zip.OpenReader(path))
		defer kept.Close()
		for kind, revive := range map[string]func(*testing.T) store.Store{
			"badger": func(t *testing.T) store.Store {
				dir := t.TempDir()
				if err := os.CopyFS(dir, kept); err != nil {
					t.Fatal(err)
				}
				return must(store.OpenBadger(filepath.Join(dir, "badger"), slog.Default()))
			},
			"redis": func(t *testing.T) store.Store {
				r := redistest.For(t, 0)
				var dumps map[string][]byte
				if err := json.Unmarshal(must(fs.ReadFile(kept, "redis.json")), &dumps); err != nil {
					t.Fatal(err)
				}
				for key, dump := range dumps {
					must(r.Do("RESTORE", key, 0, dump))
				}
				return must(store.OpenRedis(t.Context(), r.URL(), slog.Default()))
			},
			"backup": func(t *testing.T) store.Store {
				b := open(t, Config{})
				must(b.Restore(b.ctx, bytes.NewReader(must(fs.ReadFile(kept, "backup")))))
				return b.crash().store
			},
		} {
			t.Run(kind+" of "+filepath.Base(path), func(t *testing.T) {
				s := revive(t)
				t.Cleanup(func() { s.Close() })
				b := open(t, Config{Store: s})
				for _, id := range []string{"journalled", "saved"} {
					status := must(b.Status(b.ctx, id))
					b.same([]any{status.Tick, status.Seed, status.Clock, b.coins(id)}, []any{int64(3), "7", Clock{true, true, 2}, 1.0})
				}
				b.same(string(must(b.Library(b.ctx, "rules")).Data), mint)
				b.same(must(StoredCorrections(b.ctx, s)), [][]string{{"ignore", "prop"}})
				again, err := b.Step(b.ctx, "saved", keptStep)
				if kind == "backup" {
					b.want(err, ErrExpired, "has been applied")
					return
				}
				b.want(err, nil)
				b.same([]any{again.Repeated, again.Results[1].ID, again.Events[0].Class}, []any{true, "spare", "coin"})
			})
		}
	}
}

func TestASaveOfTheReleaseOpens(t *testing.T) {
	t.Parallel()
	kept := must(zip.OpenReader(releasePath))
	defer kept.Close()
	b := open(t, Config{})
	_, _, err := b.Put(b.ctx, "w", must(engine.Restore(bytes.NewReader(must(fs.ReadFile(kept, "save"))), engine.Options{})), Beginning{})
	b.want(err, nil)
	b.same([]any{b.step("w", 0.1, addCoin).Tick, b.coins("w")}, []any{int64(4), 2.0})
}
