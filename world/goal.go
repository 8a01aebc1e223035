package world

// Goal is a condition that agents bring about.
type Goal struct {
	Name Text `world:",key"`
	// A class, with the needs and abilities that the goal calls for, which its pursuers inherit.
	Gives Text `world:"gives"`
	// One or two names with classes, as in {guest: patron}. There is one goal for each match. The second is tried nearest
	// the first, so a bound on their distance in when saves trying every pair.
	For []Entry `world:"for"`
	// How many agents can take one match at a time: a number, or all. Default 1.
	Agents Text `world:"agents"`
	// The condition that starts it. It then lasts until it is met, or has no plan while this is false. Default: always.
	When Text `world:"when"`
	// The times of day at which it starts, as in 22:00-6:00. Default: all.
	Hours Text `world:"hours"`
	// True has the agent keep to it once it is met, for as long as its when holds: a sleeper stays in bed.
	Keeps Text `world:"keeps"`
	// The condition to bring about.
	Want Text `world:"want"`
	// In place of a want: it is met by one stroll to a point within so many metres, drawn by the world's seed. A stroll
	// takes no search and opens no door and, like any walk, it ends sitting.
	Wander Text `world:"wander"`
	// What a stroll keeps near: an id, a name from for, or an expression. By default, or if that is gone or out of reach,
	// it is where the agent stood when it last did something else.
	Around Text `world:"around"`
	// About how long the agent stands between two strolls: from half to one and a half times this. Default 20s.
	Rests Text `world:"rests"`
	// A factor on the agent's speed while it pursues the goal. Default 1.
	Pace Text `world:"pace"`
	// A number or an expression; higher comes first. Default 0.
	Priority Text `world:"priority"`
	// How much higher another's priority has to be to interrupt it. Default: half of its own.
	Commitment Text `world:"commitment"`
	// How long its pursuer holds out for it while it has no plan, before it turns to lesser goals. Default 0.
	Waits Text `world:"waits"`
}
