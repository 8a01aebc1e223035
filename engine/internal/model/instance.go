package model

import (
	"cmp"
	"errors"

	"github.com/kbd/kbd/world"
)

func (c *compiler) instances(f *world.File) {
	for _, decl := range f.Instances {
		c.Instances.add(decl.ID.Value, c.instance(decl))
	}
	for i, decl := range f.Instances {
		c.place(c.Instances.All[i], decl)
	}
	c.checkNesting(f)
	for _, r := range f.Relations {
		if len(r) != 3 {
			pos := f.Pos
			if len(r) > 0 {
				pos = r[0].Pos
			}
			c.problems.Addf(pos, "a relation is [source, type, target], not a list of %d", len(r))
			continue
		}
		fact := Fact{c.findInstance(r[0]), c.findInstance(r[2]), c.Relation(r[1].Value)}
		c.Facts, c.relationsMade[fact.Relation] = append(c.Facts, fact), true
	}
}

func (c *compiler) findInstance(id world.Text) *Instance {
	inst := c.Instances.Find("instance", id, &c.problems)
	if inst != nil && inst.Copies() > 0 {
		c.problems.Addf(id.Pos, "%s places many instances, so it can't be named as one", id.Value)
	}
	return inst
}

// instance compiles all that doesn't name another instance. Its class is nil
// after an error.
func (c *compiler) instance(decl *world.Instance) *Instance {
	inst := &Instance{ID: decl.ID.Value, Layout: c.layout(decl)}
	if decl.Unbaked() {
		c.problems.Addf(decl.ID.Pos, "%s still needs a class for its asset, concept, affordances or goals; bake the world first", inst.ID)
	} else if c.require(decl.Class, decl.ID.Pos, inst.ID, "a class or an asset") {
		inst.Class = c.class(decl.Class)
	}
	if inst.Class != nil && hasOverrides(decl) {
		inst.Class = c.Classes.Get(variantName(decl))
	}
	if inst.Class != nil && inst.Class.Unit != nil {
		c.problems.Addf(decl.Class.Pos, "%s is a substance; put an amount of it in something's inventory", inst.Class.Name)
	}
	if inst.Class != nil {
		inst.Attributes, inst.Inventory = inst.Class.Attributes, inst.Class.Inventory
	}
	inst.Attributes = c.Override(inst.Attributes, decl.Attributes, &c.problems)
	inst.Inventory = c.restock(inst.Inventory, decl.Inventory)
	c.memory.Add(200 + 16*(len(decl.Attributes)*len(inst.Attributes)+len(decl.Inventory)*len(inst.Inventory)))
	inst.At = c.point("at", decl.ID.Pos, decl.At, Metre)
	return inst
}

// point reads three numbers. An absent list is three zeros.
func (c *compiler) point(key string, owner world.Pos, texts []world.Text, unit *Unit) (p Point) {
	if texts != nil && len(texts) != len(p) {
		c.problems.Addf(owner, "%s is three numbers, x, y and z, not %d", key, len(texts))
		return p
	}
	for i, t := range texts {
		// Level editors write 1e-16 for zero.
		v, err := c.ParseQuantity(t.Value, unit)
		if err != nil && !errors.Is(err, errTooSmall) {
			c.problems.Addf(t.Pos, "%v", err)
		} else if max(v, -v) > farthest {
			c.problems.Addf(t.Pos, "a coordinate is at most %v either side of 0, not %s", farthest, t.Value)
		} else {
			p[i] = v
		}
	}
	return p
}

var noLayout = &Layout{}

func (c *compiler) layout(decl *world.Instance) *Layout {
	if decl.Joins == nil && decl.Rotation == nil && decl.Offset == nil && decl.Grid == nil && decl.Scatter == nil &&
		!decl.Into.IsSet() && !decl.PartOf.IsSet() {
		return noLayout
	}
	l := &Layout{Rotation: c.point("rotation", decl.ID.Pos, decl.Rotation, degree), Offset: c.point("offset", decl.ID.Pos, decl.Offset, Metre)}
	switch g, s := decl.Grid, decl.Scatter; {
	case (g != nil || s != nil) && decl.Joins != nil, g != nil && s != nil:
		c.problems.Addf(decl.ID.Pos, "an entry has at most one of grid, scatter and joins")
	case s != nil && c.require(s.Count, s.Pos, "scatter", "a count") && c.require(s.Radius, s.Pos, "scatter", "a radius"):
		l.Count, l.Radius = [3]int64{min(c.count("count", s.Count, 1), MostInstances+1), 1, 1}, c.measure("radius", s.Radius, Metre, 0)
	case g != nil && (len(g.Count) != 3 || g.Spacing == nil):
		c.problems.Addf(g.Pos, "a grid needs a count and a spacing, each three numbers, for x, y and z")
	case g != nil:
		l.Spacing = c.point("spacing", g.Pos, g.Spacing, Metre)
		for i, t := range g.Count {
			l.Count[i] = min(c.count("count", t, 1), MostInstances+1)
			if width, err := MulDiv(l.Spacing[i], Value(l.Count[i]), 1); err != nil || max(width, -width) > farthest {
				c.problems.Addf(t.Pos, "the grid is more than %v m wide", farthest)
			}
		}
	}
	return l
}

