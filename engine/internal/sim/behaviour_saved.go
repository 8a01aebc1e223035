package sim

import (
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// Which pairs a process could go on among, and on which side of its landmarks a
// thing is, follow from the state, and so aren't saved.

type savedBehaviours struct {
	Processes []savedActivity        `json:"processes,omitempty"`
	Reports   []savedReport          `json:"reports,omitempty"`
	Causality *model.Value           `json:"causality,omitempty"` // If the game has set it.
	Scenario  *savedDrama            `json:"scenario,omitempty"`
	Halted    map[string]model.Ticks `json:"halted,omitempty"`
}

type savedActivity struct {
	Process string      `json:"process"`
	Who     [2]Ref      `json:"who"`
	Ages    [2]int64    `json:"ages"`
	IDs     [2]string   `json:"ids"`
	Since   model.Ticks `json:"since"`
}

type savedReport struct {
	Trigger  string      `json:"trigger"`
	Who      [2]Ref      `json:"who"`
	Strength model.Value `json:"strength"`
}

type savedDrama struct {
	Clock      model.Ticks             `json:"clock"`
	Begun      bool                    `json:"begun"`
	Prepared   bool                    `json:"prepared"`
	Difficulty string                  `json:"difficulty,omitempty"`
	Outcome    string                  `json:"outcome,omitempty"`
	Stack      []savedFrame            `json:"stack"`
	Objectives map[string]Status       `json:"objectives,omitempty"`
	Points     map[string]model.Value  `json:"points,omitempty"`
	Triggers   map[string]triggerState `json:"triggers,omitempty"`
}

type savedFrame struct {
	Context string      `json:"context"`
	Elapsed model.Ticks `json:"elapsed"`
}

func (s *State) saveBehaviours() (out savedBehaviours) {
	refs := func(who [2]Handle) [2]Ref { return [2]Ref{s.Ref(who[0]), s.Ref(who[1])} }
	if s.physics != nil {
		for _, r := range s.physics.runs {
			for _, p := range r.pairs {
				if p.spell != nil {
					out.Processes = append(out.Processes, savedActivity{r.Name, refs(p.who), p.ages, p.ids, p.since})
				}
			}
		}
	}
	if c := s.causal; c != nil {
		for _, r := range c.reports {
			if c.present(r.who) {
				out.Reports = append(out.Reports, savedReport{s.Model.Triggers.Names[r.trigger], refs(r.who), r.strength})
			}
		}
		if c.levelSet {
			out.Causality = new(c.level)
		}
	}
	if s.Drama != nil {
		out.Scenario = s.Drama.save()
	}
	for service, until := range s.halted {
		if until > s.Now {
			if out.Halted == nil {
				out.Halted = map[string]model.Ticks{}
			}
			out.Halted[service.Key] = until
		}
	}
	return out
}

func (d *Drama) save() *savedDrama {
	out := &savedDrama{
		Clock: d.clock, Begun: d.begun, Prepared: d.prepared, Difficulty: d.Difficulty, Outcome: d.Outcome, Stack: []savedFrame{},
		Objectives: map[string]Status{}, Points: maps.Clone(d.Points), Triggers: map[string]triggerState{},
	}
	for _, f := range d.stack {
		out.Stack = append(out.Stack, savedFrame{f.context.Name, f.elapsed})
	}
	for i, name := range d.Objectives.Names {
		out.Objectives[name] = d.Statuses[i]
	}
	for i, name := range d.Triggers.Names {
		out.Triggers[name] = d.triggers[i]
	}
	return out
}

// behaviours passes over what is saved of rules that are no longer there, as it
// is after a change of library.
func (l *Loader) behaviours(all *Saved) {
	s, saved := l.State, &all.Behaviours
	handles := func(who [2]Ref) [2]Handle { return [2]Handle{l.Handle(who[0]), l.Handle(who[1])} }
	for _, a := range saved.Processes {
		if p := s.Model.Processes.Get(a.Process); p != nil {
			s.physics.runs[p.ID].resume(pair{handles(a.Who), a.Ages, &spell{a.IDs, a.Since}})
		}
	}
	if c := s.causal; c != nil {
		for _, r := range saved.Reports {
			if i, known := s.Model.Triggers.Index(r.Trigger); known {
				c.reports = append(c.reports, report{i, handles(r.Who), r.Strength})
			}
		}
		if saved.Causality != nil {
			s.SetCausality(*saved.Causality)
		}
	}
	if s.Drama != nil && saved.Scenario != nil {
		s.Drama.load(saved.Scenario)
	}
	for key, until := range saved.Halted {
		if service := l.services[key]; service != nil {
			s.halted[service] = until
		}
	}
}

func (d *Drama) load(saved *savedDrama) {
	d.clock, d.begun, d.prepared, d.Outcome = saved.Clock, saved.Begun, saved.Prepared, saved.Outcome
	if d.Difficulties.Get(saved.Difficulty) != nil {
		d.Difficulty = saved.Difficulty
	}
	for _, f := range saved.Stack {
		if context := d.Contexts.Get(f.Context); context != nil {
			d.stack = append(d.stack, frame{context, f.Elapsed})
		}
	}
	// With all its contexts gone, it goes on from the first.
	d.begun = d.begun && (len(d.stack) > 0 || len(saved.Stack) == 0)
	for i, name := range d.Objectives.Names {
		if status := saved.Objectives[name]; slices.Contains([]Status{Met, Missed}, status) {
			d.Statuses[i] = status
		}
	}
	for i, name := range d.Triggers.Names {
		d.triggers[i] = saved.Triggers[name]
	}
	maps.Copy(d.Points, saved.Points)
}
