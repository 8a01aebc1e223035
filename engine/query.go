package engine

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/world"
)

// Instance is a copy of one instance's state.
type Instance struct {
	ID      string    `json:"id"`
	Class   string    `json:"class"`
	Model   string    `json:"model,omitempty"` // The asset that it was baked from.
	Concept string    `json:"concept,omitempty"`
	In      string    `json:"in,omitempty"` // Empty in the default space.
	At      []float64 `json:"at"`
	// Attributes holds each as a float64, a bool or a state's name.
	Attributes map[string]any `json:"attributes"`
	// Inventory counts by class all that it holds directly, stock included.
	Inventory map[string]int64 `json:"inventory"`

	// Doing is the action that it is walking to or busy with.
	Doing *Step `json:"doing,omitempty"`
	// Using lists its lasting uses, such as of a seat.
	Using []Step `json:"using"`
	// Goal is what it is pursuing, and Steps are the rest of its plan.
	Goal  string `json:"goal,omitempty"`
	Steps []Step `json:"steps"`
}

// Instance looks up an instance, or an item of stock, by id.
func (w *World) Instance(id string) (inst Instance, err error) {
	w.state.Imagine(func() {
		var h sim.Handle
		if h, err = w.find(id); err == nil {
			inst = w.describe(h)
		}
	})
	return inst, err
}

// Filter picks instances. The zero Filter picks all.
type Filter struct {
	// Class keeps the instances of that class and its descendants.
	Class string
}

// Instances lists those that pass the filter, oldest first. Stock appears only
// in its holder's inventory.
func (w *World) Instances(f Filter) ([]Instance, error) {
	class := w.model.Classes.Get(f.Class)
	if class == nil && f.Class != "" {
		return nil, unknown("class", f.Class, w.model.Classes.Names)
	}
	list := []Instance{}
	for _, h := range w.state.Members(class) {
		list = append(list, w.describe(h))
	}
	return list, nil
}

func (w *World) describe(h sim.Handle) Instance {
	s := w.state
	class := s.Class(h)
	inst := Instance{
		ID: s.ID(h), Class: class.Name, Model: class.Model, Concept: class.Concept,
		In: s.ID(s.Holder(h)), At: floats(s.Position(h)),
		Attributes: map[string]any{}, Inventory: map[string]int64{}, Using: []Step{},
	}
	for _, v := range s.Attributes(h) {
		inst.Attributes[v.Attribute.Name] = w.model.Native(v.Attribute, v.Value)
	}
	for _, stock := range s.Stock(h) {
		inst.Inventory[stock.Class.Name] = stock.Count
	}
	if !s.IsSpace(h) {
		for _, held := range s.Contents(h, nil) {
			inst.Inventory[s.Class(held).Name]++
		}
	}
	if job := s.Job(h); job != nil {
		inst.Doing = new(w.step(job.Deed))
	}
	for _, deed := range s.Uses(h) {
		inst.Using = append(inst.Using, w.step(deed))
	}
	goal, deeds := w.crowd.Pursuit(h)
	inst.Goal, inst.Steps = goal, w.steps(deeds)
	return inst
}

// Condition is a question about one world, compiled once to be asked often.
type Condition struct {
	state *sim.State
	expr  *model.Expr
	env   sim.Env
}

// Condition compiles an expression that is true or false. In it, was(…) means
// the moment of this call.
func (w *World) Condition(text string) (*Condition, error) {
	e, err := w.compile("condition", text, false)
	if err != nil {
		return nil, err
	}
	c := &Condition{state: w.state, expr: e}
	w.state.Remember(e, &c.env)
	return c, nil
}

// Holds reports whether the condition is true now. The error is one of
// arithmetic, such as a division by zero.
func (c *Condition) Holds() (bool, error) { return c.state.Holds(c.expr, &c.env) }

// compile reads a caller's condition; name stands for its file in messages.
func (w *World) compile(name, text string, withActor bool) (*model.Expr, error) {
	source := world.Text{Value: text, Pos: world.Pos{File: name, Line: 1, Column: 1}}
	return w.model.Condition(source, withActor, func(id string) bool { return w.state.Lookup(id) != 0 })
}
