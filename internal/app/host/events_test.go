package host

import (
	"context"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

func TestPagesOfAnySizeGiveTheWholeLog(t *testing.T) {
	t.Parallel()
	b := open(t, Config{})
	start := b.put("w", mint, Clock{})
	all := b.step("w", 30, pressOn).Events
	for range 40 {
		all = append(all, b.step("w", 0.1).Events...)
	}
	for _, limit := range []int{7, chunkEvents, 300, 10_000} {
		var read []engine.Event
		for page := (Page{Cursor: "0", More: true}); page.More; {
			page = must(b.Events(b.ctx, "w", page.Cursor, limit))
			b.same(len(page.Events), min(limit, len(all)-len(read)))
			read = append(read, page.Events...)
			b.same(page.Cursor, cursor(store.Head{Epoch: start.Cursor[:nameLength]}, int64(len(read))))
		}
		b.same(read, all)
	}
	for _, wrong := range []string{"soon", "-1", "abc-1", start.Cursor + "-", "100000", "9223372036854775807"} {
		b.want(errOf(b.Events(b.ctx, "w", wrong, 10)), ErrCursor)
	}
	b.want(errOf(b.Events(b.ctx, "none", "", 10)), ErrNotFound)
}

// overtaken is a store that calls something after each read of events.
type overtaken struct {
	store.Store
	after func()
}

func (s *overtaken) Events(ctx context.Context, id string, after int64, most int) (store.Head, []store.Chunk, error) {
	defer s.after()
	return s.Store.Events(ctx, id, after, most)
}

func TestAPageEndsWhereTrimmingOvertakesIt(t *testing.T) {
	t.Parallel()
	s, reads := &overtaken{Store: store.Memory()}, 0
	b := open(t, Config{Store: s, Limits: Limits{StepTime: time.Hour}})
	b.put("w", mint, Clock{})
	for range 20 {
		b.step("w", 0, addCoin)
	}
	s.after = func() {
		if reads++; reads == 1 {
			b.step("w", 2100, pressOn)
			b.step("w", 0.1)
		} else if reads > 10 {
			t.Fatal("the page never ends")
		}
	}
	page := must(b.Events(b.ctx, "w", "", 1000))
	b.same([]any{len(page.Events), page.More}, []any{8, true})
	b.want(errOf(b.Events(b.ctx, "w", page.Cursor, 1000)), ErrExpired)
}

func TestReadersWaitOnAnyNode(t *testing.T) {
	t.Parallel()
	s := must(store.OpenRedis(t.Context(), redistest.For(t, 0).URL(), slog.Default()))
	t.Cleanup(func() { s.Close() })
	owner, other := open(t, Config{Store: s, Lease: time.Hour}), open(t, Config{Store: s})
	for _, b := range []bench{owner, other} {
		var page Page
		wait := func(ctx context.Context, after string) func() error {
			done := later(func() (err error) { page, err = b.Wait(ctx, "w", after, 10); return err })
			b.eventually("the reader waits", func() bool {
				b.signals.mu.Lock()
				defer b.signals.mu.Unlock()
				return b.signals.byWorld["w"] != nil
			})
			return done
		}
		done := wait(b.ctx, owner.put("w", mint, Clock{}).Cursor)
		owner.step("w", 1) // This brings nothing.
		stepped := owner.step("w", 0, addCoin)
		b.want(done(), nil)
		b.same([]any{page.Events, page.Cursor}, []any{stepped.Events, stepped.Cursor})

		ctx, cancel := context.WithCancel(b.ctx)
		done = wait(ctx, stepped.Cursor)
		cancel()
		b.want(done(), context.Canceled)
		b.same(page.Cursor, stepped.Cursor)

		done = wait(b.ctx, stepped.Cursor)
		again := owner.put("w", mint, Clock{})
		b.want(done(), ErrExpired, "replaced")
		done = wait(b.ctx, again.Cursor)
		b.want(owner.Delete(b.ctx, "w"), nil)
		b.want(done(), ErrNotFound)
	}
}

func TestTheServersClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := open(t, Config{})
		after := func(d time.Duration, change func(*Clock)) int64 {
			must(b.SetClock(b.ctx, "w", Once{}, change))
			time.Sleep(d)
			synctest.Wait()
			return b.tick("w")
		}
		b.put("w", mint, Clock{Server: true})
		b.step("w", 0, pressOn)
		b.want(errOf(b.Step(b.ctx, "w", Step{Seconds: 1})), ErrConflict, "server's clock")
		b.same(after(2*time.Second, func(*Clock) {}), int64(20))
		b.same(after(time.Second, func(c *Clock) { c.Speed = 50 }), int64(520))
		b.same(after(time.Minute, func(c *Clock) { c.Paused = true }), int64(520))
		b = b.crash()
		b.same(after(10*time.Second, func(c *Clock) { c.Paused, c.Speed = false, 0.1 }), int64(530))
		b.same(after(time.Minute, func(c *Clock) { c.Server, c.Paused = false, true }), int64(530))
		b.want(errOf(b.Step(b.ctx, "w", Step{Seconds: 1})), ErrConflict, "paused")
		b.want(errOf(b.SetClock(b.ctx, "w", Once{}, func(c *Clock) { c.Speed = -1 })), ErrInvalid, "from 0.001 to 1000")
		b.same(must(b.Status(b.ctx, "w")).Notice, "")

		// A world that was held up catches up on a second, and no more.
		after(0, func(c *Clock) { *c = Clock{Server: true} })
		release := b.occupy("w")
		time.Sleep(time.Minute)
		release()
		synctest.Wait()
		b.same(b.tick("w"), int64(542))
	})
}
