//go:build unix

package soak

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

// clocked is a world on the server's clock, which nobody asks for and which has to go on all the same.
const clocked = "clocked"

// A fleet is three nodes under load, and a view of their Redis.
type fleet struct {
	*load
	redis *redistest.Redis
	store store.Store
}

// failSeveral takes three nodes through every failure, and reports how long worlds stood still.
func (r *rig) failSeveral(ctx context.Context, redis *redistest.Redis, lease time.Duration, rounds int) (err error) {
	for range 3 {
		if _, err := r.add("--redis", redis.URL(), "--lease", lease.String()); err != nil {
			return err
		}
	}
	f := fleet{redis: redis}
	if f.store, err = store.OpenRedis(ctx, redis.URL(), slog.Default()); err != nil {
		return err
	}
	defer f.store.Close()
	if f.load, err = newLoad(ctx, r.nodes, 6, 2); err != nil {
		return err
	}
	defer f.abandon()
	first := r.nodes[0].client.Load()
	if _, err = first.PutWorld(ctx, clocked, ledgerFile, api.WorldOptions{}); err == nil {
		_, err = first.SetClock(ctx, clocked, api.ClockChange{Clock: api.ClockServer})
	}
	if err != nil {
		return err
	}
	f.start(20 * time.Millisecond)
	f.migrate(200 * time.Millisecond)
	failures := []struct {
		name string
		run  func() (time.Duration, error)
	}{
		{"kill -9 of an owner", f.killOwner}, {"SIGSTOP of an owner", f.freezeOwner},
		{"SIGTERM of an owner", f.stopOwner}, {"kill -9 of Redis, from its return", f.killRedis},
	}
	for _, failure := range slices.Repeat(failures, rounds) {
		if err := f.progress(); err != nil {
			return err
		}
		took, err := failure.run()
		if err != nil {
			return fmt.Errorf("%s: %w", failure.name, err)
		}
		r.say("%s: every world went on after %v", failure.name, took.Round(10*time.Millisecond))
	}
	steps, err := f.audit()
	if err == nil {
		r.say("%d steps were applied once each", steps)
	}
	return err
}

func (f *fleet) ownerOf(id string) (owner *node, url string, err error) {
	err = await(f.ctx, id+" has an owner", func() error {
		info, err := f.store.Info(f.ctx, id)
		for _, n := range f.nodes {
			if c := n.client.Load(); c != nil && c.URL == info.Owner.URL {
				owner, url = n, c.URL
				return nil
			}
		}
		return errors.Join(err, errors.New("it is nobody's"))
	})
	return owner, url, err
}

// recovery is how long it takes until every world goes on, the one on the clock included.
func (f *fleet) recovery(since time.Time) (time.Duration, error) {
	var seen int64
	err := await(f.ctx, "the clock goes on", func() error {
		info, err := f.store.Info(f.ctx, clocked)
		if seen == 0 {
			seen = info.Serial
		}
		if err == nil && info.Serial <= seen+1 {
			err = errors.New("it stands still")
		}
		return err
	})
	err = errors.Join(err, f.progress())
	return time.Since(since), err
}

func (f *fleet) killOwner() (time.Duration, error) {
	owner, _, err := f.ownerOf(clocked)
	if err != nil {
		return 0, err
	}
	owner.kill()
	took, err := f.recovery(time.Now())
	return took, errors.Join(err, owner.start())
}

// freezeOwner leaves the frozen node a step to wake up to. The audit would find it
// if that were applied to the world as the node remembers it.
func (f *fleet) freezeOwner() (time.Duration, error) {
	w := f.ledgers[0]
	owner, _, err := f.ownerOf(w.id)
	if err == nil {
		err = owner.freeze()
	}
	if err != nil {
		return 0, err
	}
	client := owner.client.Swap(nil)
	took, err := f.recovery(time.Now())
	acknowledged, asked := w.count.Load(), make(chan error, 1)
	go func() {
		out, err := client.Step(f.ctx, w.id, api.StepRequest{})
		if err == nil && out.Tick < acknowledged {
			err = fmt.Errorf("the thawed node stepped from tick %d, after %d were acknowledged", out.Tick, acknowledged)
		} else if isUnavailable(err) {
			err = nil
		}
		asked <- err
	}()
	time.Sleep(20 * time.Millisecond) // So that the step is likely there first.
	err = errors.Join(err, owner.thaw())
	owner.client.Store(client)
	return took, errors.Join(err, <-asked)
}

func (f *fleet) stopOwner() (time.Duration, error) {
	owner, url, err := f.ownerOf(f.ledgers[1].id)
	if err != nil {
		return 0, err
	}
	began := time.Now()
	if err := owner.stop(); err != nil {
		return 0, err
	}
	worlds, err := f.store.Worlds(f.ctx)
	if err != nil || slices.ContainsFunc(worlds, func(w store.Info) bool { return w.Owner.URL == url }) {
		return 0, errors.Join(err, errors.New("the node has kept a lease"))
	}
	took, err := f.recovery(began)
	return took, errors.Join(err, owner.start())
}

func isUnavailable(err error) bool {
	p, refused := errors.AsType[*api.Problem](err)
	return refused && p.Status == 503
}

func (f *fleet) killRedis() (time.Duration, error) {
	f.redis.Kill()
	for _, n := range f.nodes {
		c := n.client.Load()
		if _, err := c.Step(f.ctx, f.ledgers[0].id, api.StepRequest{}); !isUnavailable(err) {
			return 0, errors.Join(err, errors.New("a step without Redis didn't get 503"))
		}
		_, suggestErr := c.Suggest(f.ctx, api.SuggestionRequest{Names: []string{"chair"}})
		_, planErr := c.PlanInFile(f.ctx, ledgerFile, api.PlanRequest{PlanRequest: engine.PlanRequest{Actor: "till", Goal: `amount(till, "coin") == 0`}})
		if err := errors.Join(suggestErr, planErr, await(f.ctx, "readiness fails", func() error {
			if err := c.Ready(f.ctx); !isUnavailable(err) {
				return errors.Join(err, errors.New("it isn't 503"))
			}
			return nil
		})); err != nil {
			return 0, err
		}
	}
	if err := f.redis.Restart(); err != nil {
		return 0, err
	}
	took, err := f.recovery(time.Now())
	for _, n := range f.nodes {
		err = errors.Join(err, await(f.ctx, "the node is ready again", func() error { return n.client.Load().Ready(f.ctx) }))
	}
	return took, err
}
