package agent

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/analysis"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// GoalMatch is a goal with an instance for each of its `for` names.
type GoalMatch struct {
	Goal  *model.Goal
	Bound [model.Roles - model.FirstBound]state.Handle
}

// Env gives the roles of the goal's expressions.
func (match GoalMatch) Env(actor state.Handle) sim.Env {
	var env sim.Env
	env.Roles[model.Actor] = actor
	copy(env.Roles[model.FirstBound:], match.Bound[:])
	return env
}

// isShared reports whether the match is of a goal with `for`, which only so many agents take at once.
func (match GoalMatch) isShared() bool { return len(match.Goal.For) > 0 }

// nearby lists the instances of exactly some classes that are in the agent's range and that it
// knows of, in no useful order. With stock it lists each such stack too.
func (sn *senses) nearby(s *sim.Evaluator, a *agent, kinds []*model.Class, stock bool) (list []state.Handle) {
	at, radius := s.Position(a.self), cmp.Or(a.class.Range, model.Limit)
	for _, kind := range kinds {
		if instances, stockists := s.Population(kind); instances+stockists == 0 {
			continue
		}
		sn.found, _ = s.Around(sn.found[:0], kind, false, at, radius)
		sn.found, _ = s.Around(sn.found, kind, true, at, radius)
		for _, f := range sn.found {
			switch h := f.Handle; {
			case f.Stock && !stock, !a.knows(s, h):
			case a.class.Range > 0 && at.Distance(s.Position(h)) > radius && !s.Class(s.Outermost(h)).Abstract:
			case f.Stock:
				list = append(list, s.StackOf(h, kind))
			default:
				list = append(list, h)
			}
		}
	}
	return list
}

// matches lists all of a goal's matches for an agent, in no useful order. It is for questions; choosing uses the boards.
func (ch *chooser) matches(a *agent, goal *model.Goal) []GoalMatch {
	if goal.Known != nil {
		return ch.knownMatches(a, goal, model.Unlimited)
	}
	matches := []GoalMatch{{Goal: goal}}
	for i, binding := range goal.For {
		members := ch.crowd.senses.nearby(&ch.crowd.state.Evaluator, a, binding.Class.Family, false)
		ch.crowd.state.Memory.Add(len(matches) * len(members) * 200) // With the options that are made of them.
		wider := make([]GoalMatch, 0, len(matches)*len(members))
		for _, match := range matches {
			for _, match.Bound[i] = range members {
				wider = append(wider, match)
			}
		}
		matches = wider
	}
	return matches
}

// option is a match with what makes it more or less urgent than another.
type option struct {
	GoalMatch
	priority, distance model.Value
	rank               int // Of its goal, among those of the agent's class.
	ages               [len(GoalMatch{}.Bound)]int64
}

func (ch *chooser) option(actor state.Handle, match GoalMatch, rank int) option {
	s, env, o := ch.crowd.state, match.Env(actor), option{GoalMatch: match, rank: rank}
	var err error
	if o.priority, err = s.Eval(match.Goal.Priority, &env); sim.IsFault(err) {
		s.Report(actor, "the priority of "+match.Goal.Name, err)
	}
	for i, h := range match.Bound {
		if s.Exists(h) {
			o.ages[i] = s.Age(h)
		}
	}
	if actor != 0 && s.Exists(match.Bound[0]) {
		o.distance = s.Position(actor).Distance(s.Position(match.Bound[0]))
	}
	return o
}

// moreUrgent orders by priority, and equal options by how near they are.
func moreUrgent(a, b option) int {
	return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.distance, b.distance), a.rank-b.rank, slices.Compare(a.ages[:], b.ages[:]))
}

// holds evaluates one of a match's conditions, for a question rather than a decision.
func (ch *chooser) holds(actor state.Handle, match GoalMatch, e *model.Expr) bool {
	env := match.Env(actor)
	ok, _ := ch.crowd.state.Holds(e, &env)
	return ok
}

func (ch *chooser) isDue(actor state.Handle, match GoalMatch) bool {
	return ch.holds(actor, match, match.Goal.When) && !ch.holds(actor, match, match.Goal.Want)
}

