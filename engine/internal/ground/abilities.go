package ground

import (
	"slices"

	"github.com/kbd/kbd/engine/internal/model"
)

// mostReactions is how long a chain of reactions a plan follows.
const mostReactions = 2

// abilities is what actors of one class can bring about or wait for, as far as
// the rules alone tell. All else stands still while they plan. It is worked out
// once, and then only read.
type abilities struct {
	model    *model.Model
	class    *model.Class
	services []*model.Service // Those that the actor can set off.
	manners  []manner         // By service.
	reach    model.Value      // The longest.

	// The effects, by the attribute that they assign, by the class whose things they
	// move, make or remove, those that make and end relations, and shifts.
	assigning, moving [][]*ruled
	relating          []*ruled
	shifting          []*ruled

	// By attribute.
	written, drifts, read []bool
	// landmarks has the values from which on some rule's comparison comes out otherwise.
	landmarks [][]model.Value
	// fleeting lists the actor's attributes that change only during a use of
	// something that it has to walk away from.
	fleeting []*model.Attribute

	// By class. Those that are singular are never just counted, and for those that
	// are tallied some rule asks how many a holder has.
	mobile, destructible, made, singular, tallied, unruly []bool
	// forms lists the other classes that its instances can turn into.
	forms [][]*model.Class
	// fits lists, for one that an each ranges over, the classes that are of it or made of it.
	fits [][]*model.Class
	// The same for the actor as such, and for instances that effects name.
	actorMoves bool
	namedMoves map[string]bool
	// inventories has the names that stowed asks about.
	inventories []string
}

// manner is what has been worked out about a service.
type manner struct {
	// placed is set if it asks where its owner is, and so may want it put there.
	placed bool
	// poised is set if it asks for what a walk ends, such as being seated.
	poised bool
}

// ruled is an effect with all that leads to it.
type ruled struct {
	*model.Effect
	service *model.Service // What an actor sets off, or waits for, to bring it about.
	how     how
	path    []turn

	// Whom it is about: the service's owner, the actor, or just some of the subjects.
	own, onActor bool
	subjects     []*model.Class
	objects      []*model.Class // What a relation is to.
}

type how uint8

const (
	atOnce    how = iota // With the step, or with one firing of an automatic service.
	gradually            // Bit by bit, for as long as the actor waits.
	standing             // For as long as an automatic service is active.
	unsteered            // In some way that no plan can count on.
)

// turn is an effect that holds others, and which of them are meant.
type turn struct {
	*model.Effect
	otherwise bool
}

// setting is where effects stand in the rules.
type setting struct {
	trigger, service *model.Service // They differ in a reaction.
	how              how
	path             []turn
	classes          [model.Roles][]*model.Class
	own, actor       [model.Roles]bool
	reactions        int
}

func newAbilities(m *model.Model, class *model.Class) *abilities {
	attributes, classes := len(m.Attributes.All), len(m.Classes.All)
	byAttribute, byClass := func() []bool { return make([]bool, attributes) }, func() []bool { return make([]bool, classes) }
	a := &abilities{
		model: m, class: class, namedMoves: map[string]bool{}, manners: make([]manner, len(m.Services)),
		assigning: make([][]*ruled, attributes), moving: make([][]*ruled, classes), forms: make([][]*model.Class, classes), fits: make([][]*model.Class, classes),
		written: byAttribute(), drifts: byAttribute(), read: byAttribute(), landmarks: make([][]model.Value, attributes),
		mobile: byClass(), destructible: byClass(), made: byClass(), singular: byClass(), tallied: byClass(), unruly: byClass(),
	}
	changes := mayTransform(m, class)
	for _, s := range m.Services {
		switch {
		case class.Performs(s) && (changes || !isRuledOut(s.When, class, true)):
			a.services, a.reach = append(a.services, s), max(a.reach, s.Reach)
			a.noteService(a.settingOf(s, atOnce))
		case s.IsAutomatic():
			a.noteService(a.settingOf(s, atOnce))
		}
		if !s.IsAutomatic() && slices.Contains([]string{"enter", "leave"}, m.Actions.Names[s.Action]) {
			a.noteService(a.settingOf(s, unsteered))
		}
	}
	a.noteCrossings()
	a.noteScenario()
	for _, c := range m.Classes.All {
		a.noteReads(c.Exposed)
		a.noteReads(c.Passable)
	}
	a.conclude()
	return a
}

func (a *abilities) settingOf(s *model.Service, how how) setting {
	in := setting{trigger: s, service: s, how: how}
	in.classes[model.Self], in.own[model.Self] = s.Classes, true
	in.classes[model.Actor], in.actor[model.Actor] = []*model.Class{a.class}, true
	if s.With != nil {
		in.classes[model.Tool] = s.With.Family
	}
	for n := range s.When.Nodes() {
		a.manners[s.ID].placed = a.manners[s.ID].placed || n.Op == model.OpHolder || n.Op == model.OpHolds && !n.Args[0].IsRole(model.Actor)
	}
	return in
}

func (a *abilities) noteService(in setting) {
	s := in.service
	a.noteReads(s.When)
	a.noteReads(s.While)
	a.noteReads(s.CostFormula)
	for _, d := range s.Demands {
		if a.notePortion(d.Portion); d.Fate != model.Keep {
			// For what it makes relevant, that is the same as consuming.
			a.noteEffects([]*model.Effect{{Kind: model.Discard, Portion: d.Portion}}, in)
		}
	}
	does, during := in, in
	if in.how != unsteered && s.Per > 0 {
		does.how = gradually
	}
	if in.how != unsteered && s.IsAutomatic() {
		during.how = standing
	}
	if in.reactions > 0 && s.Repeats() {
		does.how = unsteered
	}
	a.noteEffects(s.Do, does)
	a.noteEffects(s.During, during)
}

