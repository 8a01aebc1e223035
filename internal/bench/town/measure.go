package main

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/bench/figure"
	"github.com/kbd/kbd/internal/town"
)

const (
	// promptTicks is how soon after a need its first step has to come.
	promptTicks = 5
	// Each tick, one character in probeOdds is made parched.
	probeOdds = 5000
)

var epoch = time.Now()

func now() time.Duration {
	if *busy {
		return processorTime()
	}
	return time.Since(epoch)
}

type figures struct {
	agents     int
	tickLength time.Duration
	ticks      []time.Duration
	total      time.Duration
	counts     map[engine.EventType]int
	history    uint64
	prober
}

func (f *figures) speed() float64 {
	return float64(f.tickLength) * float64(len(f.ticks)) / float64(f.total)
}

func (f *figures) costPerAgent() float64 {
	return float64(f.total.Nanoseconds()) / float64(len(f.ticks)*f.agents)
}

func (f *figures) goalsPerAgent() float64 {
	return float64(f.counts[engine.EventGoalMet]) / float64(f.agents)
}

// percentile is in milliseconds.
func (f *figures) percentile(p int) float64 {
	return slices.Sorted(slices.Values(f.ticks))[(len(f.ticks)-1)*p/100].Seconds() * 1e3
}

// prober gives characters an urgent need, whatever they are doing, and counts the
// ticks until they take a step for it.
type prober struct {
	random         *rand.Rand
	people         []string
	probes         map[string]*probe
	drinking       map[string]bool
	prompt, probed int
}

type probe struct {
	tick    int64
	planned bool
}

func (p *prober) promptShare() float64 { return float64(p.prompt) / float64(p.probed) }

func (p *prober) commands(tick int64) (commands []engine.Command) {
	for n := (len(p.people) + p.random.IntN(probeOdds)) / probeOdds; n > 0; n-- {
		if id := p.people[p.random.IntN(len(p.people))]; p.probes[id] == nil && !p.drinking[id] {
			p.probes[id] = &probe{tick: tick}
			commands = append(commands, engine.Command{Type: engine.CommandSet, ID: id, Attributes: map[string]any{"thirst": 100}})
			p.probed++
		}
	}
	return commands
}

func (p *prober) see(e *engine.Event) {
	probe := p.probes[e.Actor]
	switch {
	case e.Type == engine.EventPlanned:
		if p.drinking[e.Actor] = e.Goal == "drink"; probe != nil {
			probe.planned = e.Goal == "drink"
		}
	case probe != nil && probe.planned && (e.Type == engine.EventWalking || e.Type == engine.EventStarted):
		if delete(p.probes, e.Actor); e.Tick-probe.tick <= promptTicks {
			p.prompt++
		}
	}
}

// measure runs a town a tick at a time, as a game would, with all its events.
func measure(name string, agents int, profile string) (*figures, error) {
	file, err := town.Generate(agents/town.WardSize, *seed)
	if err != nil {
		return nil, err
	}
	w, err := engine.New(file, engine.Options{Seed: *seed})
	if err != nil {
		return nil, err
	}
	f := &figures{agents: agents, tickLength: w.TickLength(), counts: map[engine.EventType]int{}}
	f.prober = prober{random: rand.New(rand.NewPCG(*seed, 1)), probes: map[string]*probe{}, drinking: map[string]bool{}}
	people, err := w.Instances(engine.InstanceQuery{Class: "townsfolk"})
	if err != nil {
		return nil, err
	}
	for _, person := range people {
		f.people = append(f.people, person.ID)
	}
	runtime.GC()
	if err := f.run(w, *warmUp, false); err != nil {
		return nil, err
	}
	slowest := slices.Max(append(f.ticks, 0))
	f.ticks, f.total, f.counts = nil, 0, map[engine.EventType]int{}
	stop, err := startProfile(profile)
	if err != nil {
		return nil, err
	}
	defer stop()
	if err := f.run(w, *span, true); err != nil {
		return nil, err
	}
	figure.Print(os.Stdout, "Town/"+name, figure.Values{
		"agents": float64(agents), "x-real-time": f.speed(), "ns/agent": f.costPerAgent(), "goals/agent": f.goalsPerAgent(),
		"median-ms": f.percentile(50), "p99-ms": f.percentile(99), "slowest-ms": f.percentile(100), "warm-up-ms": slowest.Seconds() * 1e3,
		"plans": float64(f.counts[engine.EventPlanned]), "prompt": float64(f.prompt), "probed": float64(f.probed),
	})
	return f, nil
}

func (f *figures) run(w *engine.World, span time.Duration, probing bool) error {
	for left := span / f.tickLength; left > 0; left-- {
		var commands []engine.Command
		if probing && left > promptTicks {
			commands = f.commands(w.Tick())
		}
		start := now()
		out, err := w.Step(f.tickLength, commands...)
		took := now() - start
		if err != nil {
			return err
		}
		f.ticks, f.total = append(f.ticks, took), f.total+took
		hash := fnv.New64a()
		fmt.Fprint(hash, f.history)
		for i := range out.Events {
			e := &out.Events[i]
			if f.counts[e.Type]++; e.Type == engine.EventError {
				return fmt.Errorf("the town's rules have a mistake: %v", e)
			}
			f.see(e)
			fmt.Fprint(hash, e.Tick, e, e.At)
		}
		f.history = hash.Sum64()
	}
	return nil
}
