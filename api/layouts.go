package api

import (
	"context"
	"net/http"
)

// A LayoutRequest asks for a new level, or for a change to one.
type LayoutRequest struct {
	Assets  []LayoutAsset `json:"assets,omitempty" maxItems:"20000" doc:"What it is made of; with none, built-in names"`
	Place   string        `json:"place,omitempty" maxLength:"200" doc:"Any word for a room, a building or a settlement; by default what the assets suit best, or what the room's id says" example:"tavern"`
	People  *int          `json:"people,omitempty" minimum:"0" maximum:"1000" doc:"How many people there are, or the room is for; by default the usual number"`
	Seed    string        `json:"seed,omitempty" pattern:"^[0-9]{1,20}$" doc:"The same seed gives the same level"`
	Filters []string      `json:"filters,omitempty" maxItems:"20" doc:"The occasions for which to finish it, such as night"`
	Text    string        `json:"text,omitempty" doc:"A world file to change; with none, a new one is made"`
	Room    string        `json:"room,omitempty" maxLength:"1000" doc:"The id of the space in text to furnish"`
}

// A LayoutAsset is one of a kit's models, with what it measures.
type LayoutAsset struct {
	Name   string    `json:"name" minLength:"1" maxLength:"1000" doc:"Its name, or its path with slashes" example:"chair_A.gltf"`
	Kit    string    `json:"kit,omitempty" maxLength:"1000" doc:"Its kit's name. The models of one kit share a scale."`
	Min    []float64 `json:"min,omitempty" minItems:"3" maxItems:"3" doc:"Its least x, y and z, in its file's units. Without bounds it is as large as such things usually are."`
	Max    []float64 `json:"max,omitempty" minItems:"3" maxItems:"3" doc:"Its greatest x, y and z"`
	Tops   []float64 `json:"tops,omitempty" minItems:"64" maxItems:"64" doc:"The greatest y in each of 8 by 8 cells of its bounds, in rows along x from the least z. It shows which way a chair faces, and whether a top is flat."`
	Rigged bool      `json:"rigged,omitempty" doc:"Whether it has a skeleton"`
}

// A Layout is a level that has been laid out or changed.
type Layout struct {
	Text         string   `json:"text" doc:"The world file"`
	Place        string   `json:"place" doc:"What it was laid out or furnished as"`
	Rooms        int      `json:"rooms" doc:"The number of new rooms"`
	Things       int      `json:"things" doc:"The number of new things"`
	People       int      `json:"people" doc:"The number of new people"`
	Placeholders []string `json:"placeholders" doc:"What the kit lacks, for which marked boxes stand"`
	Notes        []string `json:"notes" doc:"What stands in for something else, and what found no room"`
	Livable      bool     `json:"livable" doc:"False if anything is unmet"`
	Unmet        []string `json:"unmet" doc:"Who in a new level can't eat, drink, sleep or work, as far as the planner can tell"`
}

// Places names what a layout can be asked for.
type Places struct {
	Places  []string `json:"places" doc:"The places that have entries of their own"`
	Filters []string `json:"filters" doc:"The filters"`
}

// LayOut lays out a place, or changes a level.
func (c *Client) LayOut(ctx context.Context, r LayoutRequest) (Layout, error) {
	return send[Layout](ctx, c, http.MethodPost, "/v1/drafts/layouts", nil, r)
}

// Places lists the places and filters of layouts.
func (c *Client) Places(ctx context.Context) (Places, error) {
	return send[Places](ctx, c, http.MethodGet, "/v1/places", nil, nil)
}
