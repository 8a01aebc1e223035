package level

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// inherited is what a node takes from its ancestors.
type inherited struct {
	path        string
	global      transform
	thing       *thing
	inside      bool // Whether the thing is anything but a space.
	whole       bool // Whether the thing takes in all the shapes below it.
	part        bool // Whether this node is one of the thing's parts.
	hidden      bool
	uncertainty uncertainty
}

// scene finds the things at and below a scene's root. Their keys leave out the
// root's name, so that it can be renamed.
func (r *reader) scene(root *node) {
	markHelpers(root)
	r.visit(root, inherited{global: identity})
}

func (r *reader) visit(n *node, up inherited) {
	// Each node's key repeats the names of all above it.
	if (n.name != "" || up.path != "") && r.skips(n.name, n.properties) || !r.countCopied((len(up.path)+len(n.name))/16) {
		return
	}
	if own := find(n.properties, "world"); own.name == worldProperty {
		r.world = own.value
	}
	if n.detached {
		up.global = identity
	}
	up.global, up.hidden, up.uncertainty = up.global.mul(n.local), up.hidden || n.hidden, max(up.uncertainty, n.uncertainty)
	if n.missing {
		r.missing[up.key()] = true
	}
	grouping := strings.ToLower(find(n.properties, "group").value)
	if n.role == body && grouping == "" && collectionName.MatchString(n.bare) && len(unrelated(n.bare, n.shapeNames())) > 1 {
		grouping = "true"
	}
	isThing := n.isThing(up, grouping)
	switch {
	case isThing:
		up.inside = !find(n.properties, "class").is("space")
		up.whole = grouping == "false" || (n.role == body || n.role == rig) && grouping != "true" && up.inside
		up.thing = r.place(n, up)
		merged := n.merged
		if n.role == body && up.whole {
			merged = unrelated(n.bare, n.shapeNames())
		}
		if grouping == "" && len(merged) > 0 {
			r.tallies.add("named pieces are placed as one thing with what holds them, unless that has the property group",
				fmt.Sprintf("%s in %s", firstFew(merged), n.bare), len(merged), n.pos)
		}
	case n.omission != "" && (!up.inside || n.role == shape):
		r.tallies.add(n.omission, n.name, n.omitted, n.pos)
	case n.role == shape && !up.inside && (up.thing == nil || n.helper) && !n.paired:
		r.tallies.add("meshes that are named as collision shapes are left out", n.name, 1, n.pos)
	}
	for _, child := range n.children {
		below := up
		below.path += "/" + clean(child.name)
		below.part = !declaresKind(child.properties) && (isThing || up.part) && child.isPartOf(n) || child.helper
		r.visit(child, below)
	}
}

func (up inherited) key() string { return strings.TrimPrefix(up.path, "/") }

func (n *node) isThing(up inherited, grouping string) bool {
	switch {
	case n.omission != "" && n.role == shape:
		return false
	case declaresKind(n.properties) || grouping == "false":
		return true
	case grouping == "true" || n.role == invisible:
		return false
	case n.role == prefab || n.copies != nil:
		return true
	case up.part || up.whole && (!n.solid || n.assets() == nil):
		return false
	case n.role == group:
		return n.isMostlyParts() && n.assets() != nil
	}
	return n.role != marker || n.assets() != nil
}

// place adds a node's thing, or one for each copy of its mesh, and gives the last.
func (r *reader) place(n *node, up inherited) (t *thing) {
	assets := n.assets()
	// A thing with a generic name may have a mesh that says what it is.
	for _, child := range n.children {
		if assets == nil && child.role == shape {
			assets = child.assets()
		}
	}
	if assets == nil && n.name != "" {
		assets = []string{n.bare}
	}
	copies := n.copies
	if n.pivot != nil {
		copies = []transform{*n.pivot}
	} else if copies == nil {
		copies = []transform{identity}
	}
	for _, local := range copies {
		global := up.global.mul(local)
		t = &thing{
			key: up.key(), name: n.name, assets: assets, parent: up.thing, properties: n.properties, uncertainty: up.uncertainty, pos: n.pos,
			at: n.position(global).times(r.scale()), rotation: global.angles(),
		}
		if n.box != (vector{}) {
			for i, side := range n.box {
				t.extent[i] = side * math.Hypot(math.Hypot(global[0][i], global[1][i]), global[2][i]) * r.scale()
			}
			t.extent[1], t.solid = cmp.Or(t.extent[1], r.barriers.of(n.bare).height(true)), n.blocks
		}
		r.add(t)
	}
	if up.hidden {
		r.tallies.add("hidden nodes are placed like the others, unless they have the property ignore", n.name, len(copies), n.pos)
	}
	return t
}

// position is where a node's thing stands. That is the node's origin, unless its mesh lies well to the side of
// that, as it does when an exporter has applied the transforms to the vertices.
func (n *node) position(global transform) vector {
	const slack = 0.5
	origin := global.origin()
	if corners := n.meshCorners(global); len(corners) > 0 {
		lo, hi := bounds(corners)
		gap := func(i int) float64 { return max(0, lo[i]-origin[i], origin[i]-hi[i]) }
		if math.Hypot(gap(0), gap(2)) > slack {
			return vector{(lo[0] + hi[0]) / 2, lo[1], (lo[2] + hi[2]) / 2}
		}
	}
	return origin
}

// meshCorners gives the corners of the boxes around a node's mesh and its parts' meshes.
func (n *node) meshCorners(global transform) (corners []vector) {
	for _, corner := range n.corners {
		corners = append(corners, global.apply(corner))
	}
	for _, c := range n.children {
		if n.copies == nil && !c.helper && c.isPartOf(n) {
			corners = append(corners, c.meshCorners(global.mul(c.local))...)
		}
	}
	return corners
}

// setCopies makes a node a mesh that is drawn count times. The function gives the
// copies' transforms, and isn't called if there are too many.
func (r *reader) setCopies(n *node, count int, read func() ([]transform, error)) {
	n.role = shape
	if count <= 0 {
		n.role = invisible
		return
	}
	if count > maxCopies || r.meshCopies+count > maxThings/2 {
		n.omission, n.omitted = fmt.Sprintf("copies of a mesh are left out where it has more than %d, or the level %d", maxCopies, maxThings/2), count
		return
	}
	copies, err := read()
	if err != nil {
		n.omission, n.omitted, n.missing = fmt.Sprintf("copies of a mesh are left out, since %v", err), count, true
		return
	}
	// A copy is hidden by scaling it to nothing.
	r.meshCopies += count
	if n.copies = slices.DeleteFunc(copies, func(t transform) bool { return t.determinant() == 0 }); len(n.copies) == 0 {
		n.role, n.copies = invisible, nil
	}
}
