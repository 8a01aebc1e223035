package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
)

const likingWorld = `valued_relations:
  liking: {min: -100, max: 100, keeps: 3}
  anger: {min: 0, lasts: 10s}
attributes: {greeted: {default: false}}
classes:
  person:
    can: [flatter, greet, insult]
    attributes: [greeted]
    services:
      flatter: {action: flatter, takes: 1s, do: ['liking(self, actor) += 40']}
      insult: {action: insult, do: ['anger(self, actor) += 1']}
      greet: {action: greet, when: 'liking(self, actor) >= 50', do: [self.greeted = true]}
  friendly: {is: [person], goals: [greet]}
goals:
  greet: {for: {friend: person}, when: 'liking(actor, friend) > 20', want: friend.greeted, priority: 'liking(actor, friend)'}
instances:
  ada: {class: friendly}
  bo: {class: person, at: [2, 0, 0]}
  cy: {class: person, at: [4, 0, 0]}
  di: {class: person}
  ed: {class: person}
relations: [[bo, liking, ada, 15]]
`

func relate(words string, value float64) engine.Command {
	w := strings.Fields(words)
	return engine.Command{Type: engine.CommandRelate, ID: w[0], Relation: w[1], Target: w[2], Value: &value}
}

func TestAPlanRaisesAValueThatAServiceNeeds(t *testing.T) {
	g := start(t, likingWorld)
	same(t, g.plan("ada", "bo.greeted"), "4: flatter bo, greet bo")
	same(t, g.plan("ada", "cy.greeted"), "7: flatter cy, flatter cy, greet cy")
	same(t, strings.Split(g.plan("ada", "liking(ada, bo) < 0"), ":")[0], "unreachable")
}

func TestAValueWakesTheGoalsThatAreForIt(t *testing.T) {
	g := start(t, likingWorld)
	g.goesOnAlike(120, map[int]engine.Command{20: relate("ada liking bo", 30), 21: relate("ada liking cy", 90), 22: relate("ada liking di", 20)})
	g.tells("liking(ada, bo) goes from 0 to 30", "ada puts greet (friend: bo) aside", "ada does: greet cy", "ada does: greet bo")
	g.expect("!di.greeted", `count("person", liking(ada, it) > 0) == 3`)
	ada, _ := g.Instance("ada")
	same(t, fmt.Sprint(ada.ValuedRelations), "map[liking:map[bo:30 cy:90 di:20]]")
}

func TestTheStrongestValuesAreKept(t *testing.T) {
	g := start(t, likingWorld)
	g.send(relate("bo liking cy", -50), relate("bo liking di", 30))
	g.refuses(relate("bo liking ed", 15), "none of those values is weaker")
	g.send(relate("bo liking ed", -16))
	g.tells("liking(bo, ada) goes from 15 to 0", "liking(bo, ed) goes from 0 to -16")
	g.send(engine.Command{Type: engine.CommandRemove, ID: "cy"}, relate("bo liking ada", 1))
	g.send(engine.Command{Type: engine.CommandUnrelate, ID: "bo", Relation: "liking", Target: "di"})
	g.expect("liking(bo, di) == 0", "liking(bo, ada) == 1", "liking(bo, ed) == -16")
	g.refuses(relate("bo liking ed", 101), "liking is from -100 to 100")
	g.refuses(relate("bo likng ed", 1), "did you mean")
	g.refuses(engine.Command{Type: engine.CommandRelate, ID: "bo", Relation: "liking", Target: "di"}, "needs the field value")
}

func TestAValueLastsFromWhenItWasLastAssigned(t *testing.T) {
	g := start(t, likingWorld)
	g.goesOnAlike(149, map[int]engine.Command{0: act("di insult ed"), 50: act("di insult ed")})
	g.expect("anger(ed, di) == 2")
	g.wait(0.1)
	g.expect("anger(ed, di) == 0")
}

func TestValuesAreMigrated(t *testing.T) {
	g := start(t, likingWorld)
	g.send(relate("cy liking di", 90), relate("cy anger di", 1))
	next := strings.NewReplacer("liking", "regard", "max: 100", "max: 60", "anger", "spite", "ada, 15", "ada, 25").Replace(likingWorld)
	g.migrated(next, engine.MigrationOptions{AllowLoss: true, Previous: g.file, Renames: engine.Renames{Relations: map[string]string{"liking": "regard"}}},
		"lost relation anger: the new rules lack it, so its values go (cy)",
		"clamped relation liking: to the range from -100 to 60 (cy)",
		"renamed relation liking: to regard (bo, cy)",
		"tuned relation regard: it takes the level's value (bo)",
	).expect("regard(cy, di) == 60", "regard(bo, ada) == 25", "spite(cy, di) == 0")
}

