package server

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"syscall"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/memory"
)

const problemType = "application/problem+json"

// problem is an error that the caller gets to see.
var problem = wire.Problemf

func internalProblem() *api.Problem {
	return problem(api.CodeInternal, "the server failed; its log has the cause")
}

// memoryProblem words a refusal by the budget of memory, and is nil for any other error.
func memoryProblem(err error) *api.Problem {
	refusal, ok := errors.AsType[*memory.Error](err)
	if !ok {
		return nil
	} else if refusal.TooLarge {
		return problem(api.CodeTooLarge, "%v", refusal)
	}
	return problem(api.CodeTooMany, "%v", refusal)
}

// problemResponse is a problem as huma sends it.
type problemResponse struct{ api.Problem }

func (p *problemResponse) GetStatus() int            { return p.Status }
func (p *problemResponse) ContentType(string) string { return problemType }

// headers gives what HTTP asks of some statuses.
func (p *problemResponse) headers() http.Header {
	switch p.Status {
	case http.StatusUnauthorized:
		return http.Header{"Www-Authenticate": {`Bearer realm="kbd"`}}
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return http.Header{"Retry-After": {"1"}}
	}
	return nil
}

func respondWith(p *api.Problem) *problemResponse {
	return &problemResponse{worldapi.Complete(p)}
}

// explain decides what the caller hears of a handler's error.
func (s *Server) explain(ctx context.Context, operation string, err error) *problemResponse {
	if p, ok := errors.AsType[*api.Problem](err); ok {
		return respondWith(p)
	}
	if p, ok := errors.AsType[*problemResponse](err); ok {
		return p
	}
	if p := memoryProblem(err); p != nil {
		return respondWith(p)
	}
	if errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return respondWith(problem(api.CodeTimeout, "the request was cancelled or ran out of time"))
	}
	s.log.Error("a request failed", "operation", operation, "error", err)
	if errors.Is(err, syscall.ENOSPC) {
		return respondWith(problem(api.CodeUnavailable, "a disk of the server is full: %v", err))
	}
	return respondWith(internalProblem())
}

// frameworkProblem words the errors that huma finds before a handler runs.
func frameworkProblem(status int, message string, errs ...error) huma.StatusError {
	p := problem(api.CodeMalformed, "%s", message)
	for _, code := range []api.Code{api.CodeTimeout, api.CodeTooLarge, api.CodeInvalid, api.CodeInternal} {
		if worldapi.Status(code) == status {
			p.Code = code
		}
	}
	for _, err := range errs {
		if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
			return respondWith(bodyTooLarge(tooLarge.Limit))
		}
		if refusal, ok := errors.AsType[*api.Problem](err); ok {
			return respondWith(refusal)
		}
		if detailer, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			fault := api.Fault{Location: detailer.Location, Message: detailer.Message}
			if text, _ := detailer.Value.(string); fault.Message == "invalid float" && strings.Contains(text, ",") {
				fault.Message += "; write a decimal point, and no comma"
			}
			p.Errors = append(p.Errors, fault)
		} else if err != nil {
			p.Errors = append(p.Errors, api.Fault{Message: err.Error()})
		}
	}
	if message == "cannot read request body" { // huma takes the blame for a body that was cut short
		p.Code = api.CodeMalformed
	}
	return respondWith(p)
}

func bodyTooLarge(limit int64) *api.Problem {
	return problem(api.CodeTooLarge, "the body is over the limit of %d bytes, which kbd serve --max-body sets", limit)
}

// abort answers with a problem from outside huma.
func abort(c *gin.Context, p *api.Problem) {
	r := respondWith(p)
	c.Header("Content-Type", problemType)
	c.Status(r.Status)
	c.Abort()
	_ = writeJSON(c.Writer, r) // A problem can always be encoded.
}
