package ground

import (
	"context"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// Saved is a plan that was found, as a save holds it.
type Saved struct {
	Steps []savedStep `json:"steps"`
	// What finding instances for the steps goes by: when the plan was made, and
	// which instances it tells apart from their like.
	Youngest   int64     `json:"youngest"`
	Particular []sim.Ref `json:"particular"`
}

type savedStep struct {
	Deed   sim.SavedDeed `json:"deed"`
	Side   sim.Ref       `json:"side,omitempty"`
	Target savedParty    `json:"target"`
	Tool   savedParty    `json:"tool,omitzero"`
}

// savedParty is one Instance or, with a Class, any that is like that and there.
type savedParty struct {
	Instance sim.Ref      `json:"instance,omitempty"`
	Class    string       `json:"class,omitempty"`
	Values   sim.Values   `json:"values,omitempty"`
	In       sim.Ref      `json:"in,omitempty"`
	At       *model.Point `json:"at,omitempty"`
}

// Save writes the plan down.
func (p *Plan) Save() Saved {
	g, s := p.g, p.g.state
	party := func(p party) (out savedParty) {
		if p.token == nil || p.token.class == nil && p.token.instance == 0 {
			return out
		}
		if p.token.instance != 0 {
			return savedParty{Instance: s.Ref(p.token.instance)}
		}
		out = savedParty{Class: s.Model.Classes.Names[p.token.class.ID], Values: s.SaveValues(p.token.values), In: s.Ref(p.in.holder)}
		if p.in.kind == spot {
			out.At = new(p.in.at)
		}
		return out
	}
	out := Saved{Youngest: g.youngest}
	for i, st := range p.steps {
		out.Steps = append(out.Steps, savedStep{s.SaveDeed(p.Deeds[i]), s.Ref(st.side), party(st.target), party(st.tool)})
	}
	for h := range g.instances {
		out.Particular = append(out.Particular, s.Ref(h))
	}
	for h := range g.named {
		out.Particular = append(out.Particular, s.Ref(h))
	}
	slices.Sort(out.Particular)
	out.Particular = slices.Compact(slices.DeleteFunc(out.Particular, func(r sim.Ref) bool { return r <= 0 }))
	return out
}

// Restore reads a plan back, for the request that it was found for.
func (p *Planner) Restore(l *sim.Loader, r Request, saved Saved) *Plan {
	g := p.grounder(context.Background(), r)
	g.youngest, g.named = saved.Youngest, map[sim.Handle]bool{}
	for _, ref := range saved.Particular {
		g.named[l.Handle(ref)] = true
	}
	restore := func(saved savedParty) party {
		if saved.Class == "" {
			// One that is gone stays a counted thing that is nowhere.
			return party{token: &token{instance: l.Handle(saved.Instance)}}
		}
		out := party{token: &token{class: l.Class(saved.Class), values: l.Values(saved.Values)}, in: in(l.Handle(saved.In))}
		if saved.At != nil {
			out.in.kind, out.in.at = spot, *saved.At
		}
		return out
	}
	plan := &Plan{Found: true, g: g}
	for _, st := range saved.Steps {
		deed := l.Deed(st.Deed)
		plan.Deeds = append(plan.Deeds, deed)
		plan.steps = append(plan.steps, &step{deed.Service, restore(st.Target), restore(st.Tool), l.Handle(st.Side)})
	}
	return plan
}
