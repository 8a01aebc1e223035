# Sides, fights, flight, fire, and wounds and their care.
#
# Nobody looks about for danger. What is dangerous makes itself known to those who can see or hear it, as their threat,
# and the goals here wake when that changes. So a peaceful crowd pays next to nothing for them.
kbd: 1

attributes:
  might: {min: 0, default: 10}
  protection: {min: 0}
  courage: {min: 0, max: 100}
  allegiance: {states: [town, neutral, monsters, outlaws, red, blue, green, yellow]}
  has_fought: {default: false}

valued_relations:
  # 1 for a fire or one of another side, and 2 for one who has attacked without that excuse.
  threat: {min: 0, max: 2, keeps: 16, lasts: 15s}
  # Whom one keeps away from.
  fear: {min: 0, max: 1, keeps: 8, lasts: 3 game h}

actions:
  heal: {animation: tend}
  fight: {animation: swing, sound: hit}

kinds:
  monsters: {concepts: [monster.n.01, evil_spirit.n.01, zombi.n.03, enemy.n.02], is: [monstrous]}
  things_like_monsters: {concepts: [animal.n.01, person.n.01], traits: {like: [zombi.n.03]}, is: [monstrous]}
  mutants: {concepts: [mutant.n.02], is: [monstrous]}
  # A trade in its name doesn't make the undead harmless. An orc may be a smith, but an armed one is a foe.
  the_undead:
    concepts: [person.n.01]
    traits: {words: [skeleton, skeletal, zombie, undead, ghoul, lich, mummy, wraith, draugr, demon, infected, mutant]}
    is: [monstrous]
  armed_brutes:
    concepts: [warrior.n.01, combatant.n.01, knight.n.01, archer.n.01, serviceman.n.01, sorcerer.n.01, shaman.n.01, criminal.n.01, rogue.n.01]
    traits: {words: [orc, ork, goblin, hobgoblin, kobold, troll, ogre, gnoll, lizardman, minotaur, alien, enemy]}
    is: [monstrous]
  outsize_vermin:
    concepts: [arthropod.n.01, rodent.n.01, snake.n.01, worm.n.01, bat.n.01, wolf.n.01]
    traits: {words: [giant, dire, monster, mutant, undead, zombie]}
    is: [monstrous]
  remedies: {concepts: [medicine.n.02, dressing.n.04, first-aid_kit.n.01, potion.n.01, elixir.n.01], is: [remedy]}
  hardy_people: {concepts: [smith.n.10, lumberman.n.01, hunter.n.01, fireman.n.04], is: [brave_by_nature]}
  fierce_animals: {concepts: [carnivore.n.01, wild_boar.n.01, bull.n.01, bison.n.01, crocodilian_reptile.n.01], is: [fierce_by_nature]}

predicates:
  at_odds: it.allegiance != judge.allegiance && it.allegiance != "neutral" && judge.allegiance != "neutral"
  foe_of: threat(judge, it) > 0 && (threat(judge, it) > 1 || at_odds(it, judge))
  fights_back: it.courage >= 50
  stands_ground: fights_back(it) && it.health + it.courage > 100
  # Those who don't fight back are left wounded.
  fair_game: it.health > 30 || it.health > 0 && (fights_back(it) || threat(judge, it) > 1)
  # The judge sees an enemy in it, to fight or to flee from. One who runs keeps farther off than 10 m, and so a chase ends.
  spotted_by: (stands_ground(it) || fights_back(judge) && distance(it, judge) <= 10 && fair_game(it, judge)) && sees(judge, it)
  provoked_by: threat(it, judge) > 0 || knows_of(it, "assault", judge)

