package host

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/memory"
)

// The types of this file and of receipts.go are stored. They are part of store.Format.

// envelopeFormat is the store.Format in which these types last changed. While nodes are
// upgraded one by one, those of an earlier release can still take over each other's worlds.
const envelopeFormat = 1

// A snapshot is an envelope, as one line of JSON, and then the engine's save.
type envelope struct {
	Format   int      `json:"format"`
	Clock    Clock    `json:"clock"`
	Events   int64    `json:"events"` // The count of the epoch's.
	Receipts receipts `json:"receipts"`
	// KeysFrom is the tick from which on no step's receipt has been dropped.
	KeysFrom int64 `json:"keys_from,omitempty"`
	// Spent has the keys of the present tick whose receipts have been dropped.
	Spent map[string]bool `json:"spent,omitempty"`
	// Unread are the events of a world's start. A save leaves them out, and the first step brings them.
	Unread []engine.Event `json:"unread,omitempty"`
	Origin *origin        `json:"origin,omitempty"`
	Notice string         `json:"notice,omitempty"`
	// Tally is for the world's report. A snapshot without one starts one.
	Tally *engine.Tally `json:"tally,omitempty"`
}

// origin is the request that started or forked a world, and how the world stood then.
type origin struct {
	Key      string `json:"key"`
	Request  string `json:"request,omitempty"`
	Tick     int64  `json:"tick"`
	Clock    Clock  `json:"clock,omitzero"`
	Replaced bool   `json:"replaced,omitempty"`
}

// A record is one entry of the journal: a step, or a change of clock.
type record struct {
	Semantics int              `json:"semantics"`
	Clock     *Clock           `json:"clock,omitempty"`
	Time      time.Duration    `json:"ns,omitempty"`
	Commands  []engine.Command `json:"commands,omitempty"`
	// Classes are world files with the classes that were baked for the commands' new assets.
	Classes []string `json:"classes,omitempty"`
	// Key and Request are digests, for the receipt.
	Key     string `json:"key,omitempty"`
	Request string `json:"request,omitempty"`
	// Sum is a checksum of the step's events, by which a replay knows if it has strayed.
	Sum uint32 `json:"sum,omitempty"`
}

// state is a world with what a host knows of it besides.
type state struct {
	envelope
	world    *engine.World
	backlog  backlog
	saveTime time.Duration
}

// backlog is what the journal holds.
type backlog struct {
	records, bytes int
	time           time.Duration
}

func (b *backlog) add(record []byte, took time.Duration) {
	b.records, b.bytes, b.time = b.records+1, b.bytes+len(record), b.time+took
}

func (s *state) isDueToSave() bool {
	b := s.backlog
	return b.records >= journalRecords || b.bytes >= journalBytes || b.time >= max(replayTime, 10*s.saveTime)
}

func newState(w *engine.World, clock Clock) (*state, error) {
	if err := clock.check(); err != nil {
		return nil, err
	}
	start, err := w.Step(0)
	s := &state{envelope: envelope{Clock: clock, Unread: start.Events}}
	s.adopt(w)
	return s, err
}

// adopt makes w the state's world, which goes on with the tally.
func (s *state) adopt(w *engine.World) {
	s.world, s.Tally = w, cmp.Or(s.Tally, &engine.Tally{})
	w.Keep(s.Tally)
}

func (s *state) snapshot() ([]byte, error) {
	var data bytes.Buffer
	s.Format = envelopeFormat
	err := json.NewEncoder(&data).Encode(&s.envelope)
	if err == nil {
		err = s.world.Save(&data)
	}
	return data.Bytes(), err
}

func openEnvelope(snapshot []byte) (e envelope, save []byte, err error) {
	line, save, _ := bytes.Cut(snapshot, []byte("\n"))
	if err = json.Unmarshal(line, &e); e.Format > store.Format {
		err = &store.FormatError{Found: fmt.Sprint(e.Format)}
	}
	return e, save, err
}

