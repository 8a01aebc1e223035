// Package analysis works out from the rules alone what they read and what they can change.
package analysis

import (
	"slices"
	"sync"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/internal/base/lists"
)

// MaxReactions is how long a chain of reactions a plan follows.
const MaxReactions = 2

// Abilities is what actors of one class can bring about or wait for, as far as
// the rules alone tell. The planner takes all else to be constant. It is worked out
// once, and then only read.
type Abilities struct {
	Model    *model.Model
	Class    *model.Class
	Services []*model.Service // Those that the actor can set off.
	Traits   []serviceTraits  // By service.
	Reach    model.Value      // The longest.

	Assigning [][]*EffectRule // By the attribute that they assign.
	Moving    [][]*EffectRule // By the class whose instances they move, create, transform or remove.
	Relating  []*EffectRule   // Those that make or end relations.
	Valuing   []*EffectRule   // Those that change the values of relations.
	Telling   []*EffectRule
	Shifting  []*EffectRule // Those that change a position within a space.

	// By attribute: whether a step changes it, whether it changes over time, and whether a rule reads it.
	Written, Drifts, Read []bool
	// Thresholds has, by attribute, the values at which some rule's comparison changes its result.
	Thresholds [][]model.Value
	// EndedByWalking lists the actor's attributes that change only during a use of
	// something that it has to walk away from.
	EndedByWalking []*model.Attribute
	// Postures lists the services that change one of those.
	Postures []*model.Service
	// NeedsPosture is set if any service does.
	NeedsPosture bool

	// By class: whether effects can move, remove and create its instances.
	Mobile, Destructible, Made []bool
	// Individual marks the classes whose instances must be followed one by one, not just counted.
	Individual []bool
	// Counted marks the classes of which some rule asks how many a holder has.
	Counted []bool
	// Unpredictable marks the classes that an Unplannable effect can move, create or remove.
	Unpredictable []bool
	// Forms lists, by class, the other classes that its instances can turn into.
	Forms [][]*model.Class
	// Fits lists, for a class that an each ranges over, the classes that are of it or made of it.
	Fits [][]*model.Class
	// ActorMoves and NamedMoves say whether effects can move or remove the actor, and
	// the instances that they name by id.
	ActorMoves bool
	NamedMoves map[string]bool
	// Inventories has the names that stowed asks about.
	Inventories []string

	// Potential gives what the actors could bring about if their class had every action under `can`.
	Potential func() *Abilities
}

// serviceTraits is what has been worked out about a service.
type serviceTraits struct {
	// ReadsPlace is set if it asks where its owner is, and so may want it put there.
	ReadsPlace bool
	// NeedsPosture is set if it asks for what a walk ends, such as being seated.
	NeedsPosture bool
}

// EffectRule is an effect with all that leads to it.
type EffectRule struct {
	*model.Effect
	Service *model.Service // What an actor sets off, or waits for, to bring it about.
	Timing  timing
	Path    []Branch

	// Own and OnActor are set if its subject is known to be the service's owner or the actor.
	// Subjects has the classes that its subject can be of.
	Own, OnActor bool
	Subjects     []*model.Class
	Objects      []*model.Class // What a relation is to.
}

// timing is when an effect happens, as a plan sees it.
type timing uint8

// The timings.
const (
	Instant     timing = iota // With the step, or with one firing of an automatic service.
	Gradual                   // Bit by bit, for as long as the actor waits.
	WhileActive               // For as long as an automatic service is active.
	Unplannable               // In some way that no plan can count on.
)

// Branch is an effect that holds others, and which of them are meant.
type Branch struct {
	*model.Effect
	Otherwise bool
}

// ruleContext is where effects stand in the rules.
type ruleContext struct {
	trigger, service *model.Service // They differ in a reaction.
	timing           timing
	path             []Branch
	classes          [model.Roles][]*model.Class
	own, actor       [model.Roles]bool
	reactions        int
}

// NewAbilities analyses the rules for actors of one class.
func NewAbilities(m *model.Model, class *model.Class) *Abilities {
	a := newAbilities(m, class, class.Performs)
	a.Potential = sync.OnceValue(func() *Abilities {
		return newAbilities(m, class, func(s *model.Service) bool { return !s.IsAutomatic() })
	})
	return a
}

