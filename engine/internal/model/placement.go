package model

import (
	"strconv"
)

// maxPlaced is how many instances of grids a Placement places one by one.
const maxPlaced = 10_000

// Placement makes a model that has only what decides where the level's instances start:
// their places, their holders, and which classes rest on which. Unlike the sketch, it
// can be started whatever the file's mistakes.
//
// It has one instance for each of the sketch's, in the same order. A grid of surfaces
// stays a grid. Any other entry that places many is one instance, on which nothing rests.
func (s *Sketch) Placement() *Model {
	m := &Model{Tick: s.Tick, Up: s.Up}
	add := func(abstract bool) *Class {
		c := &Class{Name: strconv.Itoa(len(m.Classes.All)), Grain: One, Abstract: abstract, Inventories: []Inventory{{Capacity: Limit}}}
		c.ID, c.Lineage = m.Classes.add(c.Name, c), []*Class{c}
		return c
	}
	for _, c := range s.Classes.All {
		add(c.Abstract)
	}
	for i, c := range s.Classes.All {
		bare := m.Classes.All[i]
		for _, ancestor := range c.Lineage {
			bare.Lineage = appendNew(bare.Lineage, m.Classes.All[ancestor.ID])
		}
		if on := c.Supports; on != nil && on.Class != nil {
			bare.Supports = &Support{m.Classes.All[on.Class.ID], on.Within, on.Height}
		}
	}
	m.Space = m.Classes.All[s.Space.ID]
	unknown, room := add(false), int64(maxPlaced)
	placed := map[*Instance]*Instance{}
	for i, inst := range s.Instances.All {
		bare := &Instance{ID: strconv.Itoa(i), Class: unknown, At: inst.At, Layout: &Layout{}}
		if inst.Class != nil {
			bare.Class = m.Classes.All[inst.Class.ID]
		}
		if inst.Count != [3]int64{} && bare.Class.Supports != nil {
			if n := inst.Copies(); inst.Radius == 0 && n > 0 && n <= room {
				bare.Count, bare.Spacing, room = inst.Count, inst.Spacing, room-n
			} else {
				bare.Class = unknown
			}
		}
		placed[inst] = bare
		m.Instances.add(bare.ID, bare)
	}
	for _, inst := range s.Instances.All {
		bare := placed[inst]
		if holder := placed[inst.In]; holder != nil && holder.Copies() == 0 {
			bare.In = holder
		}
		for _, side := range inst.Joins {
			if side := placed[side]; side != nil && side.Copies() == 0 && side.Class.Is(m.Space) {
				bare.Joins = append(bare.Joins, side)
			}
		}
	}
	return m
}
