package ground

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// finding is a cause, with what it would take to do away with it.
type finding struct {
	cause.Cause
	missing string
	// brief, if it is set, is the text for where the need has just been named: "there is none".
	brief string
	// hasPurpose is set once it says which step needs what is missing.
	hasPurpose bool
	// isLink is set if the findings after it say why it is so.
	isLink bool
	// isGuess is set if it is only said for want of a rule to blame.
	isGuess bool
}

func newFinding(kind cause.Kind, missing, text string) finding {
	return finding{Cause: cause.Cause{Kind: kind, Text: text}, missing: missing}
}

// isLike reports whether two findings differ only in which of several alike things they are about.
func (f finding) isLike(other finding) bool {
	isAboutTheThing := f.Kind == cause.NoAccess || (f.By != "" || f.Kind == cause.NoneLeft) && f.Thing == other.Thing
	return f.Text == other.Text || f.Kind == other.Kind && f.Class == other.Class && (f.Action == other.Action || isAboutTheThing)
}

// isVague reports whether a finding only says that nothing else would help.
func (f finding) isVague() bool {
	return !f.hasPurpose && (f.Kind == cause.NoService || f.Kind == cause.TooFew || f.Kind == cause.Absent && f.Action == "")
}

// Word puts into an explanation the ids of those who have the roles.
func Word(x cause.Explanation, s *sim.Sim, roles [model.Roles]state.Handle) cause.Explanation {
	return x.For(func(r model.Role) string {
		if !s.Exists(roles[r]) {
			return "something that is gone"
		}
		return s.ID(roles[r])
	})
}

// withPlaceholders is for a text from elsewhere, in which whole words may be the ids of those who have roles.
func (ex *explainer) withPlaceholders(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		id := strings.TrimRight(word, ",:")
		if h := ex.g.view.Lookup(id); h > 0 {
			words[i] = ex.g.id(h) + word[len(id):]
		}
	}
	return strings.Join(words, " ")
}

func (ex *explainer) actor() string { return ex.g.id(ex.g.actor) }

// about starts a finding on a thing, or on stock and its holder, and on the use of a service of it if there is one.
func (ex *explainer) about(kind cause.Kind, h state.Handle, s *model.Service) finding {
	g := ex.g
	f := ex.aboutClass(kind, g.view.Class(h), s)
	if h < 0 {
		h = g.view.Holder(h)
	}
	if f.Thing = g.id(h); s != nil {
		f.Target = f.Thing
	}
	return f
}

func (ex *explainer) aboutClass(kind cause.Kind, class *model.Class, s *model.Service) finding {
	f := finding{Cause: cause.Cause{Kind: kind, Class: class.Name}}
	if s != nil && !s.IsAutomatic() {
		f.Action = ex.g.rules.Model.Actions.Names[s.Action]
	}
	return f
}

// thing names an instance, or stock as "the ale in shelf".
func (ex *explainer) thing(h state.Handle) string {
	if g := ex.g; h < 0 {
		return "the " + g.view.Class(h).Name + " in " + g.nameOf(g.view.Holder(h))
	}
	return ex.g.nameOf(h)
}

// withPurpose adds to a finding the step that is held up, and what that step needs. Of several findings only the
// first says so in its text. In what is missing, a step that would itself reach the goal goes without saying.
func (ex *explainer) withPurpose(f finding, need planner.Condition, st *step, isFirst, reachesGoal bool) finding {
	g := ex.g
	if f.hasPurpose = true; !isFirst {
		f.missing = ""
		return f
	}
	v, purpose := g.vars.all[need.Var].variable, g.describeStep(st)
	if f.Action == "" && st.service != nil {
		f.Action = g.rules.Model.Actions.Names[st.service.Action]
	}
	if h := st.target.token.instance; f.Target == "" && h != 0 {
		f.Target = g.id(h)
	}
	needed := ex.describeCondition(need)
	if v.kind == attributeOf || v.kind == relationOf || v.kind == valueOf {
		f.Condition = needed
	}
	if f.missing = needed; v.kind == unmet || !reachesGoal {
		f.missing += ", to " + purpose
	}
	if f.Kind == cause.Cannot {
		f.missing += " (" + ex.actor() + " can't " + f.Action + ")"
	} else if v.kind != unmet && f.brief == "" {
		f.missing += " (" + strings.Replace(f.Text, " (class "+f.Class+")", "", 1) + ")"
	}
	switch {
	case v.kind == countOf && v.token == g.self && g.view.IsSpace(v.place.holder):
		needed = "to get into " + g.nameOf(v.place.holder)
	case need.Min > 0 && strings.HasSuffix(needed, " in "+ex.actor()+"'s inventory"):
		needed = "to hold " + strings.TrimSuffix(needed, " in "+ex.actor()+"'s inventory")
	}
	if f.Thing == f.Target && (f.Kind == cause.NoneLeft || f.Kind == cause.Claimed && v.place.kind == inside && v.place.holder != g.actor) {
		f.Text = fmt.Sprintf("%s can't %s: %s", ex.actor(), purpose, f.Text)
	} else {
		f.Text = fmt.Sprintf("to %s, %s needs %s, but %s", purpose, ex.actor(), needed, cmp.Or(f.brief, f.Text))
	}
	return f
}
