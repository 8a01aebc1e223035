package keepalive_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/keepalive"
	"github.com/kbd/kbd/world"
)

func TestOnlyAnAbandonedTabsWorldIsDeleted(t *testing.T) {
	h := host.Open(host.Config{})
	defer h.Close()
	file, err := world.Parse("w", []byte("kbd: 1\n"))
	if err != nil {
		t.Fatal(err)
	}
	open, crashed := "editor-tab-"+strings.Repeat("a", 32), "editor-tab-"+strings.Repeat("b", 32)
	all := []string{"editor-mine", open, crashed}
	for _, id := range all {
		w, err := engine.New(file, engine.Options{})
		if err == nil {
			_, _, err = h.Put(t.Context(), id, w, host.Beginning{})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	sweeper := keepalive.New(h)
	for sweeps := 1; sweeps <= 3*keepalive.Grace; sweeps++ {
		sweeper.Touch(open)
		sweeper.Sweep(t.Context())
		if sweeps > keepalive.Grace {
			all = all[:2]
		}
		if ids, err := h.IDs(t.Context()); err != nil || !slices.Equal(ids, all) {
			t.Fatalf("after %d sweeps there are %q, %v", sweeps, ids, err)
		}
	}
}
