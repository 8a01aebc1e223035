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
	Self       savefile.Ref      `json:"self"`
	Class      string            `json:"class,omitempty"` // If it has been transformed, and has yet to notice.
	Order      *savedAim         `json:"order,omitempty"`
	Controlled bool              `json:"controlled,omitempty"`
	Started    []string          `json:"started,omitempty"`
	Blocked    []savedSetback    `json:"blocked,omitempty"`
	Records    map[string]Record `json:"records,omitempty"`
	Shunned    []savedShun       `json:"shunned,omitempty"`
	Pursuit    *savedPursuit     `json:"pursuit,omitempty"`
	Search     *savedSearch      `json:"search,omitempty"`
	Memory     *savedMemory      `json:"memory,omitempty"`
	// Attention is by concern. An agent without any looks at everything afresh.
	Attention []savedInterest `json:"attention,omitempty"`
}

// savedAim has a Goal's name, or a Condition that the game gave.
type savedAim struct {
	Goal      string         `json:"goal,omitempty"`
	Condition string         `json:"condition,omitempty"`
	Bound     []savefile.Ref `json:"bound,omitempty"`
}

type savedSetback struct {
	savedAim
	Hindrance
	Concerns []string       `json:"concerns,omitempty"`
	Baseline []*model.Value `json:"baseline,omitempty"`
}

type savedShun struct {
	Target   savefile.Ref `json:"target"`
	Until    model.Ticks  `json:"until"`
	Failures int          `json:"failures,omitempty"`
}

type savedPursuit struct {
	savedAim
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
	savedAim
	Place         int      `json:"place"` // In the queue.
	Nodes         int      `json:"nodes,omitempty"`
	SecondThought bool     `json:"second_thought,omitempty"`
	Restarts      int      `json:"restarts,omitempty"`
	Classes       []string `json:"classes,omitempty"`
	Attributes    []string `json:"attributes,omitempty"`
	Digest        uint64   `json:"digest,omitempty"`
}

type savedMemory struct {
	Beliefs   []perceive.Saved `json:"beliefs,omitempty"`
	Visited   []savedVisit           `json:"visited,omitempty"`
	Exploring bool                   `json:"exploring,omitempty"`
}

type savedVisit struct {
	Age  int64       `json:"age"`
	Tick model.Ticks `json:"tick"`
}

type savedInterest struct {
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

// Save writes every agent down, oldest first.
func (c *Crowd) Save() []Saved {
	agents, places := c.all(), map[*search]int{}
	for _, s := range c.searches {
		if s.agent.search == s {
			places[s] = len(places)
		}
	}
	all, attention := make([]Saved, len(agents)), map[*agent][]savedInterest{}
	for i, a := range agents {
		all[i] = c.save(a)
		if s := a.search; s != nil {
			all[i].Search = &savedSearch{c.saveAim(s.aim), places[s], s.spent, s.secondThought, s.restarts, c.classNames(s.classes), nil, s.digest}
			for _, attribute := range s.attributes {
				all[i].Search.Attributes = append(all[i].Search.Attributes, attribute.Name)
			}
		}
		attention[a] = all[i].Attention
	}
	c.saveFollowers(attention)
	return all
}

func (c *Crowd) save(a *agent) Saved {
	s := c.state
	saved := Saved{Self: s.Ref(a.self), Controlled: a.controlled, Records: map[string]Record{}}
	if a.class != s.Class(a.self) {
		saved.Class = s.Model.Classes.Names[a.class.ID]
	}
	if a.order != nil {
		saved.Order = new(c.saveAim(*a.order))
	}
	for _, goal := range a.started {
		saved.Started = append(saved.Started, goal.Name)
	}
	for _, b := range a.setbacks {
		if ref := c.saveAim(b.aim); c.isWhole(b.aim) && (ref.Condition == "" || a.isOrder(b.aim)) {
			saved.Blocked = append(saved.Blocked, savedSetback{ref, b.Hindrance, c.classNames(b.concerns), c.saveBaseline(b.aim.Goal, b.baseline)})
		}
	}
	for goal, r := range a.records {
		saved.Records[goal.Name] = r
	}
	for _, shun := range a.shunned {
		if s.Exists(shun.Target) {
			saved.Shunned = append(saved.Shunned, savedShun{s.Ref(shun.Target), shun.Until, shun.Failures})
		}
	}
	if a.pursuit != nil {
		saved.Pursuit = c.savePursuit(a.pursuit)
	}
	if a.memory != nil {
		saved.Memory = c.saveMemory(a)
	}
	for which, in := range a.concerns {
		saved.Attention = append(saved.Attention, savedInterest{
			Woken: a.woken&(1<<which) != 0, Alarm: in.alarm, Classes: c.classNames(in.region.classes), Centre: in.region.centre, Radius: in.region.radius,
		})
	}
	return saved
}

func (c *Crowd) classNames(classes []*model.Class) (names []string) {
	for _, class := range classes {
		names = append(names, c.state.Model.Classes.Names[class.ID])
	}
	slices.Sort(names)
	return names
}

func (c *Crowd) saveFollowers(attention map[*agent][]savedInterest) {
	s := c.state
	for _, list := range c.followers {
		for _, f := range list {
			a := c.holder(f.ticket)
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

func (c *Crowd) saveAim(aim Aim) savedAim {
	if c.state.Model.Goals.Get(aim.Goal.Name) != aim.Goal {
		return savedAim{Condition: aim.Goal.Name}
	}
	return savedAim{Goal: aim.Goal.Name, Bound: c.state.Refs(aim.Bound[:len(aim.Goal.For)])}
}

func (c *Crowd) savePursuit(p *pursuit) *savedPursuit {
	out := &savedPursuit{
		savedAim: c.saveAim(p.aim), Names: p.names, Past: c.saveBaseline(p.aim.Goal, p.env.Past), Plan: p.plan.Save(), Next: p.next,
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

func (c *Crowd) saveMemory(a *agent) *savedMemory {
	out := &savedMemory{Exploring: a.isExploring()}
	for _, b := range a.memory.sorted() {
		out.Beliefs = append(out.Beliefs, perceive.Save(c.state, b))
	}
	for age, tick := range a.memory.visited {
		out.Visited = append(out.Visited, savedVisit{age, tick})
	}
	slices.SortFunc(out.Visited, func(a, b savedVisit) int { return cmp.Compare(a.Age, b.Age) })
	return out
}
