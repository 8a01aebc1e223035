package store_test

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

const newer = "version 3, and this release of kbd reads up to 2"

func TestOpeningBadger(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := &subject{T: t, Store: must(store.OpenBadger(dir, testLog(t)))}
	s.want(errOf(store.OpenBadger(dir, testLog(t))), store.ErrInUse)
	s.want(s.Write(t.Context(), must(s.Acquire(t.Context(), "w", claim(a))), write(1, "kept")), nil)
	s.want(s.Close(), nil)

	// A process was killed between making a file and giving it a size.
	s.want(errors.Join(os.WriteFile(filepath.Join(dir, "00007.mem"), nil, 0o600), os.WriteFile(filepath.Join(dir, "000007.vlog"), nil, 0o600)), nil)
	s.Store = must(store.OpenBadger(dir, testLog(t)))
	s.same(string(must(s.Read(t.Context(), "w")).Snapshot), "kept")
	s.want(s.Close(), nil)

	db := must(badger.Open(badger.DefaultOptions(dir).WithBypassLockGuard(true).WithLogger(nil).WithCompression(options.None).WithMemTableSize(8 << 20)))
	s.want(errors.Join(db.Update(func(txn *badger.Txn) error { return txn.Set([]byte("format"), []byte("3")) }), db.Close()), nil)
	if _, err := store.OpenBadger(dir, testLog(t)); err == nil || !strings.Contains(err.Error(), newer) || !strings.Contains(err.Error(), dir) {
		t.Errorf("a newer store: %v", err)
	}
}

func TestOpeningRedis(t *testing.T) {
	t.Parallel()
	r := redistest.For(t, 0)
	must(r.Do("SET", "kbd:format", "3"))
	withPassword := strings.Replace(r.URL(), "//", "//someone:hunter2@", 1)
	for address, want := range map[string]string{
		r.URL(): newer, withPassword: "WRONGPASS", "hunter2@localhost:6379": "has to be a URL", withPassword + "?colour=red": "colour",
	} {
		if _, err := store.OpenRedis(t.Context(), address, testLog(t)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", address, err, want)
		}
	}
}

func TestRedisInTrouble(t *testing.T) {
	t.Parallel()
	r, ctx := redistest.For(t, 0), t.Context()
	s := &subject{T: t, Store: must(store.OpenRedis(ctx, r.URL(), testLog(t)))}
	defer s.Close()
	lease := must(s.Acquire(ctx, "w", claim(a)))
	w := write(1, "one")
	w.Events, w.Journal, w.Chunks = 1, [][]byte{[]byte("j")}, []store.Chunk{{End: 1, Data: []byte("e")}}
	s.want(errors.Join(s.Write(ctx, lease, w), s.Write(ctx, lease, w)), nil) // As when the first answer is lost.
	s.same(len(must(s.Read(ctx, "w")).Journal), 1)

	must(r.Do("CONFIG", "SET", "maxmemory", "1"))
	if err := s.Write(ctx, lease, write(2, "two")); err == nil || string(must(s.Read(ctx, "w")).Snapshot) != "one" {
		t.Errorf("a write to a full Redis: %v", err)
	}
	// An operator has to be able to make room, from any node.
	s.want(s.Delete(ctx, must(s.Acquire(ctx, "w", claim(a)))), nil)
	must(r.Do("CONFIG", "SET", "maxmemory", "0"))

	// A node dies while it makes a world, which mustn't count for ever.
	must(s.Acquire(ctx, "unborn", store.Claim{Owner: a, Term: time.Millisecond, Room: 1}))
	s.eventually("there is room again", func() bool {
		must(s.Worlds(ctx))
		return errOf(s.Acquire(ctx, "next", store.Claim{Owner: b, Term: time.Hour, Room: 1})) == nil
	})
}

func TestARedisThatForgetsIsRefused(t *testing.T) {
	t.Parallel()
	r, ctx := redistest.For(t, 0), t.Context()
	s := &subject{T: t}
	must(r.Do("ACL", "SETUSER", "managed", "on", ">secret", "~*", "+@all", "-config"))
	managed := strings.Replace(r.URL(), "//", "//managed:secret@", 1)
	for _, c := range []struct {
		setting, value, safe string
		refused, inInfo      bool
	}{
		{"appendfsync", "everysec", "always", true, false},
		{"no-appendfsync-on-rewrite", "yes", "no", true, false},
		{"maxmemory-policy", "allkeys-lru", "noeviction", true, true},
		{"maxmemory-policy", "volatile-lru", "noeviction", false, false},
		{"appendonly", "no", "yes", true, true},
	} {
		must(r.Do("CONFIG", "SET", c.setting, c.value))
		for address, refused := range map[string]bool{r.URL(): c.refused, managed: c.inInfo} {
			var log bytes.Buffer
			opened, err := store.OpenRedis(ctx, address, slog.New(slog.NewTextHandler(&log, nil)))
			if refused {
				s.want(err, store.ErrLossy)
				s.same(strings.Contains(err.Error(), c.setting+" "+c.safe), true)
				opened, err = store.OpenLossyRedis(ctx, address, slog.New(slog.NewTextHandler(&log, nil)))
			}
			s.want(err, nil)
			s.want(opened.Close(), nil)
			s.same(log.Len() > 0, refused)
		}
		must(r.Do("CONFIG", "SET", c.setting, c.safe))
	}
}
