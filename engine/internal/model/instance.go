package model

import (
	"cmp"

	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// levelCompiler compiles the instances and relations that a world starts with.
type levelCompiler struct {
	m        *Model
	problems *world.Problems
	memory   *memory.Gauge
	read     *reader
	classes  *classCompiler
	uses     *useChecker
}

func (c *levelCompiler) compile(f *world.File) {
	for _, decl := range f.Instances {
		c.m.Instances.add(decl.ID.Value, c.instance(decl))
	}
	for i, decl := range f.Instances {
		c.place(c.m.Instances.All[i], decl)
	}
	c.checkNesting(f)
	given := map[RelationValue]int{}
	for _, r := range f.Relations {
		if c.relationValue(r, given) {
			continue
		}
		if len(r) != 3 {
			pos := f.Pos
			if len(r) > 0 {
				pos = r[0].Pos
			}
			c.problems.Addf(pos, "a relation is [source, type, target], not a list of %d", len(r))
			continue
		}
		fact := Fact{c.read.instance(r[0]), c.read.instance(r[2]), c.m.Relation(r[1].Value)}
		c.m.Facts, c.uses.relationsMade[fact.Relation] = append(c.m.Facts, fact), true
	}
}

// instance compiles all that doesn't name another instance. Its class is nil
// after an error.
func (c *levelCompiler) instance(decl *world.Instance) *Instance {
	inst := &Instance{ID: decl.ID.Value, Layout: c.layout(decl)}
	if decl.Unbaked() {
		c.problems.Addf(decl.ID.Pos, "%s still needs a class for its asset, concept, affordances or goals; bake the world first", inst.ID)
	} else if c.read.require(decl.Class, decl.ID.Pos, inst.ID, "a class or an asset") {
		inst.Class = c.read.class(decl.Class)
	}
	if inst.Class != nil && hasOverrides(decl) {
		inst.Class = c.m.Classes.Get(variantName(decl))
	}
	if inst.Class != nil && inst.Class.Unit != nil {
		c.problems.Addf(decl.Class.Pos, "%s is a substance; put an amount of it in something's inventory", inst.Class.Name)
	}
	if inst.Class != nil {
		inst.Attributes, inst.Inventory = inst.Class.Attributes, inst.Class.Inventory
	}
	inst.Attributes = c.m.Override(inst.Attributes, decl.Attributes, c.problems)
	inst.Inventory = c.read.restock(inst.Inventory, decl.Inventory)
	c.memory.Add(200 + 16*(len(decl.Attributes)*len(inst.Attributes)+len(decl.Inventory)*len(inst.Inventory)))
	inst.At = c.read.point("at", decl.ID.Pos, decl.At, Metre)
	return inst
}

var noLayout = &Layout{}

func (c *levelCompiler) layout(decl *world.Instance) *Layout {
	if decl.Joins == nil && decl.Rotation == nil && decl.Offset == nil && decl.Grid == nil && decl.Scatter == nil &&
		!decl.Into.IsSet() && !decl.PartOf.IsSet() {
		return noLayout
	}
	l := &Layout{Rotation: c.read.point("rotation", decl.ID.Pos, decl.Rotation, degree), Offset: c.read.point("offset", decl.ID.Pos, decl.Offset, Metre)}
	switch g, s := decl.Grid, decl.Scatter; {
	case (g != nil || s != nil) && decl.Joins != nil, g != nil && s != nil:
		c.problems.Addf(decl.ID.Pos, "an entry has at most one of grid, scatter and joins")
	case s != nil && c.read.require(s.Count, s.Pos, "scatter", "a count") && c.read.require(s.Radius, s.Pos, "scatter", "a radius"):
		l.Count, l.Radius = [3]int64{min(c.read.count("count", s.Count, 1), MaxInstances+1), 1, 1}, c.read.measure("radius", s.Radius, Metre, 0)
	case g != nil && (len(g.Count) != 3 || g.Spacing == nil):
		c.problems.Addf(g.Pos, "a grid needs a count and a spacing, each three numbers, for x, y and z")
	case g != nil:
		l.Spacing = c.read.point("spacing", g.Pos, g.Spacing, Metre)
		for i, t := range g.Count {
			l.Count[i] = min(c.read.count("count", t, 1), MaxInstances+1)
			if width, err := MulDiv(l.Spacing[i], Value(l.Count[i]), 1); err != nil || max(width, -width) > maxCoordinate {
				c.problems.Addf(t.Pos, "the grid is more than %v m wide", maxCoordinate)
			}
		}
	}
	return l
}

// slot finds where in its holder an instance starts.
func (c *levelCompiler) slot(inst *Instance, decl *world.Instance) {
	if decl.PartOf.IsSet() {
		c.read.forbid("a part is in its whole, and takes no in or into", decl.In, decl.Into)
		inst.In, inst.Slot = c.read.instance(decl.PartOf), PartSlot
	} else if decl.Into.IsSet() && c.read.require(decl.In, decl.Into.Pos, "into", "an in") && inst.In != nil && inst.In.Class != nil {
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

func (c *levelCompiler) place(inst *Instance, decl *world.Instance) {
	isSpace := func(i *Instance) bool { return i != nil && i.Class != nil && i.Class.Is(c.m.Space) }
	isThing := func(i *Instance) bool { return i != nil && i.Class != nil && !i.Class.Is(c.m.Space) }
	if decl.In.IsSet() {
		inst.In = c.read.instance(decl.In)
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
		side := c.read.instance(id)
		if inst.Joins = append(inst.Joins, side); isThing(side) {
			c.problems.Addf(id.Pos, "%s is a %s, and only spaces can be joined", side.ID, side.Class.Name)
		}
	}
}

// MaxNesting is how many holders deep a thing can lie.
const MaxNesting = 100

func (c *levelCompiler) checkNesting(f *world.File) {
	for i, inst := range c.m.Instances.All {
		depth := 0
		for h := inst.In; h != nil; h = h.In {
			if depth++; h == inst {
				c.problems.Addf(cmp.Or(f.Instances[i].In.Pos, f.Instances[i].ID.Pos), "%s would be inside itself", inst.ID)
			} else if depth > MaxNesting {
				c.problems.Addf(f.Instances[i].ID.Pos, "%s lies more than %d holders deep", inst.ID, MaxNesting)
			} else {
				continue
			}
			inst.In = nil
			break
		}
	}
}

// checkSize finds inventories that contain themselves or swell past the limit.
func (c *levelCompiler) checkSize(f *world.File) {
	const counting = -1
	sizes := make([]int64, len(c.classes.builders)) // Instances in one of the class, itself included.
	var size func(inventory []Stock, loose bool) int64
	size = func(inventory []Stock, loose bool) (n int64) {
		for _, s := range inventory {
			if s.Count == 0 || s.Class.Unit != nil || s.Class.Stacks && !loose {
				continue
			}
			switch id := s.Class.ID; sizes[id] {
			case counting:
				c.problems.Addf(c.classes.builders[id].decl.Name.Pos, "every %s would hold another, without end", s.Class.Name)
				continue
			case 0:
				sizes[id] = counting
				sizes[id] = 1 + size(s.Class.Inventory, false) + size(s.Class.Parts, true)
			}
			n = min(n+s.Count*sizes[s.Class.ID], MaxInstances+1)
		}
		return n
	}
	for _, d := range c.classes.builders {
		size([]Stock{{d.Class, 1}}, true)
	}
	var total int64
	for i, inst := range c.m.Instances.All {
		if inst.Class == nil {
			continue
		}
		each := 1 + size(inst.Inventory, inst.Class.Is(c.m.Space)) + size(inst.Class.Parts, true)
		if total += each * min(max(inst.Copies(), 1), MaxInstances+1); total > MaxInstances {
			c.problems.Addf(f.Instances[i].ID.Pos, "with %s the world has more than %d instances", inst.ID, MaxInstances)
			return
		}
	}
}
