# Food, matter, plants and animals.
kbd: 1
kinds:
  matter: {concepts: [matter.n.03], evidence: true, affords: {pick_up: 0.55}}
  raw_material: {concepts: [mineral.n.01, rock.n.02, metallic_element.n.01, alloy.n.01, fuel.n.01, glass.n.01], affords: {pick_up: 0.55}}
  fuel: {concepts: [fuel.n.01, wood.n.01], affords: {burn: 0.95}}
  ground: {concepts: [earth.n.02], evidence: false, affords: {pick_up: 0.35, dig: 0.85}}
  gas: {concepts: [gas.n.02, vapor.n.01, aerosol.n.01], evidence: false, affords: {pick_up: 0.03}}
  hide: {concepts: [animal_material.n.01], affords: {pick_up: 0.8}}
  rock: {concepts: [rock.n.01], affords: {pick_up: 0.58, throw: 0.8}}
  boulder: {concepts: [boulder.n.01], evidence: false, affords: {pick_up: 0.1, throw: 0.05}}
  natural_object: {concepts: [natural_object.n.01], affords: {pick_up: 0.7}}

  food: {concepts: [food.n.01, food.n.02], affords: {eat: 0.96, pick_up: 0.93, drink: 0.02}}
  raw_food: {concepts: [meat.n.01, seafood.n.01, vegetable.n.01, egg.n.02], affords: {cook: 0.88}}
  fare: {concepts: [fare.n.04, meal.n.01, helping.n.01, grocery.n.02, course.n.07, vitamin.n.01], affords: {eat: 0.88, pick_up: 0.7}}
  seasoning: {concepts: [flavorer.n.01, flour.n.01, edible_fat.n.01], affords: {eat: 0.8, pick_up: 0.92}}
  fodder: {concepts: [feed.n.01], affords: {eat: 0.3, pick_up: 0.75}}
  soup: {concepts: [soup.n.01], affords: {drink: 0.3}}
  beverage:
    concepts: [beverage.n.01, drink.n.01, juice.n.01, water.n.06, milk.n.01, potion.n.01, elixir.n.01]
    evidence: true
    affords: {drink: 0.96, eat: 0.05, pick_up: 0.78}
  liquid: {concepts: [liquid.n.01, liquid.n.03], affords: {drink: 0.3, pour: 0.9, pick_up: 0.45}}
  water: {concepts: [water.n.01], affords: {drink: 0.85, pick_up: 0.3}}
  medicine: {concepts: [drug.n.01, poison.n.01], affords: {pick_up: 0.92, eat: 0.2, drink: 0.15}}
  remedy: {concepts: [medicine.n.02], affords: {heal: 0.85}}
  tobacco: {concepts: [roll_of_tobacco.n.01], affords: {pick_up: 0.96, light: 0.9, smoke: 0.97, eat: 0.01, drink: 0.01}}

  living_thing: {concepts: [living_thing.n.01], affords: {pick_up: 0.15}}
  plant: {concepts: [plant.n.02], affords: {pick_up: 0.55, harvest: 0.65, burn: 0.6}}
  tree: {concepts: [woody_plant.n.01], affords: {pick_up: 0.08, chop: 0.85, harvest: 0.35, burn: 0.8}}
  grass: {concepts: [grass.n.01, moss.n.01], evidence: false, affords: {pick_up: 0.3}}
  flower: {concepts: [flower.n.01, flower.n.02, bulbous_plant.n.01, rose.n.01], affords: {pick_up: 0.85, harvest: 0.9, chop: 0.05}}
  mushroom: {concepts: [fungus.n.01], affords: {pick_up: 0.88, eat: 0.55, harvest: 0.9}}
  plant_part: {concepts: [plant_part.n.01], affords: {pick_up: 0.85}}
  fruit: {concepts: [fruit.n.01], affords: {eat: 0.45, pick_up: 0.95, harvest: 0.85}}
  edible_fruit: {concepts: [edible_fruit.n.01, edible_nut.n.01, edible_seed.n.01], affords: {eat: 0.97, pick_up: 0.96}}
  trunk: {concepts: [trunk.n.01, stump.n.01], affords: {pick_up: 0.15, chop: 0.8}}
  body_part: {concepts: [body_part.n.01, body_covering.n.01], evidence: true, affords: {pick_up: 0.4}}
  remains: {concepts: [bone.n.01, skull.n.01, tooth.n.01, horn.n.02, feather.n.01, claw.n.01], affords: {pick_up: 0.85}}
  corpse: {concepts: [body.n.03, skeletal_system.n.01], affords: {pick_up: 0.35}}

  animal: {concepts: [animal.n.01], character: true, affords: {pick_up: 0.12, fight: 0.55}, goals: {eat: 0.75, drink: 0.6}}
  small_animal:
    concepts: [invertebrate.n.01, amphibian.n.03, rodent.n.01, passerine.n.01, larva.n.01]
    affords: {pick_up: 0.52}
  fish: {concepts: [fish.n.01], affords: {pick_up: 0.35, eat: 0.25}, goals: {drink: 0.05}}
  pet: {concepts: [dog.n.01, cat.n.01, domestic_cat.n.01, rabbit.n.01], affords: {pet: 0.92, pick_up: 0.3}}
  mount: {concepts: [horse.n.01, camel.n.01, domestic_ass.n.01, mule.n.01], affords: {ride: 0.8, pet: 0.75, pick_up: 0.02}}
  predator: {concepts: [carnivore.n.01, bird_of_prey.n.01, shark.n.01, crocodilian_reptile.n.01], goals: {hunt: 0.7}}
  panda: {concepts: [giant_panda.n.01, lesser_panda.n.01], goals: {hunt: 0.05}}
