# Wounds and their care, monsters, and fights.
kbd: 1

attributes:
  might: {min: 0, default: 10}
  protection: {min: 0}

actions:
  heal: {animation: tend}
  fight: {animation: swing, sound: hit}

kinds:
  monsters: {concepts: [monster.n.01, evil_spirit.n.01, zombi.n.03, enemy.n.02], is: [monstrous]}
  remedies: {concepts: [medicine.n.02, dressing.n.04, first-aid_kit.n.01, potion.n.01, elixir.n.01], is: [remedy]}

classes:
  # The part of every animate that can be hurt and healed.
  vulnerable:
    attributes: [health, might, protection]
    services:
      be_struck:
        action: fight
        when: actor != self && actor.health > 0 && self.health > 0
        reach: 1.5
        takes: 1.5s
        do: ['self.health -= max(1, actor.might - self.protection)']
      be_healed:
        action: heal
        when: self.health < 100
        reach: 1
        takes: 6s
        do: [self.health += 25]
      take_remedy:
        action: use
        with: remedy
        when: self.health < 100
        reach: 1
        takes: 2s
        do:
          - self.health += 40
          - destroy: tool
  # The part of every animal that meets danger.
  wary_animal: {}
  remedy: {}
  monstrous:
    is: [animate]
    attributes: {health: 60}
    services:
      perish:
        when: self.health <= 0
        do: [{create: loose_coin}, {destroy: self}]
  combatant:
    is: [animate]
    can: [fight, open]
  caregiver:
    is: [humanoid]
    can: [heal]

goals:
  # Monsters against everyone else, a blow at a time. Those who don't fight back are left wounded.
  fight:
    gives: combatant
    for: {foe: animate}
    when: >-
      is(foe, "monstrous") != is(actor, "monstrous") && is(foe, "humanoid") && actor.health > 0 && distance(actor, foe) <= 8 &&
      (foe.health > 30 || foe.health > 0 && is(foe, "combatant"))
    want: '!exists(foe) || foe.health < was(foe.health)'
    priority: 90
  heal:
    gives: caregiver
    for: {patient: humanoid}
    when: patient.health < 80 && is(patient, "monstrous") == is(actor, "monstrous")
    want: patient.health >= was(patient.health) + 15
    priority: 100 - patient.health / 2
