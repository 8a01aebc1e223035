package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
)

const field = `
attributes:
  open: {default: false}
  seated: {default: false}
classes:
  mark: {}
  wolf: {speed: 1}
  bucket: {services: {take: {action: take, do: [{move: self, to: actor}]}}}
  chair: {services: {sit: {action: sit, lasts: until_stopped, during: [actor.seated = true]}}}
  door:
    attributes: [open]
    passable: self.open
    services: {open: {action: open, when: '!self.open', do: [self.open = true]}}
  person: {can: [take, sit, open], attributes: [seated]}
  hen: {}
instances:
`

func pursue(actor, goal string) engine.Command {
	return engine.Command{Type: engine.CommandPursue, Actor: actor, Goal: goal}
}

func (g *game) why(actor, goal string) string {
	g.t.Helper()
	p, err := g.Plan(g.t.Context(), engine.PlanRequest{Actor: actor, Goal: goal})
	if err != nil || p.Found {
		g.t.Fatalf("%s: got %+v, %v; want no plan", goal, p, err)
	}
	return p.Why
}

func TestDistancesArePlannedAndMet(t *testing.T) {
	const level = field + `
  ada: {class: person}
  well: {class: mark, at: [20, 0, 0]}
  wolf: {class: wolf, at: [-3, 0, 0]}
  bucket: {class: bucket, at: [-10, 0, 0]}
  near_chair: {class: chair, at: [1, 0, 0]}
  far_chair: {class: chair, at: [19, 0, 0]}
`
	for goal, plan := range map[string]string{
		"distance(actor, well) < 2":                                 "18: go until distance(ada, well) < 2",
		"2 >= distance(well, ada)":                                  "18: go until distance(ada, well) <= 2",
		"!(distance(actor, well) > 0)":                              "20: go until distance(ada, well) <= 0",
		"distance(actor, well) < 2 && holds(actor, bucket)":         "39: take bucket, go until distance(ada, well) < 2",
		"distance(actor, well) < 2 && actor.seated":                 "about 20: sit far_chair",
		"distance(actor, wolf) > 10":                                "about 7: go until distance(ada, wolf) > 10",
		`all("wolf", distance(actor, it) >= 10)`:                    "about 7: go until distance(ada, wolf) >= 10",
		"distance(actor, well) > 30 && distance(actor, bucket) < 5": "",
		"distance(actor, well) < 1 || distance(actor, wolf) < 1":    "2: go until distance(ada, wolf) < 1",
	} {
		g := start(t, level)
		if got := g.plan("ada", goal); plan != "" && strings.TrimPrefix(got, "about ") != strings.TrimPrefix(plan, "about ") || strings.HasPrefix(got, "about") && !strings.HasPrefix(plan, "about") && plan != "" {
			t.Errorf("%s: got %s, want %s", goal, got, plan)
		}
		g.send(pursue("ada", goal))
		for range 40 {
			g.wait(1)
			g.reload()
		}
		g.expect(strings.ReplaceAll(goal, "actor", "ada"))
		if g.told(engine.EventFailed) != "" || strings.Count(g.told(engine.EventPlanned), "\n") != 1 {
			t.Errorf("%s took more than one plan:\n%s", goal, g.told(""))
		}
	}
}

func TestNearFollowsAndFarKeepsRunning(t *testing.T) {
	g := start(t, field+"  ada: {class: person}\n  wolf: {class: wolf, at: [5, 0, 0]}\n")
	g.send(engine.Command{Type: engine.CommandGo, Actor: "wolf", At: []float64{5, 100, 0}}, pursue("ada", "distance(actor, wolf) < 1"))
	for g.told(engine.EventGoalMet) == "" && g.Time().Seconds() < 30 {
		g.wait(0.1)
	}
	g.expect("distance(ada, wolf) < 1.2")

	g.send(engine.Command{Type: engine.CommandGo, Actor: "wolf", Target: "ada", Pace: 0.5}, pursue("ada", "distance(actor, wolf) > 15"))
	g.events = nil
	g.wait(17)
	same(t, g.told(engine.EventGoalMet)+g.told(engine.EventFailed), "ada has met the goal distance(actor, wolf) > 15\n")
}

func TestFleeingTakesADoorThatLeadsAway(t *testing.T) {
	const room = field + `
  room: {class: space, extent: [10, 4, 3]}
  yard: {class: space}
  ada: {class: person, in: room, at: [-1, 0, 0]}
  hen: {class: hen, in: room, at: [-1, 1, 0]}
  wolf: {class: wolf, in: room, at: [-3, 0, 0]}
  past_the_wolf: {class: door, at: [-5, 0, 0], joins: [room, yard], attributes: {open: true}}
`
	const goal = "distance(actor, wolf) > 12"
	same(t, start(t, room).why("ada", goal), "ada is cornered: no way that leads away from wolf gets far enough")

	g := start(t, room+"  back_door: {class: door, at: [5, 0, 0], joins: [room, yard]}\n")
	same(t, g.plan("ada", goal), "about 11: open back_door, go until distance(ada, wolf) > 12")
	if why := g.why("hen", goal); !strings.Contains(why, "hen can't open back_door") {
		t.Errorf("the hen's reason is: %s", why)
	}
	g.send(pursue("ada", goal))
	for range 100 {
		g.wait(0.1)
		g.expect("distance(ada, wolf) >= 2")
	}
	g.expect("distance(ada, wolf) > 12", "space(ada) == yard")
}

