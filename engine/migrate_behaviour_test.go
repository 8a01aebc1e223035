package engine_test

import (
	"testing"

	"github.com/kbd/kbd/engine"
)

const drill = `attributes: {heat: {}, glow: {}, cracks: {}, hints: {}}
classes:
  hero: {attributes: [hints]}
  fire: {attributes: [heat, cracks], derived: {glow: self.heat * 2}}
processes:
  growing: {for: {f: fire}, do: [f.heat += 1]}
context_events:
  crack: {on: hit, for: {f: fire}, do: [{after: 4s, do: [f.cracks += 1]}]}
scenario:
  player: ada
  contexts: {play: {simulates: true}}
  objectives:
    warm: {want: bin.heat >= 1, points: 10}
    hot: {want: bin.heat >= 100}
  triggers:
    hint: {in: [play], after: 10s, do: [ada.hints += 1]}
    greet: {when: bin.heat > 0, times: 1, do: [ada.hints += 100]}
instances: {ada: {class: hero}, bin: {class: fire}}
`

func drillInPlay(t *testing.T) *game {
	g := start(t, drill)
	g.send(engine.Command{Type: engine.CommandReport, Stimulus: "hit", ID: "bin"})
	g.wait(3)
	return g
}

func TestMigrationCarriesProcessesAndTheScenario(t *testing.T) {
	renames := engine.Renames{
		Processes: map[string]string{"growing": "rising"}, ContextEvents: map[string]string{"crack": "chip"}, Contexts: map[string]string{"play": "run"},
		Objectives: map[string]string{"warm": "mild"}, Triggers: map[string]string{"greet": "hail"},
	}
	text := revised(t, drill, "growing", "rising", "f.heat += 1", "f.heat += 2", "crack:", "chip:", "play:", "run:", "[play], after: 10s", "[run], after: 2s",
		"warm", "mild", "greet", "hail", "cracks], derived: {glow: self.heat * 2}", "cracks, glow]")
	g := drillInPlay(t).migrated("tick: 50ms\n"+text, engine.MigrationOptions{Renames: renames},
		"converted attribute glow: it was derived, and is stored now (bin)",
		"converted setting tick: from 100ms to 50ms; the time stays, and timers fall due at the next whole tick",
		"renamed context play: to run",
		"renamed context event crack: to chip (bin)",
		"renamed objective warm: to mild",
		"renamed process growing: to rising (bin)",
		"renamed trigger greet: to hail",
		"tuned trigger hint: its new time has passed, so it fires")
	g.wait(2)
	g.expect("bin.heat == 7", "bin.glow == 6", "bin.cracks == 1", "ada.hints == 101", "score() == 10")
	same(t, g.told(engine.EventProcessStarted), "")
}

func TestMigrationTellsWhatTheScenarioLoses(t *testing.T) {
	text := revised(t, drill, "growing", "rising", "crack:", "chip:", "play:", "run:", "[play]", "[run]", "warm", "mild", "greet", "hail")
	drillInPlay(t).migrated(text, lossy,
		"lost context play: the new rules lack it, so it leaves the stack",
		"lost context event crack: the new rules lack it, or it has another number of afters, so the effect that was waiting doesn't happen (bin)",
		"lost objective warm: it was met, and the new rules lack it",
		"lost trigger greet: the new rules lack it, and with it the count of how often it has fired",
		"dropped process growing: the new rules lack it, or it has another number of participants, so it stops (bin)",
		"kept points warm: they stay in the score, though the new rules lack what gave them")
}

func TestMigrationKeepsTheGamesSteps(t *testing.T) {
	g := start(t, forge)
	g.send(engine.Command{Type: engine.CommandDelegate, Actor: "ada", Seconds: 30}, act("ada hammer anvil"))
	g.wait(1)
	var step string
	for _, e := range g.events {
		step = max(step, e.Step)
	}
	g = g.migrated("tick: 1s\n"+revised(t, forge, "beat", "pound"), engine.MigrationOptions{Renames: engine.Renames{Services: map[string]string{"beat": "pound"}}},
		"converted setting tick: from 100ms to 1s; the time stays, and timers fall due at the next whole tick",
		"renamed service beat: to pound (ada)")
	g.wait(20)
	g.expect("ada.work == 0")
	g.send(engine.Command{Type: engine.CommandDone, Step: step})
	g.expect("ada.work == 1")
}
