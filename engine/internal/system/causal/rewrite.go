package causal

import (
	"cmp"
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// alternative is what a macro-operator would make of an event, and how far that strays.
type alternative struct {
	pendingEvent
	strays model.Value
}

// eventKey tells apart the events of a tick, which no rewrite repeats.
type eventKey struct {
	event   *model.ContextEvent
	subject state.Handle
}

// rewriteAll lets one macro-operator at most rewrite each event. The seed picks it,
// by weight, among those that have an alternative within the level.
func (c *System) rewriteAll(events []pendingEvent) (out []pendingEvent) {
	taken := map[eventKey]bool{}
	for _, e := range events {
		taken[eventKey{e.ContextEvent, e.who[0]}] = true
	}
	for _, e := range events {
		op, alternatives := c.pick(e, taken)
		if op == nil {
			out = append(out, e)
			continue
		}
		first := len(out)
		if op.Keeps {
			out = append(out, e)
		}
		told := &state.Detail{Name: op.Name, Original: new(c.happening(e)), Value: &alternatives[len(alternatives)-1].strays}
		for _, a := range alternatives {
			taken[eventKey{a.ContextEvent, a.who[0]}], out = true, append(out, a.pendingEvent)
		}
		for _, result := range out[first:] {
			told.Rewrite = append(told.Rewrite, c.happening(result))
		}
		c.sim.Emit(state.Event{Kind: state.Rewritten, Subject: c.sim.ID(e.who[0]), Detail: told})
	}
	return out
}

func (c *System) pick(e pendingEvent, taken map[eventKey]bool) (chosen *model.MacroOperator, alternatives []alternative) {
	if chance := c.sim.Model.Causality.Chance; chance < model.One && c.sim.Store.Roll(model.One) >= chance {
		return nil, nil
	}
	var total model.Value
	for _, op := range c.sim.Model.MacroOperators {
		if op.Weight == 0 || op.Strays > c.level || !slices.Contains(op.Rewrites, e.ContextEvent) {
			continue
		}
		if found := c.alternatives(op, e, taken); len(found) > 0 {
			// Each replaces those before it with the chance that makes all fair.
			if total += op.Weight; c.sim.Store.Roll(total) < op.Weight {
				chosen, alternatives = op, found
			}
		}
	}
	return chosen, alternatives
}

// alternatives lists what an operator can make of an event, least straying first,
// with one event for each object.
func (c *System) alternatives(op *model.MacroOperator, e pendingEvent, taken map[eventKey]bool) (found []alternative) {
	events := []*model.ContextEvent{e.ContextEvent}
	if len(op.Into) > 0 {
		events = lists.Without(op.Into, e.ContextEvent)
	}
	for _, a := range c.objects(op, e) {
		for _, a.ContextEvent = range events {
			if !taken[eventKey{a.ContextEvent, a.who[0]}] && c.suits(a.pendingEvent) && c.possible(a.pendingEvent) && c.changes(a.pendingEvent) {
				found = append(found, a)
				break
			}
		}
		if int64(len(found)) == op.Count {
			break
		}
	}
	return found
}

// objects lists whom the operator could make the event befall, least straying first.
func (c *System) objects(op *model.MacroOperator, e pendingEvent) (list []alternative) {
	subject, other := e.who[0], e.who[1]
	consider := func(h, second state.Handle, distance model.Value) {
		similarity := model.Similarity(c.sim.Class(subject), c.sim.Class(h))
		a := alternative{e, op.Strays + model.One - similarity + distance}
		env := e.env()
		env.Roles[model.It], a.who = h, [2]state.Handle{h, second}
		if a.strays > c.level || similarity < op.Similarity {
			return
		}
		if ok, err := c.sim.Holds(op.Where, env); ok {
			list = append(list, a)
		} else if err != nil {
			c.sim.Report(subject, op.Name, err)
		}
	}
	switch {
	case op.Onto == model.OntoSubject:
		consider(subject, other, 0)
	case op.Onto == model.OntoOther && other != 0:
		consider(other, subject, 0)
	case op.Onto == model.OntoNearby:
		centre := c.sim.ExactPosition(subject)
		sim.EachNear(c.sim, subject, op.Within, func(h state.Handle) {
			if metres := centre.Distance(c.sim.ExactPosition(h)); h != subject && h != other && metres <= op.Within {
				distance, _ := model.MulDiv(metres, model.One, max(op.Within, 1)) // At most 1.
				consider(h, other, distance)
			}
		})
	}
	slices.SortFunc(list, func(a, b alternative) int {
		return cmp.Or(cmp.Compare(a.strays, b.strays), c.sim.CompareAge(a.who[0], b.who[0]))
	})
	return list
}

// changes reports whether an event's effects would work, and would do something.
func (c *System) changes(e pendingEvent) (ok bool) {
	c.sim.DryRun(func() {
		before := c.sim.Undo.Len()
		ok = c.sim.Effects.Run(e.Service, e.env()) == nil && (c.sim.Undo.Len() > before || len(e.Do) == 0)
	})
	return ok
}
