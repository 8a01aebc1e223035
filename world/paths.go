package world

import (
	"maps"
	"slices"
)

// Paths lists the files to watch in order to hear of any change to the world at
// path: that file and those that it includes, even if they are missing or have mistakes.
func Paths(path string) []string {
	l := loader{files: map[string]bool{identity(path): true}}
	if data, err := readFile(path); err == nil {
		l.readWithIncludes(path, data)
	}
	l.files[path] = false // It may be a link, and be pointed elsewhere.
	return slices.Sorted(maps.Keys(l.files))
}
