// Package cause says why an actor has no plan, as fields and in words.
package cause

import (
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
)

// Kind is what sort of thing stands in the way.
type Kind string

// The kinds. docs/planning.md says what each means.
const (
	Absent     Kind = "absent"
	NoneLeft   Kind = "none_left"
	TooFew     Kind = "too_few"
	NotYet     Kind = "not_yet"
	Unknown    Kind = "unknown"
	OutOfRange Kind = "out_of_range"
	Claimed    Kind = "claimed"
	Occupied   Kind = "occupied"
	Busy       Kind = "busy"
	Avoided    Kind = "avoided"
	Owned      Kind = "owned"
	Blocked    Kind = "blocked"
	Cannot     Kind = "cannot"
	NoAccess   Kind = "no_access"
	NoRoom     Kind = "no_room"
	Condition  Kind = "condition"
	NoService  Kind = "no_service"
	Conflict   Kind = "conflict"
	Estimate   Kind = "estimate"
	Fault      Kind = "fault"
	Budget     Kind = "budget"
)

// Cause is one thing that stands in the way. Package engine documents its fields.
type Cause struct {
	Kind      Kind   `json:"kind"`
	Text      string `json:"text"`
	Thing     string `json:"thing,omitempty"`
	Class     string `json:"class,omitempty"`
	By        string `json:"by,omitempty"`
	Condition string `json:"condition,omitempty"`
	Action    string `json:"action,omitempty"`
	Target    string `json:"target,omitempty"`
}

// Explanation is why there is no plan. It has a [Placeholder] wherever it means the actor or what
// the goal is for, so agents that are in the same situation share one. [Explanation.For] puts their ids in.
type Explanation struct {
	Missing []string `json:"missing,omitempty"`
	Causes  []Cause  `json:"causes,omitempty"`
}

// A placeholder is a mark, a letter for the role, and a letter for how the id is written.
const (
	mark         = "\x00"
	plain        = 'p'
	inExpression = 'e'
)

// Placeholder stands for the id of whatever has a role, as a sentence or as an expression writes it.
func Placeholder(r model.Role, expression bool) string {
	form := plain
	if expression {
		form = inExpression
	}
	return mark + string([]rune{'a' + rune(r), form})
}

// For words the explanation for those who have the roles.
func (x Explanation) For(id func(model.Role) string) Explanation {
	x.Missing, x.Causes = slices.Clone(x.Missing), slices.Clone(x.Causes)
	for i := range x.Missing {
		x.Missing[i] = fill(x.Missing[i], id)
	}
	for i := range x.Causes {
		c := &x.Causes[i]
		for _, text := range [...]*string{&c.Text, &c.Thing, &c.By, &c.Condition, &c.Target} {
			*text = fill(*text, id)
		}
	}
	return x
}

func fill(text string, id func(model.Role) string) string {
	before, after, found := strings.Cut(text, mark)
	if !found || len(after) < 2 || after[0] < 'a' || after[0] >= 'a'+byte(model.Roles) {
		return text
	}
	name := id(model.Role(after[0] - 'a'))
	if after[1] == inExpression {
		name = model.FormatID(name)
	}
	return before + name + fill(after[2:], id)
}

// Sentence joins the causes. What the planner can only estimate is said only if it comes first.
func (x Explanation) Sentence() string {
	var texts []string
	for i, c := range x.Causes {
		if (c.Kind != Estimate || i == 0) && !slices.Contains(texts, c.Text) {
			texts = append(texts, c.Text)
		}
	}
	return strings.Join(texts, "; ")
}