// slot finds where in its holder an instance starts.
func (c *compiler) slot(inst *Instance, decl *world.Instance) {
	if decl.PartOf.IsSet() {
		c.forbid("a part is in its whole, and takes no in or into", decl.In, decl.Into)
		inst.In, inst.Slot = c.findInstance(decl.PartOf), PartSlot
	} else if decl.Into.IsSet() && c.require(decl.In, decl.Into.Pos, "into", "an in") && inst.In != nil && inst.In.Class != nil {
		var names []string
		for i, inventory := range inst.In.Class.Inventories {
			if names = append(names, inventory.Name); inventory.Name == decl.Into.Value {
				inst.Slot = uint8(i)
				return
			}
		}
		c.problems.AddUnknown("inventory", decl.Into, names[1:])
	}
}

func (c *compiler) place(inst *Instance, decl *world.Instance) {
	isSpace := func(i *Instance) bool { return i != nil && i.Class != nil && i.Class.Is(c.Space) }
	isThing := func(i *Instance) bool { return i != nil && i.Class != nil && !i.Class.Is(c.Space) }
	if decl.In.IsSet() {
		inst.In = c.findInstance(decl.In)
		if isThing(inst.In) && (isSpace(inst) || decl.Joins != nil) {
			c.problems.Addf(decl.In.Pos, "%s can't be held: a space, or what joins two, stays where it is", inst.ID)
		}
	}
	c.slot(inst, decl)
	if decl.PartOf.IsSet() && (isSpace(inst.In) || isSpace(inst) || decl.Joins != nil) {
		c.problems.Addf(decl.PartOf.Pos, "a space has no parts, and neither a space nor what joins two can be one")
	}
	if decl.Joins == nil {
		return
	}
	if len(decl.Joins) != 2 || decl.Joins[0].Value == decl.Joins[1].Value || isSpace(inst) {
		c.problems.Addf(decl.ID.Pos, "joins is for a thing between two different spaces, as in [cell, hall]")
		return
	}
	for _, id := range decl.Joins {
		side := c.findInstance(id)
		if inst.Joins = append(inst.Joins, side); isThing(side) {
			c.problems.Addf(id.Pos, "%s is a %s, and only spaces can be joined", side.ID, side.Class.Name)
		}
	}
}

// MostNesting is how many holders deep a thing can lie.
const MostNesting = 100

func (c *compiler) checkNesting(f *world.File) {
	for i, inst := range c.Instances.All {
		depth := 0
		for h := inst.In; h != nil; h = h.In {
			if depth++; h == inst {
				c.problems.Addf(cmp.Or(f.Instances[i].In.Pos, f.Instances[i].ID.Pos), "%s would be inside itself", inst.ID)
			} else if depth > MostNesting {
				c.problems.Addf(f.Instances[i].ID.Pos, "%s lies more than %d holders deep", inst.ID, MostNesting)
			} else {
				continue
			}
			inst.In = nil
			break
		}
	}
}

// checkSize finds inventories that contain themselves or swell past the limit.
func (c *compiler) checkSize(f *world.File) {
	const counting = -1
	sizes := make([]int64, len(c.classes)) // Instances in one of the class, itself included.
	var size func(inventory []Stock, loose bool) int64
	size = func(inventory []Stock, loose bool) (n int64) {
		for _, s := range inventory {
			if s.Count == 0 || s.Class.Unit != nil || s.Class.Stacks && !loose {
				continue
			}
			switch id := s.Class.ID; sizes[id] {
			case counting:
				c.problems.Addf(c.classes[id].decl.Name.Pos, "every %s would hold another, without end", s.Class.Name)
				continue
			case 0:
				sizes[id] = counting
				sizes[id] = 1 + size(s.Class.Inventory, false) + size(s.Class.Parts, true)
			}
			n = min(n+s.Count*sizes[s.Class.ID], MostInstances+1)
		}
		return n
	}
	for _, d := range c.classes {
		size([]Stock{{d.Class, 1}}, true)
	}
	var total int64
	for i, inst := range c.Instances.All {
		if inst.Class == nil {
			continue
		}
		each := 1 + size(inst.Inventory, inst.Class.Is(c.Space)) + size(inst.Class.Parts, true)
		if total += each * min(max(inst.Copies(), 1), MostInstances+1); total > MostInstances {
			c.problems.Addf(f.Instances[i].ID.Pos, "with %s the world has more than %d instances", inst.ID, MostInstances)
			return
		}
	}
}
