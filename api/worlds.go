package api

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"sync"

	"github.com/kbd/kbd/engine"
)

// World says how far a live world has come.
type World struct {
	ID          string  `json:"id"`
	Tick        int64   `json:"tick" doc:"How many ticks have passed"`
	TickSeconds float64 `json:"tick_seconds" doc:"The length of one tick"`
	Seed        string  `json:"seed"`
	Cursor      string  `json:"cursor" doc:"The place after its last event"`
	Causality   float64 `json:"causality" doc:"How far the results of context events may stray; at 0 they don't"`

	TimeOfDay  *engine.Clock `json:"time_of_day,omitempty" doc:"The game's clock at that tick, in a world that has a day"`
	DaySeconds float64       `json:"day_seconds,omitempty" doc:"How many of the world's seconds a day takes"`

	Clock  Clock   `json:"clock" enum:"game,server" doc:"Whether time passes by the game's steps or by the server's clock"`
	Paused bool    `json:"paused" doc:"Whether time stands still"`
	Speed  float64 `json:"speed" doc:"The world's seconds for each of the server's"`

	Warnings []Fault `json:"warnings" doc:"After a PUT, those about the file. Otherwise why the event log has started afresh, if nobody asked for that."`
	// Changes come only from a migration.
	Changes []engine.Change `json:"changes,omitzero" doc:"What a migration did, or would do"`
}

// A Clock is what makes a world's time pass.
type Clock string

// A world starts with the game's clock, unless it is told otherwise.
const (
	ClockGame   Clock = "game"
	ClockServer Clock = "server"
)

// ClockChange changes what it has, and leaves the rest.
type ClockChange struct {
	Clock  Clock   `json:"clock,omitempty" enum:"game,server" doc:"Whether time passes by the game's steps or by the server's clock"`
	Paused *bool   `json:"paused,omitempty" doc:"Whether time stands still"`
	Speed  float64 `json:"speed,omitempty" minimum:"0.001" maximum:"1000" doc:"The world's seconds for each of the server's"`
}

// ForkRequest asks for a copy of a world.
type ForkRequest struct {
	ID string `json:"id" minLength:"1" maxLength:"200" doc:"The copy's id"`
}

// Worlds lists the live worlds.
type Worlds struct {
	IDs []string `json:"ids"`
}

// StepRequest is the one call that a game makes each frame.
type StepRequest struct {
	Seconds  float64          `json:"seconds,omitempty" minimum:"0" doc:"The time to pass, after the commands"`
	Commands []engine.Command `json:"commands,omitempty" maxItems:"10000"`
	// AfterTick is filled in by a [Client] that repeats calls.
	AfterTick *int64 `json:"after_tick,omitempty" minimum:"0" doc:"The tick that the step follows. If the world is at another, the step is refused."`
}

// Stepped is what a step brought.
type Stepped struct {
	engine.StepResult
	Cursor   string `json:"cursor" doc:"The place after these events"`
	Repeated bool   `json:"repeated,omitempty" doc:"The step had been applied before under its Idempotency-Key, and this is what it brought then"`
}

// PlanRequest asks for a plan in a live world.
type PlanRequest struct {
	engine.PlanRequest
	TimeoutSeconds float64 `json:"timeout_seconds,omitempty" minimum:"0" maximum:"60" doc:"When to give up; 5 by default"`
}

// PlanInFileRequest asks for a plan in a world that comes with the request.
type PlanInFileRequest struct {
	World json.RawMessage `json:"world" doc:"A world file: as an object, or its text as a string"`
	PlanRequest
}

func worldPath(id string) string { return "/v1/worlds/" + url.PathEscape(id) }

func send[T any](ctx context.Context, c *Client, method, path string, query url.Values, in any) (T, error) {
	var out T
	err := c.call(ctx, method, path, query, in, &out)
	return out, err
}

// WorldOptions say how a live world starts. The zero value leaves time to the game's steps.
type WorldOptions struct {
	// Seed is for whatever the world leaves to chance. A save has its own.
	Seed  uint64
	Clock Clock
	// Speed is the world's seconds for each of the server's. With 0 it is 1.
	Speed  float64
	Paused bool
	// OnlyNew refuses an id that is in use, with [CodeStale].
	OnlyNew bool
}

