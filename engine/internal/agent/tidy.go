package agent

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/rehearse"
	"github.com/kbd/kbd/engine/internal/savefile"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// A step whose service has `afterwards` leaves its agent a chore: to shut the door, or to put the hammer back.
// Chores aren't planned. The agent does one between two steps if it lies on the way and the rest of the
// plan still works, and the others when the plan has ended.

const (
	maxChores = 8
	// maxDetour is what a chore may add to the cost of a plan, and maxErrand what it may cost after one.
	maxDetour, maxErrand = 5 * model.One, 25 * model.One
	// handOverRange is how near another has to be who is about to use the thing, and so takes the chore over.
	handOverRange = 10 * model.One
)

type tidier struct{ crowd *Crowd }

type chore struct {
	service *model.Service
	target  state.Handle
	// from and at say where the target lay, if the service takes it away.
	from state.Handle
	at   model.Point
	// walked is set once the agent has set out for there.
	walked bool
}

// note takes in a step that is about to begin.
func (td *tidier) note(a *agent, act sim.Act) {
	s := td.crowd.state
	// What a step changes or uses up was not merely borrowed.
	a.chores = slices.DeleteFunc(a.chores, func(c chore) bool {
		return c.target == act.Target && c.service == act.Service || c.from != 0 && slices.ContainsFunc(act.Service.Effects(), func(e *model.Effect) bool {
			return e.Who != nil && e.Who.Op == model.OpRole && act.Env().Roles[e.Who.Value] == c.target
		})
	})
	if len(act.Service.Afterwards) == 0 {
		return
	}
	c := chore{service: act.Service, target: act.Target}
	if act.Service.TakesTarget() {
		c.from, c.at = s.Holder(act.Target), s.Position(act.Target)
	}
	td.add(a, c)
}

func (td *tidier) add(a *agent, c chore) {
	if a.chores = slices.DeleteFunc(a.chores, td.isVoid); !slices.Contains(a.chores, c) {
		a.chores = append(a.chores[max(len(a.chores)+1-maxChores, 0):], c)
	}
}

func (td *tidier) isVoid(c chore) bool {
	return !td.crowd.state.Exists(c.target) || c.from != 0 && !td.crowd.state.Exists(c.from)
}

// ways lists the acts that may do a chore, the most fitting first. The actor needn't list them under `can`.
func (td *tidier) ways(a *agent, c chore) (acts []sim.Act) {
	s := td.crowd.state
	if td.isVoid(c) || c.from != 0 && s.Holder(c.target) != a.self {
		return nil
	}
	for _, action := range c.service.Afterwards {
		for _, owner := range []state.Handle{c.from, c.target} {
			if owner == 0 {
				continue
			}
			for _, service := range s.Class(owner).Services {
				switch act := (sim.Act{Actor: a.self, Target: owner, Service: service}); {
				case service.Action != action || owner == c.from && service.With == nil:
				case service.With == nil:
					acts = append(acts, act)
				default:
					for _, act.Tool = range s.Held(a.self, service.With) {
						if owner == c.target || act.Tool == c.target {
							acts = append(acts, act)
						}
					}
				}
			}
		}
	}
	return acts
}

// try rehearses an act and then what has to follow. It gives what both cost.
func (td *tidier) try(act sim.Act, then func() (model.Value, bool)) (cost model.Value, ok bool) {
	s := td.crowd.state
	s.DryRun(func() {
		var err error
		if cost, err = rehearse.Act(s, td.singledOut(act)); err == nil {
			var more model.Value
			more, ok = then()
			cost += more
		}
	})
	return cost, ok
}

func (td *tidier) singledOut(act sim.Act) sim.Act {
	if s := td.crowd.state; act.Tool < 0 {
		act.Tool = s.Store.SingleOut(s.ID(act.Tool))
	}
	return act
}

