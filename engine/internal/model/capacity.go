package model

import (
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// Size is how much of the capacity some of a class takes. One in things doesn't
// limit substances, nor one in litres things.
func (i Inventory) Size(class *Class, n int64) Value {
	switch {
	case i.Unit == nil && class.Unit == nil:
		return class.Amount(n)
	case i.Unit != nil && class.Unit != nil && class.Unit.Category == i.Unit.Category:
		return class.Unit.Convert(class.Amount(n), i.Unit)
	}
	return 0
}

// Takes reports whether all of the stock has room in the inventory.
func (i Inventory) Takes(stock []Stock) bool {
	room := i.Capacity
	for _, s := range stock {
		if room -= i.Size(s.Class, s.Count); room < 0 && i.Capacity != Limit || i.Class != nil && !s.Class.Is(i.Class) {
			return false
		}
	}
	return true
}

// Lacks gives the parts that the class still needs beside the given ones, and the
// class of one of those that it has no place for.
func (c *Class) Lacks(given []Stock) (parts []Stock, spare *Class) {
	parts = slices.Clone(c.Parts)
	for _, g := range given {
		for i, p := range parts {
			if g.Class.Is(p.Class) {
				n := min(p.Count, g.Count)
				parts[i].Count, g.Count = p.Count-n, g.Count-n
			}
		}
		if g.Count > 0 {
			spare = g.Class
		}
	}
	return parts, spare
}

// checkCapacity finds holders that start with more than they have room for, and
// wholes with more parts than they take.
func (c *levelCompiler) checkCapacity(f *world.File) {
	type place struct {
		holder *Instance
		slot   uint8
	}
	held := map[place][]Stock{}
	for _, inst := range c.m.Instances.All {
		if in := inst.In; inst.Class != nil && in != nil && in.Class != nil && !in.Class.Is(c.m.Space) {
			held[place{in, inst.Slot}] = append(held[place{in, inst.Slot}], Stock{inst.Class, max(inst.Copies(), 1)})
		}
	}
	for _, d := range c.classes.builders {
		if !d.Inventories[0].Takes(d.Inventory) {
			c.problems.Addf(d.decl.Name.Pos, "%s starts with more than its capacity", d.Name)
		}
	}
	for i, inst := range c.m.Instances.All {
		if inst.Class == nil {
			continue
		}
		for slot, inventory := range inst.Class.Inventories {
			things := held[place{inst, uint8(slot)}]
			if slot == 0 && inventory.Capacity != Limit {
				things = append(things, inst.Inventory...)
			}
			if !inventory.Takes(things) && inventory.Takes(inst.Class.Inventory) {
				c.problems.Addf(f.Instances[i].ID.Pos, "%s starts with more than it has room for%s", inst.ID, strings.TrimSuffix(" in "+inventory.Name, " in "))
			}
		}
		if parts := held[place{inst, PartSlot}]; len(parts) > 0 && len(inst.Class.Parts) > 0 {
			if _, spare := inst.Class.Lacks(parts); spare != nil {
				c.problems.Addf(f.Instances[i].ID.Pos, "%s has no place for another %s among its parts", inst.ID, spare.Name)
			}
		}
	}
}
