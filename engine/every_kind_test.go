package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/world"
)

// kindSample is a use of sampleWorld's box that makes a condition true.
type kindSample struct {
	do, want string
	keys     string // More keys of the service.
	more     string // More sections of the file.
	// unsupported is set if the planner says that it cannot tell. Otherwise it must find the plan.
	unsupported bool
}

const sampleWorld = `attributes: {n: {min: 0, max: 100}, fuel: {min: 0, max: 9}, noticed: {}}
materials: {glass: {}}
classes:
  coin: {}
  rock: {}
  vase: {material: glass}
  wheel: {}
  cart: {parts: {wheel: 1}}
  water: {unit: l}
  syrup: {unit: l}
  juice: {unit: l, ingredients: {water: 1, syrup: 1}}
  zone: {extent: [2, 2, 2]}
  listener: {}
  bell: {is: [listener], attributes: [n], services: {ring: {action: ring, do: [self.n += 1]}}}
  box:
    is: [listener]
    vision: 1
    attributes: {n: 0, fuel: 5}
    inventory: {coin: 2, water: 1 l, syrup: 1 l}
    services:
      work: {action: work, do: [DO], KEYS}
      hum: {when: self.n > 0, every: 1s, do: [self.fuel += 1]}
  person: {can: [work], vision: 5, hearing: 5, attributes: [fuel], inventories: {pocket: {}}}
CLASSES
instances:
  hall: {class: space}
  ada: {class: person}
  box: {class: box}
  bell: {class: bell}
  rock: {class: rock, at: [1, 0, 0]}
  pebble: {class: rock, at: [2, 0, 0]}
  zone: {class: zone, at: [9, 0, 0]}
  cart: {class: cart}
  wheel: {class: wheel, part_of: cart}
  spare: {class: wheel}
INSTANCES
relations: [[bell, owns, pebble]]
`

// text writes sampleWorld, with more classes and instances.
func (s kindSample) text(classes, instances string) string {
	return strings.NewReplacer("DO", s.do, "KEYS", s.keys, "CLASSES", classes, "INSTANCES", instances).Replace(sampleWorld) + s.more
}

const onHit = "context_events: {clang: {on: hit, for: {b: bell}, do: [b.n = strength()]}}\n"

const (
	restGoal = "rest: {want: true}"
	liking   = "valued_relations: {liking: {}}\n"
	// The box notices what is done to it. The bell has no senses, and has to be told.
	noticing = "incidents: {working: {actions: [work], noticed_by: listener}}\n"
)

