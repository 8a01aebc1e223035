package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/app/store"
)

func asJSON(v any) string { return string(must(json.Marshal(v))) }

// TestCrashesDontShowInAHistory compares a hosted world, which is stepped in slices,
// crashes and is saved at random, with one that never leaves the engine.
func TestCrashesDontShowInAHistory(t *testing.T) {
	t.Parallel()
	file := must(affordance.Bake(parse(string(must(fixtures.FS.ReadFile("restaurant.yaml")))))).File
	b, plain, random := open(t, Config{}), must(engine.New(file, engine.Options{Seed: 3})), rand.New(rand.NewPCG(1, 2))
	start, _, err := b.Put(b.ctx, "w", must(engine.New(file, engine.Options{Seed: 3})), Beginning{Clock: Clock{}})
	b.want(err, nil)
	var history []engine.Event
	for i := range 40 {
		if i%9 == 0 {
			b = b.crash()
		} else if i%13 == 0 {
			b.want(errOf(call(b.ctx, b.Host, "w", writes, func(w *hosted) (int, error) { return 0, w.save() })), nil)
		}
		var commands []engine.Command
		for range random.IntN(3) * 10 {
			commands = append(commands, engine.Command{Type: engine.CommandMove, ID: []string{"chair", "nothing"}[random.IntN(2)], At: []float64{2 + random.Float64(), 0, 0}})
		}
		ms := random.IntN(3000)
		want := must(plain.Step(time.Duration(ms)*time.Millisecond, commands...))
		got := b.step("w", float64(ms)/1000, commands...)
		b.same(fmt.Sprint(got.Tick, got.Results, got.Events), fmt.Sprint(want.Tick, want.Results, want.Events))
		history = append(history, want.Events...)
	}
	b = b.crash()
	b.same(must(b.Status(b.ctx, "w")).Notice, "")
	b.same(asJSON(must(b.Events(b.ctx, "w", start.Cursor, 10_000)).Events), asJSON(history))
}

func TestAKeyIsAppliedOnce(t *testing.T) {
	t.Parallel()
	b := open(t, Config{})
	b.put("w", mint, Clock{})
	step := Step{Seconds: 0.3, Commands: []engine.Command{addCoin, {Type: engine.CommandSpawn, Class: "box"}, {Type: engine.CommandRemove, ID: "nothing"}}, Key: "k"}
	release := b.occupy("w")
	var racers []func() Stepped
	for range 5 {
		racers = append(racers, later(func() Stepped { return must(b.Step(b.ctx, "w", step)) }))
	}
	b.eventually("all are waiting", func() bool { return len(b.local("w").queue) == 5 })
	release()
	var first Stepped
	var repeats []Stepped
	for _, racer := range racers {
		if out := racer(); out.Repeated {
			repeats = append(repeats, out)
		} else {
			first = out
		}
	}
	b.step("w", 1, addCoin)
	b = b.crash()
	repeats = append(repeats, must(b.Step(b.ctx, "w", step)))
	must(b.Migrate(b.ctx, "w", Migration{File: parse(mint)})) // Now the receipt is in a snapshot.
	b = b.crash()
	repeats = append(repeats, must(b.Step(b.ctx, "w", step)))
	first.Repeated = true
	b.same(repeats, slices.Repeat([]Stepped{first}, 6))
	b.same([]any{b.coins("w"), b.tick("w"), len(first.Events) > 0, first.Results[2].OK}, []any{2.0, int64(13), true, false})
	step.Seconds++
	b.want(errOf(b.Step(b.ctx, "w", step)), ErrInvalid, "different request")
}

func TestWhatAWorldKeepsIsBounded(t *testing.T) {
	t.Parallel()
	b := open(t, Config{Limits: Limits{StepTime: time.Hour}})
	start := b.put("w", mint, Clock{})
	keyed := func(n int) (Stepped, error) {
		return b.Step(b.ctx, "w", Step{Commands: []engine.Command{addCoin}, Key: strconv.Itoa(n)})
	}
	for n := range KeptKeys + 1 {
		must(keyed(n))
	}
	if records := len(must(b.store.Read(b.ctx, "w")).Journal); records >= journalRecords {
		t.Errorf("the journal has %d records", records)
	}
	b.same(must(keyed(1)).Repeated, true)
	b.want(errOf(keyed(0)), ErrExpired, "has been applied") // No time has passed, so only its key can tell.

	before := must(b.Status(b.ctx, "w")).Cursor
	long := b.step("w", 2100, pressOn)
	b.same(len(must(b.Events(b.ctx, "w", before, 1e6)).Events), len(long.Events)) // The last step's are all kept.
	b.step("w", 0.1)
	b.want(errOf(b.Events(b.ctx, "w", start.Cursor, 10)), ErrExpired, "no longer kept")
	b.want(errOf(keyed(KeptKeys)), ErrExpired, "has been applied")
	must(keyed(KeptKeys + 1))
	b.same(must(keyed(0)).Repeated, false)
	if kept := len(must(b.Events(b.ctx, "w", "", 1e6)).Events); kept < KeptEvents || kept > KeptEvents+chunkEvents {
		t.Errorf("%d events are kept", kept)
	}
}

