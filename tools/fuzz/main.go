// Command fuzz runs the module's fuzz targets one after another:
//
//	go run ./tools/fuzz [-time 2m] [-parallel N] [PATTERN]
//
// The pattern is a regular expression for names such as "importers/pddl.FuzzRead".
// Go writes a failing input to the package's testdata/fuzz, where it is a test from then on.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const module = "github.com/kbd/kbd/"

type target struct{ pkg, name string }

func main() {
	each := flag.Duration("time", 2*time.Minute, "how long to run each target")
	parallel := flag.Int("parallel", runtime.NumCPU(), "how many processes fuzz at once")
	flag.Parse()
	if err := run(flag.Arg(0), *each, *parallel); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(pattern string, each time.Duration, parallel int) error {
	chosen, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	all, err := targets()
	if err != nil {
		return err
	}
	ran, failed, inputs := 0, 0, regexp.MustCompile(`execs: (\d+)`)
	for _, t := range all {
		name := strings.TrimPrefix(t.pkg, module) + "." + t.name
		if !chosen.MatchString(name) {
			continue
		}
		// Go's default minute for shrinking each new input would be most of a short run.
		out, err := exec.Command("go", "test", t.pkg, "-run", "^$", "-fuzz", "^"+t.name+"$", "-fuzztime", each.String(),
			"-fuzzminimizetime", "1s", "-parallel", strconv.Itoa(parallel)).CombinedOutput()
		if counts := inputs.FindAllSubmatch(out, -1); err == nil && counts != nil {
			fmt.Printf("ok    %s, %s inputs\n", name, counts[len(counts)-1][1])
		} else {
			fmt.Printf("FAIL  %s\n%s", name, out)
			failed++
		}
		ran++
	}
	if ran == 0 {
		return fmt.Errorf("none of the %d targets fits %q", len(all), pattern)
	} else if failed > 0 {
		return fmt.Errorf("%d of %d targets failed", failed, ran)
	}
	return nil
}

// targets reads go test's list, in which a package's line follows those of its targets.
func targets() (all []target, _ error) {
	out, err := exec.Command("go", "test", "-list", "^Fuzz", module+"...").CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, out)
	}
	var names []string
	for line := range strings.Lines(string(out)) {
		switch fields := strings.Fields(line); {
		case len(fields) == 1 && strings.HasPrefix(line, "Fuzz"):
			names = append(names, fields[0])
		case len(fields) > 1 && fields[0] == "ok":
			for _, name := range names {
				all = append(all, target{fields[1], name})
			}
			names = nil
		}
	}
	return all, nil
}
