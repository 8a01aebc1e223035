package model

import (
	"cmp"
	"slices"
	"time"

	"github.com/kbd/kbd/world"
)

// Process is a continuous change among one or two participants. Its Service says
// the same as an automatic service of the first one's, for those who read rules;
// the simulation runs the form here.
type Process struct {
	ID int
	*Service
	Participants
	// A second participant is Held by the first, is what the first is related to by
	// Relation if that isn't negative, or else is Within so many metres: to the side,
	// if it may also be a Height above or below.
	Held           bool
	Relation       int
	Within, Height Value

	Condition  *Expr
	Influences []Influence
}

// Influence is a rate, which counts while its guard holds.
type Influence struct {
	*Effect
	Guard *Expr
}

func (c *behaviourCompiler) process(decl *world.Process) {
	s := &Service{ID: len(c.m.Services), Name: decl.Name.Value, Key: "process " + decl.Name.Value, Action: Automatic}
	p := &Process{ID: len(c.m.Processes.All), Service: s, Relation: -1}
	participants, in, ok := c.participants(decl.Name, decl.For, s)
	if !ok {
		return
	}
	if i := slices.IndexFunc(participants, func(b Binding) bool { return b.Class == nil }); i >= 0 {
		c.problems.Addf(decl.For[i].Value.Pos, "a process can't go on for anything at all; name a class or a material")
		return
	}
	p.Participants, s.Process, s.Cue = participants, p, Cue{decl.Model.Value, decl.Animation.Value, decl.Sound.Value}
	s.Per = cmp.Or(c.read.interval(decl.Per), time.Second)
	c.pairing(p, decl)
	p.Condition = c.exprs.optional(decl.When, constant(Boolean, 1), in)
	in.hasElapsed, in.per = true, s.Per
	effects := c.effects.compile(decl.Do, in)
	c.influences(p, effects, constant(Boolean, 1))

	own, rest := split(p.Condition, func(e *Expr) bool {
		return e.IsRole(Self) || e.Op == OpConstant || e.Op.Has(Pure|Logic|ReadsArgument)
	})
	s.When, s.Do = new(*own), p.asEffects(effects, rest, decl.Name.Pos)
	s.When.Source, s.all = decl.When.Value, Flatten(s.Do)
	c.m.Processes.add(s.Name, p)
	c.m.Services = append(c.m.Services, s)
	for _, class := range s.Classes {
		class.Services = append(class.Services, s)
	}
}

// pairing reads how the second participant is found.
func (c *behaviourCompiler) pairing(p *Process, decl *world.Process) {
	given := Bool(decl.Within.IsSet()) + Bool(decl.In.IsSet()) + Bool(decl.Related.IsSet())
	switch first := p.Participants[0].Name; {
	case len(p.Participants) == 1:
		c.read.forbid("within, in and related are for a process with two participants", decl.Within, decl.In, decl.Related)
	case given != 1:
		c.problems.Addf(decl.Name.Pos, "%s needs one of within, in and related, to say how %s is found", p.Name, p.Participants[1].Name)
	case decl.In.IsSet():
		if p.Held = true; decl.In.Value != first {
			c.problems.Addf(decl.In.Pos, "in names the first participant, %s, which holds the second", first)
		}
	case decl.Related.IsSet():
		p.Relation, c.uses.relationUses = c.m.Relation(decl.Related.Value), append(c.uses.relationUses, decl.Related)
	default:
		p.Within, p.Height = c.read.measure("within", decl.Within, Metre, 0), c.read.measure("height", decl.Height, Metre, 0)
	}
	if !decl.Within.IsSet() {
		c.read.forbid("height goes with within", decl.Height)
	}
}

func (c *behaviourCompiler) influences(p *Process, effects []*Effect, guard *Expr) {
	for _, e := range effects {
		switch {
		case e.Has(Tests):
			c.influences(p, e.Do, allOf(guard, e.Value))
			c.influences(p, e.Else, allOf(guard, operation(OpNot, Boolean, e.Value)))
		case e.isRate():
			p.Influences = append(p.Influences, Influence{e, guard})
		default:
			c.problems.Addf(e.Pos, "a process's effects are rates: += or -=, a flow, or an amount of a substance, each perhaps under an if")
		}
	}
}

// asEffects puts the link and the rest of the condition around the rates.
func (p *Process) asEffects(effects []*Effect, rest *Expr, pos world.Pos) []*Effect {
	if len(p.Participants) == 1 {
		if rest.IsConstant(1) {
			return effects
		}
		return []*Effect{{Kind: If, Pos: pos, Value: rest, Do: effects}}
	}
	each := &Effect{Kind: Each, Pos: pos, Member: FirstBound, Portion: Portion{Class: p.Participants[1].Class}, Do: effects}
	switch second := (&Expr{Op: OpRole, Type: Thing, Value: Value(FirstBound)}); {
	case p.Held:
		each.From = role(Self)
	case p.Relation >= 0:
		rest = allOf(&Expr{Op: OpRelated, Type: Boolean, Value: Value(p.Relation), Args: []*Expr{role(Self), second}}, rest)
	default:
		each.Value = constant(Number, p.Within)
	}
	if !rest.IsConstant(1) {
		each.Where = rest
	}
	return []*Effect{each}
}
