package host

import (
	"context"
	"slices"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
)

// The next host has no baker, so it can only go by the journal.
func TestNewAssetsAndTheReportOutliveACrash(t *testing.T) {
	t.Parallel()
	file := must(affordance.Bake(parse(string(must(fixtures.FS.ReadFile("restaurant.yaml")))))).File
	crashing, steady := open(t, Config{}), open(t, Config{})
	var histories, reports []string
	for _, b := range []bench{crashing, steady} {
		crashes := b == crashing
		start, _, err := b.Put(b.ctx, "w", must(engine.New(file, engine.Options{})), Beginning{})
		b.want(err, nil)
		b.step("w", 2)
		out := must(b.Step(b.ctx, "w", Step{Seconds: 5, Bake: affordance.Bake, Commands: []engine.Command{
			{Type: engine.CommandSpawn, ID: "cat", Asset: "SK_Animal_Cat_01", At: []float64{9, 9, 0}},
			{Type: engine.CommandSpawn, ID: "piano", Asset: "SM_Prop_Piano_01", At: []float64{8, 0, 0}},
			{Type: engine.CommandAddGoal, Actor: "cat", Goal: "read"},
		}}))
		if slices.ContainsFunc(out.Results, func(r engine.CommandResult) bool { return !r.OK }) {
			t.Fatal(out.Results)
		}
		if crashes {
			b = b.crash()
		}
		b.step("w", 20, engine.Command{Type: engine.CommandSpawn, Asset: "SM_Prop_Piano_01"})
		b.same(must(b.Status(b.ctx, "w")).Notice, "")
		histories = append(histories, asJSON(must(b.Events(b.ctx, "w", start.Cursor, 10_000)).Events))
		b.want(b.View(b.ctx, "w", func(_ context.Context, w *engine.World) error {
			reports = append(reports, asJSON(must(w.Report())))
			b.same(len(must(w.Instances(engine.InstanceQuery{Class: "SM_Prop_Piano_01"}))), 2)
			return nil
		}), nil)
	}
	steady.same(histories[0], histories[1])
	steady.same(reports[0], reports[1])
}
