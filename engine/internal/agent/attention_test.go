package agent

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine/internal/ground"
	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/engine/internal/system"
	"github.com/kbd/kbd/world"
)

// watchers is a world in which things drift, jump, walk and come, and in which Ada
// has a goal that starts with the given condition.
const watchers = `kbd: 1
attributes: {x: {min: -50, max: 50}, y: {min: 0, max: 100}, z: {min: 0}, sum: {}, on: {default: false}, done: {default: false}}
classes:
  pebble: {}
  lamp:
    attributes: {on: false, x: 10, z: 0}
    services:
      fade: {per: 1s, do: [self.x -= 0.7]}
      warm: {when: self.on, per: 1s, do: [self.z += 1.3]}
      blink: {every: 3.1s, do: ['self.on = !self.on', self.x += 1, {create: pebble}, {create: pebble, to: space(self)}]}
  flag: {attributes: [done], services: {raise: {action: raise, do: [self.done = true]}}}
  walker: {can: [raise], goals: [cross]}
  watcher:
    can: [raise]
    attributes: {x: -10, y: 0}
    derived: {sum: self.x + self.y / 2}
    goals: [act]
    services:
      grow: {per: 3s, do: [self.x += 1, self.y += 7]}
      jolt: {every: 4.3s, do: [self.y += 6]}
goals:
  act: {when: '%s', want: near.done}
  cross: {want: far.done}
instances:
  ada: {class: watcher}
  bob: {class: walker, at: [-25, 1, 0]}
  lamp: {class: lamp, at: [2, 0, 0]}
  near: {class: flag}
  far: {class: flag, at: [60, 1, 0]}
`

func begin(t *testing.T, text string) (*sim.Sim, *Crowd) {
	t.Helper()
	file, err := world.Parse("w.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	m, problems := model.Compile(file)
	if m == nil {
		t.Fatal(problems.Err())
	}
	s, _ := system.New(m, 1)
	return s, New(s, ground.New(s))
}

func randomCondition(r *rand.Rand, depth int) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	var number func(depth int) string
	number = func(depth int) string {
		if depth == 0 || r.IntN(3) == 0 {
			return pick("actor.x", "actor.y", "actor.sum", "lamp.x", "lamp.z", "(time() / 1 s)", "(distance(actor, bob) / 1 m)", `amount(lamp, "pebble")`, `count("pebble", true)`)
		}
		a, b := number(depth-1), number(depth-1)
		return pick("("+a+" + "+b+")", "("+a+" - "+b+")", "(-2 * "+a+")", "("+a+" / 3)", "min("+a+", "+b+")", "max("+a+", "+b+")", "floor("+a+" / 4)")
	}
	if depth > 0 && r.IntN(2) == 0 {
		return "(" + randomCondition(r, depth-1) + pick(" && ", " || ", " && !") + randomCondition(r, depth-1) + ")"
	}
	if r.IntN(8) == 0 {
		return pick("lamp.on", `any("lamp", it.z > 5)`, `any("walker", distance(it, actor) < 6)`, `all("lamp", it.x < 3)`)
	}
	return fmt.Sprintf("(%s %s %s)", number(2), pick("<", "<=", ">", ">="), pick(fmt.Sprint(r.IntN(40)-10), number(1)))
}

// The oracle polls the condition every tick.
func TestAnAgentIsWokenInTimeForAnyCondition(t *testing.T) {
	var came, exact int
	for seed := range uint64(250) {
		condition := randomCondition(rand.New(rand.NewPCG(seed, 5)), 2)
		s, c := begin(t, fmt.Sprintf(watchers, condition))
		ada, goal := s.Lookup("ada"), s.Model.Goals.Get("act")
		for held := model.Ticks(0); s.Now < 300; s.Tick() {
			if held++; !c.goals.holds(ada, GoalMatch{Goal: goal}, goal.When) {
				held = 0
			}
			c.Think()
			planned := false
			for _, e := range s.Events.Drain() {
				planned = planned || e.Kind == state.Planned && e.Actor == "ada"
			}
			if planned {
				if held == 0 {
					t.Errorf("%s: she acts at tick %d, when it doesn't hold", condition, s.Now)
				}
				if s.Now > 0 {
					came, exact = came+1, exact+int(model.Bool(held == 1))
				}
				break
			}
			if held > s.Model.Ticks(pollInterval) {
				t.Errorf("%s: at tick %d it has held for %d ticks", condition, s.Now, held)
				break
			}
		}
	}
	if came < 50 || exact < came*8/10 {
		t.Errorf("%d conditions came to hold, and she noticed %d in that very tick", came, exact)
	}
}

func TestAnAgentSleepsWhileNothingThatItReadsChanges(t *testing.T) {
	// The first waits for a need, the second for a walker, and the third has no plan.
	for condition, want := range map[string]string{"actor.x > 45": "near.done", "distance(actor, bob) > 90": "near.done", "true": "actor.x < -40"} {
		text := fmt.Sprintf(watchers, condition)
		s, c := begin(t, strings.Replace(text, "want: near.done", "want: "+want, 1))
		woken := 0
		for ; s.Now < 600; s.Tick() {
			c.admitArrivals()
			if c.attention.ringAlarms(); c.find(s.Lookup("ada")).woken != 0 {
				woken++
			}
			c.Think()
		}
		if woken > 30 {
			t.Errorf("%s: she was woken in %d of 600 ticks", condition, woken)
		}
	}
}
