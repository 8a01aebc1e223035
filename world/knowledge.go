package world

import "slices"

// AssetKnowledge is what a world's own files said for suggestions. A baked file and a save keep it, so
// that an asset which is spawned later is read as those of the level were.
type AssetKnowledge struct {
	// The world's own verbs.
	Verbs []*Verb `world:"verbs"`
	// The world's own kinds.
	Kinds []*Kind `world:"kinds"`
	// The world's own corrections.
	Corrections [][]Text `world:"corrections,empty"`
}

// PackKnowledge copies a file with its verbs, kinds and corrections moved to AssetKnowledge, less those of std.
func (f *File) PackKnowledge() *File {
	out := f.UnpackKnowledge()
	own := AssetKnowledge{
		Verbs:       slices.DeleteFunc(slices.Clone(out.Verbs), func(v *Verb) bool { return v.Name.Pos.InStd() }),
		Kinds:       slices.DeleteFunc(slices.Clone(out.Kinds), func(k *Kind) bool { return k.Name.Pos.InStd() }),
		Corrections: out.Corrections,
	}
	if out.Verbs, out.Kinds, out.Corrections = nil, nil, nil; len(own.Verbs)+len(own.Kinds) > 0 || own.Corrections != nil {
		out.AssetKnowledge = &own
	}
	return out
}

// UnpackKnowledge copies a file with its AssetKnowledge back among its verbs, kinds and corrections.
func (f *File) UnpackKnowledge() *File {
	out := *f
	if k := f.AssetKnowledge; k != nil {
		out = *merge(&File{Verbs: k.Verbs, Kinds: k.Kinds, Corrections: k.Corrections}, f, nil)
	}
	out.AssetKnowledge = nil
	return &out
}
