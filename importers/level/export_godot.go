package level

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

var godotString = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// Godot writes the scene in the text format of Godot 4. It refers to the models' files, by what reference gives for
// each, such as res://kit/chair.glb.
func (e *Export) Godot(reference func(file string) string) []byte {
	var resources, nodes strings.Builder
	ids := map[string]int{}
	var write func(n *sceneNode, parent string)
	write = func(n *sceneNode, parent string) {
		isMesh, kind, local := hasExtension(n.file, ".obj"), "PackedScene", n.local
		if isMesh {
			kind = "ArrayMesh"
		}
		if n.file != "" && ids[n.file] == 0 {
			ids[n.file] = len(ids) + 1
			fmt.Fprintf(&resources, "[ext_resource type=%q path=\"%s\" id=\"%d\"]\n", kind, godotString.Replace(reference(n.file)), len(ids))
		}
		fmt.Fprintf(&nodes, "\n[node name=\"%s\"", n.name)
		if n.isBox || isMesh {
			nodes.WriteString(` type="MeshInstance3D"`)
		} else if n.file == "" {
			nodes.WriteString(` type="Node3D"`)
		}
		path := "."
		if parent != "" {
			path = strings.TrimPrefix(parent+"/"+n.name, "./")
			fmt.Fprintf(&nodes, ` parent="%s"`, parent)
		}
		switch {
		case n.isBox: // Godot's box is centred.
			local = local.mul(translation(vector{0, 0.5, 0}))
			nodes.WriteString("]\nmesh = SubResource(\"box\")\n")
		case isMesh:
			fmt.Fprintf(&nodes, "]\nmesh = ExtResource(\"%d\")\n", ids[n.file])
		case n.file != "":
			fmt.Fprintf(&nodes, " instance=ExtResource(\"%d\")]\n", ids[n.file])
		default:
			nodes.WriteString("]\n")
		}
		if local != identity {
			var numbers []string
			for _, v := range slices.Concat(local[0][:3], local[1][:3], local[2][:3], []float64{local[0][3], local[1][3], local[2][3]}) {
				numbers = append(numbers, rounded(v, 7))
			}
			fmt.Fprintf(&nodes, "transform = Transform3D(%s)\n", strings.Join(numbers, ", "))
		}
		for _, key := range slices.Sorted(maps.Keys(n.properties)) {
			fmt.Fprintf(&nodes, "metadata/%s = \"%s\"\n", key, godotString.Replace(n.properties[key]))
		}
		for _, child := range n.children {
			write(child, path)
		}
	}
	write(e.root, "")
	return fmt.Appendf(nil, "[gd_scene load_steps=%d format=3]\n\n%s\n[sub_resource type=\"BoxMesh\" id=\"box\"]\n%s", len(ids)+2, &resources, &nodes)
}
