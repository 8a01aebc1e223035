package engine

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// Memory is an incident that a character knows of.
type Memory struct {
	Incident string `json:"incident" doc:"The name of the incident"`
	Doer     string `json:"doer" doc:"Who did it"`
	Target   string `json:"target,omitempty" doc:"What it was done to, if that is still there"`
	Seen     bool   `json:"seen" doc:"Whether the character saw it, rather than heard it or was told of it"`
	Until    int64  `json:"until" doc:"The tick at which it is forgotten"`
}

func (w *World) addKnowledge(inst *Instance, h state.Handle) {
	s := w.state
	for v := range s.Values(h) {
		name := v.Relation.Name
		if inst.ValuedRelations == nil {
			inst.ValuedRelations = map[string]map[string]float64{}
		}
		if inst.ValuedRelations[name] == nil {
			inst.ValuedRelations[name] = map[string]float64{}
		}
		inst.ValuedRelations[name][s.ID(v.Target)] = v.Value.Float()
		inst.noteUnit(name, v.Relation.Unit)
	}
	for m := range s.Memories(h) {
		inst.Memories = append(inst.Memories, Memory{m.Incident.Name, s.ID(m.Doer), s.ID(m.Target), m.Seen, int64(m.Until)})
	}
}

// relate carries out relate and unrelate. A plain relation and a valued one may share a name.
func (w *World) relate(c Command, _ *CommandResult) (func(), error) {
	plain, isPlain := w.model.Relations.Index(c.Relation)
	valued, makes := w.model.ValuedRelations.Get(c.Relation), c.Type == CommandRelate
	switch {
	case c.Value != nil && valued == nil:
		return nil, unknown("valued relation", c.Relation, w.model.ValuedRelations.Names)
	case !isPlain && valued == nil:
		return nil, unknown("relation", c.Relation, slices.Concat(w.model.Relations.Names, w.model.ValuedRelations.Names))
	case !isPlain && makes && c.Value == nil:
		return nil, fmt.Errorf("%s is a valued relation, so relate needs the field value", c.Relation)
	}
	source, err := w.find(c.ID)
	if err != nil {
		return nil, err
	}
	target, err := w.find(c.Target)
	if err != nil {
		return nil, err
	} else if c.Value != nil {
		return nil, w.setValue(source, valued, target, *c.Value)
	}
	if isPlain {
		w.state.Store.Relate(source, plain, target, makes)
	}
	if valued != nil && !makes {
		w.state.Store.SetValue(source, valued, target, valued.Default)
	}
	return nil, nil
}

func (w *World) setValue(source state.Handle, r *model.ValuedRelation, target state.Handle, value float64) error {
	v, err := model.FromFloat(value)
	if err != nil {
		return err
	} else if r.Clamp(v) != v {
		return fmt.Errorf("%s is from %v to %v, not %v", r.Name, r.Min, r.Max, v)
	}
	if w.state.Store.SetValue(source, r, target, v); w.state.ValueOf(source, r, target) != v {
		return fmt.Errorf("%s keeps %s for %d others, and none of those values is weaker", w.state.ID(source), r.Name, r.Keeps)
	}
	return nil
}

// noticeText tells an [EventNoticed].
func (e Event) noticeText() string {
	verb := map[string]string{"seen": "sees", "heard": "hears", "told": "is told by " + e.From + " of"}[e.Message]
	text := fmt.Sprintf("%s %s %s by %s", e.Actor, verb, e.Name, e.ID)
	if e.Target != "" {
		text += " on " + e.Target
	}
	return text
}