// Best picks the match of a goal that the actor would take up first. If none is due, it picks the oldest that suits the parts
// of `when` that read the match, or else the oldest that isn't the actor itself. It fails if there is none.
func (c *Crowd) Best(actor state.Handle, goal *model.Goal) (GoalMatch, bool) {
	var others, suited, due []option
	parts := slices.DeleteFunc(goal.When.Conjuncts(), func(e *model.Expr) bool { return !isBound(e) })
	for _, match := range c.goals.matches(&agent{self: actor, class: c.state.Model.Space}, goal) {
		switch o := c.goals.option(actor, match, 0); {
		case c.goals.isDue(actor, match):
			due = append(due, o)
		case !c.goals.holds(actor, match, goal.When) && !slices.ContainsFunc(parts, func(e *model.Expr) bool { return !c.goals.holds(actor, match, e) }):
			suited = append(suited, o)
		case !slices.Contains(match.Bound[:], actor) || c.goals.holds(actor, match, goal.When):
			others = append(others, o)
		}
	}
	if len(due) > 0 {
		return slices.MinFunc(due, moreUrgent).GoalMatch, true
	}
	for _, list := range [][]option{suited, others} {
		if len(list) > 0 {
			return slices.MinFunc(list, func(a, b option) int { return slices.Compare(a.ages[:], b.ages[:]) }).GoalMatch, true
		}
	}
	return GoalMatch{}, false
}

// names gives the ids that a match's `for` names stand for.
func (ch *chooser) names(match GoalMatch) map[string]string {
	if match.Bound == (GoalMatch{}).Bound {
		return nil
	}
	ids := map[string]string{}
	for i, binding := range match.Goal.For {
		if ch.crowd.state.Exists(match.Bound[i]) {
			ids[binding.Name] = ch.crowd.state.ID(match.Bound[i])
		}
	}
	return ids
}

func (ch *chooser) take(a *agent, match GoalMatch) {
	if match.isShared() {
		ch.taken[match] = lists.AppendNew(ch.taken[match], a)
		ch.crowd.boards.noteTakers(match, false)
	}
}

// isFull reports whether as many agents have taken a match as its goal allows.
func (ch *chooser) isFull(match GoalMatch) bool { return len(ch.taken[match]) >= match.Goal.Agents }

// release lets others have a match, unless the agent is still about it.
func (ch *chooser) release(a *agent, match GoalMatch) {
	if !slices.Contains(ch.taken[match], a) || a.pursuit != nil && a.pursuit.match == match || a.search != nil && a.search.match == match {
		return
	}
	if ch.taken[match] = lists.Without(ch.taken[match], a); len(ch.taken[match]) == 0 {
		delete(ch.taken, match)
	}
	ch.crowd.boards.noteTakers(match, true)
}

// isFor reports whether an agent knows of a posting's instance, has it in range, and could ever want one of its class.
func (ch *chooser) isFor(a *agent, p *posting) bool {
	s, h := ch.crowd.state, p.match.Bound[0]
	return slices.Contains(ch.prefilter(p.board.goal, a.class).kinds[0], s.Class(h)) && a.hasInRange(&s.Evaluator, h)
}

// suits evaluates the agent's own share of a match's goal, by a function that may also trace it.
func (ch *chooser) suits(a *agent, b *board, match GoalMatch, holds func(*model.Expr, *sim.Env) (bool, error)) bool {
	if len(b.personal) == 0 && b.sharesWant {
		return true
	}
	env := match.Env(a.self)
	test := func(e *model.Expr) bool {
		ok, err := holds(e, &env)
		if err != nil {
			ch.crowd.state.Report(a.self, "the goal "+b.goal.Name, err)
		}
		return ok
	}
	if slices.ContainsFunc(b.personal, func(e *model.Expr) bool { return !test(e) }) {
		return false
	}
	// A want depends on the whole world, as plans do, though only what is near is watched.
	return b.sharesWant || !cmp.Or(test(b.goal.Want) && !b.local, ch.holds(a.self, match, b.goal.Want))
}

// isAboutAnother reports whether a step would meet a match's goal by somebody else than the match is
// for. A want such as "less lonely" doesn't name the other, but a plan to talk to Kay has to talk to Kay.
func isAboutAnother(s *sim.Evaluator, a *agent, match GoalMatch, service *model.Service, target state.Handle) bool {
	goal := match.Goal
	if len(goal.For) == 0 || service == nil || target == a.self || slices.Contains(match.Bound[:], target) || !s.Exists(target) {
		return false
	}
	for name, binding := range goal.For {
		if s.Class(target).Is(binding.Class) && !goal.Want.Reads(model.FirstBound+model.Role(name)) && s.Class(match.Bound[name]).Offers(service) {
			return slices.ContainsFunc(service.Effects(), func(e *model.Effect) bool { return e.Attribute != nil && analysis.Reads(goal.Want, e.Attribute) })
		}
	}
	return false
}
