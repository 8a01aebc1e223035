// Package memory keeps a process within one budget of memory, whatever its callers ask for.
//
// The budget is held against the real heap, so it covers everything without an account of who
// holds what. Code that a small input can make build much says so as it goes, with a [Gauge], or
// beforehand, with [Reserve]. If there is no room, those stop the work by panicking with an
// [*Error], which whoever started the work takes with [Catch]. A half-built result is thrown away.
//
// Large jobs may fill only part of the budget, so that small ones go on beside them. Until
// [SetLimit] is called there is no budget, and nothing is ever stopped.
package memory

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

const (
	// checkEvery is how many bytes a gauge lets pass between two looks at the heap.
	checkEvery = 1 << 20
	// largeJob is how many bytes make a job large.
	largeJob = 16 << 20
	// The shares of the budget, in percent, that live memory may fill with a large job and with a small one.
	largeShare, smallShare = 75, 90
	// slack is how far garbage may take the heap past a share before it is collected.
	slack = 10
)

var (
	limit    atomic.Int64
	reserved atomic.Int64
	// deciding is held during a collection and the decision that follows it.
	deciding sync.Mutex
)

// SetLimit sets the process's budget in bytes, and has the garbage collector keep to it, until undo is called.
func SetLimit(bytes int64) (undo func()) {
	before, collector := limit.Swap(bytes), debug.SetMemoryLimit(bytes)
	return func() {
		limit.Store(before)
		debug.SetMemoryLimit(collector)
	}
}

// Limit gives the budget, or 0.
func Limit() int64 { return limit.Load() }

// Error says that there is no room for a job.
type Error struct {
	Limit int64
	// TooLarge says that the job wouldn't fit however little else there was.
	TooLarge bool
}

func (e *Error) Error() string {
	if e.TooLarge {
		return fmt.Sprintf("this needs more memory than one request may have of the server's %d MiB, which kbd serve --max-memory sets", e.Limit>>20)
	}
	return fmt.Sprintf("the server has no room for this now in its %d MiB of memory, which kbd serve --max-memory sets; try again, or delete a world", e.Limit>>20)
}

// Catch runs a job, and returns the [*Error] that stopped it, if one did.
func Catch(job func() error) (err error) {
	defer func() {
		cause := recover()
		if stopped, ok := cause.(*Error); ok {
			err = stopped
		} else if cause != nil {
			panic(cause)
		}
	}()
	return job()
}

// A Gauge follows one job. Its zero value is ready, and it is for one goroutine at a time.
// A nil Gauge never stops anything.
type Gauge struct{ total, unchecked int64 }

// Add notes that the job is taking about so many more bytes, and stops it if the heap is full.
// The figure only decides how often the heap is looked at, and whether the job counts as large.
func (g *Gauge) Add(bytes int) {
	if g == nil {
		return
	} else if g.unchecked += int64(bytes); g.unchecked >= checkEvery {
		g.check()
	}
}

func (g *Gauge) check() {
	next := g.unchecked
	g.total, g.unchecked = g.total+next, 0
	if budget := Limit(); budget > 0 && !fits(next, g.total >= largeJob) {
		panic(&Error{budget, g.total > budget/3}) // Gauges count low, and the job isn't finished.
	}
}

// NextJob has the gauge follow another job, which starts small.
func (g *Gauge) NextJob() {
	if g != nil {
		g.total = 0
	}
}

// Admit stops a job that is about to start if the heap has no room even for a small one.
func Admit() {
	if budget := Limit(); budget > 0 && !fits(0, false) {
		panic(&Error{Limit: budget})
	}
}

// Allow stops a job that would need so many bytes at once, if they could never be reserved.
func Allow(bytes int64) {
	if budget := Limit(); budget > 0 && bytes > share(largeShare-slack/2) { // The rest is the idle server's.
		panic(&Error{budget, true})
	}
}

// Reserve sets bytes aside for work that can't be stopped once it has begun, until release is called.
func Reserve(bytes int64) (release func()) {
	Allow(bytes)
	return reserve(bytes, false)
}

// ReserveStored is [Reserve] for reading back what the process itself has stored, which has to
// work whatever its size. Too large a job gets its turn when nothing else is reserved.
func ReserveStored(bytes int64) (release func()) { return reserve(bytes, true) }

func reserve(bytes int64, stored bool) (release func()) {
	budget := Limit()
	if budget == 0 || bytes < checkEvery {
		return func() {}
	}
	release = func() { reserved.Add(-bytes) }
	alone := reserved.Add(bytes) == bytes
	if large := bytes >= largeJob; large && fits(0, true) || !large && fits(bytes, false) || stored && alone && heap() < share(largeShare) {
		return release
	}
	release()
	panic(&Error{Limit: budget})
}

// fits reports whether there is room for more bytes. A large job also has to leave room for what is reserved.
func fits(more int64, large bool) bool {
	percent, use := int64(smallShare), func() int64 { return heap() + more }
	if large {
		percent, use = largeShare, func() int64 { return heap() + more + reserved.Load() }
	}
	if use() <= share(percent+slack) {
		return true
	} else if use()-heap() > share(percent) {
		return false // No collection would help.
	}
	deciding.Lock()
	defer deciding.Unlock()
	if use() > share(percent) { // Or else another job has had the garbage collected meanwhile.
		runtime.GC()
	}
	return use() <= share(percent)
}

func share(percent int64) int64 { return Limit() / 100 * percent }

// heap is the bytes in live objects, and in dead ones that haven't been collected yet.
func heap() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
