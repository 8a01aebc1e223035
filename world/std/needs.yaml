# What bodies and minds need, and the things that meet those needs.
kbd: 1

attributes:
  hunger: {min: 0, max: 100}
  thirst: {min: 0, max: 100}
  curiosity: {min: 0, max: 100}
  seated: {default: false}

actions:
  sit: {gives: seat}
  eat: {gives: edible}
  drink: {gives: drinkable}
  read: {gives: readable}

classes:
  seat:
    services:
      sit:
        action: sit
        slots: 1
        takes: 1s
        lasts: until_stopped
        during: [actor.seated = true]
  edible:
    services:
      eat:
        action: eat
        when: '!is(actor, "patron")'
        reach: 1.5
        takes: 5s
        do:
          - actor.hunger -= 40
          - destroy: self
      # A patron eats at table. Walking ends sitting, so only food within reach will do.
      dine:
        action: eat
        when: is(actor, "patron") && actor.seated
        reach: 1.5
        takes: 10s
        do:
          - actor.hunger -= 40
          - destroy: self
          - create: dirty_dish
            to: nearest(actor, "surface", 2) ?? space(actor)
  drinkable:
    services:
      drink:
        action: drink
        when: '!is(actor, "patron") || actor.seated'
        reach: 1.5
        takes: 4s
        do:
          - actor.thirst -= 50
          - destroy: self
  readable:
    services:
      read:
        action: read
        when: '!is(actor, "patron") || actor.seated'
        reach: 1.5
        takes: 4s
        do: [actor.curiosity -= 60]

  sitter:
    can: [sit]
    attributes: [seated]
  eater:
    can: [eat, open]
    attributes: {hunger: 85}
    services:
      grow_hungry: {per: 1min, do: [self.hunger += 0.5]}
  drinker:
    can: [drink, open]
    attributes: {thirst: 50}
    services:
      grow_thirsty: {per: 1min, do: [self.thirst += 0.5]}
  reader:
    can: [read]
    attributes: {curiosity: 60}
    services:
      grow_curious: {per: 1min, do: [self.curiosity += 0.5]}

goals:
  sit:
    gives: sitter
    want: actor.seated
    priority: 35
  # One helping at a time: a plan for the whole meal would fail when only the first course is there.
  eat:
    gives: eater
    when: actor.hunger > 30
    want: actor.hunger < was(actor.hunger)
    priority: actor.hunger
  drink:
    gives: drinker
    when: actor.thirst > 40
    want: actor.thirst < was(actor.thirst)
    priority: actor.thirst
  read:
    gives: reader
    when: actor.curiosity > 50
    want: actor.curiosity <= 40
    priority: 30
