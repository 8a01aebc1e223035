// Package world holds world files as Go values.
//
// To read one, call [Load], or [Parse] for text that has no folder. Both
// resolve includes and report every mistake of form as [Problems], each with
// its file, line and column. What the names and expressions mean is checked by
// package engine. [Std] is the generic library, and [File.Marshal] writes a
// file out again.
package world

// Version is the value of the kbd key that this release reads and writes.
const Version = 1

// Text is a scalar as it was written: a name, a value or an expression. It is
// given its type by what reads it, so `on` stays a word and `007` an id. The
// zero Text is an absent key.
type Text struct {
	Value string
	Pos   Pos
}

// IsSet reports whether the text was given.
func (t Text) IsSet() bool { return t.Value != "" }

// File is a world file together with all that it includes. Lists keep the
// order in which they were written, included files first. Include and Extend are empty once
// a file has been read, and the comment on each key is its description in [JSONSchema].
type File struct {
	Pos Pos `world:",pos"`
	// The format's version: 1.
	Version Text `world:"kbd"`
	// Other files, by paths from this one, and std for the generic library. A file's definition replaces an included one
	// of the same name, for the included file too. Two files that don't include each other can't define the same name.
	Include []Text `world:"include"`
	// Adds to classes and goals of std or of another included file, and changes single keys of theirs.
	Extend *Extension `world:"extend"`
	// The step of the clock, from 1ms to 1d. Default 100ms.
	Tick Text `world:"tick"`
	// The game's clock: how long a day lasts, and at what time the world starts.
	Day *Day `world:"day"`
	// The axis that points up: z (default) or y.
	Up Text `world:"up,word"`
	// Units of measure beyond the built-in ones, by name, as in {stone: 6.35 kg, mana: base, °Ré: {is: 1.25 K, zero: 0
	// °C}}.
	Units []*Unit `world:"units"`
	// The numbers, booleans and states that instances can have, by name. An instance has only those that it or its class
	// lists.
	Attributes []*Attribute `world:"attributes"`
	// Actions that have parents, a default service or cues, by name. Naming any other declares it.
	Actions []*Action `world:"actions"`
	// What the names of actions and goals mean, for suggestions.
	Verbs []*Verb `world:"verbs"`
	// Knowledge about concepts and about the words of asset names, for suggestions.
	Kinds []*Kind `world:"kinds"`
	// The corrections of suggestions that this world keeps, each as a list of its fields: [affords, lobster, eat, no].
	// With this key, even as an empty list, the corrections of the machine that runs the world don't count.
	Corrections [][]Text `world:"corrections,empty"`
	// The world's own verbs, kinds and corrections, for assets that a game spawns later. Baking writes it.
	AssetKnowledge *AssetKnowledge `world:"asset_knowledge"`
	// Where kbd generate puts things, by name.
	Placements []*Placement `world:"placements"`
	// The rooms, buildings and settlements that kbd generate lays out, by name.
	Places []*Place `world:"places"`
	// Ways to finish a level for an occasion, by name.
	Filters []*Filter `world:"filters"`
	// What things are made of, by name. They are written as classes, and have parents in the same way.
	Materials []*Class `world:"materials"`
	// Classes that other classes inherit from by fitting their key for, by name. What comes from a category is a default,
	// which yields to what comes by is.
	Categories []*Class `world:"categories"`
	// What instances have in common, by name.
	Classes []*Class `world:"classes"`
	// The instances of a class that meet a condition at the moment, by name. A family can stand for a class in is, any,
	// all, count, each, supply, consume and demands.
	Families []*Family `world:"families"`
	// Conditions on it and judge, by name. With {tall: it.height > 3 * judge.height}, an expression can say tall(tower,
	// giant), or tall(self) for the actor's view.
	Predicates []Entry `world:"predicates"`
	// Numbers that each instance has for each other, by name. Expressions call them as name(source, target).
	ValuedRelations []*ValuedRelation `world:"valued_relations"`
	// Kinds of act that characters notice and remember, by name.
	Incidents []*Incident `world:"incidents"`
	// The conditions that agents bring about, by name.
	Goals []*Goal `world:"goals"`

	// Continuous changes that go on by themselves, by name.
	Processes []*Process `world:"processes"`
	// What stimuli such as a hit mean for the things involved, by name.
	ContextEvents []*ContextEvent `world:"context_events"`
	// Ways to rewrite a context event, by name. One with the name of one in std replaces it.
	MacroOperators []*MacroOperator `world:"macro_operators"`
	// How far context events stray from their ordinary results.
	Causality *Causality `world:"causality"`
	// What makes the level a game: objectives, scoring and contexts.
	Scenario *Scenario `world:"scenario"`

	// How assets are drawn, by the names that asset or model gives. This changes nothing that happens, and saves leave it
	// out.
	Models []*Model `world:"models"`
	// The things of the level, by id.
	Instances []*Instance `world:"instances"`
	// A list of [source, type, target], with a fourth item for the value of a valued relation.
	Relations [][]Text `world:"relations"`

	// What kbd test expects of the level, by name. Those of an included file don't count.
	Tests []*Test `world:"tests"`
}

// Day sets the game's clock, which hour() reads and which times such as "2 game h" go by.
type Day struct {
	// How long a day lasts. Default 24min. It may stand in place of the mapping.
	Length Text `world:"length,short"`
	// The time of day at which the world starts. Default 08:00.
	Start Text `world:"start"`
}

// Attribute declares a number, a boolean or one of several states.
type Attribute struct {
	Name Text `world:",key"`
	// The least that a number can be. It is clamped after every change.
	Min Text `world:"min"`
	// The most that a number can be. It is clamped after every change.
	Max Text `world:"max"`
	// The unit of a number. An unknown name is a category of its own.
	Unit Text `world:"unit"`
	// The states that it can be in. The first is the default.
	States []Text `world:"states"`
	// The value where none is given. With true or false, the attribute is a boolean.
	Default Text `world:"default"`
}

// Unit adds a unit of measure.
type Unit struct {
	Name Text `world:",key"`
	// How much one of it is, such as 6.35 kg, or the word base for the first unit of a new category. It may stand in
	// place of the mapping.
	Is Text `world:"is,short"`
	// Where its scale starts, for a unit like °F.
	Zero Text `world:"zero"`
}

// Action declares an action.
type Action struct {
	Name Text `world:",key"`
	// The actions that it counts as too: whispering is speaking.
	Is []Text `world:"is"`
	// The class, with the action's default service, that whatever affords the action inherits. What comes this way is a
	// default, which yields to what comes by is.
	Gives Text `world:"gives"`
	// The game's name for an animation, which comes with the action's events.
	Animation Text `world:"animation"`
	// The game's name for a sound, which comes with the action's events.
	Sound Text `world:"sound"`
}
