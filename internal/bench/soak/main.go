// Command soak tries real kbd processes as docs/performance.md describes. From the
// repository's folder:
//
//	go run ./internal/bench/soak kill      kill -9 one server under load, 100 times
//	go run ./internal/bench/soak cluster   kill, freeze and stop three nodes and their Redis Cluster
//	go run ./internal/bench/soak rate      durable steps a second on each store
//	go run ./internal/bench/soak memory    memory and disk over ten minutes
//
// Each ends by checking that every acknowledged step was applied exactly once.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/kbd/kbd/internal/host"
	"github.com/kbd/kbd/internal/store/redistest"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	kills := flag.Int("kills", 100, "kill: how many times")
	rounds := flag.Int("rounds", 3, "cluster: how many times to go through every failure")
	each := flag.Duration("each", 20*time.Second, "rate: how long to measure each store")
	length := flag.Duration("for", 10*time.Minute, "memory: how long to go on")
	kind := flag.String("store", "badger", "memory: memory, badger, redis or cluster")
	flag.Parse()
	trial := map[string]func(context.Context, *rig) error{
		"kill": func(ctx context.Context, r *rig) error { return r.killOne(ctx, *kills) },
		"cluster": func(ctx context.Context, r *rig) error {
			redis, err := redistest.Start(r.dir, 3)
			if err != nil {
				return err
			}
			defer redis.Kill()
			return r.failSeveral(ctx, redis, host.DefaultLease, *rounds)
		},
		"rate":   func(ctx context.Context, r *rig) error { return r.rates(ctx, *each) },
		"memory": func(ctx context.Context, r *rig) error { return r.memory(ctx, *kind, *length) },
	}[flag.Arg(0)]
	if trial == nil || flag.NArg() > 1 {
		return errors.New("usage: soak [flags] kill|cluster|rate|memory; -help lists the flags")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := os.MkdirTemp("", "kbd-soak-*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary, err := build(dir)
	if err != nil {
		return err
	}
	r := &rig{binary: binary, dir: dir, out: os.Stdout}
	return r.finish(trial(ctx, r))
}
