package host

import (
	"context"
	"errors"
	"time"

	"github.com/kbd/kbd/engine"
)

// longSearch is when a search starts to count against Limits.Searches. Easy plans
// are therefore answered however many hard ones there are.
const longSearch = 250 * time.Millisecond

var errCrowded = errors.New("too many long searches")

// Plan plans in a world that the caller has to itself, within the limit on long searches.
func (h *Host) Plan(ctx context.Context, w *engine.World, r engine.PlanRequest) (engine.Plan, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(longSearch, func() {
		select {
		case h.searches <- struct{}{}:
			<-ctx.Done()
			<-h.searches
		default:
			cancel(errCrowded)
		}
	}).Stop()
	plan, err := w.Plan(ctx, r)
	switch {
	case err != nil:
		return plan, refuse(ErrInvalid, "%.2000s", err)
	case plan.Reason == "budget" && errors.Is(context.Cause(ctx), errCrowded):
		h.metrics.refused.WithLabelValues("searches").Inc()
		return plan, refuse(ErrTooMany, "%d long searches are running, which is the limit that kbd serve --max-searches sets; try again", cap(h.searches))
	}
	return plan, nil
}
