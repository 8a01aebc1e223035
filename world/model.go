package world

// Model says how an asset is drawn. It changes nothing that happens in a world.
type Model struct {
	Name Text `world:",key"`
	// The path of its glTF, GLB or OBJ file. Default: the file that is named as the asset is.
	File Text `world:"file"`
	// Metres to one of the file's units.
	Scale Text `world:"scale"`
	// Further factors along the file's x, y and z, as for a wall that is made thinner.
	Stretch []Text `world:"stretch"`
	// The point of the file, in its own units and axes, that stands at an instance's position. Default its origin.
	Pivot []Text `world:"pivot"`
	// Degrees about the up axis that make it face along the file's z.
	Turn Text `world:"turn"`
	// Its width, height and depth in metres, as it is drawn. A box of this size stands in for a missing file. An instance
	// with an extent is stretched from this size to that.
	Size []Text `world:"size"`
	// True if the asset has no model yet, and is drawn as a marked box.
	Placeholder Text `world:"placeholder"`
	// The file's animation clips, by the action, the action's animation, idle or walk. The clip none plays nothing.
	Clips []Entry `world:"clips"`
}
