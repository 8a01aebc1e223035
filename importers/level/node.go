package level

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kbd/kbd/world"
)

// node is a node of a glTF or a Godot scene, as far as they are alike.
type node struct {
	// bare is its name without the number of a copy or an import hint.
	name, bare string
	// asset is the name of its scene, mesh or texture. With assetFirst that says
	// more than its own name does.
	asset      string
	assetFirst bool
	role       role
	properties []property
	children   []*node
	pos        world.Pos

	local    transform
	detached bool        // Whether its transform leaves its parent's out.
	pivot    *transform  // Where its thing is, if not at the node: a skinned mesh is at its joints.
	corners  []vector    // Of the box around its mesh, if that is known.
	copies   []transform // Where its mesh is drawn, if that is many times.

	// box is the size of a painted cell that is in a walker's way, in its own units. With blocks it is solid, whatever its asset is.
	box    vector
	blocks bool

	hidden bool
	solid  bool // Whether it is a body that others can bump into.
	// merged names the other things in an instanced scene or model that is placed as one.
	merged []string
	// omission is the warning for what it shows if that can't be placed, and omitted the count.
	omission    string
	omitted     int
	missing     bool // Whether it may hold things that are in a file that can't be read.
	uncertainty uncertainty

	// markHelpers sets these.
	helper bool // Whether it is a collision shape, or a coarser level of detail.
	paired bool // Whether it is the helper of a node beside it.
	finest bool // Whether it is the finest level of detail.
}

type role int

const (
	group     role = iota // It only holds others.
	shape                 // A mesh or a sprite.
	body                  // A whole made of the shapes and groups below it.
	rig                   // A body that is a skeleton with its meshes.
	marker                // A named place.
	prefab                // An instance of a model or of a scene.
	invisible             // A camera, a light, a bone and the like. It may hold things.
)

var (
	// genericName matches editors' default names, and others that say nothing of what a thing is.
	genericName = regexp.MustCompile(`(?i)^(|@.*|(csg)?(cube|box|sphere|icosphere|cylinder|plane|cone|torus|circle|mesh|polygon|combiner)|` +
		`p(cube|sphere|cylinder|plane)|polysurface|object|node|root(node)?|empty|group|geo(metry)?|model|scene|armature|skeleton|rig|visuals?|pivot|` +
		`default(material)?|primitive|spatial|(multi)?meshinstance|(animated)?sprite|(static|rigid|kinematic|character|animatable)?body|area|position|marker|` +
		`prop|npc|item|entity|actor|character|decor(ation)?|thing|tile|prefab|instance)([23]d)?[-_. ]*\d*$`)
	// collectionName matches the names of places and of sets of things, such as Level01, DiningRoom or inn_props.
	collectionName = regexp.MustCompile(`((^|[-_. ])(?i:level|map|world|stage|(bed|bath|class|store)?room|hall|kitchen|cellar|interior|env(ironment)?|` +
		`dungeon|tavern|town|village|furniture|props|items|objects)|\p{Ll}(Level|Map|World|Room|Hall|Interior|Furniture|Props))[-_. ]*\d*$`)
	// collisionName matches collision shapes, and captures the name of what they belong to.
	collisionName = regexp.MustCompile(`(?i)^(?:(?:(.*)[-_.$ ])?(?:colonly|convcolonly|collision|collider)(?:[-_. ]?\d+)?|U(?:CX|BX|SP|CP)_(.*)|col[-_. ]?\d*)$`)
	// lodName matches a level of detail, and captures the name of its thing and its number.
	lodName = regexp.MustCompile(`(?i)^(?:(.*)[-_. ])?lod_?(\d)(?:[-_. ]?\d+)?$`)
	// importHint matches the suffixes by which Godot gives a visible mesh a body. It doesn't match wagon_wheel.
	importHint = regexp.MustCompile(`(?i)(?:[-_$](?:col|convcol|rigid|occ)|[-$]vehicle)([-_. ]?\d*)$`)
	// copyNumber matches what Blender and Unity add to a copy's name.
	copyNumber = regexp.MustCompile(`(\.\d{3,}| ?\(\d+\))$`)
)

func trimCopyNumber(name string) string { return copyNumber.ReplaceAllString(name, "") }

func trimImportHint(name string) string { return importHint.ReplaceAllString(name, "$1") }

func isGeneric(name string) bool {
	return genericName.MatchString(trimImportHint(trimCopyNumber(name)))
}