// put sends a file that starts a world, with the options that both kinds of file take.
func (c *Client) put(ctx context.Context, path string, query url.Values, file []byte, options WorldOptions) (World, error) {
	if options.Clock != "" {
		query.Set("clock", string(options.Clock))
	}
	if options.Speed != 0 {
		query.Set("speed", strconv.FormatFloat(options.Speed, 'f', -1, 64))
	}
	if options.Paused {
		query.Set("paused", "true")
	}
	req, err := c.request(ctx, http.MethodPut, path, query, file)
	if err != nil {
		return World{}, err
	}
	if options.OnlyNew {
		req.Header.Set("If-None-Match", "*")
	}
	var out World
	err = c.do(req, &out)
	return out, err
}

// PutWorld starts a world from a world file, in place of any with that id.
func (c *Client) PutWorld(ctx context.Context, id string, file []byte, options WorldOptions) (World, error) {
	return c.put(ctx, worldPath(id), url.Values{"seed": {strconv.FormatUint(options.Seed, 10)}}, file, options)
}

// Save saves a live world, as [engine.World.Save] does.
func (c *Client) Save(ctx context.Context, id string) ([]byte, error) {
	return get[[]byte](ctx, c, worldPath(id)+"/save", nil)
}

// PutSave starts a world from a save, in place of any with that id. Its event log
// starts afresh. For newer rules than it was saved with, go on with [Client.Migrate].
func (c *Client) PutSave(ctx context.Context, id string, save []byte, options WorldOptions) (World, error) {
	return c.put(ctx, worldPath(id)+"/save", url.Values{}, save, options)
}

// World looks a live world up.
func (c *Client) World(ctx context.Context, id string) (World, error) {
	return get[World](ctx, c, worldPath(id), nil)
}

// Worlds lists the live worlds.
func (c *Client) Worlds(ctx context.Context) (Worlds, error) {
	return get[Worlds](ctx, c, "/v1/worlds", nil)
}

// DeleteWorld ends a world.
func (c *Client) DeleteWorld(ctx context.Context, id string) error {
	lastTicks.Delete(c.URL + worldPath(id))
	return c.call(ctx, http.MethodDelete, worldPath(id), nil, nil, nil)
}

// lastTicks has, by a world's URL, the tick of the last step that this process took in it.
var lastTicks sync.Map

// Step sends a world commands and lets time pass. With RetryFor and no key of the caller's, the step
// names the last tick that the client saw. So it isn't applied again even if the world has forgotten its key.
func (c *Client) Step(ctx context.Context, id string, r StepRequest) (out Stepped, err error) {
	path := worldPath(id) + "/step"
	if c.RetryFor == 0 || r.AfterTick != nil || ctx.Value(idempotencyKey{}) != nil {
		return send[Stepped](ctx, c, http.MethodPost, path, nil, r)
	}
	if tick, ok := lastTicks.Load(c.URL + worldPath(id)); ok {
		r.AfterTick = new(tick.(int64))
	}
	attempts := 0
	ctx = httptrace.WithClientTrace(WithIdempotencyKey(ctx, rand.Text()), &httptrace.ClientTrace{GetConn: func(string) { attempts++ }})
	out, err = send[Stepped](ctx, c, http.MethodPost, path, nil, r)
	// Another client has stepped or replaced the world, so this step can't have been applied yet.
	if p, ok := errors.AsType[*Problem](err); ok && r.AfterTick != nil && (p.Code == CodeStale || p.Code == CodeExpired && attempts == 1) {
		r.AfterTick = nil
		out, err = send[Stepped](ctx, c, http.MethodPost, path, nil, r)
	}
	if err == nil {
		lastTicks.Store(c.URL+worldPath(id), out.Tick)
	}
	return out, err
}

// SetClock pauses a world, or changes who keeps its time and how fast.
func (c *Client) SetClock(ctx context.Context, id string, change ClockChange) (World, error) {
	return send[World](ctx, c, http.MethodPut, worldPath(id)+"/clock", nil, change)
}

// Fork starts a copy of a world, under an id that isn't in use.
func (c *Client) Fork(ctx context.Context, id, copyID string) (World, error) {
	return send[World](ctx, c, http.MethodPost, worldPath(id)+"/forks", nil, ForkRequest{copyID})
}

// Plan plans in a live world, without changing it.
func (c *Client) Plan(ctx context.Context, id string, r PlanRequest) (engine.Plan, error) {
	return send[engine.Plan](ctx, c, http.MethodPost, worldPath(id)+"/plans", nil, r)
}

// PlanInFile plans in a world file, which the server doesn't keep.
func (c *Client) PlanInFile(ctx context.Context, file []byte, r PlanRequest) (engine.Plan, error) {
	text, err := json.Marshal(string(file))
	if err != nil {
		return engine.Plan{}, err
	}
	return send[engine.Plan](ctx, c, http.MethodPost, "/v1/plans", nil, PlanInFileRequest{text, r})
}
