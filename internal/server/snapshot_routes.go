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

const saveType = "application/gzip"

func (s *Server) snapshotRoutes(w *worlds) {
	get := worldOp("get-snapshot", http.MethodGet, oneWorld+"/snapshot", "Save a whole world")
	get.Responses = map[string]*huma.Response{"200": {
		Description: "A saved world",
		Content:     map[string]*huma.MediaType{saveType: {Schema: &huma.Schema{Type: "string", Format: "binary"}}},
	}}
	route(s, get, w.save)
	route(s, worldOp("put-snapshot", http.MethodPut, oneWorld+"/snapshot", "Take up a saved world, in place of any with that id"), w.restore)
}

type saveReply struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (w *worlds) save(ctx context.Context, in *InWorld) (*saveReply, error) {
	saved, err := ask(ctx, w, in.ID, func(state *engine.World, _ *host.Log) ([]byte, error) {
		var data bytes.Buffer
		err := state.Save(&data)
		return data.Bytes(), err
	})
	if err != nil {
		return nil, err
	}
	return &saveReply{saveType, saved.Body}, nil
}

type putSnapshot struct {
	InWorld
	RawBody []byte `contentType:"application/gzip" doc:"A saved world"`
}

func (w *worlds) restore(_ context.Context, in *putSnapshot) (*putReply, error) {
	state, err := engine.Restore(bytes.NewReader(in.RawBody), engine.Options{})
	if err != nil {
		return nil, blame(api.CodeInvalid, err)
	}
	return w.begin(in.ID, state, nil)
}
