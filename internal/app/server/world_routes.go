package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/world"
)

// InWorld is the path of a world's routes. huma needs it exported.
type InWorld struct {
	ID string `path:"id" maxLength:"200" doc:"The world's id"`
}

// Once is the header of the requests that mustn't be applied twice. huma needs it exported.
type Once struct {
	Key string `header:"Idempotency-Key" maxLength:"255" doc:"Any text that is new for each request. Sent again with the same request, it gets the first answer and changes nothing."`
}

// of takes all that a request asks.
func (o Once) of(request ...any) host.Once { return host.Once{Key: o.Key, Request: request} }

// IfNew is the condition on starting a world. huma needs it exported.
type IfNew struct {
	IfNoneMatch string `header:"If-None-Match" enum:"*" doc:"With *, only if there is no such world"`
}

// WithClock is the query of the routes that start a world. huma needs it exported.
type WithClock struct {
	Clock  api.Clock `query:"clock" enum:"game,server" default:"game" doc:"Whether time passes by the game's steps or by the server's clock"`
	Speed  float64   `query:"speed" default:"1" minimum:"0.001" maximum:"1000" doc:"The world's seconds for each of the server's"`
	Paused bool      `query:"paused" doc:"Start with time standing still"`
}

func (q WithClock) clock() host.Clock {
	return host.Clock{Server: q.Clock == api.ClockServer, Speed: q.Speed, Paused: q.Paused}
}

type worlds struct {
	*host.Host
	adviser *adviser
}

const oneWorld = "/v1/worlds/{id}"

func worldOp(id, method, path, summary string, statuses ...int) huma.Operation {
	return huma.Operation{OperationID: id, Method: method, Path: path, Summary: summary, Tags: []string{"worlds"}, Errors: statuses}
}

func described(op huma.Operation, description string) huma.Operation {
	op.Description = description
	return op
}

func (s *Server) worldRoutes() {
	w := s.worlds
	route(s, worldOp("list-worlds", http.MethodGet, "/v1/worlds", "List the live worlds", http.StatusServiceUnavailable),
		func(ctx context.Context, _ *struct{}) (*reply[api.Worlds], error) {
			ids, err := w.IDs(ctx)
			return answer(api.Worlds{IDs: ids}, refusalOf("", err))
		})
	route(s, creating(worldOp("put-world", http.MethodPut, oneWorld, "Start a world from a world file, in place of any with that id", http.StatusPreconditionFailed)), w.put)
	route(s, worldOp("get-world", http.MethodGet, oneWorld, "See how far a world has come", http.StatusConflict),
		func(ctx context.Context, in *InWorld) (*reply[api.World], error) {
			status, err := w.Status(ctx, in.ID)
			return answer(describeWorld(in.ID, status), hostProblem(in.ID, err))
		})
	route(s, worldOp("delete-world", http.MethodDelete, oneWorld, "End a world"),
		func(ctx context.Context, in *InWorld) (*struct{}, error) {
			return nil, hostProblem(in.ID, w.Delete(ctx, in.ID))
		})
	route(s, worldOp(stepWorld, http.MethodPost, oneWorld+"/step", "Send commands and let time pass", http.StatusConflict, http.StatusGone, http.StatusPreconditionFailed), w.step)
	route(s, described(worldOp("set-clock", http.MethodPut, oneWorld+"/clock", "Pause a world, or change who keeps its time and how fast", http.StatusNotFound),
		"What the body leaves out stays as it is. A step may have seconds only while the game keeps the time and the world isn't paused."), w.setClock)
	fork := described(worldOp("fork-world", http.MethodPost, oneWorld+"/forks", "Start a copy of a world", http.StatusConflict),
		"The copy has the same state, clock and chance, and an event log of its own. Its id mustn't be in use.")
	fork.DefaultStatus = http.StatusCreated
	route(s, fork, w.fork)
	route(s, readOnly(worldOp("plan-in-world", http.MethodPost, oneWorld+"/plans", "Plan in a live world, without changing it")), w.plan)
	route(s, readOnly(worldOp("plan-in-file", http.MethodPost, "/v1/plans", "Plan in a world that comes with the request", http.StatusServiceUnavailable)), w.planInFile)
	s.questionRoutes(w)
	s.saveRoutes(w)
	s.libraryRoutes(w)
	s.storeRoutes(w)
}

// askWorld runs f on a world's own goroutine. f mustn't change the world.
func askWorld[T any](ctx context.Context, w *worlds, id string, f func(context.Context, *engine.World) (T, error)) (*reply[T], error) {
	out := &reply[T]{}
	err := w.View(ctx, id, func(ctx context.Context, state *engine.World) (err error) {
		out.Body, err = f(ctx, state)
		return err
	})
	if err != nil {
		return nil, hostProblem(id, err)
	}
	return out, nil
}

// bake reads an uploaded file, and bakes its assets.
func (w *worlds) bake(ctx context.Context, name string, data []byte) (*affordance.Baked, error) {
	file, err := w.Parse(ctx, name, data)
	if err != nil {
		return nil, err
	}
	return w.adviser.bake(file)
}

