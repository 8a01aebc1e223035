package engine

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Instance is a copy of one instance's state.
type Instance struct {
	ID      string    `json:"id"`
	Class   string    `json:"class"`
	Model   string    `json:"model,omitempty"` // The asset that it was baked from.
	Concept string    `json:"concept,omitempty"`
	In      string    `json:"in,omitempty"` // Empty in the default space.
	At      []float64 `json:"at"`
	// Into names the holder's inventory that it is in, and Part is set if it is attached.
	Into string `json:"into,omitempty"`
	Part bool   `json:"part,omitempty"`
	// Rotation is in degrees about x, y and z. Offset is where it sits in or on its holder.
	Rotation []float64 `json:"rotation,omitempty"`
	Offset   []float64 `json:"offset,omitempty"`
	// Attributes holds each as a float64, a bool or a state's name.
	Attributes map[string]any `json:"attributes"`
	// Inventory counts by class all that it holds directly, stock included. A
	// substance is in its own unit.
	Inventory map[string]float64 `json:"inventory"`
	// Units names the unit of each attribute and substance that has one.
	Units map[string]string `json:"units,omitempty" doc:"The unit of each attribute and substance that has one"`
	// Parts has the ids of what is attached, and Relations the targets by type.
	Parts     []string            `json:"parts"`
	Relations map[string][]string `json:"relations"`
	// ValuedRelations has, by relation and then by target, the values that aren't the default.
	ValuedRelations map[string]map[string]float64 `json:"valued_relations,omitempty" doc:"By relation and then by target, the values that aren't the default"`
	Memories        []Memory                      `json:"memories,omitempty" doc:"The incidents that it knows of"`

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
	w.state.DryRun(func() {
		var h state.Handle
		if h, err = w.find(id); err == nil {
			inst = w.describe(h)
		}
	})
	return inst, err
}

func (w *World) describe(h state.Handle) Instance {
	s := w.state
	class := s.Class(h)
	inst := Instance{
		ID: s.ID(h), Class: class.Name, Model: class.Model, Concept: class.Concept,
		In: s.ID(s.Holder(h)), At: s.Position(h).Floats(),
		Attributes: map[string]any{}, Inventory: map[string]float64{}, Using: []Step{},
		Into: s.Inventory(h), Part: s.IsPart(h), Parts: []string{}, Relations: s.Relations(h),
	}
	w.addKnowledge(&inst, h)
	rotation, offset := s.Pose(h)
	if rotation != (model.Point{}) {
		inst.Rotation = rotation.Floats()
	}
	if offset != (model.Point{}) {
		inst.Offset = offset.Floats()
	}
	for _, part := range s.Parts(h, nil) {
		inst.Parts = append(inst.Parts, s.ID(part))
	}
	for _, v := range s.Attributes(h) {
		inst.Attributes[v.Attribute.Name] = w.model.Native(v.Attribute, v.Value)
		inst.noteUnit(v.Attribute.Name, v.Attribute.Unit)
	}
	for _, d := range class.Derived {
		if v, ok := s.Get(h, d.Attribute); ok {
			inst.Attributes[d.Attribute.Name] = w.model.Native(d.Attribute, v)
			inst.noteUnit(d.Attribute.Name, d.Attribute.Unit)
		}
	}
	for _, stock := range s.Stock(h) {
		inst.Inventory[stock.Class.Name] = stock.Class.Amount(stock.Count).Float()
		inst.noteUnit(stock.Class.Name, stock.Class.Unit)
	}
	if !s.IsSpace(h) {
		for _, held := range s.Contents(h, nil) {
			inst.Inventory[s.Class(held).Name]++
		}
	}
	if job := s.Jobs.Of(h); job != nil {
		inst.Doing = new(w.step(job.Ref))
	}
	for _, ref := range s.Uses.Of(h) {
		inst.Using = append(inst.Using, w.step(ref))
	}
	goal, refs := w.crowd.Pursuit(h)
	inst.Goal, inst.Steps = goal, w.steps(refs)
	return inst
}

func (inst *Instance) noteUnit(name string, unit *model.Unit) {
	if unit == nil {
		return
	} else if inst.Units == nil {
		inst.Units = map[string]string{}
	}
	inst.Units[name] = unit.Name
}
