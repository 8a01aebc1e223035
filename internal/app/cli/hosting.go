package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/store"
)

// hostingFlags say where kbd serve keeps its worlds, and within what limits.
type hostingFlags struct {
	memory bool
	redis  redisFlags
	config host.Config
}

func (f *hostingFlags) add(flags *pflag.FlagSet) {
	limits, defaults := &f.config.Limits, host.DefaultLimits
	flags.BoolVar(&f.memory, "memory", false, "keep worlds in memory, not in the data folder")
	f.redis.add(flags, "share worlds with other nodes through the Redis or Redis Cluster at this `URL`")
	flags.StringVar(&f.config.URL, "advertise", "", "the `URL` at which the other nodes reach this one (default: where it listens)")
	flags.DurationVar(&f.config.Lease, "lease", host.DefaultLease, "how long a world waits for a node that has gone silent")
	flags.IntVar(&limits.Worlds, "max-worlds", defaults.Worlds, "the most worlds in the store")
	flags.IntVar(&limits.Queue, "max-queue", defaults.Queue, "the most requests that may wait for one world")
	flags.DurationVar(&limits.StepTime, "max-step-time", defaults.StepTime, "how long one step or batch of questions may compute")
	flags.IntVar(&limits.Searches, "max-searches", defaults.Searches, "the most long searches for a plan at once")
}

func (f *hostingFlags) check() error {
	c := &f.config
	c.URL = strings.TrimSuffix(c.URL, "/")
	advertised, err := url.Parse(c.URL)
	switch {
	case f.memory && f.redis.url != "":
		return errors.New("--memory and --redis are two places for the worlds; choose one")
	case c.URL != "" && (err != nil || advertised.Scheme != "http" && advertised.Scheme != "https" || advertised.Host == "" || c.URL != advertised.Scheme+"://"+advertised.Host):
		return fmt.Errorf("--advertise is %q: write a scheme, a host and a port, as in http://node1:7420", c.URL)
	case c.Lease < 500*time.Millisecond || c.Lease > time.Hour:
		return fmt.Errorf("--lease is %v, and must be from 500ms to 1h", c.Lease)
	case c.Limits.StepTime <= 0:
		return fmt.Errorf("--max-step-time is %v, and must be more than 0s", c.Limits.StepTime)
	}
	for i, n := range []int{c.Limits.Worlds, c.Limits.Queue, c.Limits.Searches} {
		if n < 1 || n > 1_000_000 {
			return fmt.Errorf("--max-%s is %d, and must be from 1 to 1000000", []string{"worlds", "queue", "searches"}[i], n)
		}
	}
	return nil
}

// redisFlags name a Redis to write to.
type redisFlags struct {
	url       string
	allowLoss bool
}

func (f *redisFlags) add(flags *pflag.FlagSet, usage string) {
	flags.StringVar(&f.url, "redis", "", usage)
	flags.BoolVar(&f.allowLoss, "redis-allow-loss", false, "use a Redis although its settings let it lose acknowledged steps")
}

func (f *redisFlags) open(ctx context.Context, log *slog.Logger) (store.Store, error) {
	if f.allowLoss {
		return store.OpenLossyRedis(ctx, f.url, log)
	}
	s, err := store.OpenRedis(ctx, f.url, log)
	if errors.Is(err, store.ErrLossy) {
		err = fmt.Errorf("%w; set that in Redis, or accept the risk with --redis-allow-loss", err)
	}
	return s, err
}

// worldsDir is where a data folder's store is.
func worldsDir(dataDir string) string { return filepath.Join(dataDir, "worlds") }

// open gives a Config with its store, which the caller sees closed.
func (f *hostingFlags) open(ctx context.Context, dataDir string, log *slog.Logger) (c host.Config, err error) {
	if err := f.check(); err != nil {
		return c, err
	}
	switch c = f.config; {
	case f.memory:
		c.Store = store.Memory()
	case f.redis.url != "":
		c.Store, err = f.redis.open(ctx, log)
	default:
		c.Store, err = openBadger(worldsDir(dataDir), log, "give this server another --data, or --memory")
	}
	return c, err
}
