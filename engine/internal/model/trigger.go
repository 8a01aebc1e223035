package model

import (
	"slices"

	"github.com/kbd/kbd/world"
)

// Cause is what sets a scenario's trigger off.
type Cause uint8

// The causes. The first three are states, which count when they come to hold.
const (
	ByCondition Cause = iota // When.
	ByProximity              // The player is Within of Near.
	ByEnd                    // The scenario has the outcome Word, or any if that is empty.
	ByTime                   // Its context has been on top for Delay.
	ByInterval               // And every Delay again.
	ByInput                  // Called Word.
	ByAction                 // The player's, on Target or on something of Class.
	ByEvent                  // The context event called Word.
)

// Trigger is a scenario's trigger or scoring rule. Its Service has the condition
// and the effects.
type Trigger struct {
	*Service
	In []*Context // Nil for all.
	Cause
	Word         string
	Delay        Ticks
	Within       Value
	PlayerAction int // For ByAction.
	Target       *Expr
	Class        *Class
	Times        int64 // 0 for no limit.

	Points *Expr // Or nil.
	Text   string
	Pop    bool
	Push   *Context // After the pop, if there are both.
	Cut    *Camera  // Or nil.
}

func (c *scenarioCompiler) trigger(d *world.Trigger, in scope) {
	sc := c.m.Scenario
	if _, taken := sc.Triggers.Index(d.Name.Value); taken || sc.Objectives.Get(d.Name.Value) != nil && d.Points.IsSet() {
		c.problems.Addf(d.Name.Pos, "%s is the name of a scoring rule or an objective already", d.Name.Value)
		return
	}
	t := &Trigger{Service: c.m.addOwnerless("trigger", d.Name.Value), Text: d.Text.Value, Pop: c.read.flag("pop", d.Pop, false)}
	sc.Triggers.add(t.Name, t)
	t.Cut = c.cut(d.Cut)
	for _, name := range d.In {
		t.In = append(t.In, sc.Contexts.Find("context", name, c.problems))
	}
	c.cause(t, d, in)
	t.When = c.exprs.optional(d.When, t.When, in)
	if d.Times.IsSet() {
		t.Times = c.read.count("times", d.Times, 1)
	}
	if d.Points.IsSet() {
		t.Points = c.exprs.compile(d.Points, Number, in)
	}
	c.ownEffects(t.Service, d.Do, in)
	switch {
	case Bool(d.Push.IsSet())+Bool(t.Pop)+Bool(d.Replace.IsSet()) > 1:
		c.problems.Addf(d.Name.Pos, "a trigger has at most one of push, pop and replace")
	case d.Push.IsSet():
		t.Push = sc.Contexts.Find("context", d.Push, c.problems)
	case d.Replace.IsSet():
		t.Pop, t.Push = true, sc.Contexts.Find("context", d.Replace, c.problems)
	}
}

func (c *scenarioCompiler) cause(t *Trigger, d *world.Trigger, in scope) {
	causes := 0
	for cause, text := range []world.Text{ByProximity: d.Near, ByEnd: d.Ends, ByTime: d.After, ByInterval: d.Every, ByInput: d.Input, ByAction: d.Action, ByEvent: d.Event} {
		if text.IsSet() {
			t.Cause, t.Word, causes = Cause(cause), text.Value, causes+1
		}
	}
	if causes > 1 || causes == 0 && !d.When.IsSet() {
		c.problems.Addf(d.Name.Pos, "%s needs one cause: input, after, every, near, action, event or ends, or else a when", t.Name)
		return
	}
	if t.Cause != ByProximity {
		c.read.forbid("within is for a trigger with near", d.Within)
	}
	if t.Cause != ByAction {
		c.read.forbid("target is for a trigger with an action", d.Target)
	}
	c.needsPlayer(d.Near, "near")
	c.needsPlayer(d.Action, "action")
	switch t.Cause {
	case ByProximity:
		t.Target, t.Within = c.exprs.thing(d.Near, in), c.read.measure("within", d.Within, Metre, One)
	case ByEnd:
		t.Word = []string{"", Won, Lost}[c.read.choose("ends", d.Ends, "any", Won, Lost)]
	case ByTime:
		t.Delay = c.m.Ticks(c.read.duration(d.After))
	case ByInterval:
		t.Delay = c.m.Ticks(c.read.interval(d.Every))
	case ByInput:
		c.m.Scenario.Inputs.add(t.Word, nil)
	case ByEvent:
		c.m.ContextEvents.Find("context event", d.Event, c.problems)
	case ByAction:
		if t.PlayerAction = c.read.action(d.Action); c.m.Instances.Get(d.Target.Value) == nil {
			t.Class = c.m.Classes.Get(d.Target.Value)
		}
		if d.Target.IsSet() && t.Class == nil {
			t.Target = c.exprs.named(d.Target)
		}
	}
}

// checkContexts finds the contexts that no chain of triggers leads to.
func (c *scenarioCompiler) checkContexts(decl *world.Scenario) {
	sc := c.m.Scenario
	reached := []*Context{sc.Contexts.All[0]}
	for i := 0; i < len(reached); i++ {
		for _, t := range sc.Triggers.All {
			never := t.When.IsConstant(0) || t.Cause == ByEnd && len(sc.Objectives.All) == 0
			if t.Push != nil && !never && (t.In == nil || slices.Contains(t.In, reached[i])) {
				reached = appendNew(reached, t.Push)
			}
		}
	}
	for i, d := range decl.Contexts {
		if !slices.Contains(reached, sc.Contexts.All[i]) {
			c.problems.Addf(d.Name.Pos, "the context %s can't be reached: no trigger leads to it from %s, where the scenario starts", d.Name.Value, reached[0].Name)
		}
	}
}
