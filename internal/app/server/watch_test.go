package server_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/app/server/servertest"
	"github.com/kbd/kbd/internal/app/store"
)

func TestASavedFileReachesItsLiveWorld(t *testing.T) {
	dir := t.TempDir()
	save := func(name, text string) { // as editors do
		temporary := filepath.Join(dir, "swap")
		if err := os.WriteFile(temporary, []byte(text), 0o600); err != nil || os.Rename(temporary, filepath.Join(dir, name)) != nil {
			t.Fatal(err)
		}
	}
	const rules = "kbd: 1\nattributes: {oil: {min: 0, max: 90}}\nclasses: {lamp: {attributes: {oil: 5}}}\n"
	const level = "kbd: 1\ninclude: [rules.yaml]\ninstances: {lamp1: {class: lamp, at: [1, 0, 0]}}\n"
	save("rules.yaml", rules)
	save("level.yaml", level)
	var log lockedText
	s := servertest.Start(t, server.Config{
		Watches: []server.Watch{{ID: "w", Path: filepath.Join(dir, "level.yaml")}}, Log: slog.New(slog.NewTextHandler(&log, nil)),
	})
	lamp := func() engine.Instance { return must(s.Instance(t.Context(), "w", "lamp1")) }
	must(s.Step(t.Context(), "w", api.StepRequest{Seconds: 1, Commands: []engine.Command{{Type: engine.CommandSet, ID: "lamp1", Attributes: map[string]any{"oil": 70}}}}))

	save("rules.yaml", strings.Replace(rules, "90", "50", 1))
	await(t, "an included file's new limit", func() bool { return lamp().Attributes["oil"] == 50.0 })
	save("level.yaml", strings.Replace(level, "class: lamp", "class: lmap", 1))
	await(t, "a mistake to be logged", func() bool { return strings.Contains(log.String(), "level.yaml:3:") })
	save("level.yaml", strings.Replace(level, "[1,", "[2,", 1))
	await(t, "the lamp to move", func() bool { return lamp().At[0] == 2 })
	save("rules.yaml", strings.ReplaceAll(rules, "oil", "fuel"))
	await(t, "a loss to be refused", func() bool { return strings.Contains(log.String(), "--watch-allow-loss") })

	if w := must(s.World(t.Context(), "w")); w.Tick != 10 || lamp().Attributes["oil"] != 50.0 || strings.Count(log.String(), "rules into the live world") != 2 {
		t.Errorf("got %+v and %+v after\n%s", w, lamp(), log.String())
	}

	// The log's advice has to work, though the second save changes nothing.
	if err := s.DeleteWorld(t.Context(), "w"); err != nil {
		t.Fatal(err)
	}
	save("rules.yaml", strings.ReplaceAll(rules, "oil", "fuel"))
	await(t, "the world to start afresh", func() bool {
		lamp, _ := s.Instance(t.Context(), "w", "lamp1")
		return lamp.Attributes["fuel"] == 5.0
	})
}

func TestEditsMadeWhileTheServerWasDownArrive(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "level.yaml")
	start := func(worlds string, watches ...server.Watch) *servertest.Server {
		config := server.Config{Watches: watches}
		config.Hosting.Store = must(store.OpenBadger(filepath.Join(dir, worlds), slog.Default()))
		return servertest.Start(t, config)
	}
	serve := func(worlds, instances string) *servertest.Server {
		if err := os.WriteFile(path, []byte("kbd: 1\ninclude: [std]\ninstances: {"+instances+"}\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		return start(worlds, server.Watch{ID: "w", Path: path})
	}
	s := serve("first", "edited: {asset: chair, at: [1, 0, 0]}, played: {asset: chair, at: [2, 0, 0]}")
	must(s.Step(t.Context(), "w", api.StepRequest{Seconds: 1, Commands: []engine.Command{{Type: engine.CommandMove, ID: "played", At: []float64{7, 0, 0}}}}))
	restored := start("restored")
	if got := restored.Do("PUT", "/v1/backup", s.Do("GET", "/v1/backup", "").Body); got.Status != 200 {
		t.Fatal(got.Body)
	}
	s.Stop()
	restored.Stop()

	for _, worlds := range []string{"first", "restored"} {
		s = serve(worlds, "edited: {asset: chair, at: [5, 0, 0]}, played: {asset: chair, at: [2, 0, 0]}")
		for id, x := range map[string]float64{"edited": 5, "played": 7} {
			if got := must(s.Instance(t.Context(), "w", id)).At; got[0] != x {
				t.Errorf("in the %s store, %s is at %v, want x = %v", worlds, id, got, x)
			}
		}
	}
}
