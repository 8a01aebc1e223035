// Package surface states what programs can rely on in kbd, and finds the changes
// that would break them. It covers the Go API, the command line, the HTTP API and
// world files. Its test holds each to a record in the folder records.
//
// A surface is a set of facts, each a line of the form "subject: claim". Most are
// promises, such as that a field exists, and a promise can't go away. A claim that
// starts with "demands" is a duty of the user's, such as a required field. A demand
// can go away or loosen, but one can't come to a subject that was there before.
package surface

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Facts is a set of lines.
type Facts map[string]bool

const demands = "demands "

func (f Facts) promise(subject, format string, args ...any) {
	f[subject+": "+fmt.Sprintf(format, args...)] = true
}

func (f Facts) demand(subject, format string, args ...any) {
	f.promise(subject, demands+format, args...)
}

// Parse reads a record.
func Parse(record string) Facts {
	f := Facts{}
	for line := range strings.Lines(record) {
		if line = strings.TrimSpace(line); line != "" {
			f[line] = true
		}
	}
	return f
}

// String writes a record, with the facts of one subject together.
func (f Facts) String() string {
	lines := slices.SortedFunc(maps.Keys(f), func(a, b string) int {
		x, _, _ := strings.Cut(a, ": ")
		y, _, _ := strings.Cut(b, ": ")
		return cmp.Or(strings.Compare(x, y), strings.Compare(a, b))
	})
	return strings.Join(lines, "\n") + "\n"
}

// Breaks lists how the present facts fail a program written against the recorded ones.
func Breaks(recorded, present Facts) (breaks []string) {
	claims := map[string][]string{}
	for line := range recorded {
		subject, claim, _ := strings.Cut(line, ": ")
		claims[subject] = append(claims[subject], claim)
		if !present[line] && !strings.HasPrefix(claim, demands) {
			breaks = append(breaks, "gone: "+line)
		}
	}
	for line := range present {
		subject, claim, _ := strings.Cut(line, ": ")
		if strings.HasPrefix(claim, demands) && len(claims[subject]) > 0 &&
			!slices.ContainsFunc(claims[subject], func(old string) bool { return implies(old, claim) }) {
			breaks = append(breaks, "new: "+line)
		}
	}
	slices.Sort(breaks)
	return breaks
}

// implies reports whether whoever meets the old demand meets the new one. A bound is
// worded as in JSON Schema, as in "demands maxItems 100".
func implies(old, now string) bool {
	a, b := strings.Fields(old), strings.Fields(now)
	if len(a) != 3 || len(b) != 3 || !slices.Equal(a[:2], b[:2]) {
		return old == now
	}
	x, errX := strconv.ParseFloat(a[2], 64)
	y, errY := strconv.ParseFloat(b[2], 64)
	switch bound := strings.ToLower(a[1]); {
	case errX != nil || errY != nil:
		return old == now
	case strings.Contains(bound, "max"):
		return x <= y
	case strings.Contains(bound, "min"):
		return x >= y
	}
	return x == y
}
