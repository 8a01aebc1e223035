package layout

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

var (
	plainID = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)
	// token matches quoted text, a number, a word or any other sign of an expression.
	token = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`" + `|\d[\d.]*|[\pL_][\pL\d_]*|\S`)
	// classFunctions are the functions of expressions whose quoted argument is a class.
	classFunctions = strings.Fields("amount is nearest linked linked_from any all count made_of parts")
)

// A renaming changes the name of one instance or class.
type renaming struct {
	instance bool
	from, to string
}

// renameAll renames a definition, and then lets the compiler find its mentions: they are the
// values that have an error now. So a role, a state or a class that only shares the name is left alone.
func renameAll(d *draft.Draft, check Checker, e draft.Edit) (*draft.Draft, error) {
	var r renaming
	if len(e.Path) != 2 || !slices.Contains([]string{"instances", "classes", "materials", "categories"}, e.Path[0]) || json.Unmarshal(e.Value, &r.to) != nil {
		return nil, errors.New("rename_all takes the path of an instance, a class, a material or a category, and the new name")
	}
	r.instance, r.from, r.to = e.Path[0] == "instances", e.Path[1], strings.TrimSpace(r.to)
	if r.from == r.to {
		return d, nil
	}
	o, before, err := check(d.Bytes())
	if err != nil {
		return nil, err
	} else if o == nil {
		return nil, errors.New("the file has mistakes that have to be mended first")
	} else if r.defined(o, r.to) {
		return nil, fmt.Errorf("the name %.100q is taken", r.to)
	}
	doc, err := document(d)
	if err != nil {
		return nil, err
	}
	if r.instance && (slices.Contains(reserved, r.to) || isRole(doc, r.to)) {
		return nil, fmt.Errorf("%q already means something else in this file's expressions", r.to)
	}
	edits := append(r.unchecked(doc, o), draft.Edit{Op: draft.Rename, Path: e.Path, Value: set(r.to).Value})
	var problems world.Problems
	for len(edits) > 0 {
		if d, err = d.Apply(edits...); err != nil {
			return nil, err
		}
		if o, problems, err = check(d.Bytes()); err != nil {
			return nil, err
		}
		if doc, err = document(d); err != nil {
			return nil, err
		}
		edits = r.follow(d, doc, problems)
	}
	if o != nil && r.defined(o, r.from) && !slices.ContainsFunc(o.Classes, func(c outline.Class) bool { return !r.instance && c.Name == r.from && c.Model == r.from }) {
		return nil, fmt.Errorf("%s replaces an included definition, which a new name would bring back", r.from)
	}
	if broken := errorsOf(problems); len(broken) > len(errorsOf(before)) {
		return nil, fmt.Errorf("%s can't be renamed, since that would leave a mistake: %w", r.from, broken[0])
	}
	return d, nil
}

func errorsOf(all world.Problems) world.Problems {
	return slices.DeleteFunc(slices.Clone(all), func(p world.Problem) bool { return p.Warning })
}

func (r renaming) defined(o *outline.File, name string) bool {
	if r.instance {
		return slices.ContainsFunc(o.Instances, func(i outline.Instance) bool { return i.ID == name })
	}
	return slices.ContainsFunc(o.Classes, func(c outline.Class) bool { return c.Name == name })
}

func document(d *draft.Draft) (doc any, err error) {
	data, err := d.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(data, &doc)
	}
	return doc, err
}

func dig(value any, path ...string) any {
	for _, step := range path {
		list, _ := value.([]any)
		mapping, _ := value.(map[string]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			value = list[i]
		} else {
			value = mapping[step]
		}
	}
	return value
}

// entries lists the mapping under a path.
func entries(doc any, path ...string) map[string]any {
	mapping, _ := dig(doc, path...).(map[string]any)
	return mapping
}

// isRole reports whether a goal, a process or a context event calls a participant by the name.
func isRole(doc any, name string) bool {
	for _, section := range []string{"goals", "processes", "context_events"} {
		for _, entry := range entries(doc, section) {
			if dig(entry, "for", name) != nil {
				return true
			}
		}
	}
	return false
}

// unchecked changes the mentions that the compiler wouldn't complain of. A trigger's target
// is an instance or else a class, and a kind's classes count only for assets of that kind.
func (r renaming) unchecked(doc any, o *outline.File) (edits []draft.Edit) {
	for _, section := range []string{"triggers", "scoring"} {
		for name, trigger := range entries(doc, "scenario", section) {
			if dig(trigger, "target") == r.from && r.instance == (renaming{instance: true}).defined(o, r.from) {
				edits = append(edits, set(r.to, "scenario", section, name, "target"))
			}
		}
	}
	for name, kind := range entries(doc, "kinds") {
		classes, _ := dig(kind, "is").([]any)
		if i := slices.Index(classes, any(r.from)); i >= 0 && !r.instance {
			edits = append(edits, set(r.to, "kinds", name, "is", strconv.Itoa(i)))
		}
	}
	return edits
}

// follow changes the old name wherever there is an error at it.
func (r renaming) follow(d *draft.Draft, doc any, problems world.Problems) (edits []draft.Edit) {
	seen := map[string]bool{}
	var gauge memory.Gauge
	for _, p := range errorsOf(problems) {
		path := d.PathAt(p.Pos)
		key := strings.Join(path, "\x00")
		if len(path) < 2 || seen[key] {
			continue
		}
		text, _ := dig(doc, path...).(string)
		// Each mention grows to the new name, which may be long.
		gauge.Add(len(text) + len(r.to)*max(1, strings.Count(text, r.from)))
		counted := slices.Contains([]string{"inventory", "parts", "ingredients"}, path[len(path)-2])
		switch changed := r.inExpression(text); {
		case !r.instance && counted && path[len(path)-1] == r.from:
			edits = append(edits, draft.Edit{Op: draft.Rename, Path: path, Value: set(r.to).Value})
		case text == r.from && r.instance && strings.HasPrefix(p.Message, "unknown class"):
			continue
		case text == r.from:
			edits = append(edits, set(r.to, path...))
		case changed != text:
			edits = append(edits, set(changed, path...))
		}
		seen[key] = true
	}
	return edits
}

// inExpression renames within an expression: an instance is a bare word or the argument
// of id, and a class is the quoted argument of a function that takes one.
func (r renaming) inExpression(text string) string {
	var out strings.Builder
	var calls []string // The functions whose brackets are open.
	previous, done := "", 0
	for _, span := range token.FindAllStringIndex(text, -1) {
		word, replacement := text[span[0]:span[1]], ""
		call := append([]string{""}, calls...)[len(calls)]
		quoted := len(word) > 1 && strings.ContainsAny(word[:1], "\"'`") && word[1:len(word)-1] == r.from || word == strconv.Quote(r.from)
		switch {
		case word == "(":
			calls = append(calls, previous)
		case word == ")" && len(calls) > 0:
			calls = calls[:len(calls)-1]
		case quoted && (r.instance && call == "id" || !r.instance && slices.Contains(classFunctions, call) && (previous == "(" || previous == ",")):
			if replacement = strconv.Quote(r.to); word[0] != '"' && plainID.MatchString(r.to) {
				replacement = word[:1] + r.to + word[:1]
			}
		// After a point comes an attribute, after a number a unit, and before a bracket a function.
		case word == r.from && r.instance && plainID.MatchString(word) && previous != "." && strings.IndexAny(previous, "0123456789") != 0 &&
			!strings.HasPrefix(strings.TrimSpace(text[span[1]:]), "("):
			if replacement = r.to; !plainID.MatchString(r.to) {
				replacement = "id(" + strconv.Quote(r.to) + ")"
			}
		}
		if previous = word; replacement != "" {
			out.WriteString(text[done:span[0]] + replacement)
			done = span[1]
		}
	}
	return out.String() + text[done:]
}
