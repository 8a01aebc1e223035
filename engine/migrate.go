package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/migrate"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// ErrLoss refuses a migration whose report has a change of the kind [ChangeLost].
var ErrLoss = errors.New("the new rules have no place for some of the world's state")

// MigrationOptions say how a world goes over to new rules.
type MigrationOptions struct {
	Renames Renames
	// AllowLoss lets go of state that the new rules have no place for.
	AllowLoss bool
	// Previous is the baked file that the world last had, if the caller knows it.
	// What differs between its level and the new one is then done to the world too.
	Previous *world.File
}

// Renames maps names of the old rules to those of the new. An old name that the
// world lacks is passed over, so one map can serve saves of several releases.
type Renames struct {
	Classes    map[string]string `json:"classes,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	// States has "attribute.state" or, for every attribute, "state". The values
	// true and false count as states.
	States map[string]string `json:"states,omitempty"`
	// Services has "class.service" or, for every class, "service".
	Services    map[string]string `json:"services,omitempty"`
	Actions     map[string]string `json:"actions,omitempty"`
	Relations   map[string]string `json:"relations,omitempty"`
	Goals       map[string]string `json:"goals,omitempty"`
	Inventories map[string]string `json:"inventories,omitempty"`
	Instances   map[string]string `json:"instances,omitempty"`
	// Units is for a unit with a new name and the same size.
	Units map[string]string `json:"units,omitempty"`

	Processes     map[string]string `json:"processes,omitempty"`
	ContextEvents map[string]string `json:"context_events,omitempty"`
	// These are of the scenario. Triggers has its scoring rules too.
	Contexts     map[string]string `json:"contexts,omitempty"`
	Objectives   map[string]string `json:"objectives,omitempty"`
	Triggers     map[string]string `json:"triggers,omitempty"`
	Difficulties map[string]string `json:"difficulties,omitempty"`
	Cameras      map[string]string `json:"cameras,omitempty"`
}

// ChangeKind says what a migration did.
type ChangeKind string

// The kinds of change, in the order of a report. Later releases may add more.
const (
	// ChangeLost is state that the new rules have no place for.
	ChangeLost = ChangeKind(migrate.Lost)
	// ChangeClamped is a value that was outside its new range.
	ChangeClamped = ChangeKind(migrate.Clamped)
	// ChangeConverted is a value, or the clock, in a new unit.
	ChangeConverted = ChangeKind(migrate.Converted)
	// ChangeRenamed is state that goes by a new name.
	ChangeRenamed = ChangeKind(migrate.Renamed)
	// ChangeAdded is what the new rules or their level bring.
	ChangeAdded = ChangeKind(migrate.Added)
	// ChangeDropped is what has gone without a loss, since it told nothing or was
	// deleted from the level.
	ChangeDropped = ChangeKind(migrate.Dropped)
	// ChangeTuned is a value, a place or a timer that follows the new file.
	ChangeTuned = ChangeKind(migrate.Tuned)
	// ChangeKept is state that stays, though the new file would start otherwise.
	ChangeKept = ChangeKind(migrate.Kept)
	// ChangeRestarted is a plan or an automatic service that begins again.
	ChangeRestarted = ChangeKind(migrate.Restarted)
	// ChangeUnused is a rename of something that the world lacks.
	ChangeUnused = ChangeKind(migrate.Unused)
)

// Change is one thing that a migration did, to any number of instances.
type Change struct {
	Kind ChangeKind `json:"kind"`
	// About is what Name names: class, attribute, service, instance and so on.
	About  string `json:"about"`
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
	// Count is how many instances it touched, and IDs has the first five.
	Count int      `json:"count"`
	IDs   []string `json:"ids,omitempty"`
}

// String tells of the change in one line.
func (c Change) String() string {
	text := fmt.Sprintf("%s %s %s", c.Kind, c.About, c.Name)
	if c.Detail != "" {
		text += ": " + c.Detail
	}
	switch ids := strings.Join(c.IDs, ", "); {
	case len(c.IDs) == 0:
		return text
	case c.Count > len(c.IDs):
		return fmt.Sprintf("%s (%s and %d more)", text, ids, c.Count-len(c.IDs))
	default:
		return fmt.Sprintf("%s (%s)", text, ids)
	}
}

// MigrationReport is what a migration did, or would do.
type MigrationReport struct {
	Changes []Change `json:"changes"`
	// Events tell the game of what came, went, moved and stopped, as a step's do.
	Events []Event `json:"events"`
}

// Loses reports whether any state is lost.
func (r *MigrationReport) Loses() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Kind == ChangeLost })
}

// Migrate makes a world with this one's state under the rules of a baked file,
// matching them by name. Agents plan again. This world stays as it is, so a dry
// run is a call whose new world is thrown away. For a save, call [Restore] first.
//
// If state would be lost and that isn't allowed, the error is [ErrLoss] and the
// report says what. Mistakes in the file or the renames are [world.Problems].
func (w *World) Migrate(f *world.File, how MigrationOptions) (*World, *MigrationReport, error) {
	defer memory.Reserve(w.state.Footprint())()
	m, err := migrate.New(w.state, f, how.Previous, migrate.Renames(how.Renames))
	if err != nil {
		return nil, nil, err
	}
	copied, parts, err := w.parts.Migrate(m)
	if err != nil {
		return nil, nil, fmt.Errorf("the world can't be carried over: %w", err)
	}
	next := newWorld(parts, nil)
	events := append(newWorld(copied, nil).events(), next.events()...)
	for i := range events {
		events[i].Tick = next.Tick()
	}
	report := &MigrationReport{Changes: []Change{}, Events: events}
	for _, c := range m.Changes() {
		report.Changes = append(report.Changes, Change{ChangeKind(c.Kind), c.Sort, c.Name, c.Detail, c.Count, c.IDs})
	}
	if report.Loses() && !how.AllowLoss {
		return nil, report, ErrLoss
	}
	return next, report, nil
}
