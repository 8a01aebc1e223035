package model

import (
	"slices"
	"time"

	"github.com/kbd/kbd/world"
)

// The outcomes of a scenario.
const (
	Won  = "won"
	Lost = "lost"
)

// Scenario is a level's game. In its expressions the player has the role Self.
type Scenario struct {
	Title  string
	Player string // An instance's id, or empty.
	// The first context, difficulty and playthrough are each the default.
	Contexts     Names[*Context]
	Difficulties Names[*Service]
	Playthroughs Names[*Playthrough]
	// Inputs has nil for those that only triggers listen to.
	Inputs     Names[*Input]
	Objectives Names[*Objective]
	Triggers   Names[*Trigger] // The scoring rules come first.
}

// Context is a stage of a scenario.
type Context struct {
	Name, Text string
	Simulates  bool
}

// Input is an action of the player's.
type Input struct {
	Action       int
	Target, With *Expr
}

// Objective is met when Want holds after the objectives in After. One with no
// Want is met when the others are.
type Objective struct {
	Name, Text  string
	Want, Fails *Expr
	After       []int
	Points      *Expr
	Optional    bool
}

// Playthrough is inputs at their times, and what should come of them.
type Playthrough struct {
	Difficulty, Outcome string
	Score               *Value
	Inputs              []TimedInput
}

// TimedInput is an input with its time since the start, pauses included.
type TimedInput struct {
	At   time.Duration
	Name string
}

// declareScenario lets expressions name objectives and difficulties.
func (c *compiler) declareScenario(decl *world.Scenario) {
	if decl == nil {
		return
	}
	sc := &Scenario{Title: decl.Title.Value, Player: decl.Player.Value}
	c.Scenario = sc
	for _, d := range decl.Contexts {
		sc.Contexts.add(d.Name.Value, &Context{d.Name.Value, d.Text.Value, c.flag("simulates", d.Simulates, false)})
	}
	if len(decl.Contexts) == 0 {
		sc.Contexts.add("simulation", &Context{Name: "simulation", Simulates: true})
	} else if !slices.ContainsFunc(sc.Contexts.All, func(x *Context) bool { return x.Simulates }) {
		c.problems.Addf(decl.Contexts[0].Name.Pos, "no context has simulates: true, so the world would never move")
	}
	for _, d := range decl.Objectives {
		sc.Objectives.add(d.Name.Value, &Objective{Name: d.Name.Value, Text: d.Text.Value, Optional: c.flag("optional", d.Optional, false)})
	}
	for _, d := range decl.Difficulties {
		sc.Difficulties.add(d.Name.Value, c.outside("difficulty", d.Name.Value))
	}
}

func (c *compiler) scenario(decl *world.Scenario) {
	if decl == nil {
		return
	}
	sc, in := c.Scenario, scope{guarded: true}
	if decl.Player.IsSet() {
		if player := (exprCompiler{compiler: c}).named(decl.Player); player != bad {
			in.roles, in.stands = []string{Self: "player"}, map[string]*Expr{"player": player}
		}
	}
	for _, d := range decl.Inputs {
		c.input(d, in)
	}
	for i, d := range decl.Objectives {
		c.objective(sc.Objectives.All[i], d, in)
	}
	for i, d := range decl.Difficulties {
		c.ownEffects(sc.Difficulties.All[i], d.Do, in)
	}
	for _, d := range decl.Scoring {
		c.require(d.Points, d.Name.Pos, "the scoring rule "+d.Name.Value, "points")
		c.trigger(d, in)
	}
	for _, d := range decl.Triggers {
		c.trigger(d, in)
	}
	for _, d := range decl.Playthroughs {
		c.playthrough(d)
	}
	c.checkContexts(decl)
}

func (c *compiler) ownEffects(s *Service, decls []*world.Effect, in scope) {
	in.service = s
	s.Do = c.effects(decls, in)
	s.all = Flatten(s.Do)
}

func (c *compiler) needsPlayer(t world.Text, key string) {
	if t.IsSet() && c.Scenario.Player == "" {
		c.problems.Addf(t.Pos, "%s is about the player, and the scenario names none", key)
	}
}

func (c *compiler) action(name world.Text) int {
	c.Actions.Find("action", name, &c.problems)
	i, _ := c.Actions.Index(name.Value)
	return i
}

func (c *compiler) input(d *world.Input, in scope) {
	c.needsPlayer(d.Name, "an input")
	if !c.require(d.Action, d.Name.Pos, "the input "+d.Name.Value, "an action") {
		return
	}
	input := &Input{Action: c.action(d.Action), Target: role(Self)}
	if d.Target.IsSet() {
		input.Target = c.thing(d.Target, in)
	}
	if d.With.IsSet() {
		input.With = c.thing(d.With, in)
	}
	if player := c.Instances.Get(c.Scenario.Player); player != nil && player.Class != nil &&
		c.Actions.Get(d.Action.Value) != nil && !slices.Contains(player.Class.Can, input.Action) {
		c.warn(d.Action.Pos, "%s can't %s; list it under its class's can", player.ID, d.Action.Value)
	}
	c.Scenario.Inputs.add(d.Name.Value, input)
}

func (c *compiler) objective(o *Objective, d *world.Objective, in scope) {
	if !d.Want.IsSet() && !d.Fails.IsSet() {
		c.problems.Addf(d.Name.Pos, "the objective %s needs a want, a fails, or both", o.Name)
	}
	if d.Want.IsSet() {
		o.Want = c.expr(d.Want, Boolean, in)
	}
	o.Fails, o.Points = c.optional(d.Fails, constant(Boolean, 0), in), c.optional(d.Points, constant(Number, 0), in)
	own, _ := c.Scenario.Objectives.Index(o.Name)
	for _, name := range d.After {
		before := c.Scenario.Objectives.Find("objective", name, &c.problems)
		i, _ := c.Scenario.Objectives.Index(name.Value)
		if o.After = append(o.After, i); before != nil && (i >= own || before.Want == nil) {
			c.problems.Addf(name.Pos, "an objective comes after others that stand above it and have a want, and %s is none of those", name.Value)
		}
	}
}

func (c *compiler) playthrough(d *world.Playthrough) {
	sc := c.Scenario
	p := &Playthrough{Difficulty: d.Difficulty.Value, Outcome: []string{Won, Lost}[c.choose("outcome", d.Outcome, Won, Lost)]}
	if d.Difficulty.IsSet() {
		sc.Difficulties.Find("difficulty", d.Difficulty, &c.problems)
	}
	if d.Score.IsSet() {
		p.Score = new(c.number(d.Score, nil, 0))
	}
	for _, pair := range d.Inputs {
		if len(pair) != 2 {
			c.problems.Addf(append(pair, d.Name)[0].Pos, "an input of a playthrough is [time, name], as in [2s, start]")
			continue
		}
		sc.Inputs.Find("input", pair[1], &c.problems)
		next := TimedInput{c.duration(pair[0]), pair[1].Value}
		if n := len(p.Inputs); n > 0 && next.At < p.Inputs[n-1].At {
			c.problems.Addf(pair[0].Pos, "times count from the start, and %s is earlier than the one before", pair[0].Value)
		}
		p.Inputs = append(p.Inputs, next)
	}
	sc.Playthroughs.add(d.Name.Value, p)
}
