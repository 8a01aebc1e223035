package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/lookup"
	"github.com/kbd/kbd/kb"
)

type conceptInput struct {
	ID string `path:"id" doc:"A concept's id, or a word for its first sense" example:"chair.n.01"`
}

type relativesInput struct {
	ID string `path:"id" doc:"A concept's id, or a word for its first sense" example:"chair.n.01"`
	api.Page
}

func (s *Server) knowledgeRoutes() {
	lookupRoute(s, "search-words", "/v1/words", "Search by word or by prefix",
		func(_ context.Context, g *kb.Graph, q api.WordQuery) (api.Words, error) { return lookup.Words(g, q) })
	lookupRoute(s, "get-concept", "/v1/concepts/{id}", "Describe a concept",
		func(_ context.Context, g *kb.Graph, in conceptInput) (api.Concept, error) {
			return lookup.Concept(g, in.ID)
		})
	for _, walk := range lookup.Walks {
		lookupRoute(s, "list-"+string(walk.Kinship), "/v1/concepts/{id}/"+string(walk.Kinship), walk.Summary,
			func(_ context.Context, g *kb.Graph, in relativesInput) (api.Relatives, error) {
				return walk.Relatives(g, in.ID, in.Page)
			})
	}
	lookupRoute(s, "list-edges", "/v1/edges", "Find edges by start, relation and end",
		func(_ context.Context, g *kb.Graph, q api.EdgeQuery) (api.Edges, error) { return lookup.Edges(g, q) })
	lookupRoute(s, "find-path", "/v1/paths", "Find a shortest chain of edges between two words or concepts", lookup.Path)
	lookupRoute(s, "list-sources", "/v1/sources", "List the sources of knowledge",
		func(_ context.Context, g *kb.Graph, _ struct{}) (api.Sources, error) {
			return lookup.Sources(g.Sources()), nil
		})
}

// lookupRoute adds a route that reads the current knowledge.
func lookupRoute[In, Out any](s *Server, id, path, summary string, ask func(context.Context, *kb.Graph, In) (Out, error)) {
	op := huma.Operation{OperationID: id, Method: http.MethodGet, Path: path, Summary: summary, Tags: []string{"knowledge"}}
	if id == "list-edges" || id == "find-path" { // Their queries name things that may not exist.
		op.Errors = []int{http.StatusNotFound}
	}
	route(s, op, func(ctx context.Context, in *In) (*reply[Out], error) {
		g, release := s.knowledge.acquire()
		defer release()
		return answer(ask(ctx, g, *in))
	})
}
