package level

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// node is a node of a glTF or a Godot scene, as far as they are alike.
type node struct {
	// bare is its name without the number of a copy.
	name, bare string
	// asset is the name of its scene, mesh or texture. With assetFirst that says
	// more than its own name does.
	asset      string
	assetFirst bool
	role       role
	local      transform
	detached   bool // Whether its transform leaves its parent's out.
	properties []property
	children   []*node
	pos        world.Pos
}

type role int

const (
	group  role = iota // It only holds others.
	shape              // A mesh or a sprite.
	body               // A whole made of the shapes and groups below it.
	marker             // A named place.
	prefab             // An instance of a model or of a scene.
	unseen             // A camera, a light, a bone and the like. It may hold things.
)

var (
	// plainName fits the names that editors give, and others that say nothing of what a thing is.
	plainName = regexp.MustCompile(`(?i)^(|@.*|(csg)?(cube|box|sphere|icosphere|cylinder|plane|cone|torus|circle|mesh|polygon|combiner)|` +
		`p(cube|sphere|cylinder|plane)|polysurface|object|node|root(node)?|empty|group|geo(metry)?|model|scene|armature|skeleton|rig|visuals?|pivot|` +
		`default(material)?|primitive|spatial|meshinstance|(animated)?sprite|(static|rigid|kinematic|character|animatable)?body|area|position|marker|` +
		`prop|npc|item|entity|actor|character|decor(ation)?|thing|tile|prefab|instance)([23]d)?[-_. ]*\d*$`)
	// partName fits levels of detail and collision shapes.
	partName = regexp.MustCompile(`(?i)(^|[-_. ])(lod_?\d|col|colonly|convcolonly|collision|collider)([-_. ]?\d+)?$|^U(CX|BX|SP|CP)_`)
	// copyNumber fits what Blender and Unity add to a copy's name.
	copyNumber = regexp.MustCompile(`(\.\d{3,}| ?\(\d+\))$`)
	// detail fits the name of the finest level of detail.
	detail = regexp.MustCompile(`(?i)[-_. ]lod_?0$`)
)

func uncopied(name string) string { return copyNumber.ReplaceAllString(name, "") }

// assets lists what the node's thing may be called, best first.
func (n *node) assets() []string {
	var names []string
	if !plainName.MatchString(n.name) {
		names = append(names, detail.ReplaceAllString(n.bare, ""))
	}
	if !plainName.MatchString(n.asset) {
		names = append(names, uncopied(n.asset))
	}
	if n.assetFirst {
		slices.Reverse(names)
	}
	return names
}

func (n *node) isDeclared() bool {
	return find(n.properties, "asset").value != "" || find(n.properties, "class").value != ""
}

// isPartOf reports whether a node only helps to show or to bound its parent.
func (n *node) isPartOf(parent *node) bool {
	switch {
	case n.isDeclared() || n.role == prefab || n.role == unseen || find(n.properties, "group").is("true"):
		return false
	case partName.MatchString(n.name) && (!detail.MatchString(uncopied(n.name)) || strings.HasPrefix(n.name, parent.bare)):
		return true
	case n.role == group:
		return plainName.MatchString(n.name) && len(n.children) > 0 && !slices.ContainsFunc(n.children, func(c *node) bool { return c.role != unseen && !c.isPartOf(n) })
	case len(parent.children) == 1 && n.bare == parent.bare:
		return true
	}
	return n.assets() == nil || plainName.MatchString(n.name) && n.role == shape && len(parent.children) == 1 && parent.assets() != nil
}

// isMostlyParts reports whether a node has parts, and no fewer than other things.
func (n *node) isMostlyParts() bool {
	var parts, others int
	for _, c := range n.children {
		switch {
		case c.role == unseen || partName.MatchString(c.name) && !strings.Contains(c.name, n.bare) && !detail.MatchString(uncopied(c.name)):
		case c.isPartOf(n):
			parts++
		default:
			others++
		}
	}
	return parts > 0 && parts >= others
}

// walker finds the things of a scene.
type walker struct {
	*reader
	scale float64
	keys  map[string]int
}

// above is what a node's ancestors hand down.
type above struct {
	path   string
	global transform
	thing  *thing
	whole  bool // Whether the thing takes in all the shapes below it.
	part   bool // Whether this node is one of the thing's parts.
}

func (r *reader) scene(roots []*node, scale float64) {
	w := walker{r, scale, map[string]int{}}
	for _, n := range roots {
		w.visit(n, above{global: identity, part: partName.MatchString(n.name) && !detail.MatchString(uncopied(n.name))})
	}
}

func (w walker) visit(n *node, up above) {
	// Each node's key repeats the names of all above it.
	if w.skips(n.name, n.properties) || !w.repeat((len(up.path)+len(n.name))/16) {
		return
	}
	if up.path += "/" + clean(n.name); n.detached {
		up.global = identity
	}
	up.global = up.global.of(n.local)
	grouping := strings.ToLower(find(n.properties, "group").value)
	var isThing bool
	switch {
	case n.isDeclared() || grouping == "false":
		isThing = true
	case grouping == "true" || n.role == unseen:
	case n.role == prefab:
		isThing = true
	case up.part || up.whole:
	case n.role == group:
		isThing = n.isMostlyParts() && n.assets() != nil
	default:
		isThing = n.role != marker || n.assets() != nil
	}
	if isThing {
		up.thing = w.place(n, up)
		up.whole = grouping == "false" || n.role == body && grouping != "true" && !find(n.properties, "class").is("space")
	}
	for _, child := range n.children {
		below := up
		below.part = !child.isDeclared() && (isThing || up.part) && child.isPartOf(n) ||
			partName.MatchString(child.name) && !detail.MatchString(uncopied(child.name))
		w.visit(child, below)
	}
}

func (w walker) place(n *node, up above) *thing {
	t := &thing{
		key: up.path[1:], name: n.name, assets: n.assets(), parent: up.thing, properties: n.properties, pos: n.pos,
		at: up.global.origin().times(w.scale), rotation: up.global.angles(),
	}
	if w.keys[t.key]++; w.keys[t.key] > 1 {
		t.key = fmt.Sprintf("%s#%d", t.key, w.keys[t.key])
	}
	// A whole with an editor's name may have a mesh or a model that says what it is.
	for _, child := range n.children {
		if t.assets == nil && child.role == shape {
			t.assets = child.assets()
		}
	}
	if t.assets == nil && n.name != "" {
		t.assets = []string{n.bare}
	}
	w.add(t)
	return t
}
