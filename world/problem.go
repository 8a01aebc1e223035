package world

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/internal/base/diag"
	"github.com/kbd/kbd/internal/base/textfile"
)

// Pos is a place in a file, with the fields File, Line and Column. Lines and columns
// count from 1; 0 is unknown. It prints as file:line:column, and its method InStd reports
// whether it lies in the generic library.
type Pos = diag.Pos

// Problem is an error or a warning about a place in a file, with the fields Pos, Message
// and Warning. As an error it reads "file:line:column: message".
type Problem = diag.Problem

// Problems is every problem found in one pass.
type Problems []Problem

// Error gives one problem a line.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Addf adds an error.
func (ps *Problems) Addf(pos Pos, format string, args ...any) {
	*ps = append(*ps, Problem{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// AddUnknown adds the error that name is none of the known names of its sort,
// such as "class", and offers the nearest of them.
func (ps *Problems) AddUnknown(sort string, name Text, known []string) {
	// A file with thousands of mistakes is not worth a search for each.
	const maxHints = 200
	if len(known) == 0 || len(*ps) > maxHints {
		ps.Addf(name.Pos, "unknown %s %q", sort, name.Value)
		return
	}
	best, near := nearest(name.Value, known)
	if near {
		ps.Addf(name.Pos, "unknown %s %q; did you mean %q?", sort, name.Value, best)
	} else {
		ps.Addf(name.Pos, "unknown %s %q; the nearest known one is %q", sort, name.Value, best)
	}
}

// Sorted returns the problems in the order of their places, without repeats.
func (ps Problems) Sorted() Problems {
	out := slices.Clone(ps)
	slices.SortFunc(out, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line,
			a.Pos.Column-b.Pos.Column, cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(out)
}

// Err returns the errors as Problems, sorted, or nil if there are only warnings.
func (ps Problems) Err() error {
	errs := slices.DeleteFunc(ps.Sorted(), func(p Problem) bool { return p.Warning })
	if len(errs) == 0 {
		return nil
	}
	return errs
}

// nearest finds the known name with the fewest edits from name, and says
// whether it is close enough to be a slip of the fingers.
func nearest(name string, known []string) (best string, near bool) {
	const maxLength = 64
	fold := func(s string) string { return strings.ToLower(s[:min(len(s), maxLength)]) }
	name = fold(name)
	fewest := -1
	for _, k := range known {
		d, _ := textfile.Edits(name, fold(k))
		if fewest < 0 || d < fewest || d == fewest && k < best {
			best, fewest = k, d
		}
	}
	return best, fewest <= max(2, len([]rune(name))/3)
}
