package world

// Verb says what the name of an action or a goal means.
type Verb struct {
	Name   Text   `world:",key"`
	Senses []Text `world:"senses"`
	// Role is the part that a thing which affords the action plays in it:
	// "object" (what is eaten) or "place" (what is sat on). With none, a tool
	// counts too.
	Role Text `world:"role"`
	// Like names actions that stand in where no kind names this one, each with
	// the share of its score that carries over.
	Like []Score `world:"like"`
	// Needs names an action without which this one is not afforded.
	Needs Text `world:"needs"`
	// Within names an action, such as contain. What affords that one affords
	// this one too if its contents do: a glass of water can be drunk.
	Within Text `world:"within"`
	// Signs multiplies the odds for a concept whose definition has one of these adjectives.
	Signs []Score `world:"signs"`
	// Optional keeps the action out of those that are judged by default.
	Optional bool `world:"optional"`
}

// Kind is knowledge about everything below some concepts of the taxonomy: what
// it is likely to afford and to want, and which classes its assets inherit.
// For each verb and each of the optional keys, the nearest kind that gives it decides.
//
// A kind with Words in place of Concepts is a naming rule, about every asset
// whose name has one of them. Its Affords replace the scores that the asset's concept gives.
type Kind struct {
	Name     Text    `world:",key"`
	Concepts []Text  `world:"concepts"`
	Is       []Text  `world:"is"`
	Affords  []Score `world:"affords"`
	Goals    []Score `world:"goals"`
	// Beside holds concepts that it is often placed with.
	Beside []Text `world:"beside"`
	// Character says that its assets have goals.
	Character *bool `world:"character"`
	// Modelled is how likely games are to model it, from 0 to 1, which chooses
	// among a word's senses.
	Modelled *float64 `world:"modelled"`
	// Heads is how likely it is to be what a name of several nouns names, from
	// 0 to 1: high for a crate, low for the lettuce in it.
	Heads *float64 `world:"heads"`
	// Evidence set to false makes suggestions ignore what WordNet's definitions
	// and ConceptNet say of it.
	Evidence *bool `world:"evidence"`

	Words []Text `world:"words"`
	// Means is a concept that the words name.
	Means Text `world:"means"`
	// Role is "noise" (never what is named), "variant" (only where nothing else
	// is), "portion" (a pile of coins is coins), "link" (what follows only
	// describes), "filling" (a link, to the contents) or "extension" (of a file).
	Role Text `world:"role"`
	// Hints are concepts that the asset lies below, with the likelihood Sure.
	// For noise, the first stands in when no other word is understood.
	Hints []Text   `world:"hints"`
	Sure  *float64 `world:"sure"`
	// Scales multiplies the odds of actions.
	Scales []Score `world:"scales"`
}

// Score is a number for an action or a goal: how likely it is, from 0 to 1,
// unless the key that holds it says otherwise.
type Score struct {
	Name  Text    `world:",key"`
	Value float64 `world:",short"`
}
