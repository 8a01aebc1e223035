// Command knowledge measures the import of a dump the size of ConceptNet 5.7,
// and what that dump costs a suggestion, each beside its baseline. It exits 1
// if a target is missed. Run it from the module:
//
//	go run ./internal/bench/knowledge
//
// It needs gzip and wc, about 1.5 GB of disk, and a few minutes.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The targets.
const (
	maxImportRatio  = 3.0
	maxImportMemory = 1e9
	maxSuggestRatio = 2.0
)

const suggestRuns = 21

func main() {
	keep := flag.String("keep", "", "keep the generated dump in this `folder`, and reuse it")
	scale := flag.Float64("scale", 1, "the dump's size, as a share of ConceptNet 5.7's")
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, *keep, *scale); err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	ctx       context.Context
	work, kbd string
	missed    []string
}

func run(ctx context.Context, keep string, scale float64) error {
	work, err := os.MkdirTemp("", "kbd-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	b := &bench{ctx: ctx, work: work, kbd: filepath.Join(work, "kbd.exe")}
	if _, _, err := timed(exec.CommandContext(ctx, "go", "build", "-o", b.kbd, "github.com/kbd/kbd/cmd/kbd")); err != nil {
		return err
	}
	if keep == "" {
		keep = work
	}
	dump := filepath.Join(keep, fmt.Sprintf("generated-%g.csv.gz", scale))
	if _, err := os.Stat(dump); errors.Is(err, fs.ErrNotExist) {
		log.Print("generating ", dump)
		if err := generate(ctx, dump, scale); err != nil {
			return err
		}
	}
	fmt.Printf("%s/%s, %d cores\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if err := b.measureImport(dump); err != nil {
		return err
	}
	if err := b.measureSuggest(); err != nil {
		return err
	}
	if len(b.missed) > 0 {
		return fmt.Errorf("missed: %s", strings.Join(b.missed, ", "))
	}
	return nil
}

func (b *bench) command(data string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, b.kbd, args...)
	cmd.Dir, cmd.Env = b.work, append(os.Environ(), "KBD_FACTS=", "KBD_DATA="+filepath.Join(b.work, data))
	return cmd
}

func timed(cmd *exec.Cmd) (time.Duration, string, error) {
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return time.Since(start), string(out), err
}

func (b *bench) judge(name string, got, most float64, format string) {
	verdict := "ok"
	if got > most {
		verdict, b.missed = "MISSED", append(b.missed, name)
	}
	fmt.Printf("  %-22s "+format+" (at most "+format+") %s\n", name, got, most, verdict)
}

// countLines runs gzip -dc | wc -l.
func (b *bench) countLines(dump string) (time.Duration, int, error) {
	gzip, wc := exec.CommandContext(b.ctx, "gzip", "-dc", dump), exec.CommandContext(b.ctx, "wc", "-l")
	var err error
	if wc.Stdin, err = gzip.StdoutPipe(); err != nil {
		return 0, 0, err
	}
	if err := gzip.Start(); err != nil {
		return 0, 0, err
	}
	took, out, err := timed(wc)
	if err := errors.Join(err, gzip.Wait()); err != nil {
		return 0, 0, err
	}
	rows, err := strconv.Atoi(strings.TrimSpace(out))
	return took, rows, err
}

func (b *bench) measureImport(dump string) error {
	baseline, rows, err := b.countLines(dump)
	if err != nil {
		return err
	}
	cmd := b.command("imported", "import", "conceptnet", dump)
	took, out, err := timed(cmd)
	if err != nil {
		return err
	}
	result, _, _ := strings.Cut(out, "\n")
	fmt.Printf("import of %d rows, %d MB: %s, in %d MB\n", rows, diskSize(dump)/1e6, result, diskSize(filepath.Join(b.work, "imported"))/1e6)
	fmt.Printf("  %-22s %.1f s\n  %-22s %.1f s\n", "gzip -dc | wc -l", baseline.Seconds(), "kbd import conceptnet", took.Seconds())
	b.judge("import ratio", took.Seconds()/baseline.Seconds(), maxImportRatio, "%.2f")
	if peak, ok := peakMemory(cmd.ProcessState); ok {
		b.judge("peak memory", peak/1e6, maxImportMemory/1e6, "%.0f MB")
	} else {
		fmt.Println("  peak memory isn't measured on", runtime.GOOS)
	}
	return nil
}

func diskSize(root string) (size int64) {
	_ = filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size
}

func (b *bench) measureSuggest() error {
	times := map[string][]time.Duration{}
	for range suggestRuns {
		for _, data := range []string{"empty", "imported"} { // by turns, so that other load weighs on both
			took, out, err := timed(b.command(data, "suggest", "chair"))
			if err != nil {
				return err
			}
			if !strings.Contains(out, "chair.n.01") {
				return fmt.Errorf("kbd suggest chair didn't find the chair:\n%s", out)
			}
			times[data] = append(times[data], took)
		}
	}
	median := func(data string) float64 { return slices.Sorted(slices.Values(times[data]))[suggestRuns/2].Seconds() }
	fmt.Printf("kbd suggest chair, median of %d\n", suggestRuns)
	fmt.Printf("  %-22s %.3f s\n  %-22s %.3f s\n", "seed alone", median("empty"), "with the dump", median("imported"))
	b.judge("suggest ratio", median("imported")/median("empty"), maxSuggestRatio, "%.2f")
	return nil
}
