package engine

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/jsonlimit"
	"github.com/kbd/kbd/internal/yamlfile"
)

// saveLimits bound what a save can make of the memory. Its longest value is the rules, a world file.
var saveLimits = jsonlimit.Limits{
	Depth: 64, Items: 10_000_000, Total: 150_000_000, Run: yamlfile.MostBytes,
	Lists: map[string]int{"things": model.MostInstances, "agents": model.MostInstances},
}
