// Package kb is kbd's knowledge base: a graph of edges, each with its source
// and weight, and a taxonomy of concepts compiled from it.
//
// # Opening
//
// [Builtin] is the WordNet seed inside the binary. [Open] adds what has been
// imported into a data folder, and a game's own facts. Either gives a [Graph],
// which never changes and is safe for concurrent use.
//
// # Words and concepts
//
// [Graph.Taxonomy] is held in memory and answers in nanoseconds: the senses of
// a word, the base forms of an inflection, the links between concepts.
//
//	t := kb.Builtin().Taxonomy()
//	chair := t.Senses("chair", kb.Noun)[0].Concept
//	seat := t.Parents(chair)[0]
//	fmt.Println(t.ID(seat)) // seat.n.03
//
// # Edges
//
// [Graph.Edges] finds edges by start, relation and end in every source. All
// the edges at one end of a term are stored together, so one query for several
// relations costs no more than a query for one: a few microseconds.
//
//	edges, err := g.Edges(kb.Query{Start: "chair", Relations: []kb.Relation{kb.UsedFor, kb.ReceivesAction}})
//
// # On disk
//
// Under knowledge/ in the data folder, each source is a Badger database that never
// changes, with its edges filed under both ends. The highest-numbered generation
// file lists the current ones. An import writes new folders and then renames one
// small file into place, so readers take no lock. Generations, sources and
// taxonomies carry a format version, and every file is checked before it is used.
package kb
