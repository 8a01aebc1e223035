package ground

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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
		f.missing, f.Text = "the use of "+thing+", which "+ex.actor()+" avoids", ex.actor()+" avoids "+thing+" while "+ex.g.self.class.Avoids.Source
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

// noService is for a condition that no rule at all would bring about.
func (ex *explainer) noService(c planner.Condition) finding {
	g := ex.g
	v, now := g.vars.all[c.Var].variable, g.vars.startOf(c.Var)
	f := newFinding(cause.NoService, ex.describeCondition(c), "no service brings about "+ex.describeCondition(c))
	if f.brief = "no service brings that about"; v.token != nil && v.token.instance != 0 {
		f.Thing, f.Class = g.id(v.token.instance), v.token.class.Name
	}
	if v.kind != attributeOf {
		return f
	}
	name, change := f.Thing+"."+v.attribute.Name, "changes %s as needed"
	switch a := v.attribute; {
	case a.Type != model.Number:
	case c.Min > int64(a.Max) || c.Max < int64(a.Min):
		f.Text = fmt.Sprintf("%s can't go past %v", name, a.Clamp(model.Value(c.Min)))
		f.Condition, f.brief = f.missing, f.Text
		return f
	case int64(now) < c.Min:
		change = "raises %s that far"
	default:
		change = "lowers %s that far"
	}
	// A number that drifts differs among the agents that share the finding.
	if f.Text = "no service " + fmt.Sprintf(change, name); !g.rules.IsDrifting(v.attribute) {
		f.Text = fmt.Sprintf("%s is %s, and no service "+change, name, g.rules.Model.Literal(v.attribute, now), "it")
	}
	f.Condition, f.brief = f.missing, f.Text
	return f
}

// neverHolds is for a part of a service's condition that can never hold. If it
// is about the tool, then what is missing is a tool for which it does.
func (ex *explainer) neverHolds(d draft, e *model.Expr, service *model.Service) finding {
	text := ex.formatPart(d, e)
	f := newFinding(cause.Condition, text, "nothing makes "+text+" true")
	if f.Condition, f.brief = text, "nothing makes that true"; !e.Reads(model.Tool) {
		return f
	}
	f.Kind, f.Class, f.brief = cause.Absent, service.With.Name, "there is none"
	f.missing = fmt.Sprintf("%s%s such that %s", something, service.With.Name, text)
	return f
}

// nothingFits is for a demand of a service of a thing, whose `where` is false of all that is held.
func (ex *explainer) nothingFits(s *model.Service, h state.Handle, d model.Demand) finding {
	f, parties := ex.about(cause.Condition, h, s), [model.Roles]state.Handle{model.Self: h, model.Actor: ex.g.actor}
	f.Class, f.hasPurpose = d.Class.Name, true
	f.Condition = ex.g.rules.Model.Format(d.Where, func(r model.Role) string {
		if parties[r] == 0 {
			return ""
		}
		return ex.g.expressionID(parties[r])
	})
	f.missing = fmt.Sprintf("%s%s such that %s", something, f.Class, f.Condition)
	f.Text = fmt.Sprintf("to %s %s, %s needs to hold %s, but has none", f.Action, f.Thing, ex.g.id(parties[d.From]), f.missing)
	return f
}

// formatPart writes a condition with the ids of a draft's parties, and "it" for the tool.
func (ex *explainer) formatPart(d draft, e *model.Expr) string {
	return ex.g.rules.Model.Format(e, func(r model.Role) string {
		switch {
		case r == model.Tool:
			return "it"
		case d.roles[r] == 0:
			return ""
		case d.party(d.roles[r]).token.instance == 0:
			return d.party(d.roles[r]).token.class.Name
		}
		return ex.g.expressionID(d.party(d.roles[r]).token.instance)
	})
}

// outOfReach is for a target that the actor would have to walk to, which would undo a condition.
func (ex *explainer) outOfReach(target party, condition string) finding {
	missing := ex.g.describeParty(target) + " within reach while " + condition
	f := newFinding(cause.Conflict, missing, "it takes "+missing)
	if f.Class, f.Condition, f.brief = target.token.class.Name, condition, "walking there would end that"; target.token.instance != 0 {
		f.Thing = ex.g.id(target.token.instance)
	}
	return f
}

