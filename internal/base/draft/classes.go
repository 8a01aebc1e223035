package draft

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/wholefile"
	"github.com/kbd/kbd/internal/base/yamlfile"
	"github.com/kbd/kbd/world"
)

// Saved counts what [SaveAssetClasses] did with the classes given to it.
type Saved struct {
	Added, Updated, Unchanged int
	// Edited counts those left out because someone wrote or changed their asset's class.
	Edited int
}

// SaveAssetClasses puts classes, each with an Asset, into the world file at path,
// which it creates if need be. Everything else in the file stays as it is written.
//
// Each class takes one line, which ends in a checksum. A later call replaces the
// line only while that matches, so it never overwrites what a person has edited.
// A new class is renamed if its name is taken. The file changes all at once or not at all.
//
// If the classes speak only of some verbs, name those: a line that is replaced
// then keeps what it said of any others, unless its concept has changed.
func SaveAssetClasses(path string, classes []*world.Class, verbs ...string) (Saved, error) {
	data, err := textfile.ReadFile(path, yamlfile.MaxBytes)
	file := world.Std()
	if errors.Is(err, fs.ErrNotExist) {
		data = fmt.Appendf(nil, "kbd: %d\ninclude: [std]\n", world.Version)
	} else if file, err = world.Load(path); err != nil {
		return Saved{}, err
	}
	d, err := New(path, data)
	if err != nil {
		return Saved{}, err
	}
	e := &editor{d, strings.Split(strings.TrimSuffix(string(d.doc.Text), "\n"), "\n")}
	saved, err := e.putClasses(file.WithStd().Classes, classes, verbs)
	if err != nil || saved.Added+saved.Updated == 0 {
		return saved, err
	}
	after, err := New(path, d.doc.Encode(strings.Join(e.lines, "\n")+"\n"))
	if err != nil || after.countClasses() != d.countClasses()+saved.Added {
		return Saved{}, fmt.Errorf("%s: %s", path, cannotEdit)
	}
	return saved, wholefile.Write(path, 0o644, func(f *os.File) error {
		_, err := f.Write(after.data)
		return err
	})
}

func (d *Draft) countClasses() int {
	if classes := lookUp(d.root, "classes"); classes != nil {
		return len(entriesOf(classes))
	}
	return 0
}

const cannotEdit = "classes can be added only to YAML in block style; write them to a file of their own, and include that"

// An editor changes a file line by line, since YAML's encoder would respace all of it.
type editor struct {
	*Draft
	lines []string
}

// section finds a top-level key and its value, or nils, and the number of lines up to that section's end.
func (e *editor) section(name string) (key, value *yaml.Node, end int) {
	end = len(e.lines)
	for i := 0; i+1 < len(e.root.Content) && key == nil; i += 2 {
		if e.root.Content[i].Value == name {
			key, value = e.root.Content[i], e.root.Content[i+1]
			if i+2 < len(e.root.Content) {
				end = e.root.Content[i+2].Line - 1
			}
		}
	}
	// Blank lines, document markers and unindented comments belong to what follows.
	for ; end > 0; end-- {
		line := e.lines[end-1]
		text := strings.TrimSpace(line)
		if text != "" && text != "..." && text != "---" && !strings.HasPrefix(line, "#``") && (key == nil || !strings.HasPrefix(line, "#")) {
			break
		}
	}
	return key, value, end
}

func (e *editor) putClasses(existing, classes []*world.Class, verbs []string) (Saved, error) {
	var saved Saved
	taken := map[string]bool{"space": true}
	byAsset := assetIndex{}
	for _, c := range existing {
		taken[c.Name.Value] = true
		byAsset.add(c)
	}
	wanted := map[string]bool{}
	for _, c := range classes {
		wanted[slashed(c.Asset.Value)] = true
	}
	var added []string
	done := map[string]bool{}
	for _, c := range classes {
		asset := slashed(c.Asset.Value)
		if done[asset] {
			continue
		}
		done[asset] = true
		class, old := *c, byAsset.find(asset, wanted)
		if old == nil {
			class.Name.Value = freeName(c.Name.Value, taken)
		} else {
			class.Name, class.Asset = old.Name, old.Asset
			if len(verbs) > 0 && old.Concept.Value == c.Concept.Value {
				class.Affords, class.Goals = revised(old.Affords, c.Affords, verbs), revised(old.Goals, c.Goals, verbs)
			}
		}
		line, err := classLine(&class)
		switch {
		case err != nil:
			return Saved{}, err
		case old == nil:
			added = append(added, line)
		case old.Name.Pos.File != e.name || !old.Suggested:
			saved.Edited++
		case strings.TrimSpace(e.lines[old.Name.Pos.Line-1]) == line:
			saved.Unchanged++
		default:
			e.lines[old.Name.Pos.Line-1] = strings.Repeat(" ", old.Name.Pos.Column-1) + line
			saved.Updated++
		}
	}
	if saved.Added = len(added); saved.Added == 0 {
		return saved, nil
	}
	return saved, e.appendClasses(added)
}

