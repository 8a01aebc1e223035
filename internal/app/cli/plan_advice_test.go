package cli

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/planner"
)

func TestOnlyAFullSearchThatGivesUpAdvisesAFastOne(t *testing.T) {
	plan := engine.Plan{Reason: planner.Budget}
	for _, fast := range []bool{false, true} {
		if text := tellPlan(plan, plan.Steps, fast); strings.Contains(text, "--fast") == fast {
			t.Errorf("with --fast=%v: %s", fast, text)
		}
	}
}
