// Command town measures agents in a town of two sizes, or writes such a town out.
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
	met, err := run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "town:", err)
		os.Exit(2)
	}
	if !met {
		os.Exit(1)
	}
}

func run() (met bool, err error) {
	if *agents%town.WardSize != 0 || *baseline%town.WardSize != 0 || *span < time.Second || *warmUp < 0 {
		return false, fmt.Errorf("-agents and -baseline are multiples of %d, and -for is at least 1s", town.WardSize)
	}
	if *busy && !hasProcessorClock {
		return false, errors.New("-processor-time needs a Unix system")
	}
	if *write != "" {
		return true, writeTown()
	}
	runtime.GOMAXPROCS(2)
	large, err := measure(*agents, *profile)
	if err != nil || *baseline == 0 {
		return true, err
	}
	small, err := measure(*baseline, "")
	if err != nil {
		return false, err
	}
	runtime.GOMAXPROCS(1)
	single, err := measure(*agents, "")
	if err != nil {
		return false, err
	}
	return judge(large, small, single), nil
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

func judge(large, small, single *figures) bool {
	met := true
	check := func(ok bool, format string, args ...any) {
		verdict := "ok  "
		if !ok {
			verdict, met = "MISS", false
		}
		fmt.Println(verdict, fmt.Sprintf(format, args...))
	}
	cost, goals := large.costPerAgent()/small.costPerAgent(), large.goalsPerAgent()/small.goalsPerAgent()
	check(large.speed() > 1, "%.1f times real time (more than 1)", large.speed())
	check(large.percentile(99) <= large.tickLength, "99th-percentile tick %v (at most %v)", large.percentile(99), large.tickLength)
	check(large.history == single.history, "the same history on one core as on two")
	check(cost <= 2, "cost per agent %.2f times the small town's (at most 2)", cost)
	check(goals >= 0.9 && goals <= 1.1, "goals met per agent %.3f times the small town's (0.9 to 1.1)", goals)
	check(min(large.promptShare(), small.promptShare()) >= 0.99, "first step within %d ticks: %.2f%% and %.2f%% (at least 99%%)",
		promptTicks, 100*large.promptShare(), 100*small.promptShare())
	return met
}
