package host

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/kbd/kbd/internal/store"
	"github.com/kbd/kbd/internal/store/redistest"
)

func TestReadersHearThatRedisHasLostSteps(t *testing.T) {
	t.Parallel()
	r := redistest.For(t, 0)
	s := must(store.OpenRedis(t.Context(), r.URL(), slog.Default()))
	t.Cleanup(func() { s.Close() })
	b := open(t, Config{Store: s})
	b.put("w", mint, Clock{})
	b.step("w", 0, addCoin)
	client, dumps := redisClient(t, r), map[string]string{}
	for _, key := range must(client.Keys(b.ctx, "*").Result()) {
		dumps[key] = must(client.Dump(b.ctx, key).Result())
	}
	seen := b.step("w", 0, addCoin).Cursor
	for key, dump := range dumps { // As a restart from an old file would.
		must(r.Do("RESTORE", key, 0, dump, "REPLACE"))
	}

	b.want(errOf(b.Events(b.ctx, "w", seen, 10)), ErrExpired, "past the end")
	b.want(errOf(b.Step(b.ctx, "w", Step{Seconds: 1})), ErrUnavailable)
	b.step("w", 0, addCoin, addCoin)
	b.want(errOf(b.Events(b.ctx, "w", seen, 10)), ErrExpired, "replaced")
	b.same([]any{b.coins("w"), strings.Contains(must(b.Status(b.ctx, "w")).Notice, "lost the last 1 ")}, []any{3.0, true})
}
