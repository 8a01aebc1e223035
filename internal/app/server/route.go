package server

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/internal/base/textfile"
)

// A reply is a handler's output when that is just a JSON body.
type reply[T any] struct{ Body T }

// answer turns a function's results into a handler's.
func answer[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

// route adds an operation. In and Out are huma's input and output structs. A
// field Body of In is read as JSON whatever the request's content type, since
// curl -d calls everything a form; a field RawBody gets the bytes as they came.
// op.MaxBodyBytes may set a limit other than the server's.
func route[In, Out any](s *Server, op huma.Operation, handler func(context.Context, *In) (*Out, error)) {
	op.MaxBodyBytes = cmp.Or(op.MaxBodyBytes, s.config.MaxBody) + 1 // huma refuses a body of exactly its limit
	op.BodyReadTimeout = -1                                         // pacedBody sets the deadlines
	s.admit(&op, reflect.TypeFor[In]())
	if _, hasBody := reflect.TypeFor[In]().FieldByName("Body"); hasBody {
		op.Middlewares = append(op.Middlewares, func(ctx huma.Context, next func(huma.Context)) { next(jsonContext{ctx}) })
	}
	changesNothing := op.Method == http.MethodGet || accessOf(&op) != fullAccess
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handler(ctx, in)
		if err != nil {
			return nil, s.explain(ctx, op.OperationID, err)
		}
		if changesNothing { // It is too late to refuse any other.
			context.AfterFunc(ctx, memory.ReserveText(out))
		}
		return out, nil
	})
}

// humaContext lets jsonContext embed a type that has a method called Context.
type humaContext = huma.Context

type jsonContext struct{ humaContext }

func (c jsonContext) Header(name string) string {
	if strings.EqualFold(name, "Content-Type") {
		return "application/json"
	}
	return c.humaContext.Header(name)
}

func (c jsonContext) BodyReader() io.Reader {
	return withinShape(textfile.NewReader(c.humaContext.BodyReader()))
}

// Unwrap lets humagin.Unwrap reach gin's context.
func (c jsonContext) Unwrap() huma.Context { return c.humaContext }

// schemaName is a type's own name, but for those of an outline, whose names say
// too little without their package's. Two types of one name stop the server's start.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case t == reflect.TypeFor[problemResponse]():
		return "Problem"
	case t == reflect.TypeFor[outline.File]():
		return "Outline"
	case t.PkgPath() == reflect.TypeFor[outline.File]().PkgPath():
		return "Outline" + name
	}
	return name
}
