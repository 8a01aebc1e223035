// Package inprocess answers the HTTP API's requests about baked worlds inside the caller's own
// process, with no network and no store. It is the body of the C library and of the WebAssembly build.
package inprocess

import (
	"bytes"
	"errors"
	"maps"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/internal/base/wirejson"
	"github.com/kbd/kbd/world"
)

// A Runtime holds worlds by their ids, as a server does. Its zero value is ready. It is safe
// for concurrent use, and calls about different worlds don't wait for each other.
type Runtime struct {
	mutex  sync.Mutex
	worlds map[string]*hosted
}

// hosted is a world with the lock that its calls take in turn.
type hosted struct {
	sync.Mutex
	world *engine.World
	tally engine.Tally
	// unread are the events of the world's start, which the first step brings.
	unread []engine.Event
	// broken is set while a call is under way, and stays set if that panics.
	broken bool
}

// An Answer is an HTTP status with a body: a save's bytes, nothing, or else JSON.
type Answer struct {
	Status int
	Body   []byte
}

// Call answers one request. The target is a path with its query. Call keeps no part of
// the body, and never panics.
func (rt *Runtime) Call(method, target string, body []byte) (answer Answer) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *memory.Error:
			answer = Refusal(wire.Problemf(wire.CodeTooLarge, "this doesn't fit into the %d MiB of memory that kbd may take; raise that limit, or delete a world", cause.Limit>>20))
		default:
			answer = Refusal(wire.Problemf(wire.CodeInternal, "kbd failed: %v\n%s", cause, debug.Stack()))
		}
	}()
	handle, r, err := find(method, target)
	if err != nil {
		return Refusal(err)
	}
	r.runtime, r.body, r.status = rt, body, statusOK
	result, err := handle(r)
	if err != nil && len(body) > 1 && bytes.IndexByte(body, 0) == len(body)-1 {
		return Refusal(wire.Problemf(wire.CodeMalformed, "the body ends in a zero byte; give its size without that"))
	} else if err != nil {
		return Refusal(err)
	}
	if save, ok := result.([]byte); ok || result == nil {
		return Answer{r.status, save}
	}
	if r.mayBeLarge {
		defer memory.ReserveText(result)()
	}
	data, err := wirejson.Append(nil, result)
	if err != nil {
		return Refusal(err)
	}
	return Answer{r.status, data}
}

// Refusal words an error as the server would.
func Refusal(err error) Answer {
	p, worded := errors.AsType[*wire.Problem](err)
	if mistakes, ok := errors.AsType[world.Problems](err); ok {
		p = worldapi.Mistakes(mistakes)
	} else if loss, ok := errors.AsType[*worldapi.LossError](err); ok {
		p = loss.Problem()
	} else if !worded {
		p = wire.Problemf(wire.CodeInternal, "kbd failed: %v", err)
	}
	whole := worldapi.Complete(p)
	data, _ := wirejson.Append(nil, whole) // A problem can always be encoded.
	return Answer{whole.Status, data}
}

func (rt *Runtime) ids() []string {
	rt.mutex.Lock()
	defer rt.mutex.Unlock()
	return slices.Sorted(maps.Keys(rt.worlds))
}

func (rt *Runtime) lookUp(id string) *hosted {
	rt.mutex.Lock()
	defer rt.mutex.Unlock()
	return rt.worlds[id]
}

// add hosts a world. If the id is in use it says so, and then only replaces that world if it may.
func (rt *Runtime) add(id string, w *engine.World, mayReplace bool) (inUse bool, _ error) {
	if err := worldapi.CheckID(id); err != nil {
		return false, err
	}
	start, err := w.Step(0)
	if err != nil {
		return false, err
	}
	h := &hosted{world: w, unread: start.Events}
	w.Keep(&h.tally)
	rt.mutex.Lock()
	defer rt.mutex.Unlock()
	if inUse = rt.worlds[id] != nil; inUse && !mayReplace {
		return true, wire.Problemf(wire.CodeConflict, "there is a world %q already", id)
	} else if rt.worlds == nil {
		rt.worlds = map[string]*hosted{}
	}
	rt.worlds[id] = h
	return inUse, nil
}

func (rt *Runtime) remove(id string) error {
	rt.mutex.Lock()
	defer rt.mutex.Unlock()
	if rt.worlds[id] == nil {
		return noWorld(id)
	}
	delete(rt.worlds, id)
	return nil
}

func noWorld(id string) error {
	return wire.Problemf(wire.CodeNotFound, "world %.200q: there is no such world", id)
}

// with gives f a world to itself. A panic may leave a world half changed, so that world then answers no more.
func (rt *Runtime) with(id string, f func(*hosted) (any, error)) (any, error) {
	h := rt.lookUp(id)
	if h == nil {
		return nil, noWorld(id)
	}
	h.Lock()
	defer h.Unlock()
	if h.broken {
		return nil, wire.Problemf(wire.CodeConflict, "world %q: an earlier call failed halfway; restore a save in its place, or put it again", id)
	}
	h.broken = true
	result, err := f(h)
	h.broken = false
	return result, err
}
