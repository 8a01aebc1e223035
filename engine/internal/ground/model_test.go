package ground

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
	"github.com/kbd/kbd/engine/internal/state"
	"github.com/kbd/kbd/planner"
)

func testdata(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// summary gives a plan as "about 7: take kettle, wait 3s for stove".
func summary(s *sim.Sim, p *Plan) string {
	if !p.Found {
		return fmt.Sprintf("%s: %s", p.Reason, strings.Join(Word(p.Explanation, s, [model.Roles]state.Handle{model.Actor: s.Lookup("ada")}).Missing, "; "))
	}
	var steps []string
	for _, d := range p.Steps {
		if d.Action == model.Automatic {
			steps = append(steps, fmt.Sprintf("wait %vs for %s", s.Model.Seconds(d.Wait), d.Target))
		} else {
			steps = append(steps, s.Model.Actions.Names[d.Action]+" "+d.Target)
		}
	}
	return fmt.Sprintf("%s%v: %s", map[bool]string{false: "about "}[p.Optimal], p.Cost, strings.Join(steps, ", "))
}

// carryOut takes a plan's steps in the real world, tick by tick.
func carryOut(s *sim.Sim, r Request, p *Plan) error {
	for i := range p.Steps {
		act, err := p.Bind(i)
		if err != nil {
			return fmt.Errorf("step %d: %w", i, err)
		}
		if act.Target != 0 {
			job := s.Jobs.Begin(act)
			for !job.Done {
				s.Tick()
			}
			if job.Err != nil {
				return fmt.Errorf("step %d: %w", i, job.Err)
			}
		}
		ticks, waits := p.Wait(i)
		slack := ticks / 20
		if len(s.Model.Processes.All) > 0 {
			slack = ticks / 2 // A rehearsal walks in one stride, and a real kettle leaves the tap slowly.
		}
		for left := ticks + slack + 2; waits && !p.Waited(i); left-- {
			if s.Tick(); left == 0 {
				return fmt.Errorf("step %d: %s took over %d ticks", i, p.Steps[i].Until, ticks)
			}
		}
	}
	if met, _ := s.Holds(r.Want, &r.Env); !met {
		return fmt.Errorf("%s doesn't hold at the end", r.Want.Source)
	}
	return nil
}

// anyPlan is the answer where all that counts is that the plan works.
const anyPlan = "a plan"

// expectPlans checks the answer for each goal, and that an agent too finds a plan
// where there is one. Each plan has to work in the real world.
func expectPlans(t *testing.T, world string, answers [][2]string) {
	t.Helper()
	for _, answer := range answers {
		goal, want := answer[0], answer[1]
		for _, agent := range []bool{false, true} {
			s, r := load(t, world, goal)
			r.Agent = agent
			plan := New(s).Plan(t.Context(), r)
			got := summary(s, plan)
			if !agent && want != anyPlan && got != want || agent && plan.Found == strings.HasPrefix(want, "un") {
				t.Errorf("%s, for an agent %v:\ngot  %s\nwant %s", goal, agent, got, want)
			}
			if plan.Found {
				if err := carryOut(s, r, plan); err != nil {
					t.Errorf("%s, by %s: %v", goal, got, err)
				}
			}
		}
	}
}

func TestPlansWait(t *testing.T) {
	expectPlans(t, testdata(t, "household"), [][2]string{
		{`amount(kettle, "water") >= 1 l && kettle.heat >= 90`, "about 26.2: take kettle, fill tap, switch stove, put stove, wait 7s for stove, wait 12.2s for stove"},
		{"actor.warmth >= 50", "about 36: switch heater, wait 25s for heater"},
		{"actor.glow >= 20", "about 24.6: switch lamp, wait 20.6s for lamp"},
		{"actor.fed", "about 26: take roast, switch oven, put oven, wait 20s for oven, eat roast"},
		{`amount(actor, "egg") >= 2`, "about 123.4: wait 60s for hen, take egg#19, wait 56.4s for hen, take egg#20"},
		{"bell.rung", "about 2.1: pull rope, wait 0.1s for rope"},
		{"gate.open", "about 15: pull timer, wait 12s for timer"},
		{`amount(trough, "water") >= 10 l`, "about 25: switch sluice, wait 20s for sluice"},
		{"bicycle.mileage >= 100", "about 32: ride bicycle, wait 25s for bicycle"},
		{`is(pip, "hen")`, "about 40.1: wait 40s for pip, wait 0.1s for pip"},
		{`running(heater, "radiate")`, "about 11.1: switch heater, wait 0.1s for heater"},
		{"wreck.heat > 30", "unreachable: wreck.on == true"},
		{"pip.age < 0", "unreachable: pip.age < 0"},
		{"heater.on", "11: switch heater"},
	})
}

func TestPlansWaitForWhatIsOnlyCounted(t *testing.T) {
	world := strings.Replace(testdata(t, "household"), "roast: {class: roast, at: [-1, 0, 0]}", "crate: {class: hen, at: [-1, 0, 0], inventory: {roast: 3}}", 1)
	expectPlans(t, world, [][2]string{{"actor.fed", "about 26: take roast#8, switch oven, put oven, wait 20s for oven, eat roast#8"}})
}

func TestPlansCoverMatterAndStructure(t *testing.T) {
	expectPlans(t, testdata(t, "workshop"), [][2]string{
		{"actor.healed", "about 5: use well, use well, pour vat, brew vat, sip vat"},
		{`amount(actor, "coin") >= 100`, "about 1: use bandit"},
		{"wagon.moved", "2: detach front, push wagon"},
		{"holds(wagon, left)", "3: detach front, detach left, attach wagon"},
		{`parts(cart, "wheel") == 3`, "unreachable: 3 of class wheel in cart's parts"},
		{`related(cable, "plugged", socket)`, "2: take cable, plug socket"},
		{`running(computer, "run")`, "about 3.1: take cable, plug socket, plug computer, wait 0.1s for computer"},
		{"actor.warmth >= 10", "about 1.1: wear coat, wait 0.1s for coat"},
		{"rope.cut", "4: smelt lump, take lump, hone lump, use rope"},
		{`is(lump, "blade") && lump.sharp`, "2: smelt lump, hone lump"},
		{"near.on && middling.on", "1: use dimmer"},
		{"far.on", "unreachable: far.on == true"},
		{"player.on", "3: power player, load player, play player"},
	})
}

func TestFormulasGiveEstimatedPlans(t *testing.T) {
	expectPlans(t, testdata(t, "workshop"), [][2]string{
		{`amount(actor, "gem") >= 3`, "about 9: dig mine, dig mine, use dealer, dig mine, dig mine, use dealer, dig mine, dig mine, use dealer"},
		{"dummy.hp == 0", "about 3: train gym, hit dummy, hit dummy"},
		{"ferry.moved", "about 2: use ferry, push ferry"},
	})
}

func TestWhatIsMissingIsNamedWithWhatItIsFor(t *testing.T) {
	const key, relation = "  hatch_key: {class: key, in: lobby, at: [0, -1, 0]}\n", "relations:\n  - [hatch_key, opens, hatch]\n"
	for name, c := range map[string]struct {
		edits []string
		want  string
	}{
		"nothing":             {nil, "22: lift hatch_key, lift stray_token, unlock hatch, open hatch, open locker, lift token#9, buy dispenser, eat ration#11"},
		"no key fits":         {[]string{key, "", relation, ""}, `unreachable: something of class key such that related(it, "opens", hatch), to unlock hatch`},
		"no key at all":       {[]string{key, "", relation, "", "  desk_key: {class: key, in: lobby, at: [0, 1, 0]}\n", ""}, `unreachable: something of class key such that related(it, "opens", hatch), to unlock hatch`},
		"the key is behind":   {[]string{"hatch_key: {class: key, in: lobby", "hatch_key: {class: key, in: canteen"}, "unreachable: hatch_key in ada's inventory, to unlock hatch"},
		"the key is shut in":  {[]string{"hatch_key: {class: key, in: lobby", "hatch_key: {class: key, in: dispenser"}, "unreachable: hatch_key in ada's inventory, to unlock hatch"},
		"a token is lacking":  {[]string{", inventory: {token: 1}", ""}, "unreachable: 2 of class token in ada's inventory, to buy dispenser"},
		"the machine is bare": {[]string{"inventory: {ration: 4}", "inventory: {}"}, "unreachable: something of class ration in dispenser's inventory"},
		"it can't unlock":     {[]string{"can: [lift, unlock,", "can: [lift,"}, `unreachable: hatch.bolt == "drawn", to open hatch (ada can't unlock)`},
	} {
		t.Run(name, func(t *testing.T) {
			expectPlans(t, strings.NewReplacer(c.edits...).Replace(testdata(t, "vault")), [][2]string{{"actor.hunger <= 10", c.want}})
		})
	}
}

func TestAWorldsTaskCanBeSolvedOnItsOwn(t *testing.T) {
	s, r := load(t, testdata(t, "vault"), "actor.hunger <= 10")
	problem, doubts, err := New(s).Problem(t.Context(), r)
	if err != nil || len(doubts) > 0 {
		t.Fatal(err, doubts)
	}
	task, err := problem.Task()
	if err != nil {
		t.Fatal(err)
	}
	result := planner.Search(t.Context(), task, planner.Options{})
	if !result.Optimal || model.Value(result.Cost) != model.Whole(22) || result.Steps[2].Name != "unlock hatch with hatch_key" {
		t.Errorf("%+v", result)
	}
}

func TestARehearsalOfRulesThatRunAwayEnds(t *testing.T) {
	s, r := load(t, `kbd: 1
attributes: {heat: {}}
classes:
  hive:
    attributes: [heat]
    services:
      warm: {per: 1min, do: [self.heat += 1]}
      cool: {per: 1min, do: [self.heat -= self.heat * 2]}
      swarm: {do: [{each: hive, do: [{after: 1h, do: [{each: hive, do: [{after: 1s, do: [{create: bee}]}]}]}]}]}
  bee: {}
instances:
  ada: {class: hive}
  others: {class: hive, grid: {count: [10, 10, 1], spacing: [1, 1, 0]}}
`, "actor.heat > 100")
	if plan := New(s).Plan(t.Context(), r); plan.Found || plan.Reason == planner.Unreachable {
		t.Error(summary(s, plan))
	}
}

func TestPlansWithThePhysicsOfStd(t *testing.T) {
	expectPlans(t, `kbd: 1
include: [std]
classes:
  cook: {is: [humanoid], can: [put]}
  kettle: {is: [large_vessel, portable]}
  mug: {is: [fillable, portable]}
instances:
  ada: {class: cook}
  kettle: {class: kettle, at: [1, 0, 0]}
  mug: {class: mug, at: [7, 0, 0]}
  tap: {class: spout, at: [3, 0, 0]}
  stove: {class: cooker, at: [5, 0, 0]}
`, [][2]string{
		{"kettle.liquid > 0 && kettle.temperature >= 90", anyPlan},
		{"kettle.fill_level >= 1", anyPlan},
		{`running(kettle, "boiling")`, anyPlan},
		{"mug.filled && mug.temperature >= 80", anyPlan},
	})
}

func TestALockOfStdNamesTheKeyThatItTakes(t *testing.T) {
	expectPlans(t, `kbd: 1
include: [std]
classes:
  door: {is: [openable, lockable]}
  key: {is: [lock_key, portable]}
instances:
  ada: {class: humanoid}
  key: {class: key}
  door: {class: door, attributes: {locked: true, lock_code: 7}}
`, [][2]string{{"door.open", "unreachable: something of class lock_key such that it.lock_code == door.lock_code, to unlock door"}})
}

func TestADemandThatNothingFitsIsNamed(t *testing.T) {
	expectPlans(t, `kbd: 1
attributes: {through: {default: false}, code: {default: 0}}
classes:
  pass: {attributes: [code]}
  gate: {services: {cross: {action: cross, demands: [{class: pass, where: it.code == 7}], do: [actor.through = true]}}}
  rider: {can: [cross], attributes: [through]}
instances:
  ada: {class: rider, inventory: {pass: 1}}
  gate: {class: gate}
`, [][2]string{{"actor.through", "unreachable: something of class pass such that it.code == 7"}})
}
