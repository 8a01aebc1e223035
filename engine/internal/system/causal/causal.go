// Package causal turns stimuli, such as collisions, into context events, and lets macro-operators rewrite those.
package causal

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
)

// System recognises context events in a tick's triggers, holds them back while
// macro-operators rewrite them (rewrite.go), and then releases them.
type System struct {
	sim      *sim.Sim
	stimuli  []stimulus
	level    model.Value
	levelSet bool
}

// stimulus is a trigger: something has hit, touched or entered another.
type stimulus struct {
	stimulus int
	who      [2]state.Handle
	strength model.Value
}

// occurrence is a context event with its participants.
type occurrence struct {
	*model.ContextEvent
	who [2]state.Handle
}

// pendingEvent is an occurrence that hasn't been released yet.
type pendingEvent struct {
	occurrence
	strength model.Value
}

func (h pendingEvent) env() *sim.Env {
	return &sim.Env{Roles: [model.Roles]state.Handle{model.Self: h.who[0], model.FirstBound: h.who[1]}, Strength: h.strength}
}

// Attach has the context events of a world happen. It gives nil if there are none.
func Attach(s *sim.Sim) *System {
	if len(s.Model.ContextEvents.All) == 0 {
		return nil
	}
	c := &System{sim: s, level: s.Model.Causality.Level}
	s.Hooks.Raise, s.Hooks.AfterWalking = c.raise, append(s.Hooks.AfterWalking, c.tick)
	return c
}

// raise notes a stimulus, which the end of the next tick, or of this one, looks at.
func (c *System) raise(trigger int, subject, other state.Handle, strength model.Value) error {
	if len(c.sim.Model.Triggers.All[trigger]) == 0 {
		return nil
	} else if len(c.stimuli) >= sim.MaxDeferred {
		return sim.ErrTooManyDeferred
	}
	state.Assign(c.sim.Undo, &c.stimuli, append(c.stimuli, stimulus{trigger, [2]state.Handle{subject, other}, strength}))
	return nil
}

// Causality is how far the results of context events may stray.
func (c *System) Causality() model.Value {
	if c == nil {
		return 0
	}
	return c.level
}

// SetCausality overrides the level that the file gives.
func (c *System) SetCausality(level model.Value) {
	if c != nil {
		c.level, c.levelSet = level, true
	}
}

func (c *System) present(who [2]state.Handle) bool {
	return c.sim.Exists(who[0]) && (who[1] == 0 || c.sim.Exists(who[1]))
}

func (c *System) tick() {
	if len(c.stimuli) == 0 {
		return
	}
	reports := c.stimuli
	c.stimuli = nil
	events := c.recognise(reports)
	if c.level > 0 {
		events = c.rewriteAll(events)
	}
	for _, e := range events {
		c.apply(e)
	}
}

// recognise judges all reports against the same state. Both parties to a collision
// may report it, and that makes one event.
func (c *System) recognise(reports []stimulus) (events []pendingEvent) {
	seen := map[occurrence]bool{}
	for _, r := range reports {
		for _, event := range c.sim.Model.Triggers.All[r.stimulus] {
			orders := [][2]state.Handle{r.who}
			if event.EitherWay && r.who[1] != 0 {
				orders = append(orders, [2]state.Handle{r.who[1], r.who[0]})
			}
			for _, who := range orders {
				if e := (pendingEvent{occurrence{event, who}, r.strength}); !seen[e.occurrence] && c.fits(e) {
					seen[e.occurrence], events = true, append(events, e)
				}
			}
		}
	}
	return events
}

func (c *System) fits(e pendingEvent) bool { return c.suits(e) && c.meets(e, e.When) }

// suits reports whether the participants are there, and of the event's classes.
func (c *System) suits(e pendingEvent) bool {
	if !c.present(e.who) {
		return false
	}
	for i, b := range e.Participants {
		if b.Class != nil && (e.who[i] == 0 || !c.sim.Class(e.who[i]).Fits(b.Class)) {
			return false
		}
	}
	return true
}

func (c *System) meets(e pendingEvent, condition *model.Expr) bool {
	env := e.env()
	env.Rule = e.Service
	ok, err := c.sim.Holds(condition, env)
	if err != nil {
		c.sim.Report(e.who[0], e.Name, err)
	}
	return ok
}

// possible reports whether an event can befall its subject, whatever sets it off.
func (c *System) possible(e pendingEvent) bool {
	return c.sim.Exists(e.who[0]) && e.Participants.Takes(0, c.sim.Class(e.who[0])) && c.meets(e, e.Possible)
}

// apply applies an event, unless an earlier one has made it impossible.
func (c *System) apply(e pendingEvent) {
	if !c.possible(e) {
		return
	}
	err := c.sim.Atomically(func() error {
		told := c.happening(e)
		c.sim.Emit(state.Event{Kind: state.ContextEvent, Subject: c.sim.ID(e.who[0]), ActionRef: state.ActionRef{Service: e.Service}, For: told.For, Detail: &state.Detail{Name: e.Name}})
		return c.sim.Effects.Run(e.Service, e.env())
	})
	if sim.IsFault(err) {
		c.sim.Report(e.who[0], e.Name, err)
	}
	for i := 0; err == nil && i < len(c.sim.Hooks.Happened); i++ {
		c.sim.Hooks.Happened[i](e.Name)
	}
}

func (c *System) happening(e pendingEvent) state.EventRef {
	var ids [2]string
	for i, h := range e.who {
		if c.sim.Exists(h) {
			ids[i] = c.sim.ID(h)
		}
	}
	return state.EventRef{Event: e.Name, For: state.ParticipantIDs(e.Participants, ids)}
}
