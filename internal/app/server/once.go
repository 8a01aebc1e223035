package server

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
)

const (
	keyHeader = "Idempotency-Key"
	maxKey    = 255
	// maxKeptAnswer is the longest body that is kept for a repetition.
	maxKeptAnswer = 256 << 10
	stepWorld     = "step-world"
)

// keptHeaders are those of an answer that a repetition gets too.
var keptHeaders = []string{"Content-Type", "Etag"}

// keepsAnswers reports whether an operation goes through [Server.applyOnce]: every one that changes
// something, except the step. That is too frequent, and a world keeps its steps' keys in its journal.
func keepsAnswers(op *huma.Operation) bool {
	return op.Method != http.MethodGet && accessOf(op) == fullAccess && op.OperationID != stepWorld
}

// describeKey adds the header to the documentation of an operation whose handler doesn't read it.
func describeKey(op *huma.Operation) {
	op.Parameters = append(op.Parameters, &huma.Param{
		Name: keyHeader, In: "header", Schema: &huma.Schema{Type: huma.TypeString, MaxLength: new(maxKey)},
		Description: "Any text that is new for each request. Sent again with the same request, it gets the first answer and changes nothing.",
	})
}

// applyOnce answers a repeated request as its first attempt was answered. A key holds for one method and path.
func (s *Server) applyOnce(c *gin.Context) {
	r := c.Request
	key := r.Header.Get(keyHeader)
	if key == "" || !s.rulesFor(c).keepsAnswers {
		return
	} else if dryRun, _ := strconv.ParseBool(c.Query("dry_run")); dryRun {
		return
	} else if len(key) > maxKey {
		abort(c, problem(api.CodeInvalid, "an %s has at most %d characters", keyHeader, maxKey))
		return
	}
	// A backup is too long to hold, so the body is summed up as it is read.
	sum, body := sha256.New(), r.Body
	fmt.Fprintf(sum, "%q", r.URL.Query().Encode())
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.TeeReader(body, sum), io.NopCloser(nil)}
	digest := func() (string, error) {
		_, err := io.Copy(sum, body)
		return fmt.Sprintf("%x", sum.Sum(nil)[:12]), err
	}
	first, err := s.answers.Once(r.Context(), []string{key, r.Method, r.URL.Path}, r.Method == http.MethodDelete, func() *host.Answer {
		recorder := &answerRecorder{ResponseWriter: c.Writer}
		c.Writer = recorder
		defer func() { c.Writer = recorder.ResponseWriter }()
		if c.Next(); recorder.Status() >= http.StatusMultipleChoices {
			return nil
		}
		request, _ := digest() // The handler has read all that counts.
		return recorder.answer(request)
	})
	if first != nil {
		var request string
		if request, err = digest(); err != nil {
			err = &frameworkProblem(http.StatusBadRequest, "cannot read request body", err).(*problemResponse).Problem
		} else if request != first.Request {
			err = problem(api.CodeInvalid, "this %s has been used for a different request", keyHeader)
		} else if first.Status == http.StatusGone {
			err = problem(api.CodeExpired, "the request with this %s has been applied, but its answer was too long to keep", keyHeader)
		} else {
			maps.Copy(c.Writer.Header(), first.Header)
			c.AbortWithStatus(first.Status)
			_, _ = c.Writer.Write(first.Body) // It fails only if the caller has gone.
		}
	}
	if err != nil {
		abort(c, &s.explain(r.Context(), c.FullPath(), refusalOf("", err)).Problem)
	}
}

// An answerRecorder keeps a copy of a short answer.
type answerRecorder struct {
	gin.ResponseWriter
	body bytes.Buffer
}

func (w *answerRecorder) Write(p []byte) (int, error) {
	w.body.Write(p[:min(len(p), maxKeptAnswer+1-w.body.Len())])
	return w.ResponseWriter.Write(p)
}

// Unwrap lets http.ResponseController reach the connection.
func (w *answerRecorder) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *answerRecorder) answer(request string) *host.Answer {
	if w.body.Len() > maxKeptAnswer {
		return &host.Answer{Request: request, Status: http.StatusGone}
	}
	out := &host.Answer{Request: request, Status: w.Status(), Header: http.Header{}, Body: w.body.Bytes()}
	if copyHeaders(out.Header, w.Header(), keptHeaders); w.body.Len() > 0 {
		out.Header["Content-Length"] = []string{strconv.Itoa(w.body.Len())}
	}
	return out
}
