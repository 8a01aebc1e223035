package server

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/wirejson"
)

// questionRoutes adds the routes that ask a live world about its present state.
func (s *Server) questionRoutes(w *worlds) {
	list := worldOp("list-instances", http.MethodGet, oneWorld+"/instances", "List instances by class, action, family, supply, demand and distance")
	list.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{
		"application/json": {Schema: s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[api.Instances](), true, "")},
	}}}
	route(s, list, w.instances)
	route(s, worldOp("get-instance", http.MethodGet, oneWorld+"/instances/{instance}", "Look at one instance"), w.instance)
	route(s, worldOp("list-actions", http.MethodGet, oneWorld+"/actions", "List an actor's possible, useful or refused actions"), w.actions)
	route(s, readOnly(worldOp("ask-world", http.MethodPost, oneWorld+"/questions", "Ask many questions about actions and instances at once")), w.questions)
	route(s, described(worldOp("get-mind", http.MethodGet, oneWorld+"/instances/{instance}/mind", "See what an agent wants, plans and believes"),
		"It is for debugging, and changes nothing."), w.mind)
	route(s, described(worldOp("list-processes", http.MethodGet, oneWorld+"/processes", "List the processes that are active"),
		"With `instance`, only those that it takes part in."), w.processes)
	route(s, described(worldOp("get-scenario", http.MethodGet, oneWorld+"/scenario", "See where a world's scenario stands"),
		"A world whose file has no scenario gets 404."), w.scenario)
	route(s, described(worldOp("get-report", http.MethodGet, oneWorld+"/report", "See who spent the time on what, which needs went unmet, and what nobody used"),
		"It covers the time since the world was put or forked."),
		func(ctx context.Context, in *InWorld) (*reply[engine.Report], error) {
			return askWorld(ctx, w, in.ID, func(_ context.Context, state *engine.World) (engine.Report, error) { return state.Report() })
		})
}

type instancesQuery struct {
	InWorld
	Class        string            `query:"class" doc:"Only this class and its descendants"`
	Family       string            `query:"family" doc:"Only the present members of this family"`
	Action       string            `query:"action" doc:"Only those with a service for this action"`
	Supplies     string            `query:"supplies" doc:"Only those that make or hand out this class"`
	Demands      string            `query:"demands" doc:"Only those that take this class, as a demand or a tool"`
	In           string            `query:"in" doc:"Only what lies directly in this space or holder"`
	AccessibleTo string            `query:"accessible_to" doc:"Only what this actor can get at"`
	Near         string            `query:"near" doc:"An instance to measure from; the nearest come first"`
	At           []float64         `query:"at" doc:"A point to measure from, as x,y,z"`
	Within       optional[float64] `query:"within" doc:"Only those within so many metres of near or at"`
	Stock        bool              `query:"stock" doc:"Also list the oldest item of each stack of stock"`
	Limit        optional[int]     `query:"limit" doc:"How many to list at most"`
}

// instances writes an api.Instances one instance at a time, since a world may have millions.
func (w *worlds) instances(ctx context.Context, in *instancesQuery) (*huma.StreamResponse, error) {
	out, err := askWorld(ctx, w, in.ID, func(ctx context.Context, state *engine.World) (*spool, error) {
		out, separator := &spool{text: []byte(`{"instances":[`)}, ""
		var failure error
		err := state.EachInstance(engine.InstanceQuery{
			Class: in.Class, Family: in.Family, Action: in.Action, Supplies: in.Supplies, Demands: in.Demands,
			In: in.In, AccessibleTo: in.AccessibleTo, Near: in.Near, At: in.At, Within: in.Within.orNil(), Stock: in.Stock, Limit: in.Limit.orNil(),
		}, func(inst engine.Instance) bool {
			out.text, failure = wirejson.Append(append(out.text, separator...), &inst)
			out.flush()
			separator, failure = ",", cmp.Or(failure, ctx.Err())
			return failure == nil
		})
		out.text = append(out.text, "]}\n"...)
		return out, cmp.Or(worldapi.Blame(api.CodeInvalid, err), failure)
	})
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: out.Body.send}, nil
}

type instancePath struct {
	InWorld
	Instance string `path:"instance" doc:"The instance's id; a # in it is written %23"`
}

func (w *worlds) instance(ctx context.Context, in *instancePath) (*reply[engine.Instance], error) {
	return askWorld(ctx, w, in.ID, func(_ context.Context, state *engine.World) (engine.Instance, error) {
		return worldapi.Instance(state, in.Instance)
	})
}

func (w *worlds) mind(ctx context.Context, in *instancePath) (*reply[engine.Mind], error) {
	return askWorld(ctx, w, in.ID, func(_ context.Context, state *engine.World) (engine.Mind, error) {
		return worldapi.Mind(state, in.Instance)
	})
}

func (w *worlds) processes(ctx context.Context, in *struct {
	InWorld
	Instance string `query:"instance" doc:"Only those that this instance takes part in"`
},
) (*reply[api.Processes], error) {
	return askWorld(ctx, w, in.ID, func(_ context.Context, state *engine.World) (api.Processes, error) {
		return worldapi.Processes(state, in.Instance)
	})
}

func (w *worlds) scenario(ctx context.Context, in *InWorld) (*reply[engine.Scenario], error) {
	return askWorld(ctx, w, in.ID, func(_ context.Context, state *engine.World) (engine.Scenario, error) {
		return worldapi.Scenario(state)
	})
}

type actionsQuery struct {
	InWorld
	Actor   string            `query:"actor" required:"true"`
	Target  string            `query:"target" doc:"What to act on; with none, all that the actor can get at"`
	Within  optional[float64] `query:"within" doc:"With no target, only those within so many metres"`
	Action  string            `query:"action" doc:"Only this action"`
	With    string            `query:"with" doc:"Only with this tool"`
	Useful  bool              `query:"useful" doc:"Only what would change something"`
	Refused bool              `query:"refused" doc:"Also what wouldn't work, and why"`
}

func (w *worlds) actions(ctx context.Context, in *actionsQuery) (*reply[api.Actions], error) {
	return askWorld(ctx, w, in.ID, func(_ context.Context, state *engine.World) (api.Actions, error) {
		return worldapi.Actions(state, engine.ActionQuery{
			Actor: in.Actor, Target: in.Target, Within: in.Within.orNil(), Action: in.Action, With: in.With, Useful: in.Useful, Refused: in.Refused,
		})
	})
}

func (w *worlds) questions(ctx context.Context, in *struct {
	InWorld
	Body api.Questions
},
) (*reply[api.Answers], error) {
	return askWorld(ctx, w, in.ID, func(ctx context.Context, state *engine.World) (api.Answers, error) {
		began := time.Now()
		return worldapi.Ask(state, in.Body, func() error {
			if limit := w.Limits().StepTime; time.Since(began) > limit {
				return problem(api.CodeInvalid, "the answers took longer than %v, which kbd serve --max-step-time sets; ask for fewer at once", limit)
			}
			return ctx.Err()
		})
	})
}
