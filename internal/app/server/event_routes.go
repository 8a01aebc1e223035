package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/base/memory"
)

const (
	listEvents = "list-events"
	sseType    = "text/event-stream"
)

type eventsQuery struct {
	InWorld
	After       string  `query:"after" doc:"A cursor, or a count of events from the start such as 0; with none, the log is read from its oldest event"`
	Limit       int     `query:"limit" default:"1000" minimum:"1" maximum:"10000" doc:"The most events in a page"`
	Wait        float64 `query:"wait" minimum:"0" maximum:"60" doc:"How many seconds a poll waits for an event, if there is none yet"`
	LastEventID string  `header:"Last-Event-ID" doc:"A cursor that counts in place of after. EventSource sends it when it connects again."`
	Accept      string  `header:"Accept" hidden:"true"`
	Upgrade     string  `header:"Upgrade" hidden:"true"`
}

func (s *Server) eventRoutes() {
	s.metrics.MustRegister(s.streams.open, s.streams.dropped)
	page := s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[api.Events](), true, "")
	op := worldOp(listEvents, http.MethodGet, oneWorld+"/events", "Read a world's events after a cursor", http.StatusGone)
	op.Description = "A plain request gets one page. With `Accept: text/event-stream`, or as a WebSocket, it gets page after page: " +
		"the first at once, even if it is empty, and an empty one after 15 quiet seconds. To resume, give the last `cursor`.\n\n" +
		"A stream ends with a problem when its cursor has expired, its world is gone or the server stops. A reader that stalls is dropped."
	op.Responses = map[string]*huma.Response{
		"200": {
			Description: "A page, or server-sent events. Each of those has a page as its data and the cursor as its id, except a last one of the type `problem`.",
			Content:     map[string]*huma.MediaType{"application/json": {Schema: page}, sseType: {Schema: &huma.Schema{Type: huma.TypeString}}},
		},
		"101": {Description: "A WebSocket, on which each text message is a page. A last one may be a problem, which has `code`; the closing status is then 4000 plus the problem's."},
	}
	route(s, op, func(_ context.Context, in *eventsQuery) (*huma.StreamResponse, error) {
		in.After = cmp.Or(in.LastEventID, in.After)
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			c := humagin.Unwrap(ctx)
			c.Header("Cache-Control", "no-store")
			switch {
			case strings.EqualFold(in.Upgrade, "websocket"):
				s.sendOverWebSocket(c, in)
			case strings.Contains(in.Accept, sseType):
				s.sendAsSSE(c, in)
			default:
				s.sendPage(c, in)
			}
		}}, nil
	})
}

func (s *Server) sendPage(c *gin.Context, q *eventsQuery) {
	page, err := s.nextPage(c.Request.Context(), q, 0)
	if err == nil && len(page.Events) == 0 && q.Wait > 0 {
		err = s.hold(c, "poll", func(ctx context.Context) (err error) {
			page, err = s.nextPage(ctx, q, time.Duration(q.Wait*1e9))
			return err
		})
	}
	if err != nil {
		s.refuseEvents(c, q, err)
		return
	}
	defer memory.ReserveText(page)()
	c.Header("Content-Type", "application/json")
	_ = writeJSON(c.Writer, page) // Events can always be encoded.
}

// nextPage waits up to so long for events, and moves the query's cursor past them.
func (s *Server) nextPage(ctx context.Context, q *eventsQuery, wait time.Duration) (_ api.Events, err error) {
	var page host.Page
	if wait == 0 {
		page, err = s.host.Events(ctx, q.ID, q.After, q.Limit)
	} else {
		waiting, cancel := context.WithTimeout(ctx, wait)
		defer cancel()
		if page, err = s.host.Wait(waiting, q.ID, q.After, q.Limit); errors.Is(err, context.DeadlineExceeded) {
			err = nil
		}
	}
	if err != nil {
		return api.Events{}, cmp.Or(context.Cause(ctx), err)
	}
	q.After = page.Cursor
	return api.Events{Events: page.Events, Cursor: page.Cursor, More: page.More}, nil
}

func (s *Server) eventsProblem(c *gin.Context, q *eventsQuery, err error) *problemResponse {
	return s.explain(c.Request.Context(), listEvents, hostProblem(q.ID, err))
}

func (s *Server) refuseEvents(c *gin.Context, q *eventsQuery, err error) {
	abort(c, &s.eventsProblem(c, q, err).Problem)
}
