package ground

import (
	"fmt"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/planner"
)

// variable says what one of the planner's variables means. All but standing and
// attributes are counts, held as numbers.
type variable struct {
	kind      variableKind
	token     *token
	place     place
	attribute *model.Attribute
	class     *model.Class
}

type variableKind uint8

const (
	attributeOf variableKind = iota // The token's attribute.
	countOf                         // How many of the token are in the place.
	amountOf                        // How many of the class are in the place's holder.
	existence                       // Whether the token is still there.
	remainsOf                       // Whether the token was removed in the place.
	standing                        // The index of the actor's point, or walking.
)

// walking is where the actor stands between a door and its next target.
const walking = -1

func (g *grounder) id(v variable) planner.Var {
	id, ok := g.ids[v]
	if !ok {
		id = planner.Var(len(g.variables))
		g.ids[v], g.variables = id, append(g.variables, v)
	}
	return id
}

// Variable implements [planner.Source].
func (g *grounder) Variable(id planner.Var) planner.Variable {
	v := g.variables[id]
	lo, hi := g.limits(v)
	out := planner.Variable{Start: int64(g.present(v)), Min: int64(lo), Max: int64(hi)}
	// A whole space counts its spots a second time.
	if v.kind == countOf && hi < model.Limit && (v.place.kind != inside || !g.state.IsSpace(v.place.holder)) {
		out.Pool = v.token.pool
	}
	return out
}

func (g *grounder) limits(v variable) (lo, hi model.Value) {
	switch {
	case v.kind == attributeOf:
		return v.attribute.Min, v.attribute.Max
	case v.kind == standing:
		return walking, model.Limit
	case v.kind == amountOf:
		for _, class := range v.class.Family {
			hi = min(hi+g.supply(class), model.Limit)
		}
		return 0, hi
	case v.token.instance == 0:
		return 0, g.supply(v.token.class)
	}
	return 0, model.One
}

// present is a variable's value now.
func (g *grounder) present(v variable) model.Value {
	switch v.kind {
	case attributeOf:
		value, _ := g.state.Get(v.token.instance, v.attribute)
		return value
	case amountOf:
		return v.class.Amount(g.state.Amount(v.place.holder, v.class))
	case countOf:
		return v.token.class.Amount(g.countNow(v.token, v.place))
	case existence:
		return model.One
	}
	return 0
}

func (g *grounder) countNow(t *token, p place) (n int64) {
	s := g.state
	if t.instance != 0 {
		return int64(model.Bool(g.home(t.instance) == p && p.kind != inside || p == in(s.Holder(t.instance))))
	}
	var candidates []sim.Handle
	switch {
	case t != g.census(t.class).tokens[0]:
	case p.kind == spot:
		candidates = slices.Collect(s.Near(p.at, 0))
	case p.kind == inside:
		candidates, n = s.Contents(p.holder, t.class), g.stockIn(p.holder, t.class)
	}
	for _, h := range candidates {
		if s.Class(h) == t.class && s.Holder(h) == p.holder && g.isFree(h) && g.token(h) == t {
			n++
		}
	}
	return n
}

// describeAll puts conditions in the world's words.
func (g *grounder) describeAll(conditions []planner.Condition) (texts []string) {
	for _, c := range conditions {
		if text := g.describe(c); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 {
		return []string{"a way to make this true: " + g.request.Want.Source}
	}
	return texts
}

func (g *grounder) describe(c planner.Condition) string {
	s, v := g.state, g.variables[c.Var]
	lo, hi := model.Value(c.Min), model.Value(c.Max)
	switch {
	case v.kind == attributeOf:
		return g.describeAttribute(s.ID(v.token.instance)+"."+v.attribute.Name, v.attribute, lo, hi)
	case v.kind == standing && lo == hi:
		return fmt.Sprintf("a step that leaves %s at %v, within reach of what is needed", s.ID(g.actor), g.points[lo])
	case v.kind == standing:
		return "something for " + s.ID(g.actor) + " to do where it has to be"
	case v.kind == remainsOf || v.kind == existence && lo == 0:
		return "a way to remove " + s.ID(v.token.instance)
	case v.kind == existence:
		return s.ID(v.token.instance)
	}
	where := s.ID(v.place.holder)
	if where == "" {
		where = "the default space"
	} else if !s.IsSpace(v.place.holder) {
		where += "'s inventory"
	}
	if v.kind == countOf && v.token.instance != 0 {
		if lo == 0 {
			return s.ID(v.token.instance) + " out of " + where
		}
		return s.ID(v.token.instance) + " in " + where
	}
	class := v.class
	if class == nil {
		class = v.token.class
	}
	switch {
	case class.Unit != nil && lo > g.present(v):
		return fmt.Sprintf("%v %s of %s in %s", lo, class.Unit.Name, class.Name, where)
	case lo == model.One:
		return fmt.Sprintf("something of class %s in %s", class.Name, where)
	case lo > 0 && (lo > g.present(v) || lo > hi):
		return fmt.Sprintf("%v of class %s in %s", lo, class.Name, where)
	}
	return fmt.Sprintf("at most %v of class %s in %s", hi, class.Name, where)
}

func (g *grounder) describeAttribute(name string, a *model.Attribute, lo, hi model.Value) string {
	// A bound that is one millionth off a round number was written with < or >.
	const round = 1000
	switch m := g.state.Model; {
	case a.Type != model.Number:
		i := slices.IndexFunc(a.Values, func(v model.Value) bool { return lo <= v && v <= hi })
		return name + " == " + m.Literal(a, a.Values[max(i, 0)])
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
