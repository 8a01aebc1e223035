package world

// Scenario makes a level a game: what the player has to do, what that scores,
// and the contexts, such as a briefing, that it is played through.
type Scenario struct {
	Pos          Pos            `world:",pos"`
	Title        Text           `world:"title"`
	Player       Text           `world:"player"`
	Contexts     []*Context     `world:"contexts"`
	Inputs       []*Input       `world:"inputs"`
	Objectives   []*Objective   `world:"objectives"`
	Scoring      []*Trigger     `world:"scoring"`
	Triggers     []*Trigger     `world:"triggers"`
	Difficulties []*Difficulty  `world:"difficulties"`
	Playthroughs []*Playthrough `world:"playthroughs"`
}

// Context is a stage of a scenario. The world moves on only while the one on
// top of the stack Simulates.
type Context struct {
	Name      Text `world:",key"`
	Simulates Text `world:"simulates"`
	Text      Text `world:"text"`
}

// Input maps a named input to an action of the player's.
type Input struct {
	Name   Text `world:",key"`
	Action Text `world:"action"`
	Target Text `world:"target"`
	With   Text `world:"with"`
}

// Objective is something that the player has to bring about, or to prevent.
type Objective struct {
	Name     Text   `world:",key"`
	Text     Text   `world:"text"`
	Want     Text   `world:"want"`
	Fails    Text   `world:"fails"`
	After    []Text `world:"after"`
	Points   Text   `world:"points"`
	Optional Text   `world:"optional"`
}

// Trigger is a cause, from Input to When, and what follows from it. A scoring
// rule is one that has Points.
type Trigger struct {
	Name   Text   `world:",key"`
	In     []Text `world:"in"`
	Input  Text   `world:"input"`
	After  Text   `world:"after"`
	Every  Text   `world:"every"`
	Near   Text   `world:"near"`
	Within Text   `world:"within"`
	Action Text   `world:"action"`
	Target Text   `world:"target"`
	Event  Text   `world:"event"`
	Ends   Text   `world:"ends"`
	When   Text   `world:"when"`
	Times  Text   `world:"times"`

	Do      []*Effect `world:"do"`
	Points  Text      `world:"points"`
	Text    Text      `world:"text"`
	Push    Text      `world:"push"`
	Pop     Text      `world:"pop"`
	Replace Text      `world:"replace"`
}

// Difficulty is a way to set a scenario up.
type Difficulty struct {
	Name Text      `world:",key"`
	Do   []*Effect `world:"do"`
}

// Playthrough is a recorded game, with the outcome and the score that it should have.
type Playthrough struct {
	Name       Text     `world:",key"`
	Difficulty Text     `world:"difficulty"`
	Inputs     [][]Text `world:"inputs"`
	Outcome    Text     `world:"outcome"`
	Score      Text     `world:"score"`
}
