package model

import (
	"slices"
	"time"

	"github.com/kbd/kbd/world"
)

// Automatic is the action of a service that runs by itself.
const Automatic = -1

// UntilStopped is how long a use lasts that has no time of its own.
const UntilStopped Ticks = -1

// Service is written once and compiled once, for every class that has it.
type Service struct {
	ID      int
	Name    string
	Classes []*Class // All that offer it.
	Action  int
	With    *Class
	When    *Expr
	Demands []Demand
	Do      []*Effect
	Takes   Ticks
	Cost    Value
	Reach   Value
	Slots   int // 0 for any number of actors.

	Lasts  Ticks // 0 for a service that is over at once.
	While  *Expr
	During []*Effect
	// With Every, Do happens at that interval. With Per, its amounts are rates,
	// spread over the ticks of that time.
	Every Ticks
	Per   time.Duration
}

// IsAutomatic reports whether the service runs with no actor.
func (s *Service) IsAutomatic() bool { return s.Action == Automatic }

// Repeats reports whether Do goes on over time, rather than happening once when
// an actor sets the service off.
func (s *Service) Repeats() bool { return s.Every > 0 || s.Per > 0 }

// Effects lists every effect that the service can have, however it comes about.
func (s *Service) Effects() []*Effect { return slices.Concat(s.Do, s.During) }

// Fills reports whether the service puts things into the instance in that role.
func (s *Service) Fills(r Role) bool {
	return r == Self && slices.ContainsFunc(s.Demands, func(d Demand) bool { return d.Fate == Transfer }) ||
		slices.ContainsFunc(s.Do, func(e *Effect) bool { return e.To != nil && e.To.IsRole(r) })
}

// Fate is what becomes of what a service demands.
type Fate uint8

// The fates, in the order of their words.
const (
	Transfer Fate = iota
	Consume
	Keep
)

// Demand is a number of a class that the actor or the owner must hold.
type Demand struct {
	Class    *Class
	Quantity int64
	From     Role
	Fate     Fate
}

func (c *compiler) service(decl *world.Service) *Service {
	s := &Service{ID: len(c.Services), Name: decl.Name.Value, Action: Automatic}
	c.Services = append(c.Services, s)
	in := scope{roles: []string{Self: "self", Actor: "", Tool: ""}, service: s}
	if decl.Action.IsSet() {
		s.Action, _ = c.Actions.Index(decl.Action.Value)
		in.roles[Actor] = "actor"
	} else {
		c.forbid("this key is for a service with an action, and "+s.Name+" runs by itself",
			decl.With, decl.Takes, decl.Cost, decl.Reach, decl.Slots, decl.Lasts)
	}
	if decl.With.IsSet() {
		s.With, in.roles[Tool] = c.item(decl.With), "tool"
	}
	s.When = c.optional(decl.When, constant(Boolean, 1), in)
	s.Takes = c.Ticks(c.duration(decl.Takes))
	s.Cost = c.measure("cost", decl.Cost, One)
	s.Reach = c.measure("reach", decl.Reach, 0)
	if decl.Slots.IsSet() {
		s.Slots = int(c.count("slots", decl.Slots, 1))
	}
	for _, d := range decl.Demands {
		c.demand(s, d)
	}
	s.Do = c.effects(decl.Do, in)
	c.timing(s, decl, in)
	return s
}

func (c *compiler) demand(s *Service, decl *world.Demand) {
	d := Demand{From: Actor, Quantity: c.count("quantity", decl.Quantity, 1)}
	if s.IsAutomatic() {
		d.From = Self
		c.choose("from, with no action,", decl.From, "self")
	} else if c.choose("from", decl.From, "actor", "self") == 1 {
		d.From = Self
	}
	d.Fate = Fate(c.choose("fate", decl.Fate, "transfer", "consume", "keep"))
	if d.From == Self && d.Fate == Transfer {
		d.Fate = Keep // The owner has it already.
	}
	if c.require(decl.Class, decl.Pos, "a demand", "a class") {
		d.Class = c.item(decl.Class)
		s.Demands = append(s.Demands, d)
	}
}

// timing compiles how long a service lasts and how often it acts.
func (c *compiler) timing(s *Service, decl *world.Service, in scope) {
	positive := func(t world.Text) time.Duration {
		if d, err := parseDuration(t.Value); err == nil && d == 0 {
			c.problems.Addf(t.Pos, "this time must be more than 0")
		}
		return c.duration(t)
	}
	if s.Lasts = UntilStopped; decl.Lasts.Value != "until_stopped" {
		s.Lasts = c.Ticks(positive(decl.Lasts))
	}
	s.Every, s.Per = c.Ticks(positive(decl.Every)), positive(decl.Per)
	if decl.While.IsSet() {
		s.While = c.expr(decl.While, Boolean, in)
	}
	s.During = c.effects(decl.During, in)
	for _, e := range s.During {
		if !e.IsAssignment() {
			c.problems.Addf(e.Pos, "during takes only changes to attributes, which can be undone")
		} else if !decl.Lasts.IsSet() {
			c.problems.Addf(e.Pos, "during is for a service that lasts; add lasts: until_stopped, or a time")
		}
	}
	if !decl.Lasts.IsSet() {
		c.forbid("while is for a service that lasts; a requirement goes under when", decl.While)
		if !s.IsAutomatic() {
			c.forbid("every and per are for a service that lasts or runs by itself", decl.Every, decl.Per)
		}
	}
	if s.Per > 0 {
		c.forbid("a service has every or per, not both", decl.Every)
		if slices.ContainsFunc(s.Do, func(e *Effect) bool { return e.Kind != Add }) {
			c.problems.Addf(decl.Per.Pos, "with per, every effect is a rate and is written with += or -=; use every for the others")
		}
		if s.IsAutomatic() && slices.ContainsFunc(s.Demands, func(d Demand) bool { return d.Fate != Keep }) {
			c.problems.Addf(decl.Per.Pos, "a rate can't consume whole things; use every")
		}
	} else if s.IsAutomatic() {
		s.Every = max(s.Every, 1)
	}
}
