package sim

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/internal/base/lists"
)

// Modifiers has the changes to attributes that hold only during uses.
type Modifiers struct {
	sim     *Sim
	stacks  map[modifierKey][]*Modifier // Those by =, in the order that they began.
	bonuses state.Component[[]bonuses]
}

// Modifier is a change that holds only during a use.
type Modifier struct {
	Who       state.Handle
	Attribute *model.Attribute
	added     bool
	// undo is the value to go back to after =, or the amount of a +=.
	undo model.Value
}

type modifierKey struct {
	who       state.Handle
	attribute *model.Attribute
}

// bonuses is the += modifiers on one attribute: how many there are, and how much of
// their sum its range has cut off.
type bonuses struct {
	attribute *model.Attribute
	count     int
	excess    model.Value
}

// ApplyAll applies all that holds during a use.
func (md *Modifiers) ApplyAll(u *Use) error {
	state.Assign(md.sim.Undo, &u.Modifiers, nil)
	return md.sim.Effects.apply(u.Act.Service.During, EffectContext{Service: u.Act.Service, Env: u.Env(), use: u})
}

// apply is an assignment that is undone when the use ends.
func (md *Modifiers) apply(u *Use, who state.Handle, e *model.Effect, v model.Value) error {
	s := md.sim
	key := modifierKey{who, e.Attribute}
	old := s.ValuePointer(who, e.Attribute, nil)
	if old == nil {
		return s.Effects.assignTo(who, e, v) // It says why not.
	}
	o := &Modifier{who, e.Attribute, e.Has(model.Adds), *old}
	if u.Modifiers = append(u.Modifiers, o); o.added {
		o.undo = v
		md.addBonus(key, v, 1)
	} else {
		s.Store.Set(who, e.Attribute, v)
		md.setStack(key, append(slices.Clip(md.stacks[key]), o))
	}
	return nil
}

// bonusesOn finds an existing instance's. They are good until it gets others.
func (md *Modifiers) bonusesOn(who state.Handle, a *model.Attribute) *bonuses {
	list := md.bonuses.Edit(who)
	i := slices.IndexFunc(*list, func(b bonuses) bool { return b.attribute == a })
	if i < 0 {
		i, *list = len(*list), append(*list, bonuses{attribute: a})
	}
	return &(*list)[i]
}

func (md *Modifiers) addBonus(key modifierKey, amount model.Value, count int) {
	s := md.sim
	if !s.Exists(key.who) {
		return
	}
	b := md.bonusesOn(key.who, key.attribute)
	if s.Undo.InTransaction() {
		old := *b
		s.Undo.OnUndo(func() { *md.bonusesOn(key.who, key.attribute) = old })
	}
	b.count += count
	if now := s.ValuePointer(key.who, key.attribute, nil); now != nil {
		sum := min(max(*now+b.excess+amount, -2*model.Limit), 2*model.Limit)
		b.excess = (sum - key.attribute.Clamp(sum)) * model.Bool(b.count > 0)
		s.Store.Set(key.who, key.attribute, sum)
	}
}

// setStack keeps the = modifiers on one attribute, in the order that they began.
func (md *Modifiers) setStack(key modifierKey, list []*Modifier) {
	old := md.stacks[key]
	store := func(list []*Modifier) {
		if md.stacks[key] = list; len(list) == 0 {
			delete(md.stacks, key)
		}
	}
	store(list)
	md.sim.Undo.OnUndo(func() { store(old) })
}

func (md *Modifiers) remove(o *Modifier) {
	s := md.sim
	key := modifierKey{o.Who, o.Attribute}
	if o.added {
		md.addBonus(key, -o.undo, -1)
		return
	}
	list := md.stacks[key]
	md.setStack(key, lists.Without(list, o))
	// Under a later modifier the value stays, and that one goes further back.
	if i := slices.Index(list, o); i+1 < len(list) {
		state.Assign(s.Undo, &list[i+1].undo, o.undo)
	} else if s.Exists(o.Who) && s.ValuePointer(o.Who, o.Attribute, nil) != nil {
		s.Store.Set(o.Who, o.Attribute, o.undo)
	}
}

// RemoveAll takes back all that holds during a use.
func (md *Modifiers) RemoveAll(u *Use) {
	for _, o := range slices.Backward(u.Modifiers) {
		md.remove(o)
	}
}
