package host

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/kbd/kbd/engine"
)

// queueLength is how many requests may wait for one world. More get ErrBusy.
const queueLength = 256

// World is a hosted world.
type World struct {
	// Log may be read at any time, without waiting for the world.
	Log *Log

	queue   chan request
	stopped chan struct{}
}

type request struct {
	ctx  context.Context
	run  func(*engine.World) error
	done chan error
}

func start(w *engine.World) *World {
	hosted := &World{Log: newLog(), queue: make(chan request, queueLength), stopped: make(chan struct{})}
	go hosted.own(w)
	return hosted
}

func (w *World) stop() { close(w.stopped) }

func (w *World) own(state *engine.World) {
	for {
		select {
		case <-w.stopped:
			return
		case r := <-w.queue:
			r.done <- serve(&state, r)
		}
	}
}

// serve runs one request. A panic may have left the world half changed, so it
// ends that world, and no other.
func serve(state **engine.World, r request) (err error) {
	if *state == nil {
		return ErrBroken
	}
	if err := r.ctx.Err(); err != nil {
		return err
	}
	defer func() {
		if p := recover(); p != nil {
			*state, err = nil, fmt.Errorf("panic in a world: %v\n%s", p, debug.Stack())
		}
	}()
	return r.run(*state)
}

// Do runs f on the world's own goroutine and waits for it. It is skipped if the
// context has ended before its turn. After an error, f may still be running.
func (w *World) Do(ctx context.Context, f func(*engine.World) error) error {
	r := request{ctx, f, make(chan error, 1)}
	select {
	case w.queue <- r:
	default:
		return ErrBusy
	}
	select {
	case err := <-r.done:
		return err
	case <-w.stopped:
		return ErrNotFound
	}
}
