// Package model compiles a baked world file: names become small integers and
// pointers, inheritance is resolved, and expressions become typed trees.
//
// A [Model] never changes once [Compile] has returned it. The simulation runs
// it and the planner's grounding reads it, so the two can't disagree about what
// a service says.
package model

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/world"
)

// MaxInstances is how many instances a world holds. Stock doesn't count.
const MaxInstances = 2_000_000

// Model is a compiled world.
type Model struct {
	Tick time.Duration
	Day  Day
	Up   int // The axis that points up.

	Attributes Names[*Attribute]
	Classes    Names[*Class]
	Goals      Names[*Goal]
	Instances  Names[*Instance]
	Actions    Names[*Action]
	Families   Names[*Family]
	Units      Names[*Unit]
	States     Names[struct{}]
	Relations  Names[struct{}]

	ValuedRelations Names[*ValuedRelation]
	Incidents       Names[*Incident]
	// Perception has the longest range of each sense, among all classes.
	Perception [Senses]Value

	Processes      Names[*Process]
	ContextEvents  Names[*ContextEvent]
	Triggers       Names[[]*ContextEvent] // With the events that each can set off.
	MacroOperators []*MacroOperator
	Causality      Causality
	Scenario       *Scenario // Or nil.

	Space    *Class
	Services []*Service // In the order of the file.
	Facts    []Fact
	Values   []RelationValue
	// Named holds the ids that services and classes mention.
	Named map[string]bool
	// Rules is the file less its level: enough to compile the model again.
	Rules *world.File

	ownerless                      []*Service
	shared                         *sharedRules // Or nil.
	predicates                     map[string]world.Text
	inventoryNames, automaticNames []string
}

// Names numbers things in the order in which they were declared.
type Names[T any] struct {
	Names []string
	All   []T
	index map[string]int
}

// Index returns the number of the name, whose accents may be in either Unicode form.
func (n *Names[T]) Index(name string) (int, bool) {
	i, ok := n.index[name]
	if !ok && !norm.NFC.IsNormalString(name) {
		i, ok = n.index[norm.NFC.String(name)]
	}
	return i, ok
}

// Get returns what has the name, or the zero value.
func (n *Names[T]) Get(name string) (thing T) {
	if i, ok := n.Index(name); ok {
		return n.All[i]
	}
	return thing
}

// Find is Get that reports an unknown name.
func (n *Names[T]) Find(sort string, name world.Text, problems *world.Problems) T {
	if _, ok := n.Index(name.Value); !ok {
		problems.AddUnknown(sort, name, n.Names)
	}
	return n.Get(name.Value)
}

// add numbers the name, unless it has a number already.
func (n *Names[T]) add(name string, thing T) int {
	name = norm.NFC.String(name)
	if i, ok := n.index[name]; ok {
		return i
	}
	if n.index == nil {
		n.index = map[string]int{}
	}
	n.index[name] = len(n.All)
	n.Names, n.All = append(n.Names, name), append(n.All, thing)
	return len(n.All) - 1
}

// Attribute is a declared attribute. Every type has a range.
type Attribute struct {
	ID       int
	Name     string
	Type     Type
	Min, Max Value
	Default  Value
	Unit     *Unit
	Values   []Value // All that a state or a boolean can be.
	// Counts is true for one that stands for a service's times or after.
	Counts   bool
	Formulas []*Expr // By which classes derive it.
}

// Clamp keeps v in the attribute's range.
func (a *Attribute) Clamp(v Value) Value { return min(max(v, a.Min), a.Max) }

// Setting is an attribute with a value.
type Setting struct {
	Attribute *Attribute
	Value     Value
	// Spread is how far from Value a new instance's may be, by the seed.
	Spread Value
}

// Settings is sorted by attribute.
type Settings []Setting

// IsSpread reports whether instances that start with the settings may differ.
func (s Settings) IsSpread() bool {
	return slices.ContainsFunc(s, func(v Setting) bool { return v.Spread != 0 })
}

// Get returns the attribute's value, if it is listed.
func (s Settings) Get(a *Attribute) (Value, bool) {
	if i, ok := s.search(a); ok {
		return s[i].Value, true
	}
	return 0, false
}

// Find returns the attribute's setting, if it is listed.
func (s Settings) Find(a *Attribute) (Setting, bool) {
	if i, ok := s.search(a); ok {
		return s[i], true
	}
	return Setting{}, false
}

// With returns a copy in which the attribute has the value.
func (s Settings) With(a *Attribute, v Value) Settings {
	return s.with(Setting{Attribute: a, Value: v})
}

func (s Settings) with(v Setting) Settings {
	i, ok := s.search(v.Attribute)
	if s = slices.Clone(s); ok {
		s[i] = v
		return s
	}
	return slices.Insert(s, i, v)
}

func (s Settings) search(a *Attribute) (int, bool) {
	return slices.BinarySearchFunc(s, a.ID, func(s Setting, id int) int { return s.Attribute.ID - id })
}

// Stock is a count of a class, in its grains.
type Stock struct {
	Class *Class
	Count int64
}

