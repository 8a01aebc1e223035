package agent

import (
	"maps"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
)

// Abandon ends every plan, with its step and its claims, ahead of new rules.
func (c *Crowd) Abandon(m *sim.Migration) {
	for _, a := range c.all() {
		c.callOff(a)
		if a.pursuit != nil {
			m.Note(sim.Restarted, "goal", a.pursuit.aim.Goal.Name, c.state.ID(a.self), "it is planned for again")
		}
		c.drop(a)
	}
}

// Translate rewrites saved agents, who have no plans, in the new rules' names.
func Translate(m *sim.Migration, all []Saved) {
	for i := range all {
		a := &all[i]
		id, class := m.ID(a.Self), m.Class(a.Self)
		// What had no plan may have one now, and all else calls for a fresh look too.
		a.Class, a.Blocked, a.Attention = "", nil, nil
		records := map[string]Record{}
		for _, old := range slices.Sorted(maps.Keys(a.Records)) {
			if name := m.Rename("goal", m.Renames.Goals, old, id); slices.Contains(class.Goals, m.To.Goals.Get(name)) {
				records[name] = a.Records[old]
			}
		}
		if a.Records = records; a.Memory != nil {
			translateMemory(m, a.Memory, id)
		}
		var started []string
		for _, old := range a.Started {
			name := m.Rename("goal", m.Renames.Goals, old, id)
			if goal := m.To.Goals.Get(name); !slices.Contains(class.Goals, goal) || len(goal.For) > 0 {
				m.Note(sim.Dropped, "goal", old, id, "the class no longer has it as it was")
			} else if !slices.Contains(started, name) {
				started = append(started, name)
			}
		}
		if a.Started = started; a.Order != nil {
			a.Order = translateOrder(m, *a.Order, id)
		}
	}
}

// translateMemory keeps the beliefs that the new rules can hold as they are.
func translateMemory(m *sim.Migration, memory *savedMemory, id string) {
	memory.Beliefs = slices.DeleteFunc(memory.Beliefs, func(b sim.SavedSighting) bool {
		fits := sim.Fits(b, m.From, m.To)
		if !fits {
			m.Note(sim.Dropped, "class", b.Class, id, "the agent forgets what it saw of a class that has changed")
		}
		return !fits
	})
}

func translateOrder(m *sim.Migration, order savedAim, id string) *savedAim {
	if old := order.Condition; old != "" {
		var same bool
		order.Condition, same = m.Condition(old)
		if _, err := m.To.SavedGoal(order.Condition); err != nil || !same {
			m.Note(sim.Lost, "goal", old, id, "the game's order names what the new rules lack, or measure in another unit")
			return nil
		}
		return &order
	}
	old := order.Goal
	order.Goal = m.Rename("goal", m.Renames.Goals, old, id)
	fits := func(b model.Binding, r sim.Ref) bool { return r == 0 || m.Class(r).Is(b.Class) }
	if goal := m.To.Goals.Get(order.Goal); goal == nil || !slices.EqualFunc(goal.For, order.Bound, fits) {
		m.Note(sim.Lost, "goal", old, id, "the game's order is for a goal that the new rules lack, or have for other classes")
		return nil
	}
	return &order
}
