package model

import (
	"time"

	"github.com/kbd/kbd/world"
)

// Duration reads a time of a file's after the load, as tests need to. An absent one is 0.
func (m *Model) Duration(t world.Text, problems *Problems) time.Duration {
	return (&reader{m: m, problems: problems}).duration(t)
}

// Count reads a whole number from 1, likewise. An absent one is 1.
func (m *Model) Count(key string, t world.Text, problems *Problems) int64 {
	return (&reader{m: m, problems: problems}).count(key, t, 1)
}
