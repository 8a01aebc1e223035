package api

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/kbd/kbd/engine"
)

// Library names a stored world file that others can include.
type Library struct {
	Name    string `json:"name" doc:"What a world file includes it by"`
	Version string `json:"version" doc:"New with each change; for If-Match"`
}

// Libraries lists the stored libraries.
type Libraries struct {
	Libraries []Library `json:"libraries" doc:"In order of name"`
}

// NoVersion is the version of a library that isn't there, for creating one and replacing none.
const NoVersion = "none"

func libraryPath(name string) string { return "/v1/libraries/" + url.PathEscape(name) }

func ifMatch(version string) http.Header {
	switch version {
	case "":
		return nil
	case NoVersion:
		return http.Header{"If-None-Match": {"*"}}
	}
	return http.Header{"If-Match": {`"` + version + `"`}}
}

// Libraries lists the stored libraries.
func (c *Client) Libraries(ctx context.Context) (Libraries, error) {
	return get[Libraries](ctx, c, "/v1/libraries", nil)
}

// Library reads a stored library, as it was stored.
func (c *Client) Library(ctx context.Context, name string) (file []byte, version string, _ error) {
	resp, err := c.open(ctx, http.MethodGet, libraryPath(name), nil, nil, http.NoBody)
	if err != nil {
		return nil, "", err
	}
	defer resp.Body.Close()
	file, err = io.ReadAll(resp.Body)
	return file, strings.Trim(strings.TrimPrefix(resp.Header.Get("ETag"), "W/"), `"`), err
}

// PutLibrary stores a library. Unless ifVersion is empty, the present one must have
// that version, or else the problem is [CodeStale]. It asks once.
func (c *Client) PutLibrary(ctx context.Context, name string, file []byte, ifVersion string) (stored Library, _ error) {
	resp, err := c.open(ctx, http.MethodPut, libraryPath(name), nil, ifMatch(ifVersion), bytes.NewReader(file))
	if err != nil {
		return stored, err
	}
	defer resp.Body.Close()
	err = json.NewDecoder(resp.Body).Decode(&stored)
	return stored, err
}

// DeleteLibrary deletes a library, on the same condition as PutLibrary.
func (c *Client) DeleteLibrary(ctx context.Context, name, ifVersion string) error {
	resp, err := c.open(ctx, http.MethodDelete, libraryPath(name), nil, ifMatch(ifVersion), http.NoBody)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

// MigrationOptions say how a live world goes over to new rules.
type MigrationOptions struct {
	Renames engine.Renames
	// Previous is the file that the world last had, as for [engine.MigrationOptions].
	Previous []byte
	// AllowLoss lets go of state that the new rules have no place for.
	AllowLoss bool
	// DryRun only asks what would happen.
	DryRun bool
}

// Migrate puts the rules of a world file into a live world, matching its state by name.
func (c *Client) Migrate(ctx context.Context, id string, file []byte, how MigrationOptions) (Migrated, error) {
	body := map[string]any{"library": string(file), "renames": how.Renames, "previous": string(how.Previous)}
	query := url.Values{"allow_loss": {strconv.FormatBool(how.AllowLoss)}, "dry_run": {strconv.FormatBool(how.DryRun)}}
	return send[Migrated](ctx, c, http.MethodPut, worldPath(id)+"/library", query, body)
}