// fileProblem words the mistakes of an uploaded file, and passes other errors on.
// body is that of the request, if the file came that way.
func fileProblem(body []byte, err error) error {
	problems, ok := errors.AsType[world.Problems](err)
	if !ok {
		return err
	}
	p := worldapi.Mistakes(problems)
	if bytes.HasPrefix(body, []byte(gzipMagic)) {
		p.Detail += "; it is compressed, so if it is a save, put it to the world's /save"
	} else if len(body) > 0 && !bytes.Contains(body, []byte("\n")) && !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		p.Detail += "; it is all one line, so if it came by curl -d, use --data-binary"
	}
	return p
}

// load starts a file. body is as for fileProblem.
func (w *worlds) load(ctx context.Context, data, body []byte, options engine.Options) (*engine.World, []api.Fault, error) {
	baked, err := w.bake(ctx, "world", data)
	if err != nil {
		return nil, nil, refusalOf("", fileProblem(body, err))
	}
	options.Cache = worldapi.RuleCache
	state, err := engine.New(baked.File, options)
	return state, worldapi.Faults(baked.Warnings), fileProblem(body, err)
}

func describeWorld(id string, s host.Status) api.World {
	out := s.World
	out.ID, out.Paused, out.Speed = id, s.Clock.Paused, cmp.Or(s.Clock.Speed, 1)
	if s.Clock.Server {
		out.Clock = api.ClockServer
	}
	if s.Notice != "" {
		out.Warnings = []api.Fault{{Message: s.Notice}}
	}
	return out
}

type putWorld struct {
	InWorld
	Once
	IfNew
	WithClock
	Seed    string `query:"seed" default:"0" doc:"The random seed, a whole number"`
	RawBody []byte `contentType:"application/yaml" doc:"A world file, YAML or JSON. It may include std and stored libraries, and no other file."`
}

type putReply struct {
	Status int
	Body   api.World
}

func (w *worlds) put(ctx context.Context, in *putWorld) (*putReply, error) {
	seed, err := worldapi.Seed(in.Seed)
	if err != nil {
		return nil, err
	}
	state, warnings, err := w.load(ctx, in.RawBody, in.RawBody, engine.Options{Seed: seed})
	if err != nil {
		return nil, err
	}
	how := host.Beginning{Clock: in.clock(), Once: in.of(in.RawBody, in.WithClock, seed), OnlyNew: in.IfNoneMatch != ""}
	return w.begin(ctx, in.ID, state, how, warnings)
}

// begin hosts a world, in place of any with that id.
func (w *worlds) begin(ctx context.Context, id string, state *engine.World, how host.Beginning, warnings []api.Fault) (*putReply, error) {
	status, replaced, err := w.Put(ctx, id, state, how)
	out := &putReply{createdOr(!replaced), describeWorld(id, status)}
	out.Body.Warnings = warnings
	return out, hostProblem(id, err)
}

// creating says that an operation answers 201 in place of 200 for what is new.
func creating(op huma.Operation) huma.Operation {
	op.Responses = map[string]*huma.Response{"201": {Description: "It is new, and has replaced nothing"}}
	return op
}

func createdOr(created bool) int {
	if created {
		return http.StatusCreated
	}
	return http.StatusOK
}

func (w *worlds) step(ctx context.Context, in *struct {
	InWorld
	Once
	Body api.StepRequest
},
) (*reply[api.Stepped], error) {
	out, err := w.Step(ctx, in.ID, host.Step{Seconds: in.Body.Seconds, Commands: in.Body.Commands, Key: in.Key, After: in.Body.AfterTick, Bake: w.adviser.bake})
	return answer(api.Stepped(out), hostProblem(in.ID, err))
}

func (w *worlds) setClock(ctx context.Context, in *struct {
	InWorld
	Once
	Body api.ClockChange
},
) (*reply[api.World], error) {
	status, err := w.SetClock(ctx, in.ID, in.of(in.Body), func(c *host.Clock) {
		if in.Body.Clock != "" {
			c.Server = in.Body.Clock == api.ClockServer
		}
		c.Paused, c.Speed = *cmp.Or(in.Body.Paused, &c.Paused), cmp.Or(in.Body.Speed, c.Speed)
	})
	return answer(describeWorld(in.ID, status), hostProblem(in.ID, err))
}

func (w *worlds) fork(ctx context.Context, in *struct {
	InWorld
	Once
	Body api.ForkRequest
},
) (*reply[api.World], error) {
	status, err := w.Fork(ctx, in.ID, in.Body.ID, in.Key)
	return answer(describeWorld(in.Body.ID, status), hostProblem(in.ID, err))
}

func (w *worlds) search(ctx context.Context, state *engine.World, r api.PlanRequest) (engine.Plan, error) {
	ctx, cancel := context.WithTimeout(ctx, worldapi.PlanTime(r))
	defer cancel()
	plan, err := w.Plan(ctx, state, r.PlanRequest)
	return plan, refusalOf("", err)
}

func (w *worlds) plan(ctx context.Context, in *struct {
	InWorld
	Body api.PlanRequest
},
) (*reply[engine.Plan], error) {
	r := in.Body
	return askWorld(ctx, w, in.ID, func(ctx context.Context, state *engine.World) (engine.Plan, error) { return w.search(ctx, state, r) })
}

func (w *worlds) planInFile(ctx context.Context, in *struct{ Body api.PlanInFileRequest }) (*reply[engine.Plan], error) {
	state, _, err := w.load(ctx, worldapi.FileText(in.Body.World), nil, engine.Options{})
	if err != nil {
		return nil, err
	}
	return answer(w.search(ctx, state, in.Body.PlanRequest))
}
