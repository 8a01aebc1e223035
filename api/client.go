package api

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// A Client calls a kbd server. It is safe for concurrent use. When the server
// refuses a call, the error is a *[Problem].
type Client struct {
	// URL is where the server is, such as "http://127.0.0.1:7420".
	URL string
	// Key is the bearer key, if the server asks for one.
	Key string
	// RetryFor is how long to go on repeating a call while the server is busy or
	// out of reach. Every attempt has the same idempotency key, so a step is applied
	// once. Fifteen seconds outlast the loss of a node. With 0, a call is made once.
	RetryFor time.Duration
	// HTTP sends the requests. If it is nil, http.DefaultClient does.
	HTTP *http.Client
}

type idempotencyKey struct{}

// WithIdempotencyKey names the call that is made with the returned context. It is
// for a game that repeats calls itself, for instance after its own restart.
func WithIdempotencyKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, idempotencyKey{}, key)
}

// Ready returns nil if the server can take requests. It asks once.
func (c *Client) Ready(ctx context.Context) error {
	once := *c
	once.RetryFor = 0
	return once.call(ctx, http.MethodGet, "/readyz", nil, nil, nil)
}

// call sends in and decodes the answer into out; either may be nil. Both are JSON, except that in may be a []byte
// or an io.Reader, and out a *[]byte or an io.Writer. path must be escaped already.
func (c *Client) call(ctx context.Context, method, path string, query url.Values, in, out any) error {
	req, err := c.request(ctx, method, path, query, in)
	if err != nil {
		return err
	}
	return c.do(req, out)
}

// do sends a request until it is answered or RetryFor is over.
func (c *Client) do(req *http.Request, out any) error {
	ctx := req.Context()
	key, _ := ctx.Value(idempotencyKey{}).(string)
	if key == "" && c.RetryFor > 0 {
		key = rand.Text()
	}
	if key != "" && req.Method != http.MethodGet {
		req.Header.Set("Idempotency-Key", key)
	}
	retries := backoff{timeout: c.RetryFor}
	for {
		err := c.exchange(req, out)
		// A body that is a stream can't be sent twice.
		if canRepeat := req.Body == nil || req.GetBody != nil; !canRepeat || !retries.wait(ctx, err) {
			return unwrapTransient(err)
		}
		if req = req.Clone(ctx); req.Body != nil {
			if req.Body, err = req.GetBody(); err != nil {
				return err
			}
		}
	}
}

func (c *Client) request(ctx context.Context, method, path string, query url.Values, in any) (*http.Request, error) {
	var body io.Reader
	header := http.Header{}
	switch in := in.(type) {
	case nil:
	case []byte:
		body = bytes.NewReader(in)
	case io.Reader:
		body = in
	default:
		data, err := json.Marshal(in)
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(data)
		header.Set("Content-Type", "application/json")
	}
	if c.Key != "" {
		header.Set("Authorization", "Bearer "+c.Key)
	}
	if scheme, _, _ := strings.Cut(strings.ToLower(c.URL), "://"); scheme != "http" && scheme != "https" {
		return nil, fmt.Errorf("the server's URL is %q, and must start with http:// or https://", c.URL)
	}
	address := strings.TrimSuffix(c.URL, "/") + path
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	req, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return nil, err
	}
	req.Header = header
	return req, nil
}

// open makes one attempt at a call that needs headers. The caller closes the answer's body.
func (c *Client) open(ctx context.Context, method, path string, query url.Values, header http.Header, body io.Reader) (*http.Response, error) {
	req, err := c.request(ctx, method, path, query, body)
	if err != nil {
		return nil, err
	}
	maps.Copy(req.Header, header)
	resp, err := c.attempt(req)
	return resp, unwrapTransient(err)
}

// attempt sends a request once, and turns a status from 400 up into an error.
func (c *Client) attempt(req *http.Request) (*http.Response, error) {
	resp, err := cmp.Or(c.HTTP, http.DefaultClient).Do(req)
	if err != nil {
		return nil, transportError(err)
	}
	if resp.StatusCode < http.StatusBadRequest {
		return resp, nil
	}
	defer resp.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<20)) // the status says enough without it
	if problem := (&Problem{}); json.Unmarshal(answer, problem) == nil && problem.Code != "" {
		return nil, statusError(resp.StatusCode, problem)
	}
	// This is a proxy's answer, or another server's.
	return nil, statusError(resp.StatusCode, wrapRequestError(req, fmt.Errorf("%s: %.200s", resp.Status, answer)))
}

func (c *Client) exchange(req *http.Request, out any) error {
	resp, err := c.attempt(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if w, streams := out.(io.Writer); streams {
		_, err = io.Copy(w, resp.Body)
		return wrapRequestError(req, err)
	}
	answer, err := io.ReadAll(resp.Body)
	if err != nil {
		return transientError{wrapRequestError(req, err)}
	}
	switch out := out.(type) {
	case nil:
	case *[]byte:
		*out = answer
	default:
		err = json.Unmarshal(answer, out)
	}
	return wrapRequestError(req, err)
}

func wrapRequestError(req *http.Request, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %s: %w", req.Method, req.URL.Redacted(), err)
}

// get is call for the routes that only read.
func get[T any](ctx context.Context, c *Client, path string, query url.Values) (T, error) {
	var out T
	err := c.call(ctx, http.MethodGet, path, query, nil, &out)
	return out, err
}
