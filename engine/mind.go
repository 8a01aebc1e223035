package engine

import (
	"strconv"

	"github.com/kbd/kbd/engine/internal/agent"
	"github.com/kbd/kbd/engine/internal/cause"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/rehearse"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

func (w *World) control(c Command, _ *CommandResult) (func(), error) {
	actor, err := w.actor(c.Actor)
	return func() { w.crowd.Control(actor, c.Type == CommandControl) }, err
}

// Mind is what an actor wants, and what it is doing about it.
type Mind struct {
	Actor string `json:"actor"`
	// Needs has those of its attributes that its goals read.
	Needs map[string]any `json:"needs"`
	// Goals has all its goals: the one at hand, and then by priority. A goal with
	// `for` is there once for each match that is due, or else once with no For.
	Goals []GoalStatus `json:"goals"`
	// Steps is the rest of its plan.
	Steps []Step `json:"steps"`
	// Controlled is set between a CommandControl and a CommandRelease.
	Controlled bool `json:"controlled"`
	// Delegated is set if the game carries out its steps, and Step is the id of
	// the one that awaits a report.
	Delegated bool   `json:"delegated"`
	Step      string `json:"step,omitempty"`

	Claims  []Claim   `json:"claims"`
	Blocked []Blocked `json:"blocked"`
	// Beliefs is what an agent with `sight` remembers, oldest thing first.
	Beliefs []Belief `json:"beliefs"`
}

// GoalStatus is how one goal stands.
type GoalStatus struct {
	Goal     string            `json:"goal"`
	For      map[string]string `json:"for,omitempty"`
	Priority float64           `json:"priority"`
	// Ordered is set for the goal of a [CommandPursue], which comes before all others.
	Ordered bool `json:"ordered,omitempty"`
	// State is pursued, searching (for a plan), waiting (for others to make one
	// possible), blocked (it has none), queued (behind another goal), taken (by
	// another agent), met, or dormant (its `when` doesn't hold).
	State string `json:"state" enum:"pursued,searching,waiting,blocked,queued,taken,met,dormant"`
	// Reason and Missing are those of a [Plan], for a goal that is waiting or blocked.
	Reason  planner.Reason `json:"reason,omitempty" enum:"unreachable,budget,unsupported"`
	Missing []string       `json:"missing,omitempty"`
	// Why and Causes are a [Plan]'s too. For a dormant goal they have the part of its `when` that is false.
	Why    string  `json:"why,omitempty"`
	Causes []Cause `json:"causes,omitempty"`
	// Last is what became of the goal the last time, at LastTick. It and TimesMet
	// are of the goal, whichever match it was for.
	Last     string `json:"last,omitempty" enum:"met,failed,interrupted,abandoned"`
	LastTick int64  `json:"last_tick,omitempty"`
	TimesMet int64  `json:"times_met"`
}

// Claim is a thing that an agent has reserved or, with Service, a slot of it. With Class, it is
// an Amount of the alike things that the target holds.
type Claim struct {
	Target  string  `json:"target"`
	Service string  `json:"service,omitempty"`
	Class   string  `json:"class,omitempty"`
	Amount  float64 `json:"amount,omitempty"`
}

// Blocked is a target that an agent keeps off until a tick.
type Blocked struct {
	Target    string `json:"target"`
	UntilTick int64  `json:"until_tick"`
}

// Belief is where an agent last saw a thing.
type Belief struct {
	ID       string    `json:"id"`
	Class    string    `json:"class"`
	In       string    `json:"in,omitempty"`
	At       []float64 `json:"at"`
	SeenTick int64     `json:"seen_tick"`
}

// Mind tells why an actor does what it does. It changes nothing.
func (w *World) Mind(id string) (mind Mind, err error) {
	w.state.DryRun(func() {
		var h state.Handle
		if h, err = w.actor(id); err == nil {
			mind = w.mind(h, w.crowd.Mind(h))
		}
	})
	return mind, err
}

func (w *World) mind(h state.Handle, m agent.Mind) Mind {
	s := w.state
	_, refs := w.crowd.Pursuit(h)
	out := Mind{
		Actor: s.ID(h), Needs: map[string]any{}, Steps: w.steps(refs), Delegated: s.Delegation.IsDelegated(h), Controlled: m.Controlled,
		Goals: []GoalStatus{}, Claims: []Claim{}, Blocked: []Blocked{}, Beliefs: []Belief{},
	}
	if job := s.Jobs.Of(h); job != nil && job.Step != 0 {
		out.Step = strconv.FormatInt(job.Step, 10)
	}
	for _, need := range m.Needs {
		out.Needs[need.Attribute.Name] = w.model.Native(need.Attribute, need.Value)
	}
	for _, g := range m.Goals {
		if g.State == "dormant" {
			g.Causes = w.whyDormant(h, g.GoalMatch)
		}
		out.Goals = append(out.Goals, GoalStatus{
			Goal: g.Goal.Name, For: g.For, Priority: g.Priority.Float(), Ordered: g.Ordered, State: g.State,
			Reason: g.Reason, Missing: g.Missing, Why: g.Sentence(), Causes: causesOf(g.Causes),
			Last: string(g.Last), LastTick: int64(g.LastTick), TimesMet: g.TimesMet,
		})
	}
	for target, service := range s.Claims.Of(h) {
		out.Claims = append(out.Claims, Claim{Target: s.ID(target), Service: service})
	}
	for _, c := range s.Claims.Amounts(h) {
		if s.Exists(c.Holder) {
			out.Claims = append(out.Claims, Claim{Target: s.ID(c.Holder), Class: c.Class.Name, Amount: c.Class.Amount(c.Grains).Float()})
		}
	}
	for _, b := range m.Blocked {
		out.Blocked = append(out.Blocked, Blocked{s.ID(b.Target), int64(b.Until)})
	}
	for _, b := range m.Beliefs {
		out.Beliefs = append(out.Beliefs, Belief{b.ID, b.Class.Name, b.HolderID, b.At.Floats(), int64(b.Seen)})
	}
	return out
}

// whyDormant finds the false part of a goal's `when`. A goal with `for` is tried on the nearest instances.
func (w *World) whyDormant(actor state.Handle, match agent.GoalMatch) []cause.Cause {
	s, env, about := w.state, match.Env(actor), ""
	for i, binding := range match.Goal.For {
		h := &env.Roles[int(model.FirstBound)+i]
		if !s.Exists(*h) {
			*h = rehearse.Nearest(s, binding.Class, actor)
		}
		if *h == 0 {
			return []cause.Cause{{Kind: cause.Absent, Class: binding.Class.Name, Text: "there is nothing of class " + binding.Class.Name + " for it to be about"}}
		}
		about += "with " + s.ID(*h) + " as " + binding.Name + ", "
	}
	if holds, _ := s.Holds(match.Goal.When, &env); holds {
		return nil
	}
	why := rehearse.Explain(s, match.Goal.When, &env).Cause
	why.Text = about + why.Text
	return []cause.Cause{why}
}
