package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

// eventFilter says which of a run's events are printed.
type eventFilter struct {
	actors, types []string
	quiet         bool
}

func (f *eventFilter) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.actors, "actor", nil, "print only what these `ids` do or have done to them, and report only on them")
	cmd.Flags().StringSliceVar(&f.types, "event", nil, "print only events of these `types`, such as performed,goal_blocked")
	cmd.Flags().BoolVar(&f.quiet, "quiet", false, "print no events but errors")
	cmd.MarkFlagsMutuallyExclusive("event", "quiet")
}

func eventTypeNames() (names []string) {
	for _, t := range engine.EventTypes() {
		names = append(names, string(t))
	}
	return names
}

// check refuses names that no event could have, and spells the others as events do.
func (f *eventFilter) check(w *engine.World) error {
	for i, name := range f.types {
		if f.types[i] = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(eventTypeNames(), f.types[i]) {
			var problems world.Problems
			problems.AddUnknown("type of event", world.Text{Value: name}, eventTypeNames())
			return fmt.Errorf("--event: %w", problems)
		}
	}
	for i, id := range f.actors {
		inst, err := w.Instance(strings.TrimSpace(id))
		if err == nil {
			f.actors[i] = inst.ID
		} else if !strings.Contains(id, "#") { // That of a character that the run has yet to make.
			return fmt.Errorf("--actor: %w", err)
		}
	}
	return nil
}

// shows lets every error through, since one changes the exit code.
func (f *eventFilter) shows(e *engine.Event) bool {
	return e.Type == engine.EventError || !f.quiet && (len(f.types) == 0 || slices.Contains(f.types, string(e.Type))) &&
		(f.takes(e.Actor) || f.takes(e.ID) || f.takes(e.Target))
}

func (f *eventFilter) takes(id string) bool {
	return len(f.actors) == 0 || slices.Contains(f.actors, id)
}

// narrow leaves the chosen actors in a report.
func (f *eventFilter) narrow(r engine.Report) *engine.Report {
	r.Characters = slices.DeleteFunc(r.Characters, func(c engine.CharacterReport) bool { return !f.takes(c.ID) })
	r.Unmet = slices.DeleteFunc(r.Unmet, func(u engine.UnmetGoal) bool { return !f.takes(u.Actor) })
	return &r
}
