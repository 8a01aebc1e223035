package persist

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"reflect"
	"time"

	"github.com/kbd/kbd/engine/internal/agent"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/engine/internal/system"
	"github.com/kbd/kbd/internal/base/jsonlimit"
	"github.com/kbd/kbd/internal/base/yamlfile"
)

const (
	// saveVersion is the format that Save writes. Restore has to read all earlier ones.
	saveVersion = 1
	// maxSaveBytes bounds a save once it is unpacked.
	maxSaveBytes = 1 << 30
)

// A save is two JSON values in a gzip stream: a header, and then the world.
type saveHeader struct {
	Version int `json:"kbd_save"`
}

type savedWorld struct {
	Rules  string             `json:"rules"` // A world file, without its level.
	Seed   uint64             `json:"seed"`
	Carry  time.Duration      `json:"carry_ns"`
	Agents []agent.Saved      `json:"agents"`
	Boards []agent.SavedBoard `json:"boards,omitempty"`
	Caches []agent.SavedCache `json:"plan_caches,omitempty"`
	State  *savefile.State    `json:"state"` // Last, for Save to add the things to.
}

func (saved *savedWorld) systems() *system.Saved {
	sections, _ := saved.State.Systems.(*system.Saved)
	return sections
}

// Save writes the whole world, and changes nothing.
func (w *World) Save(out io.Writer) error {
	rules, err := w.Sim.Model.RulesText()
	if err != nil {
		return err
	}
	state, things := w.Sim.SaveInBatches()
	saved := w.savedWith(state)
	if saved.Rules = string(rules); reflect.ValueOf(state.Systems).Elem().IsZero() {
		state.Systems = nil
	}
	packed, _ := gzip.NewWriterLevel(out, gzip.BestSpeed) // The level is valid.
	return cmp.Or(json.NewEncoder(packed).Encode(saveHeader{saveVersion}), writeSaved(packed, saved, things), packed.Close())
}

// writeSaved puts the things into the state's JSON as they come.
func writeSaved(out io.Writer, saved *savedWorld, things iter.Seq[sim.ThingBatch]) error {
	start, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	text := bytes.NewBuffer(append(bytes.TrimSuffix(start, []byte("}}")), `,"things":[`...))
	var list bytes.Buffer
	separator := ""
	for batch := range things {
		list.Reset()
		if err := json.NewEncoder(&list).Encode(batch); err != nil {
			return err
		}
		text.WriteString(separator)
		text.Write(list.Bytes()[len("[") : list.Len()-len("]\n")])
		if _, err := text.WriteTo(out); err != nil {
			return err
		}
		separator = ","
	}
	text.WriteString("]}}\n")
	_, err = text.WriteTo(out)
	return err
}

// Restore reads what Save wrote.
func Restore(in io.Reader, cache *model.Cache) (*World, error) {
	saved, err := readSave(in)
	if err != nil {
		return nil, err
	}
	m, err := cache.CompileText("the save's rules", []byte(saved.Rules))
	if err != nil {
		return nil, err
	}
	return restore(m, saved, nil)
}

// saved is all of the world but its rules.
func (w *World) saved() *savedWorld { return w.savedWith(w.Sim.Save()) }

func (w *World) savedWith(state *savefile.State) *savedWorld {
	state.Systems = w.Systems.Save()
	agents, boards := w.Crowd.Save()
	return &savedWorld{Seed: w.Seed, Carry: w.Carry, State: state, Agents: agents, Boards: boards, Caches: w.Crowd.SaveCaches()}
}

// restore makes a world of what was saved under those rules.
func restore(m *model.Model, saved *savedWorld, muted []state.EventKind) (*World, error) {
	s := sim.Empty(m, 0)
	systems := system.Attach(s)
	loader := sim.Load(s, saved.State, func(l *sim.Loader) { systems.Load(l, saved.systems()) })
	w := assemble(s, systems, saved.Seed)
	if w.Carry, s.Events.Muted = saved.Carry%m.Tick, muted; len(loader.Problems) == 0 {
		w.Crowd.Restore(loader, saved.Agents, saved.Boards)
		w.Crowd.RestoreCaches(loader, saved.Caches)
	}
	if len(loader.Problems) > 0 {
		return nil, fmt.Errorf("the save is damaged: %w", loader.Problems[0])
	}
	return w, nil
}

// noState stands for the tick until a save has given one.
const noState = math.MinInt64

func readSave(in io.Reader) (*savedWorld, error) {
	unpacked, err := gzip.NewReader(in)
	if err != nil {
		return nil, fmt.Errorf("this is not a saved world: %w", err)
	}
	limited := &io.LimitedReader{R: unpacked, N: maxSaveBytes}
	dec := json.NewDecoder(saveLimits.Reader(limited))
	var header saveHeader
	if err := dec.Decode(&header); err != nil || header.Version < 1 {
		return nil, errors.New("this is not a saved world, or its start is damaged")
	}
	if header.Version > saveVersion {
		return nil, fmt.Errorf("the save is in format %d, and this release of kbd reads up to %d", header.Version, saveVersion)
	}
	saved := savedWorld{State: &savefile.State{Now: noState, Systems: &system.Saved{}}}
	if err = dec.Decode(&saved); err == nil {
		_, err = io.Copy(io.Discard, limited) // The checksum comes last.
	}
	switch {
	case errors.Is(err, jsonlimit.Err):
		return nil, fmt.Errorf("the save is damaged or too large: %w", err)
	case limited.N == 0:
		return nil, fmt.Errorf("the save unpacks to more than the limit of %d MiB", maxSaveBytes>>20)
	case err != nil:
		return nil, fmt.Errorf("the save is cut short or damaged: %w", err)
	case saved.State == nil || saved.State.Now == noState || saved.systems() == nil:
		return nil, errors.New("the save is damaged: it has no state")
	}
	return &saved, nil
}

// saveLimits bound what a save can make of the memory. Its longest value is the rules, a world file.
var saveLimits = jsonlimit.Limits{
	Depth: 64, Items: 10_000_000, Total: 150_000_000, Run: yamlfile.MaxBytes,
	Lists: map[string]int{"things": model.MaxInstances, "agents": model.MaxInstances},
}
