package api

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/kbd/kbd/engine"
)

// Events is a page of a world's log.
type Events struct {
	Events []engine.Event `json:"events" doc:"The events, oldest first"`
	Cursor string         `json:"cursor" doc:"Where the next page starts"`
	More   bool           `json:"more" doc:"Whether there is a next page already"`
}

// An EventQuery asks for a page of a world's log.
type EventQuery struct {
	// After is a cursor. With none, the page starts at the oldest event that is kept.
	After string
	// Limit is the most events in the page. With 0 it is 1,000.
	Limit int
	// Wait is how long to wait for an event if there is none yet, a minute at most.
	Wait time.Duration
}

// Events reads a page of a world's log.
func (c *Client) Events(ctx context.Context, id string, q EventQuery) (Events, error) {
	query := url.Values{"after": {q.After}}
	if q.Limit != 0 {
		query.Set("limit", strconv.Itoa(q.Limit))
	}
	if q.Wait != 0 {
		query.Set("wait", strconv.FormatFloat(q.Wait.Seconds(), 'f', -1, 64))
	}
	return get[Events](ctx, c, worldPath(id)+"/events", query)
}

const (
	// maxSilence is how long a stream may be silent: three of the server's heartbeats.
	maxSilence      = 45 * time.Second
	maxMessageBytes = 256 << 20
)

var errSilent = errors.New("the server has fallen silent")

// Follow yields a world's events as they happen, from after a cursor, in pages that
// aren't empty. If the connection breaks it resumes, for up to RetryFor each time, and
// neither skips nor repeats an event. The last thing that it yields is an error: the
// context's, or a *[Problem] such as [CodeExpired], or the connection's.
func (c *Client) Follow(ctx context.Context, id, after string) iter.Seq2[Events, error] {
	return func(yield func(Events, error) bool) {
		cursor, retries := after, backoff{timeout: c.RetryFor}
		for {
			err := c.stream(ctx, id, cursor, func(page Events) bool {
				cursor, retries = page.Cursor, backoff{timeout: c.RetryFor}
				return len(page.Events) == 0 || yield(page, nil)
			})
			if err == nil {
				return
			}
			if !retries.wait(ctx, err) {
				if ctx.Err() != nil {
					err = ctx.Err()
				}
				yield(Events{Cursor: cursor}, unwrapTransient(err))
				return
			}
		}
	}
}

// stream reads server-sent events over one connection. It returns nil only if take refuses a page.
func (c *Client) stream(ctx context.Context, id, after string, take func(Events) bool) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(maxSilence, func() { cancel(errSilent) })
	defer silence.Stop()
	req, err := c.request(ctx, http.MethodGet, worldPath(id)+"/events", url.Values{"after": {after}}, nil)
	if err != nil {
		return err
	}
	req.Header.Set("Accept", "text/event-stream")
	resp, err := c.attempt(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	return readStream(resp.Body, func(page Events) bool {
		silence.Stop() // The time that the caller takes over a page doesn't count as silence.
		defer silence.Reset(maxSilence)
		return take(page)
	})
}

// readStream reads the server's form of server-sent events, in which the data is one line.
func readStream(r io.Reader, take func(Events) bool) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxMessageBytes)
	var kind, data []byte
	for lines.Scan() {
		switch name, value, _ := bytes.Cut(lines.Bytes(), []byte(": ")); {
		case string(name) == "event":
			kind = append(kind[:0], value...)
		case string(name) == "data":
			data = append(data[:0], value...)
		case len(name) > 0 || len(data) == 0: // Only the empty line says that a message is whole.
		case string(kind) == "problem":
			problem := &Problem{}
			if err := json.Unmarshal(data, problem); err != nil {
				return fmt.Errorf("in the stream of events: %w", err)
			}
			return statusError(problem.Status, problem)
		default:
			var page Events
			if err := json.Unmarshal(data, &page); err != nil {
				return fmt.Errorf("in the stream of events: %w", err)
			}
			if kind, data = kind[:0], data[:0]; !take(page) {
				return nil
			}
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("a page of events is longer than %d bytes", maxMessageBytes)
	}
	return transientError{fmt.Errorf("the stream of events has broken off: %w", cmp.Or(lines.Err(), io.ErrUnexpectedEOF))}
}
