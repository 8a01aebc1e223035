// Command town measures agents in a town of two sizes, or writes such a town out.
// The command above it holds the figures to their targets.
//
//	go run ./internal/bench/town
//	go run ./internal/bench/town -agents 500 -write town500.yaml
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/kbd/kbd/internal/bench/figure"
	"github.com/kbd/kbd/internal/town"
)

var (
	agents   = flag.Int("agents", 10_000, "characters in the large town, a multiple of 50")
	baseline = flag.Int("baseline", 1_000, "characters in the small town; 0 measures the large one alone")
	warmUp   = flag.Duration("warm-up", time.Minute, "simulated time before the measuring starts")
	span     = flag.Duration("for", 3*time.Minute, "simulated time to measure")
	busy     = flag.Bool("processor-time", false, "time ticks by the processor time of both cores together, for a machine that is busy with other work")
	seed     = flag.Uint64("seed", 1, "for the characters' needs")
	write    = flag.String("write", "", "write the large town to this file, and measure nothing")
	profile  = flag.String("cpuprofile", "", "write a profile of the large town's measured ticks to this file")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "town:", err)
		os.Exit(2)
	}
}

func run() error {
	if *agents%town.WardSize != 0 || *baseline%town.WardSize != 0 || *span < time.Second || *warmUp < 0 {
		return fmt.Errorf("-agents and -baseline are multiples of %d, and -for is at least 1s", town.WardSize)
	}
	if *busy && !hasProcessorClock {
		return errors.New("-processor-time needs a Unix system")
	}
	if *write != "" {
		return writeTown()
	}
	runtime.GOMAXPROCS(2)
	large, err := measure("large", *agents, *profile)
	if err != nil || *baseline == 0 {
		return err
	}
	small, err := measure("small", *baseline, "")
	if err != nil {
		return err
	}
	runtime.GOMAXPROCS(1)
	single, err := measure("one-core", *agents, "")
	if err != nil {
		return err
	}
	compared := figure.Values{
		"cost-ratio": large.costPerAgent() / small.costPerAgent(), "goals-ratio": large.goalsPerAgent() / small.goalsPerAgent(),
		"prompt-percent": 100 * min(large.promptShare(), small.promptShare()), "histories-differ": 0,
	}
	if large.history != single.history {
		compared["histories-differ"] = 1
	}
	figure.Print(os.Stdout, "Town", compared)
	return nil
}

func writeTown() error {
	file, err := town.Generate(*agents/town.WardSize, *seed)
	if err != nil {
		return err
	}
	text, err := file.Marshal()
	if err != nil {
		return err
	}
	return os.WriteFile(*write, text, 0o600)
}

func startProfile(path string) (stop func(), err error) {
	if path == "" {
		return func() {}, nil
	}
	f, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return func() {
		pprof.StopCPUProfile()
		_ = f.Close() // The profile's reader says if it is cut short.
	}, pprof.StartCPUProfile(f)
}
