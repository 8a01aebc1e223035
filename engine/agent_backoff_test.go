package engine_test

import (
	"testing"

	"github.com/kbd/kbd/engine"
)

func TestEachBlockedMatchIsReportedOnce(t *testing.T) {
	g := start(t, `
attributes: {uses: {}}
classes:
  station: {attributes: [uses], services: {work: {action: work, do: [self.uses += 1]}}}
  desk: {is: [station]}
  till: {is: [station]}
  clerk: {can: [work], goals: [work]}
goals:
  work: {for: {at: station}, want: at.uses > was(at.uses)}
instances:
  vault: {class: space}
  ada: {class: clerk}
  desk: {class: desk, in: vault, at: [2, 0, 0]}
  till: {class: till, in: vault, at: [4, 0, 0]}
`)
	g.wait(300)
	if n := g.count(engine.EventGoalBlocked); n != 2 {
		t.Errorf("%d reports:\n%s", n, g.told(engine.EventGoalBlocked))
	}
}