// In witnessWorld a thief is in the shop with Ada. Bo is in the street, in line with the door, and Cy is beside that.
const witnessWorld = `attributes: {open: {default: false}, awake: {default: true}, caught: {default: false}, alarm: {}}
incidents:
  theft: {actions: [steal], noticed_by: person, heard: true, lasts: 60s, keeps: 2, do: [self.alarm += 1]}
classes:
  door: {attributes: [open], passable: self.open}
  chest: {attributes: [open], exposed: self.open}
  gem: {services: {take: {action: steal, reach: 1, do: [{destroy: self}]}}}
  person:
    can: [steal, talk]
    vision: {range: 10, when: self.awake}
    hearing: 6
    attributes: [awake, caught, alarm]
    services:
      talk: {action: talk, when: actor != self, takes: 1s, do: [{tell: theft}]}
      arrest: {action: arrest, do: [self.caught = true]}
  witness: {is: [person], goals: [report]}
  officer: {is: [person], can: [arrest], goals: [arrest]}
goals:
  report:
    for: {thief: person}
    when: saw(actor, "theft", thief)
    want: any("officer", knows_of(it, "theft", thief))
  arrest: {for: {thief: person}, when: 'knows_of(actor, "theft", thief)', want: thief.caught}
instances:
  shop: {class: space}
  street: {class: space}
  door: {class: door, joins: [shop, street], at: [1, 0, 0]}
  chest: {class: chest, in: shop}
  ring: {class: gem, in: chest}
  gem: {class: gem, in: shop}
  thief: {class: person, in: shop}
  ada: {class: witness, in: shop, at: [-8, 0, 0]}
  bo: {class: person, in: street, at: [5, 0, 0]}
  cy: {class: person, in: street, at: [1, 2, 0]}
  officer: {class: officer, in: street, at: [20, 0, 0]}
`

func setFlag(id, attribute string, value bool) engine.Command {
	return engine.Command{Type: engine.CommandSet, ID: id, Attributes: map[string]any{attribute: value}}
}

func TestDoorsAndHoldersLimitTheSenses(t *testing.T) {
	g := start(t, witnessWorld)
	g.expect("sees(ada, thief)", "!hears(ada, thief)", "!sees(bo, thief)", "!hears(bo, thief)", "hears(cy, thief)", "sees(bo, door)", "!sees(thief, ring)")
	g.send(setFlag("door", "open", true), setFlag("chest", "open", true), setFlag("ada", "awake", false))
	g.expect("!sees(ada, thief)", "sees(bo, thief)", "hears(bo, thief)", "!sees(cy, thief)", "sees(thief, ring)", "!sees(officer, thief)")
}

func TestAWallBlocksSightAndMufflesSound(t *testing.T) {
	g := start(t, `classes:
  wall: {solid: true, extent: [0.2, 4, 3]}
  person: {vision: 10, hearing: 6}
instances:
  wall: {class: wall, at: [1, 0, 0]}
  ada: {class: person}
  near: {class: person, at: [2, 0, 0]}
  far: {class: person, at: [4, 0, 0]}
  aside: {class: person, at: [0, 5, 0]}
`)
	g.expect("!sees(ada, near)", "hears(ada, near)", "!hears(ada, far)", "sees(ada, aside)", "hears(ada, aside)", "sees(ada, wall)")
}

func TestAWitnessTellsAnOfficerWhoActs(t *testing.T) {
	g := start(t, witnessWorld)
	g.goesOnAlike(400, map[int]engine.Command{0: act("thief steal gem"), 1: setFlag("door", "open", true)})
	g.tells("cy hears theft by thief on gem", "ada sees theft by thief on gem", "ada does: talk officer", "officer is told by ada of theft by thief", "officer does: arrest thief")
	g.expect(`saw(ada, "theft")`, `knows_of(cy, "theft", thief)`, `!saw(cy, "theft")`, `!knows_of(bo, "theft")`, `!knows_of(thief, "theft")`, "officer.alarm == 1")
	g.do("ada talk officer")
	g.wait(19.9)
	g.expect("officer.alarm == 1", `knows_of(officer, "theft")`)
	g.wait(0.1)
	g.expect(`!any("person", knows_of(it, "theft"))`)
}

