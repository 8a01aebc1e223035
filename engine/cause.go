package engine

import (
	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/sim"
)

// Cause is one thing that keeps an actor from a goal or an action. Fields that don't apply are empty.
type Cause struct {
	// Kind says what sort of thing it is. docs/planning.md lists the kinds, and more may be added.
	Kind string `json:"kind"`
	// Text says it in English, whose wording may change.
	Text string `json:"text"`
	// Thing is the id of the instance that it is about, and Class the class.
	Thing string `json:"thing,omitempty"`
	Class string `json:"class,omitempty"`
	// By is the id of who has claimed, occupies or owns the Thing, or of what shuts it in.
	By string `json:"by,omitempty"`
	// Condition is what would have to be true.
	Condition string `json:"condition,omitempty"`
	// Action and Target are the step that is held up.
	Action string `json:"action,omitempty"`
	Target string `json:"target,omitempty"`
}

// causesOfRefusal gives the causes for which an action on a target is refused.
func causesOfRefusal(err error, action, target string) []Cause {
	kind := cause.Condition
	if sim.IsFault(err) {
		kind = cause.Fault
	}
	list := cause.Of(err, kind)
	for i := range list {
		list[i].Action, list[i].Target = action, target
	}
	return causesOf(list)
}

func causesOf(list []cause.Cause) (out []Cause) {
	for _, c := range list {
		out = append(out, Cause{string(c.Kind), c.Text, c.Thing, c.Class, c.By, c.Condition, c.Action, c.Target})
	}
	return out
}
