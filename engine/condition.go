package engine

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/world"
)

// Condition is a question about one world, compiled once to be asked often.
type Condition struct {
	world *World
	state *sim.Sim // That expr and env belong to.
	expr  *model.Expr
	env   sim.Env
}

// Condition compiles an expression that is true or false. In it, was(…) means
// the moment of this call.
func (w *World) Condition(text string) (*Condition, error) {
	return w.condition(world.Text{Value: text, Pos: world.Pos{File: "condition", Line: 1, Column: 1}})
}

func (w *World) condition(text world.Text) (*Condition, error) {
	e, err := w.model.Condition(text, false, w.state)
	if err != nil {
		return nil, err
	}
	c := &Condition{world: w, state: w.state, expr: e}
	w.state.Remember(e, &c.env)
	return c, nil
}

// Holds reports whether the condition is true now. The error is one of
// arithmetic, such as a division by zero.
func (c *Condition) Holds() (bool, error) {
	if c.state != c.world.state {
		if err := c.follow(); err != nil {
			return false, err
		}
	}
	return c.state.Holds(c.expr, &c.env)
}

// follow compiles the condition again for a world that has gained classes.
func (c *Condition) follow() error {
	old, now := c.state, c.world.state
	goal, err := now.Model.SavedGoal(c.expr.Source)
	if err != nil {
		return err
	}
	for n := range goal.Want.Nodes() {
		if n.Op == model.OpWas && n.Type == model.Thing {
			past, found := &c.env.Past[n.Value].Value, state.Handle(0)
			if h := state.Handle(*past); old.Exists(h) {
				found = now.LookupByAge(old.Age(h), old.ID(h))
			}
			*past = model.Value(found)
		}
	}
	c.state, c.expr = now, goal.Want
	return nil
}

// compile reads a caller's condition; name stands for its file in messages.
func (w *World) compile(name, text string, withActor bool) (*model.Expr, error) {
	source := world.Text{Value: text, Pos: world.Pos{File: name, Line: 1, Column: 1}}
	return w.model.Condition(source, withActor, w.state)
}
