package engine_test

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/fixtures"
)

// story starts one of the worlds in fixtures/agents.
func story(t *testing.T, name string) *game {
	t.Helper()
	data, err := fixtures.FS.ReadFile("agents/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return &game{World: begin(t, string(data), 0), t: t}
}

// life tells what an actor has done, and what has become of its goals.
func (g *game) life(actor string) string {
	var parts []string
	for _, e := range g.events {
		switch {
		case e.Actor != actor:
		case e.Type == engine.EventPerformed:
			parts = append(parts, e.Action+" "+e.Target)
		case strings.HasPrefix(string(e.Type), "goal_"):
			parts = append(parts, strings.TrimPrefix(string(e.Type), "goal_")+":"+e.Goal)
		}
	}
	return strings.Join(parts, ", ")
}

// when gives the ticks of an actor's events of a type.
func (g *game) when(actor string, kind engine.EventType) (ticks []int64) {
	for _, e := range g.events {
		if e.Actor == actor && e.Type == kind {
			ticks = append(ticks, e.Tick)
		}
	}
	return ticks
}

func (g *game) mind(actor string) engine.Mind {
	g.t.Helper()
	m, err := g.Mind(actor)
	if err != nil {
		g.t.Fatal(err)
	}
	return m
}

// goals gives an actor's goals in a line.
func (g *game) goals(actor string) string {
	var parts []string
	for _, s := range g.mind(actor).Goals {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s %.0f %s %s", s.Goal, s.Priority, s.State, s.Last)))
	}
	return strings.Join(parts, ", ")
}

func TestAgentsWaitForHeatAndForFoodToCook(t *testing.T) {
	g := story(t, "01-waiting")
	g.wait(15)
	g.expect("heater.on", "distance(ada, heater) <= 2", "ada.warmth < 60", "holds(oven, potato)", "oven.on", "bob.hunger == 70")
	g.wait(25)
	same(t, g.life("ada"), "operate heater, met:warm_up")
	g.expect("bob.hunger == 10", "!exists(potato)")
	if plans := len(g.when("ada", engine.EventPlanned)) + len(g.when("bob", engine.EventPlanned)); plans != 2 {
		t.Errorf("they made %d plans:\n%s", plans, g.told(""))
	}
}

func TestAnAgentRestsUntilFoodAppears(t *testing.T) {
	g := story(t, "02-no-food")
	g.wait(120)
	same(t, g.life("ada"), "blocked:eat, eat apple#3, met:eat")
	same(t, fmt.Sprint(g.when("ada", engine.EventPlanned)), "[1000]")
}

func TestAnAgentPlansAgainAtOnce(t *testing.T) {
	g := story(t, "03-replanning")
	g.wait(2)
	g.send(engine.Command{Type: engine.CommandMove, ID: "near_coin", In: "thief", Actor: "thief"})
	g.wait(2)
	g.send(set("front_door", "locked", true))
	g.wait(0.1)
	// The door is not needed for the step under way, and another will do.
	g.send(set("side_door", "locked", true))
	g.wait(3)
	g.send(set("side_door", "locked", false))
	g.wait(60)
	same(t, g.life("ada"), "blocked:get_ticket, pick_up far_coin, buy machine, met:get_ticket")
	same(t, fmt.Sprint(g.when("ada", engine.EventPlanned), g.when("ada", engine.EventGoalBlocked), g.when("thief", engine.EventMoved)), "[0 20 71] [41] [20]")
}

func TestClaimsSendOneAgentAndLeaveTheOtherFree(t *testing.T) {
	g := story(t, "04-claims")
	g.wait(1)
	same(t, fmt.Sprint(g.mind("ada").Claims, g.mind("bob").Claims, g.mind("ed").Claims), "[{chair sit  0}] [] [{hammer   0} {tongs   0}]")
	same(t, g.goals("di"), "read 30 pursued, clean 40 taken")
	g.wait(40)
	same(t, g.life("bob"), "blocked:sit, read notice, met:read")
	same(t, g.life("cy"), "clean spill, met:clean, read notice, met:read")
	same(t, g.life("di"), "read notice, met:read")
	g.expect("ed.forged", "flo.forged")
	same(t, fmt.Sprint(g.mind("ed").Claims, g.mind("flo").Claims), "[] []")

	g = story(t, "04-claims")
	g.wait(1)
	g.send(engine.Command{Type: engine.CommandRemove, ID: "ed"}, engine.Command{Type: engine.CommandRemove, ID: "cy"})
	g.wait(30)
	g.expect("flo.forged", "!exists(spill)")
}

func TestOnlyAMuchMoreUrgentGoalInterrupts(t *testing.T) {
	g := story(t, "05-priorities")
	g.wait(10)
	same(t, g.goals("ada"), "eat 51 pursued, fight_fire 200 dormant, get_rich 60 blocked, drink 52 queued")
	g.wait(50)
	same(t, g.life("ada"), "blocked:get_rich, eat larder, met:eat, drink well, met:drink")

	g = story(t, "05-priorities")
	g.wait(2)
	g.send(set("barn", "burning", true), set("ada", "thirst", 41))
	g.wait(70)
	same(t, g.life("ada"), "blocked:get_rich, interrupted:eat, douse barn, met:fight_fire, eat larder, met:eat, drink well, met:drink")
	same(t, fmt.Sprint(g.when("ada", engine.EventGoalInterrupted)), "[20]")
}

func TestAHardSearchYieldsWhileOthersAct(t *testing.T) {
	g := story(t, "06-budget")
	g.wait(0.1)
	same(t, g.goals("ada"), "solve 0 searching")
	twin := restore(t, save(t, g.World))
	same(t, advance(twin, 20*time.Second, nil), advance(restore(t, save(t, g.World)), 20*time.Second, nil))
	g.wait(20)
	planned, paced := g.when("ada", engine.EventPlanned), g.when("bob", engine.EventPerformed)
	if len(planned) != 1 || planned[0] < 1 || paced[planned[0]] != planned[0] {
		t.Errorf("Ada planned at %v, and Bob paced at %v", planned, paced)
	}
	if !strings.HasSuffix(g.life("ada"), "met:solve") || g.snapshot() != (&game{World: twin}).snapshot() {
		t.Errorf("the puzzle isn't solved, or not alike after a load: %s", g.life("ada"))
	}
}

func TestAnAgentSaysWhyAndWhyNot(t *testing.T) {
	g := story(t, "07-why")
	g.wait(5)
	same(t, g.goals("ada"), "eat 70 blocked, sit 35 met met, sleep -10 dormant")
	m := g.mind("ada")
	if why := strings.Join(m.Goals[0].Missing, "; "); !strings.Contains(why, "pantry_door") || !strings.Contains(why, "lock_key") {
		t.Errorf("the answer doesn't name the door and the key: %s", why)
	}
	if m.Needs["seated"] != true || m.Needs["hunger"] == nil || m.Goals[1].TimesMet != 1 {
		t.Errorf("%+v", m)
	}
	if _, err := g.Mind("hall"); err == nil {
		t.Error("a space has a mind")
	}
}

func TestAnAgentGoesByWhatItHasSeen(t *testing.T) {
	g := story(t, "08-beliefs")
	believed := func() (ids []string) {
		for _, b := range g.mind("ada").Beliefs {
			ids = append(ids, b.ID)
		}
		return ids
	}
	g.wait(4)
	g.send(engine.Command{Type: engine.CommandRemove, ID: "apple"})
	g.wait(3)
	same(t, fmt.Sprint(believed(), g.mind("ada").Steps), "[gate table apple well] [eat apple]")
	g.wait(3)
	if slices.Contains(believed(), "apple") {
		t.Error("she hasn't seen that the apple is gone")
	}
	g.wait(30)
	same(t, g.life("ada"), "drink well, met:drink, blocked:eat, eat pear, met:eat")
}

func TestAGuestWaitsForTheStaffAndRespectsTheirStock(t *testing.T) {
	g := story(t, "10-waiting-on-others")
	g.wait(5)
	same(t, g.goals("ada"), "order 3 met met, drink 2 waiting, leave 1 queued")
	g.wait(40)
	same(t, g.life("keeper"), "pick_up ale#3, serve ada, met:serve")
	same(t, g.life("ada"), "order bar, met:order, blocked:drink, drink ale#3, met:drink, go_home exit, met:leave")
	same(t, g.life("pauper"), "blocked:order, blocked:drink, abandoned:drink, go_home exit, met:leave")
	g.expect(`amount(shelf, "ale") == 4`)

	g = story(t, "10-waiting-on-others")
	g.send(engine.Command{Type: engine.CommandRemove, ID: "keeper"}, engine.Command{Type: engine.CommandRemove, ID: "pauper"},
		engine.Command{Type: engine.CommandRelate, ID: "bar", Relation: "owns", Target: "shelf"})
	g.wait(45)
	same(t, g.life("ada"), "order bar, met:order, blocked:drink, abandoned:drink, go_home exit, met:leave")
	if waited := g.when("ada", engine.EventGoalAbandoned)[0] - g.when("ada", engine.EventGoalBlocked)[0]; waited != 300 {
		t.Errorf("she waited %d ticks", waited)
	}
}

func TestAWorldSavedInMidPlanGoesOnExactly(t *testing.T) {
	g, twin := story(t, "11-saving"), story(t, "11-saving")
	var plans, claims, beliefs int
	for range 50 {
		twin.World = restore(t, save(t, twin.World))
		for _, id := range []string{"ada", "bob", "cy"} {
			m := g.mind(id)
			same(t, fmt.Sprint(twin.mind(id)), fmt.Sprint(m))
			plans, claims, beliefs = plans+len(m.Steps), claims+len(m.Claims), beliefs+len(m.Beliefs)
		}
		if a, b := advance(g.World, 700*time.Millisecond, nil), advance(twin.World, 700*time.Millisecond, nil); a != b {
			t.Fatalf("at %v:\n%s\nbut the twin has\n%s", g.Time(), a, b)
		}
	}
	if min(plans, claims, beliefs) < 20 {
		t.Errorf("the saves held only %d steps, %d claims and %d beliefs", plans, claims, beliefs)
	}
}

func TestAgentsKeepOneHistoryUnderRandomCommands(t *testing.T) {
	names, _ := fs.Glob(fixtures.FS, "agents/*.yaml")
	for i, name := range names {
		// Loading the whole library over and over is slow, and left to long runs.
		if data, _ := fixtures.FS.ReadFile(name); !strings.Contains(string(data), "[std]") || *histories > 50 {
			playTwins(t, string(data), uint64(i), false)
		}
	}
}
