# The game's own rules, around the place that kbd generated. After a change, run: npm run bake
kbd: 1
include: [place.yaml]

day: { start: "18:00", length: 2h }

attributes:
  welcomed: { default: false }

actions:
  greet: { animation: wave, sound: speech }

classes:
  # A player who is served like any other guest.
  traveller:
    is: [player, patron]
    attributes: { hunger: 70, thirst: 60, welcomed: false }
    services:
      be_greeted:
        { action: greet, when: actor != self, reach: 2.5, takes: 2s, do: [self.welcomed = true, "liking(actor, self) += 5"] }
  host: { can: [greet] }

goals:
  welcome:
    gives: host
    for: { stranger: traveller }
    when: "!stranger.welcomed && sees(actor, stranger)"
    want: stranger.welcomed
    priority: 70

instances:
  you: { asset: adventurer, class: traveller, in: outside, at: [1, 0, 12.3] }
  innkeeper: { asset: innkeeper, in: tavern, at: [2.4, 0, 8.6], goals: { welcome: true } }
  guard: { asset: guard, in: outside, at: [-3, 0, 11.5] }

scenario:
  player: you
  objectives:
    enter: { text: Go into the tavern, want: space(you) == tavern, points: 1 }
    dine: { text: "Sit down, and eat what you are served", want: you.seated && you.hunger < 60, points: 2 }
    befriend:
      { text: Talk to someone until you have a friend, want: 'any("humanoid", it != you && liking(it, you) >= 15)', points: 3 }
    thieve: { text: "Pick a pocket, and see who notices", want: 'any("humanoid", debt(you, it) >= 1)', points: 4 }
    atone: { text: Pay the money back, after: [thieve], want: '!any("humanoid", debt(you, it) >= 1)', points: 5 }
