package world

// Class describes what its instances have in common. Materials and categories
// are written in the same way; a category has For.
type Class struct {
	Name Text `world:",key"`
	// Of a category: the classes that it takes in.
	For *Match `world:"for"`
	// Its parents, whose every other key it inherits. Its own attribute, stock or service replaces a parent's of the same
	// name. Parents that disagree are an error until the class gives its own; of their model, animation, sound and
	// concept, the first wins.
	Is []Text `world:"is"`
	// The name of an asset, whose suggested behaviour it gets. It brings in std.
	Asset Text `world:"asset"`
	// The game's name for a model, which comes with an instance's creation.
	Model Text `world:"model"`
	// The game's name for an animation, which comes with an instance's creation.
	Animation Text `world:"animation"`
	// The game's name for a sound, which comes with an instance's creation.
	Sound Text `world:"sound"`
	// The sense that its asset has, such as chair.n.01.
	Concept Text `world:"concept"`
	// Its concept and all above that. Baking writes it.
	Ancestry []Text `world:"ancestry"`
	// Actions whose default behaviour it gets. A false strikes a suggested one.
	Affords []Choice `world:"affords,list"`
	// The goals that it pursues, which make it an agent. A false strikes a suggested one.
	Goals []Choice `world:"goals,list"`
	// What it doesn't inherit: {affords: [open], goals: [fight]} leaves out its parents' services for those actions, and
	// those goals.
	Without *Without `world:"without"`
	// The actions that it can perform. Naming an action declares it.
	Can []Text `world:"can"`
	// A condition on self, without which it does nothing and pursues no goal. Default true.
	Able Text `world:"able"`
	// Metres a second when it walks. Default 1.4; with 0 it can't.
	Speed Text `world:"speed"`
	// How far from itself an agent looks, in metres: for a goal's matches, for any, all and count in a goal's when, and
	// for what a plan uses. It is a rule of your game, and isn't needed for speed. Default: no limit.
	Range Text `world:"range"`
	// Gives an agent beliefs, and says how many metres it sees. Default: it knows everything.
	Sight Text `world:"sight"`
	// How far it sees, for sees() and incidents. Default: its sight, or not at all.
	Vision *Sense `world:"vision"`
	// How far it hears, for hears() and incidents. Default: not at all.
	Hearing *Sense `world:"hearing"`
	// A condition on thing and actor. An agent doesn't use such a thing, or what is in it, except by a service that
	// changes what the condition reads.
	Avoids Text `world:"avoids"`
	// The relation from an owner to the property that an agent leaves alone, or nothing. In std, people respect owns.
	Respects Text `world:"respects"`
	// How many actors can use it at once, by the services that the class declares and by any others that have slots.
	Slots Text `world:"slots"`
	// True for what has no place, such as a guild. It can be used from anywhere. A group is such a thing with relations
	// to its members.
	Abstract Text `world:"abstract"`
	// False makes each one an instance from the start, where stock would be a count.
	Stacks Text `world:"stacks"`
	// What it is made of. It gets that material's attributes and services.
	Material Text `world:"material"`
	// The materials that lie over its own, innermost first. It gets their attributes and services: its own come first,
	// and then the outermost layer's.
	Layers []Text `world:"layers"`
	// Makes it a substance, which holders have an amount of, measured in this unit. A substance has no instances, and its
	// parents have the same unit.
	Unit Text `world:"unit"`
	// Of a mixture: substances with their shares, as in {herb: 1, water: 2}. All are measured in one category of unit,
	// such as volume.
	Ingredients []Entry `world:"ingredients"`
	// The attributes that it has, with their starting values, or a list of names for the defaults. A range, as in
	// {courage: 20..80}, gives each instance a value of its own, by the seed.
	Attributes []Entry `world:"attributes,list"`
	// Numbers, booleans and states that are formulas of self. They are worked out when they are read, and no effect can
	// change them.
	Derived []Entry `world:"derived"`
	// Comparisons of its attributes by <, <=, > or >=, by name. An event tells when one becomes true or false.
	Landmarks []Entry `world:"landmarks"`
	// Classes with counts. It starts with them, they go when it goes, and they can be reached even if it isn't exposed.
	// They aren't counted among what it holds.
	Parts []Entry `world:"parts"`
	// How many of which class it starts with.
	Inventory []Entry `world:"inventory"`
	// How many things it holds or, with a unit, how much of substances.
	Capacity Text `world:"capacity"`
	// Further places in which it holds things, by name. What is put in without into goes to the first that has room.
	Inventories []*Inventory `world:"inventories"`
	// When an actor can reach what it holds: a condition on self and actor. Default false.
	Exposed Text `world:"exposed"`
	// For what joins two spaces, or a door with an extent, when it lets an actor through. Default true.
	Passable Text `world:"passable"`
	// The size in x, y and z of a box around its position, in metres. What enters or leaves the box is reported, and at
	// the next tick sets off its services for the actions enter and leave.
	Extent []Text `world:"extent"`
	// True has its extent block walking and, from a height of 1.5 m, sight.
	Solid Text `world:"solid"`
	// When its extent lets actor in. A walker that is turned away stops there, and doesn't go round. Default true.
	Admits Text `world:"admits"`
	// Makes it a surface. What is placed just above comes to rest on it, and keeps that place as its offset.
	Supports *Support `world:"supports"`
	// What it offers, by name.
	Services []*Service `world:"services"`
	// Why kbd made the class: for an instance with an asset and choices of its own or, in a running world, for a spawn or for
	// changed goals. kbd writes it.
	MadeFor Text `world:"made_for,word"`

	// Suggested is set if kbd suggest --write wrote the class and nobody has edited its line since.
	// Its concept, affordances and goals are then suggestions, which a correction overrules.
	Suggested bool
}