// revised returns the old choices in their order, with those about verbs replaced by the fresh ones.
func revised(old, fresh []world.Choice, verbs []string) []world.Choice {
	var all []world.Choice
	fresh = slices.Clone(fresh)
	for _, c := range old {
		if i := slices.IndexFunc(fresh, func(f world.Choice) bool { return f.Name.Value == c.Name.Value }); i >= 0 {
			all, fresh = append(all, fresh[i]), slices.Delete(fresh, i, i+1)
		} else if !slices.Contains(verbs, c.Name.Value) {
			all = append(all, c)
		}
	}
	return append(all, fresh...)
}

func (e *editor) appendClasses(lines []string) error {
	key, value, end := e.section("classes")
	margin := strings.Repeat(" ", e.root.Content[0].Column-1)
	indent := margin + "  "
	var heading []string
	switch {
	case e.root.Style&yaml.FlowStyle != 0:
		return world.Problems{{Pos: world.Pos{File: e.name, Line: e.root.Line, Column: e.root.Column}, Message: cannotEdit}}
	case key == nil:
		heading = []string{"", margin + "classes:"}
	case len(value.Content) == 0 && value.Kind != yaml.AliasNode && value.Line == key.Line:
		// An empty value gives way, and a comment after it stays.
		_, comment, commented := strings.Cut(e.lines[key.Line-1], " #")
		if e.lines[key.Line-1] = margin + "classes:"; commented {
			e.lines[key.Line-1] += " #" + comment
		}
	case value.Kind == yaml.MappingNode && value.Style&yaml.FlowStyle == 0:
		indent = strings.Repeat(" ", value.Content[0].Column-1)
	case !yamlfile.IsNull(value):
		return world.Problems{{Pos: world.Pos{File: e.name, Line: value.Line, Column: value.Column}, Message: cannotEdit}}
	}
	for i := range lines {
		lines[i] = indent + lines[i]
	}
	e.lines = slices.Insert(e.lines, end, append(heading, lines...)...)
	return nil
}

// An assetIndex files classes under the last element of their assets' paths.
type assetIndex map[string][]*world.Class

func slashed(asset string) string {
	return norm.NFC.String(strings.ReplaceAll(strings.TrimSpace(asset), `\`, "/"))
}

func (x assetIndex) add(c *world.Class) {
	if c.Asset.IsSet() {
		file := path.Base(slashed(c.Asset.Value))
		x[file] = append(x[file], c)
	}
}

// find returns the class of an asset, or nil. Failing the same path, it takes one
// that differs only by leading folders and isn't wanted for another asset.
func (x assetIndex) find(asset string, wanted map[string]bool) *world.Class {
	file := path.Base(asset)
	i := slices.IndexFunc(x[file], func(c *world.Class) bool { return slashed(c.Asset.Value) == asset })
	if i < 0 {
		i = slices.IndexFunc(x[file], func(c *world.Class) bool {
			other := slashed(c.Asset.Value)
			return !wanted[other] && (strings.HasSuffix(other, "/"+asset) || strings.HasSuffix(asset, "/"+other))
		})
	}
	if i < 0 {
		return nil
	}
	found := x[file][i]
	x[file] = slices.Delete(x[file], i, i+1)
	return found
}

func freeName(wish string, taken map[string]bool) string {
	wish = cmp.Or(wish, "asset")
	name := wish
	for n := 2; taken[name]; n++ {
		name = wish + "_" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

func classLine(c *world.Class) (string, error) {
	if strings.ContainsRune(c.Asset.Value, utf8.RuneError) {
		return "", fmt.Errorf("the asset %q has a name that is not UTF-8; rename it", c.Asset.Value)
	}
	var doc yaml.Node
	text, err := (&world.File{Classes: []*world.Class{c}}).Marshal()
	if err == nil {
		err = yaml.Unmarshal(text, &doc)
	}
	if err != nil {
		return "", err
	}
	entry := lookUp(doc.Content[0], "classes")
	entry.Content[1].Style = yaml.FlowStyle
	text, err = yaml.Marshal(entry)
	line := strings.TrimSpace(string(text))
	if err == nil && strings.Contains(line, "\n") {
		err = fmt.Errorf("the class for %q can't be written on one line", c.Asset.Value)
	}
	return yamlfile.WithChecksum(line), err
}
