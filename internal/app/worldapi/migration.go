package worldapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/wirejson"
	"github.com/kbd/kbd/world"
)

// ReadMigration tells the two forms of a migration's body apart: no world file has a key called library.
func ReadMigration(body []byte) (library, previous []byte, renames engine.Renames, _ error) {
	text := textfile.Decode(body)
	var probe struct{ Library json.RawMessage }
	if json.Unmarshal(text, &probe) != nil || probe.Library == nil {
		return body, nil, renames, nil //nolint:nilerr // It is a world file, then.
	}
	var r wire.MigrationRequest
	if err := wirejson.UnmarshalStrict(text, &r); err != nil {
		return nil, nil, renames, wire.Problemf(wire.CodeInvalid, "the body has library, so it may also have renames and previous: %.200v", err)
	}
	library, previous = FileText(r.Library), FileText(r.Previous)
	for i, file := range [][]byte{library, previous} {
		if len(file) > 0 && !bytes.ContainsAny(file, ":\n") {
			return nil, nil, renames, wire.Problemf(wire.CodeInvalid, `%s is %.200q, and has to be a world file, not a name; for a stored library, give {"kbd": 1, "include": [%.200[2]q]}`,
				[]string{"library", "previous"}[i], file)
		}
	}
	return library, previous, r.Renames, nil
}

// FileText reads a field that holds a world file: as an object, or its text as a string.
func FileText(field json.RawMessage) []byte {
	if text := ""; json.Unmarshal(field, &text) == nil {
		return []byte(text)
	}
	return field
}

// MigrationOptions adds a query's renames, each as SORT:OLD:NEW, to those of a body.
func MigrationOptions(renames engine.Renames, more []string, allowLoss bool) (engine.MigrationOptions, error) {
	var sorts []string
	byName := map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(&renames).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		sorts, byName[name] = append(sorts, name), value
	}
	for _, rename := range more {
		parts := strings.Split(rename, ":")
		names, known := byName[parts[0]]
		if len(parts) != 3 || !known || parts[1] == "" || parts[2] == "" {
			return engine.MigrationOptions{}, wire.Problemf(wire.CodeInvalid, "rename is %.200q; write SORT:OLD:NEW, where SORT is one of %s", rename, strings.Join(sorts, ", "))
		}
		if names.IsNil() {
			names.Set(reflect.ValueOf(map[string]string{}))
		} else if names.MapIndex(reflect.ValueOf(parts[1])).IsValid() {
			return engine.MigrationOptions{}, wire.Problemf(wire.CodeInvalid, "%.200q is renamed twice", parts[1])
		}
		names.SetMapIndex(reflect.ValueOf(parts[1]), reflect.ValueOf(parts[2]))
	}
	return engine.MigrationOptions{Renames: renames, AllowLoss: allowLoss}, nil
}

// LossError refuses a migration that would lose state.
type LossError struct{ Report *engine.MigrationReport }

func (e *LossError) Error() string { return engine.ErrLoss.Error() }

// Problem lists what would be lost.
func (e *LossError) Problem() *wire.Problem {
	p := wire.Problemf(wire.CodeConflict, "%v; add renames for it, or allow_loss=true", e)
	for _, change := range e.Report.Changes {
		if change.Kind == engine.ChangeLost {
			p.Errors = append(p.Errors, wire.Fault{Message: change.String()})
		}
	}
	return p
}

// Migrate is w.Migrate, with its refusals as a *LossError, world.Problems or a *wire.Problem.
func Migrate(w *engine.World, f *world.File, how engine.MigrationOptions) (*engine.World, *engine.MigrationReport, error) {
	next, report, err := w.Migrate(f, how)
	if _, mistakes := errors.AsType[world.Problems](err); errors.Is(err, engine.ErrLoss) {
		err = &LossError{report}
	} else if err != nil && !mistakes {
		err = Blame(wire.CodeInvalid, err)
	}
	return next, report, err
}
