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

// ClockChange changes what it has, and leaves the rest.
type ClockChange struct {
	Clock  Clock   `json:"clock,omitempty" enum:"game,server" doc:"Whether time passes by the game's steps or by the server's clock"`
	Paused *bool   `json:"paused,omitempty" doc:"Whether time stands still"`
	Speed  float64 `json:"speed,omitempty" minimum:"0.001" maximum:"1000" doc:"The world's seconds for each of the server's"`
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
	return send[World](ctx, c, http.MethodPost, worldPath(id)+"/forks", nil, ForkRequest{ID: copyID})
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
