package ground

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
)

// This file words the findings about things that are lacking, or that the actor can't get at.

// nothing gives "nothing to eat (class edible)", or "nothing of class key".
func nothing(f finding) string {
	if f.Action != "" {
		return fmt.Sprintf("nothing to %s (class %s)", f.Action, f.Class)
	}
	return "nothing of class " + f.Class
}

func somethingFor(f finding) string {
	if f.Action != "" {
		return something + f.Class + ", to " + f.Action
	}
	return something + f.Class
}

func (ex *explainer) absent(class *model.Class, s *model.Service) finding {
	f := ex.aboutClass(cause.Absent, class, s)
	if f.missing, f.Text = somethingFor(f), "there is "+nothing(f); s == nil {
		f.brief = "there is none"
	} else if s.IsAutomatic() {
		f.Text += ", whose service " + s.Name + " would do"
	}
	if ex.g.request.Knows != nil {
		f.Text = ex.actor() + " knows of " + nothing(f) + ", and there is none"
	}
	return f
}

// mergeAbsences gives one text to the findings that there is nothing to do the same action to.
func mergeAbsences(findings []finding) []finding {
	classes := make([]string, len(findings))
	for i, f := range findings {
		var names []string
		for _, other := range findings {
			if other.Kind == cause.Absent && f.Kind == cause.Absent && other.Action == f.Action && strings.Contains(other.Text, nothing(other)) {
				names = append(names, other.Class)
			}
		}
		classes[i] = strings.Join(names, " or ")
	}
	for i := range findings {
		f := &findings[i]
		if f.Action == "" || !strings.Contains(classes[i], " or ") || !strings.Contains(f.Text, nothing(*f)) {
			continue
		}
		if first := slices.Index(classes, classes[i]); first < i {
			f.Text = findings[first].Text
		} else {
			f.Text = strings.Replace(f.Text, "(class "+f.Class+")", "(class "+classes[i]+")", 1)
		}
	}
	return findings
}

func (ex *explainer) ranOut(class *model.Class, s *model.Service) finding {
	f := ex.aboutClass(cause.NoneLeft, class, s)
	if f.missing, f.Text = somethingFor(f), "there is no "+class.Name+" left"; f.Action != "" {
		f.Text += " to " + f.Action
	}
	return f
}

func (ex *explainer) soldOut(holder state.Handle, class *model.Class, left model.Value) finding {
	f := ex.aboutClass(cause.NoneLeft, class, nil)
	f.Thing = ex.g.id(holder)
	f.missing, f.Text = something+class.Name+" in "+f.Thing+"'s inventory", f.Thing+" has no "+class.Name+" left"
	if f.brief = "there is none left"; left > 0 {
		f.Text = fmt.Sprintf("%s has only %s left", f.Thing, amountOfClass(left, class))
	}
	return f
}

func amountOfClass(n model.Value, class *model.Class) string {
	if class.Unit != nil {
		return fmt.Sprintf("%v %s of %s", n, class.Unit.Name, class.Name)
	}
	return fmt.Sprintf("%v of class %s", n, class.Name)
}

func (ex *explainer) tooFew(class *model.Class, most model.Value) finding {
	f := ex.aboutClass(cause.TooFew, class, nil)
	f.missing, f.Text = "more of class "+class.Name, "there is only "+amountOfClass(most, class)
	f.brief = f.Text
	return f
}

func (ex *explainer) unknown(class *model.Class, s *model.Service, nearest state.Handle) finding {
	f := ex.about(cause.Unknown, nearest, s)
	f.Class = class.Name
	f.missing, f.Text = "knowing of "+somethingFor(f), fmt.Sprintf("%s knows of %s: it hasn't seen %s", ex.actor(), nothing(f), ex.thing(nearest))
	return f
}

func (ex *explainer) outOfRange(class *model.Class, s *model.Service) finding {
	f := ex.aboutClass(cause.OutOfRange, class, s)
	within := fmt.Sprintf("within %s's range of %v m", ex.actor(), ex.g.request.Range)
	f.missing, f.Text = somethingFor(f)+", "+within, "there is "+nothing(f)+" "+within
	return f
}

func (ex *explainer) hindered(why Hindrance, s *model.Service) finding {
	f, who := ex.about(why.Kind, why.Thing, s), "another"
	if ex.g.view.Exists(why.By) {
		f.By = ex.g.id(why.By)
		who = f.By
	}
	thing := ex.thing(why.Thing)
	switch why.Kind {
	case cause.Occupied:
		f.missing, f.Text = "a free slot of "+thing, thing+" has no free slot: it is taken by "+who
	case cause.Busy:
		f.missing, f.Text = "some of the time of "+thing, thing+" is at something more urgent"
	case cause.Avoided:
		f.missing, f.Text = "the use of "+thing+", which "+ex.actor()+" avoids", ex.actor()+" avoids "+thing+" as it is"
	case cause.Owned:
		f.missing, f.Text = "the use of "+thing+", which "+who+" owns", thing+" belongs to "+who
	case cause.Blocked:
		f.missing, f.Text = "the use of "+thing+", which the game has blocked", "the game has blocked "+thing
	default:
		f.missing, f.Text = "the use of "+thing+", which "+who+" has claimed", thing+" is claimed by "+who
	}
	return f
}

