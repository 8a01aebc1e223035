package model

import (
	"slices"
	"time"

	"github.com/kbd/kbd/world"
)

// scenarioCompiler compiles a scenario.
type scenarioCompiler struct {
	m        *Model
	problems *world.Problems
	read     *reader
	exprs    *exprCompiler
	effects  *effectCompiler
}

// The outcomes of a scenario.
const (
	Won  = "won"
	Lost = "lost"
)

// Scenario is a level's game. In its expressions the player has the role Self.
type Scenario struct {
	Title  string
	Player string // An instance's id, or empty.
	// The first context, difficulty, playthrough and camera are each the default.
	Contexts     Names[*Context]
	Difficulties Names[*Service]
	Playthroughs Names[*Playthrough]
	Cameras      Names[*Camera]
	// Inputs has nil for those that only triggers listen to.
	Inputs     Names[*Input]
	Objectives Names[*Objective]
	Triggers   Names[*Trigger] // The scoring rules come first.
}

// Context is a stage of a scenario.
type Context struct {
	Name, Text string
	Simulates  bool
	Camera     *Camera // Or nil.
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

// declare lets expressions name objectives and difficulties.
func (c *scenarioCompiler) declare(decl *world.Scenario) {
	if decl == nil {
		return
	}
	sc := &Scenario{Title: decl.Title.Value, Player: decl.Player.Value}
	c.m.Scenario = sc
	for _, d := range decl.Contexts {
		sc.Contexts.add(d.Name.Value, &Context{Name: d.Name.Value, Text: d.Text.Value, Simulates: c.read.flag("simulates", d.Simulates, false)})
	}
	if len(decl.Contexts) == 0 {
		sc.Contexts.add("simulation", &Context{Name: "simulation", Simulates: true})
	} else if !slices.ContainsFunc(sc.Contexts.All, func(x *Context) bool { return x.Simulates }) {
		c.problems.Addf(decl.Contexts[0].Name.Pos, "no context has simulates: true, so the world would never move")
	}
	for _, d := range decl.Objectives {
		sc.Objectives.add(d.Name.Value, &Objective{Name: d.Name.Value, Text: d.Text.Value, Optional: c.read.flag("optional", d.Optional, false)})
	}
	for _, d := range decl.Difficulties {
		sc.Difficulties.add(d.Name.Value, c.m.addOwnerless("difficulty", d.Name.Value))
	}
}

func (c *scenarioCompiler) compile(decl *world.Scenario) {
	if decl == nil {
		return
	}
	sc, in := c.m.Scenario, scope{guarded: true}
	if decl.Player.IsSet() {
		if player := c.exprs.named(decl.Player); player != invalidExpr {
			in.roles, in.macroArgs = []string{Self: "player"}, map[string]*Expr{"player": player}
		}
	}
	for _, d := range decl.Cameras {
		c.camera(d)
	}
	for i, d := range decl.Contexts {
		sc.Contexts.All[i].Camera = c.cut(d.Camera)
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
		c.read.require(d.Points, d.Name.Pos, "the scoring rule "+d.Name.Value, "points")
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

func (c *scenarioCompiler) ownEffects(s *Service, decls []*world.Effect, in scope) {
	in.service = s
	s.Do = c.effects.compile(decls, in)
	s.all = Flatten(s.Do)
}

func (c *scenarioCompiler) needsPlayer(t world.Text, key string) {
	if t.IsSet() && c.m.Scenario.Player == "" {
		c.problems.Addf(t.Pos, "%s is about the player, and the scenario names none", key)
	}
}

func (c *scenarioCompiler) input(d *world.Input, in scope) {
	c.needsPlayer(d.Name, "an input")
	if !c.read.require(d.Action, d.Name.Pos, "the input "+d.Name.Value, "an action") {
		return
	}
	input := &Input{Action: c.read.action(d.Action), Target: role(Self)}
	if d.Target.IsSet() {
		input.Target = c.exprs.thing(d.Target, in)
	}
	if d.With.IsSet() {
		input.With = c.exprs.thing(d.With, in)
	}
	if player := c.m.Instances.Get(c.m.Scenario.Player); player != nil && player.Class != nil &&
		c.m.Actions.Get(d.Action.Value) != nil && !slices.Contains(player.Class.Can, input.Action) {
		warn(c.problems, d.Action.Pos, "%s can't %s; list it under its class's can", player.ID, d.Action.Value)
	}
	c.m.Scenario.Inputs.add(d.Name.Value, input)
}

func (c *scenarioCompiler) objective(o *Objective, d *world.Objective, in scope) {
	if !d.Want.IsSet() && !d.Fails.IsSet() {
		c.problems.Addf(d.Name.Pos, "the objective %s needs a want, a fails, or both", o.Name)
	}
	if d.Want.IsSet() {
		o.Want = c.exprs.compile(d.Want, Boolean, in)
	}
	o.Fails, o.Points = c.exprs.optional(d.Fails, constant(Boolean, 0), in), c.exprs.optional(d.Points, constant(Number, 0), in)
	own, _ := c.m.Scenario.Objectives.Index(o.Name)
	for _, name := range d.After {
		before := c.m.Scenario.Objectives.Find("objective", name, c.problems)
		i, _ := c.m.Scenario.Objectives.Index(name.Value)
		if o.After = append(o.After, i); before != nil && (i >= own || before.Want == nil) {
			c.problems.Addf(name.Pos, "an objective comes after others that stand above it and have a want, and %s is none of those", name.Value)
		}
	}
}

func (c *scenarioCompiler) playthrough(d *world.Playthrough) {
	sc := c.m.Scenario
	p := &Playthrough{Difficulty: d.Difficulty.Value, Outcome: []string{Won, Lost}[c.read.choose("outcome", d.Outcome, Won, Lost)]}
	if d.Difficulty.IsSet() {
		sc.Difficulties.Find("difficulty", d.Difficulty, c.problems)
	}
	if d.Score.IsSet() {
		p.Score = new(c.read.number(d.Score, nil, 0))
	}
	for _, pair := range d.Inputs {
		if len(pair) != 2 {
			c.problems.Addf(append(pair, d.Name)[0].Pos, "an input of a playthrough is [time, name], as in [2s, start]")
			continue
		}
		sc.Inputs.Find("input", pair[1], c.problems)
		next := TimedInput{c.read.duration(pair[0]), pair[1].Value}
		if n := len(p.Inputs); n > 0 && next.At < p.Inputs[n-1].At {
			c.problems.Addf(pair[0].Pos, "times count from the start, and %s is earlier than the one before", pair[0].Value)
		}
		p.Inputs = append(p.Inputs, next)
	}
	sc.Playthroughs.add(d.Name.Value, p)
}
