package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

const shopLevel = `
attributes: {fed: {default: false}, hunger: {}}
classes:
  shop:
    services:
      sell: {action: buy, hours: '%s', do: [actor.fed = true]}
  person:
    can: [buy]
    attributes: [fed, hunger]
    goals: [eat]
    services: {starve: {per: 1 game h, do: [self.hunger += 1]}}
goals: {eat: {want: actor.fed}}
instances: {ada: {class: person}, shop: {class: shop}}
`

func TestTimesOfTheGameFollowTheDaysLength(t *testing.T) {
	for day, seconds := range map[string]float64{"": 1020, "day: 48min": 2040, "day: {length: 2min, start: 8am}": 85} {
		g := start(t, day+fmt.Sprintf(shopLevel, "0-24"))
		g.wait(seconds)
		g.expect("ada.hunger == 17", "hour() == 1", "day() == 2")
		same(t, g.Clock(g.Tick()).String(), "day 2, 01:00")
	}
}

func TestPlansWaitForOpeningHours(t *testing.T) {
	for hours, seconds := range map[string]float64{"9:00-17:00": 60, "9:20 – 10": 80, "10pm-6am": 840, "2-3, 12:30 to 13": 270, "1-2": 1020, "22-9": 0} {
		p, err := start(t, fmt.Sprintf(shopLevel, hours)).Plan(t.Context(), engine.PlanRequest{Actor: "ada", Goal: "eat"})
		if err != nil || !p.Found || p.Steps[0].Seconds != seconds || p.Steps[len(p.Steps)-1].Action != "buy" {
			t.Errorf("%s: %+v, %v", hours, p, err)
		}
	}
}

func TestAnAgentWaitsForAShopOnlyIfItOpensSoon(t *testing.T) {
	g := start(t, fmt.Sprintf(shopLevel, "12-13"))
	g.wait(1)
	if told := g.told("goal_blocked"); !strings.Contains(told, "12:00 is too far off") {
		t.Error(told)
	}
	for range 23 {
		g.reload()
		g.wait(10)
	}
	g.expect("!ada.fed")
	g.wait(10)
	g.expect("ada.fed")
}

