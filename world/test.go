package world

// Test is what has to happen, and what mustn't, when a level is left to run.
type Test struct {
	Name Text `world:",key"`
	// How long it runs at most, such as 5min or 2 game d. It ends early once all its entries are decided. Default: a
	// minute, an hour in a scenario with objectives, or up to the latest before.
	For Text `world:"for"`
	// How many seeds it has to pass with, counted from 0. Default 3.
	Seeds Text `world:"seeds"`
	// The scenario's playthrough that gives the player's inputs, or none. Default: its first.
	Playthrough Text `world:"playthrough"`
	// How the scenario has to end: won, lost or any. Default: as the playthrough says, or else won.
	Outcome Text `world:"outcome,word"`
	// Conditions that have to hold at some time, and events that have to happen.
	Must []*Expectation `world:"must"`
	// Conditions that mustn't hold at any time, and events that mustn't happen.
	Never []*Expectation `world:"never"`
	// Conditions that have to hold all the time.
	Always []*Expectation `world:"always"`
	// Conditions that have to hold at the end.
	Finally []*Expectation `world:"finally"`
}

// Expectation is a condition or a pattern of events. Each key of a pattern takes a name, or a list of which any will do.
type Expectation struct {
	Pos Pos `world:",pos"`
	// A condition. It may stand in place of the mapping. Beside event, it has to hold at the end of the event's tick.
	When Text `world:"when,short"`
	// The type of event, such as performed. Here and in the keys for the event's fields, a list means any of its names.
	Event []Text `world:"event,one"`
	// The event's actor: an instance, or else a class.
	Actor []Text `world:"actor,one"`
	// The event's action, or one that it counts as.
	Action []Text `world:"action,one"`
	// The event's target: an instance, or else a class.
	Target []Text `world:"target,one"`
	// The event's tool: an instance, or else a class.
	With []Text `world:"with,one"`
	// The event's goal.
	Goal []Text `world:"goal,one"`
	// What the event is about: an instance, or else a class.
	ID []Text `world:"id,one"`
	// Where something came from: an instance, or else a class.
	From []Text `world:"from,one"`
	// Where something went, or what it is related to: an instance, or else a class.
	To []Text `world:"to,one"`
	// The attribute that changed. Changes by rates count too.
	Attribute []Text `world:"attribute,one"`
	// The relation that was made or ended.
	Relation []Text `world:"relation,one"`
	// The name of the process, landmark, context event, macro-operator or part of a scenario.
	Name []Text `world:"name,one"`
	// Only from this time on, counted from the start.
	After Text `world:"after"`
	// Only up to this time, counted from the start. Under must, it is a deadline.
	Before Text `world:"before"`
	// How many times the event happens, or the condition comes to hold, before that counts. So 4 under never allows
	// three. Default 1.
	Times Text `world:"times"`
}