// Action is something that actors do.
type Action struct {
	// CountsAs has the action itself and all its ancestors.
	CountsAs []int
	Cue
}

// Cue names what a game shows and plays. The engine only passes it on.
type Cue struct{ Model, Animation, Sound string }

// Family is the instances of a class for which a condition on It holds.
type Family struct {
	Class *Class
	When  *Expr
	decl  *world.Family
}

// Class is a class with all that it inherits.
type Class struct {
	ID int
	// Name is shared with its parent by a class that was made for one instance's
	// overrides. Model.Classes has a name for each that is its own.
	Name string
	// Base is set for a class that only changes the goals of that one, and shares its Name.
	Base *Class
	Cue
	Concept   string
	Ancestry  []string // Its concept and that one's ancestors.
	Lineage   []*Class // Itself, then every ancestor.
	Family    []*Class // Itself and every descendant.
	Materials []*Class // What it is made of and layered with, and their ancestors.

	// Unit is set for a substance. Grain is the amount that a count of 1 stands
	// for: 1 for things, and a millionth for substances.
	Unit        *Unit
	Grain       Value
	Ingredients []Stock // Each Count is a share, as a number.

	Attributes       Settings
	Derived          []Derivation
	Landmarks        []*Service
	Parts, Inventory []Stock
	// Inventories starts with the unnamed one, where stock lies.
	Inventories []Inventory
	Can         []int // Actions, with those that they count as.
	Able        *Expr // Nil if it always is.
	Speed       Value
	// Slots, unless it is 0, is how many actors can be in the slots of all its services together.
	Slots    int
	Abstract bool
	Exposed  *Expr
	Passable *Expr
	Extent   *Point
	Admits   *Expr
	Senses   [Senses]Sense
	Supports *Support
	Services []*Service
	Goals    []*Goal
	AgentConfig
	// Solid has the extent block walks, and IsDoor has it block those for whom it isn't passable.
	Solid, IsDoor bool

	// Stacks is true when stock of the class can be a mere count: its items never
	// hold anything, do nothing by themselves and are nobody's goal.
	Stacks bool
}

// Inventory is a place in a holder.
type Inventory struct {
	Name  string
	Class *Class // What it takes, or nil for anything.
	// Capacity counts things or, with a Unit, measures substances.
	Capacity Value
	Unit     *Unit
}

// Is reports whether c is the other class or descends from it.
func (c *Class) Is(other *Class) bool { return slices.Contains(c.Lineage, other) }

// Performs reports whether the class can set the service off.
func (c *Class) Performs(s *Service) bool { return slices.Contains(c.Can, s.Action) }

// Offers reports whether the class has the service.
func (c *Class) Offers(s *Service) bool { return slices.Contains(c.Services, s) }

// Amount is what a count of the class comes to.
func (c *Class) Amount(count int64) Value { return Value(count) * c.Grain }

// Support says what comes to rest on a surface when placed above it.
type Support struct {
	Class          *Class
	Within, Height Value
}

// Instance is where and how a thing starts.
type Instance struct {
	ID         string
	Class      *Class
	In         *Instance // Nil in the default space.
	At         Point
	Attributes Settings
	Inventory  []Stock
	*Layout
}

// Layout holds the fields that few instances use. The others share an empty one.
type Layout struct {
	Joins            []*Instance
	Rotation, Offset Point
	// Slot is an index in the holder's inventories, or PartSlot.
	Slot uint8
	// With a Count the entry stands for many, along each axis Spacing apart, or
	// scattered within Radius.
	Count   [3]int64
	Spacing Point
	Radius  Value
}

// PartSlot is where a part is in its whole.
const PartSlot = 255

// Copies is how many instances the entry places, or 0 for just the one with its id.
func (l *Layout) Copies() int64 { return l.Count[0] * l.Count[1] * l.Count[2] }

// Fact is a relation between two instances.
type Fact struct {
	Source, Target *Instance
	Relation       int
}

// Native gives an attribute's value as a float64, a bool or a string.
func (m *Model) Native(a *Attribute, v Value) any {
	switch a.Type {
	case Boolean:
		return v != 0
	case State:
		return m.States.Names[v]
	}
	return v.Float()
}

// Literal writes an attribute's value as an expression would.
func (m *Model) Literal(a *Attribute, v Value) string {
	if a.Type == Number {
		return v.String()
	}
	return fmt.Sprintf("%#v", m.Native(a, v))
}

// ForgetLevel lets go of the instances and relations that the world started
// with, which can be most of its memory. Those that rules name stay.
func (m *Model) ForgetLevel() {
	var kept Names[*Instance]
	for _, inst := range m.Instances.All {
		if m.Named[inst.ID] {
			kept.add(inst.ID, &Instance{ID: inst.ID, Class: inst.Class, Attributes: inst.Attributes})
		}
	}
	m.Instances, m.Facts, m.Values = kept, nil, nil
}

// These aliases let the other packages report mistakes in a file's terms without importing world.
type (
	// Text is a name or a value as it was written.
	Text = world.Text
	// Pos is where it was written.
	Pos = world.Pos
	// Problems collects mistakes.
	Problems = world.Problems
)
