package engine

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/world"
)

// Condition is a question about one world, compiled once to be asked often.
type Condition struct {
	world *World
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
	c := &Condition{world: w, expr: e}
	w.state.Remember(e, &c.env)
	return c, nil
}

// Holds reports whether the condition is true now. The error is one of
// arithmetic, such as a division by zero.
func (c *Condition) Holds() (bool, error) { return c.world.state.Holds(c.expr, &c.env) }

// compile reads a caller's condition; name stands for its file in messages.
func (w *World) compile(name, text string, withActor bool) (*model.Expr, error) {
	source := world.Text{Value: text, Pos: world.Pos{File: name, Line: 1, Column: 1}}
	return w.model.Condition(source, withActor, w.state)
}