// revive restores a snapshot and replays the journal. If that may not have given
// the history that clients were told of, strayed says why.
func revive(ctx context.Context, stored store.Stored, reserve func(bytes int64) (release func())) (_ *state, strayed string, _ error) {
	began := time.Now()
	e, save, err := openEnvelope(stored.Snapshot)
	s := &state{envelope: e}
	if err == nil {
		s.world, err = worldapi.RestoreWith(save, reserve)
	}
	if err = errors.Join(err, s.Clock.check()); err != nil {
		return nil, "", fmt.Errorf("its snapshot: %w", err)
	}
	s.adopt(s.world)
	s.saveTime = time.Since(began) / 2 // A guess, until one is taken.
	for i, data := range stored.Journal {
		began := time.Now()
		r, sum, err := s.replay(ctx, data)
		switch {
		case err != nil:
			return nil, "", fmt.Errorf("record %d of its journal: %w", i+1, err)
		case r.Semantics != engine.Semantics:
			strayed = fmt.Sprintf("its journal was written by version %d of the engine's semantics, and replayed by version %d", r.Semantics, engine.Semantics)
		case sum != r.Sum && strayed == "":
			strayed = "its journal gave other events when it was replayed"
		}
		s.backlog.add(data, time.Since(began))
	}
	return s, strayed, nil
}

func (s *state) replay(ctx context.Context, data []byte) (r record, sum uint32, err error) {
	if err := json.Unmarshal(data, &r); err != nil {
		return r, 0, err
	}
	if r.Clock != nil {
		s.Clock = *r.Clock
		_, _, err := s.account(r, engine.StepResult{})
		return r, 0, errors.Join(err, s.Clock.check())
	}
	for _, text := range r.Classes {
		if err := s.addClasses(text); err != nil {
			return r, 0, err
		}
	}
	out, _, err := s.run(r.Time, r.Commands, func(int) error { return ctx.Err() })
	if err == nil {
		_, sum, err = s.account(r, out)
	}
	return r, sum, err
}

// commandSlice is how many commands run between two looks at the time.
const commandSlice = 16

// run is the engine's step, in slices. Before each it gives proceed the number of
// events so far, and it stops at an error from that, with the time that has passed.
func (s *state) run(d time.Duration, commands []engine.Command, proceed func(events int) error) (all engine.StepResult, passed time.Duration, _ error) {
	all = engine.StepResult{Tick: s.world.Tick(), Results: make([]engine.CommandResult, 0, len(commands)), Events: s.Unread}
	s.Unread = nil
	for tick := s.world.TickLength(); len(commands) > 0 || passed != d; {
		if err := proceed(len(all.Events)); err != nil {
			return all, passed, err
		}
		some, slice := commands[:min(len(commands), commandSlice)], min(tick, d-passed)
		if commands = commands[len(some):]; len(commands) > 0 {
			slice = 0
		}
		out, err := s.world.Step(slice, some...)
		if err != nil {
			return all, passed, err
		}
		passed += slice
		all.Tick, all.Results, all.Events = out.Tick, append(all.Results, out.Results...), append(all.Events, out.Events...)
	}
	return all, passed, nil
}

// chunkEvents is the most events in a chunk.
const chunkEvents = 256

// account counts a step's events, encodes them and keeps its receipt.
func (s *state) account(r record, out engine.StepResult) (chunks []store.Chunk, sum uint32, _ error) {
	from := s.Events
	for events := range slices.Chunk(out.Events, chunkEvents) {
		data, err := json.Marshal(events)
		if err != nil {
			return nil, 0, err
		}
		s.Events += int64(len(events))
		chunks, sum = append(chunks, store.Chunk{End: s.Events, Data: data}), crc32.Update(sum, crc32.IEEETable, data)
	}
	if r.Key != "" {
		s.remember(newReceipt(r, out, from))
	}
	return chunks, sum, nil
}

// note makes a record pending, with the events that came of it.
func (w *hosted) note(r record, out engine.StepResult, began time.Time) error {
	w.spoilt = true // Unless all goes well.
	defer memory.ReserveText(out.Events)()
	chunks, sum, err := w.state.account(r, out)
	if err != nil {
		return err
	}
	r.Semantics, r.Sum = engine.Semantics, sum
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	w.state.backlog.add(data, time.Since(began))
	w.pending.Journal, w.pending.Chunks = append(w.pending.Journal, data), append(w.pending.Chunks, chunks...)
	w.head.Events, w.head.Running = w.state.Events, w.state.Clock.running()
	w.spoilt, w.changed = false, true
	return nil
}
