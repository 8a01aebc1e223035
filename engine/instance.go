package engine

import "github.com/kbd/kbd/engine/internal/sim"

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
