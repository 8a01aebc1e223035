// Package layout edits a level the way a designer thinks of it. A table takes its dishes
// along, a thing is in the room that it is put down in, and a door joins the rooms on the
// two sides of its wall.
//
// Each operation becomes plain edits of the file's text. What rests on what, and what
// is in which space, it learns from package outline, which asks the engine.
package layout

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/world"
)

// A Checker bakes and checks a world file's text. The outline is nil if too much is wrong.
type Checker func(text []byte) (*outline.File, world.Problems, error)

// Args is the value of an operation on a level. The table of operations says which takes what.
type Args struct {
	IDs   []string `json:"ids,omitempty"`
	Asset string   `json:"asset,omitempty"`
	Class string   `json:"class,omitempty"`
	// Assets are tried in order, until one turns out to be a door.
	Assets []string `json:"assets,omitempty"`
	At     *Vector  `json:"at,omitempty"`
	By     *Vector  `json:"by,omitempty"`
	// To and Size are written as in a file, so each number may have a unit.
	To    []Scalar `json:"to,omitempty"`
	Size  []Scalar `json:"size,omitempty"`
	In    string   `json:"in,omitempty"`
	Joins []string `json:"joins,omitempty"`
}

// A Scalar is a JSON number or string, kept as text.
type Scalar string

// UnmarshalJSON reads either.
func (s *Scalar) UnmarshalJSON(data []byte) error {
	var n json.Number
	if json.Unmarshal(data, &n) == nil {
		*s = Scalar(n)
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

type operation struct {
	run      func(*level, Args) error
	required []string
	optional []string
}

var operations = map[draft.Op]operation{
	"place":     {(*level).place, []string{"at"}, []string{"asset", "class"}},
	"room":      {(*level).addRoom, []string{"at", "size"}, nil},
	"door":      {(*level).addDoor, []string{"at"}, []string{"assets"}},
	"move":      {(*level).move, []string{"ids"}, []string{"by", "to"}},
	"resize":    {(*level).resize, []string{"ids"}, []string{"size"}},
	"put":       {(*level).put, []string{"ids"}, []string{"in"}},
	"join":      {(*level).join, []string{"ids"}, []string{"joins"}},
	"duplicate": {(*level).duplicate, []string{"ids"}, nil},
	"remove":    {(*level).remove, []string{"ids"}, nil},
}

// RenameAll renames an instance or a class, and every mention of it.
const RenameAll draft.Op = "rename_all"

// maxOperations limits a batch, since each operation checks the whole file a few times.
const maxOperations = 32

// Apply makes all the edits or none. Besides those of package draft, an edit may be
// [RenameAll], or an operation on the level, whose path is instances and whose value is [Args].
func Apply(d *draft.Draft, check Checker, edits ...draft.Edit) (_ *draft.Draft, err error) {
	special := func(e draft.Edit) bool { return operations[e.Op].run != nil || e.Op == RenameAll }
	for n := 1; len(edits) > 0; n++ {
		plain := slices.IndexFunc(edits, special)
		if plain < 0 {
			return d.Apply(edits...)
		} else if n > maxOperations {
			return nil, fmt.Errorf("at most %d operations on a level can be made at once", maxOperations)
		}
		if plain > 0 {
			if d, err = d.Apply(edits[:plain]...); err != nil {
				return nil, err
			}
		}
		if e := edits[plain]; e.Op == RenameAll {
			d, err = renameAll(d, check, e)
		} else {
			d, err = operate(d, check, e)
		}
		if err != nil {
			return nil, err
		}
		edits = edits[plain+1:]
	}
	return d, nil
}

func operate(d *draft.Draft, check Checker, e draft.Edit) (*draft.Draft, error) {
	args, err := readArgs(e)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Op, err)
	}
	l, err := load(d, check)
	if err != nil {
		return nil, err
	}
	for _, id := range args.IDs {
		if l.byID[id] == nil {
			return nil, fmt.Errorf("there is no instance %.100q", id)
		}
	}
	if err := operations[e.Op].run(l, args); err != nil {
		return nil, err
	}
	return l.finish()
}

func readArgs(e draft.Edit) (args Args, err error) {
	op := operations[e.Op]
	var given map[string]any
	if !slices.Equal(e.Path, []string{"instances"}) || json.Unmarshal(e.Value, &given) != nil {
		return args, errors.New(`the path is ["instances"], and the value an object`)
	}
	for _, key := range op.required {
		if given[key] == nil {
			return args, fmt.Errorf("the value needs %s", key)
		}
	}
	for key, value := range given {
		list, _ := value.([]any)
		if known := slices.Concat(op.required, op.optional); !slices.Contains(known, key) {
			return args, fmt.Errorf("the value takes %v, and no %.50q", known, key)
		} else if slices.Contains([]string{"at", "by", "to", "size"}, key) && len(list) != len(Vector{}) {
			return args, fmt.Errorf("%s is three numbers, x, y and z", key)
		}
	}
	return args, json.Unmarshal(e.Value, &args)
}

func set(value any, path ...string) draft.Edit {
	data, _ := json.Marshal(value) // Only strings, finite numbers and lists of them come here.
	return draft.Edit{Op: draft.Set, Path: path, Value: data}
}

func unset(path ...string) draft.Edit { return draft.Edit{Op: draft.Delete, Path: path} }
