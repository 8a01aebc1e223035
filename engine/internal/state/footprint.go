package state

import (
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/memory"
)

// A world's footprint is about the most memory that it takes at once, which is while it is
// restored or migrated. A server keeps every world small enough for that. These are its parts.
const instanceBytes, attributeBytes, factBytes = 900, 120, 600

// rowBytes is the footprint of one instance. A save repeats the names of its class and attributes.
func rowBytes(class *model.Class, values model.Settings) int {
	const copies = 3
	bytes := instanceBytes + copies*len(class.Name)
	for _, v := range values {
		bytes += attributeBytes + copies*len(v.Attribute.Name)
	}
	return bytes
}

// Footprint gives the world's, in bytes.
func (s *View) Footprint() int64 {
	bytes := int64(factBytes * (len(s.facts) + s.knownCount))
	for _, tables := range s.tables {
		for _, t := range tables {
			bytes += int64(len(t.rows)) * int64(t.rowBytes)
		}
	}
	return bytes
}

// grow notes that the footprint is about to rise by so many bytes.
func (s *Store) grow(bytes int) {
	const checkEvery = 1 << 20
	if s.Memory == nil {
		return
	}
	s.Memory.Add(bytes / 4) // A running world takes a small part of its footprint.
	if s.unweighed += bytes; s.unweighed > checkEvery {
		s.unweighed = 0
		memory.Allow(s.Footprint())
	}
}

// LevelFootprint is the footprint of a world when it has just started.
func LevelFootprint(m *model.Model) int64 {
	byClass := map[*model.Class]int64{}
	var weigh func(class *model.Class, values model.Settings, inventory []model.Stock) int64
	stocked := func(stock []model.Stock, loose bool) (bytes int64) {
		for _, s := range stock {
			if s.Count == 0 || s.Class.Unit != nil || s.Class.Stacks && !loose {
				bytes += attributeBytes
				continue
			} else if byClass[s.Class] == 0 {
				byClass[s.Class] = weigh(s.Class, s.Class.Attributes, s.Class.Inventory)
			}
			bytes += s.Count * byClass[s.Class]
		}
		return bytes
	}
	weigh = func(class *model.Class, values model.Settings, inventory []model.Stock) int64 {
		return int64(rowBytes(class, values)) + stocked(class.Parts, true) + stocked(inventory, class.Is(m.Space))
	}
	bytes := int64(factBytes * (len(m.Facts) + len(m.Values)))
	for _, inst := range m.Instances.All {
		bytes += max(inst.Copies(), 1) * weigh(inst.Class, inst.Attributes, inst.Inventory)
	}
	return bytes
}
