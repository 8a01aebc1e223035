package server

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine/outline"
	"github.com/kbd/kbd/internal/app/editor"
	"github.com/kbd/kbd/internal/app/example"
	"github.com/kbd/kbd/internal/app/keepalive"
	"github.com/kbd/kbd/internal/app/layout"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/draft"
	"github.com/kbd/kbd/world"
)

const (
	// draftName stands for the request's text in findings and outlines.
	draftName   = "draft"
	maxFindings = 500
)

// editorRoutes adds the editor's files, and the routes that only editors need.
func (s *Server) editorRoutes() {
	for path, file := range editor.Files() {
		s.page(path, file)
	}
	op := func(id, method, path, summary, description string, statuses ...int) huma.Operation {
		return readOnly(huma.Operation{OperationID: id, Method: method, Path: path, Summary: summary, Description: description, Tags: []string{"editor"}, Errors: statuses})
	}
	route(s, op("edit-draft", http.MethodPost, "/v1/drafts", "Edit, check and outline a world file's text",
		"Comments, order and spacing are kept. Mistakes in the text are findings, and only an edit that can't be made is refused. Operations on the level, such as move, also change what goes along. The server keeps nothing."), s.editDraft)
	route(s, op("describe-class", http.MethodPost, "/v1/drafts/classes", "Describe a class of a world file",
		"Lists all that it has, with the class that each thing comes from, and plots its formulas of distance and time.", http.StatusNotFound), s.describeClass)
	route(s, op("import-level", http.MethodPost, "/v1/drafts/levels", "Write a level from Tiled, glTF or Godot into a world file's text",
		"Importing a level of the same name again brings its instances up to date, and keeps what has been edited since."), s.importLevel)
	route(s, op("lay-out", http.MethodPost, "/v1/drafts/layouts", "Lay out a place from a kit's assets, or furnish a room",
		"It does what `kbd generate` does, from the models' names and measurements. The models themselves aren't sent."), s.layOut)
	route(s, op("list-places", http.MethodGet, "/v1/places", "List the places and filters of layouts", "Other words for places are understood too."), s.listPlaces)
	route(s, op("list-examples", http.MethodGet, "/v1/examples", "List the example worlds", "They are built into kbd."), listExamples)
	route(s, op("get-example", http.MethodGet, "/v1/examples/{name}", "Fetch an example world", "Gives its text, comments included."), getExample)
	s.keepaliveRoute()
}

// keepaliveRoute has the worlds of the editor's tabs last only as long as their tabs.
func (s *Server) keepaliveRoute() {
	sweeper := keepalive.New(s.host)
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { sweeper.Run(ctx) })
	s.onClose(func() error { stop(); running.Wait(); return nil })
	op := described(worldOp("keep-world-alive", http.MethodPost, oneWorld+"/keepalive", "Say that an editor still uses its world"),
		"A world whose id is editor-tab- and 32 hexadecimal digits is deleted after five minutes without this. No other world needs it.")
	route(s, op, func(ctx context.Context, in *InWorld) (*struct{}, error) {
		sweeper.Touch(in.ID)
		return nil, hostProblem(in.ID, s.host.Locate(ctx, in.ID))
	})
}

func (s *Server) editDraft(ctx context.Context, in *struct{ Body api.DraftRequest }) (*reply[api.Draft], error) {
	out := api.Draft{Text: in.Body.Text}
	reader := &draftReader{server: s, ctx: ctx}
	d, err := draft.New(draftName, []byte(out.Text))
	if len(in.Body.Edits) > 0 {
		if err == nil {
			d, err = layout.Apply(d, reader.check, convert(in.Body.Edits, func(e api.Edit) draft.Edit {
				return draft.Edit{Op: draft.Op(e.Op), Path: e.Path, Value: e.Value}
			})...)
		}
		if reader.err != nil {
			return nil, reader.err
		} else if err != nil {
			return nil, worldapi.Blame(api.CodeInvalid, err)
		}
		out.Text = string(d.Bytes())
	}
	var problems world.Problems
	if out.Outline, problems, err = reader.check([]byte(out.Text)); err != nil {
		return nil, err
	}
	// Errors come first, so that no number of warnings hides one.
	slices.SortStableFunc(problems, func(a, b world.Problem) int { return rank(a) - rank(b) })
	for _, p := range problems[:min(len(problems), maxFindings)] {
		finding := api.DraftProblem{File: p.Pos.File, Line: p.Pos.Line, Column: p.Pos.Column, Message: p.Message, Warning: p.Warning}
		if d != nil {
			finding.Path = d.PathAt(p.Pos)
		}
		out.Problems = append(out.Problems, finding)
	}
	if d != nil {
		out.Document, err = d.MarshalJSON()
	}
	return answer(out, err)
}

// A draftReader checks the texts that one request's edits lead through. It keeps the last
// answer, which is usually the one that the reply needs.
type draftReader struct {
	server   *Server
	ctx      context.Context
	text     []byte
	outline  *outline.File
	problems world.Problems
	err      error // The server's own failure, which is no fault of the edits.
}

func (r *draftReader) check(text []byte) (*outline.File, world.Problems, error) {
	if r.err == nil && (r.text == nil || !bytes.Equal(text, r.text)) {
		found, err := r.server.review(r.ctx, string(text))
		r.text, r.outline, r.problems, r.err = text, nil, found.Problems, cmp.Or(err, r.ctx.Err())
		if found.Baked != nil {
			r.outline = new(outline.Of(found.Baked))
		}
	}
	return r.outline, r.problems, r.err
}

func rank(p world.Problem) int {
	if p.Warning {
		return 1
	}
	return 0
}

func (s *Server) describeClass(ctx context.Context, in *struct{ Body api.ClassRequest }) (*reply[outline.ClassDescription], error) {
	found, err := s.review(ctx, in.Body.Text)
	if err != nil {
		return nil, err
	}
	if found.Baked == nil {
		return nil, worldapi.Blame(api.CodeInvalid, found.Problems.Err())
	}
	class, err := outline.DescribeClass(found.Baked, in.Body.Class)
	return answer(class, worldapi.Blame(api.CodeNotFound, err))
}

func listExamples(context.Context, *struct{}) (*reply[api.Examples], error) {
	return answer(api.Examples{Examples: example.List()}, nil)
}

func getExample(_ context.Context, in *struct {
	Name string `path:"name" doc:"As the list gives it; a / in it is written %2F" example:"restaurant.yaml"`
},
) (*reply[api.Example], error) {
	found, ok := example.Read(in.Name)
	if !ok {
		return nil, problem(api.CodeNotFound, "there is no example %.200q; /v1/examples lists them", in.Name)
	}
	return answer(found, nil)
}
