package agent

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/perceive"
	"github.com/kbd/kbd/engine/internal/savefile"
)

// Saved is one agent, as a save holds it.
type Saved struct {
	Self           savefile.Ref      `json:"self"`
	Class          string            `json:"class,omitempty"` // If it has been transformed, and has yet to notice.
	Order          *savedMatch       `json:"order,omitempty"`
	Controlled     bool              `json:"controlled,omitempty"`
	Started        []string          `json:"started,omitempty"`
	Blocked        []savedBackoff    `json:"blocked,omitempty"`
	Records        map[string]Record `json:"records,omitempty"`
	BlockedTargets []savedBlock      `json:"shunned,omitempty"`
	Pursuit        *savedPursuit     `json:"pursuit,omitempty"`
	Search         *savedSearch      `json:"search,omitempty"`
	Memory         *savedMemory      `json:"memory,omitempty"`
	// Attention is by reason to wake. An agent without any looks at everything afresh.
	Attention []savedWatch `json:"attention,omitempty"`
}

// savedMatch has a Goal's name, or a Condition that the game gave.
type savedMatch struct {
	Goal      string         `json:"goal,omitempty"`
	Condition string         `json:"condition,omitempty"`
	Bound     []savefile.Ref `json:"bound,omitempty"`
}

type savedBackoff struct {
	savedMatch
	RetryState
	Concerns []string       `json:"concerns,omitempty"`
	Baseline []*model.Value `json:"baseline,omitempty"`
}

type savedBlock struct {
	Target   savefile.Ref `json:"target"`
	Until    model.Ticks  `json:"until"`
	Failures int          `json:"failures,omitempty"`
}

type savedPursuit struct {
	savedMatch
	Names      map[string]string `json:"names,omitempty"`
	Past       []*model.Value    `json:"past,omitempty"`
	Plan       ground.Saved      `json:"plan"`
	Next       int               `json:"next"`
	Job        string            `json:"job,omitempty"` // "running", "done", "failed" or "refused".
	Target     savefile.Ref      `json:"target,omitempty"`
	Undoes     []string          `json:"undoes,omitempty"`
	Approach   bool              `json:"approach,omitempty"`
	Arrived    bool              `json:"arrived,omitempty"`
	WaitsUntil model.Ticks       `json:"waits_until,omitempty"`
}

type savedSearch struct {
	savedMatch
	Place      int      `json:"place"` // In the queue.
	Nodes      int      `json:"nodes,omitempty"`
	Improving  bool     `json:"second_thought,omitempty"`
	Restarts   int      `json:"restarts,omitempty"`
	Classes    []string `json:"classes,omitempty"`
	Attributes []string `json:"attributes,omitempty"`
	Digest     uint64   `json:"digest,omitempty"`
}

type savedMemory struct {
	perceive.Saved
	Exploring bool `json:"exploring,omitempty"`
}

type savedWatch struct {
	Woken   bool            `json:"woken,omitempty"`
	Alarm   model.Ticks     `json:"alarm,omitempty"`
	Follows []savedFollower `json:"follows,omitempty"`
	Classes []string        `json:"classes,omitempty"`
	Centre  model.Point     `json:"centre,omitzero"`
	Radius  model.Value     `json:"radius,omitempty"`
}

// savedFollower has an Attribute with its range, or is of the instance as a whole.
// A state has no range, since its values aren't numbered alike after a load.
type savedFollower struct {
	Who        savefile.Ref `json:"who"`
	Attribute  string       `json:"attribute,omitempty"`
	Lo         model.Value  `json:"lo,omitempty"`
	Hi         model.Value  `json:"hi,omitempty"`
	Everything bool         `json:"everything,omitempty"`
}

// saver writes agents down.
type saver struct{ crowd *Crowd }

// Save writes every agent down, oldest first.
func (c *Crowd) Save() []Saved {
	sv := &saver{c}
	agents, places := c.all(), map[*search]int{}
	for _, s := range c.searches.waiting {
		if s.agent.search == s {
			places[s] = len(places)
		}
	}
	all, attention := make([]Saved, len(agents)), map[*agent][]savedWatch{}
	for i, a := range agents {
		all[i] = sv.save(a)
		if s := a.search; s != nil {
			all[i].Search = &savedSearch{sv.saveMatch(s.match), places[s], s.spent, s.improving, s.restarts, sv.classNames(s.classes), nil, s.digest}
			for _, attribute := range s.attributes {
				all[i].Search.Attributes = append(all[i].Search.Attributes, attribute.Name)
			}
		}
		attention[a] = all[i].Attention
	}
	sv.saveFollowers(attention)
	return all
}

