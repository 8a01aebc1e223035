package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/world"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema [KEY]",
		Short: "Describe a key of world files, or print their JSON Schema",
		Long: `Describe a key of world files and the keys below it, with their defaults. KEY is a path
that leaves out your own names, such as classes.services. A dot alone is the whole file.

With no KEY, print a JSON Schema of world files. It gives an editor completion, and marks
misspelt keys. For those that use yaml-language-server, start a world file with this line:

  # yaml-language-server: $schema=kbd.schema.json`,
		Example: "  kbd schema .\n  kbd schema classes.services\n  kbd schema classes.services.do\n  kbd schema > kbd.schema.json",
		Args:    argCount(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				_, err := cmd.OutOrStdout().Write(world.JSONSchema())
				return err
			}
			reference, err := newKeyReference()
			if err != nil {
				return err
			}
			return reference.describe(cmd.OutOrStdout(), args[0])
		},
	}
}

// A schemaNode is as much of a JSON Schema as the reference of keys needs.
type schemaNode struct {
	Description string
	Ref         string `json:"$ref"`
	Type        []string
	Properties  map[string]*schemaNode
	Items       *schemaNode
	// Values describes the values of a mapping by name.
	Values *schemaNode `json:"additionalProperties"`
}

// UnmarshalJSON also takes the schema false, which stands for no further keys.
func (n *schemaNode) UnmarshalJSON(data []byte) error {
	type plain schemaNode
	if string(data) == "false" {
		return nil
	}
	return json.Unmarshal(data, (*plain)(n))
}

// A keyReference describes the keys of world files in plain text, from their JSON Schema.
type keyReference struct {
	file        *schemaNode
	definitions map[string]*schemaNode
}

func newKeyReference() (keyReference, error) {
	var schema struct{ Properties, Definitions map[string]*schemaNode }
	err := json.Unmarshal(world.JSONSchema(), &schema)
	return keyReference{&schemaNode{Description: "A world file.", Properties: schema.Properties}, schema.Definitions}, err
}

// mapping passes through lists, names and references to the node that has a key's own keys. It is nil if there are none.
func (r keyReference) mapping(n *schemaNode) *schemaNode {
	switch {
	case n == nil || n.Properties != nil:
		return n
	case n.Ref != "":
		return r.definitions[path.Base(n.Ref)]
	case n.Values != nil:
		return r.mapping(n.Values)
	}
	return r.mapping(n.Items)
}

func (r keyReference) keysOf(n *schemaNode) []string {
	if m := r.mapping(n); m != nil {
		return slices.Sorted(maps.Keys(m.Properties))
	}
	return nil
}

// paths lists every key by its shortest path. The keys of a mapping that stands in several places come once.
func (r keyReference) paths() []string {
	// Materials and categories are written as classes, whose keys a reader expects under classes.
	paths := append([]string{"classes"}, slices.DeleteFunc(r.keysOf(r.file), func(key string) bool { return key == "classes" })...)
	listed := map[*schemaNode]bool{}
	for i := 0; i < len(paths); i++ {
		n, _ := r.find(paths[i]) // Each path is made of keys that exist.
		if m := r.mapping(n); !listed[m] {
			listed[m] = true
			for _, key := range r.keysOf(n) {
				paths = append(paths, paths[i]+"."+key)
			}
		}
	}
	return paths
}

func (r keyReference) find(keyPath string) (*schemaNode, error) {
	n, above := r.file, "a world file"
	for _, key := range strings.FieldsFunc(strings.ToLower(keyPath), func(c rune) bool { return c == '.' }) {
		known := r.keysOf(n)
		if len(known) == 0 {
			return nil, fmt.Errorf("%s has no keys below it", above)
		} else if !slices.Contains(known, key) {
			return nil, r.unknown(above, key, known)
		}
		n, above = r.mapping(n).Properties[key], key
	}
	return n, nil
}

// unknown offers the places that do have a key or, if none has, the nearest spelling.
func (r keyReference) unknown(above, key string, known []string) error {
	if places := slices.DeleteFunc(r.paths(), func(p string) bool { return !strings.HasSuffix("."+p, "."+key) }); len(places) > 0 {
		return fmt.Errorf("%s has no key %q; try %s", above, key, strings.Join(places, ", "))
	}
	return fmt.Errorf("%w\nThe keys of %s are: %s", unknownName("key", key, known), above, strings.Join(known, ", "))
}

// unknownName words the error as that of a world file is worded, with the nearest known name.
func unknownName(sort, name string, known []string) error {
	var problems world.Problems
	problems.AddUnknown(sort, world.Text{Value: name}, known)
	return errors.New(problems[0].Message)
}

func (r keyReference) describe(out io.Writer, keyPath string) error {
	n, err := r.find(keyPath)
	if err != nil {
		return err
	}
	text := keyPath + r.form(n) + "\n" + wrap(n.Description, "  ")
	for _, key := range r.keysOf(n) {
		below := r.mapping(n).Properties[key]
		text += "\n  " + key + r.form(below) + "\n" + wrap(below.Description, "      ")
	}
	_, err = io.WriteString(out, text)
	return err
}

// form says how a key's value is written, unless it is a single value.
func (r keyReference) form(n *schemaNode) string {
	var parts []string
	if n.Values != nil {
		parts = append(parts, "by name")
	} else if n.Items != nil {
		parts = append(parts, "a list")
	}
	if r.mapping(n) != nil {
		parts = append(parts, "has keys")
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

// wrap breaks text into indented lines that fit a terminal.
func wrap(text, indent string) string {
	const width = 90
	done, line := "", ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && len(indent)+len(line)+len(word) > width {
			done, line = done+indent+strings.TrimSpace(line)+"\n", ""
		}
		line += word + " "
	}
	return done + indent + strings.TrimSpace(line) + "\n"
}
