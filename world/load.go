package world

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/internal/base/loosepath"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/yamlfile"
)

// The limits of what one world includes.
const (
	maxFiles        = 10_000
	maxLibraries    = 100
	maxIncludeDepth = 100
)

// Load reads the world file at path, YAML or JSON, with the files that it
// includes. Mistakes in them are returned as [Problems]; in that case the File
// holds what could be read, and is nil only if nothing could.
func Load(path string) (*File, error) {
	data, err := textfile.ReadFile(path, yamlfile.MaxBytes)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", path, pathErr.Err)
	} else if err != nil {
		return nil, err
	}
	return (&loader{files: map[string]bool{canonicalPath(path): true}}).load(path, data)
}

// Parse is [Load] for text that has no folder, such as an upload. It may include
// std, but never a path. The name stands for the file in messages.
func Parse(name string, data []byte) (*File, error) { return ParseWith(name, data, nil) }

// ParseWith is [Parse] for text that may also include libraries by name, such as the
// files of an [fs.FS]. It calls library once for each name but std; an error from that
// is a problem of the line that includes it.
func ParseWith(name string, data []byte, library func(name string) ([]byte, error)) (*File, error) {
	if library == nil {
		library = func(string) ([]byte, error) {
			return nil, errors.New("this world has no folder, so it can include only std; bake it first")
		}
	}
	return (&loader{files: map[string]bool{}, library: library}).load(name, data)
}

// Paths lists the files to watch in order to hear of any change to the world at
// path: that file and those that it includes, even if they are missing or have mistakes.
func Paths(path string) []string {
	l := loader{files: map[string]bool{canonicalPath(path): true}}
	if data, err := textfile.ReadFile(path, yamlfile.MaxBytes); err == nil {
		l.read(path, data, 0)
	}
	l.files[path] = false // It may be a link, and be pointed elsewhere.
	return slices.Sorted(maps.Keys(l.files))
}

type loader struct {
	problems Problems
	budget   budget
	// files maps each file met to whether it is still being read.
	files map[string]bool
	// library, if it is set, gives what is included in place of the file system.
	library func(name string) ([]byte, error)
	std     bool // Whether some file includes it.
	// extensions apply once all files are read, an included file's first.
	extensions []*Extension
}

func (l *loader) load(name string, data []byte) (*File, error) {
	f := l.read(name, data, 0)
	if len(l.problems) >= maxProblems {
		l.problems.Addf(Pos{File: name}, "the reading stopped after %d mistakes", maxProblems)
	}
	if f == nil {
		return nil, l.problems.Err()
	}
	// Assets bring std in when they are baked, which is too late for an extension.
	if l.std || len(l.extensions) > 0 && f.HasAssets() {
		f = f.WithStd()
	}
	for _, e := range l.extensions {
		f.extend(e, &l.problems)
	}
	return f, l.problems.Err()
}

func (l *loader) read(name string, data []byte, depth int) *File {
	f := decodeFile(name, data, &l.budget, &l.problems)
	if f == nil {
		return nil
	}
	var parts []*File
	for _, include := range f.Include {
		if l.budget.spent() || len(l.problems) >= maxProblems {
			break
		}
		part, err := l.include(name, include.Value, depth+1)
		if err != nil {
			l.problems.Addf(include.Pos, "can't include %q: %v", include.Value, err)
		} else if part != nil {
			part.Tests, parts = nil, append(parts, part)
		}
	}
	if f.Extend != nil {
		l.extensions = append(l.extensions, f.Extend)
	}
	f.Include, f.Extend = nil, nil
	return merge(mergeAll(parts, &l.problems), f, nil)
}

func (l *loader) include(from, name string, depth int) (*File, error) {
	if name == "std" || name == "" {
		l.std = l.std || name == "std"
		return nil, nil
	}
	path, id, read, limit := name, name, l.library, maxLibraries
	if read == nil {
		path = loosepath.Find(loosepath.Beside(from, name))
		id, read, limit = canonicalPath(path), loosepath.Reader(yamlfile.MaxBytes), maxFiles
	}
	switch open, met := l.files[id]; {
	case open:
		return nil, errors.New("it includes itself, by way of this line")
	case met:
		return nil, nil
	case len(l.files) >= limit:
		return nil, fmt.Errorf("the limit is %d included files", limit)
	case depth > maxIncludeDepth:
		return nil, fmt.Errorf("includes are nested more than %d deep", maxIncludeDepth)
	}
	l.files[id] = false
	data, err := read(path)
	if err != nil && strings.EqualFold(name, "std") { // A file or library named STD comes first.
		l.std = true
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	l.files[id] = true
	defer func() { l.files[id] = false }()
	return l.read(path, data, depth), nil
}

// canonicalPath is the same for every spelling of a file's path.
func canonicalPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// decodeFile reads one file and leaves its includes alone.
func decodeFile(name string, data []byte, budget *budget, problems *Problems) *File {
	s := &decoder{name, problems, budget}
	if bytes.HasPrefix(data, []byte(`{"kbd_save"`)) { // As some browsers leave a download.
		s.report(1, 1, "this is a saved world that has been unpacked; compress it with gzip again")
		return nil
	}
	doc := yamlfile.Parse(data, &budget.Budget, s.report)
	switch {
	case doc == nil:
		return nil
	case yamlfile.IsNull(doc.Root):
		s.report(1, 1, "the file is empty; a world file starts with `kbd: %d`", Version)
		return nil
	case !s.expect(doc.Root, yaml.MappingNode, field{name: "a world file"}):
		return nil
	}
	// Check the version first: in a file of another version, unknown keys aren't worth listing.
	for entry := range slices.Chunk(doc.Root.Content, 2) {
		given := s.textOf(yamlfile.Unalias(entry[1]))
		if version, _ := strconv.ParseFloat(given.Value, 64); strings.EqualFold(entry[0].Value, "kbd") && given.IsSet() && version != Version {
			problems.Addf(given.Pos, "this release of kbd reads format version %d, not %q", Version, given.Value)
			return &File{Pos: s.pos(doc.Root)}
		}
	}
	f := &File{}
	if s.decode(doc.Root, reflect.ValueOf(f).Elem(), field{}); budget.spent() {
		return nil
	} else if s.stopped() {
		return &File{Pos: f.Pos} // Half of it would only cause more mistakes.
	}
	if version, _ := strconv.ParseFloat(f.Version.Value, 64); version != Version {
		problems.Addf(f.Pos, "the format's version is missing; start the file with `kbd: %d`", Version)
	}
	unedited := doc.UneditedLines()
	for _, c := range f.Classes {
		c.Suggested = unedited[c.Name.Pos.Line]
	}
	return f
}
