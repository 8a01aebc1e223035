package world

// Process is a continuous change that goes on by itself among its participants.
// For names one or two, each with its class. A second is found by Within, In or
// Related.
type Process struct {
	Name      Text      `world:",key"`
	For       []Entry   `world:"for"`
	Within    Text      `world:"within"`
	Height    Text      `world:"height"`
	In        Text      `world:"in"`
	Related   Text      `world:"related"`
	When      Text      `world:"when"`
	Per       Text      `world:"per"`
	Do        []*Effect `world:"do"`
	Animation Text      `world:"animation"`
	Sound     Text      `world:"sound"`
	Model     Text      `world:"model"`
}

// ContextEvent is what a low-level trigger, such as a hit, means for the one or
// two things that For names.
type ContextEvent struct {
	Name      Text      `world:",key"`
	On        Text      `world:"on"`
	For       []Entry   `world:"for"`
	EitherWay Text      `world:"either_way"`
	When      Text      `world:"when"`
	Do        []*Effect `world:"do"`
	Animation Text      `world:"animation"`
	Sound     Text      `world:"sound"`
	Model     Text      `world:"model"`
}

// Causality says how far, and how often, context events stray from their
// ordinary results.
type Causality struct {
	Level  Text `world:",short"`
	Most   Text `world:"level"`
	Chance Text `world:"chance"`
}

// MacroOperator rewrites a context event that has been held back: Onto another
// object, Into another event, or both.
type MacroOperator struct {
	Name       Text   `world:",key"`
	Rewrites   []Text `world:"rewrites"`
	Onto       Text   `world:"onto"`
	Into       []Text `world:"into"`
	Within     Text   `world:"within"`
	Similarity Text   `world:"similarity"`
	Where      Text   `world:"where"`
	Count      Text   `world:"count"`
	Keeps      Text   `world:"keeps"`
	Strays     Text   `world:"strays"`
	Weight     Text   `world:"weight"`
}
