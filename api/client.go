package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// A Client calls a kbd server. It is safe for concurrent use. When the server
// refuses a call, the error is a *[Problem].
type Client struct {
	// URL is where the server is, such as "http://127.0.0.1:7420".
	URL string
	// HTTP sends the requests. If it is nil, http.DefaultClient does.
	HTTP *http.Client
}

// Ready returns nil if the server can take requests.
func (c *Client) Ready(ctx context.Context) error {
	return c.call(ctx, http.MethodGet, "/readyz", nil, nil, nil)
}

// call sends in, unless it is nil, and decodes the answer into out, unless that
// is. in goes as JSON, or as it is if it is a []byte. path must be escaped already.
func (c *Client) call(ctx context.Context, method, path string, query url.Values, in, out any) error {
	body, raw := in.([]byte)
	if in != nil && !raw {
		var err error
		if body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	address := strings.TrimSuffix(c.URL, "/") + path
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if in != nil && !raw {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := cmp.Or(c.HTTP, http.DefaultClient).Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	switch {
	case err != nil:
	case resp.StatusCode >= http.StatusBadRequest:
		problem := &Problem{}
		if json.Unmarshal(answer, problem) == nil && problem.Code != "" {
			return problem
		}
		err = fmt.Errorf("%s: %.200s", resp.Status, answer) // a proxy's answer, or another server's
	case out != nil:
		err = json.Unmarshal(answer, out)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", method, address, err)
	}
	return nil
}

// get is call for the routes that only read.
func get[T any](ctx context.Context, c *Client, path string, query url.Values) (T, error) {
	var out T
	err := c.call(ctx, http.MethodGet, path, query, nil, &out)
	return out, err
}
