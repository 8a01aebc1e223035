package wire

import "github.com/kbd/kbd/engine"

// Instances lists instances.
type Instances struct {
	Instances []engine.Instance `json:"instances"`
}

// Actions lists what an actor is offered.
type Actions struct {
	Actions []engine.Offer `json:"actions"`
}

// Questions is a batch, which a world answers within one tick.
type Questions struct {
	Questions []engine.Question `json:"questions" maxItems:"10000"`
}

// Answers has an answer for each question, in order.
type Answers struct {
	Tick    int64           `json:"tick" doc:"The tick that they hold for"`
	Answers []engine.Answer `json:"answers"`
}

// Processes lists a world's active processes.
type Processes struct {
	Tick      int64            `json:"tick" doc:"The tick that they hold for"`
	Processes []engine.Process `json:"processes" doc:"Those that are active"`
}
