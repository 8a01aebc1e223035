package level

import (
	"math"
	"slices"
)

// placeSkins moves each skinned mesh to its skeleton, since glTF ignores such a mesh's own
// transform. The meshes of one skeleton are one thing.
func (g *gltfReader) placeSkins() {
	meshes, tops := map[int][]int{}, []int(nil) // By their skeleton's top joint.
	topOf := map[int]int{}                      // By skin.
	for i, from := range g.Nodes {
		if g.built[i] == nil || from.Mesh == nil || from.Skin == nil {
			continue
		}
		top, known := topOf[*from.Skin]
		if !known {
			top = g.topJoint(*from.Skin)
			topOf[*from.Skin] = top
		}
		if top < 0 {
			continue
		}
		if meshes[top] == nil {
			tops = append(tops, top)
		}
		meshes[top] = append(meshes[top], i)
	}
	for _, top := range tops {
		owner := g.rigOf(top, meshes[top])
		if owner >= 0 {
			g.built[owner].role = rig
		} else {
			owner = meshes[top][0]
			for _, i := range meshes[top][1:] {
				g.built[i].role = invisible
			}
		}
		g.built[owner].pivot = new(g.global(owner).inverse().mul(g.skeletonTransform(top)))
	}
}

// topJoint gives the highest joint above a skin's first, or -1 if the scene doesn't have it.
func (g *gltfReader) topJoint(skin int) int {
	if skin < 0 || skin >= len(g.Skins) || len(g.Skins[skin].Joints) == 0 || g.built[g.Skins[skin].Joints[0]] == nil {
		return -1
	}
	top := g.Skins[skin].Joints[0]
	for i := top; i >= 0; i = g.parent[i] {
		if g.joint[i] {
			top = i
		}
	}
	return top
}

// rigOf gives the node that holds a skeleton, its meshes and little else, or -1.
func (g *gltfReader) rigOf(top int, meshes []int) int {
	owner, branch := g.parent[meshes[0]], top
	for branch >= 0 && g.parent[branch] != owner {
		branch = g.parent[branch]
	}
	if owner < 0 || branch < 0 || g.Nodes[owner].Mesh != nil || len(g.Nodes[owner].Children) > maxCopies {
		return -1
	}
	others := 0
	for _, i := range g.Nodes[owner].Children {
		switch {
		case slices.Contains(meshes, i) || i == branch || g.built[i].role == invisible:
		case g.Nodes[i].Skin != nil && g.parent[top] != owner:
			return -1
		case g.Nodes[i].Skin == nil:
			others++
		}
	}
	if others >= len(meshes) {
		return -1
	}
	return owner
}

// skeletonTransform is where a skeleton stands. Its top joint is often a hip, which is off the ground and has axes
// of its own, so the joint's parent is used as long as the joint is near it.
func (g *gltfReader) skeletonTransform(top int) transform {
	const aside, tall = 1, 2
	joint := g.global(top)
	if g.parent[top] < 0 {
		return joint
	}
	stance := g.global(g.parent[top])
	if math.Hypot(joint[0][3]-stance[0][3], joint[2][3]-stance[2][3]) >= aside {
		stance[0][3], stance[2][3] = joint[0][3], joint[2][3]
	}
	if math.Abs(joint[1][3]-stance[1][3]) >= tall {
		stance[1][3] = joint[1][3]
	}
	return stance
}

func (g *gltfReader) global(i int) transform {
	if i < 0 {
		return identity
	}
	return g.global(g.parent[i]).mul(g.built[i].local)
}
