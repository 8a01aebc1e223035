package engine_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
)

// startCast starts a level of std's with those instances, a line each, and perhaps further sections after them.
func startCast(t *testing.T, lines ...string) *game {
	t.Helper()
	return start(t, "include: [std]\ninstances:\n  "+strings.Join(lines, "\n  ")+"\n")
}

func (g *game) neverTells(lines ...string) {
	g.t.Helper()
	for _, line := range lines {
		if strings.Contains(g.told(""), line) {
			g.t.Errorf("%q is among\n%s", line, g.told(""))
		}
	}
}

func TestGuardsArmAndFightWhileAVillagerRuns(t *testing.T) {
	g := startCast(t, "orc: {asset: Goblin, attributes: {health: 100}}", "ann: {asset: Woman, at: [3, 0, 0]}",
		"a: {asset: Guard, at: [-10, 0, 0]}", "b: {asset: Soldier, at: [0, -9, 0]}", "sword: {asset: Sword, in: a}")
	g.goesOnAlike(60, nil)
	g.wait(40)
	g.tells("a does: wield sword", "a does: fight orc", "orc is gone", "a does: sheathe sword")
	g.tells("b does: fight orc")
	g.tells("ann plans for flee")
	g.neverTells("ann does: fight", "assault", "has no plan for f")
}

func TestACommandChangesSides(t *testing.T) {
	g := startCast(t, "a: {asset: Knight}", "b: {asset: Knight, at: [5, 0, 0]}")
	side := func(name string) {
		g.send(engine.Command{Type: engine.CommandSet, ID: "b", Attributes: map[string]any{"allegiance": name}})
	}
	g.wait(5)
	g.neverTells("fight")
	side("red")
	g.wait(7)
	g.tells("a does: fight b")
	side("town")
	g.events = nil
	g.wait(30)
	g.neverTells("does: fight")
}

func TestAMonsterNoticesOnlyWhatItSeesOrHears(t *testing.T) {
	g := startCast(t, "hall: {class: space}", "crypt: {class: space}", "door: {asset: Door, joins: [hall, crypt], at: [1, 0, 0]}",
		"you: {class: player, in: hall}", "bell: {asset: Bell, in: hall}", "zombie: {asset: Zombie, in: crypt, at: [3, 0, 0]}")
	g.wait(3)
	g.neverTells("zombie plans for fight")
	g.do("you ring bell")
	g.wait(15)
	g.tells("zombie hears noise by you", "zombie does: open door", "zombie does: fight you")
}

func TestAGuardWhoIsToldOfAnAssaultSubduesTheAttacker(t *testing.T) {
	g := startCast(t, "you: {class: player}", "ann: {asset: Woman, at: [1, 0, 0]}", "guard: {asset: Guard, at: [45, 0, 0]}")
	g.do("you fight ann")
	g.wait(120)
	g.tells("ann sees assault by you", "ann does: report guard", "guard does: fight you")
	g.expect("you.health > 0 && you.health < 40", "liking(ann, you) < -30", "liking(ann, guard) >= 0")
	g.neverTells("assault by guard")
}

func TestACaughtThiefGivesBackAndIsDisliked(t *testing.T) {
	g := start(t, `include: [std]
instances:
  thief: {asset: Thief}
  ann: {asset: Woman, at: [4, 0, 0]}
  gem: {asset: Ruby_Gem, at: [2, 0, 0]}
  guard: {asset: Guard, at: [40, 0, 0]}
relations: [[ann, owns, gem]]
`)
	g.wait(150)
	g.tells("ann sees theft by thief on gem", "ann does: report guard", "guard does: arrest thief", "thief does: give_back ann")
	g.expect("holds(ann, gem)", "debt(thief, ann) == 0", "liking(ann, thief) < -30", "!thief.wanted")
}

func TestTheAlikeBecomeFriendsAndTheUnlikeKeepApart(t *testing.T) {
	g := startCast(t, "ann: {asset: Woman, attributes: {temperament: 0, loneliness: 80}}",
		"bob: {asset: Man, at: [3, 0, 0], attributes: {temperament: 100}}", "cy: {asset: Man, at: [12, 0, 0], attributes: {temperament: 0}}")
	lonely := engine.Command{Type: engine.CommandSet, ID: "ann", Attributes: map[string]any{"loneliness": 80}}
	for range 2 {
		g.wait(40)
		g.send(lonely)
	}
	g.wait(40)
	g.tells("ann does: talk bob", "ann does: talk cy", "ann plans for visit_friend (friend: cy)")
	g.expect("liking(ann, bob) > -20 && liking(ann, bob) < -10", "liking(cy, ann) > 30")
}

func TestTheDeadAreLeftAlone(t *testing.T) {
	g := startCast(t, "you: {class: player}", "dead: {asset: Man, at: [1, 0, 0], attributes: {health: 0}}",
		"ann: {asset: Nurse, at: [2, 0, 0], attributes: {loneliness: 90}}")
	g.wait(30)
	g.neverTells("talk dead", "heal dead")
	g.refuses(act("you fight dead"), "health")
}

func TestAnAnimalThatIsStruckBoltsOrBitesBack(t *testing.T) {
	for asset, want := range map[string]string{"Sheep": "beast plans for flee", "Bear": "beast does: fight you"} {
		g := startCast(t, "you: {class: player}", "beast: {asset: "+asset+", at: [1, 0, 0]}")
		g.do("you fight beast")
		g.wait(8)
		g.tells(want)
	}
}

func TestPeoplePutOutFiresAndChildrenKeepAway(t *testing.T) {
	g := startCast(t, "crate: {asset: Crate, attributes: {burning: true}}", "kid: {asset: Child, at: [1, 0, 0]}", "ann: {asset: Woman, at: [8, 0, 0]}")
	g.wait(15)
	g.tells("kid plans for shun_fire", "ann does: extinguish crate")
	g.expect("!crate.burning")
}
