package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Snapshot saves a live world, as [engine.World.Save] does.
func (c *Client) Snapshot(ctx context.Context, id string) ([]byte, error) {
	address := strings.TrimSuffix(c.URL, "/") + worldPath(id) + "/snapshot"
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	resp, err := cmp.Or(c.HTTP, http.DefaultClient).Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	switch problem := (&Problem{}); {
	case err != nil:
		return nil, fmt.Errorf("GET %s: %w", address, err)
	case resp.StatusCode == http.StatusOK:
		return data, nil
	case json.Unmarshal(data, problem) == nil && problem.Code != "":
		return nil, problem
	}
	return nil, fmt.Errorf("GET %s: %s: %.200s", address, resp.Status, data)
}

// PutSnapshot takes up a saved world, in place of any with that id. Its event log
// starts afresh.
func (c *Client) PutSnapshot(ctx context.Context, id string, save []byte) (World, error) {
	return send[World](ctx, c, http.MethodPut, worldPath(id)+"/snapshot", nil, save)
}