// The values of a class's MadeFor.
const (
	MadeForInstance = "instance"
	MadeForSpawn    = "spawn"
	MadeForGoals    = "goals"
)

// Match says which classes a category takes in: those that descend from all of
// Is and none of Not, list all the attributes of Has, and are made of Material.
type Match struct {
	Pos Pos `world:",pos"`
	// Classes, from all of which a class has to descend.
	Is []Text `world:"is"`
	// Classes, from none of which it may descend. With this key, the classes named under is are themselves left out.
	Not []Text `world:"not"`
	// Attributes, all of which a class has to list.
	Has []Text `world:"has"`
	// What a class has to be made of.
	Material Text `world:"material"`
}

// Inventory is a named place in a holder, such as a hand or a pocket.
type Inventory struct {
	Name Text `world:",key"`
	// How many things it holds or, with a unit, how much of substances.
	Capacity Text `world:"capacity"`
	// The only class that it takes.
	Class Text `world:"class"`
}

// Family is all the instances of Class for which When holds at the moment.
type Family struct {
	Name Text `world:",key"`
	// The class of its members.
	Class Text `world:"class"`
	// The condition that a member, it, meets.
	When Text `world:"when"`
}

// Entry is a name with a value: an attribute's, a count of stock, or a class.
type Entry struct {
	Name  Text `world:",key"`
	Value Text `world:",short"`
}

// Choice adds an affordance or a goal, or strikes a suggested one.
type Choice struct {
	Name Text  `world:",key"`
	Keep *bool `world:",short"`
}

// Struck reports whether the choice takes its name away.
func (c Choice) Struck() bool { return c.Keep != nil && !*c.Keep }

// Without names what a class leaves out of all that it inherits. Baking writes it for what is struck or corrected.
type Without struct {
	// Actions whose inherited services it lacks.
	Affords []Text `world:"affords"`
	// Goals that it doesn't pursue.
	Goals []Text `world:"goals"`
}

// Support makes a class a surface: an instance of Class that is placed at most
// Within metres to the side of it and at most Height above it rests on it.
type Support struct {
	Pos Pos `world:",pos"`
	// What can rest on it.
	Class Text `world:"class"`
	// How far to the side that may be placed. Default 1 m.
	Within Text `world:"within"`
	// How far above it that may be placed. Default 1 m.
	Height Text `world:"height"`
}

// Unbaked reports whether the class still needs suggestions to be complete.
func (c *Class) Unbaked() bool {
	return c.Asset.IsSet() || c.Concept.IsSet() && len(c.Ancestry) == 0
}
