// Package affordance turns the names that a game's assets already have into
// suggestions: the concept that each names, what it affords and, for a
// character, what it wants.
//
// # Suggesting
//
// [New] makes a [Suggester] from a knowledge base and a library, which is the
// generic one or a game's world that includes it.
//
//	s, err := affordance.New(kb.Builtin(), world.Std(), affordance.Options{})
//	chair, err := s.Suggest(affordance.Query{Name: "SM_Prop_Chair_01.fbx"})
//
// A name is cut into words, a small learned model says what sort of thing they
// name, and the sense that fits is chosen. The model's likelihood for each verb
// is then weighed with the library's kinds and the knowledge base's edges.
// [Suggester.Next] offers the assets that might be placed after one.
//
// # Overruling
//
// A [Correction] outranks every source. [LoadCorrections] reads a file of them
// for [Options], and [AppendCorrection] adds to one.
package affordance
