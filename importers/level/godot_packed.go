package level

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// length counts the items of a packed array. Godot 4.3 and later write bytes in base64.
func (c call) length() int {
	text := strings.TrimSpace(c.packed)
	if text == "" {
		return 0
	}
	if strings.HasPrefix(text, `"`) {
		return len(strings.Trim(text, `"=`)) * 3 / 4
	}
	return strings.Count(text, ",") + 1
}

// multiMesh reads the copies that a MultiMeshInstance draws.
func (g *godotReader) multiMesh(n *node, from *godotNode) {
	if n.role = invisible; from.resource == nil {
		return
	}
	mesh, err := g.load(from.resource)
	if err != nil {
		n.role, n.missing, n.omitted = shape, true, 1
		n.omission = fmt.Sprintf("a MultiMesh is left out with all its copies, since %v", err)
		return
	}
	all, _ := mesh.values["instance_count"].(float64)
	count := min(all, maxValues)
	if visible, given := mesh.values["visible_instance_count"].(float64); given && visible >= 0 {
		count = min(count, visible)
	}
	// The node is often called after all of them, as Trees is, and the mesh after one.
	n.asset, n.assetFirst = cmp.Or(mesh.others.name(mesh.values["mesh"]), n.asset), true
	g.setCopies(n, int(count), func() ([]transform, error) { return multiMeshCopies(mesh.values, int(count)) })
}

// multiMeshLayouts say where each number of a transform is among those of a copy. A 2D one has no row or column for y.
var multiMeshLayouts = []struct {
	key    string
	is3D   bool
	stride int
	at     []int
}{
	{"buffer", true, 12, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}},
	{"buffer", false, 8, []int{0, -1, 1, 3, -1, -1, -1, -1, 4, -1, 5, 7}},
	{"transform_array", true, 12, []int{0, 1, 2, 9, 3, 4, 5, 10, 6, 7, 8, 11}},
	{"transform_2d_array", false, 6, []int{0, -1, 2, 4, -1, -1, -1, -1, 1, -1, 3, 5}},
}

func multiMeshCopies(values map[string]any, count int) ([]transform, error) {
	for _, layout := range multiMeshLayouts {
		packed, _ := values[layout.key].(call)
		stride := layout.stride
		for _, extra := range []string{"use_colors", "use_custom_data"} {
			if layout.key == "buffer" && values[extra] == true {
				stride += 4
			}
		}
		if layout.is3D != (values["transform_format"] == 1.0) || packed.length() < count*stride {
			continue
		}
		numbers, copies := strings.SplitN(packed.packed, ",", count*stride+1), slices.Repeat([]transform{identity}, count)
		for i := range count * 12 {
			if k := layout.at[i%12]; k >= 0 {
				v, err := strconv.ParseFloat(strings.TrimSpace(numbers[i/12*stride+k]), 64)
				if err != nil {
					return nil, errDamaged
				}
				copies[i/12][i%12/4][i%4] = v
			}
		}
		return copies, nil
	}
	return nil, errors.New("the scene doesn't have their places")
}
