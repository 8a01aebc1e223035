package world

// Goal is a condition that agents bring about.
type Goal struct {
	Name Text `world:",key"`
	// A class, with the needs and abilities that the goal calls for, which its pursuers inherit.
	Gives Text `world:"gives"`
	// One or two names with classes. There is one goal for each match.
	For []Entry `world:"for"`
	// How many agents can take one match at a time: a number, or all. Default 1.
	Agents Text `world:"agents"`
	// The condition that starts it. Default: always.
	When Text `world:"when"`
	// The times of day at which it starts, as in 22:00-6:00. Default: all.
	Hours Text `world:"hours"`
	// True has the agent keep to it once it is met, for as long as its when holds: a sleeper stays in bed.
	Keeps Text `world:"keeps"`
	// The condition to bring about.
	Want Text `world:"want"`
	// In place of a want: it is met by a stroll to a random point within so many metres.
	Wander Text `world:"wander"`
	// What a stroll keeps near. Default: where the agent stood when it last did something else.
	Around Text `world:"around"`
	// About how long the agent stands between two strolls. Default 20s.
	Rests Text `world:"rests"`
	// A factor on the agent's speed while it pursues the goal. Default 1.
	Pace Text `world:"pace"`
	// A number or an expression; higher comes first. Default 0.
	Priority Text `world:"priority"`
	// How much higher another's priority has to be to interrupt it. Default: half of its own.
	Commitment Text `world:"commitment"`
	// How long its pursuer holds out for it while it has no plan. Default 0.
	Waits Text `world:"waits"`
}