incidents:
  # A blow from another side brings those who hear it. In a battle they heed one blow in a while, and not each.
  attack:
    actions: [fight]
    noticed_by: vulnerable
    heard: true
    when: >-
      is(actor, "vulnerable") && is(target, "vulnerable") && at_odds(actor, target) &&
      (self == target || !knows_of(self, "attack")) && at_odds(actor, self) && self.health > 0
    lasts: 10s
    keeps: 4
    do: ['threat(self, actor) = max(threat(self, actor), 1)']
  noise:
    actions: [talk, sing, joke, ring, smash, chop, mine]
    noticed_by: monstrous
    heard: true
    when: is(actor, "vulnerable") && at_odds(actor, self)
    lasts: 15s
    keeps: 4
    do: ['threat(self, actor) = max(threat(self, actor), 1)']
  # A blow at a person who is no enemy and has done nothing.
  assault:
    actions: [fight]
    noticed_by: sociable
    heard: true
    when: >-
      is(actor, "vulnerable") && is(target, "sociable") && !at_odds(actor, target) && !provoked_by(actor, target) &&
      !at_odds(self, target) && self.health > 0
    lasts: 8 game h
    do:
      - liking(self, actor) = min(liking(self, actor), -60)
      - if: self == target || sees(self, actor) || hears(self, actor)
        do: ['threat(self, actor) = 2', {if: '!fights_back(self)', do: ['fear(self, actor) = 1']}]
  # An animal that is struck turns on the attacker or bolts, and the timid bolt with it.
  harrying:
    actions: [fight, hunt]
    noticed_by: wary_animal
    when: is(actor, "vulnerable") && is(target, "wary_animal") && (self == target || !fights_back(self) && !is(self, "game_stalker"))
    lasts: 15s
    keeps: 2
    do: ['threat(self, actor) = 2']

# What a category gives is only a default, so a wolf can be monstrous too.
categories:
  takes_no_side:
    for: {is: [wary_animal], not: [monstrous]}
    is: [vulnerable]
    attributes: {allegiance: neutral}
  stout_hearted:
    for: {is: [brave_by_nature], not: [combatant]}
    is: [vulnerable]
    attributes: {courage: 55..70}
  fierce_animal:
    for: {is: [fierce_by_nature, dog_sized], not: [combatant]}
    is: [self_defender]
    attributes: {courage: 60..80}
  faint_hearted:
    for: {is: [under_age], not: [combatant]}
    is: [vulnerable]
    attributes: {courage: 0..10}

classes:
  # The part of every animate that meets danger.
  vulnerable:
    attributes: {health: 100, might: 10, protection: 0, courage: 15..45, allegiance: town, asleep: false}
    vision: {range: 15, when: self.health > 0 && !self.asleep}
    hearing: {range: 20, when: self.health > 0}
    avoids: any("vulnerable", fear(actor, it) > 0 && it.health > 0 && distance(it, thing) < 14) || thing.burning || thing.char > 0
    services:
      # Of two who are at odds, one isn't of the town. That one does the looking for both.
      size_up:
        when: self.allegiance != "town" && self.allegiance != "neutral" && self.health > 0
        every: 1s
        do:
          - each: vulnerable
            within: 15
            where: at_odds(it, self) && it.health > 0
            do:
              - if: spotted_by(it, self)
                do: ['threat(self, it) = max(threat(self, it), 1)']
              - if: spotted_by(self, it)
                do: ['threat(it, self) = max(threat(it, self), 1)', {if: '!stands_ground(it)', do: ['fear(it, self) = 1']}]
      # One who only defends itself doesn't beat an animal to death for its meat.
      be_struck:
        action: fight
        when: >-
          actor != self && actor.health > 0 && self.health > 0 &&
          (!is(self, "wary_animal") || !is(actor, "self_defender") || is(actor, "combatant") || threat(actor, self) > 0)
        reach: 1.5
        takes: 1.5s
        do:
          - self.health -= max(1, actor.might - self.protection)
          - if: is(actor, "wary_person") && actor.armed
            do: [actor.has_fought = true]
      be_healed:
        action: heal
        when: self.health > 0 && self.health < 100
        together: 89
        reach: 1
        takes: 6s
        do: [self.health += 25]
      take_remedy:
        action: use
        with: remedy
        when: self.health > 0 && self.health < 100
        reach: 1
        takes: 2s
        do:
          - self.health += 40
          - destroy: tool
  self_defender:
    is: [vulnerable]
    can: [fight]
    goals: [defend]
  # What animals, and people who live by themselves, do about danger.
  wary_animal: {is: [vulnerable], goals: [flee, shun_fire]}
  wary_person:
    is: [self_defender]
    attributes: [has_fought, armed]
    goals: [flee, shun_fire, put_out_fire, draw_weapon, sheathe_weapon]
    services:
      stand_down: {when: self.has_fought && !self.armed, do: [self.has_fought = false]}
  brave_by_nature: {}
  fierce_by_nature: {}
  combatant:
    is: [animate]
    can: [fight, open]
    attributes: {courage: 75..95}
  monstrous:
    is: [combatant]
    attributes: {health: 60, courage: 100, allegiance: monsters}
    vision: {range: 12, when: self.health > 0 && !self.asleep}
    hearing: {range: 8, when: self.health > 0}
    goals: [flee, draw_weapon]
    services:
      perish:
        when: self.health <= 0
        do: [{create: loose_coin}, {destroy: self}]
  remedy: {}
  caregiver:
    is: [humanoid]
    can: [heal]

