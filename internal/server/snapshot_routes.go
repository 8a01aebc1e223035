package server

import (
	"bytes"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/host"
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

func (s *Server) snapshotRoutes(w *worlds) {
	route(s, giving(gzipType, "A saved world", worldOp("get-snapshot", http.MethodGet, oneWorld+"/snapshot", "Save a whole world")), w.save)
	route(s, worldOp("put-snapshot", http.MethodPut, oneWorld+"/snapshot", "Take up a saved world, in place of any with that id", http.StatusNotFound, http.StatusConflict), w.restore)
}

type saveReply struct {
	ContentType string `header:"Content-Type"`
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
	return &saveReply{gzipType, saved.Body}, nil
}

type putSnapshot struct {
	InWorld
	WithClock
	WithRenames
	Library string `query:"library" maxLength:"200" doc:"A stored library to open the save under, in place of the rules that it was saved with"`
	RawBody []byte `contentType:"application/gzip" doc:"A saved world"`
}

func (w *worlds) restore(ctx context.Context, in *putSnapshot) (*putReply, error) {
	if in.Library == "" && (in.AllowLoss || len(in.Rename) > 0) {
		return nil, problem(api.CodeInvalid, "rename and allow_loss need a library")
	}
	state, err := engine.Restore(bytes.NewReader(in.RawBody), engine.Options{})
	if err != nil {
		return nil, blame(api.CodeInvalid, err)
	}
	if in.Library == "" {
		return w.begin(ctx, in.ID, state, in.clock(), nil)
	}
	how, err := in.migration(engine.Renames{})
	if err != nil {
		return nil, err
	}
	library, err := w.Library(ctx, in.Library)
	if err != nil {
		return nil, libraryProblem(in.Library, err)
	}
	baked, err := w.bake(ctx, in.Library, library.Data)
	var report *engine.MigrationReport
	if err == nil {
		state, report, err = host.Carry(state, baked.File, how)
	}
	if err != nil {
		return nil, hostProblem(in.ID, fileProblem(library.Data, err))
	}
	out, err := w.begin(ctx, in.ID, state, in.clock(), faults(baked.Warnings))
	out.Body.Changes = report.Changes
	return out, err
}
