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
}