goals:
  # The nearest first, a blow at a time, until the foe is down or has been out of sight for a while.
  fight:
    gives: combatant
    for: {foe: vulnerable}
    agents: all
    when: foe_of(foe, actor) && stands_ground(actor) && fair_game(foe, actor)
    want: '!exists(foe) || foe.health < was(foe.health) || !foe_of(foe, actor)'
    priority: 96 - min(distance(actor, foe), 20) / 5
    commitment: 1
    pace: 1.3
  defend:
    for: {foe: vulnerable}
    agents: all
    when: foe_of(foe, actor) && !is(actor, "combatant") && stands_ground(actor) && fair_game(foe, actor)
    want: '!exists(foe) || foe.health < was(foe.health) || !foe_of(foe, actor)'
    priority: 96 - min(distance(actor, foe), 20) / 5
    commitment: 1
    pace: 1.3
  flee:
    for: {foe: vulnerable}
    agents: all
    when: foe_of(foe, actor) && !stands_ground(actor) && foe.health > 0 && distance(actor, foe) < 14
    want: distance(actor, foe) > 20
    priority: 100
    waits: 15s
    pace: 2
  draw_weapon:
    when: >-
      any("vulnerable", foe_of(it, actor) && it.health > 0) && !actor.armed && stands_ground(actor) &&
      any("wieldable", holds(actor, it) && !is(it, "protective"))
    want: actor.armed
    priority: 98
    commitment: 1
  sheathe_weapon:
    when: actor.has_fought && !any("vulnerable", foe_of(it, actor) && it.health > 0)
    want: >-
      !any("wieldable", holds(actor, it) && it.wielded && !is(it, "protective")) && amount(actor, "wieldable") >= was(amount(actor, "wieldable"))
    priority: 60
    commitment: 20
  put_out_fire:
    for: {fire: flammable}
    when: threat(actor, fire) > 0 && fire.burning && actor.courage >= 15
    want: '!fire.burning'
    priority: 91
    commitment: 0
    pace: 1.5
  shun_fire:
    for: {fire: flammable}
    agents: all
    when: threat(actor, fire) > 0 && fire.burning && distance(actor, fire) < 2
    want: distance(actor, fire) > 4
    priority: 90
    commitment: 0
  heal:
    gives: caregiver
    for: {patient: humanoid}
    when: >-
      patient.health > 0 && patient.health < 80 && !at_odds(patient, actor) && liking(actor, patient) > -50 &&
      (patient == actor || urgency(patient) < 89)
    want: patient.health >= was(patient.health) + 15
    priority: 86 - patient.health / 4
    commitment: 3
