package world

// Scenario makes a level a game: what the player has to do, what that scores,
// and the contexts, such as a briefing, that it is played through.
type Scenario struct {
	Pos Pos `world:",pos"`
	// Its name, for the player.
	Title Text `world:"title"`
	// The instance that the player plays. The scenario's expressions and effects call it player.
	Player Text `world:"player"`
	// Its screens or modes, by name. It starts in the first, and any other that no trigger leads to is an error. By
	// default there is one, simulation.
	Contexts []*Context `world:"contexts"`
	// The player's actions, by the names of the inputs that set them off.
	Inputs []*Input `world:"inputs"`
	// What the player has to bring about or to prevent, by name.
	Objectives []*Objective `world:"objectives"`
	// Triggers that have points, by name. They are looked at before the others.
	Scoring []*Trigger `world:"scoring"`
	// Causes with what follows from them, by name.
	Triggers []*Trigger `world:"triggers"`
	// Points of view that it cuts between, by name. It starts with the first.
	Cameras []*Camera `world:"cameras"`
	// Ways to set it up, by name. The first is the default.
	Difficulties []*Difficulty `world:"difficulties"`
	// Scripts of the player's inputs, with the result that you expect, by name. kbd run plays one, and kbd test all.
	Playthroughs []*Playthrough `world:"playthroughs"`
}

// Context is a stage of a scenario. The world moves on only while the one on
// top of the stack Simulates.
type Context struct {
	Name Text `world:",key"`
	// True if the world moves on while this context is on top of the stack.
	Simulates Text `world:"simulates"`
	// What to show.
	Text Text `world:"text"`
	// The camera that it cuts to. The one before comes back when the context leaves the stack.
	Camera Text `world:"camera"`
}

// Camera is a point of view that a scenario can cut to.
type Camera struct {
	Name Text `world:",key"`
	// Its x, y and z in metres. With follow, it is the offset from that instance along the world's axes, by default 5 m
	// away and 4 m up.
	At []Text `world:"at"`
	// The instance, or player, that it moves with and by default looks at.
	Follow Text `world:"follow"`
	// The instance that it looks at. A camera that follows nothing needs this or towards.
	LookAt Text `world:"look_at"`
	// The point that it looks at, in place of an instance.
	Towards []Text `world:"towards"`
	// Its field of view, in degrees from the bottom of the picture to the top. Default 45.
	FOV Text `world:"fov"`
}

// Input maps a named input to an action of the player's.
type Input struct {
	Name Text `world:",key"`
	// What the player walks up and does.
	Action Text `world:"action"`
	// An expression for what it is done to. Default the player.
	Target Text `world:"target"`
	// An expression for the tool.
	With Text `world:"with"`
}

// Objective is something that the player has to bring about, or to prevent.
type Objective struct {
	Name Text `world:",key"`
	// What to show.
	Text Text `world:"text"`
	// It is met once this holds, and stays met. With none, it is met when the scenario is won.
	Want Text `world:"want"`
	// It fails once this holds, unless it has been met.
	Fails Text `world:"fails"`
	// Objectives above it that have to be met first. If one of them fails, so does this.
	After []Text `world:"after"`
	// What meeting it scores, which may be a formula.
	Points Text `world:"points"`
	// True if the outcome doesn't hang on it.
	Optional Text `world:"optional"`
}

// Trigger is a cause, from Input to When, and what follows from it. A scoring
// rule is one that has Points.
type Trigger struct {
	Name Text `world:",key"`
	// The contexts in which it listens. Default all.
	In []Text `world:"in"`
	// It fires with this input. Naming one declares it.
	Input Text `world:"input"`
	// It fires when the context has been on top for so long since it was pushed or, with no in, by the world's time.
	After Text `world:"after"`
	// It fires at this interval, counted as after is.
	Every Text `world:"every"`
	// It fires when the player comes near this instance.
	Near Text `world:"near"`
	// For near: how near. Default 1 m.
	Within Text `world:"within"`
	// It fires when the player does this.
	Action Text `world:"action"`
	// For action: the instance or class that it is done to.
	Target Text `world:"target"`
	// It fires with this context event.
	Event Text `world:"event"`
	// It fires when the outcome is won, lost or any.
	Ends Text `world:"ends"`
	// With no other cause, it fires when this becomes true. Beside another cause, this has to hold as well.
	When Text `world:"when"`
	// How often it fires at most.
	Times Text `world:"times"`

	// The effects that it applies.
	Do []*Effect `world:"do"`
	// What it scores.
	Points Text `world:"points"`
	// What it shows.
	Text Text `world:"text"`
	// The camera that it cuts to.
	Cut Text `world:"cut"`
	// The context that it puts on top of the stack.
	Push Text `world:"push"`
	// True takes the top context off the stack.
	Pop Text `world:"pop"`
	// The context that it puts in place of the top one.
	Replace Text `world:"replace"`
}

// Difficulty is a way to set a scenario up.
type Difficulty struct {
	Name Text `world:",key"`
	// Effects that apply before the world first moves.
	Do []*Effect `world:"do"`
}

// Playthrough is a recorded game, with the outcome and the score that it should have.
type Playthrough struct {
	Name Text `world:",key"`
	// The difficulty that it is played at.
	Difficulty Text `world:"difficulty"`
	// A list of [time, name], with pauses counted.
	Inputs [][]Text `world:"inputs"`
	// The expected outcome: won (default) or lost.
	Outcome Text `world:"outcome"`
	// The expected score.
	Score Text `world:"score"`
}
