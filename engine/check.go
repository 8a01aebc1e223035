package engine

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// Check returns every error and warning of a baked file, in the file's order.
func Check(f *world.File) world.Problems {
	_, problems := model.Compile(f)
	return problems
}