func (ex *explainer) cannot(s *model.Service, h state.Handle) finding {
	f := ex.about(cause.Cannot, h, s)
	f.Class = ex.g.self.class.Name
	f.missing = fmt.Sprintf("the action %s under %s's can", f.Action, f.Class)
	f.Text = fmt.Sprintf("%s can't %s %s: the class %s doesn't list %s under can", ex.actor(), f.Action, ex.thing(h), f.Class, f.Action)
	return f
}

func (ex *explainer) noAccess(h state.Handle, text string) finding {
	f := ex.about(cause.NoAccess, h, nil)
	f.missing, f.Text = "a way to "+ex.thing(h), text
	return f
}

func (ex *explainer) shutIn(h state.Handle) finding {
	holder, thing := ex.g.nameOf(ex.g.view.Holder(h)), ex.thing(h)
	if h < 0 {
		thing = "the " + ex.g.view.Class(h).Name
	}
	f := ex.noAccess(h, thing+" is shut in "+holder)
	if len(ex.g.view.Class(ex.g.view.Holder(h)).Can) > 0 {
		f.Text = thing + " is held by " + holder
	}
	f.By, f.isGuess = holder, true
	return f
}

func (ex *explainer) cannotWalk(h state.Handle) finding {
	return ex.noAccess(h, ex.actor()+" can't walk to "+ex.thing(h))
}

func (ex *explainer) impassable(door state.Handle) finding {
	return ex.noAccess(door, ex.thing(door)+" is never passable")
}

func (ex *explainer) noDoor(space state.Handle) finding {
	g := ex.g
	return ex.noAccess(space, "no door leads from "+g.nameOf(g.view.Space(g.actor))+" to "+g.nameOf(space))
}

// stuck is for a thing that no rule takes to a holder.
func (ex *explainer) stuck(h, to state.Handle) finding {
	g := ex.g
	f := ex.about(cause.NoService, h, nil)
	f.Text = "no service moves " + ex.thing(h) + " to " + g.nameOf(to)
	if from := g.view.Holder(h); from != g.actor && !g.view.IsPart(h) && g.view.IsShutAway(from) {
		f = ex.shutIn(h)
	} else if space := g.view.Space(h); space != g.view.Space(g.actor) && g.rules.Mobile[g.view.Class(h).ID] {
		f.Kind, f.Text = cause.NoAccess, ex.thing(h)+" is in "+g.nameOf(space)+", where "+ex.actor()+" can't get at it"
		doors, _ := g.view.DoorsBetween(g.view.Space(g.actor), []state.Handle{space})
		if i := slices.IndexFunc(doors, func(door state.Handle) bool { return !g.holdsFor(g.view.Class(door).Passable, door) }); i >= 0 {
			f.By = g.id(doors[i])
			f.Text = ex.thing(h) + " is in " + g.nameOf(space) + ", behind " + f.By
		}
	}
	if door := g.regions.doorBefore(h); door != 0 && f.Kind == cause.NoService {
		f.Kind, f.By, f.Text = cause.NoAccess, g.id(door), ex.thing(h)+" is behind "+g.id(door)
	}
	if f.missing, f.isGuess = ex.thing(h)+" in "+g.nameOf(to), true; h < 0 {
		f.missing = something + f.Class + " in " + g.nameOf(to)
	}
	if !g.view.IsSpace(to) {
		f.missing += "'s inventory"
	}
	f.brief = f.Text
	return f
}

func (ex *explainer) noRoom(holder state.Handle) finding {
	f := ex.about(cause.NoRoom, holder, nil)
	f.missing, f.Text = "room in "+f.Thing, f.Thing+" has no room for all that it would have to hold"
	return f
}

func (ex *explainer) tooSlowFor(s *model.Service, h state.Handle) finding {
	g, f := ex.g, ex.about(cause.NotYet, h, s)
	f.missing = "time for the service " + s.Name + " of " + ex.thing(h)
	f.Text = fmt.Sprintf("the service %s of %s takes longer than the %v s that an agent waits", s.Name, ex.thing(h), g.rules.Model.Seconds(g.request.MaxWait))
	return f
}

// idle is for an automatic service whose condition doesn't hold.
func (ex *explainer) idle(s *model.Service, h state.Handle) finding {
	f := ex.about(cause.Condition, h, s)
	f.Condition = ex.g.rules.Model.Format(s.When, func(r model.Role) string {
		if r == model.Self && h > 0 {
			return ex.g.expressionID(h)
		}
		return ""
	})
	f.missing, f.Text = f.Condition, fmt.Sprintf("the service %s of %s runs only when %s", s.Name, ex.thing(h), f.Condition)
	return f
}
