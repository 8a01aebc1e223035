package server

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/assetlist"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/memory"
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
	a := s.adviser
	op := func(id, method, path, summary string) huma.Operation {
		return huma.Operation{OperationID: id, Method: method, Path: path, Summary: summary, Tags: []string{"suggestions"}, Errors: []int{http.StatusConflict}}
	}
	route(s, op("get-suggestion", http.MethodGet, "/v1/suggestions", "Suggest what an asset affords and wants"),
		func(ctx context.Context, in *suggestionQuery) (*reply[api.Suggestion], error) {
			out, err := a.suggest(ctx, api.SuggestionRequest{
				Names: []string{in.Name}, Concept: in.Concept, Scene: in.Scene, Actions: commaList(in.Actions), Goals: commaList(in.Goals),
			})
			if err != nil {
				return nil, err
			}
			return answer(out.Results[0], nil)
		})
	route(s, readOnly(op("list-suggestions", http.MethodPost, "/v1/suggestions", "Suggest for many assets")),
		func(ctx context.Context, in *struct{ Body api.SuggestionRequest }) (*reply[api.Suggestions], error) {
			return answer(a.suggest(ctx, in.Body))
		})
	route(s, readOnly(op("list-next-objects", http.MethodPost, "/v1/next-objects", "Offer the assets to place after one")),
		func(ctx context.Context, in *struct{ Body api.NextObjectsRequest }) (*reply[api.NextObjects], error) {
			return answer(a.next(ctx, in.Body))
		})
	route(s, readOnly(described(op("read-asset-list", http.MethodPost, "/v1/asset-lists", "Read the names in a list or a table"),
		"It is read as `kbd suggest --file` reads it.")),
		func(_ context.Context, in *struct{ Body api.AssetListRequest }) (*reply[api.AssetList], error) {
			names, err := assetlist.Parse("the list", []byte(in.Body.Text), in.Body.Column)
			return answer(api.AssetList{Names: names}, worldapi.Blame(api.CodeInvalid, err))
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
	withdraw := described(op("withdraw-corrections", http.MethodDelete, "/v1/corrections", "Withdraw the corrections about a subject"),
		"The answer lists those that were withdrawn. Running worlds stay as they are.")
	withdraw.Errors = append(withdraw.Errors, http.StatusNotFound, http.StatusServiceUnavailable)
	route(s, withdraw, func(ctx context.Context, in *struct {
		Fields []string `query:"fields,explode" required:"true" minItems:"2" doc:"A correction's fields, one for each repetition; its answer may be left out"`
	},
	) (*reply[api.Corrections], error) {
		withdrawn, err := a.withdraw(ctx, in.Fields)
		return answer(api.Corrections{Corrections: convert(withdrawn, wireCorrection)}, err)
	})
	// huma has no way to say of a field that its object may be null.
	concept := s.api.OpenAPI().Components.Schemas.Map()["Suggestion"].Properties["concept"]
	concept.OneOf, concept.Ref = []*huma.Schema{{Ref: concept.Ref}, {Type: "null"}}, ""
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

// inWorld calls f with a Suggester for the world file in a request, or for std if the text is empty.
// The file may have mistakes, as one that is being edited does, if its knowledge has none.
func (a *adviser) inWorld(ctx context.Context, text string, f func(*affordance.Suggester, *world.File) error) error {
	library := world.Std()
	if text != "" {
		file, err := a.host.Parse(ctx, draftName, []byte(text))
		if file == nil {
			return refusalOf("", fileProblem(nil, err))
		}
		library = file.WithStd()
	}
	return fileProblem(nil, a.with(library, func(s *affordance.Suggester) error { return f(s, library) }))
}

func (a *adviser) suggest(ctx context.Context, in api.SuggestionRequest) (out api.Suggestions, err error) {
	err = a.inWorld(ctx, in.World, func(s *affordance.Suggester, library *world.File) error {
		if in.World != "" {
			in.Scene, out.OwnCorrections = append(in.Scene, affordance.SceneOf(library)...), library.Corrections != nil
		}
		var gauge memory.Gauge
		for _, name := range in.Names {
			got, err := s.Suggest(affordance.Query{Name: name, Concept: in.Concept, Scene: in.Scene, Actions: in.Actions, Goals: in.Goals})
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			gauge.Add(len(name) + 500*(1+len(got.Affordances)+len(got.Goals))) // With their JSON.
			out.Results = append(out.Results, wireSuggestion(got))
		}
		return nil
	})
	return out, err
}

func wireSuggestion(s affordance.Suggestion) api.Suggestion {
	return api.Suggestion{
		Name: s.Name, Kind: string(s.Kind), Concept: (*api.SuggestedSense)(s.Concept), Traits: (*api.SuggestedTraits)(s.Traits),
		Affordances: convert(s.Affordances, func(a affordance.Affordance) api.SuggestedAffordance {
			return api.SuggestedAffordance{Action: a.Action, Judgement: api.Judgement(a.Judgement)}
		}),
		Goals: convert(s.Goals, func(g affordance.Goal) api.SuggestedGoal {
			return api.SuggestedGoal{Goal: g.Goal, Judgement: api.Judgement(g.Judgement)}
		}),
		Alternatives: convert(s.Alternatives, func(sense affordance.Sense) api.SuggestedSense { return api.SuggestedSense(sense) }),
		Corrections:  convert(s.Corrections, wireCorrection),
	}
}

func (a *adviser) next(ctx context.Context, in api.NextObjectsRequest) (out api.NextObjects, err error) {
	err = a.inWorld(ctx, in.World, func(s *affordance.Suggester, _ *world.File) error {
		next, err := s.Next(affordance.NextQuery{Name: in.Name, Concept: in.Concept, Without: in.Without, Assets: in.Assets, Limit: in.Limit})
		wire := func(c affordance.Candidate) api.NextObject { return api.NextObject(c) }
		out = api.NextObjects{ByKind: convert(next.ByKind, wire), ByRelation: convert(next.ByRelation, wire)}
		return err
	})
	return out, err
}