// betweenSteps starts the nearest chore that a plan can spare, such as shutting a door from its far side.
func (td *tidier) betweenSteps(a *agent) *sim.Job {
	s, p := td.crowd.state, a.pursuit
	rest := func() (model.Value, bool) { return p.plan.CostFrom(p.next) }
	best, nearest, direct := -1, model.Limit, model.Value(-1)
	var chosen sim.Act
	for i, c := range a.chores {
		if c.from != 0 {
			continue
		}
		for _, act := range td.ways(a, c) {
			for _, act := range s.Routes.Variants(act) {
				cost, ok := td.try(act, rest)
				if ok && direct < 0 {
					direct, _ = rest()
				}
				if distance := s.Position(a.self).Distance(s.Position(c.target)); ok && cost <= direct+maxDetour && distance < nearest {
					best, nearest, chosen = i, distance, act
				}
			}
		}
	}
	if best < 0 {
		return nil
	} else if job := td.begin(a, best, chosen); job != nil {
		return job
	}
	return td.betweenSteps(a)
}

// keepMet forgets the chores that would undo a goal which has just been met.
func (td *tidier) keepMet(a *agent, want *model.Expr, env *sim.Env) {
	a.chores = slices.DeleteFunc(a.chores, func(c chore) bool {
		return slices.ContainsFunc(td.ways(a, c), func(act sim.Act) bool {
			_, undoes := td.try(act, func() (model.Value, bool) {
				holds, _ := td.crowd.state.Holds(want, env)
				return 0, !holds
			})
			return undoes
		})
	})
}

// afterPlan starts the latest chore that can be done, and forgets the later ones.
func (td *tidier) afterPlan(a *agent) {
	s := td.crowd.state
	for i := len(a.chores) - 1; i >= 0; i = len(a.chores) - 1 {
		c, acts := a.chores[i], td.ways(a, a.chores[i])
		first := slices.IndexFunc(acts, func(act sim.Act) bool {
			cost, ok := td.try(act, func() (model.Value, bool) { return 0, true })
			return ok && cost <= maxErrand
		})
		var job *sim.Job
		if first < 0 {
			a.chores = a.chores[:i]
		} else if far := s.Position(a.self).Distance(c.at); c.from != 0 && s.IsSpace(c.from) && !c.walked && far > model.One && far <= maxErrand {
			// It is put down where it lay or, if that can't be reached, wherever the walk ends.
			job, a.chores[i].walked = s.Jobs.WalkTo(a.self, c.from, c.at, s.ID(c.target)), true
		} else {
			job = td.begin(a, i, acts[first])
		}
		if job != nil && !job.Done {
			return
		}
	}
}

// begin starts a chore, or hands it to another who is about to use the thing.
func (td *tidier) begin(a *agent, i int, act sim.Act) *sim.Job {
	s, c := td.crowd.state, a.chores[i]
	if a.chores = slices.Delete(a.chores, i, i+1); c.from == 0 {
		next, _ := s.Nearest(s.Position(c.target), handOverRange, func(h state.Handle) bool {
			job := s.Jobs.Of(h)
			return h != a.self && job != nil && s.Jobs.LeadsTo(job, c.target) && td.crowd.find(h) != nil && s.Class(h).Performs(c.service) &&
				!c.service.When.IsFalseFor(&[model.Roles]*model.Class{model.Actor: s.Class(h)})
		})
		if next != 0 {
			td.add(td.crowd.find(next), c)
			return nil
		}
	}
	return s.Jobs.Begin(td.singledOut(act))
}

type savedChore struct {
	Service string       `json:"service"`
	Target  savefile.Ref `json:"target"`
	From    savefile.Ref `json:"from,omitempty"`
	At      model.Point  `json:"at,omitzero"`
	Walked  bool         `json:"walked,omitempty"`
}

func (td *tidier) save(a *agent) (saved []savedChore) {
	s := td.crowd.state
	for _, c := range a.chores {
		if !td.isVoid(c) {
			saved = append(saved, savedChore{c.service.Key, s.Ref(c.target), s.Ref(c.from), c.at, c.walked})
		}
	}
	return saved
}

func (td *tidier) restore(l *sim.Loader, a *agent, saved []savedChore) {
	for _, c := range saved {
		td.add(a, chore{l.Service(c.Service), l.Present(c.Target), l.Handle(c.From), c.At, c.Walked})
	}
}
