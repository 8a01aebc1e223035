//go:build unix

package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
)

// ledgerFile is a world in which each step leaves a trace: a tick, a coin, and a
// marker in place of its writer's last.
var ledgerFile = []byte(`kbd: 1
classes: {coin: {}, box: {}, marker: {}}
instances:
  till: {class: box}
`)

// A ledger is a world, with what its writers were told.
type ledger struct {
	id string

	mu    sync.Mutex
	acks  []ack
	tail  map[int64][]engine.Event // Of the latest steps, by tick.
	count atomic.Int64
}

const tailSteps = 200

type ack struct {
	tick   int64
	cursor string
	events int
	took   time.Duration
}

// A load keeps writers stepping ledgers through any node that is up.
type load struct {
	nodes   []*node
	ledgers []*ledger
	writers int // For each ledger.
	// ctx ends when something has gone wrong.
	ctx      context.Context
	fail     context.CancelCauseFunc
	stopping atomic.Bool
	running  sync.WaitGroup
	// repeats counts steps that were applied and whose first answer was lost.
	repeats atomic.Int64
}

// newLoad makes the ledgers on the nodes in turn.
func newLoad(ctx context.Context, nodes []*node, ledgers, writers int) (*load, error) {
	l := &load{nodes: nodes, writers: writers}
	l.ctx, l.fail = context.WithCancelCause(ctx)
	for i := range ledgers {
		w := &ledger{id: "ledger/" + strconv.Itoa(i), tail: map[int64][]engine.Event{}}
		if _, err := nodes[i%len(nodes)].client.Load().PutWorld(ctx, w.id, ledgerFile, api.WorldOptions{}); err != nil {
			return nil, err
		}
		l.ledgers = append(l.ledgers, w)
	}
	return l, nil
}

// repeat does something until the load stops, at most once in an interval.
func (l *load) repeat(interval time.Duration, f func(n int) error) {
	l.running.Go(func() {
		time.Sleep(rand.N(interval + 1))
		for n := 0; !l.stopping.Load() && l.ctx.Err() == nil; n++ {
			began := time.Now()
			if err := f(n); err != nil {
				l.fail(err)
			}
			time.Sleep(interval - time.Since(began))
		}
	})
}

func (l *load) start(interval time.Duration) {
	for _, w := range l.ledgers {
		for writer := range l.writers {
			l.repeat(interval, func(n int) error { return l.step(w, writer, n) })
		}
	}
}

// insist makes a call as a game should: again, at any node, until it is answered.
func (l *load) insist(key string, call func(context.Context, *api.Client) error) error {
	return await(l.ctx, "a call is answered", func() error {
		client := l.nodes[rand.N(len(l.nodes))].client.Load()
		if client == nil {
			return errors.New("the node is down")
		}
		ctx, cancel := context.WithTimeout(api.WithIdempotencyKey(l.ctx, key), 3*time.Second)
		defer cancel()
		err := call(ctx, client)
		if p, refused := errors.AsType[*api.Problem](err); refused && p.Code != api.CodeUnavailable {
			l.fail(fmt.Errorf("call %s: %d %w", key, p.Status, err))
		}
		return err
	})
}

func marker(writer, n int) string { return fmt.Sprintf("step_%d_%d", writer, n) }