// tamper rewrites what is stored of a world that no host has.
func (b bench) tamper(id string, change func(*store.Stored)) {
	stored := must(b.store.Read(b.ctx, id))
	change(&stored)
	stored.Serial++
	lease := must(b.store.Acquire(b.ctx, id, store.Claim{Owner: store.Owner{ID: "test"}}))
	b.want(b.store.Write(b.ctx, lease, store.Write{Head: stored.Head, Snapshot: stored.Snapshot, Journal: stored.Journal}), nil)
}

func TestAJournalThatMayHaveStrayedGetsANewEpoch(t *testing.T) {
	t.Parallel()
	for want, edit := range map[string][2]string{
		"written by version 0 of the engine's semantics": {fmt.Sprintf(`"semantics":%d`, engine.Semantics), `"semantics":0`},
		"gave other events": {`"in":"till"`, `"in":"press"`},
	} {
		b := open(t, Config{})
		b.put("w", mint, Clock{})
		step := Step{Seconds: 0.5, Commands: []engine.Command{addCoin}, Key: "k"}
		old := must(b.Step(b.ctx, "w", step))
		b = b.crash()
		b.tamper("w", func(s *store.Stored) { s.Journal[0] = bytes.Replace(s.Journal[0], []byte(edit[0]), []byte(edit[1]), 1) })
		status := must(b.Status(b.ctx, "w"))
		b.same([]any{status.Tick, strings.Contains(status.Notice, want)}, []any{int64(5), true})
		b.want(errOf(b.Events(b.ctx, "w", old.Cursor, 10)), ErrExpired)
		b.want(errOf(b.Step(b.ctx, "w", step)), ErrExpired, "has been applied")
		next := b.step("w", 0, addCoin)
		b = b.crash()
		b.same(must(b.Events(b.ctx, "w", status.Cursor, 10)).Events, next.Events)
		b.same(must(b.Status(b.ctx, "w")).Cursor, next.Cursor)
	}
}

func TestADamagedWorldCanOnlyBeReplaced(t *testing.T) {
	t.Parallel()
	b := open(t, Config{})
	b.put("w", mint, Clock{})
	b = b.crash()
	b.tamper("w", func(s *store.Stored) { s.Snapshot = s.Snapshot[:len(s.Snapshot)-20] })
	b.want(errOf(b.Step(b.ctx, "w", Step{})), ErrBroken)
	b.put("w", mint, Clock{})
	b.same(b.step("w", 0.1).Tick, int64(1))
}

func TestAnOwnerThatHasBeenReplacedCanDoNothing(t *testing.T) {
	t.Parallel()
	first := open(t, Config{Lease: time.Hour})
	first.put("w", mint, Clock{})
	first.step("w", 0.1, addCoin)
	second := open(t, first.config)
	var elsewhere *ElsewhereError
	if err := second.Locate(second.ctx, "w"); !errors.As(err, &elsewhere) || elsewhere.Owner != first.self {
		t.Fatalf("while the lease holds: %v", err)
	}
	// The store sees the lease run out, and the first host doesn't.
	must(first.store.Renew(first.ctx, []store.Lease{first.local("w").lease}, 0))
	second.step("w", 0.1, addCoin)
	first.want(errOf(first.Step(first.ctx, "w", Step{Seconds: 5})), ErrUnavailable, "passed to another node")
	if err := errOf(first.Status(first.ctx, "w")); !errors.As(err, &elsewhere) {
		t.Fatalf("afterwards: %v", err)
	}
	second.same([]any{second.tick("w"), second.coins("w")}, []any{int64(2), 2.0})
}

func TestClosingSavesAndHandsOver(t *testing.T) {
	t.Parallel()
	s := must(store.OpenBadger(t.TempDir(), slog.Default()))
	t.Cleanup(func() { s.Close() })
	first := open(t, Config{Store: s, Lease: time.Hour})
	first.put("stepped", mint, Clock{})
	first.put("clocked", mint, Clock{Server: true, Speed: 10})
	last := first.step("stepped", 1, addCoin)
	first.want(first.Close(), nil)
	first.want(errOf(first.Status(first.ctx, "stepped")), ErrUnavailable, "stopping")
	first.same(len(must(s.Read(first.ctx, "stepped")).Journal), 0)

	second, serial := open(t, first.config), must(s.Info(first.ctx, "clocked")).Serial
	second.Start("")
	second.eventually("the clock goes on unasked", func() bool { return must(s.Info(second.ctx, "clocked")).Serial > serial })
	second.same(second.local("stepped") == nil, true)
	second.same(must(second.Status(second.ctx, "stepped")).Cursor, last.Cursor)
}
