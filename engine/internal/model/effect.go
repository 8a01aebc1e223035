package model

import (
	"slices"

	"github.com/kbd/kbd/world"
)

// Effect is one change that a service makes.
type Effect struct {
	Kind          EffectKind
	Pos           world.Pos
	Who, From, To *Expr
	Attribute     *Attribute
	Relation      *ValuedRelation
	Value         *Expr
	Portion
	Random   bool   // Whether Create picks one of the class's descendants.
	Into     string // One of To's inventories.
	Index    int
	Delay    Ticks
	Member   Role // What each calls its members.
	Offset   []*Expr
	Bound    []*Expr // What the for names of a goal that is asked for stand for.
	UpTo     *Expr   // The most that a flow brings To to, or nil.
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

// Exprs lists every expression that the effect reads, but not those of nested effects.
func (e *Effect) Exprs() []*Expr {
	all := slices.Concat([]*Expr{e.Value, e.Who, e.From, e.To, e.Formula, e.Where, e.UpTo}, e.Offset, e.Bound)
	return slices.DeleteFunc(all, func(x *Expr) bool { return x == nil })
}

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