func (a *abilities) noteEffects(effects []*model.Effect, in setting) {
	for _, e := range effects {
		for _, x := range []*model.Expr{e.Value, e.Who, e.From, e.To} {
			a.noteReads(x)
		}
		switch a.notePortion(e.Portion); {
		case e.Kind == model.Perform:
			a.noteReaction(e, in)
		case e.Kind >= model.If:
			inner := in
			if e.Kind == model.Each {
				role := e.Member
				inner.classes[role], inner.own[role], inner.actor[role] = a.fitting(e.Class), false, false
			}
			if e.Kind == model.After && in.how == gradually {
				inner.how = unsteered
			}
			inner.path = append(slices.Clip(in.path), turn{e, false})
			a.noteEffects(e.Do, inner)
			inner.path = append(slices.Clip(in.path), turn{e, true})
			a.noteEffects(e.Else, inner)
		case e.Kind == model.Flow:
			a.noteFlow(e, in)
		case e.Kind == model.Raise:
			for _, event := range a.model.Triggers.All[e.Index] {
				a.noteContextEvent(event, in)
			}
		case e.Kind < model.Perform || e.Kind == model.Shift:
			a.noteEffect(e, in)
		}
	}
}

// noteReaction takes what a reaction does for effects of the service that sets it off.
func (a *abilities) noteReaction(e *model.Effect, in setting) {
	if in.reactions > 2*mostReactions {
		return
	}
	for _, s := range a.model.Services {
		if !a.answers(s, e) {
			continue
		}
		inner := setting{trigger: in.trigger, service: s, how: in.how, reactions: in.reactions + 1}
		if inner.reactions > mostReactions || in.how != atOnce {
			inner.how = unsteered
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

// answers reports whether a reaction can set the service off.
func (a *abilities) answers(s *model.Service, reaction *model.Effect) bool {
	return s.With == nil && slices.Contains(a.model.Actions.All[reaction.Index].CountsAs, s.Action)
}

func (a *abilities) notePortion(p model.Portion) {
	a.noteReads(p.Formula)
	a.noteReads(p.Where)
	if p.Class != nil {
		a.tallied[p.Class.ID] = true
		for _, in := range p.Class.Ingredients {
			a.tallied[in.Class.ID] = true
		}
	}
}

func (a *abilities) noteReads(e *model.Expr) {
	if e == nil {
		return
	}
	for n := range e.Nodes() {
		switch n.Op {
		case model.OpAttribute:
			a.noteRead(n.Attribute)
		case model.OpAny, model.OpAll, model.OpCount:
			mark(a.singular, n.Class.Family)
		case model.OpAmount, model.OpParts:
			a.tallied[n.Class.ID] = true
		case model.OpStowed:
			a.inventories = appendNew(a.inventories, n.Name)
		}
		if !n.Op.IsComparison() {
			continue
		}
		for i, side := range n.Args {
			if other := n.Args[1-i]; side.Op == model.OpAttribute && other.Op == model.OpConstant {
				a.noteLandmarks(side.Attribute, n.Op, other.Value, i == 1)
			}
		}
	}
}

func (a *abilities) noteRead(attribute *model.Attribute) {
	if !a.read[attribute.ID] {
		a.read[attribute.ID] = true
		for _, formula := range attribute.Formulas {
			a.noteReads(formula)
		}
	}
}

func (a *abilities) noteLandmarks(attribute *model.Attribute, op model.Op, c model.Value, second bool) {
	at := func(x model.Value) (v model.Value) {
		if v, _ = op.Apply(x, c); second {
			v, _ = op.Apply(c, x)
		}
		return v
	}
	for _, x := range []model.Value{c, c + 1} {
		if at(x) != at(x-1) {
			a.landmarks[attribute.ID] = appendNew(a.landmarks[attribute.ID], x)
		}
	}
}

// classesOf lists the classes that an expression's instance can be of, or more.
func (a *abilities) classesOf(e *model.Expr, in setting) []*model.Class {
	switch e.Op {
	case model.OpRole:
		return in.classes[e.Value]
	case model.OpNearest:
		return e.Class.Family
	case model.OpNamed:
		return []*model.Class{a.model.Instances.Get(e.Name).Class}
	}
	return a.model.Classes.All
}

// subjectsOf lists the classes that an effect can be about, or more.
func (a *abilities) subjectsOf(e *model.Effect, in setting) []*model.Class {
	switch {
	case e.Kind == model.Mix:
		classes := []*model.Class{e.Class}
		for _, in := range e.Class.Ingredients {
			classes = append(classes, in.Class.Family...)
		}
		return classes
	case e.Kind == model.Create && !e.Random:
		return broughtBy(e.Class)
	case e.Who == nil:
		return e.Class.Family
	}
	return a.classesOf(e.Who, in)
}

// broughtBy lists a class and all that a new instance of it holds, at any depth.
func broughtBy(class *model.Class) []*model.Class {
	all := []*model.Class{class}
	for i := 0; i < len(all); i++ {
		for _, stock := range slices.Concat(all[i].Parts, all[i].Inventory) {
			all = appendNew(all, stock.Class)
		}
	}
	return all
}

func mark(set []bool, classes []*model.Class) {
	for _, c := range classes {
		set[c.ID] = true
	}
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
