package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/world"
)

// mint has a till, and a press that makes a coin in every tick once it is on.
const mint = `kbd: 1
attributes: {running: {default: false}}
classes:
  coin: {}
  box: {}
  press:
    attributes: {running: false}
    services: {strike: {every: 100ms, when: self.running, do: [{create: coin, to: self}]}}
instances:
  till: {class: box}
  press: {class: press}
`

var (
	addCoin = engine.Command{Type: engine.CommandSupply, Class: "coin", In: "till", Quantity: 1}
	pressOn = engine.Command{Type: engine.CommandSet, ID: "press", Attributes: map[string]any{"running": true}}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errOf[T any](_ T, err error) error { return err }

func parse(text string) *world.File { return must(world.Parse("test", []byte(text))) }

// A bench is a host under test.
type bench struct {
	*Host
	t   *testing.T
	ctx context.Context
}

// outliving is a store that stays open for the next host.
type outliving struct{ store.Store }

func (outliving) Close() error { return nil }

func open(t *testing.T, c Config) bench {
	if c.Log = slog.New(slog.NewTextHandler(t.Output(), nil)); c.Store != nil {
		c.Store = outliving{c.Store}
	}
	h := Open(c)
	t.Cleanup(func() { h.Close() })
	return bench{h, t, t.Context()}
}

// crash leaves the store as kill -9 would, and returns the next host on it.
func (b bench) crash() bench {
	for _, w := range b.hosted() {
		w.stop(errAgain)
		<-w.ended
		b.want(b.store.Release(b.ctx, w.lease), nil)
	}
	return open(b.t, b.config)
}

func (b bench) put(id, text string, clock Clock) Status {
	b.t.Helper()
	status, _, err := b.Put(b.ctx, id, must(engine.New(parse(text), engine.Options{Seed: 7})), Beginning{Clock: clock})
	b.want(err, nil)
	return status
}

func (b bench) step(id string, seconds float64, commands ...engine.Command) Stepped {
	b.t.Helper()
	out, err := b.Step(b.ctx, id, Step{Seconds: seconds, Commands: commands})
	b.want(err, nil)
	return out
}

func (b bench) coins(id string) (n float64) {
	b.t.Helper()
	b.want(b.View(b.ctx, id, func(_ context.Context, w *engine.World) error {
		n = must(w.Instance("till")).Inventory["coin"]
		return nil
	}), nil)
	return n
}

func (b bench) tick(id string) int64 { return must(b.Status(b.ctx, id)).Tick }

// occupy keeps a world's goroutine busy until release is called, or the world ends.
func (b bench) occupy(id string) (release func()) {
	ctx, release := context.WithCancel(b.ctx)
	begun := make(chan struct{}, 1)
	go func() {
		_ = b.View(ctx, id, func(ctx context.Context, _ *engine.World) error {
			begun <- struct{}{}
			<-ctx.Done()
			return nil
		})
	}()
	<-begun
	return release
}

// want also checks that the error has each of some texts.
func (b bench) want(err, want error, texts ...string) {
	b.t.Helper()
	if !errors.Is(err, want) {
		b.t.Fatalf("got %v, want %v", err, want)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			b.t.Fatalf("got %v, want %q in it", err, text)
		}
	}
}

func (b bench) same(got, want any) {
	b.t.Helper()
	if !reflect.DeepEqual(got, want) {
		b.t.Fatalf("got\n%.3000s\nwant\n%.3000s", fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

func (b bench) eventually(what string, holds func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatal("never:", what)
		}
	}
}

// later runs f on a goroutine, and returns a function that waits for its result.
func later[T any](f func() T) func() T {
	result := make(chan T, 1)
	go func() { result <- f() }()
	return func() T { return <-result }
}
