// Package world holds world files as Go values.
//
// To read one, call [Load], or [Parse] for text that has no folder. Both
// resolve includes and report every mistake of form as [Problems], each with
// its file, line and column. What the names and expressions mean is checked by
// package engine. [Std] is the generic library, and [File.Marshal] writes a
// file out again.
package world

// Version is the value of the kbd key that this release reads and writes.
const Version = 1

// Text is a scalar as it was written: a name, a value or an expression. It is
// given its type by what reads it, so `on` stays a word and `007` an id. The
// zero Text is an absent key.
type Text struct {
	Value string
	Pos   Pos
}

// IsSet reports whether the text was given.
func (t Text) IsSet() bool { return t.Value != "" }

// File is a world file together with all that it includes. Lists keep the
// order in which they were written, included files first.
type File struct {
	Pos        Pos          `world:",pos"`
	Version    Text         `world:"kbd"`
	Include    []Text       `world:"include"` // Empty once resolved.
	Tick       Text         `world:"tick"`
	Up         Text         `world:"up"`
	Units      []*Unit      `world:"units"`
	Attributes []*Attribute `world:"attributes"`
	Actions    []*Action    `world:"actions"`
	Verbs      []*Verb      `world:"verbs"`
	Kinds      []*Kind      `world:"kinds"`
	Materials  []*Class     `world:"materials"`
	Categories []*Class     `world:"categories"`
	Classes    []*Class     `world:"classes"`
	Families   []*Family    `world:"families"`
	Predicates []Entry      `world:"predicates"`
	Goals      []*Goal      `world:"goals"`

	Processes      []*Process       `world:"processes"`
	ContextEvents  []*ContextEvent  `world:"context_events"`
	MacroOperators []*MacroOperator `world:"macro_operators"`
	Causality      *Causality       `world:"causality"`
	Scenario       *Scenario        `world:"scenario"`

	Instances []*Instance `world:"instances"`
	Relations [][]Text    `world:"relations"`
}

// Attribute declares a number, a boolean or one of several states.
type Attribute struct {
	Name    Text   `world:",key"`
	Min     Text   `world:"min"`
	Max     Text   `world:"max"`
	Unit    Text   `world:"unit"`
	States  []Text `world:"states"`
	Default Text   `world:"default"`
}

// Unit adds a unit. Size, or Is, is how much one of it is, such as `6.35 kg`, or
// the word base for the first unit of a new category. Zero is where its scale
// starts, for one like °F.
type Unit struct {
	Name Text `world:",key"`
	Size Text `world:",short"`
	Is   Text `world:"is"`
	Zero Text `world:"zero"`
}

// Action declares an action. It counts as each of the actions that it Is. Gives
// names the class, with the action's default service, that everything which
// affords the action inherits.
type Action struct {
	Name      Text   `world:",key"`
	Is        []Text `world:"is"`
	Gives     Text   `world:"gives"`
	Animation Text   `world:"animation"`
	Sound     Text   `world:"sound"`
}

// Class describes what its instances have in common. Materials and categories
// are written in the same way; a category has For.
type Class struct {
	Name        Text         `world:",key"`
	For         *Match       `world:"for"`
	Is          []Text       `world:"is"`
	Asset       Text         `world:"asset"`
	Model       Text         `world:"model"`
	Animation   Text         `world:"animation"`
	Sound       Text         `world:"sound"`
	Concept     Text         `world:"concept"`
	Ancestry    []Text       `world:"ancestry"`
	Affords     []Choice     `world:"affords,list"`
	Goals       []Choice     `world:"goals,list"`
	Can         []Text       `world:"can"`
	Speed       Text         `world:"speed"`
	Range       Text         `world:"range"`
	Sight       Text         `world:"sight"`
	Respects    Text         `world:"respects"`
	Abstract    Text         `world:"abstract"`
	Stacks      Text         `world:"stacks"`
	Material    Text         `world:"material"`
	Layers      []Text       `world:"layers"`
	Unit        Text         `world:"unit"`
	Ingredients []Entry      `world:"ingredients"`
	Attributes  []Entry      `world:"attributes,list"`
	Derived     []Entry      `world:"derived"`
	Landmarks   []Entry      `world:"landmarks"`
	Parts       []Entry      `world:"parts"`
	Inventory   []Entry      `world:"inventory"`
	Capacity    Text         `world:"capacity"`
	Inventories []*Inventory `world:"inventories"`
	Exposed     Text         `world:"exposed"`
	Passable    Text         `world:"passable"`
	Extent      []Text       `world:"extent"`
	Admits      Text         `world:"admits"`
	Supports    *Support     `world:"supports"`
	Services    []*Service   `world:"services"`
}

// Match says which classes a category takes in: those that descend from all of
// Is, list all the attributes of Has, and are made of Material.
type Match struct {
	Pos      Pos    `world:",pos"`
	Is       []Text `world:"is"`
	Has      []Text `world:"has"`
	Material Text   `world:"material"`
}

// Inventory is a named place in a holder, such as a hand or a pocket.
type Inventory struct {
	Name     Text `world:",key"`
	Capacity Text `world:"capacity"`
	Class    Text `world:"class"`
}

// Family is all the instances of Class for which When holds at the moment.
type Family struct {
	Name  Text `world:",key"`
	Class Text `world:"class"`
	When  Text `world:"when"`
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

// Support makes a class a surface: an instance of Class that is placed at most
// Within metres to the side of it and at most Height above it rests on it.
type Support struct {
	Pos    Pos  `world:",pos"`
	Class  Text `world:"class"`
	Within Text `world:"within"`
	Height Text `world:"height"`
}

// Instance is one thing in a level.
type Instance struct {
	ID         Text     `world:",key"`
	Class      Text     `world:"class"`
	Asset      Text     `world:"asset"`
	Concept    Text     `world:"concept"`
	Affords    []Choice `world:"affords,list"`
	Goals      []Choice `world:"goals,list"`
	In         Text     `world:"in"`
	Into       Text     `world:"into"`
	PartOf     Text     `world:"part_of"`
	At         []Text   `world:"at"`
	Rotation   []Text   `world:"rotation"`
	Offset     []Text   `world:"offset"`
	Grid       *Grid    `world:"grid"`
	Scatter    *Scatter `world:"scatter"`
	Extent     []Text   `world:"extent"`
	Material   Text     `world:"material"`
	Layers     []Text   `world:"layers"`
	Joins      []Text   `world:"joins"`
	Attributes []Entry  `world:"attributes,list"`
	Inventory  []Entry  `world:"inventory"`
	// Services changes single keys of its class's services, or adds services.
	Services []*Service `world:"services"`
}

// Grid makes an entry place Count instances along x, y and z, Spacing apart.
type Grid struct {
	Pos     Pos    `world:",pos"`
	Count   []Text `world:"count"`
	Spacing []Text `world:"spacing"`
}

// Scatter makes an entry place Count instances at random within Radius.
type Scatter struct {
	Pos    Pos  `world:",pos"`
	Count  Text `world:"count"`
	Radius Text `world:"radius"`
}

// Unbaked reports whether the class still needs suggestions to be complete.
func (c *Class) Unbaked() bool {
	return c.Asset.IsSet() || c.Concept.IsSet() && len(c.Ancestry) == 0
}

// Unbaked reports whether the instance still needs a class made for it.
func (i *Instance) Unbaked() bool {
	return i.Asset.IsSet() || i.Concept.IsSet() || len(i.Affords)+len(i.Goals) > 0
}
