package host

import (
	"context"
	"errors"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/worldapi"
)

// The fixed limits of one step.
const (
	MaxCommands = 10_000
	maxEvents   = 500_000
)

// Step is a request for commands to be carried out, and then for time to pass.
type Step struct {
	Seconds  float64
	Commands []engine.Command
	// Key, unless it is empty, makes a repetition of the step harmless.
	Key string
	// After, unless it is nil, is the tick that the step follows.
	After *int64
	// Bake, unless it is nil, makes classes for the assets that the commands bring into the world.
	Bake Baker
}

// Stepped is what a step brought.
type Stepped struct {
	engine.StepResult
	Cursor string
	// Repeated says that the step had been applied before, and this is what it brought then.
	Repeated bool
}

// Step applies all of a step or none of it. After ErrUnavailable or the end of the
// context it is open which, and the step should be repeated with the same key.
func (h *Host) Step(ctx context.Context, id string, s Step) (Stepped, error) {
	if len(s.Commands) > MaxCommands {
		return Stepped{}, refuse(ErrInvalid, "a step has at most %d commands, not %d", MaxCommands, len(s.Commands))
	}
	r := record{Commands: s.Commands}
	if s.Key != "" {
		if len(s.Commands) == 0 {
			s.Commands = nil
		}
		r.Key, r.Request = digest(s.Key), digest(s.Seconds, s.Commands)
	}
	var earlier receipt
	var head store.Head
	out, err := call(ctx, h, id, writes, func(w *hosted) (Stepped, error) {
		found, err := w.state.find(r.Key, r.Request)
		if err != nil {
			return Stepped{}, err
		} else if found != nil {
			earlier, head = *found, w.head
			return Stepped{Repeated: true}, nil
		} else if s.After != nil {
			if err := w.state.checkFollows(*s.After); err != nil {
				return Stepped{}, err
			}
		}
		return w.step(r, s.Seconds, s.Bake)
	})
	if err == nil && out.Repeated {
		return h.repeat(ctx, id, earlier, head, len(s.Commands))
	}
	return out, err
}

func (w *hosted) step(r record, seconds float64, bake Baker) (Stepped, error) {
	h, s, began := w.host, w.state, time.Now()
	var err error
	switch r.Time, err = worldapi.StepTime(s.world, seconds); {
	case err != nil:
		return Stepped{}, refuse(ErrInvalid, "%v", err)
	case seconds > 0 && s.Clock.Paused:
		return Stepped{}, refuse(ErrConflict, "it is paused, so a step can have commands but no seconds")
	case seconds > 0 && s.Clock.Server:
		return Stepped{}, refuse(ErrConflict, "it runs on the server's clock, so a step can have commands but no seconds")
	}
	if err := w.learnAssets(&r, newAssets(s.world, r.Commands), bake, began); err != nil {
		w.spoilt = len(r.Classes) > 0
		return Stepped{}, err
	}
	before := s.world.Tick()
	out, _, err := s.run(r.Time, r.Commands, func(events int) error {
		switch limit := h.config.Limits.StepTime; {
		case w.life.Err() != nil:
			return errAgain
		case events > maxEvents:
			h.metrics.refused.WithLabelValues("step_events").Inc()
			return refuse(ErrInvalid, "the step brought more than %d events, so none of it was applied; take shorter ones", maxEvents)
		case time.Since(began) > limit:
			h.metrics.refused.WithLabelValues("step_time").Inc()
			return refuse(ErrInvalid, "the step took longer than %v, which kbd serve --max-step-time sets, so none of it was applied; take shorter ones", limit)
		}
		return nil
	})
	if err != nil {
		w.spoilt = true
		return Stepped{}, err
	}
	h.metrics.steps.Observe(time.Since(began).Seconds())
	h.metrics.ticks.Add(float64(out.Tick - before))
	err = w.note(r, out, began)
	return Stepped{StepResult: out, Cursor: cursor(w.head, w.head.Events)}, err
}

// repeat puts an earlier answer together again, from its receipt and the log.
func (h *Host) repeat(ctx context.Context, id string, r receipt, head store.Head, commands int) (Stepped, error) {
	h.metrics.repeats.Inc()
	results, err := r.results(commands)
	if err != nil {
		return Stepped{}, err
	}
	out := Stepped{engine.StepResult{Tick: r.Tick, Results: results}, cursor(head, head.Events), true}
	if r.From >= 0 {
		out.Cursor = cursor(head, r.From)
	}
	if r.Events == 0 {
		return out, nil
	}
	page, err := Page{}, ErrExpired
	if r.From >= 0 {
		page, err = h.Events(ctx, id, out.Cursor, r.Events)
	}
	if errors.Is(err, ErrExpired) || err == nil && len(page.Events) < r.Events {
		err = refuse(ErrExpired, "the step with this Idempotency-Key has been applied, up to tick %d, but its events are no longer kept", r.Tick)
	}
	out.Events, out.Cursor = page.Events, page.Cursor
	return out, err
}
