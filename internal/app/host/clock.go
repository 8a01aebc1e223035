package host

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/memory"
)

// The range of a clock's speed.
const (
	LeastSpeed = 0.001
	MaxSpeed   = 1000
)

const (
	// shortestBeat keeps a fast clock from writing for every tick.
	shortestBeat = 20 * time.Millisecond
	// longestBeat is how long ticks may keep requests waiting.
	longestBeat = 100 * time.Millisecond
	// maxLag is the most real time that a world catches up on. Beyond it, it runs slow.
	maxLag = time.Second
)

// Clock says what makes a world's time pass. With its zero value the game's steps do.
type Clock struct {
	// Server has time pass by the server's clock.
	Server bool `json:"server,omitempty"`
	// Paused stops time, whoever keeps it.
	Paused bool `json:"paused,omitempty"`
	// Speed is the world's seconds for each of the server's. 0 stands for 1.
	Speed float64 `json:"speed,omitempty"`
}

func (c Clock) running() bool { return c.Server && !c.Paused }

func (c Clock) check() error {
	if c.Speed != 0 && !(c.Speed >= LeastSpeed && c.Speed <= MaxSpeed) {
		return refuse(ErrInvalid, "the speed is %v, and must be from %v to %v", c.Speed, LeastSpeed, MaxSpeed)
	}
	return nil
}

// SetClock changes a world's clock by a function, which may be called more than once.
// A repetition gives the world as it stands.
func (h *Host) SetClock(ctx context.Context, id string, once Once, change func(*Clock)) (Status, error) {
	var r record
	r.Key, r.Request = once.digests("clock")
	return call(ctx, h, id, writes, func(w *hosted) (Status, error) {
		if earlier, err := w.state.find(r.Key, r.Request); earlier != nil || err != nil {
			return w.state.status(w.head), err
		}
		clock := w.state.Clock
		change(&clock)
		err := clock.check()
		if err == nil && (clock != w.state.Clock || r.Key != "") {
			err = w.setClock(r, clock)
		}
		return w.state.status(w.head), err
	})
}

func (w *hosted) setClock(r record, c Clock) error {
	w.state.Clock, r.Clock = c, &c
	return w.note(r, engine.StepResult{}, time.Now())
}

// pace turns the server's time into a world's ticks.
type pace struct {
	ticker *time.Ticker
	beats  <-chan time.Time // Nil while the clock stands.
	tick   float64          // In real seconds.
	last   time.Time
	owed   float64   // In ticks.
	rested time.Time // When to try again after memory was short.
}

// follow starts, changes or stops the beats to suit a world's clock.
func (p *pace) follow(s *state) {
	tick := 0.0
	if s != nil && s.Clock.running() {
		tick = s.world.TickLength().Seconds() / cmp.Or(s.Clock.Speed, 1)
	}
	if tick == p.tick {
		return
	}
	p.stop()
	// Half a tick in hand keeps an early beat from passing without one.
	if *p = (pace{tick: tick, last: time.Now(), owed: 0.5}); tick > 0 {
		p.ticker = time.NewTicker(max(shortestBeat, time.Duration(min(tick, 3600)*1e9)))
		p.beats = p.ticker.C
	}
}

func (p *pace) stop() {
	if p.ticker != nil {
		p.ticker.Stop()
	}
}

var errEnough = errors.New("the beat has had its time")

// beat runs the ticks that are due. If they fail, the world is paused, since they would fail again.
func (w *hosted) beat() {
	h, p, began := w.host, &w.pace, time.Now()
	if began.Before(p.rested) {
		return
	}
	p.owed, p.last = p.owed+began.Sub(p.last).Seconds()/p.tick, began
	if most := maxLag.Seconds()/p.tick + 2; p.owed > most {
		h.metrics.dropped.Add(p.owed - most)
		p.owed = most
	}
	err := w.safely(func() error {
		tick := w.state.world.TickLength()
		out, passed, _ := w.state.run(time.Duration(min(p.owed, worldapi.MaxTicks))*tick, nil, func(events int) error {
			if time.Since(began) > longestBeat || events > maxEvents || w.life.Err() != nil {
				return errEnough
			}
			return nil
		})
		if passed == 0 && len(out.Events) == 0 {
			return nil
		}
		p.owed -= float64(passed / tick)
		h.metrics.ticks.Add(float64(passed / tick))
		return w.note(record{Time: passed}, out, began)
	})
	if err == nil {
		return
	}
	if refusal, ok := errors.AsType[*memory.Error](err); ok && !refusal.TooLarge {
		p.rested = time.Now().Add(maxLag)
		return
	}
	h.log.Error("a world's clock is paused after a failure", "world", w.lease.World, "error", err)
	if w.load(); w.life.Err() == nil && w.state != nil {
		paused := w.state.Clock
		paused.Paused = true
		_ = w.setClock(record{}, paused) // A clock can always be encoded.
	}
}
