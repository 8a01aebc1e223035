package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/app/headless"
	"github.com/kbd/kbd/world"
)

const demoLevel = "restaurant.yaml"

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Tell the restaurant story, from asset names to dessert",
		Long: `Tell the restaurant story, from asset names to dessert. All of it is computed from
a level that holds only names and positions: the characters are placed one at a
time, and each time the world runs until nobody has anything left to do.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			data, err := fixtures.FS.ReadFile(demoLevel)
			if err != nil {
				return err
			}
			level, err := world.Parse(demoLevel, data)
			if err != nil {
				return err
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			return cmp.Or(a.demo(cmd.Context(), out, level), out.Flush())
		},
	}
}

func (a *app) demo(ctx context.Context, out io.Writer, level *world.File) error {
	baked, err := affordance.Bake(level)
	if err != nil {
		return err
	}
	prose := out
	if a.json {
		prose = io.Discard
		for _, s := range baked.Suggestions {
			err = cmp.Or(err, printJSON(out, s))
		}
	}
	fmt.Fprint(prose, "A level holds asset names and positions, and nothing else. The names suggest:\n\n")
	if err = cmp.Or(err, tellSuggestions(prose, baked.Suggestions)); err != nil {
		return err
	}

	var entrances []engine.Command
	stage := *baked.File
	stage.Instances = nil
	for i, inst := range baked.File.Instances {
		isCharacter := func(s affordance.Suggestion) bool {
			return s.Name == level.Instances[i].Asset.Value && s.Kind == affordance.Character
		}
		if slices.ContainsFunc(baked.Suggestions, isCharacter) {
			entrances = append(entrances, entrance(inst))
		} else {
			stage.Instances = append(stage.Instances, inst)
		}
	}
	w, err := engine.New(&stage, engine.Options{})
	if err != nil {
		return err
	}
	for _, c := range entrances {
		fmt.Fprintf(prose, "\nThe %s is placed.\n\n", c.ID)
		if err := a.demoScene(ctx, out, w, c); err != nil {
			return err
		}
		if err := tellNeeds(prose, w, entrances[0].ID); err != nil {
			return err
		}
	}
	fmt.Fprint(prose, "\nTry your own names with: kbd suggest NAME...\n")
	return nil
}

// tellNeeds ends a scene with how its first character is doing.
func tellNeeds(out io.Writer, w *engine.World, id string) error {
	inst, err := w.Instance(id)
	var needs []string
	for _, name := range []string{"hunger", "curiosity", "seated"} {
		if value, isNumber := inst.Attributes[name].(float64); isNumber {
			needs = append(needs, fmt.Sprintf("%s %.0f", name, value))
		} else if inst.Attributes[name] == true {
			needs = append(needs, name)
		}
	}
	fmt.Fprintf(out, "\nNobody finds anything more to do. The %s: %s.\n", id, strings.Join(needs, ", "))
	return err
}

// entrance is the command that places an instance.
func entrance(inst *world.Instance) engine.Command {
	c := engine.Command{Type: engine.CommandSpawn, ID: inst.ID.Value, Class: inst.Class.Value}
	for _, t := range inst.At {
		x, _ := strconv.ParseFloat(t.Value, 64)
		c.At = append(c.At, x)
	}
	return c
}

// demoScene places a character and tells what follows, until all is quiet.
func (a *app) demoScene(ctx context.Context, out io.Writer, w *engine.World, c engine.Command) error {
	placed, err := w.Step(0, c)
	if err != nil {
		return err
	}
	if r := placed.Results[0]; !r.OK {
		return fmt.Errorf("placing %s: %s", c.ID, r.Error)
	}
	const pause = 3 * time.Second // Longer than an agent waits before it plans again.
	busy := w.Time()
	quiet := func() (bool, error) {
		if !w.Idle() {
			busy = w.Time()
		}
		return w.Time()-busy >= pause, nil
	}
	_, err = headless.Run(ctx, w, time.Hour, quiet, func(e *engine.Event) error {
		if !a.json && (e.Type == engine.EventStarted || e.Type == engine.EventGoalMet) {
			return nil
		}
		return eventPrinter{out: out, world: w, json: a.json}.print(e)
	})
	return err
}

// tellSuggestions gives each asset a line for every verb, with its first reason.
func tellSuggestions(out io.Writer, suggestions []affordance.Suggestion) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, s := range suggestions {
		head := "  " + s.Name + "\t"
		if s.Concept != nil {
			head += s.Concept.ID
		}
		line := func(verb string, j affordance.Judgement) {
			if j.Suggested {
				fmt.Fprintf(table, "%s\t%s\t%.2f\t%s\n", head, verb, j.Score, strings.Join(j.Because[:min(1, len(j.Because))], ""))
				head = "\t"
			}
		}
		for _, x := range s.Affordances {
			line("affords "+x.Action, x.Judgement)
		}
		for _, x := range s.Goals {
			line("wants to "+x.Goal, x.Judgement)
		}
		if head != "\t" {
			fmt.Fprintf(table, "%s\taffords nothing\t\t\n", head)
		}
	}
	return table.Flush()
}
