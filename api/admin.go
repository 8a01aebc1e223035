package api

import (
	"context"
	"io"
	"net/http"
)

// Restored counts what a backup held.
type Restored struct {
	Worlds      int `json:"worlds" doc:"How many worlds were restored"`
	Libraries   int `json:"libraries" doc:"How many libraries"`
	Corrections int `json:"corrections" doc:"How many corrections"`
	Facts       int `json:"facts" doc:"How many facts"`
}

// Backup writes a backup of every world, library, correction and fact, while the worlds go on.
func (c *Client) Backup(ctx context.Context, out io.Writer) error {
	return c.call(ctx, http.MethodGet, "/v1/backup", nil, nil, out)
}

// Restore puts a backup's worlds and libraries in place of any with their names, and adds its corrections and facts.
func (c *Client) Restore(ctx context.Context, backup io.Reader) (Restored, error) {
	return send[Restored](ctx, c, http.MethodPut, "/v1/backup", nil, backup)
}

// Hosting says where a server keeps its worlds, and which nodes share them.
type Hosting struct {
	Store            string `json:"store" enum:"memory,badger,redis" doc:"Where the worlds are kept"`
	Node             string `json:"node" doc:"The id of the node that answers"`
	Nodes            []Node `json:"nodes" doc:"The nodes that live, this one included"`
	KnowledgeDiffers bool   `json:"knowledge_differs" doc:"Whether the nodes have imported different knowledge, and so may make different suggestions"`
}

// Node is one process of a server.
type Node struct {
	ID        string `json:"id" doc:"New with each start, and in the node's log"`
	Knowledge string `json:"knowledge" doc:"The same for nodes whose sources of knowledge have the same names, releases and counts of edges"`
}

// Health is the answer of /healthz and /readyz.
type Health struct {
	Status  string   `json:"status" example:"ok" doc:"Always ok: anything else is a problem"`
	Hosting *Hosting `json:"hosting,omitempty" doc:"Only from /readyz"`
}
