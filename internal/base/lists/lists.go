// Package lists has the helpers for slices that the engine's packages share.
package lists

import (
	"slices"
)

// Without returns a copy of the list that lacks the item.
func Without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return x == item })
}

// Push is append that doubles a full list, however long. That copies far less.
func Push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, 2*len(list)+4), list...)
	}
	return append(list, item)
}

// SwapOut removes an item by putting the last one in its place.
func SwapOut[T any](list []T, i int32) []T {
	list[i] = list[len(list)-1]
	return list[:len(list)-1]
}

// AppendNew appends an item unless the list has it.
func AppendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// OrElse gives own, unless that is empty.
func OrElse[T any](own, other []T) []T {
	if len(own) > 0 {
		return own
	}
	return other
}
