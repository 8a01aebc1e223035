package world

// Instance is one thing in a level.
type Instance struct {
	ID Text `world:",key"`
	// Its class. The class space is built in.
	Class Text `world:"class"`
	// The name of an asset, whose suggested behaviour it gets. It brings in std.
	Asset Text `world:"asset"`
	// The sense that its asset has, such as chair.n.01.
	Concept Text `world:"concept"`
	// Actions whose default behaviour it gets. A false strikes a suggested one.
	Affords []Choice `world:"affords,list"`
	// Goals that it pursues. A false strikes a suggested one.
	Goals []Choice `world:"goals,list"`
	// A space, or the instance that holds it. Default: the one default space.
	In Text `world:"in"`
	// Which of its holder's inventories it is in.
	Into Text `world:"into"`
	// The instance that it is a part of, in place of an unnamed part.
	PartOf Text `world:"part_of"`
	// Its x, y and z in metres. Default the origin. A held thing is where its holder is.
	At []Text `world:"at"`
	// Degrees about x, y and z. With none, it faces along z where y is up, and along -y where z is. It is kept for the
	// game; of the rules, only a solid extent heeds it, and turns about the axis that points up.
	Rotation []Text `world:"rotation"`
	// Where it sits in or on its holder, as x, y and z. It is kept for the game; of the rules, only processes,
	// macro-operators and shift heed it.
	Offset []Text `world:"offset"`
	// Places many, in rows that start from at. They get generated ids.
	Grid *Grid `world:"grid"`
	// Places many around at, by the world's seed. They get generated ids.
	Scatter *Scatter `world:"scatter"`
	// The size in x, y and z of a box around it, in place of its class's. This, like solid, makes a class for the one
	// instance, so where many things are of one size, give the extent to their class.
	Extent []Text `world:"extent"`
	// The asset that is tiled over its extent, as a room's floor or a street's paving. It is kept for drawing.
	Floor Text `world:"floor"`
	// Whether its extent blocks walking, in place of what its class says.
	Solid Text `world:"solid"`
	// What it is made of, in place of its class's material.
	Material Text `world:"material"`
	// The materials that lie over its own, in place of its class's.
	Layers []Text `world:"layers"`
	// The two spaces that it lies between. It can be used from either, and never moves.
	Joins []Text `world:"joins"`
	// Starting values, laid over its class's.
	Attributes []Entry `world:"attributes,list"`
	// How many of which class it starts with, laid over its class's.
	Inventory []Entry `world:"inventory"`
	// Changes single keys of its class's services, as in {sell: {cost: 3}}, or adds services.
	Services []*Service `world:"services"`
}

// Grid makes an entry place Count instances along x, y and z, Spacing apart.
type Grid struct {
	Pos Pos `world:",pos"`
	// How many there are along x, y and z.
	Count []Text `world:"count"`
	// How far apart they are along x, y and z.
	Spacing []Text `world:"spacing"`
}

// Scatter makes an entry place Count instances at random within Radius.
type Scatter struct {
	Pos Pos `world:",pos"`
	// How many there are.
	Count Text `world:"count"`
	// How far they lie at most.
	Radius Text `world:"radius"`
}

// Unbaked reports whether the instance still needs a class made for it.
func (i *Instance) Unbaked() bool {
	return i.Asset.IsSet() || i.Concept.IsSet() || len(i.Affords)+len(i.Goals) > 0
}