func (ex *explainer) usedUp(short *shortfall) finding {
	g, v := ex.g, ex.g.vars.all[short.Var].variable
	needed := ex.describeCondition(short.Condition)
	if posture, ok := ex.postureOf(short.action); ok && (v.kind == stance || posture.Var == short.Var) {
		f := ex.outOfReach(short.action.Data.(*step).target, ex.describeCondition(posture))
		f.Text, f.hasPurpose = "to "+g.describeStep(short.action.Data.(*step))+", "+ex.actor()+" needs "+f.missing+", but "+f.brief, true
		return f
	}
	f := newFinding(cause.TooFew, needed, "there isn't enough for "+needed)
	isAmount := v.kind == attributeOf && v.attribute.Type == model.Number
	if v.kind == countOf || v.kind == amountOf {
		f.Class, isAmount = v.subject().Name, v.token != g.self
	}
	if v.token != nil && v.token.instance != 0 {
		f.Thing = g.id(v.token.instance)
	}
	if f.brief = "there isn't enough"; !isAmount {
		f.Kind, f.Text, f.brief = cause.Conflict, "no order of steps leaves "+needed, "no order of steps leaves it so"
	}
	if short.spender != nil && short.spender.Data.(*step) != nil {
		since := ": to " + g.describeStep(short.spender.Data.(*step)) + map[bool]string{true: " uses it up", false: " undoes it"}[isAmount]
		f.Text, f.brief = f.Text+since, f.brief+since
	}
	return f
}

// conflict is for when nothing more is known than that some conditions can't all be reached.
func (ex *explainer) conflict(conditions []planner.Condition) finding {
	g := ex.g
	if len(conditions) == 0 {
		f := newFinding(cause.Condition, "a way to make this true: "+g.request.Want.Source, "nothing that can change would make the goal true")
		f.Condition = g.request.Want.Source
		return f
	}
	var texts []string
	for _, c := range conditions[:min(len(conditions), maxFindings)] {
		texts = append(texts, ex.describeCondition(c))
	}
	all := strings.Join(texts, " and ")
	return newFinding(cause.Conflict, all, "every way to "+all+" undoes something that it needs")
}

func (ex *explainer) estimates(doubts []string) (findings []finding) {
	for _, doubt := range doubts {
		doubt = ex.withPlaceholders(doubt)
		findings = append(findings, newFinding(cause.Estimate, doubt, "a plan would take "+doubt+", which the planner can only estimate"))
	}
	return findings
}

// failedRehearsal says why the first plan that was found didn't work in the world.
func (ex *explainer) failedRehearsal() finding {
	g := ex.g
	var wait *waitError
	if !errors.As(g.rehearsalError, &wait) {
		text := "each plan failed when it was tried"
		if g.rehearsalError != nil {
			text += ", the first because " + ex.withPlaceholders(g.rehearsalError.Error())
		}
		return newFinding(cause.Conflict, "a plan that works: "+text, text)
	}
	owner, until := ex.withPlaceholders(wait.Target), ex.withPlaceholders(wait.Until)
	rule := "the service " + wait.Service.Name + " of " + owner
	f := newFinding(cause.NotYet, until, rule+" takes too long to bring about "+until)
	f.Thing = owner
	if i := slices.IndexFunc(wait.step.until, func(r awaitedRange) bool { return (r.kind == countOf || r.kind == amountOf) && r.lo > 0 }); i >= 0 {
		f.Class = wait.step.until[i].subject().Name
		what := f.Class
		if wait.next.service != nil && wait.next.target.token.class.Name == f.Class {
			f.Action = g.rules.Model.Actions.Names[wait.next.service.Action]
			what += " to " + f.Action
		}
		f.Text = fmt.Sprintf("there is no %s until %s brings one", what, rule)
	}
	return f
}
