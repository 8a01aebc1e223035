package savefile

import (
	"github.com/kbd/kbd/engine/internal/model"
)

// Delegation is a part of the format of a save.
type Delegation struct {
	Everyone model.Ticks         `json:"everyone,omitempty"`
	Timeouts map[Ref]model.Ticks `json:"timeouts,omitempty"`
	Issued   int64               `json:"issued,omitempty"`
	Steps    []Step              `json:"errands,omitempty"`
	Travels  []Travel            `json:"travels,omitempty"`
}

// Step is a job that the game has, or a walk to a point, which has no action.
type Step struct {
	Job
	To       *model.Point `json:"to,omitempty"`
	Until    []Distance   `json:"until,omitempty"`
	IsStroll bool         `json:"stroll,omitempty"`
	Step     int64        `json:"step,omitempty"`
	Deadline model.Ticks  `json:"deadline,omitempty"`
	// Origin and Metres are for a walk that the game has. Saves of release 1.0.0 lack
	// them, so such a walk gets its whole time once more.
	Origin *model.Point `json:"origin,omitempty"`
	Metres model.Value  `json:"metres,omitempty"`
}

// Travel has the known walks to one point.
type Travel struct {
	To   model.Point `json:"to"`
	Ways []KnownWalk `json:"ways"`
}

// KnownWalk is a walk from a point. It is Detour longer than the straight line, unless
// the game has yet to answer.
type KnownWalk struct {
	From   model.Point `json:"from"`
	Detour model.Value `json:"detour,omitempty"`
	Asked  bool        `json:"asked,omitempty"`
	Asker  Ref         `json:"asker,omitempty"`
	// AskerID finds the asker, and Asker tells it from a later one of that id.
	AskerID string `json:"asker_id,omitempty"`
}
