package model

import (
	"slices"

	"github.com/kbd/kbd/world"
)

// useChecker collects the attributes and relations that rules use, and checks them
// against the level once everything is compiled.
type useChecker struct {
	m        *Model
	problems *world.Problems
	classes  *classCompiler

	reads         []roleRead
	relationUses  []world.Text
	relationsMade map[int]bool // By the level or by an effect.
}

// roleRead is a use of an attribute through a role. Whether the role's instance
// can have the attribute is known only once all classes are compiled.
type roleRead struct {
	scope
	role      Role
	attribute *Attribute
	pos       world.Pos
	writes    bool
}

func (x exprBuilder) noteUse(who *Expr, a *Attribute, pos world.Pos, writes bool) {
	switch who.Op {
	case OpRole:
		if x.depth > 0 || x.guarded {
			return // A family or a predicate may be asked of anything.
		}
		x.exprs.uses.reads = append(x.exprs.uses.reads, roleRead{x.scope, Role(who.Value), a, pos, writes})
	case OpNamed:
		if inst := x.m.Instances.Get(who.Name); inst != nil && inst.Class != nil {
			if _, ok := inst.Attributes.Get(a); !ok {
				x.exprs.uses.reads = append(x.exprs.uses.reads, roleRead{scope{class: inst.Class, named: inst.ID}, Self, a, pos, writes})
			}
		}
	}
}

// attributeSet is the attributes that some instance of a class starts with, and a name for it in messages.
type attributeSet struct {
	name       string
	attributes Settings
}

// attributeSets lists, by class, the different sets of attributes that its instances,
// stock and created things start with.
func (c *useChecker) attributeSets() [][]attributeSet {
	all := make([][]attributeSet, len(c.classes.builders))
	var add func(class *Class, s attributeSet, inventory []Stock)
	stock := func(class *Class) {
		if class != nil {
			add(class, attributeSet{"a " + class.Name, class.Attributes}, slices.Concat(class.Parts, class.Inventory))
		}
	}
	add = func(class *Class, s attributeSet, inventory []Stock) {
		sameAttribute := func(a, b Setting) bool { return a.Attribute == b.Attribute }
		if !slices.ContainsFunc(all[class.ID], func(old attributeSet) bool { return slices.EqualFunc(old.attributes, s.attributes, sameAttribute) }) {
			all[class.ID] = append(all[class.ID], s)
			for _, item := range inventory {
				stock(item.Class)
			}
		}
	}
	for _, inst := range c.m.Instances.All {
		if inst.Class != nil {
			add(inst.Class, attributeSet{inst.ID, inst.Attributes}, nil)
			for _, item := range slices.Concat(inst.Class.Parts, inst.Inventory) {
				stock(item.Class)
			}
		}
	}
	for _, s := range c.m.AllServices() {
		for _, e := range s.Effects() {
			if e.Spawns() && !e.Random {
				stock(e.Class)
			}
		}
	}
	return all
}

// checkReads reports attributes that a role is known to lack. An owner or a
// pursuer must have them. Of the actors and tools, some one must.
func (c *useChecker) checkReads() {
	samples := c.attributeSets()
	for _, r := range c.reads {
		classes, every := c.roleClasses(r)
		lacking, deriving, some := "", "", false
		if r.named != "" && r.class.Formula(r.attribute) == nil {
			c.problems.Addf(r.pos, "%s has no attribute %s; list it under the instance or its class", r.named, r.attribute.Name)
			continue
		}
		for _, class := range classes {
			if class.Formula(r.attribute) != nil {
				deriving, some = class.Name, some || !r.writes
				continue
			}
			if slices.ContainsFunc(class.Lineage, func(a *Class) bool { return c.classes.builders[a.ID].unknownParent }) {
				continue
			}
			_, has := class.Attributes.Get(r.attribute)
			some = some || has
			for _, s := range samples[class.ID] {
				if _, has := s.attributes.Get(r.attribute); has {
					some = true
				} else if lacking == "" {
					lacking = s.name
				}
			}
		}
		if r.writes && deriving != "" && (every || !some) {
			c.problems.Addf(r.pos, "%s derives %s from other values, so it can't be changed directly", deriving, r.attribute.Name)
		} else if lacking != "" && (every || !some) {
			c.problems.Addf(r.pos, "%s, which is %s here, has no attribute %s; list it under the instance or its class",
				lacking, r.roles[r.role], r.attribute.Name)
		}
	}
}

// roleClasses lists the classes that can fill a role, and says whether every one of
// them will, as opposed to only some.
func (c *useChecker) roleClasses(r roleRead) (classes []*Class, every bool) {
	where := func(keep func(*Class) bool) []*Class {
		return slices.DeleteFunc(slices.Clone(c.m.Classes.All), func(class *Class) bool { return !keep(class) })
	}
	switch {
	case r.participants != nil && r.role != It:
		i := int(Bool(r.role != Self))
		if r.participants[i].Class == nil {
			return nil, false
		}
		return where(func(class *Class) bool { return r.participants.Takes(i, class) }), false
	case r.role == Self && r.class != nil:
		return []*Class{r.class}, true
	case r.role == Self:
		return r.service.Classes, r.service.Owner == Self
	case r.role == Actor && r.goal != nil:
		return where(func(class *Class) bool { return slices.Contains(class.Goals, r.goal) }), true
	case r.role == Actor && r.service != nil:
		return where(func(class *Class) bool { return class.Performs(r.service) }), false
	case r.role == Actor:
		return where(func(class *Class) bool { return len(class.Can) > 0 }), false
	case r.role == Tool && r.service.With != nil:
		return r.service.With.Family, false
	case r.role >= FirstBound && r.goal.For[r.role-FirstBound].Class != nil:
		return r.goal.For[r.role-FirstBound].Class.Family, false
	}
	return nil, false
}

// checkRelations warns of relations that are asked about but never hold. A
// library may well ask about one that this level doesn't use.
func (c *useChecker) checkRelations() {
	var made []string
	for i, name := range c.m.Relations.Names {
		if c.relationsMade[i] {
			made = append(made, name)
		}
	}
	for _, name := range c.relationUses {
		if !slices.Contains(made, name.Value) && !name.Pos.InStd() {
			c.problems.AddUnknown("relation", name, made)
			(*c.problems)[len(*c.problems)-1].Warning = true
		}
	}
}
