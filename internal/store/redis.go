package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

// A world's four keys share a hash tag, and so lie on one node of a Cluster, where
// a script changes them together:
//
//	kbd:{w:ID}:head      a hash: the head, and the lease's token, owner, url and expires
//	kbd:{w:ID}:snapshot  a string
//	kbd:{w:ID}:journal   a stream
//	kbd:{w:ID}:events    a stream of chunks, each with its end as its id
//
// The others are these, and two hashes for each shelf.
const (
	redisFormat = "kbd:format"
	redisWorlds = "kbd:worlds" // A set of ids. It may for a moment have one too many.
	redisNodes  = "kbd:nodes"
)

func worldKeys(id string) []string {
	tag := "kbd:{w:" + url.QueryEscape(id) + "}:"
	return []string{tag + "head", tag + "snapshot", tag + "journal", tag + "events"}
}

type redisStore struct{ client redis.UniversalClient }

// quietRedis stops go-redis from printing each failure, which its caller hears of anyway.
var quietRedis = sync.OnceFunc(logging.Disable)

// OpenRedis opens the store on the Redis at a URL such as redis://:password@host:6379/0.
// It finds out by itself whether that is a node of a Cluster, in which case more
// nodes may be named by parameters addr.
func OpenRedis(ctx context.Context, address string, log *slog.Logger) (Store, error) {
	quietRedis()
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "redis" && u.Scheme != "rediss" && u.Scheme != "unix" {
		// The address may hold a password, so it isn't repeated.
		return nil, errors.New("the address of Redis has to be a URL such as redis://127.0.0.1:6379, or rediss://user:password@host:6380 for TLS")
	}
	s := &redisStore{}
	if s.client, err = connect(ctx, u); err == nil {
		if err = s.stamp(ctx); err != nil {
			err = errors.Join(err, s.client.Close())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the store in Redis at %s: %w", u.Host+strings.TrimSuffix(u.Path, "/"), err)
	}
	s.warnOfSettings(ctx, log)
	return s, nil
}

const (
	// redisPatience is short, so that callers soon hear that Redis is away.
	redisPatience = 2 * time.Second
	// redisConnections is how many worlds can write at once, and share a sync of Redis's log.
	redisConnections = 128
)

func connect(ctx context.Context, u *url.URL) (redis.UniversalClient, error) {
	query := u.Query()
	for name, value := range map[string]string{
		"dial_timeout": redisPatience.String(), "read_timeout": redisPatience.String(), "pool_timeout": redisPatience.String(),
		"pool_size": strconv.Itoa(redisConnections), "max_retries": "1",
	} {
		if !query.Has(name) {
			query.Set(name, value)
		}
	}
	seeds := append([]string{u.Host}, query["addr"]...)
	if u.RawQuery = query.Encode(); len(seeds) == 1 {
		options, err := redis.ParseURL(u.String())
		if err != nil {
			return nil, err
		}
		options.ContextTimeoutEnabled, options.DialerRetries = true, 1
		single := redis.NewClient(options)
		if err := single.Ping(ctx).Err(); err != nil {
			return nil, errors.Join(err, single.Close())
		}
		if info, _ := single.Info(ctx, "cluster").Result(); !strings.Contains(info, "cluster_enabled:1") {
			return single, nil
		}
		single.Close()
	}
	options, err := redis.ParseClusterURL(u.String())
	if err != nil {
		return nil, err
	}
	options.ContextTimeoutEnabled, options.DialerRetries = true, 1
	return redis.NewClusterClient(options), nil
}

// stamp checks the format's version, and gives a new store this release's.
func (s *redisStore) stamp(ctx context.Context) error {
	found, err := s.client.Get(ctx, redisFormat).Result()
	if errors.Is(err, redis.Nil) {
		return s.client.SetNX(ctx, redisFormat, Format, 0).Err()
	} else if err != nil {
		return err
	}
	return checkFormat(found)
}

// warnOfSettings names the settings under which Redis can lose what it has
// acknowledged. A managed Redis may not tell them, and then nothing is said.
func (s *redisStore) warnOfSettings(ctx context.Context, log *slog.Logger) {
	check := func(ctx context.Context, node *redis.Client) error {
		for _, need := range [][2]string{{"appendonly", "yes"}, {"appendfsync", "always"}, {"no-appendfsync-on-rewrite", "no"}, {"maxmemory-policy", "noeviction"}} {
			if got := node.ConfigGet(ctx, need[0]).Val()[need[0]]; got != "" && got != need[1] {
				log.Warn("this Redis can lose acknowledged steps", "redis", node.Options().Addr, "setting", need[0], "is", got, "needs", need[1])
			}
		}
		return nil
	}
	switch client := s.client.(type) {
	case *redis.Client:
		_ = check(ctx, client)
	case *redis.ClusterClient:
		_ = client.ForEachMaster(ctx, check)
	}
}

func (s *redisStore) Kind() string { return "redis" }

func (s *redisStore) Close() error { return s.client.Close() }

// refusals are the words with which a script declines.
var refusals = map[string]error{"missing": ErrNotFound, "full": ErrFull, "fenced": ErrFenced, "stale": ErrStale}

// run gives a script's list, or its refusal as an error. Every script may be run
// twice with the same arguments, as go-redis does after a broken connection.
func (s *redisStore) run(ctx context.Context, script *redis.Script, keys []string, args ...any) ([]any, error) {
	return listOf(script.Run(ctx, s.client, keys, args...))
}

func listOf(cmd *redis.Cmd) ([]any, error) {
	reply, err := cmd.Result()
	if word, ok := reply.(string); ok {
		return nil, refusals[word]
	}
	list, _ := reply.([]any)
	return list, err
}

// runEach runs a script for n sets of keys and arguments, in one round trip to each node.
func (s *redisStore) runEach(ctx context.Context, script *redis.Script, n int, call func(int) ([]string, []any)) []*redis.Cmd {
	cmds := make([]*redis.Cmd, n)
	pipe := s.client.Pipeline()
	for i := range n {
		keys, args := call(i)
		cmds[i] = script.EvalSha(ctx, pipe, keys, args...)
	}
	_, _ = pipe.Exec(ctx) // Each command has its own error.
	for i, cmd := range cmds {
		if redis.HasErrorPrefix(cmd.Err(), "NOSCRIPT") {
			keys, args := call(i)
			cmds[i] = script.Run(ctx, s.client, keys, args...)
		}
	}
	return cmds
}

func text(reply any) string {
	s, _ := reply.(string)
	return s
}

func number(reply any) int64 {
	n, _ := strconv.ParseInt(text(reply), 10, 64)
	return n
}
