// Command embed is a game's loop around kbd's engine. It tells the world that its
// ranger is cold, and plays what the ranger does about it.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

//go:embed camp.yaml
var camp []byte

const frame = time.Second / 50

func main() {
	if err := play(); err != nil {
		log.Fatal(err)
	}
}

func play() error {
	file, err := world.Parse("camp.yaml", camp)
	if err != nil {
		return err
	}
	w, err := engine.New(file, engine.Options{Seed: 1})
	if err != nil {
		return err
	}
	// Night falls. The game says only that, and the ranger works the rest out.
	commands := []engine.Command{{Type: engine.CommandSet, ID: "ranger", Attributes: map[string]any{"cold": 80}}}
	for w.Time() < time.Minute {
		step, err := w.Step(frame, commands...)
		if err != nil {
			return err
		}
		commands = nil
		for _, result := range step.Results {
			if !result.OK {
				return fmt.Errorf("a command was refused: %s", result.Error)
			}
		}
		for _, e := range step.Events {
			show(w.Time(), e)
		}
	}
	ranger, err := w.Instance("ranger")
	if err != nil {
		return err
	}
	fmt.Println("the ranger is at", ranger.At, "and its cold is", ranger.Attributes["cold"])
	return nil
}

// show is where a game would start an animation or a sound.
func show(now time.Duration, e engine.Event) {
	switch e.Type {
	case engine.EventPlanned:
		fmt.Printf("%4.1f s  %s has a plan of %d steps for %s\n", now.Seconds(), e.Actor, len(e.Steps), e.Goal)
	case engine.EventPerformed:
		fmt.Printf("%4.1f s  %s: %s %s\n", now.Seconds(), e.Actor, e.Action, e.Target)
	case engine.EventGoalMet:
		fmt.Printf("%4.1f s  %s has met %s\n", now.Seconds(), e.Actor, e.Goal)
	}
}
