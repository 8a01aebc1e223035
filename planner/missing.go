package planner

import "slices"

// missing explains an unreachable goal. It follows each condition that can never
// hold down to the ones that nothing achieves. If each could hold alone, and
// only all together can't, it names the goal's unmet conditions.
func (s *search) missing() []Condition {
	var causes, unmet []Condition
	seen := map[bound]bool{}
	var blame func(b bound)
	blame = func(b bound) {
		if seen[b] {
			return
		}
		seen[b] = true
		before := len(causes)
		for _, need := range s.nearestMiss(b, seen) {
			blame(need)
		}
		if len(causes) == before {
			causes = append(causes, b.condition())
		}
	}
	for _, goal := range s.goals {
		for _, b := range goal {
			if s.isUnreachable(b) {
				blame(b)
			} else if !b.has(b.v.Start) && !slices.Contains(unmet, b.condition()) {
				unmet = append(unmet, b.condition())
			}
		}
	}
	if len(causes) == 0 {
		return unmet
	}
	return causes
}

func (s *search) isUnreachable(b bound) bool {
	return !b.has(b.v.Start) && s.heuristic.bound(b, 0) >= Never
}

// nearestMiss lists the unreachable needs of the achiever of b that has fewest, among those that don't lead back
// to what is being explained.
func (s *search) nearestMiss(b bound, seen map[bound]bool) (fewest []bound) {
	for c := range b.progress {
		for _, a := range c.actions {
			needs := slices.DeleteFunc(slices.Clone(a.needs), func(need bound) bool { return !s.isUnreachable(need) })
			if len(needs) > 0 && (fewest == nil || len(needs) < len(fewest)) &&
				!slices.ContainsFunc(needs, func(need bound) bool { return seen[need] }) {
				fewest = needs
			}
		}
	}
	return fewest
}
