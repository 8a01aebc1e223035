package model

import (
	"slices"

	"github.com/kbd/kbd/world"
)

// EffectKind tells effects apart. A new kind needs a case here, in sim's
// effect.go and in ground's effect.go.
type EffectKind uint8

// The kinds of effect.
const (
	Set       EffectKind = iota // Who.Attribute = Value
	Add                         // Who.Attribute += Value
	Move                        // Who goes to To.
	Supply                      // The portion goes from From to To.
	Create                      // The portion comes to be in To.
	Destroy                     // Who is removed.
	Discard                     // The portion is taken out of From, and is gone.
	Mix                         // What From holds of Class's ingredients becomes Class.
	Transform                   // Who becomes a Class.
	Attach                      // Who becomes a part of To.
	Detach                      // Who stops being a part, and goes to To.
	Relate                      // Who is related to To by Index.
	Unrelate                    // Who is no longer.
	Perform                     // At the next tick, Who does the action Index to To.
	Flow                        // Value of Attribute goes from From to To, as far as there is some and there is room.
	Shift                       // Who moves by Offset, or else by Value metres straight away from From.
	Raise                       // Who sets off the trigger Index against To, if there is one, with the strength Value.

	If     // Do if Value holds, and otherwise Else.
	Chance // Do with the chance Value, and otherwise Else.
	OneOf  // At most one of Do, which are each a Chance.
	Each   // Do for each Member of Class that is in From or within Value, and fits Where.
	After  // Do, once Delay has passed.
)

// Effect is one change that a service makes.
type Effect struct {
	Kind          EffectKind
	Pos           world.Pos
	Who, From, To *Expr
	Attribute     *Attribute
	Value         *Expr
	Portion
	Random   bool   // Whether Create picks one of the class's descendants.
	Into     string // One of To's inventories.
	Index    int
	Delay    Ticks
	Member   Role // What each calls its members.
	Offset   []*Expr
	UpTo     *Expr // The most that a flow brings To to, or nil.
	Do, Else []*Effect
}

// Portion is some of a class: Quantity grains of it, or Formula's worth, or All.
type Portion struct {
	Class    *Class
	Quantity int64
	Formula  *Expr
	All      bool
	Where    *Expr // A condition on It, or nil.
}

// IsAssignment reports whether the effect changes an attribute.
func (e *Effect) IsAssignment() bool { return e.Kind == Set || e.Kind == Add }

// Flatten lists effects, each followed by those nested in it.
func Flatten(effects []*Effect) (all []*Effect) {
	for _, e := range effects {
		all = append(append(all, e), Flatten(slices.Concat(e.Do, e.Else))...)
	}
	return all
}

// Subclasses lists the descendants that have none of their own, which are what a
// random creation picks from.
func (m *Model) Subclasses(class *Class) []*Class {
	named := func(c *Class) bool { return m.Classes.Names[c.ID] == c.Name }
	return slices.DeleteFunc(slices.Clone(class.Family), func(c *Class) bool {
		return !named(c) || slices.ContainsFunc(c.Family, func(child *Class) bool { return child != c && named(child) })
	})
}
