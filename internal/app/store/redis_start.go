package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// ErrLossy refuses a Redis whose settings let it forget. It comes wrapped, with those settings.
var ErrLossy = errors.New("it can lose steps that it has acknowledged")

// prepare checks Redis's settings and the store's format, and looks for losses.
func (s *redisStore) prepare(ctx context.Context, allowLoss bool) error {
	var mu sync.Mutex
	var wrong, runs []string
	var hidden bool
	err := s.eachMaster(ctx, func(ctx context.Context, master *redis.Client) error {
		settings := settingsOf(ctx, master)
		mu.Lock()
		defer mu.Unlock()
		wrong, runs = append(wrong, lossySettings(settings)...), append(runs, settings["run_id"])
		hidden = hidden || settings["appendfsync"] == ""
		return nil
	})
	if err != nil {
		return err
	}
	slices.Sort(wrong)
	if needs := strings.Join(slices.Compact(wrong), ", "); needs != "" && !allowLoss {
		return fmt.Errorf("%w: it needs %s", ErrLossy, needs)
	} else if needs != "" {
		s.log.Warn("this Redis can lose acknowledged steps", "needs", needs)
	}
	if err := s.stamp(ctx); err != nil {
		return err
	}
	slices.Sort(runs)
	now := strings.Join(runs, " ")
	if before := s.client.GetSet(ctx, redisRuns, now).Val(); before != "" && before != now && (hidden || len(wrong) > 0) {
		s.log.Warn("Redis has restarted since a node last started, and its settings don't show that it kept everything; worlds may have gone back")
	}
	return s.eachMaster(ctx, s.findWorlds)
}

func (s *redisStore) eachMaster(ctx context.Context, f func(context.Context, *redis.Client) error) error {
	if cluster, ok := s.client.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, f)
	}
	return f(ctx, s.client.(*redis.Client))
}

// settingsOf gives the settings that Redis shows. A managed one often refuses CONFIG, and tells some by INFO.
func settingsOf(ctx context.Context, master *redis.Client) map[string]string {
	info := master.InfoMap(ctx)
	settings := map[string]string{
		"run_id":           info.Item("Server", "run_id"),
		"appendonly":       map[string]string{"0": "no", "1": "yes"}[info.Item("Persistence", "aof_enabled")],
		"maxmemory-policy": info.Item("Memory", "maxmemory_policy"),
	}
	for _, pattern := range []string{"*append*", "maxmemory-policy"} {
		for name, value := range master.ConfigGet(ctx, pattern).Val() {
			settings[name] = value
		}
	}
	return settings
}

// lossySettings says what has to change for Redis to keep everything. The policies
// volatile-* are harmless: they evict only keys with an expiry, and kbd sets none.
func lossySettings(settings map[string]string) (needs []string) {
	for name, safe := range map[string]string{"appendonly": "yes", "appendfsync": "always", "no-appendfsync-on-rewrite": "no", "maxmemory-policy": "noeviction"} {
		if is := settings[name]; is != "" && is != safe && !strings.HasPrefix(is, "volatile-") {
			needs = append(needs, fmt.Sprintf("%s %s (it has %s)", name, safe, is))
		}
	}
	return needs
}

// stamp checks the format's version, and gives the store this release's. Nothing has to be rewritten for that.
func (s *redisStore) stamp(ctx context.Context) error {
	found, err := s.client.Get(ctx, redisFormat).Result()
	if err == nil {
		err = checkFormat(found)
	}
	if (err == nil || errors.Is(err, redis.Nil)) && number(found) < Format {
		if err = s.client.Set(ctx, redisFormat, Format, 0).Err(); redis.IsOOMError(err) {
			return nil // A node has to start on a full Redis, so that worlds can be deleted.
		}
	}
	return err
}

// findWorlds notes the worlds that have keys on a master, in case the set of them has been lost.
func (s *redisStore) findWorlds(ctx context.Context, master *redis.Client) error {
	keys := master.Scan(ctx, 0, worldPrefix+"*", 10_000).Iterator()
	for key := range keys.Vals(ctx) {
		escaped, _, _ := strings.Cut(strings.TrimPrefix(key, worldPrefix), "}")
		if id, err := url.QueryUnescape(escaped); err == nil {
			s.known.Store(id, true)
		}
	}
	if redis.IsPermissionError(keys.Err()) {
		return nil
	}
	return keys.Err()
}
