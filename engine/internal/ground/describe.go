package ground

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

// something stands before the class of a thing that is only counted.
const something = "something of class "

// id is an instance's id or, in an explanation, the placeholder for its role if it has one.
func (sc *scope) id(h state.Handle) string {
	if r := sc.placeholderRole(h); r >= 0 {
		return cause.Placeholder(model.Role(r), false)
	}
	return sc.view.ID(h)
}

// expressionID is id as an expression writes it.
func (sc *scope) expressionID(h state.Handle) string {
	if r := sc.placeholderRole(h); r >= 0 {
		return cause.Placeholder(model.Role(r), true)
	}
	return model.FormatID(sc.view.ID(h))
}

func (sc *scope) placeholderRole(h state.Handle) int {
	if !sc.usesPlaceholders || h == 0 {
		return -1
	}
	return slices.Index(sc.request.Env.Roles[:], h)
}

func (ex *explainer) describeCondition(c planner.Condition) string {
	g := ex.g
	v, lo, hi := g.vars.all[c.Var].variable, model.Value(c.Min), model.Value(c.Max)
	switch actor := g.id(g.actor); {
	case v.kind == unmet:
		return ex.unmet[v.index].findings[0].missing
	case v.kind == regionOf:
		return g.regions.describe(lo)
	case v.kind == arrival:
		return g.describeDistances(g.trips.all[v.index].distances)
	case v.kind == loadOf:
		return "room in " + g.id(v.place.holder)
	case v.kind == stance && lo == hi:
		return fmt.Sprintf("a step that leaves %s at %v, within reach of what is needed", actor, g.walks.points[lo])
	case v.kind == stance:
		return "something for " + actor + " to do where it has to be"
	case v.kind == remainsOf || v.kind == existence && lo == 0:
		return "a way to remove " + g.id(v.token.instance)
	}
	return g.describe(v, lo, hi)
}

// describe puts a range of a variable in the world's words.
func (sc *scope) describe(v variable, lo, hi model.Value) string {
	name, not := "", ""
	if v.token != nil {
		name = sc.id(v.token.instance)
	}
	if lo <= 0 {
		not = "!"
	}
	switch v.kind {
	case attributeOf:
		return sc.describeAttribute(name+"."+v.attribute.Name, v.attribute, lo, hi)
	case clock:
		return sc.describeClock(lo, hi)
	case existence:
		return fmt.Sprintf("%sexists(%s)", not, name)
	case formOf:
		return fmt.Sprintf("is(%s, %q)", name, sc.rules.Model.Classes.All[min(max(int(lo), 0), len(sc.rules.Forms)-1)].Name)
	case relationOf:
		return fmt.Sprintf("%srelated(%s, %q, %s)", not, name, sc.rules.Model.Relations.Names[v.index], sc.nameOf(v.other))
	case valueOf:
		return sc.describeAttribute(fmt.Sprintf("%s(%s, %s)", v.attribute.Name, name, sc.nameOf(v.other)), v.attribute, lo, hi)
	case memoryOf:
		return not + sc.describeMemory(v, name)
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
	return sc.id(h)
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
	case st.goes != nil && st.goes.Near() == 0:
		return "get away from " + target
	case st.goes != nil:
		return "go to " + sc.nameOf(st.goes.Near())
	case st.service != nil:
		return sc.rules.Model.Actions.Names[st.service.Action] + " " + target
	case st.waits != nil:
		return "wait for the service " + st.waits.service.Name + " of " + target
	default:
		return "pass " + target
	}
}

// ruleName gives "service open" or "trigger alarm".
func ruleName(s *model.Service) string {
	if s.IsOwnerless() {
		return s.Key
	}
	return "service " + s.Name
}