func newAbilities(m *model.Model, class *model.Class, performs func(*model.Service) bool) *Abilities {
	attributes, classes := len(m.Attributes.All), len(m.Classes.All)
	byAttribute, byClass := func() []bool { return make([]bool, attributes) }, func() []bool { return make([]bool, classes) }
	a := &Abilities{
		Model: m, Class: class, NamedMoves: map[string]bool{}, Traits: make([]serviceTraits, len(m.Services)),
		Assigning: make([][]*EffectRule, attributes), Moving: make([][]*EffectRule, classes), Forms: make([][]*model.Class, classes), Fits: make([][]*model.Class, classes),
		Written: byAttribute(), Drifts: byAttribute(), Read: byAttribute(), Thresholds: make([][]model.Value, attributes),
		Mobile: byClass(), Destructible: byClass(), Made: byClass(), Individual: byClass(), Counted: byClass(), Unpredictable: byClass(),
	}
	changes := mayTransform(m, class)
	for _, s := range m.Services {
		switch {
		case performs(s) && (changes || !s.When.IsFalseFor(&[model.Roles]*model.Class{model.Actor: class})):
			a.Services, a.Reach = append(a.Services, s), max(a.Reach, s.Reach)
			a.noteService(a.contextOf(s, Instant))
		case s.IsAutomatic():
			a.noteService(a.contextOf(s, Instant))
		}
		if !s.IsAutomatic() && slices.Contains([]string{"enter", "leave"}, m.Actions.Names[s.Action]) {
			a.noteService(a.contextOf(s, Unplannable))
		}
	}
	a.noteCrossings()
	a.noteScenario()
	a.noteIncidents()
	for _, c := range m.Classes.All {
		a.noteReads(c.Exposed)
		a.noteReads(c.Passable)
	}
	a.finish()
	return a
}

func (a *Abilities) contextOf(s *model.Service, how timing) ruleContext {
	in := ruleContext{trigger: s, service: s, timing: how}
	in.classes[model.Self], in.own[model.Self] = s.Classes, true
	in.classes[model.Actor], in.actor[model.Actor] = []*model.Class{a.Class}, true
	if s.With != nil {
		in.classes[model.Tool] = s.With.Family
	}
	for n := range s.When.Nodes() {
		a.Traits[s.ID].ReadsPlace = a.Traits[s.ID].ReadsPlace || n.Op == model.OpHolder || n.Op == model.OpHolds && !n.Args[0].IsRole(model.Actor)
	}
	return in
}

func (a *Abilities) noteService(in ruleContext) {
	s := in.service
	a.noteReads(s.When)
	a.noteReads(s.While)
	a.noteReads(s.CostFormula)
	for _, d := range s.Demands {
		a.noteReads(d.Formula)
		a.noteReads(d.Where)
		if a.noteCounted(d.Class); d.Fate != model.Keep {
			// A transfer makes the same classes relevant as consuming does.
			a.noteEffects([]*model.Effect{{Kind: model.Discard, Portion: d.Portion}}, in)
		}
	}
	does, during := in, in
	if in.timing != Unplannable && s.Per > 0 {
		does.timing = Gradual
	}
	if in.timing != Unplannable && s.IsAutomatic() {
		during.timing = WhileActive
	}
	if in.reactions > 0 && s.Repeats() {
		does.timing = Unplannable
	}
	a.noteEffects(s.Do, does)
	a.noteEffects(s.During, during)
}

func (a *Abilities) noteEffects(effects []*model.Effect, in ruleContext) {
	for _, e := range effects {
		for _, x := range e.Exprs() {
			a.noteReads(x)
		}
		switch a.noteCounted(e.Class); {
		case e.Has(model.Performs):
			a.noteReaction(e, in)
		case e.Has(model.Nests):
			inner := in
			if e.Has(model.Loops) {
				role := e.Member
				inner.classes[role], inner.own[role], inner.actor[role] = a.fitting(e.Class), false, false
			}
			if e.Has(model.Delays) && in.timing == Gradual {
				inner.timing = Unplannable
			}
			inner.path = append(slices.Clip(in.path), Branch{e, false})
			a.noteEffects(e.Do, inner)
			inner.path = append(slices.Clip(in.path), Branch{e, true})
			a.noteEffects(e.Else, inner)
		case e.Has(model.Flows):
			a.noteFlow(e, in)
		case e.Has(model.Asks): // What the other then does is not the actor's doing.
		case e.Has(model.Raises):
			for _, event := range a.Model.Triggers.All[e.Index] {
				a.noteContextEvent(event, in)
			}
		default:
			a.noteEffect(e, in)
		}
	}
}

