package model

import (
	"math/big"

	"github.com/kbd/kbd/world"
)

// Reading gives a point of one unit's scale in another of its category, which may
// belong to another model. Past the limit it gives the limit, and false.
func (u *Unit) Reading(v Value, other *Unit) (Value, bool) {
	factor, shift := u.to(other)
	exact := factor.Add(factor.Mul(factor, big.NewRat(int64(v), int64(One))), shift)
	out, err := ParseNumber(exact.FloatString(6))
	if err != nil {
		return Value(exact.Sign()) * Limit, false
	}
	return out, true
}

// SameScale reports whether a number means the same in both units.
func (u *Unit) SameScale(other *Unit) bool {
	return u.Category == other.Category && u.scale.Cmp(other.scale) == 0 && u.zero.Cmp(other.zero) == 0
}

// A migration compares files and adds to them.
type (
	// File is a world file.
	File = world.File
	// Entry is an instance as its file has it.
	Entry = world.Instance
)

// PlaceholderEntry is an entry that declares an instance of a running world, so that rules can name it.
func PlaceholderEntry(id, class string, attributes []string) *Entry {
	entry := &Entry{ID: Text{Value: id}, Class: Text{Value: class}}
	for _, name := range attributes {
		entry.Attributes = append(entry.Attributes, world.Entry{Name: Text{Value: name}})
	}
	return entry
}

// HasRules reports whether an entry overrides rules of its class's.
func HasRules(entry *Entry) bool { return hasOverrides(entry) }
