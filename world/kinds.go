package world

// Verb says what the name of an action or a goal means.
type Verb struct {
	Name   Text   `world:",key"`
	Senses []Text `world:"senses"`
}

// Kind is knowledge about everything below some concepts of the taxonomy: what
// it is likely to afford and to want, and which classes its assets inherit.
type Kind struct {
	Name     Text    `world:",key"`
	Concepts []Text  `world:"concepts"`
	Is       []Text  `world:"is"`
	Affords  []Score `world:"affords"`
	Goals    []Score `world:"goals"`
}

// Score is how likely an action or a goal is, from 0 to 1.
type Score struct {
	Name  Text    `world:",key"`
	Value float64 `world:",short"`
}
