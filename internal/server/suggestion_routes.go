package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/host"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

type suggestionQuery struct {
	Name    string   `query:"name" required:"true" doc:"An asset's name or path" example:"SM_Prop_Chair_01.fbx"`
	Concept string   `query:"concept" doc:"Take the name to mean this concept"`
	Scene   []string `query:"scene,explode" doc:"The name of an asset nearby; may be repeated"`
	Actions []string `query:"actions,explode" doc:"Verbs to judge, with commas between; by default the generic library's"`
	Goals   []string `query:"goals,explode" doc:"The same, as goals"`
}

func (s *Server) suggestionRoutes() {
	a := &adviser{knowledge: s.knowledge, host: s.host, file: cmp.Or(os.Getenv("KBD_CORRECTIONS"), filepath.Join(s.config.DataDir, "corrections.txt"))}
	op := func(id, method, path, summary string) huma.Operation {
		return huma.Operation{OperationID: id, Method: method, Path: path, Summary: summary, Tags: []string{"suggestions"}, Errors: []int{http.StatusConflict}}
	}
	single := op("get-suggestion", http.MethodGet, "/v1/suggestions", "Suggest what an asset affords and wants")
	single.Middlewares = huma.Middlewares{a.answerBareName}
	route(s, single,
		func(ctx context.Context, in *suggestionQuery) (*reply[suggestionJSON], error) {
			out, err := a.suggest(ctx, api.SuggestionRequest{
				Names: []string{in.Name}, Concept: in.Concept, Scene: in.Scene, Actions: commaList(in.Actions), Goals: commaList(in.Goals),
			})
			if err != nil {
				return nil, err
			}
			return answer(suggestionJSON(out[0]), nil)
		})
	route(s, readOnly(op("list-suggestions", http.MethodPost, "/v1/suggestions", "Suggest for many assets")),
		func(ctx context.Context, in *struct{ Body api.SuggestionRequest }) (*reply[suggestionsJSON], error) {
			return answer(a.suggest(ctx, in.Body))
		})
	route(s, readOnly(op("list-next-objects", http.MethodPost, "/v1/next-objects", "Offer the assets to place after one")),
		func(_ context.Context, in *struct{ Body api.NextObjectsRequest }) (*reply[api.NextObjects], error) {
			return answer(a.next(in.Body))
		})
	route(s, op("list-corrections", http.MethodGet, "/v1/corrections", "List the corrections"),
		func(context.Context, *struct{}) (*reply[api.Corrections], error) {
			corrections, err := a.corrections(s.host.Corrections())
			return answer(api.Corrections{Corrections: convert(corrections, wireCorrection)}, err)
		})
	add := op("add-correction", http.MethodPost, "/v1/corrections", "Overrule a suggestion")
	add.DefaultStatus, add.Errors = http.StatusCreated, append(add.Errors, http.StatusServiceUnavailable)
	route(s, add, func(ctx context.Context, in *struct{ Body api.Correction }) (*reply[api.Correction], error) {
		return answer(a.correct(ctx, in.Body))
	})
	// huma has no way to say of a field that its object may be null.
	concept := s.api.OpenAPI().Components.Schemas.Map()["Suggestion"].Properties["concept"]
	concept.OneOf, concept.Ref = []*huma.Schema{{Ref: concept.Ref}, {Type: "null"}}, ""
}

// answerBareName spares the commonest request huma's reading of the query, which
// parses it three times. Anything else, and any failure, goes the usual way.
func (a *adviser) answerBareName(ctx huma.Context, next func(huma.Context)) {
	escaped, isName := strings.CutPrefix(ctx.URL().RawQuery, "name=")
	if name, err := url.QueryUnescape(escaped); isName && err == nil && name != "" && !strings.ContainsAny(escaped, "&;") {
		if out, err := a.suggest(ctx.Context(), api.SuggestionRequest{Names: []string{name}}); err == nil {
			ctx.SetHeader("Content-Type", "application/json")
			_ = writeJSON(ctx.BodyWriter(), suggestionJSON(out[0])) // It writes itself, and can't fail.
			return
		}
	}
	next(ctx)
}

func commaList(values []string) []string {
	if len(values) == 0 {
		return nil
	}
	list := convert(strings.Split(strings.Join(values, ","), ","), strings.TrimSpace)
	return slices.DeleteFunc(list, func(value string) bool { return value == "" })
}

func convert[From, To any](from []From, f func(From) To) []To {
	to := make([]To, len(from))
	for i, x := range from {
		to[i] = f(x)
	}
	return to
}

// An adviser keeps one Suggester, with its caches, while the knowledge and the corrections stay the same.
type adviser struct {
	knowledge *knowledge
	host      *host.Host
	file      string

	// correcting is held while the store is waited for, so that suggestions go on meanwhile.
	correcting sync.Mutex

	mu        sync.Mutex
	graph     *kb.Graph
	read      fileStamp  // of the file that applied came from
	stored    [][]string // the host's corrections among them
	applied   []affordance.Correction
	suggester *affordance.Suggester
}

