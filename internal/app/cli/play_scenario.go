package cli

import "github.com/kbd/kbd/engine"

func (g *game) paused() bool { return g.world.Scenario() != nil && g.world.Scenario().Paused }

func (g *game) input(name string) error {
	if r := g.step(0, engine.Command{Type: engine.CommandInput, Input: name}); !r.OK {
		g.say("That does nothing: %s.", r.Error)
	} else if !g.paused() {
		g.seeThrough()
	}
	return nil
}

func (g *game) score() {
	if s := g.world.Scenario(); s == nil || len(s.Objectives)+len(s.Points) == 0 {
		g.say("Nothing is scored here.")
	} else {
		printScenario(g.out, s, "")
	}
}
