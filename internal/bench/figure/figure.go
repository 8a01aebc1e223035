// Package figure writes and reads measurements as lines of Go's benchmark format,
// which is how they get from a benchmark or a trial to the command that judges them.
package figure

import (
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Values has numbers by their units, which hold no spaces.
type Values map[string]float64

// Print writes one measurement.
func Print(w io.Writer, name string, values Values) {
	line := "Benchmark" + name + " 1"
	for _, unit := range slices.Sorted(maps.Keys(values)) {
		line += fmt.Sprintf("\t%.9g %s", values[unit], unit)
	}
	fmt.Fprintln(w, line)
}

// result is a name, less the number of cores that go test adds to it, a count of rounds and the rest.
var result = regexp.MustCompile(`(?m)^Benchmark(\S+?)(?:-\d+)?[ \t]+\d+[ \t]+(.*)`)

// Read finds the measurements among other output.
func Read(output string) map[string]Values {
	found := map[string]Values{}
	for _, match := range result.FindAllStringSubmatch(output, -1) {
		values := Values{}
		for pair := range slices.Chunk(strings.Fields(match[2]), 2) {
			if v, err := strconv.ParseFloat(pair[0], 64); err == nil && len(pair) == 2 {
				values[pair[1]] = v
			}
		}
		found[match[1]] = values
	}
	return found
}
