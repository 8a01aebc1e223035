package server_test

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
)

func TestAGameSpawnsAssetsThatTheLevelNeverHad(t *testing.T) {
	s, ctx := servertest.Start(t, server.Config{}), t.Context()
	send := func(world string, commands ...engine.Command) []engine.CommandResult {
		return must(s.Step(ctx, world, api.StepRequest{Commands: commands})).Results
	}
	affords := func(world, asset, action string) bool {
		t.Helper()
		r := send(world, engine.Command{Type: engine.CommandSpawn, Asset: asset})[0]
		if !r.OK {
			t.Fatal(r.Error)
		}
		for _, inst := range must(s.Instances(ctx, world, engine.InstanceQuery{Action: action})).Instances {
			if inst.ID == r.ID {
				return inst.Model == norm.NFC.String(strings.TrimSpace(asset))
			}
		}
		return false
	}
	const level = "kbd: 1\ninstances: {throne: {asset: SM_Chair, affords: {sit: false}}}\n"
	const own = level + "corrections: [[affords, bench, sit, no]]\nkinds: {seating: {concepts: [barrel.n.02], affords: {sit: 1}}}\n"
	must(s.PutWorld(ctx, "plain", []byte(level), api.WorldOptions{}))
	must(s.PutWorld(ctx, "own", []byte(own), api.WorldOptions{}))
	must(s.PutSave(ctx, "loaded", must(s.Save(ctx, "own")), api.WorldOptions{}))
	must(0, s.Correct(ctx, "affords", "stool", "sit", "no"))
	for _, c := range []struct {
		world, asset string
		want         bool
	}{
		{"plain", "Props/SM_Bench_01.fbx", true},
		{"plain", "SM_Chair", true}, // One instance's choices are its own.
		{"plain", "SM_Stool", false},
		{"plain", " Cafe\u0301/SM_Sofa ", true},
		{"loaded", "SM_Stool", true}, // A world with corrections of its own leaves the server's aside.
		{"loaded", "SM_Bench", false},
		{"loaded", "SM_Barrel", true},
	} {
		if got := affords(c.world, c.asset, "sit"); got != c.want {
			t.Errorf("in %s, sitting on %s is %v", c.world, c.asset, got)
		}
	}

	// Saves and migrations keep what was spawned.
	must(s.PutSave(ctx, "later", must(s.Save(ctx, "plain")), api.WorldOptions{}))
	must(s.Migrate(ctx, "later", []byte(level), api.MigrationOptions{}))
	if seats := must(s.Instances(ctx, "later", engine.InstanceQuery{Action: "sit"})).Instances; len(seats) != 3 {
		t.Errorf("the seats are %+v", seats)
	}

	// Without std an asset would do nothing, so it is refused, and stops no other command.
	must(s.PutWorld(ctx, "bare", []byte("kbd: 1\nclasses: {hero: {can: [sit]}}"), api.WorldOptions{}))
	got := send("bare", engine.Command{Type: engine.CommandSpawn, Asset: "SM_Bench"}, engine.Command{Type: engine.CommandSpawn, Asset: "SK_Guard"},
		engine.Command{Type: engine.CommandSpawn, Class: "hero"})
	if !strings.Contains(got[0].Error, "std") || got[1].OK || !got[2].OK {
		t.Errorf("the results are %+v", got)
	}
}