var effectSamples = map[model.EffectKind]kindSample{
	model.Set:       {do: "self.n = 3", want: "box.n == 3"},
	model.Add:       {do: "self.n += 3", want: "box.n == 3"},
	model.Move:      {do: "{move: rock, to: actor}", want: "holds(ada, rock)"},
	model.Supply:    {do: "{supply: coin}", want: `amount(ada, "coin") == 1`},
	model.Create:    {do: "{create: vase}", want: `amount(ada, "vase") == 1`},
	model.Discard:   {do: "{consume: coin}", want: `amount(box, "coin") == 1`},
	model.Mix:       {do: "{mix: juice}", want: `amount(box, "juice") > 0`},
	model.Destroy:   {do: "{destroy: rock}", want: "!exists(rock)"},
	model.Transform: {do: "{transform: rock, into: vase}", want: `is(rock, "vase")`},
	model.Attach:    {do: "{detach: wheel}, {attach: spare, to: cart}", want: "holds(cart, spare)"},
	model.Detach:    {do: "{detach: wheel}", want: "!complete(cart)"},
	model.Relate:    {do: "{relate: [actor, owns, self]}", want: `related(ada, "owns", box)`},
	model.Unrelate:  {do: "{unrelate: [bell, owns, pebble]}", want: `!related(bell, "owns", pebble)`},
	model.Perform:   {do: "{perform: ring, target: bell}", want: "bell.n == 1"},
	model.Flow:      {do: "{flow: fuel, quantity: 2}", want: "ada.fuel == 2"},
	model.Shift:     {do: "{shift: rock, offset: [8, 0, 0]}", want: "distance(box, rock) > 5", unsupported: true},
	model.Raise:     {do: "{raise: hit, by: bell}", want: "bell.n == 1", more: onHit, unsupported: true},
	model.If:        {do: "{if: self.n > 0, do: [self.n = 1], else: [self.n = 3]}", want: "box.n == 3"},
	model.Chance:    {do: "{chance: 1, do: [self.n = 3]}", want: "box.n == 3"},
	model.OneOf:     {do: "{one_of: [{chance: 0.5, do: [self.n = 3]}, {chance: 0.5, do: [self.n = 4]}]}", want: "box.n >= 3"},
	model.Each:      {do: "{each: rock, do: [{destroy: it}]}", want: "!exists(rock) && !exists(pebble)"},
	model.After:     {do: "{after: 1s, do: [self.n = 3]}", want: "box.n == 3"},
	model.SetValue:  {do: "'liking(self, actor) = 3'", want: "liking(box, ada) == 3", more: liking},
	model.AddValue:  {do: "'liking(actor, bell) += 3'", want: "liking(ada, bell) == 3", more: liking},
	model.Tell: {
		do: "{after: 1s, do: [{tell: working, by: self, target: bell}]}", want: `knows_of(bell, "working", ada)`, unsupported: true,
		more: noticing,
	},
	model.Ask: {do: "{ask: rest}, self.n = 3", want: "box.n == 3"},
}

// ofFour is a condition on box.n, which goes from 0 to 4.
func ofFour(want string) kindSample { return kindSample{do: "self.n = 4", want: want} }

// inScenario is a condition on the scenario, in which box.n going from 0 to 4 meets an objective.
func inScenario(want string) kindSample {
	return kindSample{do: "self.n = 4", want: want, unsupported: true, more: `scenario:
  objectives: {four: {want: box.n == 4, points: 5}, endless: {want: box.n == 99}}
`}
}

