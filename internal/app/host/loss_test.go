package host

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

// forgetful is a Redis whose keys a test takes away or rolls back.
type forgetful struct {
	t      *testing.T
	url    string
	client *redis.Client
}

func newForgetful(t *testing.T) forgetful {
	r := redistest.For(t, 0)
	must(r.Do("CONFIG", "SET", "appendfsync", "no"))
	return forgetful{t, r.URL(), redisClient(t, r)}
}

// node starts a host that knows nothing of the earlier ones.
func (r forgetful) node() bench {
	s := must(store.OpenLossyRedis(r.t.Context(), r.url, slog.New(slog.DiscardHandler)))
	r.t.Cleanup(func() { s.Close() })
	return open(r.t, Config{Store: s, Lease: time.Hour})
}

func (r forgetful) dump() map[string]string {
	dumps := map[string]string{}
	for _, key := range must(r.client.Keys(r.t.Context(), "*").Result()) {
		dumps[key] = must(r.client.Dump(r.t.Context(), key).Result())
	}
	return dumps
}

// set gives a key what dump found in it. The empty text deletes it.
func (r forgetful) set(key, dump string) {
	if must(r.client.Del(r.t.Context(), key).Result()); dump != "" {
		must(r.client.Restore(r.t.Context(), key, 0, dump).Result())
	}
}

// reset is a restart from an old file, after which the leases have run out.
func (r forgetful) reset(dumps map[string]string) {
	must(r.client.FlushAll(r.t.Context()).Result())
	for key, dump := range dumps {
		r.set(key, dump)
	}
	r.endLease()
}

func (r forgetful) endLease() {
	must(r.client.HDel(r.t.Context(), "kbd:{w:w}:head", "expires").Result())
}

func TestAnOwnerHearsThatRedisHasLostSteps(t *testing.T) {
	t.Parallel()
	r := newForgetful(t)
	b := r.node()
	b.put("w", mint, Clock{})
	b.step("w", 0, addCoin)
	earlier := r.dump()
	seen := b.step("w", 0, addCoin).Cursor
	r.reset(earlier)

	b.want(errOf(b.Events(b.ctx, "w", seen, 10)), ErrExpired, "past the end")
	b.want(errOf(b.Step(b.ctx, "w", Step{Seconds: 1})), ErrUnavailable)
	b.step("w", 0, addCoin, addCoin)
	b.want(errOf(b.Events(b.ctx, "w", seen, 10)), ErrExpired, "replaced")
	b.same([]any{b.coins("w"), strings.Contains(must(b.Status(b.ctx, "w")).Notice, "lost the last 1 ")}, []any{3.0, true})
}

func TestACursorIntoLostStepsNeverFitsAgain(t *testing.T) {
	t.Parallel()
	r := newForgetful(t)
	owner, watcher := r.node(), r.node()
	owner.put("w", mint, Clock{})
	kept := owner.step("w", 0, addCoin).Cursor
	earlier := r.dump()
	lost := owner.step("w", 0, addCoin).Cursor
	watcher.adopt()
	owner.crash()

	r.reset(earlier)
	next := r.node()
	for range 3 {
		next.step("w", 0, addCoin)
		next.want(errOf(next.Events(next.ctx, "w", lost, 10)), ErrExpired)
	}
	next.same(len(must(next.Events(next.ctx, "w", kept, 10)).Events), 3)

	r.reset(earlier) // A node that has seen the later state can also say so.
	watcher.adopt()
	watcher.same(strings.Contains(must(watcher.Status(watcher.ctx, "w")).Notice, "lost the last 1 "), true)
}

func TestCursorsOutliveTakeovers(t *testing.T) {
	t.Parallel()
	b := open(t, Config{})
	cursors := []string{b.put("w", mint, Clock{}).Cursor}
	b.step("w", 0.1)
	for range maxWriters + 1 {
		b = b.crash()
		b.step("w", 0.1) // An owner that writes no event takes no place in the list.
		b = b.crash()
		cursors = append(cursors, b.step("w", 0, addCoin).Cursor)
	}
	b.want(errOf(b.Events(b.ctx, "w", cursors[1], 1)), ErrExpired)
	for i := 2; i < len(cursors)-1; i++ {
		b.same(must(b.Events(b.ctx, "w", cursors[i], 1)).Cursor, cursors[i+1])
	}
	read := 0
	for page := (Page{Cursor: cursors[0], More: true}); page.More; read += len(page.Events) {
		page = must(b.Events(b.ctx, "w", page.Cursor, 1))
	}
	b.same(int64(read), must(b.store.Info(b.ctx, "w")).Events)
}

