// Package savefile has the kernel's part of the format of a save, which later releases have to read.
package savefile

import (
	"github.com/kbd/kbd/engine/internal/model"
)

// The types of this file are the format of a save, and have to stay readable.
// Rules appear by name and instances by age, never by a number that depends on
// how they were compiled or laid out.

// Ref is an instance's age, 0 for none or one that is gone, and -1 for the
// default space.
type Ref int64

// State is all of a State.
type State struct {
	Now       model.Ticks `json:"tick"`
	Revision  uint64      `json:"revision"`
	Serial    int64       `json:"serial"`
	LevelAge  int64       `json:"level_age"`
	Groups    []string    `json:"groups,omitzero"`
	Random    uint64      `json:"random"`
	Sequence  int64       `json:"sequence"`
	Things    []Thing     `json:"things,omitzero"`
	Outside   []Stack     `json:"outside,omitempty"`
	Gone      []string    `json:"gone,omitempty"`
	RunOut    []string    `json:"run_out,omitempty"` // The classes of which there were things, and are none.
	Relations []string    `json:"relations,omitempty"`
	Facts     []Fact      `json:"facts,omitempty"`
	Jobs      []Job       `json:"jobs,omitempty"`
	Uses      []Use       `json:"uses,omitempty"`
	Holds     []Hold      `json:"holds,omitempty"`
	Deferred  []Deferred  `json:"deferred,omitempty"`
	Watches   []Watch     `json:"watches,omitempty"`
	Systems   any         `json:"behaviours,omitempty"` // A pointer to the systems' sections.
	Reported  [][2]string `json:"reported,omitempty"`

	Delegation Delegation `json:"delegation,omitzero"`
}

// Thing is one instance.
type Thing struct {
	Age        Ref             `json:"age"`
	ID         string          `json:"id,omitempty"`
	Class      string          `json:"class"`
	In         Ref             `json:"in"`
	Into       string          `json:"into,omitempty"`
	Part       bool            `json:"part,omitempty"`
	At         model.Point     `json:"at,omitzero"`
	Rotation   model.Point     `json:"rotation,omitzero"`
	Offset     model.Point     `json:"offset,omitzero"`
	Attributes Values          `json:"attributes,omitempty"`
	Stock      []Stack         `json:"stock,omitempty"`
	Joins      []Ref           `json:"joins,omitempty"`
	Active     []Automatic     `json:"active,omitempty"`
	Claimant   Ref             `json:"claimant,omitempty"`
	Claims     []Claim         `json:"claims,omitempty"`
	Holds      []Ref           `json:"holds_claims_on,omitempty"`
	Amounts    []AmountClaim   `json:"claimed_amounts,omitempty"`
	Related    []RelationValue `json:"related,omitempty"`
	Memories   []Memory        `json:"memories,omitempty"`
}

// Values has each attribute's name and then its value, as a world file writes it.
type Values []string

// Stack is the stock of one class. Each run is a first age and a count.
type Stack struct {
	Class string     `json:"class"`
	Runs  [][2]int64 `json:"runs"`
}

// Automatic is an automatic service that is active for an instance.
type Automatic struct {
	Service string      `json:"service"`
	Due     model.Ticks `json:"due"`
	Since   model.Ticks `json:"since"`
}

// Claim is an agent's claim on a slot of a service.
type Claim struct {
	Service string `json:"service"`
	Actor   Ref    `json:"actor"`
}

// AmountClaim is an agent's claim on some of the alike things in a holder.
type AmountClaim struct {
	Holder Ref    `json:"holder"`
	Class  string `json:"class"`
	Grains int64  `json:"grains"`
}

// Fact is a relation between two instances.
type Fact struct {
	Source   Ref    `json:"source"`
	Relation string `json:"relation"`
	Target   Ref    `json:"target"`
}