func TestMistakesAboutTheDay(t *testing.T) {
	for text, want := range map[string]string{
		"day: {start: '25:00'}":   "not a time of day",
		"day: {length: 1 game h}": "not a time",
		"day: 24":                 "as in 24min",
		"day: 0s":                 "between 1s and 365d",
		"goals: {g: {want: 'true', hours: mornings}}":                 "from one time of day to another",
		"goals: {g: {want: 'true', hours: 9-13pm}}":                   "from one time of day to another",
		"goals: {g: {want: 'true', hours: 9-5}}":                      "by day or by night",
		"goals: {g: {want: 'true', hours: 1-5pm}}":                    "by day or by night",
		"attributes: {n: {}}\nclasses: {c: {attributes: {n: 5..2}}}":  "from a lesser number",
		"attributes: {n: {}}\nclasses: {c: {attributes: {n: 1...2}}}": "from a lesser number",
	} {
		file, err := world.Parse("w", []byte("kbd: 1\n"+text))
		if err == nil {
			err = engine.Check(file).Err()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAnAgentKeepsToASchedule(t *testing.T) {
	g := start(t, `
attributes: {abed: {default: false}, paces: {}, alarm: {default: false}, health: {default: 1}}
classes:
  bed: {services: {lie: {action: lie, lasts: until_stopped, during: [actor.abed = true]}}}
  yard: {services: {pace: {action: pace, takes: 5s, do: [actor.paces += 1, actor.alarm = false]}}}
  person: {can: [lie, pace], able: self.health > 0, attributes: [abed, paces, alarm, health], goals: [rest, pace, muster]}
goals:
  rest: {hours: 9-10, want: actor.abed, keeps: true, priority: 50}
  pace: {want: actor.paces > was(actor.paces), priority: 10}
  muster: {want: '!actor.alarm', priority: 90}
instances: {ada: {class: person}, bed: {class: bed}, yard: {class: yard, at: [2, 0, 0]}}
`)
	g.wait(59.9)
	g.expect("!ada.abed")
	g.wait(2)
	g.expect("ada.abed")
	g.reload()
	g.wait(20)
	g.expect("ada.abed")
	g.send(engine.Command{Type: engine.CommandSet, ID: "ada", Attributes: map[string]any{"alarm": true, "paces": 0}})
	g.wait(30)
	g.expect("ada.abed && ada.paces == 1")
	g.wait(17)
	g.expect("!ada.abed && ada.paces == 2")

	g.send(engine.Command{Type: engine.CommandSet, ID: "ada", Attributes: map[string]any{"health": 0}})
	g.wait(30)
	g.expect("ada.paces == 2")
	if p, _ := g.Plan(t.Context(), engine.PlanRequest{Actor: "ada", Goal: "ada.abed"}); p.Found || !strings.Contains(p.Why, "ada.health > 0") {
		t.Errorf("%+v", p)
	}
	g.send(engine.Command{Type: engine.CommandSet, ID: "ada", Attributes: map[string]any{"health": 1}})
	g.wait(6)
	g.expect("ada.paces == 3")
}

func TestRangesSpreadValuesAndRatesByTheSeed(t *testing.T) {
	const level = `
attributes: {hunger: {}, appetite: {}, meals: {}}
classes:
  person:
    attributes: {hunger: 0, appetite: 2..4, meals: 0}
    can: [eat]
    goals: [eat]
    services:
      grow: {per: 1s, do: [self.hunger += self.appetite]}
      eat: {action: eat, when: actor == self, do: [self.hunger = 0, self.meals += 1]}
goals: {eat: {when: actor.hunger > 100, want: actor.hunger < 50}}
instances: {ada: {class: person, attributes: {appetite: 0}}, crowd: {class: person, grid: {count: [200, 1, 1], spacing: [1, 0, 0]}}}
`
	g := start(t, level)
	g.wait(10)
	g.expect(`all("person", it == ada || it.appetite >= 2 && it.appetite <= 4 && it.hunger == 10 * it.appetite)`,
		`count("person", it.appetite > 3.5) > 30`, `count("person", it.appetite < 2.5) > 30`)
	same(t, g.again(0).snapshot(), start(t, level).snapshot())
	if g.again(1).snapshot() == g.again(0).snapshot() {
		t.Error("the seed made no difference")
	}
	g.send(engine.Command{Type: engine.CommandSet, ID: "ada", Attributes: map[string]any{"appetite": 50}})
	g.wait(3)
	g.expect("ada.meals == 1")
}

func TestAgentsUndoWhatTheirPlansNoLongerNeed(t *testing.T) {
	const level = `
attributes: {open: {default: false}, locked: {default: true}, made: {}}
classes:
  door:
    attributes: [open, locked]
    passable: self.open
    services:
      open: {action: open, when: '!self.open && !self.locked', takes: 1s, afterwards: [close], do: [self.open = true]}
      close: {action: close, when: self.open, takes: 1s, do: [self.open = false]}
      unlock: {action: unlock, with: key, when: self.locked, afterwards: [lock], do: [self.locked = false]}
      lock: {action: lock, with: key, when: '!self.open && !self.locked', do: [self.locked = true]}
  key: {}
  hammer:
    services:
      take: {action: take, afterwards: [put, drop], do: [{move: self, to: actor}]}
      drop: {action: drop, when: 'holds(actor, self)', do: [{move: self, to: space(actor)}]}
  rack: {exposed: true, services: {put: {action: put, with: hammer, do: [{move: tool, to: self}]}}}
  anvil: {services: {forge: {action: forge, with: hammer, takes: 2s, do: [actor.made += 1]}}}
  smith: {can: [open, unlock, take, forge], attributes: [made], inventory: {key: 1}, goals: [work]}
goals: {work: {want: '%s'}}
instances:
  house: {class: space}
  yard: {class: space}
  door: {class: door, joins: [house, yard], at: [5, 0, 0]}
  rack: {class: rack, in: yard, at: [8, 0, 0]}
  hammer: {class: hammer, %s}
  anvil: {class: anvil, in: %s, at: [2, 3, 0]}
  ada: {class: smith, in: house}
`
	for _, c := range [][4]string{
		{"actor.made >= 1", "in: rack", "yard", "unlock open close lock take forge put"},
		{"actor.made >= 1", "in: rack", "house", "unlock open take close lock forge drop"},
		{"actor.made >= 1", "in: yard, at: [9, 0, 0]", "yard", "unlock open close lock take forge drop"},
		{"holds(actor, hammer) && door.open", "in: rack", "yard", "unlock open take"},
	} {
		for _, reloads := range []bool{false, true} {
			g := start(t, fmt.Sprintf(level, c[0], c[1], c[2]))
			for range 100 {
				if g.wait(0.5); reloads {
					g.reload()
				}
			}
			var actions []string
			for _, e := range g.events {
				if e.Type == engine.EventPerformed || e.Type == engine.EventFailed {
					actions = append(actions, e.Action)
				}
			}
			if same(t, strings.Join(actions, " "), c[3]); strings.Contains(c[1], "at:") {
				g.expect("distance(hammer, rack) == 1")
			}
		}
	}
}