var operatorSamples = map[model.Op]kindSample{
	model.OpConstant:   ofFour("box.n == 4"),
	model.OpRole:       ofFour("box.n == 4"),
	model.OpNamed:      ofFour("box.n == 4"),
	model.OpAttribute:  ofFour("box.n == 4"),
	model.OpNot:        ofFour("!(box.n == 0)"),
	model.OpAnd:        ofFour("box.n > 3 && box.n < 5"),
	model.OpOr:         ofFour("box.n == 3 || box.n == 4"),
	model.OpEq:         ofFour("box.n == 4"),
	model.OpNe:         ofFour("box.n != 0"),
	model.OpLt:         ofFour("3 < box.n"),
	model.OpLe:         ofFour("4 <= box.n"),
	model.OpGt:         ofFour("box.n > 3"),
	model.OpGe:         ofFour("box.n >= 4"),
	model.OpAdd:        ofFour("box.n + 1 == 5"),
	model.OpSub:        ofFour("5 - box.n == 1"),
	model.OpMul:        ofFour("box.n * 2 == 8"),
	model.OpDiv:        ofFour("box.n / 2 == 2"),
	model.OpMin:        ofFour("min(box.n, 2) == 2"),
	model.OpMax:        ofFour("max(box.n, 2) == 4"),
	model.OpPow:        ofFour("box.n ^ 2 == 16"),
	model.OpLog10:      ofFour("log10(box.n + 6) == 1"),
	model.OpExp:        ofFour("exp(box.n) > 54"),
	model.OpSqrt:       ofFour("sqrt(box.n) == 2"),
	model.OpAbs:        ofFour("abs(1 - box.n) == 3"),
	model.OpFloor:      ofFour("floor(box.n / 3) == 1"),
	model.OpWas:        ofFour("box.n > was(box.n)"),
	model.OpAny:        ofFour(`any("box", it.n == 4)`),
	model.OpAll:        ofFour(`all("box", it.n == 4)`),
	model.OpCount:      {do: "self.n = 4", want: `count("box", it.n == 4) == 1`, unsupported: true},
	model.OpRunning:    ofFour(`running(box, "hum")`),
	model.OpAmount:     effectSamples[model.Supply],
	model.OpHolds:      effectSamples[model.Move],
	model.OpRelated:    effectSamples[model.Relate],
	model.OpIs:         effectSamples[model.Transform],
	model.OpExists:     effectSamples[model.Destroy],
	model.OpComplete:   effectSamples[model.Detach],
	model.OpDistance:   effectSamples[model.Shift],
	model.OpStrength:   effectSamples[model.Raise],
	model.OpHolder:     {do: "{move: rock, to: actor}", want: "holder(rock) == ada"},
	model.OpSpace:      {do: "{move: rock, to: hall}", want: "space(rock) == hall", unsupported: true},
	model.OpMadeOf:     {do: "{transform: rock, into: vase}", want: `made_of(rock, "glass")`},
	model.OpParts:      {do: "{detach: wheel}", want: `parts(cart, "wheel") == 0`},
	model.OpStowed:     {do: "{move: rock, to: actor, into: pocket}", want: `stowed(rock, "pocket")`, unsupported: true},
	model.OpConnected:  {do: "{relate: [actor, owns, pebble]}", want: `connected(ada, "owns", bell)`},
	model.OpNearest:    {do: "{destroy: rock}", want: `nearest(box, "rock", 5) == pebble`, unsupported: true},
	model.OpElse:       {do: "{destroy: rock}", want: "(rock ?? pebble) == pebble", unsupported: true},
	model.OpInside:     {do: "{shift: rock, offset: [8, 0, 0]}", want: "inside(rock, zone)", unsupported: true},
	model.OpTime:       {do: "self.n = 4", want: "time() > 2", unsupported: true},
	model.OpHour:       {do: "self.n = 4", want: "box.n == 4 && hour() > 8.05"},
	model.OpDay:        {do: "self.n = 4", want: "box.n == 4 && day() == 2", more: "day: {start: '23:57'}\n"},
	model.OpNoise:      ofFour("noise(box.n, 1) == noise(4, 1)"),
	model.OpLinked:     {do: "{relate: [actor, owns, rock]}", want: `exists(linked(ada, "owns", "rock"))`, unsupported: true},
	model.OpLinkedFrom: {do: "{relate: [actor, owns, rock]}", want: `exists(linked_from(rock, "owns", "person"))`, unsupported: true},
	model.OpElapsed:    {do: "self.n = elapsed()", keys: "lasts: 3s, every: 1s", want: "box.n >= 2", unsupported: true},
	model.OpValued:     effectSamples[model.AddValue],
	model.OpKnowsOf:    effectSamples[model.Tell],
	model.OpSaw:        {do: "self.n = 4", want: `saw(box, "working", ada, box)`, more: noticing, unsupported: true},
	model.OpSees:       {do: "{shift: zone, offset: [-6, 0, 0]}", want: "sees(ada, zone)", unsupported: true},
	model.OpHears:      {do: "{shift: zone, offset: [-6, 0, 0]}", want: "hears(ada, zone)", unsupported: true},
	model.OpUrgency:    {do: "self.n = 4", keys: "lasts: 9s, together: 5", want: "urgency(box) == 5", unsupported: true},
	model.OpScore:      inScenario("score() == 5"),
	model.OpMet:        inScenario(`met("four")`),
	model.OpDifficulty: {do: "self.n = 4", want: `box.n == 4 && difficulty("easy")`, more: "scenario: {difficulties: {easy: {}}}\n"},
}

