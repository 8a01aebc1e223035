package level

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/importers/internal/xmltree"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

// tiledTypes are a project's classes and enums, by name.
type tiledTypes map[string]*tiledType

type tiledType struct {
	Name string
	// A class has these. Before Tiled 1.9 an object type had Properties.
	Members, Properties tiledProperties
	UseAs               []string
	// An enum has these.
	Values        []string
	StorageType   string
	ValuesAsFlags bool
}

// tiledProject reads the types of the projects in the nearest folder, from the map's upwards, that has any.
func (r *reader) tiledProject() tiledTypes {
	types := tiledTypes{}
	for folder := range r.foldersAbove() {
		names := slices.DeleteFunc(r.list(folder), func(name string) bool { return !strings.EqualFold(path.Ext(name), ".tiled-project") })
		for _, name := range names {
			for _, t := range r.readProject(path.Join(folder, name)) {
				types[t.Name] = cmp.Or(types[t.Name], &t)
			}
		}
		if len(names) > 1 && len(types) > 0 {
			warnf(&r.problems, world.Pos{File: r.name}, "the map has several projects, and of two classes with one name the first counts: %s", firstFew(names))
		}
		if len(names) > 0 {
			break
		}
	}
	return types
}

// readProject gives a project's types. A project that can't be read is a warning.
func (r *reader) readProject(file string) []tiledType {
	var project struct {
		PropertyTypes   []tiledType
		ObjectTypesFile string
	}
	part := newReader(file, r.Options)
	data, err := r.open(file)
	if err == nil && part.decodeJSON(file, data, &project) && project.ObjectTypesFile != "" {
		// Later releases of Tiled keep the name after they have taken the types over.
		if data, err := r.open(relativeTo(file, project.ObjectTypesFile)); err == nil {
			project.PropertyTypes = append(project.PropertyTypes, part.objectTypes(relativeTo(file, project.ObjectTypesFile), data)...)
		} else if len(project.PropertyTypes) == 0 {
			part.problems.Addf(world.Pos{File: project.ObjectTypesFile}, "%v", err)
		}
	}
	if err = cmp.Or(err, part.problems.Err()); err != nil {
		warnf(&r.problems, world.Pos{File: r.name}, "the project %s can't be read, so its classes' defaults are missing: %v", file, err)
		return nil
	}
	r.project = cmp.Or(r.project, path.Base(file))
	return project.PropertyTypes
}

// objectTypes reads the file in which Tiled kept classes before 1.9.
func (r *reader) objectTypes(file string, data []byte) (types []tiledType) {
	if !bytes.HasPrefix(bytes.TrimSpace(textfile.Decode(data)), []byte("<")) {
		r.decodeJSON(file, data, &types)
		return types
	}
	top, err := xmltree.Parse(file, data)
	if err != nil {
		r.problems.Addf(world.Pos{File: file}, "%v", err)
		return nil
	}
	for _, e := range lowered(top[0]).Children {
		types = append(types, tiledType{Name: attribute(e, "name"), Properties: tmx{r}.properties(e, "")})
	}
	return types
}

// resolve lays properties over the defaults of a class, and gives each name once.
func (t *tiledReader) resolve(class string, own []property) (list []property) {
	const maxClassDepth = 16 // Tiled lets no class hold itself, but a file may.
	index := map[string]int{}
	var lay func(prefix string, properties []property, depth int)
	lay = func(prefix string, properties []property, depth int) {
		if depth > maxClassDepth || depth > 0 && !t.countCopied(len(properties)) {
			return
		}
		for _, p := range properties {
			p.name = prefix + p.name
			i, known := index[p.name]
			if known { // JSON leaves out the types of a class's members.
				p.refers, p.customType = p.refers || list[i].refers && isNumber.MatchString(p.value), cmp.Or(p.customType, list[i].customType)
				list[i] = t.types.labelled(p)
				continue
			}
			index[p.name], list = len(list), append(list, t.types.labelled(p))
			if custom := t.types[p.customType]; custom != nil {
				lay(p.name+".", custom.Members, depth+1)
			}
		}
	}
	if c := t.types[class]; c != nil && !slices.Equal(c.UseAs, []string{"property"}) {
		lay("", slices.Concat(c.Properties, c.Members), 1)
	}
	lay("", own, 0)
	return list
}

// labelled names the value of an enum that is stored as a number.
func (types tiledTypes) labelled(p property) property {
	enum := types[p.customType]
	if enum == nil || enum.StorageType != "int" || enum.ValuesAsFlags {
		return p
	}
	if i, err := strconv.Atoi(p.value); err == nil && i >= 0 && i < len(enum.Values) {
		p.label = enum.Values[i]
	}
	if name := strings.ToLower(p.bareName()); p.label != "" && (name == "material" || slices.Contains(ownProperties, name)) {
		p.value = p.label
	}
	return p
}
