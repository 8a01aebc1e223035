package ground

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/lists"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

const (
	// purpose stands between what is missing and the step that needs it.
	purpose = ", to "
	// something stands before the class of a thing that is only counted.
	something = "something of class "
)

func (ex *explainer) describeCondition(c planner.Condition) string {
	g := ex.g
	v, lo, hi := g.vars.all[c.Var].variable, model.Value(c.Min), model.Value(c.Max)
	switch actor := g.view.ID(g.actor); {
	case v.kind == unmet:
		return ex.unmet[v.index]
	case v.kind == loadOf:
		return "room in " + g.view.ID(v.place.holder)
	case v.kind == stance && lo == hi:
		return fmt.Sprintf("a step that leaves %s at %v, within reach of what is needed", actor, g.walks.points[lo])
	case v.kind == stance:
		return "something for " + actor + " to do where it has to be"
	case v.kind == remainsOf || v.kind == existence && lo == 0:
		return "a way to remove " + g.view.ID(v.token.instance)
	}
	return g.describe(v, lo, hi)
}

// describe puts a range of a variable in the world's words.
func (sc *scope) describe(v variable, lo, hi model.Value) string {
	s, name, not := sc.view, "", ""
	if v.token != nil {
		name = s.ID(v.token.instance)
	}
	if lo <= 0 {
		not = "!"
	}
	switch v.kind {
	case attributeOf:
		return sc.describeAttribute(name+"."+v.attribute.Name, v.attribute, lo, hi)
	case existence:
		return fmt.Sprintf("%sexists(%s)", not, name)
	case formOf:
		return fmt.Sprintf("is(%s, %q)", name, sc.rules.Model.Classes.All[min(max(int(lo), 0), len(sc.rules.Forms)-1)].Name)
	case relationOf:
		return fmt.Sprintf("%srelated(%s, %q, %s)", not, name, sc.rules.Model.Relations.Names[v.index], sc.nameOf(v.other))
	case activity:
		return fmt.Sprintf("%srunning(%s, %q)", not, name, sc.rules.Model.Services[v.index].Name)
	case inventoryOf:
		if lo == hi && lo >= 0 && int(lo) < len(sc.rules.Inventories) {
			return fmt.Sprintf("stowed(%s, %q)", name, sc.rules.Inventories[lo])
		}
		return name + " in another inventory"
	}
	return sc.describeCount(v, name, lo, hi)
}

func (sc *scope) nameOf(h state.Handle) string {
	switch {
	case !sc.view.Exists(h):
		return "something that is gone"
	case h == sc.view.Outside:
		return "the default space"
	}
	return sc.view.ID(h)
}

func (sc *scope) describeCount(v variable, name string, lo, hi model.Value) string {
	where := sc.nameOf(v.place.holder)
	if v.place.kind == attached {
		where += "'s parts"
	} else if v.place.kind == inside && sc.view.Exists(v.place.holder) && !sc.view.IsSpace(v.place.holder) {
		where += "'s inventory"
	}
	if name != "" && lo <= 0 {
		return name + " out of " + where
	} else if name != "" {
		return name + " in " + where
	}
	class, with := v.class, ""
	if class == nil {
		class = v.token.class
		with = sc.describeValues(v.token)
	}
	switch now := sc.measure(v); {
	case class.Unit != nil && lo > now:
		return fmt.Sprintf("%v %s of %s in %s", lo, class.Unit.Name, class.Name, where)
	case lo == model.One:
		return fmt.Sprintf("something of class %s%s in %s", class.Name, with, where)
	case lo > 0 && (lo > now || lo > hi || hi >= model.Limit):
		return fmt.Sprintf("%v of class %s%s in %s", lo, class.Name, with, where)
	}
	return fmt.Sprintf("at most %v of class %s%s in %s", hi, class.Name, with, where)
}

// describeValues says how counted things differ from new ones of their class.
func (sc *scope) describeValues(t *token) string {
	var texts []string
	for _, v := range t.values {
		if usual, _ := t.class.Attributes.Get(v.Attribute); usual != v.Value {
			texts = append(texts, v.Attribute.Name+" "+sc.rules.Model.Literal(v.Attribute, v.Value))
		}
	}
	if texts == nil {
		return ""
	}
	return " with " + strings.Join(texts, " and ")
}

func (sc *scope) describeAttribute(name string, a *model.Attribute, lo, hi model.Value) string {
	// A bound that is one millionth off a round number was written with < or >.
	const round = 1000
	switch {
	case a.Type != model.Number:
		i := slices.IndexFunc(a.Values, func(v model.Value) bool { return lo <= v && v <= hi })
		return name + " == " + sc.rules.Model.Literal(a, a.Values[max(i, 0)])
	case lo == hi:
		return fmt.Sprintf("%s == %v", name, lo)
	case lo > a.Min && hi < a.Max:
		return fmt.Sprintf("%s between %v and %v", name, lo, hi)
	case lo > a.Min && (lo-1)%round == 0:
		return fmt.Sprintf("%s > %v", name, lo-1)
	case lo > a.Min:
		return fmt.Sprintf("%s >= %v", name, lo)
	case (hi+1)%round == 0:
		return fmt.Sprintf("%s < %v", name, hi+1)
	}
	return fmt.Sprintf("%s <= %v", name, hi)
}

