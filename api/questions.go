package api

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"github.com/kbd/kbd/engine"
)

// queryOf writes a struct's fields that are set, under their names in JSON.
func queryOf(fields any) url.Values {
	query := url.Values{}
	for field, value := range reflect.ValueOf(fields).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0 {
			continue
		}
		text := fmt.Sprint(reflect.Indirect(value))
		if value.Kind() == reflect.Slice {
			text = strings.ReplaceAll(strings.Trim(text, "[]"), " ", ",")
		}
		query.Set(name, text)
	}
	return query
}

// Instances lists those of a world's instances that pass the filter.
func (c *Client) Instances(ctx context.Context, id string, f engine.InstanceQuery) (Instances, error) {
	return get[Instances](ctx, c, worldPath(id)+"/instances", queryOf(f))
}

// Instance looks up one of a world's instances.
func (c *Client) Instance(ctx context.Context, id, instance string) (engine.Instance, error) {
	return get[engine.Instance](ctx, c, worldPath(id)+"/instances/"+url.PathEscape(instance), nil)
}

// Mind looks into one of a live world's agents.
func (c *Client) Mind(ctx context.Context, id, instance string) (engine.Mind, error) {
	return get[engine.Mind](ctx, c, worldPath(id)+"/instances/"+url.PathEscape(instance)+"/mind", nil)
}

// Processes lists the active processes that an instance takes part in or, with none, all.
func (c *Client) Processes(ctx context.Context, id, instance string) (Processes, error) {
	query := url.Values{}
	if instance != "" {
		query.Set("instance", instance)
	}
	return get[Processes](ctx, c, worldPath(id)+"/processes", query)
}

// Scenario tells where a live world's scenario stands.
func (c *Client) Scenario(ctx context.Context, id string) (engine.Scenario, error) {
	return get[engine.Scenario](ctx, c, worldPath(id)+"/scenario", nil)
}

// Report tells who has spent a live world's time on what, which needs went unmet, and what nobody used.
func (c *Client) Report(ctx context.Context, id string) (engine.Report, error) {
	return get[engine.Report](ctx, c, worldPath(id)+"/report", nil)
}

// Actions lists what an actor can do in a live world, or why it can't.
func (c *Client) Actions(ctx context.Context, id string, q engine.ActionQuery) (Actions, error) {
	return get[Actions](ctx, c, worldPath(id)+"/actions", queryOf(q))
}

// Ask puts many questions to a live world in one round trip.
func (c *Client) Ask(ctx context.Context, id string, questions ...engine.Question) (Answers, error) {
	return send[Answers](ctx, c, http.MethodPost, worldPath(id)+"/questions", nil, Questions{Questions: append([]engine.Question{}, questions...)})
}
