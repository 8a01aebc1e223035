package level

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

func kinds(names string) *regexp.Regexp { return regexp.MustCompile(`^(` + names + `)([23]D)?$`) }

var (
	groupKinds  = kinds(`Node|Spatial|YSort|Navigation|NavigationMeshInstance|NavigationRegion|Room|RoomGroup|CanvasGroup|TileMap|TileMapLayer|GridMap`)
	shapeKinds  = kinds(`MeshInstance|Sprite|AnimatedSprite|Polygon`)
	solidKinds  = kinds(`(Static|Rigid|Kinematic|Character|Animatable|Vehicle|Soft)Body`)
	bodyKinds   = kinds(`(Static|Rigid|Kinematic|Character|Animatable|Vehicle|Soft)Body|Area|CSG[A-Za-z]+`)
	markerKinds = kinds(`Position|Marker`)
	paintKinds  = kinds(`TileMap|TileMapLayer|GridMap`)
	copyKinds   = kinds(`MultiMeshInstance`)
	// screenKinds are user interface and backdrops.
	screenKinds = kinds(`CanvasLayer|ParallaxBackground|Parallax|Control|Panel|(RichText)?Label|(Color|Texture|NinePatch)Rect|[A-Za-z]*(Button|Container|Bar)`)
	// viewKinds hold a world of their own, also within user interface.
	viewKinds = kinds(`(Sub)?Viewport|Window`)
	// effectKinds are drawn, also where nothing shows their dimensions.
	effectKinds = kinds(`(CPU|GPU)?Particles|ImmediateGeometry|Decal|FogVolume|(Texture|NinePatch)Rect`)
	// undrawnKinds have a place and show nothing. Any other kind with a place is taken to be drawn.
	undrawnKinds = kinds(`\w*(Camera|Light|Collision|Joint|Audio|Listener|Probe|Occluder|Navigation|Visib|Cast|Bone|Skeleton|Modifier|IK|XR|VR|Attractor)\w*|` +
		`Path|PathFollow|RemoteTransform|SpringArm|VehicleWheel|VoxelGI|Portal|RoomManager|ProximityGroup|CanvasModulate|BackBufferCopy|ParallaxLayer`)
	// placelessKinds don't hand their parent's transform down.
	placelessKinds = kinds(`Node|WorldEnvironment|Timer|Tween|Animation(Player|Tree)|AudioStreamPlayer|(Sub)?Viewport|Window|CanvasLayer|ParallaxBackground|` +
		`Multiplayer(Spawner|Synchronizer)|HTTPRequest|ResourcePreloader`)
	// copyDigits matches the digits that Godot adds to a copy's name.
	copyDigits = regexp.MustCompile(`(\pL)\d+$`)
)

// dimensions is 2 or 3, or 0 for a node that has no place or whose kind is unknown.
func (n *godotNode) dimensions() int {
	position, _ := n.values["position"].(call)
	placed, _ := n.values["transform"].(call)
	switch {
	case strings.HasSuffix(n.kind, "2D") || position.name == "Vector2" || slices.Contains([]string{"Sprite", "AnimatedSprite", "YSort", "TileMap", "TileMapLayer"}, n.kind):
		return 2
	case strings.HasSuffix(n.kind, "3D") || position.name == "Vector3" || len(placed.args) == 12 || n.imported != nil ||
		slices.Contains([]string{"Spatial", "GridMap", "MultiMeshInstance"}, n.kind) || shapeKinds.MatchString(n.kind) || bodyKinds.MatchString(n.kind):
		return 3
	}
	return 0
}

// has reports whether any node below this one passes a test.
func (n *godotNode) has(fits func(*godotNode) bool) bool {
	return slices.ContainsFunc(n.children, func(c *godotNode) bool { return fits(c) || c.has(fits) })
}

// isFlat reports whether a scene is 2D. One with a 2D root isn't if it only frames a 3D world.
func (n *godotNode) isFlat() bool {
	has3D := n.has(func(c *godotNode) bool { return c.dimensions() == 3 })
	if n.dimensions() != 2 {
		return n.dimensions() == 0 && !has3D
	}
	return !has3D || n.has(func(c *godotNode) bool {
		return c.dimensions() == 2 && !groupKinds.MatchString(c.kind) && !undrawnKinds.MatchString(c.kind)
	})
}

