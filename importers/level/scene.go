package level

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// above is what a node's ancestors hand down.
type above struct {
	path   string
	global transform
	thing  *thing
	inside bool // Whether the thing is anything but a space.
	whole  bool // Whether the thing takes in all the shapes below it.
	part   bool // Whether this node is one of the thing's parts.
	hidden bool
	doubt  doubt
}

// scene finds the things at and below a scene's root. Their keys leave out the
// root's name, so that it can be renamed.
func (r *reader) scene(root *node) {
	markHelpers(root)
	r.visit(root, above{global: identity})
}

func (r *reader) visit(n *node, up above) {
	// Each node's key repeats the names of all above it.
	if (n.name != "" || up.path != "") && r.skips(n.name, n.properties) || !r.repeat((len(up.path)+len(n.name))/16) {
		return
	}
	if n.detached {
		up.global = identity
	}
	up.global, up.hidden, up.doubt = up.global.of(n.local), up.hidden || n.hidden, max(up.doubt, n.doubt)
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
		below.part = !declares(child.properties) && (isThing || up.part) && child.isPartOf(n) || child.helper
		r.visit(child, below)
	}
}

func (up above) key() string { return strings.TrimPrefix(up.path, "/") }

func (n *node) isThing(up above, grouping string) bool {
	switch {
	case n.omission != "" && n.role == shape:
		return false
	case declares(n.properties) || grouping == "false":
		return true
	case grouping == "true" || n.role == unseen:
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
func (r *reader) place(n *node, up above) (t *thing) {
	assets := n.assets()
	// A whole with an editor's name may have a mesh or a model that says what it is.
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
		global := up.global.of(local)
		t = &thing{
			key: up.key(), name: n.name, assets: assets, parent: up.thing, properties: n.properties, doubt: up.doubt, pos: n.pos,
			at: n.spot(global).times(r.scale()), rotation: global.angles(),
		}
		r.add(t)
	}
	if up.hidden {
		r.tallies.add("hidden nodes are placed like the others, unless they have the property ignore", n.name, len(copies), n.pos)
	}
	return t
}

// spot is where a node's thing stands. That is the node's origin, unless its mesh lies well
// to the side of that, as it does when an exporter has applied the transforms to the vertices.
func (n *node) spot(global transform) vector {
	const slack = 0.5
	origin := global.origin()
	if corners := n.meshCorners(global); len(corners) > 0 {
		least, most := bounds(corners)
		gap := func(i int) float64 { return max(0, least[i]-origin[i], origin[i]-most[i]) }
		if math.Hypot(gap(0), gap(2)) > slack {
			return vector{(least[0] + most[0]) / 2, least[1], (least[2] + most[2]) / 2}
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
			corners = append(corners, c.meshCorners(global.of(c.local))...)
		}
	}
	return corners
}

// setCopies makes a node a mesh that is drawn count times. The function gives the
// copies' transforms, and isn't called if there are too many.
func (r *reader) setCopies(n *node, count int, read func() ([]transform, error)) {
	n.role = shape
	if count <= 0 {
		n.role = unseen
		return
	}
	if count > mostCopies || r.copied+count > mostThings/2 {
		n.omission, n.omitted = fmt.Sprintf("copies of a mesh are left out where it has more than %d, or the level %d", mostCopies, mostThings/2), count
		return
	}
	copies, err := read()
	if err != nil {
		n.omission, n.omitted, n.missing = fmt.Sprintf("copies of a mesh are left out, since %v", err), count, true
		return
	}
	// A copy is hidden by scaling it to nothing.
	r.copied += count
	if n.copies = slices.DeleteFunc(copies, func(t transform) bool { return t.determinant() == 0 }); len(n.copies) == 0 {
		n.role, n.copies = unseen, nil
	}
}