func (l *load) step(w *ledger, writer, n int) error {
	commands := []engine.Command{{Type: engine.CommandSupply, Class: "coin", In: "till", Quantity: 1}, {Type: engine.CommandSpawn, Class: "marker", ID: marker(writer, n%2)}}
	if n > 0 {
		commands = append(commands, engine.Command{Type: engine.CommandRemove, ID: marker(writer, (n-1)%2)})
	}
	var out api.Stepped
	began := time.Now()
	if err := l.insist(marker(writer, n), func(ctx context.Context, c *api.Client) (err error) {
		out, err = c.Step(ctx, w.id, api.StepRequest{Seconds: 0.1, Commands: commands})
		return err
	}); err != nil {
		return err
	}
	if len(out.Results) != len(commands) || slices.ContainsFunc(out.Results, func(r engine.CommandResult) bool { return !r.OK }) || out.Results[1].ID != commands[1].ID {
		return fmt.Errorf("%s of %s had the results %+v", marker(writer, n), w.id, out.Results)
	}
	if out.Repeated {
		l.repeats.Add(1)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.acks, w.tail[out.Tick] = append(w.acks, ack{out.Tick, out.Cursor, len(out.Events), time.Since(began)}), out.Events
	delete(w.tail, out.Tick-tailSteps)
	w.count.Add(1)
	return nil
}

// migrate has snapshots taken all the time, so that failures meet them too.
func (l *load) migrate(interval time.Duration) {
	l.repeat(interval, func(n int) error {
		return l.insist("migration "+strconv.Itoa(n), func(ctx context.Context, c *api.Client) error {
			_, err := c.Migrate(ctx, l.ledgers[n%len(l.ledgers)].id, ledgerFile, api.MigrationOptions{})
			return err
		})
	})
}

// progress waits until every ledger has taken a step that began after the call.
func (l *load) progress() error {
	before := make([]int64, len(l.ledgers))
	for i, w := range l.ledgers {
		before[i] = w.count.Load()
	}
	return await(l.ctx, "every world goes on", func() error {
		for i, w := range l.ledgers {
			if w.count.Load() <= before[i]+int64(l.writers) {
				return fmt.Errorf("%s stands still", w.id)
			}
		}
		return nil
	})
}

// settle lets each writer have its last answer.
func (l *load) settle() error {
	l.stopping.Store(true)
	l.running.Wait()
	return context.Cause(l.ctx)
}

// abandon is for a trial's end, however that comes.
func (l *load) abandon() {
	l.fail(nil)
	l.running.Wait()
}

// audit settles the load, checks every ledger, and counts the steps.
func (l *load) audit() (steps int, _ error) {
	if err := l.settle(); err != nil {
		return 0, err
	}
	for _, w := range l.ledgers {
		var status api.World
		var till engine.Instance
		var log api.Events
		slices.SortFunc(w.acks, func(a, b ack) int { return cmp.Compare(a.tick, b.tick) })
		from := max(0, len(w.acks)-tailSteps)
		err := l.insist("", func(ctx context.Context, c *api.Client) (err error) {
			if status, err = c.World(ctx, w.id); err == nil {
				till, err = c.Instance(ctx, w.id, "till")
			}
			if err == nil {
				log, err = c.Events(ctx, w.id, api.EventQuery{After: w.acks[from].cursor})
			}
			return err
		})
		if err == nil {
			err = w.audit(status, till, log.Events, w.acks[from+1:])
		}
		if err != nil {
			return 0, fmt.Errorf("%s: %w", w.id, err)
		}
		steps += len(w.acks)
	}
	return steps, nil
}

// audit needs the acks in order. A step that was lost would have left its tick to
// another, and one that was applied twice would have left a tick unacknowledged.
func (w *ledger) audit(status api.World, till engine.Instance, logged []engine.Event, loggedBy []ack) error {
	if len(status.Warnings) > 0 {
		return fmt.Errorf("it warns: %v", status.Warnings)
	}
	events := 0
	for i, a := range w.acks {
		if events += a.events; a.tick != int64(i+1) || !strings.HasSuffix(a.cursor, "-"+strconv.Itoa(events)) {
			return fmt.Errorf("step %d was acknowledged with tick %d and cursor %s, after %d events", i+1, a.tick, a.cursor, events)
		}
	}
	if n := len(w.acks); status.Tick != int64(n) || till.Inventory["coin"] != float64(n) {
		return fmt.Errorf("after %d steps it has tick %d and holds %v", n, status.Tick, till.Inventory)
	}
	var told []engine.Event
	for _, a := range loggedBy {
		told = append(told, w.tail[a.tick]...)
	}
	if len(told)+len(logged) > 0 && !reflect.DeepEqual(told, logged) {
		return fmt.Errorf("its log ends with %d events that differ from the %d that the steps brought", len(logged), len(told))
	}
	return nil
}
