package ground

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine/internal/model"
	"github.com/kbd/kbd/engine/internal/sim"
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
func summary(s *sim.State, p *Plan) string {
	if !p.Found {
		return fmt.Sprintf("%s: %s", p.Reason, strings.Join(p.Missing, "; "))
	}
	var steps []string
	for _, d := range p.Deeds {
		if d.Action == model.Automatic {
			steps = append(steps, fmt.Sprintf("wait %vs for %s", s.Model.Seconds(d.Wait), d.Target))
		} else {
			steps = append(steps, s.Model.Actions.Names[d.Action]+" "+d.Target)
		}
	}
	return fmt.Sprintf("%s%v: %s", map[bool]string{false: "about "}[p.Optimal], p.Cost, strings.Join(steps, ", "))
}

// carryOut takes a plan's steps in the real world, tick by tick.
func carryOut(s *sim.State, r Request, p *Plan) error {
	for i := range p.Deeds {
		act, err := p.Bind(i)
		if err != nil {
			return fmt.Errorf("step %d: %w", i, err)
		}
		if act.Target != 0 {
			job := s.Begin(act)
			for !job.Done {
				s.Tick()
			}
			if job.Err != nil {
				return fmt.Errorf("step %d: %w", i, job.Err)
			}
		}
		ticks, waits := p.Wait(i)
		for left := ticks + ticks/20 + 2; waits && !p.Waited(i); left-- {
			if s.Tick(); left == 0 {
				return fmt.Errorf("step %d: %s took over %d ticks", i, p.Deeds[i].Until, ticks)
			}
		}
	}
	if met, _ := s.Holds(r.Want, &r.Env); !met {
		return fmt.Errorf("%s doesn't hold at the end", r.Want.Source)
	}
	return nil
}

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
			if !agent && got != want || agent && plan.Found == strings.HasPrefix(want, "un") {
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
		{`amount(kettle, "water") >= 1 l && kettle.heat >= 90`, ""},
		{"actor.warmth >= 50", ""},
		{"actor.glow >= 20", ""},
		{"actor.fed", ""},
		{`amount(actor, "egg") >= 2`, ""},
		{"bell.rung", ""},
		{"gate.open", ""},
		{`amount(trough, "water") >= 10 l`, ""},
		{"bicycle.mileage >= 100", ""},
		{`is(pip, "hen")`, ""},
		{`running(heater, "radiate")`, ""},
		{"wreck.heat > 30", "un"},
		{"pip.age < 0", "un"},
		{"heater.on", ""},
	})
}

func TestPlansWaitForWhatIsOnlyCounted(t *testing.T) {
	world := strings.Replace(testdata(t, "household"), "roast: {class: roast, at: [-1, 0, 0]}", "crate: {class: hen, at: [-1, 0, 0], inventory: {roast: 3}}", 1)
	expectPlans(t, world, [][2]string{{"actor.fed", ""}})
}

func TestPlansCoverMatterAndStructure(t *testing.T) {
	expectPlans(t, testdata(t, "workshop"), [][2]string{
		{"actor.healed", ""},
		{`amount(actor, "coin") >= 100`, ""},
		{"wagon.moved", ""},
		{"holds(wagon, left)", ""},
		{`parts(cart, "wheel") == 3`, "un"},
		{`related(cable, "plugged", socket)`, ""},
		{`running(computer, "run")`, ""},
		{"actor.warmth >= 10", ""},
		{"rope.cut", ""},
		{`is(lump, "blade") && lump.sharp`, ""},
		{"near.on && middling.on", ""},
		{"far.on", "un"},
		{"player.on", ""},
	})
}

func TestFormulasGiveEstimatedPlans(t *testing.T) {
	expectPlans(t, testdata(t, "workshop"), [][2]string{
		{`amount(actor, "gem") >= 3`, ""},
		{"dummy.hp == 0", ""},
		{"ferry.moved", ""},
	})
}

func TestWhatIsMissingIsNamedWithWhatItIsFor(t *testing.T) {
	const key, relation = "  hatch_key: {class: key, in: lobby, at: [0, -1, 0]}\n", "relations:\n  - [hatch_key, opens, hatch]\n"
	for name, c := range map[string]struct {
		edits []string
		want  string
	}{
		"nothing":             {nil, ""},
		"no key fits":         {[]string{key, "", relation, ""}, "un"},
		"no key at all":       {[]string{key, "", relation, "", "  desk_key: {class: key, in: lobby, at: [0, 1, 0]}\n", ""}, "un"},
		"the key is behind":   {[]string{"hatch_key: {class: key, in: lobby", "hatch_key: {class: key, in: canteen"}, "un"},
		"the key is shut in":  {[]string{"hatch_key: {class: key, in: lobby", "hatch_key: {class: key, in: dispenser"}, "un"},
		"a token is lacking":  {[]string{", inventory: {token: 1}", ""}, "un"},
		"the machine is bare": {[]string{"inventory: {ration: 4}", "inventory: {}"}, "un"},
		"it can't unlock":     {[]string{"can: [lift, unlock,", "can: [lift,"}, "un"},
	} {
		t.Run(name, func(t *testing.T) {
			expectPlans(t, strings.NewReplacer(c.edits...).Replace(testdata(t, "vault")), [][2]string{{"actor.hunger <= 10", c.want}})
		})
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
		{"kettle.liquid > 0 && kettle.temperature >= 90", ""},
		{"kettle.fill_level >= 1", ""},
		{`running(kettle, "boiling")`, ""},
		{"mug.filled && mug.temperature >= 80", ""},
	})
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