// noteReaction notes the effects of a reaction as effects of the service that sets it off.
func (a *Abilities) noteReaction(e *model.Effect, in ruleContext) {
	if in.reactions > 2*MaxReactions {
		return
	}
	for _, s := range a.Model.Services {
		if !a.ReactsTo(s, e) {
			continue
		}
		inner := ruleContext{trigger: in.trigger, service: s, timing: in.timing, reactions: in.reactions + 1}
		if inner.reactions > MaxReactions || in.timing != Instant {
			inner.timing = Unplannable
		}
		inner.classes[model.Self], inner.classes[model.Actor] = s.Classes, a.classesOf(e.Who, in)
		for role, x := range [...]*model.Expr{model.Self: e.To, model.Actor: e.Who} {
			if x.Op == model.OpRole {
				inner.own[role], inner.actor[role] = in.own[x.Value], in.actor[x.Value]
			}
		}
		a.noteService(inner)
	}
}

// ReactsTo reports whether a reaction can set the service off.
func (a *Abilities) ReactsTo(s *model.Service, reaction *model.Effect) bool {
	return s.With == nil && slices.Contains(a.Model.Actions.All[reaction.Index].CountsAs, s.Action)
}

func (a *Abilities) noteCounted(class *model.Class) {
	if class != nil {
		a.Counted[class.ID] = true
		for _, in := range class.Ingredients {
			a.Counted[in.Class.ID] = true
		}
	}
}

func (a *Abilities) noteReads(e *model.Expr) {
	if e == nil {
		return
	}
	for n := range e.Nodes() {
		switch {
		case n.Op.Has(model.ReadsAttribute):
			a.noteRead(n.Attribute)
		case n.Op.Has(model.Quantifies):
			mark(a.Individual, n.Class.Family)
		case n.Op.Has(model.Counts):
			a.Counted[n.Class.ID] = true
		case n.Op == model.OpStowed:
			a.Inventories = lists.AppendNew(a.Inventories, n.Name)
		}
		if !n.Op.IsComparison() {
			continue
		}
		for i, side := range n.Args {
			if other := n.Args[1-i]; side.Op == model.OpAttribute && other.Op == model.OpConstant {
				a.noteThresholds(side.Attribute, n.Op, other.Value, i == 1)
			}
		}
	}
}

func (a *Abilities) noteRead(attribute *model.Attribute) {
	if !a.Read[attribute.ID] {
		a.Read[attribute.ID] = true
		for _, formula := range attribute.Formulas {
			a.noteReads(formula)
		}
	}
}

func (a *Abilities) noteThresholds(attribute *model.Attribute, op model.Op, c model.Value, second bool) {
	at := func(x model.Value) (v model.Value) {
		if v, _ = op.Apply(x, c); second {
			v, _ = op.Apply(c, x)
		}
		return v
	}
	for _, x := range []model.Value{c, c + 1} {
		if at(x) != at(x-1) {
			a.Thresholds[attribute.ID] = lists.AppendNew(a.Thresholds[attribute.ID], x)
		}
	}
}

// classesOf lists the classes that an expression's instance can be of, or more.
func (a *Abilities) classesOf(e *model.Expr, in ruleContext) []*model.Class {
	switch e.Op {
	case model.OpRole:
		return in.classes[e.Value]
	case model.OpNearest:
		return e.Class.Family
	case model.OpNamed:
		return []*model.Class{a.Model.Instances.Get(e.Name).Class}
	}
	return a.Model.Classes.All
}

// subjectsOf lists the classes that an effect can be about, or more.
func (a *Abilities) subjectsOf(e *model.Effect, in ruleContext) []*model.Class {
	//exhaustive:enforce
	switch e.Subject() {
	case model.OnWho:
		return a.classesOf(e.Who, in)
	case model.OnPortion:
		if e.Spawns() && !e.Random {
			return CreatedWith(e.Class)
		}
		return e.Class.Family
	case model.OnMixture:
		classes := []*model.Class{e.Class}
		for _, in := range e.Class.Ingredients {
			classes = append(classes, in.Class.Family...)
		}
		return classes
	case model.OnNothing, model.OnFromAndTo: // noteEffects has turned these into others.
	}
	panic(model.Unhandled(e.Kind))
}

// CreatedWith lists a class and all that a new instance of it holds, at any depth.
func CreatedWith(class *model.Class) []*model.Class {
	all := []*model.Class{class}
	for i := 0; i < len(all); i++ {
		for _, stock := range slices.Concat(all[i].Parts, all[i].Inventory) {
			all = lists.AppendNew(all, stock.Class)
		}
	}
	return all
}

func mark(set []bool, classes []*model.Class) {
	for _, c := range classes {
		set[c.ID] = true
	}
}
