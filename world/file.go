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
	Attributes []*Attribute `world:"attributes"`
	Actions    []*Action    `world:"actions"`
	Verbs      []*Verb      `world:"verbs"`
	Kinds      []*Kind      `world:"kinds"`
	Classes    []*Class     `world:"classes"`
	Goals      []*Goal      `world:"goals"`
	Instances  []*Instance  `world:"instances"`
	Relations  [][]Text     `world:"relations"`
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

// Action declares an action. Gives names the class, with the action's default
// service, that everything which affords the action inherits.
type Action struct {
	Name  Text `world:",key"`
	Gives Text `world:"gives"`
}

// Class describes what its instances have in common.
type Class struct {
	Name       Text       `world:",key"`
	Is         []Text     `world:"is"`
	Asset      Text       `world:"asset"`
	Model      Text       `world:"model"`
	Concept    Text       `world:"concept"`
	Ancestry   []Text     `world:"ancestry"`
	Affords    []Choice   `world:"affords,list"`
	Goals      []Choice   `world:"goals,list"`
	Can        []Text     `world:"can"`
	Speed      Text       `world:"speed"`
	Attributes []Entry    `world:"attributes,list"`
	Inventory  []Entry    `world:"inventory"`
	Exposed    Text       `world:"exposed"`
	Passable   Text       `world:"passable"`
	Supports   *Support   `world:"supports"`
	Services   []*Service `world:"services"`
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

// Service is something that a class offers.
type Service struct {
	Name    Text      `world:",key"`
	Action  Text      `world:"action"`
	With    Text      `world:"with"`
	When    Text      `world:"when"`
	Demands []*Demand `world:"demands"`
	Takes   Text      `world:"takes"`
	Cost    Text      `world:"cost"`
	Reach   Text      `world:"reach"`
	Slots   Text      `world:"slots"`
	Lasts   Text      `world:"lasts"`
	While   Text      `world:"while"`
	During  []*Effect `world:"during"`
	Every   Text      `world:"every"`
	Per     Text      `world:"per"`
	Do      []*Effect `world:"do"`
}

// Demand is what a service needs to be at hand.
type Demand struct {
	Pos      Pos  `world:",pos"`
	Class    Text `world:"class"`
	Quantity Text `world:"quantity"`
	From     Text `world:"from"`
	Fate     Text `world:"fate"`
}

// Effect is one change that a service makes. Assign is the form that is
// written as a bare line, such as `actor.thirst -= 60`.
type Effect struct {
	Pos      Pos  `world:",pos"`
	Assign   Text `world:",short"`
	Move     Text `world:"move"`
	Supply   Text `world:"supply"`
	Create   Text `world:"create"`
	Destroy  Text `world:"destroy"`
	Quantity Text `world:"quantity"`
	To       Text `world:"to"`
}

// Goal is a condition that agents bring about. For gives names to instances of
// classes, and makes one goal for each match. Gives names a class, with the
// needs and abilities that the goal calls for, which its pursuers inherit.
type Goal struct {
	Name     Text    `world:",key"`
	Gives    Text    `world:"gives"`
	For      []Entry `world:"for"`
	When     Text    `world:"when"`
	Want     Text    `world:"want"`
	Priority Text    `world:"priority"`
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
	At         []Text   `world:"at"`
	Joins      []Text   `world:"joins"`
	Attributes []Entry  `world:"attributes,list"`
	Inventory  []Entry  `world:"inventory"`
}

// Unbaked reports whether the class still needs suggestions to be complete.
func (c *Class) Unbaked() bool {
	return c.Asset.IsSet() || c.Concept.IsSet() && len(c.Ancestry) == 0
}

// Unbaked reports whether the instance still needs a class made for it.
func (i *Instance) Unbaked() bool {
	return i.Asset.IsSet() || i.Concept.IsSet() || len(i.Affords)+len(i.Goals) > 0
}
