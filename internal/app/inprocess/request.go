package inprocess

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/wirejson"
)

// The statuses of success.
const (
	statusOK        = 200
	statusCreated   = 201
	statusNoContent = 204
)

// A request is one call, as its handler sees it.
type request struct {
	runtime             *Runtime
	id, instance, query string
	body                []byte

	// A handler may change these.
	status     int
	mayBeLarge bool
}

// A handler gives a save's bytes, nil for no body, or a value to go out as JSON.
type handler func(*request) (any, error)

// find gives the handler of a method and a target, with the ids that the target names.
func find(method, target string) (handler, *request, error) {
	path, query, _ := strings.Cut(target, "?")
	r, parts := &request{query: query, mayBeLarge: true}, strings.SplitN(path, "/", 8)
	for n, id := range []*string{&r.id, &r.instance} { // As in /v1/worlds/ID/instances/INSTANCE.
		if i := 3 + 2*n; i < len(parts) {
			var err error
			if *id, err = url.PathUnescape(parts[i]); err != nil {
				return nil, nil, wire.Problemf(wire.CodeMalformed, "in the path, a %% starts an escape such as %%20; write the sign itself as %%25")
			}
			parts[i] = "*"
		}
	}
	methods, known := routes[strings.Join(parts, "/")]
	if !known {
		return nil, nil, wire.Problemf(wire.CodeNotFound, "the library has no route %.200q; events, clocks, suggestions and stored libraries need a server", path)
	} else if methods[method] == nil {
		return nil, nil, wire.Problemf(wire.CodeMethodNotAllowed, "this route takes %s, and not %.20q", strings.Join(slices.Sorted(maps.Keys(methods)), " or "), method)
	}
	return methods[method], r, nil
}

// none is the query or the body of a route that takes none.
type none struct{}

// file is a body that is taken as it came.
type file []byte

// route makes a handler of a function that takes the query and the body as values.
func route[Query, Body any](f func(*request, Query, Body) (any, error)) handler {
	return func(r *request) (any, error) {
		var query Query
		var body Body
		err := readQuery(r.query, &query)
		switch to := any(&body).(type) {
		case *none:
		case *file:
			*to = bytes.Clone(r.body)
		default:
			err = cmp.Or(err, readBody(r.body, to))
		}
		if err != nil {
			return nil, err
		}
		return f(r, query, body)
	}
}

// inWorld is route for a function that has a live world to itself.
func inWorld[Query, Body any](f func(*request, *hosted, Query, Body) (any, error)) handler {
	return route(func(r *request, query Query, body Body) (any, error) {
		return r.runtime.with(r.id, func(h *hosted) (any, error) { return f(r, h, query, body) })
	})
}

func readBody(data []byte, to any) error {
	err := wirejson.UnmarshalStrict(textfile.Decode(data), to)
	if unfit, ok := errors.AsType[*wirejson.FieldError](err); ok {
		return invalid("body", unfit.Path, unfit.Message)
	} else if err != nil {
		return wire.Problemf(wire.CodeMalformed, "the body is not JSON: %.200v", err)
	}
	return nil
}

func invalid(part, path, message string) error {
	p := wire.Problemf(wire.CodeInvalid, "the %s has a mistake", part)
	p.Errors = []wire.Fault{{Location: part + path, Message: message}}
	return p
}

// readQuery fills a struct's fields from the parameters that have their names in JSON.
func readQuery(query string, to any) error {
	if _, takesNone := to.(*none); takesNone && query == "" {
		return nil
	}
	parameters, err := url.ParseQuery(query)
	if err != nil {
		return invalid("query", "", fmt.Sprintf("%.200v", err))
	}
	fields, object := wirejson.FieldsOf(reflect.TypeOf(to).Elem()).ByName, map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		values, place := parameters[name], fmt.Sprintf(".%.100s", name)
		switch f, known := fields[name]; {
		case !known:
			return invalid("query", place, "the library takes no such parameter here")
		case f.Type == reflect.TypeFor[[]string]():
			object[name] = values
		case len(values) > 1 || values[0] == "" || !utf8.ValidString(values[0]):
			return invalid("query", place, "expected one value, in UTF-8")
		default:
			object[name] = parameterValue(values[0], f.Type)
		}
	}
	data, _ := json.Marshal(object) // It holds only strings and valid JSON.
	if unfit, ok := errors.AsType[*wirejson.FieldError](wirejson.UnmarshalStrict(data, to)); ok {
		return invalid("query", unfit.Path, unfit.Message)
	}
	return nil
}

// parameterValue reads 3, true and 1,2,3 as JSON would. What it can't stays text, which the field's type then refuses.
func parameterValue(text string, t reflect.Type) any {
	literal := text
	if t.Kind() == reflect.Slice {
		literal = "[" + text + "]"
	}
	var value any
	if t.Kind() == reflect.String || json.Unmarshal([]byte(literal), &value) != nil || value == nil {
		return text
	}
	return value
}