func (sc *scope) describeParty(p party) string {
	if p.token.instance != 0 {
		return sc.nameOf(p.token.instance)
	}
	return something + p.token.class.Name
}

// describeStep gives a step as "unlock gate".
func (sc *scope) describeStep(st *step) string {
	switch target := sc.describeParty(st.target); {
	case st.service != nil:
		return sc.rules.Model.Actions.Names[st.service.Action] + " " + target
	case st.waits != nil:
		return "wait for the service " + st.waits.service.Name + " of " + target
	default:
		return "pass " + target
	}
}

// describePart words a part of a service's condition that can never hold. If it
// is about the tool, then what is missing is a tool for which it does.
func (ex *explainer) describePart(d draft, e *model.Expr, service *model.Service) string {
	g := ex.g
	aboutTool := false
	text := g.rules.Model.Format(e, func(r model.Role) string {
		if r == model.Tool {
			aboutTool = true
			return "it"
		} else if d.roles[r] == 0 {
			return ""
		} else if t := d.party(d.roles[r]).token; t.instance == 0 {
			return t.class.Name
		}
		return model.FormatID(g.view.ID(d.party(d.roles[r]).token.instance))
	})
	if !aboutTool {
		return text
	}
	if target := d.party(d.roles[model.Self]).token.instance; e.Op == model.OpRelated && e.Args[0].IsRole(model.Tool) && e.Args[1].IsRole(model.Self) && target != 0 {
		for _, h := range g.view.Linked(target, int(e.Value)) {
			if g.view.Class(h).Is(service.With) && g.view.Related(h, int(e.Value), target) && g.knows(h) {
				return g.view.ID(h) + " in " + g.view.ID(g.actor) + "'s inventory"
			}
		}
	}
	return fmt.Sprintf("something of class %s such that %s", service.With.Name, text)
}

// describeInability names an action that would set an attribute as wanted, if only
// the actor could do it.
func (ex *explainer) describeInability(c planner.Condition) string {
	g := ex.g
	v := g.vars.all[c.Var]
	if v.kind != attributeOf {
		return ""
	}
	for _, s := range v.token.class.Services {
		if !s.IsAutomatic() && !g.rules.Class.Performs(s) && slices.ContainsFunc(s.Effects(), func(e *model.Effect) bool {
			return e.Has(model.Sets) && e.Attribute == v.attribute && e.Who.IsRole(model.Self) &&
				e.Value.Op == model.OpConstant && c.Min <= int64(e.Value.Value) && int64(e.Value.Value) <= c.Max
		}) {
			return fmt.Sprintf(" (%s can't %s)", g.view.ID(g.actor), g.rules.Model.Actions.Names[s.Action])
		}
	}
	if v.token == g.self {
		return ex.describeMissingActions(v.attribute, c)
	}
	return ""
}

// describeMissingActions names the actions that would bring an attribute of the actor's toward
// a condition, if there is nothing at all to do any of them to.
func (ex *explainer) describeMissingActions(a *model.Attribute, c planner.Condition) string {
	g := ex.g
	const mostActions = 3
	falls := int64(g.vars.startOf(c.Var)) > c.Max
	helps := func(e *model.Effect) bool {
		switch {
		case e.Attribute != a || !e.IsAssignment() || !e.Who.IsRole(model.Actor):
			return false
		case e.Has(model.Sets):
			return e.Value.Op == model.OpConstant && c.Min <= int64(e.Value.Value) && int64(e.Value.Value) <= c.Max
		}
		return falls == (e.Value.Op == model.OpSub && e.Value.Args[0].IsConstant(0) || e.Value.Op == model.OpConstant && e.Value.Value < 0)
	}
	isOffered := func(s *model.Service) bool {
		return slices.ContainsFunc(s.Classes, func(class *model.Class) bool {
			instances, stockists := g.view.Population(class)
			return instances+stockists > 0
		})
	}
	var actions []string
	for _, s := range g.rules.Model.Services {
		if s.IsAutomatic() || !slices.ContainsFunc(s.Effects(), helps) || !g.rules.Class.Performs(s) {
			continue
		}
		if isOffered(s) {
			return ""
		}
		if !slices.ContainsFunc(g.rules.Model.Services, func(other *model.Service) bool { return other.Action == s.Action && isOffered(other) }) {
			actions = lists.AppendNew(actions, g.rules.Model.Actions.Names[s.Action])
		}
	}
	if actions == nil {
		return ""
	}
	return " (nothing here affords " + strings.Join(actions[:min(len(actions), mostActions)], " or ") + ")"
}

// ruleName gives "service open" or "trigger alarm".
func ruleName(s *model.Service) string {
	if s.IsOwnerless() {
		return s.Key
	}
	return "service " + s.Name
}
