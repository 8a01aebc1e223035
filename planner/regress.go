package planner

import (
	"cmp"
	"slices"
)

// before is the range that a variable must be in for it to meet b after the
// effects. It is empty if none will do.
func before(b bound, effects []Effect) bound {
	v := b.v
	for i := len(effects) - 1; i >= 0; i-- {
		switch e := &effects[i]; {
		case e.Var != v.id:
		case b.lo > b.hi:
			return b
		case e.Add:
			// An end that the clamp already guarantees stays open.
			if b.lo > v.Min {
				b.lo = max(b.lo-e.Value, v.Min)
			}
			if b.hi < v.Max {
				b.hi = min(b.hi-e.Value, v.Max)
			}
		case b.has(v.clamp(e.Value)):
			return bound{v, v.Min, v.Max}
		default:
			return bound{v, v.Max, v.Min - 1}
		}
	}
	return b
}

// regress appends to out the subgoal that has to hold before the action for goal
// to hold after it. It fails if there is none, or if the action is no help.
func regress(out, goal []bound, a *action) (_ []bound, ok bool) {
	helps := false
	for _, b := range goal {
		if a.written&b.v.bit() == 0 {
			out = append(out, b)
			continue
		}
		was := before(b, a.Effects)
		if was.lo > was.hi {
			return out, false
		}
		helps = helps || !b.covers(was)
		if !was.isOpen() {
			out = append(out, was)
		}
	}
	if !helps {
		return out, false
	}
	for _, b := range a.needs {
		if out, ok = require(out, b); !ok {
			return out, false
		}
	}
	return out, poolsSuffice(out)
}

// poolsSuffice reports whether there are enough things for all the places that
// want some. For a single thing, that is the rule that it is in one place.
func poolsSuffice(goal []bound) bool {
	for i, b := range goal {
		if b.v.Pool == 0 || b.lo <= 0 {
			continue
		}
		sum := b.lo
		for _, other := range goal[i+1:] {
			if other.v.Pool == b.v.Pool {
				if sum += other.lo; sum > cmp.Or(b.v.PoolSize, b.v.Max) {
					return false
				}
			}
		}
	}
	return true
}

func holdsAtStart(goal []bound) bool {
	return !slices.ContainsFunc(goal, func(b bound) bool { return !b.has(b.v.Start) })
}

// replay runs a plan forward, and reports whether it is sound and meets the goal.
func (f *fetcher) replay(steps []*action, goal []bound) bool {
	for _, b := range f.wants {
		b.v.now = b.v.Start
	}
	unmet := func(b bound) bool { return !b.has(b.v.now) }
	for _, a := range steps {
		if slices.ContainsFunc(a.needs, unmet) {
			return false
		}
		for _, e := range a.Effects {
			v := f.vars[e.Var]
			v.now = v.after(v.now, e)
		}
	}
	return !slices.ContainsFunc(goal, unmet)
}
