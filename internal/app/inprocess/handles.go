package inprocess

import (
	"sync"
	"sync/atomic"

	"github.com/kbd/kbd/api/wire"
)

// A Handle names a runtime for a caller that can't hold a Go pointer. It is never 0, and is never used again.
type Handle uint32

var (
	runtimes   sync.Map // Handle to *Runtime
	lastHandle atomic.Uint32
)

// Open makes a runtime with no worlds.
func Open() Handle {
	h := Handle(lastHandle.Add(1))
	runtimes.Store(h, &Runtime{})
	return h
}

// Close ends a runtime and its worlds, and reports whether it was open. Calls that are under way finish.
func (h Handle) Close() bool {
	_, open := runtimes.LoadAndDelete(h)
	return open
}

// Call is [Runtime.Call], and refuses a handle that isn't open.
func (h Handle) Call(method, target string, body []byte) Answer {
	rt, open := runtimes.Load(h)
	if !open {
		return Refusal(wire.Problemf(wire.CodeExpired, "the runtime %d has been closed, or was never opened", h))
	}
	return rt.(*Runtime).Call(method, target, body)
}
