package kb

// A Relation names a kind of edge. ConceptNet's relations keep their names,
// less the "/r/"; a predicate from N-Quads is an IRI in angle brackets. Sources
// may use names that have no constant here.
type Relation string

// Relations between concepts, which [Taxonomy.Links] follows forward and
// [Taxonomy.Backlinks] backward. ConceptNet uses several of them between terms.
const (
	IsA         Relation = "IsA"         // to a hypernym, of a noun or a verb
	InstanceOf  Relation = "InstanceOf"  // from a named thing to its class
	PartOf      Relation = "PartOf"      // from a part to the whole
	MemberOf    Relation = "MemberOf"    // from a member to its group
	MadeOf      Relation = "MadeOf"      // from a thing to its substance
	Derivation  Relation = "Derivation"  // between forms of one root, such as seat and to seat; both ways
	Entails     Relation = "Entails"     // from to snore to to sleep
	Causes      Relation = "Causes"      // from to kill to to die
	SimilarTo   Relation = "SimilarTo"   // between a head adjective and its satellites; both ways
	VerbGroup   Relation = "VerbGroup"   // between close senses of a verb; both ways
	Attribute   Relation = "Attribute"   // between temperature and hot; both ways
	Antonym     Relation = "Antonym"     // both ways
	SeeAlso     Relation = "SeeAlso"     // to a related verb or adjective
	PertainsTo  Relation = "PertainsTo"  // from an adjective to its noun or verb, or an adverb to its adjective
	TopicDomain Relation = "TopicDomain" // to a field, such as chess
	UsageDomain Relation = "UsageDomain" // to a register, such as slang or trade name
	Region      Relation = "Region"      // to the place where the word is used
)

// Relations between terms that say what things are for and what they do.
const (
	UsedFor           Relation = "UsedFor"
	ReceivesAction    Relation = "ReceivesAction"
	CapableOf         Relation = "CapableOf"
	Desires           Relation = "Desires"
	AtLocation        Relation = "AtLocation"
	HasA              Relation = "HasA"
	HasProperty       Relation = "HasProperty"
	Synonym           Relation = "Synonym"
	NotUsedFor        Relation = "NotUsedFor"
	NotReceivesAction Relation = "NotReceivesAction" // only in a game's own facts
	NotCapableOf      Relation = "NotCapableOf"
	NotDesires        Relation = "NotDesires"
	NotHasProperty    Relation = "NotHasProperty"
)

// Relations that describe a lexicon, from which [NewTaxonomy] compiles. All but
// the last run from a concept to a [Literal].
const (
	// InLexFile declares a concept and names its lexicographer file: "noun.artifact".
	InLexFile Relation = "InLexFile"
	// HasWord gives a word's place in the concept, its spelling, the number of
	// this sense among the word's, its tag count and its lex_id:
	// "1 chair 1 35 0". Sense number 0 keeps it out of the word's senses.
	HasWord Relation = "HasWord"
	// HasGloss gives the definition and examples.
	HasGloss Relation = "HasGloss"
	// HasFrame gives the number of one of a verb's sentence frames.
	HasFrame Relation = "HasFrame"
	// HasFormerID gives the id of a WordNet 3.0 concept that was merged into this one.
	HasFormerID Relation = "HasFormerID"
	// IrregularFormOf runs from /c/en/geese/n to /c/en/goose/n.
	IrregularFormOf Relation = "IrregularFormOf"
)
