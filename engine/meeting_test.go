package engine_test

import (
	"strings"
	"testing"

	"github.com/kbd/kbd/engine"
)

// In meetingWorld Bo walks to a far post, and Ada wants a word with him.
const meetingWorld = `attributes: {chats: {}, done: {default: false}, scared: {default: false}}
classes:
  post: {services: {touch: {action: touch, takes: 1s, do: [actor.done = true]}}}
  cellar: {services: {hide: {action: hide, takes: 1s, do: [actor.scared = false]}}}
  person:
    can: [talk, touch, hide]
    attributes: [chats, done, scared]
    services:
      chat: {action: talk, when: actor != self, together: 30, reach: 1, KEYS, do: [self.chats += 1, actor.chats += 1]}
  walker: {is: [person], goals: [errand, hide]}
  talker: {is: [person], goals: [talk, hide]}
goals:
  errand: {want: actor.done, priority: ERRAND}
  hide: {when: actor.scared, want: '!actor.scared', priority: 90}
  talk: {want: actor.chats > 0 && bo.chats > 0, priority: 20}
instances:
  bo: {class: walker}
  ada: {class: talker, at: [9, 4, 0]}
  post: {class: post, at: [60, 0, 0]}
  cellar: {class: cellar, at: [-20, 0, 0]}
`

func startMeeting(t *testing.T, keys, errand string) *game {
	t.Helper()
	return start(t, strings.NewReplacer("KEYS", keys, "ERRAND", errand).Replace(meetingWorld))
}

// tells checks that some lines are among the events, in that order.
func (g *game) tells(lines ...string) {
	g.t.Helper()
	rest := g.told("")
	for _, line := range lines {
		var found bool
		if _, rest, found = strings.Cut(rest, line); !found {
			g.t.Fatalf("no %q in its place among\n%s", line, g.told(""))
		}
	}
}

// goesOnAlike runs a world beside a copy that is saved and restored at every tick or, if its rules are long to read, every
// twentieth. Each gets the commands at their ticks.
func (g *game) goesOnAlike(ticks int, commands map[int]engine.Command) {
	g.t.Helper()
	restored := g.again(0)
	for _, each := range []*game{g, restored} {
		for tick := range ticks {
			if c, ok := commands[tick]; ok {
				each.send(c)
			}
			if each == restored && (len(g.file.Classes) < 50 || tick%20 == 19) {
				each.reload()
			}
			each.step(each.TickLength())
		}
	}
	same(g.t, restored.snapshot()+restored.told(""), g.snapshot()+g.told(""))
}

func TestAnOwnerStopsForATalkAndThenGoesOn(t *testing.T) {
	for _, keys := range []string{"takes: 6s", "lasts: 6s", "cost: 1"} {
		g := startMeeting(t, keys, "20")
		g.goesOnAlike(200, nil)
		g.tells("bo puts errand aside", "bo waits for ada", "bo joins ada: talk", "ada does: talk bo", "bo parts from ada", "bo plans for errand")
		g.wait(60)
		g.expect("bo.done", "bo.chats == 1")
	}
}

func TestAnOwnerAtSomethingMoreUrgentRefuses(t *testing.T) {
	g := startMeeting(t, "takes: 6s", "31")
	g.wait(5)
	g.tells("ada has no plan for talk: bo is at something more urgent")
	g.refuses(act("ada talk bo"), "bo is at something more urgent")
	g.wait(150)
	g.tells("bo has met the goal errand", "ada does: talk bo")
}

func TestEitherBreaksOffForSomethingUrgent(t *testing.T) {
	for id, why := range map[string]string{"bo": "bo has broken it off", "ada": "it was interrupted"} {
		g := startMeeting(t, "takes: 20s", "20")
		g.goesOnAlike(110, map[int]engine.Command{100: setFlag(id, "scared", true)})
		g.tells("bo joins ada", "ada fails: talk bo, since "+why, "bo parts from ada", id+" walks to cellar")
		g.expect("bo.chats == 0")
	}
}

func TestTheGamesCommandsEndAMeeting(t *testing.T) {
	for _, c := range []engine.Command{
		act("bo touch post"), {Type: engine.CommandStop, Actor: "bo"}, {Type: engine.CommandPursue, Actor: "bo", Goal: "errand"}, {Type: engine.CommandRemove, ID: "ada"},
	} {
		g := startMeeting(t, "takes: 20s", "20")
		g.goesOnAlike(103, map[int]engine.Command{100: c})
		g.tells("bo joins ada", "bo parts from ada")
	}
}

func TestAnOwnerWaitsForAnActorThatTheGameWalks(t *testing.T) {
	g := startMeeting(t, "takes: 6s", "20")
	g.send(engine.Command{Type: engine.CommandDelegate})
	g.wait(1)
	g.send(engine.Command{Type: engine.CommandLocate, Positions: []engine.Position{{ID: "ada", At: []float64{3, 0, 0}}}})
	g.wait(0.1)
	g.tells("bo drops step", "bo waits for ada")
}
