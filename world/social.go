package world

// ValuedRelation declares a number that each instance has for each other, such as how much it likes that one.
type ValuedRelation struct {
	Name Text `world:",key"`
	// The least that it can be. It is clamped after every change.
	Min Text `world:"min"`
	// The most that it can be. It is clamped after every change.
	Max Text `world:"max"`
	// Its unit. An unknown name is a category of its own.
	Unit Text `world:"unit"`
	// Its value for a pair that has been given none. Default 0.
	Default Text `world:"default"`
	// For how many others one instance keeps a value, up to 1,000. Past that, the one nearest to the default is forgotten
	// for a stronger one. Default 64.
	Keeps Text `world:"keeps"`
	// How long after it was last assigned a value goes back to the default. Default: never.
	Lasts Text `world:"lasts"`
}

// Incident is a kind of act that characters notice, remember and can tell of.
type Incident struct {
	Name Text `world:",key"`
	// The actions that it is about.
	Actions []Text `world:"actions"`
	// The class of those who notice it, if they see the actor or are the target.
	NoticedBy Text `world:"noticed_by"`
	// True if it is also noticed by those who hear the actor.
	Heard Text `world:"heard"`
	// A condition on actor, target and the witness, self, just before the act takes effect.
	When Text `world:"when"`
	// How long after the act it is remembered, also by those who were told. Default 10min.
	Lasts Text `world:"lasts"`
	// How many of them one character remembers. Past that, the oldest is forgotten. Default 16.
	Keeps Text `world:"keeps"`
	// Effects for each witness, and for each who is told of it for the first time.
	Do []*Effect `world:"do"`
}

// Sense is how far a character sees or hears.
type Sense struct {
	Pos Pos `world:",pos"`
	// The distance. It may stand in place of the mapping.
	Range Text `world:"range,short"`
	// A condition on self, without which it perceives nothing.
	When Text `world:"when"`
}
