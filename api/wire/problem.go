package wire

import (
	"fmt"
	"strings"
)

// A Code names a kind of failure. Codes never change, so a client can act on them.
type Code string

// The codes of a [Problem].
const (
	CodeMalformed        Code = "malformed"          // the request can't be read
	CodeInvalid          Code = "invalid"            // it can be read, and something in it is wrong
	CodeNotFound         Code = "not_found"          // no such route or thing
	CodeMethodNotAllowed Code = "method_not_allowed" // the route has no such method
	CodeConflict         Code = "conflict"           // the present state doesn't allow it
	CodeExpired          Code = "expired"            // what a cursor points to is no longer kept
	CodeUnauthorized     Code = "unauthorized"       // the key is missing or wrong
	CodeForbidden        Code = "forbidden"          // the caller may not
	CodeTooLarge         Code = "too_large"          // the body is over the limit
	CodeTimeout          Code = "timeout"            // the request took too long
	CodeTooMany          Code = "too_many"           // a limit on worlds, or on what may wait or run at once, is reached
	CodeStale            Code = "stale"              // If-Match or If-None-Match doesn't hold
	CodeUnavailable      Code = "unavailable"        // stopping, or cut off from the store: try again
	CodeInternal         Code = "internal"           // the server's fault; its log has the cause
)

// A Problem is the body of every error response, as RFC 9457 describes.
type Problem struct {
	Title  string  `json:"title" doc:"The text of the status"`
	Status int     `json:"status" doc:"The HTTP status"`
	Code   Code    `json:"code" doc:"A lasting name for the kind of failure" example:"not_found"`
	Detail string  `json:"detail" doc:"What went wrong, for people; the wording may change"`
	Errors []Fault `json:"errors" doc:"Each thing that is wrong, where there are several"`
}

// A Fault is one thing that is wrong with a request.
type Fault struct {
	Location string `json:"location,omitempty" doc:"A place in the request, or a line and column of a file" example:"body.names[2]"`
	Message  string `json:"message" doc:"What is wrong there"`
}

func (p *Problem) Error() string {
	var b strings.Builder
	b.WriteString(p.Detail)
	for _, f := range p.Errors {
		if b.WriteString("\n"); f.Location != "" {
			fmt.Fprintf(&b, "%s: ", f.Location)
		}
		b.WriteString(f.Message)
	}
	return b.String()
}

// Problemf makes a problem with a code. Append to its Errors to give places.
func Problemf(code Code, format string, args ...any) *Problem {
	return &Problem{Code: code, Detail: fmt.Sprintf(format, args...)}
}
