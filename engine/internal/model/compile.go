package model

import (
	"fmt"
	"strings"
	"time"

	"github.com/kbd/kbd/internal/memory"
	"github.com/kbd/kbd/world"
)

// compiler builds a model and notes every problem on the way. After an error it
// goes on with a harmless value, and the model is thrown away.
type compiler struct {
	*Model
	problems   world.Problems
	classes    []*classDraft
	goals      []*world.Goal
	gives      map[string]world.Text // By action: the class with its default service.
	reads      []roleRead
	categories []*classDraft
	// derived has the services that were rewritten, by what was done to which.
	derived       map[derivation]*world.Service
	relationUses  []world.Text
	expansions    int
	relationsMade map[int]bool
	// others knows instances that came after the load. It is nil during one.
	others Directory
	memory memory.Gauge
}

// Compile checks a baked file and compiles it. The model is nil if any of the
// problems is an error.
func Compile(f *world.File) (*Model, world.Problems) { return newCompiler(f).finish(f, true) }

// newCompiler goes through the whole file, whatever its mistakes.
func newCompiler(f *world.File) *compiler {
	c := &compiler{
		Model: &Model{Tick: defaultTick, Up: 2, Named: map[string]bool{}}, goals: f.Goals,
		derived: map[derivation]*world.Service{}, relationsMade: map[int]bool{},
	}
	c.settings(f)
	c.units(f.Units)
	for _, a := range f.Attributes {
		c.attribute(a)
	}
	c.declareGoals()
	c.declareClasses(f)
	c.instances(f)
	c.declareScenario(f.Scenario)
	c.declareTriggers(f.ContextEvents)
	for _, p := range f.Processes {
		c.automaticNames = appendNew(c.automaticNames, p.Name.Value)
	}
	c.macros(f)
	c.behaviours()
	c.checkDerivations()
	for _, p := range f.Processes {
		c.process(p)
	}
	for _, e := range f.ContextEvents {
		c.contextEvent(e)
	}
	for _, op := range f.MacroOperators {
		c.macroOperator(op)
	}
	c.causality(f.Causality)
	c.scenario(f.Scenario)
	c.stacking()
	return c
}

// finish makes the last checks, with those of the level if level is set, and gives the model.
func (c *compiler) finish(f *world.File, level bool) (*Model, world.Problems) {
	if level {
		c.checkReads()
		c.checkRelations()
		c.checkRoom(f)
	}
	c.checkSize(f)
	if problems := c.problems.Sorted(); problems.Err() != nil {
		return nil, blameStd(f, problems)
	}
	c.keepRules(f)
	return c.Model, c.problems.Sorted()
}

// keepRules copies the file with only those instances that rules name, or that
// have rules of their own.
func (c *compiler) keepRules(f *world.File) {
	rules := *f
	rules.Instances, rules.Relations = nil, nil
	for _, i := range f.Instances {
		if c.Named[i.ID.Value] || hasOverrides(i) {
			rules.Instances = append(rules.Instances, &world.Instance{
				ID: i.ID, Class: i.Class, Attributes: i.Attributes, Services: i.Services, Material: i.Material, Layers: i.Layers, Extent: i.Extent,
			})
		}
	}
	c.Rules = &rules
}

// blameStd explains errors inside the generic library, which has none until a
// file replaces one of its definitions.
func blameStd(f *world.File, problems world.Problems) world.Problems {
	for i, p := range problems {
		if p.Pos.InStd() && !strings.Contains(p.Message, f.Pos.File) {
			problems[i].Message += " (a definition in " + f.Pos.File + " may have replaced one of std's by using its name)"
		}
	}
	return problems
}

func (c *compiler) settings(f *world.File) {
	if tick := c.duration(f.Tick); tick >= time.Millisecond && tick <= 24*time.Hour {
		c.Tick = tick
	} else if _, err := parseDuration(f.Tick.Value); err == nil {
		c.problems.Addf(f.Tick.Pos, "tick must be between 1ms and 1d")
	}
	if c.choose("up", f.Up, "z", "y") == 1 {
		c.Up = 1
	}
}

// choose returns the index of t among the words; an absent t is the first.
func (c *compiler) choose(key string, t world.Text, words ...string) int {
	for i, w := range words {
		if t.Value == w {
			return i
		}
	}
	if t.IsSet() {
		c.problems.Addf(t.Pos, "%s must be %s, not %q", key, strings.Join(words, " or "), t.Value)
	}
	return 0
}

// number reads a number, which may carry a unit if unit is not nil.
func (c *compiler) number(t world.Text, unit *Unit, absent Value) Value {
	if !t.IsSet() {
		return absent
	}
	v, err := c.ParseQuantity(t.Value, unit)
	if err != nil {
		c.problems.Addf(t.Pos, "%v", err)
		return absent
	}
	return v
}

// measure reads a cost, a length or a speed.
func (c *compiler) measure(key string, t world.Text, unit *Unit, absent Value) Value {
	v := c.number(t, unit, absent)
	if v < 0 || v > farthest {
		c.problems.Addf(t.Pos, "%s must be between 0 and %v, not %s", key, farthest, t.Value)
		return absent
	}
	return v
}

// flag reads true or false.
func (c *compiler) flag(key string, t world.Text, absent bool) bool {
	v, ok := parseBool(t.Value)
	if !ok && t.IsSet() {
		c.problems.Addf(t.Pos, "%s is true or false, not %q", key, t.Value)
	}
	return ok && v != 0 || !ok && absent
}

// count reads a whole number; an absent one is the least allowed.
func (c *compiler) count(key string, t world.Text, least int64) int64 {
	v := c.number(t, nil, Whole(least))
	if v%One != 0 || v < Whole(least) || v > farthest {
		c.problems.Addf(t.Pos, "%s must be a whole number from %d to %v, not %s", key, least, farthest, t.Value)
		return least
	}
	return int64(v / One)
}

func (c *compiler) duration(t world.Text) time.Duration {
	if !t.IsSet() {
		return 0
	}
	d, err := parseDuration(t.Value)
	if err != nil {
		c.problems.Addf(t.Pos, "%v", err)
	}
	return d
}

// class finds a class. An unknown one is reported and gives nil.
func (c *compiler) class(name world.Text) *Class {
	return c.Classes.Find("class", name, &c.problems)
}

// require reports a value that must be there, and says whether it is.
func (c *compiler) require(t world.Text, pos world.Pos, what, key string) bool {
	if !t.IsSet() {
		c.problems.Addf(pos, "%s needs %s", what, key)
	}
	return t.IsSet()
}

func (c *compiler) warn(pos world.Pos, format string, args ...any) {
	c.problems = append(c.problems, world.Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Warning: true})
}

// forbid reports each of the texts that is there.
func (c *compiler) forbid(message string, texts ...world.Text) {
	for _, t := range texts {
		if t.IsSet() {
			c.problems.Addf(t.Pos, "%s", message)
		}
	}
}
