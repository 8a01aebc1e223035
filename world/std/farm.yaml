# Crops, livestock, fish and game.
kbd: 1

attributes:
  moisture: {min: 0, max: 100}
  ripeness: {min: 0, max: 100}

actions:
  tend: {gives: cultivated, animation: tend, sound: rustle}
  water: {animation: pour, sound: splash}
  harvest: {gives: harvestable, animation: pick_up, sound: rustle}
  feed: {animation: hand_over}
  milk: {gives: milkable, animation: tend, sound: splash}
  shear: {gives: shearable, animation: slice, sound: snip}
  fish: {gives: fishing_spot, animation: fish, sound: splash}
  hunt: {gives: huntable, animation: aim, sound: whoosh}

kinds:
  garden_plants: {concepts: [flower.n.01, shrub.n.01, houseplant.n.01, pot_plant.n.01, flowerbed.n.01], is: [cultivated]}
  crops:
    concepts: [crop.n.01, crop.n.02, cereal.n.01, wheat.n.02, vegetable.n.02, vine.n.01, fruit_tree.n.01, field.n.01, garden.n.01, farmland.n.01]
    is: [harvestable]
  things_like_crops: {traits: {like: [crop.n.01]}, is: [harvestable]}
  grain_crops: {concepts: [cereal.n.01, wheat.n.02, grainfield.n.01, cornfield.n.01, paddy.n.02], is: [grain_crop]}
  farm_animals: {concepts: [cattle.n.01, sheep.n.01, goat.n.01, swine.n.01, equine.n.01, domestic_fowl.n.01], is: [farm_animal]}
  dairy_animals: {concepts: [cow.n.01, dairy_cattle.n.01, goat.n.01], is: [milkable]}
  wool_animals: {concepts: [sheep.n.01, llama.n.01], is: [shearable]}
  game_animals: {concepts: [deer.n.01, antelope.n.01, leporid.n.01, wild_boar.n.01, game_bird.n.01, bison.n.01], is: [huntable]}
  snares: {concepts: [trap.n.01], is: [game_trap]}
  fishing_waters: {concepts: [body_of_water.n.01, pier.n.01, dock.n.03], is: [fishing_spot]}
  fishing_tackle: {concepts: [fishing_rod.n.01, fishnet.n.01, harpoon.n.01], is: [fishing_tool]}

  herder: {concepts: [herder.n.02, shepherd.n.01, cowboy.n.01, stableman.n.01, rancher.n.01], goals: {herd: 0.92, pray: 0.03}}
  milker: {concepts: [dairymaid.n.01, dairyman.n.02], goals: {milk: 0.95}}
  fisher: {concepts: [fisherman.n.01], goals: {fish: 0.96}}
  trapper: {concepts: [hunter.n.01, poacher.n.01], goals: {trap: 0.85}}

