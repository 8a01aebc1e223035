package host

import (
	"testing"

	"github.com/kbd/kbd/engine"
)

func TestTheKeysOfAStartAndOfAClockOutliveACrash(t *testing.T) {
	t.Parallel()
	b := open(t, Config{})
	put := func() Status {
		status, replaced, err := b.Put(b.ctx, "w", must(engine.New(parse(mint), engine.Options{})), Beginning{Once: Once{Key: "put"}})
		b.want(err, nil)
		b.same(replaced, false)
		return status
	}
	pause := func(key string, paused bool) bool {
		return must(b.SetClock(b.ctx, "w", Once{key, paused}, func(c *Clock) { c.Paused = paused })).Clock.Paused
	}
	first := put()
	b.step("w", 1, addCoin)
	b.same([]bool{pause("pause", true), pause("resume", false)}, []bool{true, false})
	b = b.crash()
	b.same([]any{put(), pause("pause", true), b.tick("w"), b.coins("w")}, []any{first, false, int64(10), 1.0})
}
