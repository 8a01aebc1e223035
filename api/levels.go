package api

import (
	"context"
	"net/http"
)

// A LevelRequest asks for another tool's level to be written into a world file.
type LevelRequest struct {
	Text    string      `json:"text,omitempty" doc:"The world file; with none, a new one"`
	Files   []LevelFile `json:"files" minItems:"1" maxItems:"1000" doc:"The level, and then the tilesets, templates, project, scenes, models and buffers that it uses"`
	Scale   float64     `json:"scale,omitempty" minimum:"0" doc:"The metres in a tile or a unit (default 1), or in a pixel of Godot's (default 0.01). Like tiles and skip, it is as at the last import if it is left out."`
	Tiles   bool        `json:"tiles,omitempty" doc:"Also place the painted tiles that have a class in Tiled, or a name in Godot"`
	Skip    []string    `json:"skip,omitempty" maxItems:"100" doc:"Patterns for the names of layers, objects and nodes to leave out; an empty one skips nothing"`
	NoTiles bool        `json:"no_tiles,omitempty" doc:"Place only solid tiles and doors, though the last import placed others"`
	Source  string      `json:"source,omitempty" maxLength:"1000" doc:"What the world file knows the level by; by default its file's name"`
}

// A LevelFile is a file of another tool.
type LevelFile struct {
	Name string `json:"name" minLength:"1" maxLength:"1000" doc:"Its name, or its path with slashes" example:"tavern.tmx"`
	Data []byte `json:"data" doc:"Its bytes"`
}

// An ImportedLevel is a world file with a level in it.
type ImportedLevel struct {
	Text      string   `json:"text" doc:"The world file, with all else as it was written"`
	Added     int      `json:"added" doc:"The number of new instances"`
	Updated   int      `json:"updated"`
	Removed   int      `json:"removed"`
	Unchanged int      `json:"unchanged"`
	Kept      []string `json:"kept" doc:"Each change in the level that gave way to an edit of the world file"`
	Warnings  []Fault  `json:"warnings" doc:"What was left out"`
	Notes     []string `json:"notes" doc:"Renames that were followed, and settings that were taken from the last import"`
	Scale     float64  `json:"scale,omitempty" doc:"The scale that was used, unless that was the default"`
	Tiles     bool     `json:"tiles,omitempty" doc:"Whether tiles that aren't solid were placed"`
	Skip      []string `json:"skip,omitempty" doc:"The patterns that were skipped"`
}

// ImportLevel writes a level from Tiled, glTF or Godot into a world file's text.
func (c *Client) ImportLevel(ctx context.Context, r LevelRequest) (ImportedLevel, error) {
	return send[ImportedLevel](ctx, c, http.MethodPost, "/v1/drafts/levels", nil, r)
}