classes:
  cultivated:
    attributes: {moisture: 30}
    services:
      dry_out: {per: 1 game h, do: [self.moisture -= 10]}
      tend:
        action: tend
        when: self.moisture < 90
        reach: 1
        takes: 8s
        do: [self.moisture += 50]
      water:
        action: water
        with: fillable
        when: tool.liquid > 0
        reach: 1
        takes: 2s
        do: [self.moisture = 100, tool.liquid = 0]
  harvestable:
    is: [cultivated]
    attributes: {ripeness: 100}
    services:
      ripen_slowly: {per: 1 game h, do: [self.ripeness += 5]}
      ripen: {when: self.moisture > 0, per: 1 game h, do: [self.ripeness += 15]}
      eat_off_the_plant:
        action: eat
        when: is(actor, "dweller") && helps_itself(actor) && !is(self, "grain_crop") && self.ripeness >= 50
        cost: 40
        reach: 1
        takes: 10s
        do: [self.ripeness -= 50, actor.hunger -= 35]
      harvest:
        action: harvest
        when: self.ripeness >= 100
        reach: 1
        takes: 6s
        do: [self.ripeness = 0, {create: fresh_produce}]
  grain_crop:
    is: [harvestable]
    services:
      harvest:
        action: harvest
        when: self.ripeness >= 100
        reach: 1
        takes: 10s
        do: [self.ripeness = 0, {create: sheaf}]

  farm_animal: {is: [animal_being]}
  milkable:
    is: [renewable]
    services:
      milk:
        action: milk
        together: 80
        when: self.reserve >= 1
        reach: 1
        takes: 12s
        do: [self.reserve -= 1, {create: fresh_milk}]
  shearable:
    is: [renewable]
    services:
      shear:
        action: shear
        together: 80
        when: self.reserve >= 1
        reach: 1
        takes: 15s
        do: [self.reserve -= 1, {create: raw_wool}]
  huntable:
    services:
      bring_down:
        action: hunt
        when: actor != self && !is(actor, "animal_being")
        reach: 5
        takes: 8s
        do: [{create: raw_meat}, {destroy: self}]
  game_trap:
    is: [renewable]
    attributes: {reserve: 1}
    services:
      empty_trap:
        action: hunt
        when: self.reserve >= 1
        takes: 6s
        do: [self.reserve = 0, {create: raw_meat}]
  fishing_spot:
    is: [renewable]
    services:
      fish:
        action: fish
        with: fishing_tool
        when: self.reserve >= 1
        reach: 3
        takes: 20s
        do: [self.reserve -= 1, {create: raw_fish}]
  fishing_tool: {}
  work_rod: {is: [fishing_tool, portable]}

  fresh_produce: {is: [handiwork, edible, cookable, sliceable, plant_food]}
  sheaf: {is: [handiwork]}
  raw_meat: {is: [handiwork, edible, raw_food, sliceable]}
  raw_fish: {is: [handiwork, edible, raw_food, sliceable]}
  fresh_milk: {is: [handiwork, drinkable]}
  raw_wool: {is: [raw_material]}

  field_worker: {is: [tool_user], can: [tend, harvest], goals: [harvest]}
  stock_keeper: {is: [producer], can: [feed, shear], goals: [shear]}
  dairy_worker: {is: [producer], can: [milk]}
  fish_catcher: {is: [producer], can: [fish], inventory: {work_rod: 1}}
  game_stalker: {is: [animate], can: [hunt], goals: [prey]}
  trap_setter: {is: [producer], can: [hunt]}

goals:
  farm:
    gives: field_worker
    for: {plant: cultivated}
    when: on_duty(actor) && plant.moisture < 25
    want: plant.moisture > was(plant.moisture)
    priority: 23
    commitment: 40
  harvest:
    for: {crop: harvestable}
    when: on_duty(actor) && crop.ripeness >= 100 && amount(actor, "handiwork") < 2
    want: crop.ripeness < 100
    priority: 25
    commitment: 40
  herd:
    gives: stock_keeper
    for: {animal: farm_animal}
    when: on_duty(actor) && animal.hunger > 25
    want: animal.hunger < was(animal.hunger)
    priority: 30
    commitment: 40
  shear:
    for: {animal: shearable}
    when: on_duty(actor) && animal.reserve >= 3 && amount(actor, "handiwork") < 2
    want: animal.reserve < was(animal.reserve)
    priority: 25
    commitment: 40
  milk:
    gives: dairy_worker
    for: {animal: milkable}
    when: on_duty(actor) && animal.reserve >= 1 && amount(actor, "handiwork") < 2
    want: animal.reserve < was(animal.reserve)
    priority: 25
    commitment: 40
  fish:
    gives: fish_catcher
    for: {water: fishing_spot}
    when: on_duty(actor) && water.reserve >= 1 && amount(actor, "handiwork") < 2
    want: water.reserve < was(water.reserve)
    priority: 25
    commitment: 40
  # People hunt for the table.
  hunt:
    gives: game_stalker
    for: {quarry: huntable}
    when: on_duty(actor) && amount(actor, "raw_meat") < 1 && !is(actor, "animal_being") && distance(actor, quarry) <= 30
    want: '!exists(quarry)'
    priority: 26
    commitment: 40
  prey:
    for: {quarry: animal_being}
    when: is(actor, "animal_being") && actor.hunger > 50 && amount(actor, "raw_meat") < 1 && distance(actor, quarry) <= 30 && prey_of(quarry, actor)
    want: '!exists(quarry)'
    priority: 26
  trap:
    gives: trap_setter
    for: {trap: game_trap}
    when: on_duty(actor) && trap.reserve >= 1 && amount(actor, "handiwork") < 2
    want: trap.reserve < was(trap.reserve)
    priority: 25
    commitment: 40
