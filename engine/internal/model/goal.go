package model

import (
	"math"
	"slices"

	"github.com/kbd/kbd/world"
)

// Goal is a condition that agents bring about.
type Goal struct {
	Name     string
	For      []Binding
	When     *Expr
	Want     *Expr
	Priority *Expr
	// Commitment is nil for the default, which is half the priority.
	Commitment *Value
	Waits      Ticks
	// Keeps is set if an agent that has met it leaves it only as it would leave a plan for it.
	Keeps bool
	// Pace is a factor on its pursuer's speed, or 0 for none. A goal with Wander has a Want that never holds.
	Pace   Value
	Wander *Wander
	// Agents is how many may take one match at a time.
	Agents int
	// Known, if it isn't nil, is what [KnownBy] gives for the first of For. The goal then has no board.
	Known []*Expr
	// Asked is set if some effect asks for it.
	Asked bool
}

// Unlimited is more agents or slots than a world can fill.
const Unlimited = math.MaxInt32

// Binding is a name that ranges over the instances of a class. The first of a
// goal's bindings has the role FirstBound.
type Binding struct {
	Name  string
	Class *Class
}

// AgentConfig limits what the agents of a class consider and use.
type AgentConfig struct {
	// Range is how far from itself an agent looks for matches and for what its
	// plans use. With Sight it knows only what it has seen. Zero is no limit.
	Range, Sight Value
	// Respects, unless it is nil, is the relation from an owner to what others
	// leave alone.
	Respects *int
	// Avoids, unless it is nil, is the condition on Tool for things that it keeps off. That leaves It for an any.
	Avoids *Expr
}

func (c *classCompiler) agentConfig(d *classBuilder, key string, text world.Text) {
	switch key {
	case "range":
		d.Range = c.read.measure(key, text, Metre, 0)
	case "sight":
		d.Sight = c.read.measure(key, text, Metre, 0)
	default:
		if d.Respects = nil; text.Value != "nothing" {
			d.Respects = new(c.m.Relation(text.Value))
		}
	}
}

// declareGoals lets classes name goals before those are compiled.
func (c *classCompiler) declareGoals() {
	for _, decl := range c.goalDecls {
		c.m.Goals.add(decl.Name.Value, &Goal{Name: decl.Name.Value, Agents: 1})
	}
}

func (c *ruleCompiler) goal(g *Goal, decl *world.Goal) {
	in := scope{roles: []string{Actor: "actor", It: ""}, goal: g}
	if decl.Gives.IsSet() {
		c.read.class(decl.Gives)
	}
	for _, e := range decl.For {
		switch {
		case len(in.roles) == int(Roles):
			c.problems.Addf(e.Name.Pos, "a goal ranges over at most %d names", Roles-FirstBound)
		case slices.Contains(roleWords, e.Name.Value):
			c.problems.Addf(e.Name.Pos, "%s has a meaning already; choose another name", e.Name.Value)
		case c.read.require(e.Value, e.Name.Pos, e.Name.Value, "a class"):
			g.For, in.roles = append(g.For, Binding{e.Name.Value, c.read.class(e.Value)}), append(in.roles, e.Name.Value)
		}
	}
	switch {
	case !decl.Agents.IsSet():
	case len(decl.For) == 0:
		c.read.forbid("this key is for a goal with a for", decl.Agents)
	case decl.Agents.Value == "all":
		g.Agents = Unlimited
	default:
		if number, _ := splitQuantity(decl.Agents.Value); number == "" {
			c.problems.Addf(decl.Agents.Pos, "agents is a number or the word all, and %q is neither", decl.Agents.Value)
		} else {
			g.Agents = int(c.read.count("agents", decl.Agents, 1))
		}
	}
	g.When = c.exprs.withHours(c.exprs.optional(decl.When, constant(Boolean, 1), in), decl.Hours)
	if len(g.For) > 0 {
		g.Known = KnownBy(g.When, FirstBound, true, FirstBound+1)
	}
	if g.Keeps = c.read.flag("keeps", decl.Keeps, false); g.Keeps && len(decl.For) > 0 {
		c.read.forbid("keeps is for a goal without a for", decl.Keeps)
	}
	g.Priority = c.exprs.optional(decl.Priority, constant(Number, 0), in)
	if g.Waits = c.m.Ticks(c.read.duration(decl.Waits)); decl.Commitment.IsSet() {
		g.Commitment = new(c.read.measure("commitment", decl.Commitment, nil, 0))
	}
	if c.movement(g, decl, in); g.Wander != nil {
		g.Want = constant(Boolean, 0)
		return
	}
	c.read.require(decl.Want, decl.Name.Pos, "the goal "+g.Name, "a want")
	in.wasCount = new(int)
	g.Want = c.exprs.optional(decl.Want, constant(Boolean, 1), in)
}

// Directory knows the instances of a running world.
type Directory interface {
	Knows(id string) bool
	Names() []string
}

// Condition compiles a condition that comes after the load, such as the goal of
// a plan. It may use `actor` if withActor, and any id that others knows.
func (m *Model) Condition(text world.Text, withActor bool, others Directory) (*Expr, error) {
	c := newCompiler(m)
	c.exprs.others = others
	in := scope{wasCount: new(int)}
	if withActor {
		in.roles = []string{Actor: "actor"}
	}
	e := c.exprs.compile(text, Boolean, in)
	return e, c.problems.Err()
}

// GoalOf makes a goal of a bare condition, named as that was written.
func GoalOf(want *Expr) *Goal {
	return &Goal{Name: want.Source, When: constant(Boolean, 1), Want: want, Agents: 1, Priority: constant(Number, 0)}
}

// SavedGoal is GoalOf for a condition that was accepted before a save. It may
// name instances that are gone.
func (m *Model) SavedGoal(text string) (*Goal, error) {
	want, err := m.Condition(world.Text{Value: text}, true, anyID{})
	return GoalOf(want), err
}

type anyID struct{}

func (anyID) Knows(string) bool { return true }

func (anyID) Names() []string { return nil }
