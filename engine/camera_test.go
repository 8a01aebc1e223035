package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

const filmed = `
classes: {thing: {}}
instances: {me: {class: thing}, safe: {class: thing, at: [5, 0, 0]}}
scenario:
  player: me
  cameras:
    chase: {follow: player}
    wide: {at: [0, -9, 6], towards: [2, 0, 0], fov: 60}
    close: {at: [5, -2, 150 cm], look_at: safe}
  contexts:
    briefing: {camera: wide}
    play: {simulates: true}
    map: {camera: wide}
    pause: {}
  triggers:
    go: {in: [briefing], input: start, replace: play}
    alarm: {in: [play], after: 2s, cut: close}
    again: {input: again, cut: close}
    open: {in: [play], input: map, push: map}
    stop: {in: [play], input: pause, push: pause}
    back: {in: [map, pause], input: back, pop: true}
`

func (g *game) cuts() (names []string) {
	for _, e := range g.events {
		if e.Type == engine.EventCameraCut {
			names = append(names, e.Name)
		}
	}
	return names
}

func TestAScenarioCutsBetweenItsCamerasAcrossSaves(t *testing.T) {
	g := start(t, filmed)
	same(t, fmt.Sprint(g.Scenario().Cameras), "[{chase [0 -5 4] me me [] 45} {wide [0 -9 6]   [2 0 0] 60} {close [5 -2 1.5]  safe [] 45}]")
	same(t, g.Scenario().Camera, "wide")
	for _, turn := range [][2]string{
		{"start", "chase"}, {"", "close"}, {"again", "close"}, {"map", "wide"}, {"back", "close"}, {"pause", "close"}, {"back", "close"},
	} {
		g.reload()
		if turn[0] == "" {
			g.wait(3)
		} else {
			g.send(press(turn[0]))
		}
		same(t, g.Scenario().Camera, turn[1])
	}
	same(t, fmt.Sprint(g.cuts()), "[wide chase close wide close]")
}

func TestMigrationKeepsTheCameraOrGoesBackToTheFirst(t *testing.T) {
	playing := func() *game {
		g := start(t, filmed)
		g.send(press("start"))
		g.send(press("again"))
		return g
	}
	text := revised(t, filmed, "close", "near_shot")
	renames := engine.Renames{Cameras: map[string]string{"close": "near_shot"}}
	g := playing().migrated(text, engine.MigrationOptions{Renames: renames}, "renamed camera close: to near_shot")
	same(t, g.Scenario().Camera, "near_shot")

	g = playing().migrated(text, engine.MigrationOptions{}, "dropped camera close: the new rules lack it, so the first takes its place")
	g.wait(0.1)
	same(t, g.Scenario().Camera+fmt.Sprint(g.cuts()), "chase[chase]")
}

func TestMistakesInCamerasAndModelsAreRefusedWithTheirPlace(t *testing.T) {
	for _, c := range [][3]string{
		{"cut: close}", "cut: clsoe}", `did you mean "close"`},
		{"camera: wide", "camera: far", `unknown camera "far"`},
		{"look_at: safe", "look_at: sofa", `"sofa"`},
		{", look_at: safe", "", "needs follow, or else at and one of"},
		{"fov: 60", "look_at: me", "not both"},
		{"fov: 60", "fov: 180", "between 1 and 170"},
		{"[0, -9, 6]", "[0, -9]", "three numbers"},
		{"classes:", "models: {chair: {scale: 0}}\nclasses:", "a scale or a stretch is above 0"},
		{"classes:", "models: {chair: {stretch: [1, 2]}}\nclasses:", "three numbers"},
		{"classes:", "models: {chair: {size: [1, -2, 1]}}\nclasses:", "a size is at least 0"},
	} {
		f, err := world.Parse("w.yaml", []byte("kbd: 1"+strings.Replace(filmed, c[0], c[1], 1)))
		if err == nil {
			_, err = engine.New(f, engine.Options{})
		}
		if err == nil || !strings.Contains(err.Error(), c[2]) || !strings.HasPrefix(err.Error(), "w.yaml:") {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}
