package agent

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/migrate"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/savefile"
)

// Abandon ends every plan, with its step and its claims, ahead of new rules.
func (c *Crowd) Abandon(m *migrate.Migration) {
	for _, a := range c.all() {
		c.searches.cancel(a)
		if a.pursuit != nil {
			m.Note(migrate.Restarted, "goal", a.pursuit.match.Goal.Name, c.state.ID(a.self), "it is planned for again")
		}
		c.plans.drop(a)
	}
}

// Translate rewrites saved agents, who have no plans, in the new rules' names.
func Translate(m *migrate.Migration, all []Saved) {
	for i := range all {
		a := &all[i]
		id, class := m.ID(a.Self), m.Class(a.Self)
		// What had no plan may have one now, and all else calls for a fresh look too.
		a.Class, a.Blocked, a.Attention = "", translateBaselines(m, a.Blocked), nil
		a.Chores = slices.DeleteFunc(a.Chores, func(c savedChore) bool {
			return !slices.ContainsFunc(m.Class(c.Target).Services, func(s *model.Service) bool { return s.Key == c.Service })
		})
		records := map[string]Record{}
		for _, old := range slices.Sorted(maps.Keys(a.Records)) {
			if name := m.Rename("goal", m.Renames.Goals, old, id); slices.Contains(class.Goals, m.To.Goals.Get(name)) {
				records[name] = a.Records[old]
			}
		}
		if a.Records = records; a.Memory != nil {
			a.Memory.Migrate(m, id)
		}
		a.Requests = migrate.Keep(a.Requests, func(r *savedMatch) bool { return translateRequest(m, r, id) })
		var started []string
		for _, old := range a.Started {
			name := m.Rename("goal", m.Renames.Goals, old, id)
			if goal := m.To.Goals.Get(name); !slices.Contains(class.Goals, goal) || len(goal.For) > 0 {
				m.Note(migrate.Dropped, "goal", old, id, "the class no longer has it as it was")
			} else if !slices.Contains(started, name) {
				started = append(started, name)
			}
		}
		if a.Started = started; a.Order != nil {
			a.Order = translateOrder(m, *a.Order, id)
		}
		if a.Order == nil {
			a.Blocked = slices.DeleteFunc(a.Blocked, func(b savedBackoff) bool { return b.Condition != "" })
		}
	}
}

// translateBaselines keeps, of some backoffs, only the baselines that the new rules
// read as the old did. The other goals start their counts again.
func translateBaselines(m *migrate.Migration, all []savedBackoff) (kept []savedBackoff) {
	for _, b := range all {
		if len(b.Baseline) == 0 {
			continue
		}
		match := b.savedMatch
		if match.Condition != "" {
			match.Condition, _ = m.Condition(match.Condition)
		} else {
			match.Goal = cmp.Or(m.Renames.Goals[match.Goal], match.Goal)
		}
		from, to := b.goalIn(m.From), match.goalIn(m.To)
		if from != nil && to != nil && bindingsFit(m, to, match.Bound) && m.SameBaselines(from.Want, to.Want) {
			kept = append(kept, savedBackoff{savedMatch: match, Baseline: b.Baseline})
		}
	}
	return kept
}

// goalIn gives nil if the rules have no such goal.
func (match savedMatch) goalIn(rules *model.Model) *model.Goal {
	if match.Condition == "" {
		return rules.Goals.Get(match.Goal)
	}
	if goal, err := rules.SavedGoal(match.Condition); err == nil {
		return goal
	}
	return nil
}

// bindingsFit reports whether a goal of the new rules can be for those instances.
func bindingsFit(m *migrate.Migration, goal *model.Goal, bound []savefile.Ref) bool {
	return slices.EqualFunc(goal.For, bound, func(b model.Binding, r savefile.Ref) bool { return r == 0 || m.Class(r).Fits(b.Class) })
}

func translateOrder(m *migrate.Migration, order savedMatch, id string) *savedMatch {
	if old := order.Condition; old != "" {
		var same bool
		order.Condition, same = m.Condition(old)
		if _, err := m.To.SavedGoal(order.Condition); err != nil || !same {
			m.Note(migrate.Lost, "goal", old, id, "the game's order names what the new rules lack, or measure in another unit")
			return nil
		}
		return &order
	}
	old := order.Goal
	order.Goal = m.Rename("goal", m.Renames.Goals, old, id)
	if goal := m.To.Goals.Get(order.Goal); goal == nil || !bindingsFit(m, goal, order.Bound) {
		m.Note(migrate.Lost, "goal", old, id, "the game's order is for a goal that the new rules lack, or have for other classes")
		return nil
	}
	return &order
}