func TestEveryKindOfEffectRunsSavesAndPlans(t *testing.T) {
	for _, kind := range model.EffectKinds() {
		t.Run(kind.String(), func(t *testing.T) {
			s, ok := effectSamples[kind]
			if !ok {
				t.Fatal("it needs a row in effectSamples")
			}
			if effects, _ := s.compile(t); !slices.ContainsFunc(effects, func(e *model.Effect) bool { return e.Kind == kind }) {
				t.Fatal("its sample doesn't use it")
			}
			s.try(t)
		})
	}
}

func TestEveryOperatorRunsSavesAndPlans(t *testing.T) {
	for _, op := range model.Ops() {
		t.Run(op.String(), func(t *testing.T) {
			s, ok := operatorSamples[op]
			if !ok {
				t.Fatal("it needs a row in operatorSamples")
			}
			if _, ops := s.compile(t); !slices.Contains(ops, op) {
				t.Fatal("its sample doesn't use it")
			}
			s.try(t)
		})
	}
}

// compile lists the effects and operators that a sample uses. Its condition becomes a goal,
// which Check must not take for one that nothing achieves.
func (s kindSample) compile(t *testing.T) (effects []*model.Effect, ops []model.Op) {
	t.Helper()
	file, err := world.Parse("w", []byte("kbd: 1\n"+s.text("", "")+"goals: {g: {want: '"+s.want+"'}, "+restGoal+"}\n"))
	if err != nil {
		t.Fatal(err)
	}
	m, problems := model.Compile(file)
	if m == nil {
		t.Fatal(problems)
	}
	if warnings := engine.Check(file).Error(); strings.Contains(warnings, "nothing achieves") {
		t.Error(warnings)
	}
	exprs := []*model.Expr{m.Goals.Get("g").Want}
	for _, service := range m.AllServices() {
		for _, e := range service.Effects() {
			effects, exprs = append(effects, e), append(exprs, e.Exprs()...)
		}
	}
	for _, e := range exprs {
		for n := range e.Nodes() {
			ops = append(ops, n.Op)
		}
	}
	return effects, ops
}

// try plans for the condition, and then brings it about in two worlds, one of which is
// saved and restored again and again.
func (s kindSample) try(t *testing.T) {
	t.Helper()
	p, err := start(t, s.text("", "")+"goals: {"+restGoal+"}\n").Plan(t.Context(), engine.PlanRequest{Actor: "ada", Goal: s.want, Nodes: 20_000})
	if err != nil {
		t.Fatal(err)
	}
	if s.unsupported && p.Reason != "unsupported" || !s.unsupported && len(p.Steps) == 0 {
		t.Errorf("the plan for %s: %+v", s.want, p)
	}

	// An automatic service, a process and an agent each sleep until the condition holds.
	// Only a goal can say was, so for that they wait for the change itself.
	when := s.want
	if strings.Contains(when, "was(") {
		when = "box.n > 0"
	}
	s.more += strings.ReplaceAll(`processes: {sensing: {for: {s: sensor}, when: 'WHEN', do: [s.noticed += 1]}}
goals: {react: {when: 'WHEN', want: actor.noticed > 0}, `+restGoal+`}
`, "WHEN", when)
	plain := start(t, s.text(`  alarm: {attributes: [noticed], services: {go: {when: '`+when+`', do: [self.noticed = 1]}}}
  sensor: {attributes: [noticed]}
  guard: {attributes: [noticed], can: [note], goals: [react], services: {note: {action: note, do: [actor.noticed = 1]}}}`,
		"  alarm: {class: alarm}\n  sensor: {class: sensor}\n  guard: {class: guard}"))
	restored := plain.again(0)
	for _, g := range []*game{plain, restored} {
		g.wait(1)
		g.expect("!("+when+")", "alarm.noticed + sensor.noticed + guard.noticed == 0")
		g.do("ada work box")
		for range 20 {
			if g == restored {
				g.reload()
			}
			g.wait(0.2)
		}
		g.expect(when, "alarm.noticed > 0", "sensor.noticed > 0", "guard.noticed > 0")
	}
	same(t, restored.snapshot()+restored.told(""), plain.snapshot()+plain.told(""))
}
