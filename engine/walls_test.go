package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
)

const building = `
attributes:
  open: {default: false}
  locked: {default: false}
  hungry: {default: true}
  seated: {default: false}
classes:
  wall: {solid: true}
  bed: {solid: true, extent: [1, 2, 0.5], services: {sit: {action: sit, lasts: until_stopped, during: [actor.seated = true]}}}
  door:
    attributes: [open, locked]
    extent: [0.2, 1, 2]
    passable: self.open
    services:
      open: {action: open, when: '!self.open && !self.locked', do: [self.open = true]}
      close: {action: close, when: self.open, do: [self.open = false]}
  tidy_door:
    is: [door]
    services:
      open: {action: open, when: '!self.open', do: [self.open = true], afterwards: [close]}
  pie: {services: {eat: {action: eat, reach: 1.5, do: [actor.hungry = false, {destroy: self}]}}}
  person: {can: [open, close, eat, sit], attributes: [hungry, seated]}
  eater: {is: [person], goals: [eat]}
  peerer: {is: [eater], sight: 20}
goals:
  eat: {when: actor.hungry, want: '!actor.hungry'}
instances:
`

// cell is four unbroken walls round the origin.
const cell = `
  north: {class: wall, at: [0, 3, 0], extent: [6.2, 0.2, 3]}
  south: {class: wall, at: [0, -3, 0], extent: [6.2, 0.2, 3]}
  west: {class: wall, at: [-3, 0, 0], extent: [6.2, 0.2, 3], rotation: [0, 0, 90]}
  east: {class: wall, at: [3, 0, 0], extent: [0.2, 6.2, 3]}
`

func TestWallsAndDoorsInPlans(t *testing.T) {
	const ada, pie, long = "  ada: {class: eater}\n", "  pie: {class: pie, at: [8, 0, 0]}\n", "  long: {class: wall, at: [4, 0, 0], extent: [0.2, 40, 3]}\n"
	for _, c := range []struct{ name, level, plan, why string }{
		{"round a wall", "  wall: {class: wall, at: [4, 0, 0], extent: [1.68, 7.68, 3]}\n" + pie, "13: eat pie", ""},
		{"over a sill", "  sill: {class: wall, at: [4, 0, 0], extent: [1, 40, 0.1]}\n" + pie, "9: eat pie", ""},
		{"the pie on this side", long + "  pie: {class: pie, at: [5, 0, 0]}\n  other: {class: pie, at: [-9, 0, 0]}\n", "10: eat other", ""},
		{"through a door", cell + pie + "  door: {class: door, at: [3, 0, 0]}\n", "10: open door, eat pie", ""},
		{"under a lintel", cell + pie + "  door: {class: door, at: [3, 0, 0], attributes: {open: true}}\n  lintel: {class: wall, at: [3, 0, 2.6], extent: [0.3, 1, 0.8]}\n", "9: eat pie", ""},
		{"a short cut", long + pie + "  door: {class: door, at: [4, 0, 0]}\n", "about 10: open door, eat pie", ""},
		{"a gate in a fence", strings.ReplaceAll(cell, "2, 3]", "2, 1]") + pie + "  door: {class: door, at: [3, 0, 0], extent: [0.2, 1, 1]}\n", "10: open door, eat pie", ""},
		{"a window", cell + pie + "  window: {class: door, at: [3, 0, 1.5], extent: [0.2, 1, 1]}\n", "", "a way past"},
		{"a pie on a table outside", cell + pie + "  table: {class: wall, at: [8, 0, 0], extent: [2, 1, 0.8]}\n", "", "a way past east"},
		{"walled in", cell + pie, "", "ada needs a way past east, but there is no way round it"},
		{"out of reach", cell + "  pie: {class: pie, at: [3.3, 0, 0]}\n  bed: {class: bed, at: [2.2, 0, 0]}\n", "", "a way past east"},
		{"locked in", cell + pie + "  door: {class: door, at: [3, 0, 0], attributes: {locked: true}}\n", "", "door.locked"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := start(t, building+ada+c.level)
			if c.plan == "" {
				if why := g.why("ada", "eat"); !strings.Contains(why, c.why) || !strings.HasPrefix(g.plan("ada", "eat"), "unreachable") {
					t.Errorf("got %s (%s), want %s", why, g.plan("ada", "eat"), c.why)
				}
				g.wait(30)
				g.expect("ada.hungry")
				return
			}
			same(t, g.plan("ada", "eat"), c.plan)
			g.wait(30)
			_, steps, _ := strings.Cut(c.plan, ": ")
			same(t, g.told(engine.EventPlanned), "ada plans for eat: "+steps+"\n")
			g.expect("!ada.hungry")
		})
	}
}

