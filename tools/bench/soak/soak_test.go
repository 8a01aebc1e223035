//go:build unix

package soak

import (
	"flag"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/store/redistest"
)

var (
	kills   = flag.Int("kills", 5, "how many times to kill the server on Badger")
	rounds  = flag.Int("rounds", 1, "how many times to take the three nodes through every failure")
	masters = flag.Int("masters", 0, "the size of their Redis Cluster; 0 is a single Redis")
	lease   = flag.Duration("lease", 1500*time.Millisecond, "their lease")
)

func TestTheRealBinary(t *testing.T) {
	binary, err := build(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	try := func(name string, trial func(*testing.T, *rig) error) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := &rig{binary: binary, dir: t.TempDir(), out: t.Output()}
			if err := r.finish(trial(t, r)); err != nil {
				t.Fatal(err)
			}
		})
	}
	try("kills on Badger", func(t *testing.T, r *rig) error { return r.killOne(t.Context(), *kills) })
	try("three nodes on Redis", func(t *testing.T, r *rig) error {
		return r.failSeveral(t.Context(), redistest.For(t, *masters), *lease, *rounds)
	})
}

func TestTheAuditFindsLossAndRepetition(t *testing.T) {
	for _, c := range []struct {
		ticks       []int64
		tick, coins int64
		want        string
	}{
		{[]int64{1, 1}, 1, 1, "step 2 was acknowledged with tick 1"},
		{[]int64{1, 3}, 3, 3, "step 2 was acknowledged with tick 3"},
		{[]int64{1, 2}, 1, 1, "has tick 1"},
		{[]int64{1, 2}, 2, 3, "coin:3"},
	} {
		var w ledger
		for _, tick := range c.ticks {
			w.acks = append(w.acks, ack{tick: tick, cursor: "epoch-0"})
		}
		err := w.audit(api.World{Tick: c.tick, Cursor: "epoch-0"}, engine.Instance{Inventory: map[string]float64{"coin": float64(c.coins)}}, nil, nil)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
