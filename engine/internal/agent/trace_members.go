package agent

import (
	"cmp"
	"time"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

const (
	// maxTraced is how many members of a class, the nearest, a condition follows one by one. It polls the rest.
	maxTraced = 32
	// approachMargin is how far beyond a bound walkers are watched. maxApproaching of those who stand there are followed.
	approachMargin = 8 * model.One
	maxApproaching = 8
	// crowdPoll is how often a condition is looked at that has more members than are followed.
	crowdPoll = 2 * time.Second
)

// A sphere is where the things lie that can matter to a condition.
type sphere struct {
	centre model.Point
	radius model.Value
	// outer is how far out things are looked at, since they may walk in, or the centre walk to them.
	outer    model.Value
	pace     model.Value // Of the centre.
	standing int         // How many that could walk in have been met.
	bounded  bool
}

// wholeRange is the sphere of a condition with no bound.
func (t *tracer) wholeRange() sphere {
	if t.a == nil {
		return sphere{centre: t.s.Position(t.posting.match.Bound[0]), radius: model.Limit, outer: model.Limit}
	}
	radius := cmp.Or(t.a.class.Range, model.Limit)
	return sphere{centre: t.s.Position(t.a.self), radius: radius, outer: radius}
}

// sphereFor watches the centre of a condition's bound on a role, or else gives all of the agent's range.
func (t *tracer) sphereFor(e *model.Expr, r model.Role, truth bool, class *model.Class, env *sim.Env) sphere {
	centre, radius, bounded := t.s.Bound(e, r, truth, env)
	if !bounded {
		return t.wholeRange()
	}
	bound := model.BoundOf(e, r, truth)
	t.thing(bound.Centre, env, true)
	in := sphere{centre: t.s.Position(centre), radius: radius, outer: radius, bounded: true}
	if bound.Radius == nil {
		return in // What it comes to hold touches it.
	}
	t.number(bound.Radius, env, margin{unbounded, 0})
	if t.which == plan {
		return in // A step is checked again when it is taken.
	}
	in.pace = t.pace(centre)
	if speed, walkers := t.c.senses.topSpeed(class); walkers > smallCrowd && t.which == goals {
		t.afterAbout(crowdPoll) // That costs less than watching all who are near.
	} else if speed += in.pace; speed > 0 {
		in.outer += approachMargin
		t.drifts(approachMargin, speed)
	}
	return in
}

// isInside reports whether a neighbour of the centre lies in the sphere. If not, it watches for when it may.
func (t *tracer) isInside(in *sphere, n state.Neighbour) bool {
	if n.Distance <= in.radius {
		return true
	}
	outermost := t.s.Outermost(n.Handle)
	pace := t.s.Jobs.MaxStride(outermost)
	if t.approaches(n.Distance-in.radius, in.pace+pace); len(t.s.Class(outermost).Can) > 0 {
		if in.standing++; in.standing <= maxApproaching {
			t.follow(outermost, touches)
		} else {
			t.afterAbout(crowdPoll)
		}
	}
	return false
}

// quantify evaluates any, all or count over what the agent knows of, nearest first. If some member
// settles it, only that one is traced.
func (t *tracer) quantify(e *model.Expr, env sim.Env) (model.Value, error) {
	if terms := e.KnownMembers(); terms != nil {
		return t.quantifyKnown(e, terms, env)
	}
	body, decisive := e.Args[0], e.Op == model.OpAny
	in := t.sphereFor(body, model.It, e.Op != model.OpAll, e.Class, &env)
	var members []state.Neighbour
	inside := 0
	for n := range t.s.ByDistance(e.Kinds(), in.centre, in.outer) {
		if t.a != nil && !t.a.hasInRange(&t.s.Evaluator, n.Handle) {
			continue
		}
		if env.Roles[model.It] = n.Handle; n.Distance <= in.radius && e.Op != model.OpCount {
			if holds, err := t.s.Holds(body, &env); err == nil && holds == decisive {
				t.follow(n.Handle, touches)
				_, _ = t.value(body, &env)
				return model.Bool(decisive), nil
			}
		}
		if inside += int(model.Bool(n.Distance <= in.radius)); inside > maxTraced && (t.a == nil || t.a.class.Range+t.a.class.Sight == 0) {
			if _, walkers := t.c.senses.topSpeed(e.Class); walkers == 0 && t.c.count > smallCrowd && t.which == goals {
				t.afterAbout(rescanInterval) // So many things are dear to go through, and they seldom change.
			} else {
				t.afterAbout(crowdPoll)
			}
			return t.c.senses.evaluateShared(e, &env)
		}
		members = append(members, n)
	}
	if in.bounded {
		t.regions = lists.AppendNew(t.regions, region{e.Class, in.centre, max(in.outer, 1)})
	} else {
		t.watchClass(e.Class)
	}
	var fault error
	var count int64
	for _, n := range members {
		if !t.isInside(&in, n) {
			continue
		}
		env.Roles[model.It] = n.Handle
		holds, err := t.holds(body, &env)
		if err != nil && (fault == nil || err.Error() < fault.Error()) {
			fault = err
		}
		if holds && e.Op == model.OpCount {
			t.follow(n.Handle, touches)
			count = min(count+t.s.Count(n.Handle), int64(model.Limit/model.One))
		}
	}
	switch {
	case fault != nil:
		return 0, fault
	case e.Op == model.OpCount:
		return model.Whole(count), nil
	}
	return model.Bool(!decisive), nil
}
