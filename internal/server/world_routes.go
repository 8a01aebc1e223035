package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/host"
	"github.com/kbd/kbd/world"
)

const (
	// mostTicks bounds one step, since a world does nothing else meanwhile.
	mostTicks          = 36_000
	defaultPlanTimeout = 5
)

// InWorld is the path of a world's routes. huma needs it exported.
type InWorld struct {
	ID string `path:"id" maxLength:"200" doc:"The world's id"`
}

type worlds struct{ host.Host }

const oneWorld = "/v1/worlds/{id}"

func worldOp(id, method, path, summary string) huma.Operation {
	return huma.Operation{OperationID: id, Method: method, Path: path, Summary: summary, Tags: []string{"worlds"}}
}

func (s *Server) worldRoutes() {
	w := &worlds{}
	s.onClose(w.Close)
	route(s, worldOp("list-worlds", http.MethodGet, "/v1/worlds", "List the live worlds"),
		func(context.Context, *struct{}) (*reply[api.Worlds], error) {
			return answer(api.Worlds{IDs: w.IDs()}, nil)
		})
	route(s, worldOp("put-world", http.MethodPut, oneWorld, "Start a world from a world file, in place of any with that id"), w.put)
	route(s, worldOp("get-world", http.MethodGet, oneWorld, "See how far a world has come"), w.get)
	route(s, worldOp("delete-world", http.MethodDelete, oneWorld, "End a world"),
		func(_ context.Context, in *InWorld) (*struct{}, error) {
			return nil, hostProblem(in.ID, w.Delete(in.ID))
		})
	route(s, worldOp("step-world", http.MethodPost, oneWorld+"/step", "Send commands and let time pass"), w.step)
	route(s, worldOp("list-events", http.MethodGet, oneWorld+"/events", "Read a world's events after a cursor"), w.events)
	route(s, worldOp("plan-in-world", http.MethodPost, oneWorld+"/plans", "Plan in a live world, without changing it"), w.plan)
	route(s, worldOp("plan-in-file", http.MethodPost, "/v1/plans", "Plan in a world that comes with the request"), planInFile)
	s.questionRoutes(w)
	s.snapshotRoutes(w)
}

func hostProblem(id string, err error) error {
	for cause, code := range map[error]api.Code{
		host.ErrNotFound: api.CodeNotFound, host.ErrFull: api.CodeConflict, host.ErrBusy: api.CodeUnavailable,
		host.ErrBroken: api.CodeConflict, host.ErrCursor: api.CodeInvalid, host.ErrExpired: api.CodeExpired,
	} {
		if errors.Is(err, cause) {
			return problem(code, "world %q: %v", id, err)
		}
	}
	return err
}

// ask runs f on a world's own goroutine.
func ask[T any](ctx context.Context, w *worlds, id string, f func(*engine.World, *host.Log) (T, error)) (*reply[T], error) {
	hosted, err := w.Get(id)
	out := &reply[T]{}
	if err == nil {
		err = hosted.Do(ctx, func(state *engine.World) (err error) {
			out.Body, err = f(state, hosted.Log)
			return err
		})
	}
	if err != nil {
		return nil, hostProblem(id, err)
	}
	return out, nil
}

// startWorld loads an uploaded file, baking its assets by the built-in knowledge.
func startWorld(data []byte, options engine.Options) (*engine.World, []api.Fault, error) {
	var baked *affordance.Baked
	var w *engine.World
	file, err := world.Parse("world", data)
	if err == nil {
		baked, err = affordance.Bake(file)
	}
	if err == nil {
		w, err = engine.New(baked.File, options)
	}
	if problems, ok := errors.AsType[world.Problems](err); ok {
		p := problem(api.CodeInvalid, "the world file has mistakes")
		if !bytes.Contains(data, []byte("\n")) && !bytes.HasPrefix(data, []byte("{")) {
			p.Detail += "; it is all one line, so if it came by curl -d, use --data-binary"
		}
		p.Errors = faults(problems)
		return nil, nil, p
	} else if err != nil {
		return nil, nil, err
	}
	return w, faults(baked.Warnings), nil
}

func faults(problems world.Problems) []api.Fault {
	return convert(problems, func(p world.Problem) api.Fault { return api.Fault{Location: p.Pos.String(), Message: p.Message} })
}

func describeWorld(id string, w *engine.World) api.World {
	return api.World{ID: id, Tick: w.Tick(), TickSeconds: w.TickLength().Seconds(), Seed: strconv.FormatUint(w.Seed(), 10)}
}