// corrections reads the file afresh, since people and the command line write to it too,
// and adds those of the store, which all nodes share.
func (a *adviser) corrections(stored [][]string) ([]affordance.Correction, error) {
	corrections, err := affordance.LoadCorrections(a.file)
	for _, fields := range stored {
		c, mistake := affordance.NewCorrection(fields...)
		corrections, err = append(corrections, c), cmp.Or(err, mistake)
	}
	return corrections, brokenCorrections(err)
}

// brokenCorrections tells the caller of mistakes in the file, which no retry will mend.
func brokenCorrections(err error) error {
	problems, ok := errors.AsType[world.Problems](err)
	if !ok {
		return err
	}
	p := problem(api.CodeConflict, "the server's corrections have mistakes, and have to be mended first")
	for _, mistake := range problems {
		mistake.Pos.File = filepath.Base(mistake.Pos.File)
		p.Errors = append(p.Errors, api.Fault{Location: mistake.Pos.String(), Message: mistake.Message})
	}
	return p
}

// with calls f with the current Suggester, whose knowledge stays open meanwhile.
func (a *adviser) with(f func(*affordance.Suggester) error) error {
	graph, release := a.knowledge.acquire()
	defer release()
	s, err := a.current(graph)
	if err != nil {
		return err
	}
	if err = f(s); errors.Is(err, affordance.ErrUnknownConcept) {
		return problem(api.CodeInvalid, "%.500s", err)
	}
	return err
}

func (a *adviser) current(graph *kb.Graph) (*affordance.Suggester, error) {
	now, stored := stampOf(a.file), a.host.Corrections()
	a.mu.Lock()
	defer a.mu.Unlock()
	// The host replaces its list, and never changes it.
	sameStored := len(stored) == len(a.stored) && (len(stored) == 0 || &stored[0] == &a.stored[0])
	if graph == a.graph && now == a.read && now.settled && sameStored {
		return a.suggester, nil
	}
	corrections, err := a.corrections(stored)
	if err != nil {
		return nil, err
	}
	if graph != a.graph || !slices.EqualFunc(corrections, a.applied, affordance.Correction.Equal) {
		s, err := affordance.New(graph, world.Std(), affordance.Options{Corrections: corrections})
		if err != nil {
			return nil, brokenCorrections(err)
		}
		a.graph, a.applied, a.suggester = graph, corrections, s
	}
	a.read, a.stored = now, stored
	return a.suggester, nil
}

func (a *adviser) suggest(ctx context.Context, in api.SuggestionRequest) (suggestionsJSON, error) {
	out := make(suggestionsJSON, len(in.Names))
	return out, a.with(func(s *affordance.Suggester) error {
		for i, name := range in.Names {
			got, err := s.Suggest(affordance.Query{Name: name, Concept: in.Concept, Scene: in.Scene, Actions: in.Actions, Goals: in.Goals})
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			out[i] = got
		}
		return nil
	})
}

func (a *adviser) next(in api.NextObjectsRequest) (out api.NextObjects, err error) {
	err = a.with(func(s *affordance.Suggester) error {
		next, err := s.Next(affordance.NextQuery{Name: in.Name, Concept: in.Concept, Without: in.Without, Assets: in.Assets, Limit: in.Limit})
		wire := func(c affordance.Candidate) api.NextObject { return api.NextObject(c) }
		out = api.NextObjects{ByKind: convert(next.ByKind, wire), ByRelation: convert(next.ByRelation, wire)}
		return err
	})
	return out, err
}

// correct saves a correction if it can be applied.
func (a *adviser) correct(ctx context.Context, in api.Correction) (api.Correction, error) {
	graph, release := a.knowledge.acquire()
	defer release()
	a.correcting.Lock()
	defer a.correcting.Unlock()
	if _, err := a.current(graph); err != nil {
		return in, err
	}
	a.mu.Lock()
	applied := a.applied
	a.mu.Unlock()
	c, err := affordance.NewCorrection(in.Fields...)
	if err == nil {
		_, err = affordance.New(graph, world.Std(), affordance.Options{Corrections: append(slices.Clip(applied), c)})
	}
	switch {
	case err != nil:
		return in, problem(api.CodeInvalid, "%.500s", err)
	case a.host.Shared():
		return wireCorrection(c), refusalOf("", a.host.AddCorrection(ctx, c.Fields()))
	}
	return wireCorrection(c), brokenCorrections(affordance.AppendCorrection(a.file, c))
}

func wireCorrection(c affordance.Correction) api.Correction {
	return api.Correction{Fields: c.Fields()}
}
