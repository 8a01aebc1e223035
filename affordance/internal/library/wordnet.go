package library

import (
	"github.com/kbd/kbd/kb"
)

// The links that the WordNet importer reads out of a noun's definition. Each
// ends at the first sense of a word.
const (
	GlossUse     kb.Relation = "GlossUse"     // a verb: "used for cutting"
	GlossDone    kb.Relation = "GlossDone"    // a verb: "worn on the head"
	GlossDoes    kb.Relation = "GlossDoes"    // a verb: "someone who hunts"
	GlossTrait   kb.Relation = "GlossTrait"   // an adjective: "a small portable lamp"
	GlossAs      kb.Relation = "GlossAs"      // a noun: "used as a weapon"
	GlossMention kb.Relation = "GlossMention" // a noun
)