func TestAKeyBehindItsOwnDoorIsNamed(t *testing.T) {
	g := example(t, "agents/14-walls.yaml", 0)
	g.send(engine.Command{Type: engine.CommandMove, ID: "key", At: []float64{9, 0, 0}})
	same(t, g.why("ada", "eat"), "to unlock door, ada needs to hold something of class key, but key is behind door")
}

func TestWallsBlockReachAndSight(t *testing.T) {
	g := start(t, building+cell+`
  ada: {class: person, at: [2.5, 0, 0]}
  bob: {class: peerer, at: [0, 2, 0]}
  pie: {class: pie, at: [3.5, 0, 0]}
  door: {class: door, at: [3, 1.5, 0]}
  table: {class: wall, at: [1.5, 1.5, 0], extent: [1, 1, 0.8]}
`)
	g.refuses(act("ada eat pie"), "there is no way to pie: door isn't passable")
	g.wait(5)
	g.expect("bob.hungry")
	g.send(engine.Command{Type: engine.CommandMove, ID: "pie", At: []float64{6, 1, 0}})
	g.do("ada open door")
	g.wait(20)
	g.expect("!bob.hungry")
}

func TestWalksFollowChangesToTheWalls(t *testing.T) {
	g := start(t, building+`
  ada: {class: eater}
  pie: {class: pie, at: [10, 0, 0]}
  screen: {class: wall, at: [6, 5, 0], extent: [6, 0.2, 3]}
`)
	g.wait(1)
	g.send(engine.Command{Type: engine.CommandMove, ID: "screen", At: []float64{6, 0, 0}, Rotation: []float64{0, 0, 90}})
	g.wait(15)
	g.expect("!ada.hungry")
	walks := slices.DeleteFunc(g.events, func(e engine.Event) bool { return e.Type != engine.EventWalking })
	if len(walks) != 2 || len(walks[1].Waypoints) != 2 || math.Abs(walks[1].Waypoints[0][1]) != 3.16 {
		t.Errorf("the walks are %+v", walks)
	}
}

func TestTheGamesTravelCostWinsOverWalls(t *testing.T) {
	g := start(t, building+"  ada: {class: person}\n  pie: {class: pie, at: [8, 0, 0]}\n  wall: {class: wall, at: [4, 0, 0], extent: [0.2, 40, 3]}\n")
	g.send(engine.Command{Type: engine.CommandTravel, Origin: []float64{0, 0, 0}, At: []float64{8, 0, 0}, Cost: 11})
	same(t, g.plan("ada", "eat"), "12: eat pie")
}

func TestSolidFurnitureIsUsedAndLeft(t *testing.T) {
	g := start(t, building+cell+`
  ada: {class: person, at: [2.95, 0, 0]}
  bed: {class: bed, at: [-2.4, -1.9, 0]}
  table: {class: wall, at: [0, 1, 0], extent: [2, 1, 0.8]}
  pie: {class: pie, at: [-0.5, 1, 0.8]}
`)
	g.do("ada sit bed")
	g.wait(10)
	g.expect("ada.seated", "distance(ada, bed) == 0")
	g.do("ada eat pie")
	g.wait(10)
	g.expect("!ada.hungry", "!inside(ada, table)", "distance(ada, table) < 1.3")
}

func TestADoorInAGapIsShutFromItsFarSide(t *testing.T) {
	g := start(t, building+cell+"  ada: {class: eater}\n  door: {class: tidy_door, at: [3, 0, 0]}\n  pie: {class: pie, at: [20, 0, 0]}\n")
	for range 60 {
		g.wait(0.5)
		g.reload()
	}
	same(t, g.told(engine.EventPerformed), "ada does: open door\nada does: close door\nada does: eat pie\n")
}

