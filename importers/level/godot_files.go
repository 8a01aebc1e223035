package level

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"strings"

	"github.com/kbd/kbd/internal/base/textfile"
)

// godotFiles finds and reads the files of a Godot project, each once.
type godotFiles struct {
	*reader
	folder     string            // What res:// stands for, once that is known.
	uids       map[string]string // By file.
	byUID      map[string]string // Nil until the project has been searched.
	scenes     map[string]parsedScene
	models     map[string]*godotModel
	modelBytes int
}

type parsedScene struct {
	sections []*section // Nil after a mistake in the file.
	err      error
}

func newGodotFiles(r *reader) *godotFiles {
	return &godotFiles{reader: r, uids: map[string]string{}, scenes: map[string]parsedScene{}, models: map[string]*godotModel{}}
}

// resolve gives the file that a reference stands for. As in Godot, a uid outranks a path.
func (f *godotFiles) resolve(from, reference, uid string) string {
	file := relativeTo(from, reference)
	if inProject, ok := strings.CutPrefix(toSlash(reference), "res://"); ok {
		file = path.Join(f.projectFolder(inProject), inProject)
	} else if strings.HasPrefix(reference, "uid://") {
		uid = reference
	}
	if uid == "" || f.uidOf(file) == uid {
		return file
	}
	if f.byUID == nil {
		f.searchProject()
	}
	return cmp.Or(f.byUID[uid], file)
}

// projectFolder is the nearest above the level that has project.godot or, failing
// that, the file wanted.
func (f *godotFiles) projectFolder(wanted string) string {
	for _, sign := range []string{"project.godot", wanted} {
		for folder := range f.foldersAbove() {
			if f.folder != "" {
				return f.folder
			}
			if _, err := f.peek(path.Join(folder, sign)); err == nil {
				f.folder = folder
			}
		}
	}
	return cmp.Or(f.folder, path.Dir(toSlash(f.name)))
}

var ownUID = regexp.MustCompile(`(?m)^\s*(?:\[gd_(?:scene|resource)\b[^\]]*\s)?uid\s*=\s*"(uid://\w+)"`)

// uidOf reads a uid from the heading of a text file, or from the .import file beside any other.
func (f *godotFiles) uidOf(file string) string {
	uid, known := f.uids[file]
	if !known {
		holder := file
		if !hasExtension(file, ".tscn", ".tres") {
			holder += ".import"
		}
		data, _ := f.peek(holder) // What can't be read has no uid.
		if m := ownUID.FindSubmatch(textfile.Decode(data[:min(len(data), 1024)])); m != nil {
			uid = string(m[1])
		}
		f.uids[file] = uid
	}
	return uid
}

// searchProject finds the uids of the project's scenes, models and resources.
func (f *godotFiles) searchProject() {
	f.byUID = map[string]string{}
	seen := 0
	for folders := []string{f.projectFolder("project.godot")}; len(folders) > 0 && seen < 10*maxFiles; folders = folders[1:] {
		for _, name := range f.list(folders[0]) {
			file := path.Join(folders[0], strings.TrimSuffix(name, ".import"))
			switch seen++; {
			case strings.HasPrefix(name, "."):
			case strings.HasSuffix(name, "/"):
				folders = append(folders, file)
			case isTextScene(file) || isModel(file) || hasExtension(file, ".tres"):
				uid := f.uidOf(file)
				f.byUID[uid] = cmp.Or(f.byUID[uid], file)
			}
		}
	}
}

// scene parses a text scene or resource. A mistake in it is added to the level's problems; the error is only for a
// file that can't be read.
func (f *godotFiles) scene(file string) ([]*section, error) {
	parsed, known := f.scenes[file]
	if !known {
		parsed.sections, parsed.err = f.parse(file)
		f.scenes[file] = parsed
	}
	return parsed.sections, parsed.err
}

func (f *godotFiles) parse(file string) ([]*section, error) {
	kind := "gd_scene"
	switch {
	case hasExtension(file, ".scn", ".res", ".meshlib"):
		return nil, errors.New("it is binary; save it from Godot as text")
	case hasExtension(file, ".tres"):
		kind = "gd_resource"
	case !isTextScene(file):
		return nil, errors.New("no scene of the project has that name or uid")
	}
	data, err := f.open(file)
	if err != nil {
		return nil, err
	}
	sections, problems := parseScene(file, data, kind)
	if f.problems = append(f.problems, problems...); len(problems) > 0 {
		sections = nil
	}
	return sections, nil
}
