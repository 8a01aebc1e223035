package model

import (
	"slices"
	"strings"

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

// Causality is how far a rewritten context event may differ from the original, and the
// chance that one is rewritten.
type Causality struct{ Level, Chance Value }

// Onto is the object that a macro-operator redirects an event to.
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
func (c *behaviourCompiler) declareTriggers(events []*world.ContextEvent) {
	for _, name := range builtinTriggers {
		c.m.Triggers.add(name, nil)
	}
	for _, decl := range events {
		if decl.On.IsSet() {
			c.m.Triggers.add(decl.On.Value, nil)
			c.checkStimulus(decl.On)
		}
	}
}

func (c *behaviourCompiler) contextEvent(decl *world.ContextEvent) {
	s := c.m.addOwnerless("context event", decl.Name.Value)
	e := &ContextEvent{Service: s, On: decl.On.Value, EitherWay: c.read.flag("either_way", decl.EitherWay, false)}
	c.m.ContextEvents.add(s.Name, e)
	participants, in, ok := c.participants(decl.Name, decl.For, s)
	if !ok {
		return
	}
	e.Participants, in.hasStrength, s.Cue = participants, true, Cue{decl.Model.Value, decl.Animation.Value, decl.Sound.Value}
	s.When, s.Do = c.exprs.optional(decl.When, s.When, in), c.effects.compile(decl.Do, in)
	s.all = Flatten(s.Do)
	e.Possible, _ = split(s.When, func(n *Expr) bool { return !n.IsRole(FirstBound) && n.Op != OpStrength })
	if i, ok := c.m.Triggers.Index(e.On); ok {
		c.m.Triggers.All[i] = append(c.m.Triggers.All[i], e)
	}
}

func (c *behaviourCompiler) causality(decl *world.Causality) {
	if c.m.Causality.Chance = One; decl != nil {
		c.m.Causality = Causality{c.read.measure("level", decl.Level, nil, 0), c.read.fraction("chance", decl.Chance, One)}
	}
}

func (c *behaviourCompiler) macroOperator(decl *world.MacroOperator) {
	op := &MacroOperator{
		Name: decl.Name.Value, Rewrites: c.eventsNamed(decl.Rewrites), Into: c.eventsNamed(decl.Into),
		Onto:   Onto(c.read.choose("onto", decl.Onto, "subject", "other", "nearby")),
		Within: c.read.measure("within", decl.Within, Metre, 2*One), Similarity: c.read.fraction("similarity", decl.Similarity, 0),
		Count: MaxInstances, Keeps: c.read.flag("keeps", decl.Keeps, false),
		Strays: c.read.measure("strays", decl.Strays, nil, 0), Weight: c.read.measure("weight", decl.Weight, nil, One),
	}
	if decl.Rewrites == nil {
		op.Rewrites = c.m.ContextEvents.All
	}
	if decl.Count.Value != "all" {
		op.Count = c.read.count("count", decl.Count, 1)
	}
	roles := []string{Self: "subject", It: "it", FirstBound: "other"}
	op.Where = c.exprs.optional(decl.Where, constant(Boolean, 1), scope{roles: roles, guarded: true, hasStrength: true})
	if op.Onto != OntoNearby {
		c.read.forbid("within is for onto: nearby", decl.Within)
	}
	if op.Onto == OntoSubject && len(decl.Into) == 0 {
		c.problems.Addf(decl.Name.Pos, "%s changes nothing; give it onto, for another object, or into, for another event", op.Name)
	}
	c.m.MacroOperators = append(c.m.MacroOperators, op)
}

// eventsNamed reads a list of context events, in which any stands for all.
func (c *behaviourCompiler) eventsNamed(names []world.Text) (events []*ContextEvent) {
	for _, name := range names {
		if name.Value == "any" && c.m.ContextEvents.Get("any") == nil {
			events = appendNew(events, c.m.ContextEvents.All...)
		} else if e := c.m.ContextEvents.Find("context event", name, c.problems); e != nil {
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

// checkStimulus warns of a new stimulus that is a built-in one but for its case, a doubled letter or an s.
func (c *behaviourCompiler) checkStimulus(name world.Text) {
	plain := strings.TrimSuffix(string(slices.Compact([]rune(strings.ToLower(name.Value)))), "s")
	if plain != name.Value && slices.Contains(builtinTriggers, plain) {
		warn(c.problems, name.Pos, "%q is a stimulus of its own, which %q doesn't set off; did you mean that?", name.Value, plain)
	}
}
