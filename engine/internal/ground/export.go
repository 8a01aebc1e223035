package ground

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/planner"
)

// maxExported is the most actions that a task is written out with.
const maxExported = 100_000

// Problem writes out the whole task of a request, at any distance. The gaps say
// where that is not exactly the world's.
func (p *Planner) Problem(ctx context.Context, r Request) (problem *planner.Problem, gaps []string, err error) {
	if r.Env.Past == nil {
		p.state.Remember(r.Want, &r.Env)
	}
	g := newGrounder(ctx, p.scope(r), strategy{byCases: true}, 0)
	if problem, err = planner.Gather(ctx, g.task(), planner.Never, maxExported); err != nil {
		return nil, nil, err
	} else if g.effort <= 0 {
		return nil, nil, errors.Join(errors.New("the task is too large to write out"), ctx.Err())
	}
	problem.Unit = int64(model.One)
	for id := range problem.Variables {
		v, out := g.vars.all[id].variable, &problem.Variables[id]
		if out.Name = g.explainer.nameVariable(v); v.kind == attributeOf && v.attribute.Type != model.Number && out.Min < out.Max {
			for x := out.Min; x <= out.Max; x++ {
				out.Values = append(out.Values, fmt.Sprint(g.rules.Model.Native(v.attribute, model.Value(x))))
			}
		}
	}
	for _, a := range problem.Actions {
		st := a.Data.(*step)
		if a.Name, a.Data = "spill", nil; st == nil {
			continue
		}
		if a.Name = g.describeStep(st); st.tool.token != nil {
			a.Name += " with " + g.describeParty(st.tool)
		}
		if st.service != nil && st.waits != nil {
			a.Name += " and wait"
		}
		a.Name = strings.ReplaceAll(a.Name, something, "")
	}
	relaxed := g.gaps.relax()
	if gaps = g.gaps.live(relaxed); relaxed.allowsAny(g.gaps.estimates) {
		gaps = append(gaps, "foreseeing what changes by itself over time")
	}
	if len(g.walks.walls.noted) > 0 {
		gaps = append(gaps, "knowing how long each walk round the walls is")
	}
	return problem, gaps, nil
}

func (ex *explainer) nameVariable(v variable) string {
	g := ex.g
	name := ""
	if v.token != nil {
		name = strings.TrimPrefix(g.describeParty(party{token: v.token}), something) + g.describeValues(v.token)
	}
	where := g.nameOf(v.place.holder)
	switch v.place.kind {
	case spot:
		where += fmt.Sprint(" at ", v.place.at)
	case attached:
		where += " as a part"
	}
	switch v.kind {
	case attributeOf:
		return name + " " + v.attribute.Name
	case countOf:
		return name + " in " + where
	case amountOf:
		return "amount of " + v.class.Name + " in " + where
	case remainsOf:
		return name + " removed in " + where
	case formOf, inventoryOf:
		return kindWords[v.kind] + " of " + name
	case regionOf:
		return "region"
	case arrival:
		return g.describeDistances(g.trips.all[v.index].distances)
	case stance:
		return "stance"
	case clock:
		return "clock"
	}
	return g.describe(v, model.One, model.One)
}