// RelationValue is an instance's value for another.
type RelationValue struct {
	Relation string      `json:"relation"`
	Target   Ref         `json:"target"`
	Value    model.Value `json:"value"`
	Until    model.Ticks `json:"until,omitempty"`
}

// Memory is an incident that a character knows of.
type Memory struct {
	Incident string      `json:"incident"`
	Doer     Ref         `json:"doer"`
	Target   Ref         `json:"target,omitempty"`
	Seen     bool        `json:"seen,omitempty"`
	Until    model.Ticks `json:"until"`
}

// ActionRef is the saved form of a state.ActionRef.
type ActionRef struct {
	Service string `json:"service"`
	Action  string `json:"action,omitempty"`
	Target  string `json:"target"`
	Tool    string `json:"tool,omitempty"`
}

// Act is an actor's use of a service.
type Act struct {
	Ref    ActionRef    `json:"deed"`
	Actor  Ref          `json:"actor,omitempty"`
	Target Ref          `json:"target,omitempty"`
	Tool   Ref          `json:"tool,omitempty"`
	Side   Ref          `json:"side,omitempty"`
	From   *model.Point `json:"from,omitempty"`
	Pace   model.Value  `json:"pace,omitempty"`
}

// Distance is how near to a thing a walk ends or, with Far, how far from it.
type Distance struct {
	Thing  Ref         `json:"thing"`
	Metres model.Value `json:"metres"`
	Far    bool        `json:"far,omitempty"`
}

// Timer is when something falls due, and its place among the timers that were set.
type Timer struct {
	Due      model.Ticks `json:"due"`
	Sequence int64       `json:"sequence"`
}

// Job is an act under way: it has Legs left to walk, or a timer for when it is Done.
type Job struct {
	Act
	Legs []Leg `json:"legs,omitempty"`
	Done Timer `json:"done,omitzero"`
}

// Leg is a straight part of a walk.
type Leg struct {
	// Door is set for a leg that ends in one, and DoorGone if that has been removed.
	Door     Ref         `json:"door,omitempty"`
	DoorGone bool        `json:"door_gone,omitempty"`
	Space    Ref         `json:"space"`
	To       model.Point `json:"to"`
}

// Use is a lasting service that is in use.
type Use struct {
	Act
	Since     model.Ticks `json:"since"`
	Modifiers []Modifier  `json:"overlays,omitempty"`
	Repeats   Timer       `json:"repeats,omitzero"`
	Ends      Timer       `json:"ends,omitzero"`
}

// Hold is an owner who is held by an actor's job or use.
type Hold struct {
	Actor    Ref         `json:"actor"`
	Owner    Ref         `json:"owner"`
	Priority model.Value `json:"priority"`
}

// Modifier is a change to an attribute that holds during a use.
type Modifier struct {
	Who       Ref    `json:"who"`
	Attribute string `json:"attribute"`
	// Added is the amount that += added. Otherwise Before is the value to go back
	// to, and Rank the overlay's place among those on the attribute.
	Added model.Value `json:"added,omitempty"`
	// Excess is how much of all that is added to the attribute its range cuts off.
	Excess model.Value `json:"excess,omitempty"`
	Before string      `json:"before,omitempty"`
	Rank   int         `json:"rank,omitempty"`
}

// Deferred is a delayed effect or a reaction that is waiting.
type Deferred struct {
	Timer
	Service string `json:"service,omitempty"`
	// It has the Action of a reaction, or the index of an Effect among the service's.
	Action   string      `json:"action,omitempty"`
	Effect   int         `json:"effect,omitempty"`
	Roles    []Ref       `json:"roles"`
	At       model.Point `json:"at"`
	Strength model.Value `json:"strength,omitempty"`
	Since    model.Ticks `json:"since"`
}

// Watch is the game's subscription to a number, with the values that it was last told.
type Watch struct {
	Attribute string         `json:"attribute"`
	Who       Ref            `json:"who,omitempty"`
	Class     string         `json:"class,omitempty"`
	Told      map[Ref]string `json:"told"`
}