type putWorld struct {
	InWorld
	Seed    string `query:"seed" default:"0" doc:"The random seed, a whole number"`
	RawBody []byte `contentType:"application/yaml" doc:"A world file, YAML or JSON. It may include std, and no other file."`
}

type putReply struct {
	Status int
	Body   api.World
}

func (w *worlds) put(_ context.Context, in *putWorld) (*putReply, error) {
	seed, err := strconv.ParseUint(in.Seed, 10, 64)
	if err != nil {
		return nil, problem(api.CodeInvalid, "the seed must be a whole number from 0 to %d, not %.50q", uint64(math.MaxUint64), in.Seed)
	}
	state, warnings, err := startWorld(in.RawBody, engine.Options{Seed: seed})
	if err != nil {
		return nil, err
	}
	return w.begin(in.ID, state, warnings)
}

// begin hosts a world, in place of any with that id.
func (w *worlds) begin(id string, state *engine.World, warnings []api.Fault) (*putReply, error) {
	out := &putReply{http.StatusCreated, describeWorld(id, state)}
	hosted, replaced, err := w.Put(id, state)
	if err != nil {
		return nil, hostProblem(id, err)
	}
	if out.Body.Cursor, out.Body.Warnings = hosted.Log.End(), warnings; replaced {
		out.Status = http.StatusOK
	}
	return out, nil
}

func (w *worlds) get(ctx context.Context, in *InWorld) (*reply[api.World], error) {
	return ask(ctx, w, in.ID, func(state *engine.World, log *host.Log) (api.World, error) {
		out := describeWorld(in.ID, state)
		out.Cursor = log.End()
		return out, nil
	})
}

// seconds rounds, so that 0.1 is a whole tick of 100 ms.
func seconds(s float64) time.Duration { return time.Duration(math.Round(s * 1e9)) }

func (w *worlds) step(ctx context.Context, in *struct {
	InWorld
	Body api.StepRequest
},
) (*reply[api.Stepped], error) {
	return ask(ctx, w, in.ID, func(state *engine.World, log *host.Log) (api.Stepped, error) {
		if longest := (mostTicks * state.TickLength()).Seconds(); in.Body.Seconds > longest {
			return api.Stepped{}, problem(api.CodeInvalid, "a step is at most %d ticks, which here is %v seconds", mostTicks, longest)
		}
		out, err := state.Step(seconds(in.Body.Seconds), in.Body.Commands...)
		return api.Stepped{Outcome: out, Cursor: log.Append(out.Events...)}, err
	})
}

type eventsQuery struct {
	InWorld
	After string `query:"after" doc:"A cursor; with none, the log is read from its oldest event"`
	Limit int    `query:"limit" default:"1000" minimum:"1" maximum:"10000"`
}

func (w *worlds) events(_ context.Context, in *eventsQuery) (*reply[api.Events], error) {
	var out api.Events
	hosted, err := w.Get(in.ID)
	if err == nil {
		out.Events, out.Cursor, out.More, err = hosted.Log.After(in.After, in.Limit)
	}
	return answer(out, hostProblem(in.ID, err))
}

// blame makes the engine's refusal, if there is one, the caller's problem.
func blame(code api.Code, err error) error {
	if err == nil {
		return nil
	}
	return problem(code, "%.2000s", err)
}

func plan(ctx context.Context, state *engine.World, r api.PlanRequest) (engine.Plan, error) {
	ctx, cancel := context.WithTimeout(ctx, seconds(cmp.Or(r.TimeoutSeconds, defaultPlanTimeout)))
	defer cancel()
	p, err := state.Plan(ctx, r.PlanRequest)
	return p, blame(api.CodeInvalid, err)
}

func (w *worlds) plan(ctx context.Context, in *struct {
	InWorld
	Body api.PlanRequest
},
) (*reply[engine.Plan], error) {
	return ask(ctx, w, in.ID, func(state *engine.World, _ *host.Log) (engine.Plan, error) { return plan(ctx, state, in.Body) })
}

func planInFile(ctx context.Context, in *struct{ Body api.StatelessPlanRequest }) (*reply[engine.Plan], error) {
	file := []byte(in.Body.World)
	if text := ""; json.Unmarshal(file, &text) == nil {
		file = []byte(text)
	}
	state, _, err := startWorld(file, engine.Options{})
	if err != nil {
		return nil, err
	}
	return answer(plan(ctx, state, in.Body.PlanRequest))
}