// TestEachKeyOfRedisIsLostInTurn deletes or rolls back one key at a time. Each answer is then right, or says what is wrong.
func TestEachKeyOfRedisIsLostInTurn(t *testing.T) {
	t.Parallel()
	r := newForgetful(t)
	b := r.node()
	var events []engine.Event
	var start Status
	var states []map[string]string
	for round := range 4 {
		switch round {
		case 0, 1:
			start, events = b.put("w", mint, Clock{}), nil
		case 2:
			b.want(errOf(call(b.ctx, b.Host, "w", writes, func(w *hosted) (int, error) { return 0, w.save() })), nil)
		}
		for range round + 1 {
			events = append(events, b.step("w", 0.1, addCoin).Events...)
		}
		_, _, err := b.PutLibrary(b.ctx, "rules", fmt.Append(nil, mint, "# ", round), store.Any)
		b.want(errors.Join(err, AddCorrections(b.ctx, b.store, []string{"ignore", fmt.Sprint("prop", round)})), nil)
		states = append(states, r.dump())
	}
	last, whole := must(b.Status(b.ctx, "w")), states[3]
	b.crash()
	for key := range whole {
		for i, dump := range []string{"", states[0][key], states[1][key], states[2][key]} {
			t.Log(key, i)
			r.reset(whole)
			r.set(key, dump)
			r.endLease()
			b := r.node()
			b.same(must(b.IDs(b.ctx)), []string{"w"})
			if d, err := b.Library(b.ctx, "rules"); err != nil {
				b.want(err, ErrBroken, key)
			} else {
				b.same(string(d.Data), mint+"# 3")
			}
			if list, err := StoredCorrections(b.ctx, b.store); err != nil {
				b.want(err, store.ErrDamaged, key)
			} else {
				b.same(len(list), 4)
			}
			backedUp := b.TryBackup(b.ctx) == nil
			status, err := b.Status(b.ctx, "w")
			if b.same(backedUp && (err != nil || status.Tick != last.Tick), false); err != nil {
				b.want(err, ErrBroken, key)
				b.put("w", mint, Clock{})
				continue
			} else if status.Notice != "" {
				b.want(errOf(b.Events(b.ctx, "w", last.Cursor, 10)), ErrExpired)
			} else {
				b.same(status, last)
				b.wantEventsOrExpiry(start.Cursor, events)
			}
			next := b.step("w", 0.1, addCoin)
			b.same([]any{next.Tick, must(b.Events(b.ctx, "w", status.Cursor, 10)).Events}, []any{status.Tick + 1, next.Events})
			b.want(b.Close(), nil)
		}
	}
}

// wantEventsOrExpiry reads the log to its end, unless a page says that it has a gap.
func (b bench) wantEventsOrExpiry(after string, want []engine.Event) {
	b.t.Helper()
	for len(want) > 0 {
		page, err := b.Events(b.ctx, "w", after, 3)
		if err != nil {
			b.want(err, ErrExpired)
			return
		}
		b.same(page.Events, want[:max(1, len(page.Events))])
		after, want = page.Cursor, want[len(page.Events):]
	}
}

func TestAnOwnerStoresAgainWhatRedisHasLost(t *testing.T) {
	t.Parallel()
	r := newForgetful(t)
	for _, part := range []string{"journal", "snapshot", "events"} {
		b := r.node()
		b.put("w", mint, Clock{})
		seen := b.step("w", 0.1, addCoin).Cursor
		r.set("kbd:{w:w}:"+part, "")
		if part == "events" {
			b.want(errOf(b.Events(b.ctx, "w", "0", 10)), ErrExpired, "has lost")
			b.same(must(b.Events(b.ctx, "w", "", 10)).Cursor, seen)
		}
		next := b.step("w", 0.1, addCoin)
		b = b.crash()
		b.same([]any{b.coins("w"), must(b.Status(b.ctx, "w")).Notice, must(b.Events(b.ctx, "w", seen, 10)).Events}, []any{2.0, "", next.Events})
		b.crash()
	}
}

func TestLossesThatLeaveNothingBehindAreLogged(t *testing.T) {
	t.Parallel()
	r := newForgetful(t)
	b := r.node()
	b.put("w", mint, Clock{})
	_, _, err := b.PutLibrary(b.ctx, "rules", []byte(mint), store.Any)
	b.want(err, nil)
	b.crash()
	for key := range r.dump() {
		if strings.Contains(key, "{") {
			r.set(key, "")
		}
	}
	var log bytes.Buffer
	s := must(store.OpenLossyRedis(b.ctx, r.url, slog.New(slog.NewTextHandler(&log, nil))))
	defer s.Close()
	for range 2 {
		must(s.Announce(b.ctx, store.Node{}, 0))
		b.same(len(must(s.Worlds(b.ctx))), 0)
	}
	b.same([]int{strings.Count(log.String(), "lost changes to the libraries"), strings.Count(log.String(), "lost all the keys of a world")}, []int{1, 1})
}
