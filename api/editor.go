package api

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/kbd/kbd/engine/outline"
)

// A DraftRequest holds the text of a world file, which the server doesn't keep.
type DraftRequest struct {
	Text  string `json:"text" doc:"A world file, with or without mistakes"`
	Edits []Edit `json:"edits,omitempty" maxItems:"20000" doc:"Changes to make first, all or none"`
}

// An Edit is one change to a world file's text.
type Edit struct {
	Op    string          `json:"op" enum:"set,delete,insert,rename,rename_all,place,room,door,move,resize,put,join,duplicate,remove" doc:"Those from place on are operations on the level, whose path is instances"`
	Path  []string        `json:"path" minItems:"1" maxItems:"64" doc:"Keys, and for lists indexes from 0, where - is the end" example:"[\"instances\",\"chair\",\"at\"]"`
	Value json.RawMessage `json:"value,omitempty" doc:"What to set or insert, the new name, or the arguments of an operation on the level"`
}

// A Draft is a world file's text with all that an editor shows of it.
type Draft struct {
	Text     string          `json:"text" doc:"After the edits, with all else as it was written"`
	Document json.RawMessage `json:"document,omitempty" doc:"What the text says, with every scalar as a string; absent if it isn't YAML"`
	Outline  *outline.File   `json:"outline,omitempty" doc:"What it defines and places, with its includes; absent if too much is wrong"`
	Problems []DraftProblem  `json:"problems" doc:"The first 500 errors and warnings"`
}

// A DraftProblem is an error or a warning about a draft.
type DraftProblem struct {
	File    string   `json:"file" doc:"draft, or the included file that it lies in"`
	Line    int      `json:"line"`
	Column  int      `json:"column"`
	Path    []string `json:"path" doc:"Of that place in the document, as in an edit"`
	Message string   `json:"message"`
	Warning bool     `json:"warning"`
}

// A ClassRequest asks about one class of a world file.
type ClassRequest struct {
	Text  string `json:"text" doc:"A world file, with or without mistakes"`
	Class string `json:"class"`
}

// Examples lists the worlds that come with kbd.
type Examples struct {
	Examples []Example `json:"examples"`
}

// An Example is a world file that comes with kbd.
type Example struct {
	Name    string `json:"name" example:"restaurant.yaml"`
	Summary string `json:"summary" doc:"The comment that it starts with"`
	Text    string `json:"text,omitempty" doc:"Left out of the list"`
}

// Draft edits a world file's text, checks it and outlines it.
func (c *Client) Draft(ctx context.Context, r DraftRequest) (Draft, error) {
	return send[Draft](ctx, c, http.MethodPost, "/v1/drafts", nil, r)
}

// DescribeClass tells what a class of a world file has, and from where.
func (c *Client) DescribeClass(ctx context.Context, r ClassRequest) (outline.ClassDescription, error) {
	return send[outline.ClassDescription](ctx, c, http.MethodPost, "/v1/drafts/classes", nil, r)
}

// Examples lists the example worlds.
func (c *Client) Examples(ctx context.Context) (Examples, error) {
	return get[Examples](ctx, c, "/v1/examples", nil)
}

// Example fetches an example world.
func (c *Client) Example(ctx context.Context, name string) (Example, error) {
	return get[Example](ctx, c, "/v1/examples/"+url.PathEscape(name), nil)
}
