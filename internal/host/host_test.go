package host

import (
	"errors"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func TestAPanicEndsOnlyItsOwnWorld(t *testing.T) {
	var h Host
	defer h.Close()
	put := func(id string) *World {
		w, err := engine.New(&world.File{}, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		hosted, _, _ := h.Put(id, w)
		return hosted
	}
	a, b, nothing := put("a"), put("b"), func(*engine.World) error { return nil }
	if err := a.Do(t.Context(), func(*engine.World) error { panic("oh") }); err == nil || !strings.Contains(err.Error(), "oh") {
		t.Errorf("the panic: %v", err)
	}
	if errA, errB := a.Do(t.Context(), nothing), b.Do(t.Context(), nothing); !errors.Is(errA, ErrBroken) || errB != nil {
		t.Errorf("afterwards: %v and %v", errA, errB)
	}
}

func TestAnOldCursorExpires(t *testing.T) {
	log := newLog()
	first := log.End()
	var recent string
	for i := range 3 * KeptEvents {
		if cursor := log.Append(engine.Event{Tick: int64(i)}); i == 2*KeptEvents {
			recent = cursor
		}
	}
	if _, _, _, err := log.After(first, 10); !errors.Is(err, ErrExpired) {
		t.Errorf("the first cursor: %v", err)
	}
	if events, _, more, err := log.After(recent, 10); err != nil || !more || len(events) != 10 || events[0].Tick != 2*KeptEvents+1 {
		t.Errorf("a recent cursor: %v, %v, %v", events, more, err)
	}
}
