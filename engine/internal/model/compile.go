package model

import (
	"strings"
	"time"

	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// compiler runs its parts over a file in order. They build one model and note every problem
// on the way. After an error they go on with a harmless value, and the model is thrown away.
type compiler struct {
	m        *Model
	problems world.Problems
	memory   memory.Gauge

	read       reader
	attributes attributeCompiler
	sequences  sequenceCompiler
	classes    classCompiler
	uses       useChecker
	level      levelCompiler
	exprs      exprCompiler
	effects    effectCompiler
	rules      ruleCompiler
	behaviours behaviourCompiler
	scenario   scenarioCompiler
	looks      []Look
}

// newCompiler connects the parts of a compiler that adds to m.
func newCompiler(m *Model) *compiler {
	c := &compiler{m: m}
	c.read = reader{m: m, problems: &c.problems}
	c.attributes = attributeCompiler{m: m, problems: &c.problems, read: &c.read}
	c.sequences = sequenceCompiler{m: m, problems: &c.problems, read: &c.read, attributes: &c.attributes, rewritten: map[rewrite]*world.Service{}}
	c.classes = classCompiler{m: m, problems: &c.problems, memory: &c.memory, read: &c.read, attributes: &c.attributes, sequences: &c.sequences}
	c.uses = useChecker{m: m, problems: &c.problems, classes: &c.classes, relationsMade: map[int]bool{}}
	c.level = levelCompiler{m: m, problems: &c.problems, memory: &c.memory, read: &c.read, classes: &c.classes, uses: &c.uses}
	c.exprs = exprCompiler{m: m, problems: &c.problems, memory: &c.memory, read: &c.read, uses: &c.uses}
	c.effects = effectCompiler{m: m, problems: &c.problems, read: &c.read, exprs: &c.exprs, uses: &c.uses}
	c.rules = ruleCompiler{m: m, problems: &c.problems, memory: &c.memory, read: &c.read, classes: &c.classes, exprs: &c.exprs, effects: &c.effects}
	c.behaviours = behaviourCompiler{m: m, problems: &c.problems, read: &c.read, exprs: &c.exprs, effects: &c.effects, uses: &c.uses}
	c.scenario = scenarioCompiler{m: m, problems: &c.problems, read: &c.read, exprs: &c.exprs, effects: &c.effects}
	return c
}

// Compile checks a baked file and compiles it. The model is nil if any of the
// problems is an error.
func Compile(f *world.File) (*Model, world.Problems) { return compileFile(f).finish(f, true) }

// compileFile goes through the whole file, whatever its mistakes.
func compileFile(f *world.File) *compiler {
	c := newCompiler(&Model{Tick: defaultTick, Up: 2, Named: map[string]bool{}})
	c.classes.goalDecls = f.Goals
	c.settings(f)
	c.attributes.declareUnits(f.Units)
	for _, a := range f.Attributes {
		c.attributes.declare(a)
	}
	for _, r := range f.ValuedRelations {
		c.attributes.declareValued(r)
	}
	c.classes.declareGoals()
	c.classes.declareAll(f)
	c.level.compile(f)
	c.scenario.declare(f.Scenario)
	c.behaviours.declareTriggers(f.ContextEvents)
	for _, p := range f.Processes {
		c.m.automaticNames = appendNew(c.m.automaticNames, p.Name.Value)
	}
	c.behaviours.declareIncidents(f.Incidents)
	c.exprs.declareMacros(f)
	c.rules.compileAll()
	c.rules.checkDerivations()
	c.rules.checkSenses()
	for _, p := range f.Processes {
		c.behaviours.process(p)
	}
	for _, e := range f.ContextEvents {
		c.behaviours.contextEvent(e)
	}
	for i, decl := range f.Incidents {
		c.behaviours.incident(c.m.Incidents.All[i], decl)
	}
	for _, op := range f.MacroOperators {
		c.behaviours.macroOperator(op)
	}
	c.behaviours.causality(f.Causality)
	c.scenario.compile(f.Scenario)
	c.looks = c.read.looks(f.Models)
	c.classes.findStackable()
	return c
}

// finish makes the last checks, with those of the level if level is set, and gives the model.
func (c *compiler) finish(f *world.File, level bool) (*Model, world.Problems) {
	if level {
		c.uses.checkReads()
		c.uses.checkRelations()
		c.level.checkCapacity(f)
	}
	c.level.checkSize(f)
	if problems := c.problems.Sorted(); problems.Err() != nil {
		return nil, blameStd(f, problems)
	}
	c.keepRules(f)
	return c.m, c.problems.Sorted()
}

// keepRules copies the file with only those instances that rules name, or that
// have rules of their own.
func (c *compiler) keepRules(f *world.File) {
	rules := *f
	rules.Instances, rules.Relations, rules.Models, rules.Tests = nil, nil, nil, nil
	for _, i := range f.Instances {
		if c.m.Named[i.ID.Value] || hasOverrides(i) {
			rules.Instances = append(rules.Instances, &world.Instance{
				ID: i.ID, Class: i.Class, Attributes: i.Attributes, Services: i.Services, Material: i.Material, Layers: i.Layers, Extent: i.Extent, Solid: i.Solid,
			})
		}
	}
	c.m.Rules = &rules
}

// blameStd explains errors inside the generic library, which has none until a
// file replaces one of its definitions.
func blameStd(f *world.File, problems world.Problems) world.Problems {
	for i, p := range problems {
		if p.Pos.InStd() && !strings.Contains(p.Message, f.Pos.File) {
			problems[i].Message += " (a definition in " + f.Pos.File + " may have replaced one of std's by using its name, or extended it)"
		}
	}
	return problems
}

func (c *compiler) settings(f *world.File) {
	c.day(f.Day)
	if tick := c.read.duration(f.Tick); tick >= time.Millisecond && tick <= 24*time.Hour {
		c.m.Tick = tick
	} else if _, err := parseDuration(f.Tick.Value, c.m.Day.Length); err == nil {
		c.problems.Addf(f.Tick.Pos, "tick must be between 1ms and 1d")
	}
	if c.read.choose("up", f.Up, "z", "y") == 1 {
		c.m.Up = 1
	}
}
