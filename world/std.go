package world

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/kbd/kbd/internal/base/diag"
)

//go:embed std
var stdFiles embed.FS

var std = sync.OnceValue(func() *File {
	var problems Problems
	var parts []*File
	err := fs.WalkDir(stdFiles, "std", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := stdFiles.ReadFile(path)
		if f := decodeFile(diag.StdPrefix+strings.TrimPrefix(path, "std/"), data, &budget{}, &problems); f != nil {
			parts = append(parts, f)
		}
		return err
	})
	all := mergeAll(parts, &problems)
	if err == nil {
		err = problems.Err()
	}
	if err != nil {
		panic("world: the embedded generic library is broken: " + err.Error())
	}
	return all
})

// Std returns the generic library. Its rules keep their names in every release. All
// callers share it, and so does every
// File that includes it: copy a definition before you change it.
func Std() *File { return std() }

// HasAssets reports whether any class or instance has yet to be baked.
func (f *File) HasAssets() bool {
	return slices.ContainsFunc(f.Classes, (*Class).Unbaked) || slices.ContainsFunc(f.Instances, (*Instance).Unbaked)
}

// WithStd returns the file as if it had included std. What the file defines
// replaces the library's definition of the same name.
func (f *File) WithStd() *File { return merge(Std(), f, nil) }
