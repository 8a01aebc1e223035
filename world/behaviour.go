package world

// Process is a continuous change that goes on by itself among its participants.
// For names one or two, each with its class. A second is found by Within, In or
// Related.
type Process struct {
	Name Text `world:",key"`
	// Its one or two participants: names, each with a class or a material.
	For []Entry `world:"for"`
	// Finds the second participant within this distance of the first, in the same space. Give one of within, in and
	// related.
	Within Text `world:"within"`
	// Makes within a sideways distance, and lets the second be this far above or below. A held thing is at its offset
	// from its holder, up to 3 m, so what rests on a table is where it was placed.
	Height Text `world:"height"`
	// Names the first participant, which then has to hold the second.
	In Text `world:"in"`
	// The type of relation from the first participant to the second.
	Related Text `world:"related"`
	// A condition on the participants.
	When Text `world:"when"`
	// The time that the rates are for. A rate in a unit such as l/min is converted. Default 1s.
	Per Text `world:"per"`
	// Its effects, which are all rates: +=, -=, flow, and supply, create or consume of a substance, each perhaps under
	// if. They may change others too, as in holder(pot).heat += 1.
	Do []*Effect `world:"do"`
	// The game's name for an animation, which comes with its start and its stop.
	Animation Text `world:"animation"`
	// The game's name for a sound, which comes with its start and its stop.
	Sound Text `world:"sound"`
	// The game's name for a model, which comes with its start and its stop.
	Model Text `world:"model"`
}

// ContextEvent is what a low-level stimulus, such as a hit, means for the one or
// two things that For names.
type ContextEvent struct {
	Name Text `world:",key"`
	// The stimulus: hit, touch, enter, leave or a name of the game's. With none, only a macro-operator brings it
	// about.
	On Text `world:"on"`
	// One or two names, each with a class, a material or anything. The first is the subject. If the second is anything,
	// it may be absent; test for that with exists.
	For []Entry `world:"for"`
	// True if the stimulus's two parties may come in either order.
	EitherWay Text `world:"either_way"`
	// A condition on the participants and strength().
	When Text `world:"when"`
	// Effects, all or none. The subject is their owner.
	Do []*Effect `world:"do"`
	// The game's name for an animation, which comes with the event.
	Animation Text `world:"animation"`
	// The game's name for a sound, which comes with the event.
	Sound Text `world:"sound"`
	// The game's name for a model, which comes with the event.
	Model Text `world:"model"`
}

// Causality says how far, and how often, context events stray from their
// ordinary results.
type Causality struct {
	// How far results may stray, from 0, which is ordinary physics. It may stand in place of the mapping.
	Level Text `world:"level,short"`
	// The share of events that are rewritten. Default 1.
	Chance Text `world:"chance"`
}

// MacroOperator rewrites a context event that has been held back: Onto another
// object, Into another event, or both.
type MacroOperator struct {
	Name Text `world:",key"`
	// The context events that it applies to. Default all.
	Rewrites []Text `world:"rewrites"`
	// Whom the event befalls instead: subject (default), other or nearby.
	Onto Text `world:"onto"`
	// The events that it may become, in order of preference, or [any]. By default it stays what it is.
	Into []Text `world:"into"`
	// For nearby: how far from the subject, in its space. Default 2 m.
	Within Text `world:"within"`
	// The least likeness of the new object to the subject, from 0 (default) to 1.
	Similarity Text `world:"similarity"`
	// A condition on the new object it, on subject and other, and on strength().
	Where Text `world:"where"`
	// How many objects it befalls: 1 (default), more, or all. Those that stray least come first.
	Count Text `world:"count"`
	// True if the original event happens too.
	Keeps Text `world:"keeps"`
	// How far the operator itself is from ordinary physics. Default 0.
	Strays Text `world:"strays"`
	// How often it is picked among those that can rewrite an event. Default 1; 0 turns it off.
	Weight Text `world:"weight"`
}
