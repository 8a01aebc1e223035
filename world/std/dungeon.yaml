# Monsters, those who fight them, and what there is to guard and to loot.
kbd: 1

attributes:
  prowess: {min: 0, max: 100}
  unwatched: {min: 0, max: 100}
  searched: {default: false}

actions:
  train: {gives: training_aid, animation: swing, sound: whoosh}
  guard: {gives: guard_post, animation: look_around}
  search: {gives: searchable, animation: rummage, sound: rustle}

kinds:
  training_aids: {concepts: [dummy.n.03, target.n.04, punching_bag.n.02, weight.n.02, weapon.n.01], is: [training_aid]}
  places_to_guard:
    concepts: [door.n.01, gate.n.01, portcullis.n.01, drawbridge.n.01, tower.n.01, chest.n.02, safe.n.01, throne.n.01]
    is: [guard_post]
  hiding_places:
    concepts: [chest.n.02, trunk.n.02, coffin.n.01, strongbox.n.01, debris.n.01, body.n.03, skeletal_system.n.01]
    is: [searchable]
  trainee: {concepts: [serviceman.n.01, warrior.n.01, combatant.n.01, knight.n.01, archer.n.01, athlete.n.01], goals: {train: 0.85, serve: 0.02}}

classes:
  training_aid:
    services:
      train:
        action: train
        slots: 1
        reach: 1
        takes: 15s
        do: [actor.prowess += 25]
  guard_post:
    attributes: {unwatched: 60}
    services:
      go_unwatched: {per: 1 game h, do: [self.unwatched += 20]}
      stand_guard:
        action: guard
        reach: 1.5
        takes: 10s
        do: [self.unwatched = 0]
  searchable:
    attributes: [searched, open]
    services:
      search:
        action: search
        when: '!self.searched && (self.open || !is(self, "openable"))'
        takes: 4s
        do: [self.searched = true, {create: loose_coin}]

  exerciser:
    is: [humanoid]
    can: [train]
    services:
      drill:
        action: train
        when: actor == self && is(self, "dweller")
        takes: 20 game min
        do: [self.idle_hours = 0, self.boredom -= 10]
      lose_form: {per: 1 game h, do: [self.prowess -= 8]}
  sentry:
    is: [humanoid]
    can: [guard]
    services:
      look_around:
        action: guard
        when: actor == self && is(self, "dweller")
        takes: 15 game min
        do: [self.idle_hours = 0]
    goals: [fight]

goals:
  train:
    gives: exerciser
    when: on_duty(actor) && actor.prowess < 40 && actor.health > 0 && any("training_aid", !is(holder(it), "animate") || holds(actor, it))
    want: actor.prowess > was(actor.prowess)
    priority: 20
    commitment: 40
  guard:
    gives: sentry
    for: {post: guard_post}
    when: post.unwatched > 50 && actor.health > 0
    want: post.unwatched < was(post.unwatched)
    priority: 20 + post.unwatched / 10
    commitment: 40