// level places the things of a scene. The root is the level itself, and all of a scene that it inherits is its own.
func (g *godotReader) level(root *godotNode) {
	g.expand(root, root.pos)
	if g.flat = root.isFlat(); g.flat {
		g.unit = 0.01
	}
	own := *root
	own.scene = ""
	top := g.node(&own, scope{maxOwner: math.MaxInt, root: true})
	if top.role != shape {
		top.role = invisible
	}
	g.scene(top)
}

// instances counts the scenes and models that a node holds, outside of bodies. A
// scene counts twice, since one makes its holder a group and one model doesn't.
func (n *godotNode) instances() (count int) {
	for _, child := range n.children {
		switch {
		case child.owner <= n.owner:
		case child.scene == "" && groupKinds.MatchString(child.kind):
			count += (&godotNode{owner: n.owner, children: child.children}).instances()
		case child.scene == "" || screenKinds.MatchString(child.kind) || child.kind != "" && child.dimensions() == 0:
		case isModel(child.scene):
			count++
		default:
			count += 2
		}
	}
	return count
}

// isGroup reports whether an instance stands for the things in its scene, and not for one thing.
func (n *godotNode) isGroup(properties []property) bool {
	if grouping := find(properties, "group"); grouping.value != "" {
		return grouping.is("true")
	}
	switch {
	case find(properties, "class").is("space"), n.isCollection() && len(unrelated(stem(n.scene), n.contentNames())) > 1:
		return true
	case !groupKinds.MatchString(n.kind):
		return n.kind != "" && n.dimensions() == 0
	}
	return n.instances() > 1 || len(n.contents) > 0 && !slices.ContainsFunc(n.contents, func(t *thing) bool { return !declaresKind(t.properties) })
}

func (n *godotNode) isCollection() bool {
	return collectionName.MatchString(stem(n.scene)) || collectionName.MatchString(n.name)
}

// contentNames has a name for each thing in an instance's scene that no property declares.
func (n *godotNode) contentNames() (names []string) {
	for _, t := range n.contents {
		if !declaresKind(t.properties) {
			names = append(names, append(slices.Clip(t.assets), "")[0])
		}
	}
	return names
}

// scope is what a node's conversion inherits from the nodes above it.
type scope struct {
	// A node whose owner is deeper than maxOwner is inside a thing, and no thing itself.
	maxOwner int
	root     bool
	screen   bool // Whether it is below user interface.
	unread   bool // Whether it is below a scene or a model that can't be read.
}

// node converts a node. It gives nil for the inside of a thing, unless that holds or is another.
func (g *godotReader) node(from *godotNode, s scope) *node {
	n := g.bareNode(from)
	inside, dimensions := from.owner > s.maxOwner, from.dimensions()
	if viewKinds.MatchString(from.kind) || bodyKinds.MatchString(from.kind) || dimensions == 3 {
		s.screen = false
	} else if screenKinds.MatchString(from.kind) && !s.root {
		s.screen = true
	}
	isDrawn := from.scene != "" && dimensions != 0 || shapeKinds.MatchString(from.kind) || bodyKinds.MatchString(from.kind) || from.imported != nil && n.role == shape
	switch isOther := dimensions != 0 && (dimensions == 2) != g.flat; {
	case inside:
		n.role, n.omission = invisible, ""
	case isOther || s.screen && !paintKinds.MatchString(from.kind) && !declaresKind(n.properties):
		if n.role, n.omission, n.omitted = invisible, "", 1; isOther && !s.screen {
			n.properties = slices.DeleteFunc(n.properties, func(p property) bool { return !strings.EqualFold(p.bareName(), "ignore") })
		}
		if isDrawn || effectKinds.MatchString(from.kind) || paintKinds.MatchString(from.kind) || copyKinds.MatchString(from.kind) {
			n.omission = "the 2D nodes of a 3D level, or the 3D nodes of a 2D one, are left out"
			if s.maxOwner = min(s.maxOwner, from.owner); s.screen {
				n.omission = "pictures in user interface and backdrops are left out"
			}
		}
	case from.scene != "" && (from.kind == "" || dimensions != 0 || groupKinds.MatchString(from.kind)) && !paintKinds.MatchString(from.kind) && !copyKinds.MatchString(from.kind):
		s.maxOwner = g.instanceRole(n, from, s.maxOwner)
	case from.imported == nil:
		g.ownRole(n, from)
	}
	// A model that wasn't sent may have placed things at an earlier import.
	n.missing = n.missing || from.missing || from.model != nil && from.model.root == nil && isGLTF(from.model.file)
	if s.unread = s.unread || from.missing; from.guessed && s.unread {
		n.uncertainty = unknownPlace
	} else if from.missing && (from.model == nil || isGLTF(from.model.file)) {
		n.uncertainty = unknownKind
	}
	s.root = false
	for _, child := range from.children {
		c := g.node(child, s)
		if c == nil {
			continue
		}
		if n.role == body && c.role == prefab && isModel(child.scene) && !collectionName.MatchString(n.bare) {
			c.role = shape // The model that the body shows.
		}
		n.children = append(n.children, c)
	}
	if inside && len(n.children) == 0 && !declaresKind(n.properties) && !from.missing {
		return nil
	}
	if from.imported == nil || from.values["transform"] != nil || from.values["position"] != nil {
		n.local = g.transform(from)
	}
	return n
}

