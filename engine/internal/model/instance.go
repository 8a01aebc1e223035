package model

import (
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
		c.Facts = append(c.Facts, Fact{c.findInstance(r[0]), c.findInstance(r[2]), c.Relations.add(r[1].Value, struct{}{})})
	}
}

func (c *compiler) findInstance(id world.Text) *Instance {
	return c.Instances.Find("instance", id, &c.problems)
}

// instance compiles all that doesn't name another instance. Its class is nil
// after an error.
func (c *compiler) instance(decl *world.Instance) *Instance {
	inst := &Instance{ID: decl.ID.Value}
	if decl.Unbaked() {
		c.problems.Addf(decl.ID.Pos, "%s still needs a class for its asset, concept, affordances or goals; bake the world first", inst.ID)
	} else if c.require(decl.Class, decl.ID.Pos, inst.ID, "a class or an asset") {
		inst.Class = c.class(decl.Class)
	}
	if inst.Class != nil {
		inst.Attributes, inst.Inventory = inst.Class.Attributes, inst.Class.Inventory
	}
	inst.Attributes = c.Override(inst.Attributes, decl.Attributes, &c.problems)
	inst.Inventory = c.restock(inst.Inventory, decl.Inventory)
	if decl.At != nil && len(decl.At) != len(inst.At) {
		c.problems.Addf(decl.ID.Pos, "at is three numbers, x, y and z, but %s has %d", inst.ID, len(decl.At))
		return inst
	}
	for i, t := range decl.At {
		// Level editors write 1e-16 for zero.
		v, err := ParseNumber(t.Value)
		if err != nil && !errors.Is(err, errTooSmall) {
			c.problems.Addf(t.Pos, "%v", err)
		} else if inst.At[i] = v; max(v, -v) > farthest {
			c.problems.Addf(t.Pos, "a coordinate is at most %v m from the origin, not %s", farthest, t.Value)
		}
	}
	return inst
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
				c.problems.Addf(f.Instances[i].In.Pos, "%s would be inside itself", inst.ID)
			} else if depth > MostNesting {
				c.problems.Addf(f.Instances[i].In.Pos, "%s lies more than %d holders deep", inst.ID, MostNesting)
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
			if s.Count == 0 || s.Class.Stacks && !loose {
				continue
			}
			switch id := s.Class.ID; sizes[id] {
			case counting:
				c.problems.Addf(c.classes[id].decl.Name.Pos, "every %s would hold another, without end", s.Class.Name)
				continue
			case 0:
				sizes[id] = counting
				sizes[id] = 1 + size(s.Class.Inventory, false)
			}
			n = min(n+s.Count*sizes[s.Class.ID], MostInstances+1)
		}
		return n
	}
	for _, d := range c.classes {
		size([]Stock{{d.Class, 1}}, false)
	}
	var total int64
	for i, inst := range c.Instances.All {
		if total += 1 + size(inst.Inventory, inst.Class != nil && inst.Class.Is(c.Space)); total > MostInstances {
			c.problems.Addf(f.Instances[i].ID.Pos, "with %s the world has more than %d instances", inst.ID, MostInstances)
			return
		}
	}
}
