# What bodies and minds need, and the things that meet those needs.
kbd: 1

attributes:
  hunger: {min: 0, max: 100}
  thirst: {min: 0, max: 100}
  curiosity: {min: 0, max: 100}
  fatigue: {min: 0, max: 100}
  seated: {default: false}
  lying: {default: false}
  nourishment: {min: 0, max: 100, default: 40}

actions:
  sit: {gives: seat, animation: sit}
  lie: {gives: resting_place, animation: lie}
  sleep: {gives: resting_place, animation: sleep, sound: snore}
  eat: {gives: edible, animation: eat, sound: chew}
  drink: {gives: drinkable, animation: drink, sound: gulp}
  read: {gives: readable, animation: read, sound: rustle}
  study: {animation: read, sound: rustle}

classes:
  seat:
    services:
      sit:
        action: sit
        slots: 1
        takes: 1s
        lasts: until_stopped
        during: [actor.seated = true]
  resting_place:
    slots: 1
    services:
      lie:
        action: lie
        takes: 2s
        lasts: until_stopped
        during: [actor.lying = true]
      sleep:
        action: sleep
        takes: 30s
        do: [actor.fatigue -= 70]
  edible:
    attributes: [nourishment]
    services:
      eat:
        action: eat
        when: '!is(actor, "patron") || is(actor, "player")'
        reach: 1.5
        takes: 5s
        do:
          - actor.hunger -= self.nourishment
          - destroy: self
      # A patron eats at table. Walking ends sitting, so only food within reach will do.
      dine:
        action: eat
        when: is(actor, "patron") && actor.seated
        reach: 1.5
        takes: 10s
        do:
          - actor.hunger -= self.nourishment
          - destroy: self
          - create: dirty_dish
            to: nearest(actor, "surface", 2) ?? space(actor)
  drinkable:
    services:
      drink:
        action: drink
        when: '!is(actor, "patron") || is(actor, "player") || actor.seated'
        reach: 1.5
        takes: 4s
        do:
          - actor.thirst -= 50
          - destroy: self
  readable:
    services:
      read:
        action: read
        when: '!is(actor, "patron") || is(actor, "player") || actor.seated'
        reach: 1.5
        takes: 4s
        do: [actor.curiosity -= 60]
      study:
        action: study
        reach: 1.5
        takes: 15s
        do: [actor.learning += 30]

  sitter:
    can: [sit]
    attributes: [seated]
  eater:
    is: [animate]
    can: [eat, open]
    attributes: {hunger: 85}
    services:
      grow_hungry: {per: 1min, do: [self.hunger += 0.5]}
  drinker:
    is: [animate]
    can: [drink, open]
    attributes: {thirst: 50}
    services:
      grow_thirsty: {per: 1min, do: [self.thirst += 0.5]}
  reader:
    is: [animate]
    can: [read]
    attributes: {curiosity: 60}
    services:
      grow_curious: {per: 1min, do: [self.curiosity += 0.5]}
  sleeper:
    is: [animate]
    can: [sleep, open]
    attributes: {fatigue: 60}
    services:
      grow_tired: {per: 1min, do: [self.fatigue += 2]}

goals:
  sleep:
    gives: sleeper
    when: actor.fatigue > 70 && any("resting_place", true)
    want: actor.fatigue < was(actor.fatigue)
    priority: actor.fatigue - 20
  sit:
    gives: sitter
    want: actor.seated
    priority: 35
  # One helping at a time: a plan for the whole meal would fail when only the first course is there.
  eat:
    gives: eater
    when: actor.hunger > 30 && (!stays_put(actor) || any("edible", at_hand(it)))
    want: actor.hunger < was(actor.hunger)
    priority: actor.hunger
  drink:
    gives: drinker
    when: >-
      actor.thirst > 40 &&
      (!is(actor, "patron") || actor.seated && (any("drinkable", at_hand(it)) || any("fillable", it.liquid > 0 && at_hand(it))))
    want: actor.thirst < was(actor.thirst)
    priority: actor.thirst
  read:
    gives: reader
    when: actor.curiosity > 50 && (!is(actor, "patron") || actor.seated && any("readable", at_hand(it)))
    want: actor.curiosity <= 40
    priority: 30