func TestTheCommandGo(t *testing.T) {
	g := start(t, field+`
  cellar: {class: space}
  hall: {class: space}
  ada: {class: person, in: hall}
  well: {class: mark, in: hall, at: [30, 0, 0]}
  hatch: {class: door, at: [0, 5, 0], joins: [hall, cellar]}
`)
	goTo := func(c engine.Command) engine.Command {
		c.Type, c.Actor = engine.CommandGo, "ada"
		return c
	}
	g.refuses(goTo(engine.Command{}), "go needs the field target")
	g.refuses(goTo(engine.Command{Target: "well", At: []float64{1, 1, 0}}), "go needs the field target")
	g.refuses(goTo(engine.Command{Target: "well", Pace: -1}), "pace: -1 is not between")
	g.refuses(goTo(engine.Command{Target: "well", Within: -1}), "within: -1 is not between")
	g.refuses(goTo(engine.Command{At: []float64{0, 9, 0}, In: "well"}), "well is no space")
	g.refuses(goTo(engine.Command{At: []float64{0, 9, 0}, In: "cellar"}), "there is no way to [0, 9, 0]: hatch isn't passable")

	g.send(goTo(engine.Command{Target: "well", Within: 2, Pace: 2}))
	g.wait(5)
	g.reload()
	g.wait(5)
	g.expect("distance(ada, well) == 2")

	g.send(engine.Command{Type: engine.CommandSet, ID: "hatch", Attributes: map[string]any{"open": true}}, goTo(engine.Command{At: []float64{0, 9, 0}, In: "cellar"}))
	if walk := g.events[len(g.events)-1]; len(walk.Waypoints) != 1 || !slices.Equal(walk.Waypoints[0], []float64{0, 5, 0}) {
		t.Errorf("the walk is %+v", walk)
	}
	g.wait(30)
	g.expect("space(ada) == cellar", "distance(ada, hatch) == 4")
}

func TestStrollsStayNearAndFollowTheSeed(t *testing.T) {
	g := start(t, `
classes:
  mark: {}
  cat: {goals: [roam]}
  hen: {goals: [scratch]}
goals:
  roam: {wander: 3, rests: 2s}
  scratch: {wander: 2, around: coop, rests: 2s}
instances:
  start: {class: mark}
  coop: {class: mark, at: [10, 0, 0]}
  cat: {class: cat}
  hen: {class: hen, at: [9, 0, 0]}
`)
	same, other := g.again(0), g.again(1)
	for range 300 {
		g.wait(1)
		g.reload()
		g.expect("distance(cat, start) <= 3", "distance(hen, coop) <= 2")
	}
	same.wait(300)
	other.wait(300)
	if strolls := strings.Count(g.told(engine.EventGoalMet), "\n"); strolls < 100 || same.told("") != g.told("") || other.told("") == g.told("") {
		t.Errorf("%d strolls:\n%s", strolls, g.told(""))
	}

	g.events = nil
	for g.told(engine.EventWalking) == "" {
		g.wait(0.1)
	}
	g.send(pursue("cat", "distance(actor, coop) < 1"), pursue("hen", "distance(actor, start) < 1"))
	g.wait(1)
	if told := g.told(engine.EventFailed) + g.told(engine.EventGoalInterrupted); told != "" {
		t.Errorf("a stroll that is cut short is told of: %s", told)
	}
}

func TestPatrolAndFollowAreData(t *testing.T) {
	g := example(t, "agents/12-patrol.yaml", 0)
	for range 70 {
		g.wait(1)
		g.expect("distance(dog, guard) < 5.5")
	}
	var posts []string
	for _, e := range g.events {
		if e.Type == engine.EventGoalMet && e.Actor == "guard" {
			posts = append(posts, e.For["post"])
		}
	}
	same(t, strings.Join(posts, " "), "gate tower well gate tower well")
}

func TestTheGameWalksATrip(t *testing.T) {
	g := start(t, field+"  ada: {class: person}\n  wolf: {class: wolf, at: [-3, 0, 0]}\n")
	g.send(engine.Command{Type: engine.CommandDelegate, Actor: "ada"}, pursue("ada", "distance(actor, wolf) >= 10"))
	g.wait(0.1)
	walk := g.events[slices.IndexFunc(g.events, func(e engine.Event) bool { return e.Type == engine.EventWalking })]
	g.reload()
	g.send(engine.Command{Type: engine.CommandDone, Step: walk.Step})
	g.wait(0.1)
	g.expect("distance(ada, wolf) == 10")
	same(t, g.told(engine.EventGoalMet), "ada has met the goal distance(actor, wolf) >= 10\n")
}
