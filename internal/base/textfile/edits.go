package textfile

import (
	"slices"

	"github.com/agnivade/levenshtein"
)

// Edits counts the slips of the fingers between two words. Two letters that have
// changed places are one slip, and then swapped is set.
func Edits(a, b string) (n int, swapped bool) {
	letters := func(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
	if n = levenshtein.ComputeDistance(a, b); n == 2 && slices.Equal(letters(a), letters(b)) {
		return 1, true
	}
	return n, false
}
