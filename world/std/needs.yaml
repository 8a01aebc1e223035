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
  # Spoilt or poisonous.
  tainted: {default: false}
  # How much hunger, thirst, fatigue and boredom grow in an hour of the game.
  appetite: {min: 0, max: 100, default: 0.5}
  dryness: {min: 0, max: 100, default: 0.5}
  tiring: {min: 0, max: 100, default: 2}
  restlessness: {min: 0, max: 100, default: 5}

actions:
  sit: {gives: seat, animation: sit}
  lie: {gives: resting_place, animation: lie}
  sleep: {gives: resting_place, animation: sleep, sound: snore}
  eat: {gives: edible, animation: eat, sound: chew}
  drink: {gives: drinkable, animation: drink, sound: gulp}
  read: {gives: readable, animation: read, sound: rustle}
  study: {animation: read, sound: rustle}

kinds:
  raw_foods: {traits: {states: [raw]}, is: [raw_food]}
  tainted_things: {traits: {states: [poisonous, spoiled, burnt]}, is: [gone_bad]}
  unfit_for_people: {concepts: [food.n.01, food.n.02, drug.n.01], traits: {words: [poison, venom, acid, bleach, rancid, stale, rotting]}, is: [gone_bad]}
  animal_feed: {concepts: [petfood.n.01, feed.n.01], is: [animal_feed]}
  toxic_plants: {traits: {like: [toadstool.n.01]}, is: [gone_bad]}

predicates:
  # Whether the judge would eat it. A player may eat anything.
  fit_to_eat: >-
    is(judge, "player") || !it.tainted && (
      is(judge, "animal_being") && !(is(judge, "plant_eater") && !is(it, "plant_food")) && !(is(judge, "meat_eater") && is(it, "plant_food")) ||
      !is(judge, "animal_being") && !is(it, "animal_feed") && (!is(it, "raw_food") || is(judge, "monstrous") || it.cooked))
  fit_to_serve: '!it.tainted && !is(it, "animal_feed") && (!is(it, "raw_food") || it.cooked)'
  at_mealtime: hour() >= 6 && hour() < 9 || hour() >= 12 && hour() < 13.5 || hour() >= 18 && hour() < 20.5

classes:
  # A bed, a toilet or a throne, where nobody sits who has a choice.
  poor_seat: {}
  seat:
    services:
      perch:
        action: sit
        when: is(self, "poor_seat") && !workplace_of(self, actor) && helps_itself(actor) && (is(self, "bedstead") || !is(actor, "dweller"))
        cost: 40
        slots: 1
        takes: 1s
        lasts: until_stopped
        during: [actor.seated = true]
      sit:
        action: sit
        when: '!is(self, "poor_seat") || workplace_of(self, actor)'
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
      # A sofa, for whoever has no bed.
      turn_in:
        action: sleep
        when: is(actor, "dweller") && !exists(linked(actor, "owns", "bedstead"))
        cost: 60
        takes: 3s
        lasts: until_stopped
        while: past_bedtime(actor)
        during: [actor.asleep = true, actor.abed = true, actor.lying = true, actor.tiring = 0, actor.appetite = 2, actor.dryness = 2]
  perishable: {attributes: [tainted]}
  gone_bad: {is: [perishable], attributes: {tainted: true}}
  animal_feed: {}
  raw_food: {is: [cookable]}
  edible:
    is: [perishable]
    attributes: [nourishment]
    services:
      eat:
        action: eat
        when: (helps_itself(actor) || to_take_away(self)) && fit_to_eat(self, actor)
        reach: 1.5
        takes: 5s
        do:
          - actor.hunger -= self.nourishment
          - {if: 'is(actor, "player") && self.tainted', do: [actor.health -= 20]}
          - destroy: self
      # A patron eats at table. Walking ends sitting, so only food within reach will do.
      dine:
        action: eat
        when: is(actor, "patron") && actor.seated && fit_to_serve(self)
        reach: 1.5
        takes: 10s
        do:
          - actor.hunger -= self.nourishment
          - actor.waited = 0
          - actor.owes_for_meal = true
          - destroy: self
          - create: dirty_dish
            to: nearest(actor, "surface", 2) ?? space(actor)
  drinkable:
    is: [perishable]
    services:
      drink:
        action: drink
        when: '!is(actor, "animal_being") && (helps_itself(actor) || actor.seated) && (is(actor, "player") || !self.tainted)'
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
      grow_hungry: {per: 1 game h, do: [self.hunger += self.appetite]}
  drinker:
    is: [animate]
    can: [drink, open]
    attributes: {thirst: 50}
    services:
      grow_thirsty: {per: 1 game h, do: [self.thirst += self.dryness]}
  reader:
    is: [animate]
    can: [read]
    attributes: {curiosity: 60}
    services:
      grow_curious: {per: 1 game h, do: [self.curiosity += 0.5]}
  sleeper:
    is: [animate]
    can: [sleep, open]
    attributes: {fatigue: 60}
    services:
      grow_tired: {per: 1 game h, do: [self.fatigue += self.tiring]}

goals:
  sleep:
    gives: sleeper
    when: actor.fatigue > 70 && (!is(actor, "dweller") || actor.fatigue > 90 && !past_bedtime(actor)) && any("resting_place", true)
    want: actor.fatigue < was(actor.fatigue)
    priority: min(actor.fatigue - 20, 73)
    commitment: 15
  sit:
    gives: sitter
    when: '!is(actor, "dweller") || actor.visiting'
    want: actor.seated
    priority: 35
  # One helping at a time: a plan for the whole meal would fail when only the first course is there.
  eat:
    gives: eater
    when: >-
      actor.hunger > 30 && (!is(actor, "dweller") || is(actor, "patron") || actor.hunger > 60 || at_mealtime(actor)) &&
      (!is(actor, "patron") || actor.visiting) && (!is(actor, "patron") || !actor.seated || any("edible", at_hand(it) && fit_to_serve(it)))
    want: actor.hunger < was(actor.hunger)
    priority: min(actor.hunger, 75)
    commitment: 14
  drink:
    gives: drinker
    when: >-
      actor.thirst > 40 &&
      (!is(actor, "patron") || !actor.visiting || actor.seated && (any("drinkable", at_hand(it)) || any("fillable", it.liquid > 0 && at_hand(it))))
    want: actor.thirst < was(actor.thirst)
    priority: min(actor.thirst, 74)
    commitment: 14
  read:
    gives: reader
    when: actor.curiosity > 50 && (!is(actor, "patron") && any("readable", true) || actor.seated && any("readable", at_hand(it)))
    want: actor.curiosity <= 40
    priority: 30