func TestARoomsWallsCountInTheStreet(t *testing.T) {
	g := start(t, building+strings.ReplaceAll(cell, "class: wall", "class: wall, in: house")+`
  street: {class: space}
  house: {class: space, extent: [6, 6, 3]}
  door: {class: door, at: [3, 0, 0], joins: [house, street]}
  ada: {class: eater, in: street, at: [-6, 0, 0]}
  pie: {class: pie, in: house, at: [-2, 0, 0]}
`)
	if plan := g.plan("ada", "eat"); !strings.HasPrefix(plan, "21.") || !strings.HasSuffix(plan, ": open door, eat pie") {
		t.Errorf("the plan is %s", plan)
	}
	for range 200 {
		g.wait(0.1)
		g.expect("space(ada) == house || !inside(ada, street) && (!inside(ada, house) || distance(ada, door) < 0.2)")
	}
	g.expect("!ada.hungry")
}

// box is a solid of a random level, with an account of its geometry that owes nothing to the engine's.
type box struct{ x, y, width, depth, degrees float64 }

func (b box) has(x, y, margin float64) bool {
	sin, cos := math.Sincos(b.degrees * math.Pi / 180)
	return math.Abs((x-b.x)*cos+(y-b.y)*sin) < b.width/2+margin && math.Abs((y-b.y)*cos-(x-b.x)*sin) < b.depth/2+margin
}

// floodFill gives the steps of a fine grid that lead to each of its points, for a walker of some radius.
func floodFill(boxes []box, radius, x, y float64) map[[2]int]int {
	first := [2]int{int(math.Round(x * 10)), int(math.Round(y * 10))}
	steps := map[[2]int]int{first: 0}
	for todo := [][2]int{first}; len(todo) > 0; todo = todo[1:] {
		for _, d := range [...][2]int{{0, 1}, {1, 0}, {0, -1}, {-1, 0}} {
			next := [2]int{todo[0][0] + d[0], todo[0][1] + d[1]}
			if _, seen := steps[next]; !seen && max(next[0], -next[0], next[1], -next[1]) <= 110 &&
				!slices.ContainsFunc(boxes, func(b box) bool { return b.has(float64(next[0])/10, float64(next[1])/10, radius) }) {
				steps[next], todo = steps[todo[0]]+1, append(todo, next)
			}
		}
	}
	return steps
}

func TestNoWalkCrossesASolid(t *testing.T) {
	var walked, refused int
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 0))
		upTo := func(n int) float64 { return float64(random.IntN(10*n)) / 10 }
		level, boxes := "  ada: {class: person, at: [-10.5, 0, 0]}\n", []box{}
		for i := range 36 {
			b := box{upTo(12) - 6, upTo(12) - 6, 2 + upTo(5), 0.1 + upTo(1)/3, upTo(360)}
			if seed%2 == 0 {
				b.x, b.y, b.degrees = math.Round(b.x), math.Round(b.y), 90*upTo(4)*10
			}
			boxes = append(boxes, b)
			level += fmt.Sprintf("  w%d: {class: wall, at: [%.1f, %.1f, 0], extent: [%.1f, %.1f, 3], rotation: [0, 0, %.1f]}\n", i, b.x, b.y, b.width, b.depth, b.degrees)
		}
		g, at := start(t, building+level), []float64{-10.5, 0, 0}
		roomy, tight := floodFill(boxes, 0.2, at[0], at[1]), floodFill(boxes, 0.06, at[0], at[1])
		for range 25 {
			cell := [2]int{random.IntN(120) - 60, random.IntN(120) - 60}
			to := []float64{float64(cell[0]) / 10, float64(cell[1]) / 10, 0}
			if slices.ContainsFunc(boxes, func(b box) bool { return b.has(to[0], to[1], 0.2) }) {
				continue
			}
			ok := g.step(0, engine.Command{Type: engine.CommandGo, Actor: "ada", At: to})[0].OK
			_, must := roomy[cell]
			if _, may := tight[cell]; ok && !may || !ok && must {
				t.Fatalf("seed %d: from %v to %v there is a way: %v\n%s", seed, at, to, ok, level)
			} else if !ok {
				refused++
				continue
			}
			for walked++; !slices.Equal(at, to); {
				g.wait(0.1)
				ada, _ := g.Instance("ada")
				if at = ada.At; g.Time().Minutes() > 30 || slices.ContainsFunc(boxes, func(b box) bool { return b.has(at[0], at[1], 0.14) }) {
					t.Fatalf("seed %d: on her way to %v, ada is at %v\n%s", seed, to, at, level)
				}
			}
		}
	}
	if walked < 50 || refused < 5 {
		t.Errorf("%d walks were made, and %d refused", walked, refused)
	}
}

