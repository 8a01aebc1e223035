# What animals eat, and which eat which.
kbd: 1

attributes:
  # From 0 for a mouse to 4 for a bison and 5 for an elephant.
  stature: {min: 0, max: 5}

kinds:
  # A dog may well want to play and a parrot to talk, but std's rules for those would make people of them.
  animal_beings: {concepts: [animal.n.01], is: [animal_being], pursues: [eat, drink, sleep, hunt, fight]}
  tame_animals:
    concepts: [domestic_animal.n.01, rabbit.n.01, equine.n.01, cattle.n.01, sheep.n.01, goat.n.01, cat.n.01]
    is: [pettable]
  plant_eaters: {concepts: [animal.n.01], traits: {diet: [plants]}, is: [plant_eater]}
  meat_eaters: {concepts: [animal.n.01], traits: {diet: [meat]}, is: [meat_eater]}
  grazers: {concepts: [ungulate.n.01, leporid.n.01, domestic_fowl.n.01], is: [grazer]}
  cat_sized: {concepts: [animal.n.01], traits: {size: 0.3}, is: [cat_sized]}
  dog_sized: {concepts: [animal.n.01], traits: {size: 0.6}, is: [dog_sized]}
  wolf_sized: {concepts: [animal.n.01], traits: {size: 1.1}, is: [wolf_sized]}
  bear_sized: {concepts: [animal.n.01], traits: {size: 1.9}, is: [bear_sized]}
  elephant_sized: {concepts: [animal.n.01], traits: {size: 3}, is: [elephant_sized]}
  swimmers: {concepts: [fish.n.01, aquatic_mammal.n.01], is: [aquatic]}

  plant_foods: {concepts: [produce.n.01, fruit.n.01, plant.n.02, grain.n.02, bread.n.01, feed.n.01], is: [plant_food]}
  grazing: {concepts: [grass.n.01, hay.n.01, haystack.n.01, pasture.n.01, manger.n.01, shrub.n.01, feed.n.01], is: [forage]}
  things_like_grazing: {traits: {like: [hay.n.01, grass.n.01, manger.n.01]}, is: [forage]}
  troughs: {concepts: [manger.n.01, trough.n.05], is: [animal_trough]}

predicates:
  # A hunter takes what is smaller or, from a wolf up, anything short of an elephant. Pets take only mice, and no hunter takes another.
  prey_of: >-
    is(judge, "animal_being") && !is(it, "game_stalker") && is(it, "aquatic") == is(judge, "aquatic") && it.health > 0 &&
    (it.stature == 0 && judge.stature > 0 || !is(judge, "pettable") && (it.stature < judge.stature || judge.stature >= 3 && it.stature <= 4))

categories:
  living_animal:
    for: {is: [animal_being, eater], not: [edible, player]}
    is: [animal_being, eater]
    goals: [roam]
    attributes: {hunger: 25..70, appetite: 2..3, dryness: 2..3}
  # People take a large hunter for a foe only while it is starving.
  man_eater:
    for: {is: [game_stalker, wolf_sized], not: [pettable, aquatic, monstrous]}
    services:
      menace:
        when: self.hunger > 80
        every: 2s
        do: [{each: wary_person, within: 10, where: 'sees(it, self)', do: ['threat(it, self) = 2']}]

classes:
  animal_being:
    is: [animate, wary_animal]
    can: [eat, drink, lie, sleep, climb]
    attributes: [stature]
    services:
      be_fed:
        action: feed
        together: 80
        when: self.hunger > 0
        reach: 1.5
        takes: 4s
        do: [self.hunger -= 30]
      fall_prey:
        action: hunt
        when: actor != self && prey_of(self, actor)
        reach: 2
        takes: 1s
        do: [{create: raw_meat}, {destroy: self}]
      die:
        when: self.health <= 0
        do: [{create: raw_meat}, {destroy: self}]
  # Each is at least that large.
  cat_sized: {is: [animal_being], attributes: {stature: 1}}
  dog_sized: {is: [cat_sized], attributes: {stature: 2}}
  wolf_sized: {is: [dog_sized], attributes: {stature: 3}}
  bear_sized: {is: [wolf_sized], attributes: {stature: 4}}
  elephant_sized: {is: [bear_sized], attributes: {stature: 5}}
  aquatic: {}
  plant_eater: {is: [grazer]}
  meat_eater: {}
  grazer: {}
  plant_food: {}
  forage:
    services:
      graze:
        action: eat
        when: is(actor, "grazer")
        reach: 1
        takes: 15s
        do: [actor.hunger -= 15]
  animal_trough:
    services:
      lap:
        action: drink
        when: is(actor, "animal_being")
        reach: 1
        takes: 4s
        do: [actor.thirst -= 40]
  pettable:
    is: [diversion]
    services:
      stroke:
        action: pet
        together: 80
        when: actor != self
        reach: 1
        takes: 3s
        do: [actor.loneliness -= 20, actor.boredom -= 10, self.times_used += 1]
