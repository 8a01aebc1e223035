package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// Saved is a plan that was found, as a save holds it.
type Saved struct {
	Steps []savedStep `json:"steps"`
	// What finding instances for the steps depends on: when the plan was made, and
	// which instances it tells apart from their like.
	Youngest   int64          `json:"youngest"`
	Particular []savefile.Ref `json:"particular"`
}

type savedStep struct {
	Ref    savefile.ActionRef  `json:"deed"`
	Side   savefile.Ref        `json:"side,omitempty"`
	Target savedParty          `json:"target"`
	Tool   savedParty          `json:"tool,omitzero"`
	Wait   *savedWait          `json:"wait,omitempty"`
	From   *model.Point        `json:"from,omitempty"`
	Goes   []savefile.Distance `json:"goes,omitempty"`
	Until  string              `json:"until,omitempty"`
}

// savedParty is one Instance or, with a Class alone, any that is like that and there.
type savedParty struct {
	Instance savefile.Ref    `json:"instance,omitempty"`
	Gone     bool            `json:"gone,omitempty"`
	Class    string          `json:"class,omitempty"`
	Values   savefile.Values `json:"values,omitempty"`
	In       savefile.Ref    `json:"in,omitempty"`
	As       string          `json:"as,omitempty"`
	At       *model.Point    `json:"at,omitempty"`
}

type savedWait struct {
	Ticks    model.Ticks  `json:"ticks"`
	Estimate model.Ticks  `json:"estimate"`
	Text     string       `json:"text"`
	Post     *savedParty  `json:"post,omitempty"`
	Until    []savedRange `json:"until"`
}

// savedRange has in Name the attribute, class, relation or service that its Kind asks for.
type savedRange struct {
	Kind  string       `json:"kind"`
	Of    savedParty   `json:"of"`
	Name  string       `json:"name,omitempty"`
	Other savefile.Ref `json:"other,omitempty"`
	Min   model.Value  `json:"min"`
	Max   model.Value  `json:"max"`
}

var (
	placeWords = []string{inside: "", spot: "spot", floor: "floor", attached: "part"}
	kindWords  = []string{
		attributeOf: "attribute", countOf: "count", amountOf: "amount", existence: "existence", remainsOf: "remains",
		formOf: "class", relationOf: "relation", inventoryOf: "inventory", activity: "service", valueOf: "value", memoryOf: "memory", clock: "clock",
	}
)

// Save writes the plan down.
func (p *Plan) Save() Saved {
	if p.steps == nil {
		return Saved{Steps: make([]savedStep, 1)} // A stroll.
	}
	sc, s := &p.scope, p.scope.view
	out := Saved{Youngest: sc.youngest, Particular: s.Refs(slices.Concat(sc.distinct, sc.named))}
	for i, st := range p.steps {
		ref := p.Steps[i]
		saved := savedStep{Side: s.Ref(st.side), Target: sc.saveParty(st.target), Tool: sc.saveParty(st.tool), From: st.from}
		if st.goes != nil {
			saved.Goes, saved.Until = s.SaveDistances(st.goes), ref.Until
		} else if st.waits != nil {
			saved.Wait, ref.Action = sc.saveWait(st, ref), ref.Service.Action
		}
		saved.Ref = sc.sim.SaveAction(ref)
		out.Steps = append(out.Steps, saved)
	}
	slices.Sort(out.Particular)
	out.Particular = slices.Compact(slices.DeleteFunc(out.Particular, func(r savefile.Ref) bool { return r <= 0 }))
	return out
}

func (sc *scope) saveParty(p party) savedParty {
	s := sc.view
	out := savedParty{In: s.Ref(p.in.holder), As: placeWords[p.in.kind]}
	if p.in.kind == spot {
		out.At = new(p.in.at)
	}
	if t := p.token; t != nil {
		out.Instance, out.Gone = s.Ref(t.instance), t.instance != 0 && !s.Exists(t.instance)
		if out.Class = s.Model.Classes.Names[t.class.ID]; t.instance == 0 {
			out.Values = state.SaveValues(s.Model, t.values)
		}
	}
	return out
}

