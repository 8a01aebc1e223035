package level

import (
	"errors"
	"iter"
	"os"
	"path"
	"path/filepath"

	"github.com/kbd/kbd/world"
)

// ListFolder is an [Options.List] for the disk.
func ListFolder(folder string) (names []string, err error) {
	entries, err := os.ReadDir(filepath.FromSlash(folder))
	for _, e := range entries {
		if e.IsDir() {
			names = append(names, e.Name()+"/")
		} else {
			names = append(names, e.Name())
		}
	}
	return names, err
}

var errPastLimits = errors.New("the level is past its limits")

// relativeTo resolves a path that is written in a file against that file's folder.
func relativeTo(file, reference string) string {
	if reference = toSlash(reference); path.IsAbs(reference) || len(reference) > 1 && reference[1] == ':' {
		return reference
	}
	return path.Join(path.Dir(toSlash(file)), reference)
}

// open reads a file that is a part of the level.
func (r *reader) open(name string) ([]byte, error) {
	if r.opened > maxFiles || r.bytes > MaxBytes {
		return nil, errPastLimits
	}
	data, err := r.peek(name)
	if r.opened, r.bytes = r.opened+1, r.bytes+len(data); r.opened > maxFiles || r.bytes > MaxBytes {
		r.problems.Addf(world.Pos{File: r.name}, "the level refers to more than the limit of %d files, or of %d MiB in all", maxFiles, MaxBytes>>20)
		return nil, errPastLimits
	}
	return data, err
}

// peek reads a file that isn't kept, and so doesn't count towards the limits.
func (r *reader) peek(name string) ([]byte, error) {
	if r.Open == nil {
		return nil, errors.New("it didn't come with the level")
	}
	return r.Open(name)
}

func (r *reader) list(folder string) (names []string) {
	if r.List != nil {
		names, _ = r.List(folder) // Nothing is found in a folder that can't be read.
	}
	return names
}

// foldersAbove gives the level's folder and those above it, nearest first.
func (r *reader) foldersAbove() iter.Seq[string] {
	const maxLevels = 16
	return func(yield func(string) bool) {
		folder := path.Dir(toSlash(r.name))
		for i := 0; i < maxLevels && yield(folder); i++ {
			folder = path.Join(folder, "..")
		}
	}
}
