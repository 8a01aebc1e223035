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
//	kbd:{w:ID}:head      a hash: the head, its checksum, and the lease's token, owner, url and expires
//	kbd:{w:ID}:snapshot  a string
//	kbd:{w:ID}:journal   a stream
//	kbd:{w:ID}:events    a stream of chunks, each with its end as its id
//
// The others are these, and three hashes for each shelf.
const (
	redisFormat  = "kbd:format"
	redisWorlds  = "kbd:worlds" // A set of ids. It may for a moment have one too many.
	redisNodes   = "kbd:nodes"
	redisShelves = "kbd:shelves" // A hash of each shelf's latest version.
	redisRuns    = "kbd:runs"    // The ids that the Redis processes had when a node last started.
)

const worldPrefix = "kbd:{w:"

func worldKeys(id string) []string {
	tag := worldPrefix + url.QueryEscape(id) + "}:"
	return []string{tag + "head", tag + "snapshot", tag + "journal", tag + "events"}
}

type redisStore struct {
	client redis.UniversalClient
	log    *slog.Logger
	known  sync.Map // The ids of the worlds that this node has seen.
}

// quietRedis stops go-redis from printing each failure, which its caller hears of anyway.
var quietRedis = sync.OnceFunc(logging.Disable)

// OpenRedis opens the store on the Redis at a URL such as redis://:password@host:6379/0.
// It finds out by itself whether that is a node of a Cluster, in which case more
// nodes may be named by parameters addr. It refuses with ErrLossy if Redis shows
// settings under which it can lose what it has acknowledged.
func OpenRedis(ctx context.Context, address string, log *slog.Logger) (Store, error) {
	return openRedis(ctx, address, log, false)
}

// OpenLossyRedis is OpenRedis, but only warns of such settings.
func OpenLossyRedis(ctx context.Context, address string, log *slog.Logger) (Store, error) {
	return openRedis(ctx, address, log, true)
}

func openRedis(ctx context.Context, address string, log *slog.Logger, allowLoss bool) (Store, error) {
	quietRedis()
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "redis" && u.Scheme != "rediss" && u.Scheme != "unix" {
		// The address may hold a password, so it isn't repeated.
		return nil, errors.New("the address of Redis has to be a URL such as redis://127.0.0.1:6379, or rediss://user:password@host:6380 for TLS")
	}
	s := &redisStore{log: log}
	if s.client, err = connect(ctx, u); err == nil {
		if err = s.prepare(ctx, allowLoss); err != nil {
			err = errors.Join(err, s.client.Close())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the store in Redis at %s: %w", u.Host+strings.TrimSuffix(u.Path, "/"), err)
	}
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

func (s *redisStore) Kind() string { return "redis" }

func (s *redisStore) Close() error { return s.client.Close() }

// refusals are the words with which a script declines.
var refusals = map[string]error{
	"missing": ErrNotFound, "full": ErrFull, "fenced": ErrFenced, "stale": ErrStale,
	"damaged": damaged("Redis has lost a part of the world"),
}

// run gives a script's list, or its refusal as an error. Every script may be run
// twice with the same arguments, as go-redis does after a broken connection.
func (s *redisStore) run(ctx context.Context, script *redis.Script, keys []string, args ...any) ([]any, error) {
	return listOf(script.Run(ctx, s.client, keys, args...))
}

func listOf(cmd *redis.Cmd) ([]any, error) {
	reply, err := cmd.Result()
	if word, ok := reply.(string); ok {
		return nil, refusals[word]
	} else if err != nil && strings.Contains(err.Error(), "OOM command not allowed") {
		return nil, fmt.Errorf("%w, since Redis is at its maxmemory; raise that, or delete worlds", ErrNoSpace)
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

func items(reply any) []any {
	list, _ := reply.([]any)
	return list
}

// fieldsOf reads a list in which names and values alternate.
func fieldsOf(reply any) map[string]string {
	fields := map[string]string{}
	for list := items(reply); len(list) >= 2; list = list[2:] {
		fields[text(list[0])] = text(list[1])
	}
	return fields
}