func TestAWallIsNamedAmongTheRulesOfStd(t *testing.T) {
	walls := strings.ReplaceAll(cell, "class: wall", "asset: SM_Wall")
	for _, level := range []string{
		"  ada: {asset: SK_Villager, attributes: {hunger: 90}}\n  pie: {asset: SM_Pie, at: [8, 0, 0]}\n",
		"  ada: {asset: SK_Villager, at: [8, 0, 0], attributes: {hunger: 90}}\n  pie: {asset: SM_Pie}\n",
	} {
		g := start(t, "instances:"+walls+level)
		g.wait(1)
		for _, why := range []string{g.why("ada", "eat"), g.why("ada", "distance(actor, pie) < 1"), g.told(engine.EventGoalBlocked)} {
			if !strings.Contains(why, "a way past east") {
				t.Errorf("the reason is: %s", why)
			}
		}
	}
}

func TestAnOpenCupboardIsNoDoor(t *testing.T) {
	g := start(t, `
instances:
  ada: {asset: SK_Villager}
  north: {asset: SM_Wall, at: [3, 10.5, 0], extent: [0.2, 20, 3]}
  south: {asset: SM_Wall, at: [3, -10.5, 0], extent: [0.2, 20, 3]}
  chest: {asset: SM_Chest, at: [3, 0, 0], extent: [0.5, 1, 0.6], attributes: {open: true}}
`)
	g.send(engine.Command{Type: engine.CommandGo, Actor: "ada", At: []float64{6, 0, 0}})
	if walk := g.events[len(g.events)-1]; len(walk.Waypoints) != 2 {
		t.Errorf("the walk is %+v", walk)
	}
}

// A restored world has none of the indexes and caches of the first, and has to go on just the same.
func TestWallsAndTripsGoOnAlikeAfterASave(t *testing.T) {
	level := strings.Replace(building, "goals:\n  eat:", `  hare: {is: [person], goals: [eat, flee, roam]}
  hound: {is: [person], goals: [chase]}
  feeder: {services: {feed: {every: 7s, do: [{create: pie, to: space(self)}, {each: hare, do: [it.hungry = true]}]}}}
goals:
  flee: {when: 'distance(actor, hound) < 3', want: 'distance(actor, hound) > 7', pace: 1.5, priority: 9}
  chase: {for: {prey: hare}, when: 'distance(actor, prey) > 5', want: 'distance(actor, prey) < 3.5'}
  roam: {wander: 5, rests: 1s, priority: -1}
  eat:`, 1) + cell + `
  hound: {class: hound, at: [8, 8, 0]}
  hares: {class: hare, scatter: {count: 5, radius: 7}}
  feeders: {class: feeder, scatter: {count: 2, radius: 7}}
  beds: {class: bed, scatter: {count: 8, radius: 8}}
  front: {class: tidy_door, at: [3, 0, 0]}
  back: {class: door, at: [-3, 1, 0]}
  screen: {class: wall, at: [6, 5, 0], extent: [6, 0.2, 3]}
`
	first := start(t, level)
	for seed := range uint64(2) {
		g, twin, random := first.again(seed), first.again(seed), rand.New(rand.NewPCG(seed, 1))
		for range 100 {
			var commands []engine.Command
			switch at := []float64{float64(random.IntN(16) - 8), float64(random.IntN(16) - 8), 0}; random.IntN(8) {
			case 0:
				commands = append(commands, engine.Command{Type: engine.CommandMove, ID: "screen", At: at, Rotation: []float64{0, 0, at[0] * 20}})
			case 1:
				commands = append(commands, engine.Command{Type: engine.CommandSet, ID: "back", Attributes: map[string]any{"open": false, "locked": at[0] > 0}})
			case 2:
				commands = append(commands, engine.Command{Type: engine.CommandGo, Actor: "hound", At: at, Pace: 2})
			}
			g.step(700*time.Millisecond, commands...)
			twin.step(700*time.Millisecond, commands...)
			twin.reload()
		}
		same(t, twin.told(""), g.told(""))
		for _, met := range []string{"flee", "chase", "roam", "eat"} {
			if !strings.Contains(g.told(engine.EventGoalMet), met) {
				t.Errorf("seed %d: nobody met the goal %s", seed, met)
			}
		}
	}
}
