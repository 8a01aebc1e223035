package world

// Goal is a condition that agents bring about. For gives names to instances of
// classes, and makes one goal for each match. Gives names a class, with the
// needs and abilities that the goal calls for, which its pursuers inherit.
type Goal struct {
	Name     Text    `world:",key"`
	Gives    Text    `world:"gives"`
	For      []Entry `world:"for"`
	When     Text    `world:"when"`
	Want     Text    `world:"want"`
	Priority Text    `world:"priority"`
	// Commitment is how much higher another's priority has to be to interrupt it.
	Commitment Text `world:"commitment"`
	// Waits is how long its pursuer holds out for it while it has no plan.
	Waits Text `world:"waits"`
}
