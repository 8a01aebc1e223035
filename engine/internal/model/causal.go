package model

import (
	"slices"

	"github.com/kbd/kbd/world"
)

// The triggers that every world knows. The engine raises the last two itself.
const (
	HitTrigger   = "hit"
	TouchTrigger = "touch"
	EnterTrigger = "enter"
	LeaveTrigger = "leave"
)

var builtinTriggers = []string{HitTrigger, TouchTrigger, EnterTrigger, LeaveTrigger}

// ContextEvent is what a trigger means for its participants. Its Service has the
// condition and the effects.
type ContextEvent struct {
	*Service
	Participants
	On        string // Empty for one that only a macro-operator brings about.
	EitherWay bool
	// Possible is the part of the condition that is about the first participant,
	// and not about what set the event off. A rewritten event has to meet it.
	Possible *Expr
}

// Causality is how far results may stray, and with what chance an event is rewritten.
type Causality struct{ Level, Chance Value }

// Onto is whom a macro-operator makes an event befall.
type Onto uint8

// The choices, in the order of their words.
const (
	OntoSubject Onto = iota
	OntoOther
	OntoNearby
)

// MacroOperator rewrites context events.
type MacroOperator struct {
	Name     string
	Rewrites []*ContextEvent
	Onto     Onto
	// Into is what the event may become, other than itself. With none it stays what it is.
	Into               []*ContextEvent
	Within, Similarity Value
	Where              *Expr // On the subject as Self, the other as FirstBound and the new object as It.
	Count              int64
	Keeps              bool
	Strays, Weight     Value
}

// declareTriggers lets effects name triggers before the events are compiled.
func (c *compiler) declareTriggers(events []*world.ContextEvent) {
	for _, name := range builtinTriggers {
		c.Triggers.add(name, nil)
	}
	for _, decl := range events {
		if decl.On.IsSet() {
			c.Triggers.add(decl.On.Value, nil)
			c.checkStimulus(decl.On)
		}
	}
}

func (c *compiler) contextEvent(decl *world.ContextEvent) {
	s := c.outside("context event", decl.Name.Value)
	e := &ContextEvent{Service: s, On: decl.On.Value, EitherWay: c.flag("either_way", decl.EitherWay, false)}
	c.ContextEvents.add(s.Name, e)
	participants, in, ok := c.participants(decl.Name, decl.For, s)
	if !ok {
		return
	}
	e.Participants, in.struck, s.Cue = participants, true, Cue{decl.Model.Value, decl.Animation.Value, decl.Sound.Value}
	s.When, s.Do = c.optional(decl.When, s.When, in), c.effects(decl.Do, in)
	s.all = Flatten(s.Do)
	e.Possible, _ = split(s.When, func(n *Expr) bool { return !n.IsRole(FirstBound) && n.Op != OpStrength })
	if i, ok := c.Triggers.Index(e.On); ok {
		c.Triggers.All[i] = append(c.Triggers.All[i], e)
	}
}

func (c *compiler) causality(decl *world.Causality) {
	if c.Causality.Chance = One; decl != nil {
		c.Causality = Causality{c.measure("level", decl.Level, nil, 0), c.fraction("chance", decl.Chance, One)}
	}
}

// fraction reads a number from 0 to 1.
func (c *compiler) fraction(key string, t world.Text, absent Value) Value {
	v := c.number(t, nil, absent)
	if v < 0 || v > One {
		c.problems.Addf(t.Pos, "%s is from 0 to 1, not %s", key, t.Value)
	}
	return v
}

func (c *compiler) macroOperator(decl *world.MacroOperator) {
	op := &MacroOperator{
		Name: decl.Name.Value, Rewrites: c.eventsNamed(decl.Rewrites), Into: c.eventsNamed(decl.Into),
		Onto:   Onto(c.choose("onto", decl.Onto, "subject", "other", "nearby")),
		Within: c.measure("within", decl.Within, Metre, 2*One), Similarity: c.fraction("similarity", decl.Similarity, 0),
		Count: MostInstances, Keeps: c.flag("keeps", decl.Keeps, false),
		Strays: c.measure("strays", decl.Strays, nil, 0), Weight: c.measure("weight", decl.Weight, nil, One),
	}
	if decl.Rewrites == nil {
		op.Rewrites = c.ContextEvents.All
	}
	if decl.Count.Value != "all" {
		op.Count = c.count("count", decl.Count, 1)
	}
	roles := []string{Self: "subject", It: "it", FirstBound: "other"}
	op.Where = c.optional(decl.Where, constant(Boolean, 1), scope{roles: roles, guarded: true, struck: true})
	if op.Onto != OntoNearby {
		c.forbid("within is for onto: nearby", decl.Within)
	}
	if op.Onto == OntoSubject && len(decl.Into) == 0 {
		c.problems.Addf(decl.Name.Pos, "%s changes nothing; give it onto, for another object, or into, for another event", op.Name)
	}
	c.MacroOperators = append(c.MacroOperators, op)
}

// eventsNamed reads a list of context events, in which any stands for all.
func (c *compiler) eventsNamed(names []world.Text) (events []*ContextEvent) {
	for _, name := range names {
		if name.Value == "any" && c.ContextEvents.Get("any") == nil {
			events = appendNew(events, c.ContextEvents.All...)
		} else if e := c.ContextEvents.Find("context event", name, &c.problems); e != nil {
			events = appendNew(events, e)
		}
	}
	return events
}

// Similarity is from 0 to 1: the share of their ancestors that two classes have
// in common, in the taxonomy of concepts if both have a place there, and otherwise
// among the classes.
func Similarity(a, b *Class) Value {
	if a.Name == b.Name {
		return One
	} else if len(a.Ancestry) > 0 && len(b.Ancestry) > 0 {
		return shared(a.Ancestry, b.Ancestry)
	}
	return shared(a.Lineage, b.Lineage)
}

func shared[T comparable](a, b []T) Value {
	var both Value
	for _, item := range a {
		both += Bool(slices.Contains(b, item))
	}
	return 2 * both * One / Value(len(a)+len(b))
}
