package engine_test

import (
	"testing"

	"github.com/kbd/kbd/engine"
)

func TestAMigrationAddsANewGridOfAnOldClassOnce(t *testing.T) {
	const before = `
classes: {tree: {}}
instances:
  grove: {class: tree, scatter: {count: 2, radius: 5}}`
	after := revised(t, before, "grove", "wood") + "\n  orchard: {class: tree, grid: {count: [3, 1, 1], spacing: [2, 2, 0]}}"
	g := start(t, before)
	g.reload()
	g = g.migrated(after, engine.MigrationOptions{Renames: engine.Renames{Instances: map[string]string{"grove": "wood"}}},
		"added instance tree: from the level (orchard)")
	g = g.migrated(after, engine.MigrationOptions{})
	g.expect(`count("tree", true) == 5`)
}
