package worldapi

import (
	"bytes"
	"compress/gzip"
	"io"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/base/jsonlimit"
	"github.com/kbd/kbd/internal/base/memory"
)

// RuleCache lets all the worlds of this process that have the same rules share them.
var RuleCache = &engine.RuleCache{}

// Restore reads a save that a request has brought, within the budget of memory.
func Restore(save []byte) (*engine.World, error) { return RestoreWith(save, memory.Reserve) }

// RestoreWith is [Restore] with another way to reserve the memory.
func RestoreWith(save []byte, reserve func(int64) func()) (*engine.World, error) {
	const enough = 1 << 30 // The engine refuses a save that unpacks to more.
	var cost jsonlimit.Cost
	if text, err := gzip.NewReader(bytes.NewReader(save)); err == nil {
		_, _ = io.CopyN(&cost, text, enough) // The engine says what is wrong with it.
	}
	defer reserve(int64(cost))()
	return engine.Restore(bytes.NewReader(save), engine.Options{Cache: RuleCache})
}