// bareNode has a node's names and properties, laid over those that it has in its model.
func (g *godotReader) bareNode(from *godotNode) *node {
	n := &node{bare: trimImportHint(copyDigits.ReplaceAllString(from.name, "$1"))}
	if from.imported != nil {
		*n = *from.imported
		n.children = nil
	}
	n.name, n.pos, n.properties = from.name, from.pos, slices.Concat(n.properties, from.properties())
	if from.imported != nil && from.imported.name != "" {
		n.name = from.imported.name
	}
	// A region is cut from an atlas, whose name says nothing of the sprite.
	if from.assetName != "" && from.values["region_enabled"] != true {
		n.asset = from.assetName
	}
	if visible, given := from.values["visible"].(bool); given {
		n.hidden = !visible
	}
	n.detached = from.values["top_level"] == true || placelessKinds.MatchString(from.kind) && from.dimensions() == 0
	return n
}

// instanceRole makes an instance a group or one thing, and gives the maxOwner for the nodes below it.
func (g *godotReader) instanceRole(n *node, from *godotNode, maxOwner int) int {
	isGroup := from.isGroup(n.properties)
	if isGroup || from.isCollection() && from.model != nil && from.model.root == nil ||
		slices.ContainsFunc(from.contents, func(t *thing) bool { return declaresKind(t.properties) }) {
		g.expand(from, from.pos)
	}
	if isGroup {
		if shapeKinds.MatchString(from.kind) {
			n.role = shape
		}
		return maxOwner
	}
	if from.kind == "" || from.dimensions() != 0 {
		n.role, n.asset, n.assetFirst = prefab, stem(from.scene), true
		n.merged = unrelated(n.asset+" "+n.bare, from.contentNames())
		return min(maxOwner, from.owner)
	}
	return maxOwner
}

// ownRole gives a node that is no instance its role, by its kind.
func (g *godotReader) ownRole(n *node, from *godotNode) {
	const subtraction = 2.0
	switch dimensions := from.dimensions(); {
	case paintKinds.MatchString(from.kind):
		g.painted(n, from)
	case copyKinds.MatchString(from.kind):
		g.multiMesh(n, from)
	case shapeKinds.MatchString(from.kind):
		n.role = shape
	case strings.HasPrefix(from.kind, "CSG") && from.values["operation"] == subtraction:
		n.role = invisible
	case bodyKinds.MatchString(from.kind):
		n.role, n.solid = body, solidKinds.MatchString(from.kind)
	case markerKinds.MatchString(from.kind), groupKinds.MatchString(from.kind) && dimensions != 0 && len(from.children) == 0:
		n.role = marker
	case !groupKinds.MatchString(from.kind):
		n.role = invisible
		if effectKinds.MatchString(from.kind) || from.kind != "" && dimensions != 0 && !undrawnKinds.MatchString(from.kind) {
			n.omission, n.omitted = "particles, decals, text and other nodes without a mesh are left out, unless they have the property asset", 1
		}
	}
}