// markHelpers finds the collision shapes and levels of detail among a node's children, and below them.
func markHelpers(parent *node) {
	type placed struct {
		name  string
		local transform
	}
	fold := func(name string) string { return strings.ToLower(strings.TrimRight(name, "0123456789-_. ")) }
	names, places, finest := map[string]bool{}, map[placed]bool{}, map[string]string{}
	for _, n := range parent.children {
		name := trimCopyNumber(n.name)
		names[name], places[placed{name, n.local}] = true, true
		names[fold(n.bare)] = true
		if m := lodName.FindStringSubmatch(name); m != nil {
			if names[fold(m[1])+"/"] = true; finest[m[1]] == "" || m[2] < finest[m[1]] {
				finest[m[1]] = m[2]
			}
		}
	}
	for _, n := range parent.children {
		name := trimCopyNumber(n.name)
		if m := lodName.FindStringSubmatch(name); m != nil {
			n.helper = m[2] > finest[m[1]] || m[2] != "0" && places[placed{m[1], n.local}]
			n.finest, n.paired = !n.helper, n.helper
		} else if m := collisionName.FindStringSubmatch(name); m != nil {
			n.helper = n.role != body || !slices.ContainsFunc(n.children, func(c *node) bool { return c.role == shape })
			n.paired = names[fold(m[1]+m[2])] || names[fold(m[1]+m[2])+"/"]
		} else if own := trimImportHint(name); own != name {
			// Outside Godot, Table_col in the place of Table is its collision shape.
			n.helper = places[placed{own, n.local}] || parent.role == shape && parent.bare == own && n.local == identity
			n.paired = n.helper
		}
		markHelpers(n)
	}
}

// assets lists what the node's thing may be called, best first.
func (n *node) assets() []string {
	var names []string
	for _, name := range [][2]string{{n.name, n.bare}, {n.asset, trimImportHint(trimCopyNumber(n.asset))}} {
		if bare := lodName.ReplaceAllString(name[1], "$1"); !isGeneric(name[0]) && bare != "" {
			names = append(names, bare)
		}
	}
	if n.assetFirst {
		slices.Reverse(names)
	}
	return names
}

// isPartOf reports whether a node only helps to show or to bound its parent.
func (n *node) isPartOf(parent *node) bool {
	switch {
	case declaresKind(n.properties) || n.role == prefab || n.role == invisible || n.copies != nil || find(n.properties, "group").is("true"):
		return false
	case n.helper || n.finest && (strings.HasPrefix(n.name, parent.bare) || lodName.ReplaceAllString(n.bare, "$1") == ""):
		return true
	case n.role == group:
		return isGeneric(n.name) && len(n.children) > 0 && !slices.ContainsFunc(n.children, func(c *node) bool { return c.role != invisible && !c.isPartOf(n) })
	case len(parent.children) == 1 && n.bare == parent.bare:
		return true
	}
	return n.assets() == nil || isGeneric(n.name) && n.role == shape && len(parent.children) == 1 && parent.assets() != nil
}

// isMostlyParts reports whether a node has parts, and no fewer than other things.
func (n *node) isMostlyParts() bool {
	var parts, others int
	for _, c := range n.children {
		switch {
		case c.role == invisible || c.helper && !strings.Contains(c.name, n.bare):
		case c.isPartOf(n):
			parts++
		default:
			others++
		}
	}
	return parts > 0 && parts >= others
}

// shapeNames has a name for each shape that a body is made of.
func (n *node) shapeNames() (names []string) {
	for _, c := range n.children {
		if c.role == shape && !c.helper && c.copies == nil && !declaresKind(c.properties) {
			names = append(names, append(c.assets(), "")[0])
		}
		if c.role == group || c.role == shape || c.role == body && !c.solid {
			names = append(names, c.shapeNames()...)
		}
	}
	return names
}

var firstWord = regexp.MustCompile(`\pL\p{Ll}{2,}|\p{Lu}{3,}`)

// unrelated gives the names of a thing's pieces that may be separate things. A chest's pieces Chest_lid and Cube
// are not, and nor is an only piece.
func unrelated(whole string, pieces []string) []string {
	if len(pieces) < 2 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(pieces), func(name string) bool {
		word := strings.ToLower(firstWord.FindString(name))
		return isGeneric(name) || word != "" && strings.Contains(strings.ToLower(whole), word)
	})
}
