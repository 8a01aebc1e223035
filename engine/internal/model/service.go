package model

import (
	"cmp"
	"slices"
	"time"

	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// ruleCompiler compiles the parts of classes that hold expressions, such as services
// and derived attributes, and goals.
type ruleCompiler struct {
	m        *Model
	problems *world.Problems
	memory   *memory.Gauge
	read     *reader
	classes  *classCompiler
	exprs    *exprCompiler
	effects  *effectCompiler
}

// Automatic is the action of a service that runs by itself.
const Automatic = -1

// UntilStopped is how long a use lasts that has no time of its own.
const UntilStopped Ticks = -1

// Forever is how long a use lasts that only the removal of a party ends.
const Forever Ticks = -2

// Service is written once and compiled once, for every class that has it.
type Service struct {
	ID   int
	Name string
	Key  string // Identifies it in a save.
	Cue
	// Owner is the role of what declares it. For one with a target that is Tool,
	// and it is compiled as if the target offered it.
	Owner   Role
	Classes []*Class // All that offer it.
	Action  int
	With    *Class
	When    *Expr
	Demands []Demand
	Do      []*Effect
	Takes   Ticks
	Cost    Value
	// CostFormula stands in place of Cost, unless it is nil.
	CostFormula *Expr
	Reach       Value
	Slots       int // 0 for any number of actors.
	// Afterwards has the actions by which an agent undoes it.
	Afterwards []int
	// Together, unless it is nil, is the priority with which the service holds its owner.
	Together *Expr

	Lasts  Ticks // 0 for a service that is over at once.
	While  *Expr
	During []*Effect
	// With Every, Do happens at that interval. With Per, its amounts are rates,
	// spread over the ticks of that time.
	Every Ticks
	Per   time.Duration
	// Varies is true when what holds during it has to be worked out every tick.
	Varies bool
	// Process is set if the service stands for one.
	Process *Process

	all []*Effect
}

// ClockService stands for the clock, in a step that waits for an hour of the day.
var ClockService = &Service{Name: "clock", Key: "clock", Action: Automatic}

// IsAutomatic reports whether the service runs with no actor.
func (s *Service) IsAutomatic() bool { return s.Action == Automatic }

// Repeats reports whether Do goes on over time, rather than happening once when
// an actor sets the service off.
func (s *Service) Repeats() bool { return s.Every > 0 || s.Per > 0 }

// Effects lists every effect that the service can have, nested ones included.
func (s *Service) Effects() []*Effect { return s.all }

// Stands reports whether an automatic service has something that holds for as
// long as it is active.
func (s *Service) Stands() bool {
	return s.IsAutomatic() && s.Process == nil && (len(s.During) > 0 || s.Cue != Cue{})
}

// Fills reports whether the service puts things into the instance in that role.
func (s *Service) Fills(r Role) bool {
	return r == s.Owner && slices.ContainsFunc(s.Demands, func(d Demand) bool { return d.Fate == Transfer }) ||
		slices.ContainsFunc(s.all, func(e *Effect) bool { return e.To != nil && e.To.IsRole(r) && !e.Has(Values|Tells|Asks) })
}

// TakesTarget reports whether the service carries off or destroys the instance that offers it.
func (s *Service) TakesTarget() bool {
	return slices.ContainsFunc(s.all, func(e *Effect) bool { return e.Has(Takes) && e.Who.IsRole(Self) })
}

// Fate is what becomes of what a service demands.
type Fate uint8

// The fates, in the order of their words.
const (
	Transfer Fate = iota
	Consume
	Keep
)

// Demand is some of a class that the actor or the owner must hold.
type Demand struct {
	Portion
	From Role
	Fate Fate
	Pos  world.Pos
}

// rank counts the service's demands that are narrower than d.
func (d Demand) rank(s *Service) (n int) {
	for _, other := range s.Demands {
		if other.Class.Is(d.Class) && d.Where == nil && (other.Class != d.Class || other.Where != nil) {
			n++
		}
	}
	return n
}

func (c *ruleCompiler) service(decl *world.Service, declarer *Class) *Service {
	s := &Service{ID: len(c.m.Services), Name: decl.Name.Value, Action: Automatic, Cue: Cue{decl.Model.Value, decl.Animation.Value, decl.Sound.Value}}
	c.m.Services = append(c.m.Services, s)
	in := scope{roles: []string{Self: "self", Actor: "", Tool: ""}, service: s}
	if decl.Action.IsSet() {
		s.Action, _ = c.m.Actions.Index(decl.Action.Value)
		in.roles[Actor] = "actor"
	} else {
		c.read.forbid("afterwards is for a service with an action, and "+s.Name+" runs by itself", decl.Afterwards...)
		c.read.forbid("this key is for a service with an action, and "+s.Name+" runs by itself",
			decl.With, decl.Target, decl.Takes, decl.Cost, decl.Reach, decl.Slots, decl.Lasts, decl.Together)
	}
	if decl.Target.IsSet() {
		c.read.forbid("a service with a target is done with its owner, and takes no other tool", decl.With)
		s.With, s.Owner, in.roles[Self], in.roles[Tool] = declarer, Tool, "target", "self"
	} else if decl.With.IsSet() {
		s.With, in.roles[Tool] = c.read.solid(decl.With), "tool"
	}
	s.When = c.exprs.withHours(c.exprs.optional(decl.When, constant(Boolean, 1), in), decl.Hours)
	for _, name := range decl.Afterwards {
		s.Afterwards = append(s.Afterwards, c.read.action(name))
	}
	s.Takes = c.m.Ticks(c.read.duration(decl.Takes))
	if number, _ := splitQuantity(decl.Cost.Value); number != "" || !decl.Cost.IsSet() {
		s.Cost = c.read.measure("cost", decl.Cost, nil, One)
	} else {
		s.CostFormula = c.exprs.compile(decl.Cost, Number, in)
	}
	s.Reach = c.read.measure("reach", decl.Reach, Metre, 0)
	if decl.Slots.IsSet() {
		s.Slots = int(c.read.count("slots", decl.Slots, 1))
	} else if declarer != nil && declarer.Slots > 0 && decl.Action.IsSet() && !decl.Target.IsSet() {
		s.Slots = Unlimited // Only by the slots of whatever offers it.
	}
	if decl.Together.IsSet() {
		s.Together = c.exprs.compile(decl.Together, Number, in)
	}
	for _, d := range decl.Demands {
		c.demand(s, d, in)
	}
	// The narrower demands pick first, so that a broad one doesn't take what only they can use.
	slices.SortStableFunc(s.Demands, func(a, b Demand) int { return cmp.Compare(a.rank(s), b.rank(s)) })
	in.hasElapsed = s.IsAutomatic() || decl.Lasts.IsSet()
	rates := in
	rates.per, _ = parseDuration(decl.Per.Value, c.m.Day.Length)
	s.Do = c.effects.compile(decl.Do, rates)
	if decl.Chance.IsSet() {
		s.Do = []*Effect{{Kind: Chance, Pos: decl.Chance.Pos, Value: c.effects.chance(decl.Chance, in), Do: s.Do, Else: c.effects.compile(decl.Else, in)}}
	} else if len(decl.Else) > 0 {
		c.problems.Addf(decl.Else[0].Pos, "else is for a service with a chance")
	}
	s.Do = append(s.Do, c.effects.compile(decl.Always, in)...)
	c.timing(s, decl, in)
	s.all = Flatten(slices.Concat(s.Do, s.During))
	return s
}

func (c *ruleCompiler) demand(s *Service, decl *world.Demand, in scope) {
	d := Demand{From: Actor, Pos: cmp.Or(decl.Class.Pos, decl.Pos)}
	if s.IsAutomatic() {
		d.From = Self
		c.read.choose("from, with no action,", decl.From, "self")
	} else if c.read.choose("from", decl.From, "actor", "self") == 1 {
		d.From = s.Owner
	}
	d.Fate = Fate(c.read.choose("fate", decl.Fate, "transfer", "consume", "keep"))
	if d.From == s.Owner && d.Fate == Transfer {
		d.Fate = Keep // The owner has it already.
	}
	if decl.Instance.IsSet() {
		c.read.forbid("a demand for one instance takes no class, where or quantity", decl.Class, decl.Where, decl.Quantity)
		if inst := c.read.instance(decl.Instance); inst != nil && inst.Class != nil {
			d.Portion = Portion{Class: inst.Class, Quantity: 1, Where: operation(OpEq, Boolean, role(It), c.exprs.thing(decl.Instance, in))}
		}
	} else if c.read.require(decl.Class, decl.Pos, "a demand", "a class") {
		d.Portion = c.effects.portion(decl.Class, decl.Quantity, decl.Where, in)
	}
	if d.Class != nil {
		s.Demands = append(s.Demands, d)
	}
}

// timing compiles how long a service lasts and how often it acts.
func (c *ruleCompiler) timing(s *Service, decl *world.Service, in scope) {
	switch decl.Lasts.Value {
	case "until_stopped":
		s.Lasts = UntilStopped
	case "forever":
		s.Lasts = Forever
		c.read.forbid("what is done together has to end, and so can't last forever", decl.Together)
	default:
		s.Lasts = c.m.Ticks(c.read.interval(decl.Lasts))
	}
	s.Every, s.Per = c.m.Ticks(c.read.interval(decl.Every)), c.read.interval(decl.Per)
	if decl.While.IsSet() {
		s.While = c.exprs.compile(decl.While, Boolean, in)
	}
	s.During = c.effects.compile(decl.During, in)
	for _, e := range Flatten(s.During) {
		if !e.IsAssignment() && !e.IsControlFlow() {
			c.problems.Addf(e.Pos, "during takes only changes to attributes, which can be undone")
		} else if !in.hasElapsed {
			c.problems.Addf(e.Pos, "during is for a service that lasts; add lasts: until_stopped, or a time")
		}
		s.Varies = s.Varies || !e.IsAssignment() || e.Value.Op != OpConstant || e.Who.Op != OpRole
	}
	if !decl.Lasts.IsSet() {
		c.read.forbid("while is for a service that lasts; a requirement goes under when", decl.While)
		if !s.IsAutomatic() {
			c.read.forbid("every and per are for a service that lasts or runs by itself", decl.Every, decl.Per)
		}
	}
	if s.Per > 0 {
		c.checkRates(s, decl)
	} else if s.IsAutomatic() {
		s.Every = max(s.Every, 1)
	}
}

func (c *ruleCompiler) checkRates(s *Service, decl *world.Service) {
	c.read.forbid("a service has every or per, not both", decl.Every)
	c.read.forbid("a rate goes on, and isn't counted in times", decl.Times)
	for _, e := range Flatten(s.Do) {
		if !e.isRate() && !e.IsControlFlow() {
			c.problems.Addf(e.Pos, "with per, every effect is a rate: += or -=, a flow, or an amount of a substance; use every for the others")
		}
	}
	if s.IsAutomatic() && slices.ContainsFunc(s.Demands, func(d Demand) bool { return d.Fate != Keep }) {
		c.problems.Addf(decl.Per.Pos, "a rate can't use up its demands; consume a substance under do, or use every")
	}
}

// Owners lists the classes that the service belongs to, which for one with a target is the tool.
func (s *Service) Owners() []*Class {
	if s.Owner == Tool {
		return s.With.Family
	}
	return s.Classes
}
