package bake

import (
	"slices"

	"github.com/kbd/kbd/world"
)

// shareExtents moves an extent to the class that was made for some instances, if all of them have one and several have
// that. An instance with an extent of its own needs a class of its own, and planning costs more with every class.
func (b *baker) shareExtents() {
	members := map[string][]*world.Instance{}
	for _, name := range b.made {
		members[name] = nil
	}
	for _, inst := range b.file.Instances {
		if list, made := members[inst.Class.Value]; made {
			members[inst.Class.Value] = append(list, inst)
		}
	}
	key := func(inst *world.Instance) (k [3]string) {
		for i, t := range inst.Extent {
			k[i] = t.Value
		}
		return k
	}
	for _, class := range b.file.Classes {
		list := members[class.Name.Value]
		if len(list) < 2 || slices.ContainsFunc(list, func(inst *world.Instance) bool { return len(inst.Extent) != 3 }) {
			continue
		}
		counts, commonest := map[[3]string]int{}, list[0]
		for _, inst := range list {
			if counts[key(inst)]++; counts[key(inst)] > counts[key(commonest)] {
				commonest = inst
			}
		}
		if shared := key(commonest); counts[shared] > 1 {
			class.Extent = commonest.Extent
			for _, inst := range list {
				if key(inst) == shared {
					inst.Extent = nil // Baking has copied the instance, and made the class.
				}
			}
		}
	}
}