func (sv *saver) save(a *agent) Saved {
	s := sv.crowd.state
	saved := Saved{Self: s.Ref(a.self), Controlled: a.controlled, Records: map[string]Record{}}
	if a.class != s.Class(a.self) {
		saved.Class = s.Model.Classes.Names[a.class.ID]
	}
	if a.order != nil {
		saved.Order = new(sv.saveMatch(*a.order))
	}
	for _, goal := range a.started {
		saved.Started = append(saved.Started, goal.Name)
	}
	for _, b := range a.backoffs {
		if ref := sv.saveMatch(b.match); sv.crowd.goals.targetsExist(b.match) && (ref.Condition == "" || a.isOrder(b.match)) {
			saved.Blocked = append(saved.Blocked, savedBackoff{ref, b.RetryState, sv.classNames(b.classes), sv.saveBaseline(b.match.Goal, b.baseline)})
		}
	}
	for goal, r := range a.records {
		saved.Records[goal.Name] = r
	}
	for _, shun := range a.blocked {
		if s.Exists(shun.Target) {
			saved.BlockedTargets = append(saved.BlockedTargets, savedBlock{s.Ref(shun.Target), shun.Until, shun.Failures})
		}
	}
	if a.pursuit != nil {
		saved.Pursuit = sv.savePursuit(a.pursuit)
	}
	if a.memory != nil {
		saved.Memory = &savedMemory{a.memory.Save(s), a.isExploring()}
	}
	for which, in := range a.watches {
		saved.Attention = append(saved.Attention, savedWatch{
			Woken: a.woken&(1<<which) != 0, Alarm: in.alarm, Classes: sv.classNames(in.region.classes), Centre: in.region.centre, Radius: in.region.radius,
		})
	}
	return saved
}

func (sv *saver) classNames(classes []*model.Class) (names []string) {
	for _, class := range classes {
		names = append(names, sv.crowd.state.Model.Classes.Names[class.ID])
	}
	slices.Sort(names)
	return names
}

func (sv *saver) saveFollowers(attention map[*agent][]savedWatch) {
	c := sv.crowd
	s := c.state
	for _, list := range c.attention.followers {
		for _, f := range list {
			a := c.attention.owner(f.watchID)
			if a == nil || !s.Exists(f.who) {
				continue
			}
			saved := savedFollower{Who: s.Ref(f.who), Everything: f.attribute == everything}
			if f.attribute >= 0 {
				attribute := s.Model.Attributes.All[f.attribute]
				if saved.Attribute = attribute.Name; attribute.Type != model.State {
					saved.Lo, saved.Hi = f.lo, f.hi
				}
			}
			in := &attention[a][f.which]
			in.Follows = append(in.Follows, saved)
		}
	}
	for _, interests := range attention {
		for _, in := range interests {
			slices.SortFunc(in.Follows, func(a, b savedFollower) int {
				return cmp.Or(cmp.Compare(a.Who, b.Who), cmp.Compare(a.Attribute, b.Attribute), cmp.Compare(model.Bool(a.Everything), model.Bool(b.Everything)))
			})
		}
	}
}

func (sv *saver) saveMatch(match GoalMatch) savedMatch {
	if sv.crowd.state.Model.Goals.Get(match.Goal.Name) != match.Goal {
		return savedMatch{Condition: match.Goal.Name}
	}
	return savedMatch{Goal: match.Goal.Name, Bound: sv.crowd.state.Refs(match.Bound[:len(match.Goal.For)])}
}

func (sv *saver) savePursuit(p *pursuit) *savedPursuit {
	c := sv.crowd
	out := &savedPursuit{
		savedMatch: sv.saveMatch(p.match), Names: p.names, Past: sv.saveBaseline(p.match.Goal, p.env.Past), Plan: p.plan.Save(), Next: p.next,
		Approach: p.approach, Arrived: p.arrived, WaitsUntil: p.waitsUntil,
	}
	for _, goal := range p.undoes {
		out.Undoes = append(out.Undoes, goal.Name)
	}
	switch {
	case p.job == nil:
	case !p.job.Done:
		out.Job = "running"
	case p.job.Err == nil:
		out.Job, out.Target = "done", c.state.Ref(p.job.Target)
	case p.job.WasRefused():
		out.Job, out.Target = "refused", c.state.Ref(c.state.Jobs.Destination(p.job))
	default:
		out.Job = "failed"
	}
	return out
}
