package world

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// mostBytes is the size of the largest file that Load reads.
const mostBytes = 256 << 20

// Load reads the world file at path, YAML or JSON, with the files that it
// includes. Mistakes in them are returned as [Problems]; in that case the File
// holds what could be read, and is nil only if nothing could.
func Load(path string) (*File, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	l := loader{files: map[string]bool{identity(path): true}}
	f := l.read(path, data)
	return f, l.problems.Err()
}

// Parse is Load for text that has no folder, such as an upload. It may include
// std, but never a path. The name stands for the file in messages.
func Parse(name string, data []byte) (*File, error) {
	var l loader
	f := l.read(name, data)
	return f, l.problems.Err()
}

type loader struct {
	problems Problems
	// files maps each file met to whether it is still being read. It is nil
	// when paths may not be included.
	files map[string]bool
	// library, if it is set, gives what is included in place of the file system.
	library func(name string) ([]byte, error)
	std     bool // Whether some file includes it.
}

func (l *loader) read(name string, data []byte) *File {
	f := l.readWithIncludes(name, data)
	if f != nil && l.std {
		return f.WithStd()
	}
	return f
}

func (l *loader) readWithIncludes(name string, data []byte) *File {
	f := decodeFile(name, data, &l.problems)
	if f == nil {
		return nil
	}
	included := &File{}
	for _, include := range f.Include {
		if part := l.include(name, include); part != nil {
			included = merge(included, part, &l.problems)
		}
	}
	f.Include = nil
	return merge(included, f, nil)
}

func (l *loader) include(from string, name Text) *File {
	switch {
	case name.Value == "std":
		l.std = true
		return nil
	case !name.IsSet():
		return nil
	case l.files == nil:
		l.problems.Addf(name.Pos, "can't include %q: this world has no folder, so it can include only std; bake it first", name.Value)
		return nil
	}
	path, id, read := name.Value, name.Value, l.library
	if read == nil {
		if path = filepath.FromSlash(strings.ReplaceAll(name.Value, `\`, "/")); !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(from), path)
		}
		id, read = identity(path), readFile
	}
	if open, met := l.files[id]; met {
		if open {
			l.problems.Addf(name.Pos, "%q includes itself, by way of this line", name.Value)
		}
		return nil
	}
	if l.library != nil && len(l.files) == mostIncluded {
		l.problems.Addf(name.Pos, "can't include %q: the limit is %d libraries", name.Value, mostIncluded)
		return nil
	}
	l.files[id] = false
	data, err := read(path)
	if err != nil {
		l.problems.Addf(name.Pos, "can't include %q: %v", name.Value, err)
		return nil
	}
	l.files[id] = true
	defer func() { l.files[id] = false }()
	return l.readWithIncludes(path, data)
}

// identity is the same for every spelling of a file's path.
func identity(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func readFile(path string) (data []byte, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, mostBytes+1))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	if len(data) > mostBytes {
		return nil, fmt.Errorf("larger than the limit of %d MiB", mostBytes>>20)
	}
	return data, err
}

// decodeFile reads one file and leaves its includes alone.
func decodeFile(name string, data []byte, problems *Problems) *File {
	s := &source{name: name, problems: problems}
	root := s.parse(data)
	if root == nil || !s.checkTraps(root) || !s.expect(root, yaml.MappingNode, field{name: "a world file"}) {
		return nil
	}
	f, before := &File{}, len(*problems)
	s.decode(root, reflect.ValueOf(f).Elem(), field{})
	switch version, _ := strconv.ParseFloat(f.Version.Value, 64); {
	case !f.Version.IsSet():
		problems.Addf(f.Pos, "the format's version is missing; start the file with `kbd: %d`", Version)
	case version != Version:
		// The keys of another version are no mistakes worth listing.
		*problems = (*problems)[:before]
		problems.Addf(f.Version.Pos, "this release of kbd reads format version %d, not %q", Version, f.Version.Value)
		return nil
	}
	return f
}

// merge lays over on top of under, and changes neither. A definition in over
// replaces one of the same name; with clashes, that is reported there as well.
func merge(under, over *File, clashes *Problems) *File {
	out := *over
	u, o := reflect.ValueOf(under).Elem(), reflect.ValueOf(&out).Elem()
	for _, f := range shapeOf(o.Type()).fields {
		below, above := u.Field(f.index), o.Field(f.index)
		if isEmpty(below) || above.Kind() != reflect.Slice && !isEmpty(above) {
			continue
		}
		if above.Kind() != reflect.Slice {
			above.Set(below)
			continue
		}
		names := map[string]Pos{}
		// Sections of one type, as classes and materials are, share their names.
		for _, section := range reflect.ValueOf(over).Elem().Fields() {
			if section.Type() == above.Type() && isNamed(above.Type()) {
				for _, item := range section.Seq2() {
					names[nameOf(item).Value] = nameOf(item).Pos
				}
			}
		}
		all := reflect.MakeSlice(above.Type(), 0, below.Len()+above.Len())
		for _, item := range below.Seq2() {
			if len(names) > 0 {
				name := nameOf(item)
				if pos, again := names[name.Value]; again {
					if clashes != nil {
						clashes.Addf(pos, "%q is also defined at %s, and neither file includes the other", name.Value, name.Pos)
					}
					continue
				}
			}
			all = reflect.Append(all, item)
		}
		above.Set(reflect.AppendSlice(all, above))
	}
	return &out
}
