package world

// Verb says what the name of an action or a goal means.
type Verb struct {
	Name Text `world:",key"`
	// The WordNet verbs that it stands for.
	Senses []Text `world:"senses"`
	// The part that a thing which affords the action plays in it: object (what is eaten) or place (what is sat on).
	// With none, a tool counts too.
	Role Text `world:"role,word"`
	// Actions that stand in where no kind names this one, each with the share of its score that carries over.
	Like []Score `world:"like"`
	// An action without which this one is not afforded.
	Needs Text `world:"needs"`
	// An action, such as contain. What affords that one affords this one too if its contents do: a glass of water
	// can be drunk.
	Through Text `world:"through"`
	// Adjectives, each with a factor on the odds for a concept whose definition has it.
	Signs []Score `world:"signs"`
	// True keeps the action out of those that are judged by default.
	Optional bool `world:"optional"`
}

// Kind is knowledge about everything below some concepts of the taxonomy: what
// it is likely to afford and to want, and which classes its assets inherit.
// For each verb and each of the optional keys, the nearest kind that gives it decides.
//
// A kind with Words in place of Concepts is a naming rule, about every asset
// whose name has one of them. Its Affords replace the scores that the asset's concept gives.
type Kind struct {
	Name Text `world:",key"`
	// The concepts that it is about, with all below them.
	Concepts []Text `world:"concepts"`
	// The traits that its assets have, beside any concepts. Such a kind only gives classes.
	Traits *Traits `world:"traits"`
	// The classes that its assets inherit.
	Is []Text `world:"is"`
	// Actions, each with how likely it is to be afforded, from 0 to 1.
	Affords []Score `world:"affords"`
	// Goals, each with how likely it is to be pursued, from 0 to 1.
	Goals []Score `world:"goals"`
	// The only ones of their suggested goals that its assets get in a world. Default: all.
	Pursues []Text `world:"pursues"`
	// Concepts that it is often placed with.
	Beside []Text `world:"beside"`
	// Whether its assets have goals.
	Character *bool `world:"character"`
	// How likely games are to model it, from 0 to 1, which chooses among a word's senses. At 0.3, the default,
	// the suggester's model decides alone.
	Modelled *float64 `world:"modelled"`
	// How likely it is to be what a name of several nouns names, from 0 to 1: high for a crate, low for the lettuce
	// in it. At 0.5, the default, the suggester's model decides alone, and from 0.9 this does.
	HeadNoun *float64 `world:"head_noun"`
	// False makes suggestions ignore what WordNet's definitions and ConceptNet say of it.
	Evidence *bool `world:"evidence"`

	// The words of asset names that it is about, in place of concepts.
	Words []Text `world:"words"`
	// The concept that the words name.
	Means Text `world:"means"`
	// What the words do in a name: noise (never what is named), variant (only where nothing else is), portion (a
	// pile of coins is coins), link (what follows only describes), filling (a link, to the contents) or extension
	// (of a file).
	Role Text `world:"role,word"`
	// The state that an asset with one of the words is in, such as raw or broken.
	State Text `world:"state,word"`
	// Concepts that an asset with one of the words lies below. For noise, the first stands in when no other word is
	// understood.
	Hints []Text `world:"hints"`
	// How likely the hints are to be right, from 0 to 1.
	Confidence *float64 `world:"confidence"`
	// Actions, each with a factor on its odds for an asset with one of the words.
	Scales []Score `world:"scales"`
}

// Traits picks assets by what the suggester says of them. An asset has to fit every key that is given, and of a list any one entry.
type Traits struct {
	// Concepts above the usual concept of the asset's sort, whatever its own: a replicator is like a vending machine.
	Like []Text `world:"like"`
	// Concepts above what it contains.
	Contents []Text `world:"contents"`
	// Concepts above what a role works with.
	Tools []Text `world:"tools"`
	// Words of its name, in lower case.
	Words []Text `world:"words"`
	// States that its name gives, such as raw.
	States []Text `world:"states"`
	// What a creature eats: plants, meat, anything or nothing.
	Diet []Text `world:"diet"`
	// The least that its longest side measures, in metres.
	Size float64 `world:"size"`
}

// Score is a number for an action or a goal: how likely it is, from 0 to 1,
// unless the key that holds it says otherwise.
type Score struct {
	Name  Text    `world:",key"`
	Value float64 `world:",short"`
}
