package engine

import "errors"

// Question is one of a batch. It has exactly one of its fields.
type Question struct {
	Actions   *ActionQuery   `json:"actions,omitempty"`
	Instances *InstanceQuery `json:"instances,omitempty"`
}

// Answer has the list that its question asked for, and the other is empty.
type Answer struct {
	Actions   []Offer    `json:"actions"`
	Instances []Instance `json:"instances"`
	Error     string     `json:"error,omitempty"` // Why the question makes no sense.
}

// Ask answers many questions in order, as [World.Actions] and [World.Instances]
// do. One that makes no sense doesn't stop the others.
func (w *World) Ask(questions ...Question) []Answer {
	answers := make([]Answer, len(questions))
	for i, q := range questions {
		var err error
		switch {
		case (q.Actions == nil) == (q.Instances == nil):
			err = errors.New("a question has exactly one of actions and instances")
		case q.Actions != nil:
			answers[i].Actions, err = w.Actions(*q.Actions)
		default:
			answers[i].Instances, err = w.Instances(*q.Instances)
		}
		if err != nil {
			answers[i].Error = err.Error()
		}
	}
	return answers
}
