package model

import (
	"slices"
	"time"

	"github.com/kbd/kbd/world"
)

const (
	defaultRests = 20 * time.Second
	// MaxPace is the most that a walker's speed is multiplied by.
	MaxPace = 100 * One
)

// Wander says how a goal's pursuer strolls.
type Wander struct {
	Radius Value
	Around *Expr // Or nil.
	Rests  Ticks
}

// movement compiles a goal's pace and its stroll.
func (c *ruleCompiler) movement(g *Goal, decl *world.Goal, in scope) {
	if g.Pace = c.read.measure("pace", decl.Pace, nil, 0); decl.Pace.IsSet() && (g.Pace == 0 || g.Pace > MaxPace) {
		c.problems.Addf(decl.Pace.Pos, "pace is a factor on speed, above 0 and at most %v", MaxPace)
	}
	if !decl.Wander.IsSet() {
		c.read.forbid("this key is for a goal with wander", decl.Around, decl.Rests)
		return
	}
	c.read.forbid("a goal with wander is met by a stroll, and has no want or waits", decl.Want, decl.Waits)
	g.Wander = &Wander{Radius: c.read.measure("wander", decl.Wander, Metre, One), Rests: c.m.Ticks(defaultRests)}
	if g.Wander.Radius == 0 {
		c.problems.Addf(decl.Wander.Pos, "wander is how many metres a stroll may lead, and has to be more than 0")
	}
	if decl.Rests.IsSet() {
		g.Wander.Rests = c.m.Ticks(c.read.duration(decl.Rests))
	}
	if decl.Around.IsSet() {
		g.Wander.Around = c.exprs.thing(decl.Around, in)
	}
}

// AsksForDistance reports whether the goal's want reads one, so that where its pursuer stands decides whether there is a plan.
func (g *Goal) AsksForDistance() bool {
	for n := range g.Want.Nodes() {
		if n.Op == OpDistance {
			return true
		}
	}
	return false
}

// IsCupboard reports whether actors can put things into those of the class. Opening one leads nowhere, though it may be passable as a door is.
func (c *Class) IsCupboard() bool {
	return slices.ContainsFunc(c.Services, func(s *Service) bool {
		return !s.When.IsFalseFor(&[Roles]*Class{Self: c}) &&
			slices.ContainsFunc(s.Effects(), func(e *Effect) bool { return e.Has(Moves) && e.To != nil && e.To.IsRole(Self) })
	})
}

// Blocks reports whether things of the class stand in a walker's way. Characters never do.
func (c *Class) Blocks() bool {
	return c.Extent != nil && (c.Solid || c.IsDoor) && len(c.Can)+len(c.Goals) == 0
}
