// Command knowledge measures imports, and what a dump the size of ConceptNet 5.7
// costs a suggestion. The command above it holds the figures to their targets.
//
//	go run ./internal/bench/knowledge english        beside gzip and wc, in 1.5 GB of disk
//	go run ./internal/bench/knowledge languages      all of the dump, in 4 GB
//	go run ./internal/bench/knowledge wordnet PATH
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
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kbd/kbd/internal/bench/figure"
)

const suggestRuns = 21

func main() {
	keep := flag.String("keep", "", "keep the generated dump in this `folder`, and reuse it")
	scale := flag.Float64("scale", 1, "the dump's size, as a share of ConceptNet 5.7's")
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, *keep, *scale, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	ctx       context.Context
	work, kbd string
}

func run(ctx context.Context, keep string, scale float64, args []string) error {
	if len(args) == 0 || len(args) != map[string]int{"english": 1, "languages": 1, "wordnet": 2}[args[0]] {
		return errors.New("usage: knowledge [flags] english|languages|wordnet PATH; -help lists the flags")
	}
	work, err := os.MkdirTemp("", "kbd-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	b := &bench{ctx: ctx, work: work, kbd: filepath.Join(work, "kbd.exe")}
	if _, _, err := timed(exec.CommandContext(ctx, "go", "build", "-o", b.kbd, "github.com/kbd/kbd/cmd/kbd")); err != nil {
		return err
	}
	if args[0] == "wordnet" {
		path, err := filepath.Abs(args[1])
		if err != nil {
			return err
		}
		return b.measureImport("wordnet", 0, "wordnet", path)
	}
	if keep == "" {
		keep = work
	}
	dump, err := filepath.Abs(filepath.Join(keep, fmt.Sprintf("generated-%g.csv.gz", scale)))
	if err != nil {
		return err
	}
	if _, err := os.Stat(dump); errors.Is(err, fs.ErrNotExist) {
		log.Print("generating ", dump)
		if err := generate(ctx, dump, scale); err != nil {
			return err
		}
	}
	if args[0] == "languages" {
		return b.measureImport("languages", 0, "conceptnet", "--languages", "all", dump)
	}
	baseline, rows, err := b.countLines(dump)
	if err != nil {
		return err
	}
	log.Printf("the dump has %d rows in %d MB", rows, diskSize(dump)/1e6)
	if err := b.measureImport("english", baseline, "conceptnet", dump); err != nil {
		return err
	}
	return b.measureSuggest()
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

// measureImport runs kbd import, and compares it with a baseline unless that is 0.
func (b *bench) measureImport(name string, baseline time.Duration, args ...string) error {
	cmd := b.command("imported", append([]string{"import"}, args...)...)
	took, _, err := timed(cmd)
	if err != nil {
		return err
	}
	values := figure.Values{"s": took.Seconds(), "disk-MB": float64(diskSize(filepath.Join(b.work, "imported"))) / 1e6}
	if baseline > 0 {
		values["baseline-s"], values["ratio"] = baseline.Seconds(), took.Seconds()/baseline.Seconds()
	}
	if peak, ok := peakMemory(cmd.ProcessState); ok {
		values["peak-MB"] = peak / 1e6
	}
	figure.Print(os.Stdout, "Import/"+name, values)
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
	figure.Print(os.Stdout, "SuggestChair", figure.Values{"s": median("imported"), "baseline-s": median("empty"), "ratio": median("imported") / median("empty")})
	return nil
}