func TestMemoriesAreBounded(t *testing.T) {
	g := start(t, witnessWorld)
	for _, id := range []string{"bo", "officer", "thief"} {
		g.send(engine.Command{Type: engine.CommandMove, ID: id, In: "shop", At: []float64{0, 0, 0}})
		gem := g.step(0, engine.Command{Type: engine.CommandSpawn, Class: "gem", In: "shop"})[0].ID
		g.do(id + " steal " + gem)
		g.wait(0.1)
	}
	cy, _ := g.Instance("cy")
	same(t, fmt.Sprint(cy.Memories), "[{theft officer  false 601} {theft thief  false 602}]")
}

const askingWorld = `valued_relations: {liking: {}}
classes:
  cup: {services: {take: {action: take, takes: 1s, do: [{move: self, to: actor}]}}}
  person:
    can: [beg, take, give]
    services:
      hear_out: {action: beg, reach: 2, do: [{ask: fetch, for: {thing: cup, friend: actor}}]}
      receive: {action: give, with: cup, do: [{move: tool, to: self}]}
  helper: {is: [person], goals: [rest]}
goals:
  rest: {want: true}
  fetch: {for: {thing: cup, friend: person}, when: 'liking(actor, friend) >= 0', want: 'holds(friend, thing)'}
instances:
  ada: {class: person}
  bo: {class: helper}
  cy: {class: helper}
  cup: {class: cup, at: [5, 0, 0]}
relations: [[cy, liking, ada, -1]]
`

func TestOneWhoIsAskedAgreesOrDeclines(t *testing.T) {
	g := start(t, askingWorld)
	g.goesOnAlike(100, map[int]engine.Command{0: act("ada beg cy"), 1: act("bo beg ada"), 2: act("ada beg bo")})
	g.tells("cy declines to fetch (friend: ada) (thing: cup) for ada: it needs liking", "ada declines", "bo agrees to fetch", "bo has met the goal fetch")
	g.expect("holds(ada, cup)")
}

func TestARequestWithNoPlanLapses(t *testing.T) {
	g := start(t, strings.Replace(askingWorld, "action: take,", "action: take, when: 'liking(actor, self) > 0',", 1))
	g.do("ada beg bo")
	g.wait(62)
	g.tells("bo has no plan for fetch", "bo gives up on fetch")
}

func TestAnAgentKeepsOffWhatItAvoids(t *testing.T) {
	g := start(t, `attributes: {hot: {default: true}, rested: {default: false}}
classes:
  chair: {attributes: [hot], services: {sit: {action: sit, do: [actor.rested = true]}, cool: {action: cool, do: [self.hot = false]}}}
  guest: {can: [sit], attributes: [rested], avoids: thing.hot, goals: [rest]}
  fireman: {can: [cool], avoids: thing.hot, goals: [cool]}
goals:
  rest: {want: actor.rested}
  cool: {want: '!chair.hot'}
instances: {ada: {class: guest}, chair: {class: chair}, bo: {class: fireman, at: [5, 0, 0]}}
`)
	g.wait(10)
	g.tells("ada avoids chair as it is", "bo does: cool chair", "ada does: sit chair")
}

func TestMistakesInSocialRulesHaveTheirPlaces(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(likingWorld, "ada, 15", "ada, 150", 1):                                   "liking is at most 100",
		strings.Replace(likingWorld, "ada, 15]", "ada, 15], [bo, liking, ada, 1]", 1):            "is given twice",
		strings.Replace(likingWorld, "liking(self, actor) >=", "liking(self) >=", 1):             "liking is called as liking(source, target)",
		strings.Replace(likingWorld, "liking(self, actor) >= 50", "sees(self, actor)", 1):        "no class has the key vision",
		strings.Replace(witnessWorld, "tell: theft", "tell: thef", 1):                            `unknown incident "thef"`,
		strings.Replace(witnessWorld, "passable: self.open", "passable: 'sees(actor, self)'", 1): "passable can't depend on what is seen",
		strings.Replace(askingWorld, "thing: cup, friend: actor", "thing: cup", 1):               "is for some friend",
	} {
		if got := engine.Check(parseRules(t, text)).Error(); !strings.Contains(got, want) || !strings.Contains(got, ".yaml:") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPlanComparesStatesThatNeverChange(t *testing.T) {
	g := start(t, `attributes: {side: {states: [a, b, c, d, e, f, g, h, i]}, greeted: {default: false}}
classes:
  person:
    can: [greet]
    attributes: [side, greeted]
    services:
      greet: {action: greet, when: 'self.side != "a" && self.side != "b" && actor.side != "c" && self.side == actor.side', do: [self.greeted = true]}
instances: {ada: {class: person, attributes: {side: i}}, bo: {class: person, attributes: {side: i}}}
`)
	same(t, g.plan("ada", "bo.greeted"), "1: greet bo")
}
