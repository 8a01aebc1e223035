package level

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// tallies make one warning of each kind, with a count and the first few names.
type tallies []*tally

type tally struct {
	message string
	count   int
	names   []string
	pos     world.Pos
}

const maxNames = 5

func (list *tallies) add(message, name string, count int, pos world.Pos) {
	if count == 0 {
		return
	}
	i := slices.IndexFunc(*list, func(t *tally) bool { return t.message == message })
	if i < 0 {
		i, *list = len(*list), append(*list, &tally{message: message, pos: pos})
	}
	t := (*list)[i]
	t.count += count
	if name = fmt.Sprintf("%.100s", clean(name)); name != "" && len(t.names) <= maxNames && !slices.Contains(t.names, name) {
		t.names = append(t.names, name)
	}
}

func (list *tallies) warnings() (problems world.Problems) {
	for _, t := range *list {
		if len(t.names) == 0 {
			warnf(&problems, t.pos, "%s: %d", t.message, t.count)
		} else {
			warnf(&problems, t.pos, "%s: %d (%s)", t.message, t.count, firstFew(t.names))
		}
	}
	return problems
}

func firstFew(names []string) string {
	if len(names) > maxNames {
		return strings.Join(names[:maxNames], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
