package sim

import "github.com/kbd/kbd/engine/internal/model"

// The types of this file are the format of a save, and have to stay readable.
// Rules appear by name and instances by age, never by a number that depends on
// how they were compiled or laid out.

// Ref is an instance's age, 0 for none or one that is gone, and -1 for the
// default space.
type Ref int64

// Saved is all of a State.
type Saved struct {
	Now       model.Ticks  `json:"tick"`
	Revision  uint64       `json:"revision"`
	Serial    int64        `json:"serial"`
	LevelAge  int64        `json:"level_age"`
	Groups    []string     `json:"groups,omitzero"`
	Random    uint64       `json:"random"`
	Sequence  int64        `json:"sequence"`
	Things    []savedThing `json:"things,omitzero"`
	Outside   []savedStack `json:"outside,omitempty"`
	Gone      []string     `json:"gone,omitempty"`
	Relations []string     `json:"relations,omitempty"`
	Facts     []savedFact  `json:"facts,omitempty"`
	Jobs      []savedJob   `json:"jobs,omitempty"`
	Uses      []savedUse   `json:"uses,omitempty"`
	Deferred  []savedDeferred `json:"deferred,omitempty"`
	Watches   []savedWatch `json:"watches,omitempty"`
	Systems   any          `json:"behaviours,omitempty"` // A pointer to the systems' sections.
	Reported  [][2]string  `json:"reported,omitempty"`

	Delegation savedDelegation `json:"delegation,omitzero"`
}

type savedThing struct {
	Age        Ref          `json:"age"`
	ID         string       `json:"id,omitempty"`
	Class      string       `json:"class"`
	In         Ref          `json:"in"`
	Into       string       `json:"into,omitempty"`
	Part       bool         `json:"part,omitempty"`
	At         model.Point  `json:"at,omitzero"`
	Rotation   model.Point  `json:"rotation,omitzero"`
	Offset     model.Point  `json:"offset,omitzero"`
	Attributes Values       `json:"attributes,omitempty"`
	Stock      []savedStack `json:"stock,omitempty"`
	Joins      []Ref        `json:"joins,omitempty"`
	Active     []savedAuto  `json:"active,omitempty"`
	Claimant   Ref          `json:"claimant,omitempty"`
	Claims     []savedClaim `json:"claims,omitempty"`
	Holds      []Ref        `json:"holds_claims_on,omitempty"`
}

// Values has each attribute's name and then its value, as a world file writes it.
type Values []string

type savedStack struct {
	Class string     `json:"class"`
	Runs  [][2]int64 `json:"runs"`
}

type savedAuto struct {
	Service string      `json:"service"`
	Due     model.Ticks `json:"due"`
	Since   model.Ticks `json:"since"`
}

type savedClaim struct {
	Service string `json:"service"`
	Actor   Ref    `json:"actor"`
}

type savedFact struct {
	Source   Ref    `json:"source"`
	Relation string `json:"relation"`
	Target   Ref    `json:"target"`
}

// SavedAction is a Deed.
type SavedAction struct {
	Service string `json:"service"`
	Action  string `json:"action,omitempty"`
	Target  string `json:"target"`
	Tool    string `json:"tool,omitempty"`
}

type savedAct struct {
	Ref   SavedAction `json:"deed"`
	Actor  Ref       `json:"actor,omitempty"`
	Target Ref       `json:"target,omitempty"`
	Tool   Ref       `json:"tool,omitempty"`
	Side   Ref       `json:"side,omitempty"`
}

type savedTimer struct {
	Due      model.Ticks `json:"due"`
	Sequence int64       `json:"sequence"`
}

type savedJob struct {
	savedAct
	Legs []savedLeg `json:"legs,omitempty"`
	Done savedTimer `json:"done,omitzero"`
}

type savedLeg struct {
	// Door is set for a leg that ends in one, and DoorGone if that has been removed.
	Door     Ref         `json:"door,omitempty"`
	DoorGone bool        `json:"door_gone,omitempty"`
	Space    Ref         `json:"space"`
	To       model.Point `json:"to"`
}

type savedUse struct {
	savedAct
	Since    model.Ticks    `json:"since"`
	Modifiers []savedModifier `json:"overlays,omitempty"`
	Repeats  savedTimer     `json:"repeats,omitzero"`
	Ends     savedTimer     `json:"ends,omitzero"`
}

type savedModifier struct {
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

type savedDeferred struct {
	savedTimer
	Service string `json:"service,omitempty"`
	// It has the Action of a reaction, or the index of an Effect among the service's.
	Action   string      `json:"action,omitempty"`
	Effect   int         `json:"effect,omitempty"`
	Roles    []Ref       `json:"roles"`
	At       model.Point `json:"at"`
	Strength model.Value `json:"strength,omitempty"`
	Since    model.Ticks `json:"since"`
}

type savedWatch struct {
	Attribute string         `json:"attribute"`
	Who       Ref            `json:"who,omitempty"`
	Class     string         `json:"class,omitempty"`
	Told      map[Ref]string `json:"told"`
}
