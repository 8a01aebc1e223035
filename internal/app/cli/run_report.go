package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine"
)

// printReport leaves errors to the writer, which keeps them.
func printReport(out *bufio.Writer, r *engine.Report) {
	section := func(title string, rows [][]string, none string) {
		fmt.Fprintf(out, "\n%s\n", title)
		for i, row := range rows {
			rows[i] = slices.Insert(row, 0, "")
		}
		_ = printRows(out, rows, "  "+none)
	}
	span := ""
	if r.From != nil {
		span = fmt.Sprintf(", from %v to %v", r.From, r.To)
	}
	section("Who spent the time on what"+span, characterRows(r.Characters), "Nobody has goals.")
	section("Needs that went unmet", unmetRows(r), "None.")
	section("Things that nobody used", unusedRows(r.Unused), "None.")
	fmt.Fprintln(out)
}

func percent(part, whole float64) string {
	if part*100 < whole || whole == 0 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*part/whole)
}

func characterRows(characters []engine.CharacterReport) (rows [][]string) {
	for _, c := range characters {
		var shares, actions []string
		for i, s := range c.Spent {
			if rest := len(c.Spent) - i; s.Seconds*100 < c.Seconds && rest > 1 {
				shares = append(shares, fmt.Sprintf("%d others under 1%% each", rest))
				break
			}
			shares = append(shares, s.Name+" "+percent(s.Seconds, c.Seconds))
		}
		for _, name := range slices.SortedFunc(maps.Keys(c.Actions), func(a, b string) int { return cmp.Or(c.Actions[b]-c.Actions[a], cmp.Compare(a, b)) }) {
			actions = append(actions, fmt.Sprintf("%s ×%d", name, c.Actions[name]))
		}
		name, did := c.ID, "did "+cmp.Or(strings.Join(actions, ", "), "nothing")
		if c.Gone {
			name += " (gone)"
		}
		if c.WalkingSeconds > 0 {
			did += "; walked " + percent(c.WalkingSeconds, c.Seconds) + " of the time"
		}
		rows = append(rows, []string{name, strings.Join(shares, ", ")}, []string{"", did})
	}
	return rows
}

// unmetRows has two rows for each goal and reason: the reason, and whom it kept from the goal.
func unmetRows(r *engine.Report) (rows [][]string) {
	var causes [][]engine.UnmetGoal
	index := map[[2]string]int{}
	for _, u := range r.Unmet {
		key := [2]string{u.Goal, strings.ReplaceAll(u.Why, u.Actor, "")} // Reasons that differ only in the character's own id are one.
		if _, known := index[key]; !known {
			index[key], causes = len(causes), append(causes, nil)
		}
		causes[index[key]] = append(causes[index[key]], u)
	}
	for _, same := range causes {
		var phrases []string
		for _, u := range same {
			phrases = append(phrases, unmetPhrase(u, r.Seconds))
		}
		rows = append(rows, []string{same[0].Goal, same[0].Why}, []string{"", someOf(phrases, len(same), "; ")})
	}
	return rows
}

func unmetPhrase(u engine.UnmetGoal, whole float64) string {
	text := u.Actor + " for " + percent(u.Seconds, whole) + " of the time"
	if u.TimesMet > 0 {
		text += fmt.Sprintf(", met ×%d", u.TimesMet)
	}
	for _, name := range slices.Sorted(maps.Keys(u.Needs)) {
		if n, isNumber := u.Needs[name].(float64); isNumber && u.Still {
			text += fmt.Sprintf(", %s now %v", name, math.Round(n*10)/10)
		}
	}
	return text
}

func unusedRows(unused []engine.UnusedThings) (rows [][]string) {
	for _, u := range unused {
		ids := someOf(u.IDs, u.Count, ", ")
		if !u.Usable {
			ids += " (nobody there is able to)"
		}
		rows = append(rows, []string{u.Class, fmt.Sprintf("%d of %d", u.Count, u.Of), ids})
	}
	return rows
}

// someOf lists the first few of so many items.
func someOf(items []string, count int, separator string) string {
	const few = 5
	if count <= few {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:few], separator), count-few)
}
