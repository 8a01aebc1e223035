// Package wire holds the requests and answers about live worlds, which a server and the
// library inside a game have in common. It links no HTTP. Package api has them under the same names.
package wire

import (
	"encoding/json"

	"github.com/kbd/kbd/engine"
)

// World says how far a live world has come.
type World struct {
	ID          string  `json:"id"`
	Tick        int64   `json:"tick" doc:"How many ticks have passed"`
	TickSeconds float64 `json:"tick_seconds" doc:"The length of one tick"`
	Seed        string  `json:"seed"`
	Up          string  `json:"up" enum:"y,z" doc:"The axis that points up. The axes are right-handed."`
	Cursor      string  `json:"cursor" doc:"The place after its last event"`
	Causality   float64 `json:"causality" doc:"How far the results of context events may stray; at 0 they don't"`

	TimeOfDay  *engine.Clock `json:"time_of_day,omitempty" doc:"The game's clock at that tick, in a world that has a day"`
	DaySeconds float64       `json:"day_seconds,omitempty" doc:"How many of the world's seconds a day takes"`

	Clock  Clock   `json:"clock" enum:"game,server" doc:"Whether time passes by the game's steps or by the server's clock"`
	Paused bool    `json:"paused" doc:"Whether time stands still"`
	Speed  float64 `json:"speed" doc:"The world's seconds for each of the server's"`

	Warnings []Fault `json:"warnings" doc:"After a PUT, those about the file. Otherwise why the event log has started afresh, if nobody asked for that."`
	// Changes come only from a migration.
	Changes []engine.Change `json:"changes,omitzero" doc:"What a migration did, or would do"`
}

// A Clock is what makes a world's time pass.
type Clock string

// A world starts with the game's clock, unless it is told otherwise.
const (
	ClockGame   Clock = "game"
	ClockServer Clock = "server"
)

// ForkRequest asks for a copy of a world.
type ForkRequest struct {
	ID string `json:"id" minLength:"1" maxLength:"200" doc:"The copy's id"`
}

// Worlds lists the live worlds.
type Worlds struct {
	IDs []string `json:"ids"`
}

// StepRequest is the one call that a game makes each frame.
type StepRequest struct {
	Seconds  float64          `json:"seconds,omitempty" minimum:"0" doc:"The time to pass, after the commands"`
	Commands []engine.Command `json:"commands,omitempty" maxItems:"10000"`
	// AfterTick is filled in by a client that repeats calls.
	AfterTick *int64 `json:"after_tick,omitempty" minimum:"0" doc:"The tick that the step follows. If the world is at another, the step is refused."`
}

// Stepped is what a step brought.
type Stepped struct {
	engine.StepResult
	Cursor   string `json:"cursor" doc:"The place after these events"`
	Repeated bool   `json:"repeated,omitempty" doc:"The step had been applied before under its Idempotency-Key, and this is what it brought then"`
}

// PlanRequest asks for a plan in a live world.
type PlanRequest struct {
	engine.PlanRequest
	TimeoutSeconds float64 `json:"timeout_seconds,omitempty" minimum:"0" maximum:"60" doc:"When to give up; 5 by default"`
}

// MigrationRequest is the long form of the body that puts new rules into a live world.
type MigrationRequest struct {
	Library  json.RawMessage `json:"library" doc:"A world file: as an object, or its text as a string"`
	Renames  engine.Renames  `json:"renames,omitzero" required:"false" doc:"The new names for old ones"`
	Previous json.RawMessage `json:"previous,omitempty" doc:"The file that the world last had. What differs between the two levels is then done to the world too."`
}

// Migrated is a world after a migration, with its changes.
type Migrated struct {
	World
	Applied bool           `json:"applied" doc:"False for a dry run"`
	Loses   bool           `json:"loses" doc:"Whether any of the changes is a loss"`
	Events  []engine.Event `json:"events" doc:"What came, went, moved and stopped. Unless it was a dry run, they are in the log too."`
}
