package server

import (
	"bytes"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/worldapi"
)

const gzipType = "application/gzip"

// giving says that an operation answers with a file.
func giving(mediaType, description string, op huma.Operation) huma.Operation {
	op.Responses = map[string]*huma.Response{"200": {
		Description: description,
		Content:     map[string]*huma.MediaType{mediaType: {Schema: &huma.Schema{Type: "string", Format: "binary"}}},
	}}
	return op
}

func (s *Server) saveRoutes(w *worlds) {
	route(s, giving(gzipType, "A saved world", worldOp("get-save", http.MethodGet, oneWorld+"/save", "Save a whole world")), w.save)
	route(s, creating(worldOp("put-save", http.MethodPut, oneWorld+"/save", "Start a world from a save, in place of any with that id",
		http.StatusNotFound, http.StatusPreconditionFailed)), w.restore)
}

type saveReply struct {
	ContentType string `header:"Content-Type"`
	Length      int    `header:"Content-Length" hidden:"true"`
	Body        []byte
}

func (w *worlds) save(ctx context.Context, in *InWorld) (*saveReply, error) {
	saved, err := askWorld(ctx, w, in.ID, func(_ context.Context, state *engine.World) ([]byte, error) {
		var data bytes.Buffer
		err := state.Save(&data)
		return data.Bytes(), err
	})
	if err != nil {
		return nil, err
	}
	return &saveReply{gzipType, len(saved.Body), saved.Body}, nil
}

type putSave struct {
	InWorld
	Once
	IfNew
	WithClock
	WithRenames
	Library string `query:"library" maxLength:"200" doc:"A stored library to open the save under, in place of the rules that it was saved with"`
	DryRun  bool   `query:"dry_run" doc:"Only report how the save would open, with what would be lost among the changes. The cursor is empty."`
	RawBody []byte `contentType:"application/gzip" doc:"A saved world"`
}

func (w *worlds) restore(ctx context.Context, in *putSave) (*putReply, error) {
	if in.Library == "" && (in.AllowLoss || len(in.Rename) > 0) {
		return nil, problem(api.CodeInvalid, "rename and allow_loss need a library")
	}
	state, err := worldapi.Restore(in.RawBody)
	if err != nil {
		return nil, worldapi.Blame(api.CodeInvalid, withCurlHint(in.RawBody, err))
	}
	var changes []engine.Change
	var warnings []api.Fault
	if in.Library != "" {
		if state, changes, warnings, err = w.underLibrary(ctx, state, in); err != nil {
			return nil, err
		}
	}
	out := &putReply{Status: http.StatusOK}
	if in.DryRun {
		out.Body = describeWorld(in.ID, host.StatusOf(state, in.clock()))
	} else {
		how := host.Beginning{Clock: in.clock(), Once: in.of(in.RawBody, in.WithClock, in.WithRenames, in.Library), OnlyNew: in.IfNoneMatch != ""}
		out, err = w.begin(ctx, in.ID, state, how, nil)
	}
	out.Body.Changes, out.Body.Warnings = changes, warnings
	return out, err
}

// underLibrary migrates a save to the stored library that the request names.
func (w *worlds) underLibrary(ctx context.Context, state *engine.World, in *putSave) (*engine.World, []engine.Change, []api.Fault, error) {
	how, err := worldapi.MigrationOptions(engine.Renames{}, in.Rename, in.AllowLoss)
	if err != nil {
		return nil, nil, nil, err
	}
	how.AllowLoss = how.AllowLoss || in.DryRun
	library, err := w.Library(ctx, in.Library)
	if err != nil {
		return nil, nil, nil, libraryProblem(in.Library, err)
	}
	baked, err := w.bake(ctx, in.Library, library.Data)
	var report *engine.MigrationReport
	if err == nil {
		state, report, err = worldapi.Migrate(state, baked.File, how)
	}
	if err != nil {
		return nil, nil, nil, hostProblem(in.ID, fileProblem(nil, err))
	}
	return state, report.Changes, worldapi.Faults(baked.Warnings), nil
}