func (sc *scope) saveWait(st *step, ref state.ActionRef) *savedWait {
	m, out := sc.rules.Model, &savedWait{Ticks: ref.Wait, Estimate: st.waits.ticks, Text: ref.Until}
	if st.waits.standsBy != nil {
		out.Post = new(sc.saveParty(*st.waits.standsBy))
	}
	for _, s := range st.until {
		saved := savedRange{Kind: kindWords[s.kind], Of: sc.saveParty(party{token: s.token, in: s.place}), Other: sc.view.Ref(s.other), Min: s.lo, Max: s.hi}
		switch s.kind {
		case attributeOf:
			saved.Name = s.attribute.Name
		case amountOf:
			saved.Name = m.Classes.Names[s.class.ID]
		case relationOf:
			saved.Name = m.Relations.Names[s.index]
		case valueOf:
			saved.Name = s.attribute.Name
		case memoryOf:
			saved.Name = m.Incidents.Names[s.index]
		case activity:
			saved.Name = m.Services[s.index].Key
		}
		out.Until = append(out.Until, saved)
	}
	return out
}

// gone stands for an instance that was removed before a save. Its generation is
// one that no instance ever has.
const gone state.Handle = 1 << 62

// Restore reads a plan back, for the request that it was found for.
func (p *Planner) Restore(l *sim.Loader, r Request, saved Saved) *Plan {
	plan := &Plan{Found: true, scope: p.scope(r)}
	plan.scope.youngest, plan.scope.draws = saved.Youngest, slices.Clone(p.state.Claims.Amounts(plan.scope.actor))
	for _, ref := range saved.Particular {
		plan.scope.distinct = append(plan.scope.distinct, l.Handle(ref))
	}
	for _, s := range saved.Steps {
		if goes := l.Distances(s.Goes); goes != nil {
			ref := sim.WalkRef(s.Ref.Target)
			ref.Until = s.Until
			plan.Steps, plan.steps = append(plan.Steps, ref), append(plan.steps, &step{service: sim.Walk, target: restoreParty(l, s.Target), goes: goes})
			continue
		}
		ref := l.ActionRef(s.Ref)
		st := &step{service: ref.Service, target: restoreParty(l, s.Target), tool: restoreParty(l, s.Tool), side: l.Handle(s.Side), from: s.From}
		if s.Wait != nil {
			ref.Action, ref.Wait, ref.Until = model.Automatic, s.Wait.Ticks, s.Wait.Text
			plan.scope.restoreWait(l, st, s.Wait)
		}
		if st.service == nil || st.service.With == nil {
			st.tool = party{}
		}
		if s.Wait == nil && ref.Action == model.Automatic {
			l.Fail("a step of a plan has no action")
		}
		plan.Steps, plan.steps = append(plan.Steps, ref), append(plan.steps, st)
	}
	return plan
}

func restoreParty(l *sim.Loader, saved savedParty) party {
	out := party{in: place{kind: placeKind(max(slices.Index(placeWords, saved.As), 0)), holder: l.Handle(saved.In)}}
	if saved.At != nil {
		out.in.kind, out.in.at = spot, *saved.At
	}
	out.token = &token{instance: l.Handle(saved.Instance), class: l.Sim.Model.Space, values: l.Values(saved.Values)}
	if saved.Class != "" {
		out.token.class = l.Class(saved.Class)
	}
	if saved.Gone || saved.Class == "" && out.token.instance == 0 {
		out.token.instance = gone
	}
	return out
}

func (sc *scope) restoreWait(l *sim.Loader, st *step, saved *savedWait) {
	m := sc.rules.Model
	st.waits, st.service = &waitPart{service: st.service, ticks: min(max(saved.Estimate, 0), m.Ticks(maxWait))}, nil
	if saved.Post != nil {
		st.waits.standsBy = new(restoreParty(l, *saved.Post))
	}
	for _, s := range saved.Until {
		of := restoreParty(l, s.Of)
		v := variable{kind: variableKind(slices.Index(kindWords, s.Kind)), token: of.token, place: of.in, other: l.Handle(s.Other)}
		ok := v.kind >= 0
		switch v.kind {
		case attributeOf:
			v.attribute = m.Attributes.Get(s.Name)
			ok = v.attribute != nil
		case amountOf:
			v.token, v.class = nil, l.Class(s.Name)
		case relationOf:
			v.index = m.Relation(s.Name)
		case valueOf:
			if v.index, ok = m.ValuedRelations.Index(s.Name); ok {
				v.attribute = &m.ValuedRelations.All[v.index].Attribute
			}
		case memoryOf:
			v.index, ok = m.Incidents.Index(s.Name)
		case activity:
			v.index = l.Service(s.Name).ID
		}
		if !ok {
			l.Fail("a plan waits for the %s %q, which makes no sense", s.Kind, s.Name)
		}
		st.until = append(st.until, awaitedRange{v, s.Min, s.Max})
	}
}
