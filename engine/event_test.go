package engine_test

import (
	"fmt"
	"strings"
	"testing"
)

// The log's memory is used again, after a step and after a service that fails half way.
func TestManyEventsAreKeptWholeAndUndoneOnesAreNot(t *testing.T) {
	g := start(t, `
classes:
  sword: {stacks: false}
  steel: {}
  factory:
    services:
      botch: {do: [{create: sword, quantity: 100}, {consume: steel}]}
      forge: {do: [{create: sword, quantity: 150}]}
instances:
  works: {class: factory}`)
	var want strings.Builder
	for n := range 3 * 150 {
		fmt.Fprintf(&want, "sword#%d appears in works\n", n+2)
	}
	for range 3 {
		g.wait(0.1)
	}
	same(t, g.told(""), want.String())
}
