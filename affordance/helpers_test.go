package affordance_test

import (
	"flag"
	"strings"
	"sync"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func TestMain(m *testing.M) {
	// The property tests draw the same cases each time, unless -rapid.seed says otherwise.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

var builtin = sync.OnceValues(func() (*affordance.Suggester, error) {
	return affordance.New(kb.Builtin(), world.Std(), affordance.Options{})
})

// seeded returns the one suggester of the built-in knowledge and the generic library.
func seeded(t testing.TB) *affordance.Suggester {
	t.Helper()
	s, err := builtin()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func suggest(t testing.TB, s *affordance.Suggester, q affordance.Query) affordance.Suggestion {
	t.Helper()
	got, err := s.Suggest(q)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// suggested joins the suggested affordances and then the goals with spaces.
func suggested(s affordance.Suggestion) string {
	var verbs []string
	for _, a := range s.Affordances {
		if a.Suggested {
			verbs = append(verbs, a.Action)
		}
	}
	for _, g := range s.Goals {
		if g.Suggested {
			verbs = append(verbs, g.Goal)
		}
	}
	return strings.Join(verbs, " ")
}

// wantActions checks which of the actions each name affords. Both lists are joined by spaces.
func wantActions(t *testing.T, s *affordance.Suggester, actions string, want map[string]string) {
	t.Helper()
	for name, verbs := range want {
		got := suggest(t, s, affordance.Query{Name: name, Actions: strings.Fields(actions)})
		if suggested(got) != verbs {
			t.Errorf("%s affords %q, want %q: %+v %+v", name, suggested(got), verbs, got.Concept, got.Affordances)
		}
	}
}

func wantGoals(t *testing.T, s *affordance.Suggester, goals string, want map[string]string) {
	t.Helper()
	for name, verbs := range want {
		got := suggest(t, s, affordance.Query{Name: name, Goals: strings.Fields(goals)})
		if got.Kind != affordance.Character || suggested(got) != verbs {
			t.Errorf("%s is a %s that wants %q, want a character and %q: %+v", name, got.Kind, suggested(got), verbs, got.Goals)
		}
	}
}
